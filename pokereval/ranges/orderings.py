"""The argument `ordering` of `Range`, which decides the hands that a percentage names."""

from collections.abc import Callable
from functools import partial
from math import comb
from typing import Any

import numpy as np

from ..cards.combos import COMBO_COUNT, Array, list_all_masks
from ..containers import read_list
from ..errors import PokerError, look_up_name, prefix_errors
from ..games import Game, format_game_name
from .card_lists import has_complete_hand_ranges
from .forms import MAX_DENSE_SIZE
from .hand_weights import HandWeights
from .matchers import PercentMatcher
from .percentiles import ORDERING_SUFFIXES, find_boundaries
from .tree import Percent

type PercentReader = Callable[[Percent], Any]
"""Returns the matcher of the hands in a percentage."""


def _select_listed_hands(game: Game, positions: Array, percent: Percent) -> HandWeights:
    """Return the hands in `percent`. `positions` has each hand's class from 1 up, or 0 for none."""
    counts_before = np.append(0, np.bincount(positions)[1:].cumsum())
    hand_count = comb(game.deck, game.hand)
    listed_percent = 100 * counts_before[-1] / hand_count
    if percent.stop > round(listed_percent, 1) + 0.05:
        raise PokerError(f"the ordering lists only {listed_percent:.1f}% of the hands")
    start, stop = find_boundaries(counts_before, hand_count, percent)
    is_selected = (positions > start) & (positions <= stop)
    return HandWeights(game.hand, list_all_masks(game.hand), is_selected.astype(float))


def read_ordering(
    ordering: Any, game: Game, compute_weights: Callable[[Any], Array]
) -> PercentReader:
    """Return the reader for a name, or for a list of classes that `compute_weights` can parse."""
    if not has_complete_hand_ranges(game) or game.hand > MAX_DENSE_SIZE:
        raise PokerError(
            f"ordering is for games with two or four hole cards, not {format_game_name(game)}"
        )
    if isinstance(ordering, str):
        hint = f"choose from {', '.join(ORDERING_SUFFIXES)}, or list the classes, best first"
        suffix = look_up_name(ordering, ORDERING_SUFFIXES, "ordering", hint=hint)
        return partial(PercentMatcher, game=game, ordering_suffix=suffix)
    positions = np.zeros(comb(52, game.hand), np.int64)
    for position, hands in enumerate(read_list(ordering, "ordering", COMBO_COUNT), 1):
        with prefix_errors(f"item {position} of ordering"):
            positions[(compute_weights(hands) > 0) & (positions == 0)] = position
    return partial(_select_listed_hands, game, positions)
