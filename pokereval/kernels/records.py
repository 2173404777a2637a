"""The arrays and records that kernels take. A record is passed as a single pointer."""

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, SupportsIndex, cast

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

# In a kernel's signature, these aliases declare the dtype and the number of dimensions.
type Array1D[T: np.generic] = np.ndarray[Any, np.dtype[T]]
type Array2D[T: np.generic] = np.ndarray[Any, np.dtype[T]]
type Array3D[T: np.generic] = np.ndarray[Any, np.dtype[T]]

type Bytes = Array1D[np.uint8]
type Shorts = Array1D[np.uint16]
type Ints = Array1D[np.int64]
type Indices = Array1D[np.uint32]
"""The items are unsigned, so numba omits its check for a negative index."""
type Floats = Array1D[np.float64]

_CACHE_LINE_BYTES = 64
_WORD_BYTES = 8


class RecordArray[R](Protocol):
    """A one-dimensional array of records."""

    def __getitem__(self, index: SupportsIndex, /) -> R: ...

    def __len__(self) -> int: ...


def declare_array(item_type: DTypeLike | type[Record], *shape: int) -> Any:
    """Return the dtype of a record's field that is an array of `item_type`."""
    return np.dtype((item_type, shape))


def allocate_aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return a zeroed array that starts on a cache line, so that no vector spans two lines."""
    byte_count = prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(byte_count + _CACHE_LINE_BYTES, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % _CACHE_LINE_BYTES)


def make_contiguous(values: NDArray[Any], dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Return `values` as a C-contiguous and aligned array, which is what a kernel accepts."""
    return np.require(np.asarray(values), dtype, ["C", "A"])


def _align_offset(offset: int, byte_count: int) -> int:
    """Round `offset` up to the alignment of a field of `byte_count` bytes."""
    if byte_count >= _CACHE_LINE_BYTES:
        return offset + -offset % _CACHE_LINE_BYTES
    lowest_bit = byte_count & -byte_count
    return offset + -offset % min(lowest_bit, _WORD_BYTES)


def fill_record(record: Any, values: dict[str, Any]) -> None:
    """Set each field of `record` that `values` names.

    A dict fills a nested record, and a sequence fills the leading items of an array.
    """
    for name, value in values.items():
        if isinstance(value, dict):
            fill_record(record[name], value)
        elif isinstance(value, bytes | bytearray):
            record[name][: len(value)] = np.frombuffer(value, np.uint8)
        elif not isinstance(value, Sequence | np.ndarray):
            record[name] = value
        elif len(value) and isinstance(value[0], dict):
            for item, fields in zip(record[name], value):
                fill_record(item, fields)
        else:
            record[name][: len(value)] = value


class Record:
    """The base class of records, which are to kernels what structs are to C.

    The annotations of a subclass declare a structured dtype. A field is a number, a nested record,
    or an array whose class attribute is the result of `declare_array`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        annotations: dict[str, Any] = {}
        for base in reversed(cls.__mro__[:-2]):  # This omits `Record` and `object`.
            annotations |= base.__annotations__
        formats = []
        offsets = []
        end = 0
        for name, annotation in annotations.items():
            dtype = np.dtype(getattr(cls, name, np.int64 if annotation is int else annotation))
            formats.append(dtype)
            offsets.append(_align_offset(end, dtype.itemsize))
            end = offsets[-1] + dtype.itemsize
        layout: Any = {
            "names": list(annotations),
            "formats": formats,
            "offsets": offsets,
            "itemsize": _align_offset(end, end if end >= _CACHE_LINE_BYTES else _WORD_BYTES),
        }
        cls.dtype = np.dtype(layout, align=True)

    @classmethod
    def create(cls, **values: Any) -> Self:
        """Return a zeroed record with the fields `values`, in the form that `fill_record` takes.

        In Python it is a zero-dimensional structured array. Only a kernel can read its attributes.
        """
        record = allocate_aligned((), cls.dtype)
        fill_record(record, values)
        return cast(Self, record)


def copy_record[R: Record](record: R, **changes: Any) -> R:
    """Return a copy of `record` with the fields `changes`."""
    copy: R = cast(Any, record).copy()
    fill_record(copy, changes)
    return copy
