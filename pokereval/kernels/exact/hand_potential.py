"""The outcomes of a two-card hand on the river, by whether it is ahead, tied or behind now.

The opponent's weights are partitioned by their *standing*, which is the hero's outcome on the known
board. The method of `hand_vs_range` then compares the hero with each of the three ranges.
"""

import numpy as np

from ...cards import has_bit
from ...cards.combos import COMBO_COUNT
from ..native import count_bits, find_lowest_bit, look_up_strength
from ..pair_lookup import index_pair, sum_keys
from ..pair_tables import BOARD_SIZE, PairTables
from ..records import Array2D, Array3D, Floats, Ints, declare_array
from ..toolchain.decorators import inlined, scratch_kernel
from .hand_vs_range import HandVsRangeScratch, compare_with_range, group_range

AHEAD, TIED, BEHIND = range(3)
"""The hero's outcomes against one combo."""


class HandPotentialScratch(HandVsRangeScratch):
    """The working memory for one row."""

    standing_weights: Floats = declare_array("f8", 3, COMBO_COUNT)
    """By standing and combo, the opponent's weight."""


@inlined
def _partition_weights(
    tables: PairTables,
    table_id: int,
    known_mask: int,
    board_sums: tuple[int, int],
    unseen_mask: int,
    weights: Floats,
    out: Floats,
) -> None:
    """Write `weights` by standing to `out`. `known_mask` has the hero's hand and the board."""
    hero_key, hero_suit_mask = sum_keys(tables.card_keys, tables.suit_masks, known_mask)
    hero_strength = look_up_strength(table_id, hero_key, hero_suit_mask)
    for standing in range(3):
        for combo in range(COMBO_COUNT):
            out[standing, combo] = 0.0
    for high_card in range(52):
        if not has_bit(unseen_mask, high_card):
            continue
        key = board_sums[0] + tables.card_keys[high_card]
        suit_mask = board_sums[1] + tables.suit_masks[high_card]
        for low_card in range(high_card):
            index = np.uint64(high_card * (high_card - 1) // 2 + low_card)
            if weights[index] == 0.0 or not has_bit(unseen_mask, low_card):
                continue
            strength = look_up_strength(
                table_id, key + tables.card_keys[low_card], suit_mask + tables.suit_masks[low_card]
            )
            standing = TIED if strength == hero_strength else BEHIND
            standing = AHEAD if strength < hero_strength else standing
            out[standing, index] = weights[index]


@scratch_kernel
def count_transitions(
    scratch: HandPotentialScratch,
    tables: PairTables,
    table_id: int,
    deck_mask: int,
    hand_masks: Ints,
    board_masks: Ints,
    weights: Array2D[np.float64],
    out: Array3D[np.float64],
) -> None:
    """Write the weight of the deals to the zeroed `out`, by row, standing and outcome on the river.

    `weights` has a row for each hand, or one for all. `table_id` is that of the game's ranking.
    """
    for row in range(len(out)):
        hand_mask = hand_masks[row]
        known_mask = hand_mask | board_masks[row]
        unseen_mask = deck_mask & ~known_mask
        row_weights = weights[min(row, len(weights) - 1)]
        key, suit_mask = sum_keys(tables.card_keys, tables.suit_masks, board_masks[row])
        pending_count = BOARD_SIZE - count_bits(board_masks[row])
        hero_pair = index_pair(
            find_lowest_bit(hand_mask), find_lowest_bit(hand_mask & hand_mask - 1)
        )
        partitions = scratch.standing_weights
        if pending_count:
            _partition_weights(
                tables, table_id, known_mask, (key, suit_mask), unseen_mask, row_weights, partitions
            )
        # On the river the standing is the outcome, so one comparison of all the weights is enough.
        for standing in range(3 if pending_count else 1):
            range_weights = partitions[standing] if pending_count else row_weights
            if not group_range(scratch, range_weights, unseen_mask):
                continue
            beaten, tied, total = compare_with_range(
                tables,
                scratch,
                int(np.int64(hero_pair)),
                key,
                suit_mask,
                pending_count,
                unseen_mask,
            )
            for outcome, weight in enumerate((beaten, tied, total - beaten - tied)):
                out[row, standing if pending_count else outcome, outcome] = max(weight, 0.0)
