"""Sequential Monte Carlo (SMC), for ranges that overlap too much for rejection sampling.

A *particle* is a partial deal, and a *population* is a set of particles. Each step extends random
*parents* by the hand of one more range, and the legal results are their *children*. Systematic
resampling (Kitagawa, 1996) then selects the next parents from the children. As in an auxiliary
particle filter (Pitt and Shephard, 1999), it looks ahead: it favours particles whose cards the
later ranges do not need. A defensive mixture (Hesterberg, 1995) limits the harm when that estimate
is wrong.

Weighted by the population's weight, the particles give unbiased estimates at any population size.
Particles share ancestors, so only whole populations are independent.
"""

from typing import NamedTuple

import numpy as np

from ..deal_spec import DealSpec
from ..native import find_lowest_bit
from ..records import Array2D, Floats
from ..toolchain.decorators import helper, kernel
from .sampler import FRACTION_ONE, RangeTables, draw_fraction, find_range_hand, scale_fraction

_MAX_PARTICLES_LOG2 = 12
MAX_PARTICLES = 1 << _MAX_PARTICLES_LOG2
_MAX_PROPOSALS_PER_PARTICLE = 2000
"""After this many proposals, a step continues with fewer children."""
_DEFENSIVE_FRACTION = 0.08
"""The share of the resampling probability that follows each of the target and uniform weights."""
# The rows of `Population.weights`: a particle's importance weight, its importance weight if every
# range were uniform, and its probability of being resampled.
_TARGET, _UNIFORM, _PROBABILITY = range(3)


class Population(NamedTuple):
    """One generation of particles."""

    hands: Array2D[np.int64]
    """A row for each particle: the packed hand of each range, then the mask of all their cards."""
    weights: Array2D[np.float64]


def create_population(particle_count: int, range_count: int) -> Population:
    """Return equally weighted particles that have no hands."""
    hands = np.zeros((particle_count, range_count + 1), np.int64)
    return Population(hands, np.ones((3, particle_count)))


@helper
def _set_resampling_probabilities(
    children: Population, child_count: int, availability: Floats, defensive_fraction: float
) -> float:
    """Normalize the weights of `children`, and return the sum that their target weights had.

    A particle's probability is proportional to its target weight times the `availability` of its
    cards. The target and uniform weights are each mixed in at `defensive_fraction`, which keeps
    particles with a low weight or an underestimated availability.
    """
    hands, weights = children
    target_sum = uniform_sum = lookahead_sum = 0.0
    for i in range(child_count):
        used_mask = hands[i, -1]
        lookahead_weight = weights[_TARGET, i]
        while used_mask:
            lookahead_weight *= availability[find_lowest_bit(used_mask)]
            used_mask &= used_mask - 1
        weights[_PROBABILITY, i] = lookahead_weight
        target_sum += weights[_TARGET, i]
        uniform_sum += weights[_UNIFORM, i]
        lookahead_sum += lookahead_weight
    for i in range(child_count):
        weights[_TARGET, i] /= target_sum
        weights[_UNIFORM, i] /= uniform_sum
        weights[_PROBABILITY, i] *= (1 - 2 * defensive_fraction) / lookahead_sum
        weights[_PROBABILITY, i] += defensive_fraction * (
            weights[_TARGET, i] + weights[_UNIFORM, i]
        )
    return target_sum


@helper
def _resample_systematic(
    children: Population, child_count: int, offset_fraction: int, parents: Population
) -> None:
    """Replace `parents` with the children at equal steps through their cumulative probability."""
    hands, weights = children
    particle_count = len(hands)
    child = 0
    cumulative = weights[_PROBABILITY, 0]
    for i in range(particle_count):
        threshold = i + offset_fraction / FRACTION_ONE
        while cumulative * particle_count < threshold and child < child_count - 1:
            child += 1
            cumulative += weights[_PROBABILITY, child]
        for column in range(hands.shape[1]):
            parents.hands[i, column] = hands[child, column]
        for row in (_TARGET, _UNIFORM):
            parents.weights[row, i] = weights[row, child] / weights[_PROBABILITY, child]


@kernel
def propagate_particles(
    spec: DealSpec,
    tables: RangeTables,
    availability: Array2D[np.float64],
    rng_state: np.uint64,
    parents: Population,
    children: Population,
    log_weight: Floats,
) -> int:
    """Extend the empty `parents` to equally weighted legal deals. Return the proposal count.

    `availability[i, card]` is the probability that no range after the ith holds `card`. `children`
    is scratch memory. The logarithm of the population's weight is added to `log_weight[0]`, which
    becomes minus infinity if a step finds no legal child.
    """
    particle_count = len(parents.hands)
    range_count = spec.ranges.count
    known_mask = ~spec.layout.unseen_mask
    total_proposal_count = 0
    for range_index in range(range_count):
        child_count = proposal_count = 0
        while proposal_count < _MAX_PROPOSALS_PER_PARTICLE * particle_count:
            rng_state, fraction = draw_fraction(rng_state)
            parent = np.uint64(scale_fraction(fraction, particle_count, _MAX_PARTICLES_LOG2 + 1))
            rng_state, fraction = draw_fraction(rng_state)
            rng_state, entry_index, hand, hand_mask = find_range_hand(
                spec, tables, range_index, fraction, rng_state
            )
            parent_mask = parents.hands[parent, range_count]
            if (hand_mask & (parent_mask | known_mask)) == 0:
                # Stopping at one extra success, which is not counted, makes the rate unbiased.
                if child_count == particle_count:
                    break
                for i in range(range_index):
                    children.hands[child_count, i] = parents.hands[parent, i]
                children.hands[child_count, range_index] = hand
                children.hands[child_count, range_count] = parent_mask | hand_mask
                entry = tables.entries[entry_index]
                children.weights[_TARGET, child_count] = (
                    parents.weights[_TARGET, parent] * entry.weight / entry.proposal_weight
                )
                children.weights[_UNIFORM, child_count] = (
                    parents.weights[_UNIFORM, parent] / entry.proposal_weight
                )
                child_count += 1
            proposal_count += 1
        total_proposal_count += proposal_count
        if not child_count:
            log_weight[0] = -np.inf
            break
        defensive_fraction = _DEFENSIVE_FRACTION if range_index < range_count - 1 else 0.0
        target_sum = _set_resampling_probabilities(
            children, child_count, availability[range_index], defensive_fraction
        )
        log_weight[0] += np.log(target_sum / proposal_count)
        rng_state, fraction = draw_fraction(rng_state)
        _resample_systematic(children, child_count, fraction, parents)
    return total_proposal_count
