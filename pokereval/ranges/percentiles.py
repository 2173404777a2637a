"""Percentages of starting hands, which are ordered by their equity against random hands."""

__lazy_modules__ = ["pokereval.kernels.suit_orbits"]

from functools import cache

import numpy as np

from .. import package_data
from ..cards.combos import Array, list_rank_multisets
from ..errors import PokerError
from ..games import Game
from ..kernels.suit_orbits import mark_orbits
from .tree import Percent

ORDERED_GAMES = ("holdem", "short-deck", "omaha", "omaha-hi-lo", "omaha5", "omaha5-hi-lo")
HEADS_UP_SUFFIX = "-heads-up"
ORDERING_SUFFIXES = {"default": "", "heads-up": HEADS_UP_SUFFIX}
"""The suffix of each stored ordering's name. The default is against three random hands."""


def get_ordering_name(game: Game) -> str:
    """Return the item of `ORDERED_GAMES` whose ordering `game` uses, or raise if there is none."""
    if game.hand == 2 and game.board:
        return "holdem" if game.deck == 52 else "short-deck"
    if game.hand not in (4, 5) or game.deck != 52 or not game.board:
        raise PokerError(
            f"{game.name} has no ordering of starting hands, so a percentage is undefined"
        )
    name = "omaha" if game.hand == 4 else "omaha5"
    return name if game.low_part is None else f"{name}-hi-lo"


@cache
def _load_ordering(name: str) -> tuple[Array, Array]:
    """Return the canonical hands, the best first, and the number of hands before each one."""
    ordering = package_data.read_array(f"ordering-{name}")
    return ordering["mask"].copy(), np.append(0, ordering["count"].cumsum(dtype=np.int64))


def find_boundaries(counts_before: Array, hand_count: int, percent: Percent) -> list[int]:
    """Return the index in `counts_before` that is nearest to each limit of `percent`."""
    return [int(np.abs(counts_before - hand_count * limit / 100).argmin()) for limit in percent]


def tabulate_percent(percent: Percent, game: Game, ordering_suffix: str = "") -> Array:
    """Return whether each hand is in `percent`, by rank multiset and by suit assignment.

    Each limit of `percent` moves to the nearest boundary between two orbits of suit permutation.
    """
    masks, counts_before = _load_ordering(get_ordering_name(game) + ordering_suffix)
    start, stop = find_boundaries(counts_before, counts_before[-1], percent)
    matches = np.zeros((len(list_rank_multisets(game.hand)), 4**game.hand), bool)
    mark_orbits(masks[start:stop], matches)
    return matches
