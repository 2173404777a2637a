"""Three seats of two cards, by a sweep in order of strength with inclusion-exclusion.

The sweep keeps the weight of each opponent's hands so far, and of the disjoint pairs of their
hands, grouped by which opponent is ahead. Each sum is a table indexed by two cards, whose entry is
the weight that contains both; the index `ANY_CARD` imposes no condition. A hero finds the weight
that it does not block from a few entries, so a board takes linear time, and not cubic.

Here a *pair* is one hand of each opponent. Its stronger hand is *leading*, and the other is
*trailing*. `sweep` defines the hero, blocking, strength ranks and stages.
"""

import numpy as np

from ...cards.combos import COMBO_COUNT
from ...games.rankings import MAX_STRENGTH
from ..pair_tables import PairTables
from ..records import Array2D, Array3D, Bytes, Floats, Indices, Ints, declare_array
from ..toolchain.decorators import helper, inlined, scratch_kernel
from .sweep import (
    ANY_CARD,
    ANY_STRENGTH,
    BEATEN,
    BLOCKED,
    NOT_STRONGER,
    PADDED_CARD_COUNT,
    TIED,
    WEAKER,
    Hands,
    SweepScratch,
    clear_rows,
    rank_hands,
    sort_by_strength,
    sweep_board,
)

_HERO, _FIRST, _SECOND = range(3)
"""The rows of `weights`: the hero and the two opponents."""
_FIRST_AHEAD, _FIRST_NOT_BEHIND, _SECOND_AHEAD = range(3)
"""The tables of pairs of opposing hands, by how the first opponent compares with the second."""
_ALL_PAIRS = 2
"""The last axis of `out` is cumulative: `_FIRST_AHEAD`, `_FIRST_NOT_BEHIND`, and then all pairs."""


class ThreeWayScratch(SweepScratch):
    """The running sums of the sweep. An axis of length 2 has the first and the second opponent."""

    hand_sums: Floats = declare_array("f8", 2, ANY_CARD + 1, PADDED_CARD_COUNT)
    """For each opponent, the table of its hands so far."""
    pair_sums: Floats = declare_array("f8", 3, ANY_CARD + 1, PADDED_CARD_COUNT)
    """The tables of pairs. A row is a card of the leading hand, and a column one of the other."""
    new_pair_weights: Floats = declare_array("f8", PADDED_CARD_COUNT)
    """The buffer of `_add_pairs`: by a card of the trailing hand, the weight of the new pairs."""
    unblocked_weights: Floats = declare_array("f8", COMBO_COUNT, 3, 2)
    """By hero, stage and opponent, the weight of the hands that the hero does not block."""


@inlined
def _sum_unblocked_hands(table: Floats, low_card: int, high_card: int) -> float:
    """Return the weight of the hands in `table` that contain neither card."""
    return float(
        table[ANY_CARD, ANY_CARD]
        - table[ANY_CARD, low_card]
        - table[ANY_CARD, high_card]
        + table[low_card, high_card]
    )


@inlined
def _sum_unblocked_pairs(table: Floats, low_card: int, high_card: int) -> float:
    """Return the weight of the pairs in `table` that contain neither card.

    A pair in which one hand has both cards is subtracted twice, which the caller corrects.
    """
    row_terms = table[high_card, low_card] - table[low_card, ANY_CARD] - table[high_card, ANY_CARD]
    return _sum_unblocked_hands(table, low_card, high_card) + float(row_terms)


@inlined
def _add_hand(table: Floats, hand: Bytes, weight: float) -> None:
    """Add `weight` to each entry of `table` whose cards are all in `hand`."""
    table[ANY_CARD, ANY_CARD] += weight
    for card, other_card in ((hand[0], hand[1]), (hand[1], hand[0])):
        table[ANY_CARD, card] += weight
        table[card, ANY_CARD] += weight
        table[card, other_card] += weight


@helper
def _add_pairs(table: Floats, trailing: Floats, hand: Bytes, weight: float, buffer: Floats) -> None:
    """Add to `table` the pairs of `hand` with each hand in `trailing` that it does not block."""
    low_card = hand[0]
    high_card = hand[1]
    same_combo_weight = trailing[low_card, high_card]
    for card in range(PADDED_CARD_COUNT):
        unblocked = trailing[ANY_CARD, card] - trailing[low_card, card] - trailing[high_card, card]
        unblocked += same_combo_weight if card == ANY_CARD else 0.0
        buffer[card] = 0.0 if (card == low_card) | (card == high_card) else weight * unblocked
    # The loops are separate so that they are vectorised.
    for card in range(PADDED_CARD_COUNT):
        table[ANY_CARD, card] += buffer[card]
    for card in range(PADDED_CARD_COUNT):
        table[low_card, card] += buffer[card]
    for card in range(PADDED_CARD_COUNT):
        table[high_card, card] += buffer[card]


@inlined
def _add_opponents(
    scratch: ThreeWayScratch, hands: Bytes, weights: Floats, hand_indices: Indices
) -> None:
    """Add the opponents' hands of one strength rank to the tables."""
    first_sums = scratch.hand_sums[0]
    second_sums = scratch.hand_sums[1]
    pair_sums = scratch.pair_sums
    buffer = scratch.new_pair_weights[:]
    first_weights = weights[_FIRST]
    second_weights = weights[_SECOND]
    for i in hand_indices:
        if first_weights[i]:
            _add_pairs(pair_sums[_FIRST_AHEAD], second_sums, hands[i], first_weights[i], buffer)
        if second_weights[i]:
            _add_pairs(pair_sums[_SECOND_AHEAD], first_sums, hands[i], second_weights[i], buffer)
    for i in hand_indices:
        if second_weights[i]:
            _add_hand(second_sums, hands[i], second_weights[i])
    # `second_sums` includes this strength rank from here on, so these pairs include the ties.
    for i in hand_indices:
        if first_weights[i]:
            _add_hand(first_sums, hands[i], first_weights[i])
            _add_pairs(
                pair_sums[_FIRST_NOT_BEHIND], second_sums, hands[i], first_weights[i], buffer
            )


@inlined
def _accumulate_heroes(
    scratch: ThreeWayScratch,
    hands: Bytes,
    weights: Floats,
    hand_indices: Indices,
    stage: int,
    multiplicity: float,
    out: Floats,
) -> None:
    """Add to `out` the weight of the pairs so far that each of `hand_indices` does not block."""
    for i in hand_indices:
        if not weights[_HERO, i]:
            continue
        low_card = hands[i, 0]
        high_card = hands[i, 1]
        first_total = _sum_unblocked_hands(scratch.hand_sums[0], low_card, high_card)
        second_total = _sum_unblocked_hands(scratch.hand_sums[1], low_card, high_card)
        ahead = _sum_unblocked_pairs(scratch.pair_sums[_FIRST_AHEAD], low_card, high_card)
        not_behind = _sum_unblocked_pairs(scratch.pair_sums[_FIRST_NOT_BEHIND], low_card, high_card)
        behind = _sum_unblocked_pairs(scratch.pair_sums[_SECOND_AHEAD], low_card, high_card)
        unblocked = scratch.unblocked_weights[i]
        first_weight = weights[_FIRST, i]
        second_weight = weights[_SECOND, i]
        unblocked[stage, 0] = first_total
        unblocked[stage, 1] = second_total
        if stage != WEAKER:
            # Add back the pairs in which an opponent has the hero's own combo.
            first_stronger = first_total - unblocked[NOT_STRONGER, 0]
            first_not_weaker = first_total - unblocked[WEAKER, 0]
            second_stronger = second_total - unblocked[NOT_STRONGER, 1]
            ahead += first_weight * unblocked[WEAKER, 1] + second_weight * first_stronger
            not_behind += (
                first_weight * unblocked[NOT_STRONGER, 1] + second_weight * first_not_weaker
            )
            behind += second_weight * unblocked[WEAKER, 0] + first_weight * second_stronger
        sums = out[i if len(out) > 1 else np.uint32(0), stage]
        hero_weight = multiplicity * weights[_HERO, i]
        sums[_FIRST_AHEAD] += hero_weight * ahead
        sums[_FIRST_NOT_BEHIND] += hero_weight * not_behind
        sums[_ALL_PAIRS] += hero_weight * (not_behind + behind)


@scratch_kernel
def sweep_three_ranges(
    scratch: ThreeWayScratch,
    tables: PairTables,
    board_masks: Ints,
    multiplicities: Ints,
    hands: Array2D[np.uint8],
    weights: Array2D[np.float64],
    order: Indices,
    out: Array3D[np.float64],
) -> None:
    """Add the weight of the deals on each board to `out[hero, stage, order of the opponents]`.

    If `out` has one row, all heroes share it. A stage compares the better opposing hand with the
    hero's. `order` is scratch memory, with an item for each of `hands`.
    """
    starts = scratch.rank_starts[:]
    for board_index, board_mask in enumerate(board_masks):
        multiplicity = float(multiplicities[board_index])
        max_rank = rank_hands(tables, scratch, board_mask, board_mask, hands)
        sort_by_strength(scratch.strength_ranks[:], max_rank, starts, order)
        for opponent in range(2):
            clear_rows(scratch.hand_sums[opponent], ANY_CARD + 1)
        for table_index in range(3):
            clear_rows(scratch.pair_sums[table_index], ANY_CARD + 1)
        for strength_rank in range(BLOCKED + 1, max_rank + 1):
            tied = order[starts[strength_rank] : starts[strength_rank + 1]]
            if len(tied):
                _accumulate_heroes(scratch, hands, weights, tied, WEAKER, multiplicity, out)
                _add_opponents(scratch, hands, weights, tied)
                _accumulate_heroes(scratch, hands, weights, tied, NOT_STRONGER, multiplicity, out)
        live = order[starts[BLOCKED + 1] :]
        _accumulate_heroes(scratch, hands, weights, live, ANY_STRENGTH, multiplicity, out)


@scratch_kernel
def sweep_with_known_hero(
    scratch: SweepScratch,
    tables: PairTables,
    board_masks: Ints,
    multiplicities: Ints,
    hands: Array2D[np.uint8],
    weights: Array2D[np.float64],
    out: Array3D[np.float64],
) -> None:
    """Add to `out` as `sweep_three_ranges` does, for a hero with one known hand.

    No opponent has a weight on the hero's cards, so heads-up sweeps between the opponents suffice.
    """
    hero = weights[_HERO].argmax()
    all_hands = Hands(hands, hero_count=len(hands), opponent_start=0)
    for board_index, board_mask in enumerate(board_masks):
        hero_weight = multiplicities[board_index] * weights[_HERO, hero]
        for leading, trailing in ((_FIRST, _SECOND), (_SECOND, _FIRST)):
            sweep_board(tables, scratch, board_mask, all_hands, weights[trailing])
            hero_rank = np.int64(scratch.strength_ranks[hero])
            for stage, max_rank in enumerate((hero_rank - 1, hero_rank, MAX_STRENGTH)):
                beaten = tied = 0.0
                for i in range(len(hands)):
                    weight = weights[leading, i] if scratch.strength_ranks[i] <= max_rank else 0.0
                    beaten += weight * scratch.outcome_weights[BEATEN, i]
                    tied += weight * scratch.outcome_weights[TIED, i]
                sums = out[0, stage]
                if leading == _FIRST:
                    sums[_FIRST_AHEAD] += hero_weight * beaten
                    sums[_FIRST_NOT_BEHIND] += hero_weight * (beaten + tied)
                sums[_ALL_PAIRS] += hero_weight * (beaten + tied / 2)
