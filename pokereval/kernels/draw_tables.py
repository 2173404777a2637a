"""Backward induction over every hand of a draw game, which finds the best cards to keep.

The value of a final hand is its expected share of the pot. The value of a set of kept cards is the
mean over the hands that contain it, and that of a hand with a draw to come is the maximum over its
subsets. Both are computed one size at a time, so a draw takes two passes over the hands. In the
mean, each card is drawn in proportion to its *frequency*, which is 0 if it cannot come.

Arrays have an item for each set of up to `MAX_TABLE_HAND` cards, by size and then by colex rank. In
that order, the sets that differ only in their lowest card are a contiguous *run*, and so are their
subsets. A run's other cards are its *upper cards*. A *drop* is 0 if a set is best kept whole, and
otherwise the position of a card to discard, counted from 1 for the lowest.
"""

from math import comb

import numpy as np

from ..cards import DECK_SIZE
from ..games import MAX_TABLE_HAND
from .cartesian_product import unpack_mask
from .choice_values import ChoiceScratch, compute_share, score_hand
from .native import count_bits, find_lowest_bit
from .records import Array1D, Array2D, Bytes, Ints
from .rules import Rules
from .toolchain.decorators import helper, inlined, kernel, scratch_kernel

type Values = Array1D[np.float32]

_MIN_TOTAL_FREQUENCY = np.float32(1e-3)
_SIZES = range(MAX_TABLE_HAND + 2)
_BINOMIALS = np.array([[comb(card, size) for card in range(DECK_SIZE)] for size in _SIZES])
SIZE_OFFSETS = np.cumsum([0, *(comb(DECK_SIZE, size) for size in _SIZES)])
"""By size, the index of the first set."""


@inlined
def _advance_mask(mask: int) -> int:
    """Return the next mask with as many bits, by Gosper's hack. The empty mask has no successor."""
    carried = mask + (mask & -mask)
    return carried | (mask ^ carried) >> 2 >> find_lowest_bit(mask) if mask else 1 << DECK_SIZE


@helper
def _index_set(card_mask: int) -> int:
    index = size = 0
    while card_mask:
        size += 1
        index += _BINOMIALS[size, find_lowest_bit(card_mask)]
        card_mask &= card_mask - 1
    return int(index + SIZE_OFFSETS[size])


@helper
def find_kept_cards(drops: Bytes, hand_mask: int) -> int:
    """Return the mask of the cards of `hand_mask` that the table `drops` keeps."""
    drop = drops[_index_set(hand_mask)]
    while drop:
        later_cards = hand_mask
        for _ in range(1, drop):
            later_cards &= later_cards - 1
        hand_mask ^= later_cards & -later_cards
        drop = drops[_index_set(hand_mask)]
    return hand_mask


@kernel
def list_hands_that_keep(
    drops: Bytes, hand_size: int, kept_count: int, deck_mask: int, hand_masks: Ints
) -> int:
    """Write the hands in `deck_mask` of which `drops` keeps `kept_count`. Return their count."""
    hand_count = 0
    hand_mask = (1 << hand_size) - 1
    while hand_mask <= deck_mask:
        is_in_deck = not hand_mask & ~deck_mask
        if is_in_deck and count_bits(find_kept_cards(drops, hand_mask)) == kept_count:
            hand_masks[hand_count] = hand_mask
            hand_count += 1
        hand_mask = _advance_mask(hand_mask)
    return hand_count


@inlined
def _locate_run(upper_mask: int, size: int, starts: Ints) -> int:
    """Write the start of each run of subsets to `starts`, by drop. Return the run's length.

    `starts[0]` is the start of the run itself, and `starts[1]` is the index of its upper cards.
    """
    index = shifted_index = 0
    cards = upper_mask
    for position in range(1, size):
        card = find_lowest_bit(cards)
        cards &= cards - 1
        # The cards below a dropped card keep their positions, and those above it move down by one.
        shifted_index += _BINOMIALS[position, card]
        starts[position + 1] = index - shifted_index
        index += _BINOMIALS[position + 1, card]
    starts[0] = SIZE_OFFSETS[size] + index
    starts[1] = SIZE_OFFSETS[size - 1] + shifted_index
    for drop in range(2, size + 1):
        starts[drop] += starts[1]
    return find_lowest_bit(upper_mask | 1 << DECK_SIZE)


@helper
def _sum_supersets(
    size: int, deck_mask: int, frequencies: Values, scratch: ChoiceScratch, values: Values
) -> None:
    """Set the value of each set of `size` - 1 cards to the weighted sum over its supersets."""
    values[SIZE_OFFSETS[size - 1] : SIZE_OFFSETS[size]] = 0
    starts = scratch.run_starts
    upper_frequencies = scratch.upper_frequencies
    upper_mask = (1 << size - 1) - 1
    while upper_mask < 1 << DECK_SIZE:
        if not upper_mask & ~deck_mask:
            length = _locate_run(upper_mask, size, starts)
            cards = upper_mask
            for drop in range(2, size + 1):
                upper_frequencies[drop] = frequencies[find_lowest_bit(cards)]
                cards &= cards - 1
            # Unsigned indices need no check for a negative value, which would slow these loops.
            start = np.uint64(starts[0])
            total = np.float32(0)
            cards = (1 << length) - 1
            while cards:  # A loop over a mask is not vectorised, so every build sums in one order.
                lowest_card = np.uint64(find_lowest_bit(cards))
                total += values[start + lowest_card] * frequencies[lowest_card]
                cards &= cards - 1
            for drop in range(2, size + 1):  # With this loop outside, the inner one is vectorised.
                subset_start = np.uint64(starts[drop])
                frequency = upper_frequencies[drop]
                for card in range(np.uint64(length)):
                    values[subset_start + card] += values[start + card] * frequency
            values[starts[1]] += total
        upper_mask = _advance_mask(upper_mask)


@helper
def _normalize_sums(size: int, frequencies: Values, values: Values) -> None:
    """Divide the value of each set of `size` cards by the total frequency of the other cards."""
    total = np.float32(0)
    for frequency in frequencies:
        total += frequency
    card_mask = (1 << size) - 1
    for index in range(SIZE_OFFSETS[size], SIZE_OFFSETS[size + 1]):
        other_total = total
        cards = card_mask
        while cards:
            other_total -= frequencies[find_lowest_bit(cards)]
            cards &= cards - 1
        values[index] /= max(other_total, _MIN_TOTAL_FREQUENCY)
        card_mask = _advance_mask(card_mask)


@helper
def _maximize_subsets(
    size: int, deck_mask: int, starts: Ints, values: Values, drops: Bytes
) -> None:
    """Raise the value of each set of `size` cards to that of its best subset, and note the drop."""
    upper_mask = (1 << size - 1) - 1
    while upper_mask < 1 << DECK_SIZE:
        if not upper_mask & ~deck_mask:
            length = _locate_run(upper_mask, size, starts)
            start = np.uint64(starts[0])
            upper_value = values[starts[1]]
            for card in range(np.uint64(length)):
                best_value = values[start + card]
                best_drop = 1 if upper_value > best_value else 0
                best_value = max(best_value, upper_value)
                for drop in range(2, size + 1):
                    value = values[np.uint64(starts[drop]) + card]
                    best_drop = drop if value > best_value else best_drop
                    best_value = max(best_value, value)
                values[start + card] = best_value
                drops[start + card] = best_drop
        upper_mask = _advance_mask(upper_mask)


@scratch_kernel
def score_all_hands(
    scratch: ChoiceScratch, rules: Rules, hand_size: int, deck_mask: int, scores: Array2D[np.uint16]
) -> None:
    """Write the `scores` of the hands in `deck_mask`, by colex rank and part."""
    hand_mask = (1 << hand_size) - 1
    for hand_scores in scores:
        if not hand_mask & ~deck_mask:
            unpack_mask(hand_mask, scratch.trial_hand, 0)
            score_hand(rules, scratch, hand_size, 0, hand_scores)
        hand_mask = _advance_mask(hand_mask)


@scratch_kernel
def solve_draws(
    scratch: ChoiceScratch,
    scores: Array2D[np.uint16],
    shares: Array2D[np.float32],
    hand_size: int,
    min_kept_count: int,
    deck_mask: int,
    view_mask: int,
    frequencies: Array2D[np.float32],
    values: Values,
    drops: Array2D[np.uint8],
) -> None:
    """Fill the zeroed `drops[i]` for i + 1 draws to come, with cards from `view_mask`.

    `frequencies[i]` has the frequency of each card at that draw, and 0 outside `view_mask`.
    `scores` is from `score_all_hands`, `shares` is a share table, and `values` is zeroed memory.
    """
    final_values = values[SIZE_OFFSETS[hand_size] :]
    for index in range(len(scores)):
        final_values[index] = compute_share(shares, scores[index])
    for draw in range(len(drops)):
        for size in range(hand_size, min_kept_count, -1):
            _sum_supersets(size, view_mask, frequencies[draw], scratch, values)
            _normalize_sums(size - 1, frequencies[draw], values)
        for size in range(min_kept_count + 1, hand_size + 1):
            _maximize_subsets(size, deck_mask, scratch.run_starts, values, drops[draw])
