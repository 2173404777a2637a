"""Validation of the stacks, prizes and bounties of an all-in in a tournament."""

from math import isclose
from typing import Any

from ..containers import is_collection
from ..deals.stakes import Stakes, Tournament
from ..errors import PokerError, format_count
from .chips import read_amount, read_contributions
from .icm import read_amounts, read_prizes

_RELATIVE_TOLERANCE = 1e-12


def read_starting_stacks(starting_stacks: Any, prizes: Any, seat_count: int) -> list[float]:
    """Return the stack of every player left, of whom the first `seat_count` are the seats."""
    if starting_stacks is None or prizes is None:
        raise PokerError(
            "prize equity needs starting_stacks=, which has the stack of every player left, and "
            "prizes=, which run from first place down"
        )
    stacks = read_amounts(starting_stacks, "starting_stacks", "a starting stack")
    if len(stacks) < seat_count:
        raise PokerError(
            f"there are {seat_count} seats, but starting_stacks has length {len(stacks)}"
        )
    if 0 in stacks:
        raise PokerError(
            f"player {stacks.index(0) + 1} has a starting stack of 0; list only the players left"
        )
    return stacks


def _read_bounties(bounties: Any, seat_count: int, player_count: int) -> list[float]:
    """Return each seat's bounty from one amount for all, or one for each seat or player."""
    if not is_collection(bounties):
        return [read_amount(0 if bounties is None else bounties, "bounties")] * seat_count
    amounts = read_amounts(bounties, "bounties", "a bounty")
    if len(amounts) not in (seat_count, player_count):
        raise PokerError(
            f"bounties has length {len(amounts)}, but there are {seat_count} seats and "
            f"{format_count(player_count, 'starting stack')}"
        )
    return amounts


def _list_antes(contributions: list[float], seat_count: int) -> list[float]:
    """Return each seat's dead money, from `contributions`: the stakes, and then the dead money."""
    antes = contributions[seat_count:]
    if len(antes) == seat_count:
        return antes
    if any(antes):
        raise PokerError(
            "with starting_stacks, dead_money needs an amount for each seat, since it comes out of "
            "their stacks"
        )
    return [0.0] * seat_count


def list_all_in_stakes(
    stacks: list[float], dead_money: Any, live_seats: list[int], seat_count: int
) -> list[float]:
    """Return the stakes if each live seat is all in, and each folded one has bet nothing."""
    contributions = read_contributions(stacks[:seat_count], dead_money, [], seat_count, read_amount)
    return [
        max(stacks[seat] - ante, 0) if seat in live_seats else 0
        for seat, ante in enumerate(_list_antes(contributions, seat_count))
    ]


def _compute_chips_behind(
    stacks: list[float], contributions: list[float], live_seats: list[int], seat_count: int
) -> list[float]:
    """Return each player's stack less its `contributions`."""
    stakes = contributions[:seat_count]
    antes = _list_antes(contributions, seat_count)
    chips_behind = stacks.copy()
    for seat, (stack, stake, ante) in enumerate(zip(stacks, stakes, antes)):
        is_all_in = isclose(stack, stake + ante, rel_tol=_RELATIVE_TOLERANCE)
        chips_behind[seat] = 0.0 if is_all_in else stack - stake - ante
        description = f"seat {seat + 1} has put in {stake + ante:,.15g} of its {stack:,.15g} chips"
        if chips_behind[seat] < 0:
            raise PokerError(f"{description}; a stake cannot exceed the starting stack")
        if is_all_in and seat not in live_seats:
            raise PokerError(f"{description}, so it cannot have folded")
        if not is_all_in and seat in live_seats and stake < max(stakes):
            raise PokerError(
                f"{description}, so it has neither called {max(stakes):,.15g} nor gone all in; a "
                "stake includes the seat's blind"
            )
    return chips_behind


def attach_tournament(
    pots: Stakes, contributions: list[float], stacks: list[float], prizes: Any, bounties: Any
) -> Stakes:
    """Return `pots`, which `contributions` made, with the tournament of the other arguments."""
    live_seats = list(pots.live_seats)
    seat_count = len(pots.uncontested_payouts)
    chips_behind = _compute_chips_behind(stacks, contributions, live_seats, seat_count)
    bounties = _read_bounties(bounties, seat_count, len(stacks))
    bounties_at_risk = [
        0.0 if chips_behind[seat] or pots.uncontested_payouts[seat] else bounties[seat]
        for seat in live_seats
    ]
    tournament = Tournament(
        tuple(stacks), tuple(chips_behind), tuple(read_prizes(prizes)), tuple(bounties_at_risk)
    )
    return pots._replace(tournament=tournament)
