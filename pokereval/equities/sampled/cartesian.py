"""The job that plays every tuple of hands on a block of boards: when to use it, and its sizes.

`kernels.sampled.cartesian_sampler` describes the method, which is stratified sampling of the boards
with low-discrepancy sampling of the hands. The *basic sampler* is `Sampler`, which it replaces.

- A *tuple* is a hand for each seat, and a *deal* is a tuple with a board.
- A *block* is `LANES` boards, one in each *lane* of a SIMD vector. A *pass* plays a block under one
  permutation of the suits.
- A *candidate* is a hand drawn for one seat, and a *zip* joins the seats' candidates into tuples.
  The *acceptance rate* is the fraction of those that are legal, because they repeat no card.
- *Thinning* plays a tuple on only some lanes, so that fewer deals share the same hands.
- A *replicate* is one complete, independent sample, with the loop counts of a `ReplicateShape`.
- A *pilot* is a short run that estimates how many deals the target standard error needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from math import ceil, comb, gcd, log2, sqrt
from typing import Any

from ... import costs
from ...cards import UNKNOWN, make_mask
from ...cards.combos import Array
from ...deals.range_sampler import HandSource
from ...deals.seats import Hand
from ...execution.runner import Chunk, Runner, split_steps
from ...execution.seeds import make_rng_state
from ...games import Game, Shape, get_shape
from ...kernels.accumulator import Accumulator
from ...kernels.lanes import LANES
from ...kernels.pair_tables import get_pair_tables
from ...kernels.sampled.cartesian_sampler import (
    NO_COMBOS,
    CartesianTask,
    ComboAccumulators,
    ReplicateShape,
    sample_cartesian,
)
from ...kernels.sampled.hand_tuples import MAX_CANDIDATE_COUNT
from .boards import list_preflop_boards, list_runouts
from .ordinals import get_ordinals
from .sampler import (
    MIN_REPLICATE_COUNT,
    REPLICATE_GROWTH,
    UNLIMITED_DEALS,
    ReplicateSampler,
    Sampler,
)

_MIN_DEAL_COUNT = 100_000
"""In a smaller sample, each replicate would have too few boards."""
_PREFLOP_PASSES_PER_BLOCK = 4
_TUPLES_PER_CANDIDATE = 1.3
"""The target for the mean number of legal tuples in which a candidate hand occurs."""
_SHARED_VARIANCE = 0.1
"""The fraction of a deal's variance that is due to its hands alone, or to its board alone."""
_GOLDEN_SECTION = (sqrt(5) - 1) / 2
_BOARD_SIZE = 5
_SUPPORTED_PENDING_COUNTS = (1, 2, _BOARD_SIZE)
"""The numbers of board cards to come on the turn, on the flop and before the flop."""

# The number of tuples for each preflop block is the least of three heuristic limits. Two of them
# are linear in a width: that of the narrowest range, and that of the widest.
_NARROWEST_INTERCEPT = 64
_NARROWEST_SLOPE = 5000
_WIDEST_INTERCEPT = 32
_WIDEST_SLOPE = 3000
_MAX_TUPLES_PER_BLOCK = 320

_LOOKUPS_PER_SEAT = 4
"""The fixed cost of a seat in a tuple, in units of one vector lookup."""
_PILOT_DIVISOR = 3
"""The pilot is the basic sampler's first chunk, divided by this."""
_FIRST_CHUNK_DIVISOR = 4
"""Without `trials`, the first chunk is `expected_deal_count` divided by this."""
_TARGET_REPLICATE_COUNT = MIN_REPLICATE_COUNT + 4
"""The replicates in `expected_deal_count`. The margin lets a shorter job reach the minimum."""


def _compute_range_width(hand: Hand, game: Game) -> float:
    """Return the *width* of `hand`: the fraction of all starting hands that it can be."""
    if hand.range is None:
        return comb(game.deck, hand.cards.count(UNKNOWN)) / comb(game.deck, game.hand)
    return hand.range.form.total / comb(game.deck, game.hand)


def _choose_block_stride(block_count: int) -> int:
    """Return a stride with which every prefix of a replicate's blocks is spread over the boards.

    A fixed number of `trials` truncates a replicate. If that had played adjacent blocks, it would
    have an error that does not shrink as replicates grow.
    """
    strides = count(round(_GOLDEN_SECTION * block_count))
    return next(stride for stride in strides if gcd(stride, block_count) == 1)


@dataclass(eq=False)
class CartesianSampler(ReplicateSampler):
    """Samples the request of `sampler` in replicates, with the Cartesian kernel."""

    sampler: Sampler
    """The basic sampler, which has the request, the options and the ranges' tables."""
    expected_deal_count: int
    """A lower estimate of the job's length, which sizes the replicates; or 0 to run a pilot."""

    @cached_property
    def _boards(self) -> Array:
        """The card masks of the boards, in the order in which they are stratified."""
        if self.request.board_cards:
            return list_runouts(self.request)
        return list_preflop_boards(self.request.game.deck_mask)

    @cached_property
    def _unblocked_lane_count(self) -> float:
        """The mean number of the boards of a block that share no card with a tuple."""
        request = self.request
        board_count = (
            len(self._boards) if request.board_cards else comb(request.game.deck, _BOARD_SIZE)
        )
        return LANES * request.runout_count / board_count

    @cached_property
    def _thinning(self) -> int:
        """The power of two n for which a tuple plays every nth lane.

        With a fixed number of `trials`, it makes about as many deals share their hands as in the
        basic sampler, so that the same `trials` gives the same precision.
        """
        if not self.config.trials:
            return 1
        ideal_thinning = self._unblocked_lane_count / self.sampler.deals_per_pass
        return 1 << max(round(log2(ideal_thinning)), 0)

    @cached_property
    def deals_per_tuple(self) -> float:
        return self._unblocked_lane_count / self._thinning

    @cached_property
    def _tuples_per_block(self) -> int:
        """The number of tuples that play each preflop block.

        It is smaller for narrow ranges, in which more of the variance is due to the board.
        """
        if UNKNOWN not in self.request.hole_cards:
            return _PREFLOP_PASSES_PER_BLOCK * self._thinning
        widths = [_compute_range_width(hand, self.request.game) for hand in self.request.hands]
        tuple_count = min(
            _NARROWEST_INTERCEPT + _NARROWEST_SLOPE * min(widths),
            _WIDEST_INTERCEPT + _WIDEST_SLOPE * max(widths),
            _MAX_TUPLES_PER_BLOCK,
        )
        return int(tuple_count / 2 if self.config.trials else tuple_count)

    def _choose_shape(self, deal_count: float) -> ReplicateShape:
        """Return the shape of a replicate that has about `deal_count` deals."""
        tuple_count = deal_count / self.deals_per_tuple
        acceptance_rate = self.range_sampler.acceptance_rate
        if self.request.board_cards:
            block_count = len(self._boards) // LANES
            pass_count = 1
        else:
            block_count = ceil(tuple_count / self._tuples_per_block)
            pass_count = _PREFLOP_PASSES_PER_BLOCK
        tuples_per_candidate = 1 if self.config.trials else _TUPLES_PER_CANDIDATE
        zip_count = round(tuples_per_candidate / acceptance_rate)
        if len(self.request.ranges) == 1:  # Every zip of one range has the same hands.
            zip_count = 1
        candidates_per_pass = tuple_count / (block_count * pass_count * zip_count * acceptance_rate)
        draw_count = ceil(candidates_per_pass / MAX_CANDIDATE_COUNT)
        candidate_count = max(round(candidates_per_pass / draw_count), 1)
        return ReplicateShape(
            block_count=block_count,
            block_stride=_choose_block_stride(block_count),
            passes_per_block=pass_count,
            draws_per_pass=draw_count,
            candidate_count=candidate_count,
            zips_per_draw=zip_count,
            thinning=self._thinning,
        )

    @cached_property
    def seconds_per_deal(self) -> float:
        game = self.request.game
        pair_lookup_count = comb(game.hand, 2) * len(game.parts) ** 2
        lookup_count = self.request.seat_count * (_LOOKUPS_PER_SEAT + pair_lookup_count)
        tuple_seconds = (costs.TUPLE_NS + costs.VECTOR_LOOKUP_NS * lookup_count) * costs.NANOSECOND
        tuple_seconds += costs.TUPLE_PROPOSAL_SECONDS / self.range_sampler.acceptance_rate
        if not self.request.board_cards:
            tuple_seconds += costs.BOARD_BLOCK_SECONDS / self._tuples_per_block
        return tuple_seconds / self.deals_per_tuple

    @property
    def _relative_variance(self) -> float:
        """A lower estimate of the variance per deal, relative to that of the basic sampler.

        Deals that share their hands are correlated, which multiplies each sampler's variance by a
        *design effect* of about 1 + correlation * (the number of deals that share them).
        """
        correlation = _SHARED_VARIANCE if UNKNOWN in self.request.hole_cards else 0
        basic_design_effect = 1 + correlation * self.sampler.deals_per_pass
        return (1 + correlation * self.deals_per_tuple) / basic_design_effect

    @property
    def is_faster_than_basic(self) -> bool:
        """Whether it reaches a given standard error sooner than the basic sampler.

        It does not if the hands share a card with most boards, which leaves most lanes idle.
        """
        hand_size = self.request.game.hand
        basic_seconds = self.sampler.seconds_per_deal * (1 + hand_size) / 2
        if self.config.trials and hand_size == 2:
            basic_seconds /= 2  # Thinning removes most of the advantage.
        return self.seconds_per_deal * self._relative_variance < basic_seconds

    def run(self, runner: Runner, label: str = "deals") -> Any:
        """Run the job, after a pilot of the basic sampler if its length is not known.

        Stratification gains most from large replicates, and the length says how large they can be.
        If the job proves to be short, the basic sampler continues from the pilot to the end.
        """
        if self.expected_deal_count:
            return super().run(runner, label)
        sampler = self.sampler
        chunks = sampler.generate_chunks()
        first_chunk = next(chunks)
        pilot = first_chunk._replace(stop=first_chunk.stop // _PILOT_DIVISOR)
        total = sampler(pilot)
        deal_count = pilot.stop / sampler.estimate_progress(total, pilot, min_cluster_count=1)
        if deal_count < _MIN_DEAL_COUNT:
            chunks = chain([first_chunk._replace(start=pilot.stop)], chunks)
            return sampler.resume(total, chunks, runner, label)
        return CartesianSampler(sampler, int(deal_count * self._relative_variance)).run(
            runner, label
        )

    def generate_chunks(self) -> Iterator[Chunk]:
        first_size = self.config.trials or self.expected_deal_count // _FIRST_CHUNK_DIVISOR
        return split_steps(self.config.max_deal_count, self.seconds_per_deal, first_size)

    def sample_replicates(
        self,
        chunk: Chunk,
        replicate_count: int,
        combos: ComboAccumulators = NO_COMBOS,
        has_exact_size: bool = False,
    ) -> Accumulator:
        """Return the sums of `replicate_count` replicates, which have about the size of `chunk`.

        With `has_exact_size`, replicates are added and the last is truncated, to give that size.
        If `combos` is given, the deals are added to its accumulators instead.
        """
        request = self.request
        sink = self.sampler.sink
        deal_count = chunk.stop - chunk.start
        accumulator = sink.create_accumulator(request.seat_count)
        stream_index = -1 - chunk.start  # It is negative because the pilot uses stream 0.
        task = CartesianTask(
            ranges=self.range_sampler.tables,
            boards=self._boards,
            ordinals=get_ordinals(request.game),
            dead_mask=make_mask(request.dead),
            shape=self._choose_shape(deal_count / replicate_count),
            rng_state=make_rng_state(self.config.seed, stream_index),
            max_replicate_count=UNLIMITED_DEALS if has_exact_size else replicate_count,
            max_deal_count=deal_count if has_exact_size else UNLIMITED_DEALS,
            combos=combos,
            accumulator=accumulator.values,
        )
        tables = get_pair_tables(request.game)
        sample_cartesian(tables, sink.record, self.range_sampler.deal_spec, task)
        return accumulator

    def __call__(self, chunk: Chunk) -> Accumulator:
        """Return the sums of `chunk`. Replicates grow as the job outlasts its expected length."""
        replicate_size = max(
            self.expected_deal_count / _TARGET_REPLICATE_COUNT, chunk.start * REPLICATE_GROWTH
        )
        has_exact_size = bool(self.config.trials)
        if has_exact_size and self.request.board_cards:
            # The few blocks differ by flush suit, so a truncated replicate must be a small one.
            tuple_count = len(self._boards) // LANES * MAX_CANDIDATE_COUNT
            replicate_size = min(replicate_size, tuple_count * self.deals_per_tuple)
        replicate_count = max(round((chunk.stop - chunk.start) / replicate_size), 1)
        return self.sample_replicates(chunk, replicate_count, has_exact_size=has_exact_size)


def _supports_cartesian(sampler: Sampler, sample_count: int = 1) -> bool:
    """Return whether the kernel supports the request, and `sample_count` runs are long enough."""
    request = sampler.request
    return (
        get_shape(request.game) is Shape.TWO_HOLE_CARDS
        and request.pending_board_count in _SUPPORTED_PENDING_COUNTS
        and request.is_equity_only
        and not (request.has_choices or request.has_outcomes)
        and sampler.config.shares_hands
        and sample_count * sampler.config.estimated_deal_count >= _MIN_DEAL_COUNT
    )


def select_cartesian_sampler(sampler: Sampler, sample_count: int = 1) -> CartesianSampler | None:
    """Return a Cartesian sampler if it is faster than `sample_count` runs of `sampler`."""
    if (
        not _supports_cartesian(sampler, sample_count)
        or sampler.range_sampler.source is HandSource.SMC
    ):
        return None
    cartesian_sampler = CartesianSampler(sampler, sampler.config.trials or 0)
    return cartesian_sampler if cartesian_sampler.is_faster_than_basic else None


def estimate_sampling_seconds(sampler: Sampler) -> float:
    """Return the approximate time of the fastest sampler, without building the ranges' tables."""
    seconds = sampler.estimate_seconds()
    return seconds / costs.CARTESIAN_SPEEDUP if _supports_cartesian(sampler) else seconds
