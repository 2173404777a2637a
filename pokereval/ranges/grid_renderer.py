"""Renders the 13 x 13 grid: for a terminal, for a notebook, and on matplotlib axes.

Each renderer takes `values`, with an item for each of `CELL_NAMES` and NaN for an empty cell, and
`scale`, the two values that have the lightest and the darkest colour.
"""

from collections.abc import Sequence
from itertools import batched
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..display import Table
from ..plots import Scale, compute_colours, draw_heat_map
from .grid import CELL_NAMES


def render_text_grid(labels: Sequence[str], values: Array, scale: Scale, has_colour: bool) -> str:
    """Return the grid as text. Any colours are from the 6 x 6 x 6 cube of a 256-colour terminal."""
    if not has_colour:
        return Table((), np.reshape(labels, (13, 13)).tolist()).render_text()
    colour_codes = 16 + np.round(np.divide(compute_colours(values, scale), 51)) @ [36, 6, 1]
    width = max(map(len, labels)) + 1
    cells = []
    for label, value, background, foreground in zip(labels, values, *colour_codes.astype(int)):
        style = "2" if np.isnan(value) else f"48;5;{background};38;5;{foreground}"
        cells.append(f"\x1b[{style}m{label:<{width}}\x1b[0m")
    return "\n".join(map("".join, batched(cells, 13, strict=True)))


def render_html_grid(labels: Sequence[str], values: Array, scale: Scale) -> str:
    """Return the grid as an HTML table. An empty cell shows its name in place of its label."""
    colours = np.array(compute_colours(values, scale)).tolist()
    cells = [
        f'<td style="padding:3px;text-align:center;background:rgb{tuple(background)};'
        f'color:rgb{tuple(foreground)}">{name if np.isnan(value) else label}</td>'
        for name, label, value, background, foreground in zip(CELL_NAMES, labels, values, *colours)
    ]
    rows = "".join(f"<tr>{''.join(row)}</tr>" for row in batched(cells, 13, strict=True))
    return f'<table style="font-family:monospace">{rows}</table>'


def draw_grid(axes: Any, values: Array, scale: Scale | None = None, decimals: int = 1) -> None:
    """Draw the grid on `axes`. By default, `scale` is the minimum and the maximum of `values`."""
    labels = [
        name if np.isnan(value) else f"{name}\n{value:.{decimals}f}"
        for name, value in zip(CELL_NAMES, values)
    ]
    draw_heat_map(axes, values.reshape(13, 13), labels, scale)


def draw_matchups(axes: Any, names: Sequence[str], percents: Array, title: str) -> None:
    """Draw the equity of each of the hands `names` against each, on matplotlib `axes`."""
    image = axes.imshow(percents, cmap="RdBu", vmin=0, vmax=100)
    axes.set_xticks(range(len(names)), names, rotation=90, size=5.5)
    axes.set_yticks(range(len(names)), names, size=5.5)
    axes.tick_params(length=0, labeltop=True, labelright=True)
    axes.set(title=title, xlabel="opponent", ylabel="hand")
    axes.figure.colorbar(image, shrink=0.4, label="equity of the hand, %")
