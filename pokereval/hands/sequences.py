"""The limits on a batch's length, and lazy sequences of its rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..errors import PokerError

_MAX_ROWS = 10**10
_MAX_ITERATOR_ROWS = 20_000_000
_TEXT_CHUNK_SIZE = 4096


def validate_length(rows: Any, label: str) -> None:
    """Reject `rows` if it has a length over the limit, without reading any of it."""
    if isinstance(rows, range):
        rows = rows[: _MAX_ROWS + 1]  # len() overflows on a huge range.
    has_length = isinstance(rows, Sequence) or getattr(rows, "ndim", 0) > 0
    if has_length and len(rows) > _MAX_ROWS:
        raise PokerError(f"{label} may have {_MAX_ROWS:,} rows at most")


def collect_rows(rows: Iterable[Any], label: str) -> Sequence[Any]:
    """Return `rows` as a sequence. A long iterator or `range` raises `PokerError`."""
    if isinstance(rows, range):
        rows = rows[: _MAX_ITERATOR_ROWS + 1]
    elif isinstance(rows, Sequence):
        return rows
    else:
        rows = list(islice(rows, _MAX_ITERATOR_ROWS + 1))
    if len(rows) > _MAX_ITERATOR_ROWS:
        raise PokerError(
            f"{label} may yield {_MAX_ITERATOR_ROWS:,} rows at most, unless it is a list or "
            "an array"
        )
    return rows


def convert_to_array(values: Any, label: str) -> Array:
    """Return `values` as an array. A long `range`, alone or as a row, raises `PokerError`."""
    for row in values if type(values) in (list, tuple) else [values]:
        if type(row) is range:
            collect_rows(row, label)
    return np.asarray(values)


def drop_broadcast_axes(array: Array) -> Array:
    """Return a view of `array` in which each axis with a stride of 0 has the length 1."""
    return array[..., *[slice(None if stride else 1) for stride in array.strides]]


class TextRows(Sequence[Any]):
    """A NumPy array of text, converted on demand to Python strings, which take far more memory."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        return self._array[index].tolist()

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self), _TEXT_CHUNK_SIZE):
            yield from self[start : start + _TEXT_CHUNK_SIZE]


class RepeatedRow(Sequence[Any]):
    """The sequence `[row] * count`, in constant memory."""

    def __init__(self, row: Any, count: int) -> None:
        self._row = row
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        selection = range(self._count)[index]
        return RepeatedRow(self._row, len(selection)) if isinstance(index, slice) else self._row
