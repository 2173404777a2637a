"""Expected chips by linearity of expectation: each pot is an equity request of its own seats."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...cards import UNKNOWN_BYTE
from ...deals.request import Request
from ...execution.runner import CHUNK_SECONDS, Runner
from ...games import Shape, get_shape
from ...kernels.accumulator import EQUITY_COLUMNS, PAYOUT_COLUMNS, Accumulator
from ...kernels.award import CARDS_SPEAK
from ..job import ExactJob


def has_independent_pots(request: Request) -> bool:
    """Return whether the seats outside a pot affect it only through card removal."""
    return (
        request.declarations is CARDS_SPEAK
        and get_shape(request.game) is not Shape.GENERAL
        and not request.has_dependent_deals
        and request.run_count == 1
    )


def supports_per_pot(request: Request) -> bool:
    """Return whether the pots are independent, and every range contests every side pot.

    The cards of a range outside a pot cannot be treated as dead or as unseen.
    """
    assert request.stakes is not None
    if request.has_choices:  # Two seats have one pot, so their stakes do not affect their choices.
        return request.seat_count == 2 and has_independent_pots(request._replace(has_choices=False))
    for seat, hand in enumerate(request.hands):
        if hand.range is not None and any(seat not in seats for _, seats in request.stakes.pots):
            return False
    return has_independent_pots(request)


def select_seats(request: Request, seats: Iterable[int]) -> Request:
    """Return the request of `seats` alone, with no stakes and the other seats' cards dead."""
    hands = tuple([request.hands[seat] for seat in seats])
    hole_cards = b"".join([hand.cards for hand in hands])
    dead_cards = request.dead + request.hole_cards.translate(None, hole_cards + UNKNOWN_BYTE)
    return Request(
        request.game,
        hands,
        request.board,
        dead_cards,
        hole_cards,
        request.unseen_mask,
        request.draws,
    )


def list_pot_requests(request: Request) -> list[Request]:
    """Return the equity request of all the seats, and then that of each side pot."""
    assert request.stakes is not None
    side_requests = [
        select_seats(request, seats)
        for _, seats in request.stakes.pots
        if len(seats) < len(request.hands)
    ]
    return [request._replace(stakes=None), *side_requests]


@dataclass(eq=False)
class PerPotJob(ExactJob):
    """Runs a job for each of `list_pot_requests`, and weights their equities by the pots' sizes."""

    jobs: Sequence[ExactJob]
    seconds: float

    @property
    def is_always_selected(self) -> bool:
        return self.jobs[0].is_always_selected

    def _run_jobs(self, runner: Runner, label: str) -> list[Accumulator]:
        if self.seconds < CHUNK_SECONDS and not runner.progress:
            return [job.run(runner, label) for job in self.jobs]  # Fast path: no progress bar.
        with runner.report_progress(label) as report:
            return [
                job.run(runner.create_subrunner(report, index, len(self.jobs)))
                for index, job in enumerate(self.jobs)
            ]

    def run(self, runner: Runner, label: str = "deals") -> Accumulator:
        stakes = self.request.stakes
        assert stakes is not None
        pot_accumulators = self._run_jobs(runner, label)
        seat_count = self.request.seat_count
        total = Accumulator(np.zeros((seat_count + 1, PAYOUT_COLUMNS)))
        total.values[:, :EQUITY_COLUMNS] = pot_accumulators[0].values
        total_weight = total.scalar_weight
        if not total_weight:
            return total
        payouts = [0.0] * seat_count
        # The lists are paired from the end, since there may be no pot that every seat contests.
        for (amount, seats), accumulator in zip(stakes.pots[::-1], pot_accumulators[::-1]):
            scale = amount / stakes.contested_total * total_weight / accumulator.scalar_weight
            for seat, equity in zip(seats, accumulator.equity.tolist()):
                payouts[seat] += scale * equity
        total.payout = payouts
        return total
