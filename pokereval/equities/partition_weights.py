"""The probability of each cell of a partition, such as one combo or one next card.

Random cards block every combo and every board equally, so only the opponents' ranges matter. A
cell's weight is the total weight of the opponents' deals that do not use its cards.
"""

from collections.abc import Iterator, Sequence
from math import exp, prod

import numpy as np

from ..cards.combos import Array, pack_masks
from ..deals.candidates import list_live_hands
from ..deals.deal_spec import build_deal_spec
from ..deals.range_sampler import HandSource, build_range_sampler
from ..deals.request import Request
from ..deals.seats import Hand
from ..execution.seeds import make_rng_state
from ..kernels.sampled.smc import MAX_PARTICLES
from ..ranges.expansion import Block

type WeightedMasks = tuple[Array, Array]
"""Card masks, and the weight of each."""

_MAX_ENUMERATED_DEALS = 2_000_000
"""The maximum number of the opponents' deals to enumerate for a sampled result."""
_MAX_CHUNK_SIZE = 1 << 20
_SAMPLE_SIZE = 100_000
_MIN_ACCEPTANCE_RATE = 0.02


def _enumerate_deals(
    ranges: list[WeightedMasks], masks: Array, weights: Array
) -> Iterator[WeightedMasks]:
    """Yield, in chunks, each of `masks` joined with every legal tuple of hands from `ranges`."""
    if not ranges:
        yield masks, weights
        return
    (hand_masks, hand_weights), *later_ranges = ranges
    step = max(_MAX_CHUNK_SIZE // len(hand_masks), 1)
    for start in range(0, len(masks), step):
        rows, columns = np.nonzero(masks[start : start + step, None] & hand_masks == 0)
        rows += start
        yield from _enumerate_deals(
            later_ranges, masks[rows] | hand_masks[columns], weights[rows] * hand_weights[columns]
        )


def _sample_deals(request: Request, seed: int) -> Iterator[WeightedMasks]:
    """Yield, in chunks, about `_SAMPLE_SIZE` random deals of the ranges of `request`."""
    sampler = build_range_sampler(request, build_deal_spec(request, []), _MIN_ACCEPTANCE_RATE)
    if sampler.source is HandSource.REJECTION:
        proposal_count = int(_SAMPLE_SIZE / sampler.acceptance_rate)
        masks = sampler.sample_masks(proposal_count, make_rng_state(seed, 0))
        yield masks, np.ones(len(masks))
        return
    populations = [
        sampler.run_smc(MAX_PARTICLES, make_rng_state(seed, stream_index))
        for stream_index in range(_SAMPLE_SIZE // MAX_PARTICLES)
    ]
    max_log_weight = max(particles.log_weight for particles in populations)
    for hands, log_weight, _ in populations:
        yield hands[:, -1], np.full(MAX_PARTICLES, exp(log_weight - max_log_weight))


def _sum_disjoint_pairs(ranges: list[Block], cell_masks: Array) -> Array:
    """Return the weight of the deals of two `ranges` that leave each of `cell_masks` free.

    By inclusion-exclusion, that is the sum over each subset of cards of the product of the ranges'
    weights that contain it, negated if it has an odd size. No pair of hands is listed.
    """
    subsets = [_list_subsets(block.offsets) for block in ranges]
    distinct_subsets, subset_ids = np.unique_inverse(np.concatenate(subsets, axis=None))
    signs = 1 - 2 * (np.bitwise_count(distinct_subsets) % 2.0)
    ids_by_range = np.split(subset_ids, [subsets[0].size])
    totals = np.zeros(len(cell_masks))
    for index, cell_mask in enumerate(cell_masks):
        products = signs
        for block, masks, ids in zip(ranges, subsets, ids_by_range):
            live_weights = np.where(masks[-1] & cell_mask, 0, block.weights)
            products = products * np.bincount(ids, np.tile(live_weights, len(masks)), len(signs))
        totals[index] = products.sum()
    return totals.clip(0)


def _list_subsets(hands: Array) -> Array:
    """Return the mask of each subset of each of `hands`, by subset. The last is the whole hand."""
    subsets = np.zeros((1, len(hands)), np.int64)
    for cards in hands.T:
        subsets = np.vstack([subsets, subsets | np.int64(1) << cards])
    return subsets


def compute_unblocked_weights(
    request: Request, opponents: Sequence[Hand], cell_masks: Array, seed: int | None
) -> Array:
    """Return the weight of the deals of `opponents` that leave each of `cell_masks` free.

    The weights are not normalized. If `seed` is given and the deals are many, they are sampled.
    """
    ranges = [hand.range for hand in opponents if hand.range is not None]
    min_fraction = 0.0
    has_many_deals = prod(map(len, ranges)) > _MAX_ENUMERATED_DEALS
    if seed is not None and has_many_deals:
        chunks = _sample_deals(request._replace(hands=tuple(opponents)), seed)
        # A cell that every sampled deal blocks may still be possible, so it gets half a deal.
        min_fraction = 0.5 / _SAMPLE_SIZE
    else:
        blocks = [list_live_hands(hand_range, request.unseen_mask) for hand_range in ranges]
        if len(blocks) == 2 and has_many_deals:
            return _sum_disjoint_pairs(blocks, cell_masks)
        live_hands = [(pack_masks(cards), weights) for _, cards, weights in blocks]
        chunks = _enumerate_deals(live_hands, np.zeros(1, np.int64), np.ones(1))
    totals = np.zeros(len(cell_masks))
    for masks, weights in chunks:
        masks, inverse = np.unique(masks, return_inverse=True)
        weights = np.bincount(inverse, weights)
        totals += [weights @ (masks & cell_mask == 0) for cell_mask in cell_masks]
    return totals.clip(min_fraction * totals.max(initial=0))
