"""Declare games, in which each seat calls high, low or both, and contests only what it called."""

from typing import Any

from ..containers import read_list
from ..errors import PokerError, format_count, look_up_name
from ..games import Game, Part
from ..kernels.award import CARDS_SPEAK, Declarations

_HIGH = 0
_LOW = 1
"""The two sides of the pot, as indices."""
_SIDES_BY_CALL = {
    "high": [_HIGH],
    "hi": [_HIGH],
    "low": [_LOW],
    "lo": [_LOW],
    "both": [_HIGH, _LOW],
}
_FAILED_BOTH_BLOCKS = {"remove": 0, "block": 1}
"""By the argument `both`: whether a seat that calls both and fails still beats weaker hands."""


def get_player_mask(live_index: int, game: Game) -> int:
    """Return the mask of the players that belong to the live seat at `live_index`."""
    return ((1 << game.entries) - 1) << (game.entries * live_index)


def _get_side_name(part: Part) -> str:
    """Return the word with which a seat may call `part`, such as "red", "27" or "spades"."""
    if not isinstance(part.goal, str):
        return str(part.goal)
    return part.values or part.suit or part.ranking


def read_declarations(
    game: Game, declare: Any, both: Any, live_seats: list[int], seat_count: int
) -> Declarations:
    """Parse the arguments `declare`, which has a call for every seat at the table, and `both`."""
    failed_both_blocks = look_up_name(both, _FAILED_BOTH_BLOCKS, "ruling for a failed both")
    if declare is None:
        return CARDS_SPEAK
    part_indices = [index for index, part in enumerate(game.parts) if not part.scoop]
    if len(part_indices) < 2 or game.need:
        raise PokerError(f"{game.name} has no high and low sides to declare")
    low_part = part_indices[1] if game.low_part is None else game.low_part
    part_indices.remove(low_part)
    high_part = part_indices[0]

    calls = read_list(declare, "declare", seat_count)
    if len(calls) != seat_count:
        raise PokerError(
            f"there are {seat_count} seats but {format_count(len(calls), 'declaration')}"
        )
    sides_by_call = _SIDES_BY_CALL
    high_name = _get_side_name(game.parts[high_part])
    low_name = _get_side_name(game.parts[low_part])
    if high_name != low_name:
        sides_by_call = {high_name: [_HIGH], low_name: [_LOW]} | _SIDES_BY_CALL
    caller_masks = [0, 0]
    for live_index, seat in enumerate(live_seats):
        call = calls[seat]
        if type(call) is int:
            call = str(call)
        for side in look_up_name(call, sides_by_call, "declaration"):
            caller_masks[side] |= get_player_mask(live_index, game)
    high_mask, low_mask = caller_masks
    return Declarations(high_mask, low_mask, high_part, low_part, game.entries, failed_both_blocks)
