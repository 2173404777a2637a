"""Which hole cards and board positions may combine into a hand: a game's `use` field."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from .._native import ffi, lib
from ..errors import PokerError, format_value
from .rankings import Ranking
from .wilds import Wilds

if TYPE_CHECKING:
    from .._native import Plan

type Positions = tuple[int, ...]
"""Board positions. They count from 0 in code, and from 1 in text."""


class Use(NamedTuple):
    """A hand of `hole_count` hole cards, completed from the group of board `positions`."""

    hole_count: int | None
    """None allows any mix of hole cards and board cards."""
    positions: Positions


HOLE_CARDS_ONLY = (Use(None, ()),)


def parse_positions(text: str, board_size: int, label: str) -> Positions:
    """Parse a list such as "1-5-3", or a span such as "6..10"."""
    if span := re.fullmatch(r"\s*([0-9]{1,2})\s*\.\.\s*([0-9]{1,2})\s*", text):
        numbers = list(range(int(span[1]), int(span[2]) + 1))
    else:
        tokens = re.findall(r"[^-\s]+", text)
        numbers = [int(token) if re.fullmatch("[0-9]{1,2}", token) else 0 for token in tokens]
    positions = tuple(number - 1 for number in numbers)
    distinct_valid_positions = set(range(board_size)).intersection(positions)
    if not positions or len(distinct_valid_positions) < len(positions):
        raise PokerError(
            f"{label}: {format_value(text.strip())} must list different board positions, such as "
            f"1-2-5 or 1..5, and the board has {board_size}"
        )
    return positions


def parse_uses(text: str, board_size: int) -> tuple[Use, ...]:
    """Parse "any", "2", "hand", or clauses such as "2: 1-2-5, 3..5; 3: 1-2"."""
    if text.strip().lower() == "hand":
        return HOLE_CARDS_ONLY
    uses = []
    for clause in text.lower().split(";"):
        count_text, _, groups = map(str.strip, clause.partition(":"))
        if not re.fullmatch(r"any|[0-5]", count_text):
            raise PokerError(
                f'use: {format_value(clause)} must start with "any" or a number up to 5'
            )
        hole_count = None if count_text == "any" else int(count_text)
        for group in groups.split(","):
            positions = parse_positions(group, board_size, "use") if groups else range(board_size)
            uses.append(Use(hole_count, tuple(positions)))
    if len(uses) > lib.PE_MAX_USES:
        raise PokerError(f"use: the limit is {lib.PE_MAX_USES} groups")
    return tuple(uses)


def format_extended_uses(uses: Iterable[Use], new_position: int) -> str:
    """Return the text of `uses`, with `new_position` added to every group."""
    clauses = []
    for hole_count, positions in uses:
        group = "-".join(str(position + 1) for position in (*positions, new_position))
        clauses.append(f"{'any' if hole_count is None else hole_count}: {group}")
    return "; ".join(clauses)


@lru_cache(maxsize=1024)
def build_plan(
    ranking: Ranking,
    uses: tuple[Use, ...],
    wilds: Wilds,
    deck_mask: int,
    min_strength: int = 0,
    min_card_count: int = 0,
) -> Plan:
    """Return the struct from which the C evaluator scores a hand. See `PePlan` in csrc/api.h."""
    use_structs = [
        (lib.PE_ANY_MIX if hole_count is None else hole_count, len(positions), positions)
        for hole_count, positions in uses
    ]
    return ffi.new(
        "PePlan *",
        {
            "deck_mask": deck_mask,
            "wild_mask": wilds.wild_mask,
            "bug_mask": wilds.bug_mask,
            "table_id": ranking.table,
            "min_strength": min_strength,
            "min_card_count": min_card_count,
            "use_count": len(uses),
            "uses": use_structs,
        },
    )
