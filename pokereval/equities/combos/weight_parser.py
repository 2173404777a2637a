"""Parsing of the opponent's weights, which `combo_equity` takes as `against`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...cards.combos import COMBO_COUNT, Array
from ...containers import is_masked_array
from ...errors import PokerError, format_value, prefix_errors
from ...games import Game
from ...hands.sequences import collect_rows
from ...ranges import Range
from ...ranges.weight_arrays import align_weights, is_labelled

_ROWS_PER_CHUNK = 128
"""Weights are validated in chunks, which bounds the temporary memory for a large array."""


def _is_range_spec(value: Any) -> bool:
    return isinstance(value, str | Range | Mapping)


def _parse_range_weights(game: Game, spec: Any, label: str, board: bytes) -> Array:
    with prefix_errors(label):
        return Range.parse_for_seat(spec, game, board).weights


def _convert_to_array(game: Game, against: Any, board: bytes) -> Array:
    """Return the weights of `against` in any shape, without copying a numeric `ndarray`."""
    if _is_range_spec(against):
        return _parse_range_weights(game, against, "against", board)
    if not hasattr(against, "__array__"):
        against = collect_rows(against, "against")
    elif not is_labelled(against) and not is_masked_array(against):
        against = np.asarray(against)
        if against.dtype.kind in "fiub" and against.shape[-1:] == (COMBO_COUNT,):
            return np.asarray(against)
    if getattr(against, "ndim", 1) == 1 and any(map(_is_range_spec, against)):
        rows = np.empty((len(against), COMBO_COUNT))
        for index, spec in enumerate(against):
            rows[index] = _parse_range_weights(game, spec, f"row {index} of against", board)
        return rows
    with prefix_errors("against"):
        return align_weights(against)


def read_weights(game: Game, against: Any, board: bytes) -> Array:
    """Return `against` as validated rows of 1,326 weights. A numeric array is not copied.

    `board` is the board that all rows share, if any. Hit classes such as @top-pair refer to it.
    """
    requirement = "against must be a range, 1,326 weights, or rows of those"
    try:
        rows = _convert_to_array(game, against, board)
    except PokerError:
        raise
    except TypeError, ValueError, OverflowError:
        raise PokerError(f"{requirement}, not {format_value(against)}") from None
    if rows.ndim not in (1, 2) or rows.shape[-1] != COMBO_COUNT:
        raise PokerError(f"{requirement}, not the shape {rows.shape}")
    rows = np.atleast_2d(rows)
    for start in range(0, len(rows), _ROWS_PER_CHUNK):
        chunk = rows[start : start + _ROWS_PER_CHUNK]
        if not (chunk.min() >= 0 and np.isfinite(chunk.max())):
            row, combo = np.argwhere((chunk < 0) | ~np.isfinite(chunk))[0]
            raise PokerError(
                f"row {start + row} of against has the weight {chunk[row, combo]} for combo "
                f"{combo}; a weight is a finite number, 0 or more"
            )
    return rows
