"""Moments and histograms of every combo's river equity, over the runouts of a board.

A *runout* is the board cards still to come, and each takes one sweep (see `sweep`). A board's row
of sums starts with each combo's total opposing weight, and continues with each combo's bins. A
runout adds `weight * equity ** power` to the bin that its equity falls in. So one bin gives a
moment, and several bins with a power of 0 give a histogram. A complete board has nothing to
sum, so a row with no bins receives the equities themselves.
"""

import numpy as np

from ...cards.combos import COMBO_COUNT
from ..pair_tables import PairTables
from ..records import Array2D, Floats, Ints, declare_array
from ..toolchain.decorators import helper, scratch_kernel
from .random_opponent import ComboEquityScratch, compute_equities_against_random
from .sweep import BEATEN, PADDED_COMBO_COUNT, TIED, UNBLOCKED, Hands, sweep_board

_BIN_EDGE_TOLERANCE = 1e-9
"""An equity that is this far below the edge of a bin is on the edge, except for rounding."""


class RunoutScratch(ComboEquityScratch):
    bin_indices: Ints = declare_array("i8", PADDED_COMBO_COUNT)
    """By combo, the index among all the combos' bins of the one that its equity falls in."""


@helper
def _convert_outcomes_to_equities(scratch: RunoutScratch) -> None:
    """Write each combo's `equities` and `total_weights` from its `outcome_weights`."""
    outcomes = scratch.outcome_weights
    for i in range(COMBO_COUNT):
        total = outcomes[UNBLOCKED, i]
        equity = (outcomes[BEATEN, i] + outcomes[TIED, i] / 2) / total if total > 0.0 else 0.0
        scratch.equities[i] = min(max(equity, 0.0), 1.0)
        scratch.total_weights[i] = total


@helper
def _accumulate_equities(
    scratch: RunoutScratch, multiplicity: float, power: int, bin_count: int, sums: Floats
) -> None:
    """Add one river to `sums`. The loops are separate so that they are vectorised."""
    equities = scratch.equities
    weights = scratch.total_weights
    bins = sums[COMBO_COUNT:]
    for i in range(COMBO_COUNT):
        weights[i] *= multiplicity
        sums[i] += weights[i]
    for _ in range(power):
        for i in range(COMBO_COUNT):
            weights[i] *= equities[i]
    if bin_count == 1:
        for i in range(COMBO_COUNT):
            bins[i] += weights[i]
        return
    for i in range(COMBO_COUNT):
        bin_index = min(int(equities[i] * bin_count + _BIN_EDGE_TOLERANCE), bin_count - 1)
        scratch.bin_indices[i] = i * bin_count + bin_index
    for i in range(COMBO_COUNT):
        bins[np.uint64(scratch.bin_indices[i])] += weights[i]


@helper
def _write_equities(scratch: RunoutScratch, out: Floats) -> None:
    """Write one river's equities to `out`, with NaN for a combo that has no opponent."""
    for i in range(COMBO_COUNT):
        equity = scratch.equities[i]
        out[i] = equity if scratch.total_weights[i] > 0.0 else np.nan


@scratch_kernel
def sum_runouts(
    scratch: RunoutScratch,
    tables: PairTables,
    board_masks: Ints,
    runout_masks: Ints,
    multiplicities: Ints,
    combos: Array2D[np.uint8],
    weights: Array2D[np.float64],
    deck_mask: int,
    power: int,
    sums: Array2D[np.float64],
) -> None:
    """Add each runout, times its multiplicity, to the row of `sums` of each board.

    A runout that shares a card with a board is skipped for that board.

    `weights` has the opponent's range for each board, or one range for all. If it has no rows, the
    opponent has a random hand from `deck_mask`.
    """
    hands = Hands(combos, hero_count=COMBO_COUNT, opponent_start=0)
    bin_count = sums.shape[1] // COMBO_COUNT - 1
    for row, board_mask in enumerate(board_masks):
        for i, runout_mask in enumerate(runout_masks):
            if board_mask & runout_mask:
                continue
            river_mask = board_mask | runout_mask
            if len(weights):
                sweep_board(tables, scratch, river_mask, hands, weights[min(row, len(weights) - 1)])
                _convert_outcomes_to_equities(scratch)
            else:
                compute_equities_against_random(tables, scratch, river_mask, deck_mask)
            if bin_count:
                _accumulate_equities(scratch, float(multiplicities[i]), power, bin_count, sums[row])
            else:
                _write_equities(scratch, sums[row])
