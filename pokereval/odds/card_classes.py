"""Equivalence classes of card combinations, each as one representative and its multiplicity.

A suit's *flush deficit* is the number of further cards that it needs to affect a strength. A
*suitless* card, `SUITLESS + rank`, belongs to no flush.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from ..cards import (
    CLUBS,
    FULL_DECK,
    SUITLESS,
    CardsLike,
    get_rank,
    get_rank_mask,
    has_bit,
    make_card,
    make_mask,
    parse_known_cards,
    unpack_cards,
    validate_cards,
)
from ..cards.combos import (
    Array,
    list_all_hands,
    list_cards,
    list_combinations,
    list_rank_multisets,
    unpack_masks,
)
from ..cards.suits import find_suit_orbits, list_canonical_masks
from ..errors import PokerError, validate_int

MAX_HANDS = 25_000_000


class CardClasses(NamedTuple):
    """One representative hand for each class, and the number of hands in the class."""

    cards: Array
    """A row of card numbers for each class."""
    weights: Array


def find_distinct_rows(rows: Array, base: int) -> tuple[Array, Array]:
    """Return the index of each distinct row, and the inverse that maps every row to one of those.

    A row is read as the digits of one integer in `base`, which is faster than `np.unique` by axis.
    """
    keys = rows @ base ** np.arange(rows.shape[1])
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _list_live_multisets(size: int, unseen_mask: int) -> tuple[Array, Array, Array]:
    """Return the multisets of `size` ranks that `unseen_mask` can deal, as three arrays.

    They hold the ranks, each card's index among the cards of its rank, and the multiplicities.
    """
    ranks = list_rank_multisets(size)
    rank_counts = np.array([(unseen_mask & get_rank_mask(rank)).bit_count() for rank in range(13)])
    copy_indices = np.zeros_like(ranks)
    weights = np.ones(len(ranks), np.int64)
    for column, (rank, copy_index) in enumerate(zip(ranks.T, copy_indices.T)):
        if column:
            is_repeat = rank == ranks[:, column - 1]
            copy_index[:] = np.where(is_repeat, copy_indices[:, column - 1] + 1, 0)
        # This builds each rank's binomial coefficient one factor at a time.
        weights = weights * (rank_counts[rank] - copy_index) // (copy_index + 1)
    is_live = weights > 0
    return ranks[is_live], copy_indices[is_live], weights[is_live]


def list_rank_classes(size: int, unseen_mask: int) -> CardClasses:
    """Return a class for each multiset of `size` ranks, represented in the lowest unseen suits."""
    ranks, copy_indices, weights = _list_live_multisets(size, unseen_mask)
    cards_by_rank = [
        sorted(unpack_cards(get_rank_mask(rank)), key=lambda card: not has_bit(unseen_mask, card))
        for rank in range(13)
    ]
    return CardClasses(np.array(cards_by_rank, np.uint8)[ranks, copy_indices], weights)


def list_suit_classes(size: int, unseen_mask: int, fixed_masks: Sequence[int]) -> CardClasses:
    """Return the orbits of `size` unseen cards under the suit stabilizer of `fixed_masks`."""
    if comb(unseen_mask.bit_count(), size) > MAX_HANDS:
        raise PokerError(
            f"{size} unknown cards are too many to count exactly here; name more cards"
        )
    masks, weights = list_canonical_masks(size, unseen_mask, fixed_masks)
    return CardClasses(unpack_masks(masks, size), weights)


def card_classes(size: int, known: CardsLike = "", *, suits: bool = True) -> CardClasses:
    """Return the combinations of `size` cards that are not `known`, as a row and weight per class.

    Rows differ by more than a permutation of the suits. With `suits=False`, they differ in ranks.

    >>> len(pe.card_classes(3).weights)
    1755
    """
    label = "the known cards"
    (known_cards,) = validate_cards([(label, parse_known_cards(known, label))], FULL_DECK)
    unseen_mask = FULL_DECK & ~make_mask(known_cards)
    size = validate_int(size, "size", 0, 7)
    if suits:
        return list_suit_classes(size, unseen_mask, [])
    return list_rank_classes(size, unseen_mask)


def needs_every_suit(size: int, flush_deficits: Sequence[int]) -> bool:
    """Return whether `list_flush_classes` must distinguish all suits.

    It must if `size` cards can make up the deficits of two suits at once, or are over seven.
    """
    return sum(sorted(max(deficit, 0) for deficit in flush_deficits)[:2]) <= size or size > 7


def list_flush_classes(
    size: int, unseen_mask: int, flush_deficits: Sequence[int], fixed_masks: Sequence[int]
) -> Iterator[CardClasses]:
    """Yield classes of `size` unseen cards that are valid only for scoring, with signed weights.

    A suit matters when at least `flush_deficits[suit]` of the cards have it. The method is
    inclusion-exclusion. Every rank multiset comes first, in suitless cards. Each hand in which a
    suit matters is then subtracted, by a negative weight, and added again with that suit's cards.
    """
    if size <= 2:  # Scoring so few hands is faster than grouping them.
        cards = list_cards(unseen_mask)
        hands = cards[list_all_hands(size)[: comb(len(cards), size)]]
        yield CardClasses(hands, np.ones(len(hands), np.int64))
        return
    if needs_every_suit(size, flush_deficits):
        yield list_suit_classes(size, unseen_mask, fixed_masks)
        return
    ranks, _, weights = _list_live_multisets(size, unseen_mask)
    yield CardClasses(SUITLESS + ranks, weights)
    for orbit in find_suit_orbits([unseen_mask, *fixed_masks]):
        suit = orbit[0]
        suit_mask = CLUBS << suit
        suit_ranks = get_rank(list_cards(unseen_mask & suit_mask))
        for suited_count in range(max(flush_deficits[suit], 0), size + 1):
            suited = suit_ranks[list_combinations(len(suit_ranks), suited_count)]
            ranks, _, weights = _list_live_multisets(size - suited_count, unseen_mask & ~suit_mask)
            # These three arrays form the Cartesian product of the suited and the offsuit ranks.
            weights = np.tile(len(orbit) * weights, len(suited))
            offsuit = np.tile(SUITLESS + ranks, (len(suited), 1))
            suited = suited.repeat(len(ranks), axis=0)
            yield CardClasses(np.hstack([SUITLESS + suited, offsuit]), -weights)
            yield CardClasses(np.hstack([make_card(suited, suit), offsuit]), weights)
