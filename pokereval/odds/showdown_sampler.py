"""Samples showdowns of random seats, and sums the winning hands and each category's pot shares.

The seats of one deal share a deck and a pot, so they are correlated. Each deal is therefore a
cluster, and a category's mean share is a ratio estimator over clusters (Cochran 1977).
"""

__lazy_modules__ = ["pokereval.equities.sampled.policies"]

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from .. import costs
from ..cards.combos import Array
from ..deals.choosing_seats import supports_policy
from ..deals.decisions import PlayOptions, read_request
from ..deals.request import Request
from ..equities.methods import Method
from ..equities.sampled.policies import attach_policy
from ..equities.sampled.sampler import UNLIMITED_DEALS
from ..equities.sampled.scores import ScoreSample, ScoreSampler
from ..errors import PokerError
from ..execution.job import Job
from ..execution.runner import Chunk, split_steps
from ..games import Game
from ..kernels.accumulator import Accumulator
from ..kernels.sinks import accumulate_by_deal
from .score_labels import build_score_labels

# The rows of a part's sums, which have a column for each index of `ScoreLabels` and a last column
# for the deals in which a rule leaves the part unpaid. DEALS counts the deals that each index wins,
# WINS sums their weights, and WIN_SQUARES their squared weights. The other rows use only the first
# index of each category. SEATS and SHARES sum a deal's weighted number of seats in that category
# and their weighted share of the pot, and the last three rows are the second moments of those two.
DEALS, WINS, WIN_SQUARES, SEATS, SHARES, SEAT_SQUARES, PRODUCTS, SHARE_SQUARES = range(8)
_MAX_BERNOULLI_VARIANCE = 0.25
_DEFAULT_SECONDS = 1
_MIN_DEFAULT_STDERR = 0.001
_MAX_DEFAULT_STDERR = 0.01


def _read_random_seats(game: Game, seat_count: int) -> Request:
    """Return the request for `seat_count` random seats, which choose by a policy if one applies."""
    options = PlayOptions(draws=game.draws or None, assume=game.assume or None)
    if supports_policy(game) or not (game.has_card_choice or game.choose_group):
        return read_request(game, ["random"] * seat_count, "", "", options=options)
    hand_size = game.hand
    if game.common_card and seat_count * game.hand + game.board > game.deck_mask.bit_count():
        hand_size -= 1
    seat = "|" if game.reads_down_cards else "|".join(["??" * hand_size] * game.entries)
    options = options._replace(
        draws=0 if game.draws else None, rows=1 if game.choose_group else None
    )
    request = read_request(game, [seat] * seat_count, "", "", options=options)
    # The caller wrote no ??, so the clause about that notation is replaced.
    clauses = [clause for clause in request.assumed if "??" not in clause]
    clauses.append(f"no policy applies, so each hand is {hand_size} random cards")
    return request._replace(assumed=tuple(clauses))


def build_showdown_request(game: Game, seat_count: int) -> Request:
    """Return the request, with its policy, in which `seat_count` random seats all show down."""
    try:
        request = _read_random_seats(game, seat_count)
    except PokerError:
        # `max_seats` reserves no cards for these two rules. Any other error is raised again here.
        request = _read_random_seats(game.replace(bonus="", distinct_board=False), seat_count)
        omission = "bonus card is dealt" if game.bonus else "card that pairs the board is replaced"
        request = request.add_assumptions(f"the deck could run out, so no {omission}")
    if game.dealt and not game.board:
        request = request.add_assumptions("any passes between seats are not played")
    return attach_policy(request) if request.has_choices else request


def _sum_share_moments(categories: Array, shares: Array, weights: Array, size: int) -> list[Array]:
    """Return the rows from `SEATS` on, of `size` columns. The first two are by seat and deal."""
    # A group is the seats of one deal that are in one category.
    dense_indices = (np.bincount(categories.ravel()) > 0).cumsum()
    groups = (dense_indices[categories] * len(weights) + np.arange(len(weights))).ravel()
    seat_weights = np.tile(weights, len(categories))
    seat_shares = (shares * weights).ravel()
    group_weights = np.bincount(groups, seat_weights)[groups]
    group_shares = np.bincount(groups, seat_shares)[groups]
    # Summed over a group, a seat's term times the group's total is the product of two totals.
    terms = (
        seat_weights,
        seat_shares,
        seat_weights * group_weights,
        seat_weights * group_shares,
        seat_shares * group_shares,
    )
    return [np.bincount(categories.ravel(), term, size) for term in terms]


@dataclass(eq=False)
class ShowdownSampler(Job[Array]):
    """Its result has the sums of each of `part_indices`, by part, row and column."""

    sampler: ScoreSampler
    part_indices: list[int]
    method: Method

    @cached_property
    def seconds_per_deal(self) -> float:
        """It counts every part, so that a seed gives the same deals for any `part_indices`."""
        request = self.sampler.request
        score_count = len(request.hands) * len(request.game.parts)
        return self.sampler.sampler.seconds_per_deal + score_count * costs.SHOWDOWN_SCORE_SECONDS

    @cached_property
    def target_sample_size(self) -> int:
        """The number of unweighted deals that bounds the standard error of every probability."""
        default_stderr = (_MAX_BERNOULLI_VARIANCE * self.seconds_per_deal / _DEFAULT_SECONDS) ** 0.5
        default_stderr = min(max(default_stderr, _MIN_DEFAULT_STDERR), _MAX_DEFAULT_STDERR)
        return ceil(_MAX_BERNOULLI_VARIANCE / (self.method.stderr or default_stderr) ** 2)

    @cached_property
    def category_starts(self) -> list[Array]:
        """For each part of the game, the first index of the category of each column."""
        game = self.sampler.request.game
        labels_by_part = [build_score_labels(game, part) for part in game.parts]
        column_count = max(labels.max_index for labels in labels_by_part) + 2
        starts_by_part = [np.arange(column_count) for _ in game.parts]
        for starts, labels in zip(starts_by_part, labels_by_part):
            for span in labels.get_spans([]).values():
                starts[span.start : span.stop] = span.start
        return starts_by_part

    def generate_chunks(self) -> Iterator[Chunk]:
        trials = self.method.trials
        first_size = trials or self.target_sample_size
        return split_steps(trials or UNLIMITED_DEALS, self.seconds_per_deal, first_size)

    def _sum_part(self, part_index: int, sample: ScoreSample, payouts: Accumulator) -> list[Array]:
        """Return the rows of one part's sums. `payouts` has an accumulator for each deal."""
        game = self.sampler.request.game
        part = game.parts[part_index]
        labels = build_score_labels(game, part)
        unpaid_index = labels.max_index + 1
        weights = sample.weights
        shares = np.ascontiguousarray(payouts.equity)
        # A seat with several hands counts its best one. `indices` is by seat and deal.
        scores = sample.scores[:, part_index].T.astype(np.intp, order="C")
        scores = scores.reshape(len(shares), game.entries, -1).max(axis=1)
        indices = np.maximum(scores - labels.base, 0)
        if game.follow and game.follow.carry:  # Without a trigger card, no hand is scored.
            indices[:, payouts.carried > 0] = unpaid_index
        best_indices = indices.max(axis=0)
        if game.need:  # The pot is not divided, so the winner of a part must also take the pot.
            is_winner = np.roll(indices == best_indices, int(part.pay_left), axis=0)
            is_paid = (shares * is_winner).any(axis=0)
        else:
            is_paid = payouts.equity_by_part[part_index].any(axis=0)
        outcomes = np.where(is_paid | (best_indices == 0), best_indices, unpaid_index)
        starts = self.category_starts[part_index]
        return [
            *(np.bincount(outcomes, term, len(starts)) for term in (None, weights, weights**2)),
            *_sum_share_moments(starts[indices], shares, weights, len(starts)),
        ]

    def __call__(self, chunk: Chunk) -> Array:
        sample = self.sampler.sample_deals(chunk.start, chunk.stop - chunk.start)
        payouts = accumulate_by_deal(self.sampler.request.game, sample.scores)
        return np.array([self._sum_part(index, sample, payouts) for index in self.part_indices])

    def estimate_progress(self, total: Array, last_chunk: Chunk, /) -> float:
        if self.method.trials:
            return last_chunk.stop / self.method.trials
        return compute_effective_sample_size(total[0]) / self.target_sample_size


def compute_effective_sample_size(sums: Array) -> float:
    """Return Kish's effective number of deals in the `sums` of one part."""
    return float(sums[WINS].sum() ** 2 / (sums[WIN_SQUARES].sum() or 1))
