"""The public function `equity_batch`, which splits a batch into chunks and writes their rows."""

__lazy_modules__ = [
    "pokereval.equities.batch.stakes",
    "pokereval.equities.combos.matchups",
    "pokereval.equities.shares",
    "pokereval.pots.chips",
    "pokereval.ranges",
]

from collections.abc import Iterable, Iterator
from contextlib import closing
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from ...cards.combos import Array
from ...containers import is_collection, read_list, validate_alignment
from ...deals.decisions import PlayOptions
from ...errors import PokerError, look_up_name, prefix_errors
from ...execution.executors import OptionalExecutor
from ...execution.outputs import exhaust_chunks, prepare_outputs, split_rows, write_rows
from ...execution.runner import CHUNK_SECONDS, Chunk, Progress, Runner, read_runner
from ...execution.seeds import SeedLike, read_seed
from ...games import GameLike, WildLike, get_game
from ...hands.batches import unpack_deals
from ...pots.chips import build_stakes, validate_dead_money_has_stakes
from ...ranges import Range
from ..combos.matchups import COMBO_MASKS
from ..job import ROWS_PER_BLOCK, RowJob, Stats, build_row_request
from ..methods import Method, read_method
from ..shares import Shares
from .row_groups import Batch
from .small_batch import solve_small_batch
from .solvers import Rows, create_row_job, solve_row
from .stakes import (
    attach_stakes,
    compute_payouts,
    read_dead_money_rows,
    read_stake_rows,
)

_MAX_ROW_SECONDS = 5 * CHUNK_SECONDS
"""A slower row gets a job of its own, which is split into chunks."""
_MAX_CACHED_JOBS = 256
_MAX_WEIGHTED_ROWS = ROWS_PER_BLOCK // 8
"""The weights of this many rows stay in the CPU cache, and `RowJob` reads them as one block."""
_STATS_BY_NAME = {name: name for name in ("equity", "win", "tie", "payouts")} | {"scoop": "win"}


def _read_stats(stats: Any, has_stakes: bool) -> Stats:
    if stats is None:
        return ("payouts" if has_stakes else "equity",)
    names = [stats] if isinstance(stats, str) else read_list(stats, "stats", len(_STATS_BY_NAME))
    parsed_stats = tuple([look_up_name(name, _STATS_BY_NAME, "statistic") for name in names])
    if not parsed_stats:
        raise PokerError('stats must name a statistic, such as "equity"')
    if "payouts" in parsed_stats and not has_stakes:
        raise PokerError('"payouts" in stats needs stakes=')
    return parsed_stats


def _generate_chunks(
    batch: Batch, method: Method, stats: Stats, stakes: Array | None, dead_money: Any
) -> Iterator[Chunk]:
    """Yield chunks whose data is `Rows`. In a chunk of 0 seconds, each row needs its own job."""
    jobs_by_key: dict[bytes | None, RowJob] = {}
    for request, columns, row_indices, cards, template_key in batch.iterate_groups():
        row_count = len(row_indices)
        weights = batch.weights if request.seat_count > 1 else None
        with prefix_errors(f"row {row_indices[0]}"):
            job = jobs_by_key.get(template_key) or create_row_job(
                request, method, weights is not None
            )
            seconds_per_row = job.seconds_per_row  # This raises if the rows cannot be solved.
        if template_key and len(jobs_by_key) < _MAX_CACHED_JOBS:
            jobs_by_key[template_key] = job
        chunks: Iterable[Chunk]
        if weights is not None:
            seconds = _MAX_WEIGHTED_ROWS * seconds_per_row if job.supports_row_weights else 0
            chunks = (
                Chunk(start, start + _MAX_WEIGHTED_ROWS, seconds, has_large_payload=True)
                for start in range(0, row_count, _MAX_WEIGHTED_ROWS)
            )
        elif seconds_per_row > _MAX_ROW_SECONDS:
            chunks = [Chunk(0, row_count, 0, has_large_payload=True)]
        else:
            chunks = split_rows(row_count, seconds_per_row, 8 * len(stats) * columns.shape[-1])
        for chunk in chunks:
            row_slice = slice(chunk.start, chunk.stop)
            row_columns = columns if columns.ndim == 1 else columns[row_slice]
            rows = Rows(job, method, stats, row_columns, row_indices[row_slice], cards[row_slice])
            if weights is not None:
                seat = columns.tolist().index(batch.weighted_column)
                rows = rows._replace(weights=weights[rows.indices], weighted_seat=seat)
            if stakes is not None:
                rows = attach_stakes(rows, stakes, dead_money)
            yield chunk._replace(data=rows)


def _attach_row_weights(rows: Rows) -> Rows:
    """Return `rows` with a job that reads their weights, which are scaled to prevent overflow."""
    job = copy(rows.job)
    scales = rows.weights.max(axis=1, keepdims=True)
    job.row_weights = np.divide(rows.weights, np.where(scales, scales, 1), dtype=float, order="C")
    return rows._replace(job=job)


def _expand_to_columns(rows: Rows, seat_values: Array, column_count: int) -> Array:
    """Return `seat_values`, which are by statistic, row and seat, with a column for each seat."""
    if rows.columns.shape == (column_count,):
        return seat_values
    # With stakes, `_write_chunk` tells the absent seats from those that have folded.
    absent_value = np.nan if rows.stakes is None else 0
    values = np.full((*seat_values.shape[:2], column_count), absent_value, float)
    if rows.columns.ndim == 2:
        seat_values = np.where(rows.is_absent, absent_value, seat_values)
    for stat_values, stat_seat_values in zip(values, seat_values):
        stat_values[rows.seat_index] = stat_seat_values
    return values


def _solve_chunk(column_count: int, chunk: Chunk) -> tuple[Array, Array]:
    """Return the values by statistic, row and column, and whether each row needs its own job."""
    rows: Rows = chunk.data
    row_count = len(rows.indices)
    if not chunk.seconds:
        return np.empty((len(rows.stats), row_count, column_count)), np.ones(row_count, bool)
    if rows.weights is not None:
        rows = _attach_row_weights(rows)
    if rows.stats == ("payouts",):
        payouts = compute_payouts(rows)
        return payouts[None], np.isnan(payouts[:, 0])
    # Equity fills the index of the payouts until they replace it.
    stats = tuple(["equity" if stat == "payouts" else stat for stat in rows.stats])
    seat_values = rows.job.compute_row_stats(rows.indices, rows.cards, stats)
    is_unsolved = np.isnan(seat_values[0, :, -1])
    values = _expand_to_columns(rows, seat_values, column_count)
    if "payouts" in rows.stats:
        payouts = compute_payouts(rows)
        values[np.equal(rows.stats, "payouts")] = payouts
        is_unsolved |= np.isnan(payouts[:, 0])
    return values, is_unsolved


def _solve_single_row(rows: Rows, offset: int, column_count: int, runner: Runner) -> Any:
    """Return the values by statistic and column of the row at `offset`, from a job of its own."""
    request = build_row_request(rows.job.request, rows.cards[offset])
    row_index = rows.indices[offset]
    if rows.weights is not None:
        hands = list(request.hands)
        weights = rows.weights[offset] * (COMBO_MASKS & ~request.unseen_mask == 0)
        if not weights.any():
            return np.nan
        hand_range = Range(weights, request.game)
        hands[rows.weighted_seat] = hands[rows.weighted_seat]._replace(range=hand_range)
        request = request._replace(hands=tuple(hands))
    if rows.stakes is not None:
        amounts = [*np.nan_to_num(rows.stakes[offset]).tolist(), float(rows.dead_money[offset])]
        request = request._replace(
            stakes=build_stakes(amounts, rows.columns.tolist(), column_count)
        )
    accumulator = solve_row(rows.job, request, rows.method, row_index, runner)
    if rows.stakes is not None:
        shares = Shares(request, accumulator)
        return [getattr(shares, stat) for stat in rows.stats]
    seat_values = rows.job.compute_means(accumulator[None], rows.stats)
    return _expand_to_columns(rows, seat_values, column_count)[:, 0]


def _write_chunk(out: Array, rows: Rows, values: Array) -> None:
    """Write `values` to `out`, both by statistic, with NaN for the seats that have no stake."""
    for stat_out, stat_values in zip(out, values):
        if rows.stakes is not None:
            stat_values[np.isnan(rows.stakes)] = np.nan
        write_rows(stat_out, rows.indices, stat_values)


def _fill_output(out: Array, chunks: Iterator[Chunk], runner: Runner) -> None:
    """Solve `chunks` in parallel. Rows with their own jobs run in turn, each on every thread."""
    _, row_count, column_count = out.shape
    done_count = 0
    with (
        runner.report_progress("deals") as report,
        closing(runner.map_with_chunks(partial(_solve_chunk, column_count), chunks)) as results,
    ):
        for chunk, (values, is_unsolved) in results:
            unsolved_offsets = np.flatnonzero(is_unsolved).tolist()
            done_count += len(is_unsolved) - len(unsolved_offsets)
            for offset in unsolved_offsets:
                row_runner = runner.create_subrunner(report, done_count, row_count)
                values[:, offset] = _solve_single_row(chunk.data, offset, column_count, row_runner)
                done_count += 1
            _write_chunk(out, chunk.data, values)
            report(done_count / row_count)


def equity_batch(
    hands: Any,
    boards: Any = None,
    game: GameLike | None = None,
    *,
    dead: Any = None,
    against: Any = None,
    opponents: Any = None,
    stakes: Any = None,
    dead_money: Any = None,
    stats: str | Iterable[str] | None = None,
    wild: WildLike = None,
    draws: int | None = None,
    target: str | int | Iterable[str | int] | None = None,
    assume: str | None = None,
    rows: Iterable[int] | None = None,
    wild_rank: str | int | None = None,
    trials: int | None = None,
    stderr: float | None = None,
    seed: SeedLike = None,
    out: Any = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Array:
    """Return equities with a row for each deal and a column for each seat, or NaN if it is absent.

    `hands` is `Deals`, an integer array of shape (deals, seats, cards), or a list of lists of
    hands. `boards` and `dead` have a row for each deal, padded with -1. Any of the three may have
    one row for all. `against` adds seats that every row has, such as ranges, or one seat with a
    range for each row if its shape is (deals, 1326). `opponents` adds random seats after those, and
    may differ by row. With either, `hands` may have just one hand in each row.

    With `stakes`, which has a row for each deal or one for all, the result is expected chips. A
    seat with a stake and no hand has then folded. All of `dead_money` goes into the main pot. It is
    one total, a total for each deal, or amounts in the shape of `stakes`.

    `stats` selects the result: "equity", "win", "tie", "scoop" or "payouts", as in `Equity`. A list
    of those gives an array of shape (stats, deals, seats).

    Rows are exact, except that those with too many unknown cards are sampled if `trials` or
    `stderr` is given.

    >>> pe.equity_batch([["AhKh", "QsQd"], ["7c2d", "AsAd"]], ["2h7h9c", ""]).round(3).tolist()
    [[0.541, 0.459], [0.118, 0.882]]
    >>> pe.equity_batch(["AsAh", "7c2d"], opponents=1)[:, 0].round(3).tolist()
    [0.852, 0.346]
    """
    hands, boards, game = unpack_deals(hands, boards, game, "holdem")
    game = get_game(game, wild)
    runner = read_runner(threads, executor, progress)
    parsed_stats = _read_stats(stats, stakes is not None)
    has_stats_axis = stats is not None and is_collection(stats)
    has_no_decisions = draws is target is assume is wild_rank is None and rows is None
    has_no_options = stakes is dead_money is trials is stderr is seed is out is executor is None
    if has_no_decisions and has_no_options and not progress:
        values = solve_small_batch(game, hands, boards, dead, against, opponents, parsed_stats)
        if values is not None:
            return values if has_stats_axis else values[0]
    method = read_method("auto", stderr, trials, read_seed(seed))
    options = PlayOptions(draws, target, assume, rows, None, wild_rank)
    validate_alignment(
        hands=hands,
        boards=boards,
        dead=dead,
        against=against if getattr(against, "ndim", 1) == 2 else None,
        opponents=opponents,
        stakes=stakes,
        dead_money=dead_money,
    )
    validate_dead_money_has_stakes(stakes, dead_money)
    batch = Batch(game, hands, boards, dead, against, opponents, options)
    max_value = 1
    if stakes is not None:
        stakes = read_stake_rows(stakes, batch.row_count, batch.column_count)
        dead_money = read_dead_money_rows(dead_money, batch.row_count, batch.column_count)
        if out is not None:
            max_value = (np.nansum(stakes, axis=1) + dead_money.sum(axis=1)).max(initial=0)
    shape = len(parsed_stats), batch.row_count, batch.column_count
    (result,) = prepare_outputs(
        [shape if has_stats_axis else shape[1:]], np.float64, out, max_value
    )
    generate_chunks = partial(_generate_chunks, batch, method, parsed_stats, stakes, dead_money)
    if out is not None:  # An invalid row must raise before the caller's array is modified.
        exhaust_chunks(generate_chunks())
    _fill_output(result if has_stats_axis else np.asarray(result)[None], generate_chunks(), runner)
    return result
