"""The nut classes: whether any hand, or any hand of its own made class, beats a hand on a board.

Two hole cards make a hand's strength, so the search is over the *threats*: the pairs of unseen
cards that are stronger than the hand. In Omaha, a threat to a class must also be part of some whole
hand of that class, which a depth-first search finds.
"""

from typing import NamedTuple

import numpy as np

from ..cards import has_bit
from ..cards.combos import COMBO_COUNT, list_all_hands
from ..games import MAX_HAND
from ..games.rankings import MAX_STRENGTH
from .hand_classifier import (
    NOTHING,
    NUTS,
    STRENGTH_SHIFT,
    BoardCache,
    BoardFeatures,
    HitRules,
    get_pair_flags,
)
from .native import find_lowest_bit
from .records import Array2D, Bytes, Ints, Shorts
from .toolchain.decorators import helper

NUT_SHIFT = 32
"""In a class mask, the bit of a nut class is this far above the bit of its made class."""
NUT_CLASSES_MASK = NUTS | ((1 << NOTHING + 1) - 1) << NUT_SHIFT
_MIN_HANDS_TO_SORT = 16
_ANY_CLASS = -1


class ThreatCache(NamedTuple):
    """Scratch memory for the search on the current board."""

    pairs: Array2D[np.uint8]
    """Every pair of cards, with the highest first."""
    order: Shorts
    """The indices of `pairs`, in the order of the search."""
    first_threats: Ints
    """For each made class, the first index in `order` of a pair that is of no better class."""
    strength_offsets: Shorts
    search_stack: Array2D[np.int64]
    """For each card of an opponent's hand: the card, the flags so far, and the untried cards."""
    is_sorted: bool
    """Whether `order` has the strongest pair first. Sorting pays only if hands share the board."""


def create_threat_cache(hands_per_board: int) -> ThreatCache:
    return ThreatCache(
        list_all_hands(2)[::-1].copy(),
        np.arange(COMBO_COUNT, dtype=np.uint16),
        np.zeros(NOTHING + 1, np.int64),
        np.zeros(MAX_STRENGTH + 1, np.uint16),
        np.zeros((MAX_HAND + 1, 3), np.int64),
        hands_per_board >= _MIN_HANDS_TO_SORT,
    )


@helper
def _get_flags(
    rules: HitRules, cache: BoardCache, board: BoardFeatures, card: int, other_card: int
) -> int:
    """Return `get_pair_flags`, whose body is too long to inline at each call in this module."""
    return get_pair_flags(rules, cache, board, card, other_card)


@helper
def _get_live_flags(
    rules: HitRules, cache: BoardCache, board: BoardFeatures, pair: Bytes, unseen_mask: int
) -> int:
    """Return the flags of `pair`, or 0 unless both its cards are in `unseen_mask`."""
    card = int(np.int64(pair[1]))
    other_card = int(np.int64(pair[0]))
    if has_bit(unseen_mask, card) and has_bit(unseen_mask, other_card):
        return _get_flags(rules, cache, board, card, other_card)
    return 0


@helper
def sort_threats(
    rules: HitRules, cache: BoardCache, threats: ThreatCache, board: BoardFeatures
) -> None:
    """Prepare `threats` for `board`, by a counting sort."""
    unseen_mask = rules.deck_mask & ~board.card_mask
    offsets = threats.strength_offsets
    offsets[:] = 0
    for pair in threats.pairs:
        offsets[_get_live_flags(rules, cache, board, pair, unseen_mask) >> STRENGTH_SHIFT] += 1
    stop = 0
    for strength in range(len(offsets) - 1, -1, -1):
        stop += offsets[strength]
        offsets[strength] = stop
    threats.first_threats[:] = len(threats.pairs)
    for pair_index in range(len(threats.pairs)):
        flags = _get_live_flags(rules, cache, board, threats.pairs[pair_index], unseen_mask)
        offsets[flags >> STRENGTH_SHIFT] -= 1
        index = int(np.int64(offsets[flags >> STRENGTH_SHIFT]))
        threats.order[index] = pair_index
        if flags:
            made_index = find_lowest_bit(flags)
            threats.first_threats[made_index] = min(threats.first_threats[made_index], index)
    for made_index in range(NOTHING - 1, -1, -1):
        next_start = threats.first_threats[made_index + 1]
        threats.first_threats[made_index] = min(threats.first_threats[made_index], next_start)


@helper
def _can_complete_hand(
    rules: HitRules,
    cache: BoardCache,
    board: BoardFeatures,
    stack: Array2D[np.int64],
    hand_size: int,
    made_index: int,
) -> bool:
    """Return whether more cards make the two on `stack` a hand of the class `made_index`."""
    size = 2
    while size >= 2:
        flags = stack[size - 1, 1]
        untried_cards = stack[size - 1, 2]
        if size == hand_size and has_bit(flags, made_index):
            return True
        if size == hand_size or not untried_cards:
            size -= 1
            continue
        card = find_lowest_bit(untried_cards)
        untried_cards &= untried_cards - 1
        stack[size - 1, 2] = untried_cards
        for index in range(size):
            flags |= _get_flags(rules, cache, board, card, stack[index, 0])
        if find_lowest_bit(flags) >= made_index:
            stack[size, 0] = card
            stack[size, 1] = flags
            stack[size, 2] = untried_cards
            size += 1
    return False


@helper
def _has_threat(
    rules: HitRules,
    cache: BoardCache,
    threats: ThreatCache,
    board: BoardFeatures,
    hand: Bytes,
    made_index: int,
) -> bool:
    """Return whether `hand` loses to some hand of the class `made_index`, or of `_ANY_CLASS`."""
    unseen_mask = rules.deck_mask & ~board.card_mask
    strength = 0
    for index in range(len(hand)):
        card = int(np.int64(hand[index]))
        unseen_mask &= ~(1 << card)
        for other_index in range(index):
            flags = _get_flags(rules, cache, board, card, int(np.int64(hand[other_index])))
            strength = max(strength, flags >> STRENGTH_SHIFT)
    stack = threats.search_stack
    for pair_index in threats.order[threats.first_threats[max(made_index, 0)] :]:
        pair = threats.pairs[pair_index]
        flags = _get_live_flags(rules, cache, board, pair, unseen_mask)
        if flags >> STRENGTH_SHIFT <= strength:
            if flags and threats.is_sorted:
                break
        elif made_index == _ANY_CLASS:
            return True
        elif find_lowest_bit(flags) >= made_index:
            stack[0, 0] = pair[0]
            stack[1, 0] = pair[1]
            stack[1, 1] = flags
            stack[1, 2] = unseen_mask & ~(1 << stack[0, 0] | 1 << stack[1, 0])
            if _can_complete_hand(rules, cache, board, stack, len(hand), made_index):
                return True
    return False


@helper
def classify_nuts(
    rules: HitRules,
    cache: BoardCache,
    threats: ThreatCache,
    board: BoardFeatures,
    hand: Bytes,
    class_mask: int,
    nut_mask: int,
) -> int:
    """Return those of the nut classes `nut_mask` that `hand`, which has `class_mask`, is in."""
    made_index = find_lowest_bit(class_mask)
    nut_mask &= NUTS | 1 << NUT_SHIFT + made_index
    if nut_mask & ~NUTS and _has_threat(rules, cache, threats, board, hand, made_index):
        return 0
    if nut_mask & NUTS and _has_threat(rules, cache, threats, board, hand, _ANY_CLASS):
        return nut_mask & ~NUTS
    return nut_mask
