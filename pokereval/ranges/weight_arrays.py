"""Arrays, series and data frames of two-card weights, aligned with the order of `COMBOS`."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from ..cards import ACE, format_cards, parse_cards
from ..cards.combos import Array
from ..cards.names import parse_rank
from ..errors import PokerError, format_value
from ..games import get_game
from ..hands.sequences import convert_to_array
from .grid import CELLS
from .holdem import COMBOS, match_combos

_GRID_SHAPE = (13, 13)
_GRID_ORDER = list(range(13))
_IGNORE_LABELS = "or call to_numpy() to read the weights by position"


def is_labelled(values: Any) -> bool:
    """Return whether `values` is a pandas Series, or a pandas or polars DataFrame."""
    return hasattr(values, "columns") or (hasattr(values, "index") and hasattr(values, "iloc"))


def _convert_to_floats(values: Any) -> Array:
    """Return `values` as floats, with 0 for each masked value."""
    weights = convert_to_array(values.filled(0) if hasattr(values, "filled") else values, "weights")
    if weights.dtype.kind in "cmM":  # NumPy would convert complex numbers and times silently.
        raise PokerError(f"weights must be real numbers, not {weights.dtype}")
    return weights.astype(float, copy=False)


def _parse_default_labels(labels: Sequence[Any]) -> list[int] | None:
    """Return the index that each label names, if `labels` are pandas' or polars' defaults."""
    polars_indices = {f"column_{index}": index for index in range(len(labels))}
    indices = [
        int(label) if isinstance(label, Integral) else polars_indices.get(str(label), -1)
        for label in labels
    ]
    return indices if sorted(indices) == list(range(len(labels))) else None


def _match_label(label: Any) -> Array | None:
    """Return the combos that `label` names, or None if it is not a hand."""
    try:
        word = str(label) if isinstance(label, str) else format_cards(parse_cards(label))
        return match_combos(get_game("holdem"), word)
    except PokerError:
        return None


def _has_hand_label(labels: Sequence[Any]) -> bool:
    return any(_match_label(label) is not None for label in labels)


def _align_combos(weights: Array, labels: Sequence[Any]) -> Array:
    """Reorder the last axis of `weights`, whose `labels` are hands or combo indices."""
    if (indices := _parse_default_labels(labels)) is not None:
        return weights[..., np.argsort(indices)]
    source_indices = np.full(len(COMBOS), -1)
    for index, label in enumerate(labels):
        if (matches := _match_label(label)) is None:
            raise PokerError(
                f"the label {format_value(label)} is not a hand; label each weight with a hand "
                f"such as AhKh or AKs, {_IGNORE_LABELS}"
            )
        if (source_indices[matches] >= 0).any():
            raise PokerError(
                f"the label {format_value(label)} repeats a combo; give each one weight"
            )
        source_indices[matches] = index
    return np.where(source_indices >= 0, weights[..., source_indices], 0)


def _parse_axis_labels(labels: Sequence[Any]) -> tuple[list[int], bool]:
    """Return the grid index of each label, from 0 for the ace, and whether `labels` are ranks."""
    if indices := _parse_default_labels(labels):
        return indices, False
    ranks = [parse_rank(str(label)) for label in labels]
    indices = [ACE - rank for rank in ranks if rank is not None]
    if sorted(indices) != _GRID_ORDER:
        raise PokerError(
            f"the labels {format_value(labels)} are not the 13 ranks; label both axes with A, K, "
            f"... 2, {_IGNORE_LABELS}"
        )
    return indices, True


def _align_grid(weights: Array, row_labels: Sequence[Any], column_labels: Sequence[Any]) -> Array:
    """Reorder both axes of the 13 x 13 `weights` from the ace down."""
    rows, has_row_ranks = _parse_axis_labels(row_labels)
    columns, has_column_ranks = _parse_axis_labels(column_labels)
    if has_row_ranks != has_column_ranks and (rows if has_row_ranks else columns) != _GRID_ORDER:
        raise PokerError(
            "only one axis of the 13 x 13 weights has rank labels, so the order of the other is "
            "unknown; label both axes, or order both from A to 2"
        )
    is_ascending = has_row_ranks and rows == columns == _GRID_ORDER[::-1]
    if is_ascending and not np.array_equal(weights, weights.T):
        raise PokerError(
            "with ranks labelled from 2 to A, the suited hands may be on either side of the "
            "diagonal; order both axes from A to 2, with the suited hands above it"
        )
    return weights[np.ix_(np.argsort(rows), np.argsort(columns))]


def _align_frame(frame: Any) -> Array:
    """Read a grid, a column of weights, or rows of 1,326 weights. A text column labels the rows."""
    column_labels = list(frame.columns)
    row_labels = list(getattr(frame, "index", range(len(frame))))
    cells = np.asarray(frame)
    text_columns = [index for index, cell in enumerate(cells[:1].flat) if isinstance(cell, str)]
    first_row_texts = cells[:1, text_columns].ravel().tolist()
    if len(text_columns) == 1:
        row_labels = cells[:, text_columns[0]].tolist()
        cells = np.delete(cells, text_columns[0], axis=1)
        del column_labels[text_columns[0]]
    if cells.shape == _GRID_SHAPE:
        return _align_grid(_convert_to_floats(cells), row_labels, column_labels)
    if (
        len(column_labels) > 1
        and _has_hand_label([*row_labels[:1], *first_row_texts])
        and _parse_default_labels(column_labels) is None
        and not _has_hand_label(column_labels)
    ):
        raise PokerError(
            f"the frame has an extra column among {format_value(list(frame.columns))}; select only "
            "the hands and one column of weights, as in frame[['hand', 'weight']]"
        )
    weights = _convert_to_floats(cells)
    if len(column_labels) == 1:
        return _align_combos(weights[:, 0], row_labels)
    return _align_combos(weights, column_labels)


def align_weights(values: Any) -> Array:
    """Return `values` as floats, in the order of `COMBOS` if they have labels or form a grid.

    The caller validates the shape and the weights, and handles NumPy's conversion errors.
    """
    if hasattr(values, "columns"):
        weights = _align_frame(values)
    elif is_labelled(values):
        weights = _align_combos(_convert_to_floats(values), list(values.index))
    else:
        weights = _convert_to_floats(values)
        if weights.ndim == 2 and isinstance(values, list | tuple):
            # NumPy discards the labels and the mask of each row.
            weights = np.array([align_weights(row) for row in values])
    return weights.ravel()[CELLS] if weights.shape == _GRID_SHAPE else weights
