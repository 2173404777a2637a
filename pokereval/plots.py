"""The colours, and the matplotlib figures, that several results share."""

import io
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np

from .cards import ACE, CARD_NAMES, make_card
from .cards.combos import Array
from .display import import_optional

type Scale = tuple[float, float]
"""The two values that have the lightest and the darkest colour."""

MAX_BARS = 60
COLOURS = ("#f08a7e", "#7fc98f", "#7fb2e5", "#f5c96b", "#c3a1dd", "#7fd4d0", "#c9a88a", "#f2a9d2")
"""The colours of categories, which are light enough for black text."""
EMPTY_COLOUR = "#eeeeee"
CARD_MAP = make_card(np.arange(ACE, -1, -1), np.arange(3, -1, -1)[:, None])
"""The cards in the rows and columns of a picture of the deck."""
_SUIT_SYMBOLS = str.maketrans("cdhs", "♣♦♥♠")
_TITLE_WIDTH = 75
_GRADIENT = np.array([(255, 255, 217), (161, 218, 180), (65, 182, 196), (34, 94, 168)])
# These are levels of grey, so one value serves all three channels.
_EMPTY_BACKGROUND = 238
_EMPTY_FOREGROUND = 150
_BLACK = 0
_WHITE = 255
_WHITE_TEXT_THRESHOLD = 0.78


def compute_colours(values: Array, scale: Scale) -> tuple[Array, Array]:
    """Return the background and the foreground of each of `values`, as rows of RGB values."""
    fractions = (values - scale[0]) / (scale[1] - scale[0] or 1)
    stops = np.linspace(0, 1, len(_GRADIENT))
    backgrounds = np.column_stack([np.interp(fractions, stops, channel) for channel in _GRADIENT.T])
    foregrounds = np.full(backgrounds.shape, _BLACK)
    foregrounds[fractions > _WHITE_TEXT_THRESHOLD] = _WHITE
    backgrounds[np.isnan(values)] = _EMPTY_BACKGROUND
    foregrounds[np.isnan(values)] = _EMPTY_FOREGROUND
    return backgrounds.round().astype(int), foregrounds


def format_card_label(card: int) -> str:
    return CARD_NAMES[card].translate(_SUIT_SYMBOLS)


def _render_png(figure: Any) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()


def create_figure(width: float = 7.5, height: float = 7) -> Any:
    """Return an empty matplotlib Figure of this size in inches, which a notebook displays."""
    figure_class = import_optional("matplotlib.figure", "plot").Figure
    figure = figure_class(figsize=(width, height), layout="constrained")
    # IPython has no formatter for a Figure until pyplot has activated the inline backend.
    figure._repr_png_ = partial(_render_png, figure)
    return figure


def set_title(figure: Any, title: str) -> None:
    """Set the wrapped `title`, in which a $ is text and does not start a formula."""
    figure.suptitle(
        "\n".join(fill(line, _TITLE_WIDTH) for line in title.splitlines()), parse_math=False
    )


def add_legend(figure: Any, handles: Sequence[Any]) -> None:
    """Add a legend of `handles` below the axes. Their labels are text, and not formulas."""
    labels = [handle.get_label() for handle in handles]
    legend = figure.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)


def draw_heat_map(
    axes: Any,
    values: Array,
    labels: Sequence[str],
    scale: Scale | None = None,
    font_size: float = 8,
) -> None:
    """Draw the matrix `values`, with NaN for an empty cell. `labels` are in row-major order.

    By default, `scale` is the minimum and the maximum of `values`.
    """
    scale = scale or (np.nanmin(values), np.nanmax(values))
    backgrounds, foregrounds = compute_colours(values.ravel(), scale)
    axes.imshow(backgrounds.reshape(*values.shape, 3))
    for (row, column), label, colour in zip(np.ndindex(values.shape), labels, foregrounds / 255):
        axes.text(column, row, label, ha="center", va="center", size=font_size, color=colour)
    axes.set_axis_off()


def plot_card_groups(
    groups: Mapping[str, Collection[str]],
    marked_cards: Collection[str],
    unseen_cards: Collection[str],
    title: str,
) -> Any:
    """Return a Figure of the deck, with a colour for each of `groups` of card names."""
    figure = create_figure(10, 4.4 + 0.25 * title.count("\n"))
    axes = figure.subplots()
    rows, columns = np.indices(CARD_MAP.shape)
    names = np.array(CARD_NAMES)[CARD_MAP]

    def draw_cells(cards: Collection[str], **style: Any) -> Any:
        is_drawn = np.isin(names, list(cards))
        return axes.bar(columns[is_drawn], 0.92, 0.92, rows[is_drawn] - 0.46, **style)

    draw_cells(unseen_cards, color=EMPTY_COLOUR)
    handles = [
        draw_cells(cards, color=colour, label=f"{name}: {len(cards)}")
        for (name, cards), colour in zip(groups.items(), cycle(COLOURS))
    ]
    if marked_cards:
        label = f"the nuts: {len(marked_cards)}"
        handles.append(draw_cells(marked_cards, fill=False, linewidth=2, label=label))
    for row, column, card in zip(rows.flat, columns.flat, CARD_MAP.ravel().tolist()):
        colour = "black" if CARD_NAMES[card] in unseen_cards else "lightgrey"
        axes.text(column, row, format_card_label(card), ha="center", va="center", color=colour)
    axes.set(xlim=(-0.55, 12.55), ylim=(3.55, -0.55), aspect="equal")
    axes.set_axis_off()
    add_legend(figure, [handle for handle in handles if len(handle)])
    set_title(figure, title)
    return figure


def plot_bars(groups: Mapping[str, Mapping[str, float]], title: str, axis_label: str) -> Any:
    """Return a Figure with a labelled bar for each fraction, and a colour for each of `groups`."""
    groups = {name: fractions for name, fractions in groups.items() if fractions}
    figure = create_figure(height=1.8 + 0.3 * sum(map(len, groups.values())))
    axes = figure.subplots()
    labels: list[str] = []
    for (name, fractions), colour in zip(groups.items(), COLOURS[2:]):
        positions = range(len(labels), len(labels) + len(fractions))
        bars = axes.barh(
            positions, [100 * value for value in fractions.values()], color=colour, label=name
        )
        axes.bar_label(bars, fmt="{:.3g}%", padding=3)
        labels += fractions
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel=axis_label, xmargin=0.12, ylim=(len(labels) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    if len(groups) > 1:
        add_legend(figure, axes.containers)
    set_title(figure, title)
    return figure
