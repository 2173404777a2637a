"""Several ranges on one 13 x 13 grid, as a solver shows the actions of a strategy."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..cards import CardsLike, format_cards
from ..errors import PokerError, format_value, prefix_errors
from ..games import GameLike
from ..games.board import read_face_up_cards
from ..plots import COLOURS, EMPTY_COLOUR, add_legend, create_figure, set_title
from .card_lists import has_grid
from .grid import CELL_NAMES, CELLS
from .holdem import COMBOS
from .range import Range

_WEIGHT_TOLERANCE = 0.02
"""Solvers round each weight, so those of a combo may add up to slightly more than 1."""


def plot_ranges(
    ranges: Mapping[str, Any],
    game: GameLike | None = None,
    *,
    board: CardsLike = None,
    title: str = "",
) -> Any:
    """Return a matplotlib Figure of one grid, with a colour for each of the named `ranges`.

    A cell is divided by the weights of its combos, which must add up to at most 1.

    >>> figure = pe.plot_ranges({"raise": "TT+,AQ+,A5s:0.5", "call": "22-99,A5s:0.5"})
    """
    if not isinstance(ranges, Mapping) or not 0 < len(ranges) <= len(COLOURS):
        raise PokerError(
            f"ranges must map 1 to {len(COLOURS)} names to ranges, not {format_value(ranges)}"
        )
    weights = []
    for name, spec in ranges.items():
        with prefix_errors(f"the range {format_value(name)}"):
            hands = Range(spec, game, board=board)
            if not has_grid(hands.game):
                raise PokerError("only a two-card range has a grid")
        weights.append(hands.weights)
    combo_totals = np.sum(weights, axis=0)
    if combo_totals.max() > 1 + _WEIGHT_TOLERANCE:
        combo = combo_totals.argmax()
        names = [format_value(name) for name, row in zip(ranges, weights) if row[combo]]
        raise PokerError(
            f"{format_cards(COMBOS[combo, ::-1])} has a total weight of {combo_totals[combo]:g} in "
            f"{' and '.join(names)}, but a combo's actions add up to at most 1; subtract one range "
            "from another, as in call - raise"
        )
    live_weights = Range("random", hands.game, board=board).weights
    board_text = format_cards(read_face_up_cards(hands.game, board), " ")
    noun = "live hands" if board_text else "hands"
    cell_sizes = np.maximum(np.bincount(CELLS, live_weights), 1)

    figure = create_figure(height=7.8)
    axes = figure.subplots()
    rows, columns = np.divmod(np.arange(len(CELL_NAMES)), 13)
    axes.barh(rows, 1, 1, columns, color=EMPTY_COLOUR)
    left_edges = columns.astype(float)
    for name, row, colour in zip(ranges, weights, COLOURS):
        widths = np.bincount(CELLS, row) / cell_sizes
        label = f"{name}: {row.sum() / live_weights.sum():.1%} of {noun}"
        axes.barh(rows, widths, 1, left_edges, color=colour, label=label)
        left_edges += widths
    axes.barh(rows, 1, 1, columns, fill=False, edgecolor="white")
    for row, column, name in zip(rows, columns, CELL_NAMES):
        axes.text(column + 0.5, row, name, ha="center", va="center", size=9)
    axes.set(xlim=(0, 13), ylim=(12.5, -0.5), aspect="equal")
    axes.set_axis_off()
    add_legend(figure, axes.containers[1:-1])
    set_title(figure, f"{title}\non {board_text}".strip() if board_text else str(title))
    return figure
