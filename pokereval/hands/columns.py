"""Validation of integers in lists, arrays and the columns of data frames."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..containers import is_masked_array, validate_sequence
from ..errors import PokerError, is_blank, validate_int
from .sequences import collect_rows, convert_to_array, drop_broadcast_axes, validate_length

_MAX_FLOAT_INTEGER = np.float64(2**53)


def validate_int_array(values: Any, noun: str, max_value: int) -> Array:
    """Return `values` as an array of integers from 0 to `max_value`. `noun` names one of them."""

    def validate_value(value: Any, row_index: int) -> None:
        label = f"the {noun} in row {row_index}"
        if is_blank(value):
            raise PokerError(f"{label} is blank; fill it, or omit the row")
        validate_int(value, label, 0, max_value)

    list_label = f"a list of {noun} values"
    validate_length(values, list_label)
    if not hasattr(values, "__array__"):
        values = collect_rows(validate_sequence(values, list_label), noun)
    try:
        numbers = convert_to_array(values, noun)
    except PokerError:
        raise
    except ValueError:
        raise PokerError(f"each {noun} must be one integer") from None
    if is_masked_array(values) and np.ma.is_masked(values):
        validate_value(None, np.argwhere(values.mask)[0, 0])
    is_float = numbers.dtype.kind == "f"
    if is_float and isinstance(values, Sequence) and (numbers >= _MAX_FLOAT_INTEGER).any():
        numbers = np.array(values, object)  # NumPy has rounded the integers beside a float.

    stored = drop_broadcast_axes(numbers)
    if stored.dtype.kind not in "iuf":
        for index, value in np.ndenumerate(stored):
            validate_value(value, index[0])
    elif stored.size:
        # Python compares an int with a float exactly, and NumPy does not.
        for extreme in (stored.min(), stored.max()):
            if not 0 <= extreme.item() <= max_value:
                is_extreme = (stored == extreme) | (stored != stored)
                validate_value(extreme.item(), np.argwhere(is_extreme)[0, 0])
        if is_float and (is_fractional := stored != stored.round()).any():
            validate_value(stored[is_fractional].item(0), np.argwhere(is_fractional)[0, 0])
    if stored.dtype.kind in "iu":
        return numbers
    return np.broadcast_to(stored.astype(np.int64), numbers.shape)
