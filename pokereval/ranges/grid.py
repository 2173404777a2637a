"""The 13 x 13 grid of two-card hand classes, and the compact text of a two-card range.

Cells are in row-major order from the aces down, with the suited hands above the diagonal.
"""

from collections.abc import Iterator
from itertools import groupby
from math import comb, isnan

import numpy as np

from ..cards import ACE, JOKER, RANKS, format_cards, make_mask, parse_known_cards, unpack_cards
from ..cards.combos import Array
from ..cards.suits import canonicalize_masks
from ..games import Game
from .card_lists import has_grid, normalize_word
from .holdem import COMBOS, HIGH_RANKS, IS_SUITED, LOW_RANKS
from .tree import format_weight


def _format_cell_name(row: int, column: int) -> str:
    ranks = RANKS[ACE - min(row, column)] + RANKS[ACE - max(row, column)]
    if row == column:
        return ranks
    return ranks + ("s" if row < column else "o")


CELL_NAMES = [_format_cell_name(*divmod(cell, 13)) for cell in range(169)]
_ROWS, _COLUMNS = ACE - np.where(IS_SUITED, [HIGH_RANKS, LOW_RANKS], [LOW_RANKS, HIGH_RANKS])
CELLS = 13 * _ROWS + _COLUMNS
"""The cell of each of `COMBOS`."""
_CELL_SIZES = np.bincount(CELLS)
_CELL_NAMES_BY_SPELLING = {
    ranks + name[2:].upper(): name for name in CELL_NAMES for ranks in (name[:2], name[1::-1])
}


def get_class_name(hand: str, game: Game) -> str:
    """Return the name of the orbit of `hand` under suit permutation.

    That is a name such as AKs for two cards, and otherwise the canonical hand.
    """
    spelling = normalize_word(str(hand))
    if has_grid(game) and spelling in _CELL_NAMES_BY_SPELLING:
        return _CELL_NAMES_BY_SPELLING[spelling]
    cards = parse_known_cards(hand, "the hand")
    if len(set(cards)) < len(cards) or not cards or max(cards) >= JOKER:
        return format_cards(cards)
    if len(cards) == 2 and has_grid(game):
        return CELL_NAMES[int(CELLS[min(cards) + comb(max(cards), 2)])]
    canonical_mask = canonicalize_masks(np.array([make_mask(cards)])).item()
    return format_cards(unpack_cards(canonical_mask)[::-1])


def compute_cell_weights(weights: Array) -> Array:
    """Return the mean of `weights` in each cell, with NaN for a cell that has no weight."""
    means = np.bincount(CELLS, weights) / _CELL_SIZES
    return np.where(means > 0, means, np.nan)


def _format_cell_label(name: str, weight: float) -> str:
    if isnan(weight):
        return "."
    if weight == 1:
        return name
    percent = max(round(100 * weight), 1)
    return f"{name}:{min(percent, 99) if weight < 1 else percent}"


def format_cell_labels(cell_weights: Array) -> list[str]:
    """Return each cell's name, with its percentage unless that is 100, or a dot if it is empty."""
    return list(map(_format_cell_label, CELL_NAMES, cell_weights))


def _merge_spans(cells: range, cell_weights: list[float]) -> Iterator[tuple[str, float]]:
    """Yield the text and the weight of each run of equal weights among descending `cells`."""
    for weight, run in groupby(cells, cell_weights.__getitem__):
        if not weight:
            continue
        first, *later_cells = run
        if not later_cells:
            yield CELL_NAMES[first], weight
        elif first == cells[0]:
            yield f"{CELL_NAMES[later_cells[-1]]}+", weight
        else:
            yield f"{CELL_NAMES[first]}-{CELL_NAMES[later_cells[-1]]}", weight


def format_weights(weights: Array) -> str:
    """Return compact range text for `weights`: spans of uniform cells, and then single combos."""
    min_weights = np.ones(169)
    max_weights = np.zeros(169)
    np.minimum.at(min_weights, CELLS, weights)
    np.maximum.at(max_weights, CELLS, weights)
    is_uniform = min_weights == max_weights
    cell_weights = np.where(is_uniform, min_weights, 0).tolist()
    diagonal = range(0, 169, 14)
    suited_rows = [range(pair + 1, 13 * row + 13) for row, pair in enumerate(diagonal)]
    offsuit_columns = [range(pair + 13, 169, 13) for pair in diagonal]
    terms = [
        term
        for cells in (diagonal, *suited_rows, *offsuit_columns)
        for term in _merge_spans(cells, cell_weights)
    ]
    for combo in np.flatnonzero(~is_uniform[CELLS] & (weights > 0))[::-1]:
        terms.append((format_cards(COMBOS[combo, ::-1]), float(weights[combo])))
    return ",".join(
        hands if weight == 1 else f"{hands}:{format_weight(weight)}" for hands, weight in terms
    )
