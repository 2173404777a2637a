"""Monte Carlo sampling of many rows of a batch in one kernel call."""

from functools import cached_property
from math import inf

import numpy as np

from ... import costs
from ...cards.combos import Array
from ...deals.range_sampler import HandSource
from ...execution.runner import CHUNK_SECONDS
from ...execution.seeds import make_rng_state
from ...kernels.accumulator import Accumulator
from ...kernels.deal_spec import MAX_CLUSTER_SIZE
from ...kernels.records import copy_record
from ...kernels.sampled.sampler import SampleTask
from ..job import RowJob, Stats
from ..sampled.sampler import Sampler

_REJECTION_LIMIT_FACTOR = 200
"""The kernel abandons a row after this multiple of the expected number of rejected proposals."""


class RowSampler(RowJob, Sampler):
    """Samples `config.trials` deals for each row, which depend only on the seed and its index."""

    @cached_property
    def seconds_per_row(self) -> float:
        """The estimate is infinite if each row needs a job of its own."""
        seconds = self.config.estimated_deal_count * self.seconds_per_deal
        uses_smc = self.range_sampler.source is HandSource.SMC
        if (
            uses_smc
            or self.request.may_run_out
            or self.request.has_choices
            or seconds > CHUNK_SECONDS
        ):
            return inf
        return seconds + costs.SAMPLED_ROW_SETUP_SECONDS

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        range_sampler = self.range_sampler
        max_rejections = int(_REJECTION_LIMIT_FACTOR / range_sampler.acceptance_rate)
        deal_spec = copy_record(range_sampler.deal_spec, ranges={"max_rejections": max_rejections})
        task = SampleTask(
            ranges=range_sampler.tables,
            rows=self.pack_rows(row_indices, cards),
            rng_state=make_rng_state(self.config.seed, -1),
            deal_count=int(self.config.estimated_deal_count),
            cluster_size=MAX_CLUSTER_SIZE,
            accumulators=accumulators.values,
        )
        self.run_kernel(task, deal_spec)
        # An abandoned row reports no deals, but may have partial sums.
        accumulators.values[accumulators.deal_count == 0] = 0

    def compute_means(self, accumulators: Accumulator, stats: Stats) -> Array:
        """Pool the estimates of exchangeable seats, which have the same true values."""
        means = super().compute_means(accumulators, stats)
        seat_groups = np.array(self.exchangeable_seats)
        for group in np.flatnonzero(np.bincount(seat_groups) > 1):
            in_group = seat_groups == group
            means[..., in_group] = means[..., in_group].mean(axis=-1, keepdims=True)
        return means
