"""Sampling several requests, which differ only in the first seat's choice, from the same deals.

With common random numbers (Glasserman and Yao, 1992), the estimates are positively correlated, so
their difference has a smaller variance. The deals are divided into *groups*, each of which has its
own random stream. Groups with the same index are paired to estimate the covariance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...cards.combos import Array
from ...deals.range_sampler import RangeSampler
from ...execution.runner import Chunk, split_steps
from ...execution.seeds import make_rng_state
from ...kernels.accumulator import Accumulator
from ...kernels.deal_spec import MAX_CLUSTER_SIZE
from ...kernels.rows import NO_ROWS
from ...kernels.sampled.sampler import SampleTask
from .sampler import MIN_CLUSTER_COUNT, MIN_DEAL_COUNT, KernelChoice, Sampler, select_kernel

_MAX_GROUP_SIZE = 4 * MAX_CLUSTER_SIZE


class GroupedSample(NamedTuple):
    """The result of a `CommonRandomNumbersSampler`, or of one of its chunks."""

    total: Accumulator
    group_equities: list[Array]
    """For each chunk, the first seat's equity in each of its groups."""

    def __add__(self, other: Any) -> GroupedSample:
        return GroupedSample(self.total + other.total, self.group_equities + other.group_equities)


@dataclass(eq=False)
class CommonRandomNumbersSampler(Sampler):
    """A sampler that consumes random numbers exactly as `reference_sampler` does."""

    reference_sampler: Sampler
    """The sampler of the choice that draws the most cards. Other choices skip the extra cards."""

    @cached_property
    def kernel_choice(self) -> KernelChoice:
        choice = select_kernel(self.request, self.config)
        reference_request = self.reference_sampler.request
        if (
            reference_request.has_choices  # A policy aligns its own random numbers.
            or reference_request.may_run_out
            or reference_request.plays_draws != self.request.plays_draws
        ):
            return choice  # The two deal their draws differently, so they cannot be aligned.
        reference = self.reference_sampler.kernel_choice
        skip_count = len(reference.unknown_indices) - len(choice.unknown_indices)
        return reference._replace(
            unknown_indices=choice.unknown_indices,
            deck_pass=reference.deck_pass | {"skip_count": skip_count},
        )

    @cached_property
    def range_sampler(self) -> RangeSampler:
        reference: Any = self.reference_sampler.range_sampler
        spec = self.create_deal_spec(self.request, ranges=reference.deal_spec["ranges"][()])
        return self.reference_sampler.range_sampler._replace(deal_spec=spec)

    @property
    def _group_size(self) -> int:
        return max(min(_MAX_GROUP_SIZE, self.config.max_deal_count // MIN_CLUSTER_COUNT), 1)

    def generate_chunks(self) -> Iterator[Chunk]:
        config = self.config
        first_size = config.trials or max(MIN_DEAL_COUNT, int(config.estimated_deal_count) // 6)
        return split_steps(
            config.max_deal_count, self.seconds_per_deal, first_size, self._group_size
        )

    def _sample_groups(self, group_indices: Array, deals_per_group: int) -> Array:
        """Return the values of each group's accumulator. A group is a row with no cards."""
        rows = NO_ROWS._replace(row_indices=group_indices, deck_mask=self.request.unseen_mask)
        sums = self.sink.create_accumulator(self.request.seat_count, len(group_indices)).values
        rng_state = make_rng_state(self.config.seed, 0)
        cluster_size = min(self.cluster_size, self._group_size)
        tables = self.range_sampler.tables
        self.run_kernel(SampleTask(tables, rows, rng_state, deals_per_group, cluster_size, sums))
        return sums

    def __call__(self, chunk: Chunk) -> GroupedSample:
        group_size = self._group_size
        stop_index, remainder = divmod(chunk.stop, group_size)
        sums = self._sample_groups(np.arange(chunk.start // group_size, stop_index), group_size)
        if remainder:
            sums = np.concatenate([sums, self._sample_groups(np.array([stop_index]), remainder)])
        groups = Accumulator(sums)
        equities = groups.equity[0] / groups.total_weight
        return GroupedSample(Accumulator(sums.sum(axis=0)), [equities])

    def estimate_progress(self, sample: GroupedSample, last_chunk: Chunk, *_: Any) -> float:
        return super().estimate_progress(sample.total, last_chunk)


def compute_paired_stderr(first: Array, second: Array) -> float:
    """Return the standard error of the difference of two means, given each one's equity by group.

    Each needs at least two groups. If one has more than the other, its extra groups are unpaired.
    """
    shorter, longer = sorted((first - first.mean(), second - second.mean()), key=len)
    paired_count = len(shorter)
    covariance = shorter @ longer[:paired_count] / (paired_count - 1)
    variance: Any = shorter @ shorter / (paired_count - 1) / paired_count
    variance += (longer @ longer / (len(longer) - 1) - 2 * covariance) / len(longer)
    return float(max(variance, 0) ** 0.5)
