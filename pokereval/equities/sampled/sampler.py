"""The basic Monte Carlo job: its kernel, its cluster size, its chunks and its stopping rule.

The method is cluster sampling, as `kernels.sampled.sampler` describes. Without a fixed number of
trials, the job ends after the first chunk at which the batch-means standard error meets its target.

A *cluster* is the deals from one shuffle. A *pass* reads that shuffle under one permutation: its
first `shared_card_count` cards serve all of its deals, and each deal then takes `cards_per_deal`
cards, starting `stride` cards after the previous deal. A *replicate* is the cluster of a
`ReplicateSampler`.
"""

__lazy_modules__ = [
    "pokereval.kernels.general_game",
    "pokereval.kernels.sampled.choices",
    "pokereval.kernels.sampled.two_hole_cards",
    "pokereval.kernels.sampled.single_lookup",
    "pokereval.kernels.rules",
]

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from math import comb, log2
from typing import Any, NamedTuple

import numpy as np

from ... import costs, package_data
from ...cards import UNKNOWN
from ...cards.combos import Array
from ...deals.deal_spec import build_deal_spec, list_shuffled_indices
from ...deals.range_sampler import MAX_LISTED_HANDS, HandSource, RangeSampler, build_range_sampler
from ...deals.request import Request
from ...errors import PokerError
from ...execution.job import Job
from ...execution.runner import CHUNK_SECONDS, MAX_SECONDS, Chunk, split_steps
from ...execution.seeds import make_rng_state
from ...games import Game, Shape, get_shape
from ...kernels.accumulator import Accumulator
from ...kernels.deal_spec import MAX_CLUSTER_SIZE, DealSpec
from ...kernels.general_game import sample_general
from ...kernels.pair_tables import get_pair_tables
from ...kernels.rows import NO_ROWS
from ...kernels.rules import build_rules
from ...kernels.sampled.choices import Policy, PolicyRules, sample_choices
from ...kernels.sampled.sampler import RangeTables, SampleTask
from ...kernels.sampled.single_lookup import sample_single_lookup
from ...kernels.sampled.two_hole_cards import sample_two_hole_cards
from ...kernels.sinks import BLOCK_SIZE, Sink
from ..job import estimate_scoring_seconds

DEFAULT_STDERR = 0.0005
MIN_CLUSTER_COUNT = 100
"""The number of clusters from which a standard error is reliable enough to end a job."""
MIN_DEAL_COUNT = MIN_CLUSTER_COUNT * MAX_CLUSTER_SIZE
MIN_REPLICATE_COUNT = 24
"""The minimum for replicates, which are clusters so large that their means are nearly normal."""
REPLICATE_GROWTH = 1 / 20
"""A replicate's size relative to all earlier ones. Their effective number then tends to 41."""
UNLIMITED_DEALS = 10**18
_TYPICAL_VARIANCE = 0.2
_MIN_ACCEPTANCE_RATE = 0.02
_MIN_BATCH_ACCEPTANCE_RATE = 1e-4
_SMC_BREAK_EVEN_DEALS = 20_000
_EXTRAPOLATION_DELAY_SECONDS = 1
"""The estimated seconds of sampling after which a job's total time is extrapolated."""


class SamplerConfig(NamedTuple):
    """How to sample a request. Sampling stops after `trials` deals, or else at `stderr`."""

    seed: int
    stderr: float | None = None
    trials: int | None = None
    shares_hands: bool = True
    """Whether several deals may reuse one draw of the hands. If not, `trials` bounds the error."""
    is_binomial: bool = False
    """Whether each deal has its own shuffle and the general scorer, so that counts are binomial."""
    serves_any_row: bool = False
    """Whether ranges keep their blocked hands, so that one sampler serves every row of a batch."""

    @property
    def target_stderr(self) -> float:
        return self.stderr or DEFAULT_STDERR

    @property
    def max_deal_count(self) -> int:
        return self.trials or UNLIMITED_DEALS

    @property
    def estimated_deal_count(self) -> float:
        """The number of independent deals that the sample should take."""
        return self.trials or _TYPICAL_VARIANCE / self.target_stderr**2

    @property
    def min_acceptance_rate(self) -> float:
        """The acceptance rate below which SMC is faster than rejection, despite its setup."""
        if self.serves_any_row:  # Rows cannot share particles, so SMC needs a job for each.
            return _MIN_BATCH_ACCEPTANCE_RATE
        amortization = self.estimated_deal_count / _SMC_BREAK_EVEN_DEALS
        return _MIN_ACCEPTANCE_RATE * min(max(amortization, 0.05), 1)


class KernelChoice(NamedTuple):
    """A sampling kernel, and how it deals a request. It is cheap to build, for estimating time."""

    kernel: Callable[..., None]
    get_rules: Callable[..., Any]
    """The function from a game to the kernel's first argument."""
    unknown_indices: list[int]
    deck_pass: dict[str, int]
    """The integer fields of `DeckPass`."""
    seconds_per_deal: float
    """The estimated time for a deal, excluding the drawing of hands from ranges."""


def _build_policy_rules(policy: Policy, game: Game) -> PolicyRules:
    return PolicyRules(build_rules(game), policy)


def select_kernel(request: Request, config: SamplerConfig) -> KernelChoice:
    """Return the fastest kernel for `request`, and the division of a deck pass into deals."""
    game = request.game
    is_general = config.is_binomial or request.run_count > 1 or request.has_choices
    shape = Shape.GENERAL if is_general else get_shape(game)
    pending_count = request.pending_board_count
    range_card_count = sum(hand.range_card_count for hand in request.hands)
    unknown_indices = list_shuffled_indices(request)
    shared_card_count = 0
    cards_per_deal = len(unknown_indices) + request.extra_card_count
    stride = cards_per_deal
    max_deals_per_pass = 8 if range_card_count else 24
    kernel: Callable[..., None]
    get_rules: Callable[..., Any]
    nanoseconds: float = costs.SAMPLED_DEAL_NS
    if shape is Shape.TWO_HOLE_CARDS:  # The deals of a pass share their hands.
        kernel = sample_two_hole_cards
        get_rules = get_pair_tables
        shared_card_count = cards_per_deal - pending_count
        cards_per_deal = pending_count
        stride = pending_count
        max_deals_per_pass = pending_count + 3
        lookup_count = request.seat_count * comb(game.hand, 2) * len(game.parts)
        nanoseconds += costs.SAMPLED_PAIR_LOOKUP_NS * lookup_count
    elif shape is Shape.SINGLE_LOOKUP and not request.has_dependent_deals:
        kernel = sample_single_lookup
        get_rules = build_rules
        # The deals of a pass overlap, but no seat and no board gets the same card twice.
        card_counts = [hand.cards.count(UNKNOWN) - hand.range_card_count for hand in request.hands]
        stride = max(pending_count, *card_counts)
        nanoseconds += costs.SAMPLED_SINGLE_LOOKUP_NS * request.seat_count * len(game.parts)
    else:
        kernel = sample_general
        get_rules = build_rules
        scoring_seconds = request.run_count * estimate_scoring_seconds(game, len(request.hands))
        nanoseconds = 1e9 * scoring_seconds + costs.SAMPLED_GENERAL_CARD_NS * cards_per_deal
        if request.policy:
            kernel = sample_choices
            get_rules = partial(_build_policy_rules, request.policy)
            nanoseconds += request.policy.deal_nanoseconds
    deals_per_pass = 1
    if stride and config.shares_hands:
        spare_count = (
            request.unseen_mask.bit_count() - range_card_count - shared_card_count - cards_per_deal
        )
        deals_per_pass = min(spare_count // stride + 1, max_deals_per_pass)
    nanoseconds += costs.SAMPLED_SHARED_CARD_NS * shared_card_count / deals_per_pass
    deck_pass = {
        "shared_card_count": shared_card_count,
        "cards_per_deal": cards_per_deal,
        "stride": stride,
        "deal_count": deals_per_pass,
    }
    return KernelChoice(
        kernel, get_rules, unknown_indices, deck_pass, nanoseconds * costs.NANOSECOND
    )


@cache
def _get_deck_permutations(deck_size: int) -> Array:
    """Return `DeckPass.permutations`: the identity, and then fixed random permutations."""
    keys = package_data.load_array("shuffle-keys")[: MAX_CLUSTER_SIZE * deck_size]
    permutations = np.zeros((MAX_CLUSTER_SIZE, 64), np.uint8)
    permutations[:, :deck_size] = keys.reshape(MAX_CLUSTER_SIZE, deck_size).argsort()
    permutations[0, :deck_size] = np.arange(deck_size)
    return permutations


@dataclass(eq=False)
class Sampler(Job):
    """Samples any request in clusters of deals. The other samplers wrap it or extend it."""

    request: Request
    sink: Sink
    config: SamplerConfig

    @cached_property
    def kernel_choice(self) -> KernelChoice:
        return select_kernel(self.request, self.config)

    @property
    def deals_per_pass(self) -> int:
        return self.kernel_choice.deck_pass["deal_count"]

    @cached_property
    def exchangeable_seats(self) -> list[int]:
        return self.request.list_exchangeable_seats()

    def create_deal_spec(self, request: Request, **fields: Any) -> DealSpec:
        """Return the `DealSpec` of `request`, with this sampler's deck pass and with `fields`."""
        deck_pass = {
            **self.kernel_choice.deck_pass,
            "exchangeable_seats": self.exchangeable_seats,
            "permutations": _get_deck_permutations(self.request.unseen_mask.bit_count()),
        }
        indices = self.kernel_choice.unknown_indices
        return build_deal_spec(request, indices, deck_pass=deck_pass, **fields)

    @cached_property
    def range_sampler(self) -> RangeSampler:
        """The `DealSpec` and the ranges' tables. Building them raises if no deal is legal."""
        request = self.request
        if self.config.serves_any_row:
            request = request._replace(unseen_mask=request.game.deck_mask)
        spec = self.create_deal_spec(request)
        return build_range_sampler(request, spec, self.config.min_acceptance_rate)

    @cached_property
    def seconds_per_deal(self) -> float:
        range_seconds = self.range_sampler.seconds / self.deals_per_pass
        return self.kernel_choice.seconds_per_deal + range_seconds

    def estimate_seconds(self) -> float:
        """Return the approximate time of the job, without building `range_sampler`."""
        deal_count = self.config.trials or max(self.config.estimated_deal_count, MIN_DEAL_COUNT)
        sizes = list(map(len, self.request.ranges))
        setup_seconds = costs.SAMPLER_SETUP_SECONDS + sum(
            costs.RANGE_SETUP_SECONDS + min(size, MAX_LISTED_HANDS) * costs.LISTED_HAND_SECONDS
            for size in sizes
        )
        draw_seconds = sum(costs.RANGE_DRAW_SECONDS * log2(2 + size) for size in sizes) * len(sizes)
        seconds_per_deal = self.kernel_choice.seconds_per_deal + draw_seconds / self.deals_per_pass
        return setup_seconds + deal_count * seconds_per_deal

    @cached_property
    def cluster_size(self) -> int:
        """The deals per cluster. It is reduced to leave enough clusters, and to fit in a chunk."""
        if self.config.is_binomial:
            return 1
        size_for_trials = self.config.max_deal_count // (2 * MIN_CLUSTER_COUNT)
        size_for_chunk = max(int(CHUNK_SECONDS / self.seconds_per_deal), self.deals_per_pass)
        size_for_block = BLOCK_SIZE // self.request.run_count
        return max(min(MAX_CLUSTER_SIZE, size_for_block, size_for_trials, size_for_chunk), 1)

    def generate_chunks(self) -> Iterator[Chunk]:
        trials = self.config.trials
        first_size = trials // 16 + 20_000 if trials else MIN_DEAL_COUNT
        return split_steps(
            self.config.max_deal_count, self.seconds_per_deal, first_size, self.cluster_size
        )

    def run_kernel(self, task: SampleTask, deal_spec: DealSpec | None = None) -> None:
        """Run the sampling kernel on `task`, by default with the `DealSpec` of `range_sampler`."""
        if deal_spec is None:
            deal_spec = self.range_sampler.deal_spec
        assert self.request.policy or not self.request.has_choices
        choice = self.kernel_choice
        choice.kernel(choice.get_rules(self.request.game), self.sink.record, deal_spec, task)

    def sample_deals(
        self, tables: RangeTables, rng_state: np.uint64, deal_count: int
    ) -> Accumulator:
        """Return the accumulator of `deal_count` deals, whose ranges draw from `tables`."""
        accumulators = self.sink.create_accumulator(self.request.seat_count, 1)
        self.run_kernel(
            SampleTask(
                tables, NO_ROWS, rng_state, deal_count, self.cluster_size, accumulators.values
            )
        )
        return accumulators[0]

    def __call__(self, chunk: Chunk) -> Any:
        rng_state = make_rng_state(self.config.seed, chunk.start)
        return self.sample_deals(self.range_sampler.tables, rng_state, chunk.stop - chunk.start)

    def estimate_progress(
        self, total: Any, last_chunk: Chunk, min_cluster_count: int = MIN_CLUSTER_COUNT
    ) -> float:
        """Return the fraction of the job that the accumulator `total` covers, or more than 1.

        Raise `PokerError` if the default standard error would take more than `MAX_SECONDS`.
        """
        config = self.config
        if config.trials:
            return last_chunk.stop / config.trials
        max_stderr = total.compute_standard_errors(self.exchangeable_seats).max()
        progress = min(
            (config.target_stderr / max_stderr) ** 2,
            (total.effective_cluster_count + 0.5) / min_cluster_count,
        )
        if not any(self.exchangeable_seats) and self.range_sampler.source is not HandSource.SMC:
            # Identical seats have no error in their equity, so the probability of a tie decides.
            tie_rate = 1 - total.win.sum() / total.total_weight
            min_deal_count = tie_rate * (1 - tie_rate) / config.target_stderr**2
            progress = min(progress, last_chunk.stop / max(min_deal_count, 1))
        chunk_size = last_chunk.stop - last_chunk.start
        elapsed_seconds = last_chunk.stop * last_chunk.seconds / chunk_size
        max_seconds = max(_EXTRAPOLATION_DELAY_SECONDS, progress * MAX_SECONDS)
        if config.stderr is None and elapsed_seconds > max_seconds:
            raise PokerError(
                "sampling to the default standard error would take over an hour, because so few "
                f"deals are legal; give a larger one, such as stderr={10 * DEFAULT_STDERR:g}, "
                "or give trials="
            )
        return float(progress)


class ReplicateSampler(Job):
    """The base of the dataclasses that wrap a basic sampler, and whose clusters are replicates."""

    sampler: Sampler

    def __post_init__(self) -> None:
        self.request = self.sampler.request
        self.config = self.sampler.config

    @property
    def range_sampler(self) -> RangeSampler:
        return self.sampler.range_sampler

    def estimate_progress(self, total: Accumulator, last_chunk: Chunk) -> float:
        return self.sampler.estimate_progress(total, last_chunk, MIN_REPLICATE_COUNT)
