"""The exact method for one known Omaha hand against one random hand."""

__lazy_modules__ = ["pokereval.kernels.exact.omaha_cliques", "pokereval.kernels.exact.omaha_sweep"]

from functools import cached_property
from math import inf

import numpy as np

from ... import costs
from ...cards import UNKNOWN, UNKNOWN_BYTE
from ...cards.combos import Array, list_rank_multisets
from ...deals.request import Request
from ...execution.job import StepJob
from ...execution.runner import Runner
from ...kernels.accumulator import Accumulator
from ...kernels.exact.omaha_cliques import count_random_opponents
from ...kernels.exact.omaha_sweep import LOW_STAGE_COUNT
from ...kernels.pair_tables import get_pair_tables
from ...kernels.records import make_contiguous
from ...kernels.sinks import accumulate_outcomes
from ..job import RowJob
from .sweeps import OmahaRanges


class OmahaVsRandom(RowJob, OmahaRanges):
    """Counts the outcomes of `OmahaRanges` as cliques, for hands of up to six cards.

    A step is one multiset of the ranks of the board cards to come.
    """

    is_always_selected = False

    @staticmethod
    def supports_request(request: Request) -> bool:
        hand_size = request.game.hand
        if hand_size == 2 or len(request.hands) != 2 or request.ranges:
            return False
        return sorted([hand.cards.count(UNKNOWN) for hand in request.hands]) == [0, hand_size]

    @staticmethod
    def supports_rows(request: Request) -> bool:
        return request.pending_board_count <= 2 and OmahaVsRandom.supports_request(request)

    @staticmethod
    def count_equivalent_trials(request: Request) -> int:
        board_count = costs.CLIQUE_BOARD_COUNTS[request.pending_board_count]
        return costs.TRIALS_PER_CLIQUE_BOARD * board_count

    @property
    def seconds_per_row(self) -> float:
        game = self.request.game
        board_ns = costs.CLIQUE_BOARD_NS * costs.CLIQUE_HOLE_CARD_FACTOR ** (game.hand - 4)
        if self._has_low:
            board_ns *= costs.CLIQUE_LOW_FACTOR
        board_count = costs.CLIQUE_BOARD_COUNTS[self.request.pending_board_count]
        return board_count * board_ns * costs.NANOSECOND

    @cached_property
    def seconds(self) -> float:
        """It is infinite for a breakdown by combo, because no opposing hand is listed."""
        return costs.CLIQUE_SETUP_SECONDS + self.seconds_per_row if self.seat is None else inf

    @property
    def seconds_per_step(self) -> float:
        return self.seconds / self.step_count

    @cached_property
    def _runout_ranks(self) -> Array:
        return list_rank_multisets(self.request.pending_board_count)

    @property
    def step_count(self) -> int:
        return len(self._runout_ranks)

    def _count_outcomes(self, rows: Array, runout_ranks: Array) -> Array:
        """Return the number of deals by row and outcome."""
        game = self.request.game
        counts = np.zeros((len(rows), 3, 2 * LOW_STAGE_COUNT if self._has_low else 1))
        count_random_opponents(get_pair_tables(game), rows, runout_ranks, game.deck_mask, counts)
        return counts.reshape(len(rows), -1)

    def _accumulate_counts(self, counts: Array) -> Accumulator:
        """Return the accumulator of `counts`, which has outcomes along its last axis."""
        scores = self._list_outcome_scores()
        if UNKNOWN in self.request.hands[0].cards:
            scores = scores[..., ::-1]
        accumulator = accumulate_outcomes(self.sink, scores, counts)
        accumulator.deal_count = counts.sum(axis=-1)
        return accumulator

    def accumulate_steps(self, start: int, stop: int) -> Array:
        request = self.request
        cards = bytearray(request.hole_cards + request.board + request.dead)
        row = np.frombuffer(cards.replace(UNKNOWN_BYTE, b""), np.uint8)
        counts: Array = self._count_outcomes(row[None], self._runout_ranks[start:stop])[0]
        return counts

    def run(self, runner: Runner, label: str = "deals") -> Accumulator:
        return self._accumulate_counts(StepJob.run(self, runner, label))

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        counts = self._count_outcomes(make_contiguous(cards), self._runout_ranks)
        accumulators.values += self._accumulate_counts(counts).values
