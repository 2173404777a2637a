"""The matrix of two-card combos against each other: counting it, and multiplying it by ranges.

A *matchup* is one entry: a *hero's* combo against an opponent's, summed over boards. `sweep`
defines strength ranks and outcome weights.
"""

import numpy as np

from ...cards.combos import COMBO_COUNT
from ..lanes import LANES
from ..pair_tables import PairTables
from ..records import Array2D, Array3D, Floats, Ints, Shorts, declare_array
from ..toolchain.decorators import kernel, scratch_kernel
from .sweep import BEATEN, BLOCKED, PADDED_COMBO_COUNT, TIED, UNBLOCKED, SweepScratch, rank_hands

BOARD_BLOCK_SIZE = 64
"""The number of boards whose wins are counted in 16 bits before they are added to the matrix."""
_NEVER_BEATEN = np.uint16(0xFFFF)
"""Replaces the strength rank `BLOCKED`, so that a blocked hand loses no comparison."""


class MatchupScratch(SweepScratch):
    block_ranks: Shorts = declare_array("u2", BOARD_BLOCK_SIZE, PADDED_COMBO_COUNT)
    """The strength ranks of one block, by board and hand."""
    block_wins: Shorts = declare_array("u2", PADDED_COMBO_COUNT)
    """By opposing hand, the boards of the block on which one hero beats it."""


@kernel
def weigh_stored_matchups(
    board_counts: Array3D[np.int32],
    hero_classes: Array2D[np.int64],
    permuted_combos: Array2D[np.uint16],
    opponents: Ints,
    weights: Floats,
    out: Array2D[np.float64],
) -> None:
    """Write the outcome weights `out[outcome, hero]` from the stored preflop `board_counts`.

    A row of `hero_classes` has the index of a hero's canonical hand, and that of the suit
    permutation which makes it canonical. `permuted_combos` is by permutation and combo.
    """
    for hero in range(len(hero_classes)):
        counts_by_opponent = board_counts[hero_classes[hero, 0]]
        permuted = permuted_combos[hero_classes[hero, 1]]
        beaten = tied = total = 0.0
        for i in range(len(opponents)):
            counts = counts_by_opponent[permuted[opponents[i]]]
            beaten += weights[i] * counts[BEATEN]
            tied += weights[i] * counts[TIED]
            total += weights[i] * counts[UNBLOCKED]
        out[BEATEN, hero] = beaten
        out[TIED, hero] = tied
        out[UNBLOCKED, hero] = total


@scratch_kernel
def count_wins(
    scratch: MatchupScratch,
    tables: PairTables,
    board_masks: Ints,
    multiplicities: Shorts,
    hands: Array2D[np.uint8],
    wins: Array2D[np.int32],
) -> None:
    """Add to `wins[hero, opponent]` the multiplicity of each board on which the hero wins."""
    block_ranks = scratch.block_ranks
    block_wins = scratch.block_wins
    # Rounding up to whole vectors avoids a scalar loop for the remainder.
    padded_count = min((len(hands) + LANES - 1) & -LANES, PADDED_COMBO_COUNT)
    for start in range(0, len(board_masks), BOARD_BLOCK_SIZE):
        block = board_masks[start : start + BOARD_BLOCK_SIZE]
        for board, board_mask in enumerate(block):
            rank_hands(tables, scratch, board_mask, board_mask, hands)
            for i in range(len(hands)):
                strength_rank = scratch.strength_ranks[i]
                block_ranks[board, i] = _NEVER_BEATEN if strength_rank == BLOCKED else strength_rank
        for hero in range(len(hands)):
            for opponent in range(padded_count):
                block_wins[opponent] = 0
            for board in range(len(block)):
                hero_rank = block_ranks[board, hero]
                if hero_rank == _NEVER_BEATEN:
                    continue
                multiplicity = multiplicities[start + board]
                for opponent in range(padded_count):
                    is_win = block_ranks[board, opponent] < hero_rank
                    block_wins[opponent] += multiplicity if is_win else np.uint16(0)
            for opponent in range(len(hands)):
                wins[hero, opponent] += block_wins[opponent]


@kernel
def multiply_matchups(
    points: Array2D[np.int32],
    combo_masks: Ints,
    heroes: Ints,
    weights: Array2D[np.float64],
    sums: Array2D[np.float64],
) -> None:
    """Multiply the matrix `points[hero, opponent]` by each range in `weights`.

    `points` has the hero's winnings in each matchup, as integers. A range's row of `sums` has the
    weight that each hero does not block, and then each hero's weighted sum of points.
    """
    for hero in heroes:
        for row in range(len(weights)):
            total_weight = weighted_points = 0.0
            for opponent in range(COMBO_COUNT):
                weight = weights[row, opponent]
                total_weight += weight if combo_masks[opponent] & combo_masks[hero] == 0 else 0.0
                weighted_points += weight * points[hero, opponent]
            sums[row, hero] = total_weight
            sums[row, COMBO_COUNT + hero] = weighted_points
