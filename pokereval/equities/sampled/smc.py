"""The job for ranges that overlap too much for rejection sampling.

Each chunk is one independent replicate. It runs sequential Monte Carlo (`kernels.sampled.smc`) to
get its own population of *particles*, each of which is a legal hand for every range. The basic
sampler deals the other cards to random particles.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import exp, inf, sqrt

import numpy as np

from ...cards.combos import Array
from ...deals.range_sampler import NO_RANGES, Particles
from ...execution.runner import CHUNK_SECONDS, Chunk
from ...execution.seeds import make_rng_state
from ...kernels.accumulator import Accumulator
from ...kernels.sampled.sampler import RangeTables
from ...kernels.sampled.smc import MAX_PARTICLES
from .sampler import MIN_REPLICATE_COUNT, REPLICATE_GROWTH, ReplicateSampler, Sampler

_MIN_PARTICLES = 256
_PILOT_POPULATION_COUNT = 8
_MAX_LOG_WEIGHT_DEVIATION = 0.2
"""The target for the standard deviation of the logarithms of the populations' weights."""
_VARIANCE_RATIO = 4
"""The variance that is due to the cards to come, divided by that due to the particles' hands."""


@dataclass(eq=False)
class SmcSampler(ReplicateSampler):
    """Samples the request of `sampler`, with the ranges' hands taken from particles."""

    sampler: Sampler

    @cached_property
    def _deals_per_particle(self) -> float:
        """The optimal allocation of two-stage sampling: costlier particles serve more deals."""
        if not self.config.shares_hands:
            return 1
        cost_ratio = self.range_sampler.seconds / self.sampler.kernel_choice.seconds_per_deal
        return sqrt(max(_VARIANCE_RATIO * cost_ratio, 1))

    def _find_particles(self, particle_count: int, stream_index: int) -> Particles:
        """Run SMC until it finds deals. A failed run has weight 0, so skipping it adds no bias."""
        for attempt in count():
            rng_state = make_rng_state(self.config.seed + attempt, stream_index)
            particles = self.range_sampler.run_smc(particle_count, rng_state)
            if particles.log_weight > -inf:
                break
            particle_count = min(2 * particle_count, MAX_PARTICLES)
        return particles

    @cached_property
    def _pilot_log_weights(self) -> Array:
        stream_indices = range(-1, _PILOT_POPULATION_COUNT - 1)
        return np.array(
            [self._find_particles(_MIN_PARTICLES, index).log_weight for index in stream_indices]
        )

    @cached_property
    def _min_particle_count(self) -> int:
        """The size at which populations' weights are even enough for a reliable standard error."""
        variance = self._pilot_log_weights.var(ddof=1)
        particle_count = _MIN_PARTICLES * variance / _MAX_LOG_WEIGHT_DEVIATION**2
        return int(min(max(particle_count, _MIN_PARTICLES), MAX_PARTICLES))

    def generate_chunks(self) -> Iterator[Chunk]:
        deals_per_particle = self._deals_per_particle
        seconds_per_deal = self.sampler.kernel_choice.seconds_per_deal
        seconds_per_deal += self.range_sampler.seconds / deals_per_particle
        min_size = self._min_particle_count * deals_per_particle
        max_size = min(MAX_PARTICLES * deals_per_particle, CHUNK_SECONDS / seconds_per_deal)
        max_size = max(max_size, min_size)
        first_size = self.config.estimated_deal_count / MIN_REPLICATE_COUNT
        if not self.config.trials:
            first_size = max(first_size / 4, min_size)
        start = 0
        while start < self.config.max_deal_count:
            size = int(min(max(first_size, start * REPLICATE_GROWTH, 1), max_size))
            stop = min(start + size, self.config.max_deal_count)
            yield Chunk(start, stop, (stop - start) * seconds_per_deal)
            start = stop

    def sample_tables(self, particle_count: int, stream_index: int) -> tuple[RangeTables, float]:
        """Return tables that hold a new population of particles, and the log of its weight."""
        particles = self._find_particles(min(particle_count, MAX_PARTICLES), -2 - stream_index)
        # With `uses_smc` set, the kernel reads the particles from `bases`.
        return NO_RANGES._replace(bases=particles.hands.ravel()), particles.log_weight

    def __call__(self, chunk: Chunk) -> Accumulator:
        deal_count = chunk.stop - chunk.start
        particle_count = max(int(deal_count / self._deals_per_particle), self._min_particle_count)
        particle_count = min(particle_count, MAX_PARTICLES)
        tables, log_weight = self.sample_tables(particle_count, chunk.start)
        rng_state = make_rng_state(self.config.seed, chunk.start)
        sums = self.sampler.sample_deals(tables, rng_state, deal_count)
        independent_count = min(sums.pass_weight, particle_count / self.request.seat_count)
        # Weights are relative to the pilot's, so that their squares do not underflow.
        sums.scale(exp(log_weight - self._pilot_log_weights.max()))
        sums.set_single_cluster(self.sampler.exchangeable_seats)
        sums.deal_count = deal_count
        # These two make the effective sample size equal to `independent_count`.
        sums.pass_weight = sums.total_weight
        sums.pass_squares = sums.total_weight**2 / independent_count
        return sums
