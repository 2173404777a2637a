"""Enumeration of hands, as rows of cards and as masks.

Every list is in colexicographic order, which compares the highest cards first. That is the order of
a range's weights, and of the evaluator's rank multisets. The natural cards are `range(JOKER)`.
"""

from functools import cache
from math import comb
from typing import Any, Literal

import numpy as np

from .numbers import JOKER, unpack_cards

type Array = np.ndarray[tuple[Any, ...], np.dtype[Any]]

COMBO_COUNT = 1326
"""The number of two-card hands."""


def list_cards(mask: int) -> Array:
    """Return the cards of `mask` as an array, in ascending order."""
    return np.frombuffer(unpack_cards(mask), np.uint8)


def list_combinations(count: int, size: int, repeats: bool = False) -> Array:
    """Return every ascending row of `size` numbers below `count`. `repeats` allows ties."""
    rows = np.zeros((1, 0), np.uint8)
    numbers = np.arange(count, dtype=np.uint8)
    side: Literal["left", "right"] = "right" if repeats else "left"
    for column in range(size):
        # The rows that a number can extend are a prefix of the list.
        prefix_counts = rows[:, -1].searchsorted(numbers, side) if column else np.ones(count, int)
        prefixes = np.concatenate([rows[:0], *(rows[:stop] for stop in prefix_counts)])
        rows = np.column_stack([prefixes, numbers.repeat(prefix_counts)])
    return rows


@cache
def list_rank_multisets(size: int) -> Array:
    """Return every ascending row of `size` ranks, in which a rank may repeat."""
    return list_combinations(13, size, repeats=True)


@cache
def list_all_hands(size: int) -> Array:
    """Return a row of cards for each hand of `size` cards in the 52-card deck."""
    return list_combinations(JOKER, size)


@cache
def list_all_masks(size: int) -> Array:
    """Return the mask of each row of `list_all_hands(size)`."""
    return sum_over_hands(np.tile(1 << np.arange(JOKER), (size, 1)))


def sum_over_hands(terms: Array) -> Array:
    """Return the sum of `terms[i, hand[i]]` over i, for each hand of `len(terms)` cards."""
    sums: Array = terms[0]
    for index, row in enumerate(terms[1:], 1):
        prefix_counts = [comb(card, index) for card in range(JOKER)]
        sums = np.concatenate([sums[:stop] for stop in prefix_counts])
        sums += row.repeat(prefix_counts)
    return sums


def pack_masks(hands: Array) -> Array:
    """Return the mask of each row of cards in `hands`."""
    masks = np.zeros(len(hands), np.int64)
    for column in hands.T:
        masks |= np.int64(1) << column
    return masks


def unpack_masks(masks: Array, size: int) -> Array:
    """Return an ascending row of cards for each of `masks`, which have `size` cards each."""
    hands = np.empty((len(masks), size), np.uint8)
    for column in range(size):
        lowest_bits = masks & -masks
        hands[:, column] = np.bitwise_count(lowest_bits - 1)
        masks = masks ^ lowest_bits
    return hands


def prepend_cards(cards: bytes, rows: Array) -> Array:
    """Return `rows` with `cards` at the start of each."""
    prefixes = np.broadcast_to(np.frombuffer(cards, np.uint8), (len(rows), len(cards)))
    return np.hstack([prefixes, rows])


def append_cards(rows: Array, cards: bytes) -> Array:
    """Return `rows` with `cards` at the end of each."""
    return np.hstack([rows, np.tile(np.frombuffer(cards, np.uint8), (len(rows), 1))])
