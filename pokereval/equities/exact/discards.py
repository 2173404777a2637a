"""The exact method for a discard from known cards, as in Pineapple and Anaconda.

The seats discard at once, having seen the same board. An *option* is the cards that one seat keeps,
and a *profile* is an option for each seat. On each board, every profile is solved as an ordinary
deal, which gives the payoffs of a matrix game. The seats play an equilibrium of that game, which
may mix options, so seats that are alike get equal equity.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import comb, inf, prod
from typing import Any

import numpy as np

from ... import costs
from ...cards import UNKNOWN_BYTE, unpack_cards
from ...cards.combos import Array, unpack_masks
from ...deals.choosing_seats import is_stated, list_stage_board_counts
from ...deals.request import Request
from ...execution.runner import Runner
from ...kernels.accumulator import Accumulator
from ...kernels.cartesian_product import list_completions
from ..job import ExactJob, RowJob, build_row_request

MAX_SECONDS = 10
"""A longer job is left to rollouts. The limit is the same for every `method`, so the play is
too."""
_MAX_PROFILES = 10_000
_ITERATIONS_ON_ONE_BOARD = 1024
_ITERATIONS_ON_MANY_BOARDS = 128
"""The errors of many boards mostly cancel."""
_TIE_TOLERANCE = 1e-12

type JobSelector = Callable[[Request], tuple[ExactJob | None, float]]


def _compute_best_responses(payoffs: Array, strategies: list[Array]) -> list[Array]:
    """Return each seat's best response to `strategies`, which is uniform over tied options."""
    seat_count = len(strategies)
    responses = []
    for seat in range(seat_count):
        operands: list[Any] = [payoffs[..., seat], range(seat_count + 1)]
        for other_seat, strategy in enumerate(strategies):
            if other_seat != seat:
                operands += [strategy, [0, other_seat + 1]]
        values = np.einsum(*operands, [0, seat + 1])
        is_best = values >= values.max(axis=1, keepdims=True) - _TIE_TOLERANCE
        responses.append(is_best / is_best.sum(axis=1, keepdims=True))
    return responses


def find_equilibria(payoffs: Array, iteration_count: int) -> list[Array]:
    """Return each seat's probabilities by game and option, by fictitious play (Brown, 1951).

    `payoffs` has an axis for the games, one for each seat's options, and one for the seat paid.
    """
    equilibria = [np.full((len(payoffs), count), 1 / count) for count in payoffs.shape[1:-1]]
    open_games = np.arange(len(payoffs))
    means = equilibria.copy()
    for iteration in range(1, iteration_count + 1):
        responses = _compute_best_responses(payoffs, means)
        step = 2 / (iteration + 1)  # Later responses count more, which converges faster.
        means = [mean + step * (response - mean) for mean, response in zip(means, responses)]
        if iteration.bit_count() == 1:
            # Responses that are their own best responses are an exact equilibrium.
            pairs = zip(responses, _compute_best_responses(payoffs, responses))
            is_open = np.any([(first != second).any(axis=1) for first, second in pairs], axis=0)
            for equilibrium, mean, response in zip(equilibria, means, responses):
                equilibrium[open_games] = np.where(is_open[:, None], mean, response)
            open_games = open_games[is_open]
            payoffs = payoffs[is_open]
            means = [mean[is_open] for mean in means]
            if not len(open_games):
                break
    return equilibria


def build_kept_request(request: Request) -> Request | None:
    """Return a request like each that follows the discard, or None if the method does not apply."""
    game = request.game
    choosing_hands = [hand for hand in request.hands if hand.has_choice]
    schedules = {tuple(list_stage_board_counts(game, hand)) for hand in choosing_hands}
    if (
        request.policy
        or game.draws
        or game.is_layout
        or request.run_count > 1
        or not all(map(is_stated, choosing_hands))
        or prod(comb(len(hand.cards), game.hand) for hand in choosing_hands) > _MAX_PROFILES
        or [len(schedule) for schedule in schedules] != [1]
    ):
        return None
    new_count = max(max(schedules)[0] - len(request.board_cards), 0)
    board_cards = request.board_cards + unpack_cards(request.unseen_mask)[:new_count]
    hands = [
        hand._replace(cards=hand.cards[: game.hand], has_choice=False) for hand in request.hands
    ]
    discards = b"".join(hand.cards[game.hand :] for hand in request.hands)
    board = board_cards.ljust(game.board, UNKNOWN_BYTE)
    return request.replace_cards(hands, board, request.dead + discards)._replace(has_choices=False)


@dataclass(eq=False)
class DiscardJob(ExactJob):
    """A step is one board on which the seats discard."""

    kept_job: ExactJob
    """The job of `build_kept_request`. If it is not a `RowJob`, there must be only one board."""
    select_job: JobSelector | None
    """Selects the job of one row, or is None if `kept_job` takes all the rows."""
    is_reversed: bool
    """Whether `kept_job` has the seats in reverse order."""

    @property
    def _new_card_count(self) -> int:
        return len(self.kept_job.request.board_cards) - len(self.request.board_cards)

    @property
    def step_count(self) -> int:
        return comb(self.request.unseen_mask.bit_count(), self._new_card_count)

    @cached_property
    def _options(self) -> list[list[tuple[bytes, bytes]]]:
        """By seat, the known cards that each option keeps, and those that it discards."""
        hand_size = self.request.game.hand
        return [
            [
                (bytes(kept).replace(UNKNOWN_BYTE, b""), hand.cards.translate(None, bytes(kept)))
                for kept in combinations(hand.cards, hand_size)
            ]
            for hand in self.request.hands[:: -1 if self.is_reversed else 1]
        ]

    @cached_property
    def seconds(self) -> float:
        if self.select_job:
            row_seconds = costs.SEPARATE_ROW_SETUP_SECONDS + self.kept_job.seconds
        else:
            assert isinstance(self.kept_job, RowJob)
            row_seconds = self.request.seat_count * costs.DISCARD_SEAT_SECONDS
            row_seconds += self.kept_job.seconds_per_row
        seconds = self.step_count * prod(map(len, self._options)) * row_seconds
        return seconds if seconds <= MAX_SECONDS else inf

    @cached_property
    def _new_cards(self) -> Array:
        """By step, the cards that complete the board on which the seats discard."""
        masks = list_completions(0, self._new_card_count, self.request.unseen_mask)
        return unpack_masks(masks, self._new_card_count)

    @cached_property
    def _profile_rows(self) -> Array:
        """By profile, the cards of a row of `kept_job`, with placeholders for the new cards."""
        request = self.request
        board = request.board_cards + bytes(self._new_card_count)
        rows = []
        for profile in product(*self._options):
            kept_cards, discards = map(b"".join, zip(*profile))
            rows.append(list(kept_cards + board + request.dead + discards))
        return np.array(rows, np.uint8)

    def _solve_rows(self, rows: Array) -> Accumulator:
        kept_job = self.kept_job
        accumulators = self.sink.create_accumulator(self.request.seat_count, len(rows))
        if self.select_job is None:
            assert isinstance(kept_job, RowJob)
            kept_job.accumulate_rows(np.arange(len(rows)), rows, accumulators)
            return accumulators
        for row, values in zip(rows, accumulators.values):
            job, _ = self.select_job(build_row_request(kept_job.request, row))
            assert job is not None
            values[:] = job.run(Runner(1)).values
        return accumulators

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        rows = np.tile(self._profile_rows, (stop - start, 1, 1))
        new_start = len(self.kept_job.request.hole_cards.replace(UNKNOWN_BYTE, b""))
        new_start += len(request.board_cards)
        rows[..., new_start : new_start + self._new_card_count] = self._new_cards[start:stop, None]
        accumulators = self._solve_rows(rows.reshape(-1, rows.shape[-1]))

        winnings = accumulators.payout if request.stakes else accumulators.equity
        weights = accumulators.total_weight
        if not request.ranges:  # Not every job for rows counts its deals.
            accumulators.deal_count = weights
        payoffs = (winnings / np.where(weights, weights, 1)).T
        option_counts = list(map(len, self._options))
        is_one_board = self.step_count == 1
        strategies = find_equilibria(
            payoffs.reshape(stop - start, *option_counts, -1),
            _ITERATIONS_ON_ONE_BOARD if is_one_board else _ITERATIONS_ON_MANY_BOARDS,
        )
        probabilities = np.ones((stop - start, 1))
        for strategy in strategies:
            probabilities = (probabilities[..., None] * strategy[:, None]).reshape(stop - start, -1)
        values = np.einsum("r,rsc->sc", probabilities.ravel(), accumulators.values)
        if self.is_reversed:
            values[:-1] = values[-2::-1].copy()
        return Accumulator(values)
