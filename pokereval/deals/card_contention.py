"""Ranges that compete for the same cards: how scarce each card is, and whether any deal exists.

Throughout, `hands_by_seat` has an array for each seat, with a row of cards for each of its hands.
A range has no jokers, so an array by card has the length `JOKER`, which is 52.
"""

import numpy as np

from ..cards import JOKER
from ..cards.combos import Array, pack_masks

_PROPAGATION_ITERATIONS = 30
_MAX_HOLD_ODDS = 1000
_SEARCH_BUDGET = 20_000_000
"""The number of hands that a search may examine."""
_SEARCH_NODE_COST = 2000
"""The overhead for each seat in a node of the search tree, as a number of hands."""
_MAX_DUAL_ITERATIONS = 300
_DUAL_GROWTH_FACTOR = 1.1


def compute_availability(hold_odds: Array) -> Array:
    """Return the probability that no seat holds each card, given the summed odds that one does."""
    return np.asarray(1 / (1 + hold_odds))


def estimate_hold_odds(hands_by_seat: list[Array], weights_by_seat: list[Array]) -> Array:
    """Return, by seat and card, the odds that the seat would hold the card if it were available.

    These are the messages of loopy belief propagation (Pearl, 1988), under the constraint that at
    most one seat holds a card. They affect only a proposal distribution, so errors cause no bias.
    """
    hand_counts = [len(hands) for hands in hands_by_seat]
    hand_sizes = np.repeat([hands.shape[1] for hands in hands_by_seat], hand_counts)
    # For each card of each hand, its index in a flattened array by seat and card.
    flat_indices = np.concatenate(
        [hands.ravel() + np.int64(JOKER * seat) for seat, hands in enumerate(hands_by_seat)]
    )
    hand_starts = hand_sizes.cumsum() - hand_sizes
    seat_starts = np.cumsum(hand_counts) - hand_counts
    prior = np.concatenate(weights_by_seat)
    odds = np.zeros((len(hand_counts), JOKER))
    for _ in range(_PROPAGATION_ITERATIONS):
        availability = compute_availability(odds.sum(axis=0) - odds)
        beliefs = prior * np.multiply.reduceat(availability.ravel()[flat_indices], hand_starts)
        card_sums = np.bincount(flat_indices, beliefs.repeat(hand_sizes), odds.size)
        marginals = card_sums.reshape(odds.shape) / np.add.reduceat(beliefs, seat_starts)[:, None]
        new_odds = marginals / np.maximum(1 - marginals, 1 / _MAX_HOLD_ODDS) / availability
        odds = (odds + np.minimum(new_odds, _MAX_HOLD_ODDS)) / 2  # Damping prevents oscillation.
    return odds


def _has_infeasibility_certificate(hands_by_seat: list[Array]) -> bool:
    """Return whether card weights are found that are a dual certificate that no deal exists.

    Under such weights, the seats' minimum-weight hands sum to more than the deck, which disjoint
    hands cannot. The search is the multiplicative weights method (Arora, Hazan and Kale, 2012).
    """
    weights = np.ones(JOKER)
    for _ in range(min(_MAX_DUAL_ITERATIONS, 2 * _SEARCH_BUDGET // sum(map(len, hands_by_seat)))):
        min_weight_cards = np.concatenate(
            [hands[weights[hands].sum(axis=1).argmin()] for hands in hands_by_seat]
        )
        if weights[min_weight_cards].sum() > 1.001 * weights.sum():  # The margin covers rounding.
            return True
        weights *= _DUAL_GROWTH_FACTOR ** np.bincount(min_weight_cards, minlength=JOKER)
        weights /= weights.max()
    return False


def is_provably_infeasible(hands_by_seat: list[Array]) -> bool:
    """Return True if the seats cannot have disjoint hands, and False if they can or it is unknown.

    A backtracking search comes first. It takes the seat with the fewest hands next, and prunes by
    Hall's condition: the hands of n seats must cover enough cards for n hands.
    """
    if not hands_by_seat:
        return False
    hand_size = min(hands.shape[1] for hands in hands_by_seat)
    budget = _SEARCH_BUDGET

    def prove_infeasible(masks_by_seat: list[Array]) -> bool:
        nonlocal budget
        budget -= sum(len(masks) + _SEARCH_NODE_COST for masks in masks_by_seat)
        if not masks_by_seat or budget < 0:
            return False
        masks_by_seat.sort(key=len)
        covered_mask = 0
        for seat_count, masks in enumerate(masks_by_seat, 1):
            covered_mask |= int(np.bitwise_or.reduce(masks))
            if covered_mask.bit_count() < seat_count * hand_size:
                return True
        return all(
            prove_infeasible([masks[masks & hand_mask == 0] for masks in masks_by_seat[1:]])
            for hand_mask in masks_by_seat[0]
        )

    all_masks = list(map(pack_masks, hands_by_seat))
    return prove_infeasible(all_masks) or _has_infeasibility_certificate(hands_by_seat)
