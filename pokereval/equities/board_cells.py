"""Solving the cells of a partition by board together, so that they share their work.

Cells are the rows of one batch, which prepares the ranges once. Or else each class of complete
board is swept once, and is added to every cell of which it is a runout.
"""

__lazy_modules__ = ["pokereval.execution.outputs"]

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from math import comb, inf

import numpy as np

from .. import costs
from ..cards import UNKNOWN_BYTE, make_mask, unpack_cards
from ..cards.combos import Array
from ..cards.suits import canonicalize_masks
from ..deals.request import Request
from ..execution.outputs import fill_rows
from ..execution.runner import MAX_SEED, Chunk, Runner, split_steps
from ..execution.seeds import read_seed
from ..kernels.accumulator import Accumulator
from ..kernels.cartesian_product import list_completions
from ..kernels.deal_spec import DealSpec
from ..kernels.sampled.sampler import SampleTask
from .batch.row_sampler import RowSampler
from .exact.enumeration import KnownHands
from .exact.heads_up import HandVsRange
from .exact.sweeps import OmahaRanges, OutcomeSweep, ThreeRanges, TwoRanges
from .job import RowJob
from .methods import Method, list_exact_methods, select_exact_job, select_sink, should_use_exact
from .partition import Cells, RequestBuilder, make_cells, solve_cells
from .sampled.sampler import SamplerConfig
from .symmetry import find_suit_symmetries

_MIN_BATCH_SIZE = 30
_MAX_BLOCK_SIZE = 1 << 20
"""The runouts of several cells are listed together, up to about this number."""


class _CellSampler(RowSampler):
    """Samples each row in enough clusters for a standard error of its own."""

    def run_kernel(self, task: SampleTask, deal_spec: DealSpec | None = None) -> None:
        super().run_kernel(task._replace(cluster_size=self.cluster_size), deal_spec)


def _accumulate_rows(job: RowJob, rows: Array, chunk: Chunk) -> list[Array]:
    row_indices = np.arange(chunk.start, chunk.stop)
    accumulators = job.sink.create_accumulator(job.request.seat_count, len(row_indices))
    job.accumulate_rows(row_indices, rows[chunk.start : chunk.stop], accumulators)
    return [accumulators.values]


def _solve_batch(
    job: RowJob, masks: Array, build_request: RequestBuilder, runner: Runner
) -> Accumulator:
    """Return the accumulators of the cells `masks`, which are rows for `job`."""
    requests = (build_request(unpack_cards(mask)) for mask in masks.tolist())
    known_cards = b"".join(
        request.hole_cards + request.board + request.dead for request in requests
    )
    cards = np.frombuffer(bytearray(known_cards.replace(UNKNOWN_BYTE, b"")), np.uint8)
    work = partial(_accumulate_rows, job, cards.reshape(len(masks), -1))
    accumulators = job.sink.create_accumulator(job.request.seat_count, len(masks))
    chunks = split_steps(len(masks), job.seconds_per_row)
    fill_rows([accumulators.values], work, chunks, runner, "boards")
    return accumulators


def sample_boards(
    method: Method, runner: Runner, masks: Array, build_request: RequestBuilder, shares_hands: bool
) -> list[Cells]:
    """Solve the cells `masks` with `method.trials` deals each, from independent seeds.

    `shares_hands` is the field of `SamplerConfig` for a batch.
    """
    template = build_request(unpack_cards(masks.item(0)))
    seed = read_seed(method.seed)
    seeds = np.array([(seed + index) % (MAX_SEED + 1) for index in range(len(masks))], object)
    groups = []
    is_unsolved = np.ones(len(masks), bool)
    # Outcomes come from the same deals as their cell, which only a job of its own can repeat.
    if len(masks) >= _MIN_BATCH_SIZE and method.device == "cpu" and not template.has_outcomes:
        config = SamplerConfig(
            seed, trials=method.trials, shares_hands=shares_hands, serves_any_row=True
        )
        sampler = _CellSampler(template, select_sink(template), config)
        if sampler.seconds_per_row < inf:
            accumulators = _solve_batch(sampler, masks, build_request, runner)
            groups.append(Cells(masks, accumulators, seeds, masks))
            is_unsolved = accumulators.deal_count == 0
    methods = (method._replace(seed=seed) for seed in seeds[is_unsolved])
    return groups + solve_cells(masks[is_unsolved], build_request, methods, runner)


def _count_runouts(request: Request, new_count: int) -> int:
    """Return the number of complete boards of a cell that adds `new_count` cards to `request`."""
    unseen_count = request.unseen_mask.bit_count()
    return comb(unseen_count - new_count, request.pending_board_count - new_count)


def _list_runouts(request: Request, masks: Array, symmetries: list[int]) -> Iterator[Array]:
    """Yield, in blocks, a row of canonical complete boards for each of the cells `masks`."""
    board_mask = make_mask(request.board)
    new_count = masks.item(0).bit_count()
    pending_count = request.pending_board_count - new_count
    step = _MAX_BLOCK_SIZE // _count_runouts(request, new_count) + 1
    for start in range(0, len(masks), step):
        rows = [
            list_completions(board_mask | mask, pending_count, request.unseen_mask & ~mask)
            for mask in masks[start : start + step].tolist()
        ]
        yield canonicalize_masks(np.array(rows), symmetries)


def _sweep_cells(
    request: Request, masks: Array, max_seconds: float, runner: Runner
) -> Accumulator | None:
    """Return the accumulators of the cells `masks`, from one sweep of each distinct board.

    Return None if no sweep supports `request`, or if it would take over `max_seconds`.
    """
    sweep = _select_sweep(request, masks.item(0).bit_count(), max_seconds / len(masks))
    if sweep is None:
        return None
    list_blocks = partial(_list_runouts, request, masks, find_suit_symmetries(request))
    boards = masks[:0]
    for block in list_blocks():
        boards = np.unique_counts(np.append(boards, block)).values  # It sorts, and does not hash.
    if len(boards) * sweep.seconds_per_step > max_seconds:  # The cells share too few boards.
        return None
    board_sums = np.empty((len(boards), sweep.outcome_count))
    fill_rows(
        [board_sums],
        lambda chunk: [sweep.sum_by_board(boards[chunk.start : chunk.stop])],
        split_steps(len(boards), sweep.seconds_per_step),
        runner,
        "boards",
    )
    cell_sums = []
    for block in list_blocks():
        board_indices = boards.searchsorted(block)
        cell_sums.append([column[board_indices].sum(axis=1) for column in board_sums.T])
    return sweep.create_accumulators(np.hstack(cell_sums).T, masks.tolist())


def _select_sweep(request: Request, new_count: int, cell_seconds: float) -> OutcomeSweep | None:
    """Return a sweep that can take under `cell_seconds` for each cell of `new_count` cards."""
    job_types, sink = list_exact_methods(request)
    for sweep_type in (TwoRanges, ThreeRanges, OmahaRanges) if ThreeRanges in job_types else ():
        if sweep_type.supports_request(request):
            sweep = sweep_type(request, sink)
            cells_per_board = comb(request.pending_board_count, new_count)
            runout_seconds = costs.CELL_RUNOUT_SECONDS + sweep.seconds_per_step / cells_per_board
            seconds = _count_runouts(request, new_count) * runout_seconds
            if seconds < cell_seconds and not sweep.has_small_weights:
                return sweep
    return None


def solve_boards(
    request: Request, method: Method, runner: Runner, masks: Array, build_request: RequestBuilder
) -> list[Cells]:
    """Solve by `method` the cells that add the cards `masks` to the board of `request`."""
    if not request.has_choices:
        new_cards = unpack_cards(masks.item(len(masks) // 2))
        template = build_request(new_cards)
        job, seconds = select_exact_job(template)
        if job is None or not should_use_exact(job, seconds, method):
            if method.trials and len(new_cards) > 1:
                return sample_boards(method, runner, masks, build_request, shares_hands=True)
        elif isinstance(job, KnownHands | HandVsRange) and job.supports_rows(template):
            return [make_cells(masks, _solve_batch(job, masks, build_request, runner), None)]
        else:
            max_seconds = len(masks) * (seconds + costs.CELL_SETUP_SECONDS)
            if (accumulators := _sweep_cells(request, masks, max_seconds, runner)) is not None:
                return [make_cells(masks, accumulators, None)]
    return solve_cells(masks, build_request, repeat(method), runner)
