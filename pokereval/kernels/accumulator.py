"""The accumulator: the array of weighted sums to which a sink adds scored deals.

It has a row for each seat and a last row of totals. Kernels index it with the column constants
below. Python code uses the named accessors of `Accumulator`.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from ..games import MAX_PARTS
from .records import Floats
from .toolchain.decorators import helper

# The columns of a seat's row. EQUITY sums the seat's share of the pot. The next four sum the weight
# of the deals in which it takes the whole pot, takes any share, takes a quarter or less, and has a
# qualifying low. SUM_SQUARES and SUM_PRODUCTS are second moments over clusters of correlated deals
# (see `sampled.sampler`): of a cluster's equity sum with itself, and with the cluster's weight.
# PART is the first of MAX_PARTS columns, which divide EQUITY by part.
EQUITY, WIN, WIN_OR_TIE, QUARTERED, LOW, SUM_SQUARES, SUM_PRODUCTS, PART = range(8)
EQUITY_COLUMNS = PART + MAX_PARTS
# With stakes, a seat also has its share of the contested chips, with the same second moments.
PAYOUT, PAYOUT_SQUARES, PAYOUT_PRODUCTS, PAYOUT_COLUMNS = range(EQUITY_COLUMNS, EQUITY_COLUMNS + 4)

# The columns of the row of totals. CARRIED is the weight of the deals that nobody wins.
# WEIGHT_SQUARES sums the squared weight of each cluster. The last two sum the weight and the
# squared weight of each pass over the deck, and so give the effective number of passes.
TOTAL_WEIGHT, DEAL_COUNT, CARRIED, WEIGHT_SQUARES, PASS_WEIGHT, PASS_SQUARES = range(6)

HISTOGRAM = PAYOUT_COLUMNS
"""The first column of a histogram, which a sink for scores or for outcomes appends."""

# An outcome is one division of the chips among the seats. In a histogram of outcomes, a column has
# each seat's share and, in the last row, the outcome's weight. That row continues with the number
# of outcomes, and then with the slots of a hash table. A seat's row continues with the weighted sum
# of its bounties in each outcome.
MAX_OUTCOMES = 50_000
_BOUNTY_OFFSET = MAX_OUTCOMES + 1
_OUTCOME_COUNT = HISTOGRAM + MAX_OUTCOMES + 1
_SLOT_COUNT = 1 << 17
OUTCOME_COLUMNS = _OUTCOME_COUNT + 1 + _SLOT_COUNT
_HASH_MULTIPLIER = 0x2545_F491_4F6C_DD1D
_SHARE_SCALE = 1 << 50

_SEATS = slice(-1)
_TOTALS = -1


def _create_accessor(column: int | slice, rows: int | slice) -> Any:
    """Return a property for `rows` of an accumulator, in one `column` or in a slice of columns."""
    index = column, rows

    def get_values(accumulator: Accumulator) -> Any:
        return accumulator.values.T[index]

    def set_values(accumulator: Accumulator, values: Any) -> None:
        accumulator.values.T[index] = values

    return property(get_values, set_values)


class Outcomes(NamedTuple):
    """Divisions of the chips. The first two arrays are by outcome and seat."""

    shares: Floats
    """The share of the contested chips."""
    bounties: Floats
    """The mean of the bounties that are won."""
    weights: Floats


class Accumulator:
    """One accumulator, or a batch of them along a leading axis of `values`.

    An accessor gives an array by seat, or a total. In a batch it gains a last axis, so that the
    seats' sums broadcast against the totals.
    """

    __slots__ = ("values",)

    equity = _create_accessor(EQUITY, _SEATS)
    win = _create_accessor(WIN, _SEATS)
    win_or_tie = _create_accessor(WIN_OR_TIE, _SEATS)
    quartered = _create_accessor(QUARTERED, _SEATS)
    low = _create_accessor(LOW, _SEATS)
    equity_by_part = _create_accessor(slice(PART, EQUITY_COLUMNS), _SEATS)
    payout = _create_accessor(PAYOUT, _SEATS)
    total_weight = _create_accessor(TOTAL_WEIGHT, _TOTALS)
    deal_count = _create_accessor(DEAL_COUNT, _TOTALS)
    carried = _create_accessor(CARRIED, _TOTALS)
    weight_squares = _create_accessor(WEIGHT_SQUARES, _TOTALS)
    pass_weight = _create_accessor(PASS_WEIGHT, _TOTALS)
    pass_squares = _create_accessor(PASS_SQUARES, _TOTALS)
    score_counts = _create_accessor(slice(HISTOGRAM, None), 0)

    def __init__(self, values: Floats) -> None:
        self.values = values

    def __getitem__(self, index: Any) -> Self:
        """Index the leading axis of a batch. `None` makes a batch of one."""
        return type(self)(self.values[index])

    def merge(self, other: Self) -> Self:
        """Return the accumulator of the deals of both `self` and `other`."""
        return type(self)(self.values + other.values)

    __add__ = merge

    def compute_mean(self, probabilities: Floats) -> Accumulator:
        """Return the mixture of a batch, in which each accumulator has one of `probabilities`."""
        mean = Accumulator(np.tensordot(probabilities / self.total_weight, self.values, 1))
        mean.deal_count = self.deal_count.sum()
        return mean

    def scale(self, factor: float) -> None:
        """Multiply the weight of every deal by `factor`. Outcomes are scaled when they are read."""
        has_outcomes = self.values.shape[-1] == OUTCOME_COLUMNS
        self.values[..., : HISTOGRAM if has_outcomes else None] *= factor

    @property
    def scalar_weight(self) -> float:
        """The `total_weight` of a single accumulator, read without creating NumPy objects."""
        return self.values.item(_TOTALS, TOTAL_WEIGHT)

    @property
    def mean_equity(self) -> Floats:
        """Each seat's equity as a fraction of the pot. In a batch, the seat is the last axis."""
        equities: Floats = np.minimum(self.equity / self.total_weight, 1).T
        return equities

    @property
    def outcomes(self) -> Outcomes:
        """The histogram of outcomes. More than `MAX_OUTCOMES` of them mean that it overflowed."""
        outcome_count = int(self.values[_TOTALS, _OUTCOME_COUNT])
        histogram = self.values[:, HISTOGRAM:]
        weights = histogram[_TOTALS, :outcome_count]
        bounty_sums = histogram[_SEATS, _BOUNTY_OFFSET:][:, :outcome_count]
        return Outcomes(
            histogram[_SEATS, :outcome_count].T.copy(),
            (bounty_sums / weights).T,
            weights * (self.total_weight / (weights.sum() or 1)),
        )

    @property
    def effective_cluster_count(self) -> Any:
        """Kish's effective sample size, in clusters of deals."""
        return self.total_weight**2 / self.weight_squares

    def set_single_cluster(self, exchangeable_seats: list[int]) -> None:
        """Set the second moments to those of one cluster that has all the deals."""
        columns = self.values.T
        weight = self.total_weight
        for first_seat in set(exchangeable_seats):
            equity = _sum_exchangeable(self.equity, exchangeable_seats, first_seat)
            columns[SUM_SQUARES, first_seat] = equity**2
            columns[SUM_PRODUCTS, first_seat] = equity * weight
        if len(columns) > PAYOUT:
            columns[PAYOUT_SQUARES] = columns[PAYOUT] ** 2
            columns[PAYOUT_PRODUCTS] = columns[PAYOUT] * weight
        self.weight_squares = weight**2

    def compute_standard_errors(
        self, exchangeable_seats: list[int], of_payouts: bool = False
    ) -> Floats:
        """Return the standard error of each seat's equity, or of its share of the chips.

        This is the variance of a ratio estimator over independent clusters (batch means).
        `exchangeable_seats` has, for each seat, the first seat with which its estimate is pooled.
        """
        # Python's floats are faster than NumPy's scalars.
        columns = self.values.T.tolist() if self.values.ndim == 2 else self.values.T
        sums, squares, products = (
            columns[PAYOUT:PAYOUT_COLUMNS]
            if of_payouts
            else (columns[EQUITY], columns[SUM_SQUARES], columns[SUM_PRODUCTS])
        )
        weight = columns[TOTAL_WEIGHT][_TOTALS]
        weight_squares = columns[WEIGHT_SQUARES][_TOTALS]
        cluster_count = weight**2 / weight_squares
        # An outcome that did not occur in n deck passes may still have a probability of 1 / n.
        min_error = columns[PASS_SQUARES][_TOTALS] / columns[PASS_WEIGHT][_TOTALS] ** 2
        variances = {}
        for seat in set(exchangeable_seats):
            mean = _sum_exchangeable(sums, exchangeable_seats, seat) / weight
            residuals = abs(squares[seat] - 2 * mean * products[seat] + mean**2 * weight_squares)
            corrected = residuals * cluster_count / (abs(cluster_count - 1) + 1e-9)
            pooled_weight = weight * exchangeable_seats.count(seat)
            variances[seat] = corrected / pooled_weight**2 + min_error**2
        errors: Floats = np.minimum(np.sqrt([variances[seat] for seat in exchangeable_seats]), 0.5)
        return errors


class OutcomeAccumulator(Accumulator):
    """An accumulator, or a batch, whose method found the weight of each of a few outcomes."""

    __slots__ = ("_outcomes",)

    def __init__(self, values: Floats, outcomes: Outcomes) -> None:
        self.values = values
        self._outcomes = outcomes

    def __getitem__(self, index: Any) -> Self:
        outcomes = self._outcomes._replace(weights=self._outcomes.weights[index])
        return type(self)(self.values[index], outcomes)

    @property
    def outcomes(self) -> Outcomes:
        return self._outcomes


def _sum_exchangeable(seat_values: Any, exchangeable_seats: list[int], first_seat: int) -> Any:
    return sum(value for value, seat in zip(seat_values, exchangeable_seats) if seat == first_seat)


@helper
def _is_same_outcome(accumulator: Floats, column: int, shares: Floats) -> bool:
    for seat in range(len(shares)):  # noqa: SIM110 - numba has no generator expressions
        if accumulator[seat, column] != shares[seat]:
            return False
    return True


@helper
def count_outcome(accumulator: Floats, shares: Floats, bounties: Floats, weight: float) -> None:
    """Add `weight` to the outcome in which the seats get `shares`, found by linear probing."""
    totals = accumulator[-1]
    slots = totals[_OUTCOME_COUNT + 1 :]
    key = 0
    for share in shares:
        key = (key ^ key >> 29 ^ int(share * _SHARE_SCALE)) * _HASH_MULTIPLIER
    slot = (key >> 40) % _SLOT_COUNT
    while slots[slot] and not _is_same_outcome(accumulator, int(slots[slot]), shares):
        slot = (slot + 1) % _SLOT_COUNT
    if not slots[slot]:
        if totals[_OUTCOME_COUNT] > MAX_OUTCOMES:
            return
        slots[slot] = HISTOGRAM + totals[_OUTCOME_COUNT]
        totals[_OUTCOME_COUNT] += 1
        for seat in range(len(shares)):
            accumulator[seat, int(slots[slot])] = shares[seat]
    column = int(slots[slot])
    totals[column] += weight
    for seat in range(len(bounties)):
        if bounties[seat]:  # A page that is never written takes no memory.
            accumulator[seat, column + _BOUNTY_OFFSET] += weight * bounties[seat]


@helper
def accumulate_heads_up[Weight: (float, Floats)](
    accumulator: Floats, seat: int, beaten: Weight, tied: Weight, total: Weight
) -> None:
    """Add heads-up deals of weight `total`, of which `seat` wins `beaten` and ties `tied`.

    In a call from Python, the weights may be arrays along a third axis of `accumulator`.
    """
    lost = total - beaten - tied
    for row, won in ((seat, beaten), (1 - seat, lost)):
        # This clamps a negative rounding error to 0, for both scalars and arrays.
        wins = (won + abs(won)) / 2
        ties = (tied + abs(tied)) / 2
        accumulator[row, WIN] += wins
        accumulator[row, WIN_OR_TIE] += wins + ties
        accumulator[row, EQUITY] += wins + ties / 2
        accumulator[row, PART] += wins + ties / 2
    accumulator[2, TOTAL_WEIGHT] += total
