"""Expected prizes in the Malmuth-Harville model, for players who all have chips.

A player's *rate* is its share of the chips. A small field is solved by dynamic programming over
subsets. A large one is an equivalent race: each player finishes at an exponential time with its
rate, and the earliest takes first place.
"""

__lazy_modules__ = ["pokereval.kernels.native"]

import numpy as np

from .native import count_bits, find_lowest_bit
from .records import Floats, Record, declare_array
from .toolchain.decorators import helper, inlined, kernel

MAX_PLAYERS = 10_000
MAX_ENUMERATED_PLAYERS = 11
_MAX_AMOUNT = 1e18
_MIN_STACK_RATIO = 1e-12
_NEGLIGIBLE_EXPONENT = 36
"""A probability below exp(-36) is lost in the rounding of a float."""
_NEGLIGIBLE_PROBABILITY = 1e-20


class IcmWorkspace(Record):
    """Arrays by player, by subset of the players, or by number of finishers."""

    expected_prizes: Floats = declare_array(np.float64, MAX_PLAYERS)
    """The result. The other fields are scratch memory."""
    rates: Floats = declare_array(np.float64, MAX_PLAYERS)
    subset_rates: Floats = declare_array(np.float64, 1 << MAX_ENUMERATED_PLAYERS)
    subset_weights: Floats = declare_array(np.float64, 1 << MAX_ENUMERATED_PLAYERS)
    survivals: Floats = declare_array(np.float64, MAX_PLAYERS)
    """The probability that a player has not finished."""
    count_probabilities: Floats = declare_array(np.float64, 2, MAX_PLAYERS + 3)
    """Two buffers for the distribution of the number of finishers, whose index is that plus 1."""
    ratios: Floats = declare_array(np.float64, MAX_PLAYERS)
    quotients: Floats = declare_array(np.float64, MAX_PLAYERS)
    prize_sums: Floats = declare_array(np.float64, MAX_PLAYERS)


@inlined
def _get_prize(prizes: Floats, index: int) -> float:
    return prizes[index] if 0 <= index < len(prizes) else 0.0


@inlined
def _enumerate_subsets(workspace: IcmWorkspace, prizes: Floats, out: Floats) -> None:
    """Write the expected prizes to `out`, from the probability that each subset remains."""
    rates = workspace.rates
    totals = workspace.subset_rates
    weights = workspace.subset_weights
    full_mask = (1 << len(out)) - 1
    totals[0] = 0
    for player in range(len(out)):
        for mask in range(1 << player):
            totals[np.uint64(mask + (1 << player))] = totals[mask] + rates[player]
    # A subset's weight is its probability over its total rate. Its total is then not needed, and
    # is replaced by that weight times the next prize.
    for mask in range(full_mask, 0, -1):
        placed_mask = full_mask ^ mask
        prize = _get_prize(prizes, count_bits(placed_mask))
        probability = 0.0 if placed_mask else 1.0
        while placed_mask and prize:
            previous_mask = np.uint64(mask | placed_mask & -placed_mask)
            probability += weights[previous_mask] * rates[np.uint64(find_lowest_bit(placed_mask))]
            placed_mask &= placed_mask - 1
        weight = probability / totals[np.uint64(mask)]
        weights[np.uint64(mask)] = weight
        totals[np.uint64(mask)] = weight * prize
    # The subsets with the last player are the upper half, which is then added to the lower half.
    for player in range(len(out) - 1, -1, -1):
        total = 0.0
        for mask in range(1 << player):
            value = totals[np.uint64(mask + (1 << player))]
            total += value
            totals[mask] += value
        out[player] = rates[player] * total


@helper
def _convolve_finishers(workspace: IcmWorkspace, player_count: int) -> tuple[int, int]:
    """Compute the Poisson binomial distribution of the number of finishers.

    Return the inclusive range of its indices that are not negligible, in the buffer
    `player_count % 2` of `count_probabilities`.
    """
    low = high = 1
    workspace.count_probabilities[0, 1] = 1
    for player in range(player_count):
        survival = workspace.survivals[player]
        source = workspace.count_probabilities[player % 2]
        target = workspace.count_probabilities[1 - player % 2]
        high += 1
        source[low - 1] = source[high] = 0
        for offset in range(high - low + 1):
            index = np.uint64(low + offset)
            previous_index = np.uint64(low + offset - 1)
            target[index] = survival * source[index] + (1 - survival) * source[previous_index]
        low += 1 if target[low] < _NEGLIGIBLE_PROBABILITY else 0
        high -= 1 if target[high] < _NEGLIGIBLE_PROBABILITY else 0
    return low, high


@inlined
def _integrate_finish_times(workspace: IcmWorkspace, prizes: Floats, out: Floats) -> None:
    """Write the expected prizes to `out`, by double-exponential quadrature over time.

    At each time, dividing the generating polynomial of the finishers by one player's factor gives
    that of the others. The division is stable from the lowest degree if the player has probably not
    finished, and otherwise from the highest.
    """
    player_count = len(out)
    rates = workspace.rates
    survivals = workspace.survivals
    ratios = workspace.ratios
    quotients = workspace.quotients
    prize_sums = workspace.prize_sums
    probabilities = workspace.count_probabilities[player_count % 2]
    min_rate = 1.0
    for player in range(player_count):
        min_rate = min(min_rate, rates[player])
        out[player] = 0
    # The step resolves the time of the last paid place, whose relative deviation is this small.
    step = min(0.9 / np.sqrt(len(prizes)), 0.2)
    node = -np.log(_NEGLIGIBLE_EXPONENT)
    time = 0.0
    low = 0
    # The loop ends when every player has finished or every paid place is taken.
    while time * min_rate < _NEGLIGIBLE_EXPONENT and low <= len(prizes) + 1:
        time = np.exp(node - np.exp(-node))
        weight = step * time * (1 + np.exp(-node))
        node += step
        for player in range(player_count):
            survival = survivals[player] = np.exp(-time * rates[player])
            ratios[player] = min(survival, 1 - survival) / max(survival, 1 - survival)
            quotients[player] = prize_sums[player] = 0
        low, high = _convolve_finishers(workspace, player_count)
        for offset in range(high - low + 1):
            lower_term = probabilities[low + offset]
            upper_term = probabilities[high - offset]
            lower_prize = _get_prize(prizes, low + offset - 1)
            upper_prize = _get_prize(prizes, high - offset - 2)
            for player in range(player_count):
                is_ascending = survivals[player] > 0.5
                term = lower_term if is_ascending else upper_term
                quotient = quotients[player] = term - ratios[player] * quotients[player]
                prize_sums[player] += quotient * (lower_prize if is_ascending else upper_prize)
        for player in range(player_count):
            density = rates[player] * survivals[player]
            out[player] += weight * density * max(prize_sums[player], 0.0) * (1 + ratios[player])


@kernel
def compute_expected_prizes(workspace: IcmWorkspace, packed: bytes, player_count: int) -> int:
    """Write `expected_prizes` and return 1. `packed` has the stacks and then prizes, as floats.

    Return 0 unless the stacks are positive and within `_MIN_STACK_RATIO` of each other, the prizes
    do not rise, and every count and amount is within its limit.
    """
    amounts = packed.view(np.float64)  # type: ignore[attr-defined]
    stacks = amounts[:player_count]
    prizes = amounts[player_count:]
    if not (0 < player_count <= MAX_PLAYERS and 0 < len(prizes) <= MAX_PLAYERS):
        return 0
    max_prize = _MAX_AMOUNT
    for prize in prizes:
        if not 0 <= prize <= max_prize:
            return 0
        max_prize = prize
    total = max_stack = 0.0
    for stack in stacks:
        if not 0 < stack <= _MAX_AMOUNT:
            return 0
        total += stack
        max_stack = max(max_stack, stack)
    for player in range(player_count):
        if stacks[player] < _MIN_STACK_RATIO * max_stack:
            return 0
        workspace.rates[player] = stacks[player] / total
    out = workspace.expected_prizes[:player_count]
    if player_count <= MAX_ENUMERATED_PLAYERS:
        _enumerate_subsets(workspace, prizes, out)
    else:
        _integrate_finish_times(workspace, prizes[:player_count], out)
    return 1
