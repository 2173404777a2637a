"""The base classes of the equity methods, and the cost of the general scorer."""

__lazy_modules__ = ["pokereval.deals.deal_spec", "pokereval.kernels.rows"]

from dataclasses import dataclass
from math import comb

import numpy as np

from .. import costs
from ..cards import UNKNOWN
from ..cards.combos import Array
from ..deals.deal_spec import list_known_indices
from ..deals.request import Request
from ..execution.job import StepJob
from ..execution.runner import Runner
from ..games import Game, cache_per_game
from ..kernels.accumulator import Accumulator
from ..kernels.rows import BatchRows
from ..kernels.sinks import Sink

ROWS_PER_BLOCK = 512
"""The accumulators of this many rows stay in the CPU cache."""

type Stats = tuple[str, ...]
"""Some of "equity", "win" and "tie", which name attributes of `Equity`."""
EQUITY_ONLY = ("equity",)


@dataclass(eq=False)
class ExactJob(StepJob):
    """An exact method, applied to `request`. `run` returns an `Accumulator` of every deal."""

    request: Request
    sink: Sink

    supports_any_sink = True
    """Whether it passes every seat's score to the sink. If not, it supports only equity."""

    @property
    def is_always_selected(self) -> bool:
        """Whether method="auto" selects it even when it exceeds the time limit of that method."""
        return False

    @staticmethod
    def supports_request(request: Request) -> bool:
        """Return whether it can solve `request`, given that `EXACT_JOBS` lists it."""
        return True


@dataclass(eq=False)
class ComboJob(ExactJob):
    """An exact method that can also keep an accumulator for each combo of `seat`."""

    seat: int | None = None

    def accumulate_by_combo(self, runner: Runner) -> tuple[Array, Accumulator]:
        """Return the combos' masks and accumulators. A combo that cannot be dealt has no deals."""
        raise NotImplementedError


class RowJob:
    """A mixin for a method that can solve many rows of a batch in one call.

    `request` is the template of the rows, which differ from it only in their known cards. A row of
    `cards` has those of the hands, then those of the board, and then the dead cards.
    """

    request: Request
    sink: Sink

    supports_row_weights = False
    """Whether it reads `row_weights`."""
    row_weights: Array | None = None
    """By row and combo, weights that replace the second seat's range, for one block of rows."""

    @property
    def seconds_per_row(self) -> float:
        raise NotImplementedError

    @staticmethod
    def supports_rows(request: Request) -> bool:
        """Return whether it can solve every row that has known cards where `request` has."""
        raise NotImplementedError

    @staticmethod
    def count_equivalent_trials(request: Request) -> int:
        """Return the number of trials below which a sample is faster for a row like `request`."""
        return 0

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        """Add the deals of each row of `cards` to that row's accumulator."""
        raise NotImplementedError

    def compute_means(self, accumulators: Accumulator, stats: Stats) -> Array:
        """Return the means by statistic, row and seat, with NaN in a row that has no deals."""
        sums = [
            (accumulators.win_or_tie - accumulators.win).clip(0)
            if stat == "tie"
            else getattr(accumulators, stat)
            for stat in stats
        ]
        with np.errstate(invalid="ignore"):
            means: Array = np.minimum(np.array(sums) / accumulators.total_weight, 1)
        return means.swapaxes(1, 2)

    def compute_row_stats(
        self, row_indices: Array, cards: Array, stats: Stats = EQUITY_ONLY
    ) -> Array:
        """Return `stats` by statistic, row and seat. A row of NaN needs a job of its own."""
        seat_count = self.request.seat_count
        means = np.empty((len(stats), len(cards), seat_count))
        for start in range(0, len(cards), ROWS_PER_BLOCK):
            block = slice(start, start + ROWS_PER_BLOCK)
            accumulators = self.sink.create_accumulator(seat_count, len(cards[block]))
            self.accumulate_rows(row_indices[block], cards[block], accumulators)
            means[:, block] = self.compute_means(accumulators, stats)
        return means

    def pack_rows(self, row_indices: Array, cards: Array) -> BatchRows:
        """Return the rows in the form that the general and sampling kernels read."""
        deal_indices = np.array(list_known_indices(self.request), np.int64)
        return BatchRows(row_indices, cards, deal_indices, self.request.game.deck_mask)


def build_row_request(template: Request, cards: Array) -> Request:
    """Return `template` with its known cards replaced, in order, by `cards`."""
    new_cards = iter(cards.tolist())

    def replace_known(old_cards: bytes) -> bytes:
        return bytes([card if card == UNKNOWN else next(new_cards) for card in old_cards])

    hands = [hand._replace(cards=replace_known(hand.cards)) for hand in template.hands]
    return template.replace_cards(
        hands, replace_known(template.board), replace_known(template.dead)
    )


@cache_per_game
def _count_lookups_per_hand(game: Game) -> int:
    lookup_count = 0
    for part in game.parts:
        if not (ranking := part.hand_ranking):
            continue
        for hole_count, positions in game.get_uses(part):
            if hole_count is None:
                pool_size = game.hand + len(positions)
                subset_count = comb(pool_size, min(ranking.cards_per_lookup, pool_size))
            else:
                board_subset_count = comb(len(positions), ranking.size - hole_count)
                subset_count = comb(game.hand, hole_count) * board_subset_count
            lookup_count += costs.LOOKUPS_PER_USE_OVERHEAD + subset_count
    return lookup_count


def estimate_scoring_seconds(game: Game, player_count: int) -> float:
    """Return the time that the general scorer takes for one deal."""
    player_ns = costs.PLAYER_NS + costs.LOOKUP_NS * _count_lookups_per_hand(game)
    return (costs.DEAL_NS + player_count * player_ns) * costs.NANOSECOND
