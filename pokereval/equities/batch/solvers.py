"""Solves the rows of a batch that share a template request: together, or with a job for each.

A *template* is the request of one row. The other rows differ from it only in their known cards.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ... import costs
from ...cards.combos import Array
from ...deals.request import Request
from ...errors import PokerError, prefix_errors
from ...execution.runner import MAX_SECONDS, Runner
from ...execution.seeds import make_rng_state, read_seed
from ...hands.arrays import ABSENT
from ...kernels.accumulator import Accumulator
from ...kernels.sinks import build_equity_sink
from ..exact.enumeration import SingleLookupCount
from ..job import ExactJob, RowJob, Stats, build_row_request
from ..methods import (
    AUTO,
    MAX_AUTO_EXACT_SECONDS,
    Method,
    build_sampler_config,
    select_exact_job,
    select_row_job,
    select_sink,
    solve_request,
)
from ..sampled.factory import create_sampling_job

_EXACT = Method("exact")


class Rows(NamedTuple):
    """The rows of one chunk, which all have the template `job.request`."""

    job: RowJob
    method: Method
    stats: Stats
    """The statistics to compute, which may include "payouts"."""
    columns: Array
    """The column of the result for each seat of the template, or a row of those for each row."""
    indices: Array
    """The index of each row in the batch. An *offset* is an index into this array."""
    cards: Array
    """The known cards of each row, as `RowJob` describes."""
    stakes: Any = None
    """With stakes, an array by row and column."""
    dead_money: Any = None
    """With stakes, an array of each row's total."""
    weights: Any = None
    """With a range for each row, an array by row and combo."""
    weighted_seat: int = 0
    """The seat of the template whose range `weights` replaces."""

    @property
    def seat_index(self) -> tuple[Any, Array]:
        """The index that selects the template's seats from an array by row and column."""
        if self.columns.ndim == 1:
            return slice(None), self.columns
        return np.arange(len(self.columns))[:, None], self.columns

    @property
    def is_absent(self) -> Array:
        """By row and seat of the template, whether the row lacks that seat."""
        request = self.job.request
        if self.columns.ndim == 1:
            return np.zeros((len(self.indices), request.seat_count), bool)
        is_absent: Array = self.cards[:, : len(request.hole_cards) : request.game.hand] == ABSENT
        return is_absent


def solve_row(
    job: RowJob, request: Request, method: Method, row_index: int, runner: Runner
) -> Accumulator:
    """Solve the `request` of one row with a job of its own, which is exact if `job` is."""
    with prefix_errors(f"row {row_index}"):
        if isinstance(job, ExactJob):
            return solve_request(request, _EXACT, runner)[0]
        row_seed = int(make_rng_state(read_seed(method.seed), int(row_index)))
        method = method._replace(seed=row_seed)
        if request.has_choices:
            return solve_request(request, method, runner)[0]
        # A sample that measures its own standard error may share hands between deals.
        config = build_sampler_config(method, shares_hands=method.stderr is not None)
        sampling_job = create_sampling_job(request, select_sink(request), config)
        accumulator: Accumulator = sampling_job.run(runner)
        return accumulator


class _SeparateRows(RowJob, ExactJob):
    """Selects and runs an exact job for each row, where no kernel takes many rows."""

    @cached_property
    def _template_job(self) -> tuple[ExactJob | None, float]:
        return select_exact_job(self.request)

    @cached_property
    def seconds_per_row(self) -> float:
        """The estimated time for a row. Reading it raises if the rows cannot be solved exactly.

        A row may have one seat with unseen cards. If those are more than two, it must also be fast.
        """
        seconds = costs.SEPARATE_ROW_SETUP_SECONDS + self._template_job[1]
        hidden_counts = [hand.hidden_count for hand in self.request.hands if hand.hidden_count]
        max_seconds = MAX_AUTO_EXACT_SECONDS if sum(hidden_counts) > 2 else MAX_SECONDS
        if len(hidden_counts) > 1 or seconds > max_seconds:
            raise PokerError(
                "this row cannot be solved exactly, and a batch does not sample by default; "
                "give trials= or stderr="
            )
        return seconds

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        job, _ = self._template_job
        runner = Runner(1)
        for row_index, row_cards, values in zip(row_indices, cards, accumulators.values):
            request = build_row_request(self.request, row_cards)
            if isinstance(job, SingleLookupCount):  # Its selection depends only on card counts.
                row_job = SingleLookupCount(request, job.sink)
                values[:] = row_job.accumulate_steps(0, job.step_count).values
            else:
                values[:] = solve_row(self, request, _EXACT, row_index, runner).values


class _UncontestedRows(RowJob, ExactJob):
    """Gives the pot to the only live seat, whatever its cards."""

    seconds_per_row = costs.MATCHUP_ROW_SECONDS

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        accumulators.total_weight = accumulators.equity = 1
        accumulators.win = accumulators.win_or_tie = 1


def create_row_job(template: Request, method: Method, has_row_weights: bool = False) -> RowJob:
    """Return the job for the rows that have known cards where `template` has."""
    if template.seat_count == 1:
        return _UncontestedRows(template, build_equity_sink(template.game))
    # With a range for each row, even a small sample is slower than an exact job that reads them.
    if has_row_weights and (job := select_row_job(template, AUTO)) and job.supports_row_weights:
        return job
    job = select_row_job(template, method)
    return job or _SeparateRows(template, build_equity_sink(template.game))
