"""Tournament equity by the Independent Chip Model, which is the Malmuth-Harville model.

Each finishing place goes to one of the remaining players, with a probability proportional to its
stack.
"""

__lazy_modules__ = ["pokereval.pots.chips"]

import struct
import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Any, cast

from ..containers import read_list, validate_alignment
from ..errors import PokerError
from ..kernels.icm import MAX_PLAYERS, IcmWorkspace, compute_expected_prizes
from .chips import read_amount


class _ThreadState(threading.local):
    """Each thread's workspace. Unpacking its result is faster than creating an array."""

    def __init__(self) -> None:
        workspace = IcmWorkspace.create()
        self.buffers = workspace, memoryview(cast(Any, workspace)["expected_prizes"])


_THREAD_STATE = _ThreadState()


@cache
def _get_float_struct(float_count: int) -> struct.Struct:
    return struct.Struct(f"{float_count}d")


def _solve_live_stacks(stacks: Any, prizes: Any) -> tuple[float, ...] | None:
    """Return the expected prizes, or None unless the kernel accepts the two lists."""
    amounts = stacks + prizes
    for amount in amounts:
        if type(amount) is not int and type(amount) is not float:
            return None
    try:
        packed = _get_float_struct(len(amounts)).pack(*amounts)
    except struct.error:  # An integer overflows a float.
        return None
    workspace, expected_prizes = _THREAD_STATE.buffers
    player_count = len(stacks)
    if not compute_expected_prizes(workspace, packed, player_count):
        return None
    return _get_float_struct(player_count).unpack_from(expected_prizes)


def read_amounts(values: Any, label: str, item_label: str) -> list[float]:
    return [read_amount(value, item_label) for value in read_list(values, label, MAX_PLAYERS)]


def read_prizes(prizes: Any) -> list[float]:
    amounts = read_amounts(prizes, "prizes", "a prize")
    if not amounts:
        raise PokerError("icm needs at least one prize")
    for place, (prize, next_prize) in enumerate(pairwise(amounts), 1):
        if next_prize > prize:
            raise PokerError(
                f"prizes run from first place down and cannot rise, but place {place} pays "
                f"{prize:g} and place {place + 1} pays {next_prize:g}; check their order, and "
                "write no comma inside a number"
            )
    return amounts


def _read_starting_stacks(starting_stacks: Any, stacks: list[float]) -> list[float]:
    amounts = read_amounts(starting_stacks, "starting_stacks", "a starting stack")
    if len(amounts) != len(stacks):
        raise PokerError(
            f"stacks has length {len(stacks)}, but starting_stacks has length {len(amounts)}"
        )
    for player, (amount, stack) in enumerate(zip(amounts, stacks), 1):
        if stack and not amount:
            raise PokerError(f"player {player} has a stack of {stack:g}, but a starting stack of 0")
    return amounts


def _pay_eliminated_players(starting_stacks: list[float], prizes: list[float]) -> list[float]:
    """Return the prize of each of the players who are eliminated in one hand.

    A larger starting stack takes an earlier item of `prizes`, and equal stacks share theirs. A
    starting stack of 0 is one that is not known.
    """
    prizes_by_stack = defaultdict(list)
    for stack, prize in zip(sorted(starting_stacks, reverse=True), chain(prizes, repeat(0.0))):
        prizes_by_stack[stack].append(prize)
    if len(set(prizes_by_stack.get(0, ()))) > 1:
        raise PokerError(
            f"{len(prizes_by_stack[0])} players have no chips, and their places pay different "
            "prizes; give starting_stacks, which has every stack at the start of the hand"
        )
    mean_prizes = {stack: sum(tied) / len(tied) for stack, tied in prizes_by_stack.items()}
    return [mean_prizes[stack] for stack in starting_stacks]


def icm(
    stacks: Iterable[Any], prizes: Iterable[Any], *, starting_stacks: Iterable[Any] | None = None
) -> tuple[float, ...]:
    """Return each player's expected prize in a tournament, by the Independent Chip Model.

    `prizes` start with first place. Players with no chips take the last places, in the order of
    their `starting_stacks`, which are the stacks at the start of the hand.

    >>> [round(value, 3) for value in pe.icm([5000, 3000, 2000], prizes=[50, 30, 20])]
    [38.393, 32.75, 28.857]
    """
    # Fast path: the kernel validates lists of numbers.
    has_only_lists = type(stacks) is list and type(prizes) is list and starting_stacks is None
    if has_only_lists and (values := _solve_live_stacks(stacks, prizes)):
        return values
    final_stacks = read_amounts(stacks, "stacks", "a stack")
    prizes = read_prizes(prizes)
    live_stacks = list(filter(None, final_stacks))
    live_count = len(live_stacks)
    if not live_stacks:
        raise PokerError("icm needs a player who has chips")
    values = _solve_live_stacks(live_stacks, prizes)
    if values is None:
        raise PokerError(
            "a stack is under a trillionth of another; write 0 for an eliminated player"
        )
    if starting_stacks is None:
        starting_stacks = final_stacks
    else:
        validate_alignment(stacks=stacks, starting_stacks=starting_stacks)
        starting_stacks = _read_starting_stacks(starting_stacks, final_stacks)
    if live_count == len(final_stacks):
        return values
    live_prizes = iter(values)
    eliminated_stacks = [start for start, stack in zip(starting_stacks, final_stacks) if not stack]
    eliminated_prizes = iter(_pay_eliminated_players(eliminated_stacks, prizes[live_count:]))
    return tuple(next(live_prizes if stack else eliminated_prizes) for stack in final_stacks)
