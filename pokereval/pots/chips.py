"""Parsing of money amounts, and the division of stakes into a main pot and side pots."""

__lazy_modules__ = ["pokereval.deals.stakes", "pokereval.kernels.payouts"]

from collections.abc import Callable
from decimal import Context, Decimal, InvalidOperation, getcontext, setcontext
from functools import wraps
from operator import index
from typing import Any

from ..cards import has_bit
from ..containers import is_collection, read_list
from ..deals.stakes import Stakes
from ..errors import PokerError, format_value, is_blank, validate_float
from ..kernels.payouts import find_min_stake, return_uncalled_bets, take_pot

type Money = int | Decimal

_MAX_DIGITS = 18
_AMOUNT_LIMIT = 10**_MAX_DIGITS
_MIN_EXPONENT = -9
_CENT_EXPONENT = -2
_EXACT_CONTEXT = Context(prec=60, Emin=-999, Emax=999, clamp=0, traps=[InvalidOperation])
"""It has enough digits for any sum of valid amounts, so no result is rounded."""


def use_exact_decimals[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Decorate `function` so that the caller's decimal context cannot change its result."""

    @wraps(function)
    def call_in_exact_context(*args: P.args, **kwargs: P.kwargs) -> R:
        # This takes a third of the time of localcontext, which copies the context.
        caller_context = getcontext()
        setcontext(_EXACT_CONTEXT)
        try:
            return function(*args, **kwargs)
        finally:
            setcontext(caller_context)

    return call_in_exact_context


def _get_exponent(amount: Decimal) -> int:
    return int(amount.as_tuple().exponent)


def read_money(value: Any, label: str) -> Money:
    """Return `value` as an exact amount. A float counts as the decimal that it prints as."""
    if type(value) is int and 0 <= value < _AMOUNT_LIMIT:
        return value
    is_text = isinstance(value, str)
    if is_text and "," in value:
        raise PokerError(
            f"{label} cannot have a comma in it, as {format_value(value)} has; write digits and at "
            "most a decimal point"
        )
    try:
        has_index = hasattr(value, "__index__")
        is_integer = has_index or (is_text and value.strip().isdigit())
        # int() would truncate a scalar array of floats, which index() rejects.
        amount = Decimal(index(value) if has_index else str(value).strip(), _EXACT_CONTEXT)
        is_in_range = (
            amount >= 0
            and amount.adjusted() < _MAX_DIGITS
            and _get_exponent(amount) >= _MIN_EXPONENT
        )
        if is_in_range and not isinstance(value, bool):
            return int(amount) if is_integer else amount
    except InvalidOperation, ValueError, TypeError:
        pass
    hint = "; round it, or use Decimal" if isinstance(value, float) else ""
    raise PokerError(
        f"{label} must be an amount from 0 to 1e18, with at most 9 decimal places, not "
        f"{format_value(value)}{hint}"
    )


def read_amount(value: Any, label: str) -> float:
    """Return `value` as a float, for expected values, which need no whole chips."""
    if type(value) in (int, float) and 0 <= value < 1e18:
        return float(value)
    if isinstance(value, str):
        value = read_money(value, label)
    return validate_float(value, label, 0, 1e18)


def validate_dead_money_has_stakes(stakes: Any, dead_money: Any) -> None:
    if stakes is None and dead_money is not None:
        raise PokerError("dead_money needs stakes=, which gives each seat's chips in the pot")


def make_short_ante_error(seat: int) -> PokerError:
    return PokerError(
        f"seat {seat + 1} has no stake and less dead_money than another seat, so it is all in for "
        "part of an ante and cannot win all of the others; add each seat's ante to its stake"
    )


def _read_per_seat(values: Any, label: str, seat_count: int) -> list[Any]:
    items = read_list(values, label, 1000)
    if len(items) != seat_count:
        raise PokerError(f"there are {seat_count} seats, but {label} has length {len(items)}")
    return items


def read_contributions(
    stakes: Any,
    dead_money: Any,
    live_seats: list[int],
    seat_count: int,
    read_value: Callable[[Any, str], Any],
) -> list[Any]:
    """Return each seat's stake, followed by the amounts in `dead_money`.

    `dead_money` is None, a total, or an amount for each seat.
    """
    amounts = [read_value(item, "a stake") for item in _read_per_seat(stakes, "stakes", seat_count)]
    if is_blank(dead_money):
        return amounts
    if not is_collection(dead_money):
        return [*amounts, read_value(dead_money, "dead_money")]
    antes = [
        read_value(0 if is_blank(item) else item, "dead_money")
        for item in _read_per_seat(dead_money, "dead_money", seat_count)
    ]
    for seat in live_seats:
        if not amounts[seat] and 0 < antes[seat] < max(antes):
            raise make_short_ante_error(seat)
    return amounts + antes


def read_chip_counts(
    stakes: Any, dead_money: Any, chip: Any, live_seats: list[int], seat_count: int
) -> tuple[list[int], int, Money]:
    """Return each stake and the total dead money as counts of chips, and the value of a chip.

    By default a chip is 1 if every amount is an integer. Otherwise it is 0.01, or the finest
    nonzero decimal place of any amount.
    """
    amounts = read_contributions(stakes, dead_money, live_seats, seat_count, read_money)
    has_decimals = Decimal in map(type, amounts)
    chip_value: Money = 1
    if chip is not None:
        chip_value = read_money(chip, "chip")
        if not chip_value:
            raise PokerError("chip must be more than 0")
    elif has_decimals:
        exponents = [
            _get_exponent(amount.normalize()) for amount in amounts if type(amount) is Decimal
        ]
        chip_value = Decimal(1).scaleb(min(_CENT_EXPONENT, *exponents))
    if has_decimals or chip_value != 1:
        amounts = [_count_chips(amount, chip_value) for amount in amounts]
    if has_decimals:
        chip_value = Decimal(chip_value)
    return amounts[:seat_count], sum(amounts[seat_count:]), chip_value


def _count_chips(amount: Money, chip_value: Money) -> int:
    chip_count, remainder = divmod(amount, chip_value)
    if remainder:
        raise PokerError(f"the amount {amount} is not a whole number of chips of {chip_value}")
    return int(chip_count)


def build_side_pots[N: (int, float)](
    stakes: list[N], dead_money: N, live_seats: list[int]
) -> tuple[list[N], list[tuple[N, list[int]]]]:
    """Return each seat's uncalled bet, and the main pot followed by the side pots.

    A pot is its amount and the live seats that contest it. `dead_money` goes into the main pot.
    """
    stakes = stakes.copy()
    uncalled_bets = [0 * dead_money] * len(stakes)
    seat_mask = sum([1 << seat for seat in live_seats])
    return_uncalled_bets(stakes, seat_mask, uncalled_bets)
    pots = []
    while seat_mask:
        amount, next_mask = take_pot(stakes, seat_mask, find_min_stake(stakes, seat_mask))
        if amount or dead_money:
            seats = [seat for seat in live_seats if has_bit(seat_mask, seat)]
            pots.append((amount + dead_money, seats))
        dead_money *= 0
        seat_mask = next_mask
    return uncalled_bets, pots


def build_stakes(amounts: list[float], live_seats: list[int], seat_count: int) -> Stakes:
    """Return the contested pots and each seat's certain payout, for an equity calculation.

    `amounts` has each seat's stake, followed by the dead money.
    """
    dead_total = sum(amounts[seat_count:], 0.0)
    certain_payouts, pots = build_side_pots(amounts[:seat_count], dead_total, live_seats)
    if pots and len(pots[-1][1]) == 1:
        amount, (only_seat,) = pots.pop()
        certain_payouts[only_seat] += amount
    contested_pots = [(amount, tuple(map(live_seats.index, seats))) for amount, seats in pots]
    total = sum([amount for amount, _ in pots])
    return Stakes(tuple(live_seats), tuple(contested_pots), tuple(certain_payouts), total)
