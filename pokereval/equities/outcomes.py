"""The distribution of payouts, from a second run of the job with a sink for outcomes."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np

from ..cards.combos import Array
from ..deals.request import Request
from ..deals.stakes import Stakes
from ..errors import PokerError
from ..execution.job import Job, StepJob
from ..execution.runner import MAX_SECONDS, Chunk, Runner
from ..games import Shape, get_shape
from ..kernels.accumulator import (
    MAX_OUTCOMES,
    OUTCOME_COLUMNS,
    Accumulator,
    OutcomeAccumulator,
    Outcomes,
)
from ..kernels.sinks import accumulate_outcomes
from .exact.sweeps import OutcomeSweep
from .methods import Method, build_sampler_config, select_single_job, select_sink
from .sampled.factory import create_sampling_job
from .shares import SeatValues

type OutcomeSums = dict[SeatValues, Array]
"""For each tuple of payouts: its probability, and then that times each live seat's bounties."""

_SIGNIFICANT_DIGITS = 12
_HEADS_UP_SCORES = np.array([[[2, 1]], [[1, 1]], [[1, 2]]])
"""By outcome, part and seat: the scores of a win, a tie and a loss for the first seat."""


def _validate_outcome_count(outcome_count: int) -> None:
    if outcome_count > MAX_OUTCOMES:
        raise PokerError(f"there are over {MAX_OUTCOMES:,} distinct payouts, the limit of outcomes")


def _list_chunk_outcomes(job: Job, chunk: Chunk) -> Outcomes:
    outcomes: Outcomes = job(chunk).outcomes
    _validate_outcome_count(len(outcomes.weights))
    return outcomes


def _rerun_job(job: Job, runner: Runner, deal_count: float = inf) -> Iterator[Outcomes]:
    """Yield the outcomes of the chunks of `job`, until they cover `deal_count` deals."""
    results = runner.map_with_chunks(partial(_list_chunk_outcomes, job), job.generate_chunks())
    stop = job.step_count if isinstance(job, StepJob) else deal_count
    with runner.report_progress("outcomes") as report, closing(results):
        for chunk, outcomes in results:
            yield outcomes
            report(min(chunk.stop / stop, 1))
            if chunk.stop >= deal_count:
                break


def _generate_outcomes(
    request: Request, accumulator: Accumulator, method: Method, runner: Runner
) -> Iterable[Outcomes]:
    if isinstance(accumulator, OutcomeAccumulator):
        return [accumulator.outcomes]
    sink = select_sink(request)
    outcome_sink = sink._replace(column_count=OUTCOME_COLUMNS)
    if method.seed is not None:
        sampling_job = create_sampling_job(request, outcome_sink, build_sampler_config(method))
        return _rerun_job(sampling_job, runner, accumulator.deal_count)
    game = request.game
    has_one_showdown = len(game.parts) == request.run_count == 1
    if request.seat_count == 2 and has_one_showdown and get_shape(game) is not Shape.GENERAL:
        # `accumulator` already has the weights of the three outcomes.
        first_wins, second_wins = accumulator.win
        weights = np.array([first_wins, accumulator.win_or_tie[0] - first_wins, second_wins])
        return [accumulate_outcomes(sink, _HEADS_UP_SCORES, weights).outcomes]
    if request.has_choices:
        raise PokerError("listing these outcomes needs the cards that each seat keeps")
    job, estimated_seconds = select_single_job(request)
    if job is None or estimated_seconds > MAX_SECONDS:
        raise PokerError(
            'listing the outcomes exactly would take over an hour; use method="monte-carlo"'
        )
    if isinstance(job, OutcomeSweep):
        return [job.run(runner).outcomes]
    return _rerun_job(replace(job, sink=outcome_sink), runner)


def compute_outcomes(
    request: Request, accumulator: Accumulator, method: Method, runner: Runner
) -> OutcomeSums:
    """Return the outcomes of the deals behind `accumulator`. Without stakes, the pot is 1.

    `method` has a seed if and only if those deals were sampled.
    """
    seats = tuple(range(request.seat_count))
    stakes = request.stakes or Stakes(seats, ((1.0, seats),), (0.0,) * len(seats), 1.0)
    request = request._replace(stakes=stakes)
    # Rounding merges the outcomes that differ only in the order in which their pots were added.
    chip_total = stakes.contested_total + sum(stakes.uncontested_payouts)
    decimals = _SIGNIFICANT_DIGITS - len(str(int(chip_total)))
    sums: OutcomeSums = {}
    for shares, bounties, weights in _generate_outcomes(request, accumulator, method, runner):
        rows = np.column_stack([weights, weights[:, None] * bounties])
        for seat_shares, row in zip(shares.tolist(), rows):
            if row[0] > 0:
                rounded = [round(chips, decimals) for chips in stakes.compute_payouts(seat_shares)]
                payouts = tuple([int(chips) if chips.is_integer() else chips for chips in rounded])
                sums[payouts] = sums.get(payouts, 0) + row
        _validate_outcome_count(len(sums))
    total_weight = sum([row[0] for row in sums.values()])
    return {payouts: row / total_weight for payouts, row in sums.items()}
