"""Expansion of canonical hands into their orbits under the 24 permutations of the suits."""

from math import comb

import numpy as np

from ..cards import CLUBS, get_rank, get_suit
from ..cards.suits import SUIT_PERMUTATIONS
from .native import find_lowest_bit
from .records import Array2D, Ints
from .toolchain.decorators import inlined, kernel

BINOMIALS = np.array([[comb(n, k) for n in range(52)] for k in range(8)])
"""`BINOMIALS[k, n]` is n choose k. A colexicographic rank is a sum of these."""


@inlined
def _compute_multiset_index(mask: int) -> int:
    """Return the colexicographic rank of the multiset of the ranks in `mask`."""
    index = 0
    position = 0
    while mask:
        index += BINOMIALS[position + 1, get_rank(find_lowest_bit(mask)) + position]
        position += 1
        mask &= mask - 1
    return index


@inlined
def _compute_suits_index(mask: int) -> int:
    """Return the suits of the cards in `mask` as base-4 digits, the lowest card's first."""
    index = 0
    digit_value = 1
    while mask:
        index += get_suit(find_lowest_bit(mask)) * digit_value
        digit_value *= 4
        mask &= mask - 1
    return index


@kernel
def mark_orbits(canonical_masks: Ints, matches: Array2D[np.bool_]) -> None:
    """Set `matches[rank multiset, suit assignment]` for each hand in the orbit of each mask."""
    for canonical_mask in canonical_masks:
        row = matches[_compute_multiset_index(canonical_mask)]
        clubs = canonical_mask & CLUBS
        diamonds = canonical_mask >> 1 & CLUBS
        hearts = canonical_mask >> 2 & CLUBS
        spades = canonical_mask >> 3 & CLUBS
        for suits in SUIT_PERMUTATIONS:
            mask = (
                clubs << suits[0] | diamonds << suits[1] | hearts << suits[2] | spades << suits[3]
            )
            row[_compute_suits_index(mask)] = True
