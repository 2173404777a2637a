"""The exact method for several boards or runs, which `kernels.exact.runs` describes."""

__lazy_modules__ = [
    "pokereval.deals.deal_spec",
    "pokereval.kernels.exact.runs",
    "pokereval.kernels.rules",
]

from itertools import chain
from math import inf, prod

import numpy as np

from ... import costs
from ...deals.deal_spec import group_unknown_indices
from ...deals.request import Request
from ...games import MAX_HAND, Game, cache_per_game
from ...kernels.accumulator import Accumulator
from ...kernels.deal_spec import BOARD_OFFSET, RUNS_OFFSET
from ...kernels.exact.runs import RunoutClasses, enumerate_runs
from ...kernels.rules import build_rules
from .enumeration import DealEnumeration

_MAX_RUNOUTS = 5000
"""The search for a runout's class is linear, so it is only for a few cards to come."""


@cache_per_game
def _list_part_positions(game: Game) -> list[set[int]]:
    """Return, for each part, the board positions on which its scores may depend."""
    return [
        {part.card - 1, *game.kill_positions}.union(*[use.positions for use in game.get_uses(part)])
        for part in game.parts
    ]


def _find_decided_parts(request: Request) -> int:
    """Return the mask of the parts that read the last dimension of the last run.

    It is 0 if that run has no dimension, or if one of those parts also reads another of them.
    """
    last_run = request.run_count - 1
    start = RUNS_OFFSET + last_run * MAX_HAND if last_run else BOARD_OFFSET
    groups = [indices for indices in group_unknown_indices(request) if indices[0] >= start]
    if len(groups) < 2:
        return (1 << len(request.game.parts)) - 1 if groups else 0
    last_positions = {index - start for index in groups.pop()}
    other_positions = {index - start for index in chain(*groups)}
    part_mask = 0
    for part, positions in enumerate(_list_part_positions(request.game)):
        if positions & last_positions:
            if positions & other_positions:
                return 0
            part_mask |= 1 << part
    return part_mask


class RunEnumeration(DealEnumeration):
    """Enumerates the hands and the earlier boards, and counts the last board by class."""

    @staticmethod
    def supports_request(request: Request) -> bool:
        """Return whether there are several boards, and the runouts are equally likely."""
        game = request.game
        has_several_boards = request.run_count > 1 or (game.is_layout and len(game.parts) > 1)
        return (
            has_several_boards
            and not (request.has_dependent_deals or game.distinct_board)
            and _find_decided_parts(request) != 0
        )

    @property
    def step_multiple(self) -> int:
        """The number of runouts of the last board."""
        return self.candidate_counts[-1]

    @property
    def _hand_dimension_count(self) -> int:
        return sum(indices[0] < BOARD_OFFSET for indices in self.index_groups)

    def estimate_seconds(self, step_count: int) -> float:
        request = self.request
        runout_count = self.step_multiple
        if runout_count > _MAX_RUNOUTS:
            return inf
        player_count = len(request.hands)
        typical_class_count = min((player_count**2 // 2) ** len(request.game.parts), runout_count)
        pot_count = 1 + (len(request.stakes.pots) if request.stakes else 0)
        award_count = typical_class_count * pot_count * request.run_count * player_count
        counting_ns = award_count * costs.RUN_AWARD_NS + runout_count * costs.RUNOUT_COUNT_NS
        # Each tuple of hands scores every runout, and each deal of the earlier boards once.
        classified_count = prod(self.candidate_counts[: self._hand_dimension_count]) * runout_count
        earlier_deal_count = step_count // runout_count
        return (
            costs.PRODUCT_SETUP_SECONDS
            + (classified_count + earlier_deal_count) * self.seconds_per_deal
            + earlier_deal_count * counting_ns * costs.NANOSECOND
        )

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        accumulator = self.sink.create_accumulator(request.seat_count)
        runout_count = self.step_multiple
        classes = RunoutClasses(
            self._hand_dimension_count,
            _find_decided_parts(request),
            np.empty(runout_count, np.uint32),
            np.empty(runout_count, np.int64),
            np.empty((runout_count, len(request.game.parts), len(request.hands)), np.uint16),
        )
        product, weights = self.candidates
        enumerate_runs(
            build_rules(request.game),
            self.sink.record,
            self.deal_spec,
            product,
            weights,
            classes,
            start,
            stop,
            accumulator.values,
        )
        return accumulator
