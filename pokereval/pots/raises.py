"""The minimum and the maximum legal bet or raise."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..containers import read_list
from ..errors import PokerError, look_up_name, validate_int
from .chips import Money, read_money, use_exact_decimals

_STRUCTURES = {
    "fixed-limit": "fixed",
    "fixed": "fixed",
    "pot-limit": "pot",
    "pot": "pot",
    "no-limit": "no",
    "no": "no",
    "limit": "fixed",
}
_MAX_FIXED_LIMIT_BETS = 4
"""The cap on one round of fixed limit, including the first bet."""
_MAX_EARLIER_BETS = 100


class RaiseLimits(NamedTuple):
    """The minimum and the maximum total to bet, or to raise to, in this round."""

    least: Money
    most: Money | None
    """It is None in no limit, if the stack is not given."""


@use_exact_decimals
def raise_limits(
    structure: str,
    big_blind: Money,
    *,
    bet: Money = 0,
    last_raise: Money | None = None,
    pot: Money | None = None,
    put_in: Money = 0,
    stack: Money | None = None,
    betting_round: int = 1,
    bring_in: Money = 0,
    earlier_bets: Sequence[Money] | None = None,
) -> RaiseLimits | None:
    """Return what a player to whom the betting is open may raise to, or None if no raise is legal.

    `bet` is the total to be matched in this round, of which the player has `put_in` some, with
    `stack` behind. `last_raise` is the size of this round's last full bet or raise. `pot` is every
    chip in play, this round's included; it bounds a raise only in pot limit.

    Fixed limit goes up in steps of `big_blind` (in stud, the small bet), doubles from
    `betting_round` 3 and stops at four bets. A `bring_in`, or an all-in of under half a step, is
    completed to a full bet; a larger all-in counts as a bet. The bets before `bet` are taken to be
    whole steps, unless `earlier_bets` lists their totals, a big blind included.

    >>> pe.raise_limits("pot", 2, bet=2, pot=3)
    RaiseLimits(least=4, most=7)
    """
    structure = look_up_name(structure, _STRUCTURES, "betting structure")
    big_blind = read_money(big_blind, "big_blind")
    bet = read_money(bet, "bet")
    put_in = read_money(put_in, "put_in")
    bring_in = read_money(bring_in, "bring_in")
    last_raise = None if last_raise is None else read_money(last_raise, "last_raise")
    pot = None if pot is None else read_money(pot, "pot")
    stack = None if stack is None else read_money(stack, "stack")
    betting_round = validate_int(betting_round, "betting_round", 1, 10)
    if not big_blind or put_in > bet:
        raise PokerError("big_blind must be more than 0, and put_in no more than bet")
    if pot is not None and pot < bet and bet > big_blind:  # A big blind may be all in for less.
        raise PokerError("pot cannot be less than bet: it includes this round's chips")

    if structure == "fixed":
        if bring_in and (betting_round > 1 or bring_in >= big_blind):
            raise PokerError("bring_in must be less than big_blind, and only in betting_round 1")
        step = big_blind if betting_round <= 2 else 2 * big_blind
        if last_raise and last_raise != step:
            raise PokerError(
                f"a full raise in this round of fixed limit is {step}, not {last_raise}: "
                "leave out last_raise, and list the totals before a short all-in as earlier_bets"
            )
        min_total = _find_fixed_limit_total(step, bet, bring_in, earlier_bets)
        if min_total is None:
            return None
        max_total = min_total
    else:
        if bring_in or earlier_bets is not None:
            raise PokerError("bring_in and earlier_bets apply only to fixed limit")
        if last_raise is None and bet > big_blind:
            raise PokerError("state last_raise: the size of this round's last full bet or raise")
        if last_raise and last_raise > max(bet, big_blind):
            raise PokerError("last_raise cannot be more than bet: both are of this round")
        min_total = bet + max(last_raise or 0, big_blind)
        max_total = None
        if structure == "pot":
            if pot is None:
                raise PokerError("pot limit needs pot: every chip in play")
            call_amount = bet - put_in
            max_total = max(bet + pot + call_amount, min_total)

    if stack is not None:
        all_in_total = put_in + stack
        if all_in_total <= bet:
            return None
        min_total = min(min_total, all_in_total)
        max_total = all_in_total if max_total is None else min(max_total, all_in_total)
    return RaiseLimits(min_total, max_total)


def _find_fixed_limit_total(
    step: Money, bet: Money, bring_in: Money, earlier_bets: Sequence[Money] | None
) -> Money | None:
    """Return one `step` above the last total that counts as a bet, or None if betting is capped."""
    totals = []
    if earlier_bets is not None:
        items = read_list(earlier_bets, "earlier_bets", _MAX_EARLIER_BETS)
        totals = [read_money(item, "each of earlier_bets") for item in items]
    if not totals:
        totals = [
            step * count for count in range(1, _MAX_FIXED_LIMIT_BETS + 1) if step * count < bet
        ]
    elif not all(0 < after - before <= step for before, after in pairwise([0, *totals, bet])):
        raise PokerError(f"earlier_bets must rise from 0 to bet, by at most {step} at a time")
    bet_count = 0
    last_full_total: Money = 0
    for total in [*totals, bet]:
        if total > bring_in and 2 * (total - last_full_total) >= step:
            bet_count += 1
            last_full_total = total
    return last_full_total + step if bet_count < _MAX_FIXED_LIMIT_BETS else None
