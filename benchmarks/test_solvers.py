"""Terminal nodes and hand potential."""

from functools import partial

import numba
import numpy as np
import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_rows

COMBO_COUNT = len(pe.COMBOS)
BOARD_COUNTS = {"flop": 3, "turn": 4, "river": 5}
RNG = np.random.default_rng()


def sort_combos(board):
    """Return the indices, cards and strengths of the unblocked combos, from the weakest up."""
    indices = np.flatnonzero(~np.isin(pe.COMBOS, board).any(axis=1))
    strengths = pe.evaluate_batch(pe.COMBOS[indices], board)
    order = strengths.argsort(kind="stable")
    return indices[order].astype(np.uint16), pe.COMBOS[indices[order]], strengths[order]


@numba.njit
def sweep_showdown(indices, cards, strengths, reach):
    """Return the showdown values by the usual two sweeps, with running sums for each card."""
    values = np.zeros(COMBO_COUNT)
    for sign, start in ((1, 0), (-1, len(indices) - 1)):
        card_sums = np.zeros(52)
        total = 0.0
        opponent = start
        for step in range(len(indices)):
            hero = np.uint64(start + sign * step)
            while strengths[opponent] != strengths[hero]:
                weight = reach[indices[opponent]]
                total += weight
                card_sums[cards[opponent, 0]] += weight
                card_sums[cards[opponent, 1]] += weight
                opponent += sign
            blocked_weight = card_sums[cards[hero, 0]] + card_sums[cards[hero, 1]]
            values[indices[hero]] += sign * (total - blocked_weight)
    return values


@numba.njit
def sweep_fold(indices, cards, strengths, reach):
    """Return the fold values from the sums for each card."""
    values = np.zeros(COMBO_COUNT)
    card_sums = np.zeros(52)
    total = 0.0
    for hand, combo in enumerate(indices):
        total += reach[combo]
        card_sums[cards[hand, 0]] += reach[combo]
        card_sums[cards[hand, 1]] += reach[combo]
    for hand, combo in enumerate(indices):
        values[combo] = total - card_sums[cards[hand, 0]] - card_sums[cards[hand, 1]] + reach[combo]
    return values


@pytest.mark.parametrize("row_count", [1, 1000])
@pytest.mark.parametrize(
    ("method_name", "sweep", "target_ratio"),
    [("evaluate_showdown", sweep_showdown, 2), ("evaluate_fold", sweep_fold, None)],
)
def test_terminal_node(make_benchmark, method_name, sweep, target_ratio, row_count):
    call_count = 100 if row_count == 1 else 1

    def make_callables():
        [board] = deal_card_rows(1, 5)
        evaluate = getattr(pe.RiverEvaluator(board), method_name)
        sweep_board = partial(sweep, *sort_combos(board))
        reaches = RNG.random((call_count * row_count, COMBO_COUNT))
        np.testing.assert_allclose(evaluate(reaches[0]), sweep_board(reaches[0]), atol=1e-9)
        arguments = reaches if row_count == 1 else [reaches]
        return lambda: list(map(evaluate, arguments)), lambda: list(map(sweep_board, reaches))

    label = f"`{method_name}`, each of {row_count:,} in a call"
    make_benchmark(label, "a numba sweep of a sorted board", target_ratio).time_rounds(
        make_callables, round_count=25, item_count=call_count * row_count
    )


def test_river_evaluator_construction(make_benchmark):
    make_benchmark("`RiverEvaluator(board)`", "`evaluate_batch` and a sort").time_calls(
        pe.RiverEvaluator,
        sort_combos,
        lambda count: [(board,) for board in deal_card_rows(count, 5)],
        call_count=100,
    )


@pytest.mark.parametrize("row_count", [10, 2000])
@pytest.mark.parametrize("street", BOARD_COUNTS)
def test_hand_potential(make_benchmark, street, row_count):
    def make_callables():
        hands, boards = np.hsplit(deal_card_rows(row_count, 2 + BOARD_COUNTS[street]), [2])
        return (
            lambda: pe.compute_hand_potential(hands, boards, threads=1),
            lambda: pe.equity_batch(hands, boards, opponents=1, threads=1),
        )

    label = f"`compute_hand_potential`, each of {row_count:,} {street}s"
    make_benchmark(label, "our `equity_batch`").time_rounds(make_callables, item_count=row_count)
