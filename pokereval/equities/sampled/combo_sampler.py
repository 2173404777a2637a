"""One Cartesian sample that gives every combo of a seat an accumulator.

This is post-stratification: each deal is added to the accumulator of the seat's combo. Combos that
are equivalent under the suit symmetries of the request form an *orbit*, and pool their deals. A
combo's result does not depend on its weight, so the weights are replaced by ones that draw every
orbit equally often. `cartesian` describes the sample, and defines *tuple* and *replicate*.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ... import costs
from ...cards import UNKNOWN_BYTE
from ...cards.combos import Array
from ...execution.job import Job
from ...execution.runner import CHUNK_SECONDS, Chunk, Runner
from ...kernels.accumulator import Accumulator
from ...kernels.sampled.cartesian_sampler import ComboAccumulators
from ...ranges import Range
from ...ranges.hand_weights import HandWeights
from ..symmetry import find_source_masks
from .cartesian import CartesianSampler, select_cartesian_sampler
from .sampler import MIN_REPLICATE_COUNT, REPLICATE_GROWTH, Sampler

_TYPICAL_COMBO_COUNT = 1000
"""The number of separate samples that one `ComboSampler` is assumed to replace."""
_MIN_RELATIVE_WEIGHT = 0.2
"""An orbit with at most this fraction of the mean number of deals is rare, and is left out."""
_MIN_TUPLES_PER_COMBO = 10
"""The minimum in a replicate, so that merging its accumulators is a small part of the work."""


@dataclass(eq=False)
class ComboSampler(Job[Accumulator]):
    """Samples until each common orbit of `seat` meets the target. A result has a row per orbit."""

    cartesian_sampler: CartesianSampler
    seat: int
    masks: Array
    """The seat's combos, in ascending order."""
    orbits: Array
    """The index of each combo's orbit."""

    @cached_property
    def _exchangeable_seats(self) -> list[int]:
        """The exchangeable seats of the request in which `seat` has a known hand."""
        groups = list(self.cartesian_sampler.sampler.exchangeable_seats)
        groups[self.seat] = -1
        return list(map(groups.index, groups))

    def generate_chunks(self) -> Iterator[Chunk]:
        """Yield endless chunks, each of which is one replicate."""
        min_tuple_count = 1000 + _MIN_TUPLES_PER_COMBO * len(self.masks)
        min_size = min_tuple_count * self.cartesian_sampler.deals_per_tuple
        seconds_per_deal = costs.COMBO_SAMPLER_SLOWDOWN * self.cartesian_sampler.seconds_per_deal
        max_size = CHUNK_SECONDS / seconds_per_deal
        start = 0
        while True:
            size = int(max(min_size, min(start * REPLICATE_GROWTH, max_size)))
            yield Chunk(start, start + size, size * seconds_per_deal, has_large_payload=True)
            start += size

    def __call__(self, chunk: Chunk) -> Accumulator:
        sink = self.cartesian_sampler.sampler.sink
        seat_count = self.cartesian_sampler.request.seat_count
        sums = sink.create_accumulator(seat_count, self.orbits.max() + 1)
        combos = ComboAccumulators(self.seat, self.masks, self.orbits, sums.values)
        self.cartesian_sampler.sample_replicates(chunk, 1, combos)
        sums.deal_count = sums.total_weight
        sums.set_single_cluster(self._exchangeable_seats)
        return sums

    def estimate_progress(self, total: Accumulator, last_chunk: Chunk) -> float:
        """Return the progress of the least advanced common orbit."""
        config = self.cartesian_sampler.config
        sums = total[_find_common_orbits(total)]
        if config.trials:
            progress = sums.deal_count.min() / config.trials
        else:
            max_stderr = sums.compute_standard_errors(self._exchangeable_seats).max()
            progress = (config.target_stderr / max_stderr) ** 2
        return float(min(progress, sums.effective_cluster_count.min() / MIN_REPLICATE_COUNT))

    def accumulate_by_combo(self, runner: Runner) -> tuple[Array, Accumulator]:
        """Return the masks and the accumulators of the combos, except the rare ones."""
        total = self.run(runner, "combos")
        is_common = _find_common_orbits(total)[self.orbits]
        return self.masks[is_common], total[self.orbits[is_common]]


def _find_common_orbits(total: Accumulator) -> Any:
    """Return whether each orbit of `total` is not rare."""
    return total.total_weight > _MIN_RELATIVE_WEIGHT * total.total_weight.mean()


def select_combo_sampler(sampler: Sampler, seat: int, masks: Array) -> ComboSampler | None:
    """Return a sampler of the combos `masks` of `seat`, if it is faster than a sample for each."""
    if select_cartesian_sampler(sampler, _TYPICAL_COMBO_COUNT) is None:
        return None
    request = sampler.request
    masks = np.sort(masks)
    _, _, orbits, orbit_sizes = np.unique_all(find_source_masks(request, masks))
    hand_size = request.game.hand
    weights = HandWeights(hand_size, masks, orbit_sizes.min() / orbit_sizes[orbits])
    hands = list(request.hands)
    hands[seat] = hands[seat]._replace(
        cards=UNKNOWN_BYTE * hand_size, range=Range(weights, request.game)
    )
    request = request.replace_cards(hands, request.board, request.dead)
    sampler = Sampler(request, sampler.sink, sampler.config)
    cartesian_sampler = select_cartesian_sampler(sampler, _TYPICAL_COMBO_COUNT)
    if cartesian_sampler is None:
        return None
    return ComboSampler(cartesian_sampler, seat, masks, orbits)
