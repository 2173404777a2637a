"""Prize equity: the mean, over the outcomes of an all-in, of its value by ICM and in bounties."""

from functools import lru_cache
from itertools import zip_longest
from math import isclose

import numpy as np

from ..cards.combos import Array
from ..deals.stakes import Stakes, Tournament
from ..errors import PokerError
from ..execution.runner import Runner
from ..pots.icm import icm
from .outcomes import OutcomeSums
from .shares import SeatValues


@lru_cache(maxsize=256)
def _compute_icm(tournament: Tournament, payouts: SeatValues) -> tuple[float, ...]:
    """Return the prizes after `payouts`. The cache serves a breakdown, whose outcomes repeat."""
    stacks = list(map(sum, zip_longest(tournament.chips_behind, payouts, fillvalue=0)))
    if not isclose(sum(stacks), sum(tournament.starting_stacks)):
        raise PokerError("prize equity needs a winner for every pot, but nobody may qualify")
    return icm(stacks, tournament.prizes, starting_stacks=tournament.starting_stacks)


def _compute_variances(probabilities: Array, values: Array) -> Array:
    variances: Array = probabilities @ (values - probabilities @ values) ** 2
    return variances


def compute_prize_equity(
    stakes: Stakes, outcomes: OutcomeSums, payout_errors: SeatValues
) -> tuple[Array, Array]:
    """Return each player's expected prize money, and its standard error.

    The error assumes the effective sample size that `payout_errors` imply for the payouts.
    """
    assert stakes.tournament is not None
    all_payouts = list(outcomes)
    sums = np.array(list(outcomes.values()))
    probabilities = sums[:, 0]
    prizes = np.array(
        [
            _compute_icm(stakes.tournament, payouts)
            for payouts in Runner(progress=None).iterate_items(all_payouts, "outcomes")
        ]
    )
    prizes[:, stakes.live_seats] += sums[:, 1:] / probabilities[:, None]
    errors = np.zeros(prizes.shape[1])
    if any(payout_errors):
        payout_variance = _compute_variances(probabilities, np.array(all_payouts, float)).sum()
        inverse_sample_size = np.square(payout_errors).sum() / (payout_variance or 1)
        errors = np.sqrt(_compute_variances(probabilities, prizes) * inverse_sample_size)
    return probabilities @ prizes, errors
