"""Building the tables from which kernels draw the hands of ranges, and selecting their method.

Each range gets a cumulative distribution and a guide table, for inverse-transform sampling. The
seats' hands are combined by rejection sampling, whose acceptance rate a pilot run measures. If that
rate is too low, they come from sequential Monte Carlo (SMC) instead.

A range's *entries* are the rows of its table. A small range is *listed*: an entry is one hand. In a
large range, an entry is one offset of a `Block`, which is added to a uniformly drawn base. A
card's *availability* is the estimated probability that no other range holds it.
"""

__lazy_modules__ = [
    "pokereval.deals.card_contention",
    "pokereval.kernels.sampled.smc",
    "pokereval.ranges",
]

from enum import Enum
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .. import costs
from ..cards import DECK_SIZE, JOKER
from ..cards.combos import Array, pack_masks
from ..errors import PokerError
from ..kernels.deal_spec import DealSpec, RangeEntry
from ..kernels.records import fill_record
from ..kernels.sampled.sampler import FRACTION_ONE, REJECTED, RangeTables, generate_proposals
from ..kernels.sampled.smc import MAX_PARTICLES, create_population, propagate_particles
from ..ranges import Range
from .candidates import NoLegalDealError, list_live_hands
from .card_contention import compute_availability, estimate_hold_odds, is_provably_infeasible
from .request import Request

MAX_LISTED_HANDS = 300_000
"""The size of the largest range that gets an entry for each hand."""
_REPRESENTATIVE_HAND_COUNT = 5000
_DEFENSIVE_FRACTION = 0.1
"""The weight of the part of a proposal that ignores availability, whose estimate may be wrong."""
_MIN_PILOT_ACCEPTANCES = 10
_PILOT_RNG_STATE = np.uint64(0)
NO_RANGES = RangeTables(np.zeros(1, RangeEntry.dtype), np.zeros(1, np.int64))


class HandSource(Enum):
    """The method that gives the seats with ranges their hands."""

    REJECTION = "rejection sampling"
    SMC = "sequential Monte Carlo"


class Particles(NamedTuple):
    """The result of one run of SMC: equally weighted legal deals of the ranges."""

    hands: Array
    """The final `Population.hands`."""
    log_weight: float
    """The logarithm of the population's weight, which is minus infinity if it found no deal."""
    estimated_seconds: float


class RangeSampler(NamedTuple):
    """The tables and the method for drawing the hands of all the ranges of a request."""

    deal_spec: DealSpec
    tables: RangeTables
    acceptance_rate: float = 1
    seconds: float = 0
    """The estimated time to find one legal tuple of hands."""
    source: HandSource = HandSource.REJECTION
    availability: Any = None
    """For SMC, the array that `propagate_particles` takes."""

    def sample_masks(self, proposal_count: int, rng_state: np.uint64) -> Array:
        """Make `proposal_count` proposals, and return the card mask of each accepted one."""
        masks = np.empty(proposal_count, np.int64)
        generate_proposals(self.deal_spec, self.tables, rng_state, masks)
        return np.compress(masks != REJECTED, masks)

    def run_smc(self, particle_count: int, rng_state: np.uint64) -> Particles:
        range_count = len(self.availability)
        parents = create_population(particle_count, range_count)
        children = create_population(particle_count, range_count)
        log_weight = np.zeros(1)
        proposal_count = propagate_particles(
            self.deal_spec, self.tables, self.availability, rng_state, parents, children, log_weight
        )
        seconds = proposal_count * costs.HAND_PROPOSAL_SECONDS
        seconds += particle_count * range_count * costs.PARTICLE_STEP_SECONDS
        return Particles(parents.hands, log_weight[0], seconds)


def _pack_hands(hands: Array) -> Array:
    """Return each row of cards as an integer, with one byte for each card."""
    padded = np.zeros((len(hands), 8), np.uint8)
    padded[:, : hands.shape[1]] = hands
    return padded.view("<i8").ravel()


class _RangeEntries:
    """The entries of one range. In a listed range, each offset is a hand and the base is zero."""

    def __init__(self, hand_range: Range, unseen_mask: int) -> None:
        if len(hand_range) <= MAX_LISTED_HANDS:
            self.blocks = [list_live_hands(hand_range, unseen_mask)]
        else:
            self.blocks = hand_range.form.blocks
        self.is_listed = not self.blocks[0].bases.any()
        self.bases, self.offsets, self.weights = map(np.concatenate, zip(*self.blocks))

    def write_entries(self, entries: Array, base_start: int, proposal_weights: Array) -> bool:
        """Fill the `RangeEntry` array `entries`, and return whether they are equally likely."""
        entries["offset"] = _pack_hands(self.offsets)
        entries["weight"] = self.weights
        entries["proposal_weight"] = proposal_weights
        if self.is_listed:
            entries["mask"] = pack_masks(self.offsets)
            if (proposal_weights == proposal_weights[0]).all():
                return True
            cumulative = proposal_weights.cumsum()
        else:
            entry_counts = [len(block.offsets) for block in self.blocks]
            base_counts = np.array([len(block.bases) for block in self.blocks])
            base_starts = base_start + base_counts.cumsum() - base_counts
            entries["base_count"] = base_counts.repeat(entry_counts)
            entries["base_start"] = base_starts.repeat(entry_counts)
            cumulative = (proposal_weights * entries["base_count"]).cumsum()
        cumulative = cumulative / cumulative[-1]
        entries["cumulative"] = cumulative * FRACTION_ONE
        entries["guide"] = cumulative.searchsorted(np.arange(len(entries)) / len(entries), "right")
        return False

    def select_representative_hands(self) -> tuple[Array, Array]:
        """Return a systematic sample of the hands as rows of cards, and their weights."""
        if self.is_listed:
            step = len(self.offsets) // _REPRESENTATIVE_HAND_COUNT + 1
            return self.offsets[::step], self.weights[::step]
        indices = np.arange(_REPRESENTATIVE_HAND_COUNT // len(self.blocks) + 1)
        hands = []
        hand_weights = []
        for bases, offsets, weights in self.blocks:
            offset_indices = indices % len(offsets)
            hands.append(bases[indices * len(bases) // len(indices)] + offsets[offset_indices])
            hand_weights.append(weights[offset_indices] * len(bases) * len(offsets))
        return np.concatenate(hands), np.concatenate(hand_weights)

    def build_proposal(self, availability: Array) -> Array:
        """Return proposal weights, tilted towards hands whose cards have a high `availability`."""
        target = self.weights / self.weights.sum()
        tilted = target * availability[self.offsets].prod(axis=1) if self.is_listed else target
        defensive = _DEFENSIVE_FRACTION * (target + 1 / len(target)) / 2
        proposal_weights: Array = tilted / tilted.sum() + defensive
        return proposal_weights


def _build_tables(
    spec: DealSpec, ranges: list[_RangeEntries], proposals: list[Array]
) -> RangeTables:
    """Return the tables that draw `ranges` with the weights `proposals`, and update `spec`."""
    entry_starts = np.cumsum([0, *map(len, proposals)])
    entries = np.zeros(entry_starts[-1], RangeEntry.dtype)
    base_start = 0
    nonuniform_mask = 0
    for index, seat_range in enumerate(ranges):
        seat_entries = entries[entry_starts[index] : entry_starts[index + 1]]
        if not seat_range.write_entries(seat_entries, base_start, proposals[index]):
            nonuniform_mask |= 1 << index
        base_start += len(seat_range.bases)
    fill_record(
        spec, {"ranges": {"entry_starts": entry_starts, "nonuniform_mask": nonuniform_mask}}
    )
    bases = [_pack_hands(seat_range.bases) for seat_range in ranges]
    return RangeTables(entries, np.concatenate(bases))


def _build_smc_sampler(spec: DealSpec, ranges: list[_RangeEntries]) -> RangeSampler | None:
    """Return a sampler that uses SMC, or None if even the largest population finds no deal."""
    hands, weights = zip(*map(_RangeEntries.select_representative_hands, ranges))
    hold_odds = estimate_hold_odds(list(hands), list(weights))
    availability = compute_availability(hold_odds.sum(axis=0) - hold_odds)
    proposals = list(map(_RangeEntries.build_proposal, ranges, availability))
    # Row i is the sum of the odds of the ranges after the ith.
    later_odds = np.pad(hold_odds[::-1].cumsum(axis=0)[-2::-1], [(0, 1), (0, DECK_SIZE - JOKER)])
    sampler = RangeSampler(
        spec,
        _build_tables(spec, ranges, proposals),
        source=HandSource.SMC,
        availability=compute_availability(later_odds),
    )
    fill_record(spec, {"ranges": {"uses_smc": True}})
    for particle_count in (MAX_PARTICLES // 64, MAX_PARTICLES // 8, MAX_PARTICLES):
        particles = sampler.run_smc(particle_count, _PILOT_RNG_STATE)
        if particles.log_weight > -inf:
            return sampler._replace(seconds=particles.estimated_seconds / particle_count)
    return None


def build_range_sampler(
    request: Request, spec: DealSpec, min_acceptance_rate: float = 0
) -> RangeSampler:
    """Return the sampler of the ranges of `request`, and fill in `spec.ranges`.

    It uses SMC if rejection sampling accepts less than `min_acceptance_rate` of its proposals. The
    default of 0 rules out SMC, whose deals are not independent of each other.
    """
    range_by_seat = {
        seat: hand.range for seat, hand in enumerate(request.hands) if hand.range is not None
    }
    if not range_by_seat:
        return RangeSampler(spec, NO_RANGES)
    # SMC loses the fewest particles if the narrowest range is dealt first.
    seats = sorted(range_by_seat, key=lambda seat: len(range_by_seat[seat]))
    ranges = [_RangeEntries(range_by_seat[seat], request.unseen_mask) for seat in seats]
    sizes = [range_by_seat[seat].form.size for seat in seats]
    fields = {"count": len(seats), "seats": seats, "hand_sizes": sizes, "card_count": sum(sizes)}
    fill_record(spec, {"ranges": fields})
    tables = _build_tables(spec, ranges, [seat_range.weights for seat_range in ranges])

    pilot_sizes = [1000, 50_000, 2_500_000]
    if min_acceptance_rate:
        pilot_sizes = [500, int(_MIN_PILOT_ACCEPTANCES / min_acceptance_rate)]
    for proposal_count in pilot_sizes:
        masks = RangeSampler(spec, tables).sample_masks(proposal_count, _PILOT_RNG_STATE)
        if len(masks) >= _MIN_PILOT_ACCEPTANCES:
            break
    acceptance_rate = len(masks) / proposal_count
    if acceptance_rate < min_acceptance_rate:
        if sampler := _build_smc_sampler(spec, ranges):
            return sampler
    elif acceptance_rate:
        seconds = len(ranges) * costs.HAND_PROPOSAL_SECONDS * proposal_count / len(masks)
        return RangeSampler(spec, tables, acceptance_rate, seconds)

    listed_hands = [seat_range.offsets for seat_range in ranges if seat_range.is_listed]
    if is_provably_infeasible(listed_hands):
        raise NoLegalDealError
    raise PokerError(
        "the ranges in hands overlap so much that legal deals are too rare to sample, if any "
        "exist: millions of attempts found none; widen a range, or remove a seat"
    )
