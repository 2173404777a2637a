"""Suit isomorphism: the action on card masks of the 24 permutations of the suits.

Masks that a permutation maps to each other form an *orbit*. One of them is *canonical*, and the
size of the orbit is its *multiplicity*. A function that takes `fixed_masks` uses only their
*stabilizer*: the permutations that leave each of those masks unchanged.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations, permutations
from typing import Any

import numpy as np

from .combos import Array, list_all_masks, list_cards
from .numbers import CLUBS, FULL_DECK

SUIT_PERMUTATIONS = np.array(list(permutations(range(4))))
"""A row for each permutation. The first is the identity."""


def extract_suit(mask: Any, suit: Any) -> Any:
    """Return the cards of `suit` in `mask`, shifted to clubs."""
    return mask >> suit & CLUBS


def permute_suits(masks: Array, permutation: Iterable[int]) -> Array:
    """Return `masks` with each suit i replaced by `permutation[i]`."""
    permuted_masks: Array = np.bitwise_or.reduce(
        [extract_suit(masks, suit) << new_suit for suit, new_suit in enumerate(permutation)]
    )
    return permuted_masks


def list_permuted_masks(masks: Array) -> Array:
    """Return a row of permuted `masks` for each of `SUIT_PERMUTATIONS`."""
    return np.array([permute_suits(masks, permutation) for permutation in SUIT_PERMUTATIONS])


def find_stabilizer(mask: int) -> Array:
    """Return whether each of `SUIT_PERMUTATIONS` leaves `mask` unchanged."""
    suits = extract_suit(mask, np.arange(4))
    is_unchanged: Array = np.all(suits[SUIT_PERMUTATIONS] == suits, axis=1)
    return is_unchanged


def find_suit_orbits(fixed_masks: Iterable[int]) -> list[list[int]]:
    """Return the suits, in groups that can be permuted without changing any of `fixed_masks`."""
    fixed_masks = list(fixed_masks)
    orbits = defaultdict(list)
    for suit in range(4):
        orbits[tuple(extract_suit(mask, suit) for mask in fixed_masks)].append(suit)
    return list(orbits.values())


def canonicalize_masks(masks: Array, fixed_masks: Iterable[int] = ()) -> Array:
    """Return the canonical form of each of `masks`, which has interchangeable suits sorted."""
    suits = [extract_suit(masks, suit) for suit in range(4)]
    for orbit in find_suit_orbits(fixed_masks):
        for low, high in combinations(orbit, 2):  # A sorting network.
            minimum = np.minimum(suits[low], suits[high])
            suits[high] = np.maximum(suits[low], suits[high])
            suits[low] = minimum
    joker_masks = masks & ~FULL_DECK
    return joker_masks | sum(cards << suit for suit, cards in enumerate(suits))


def index_orbits(masks: Array) -> Array:
    """Return the index of each mask's orbit, in ascending order of the canonical masks."""
    return np.unique(canonicalize_masks(masks), return_inverse=True)[1]


def list_canonical_masks(
    size: int, unseen_mask: int = FULL_DECK, fixed_masks: Iterable[int] = ()
) -> tuple[Array, Array]:
    """Return the ascending canonical masks of `size` unseen cards, and their multiplicities."""
    fixed_masks = [unseen_mask, *fixed_masks]
    card_masks = np.int64(1) << list_cards(unseen_mask)
    masks = np.zeros(1, np.int64)
    multiplicities = np.ones(1, np.int64)
    for card_count in range(1, size + 1):
        # Extend each mask by each card not in it. A hand is reached once for each of its cards.
        mask_indices, card_indices = np.nonzero(masks[:, None] & card_masks == 0)
        extended = canonicalize_masks(masks[mask_indices] | card_masks[card_indices], fixed_masks)
        masks, orbit_indices = np.unique(extended, return_inverse=True)
        totals = np.bincount(orbit_indices, multiplicities[mask_indices])
        multiplicities = totals.astype(np.int64) // card_count
    return masks, multiplicities


@cache
def tabulate_combo_permutations() -> tuple[Array, Array]:
    """Return each combo's image under each permutation, and the first that makes it canonical.

    The images are combo indices, with a row for each of `SUIT_PERMUTATIONS`.
    """
    masks = list_all_masks(2)
    images = list_permuted_masks(masks)
    is_canonical = images == canonicalize_masks(masks)
    return masks.searchsorted(images).astype(np.uint16), is_canonical.argmax(axis=0)
