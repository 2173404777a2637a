"""Stakes in a batch: reading them, and computing the expected chips of each row."""

__lazy_modules__ = ["pokereval.equities.exact.per_pot", "pokereval.pots.batch_amounts"]

from itertools import zip_longest
from typing import Any

import numpy as np

from ...cards import UNKNOWN, UNKNOWN_BYTE
from ...cards.combos import Array
from ...containers import is_collection, is_masked_array, read_list, validate_sequence
from ...errors import PokerError, is_blank
from ...games import MAX_SEATS
from ...hands.sequences import collect_rows, drop_broadcast_axes, validate_length
from ...kernels.records import make_contiguous
from ...pots.batch_amounts import broadcast_dead_money, validate_antes
from ..exact.per_pot import has_independent_pots, select_seats
from ..job import ExactJob, RowJob
from .solvers import Rows, create_row_job

_NON_AMOUNT_KINDS = "bcmM"
"""NumPy would cast these dtypes to floats: booleans, complex numbers, durations and dates."""


def _replace_blank(value: Any) -> Any:
    return np.nan if is_blank(value) else value


def _read_amounts(values: Any, name: str, blank_value: float) -> Array:
    """Return `values` as an array of floats, with `blank_value` for each blank or masked entry."""
    validate_length(values, name)
    if is_collection(values) and not hasattr(values, "__array__"):
        values = collect_rows(validate_sequence(values, name), name)
        if len(values) and is_collection(values[0]):
            rows = [read_list(row, f"amounts in a row of {name}", MAX_SEATS) for row in values]
            values = list(zip(*zip_longest(*rows)))  # Pads short rows with None.
    try:
        amounts: Array = np.asarray(values)
        shape = amounts.shape
        amounts = drop_broadcast_axes(amounts)
        if amounts.dtype.kind in _NON_AMOUNT_KINDS:
            raise TypeError
        if is_masked_array(values):
            amounts = values.astype(float).filled(np.nan)
        elif amounts.dtype == object:
            amounts = np.frompyfunc(_replace_blank, 1, 1)(amounts)
        amounts = np.asarray(amounts, float)
    except TypeError, ValueError, OverflowError:
        raise PokerError(
            f"{name} must be numbers: one for each seat, or a row of those for each deal"
        ) from None
    is_invalid = np.atleast_2d((amounts < 0) | (amounts > 1e18))
    if is_invalid.any():
        row_label = f"row {np.argwhere(is_invalid)[0, 0]}: " if amounts.ndim == 2 else ""
        raise PokerError(f"{row_label}each amount in {name} must be a number from 0 to 1e+18")
    return np.broadcast_to(np.where(np.isnan(amounts), blank_value, amounts), shape)


def read_stake_rows(stakes: Any, row_count: int, seat_count: int) -> Array:
    """Return the stakes by row and seat, with NaN where a row has no such seat."""
    amounts = _read_amounts(stakes, "stakes", np.nan)
    shape = (row_count, seat_count)
    if not (row_count or amounts.size):
        return np.zeros(shape)
    if amounts.shape not in (shape, shape[1:], (1, seat_count)):
        raise PokerError(f"stakes must have the shape {shape} or {shape[1:]}, not {amounts.shape}")
    return np.broadcast_to(amounts, shape)


def read_dead_money_rows(dead_money: Any, row_count: int, seat_count: int) -> Array:
    """Return the dead money by row, with one column for its total or a column for each seat."""
    amounts = _read_amounts(dead_money, "dead_money", 0)
    return broadcast_dead_money(amounts, row_count, seat_count)


def attach_stakes(rows: Rows, stakes: Array, dead_money: Array) -> Rows:
    """Return `rows` with their part of the batch's `stakes` and `dead_money`, validated.

    Every live seat must have a stake, and none may be all in for part of an ante.
    """
    stakes = stakes[rows.indices]
    dead_money = dead_money[rows.indices]
    is_live = np.zeros(stakes.shape, bool)
    is_live[rows.seat_index] = ~rows.is_absent
    offsets, seats = np.nonzero(is_live & np.isnan(stakes))
    if offsets.size:
        row = rows.indices[offsets[0]]
        raise PokerError(f"row {row}: seat {seats[0] + 1} has a hand but no stake")
    if dead_money.shape[1] > 1:
        validate_antes(dead_money, is_live & (stakes == 0), rows.indices)
    return rows._replace(stakes=stakes, dead_money=dead_money.sum(axis=1))


def _split_pots(rows: Rows) -> tuple[Array, Array, Array]:
    """Return, by row, the template's seats in ascending order of stake, pots, and uncalled chips.

    This vectorizes the side pots of `kernels.payouts`. Pot k may be empty, and is contested by the
    live seats from index k of that order onward. Absent seats are first in the order.
    """
    stakes = np.nan_to_num(rows.stakes)
    seat_index = rows.seat_index
    is_absent = rows.is_absent
    second_highest = np.sort(stakes)[:, -2:-1]
    seat_stakes = stakes[seat_index]
    live_stakes = np.where(is_absent, -1, np.minimum(seat_stakes, second_highest))
    called_stakes = stakes.copy()
    called_stakes[seat_index] = np.where(is_absent, seat_stakes, live_stakes)
    seat_order = np.argsort(live_stakes)
    levels = np.take_along_axis(live_stakes, seat_order, 1)
    if rows.columns.ndim == 2:  # Absent seats take the lowest level, so that pot 0 is the main pot.
        levels = np.maximum(levels, np.take_along_axis(levels, is_absent.sum(axis=1)[:, None], 1))
    # The top pot also takes whatever a folded seat put in above its level.
    caps = np.where(levels == levels[:, -1:], np.inf, levels)
    cumulative_pots = np.minimum(called_stakes[:, None], caps[:, :, None]).sum(axis=2)
    return seat_order, np.diff(cumulative_pots, prepend=0), stakes - called_stakes


def _can_batch_side_pots(job: RowJob) -> bool:
    """Return whether `job` is exact, and any seat's cards can go to another seat or be dead."""
    hands = job.request.hands
    unknown_patterns = {bytes(card == UNKNOWN for card in hand.cards) for hand in hands}
    return (
        isinstance(job, ExactJob)
        and not job.request.ranges
        and len(unknown_patterns) == 1
        and has_independent_pots(job.request)
    )


def _compute_side_pot_equities(rows: Rows, in_pot: Array, seat_order: Array, pot: int) -> Array:
    """Return the equities of `seat_order[:, pot:]` in the rows that `in_pot` selects."""
    request = rows.job.request
    cards = rows.cards[in_pot]
    row_count = len(cards)
    hole_count = len(request.hole_cards.replace(UNKNOWN_BYTE, b""))
    hands = cards[:, :hole_count].reshape(row_count, request.seat_count, -1)
    sorted_hands = np.take_along_axis(hands, seat_order[in_pot, :, None], 1).reshape(row_count, -1)
    # The hands that are not in the pot move to the end, where they are dead cards.
    excluded_count = pot * hands.shape[2]
    side_cards = np.hstack(
        [sorted_hands[:, excluded_count:], cards[:, hole_count:], sorted_hands[:, :excluded_count]]
    )
    job = create_row_job(select_seats(request, range(pot, request.seat_count)), rows.method)
    equities: Array = job.compute_row_stats(rows.indices[in_pot], make_contiguous(side_cards))[0]
    return equities


def compute_payouts(rows: Rows) -> Array:
    """Return the expected chips by row and column. A row of NaN needs a job of its own."""
    seat_order, pots, payouts = _split_pots(rows)
    seat_count = seat_order.shape[1]
    pots[:, 0] += rows.dead_money
    offsets = np.arange(len(pots))[:, None]
    seat_payouts = np.zeros(seat_order.shape)
    if seat_count > 1:  # The last side pot is uncontested.
        seat_payouts[offsets, seat_order[:, -1:]] = pots[:, -1:]
    has_side_pots = pots[:, 1:-1].any(axis=1)
    is_batched = ~has_side_pots | _can_batch_side_pots(rows.job)
    if is_batched.any():
        (equities,) = rows.job.compute_row_stats(rows.indices[is_batched], rows.cards[is_batched])
        seat_payouts[is_batched] += pots[is_batched, :1] * equities
    for pot in range(1, seat_count - 1):
        in_pot = is_batched & (pots[:, pot] > 0)
        if in_pot.any():
            chips = pots[in_pot, pot, None] * _compute_side_pot_equities(
                rows, in_pot, seat_order, pot
            )
            seat_payouts[offsets[in_pot], seat_order[in_pot, pot:]] += chips
    payouts[rows.seat_index] += seat_payouts
    payouts[~is_batched | np.isnan(payouts).any(axis=1)] = np.nan
    return payouts
