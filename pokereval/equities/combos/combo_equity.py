"""Every combo's equity against one opponent, and the distribution of its equity on the river."""

from contextlib import closing
from functools import partial
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ... import costs
from ...cards import unpack_cards
from ...cards.combos import COMBO_COUNT, Array
from ...errors import PokerError, format_count, validate_int
from ...execution.executors import OptionalExecutor
from ...execution.job import SliceJob
from ...execution.outputs import prepare_outputs, split_rows, write_rows
from ...execution.progress import Reporter
from ...execution.runner import Chunk, Progress, Runner, read_runner
from ...games import Game, GameLike
from ...hands.batches import is_one_row, read_batch
from ...hands.board_masks import read_board_masks
from ...kernels.cartesian_product import list_completions
from ...kernels.exact.combo_sums import sum_runouts
from ...kernels.pair_tables import get_pair_tables
from ...kernels.records import make_contiguous
from .matchups import (
    COMBO_MASKS,
    COMBOS,
    compute_matchup_points,
    count_runouts,
    find_live_combos,
    list_canonical_runouts,
    read_two_card_game,
    sum_weighted_matchups,
)
from .weight_parser import read_weights

MAX_BINS = 1000
MAX_POWER = 16


class _Solver(NamedTuple):
    """Computes a moment or a histogram of each combo's river equity, on boards of one street.

    Its *sums* have a row for each board: each combo's unblocked weight, and then each combo's bins.
    The *unblocked weight* is that of the opponent's combos that share no card with the combo.
    """

    game: Game
    power: int
    """The exponent of the river equity, or 0 for a histogram."""
    bins: int = 1
    """The number of bins of a histogram. A moment is stored as one bin."""
    normalise: bool = True
    points: Array | None = None
    """The matchup table of the boards, if they are all equal and it is faster than sweeping."""

    def _sweep(
        self,
        boards: Array,
        weights: Array,
        runouts: Array,
        multiplicities: Array,
        sums: Array | None = None,
    ) -> Array:
        """Return the sums over `runouts`. `weights` has a row for each board, or one for all."""
        game = self.game
        weights = make_contiguous(weights)
        if len(weights) == 1 and np.count_nonzero(weights == 1) == comb(game.deck, 2):
            weights = weights[:0]  # An empty array selects the fast path for a random opponent.
        if sums is None:
            sums = np.zeros((len(boards), (1 + self.bins) * COMBO_COUNT))
        tables = get_pair_tables(game)
        sum_runouts(
            tables,
            boards,
            runouts,
            multiplicities,
            COMBOS,
            weights,
            game.deck_mask,
            self.power,
            sums,
        )
        return sums

    def _sweep_canonical_runouts(self, board_mask: int, weights: Array, runner: Runner) -> Array:
        """Return the sums of one board, using suit isomorphism to sweep fewer runouts."""
        runouts, multiplicities, permutations = list_canonical_runouts(
            self.game, board_mask, weights
        )
        sums: Array = SliceJob(
            partial(self._sweep, np.array([board_mask]), weights[None]),
            arrays=(runouts, multiplicities),
            seconds=len(runouts) * costs.COMBO_SWEEP_BOARD_SECONDS,
        ).run(runner, "boards")[0]
        if len(permutations) > 1:
            for view in (sums[:COMBO_COUNT], sums[COMBO_COUNT:].reshape(COMBO_COUNT, -1)):
                view[:] = sum(view[permutation] for permutation in permutations) / len(permutations)
        return sums

    def _compute_sums(self, boards: Array, weights: Array, runner: Runner) -> Array:
        game = self.game
        first_board = int(boards[0])
        pending_count = game.board - first_board.bit_count()
        if self.points is not None:
            all_combos = np.arange(COMBO_COUNT)
            return sum_weighted_matchups(game, first_board, self.points, all_combos, weights)
        if pending_count < 2:  # Finding the canonical runouts would cost more than it saves.
            runouts = list_completions(0, pending_count, game.deck_mask)
            return self._sweep(boards, weights, runouts, np.ones_like(runouts))
        weight_rows = np.broadcast_to(weights, (len(boards), COMBO_COUNT))
        return np.array(
            [
                self._sweep_canonical_runouts(board_mask, row, runner)
                for board_mask, row in zip(boards.tolist(), weight_rows)
            ]
        )

    def _compute_values(
        self, boards: Array, weights: Array, scales: Array, runner: Runner
    ) -> Array:
        """Return the results by board, combo and bin. `weights` have been divided by `scales`."""
        first_board = int(boards[0])
        if self.power == 1 and self.normalise and first_board.bit_count() == self.game.board:
            # Fast path: clearing and dividing the sums would take a third of the time.
            runouts = np.zeros(1, np.int64)
            equities = np.empty((len(boards), COMBO_COUNT))
            return self._sweep(boards, weights, runouts, np.ones_like(runouts), equities)[..., None]
        sums = self._compute_sums(boards, weights, runner)
        values = sums[:, COMBO_COUNT:].reshape(len(sums), COMBO_COUNT, self.bins)
        with np.errstate(invalid="ignore", over="ignore"):
            if self.normalise:
                values /= sums[:, :COMBO_COUNT, None]
            else:
                values /= count_runouts(self.game, first_board)
                values *= scales[..., None]
                values[COMBO_MASKS & boards[:, None] != 0] = np.nan
        return values

    def solve_boards(self, boards: Array, weights: Array, runner: Runner) -> Array:
        """Return the results by board, combo and bin, with NaN for a blocked combo."""
        is_in_deck = find_live_combos(self.game)
        weights = np.where(is_in_deck, weights, 0).astype(float, "C", copy=False)
        # Each row is scaled to a maximum of 1, so that no sum overflows.
        scales = weights.max(axis=1, keepdims=True)
        weights /= np.where(scales > 0, scales, 1)
        values = self._compute_values(boards, weights, scales, runner)
        if self.game.deck < 52:
            values[:, ~is_in_deck] = np.nan
        return values

    def solve_chunk(self, chunk: Chunk) -> Array:
        boards, weights = chunk.data
        values = self.solve_boards(boards, weights, Runner(1))
        return values if self.power else values.astype(np.float32)


class _ComboBatch:
    """The validated boards and weights of one call, and the output that it fills."""

    def __init__(self, solver: _Solver, boards: Any, against: Any, out: Any) -> None:
        game = solver.game
        boards = [boards] if is_one_row(boards) else read_batch(boards, "boards", 2)
        self.solver = solver
        self.has_one_board = len(boards) == 1
        shared_board_mask = int(read_board_masks(game, boards)[0]) if self.has_one_board else 0
        self.weights = read_weights(game, against, unpack_cards(shared_board_mask))
        row_count = len(self.weights) if self.has_one_board else len(boards)
        if len(self.weights) not in (1, row_count):
            raise PokerError(
                f"boards has {format_count(row_count, 'row')}, but against has {len(self.weights)}"
            )
        if solver.power:
            is_bounded = solver.normalise or out is None
            max_value = 1 if is_bounded else self.weights.sum(axis=1, dtype=float).max(initial=0)
            (self.out,) = prepare_outputs([(row_count, COMBO_COUNT)], np.float64, out, max_value)
        else:
            (self.out,) = prepare_outputs([(row_count, COMBO_COUNT, solver.bins)], np.float32, out)
        # The boards are read last, so that an output that is too large is rejected at once.
        self.boards = np.broadcast_to(read_board_masks(game, boards), row_count)
        self.done_count = 0

    def _select_inputs(self, rows: Array) -> tuple[Array, Array]:
        """Return the boards and weights of `rows`. Shared weights remain a single row."""
        return self.boards[rows], self.weights if len(self.weights) == 1 else self.weights[rows]

    def _write_rows(self, rows: Array, values: Array, report: Reporter) -> None:
        write_rows(self.out, rows, values[..., 0] if self.solver.power else values)
        self.done_count += len(rows)
        report(self.done_count / len(self.out))

    def _solve_street(self, rows: Array, runner: Runner, report: Reporter) -> None:
        """Solve `rows`, whose boards all have the same number of cards."""
        solver = self.solver
        game = solver.game
        first_board = int(self.boards[rows[0]])
        board_count = first_board.bit_count()
        runout_count = comb(game.deck - board_count, game.board - board_count)
        seconds_per_row = runout_count * costs.COMBO_SWEEP_BOARD_SECONDS
        amortizes_table = self.has_one_board and len(rows) >= costs.SWEEPS_PER_FLOP_MATCHUP_TABLE
        if solver.power == 1 and (board_count == 0 or (board_count <= 3 and amortizes_table)):
            table_runner = runner.create_subrunner(report, self.done_count, len(self.out))
            solver = solver._replace(points=compute_matchup_points(game, first_board, table_runner))
            seconds_per_row = costs.MATCHUP_WEIGHTING_SECONDS
        are_rows_equal = board_count == 0 and len(self.weights) == 1
        if are_rows_equal or (board_count < 3 and solver.points is None):
            # Each distinct row is solved once, by a job that is long enough to use every thread.
            for group in [rows] if are_rows_equal else rows[:, None]:
                group_runner = runner.create_subrunner(
                    report, self.done_count / len(group), len(self.out) / len(group)
                )
                boards, weights = self._select_inputs(group[:1])
                self._write_rows(group, solver.solve_boards(boards, weights, group_runner), report)
            return
        chunks = (
            chunk._replace(data=self._select_inputs(rows[chunk.start : chunk.stop]))
            for chunk in split_rows(len(rows), seconds_per_row, 8 * solver.bins * COMBO_COUNT)
        )
        with closing(runner.map_with_chunks(solver.solve_chunk, chunks)) as results:
            for chunk, values in results:
                self._write_rows(rows[chunk.start : chunk.stop], values, report)

    def fill_output(self, runner: Runner) -> Array:
        board_counts = np.bitwise_count(self.boards)
        with runner.report_progress("boards") as report:
            for board_count in np.flatnonzero(np.bincount(board_counts)):
                self._solve_street(np.flatnonzero(board_counts == board_count), runner, report)
        return self.out


def combo_equity(
    boards: Any = "",
    against: Any = "random",
    game: GameLike = "holdem",
    *,
    power: int = 1,
    normalise: bool = True,
    out: Any = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Array:
    """Return the exact equity of each of `COMBOS`, with a row for each board and NaN if blocked.

    `against` is a range, 1,326 weights of any scale, or rows of either: one for each board, or any
    number for one board. `power=2` gives the mean square of the equity on the river.
    `normalise=False` gives the sum over the opponent's hands of weight times equity.

    >>> strengths = pe.combo_equity(["2h7h9c", "2h7h9cTs3d"])
    >>> strengths.shape, strengths[:, -1].round(4).tolist()
    ((2, 1326), [0.854, 0.8611])
    """
    game = read_two_card_game(game, "combo_equity")
    runner = read_runner(threads, executor, progress)
    if not isinstance(normalise, bool | np.bool_):
        raise PokerError("normalise must be True or False")
    solver = _Solver(game, validate_int(power, "power", 1, MAX_POWER), normalise=bool(normalise))
    return _ComboBatch(solver, boards, against, out).fill_output(runner)


def combo_histograms(
    boards: Any = "",
    bins: int = 50,
    against: Any = "random",
    game: GameLike = "holdem",
    *,
    out: Any = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Array:
    """Return, for each board and each of `COMBOS`, the probability of each bin of river equity.

    The bins divide 0 to 1 equally. Each includes its lower edge, and the last also includes 1.

    >>> histograms = pe.combo_histograms("2h7h9cTs", bins=4)
    >>> histograms.shape, (46 * histograms[0, -1]).round().tolist()
    ((1, 1326, 4), [0.0, 0.0, 12.0, 34.0])
    """
    game = read_two_card_game(game, "combo_histograms")
    solver = _Solver(game, power=0, bins=validate_int(bins, "bins", 1, MAX_BINS))
    batch = _ComboBatch(solver, boards, against, out)
    return batch.fill_output(read_runner(threads, executor, progress))
