"""Output arrays of batch jobs: allocating or validating them, and filling them chunk by chunk."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..errors import PokerError, format_value
from .cpu_count import read_cgroup_file
from .runner import CHUNK_SECONDS, Chunk, Runner, split_steps

_MAX_CHUNK_BYTES = 1 << 20
"""A chunk's results are this small so that they are still in the CPU cache when they are copied."""
_MAX_UNCHECKED_BYTES = 1 << 26
"""An output up to this size is allocated without reading the memory limit."""
_CGROUP_LIMIT_PATHS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def _read_memory_limit() -> float:
    """Return the memory size in bytes. Where it is unknown, a large allocation fails by itself."""
    limits = [int(text) for text in map(read_cgroup_file, _CGROUP_LIMIT_PATHS) if text.isdecimal()]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return min(limits, default=math.inf)


def _validate_output(out: Any, shape: tuple[int, ...], dtype: Any, max_value: float) -> Array:
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise PokerError(f"out must be a writable numpy array, not {format_value(out)}")
    if out.shape != shape:
        raise PokerError(f"out must have the shape {shape}, not {out.shape}")
    if np.dtype(dtype).kind != "f":
        if out.dtype.kind not in "iu" or np.iinfo(out.dtype).max < max_value:
            raise PokerError(f"out must hold integers up to {max_value:,}, not {out.dtype}")
    elif out.dtype.kind != "f":
        raise PokerError(f"out must hold floats, not {out.dtype}")
    elif out.dtype != dtype and float(np.finfo(out.dtype).max) < max_value:
        raise PokerError(f"out must hold numbers up to {max_value:.6g}, not {out.dtype}")
    return out


def prepare_outputs(
    shapes: Sequence[tuple[int, ...]], dtype: Any, out: Any, max_value: float = 0
) -> Sequence[Array]:
    """Return an array for each of `shapes`: the user's `out`, or else new arrays of `dtype`.

    `max_value` is the greatest number that the arrays must be able to hold.
    """
    if out is not None:
        arrays = out if isinstance(out, tuple | list) else [out]
        if len(arrays) != len(shapes):
            raise PokerError(f"out must be an array for each of the shapes {list(shapes)}")
        return [_validate_output(*pair, dtype, max_value) for pair in zip(arrays, shapes)]
    byte_count = sum(map(math.prod, shapes)) * np.dtype(dtype).itemsize
    if byte_count <= _MAX_UNCHECKED_BYTES or byte_count <= _read_memory_limit():
        try:
            return [np.empty(shape, dtype) for shape in shapes]
        except MemoryError:
            pass
    raise PokerError(
        f"the result would take {byte_count / 1e9:,.1f} GB, which is more memory than there is; "
        "ask for fewer rows, or if the function takes out=, give a memory-mapped array"
    )


def split_rows(row_count: int, seconds_per_row: float, bytes_per_row: int) -> Iterator[Chunk]:
    """Partition `row_count` rows into chunks of at most `CHUNK_SECONDS` and `_MAX_CHUNK_BYTES`."""
    cost_per_row = max(seconds_per_row, CHUNK_SECONDS * bytes_per_row / _MAX_CHUNK_BYTES)
    for start, stop, *_ in split_steps(row_count, cost_per_row):
        size = stop - start
        is_large = size * bytes_per_row > _MAX_CHUNK_BYTES // 8
        yield Chunk(start, stop, size * seconds_per_row, has_large_payload=is_large)


def write_rows(out: Array, row_indices: Array, values: Array) -> None:
    """Write `values` to the ascending `row_indices` of `out`, as a slice if possible."""
    rows = slice(row_indices[0], row_indices[-1] + 1)
    is_consecutive = rows.stop - rows.start == len(row_indices)
    out[rows if is_consecutive else row_indices] = values


def exhaust_chunks(chunks: Iterator[Chunk]) -> None:
    """Generate all `chunks`, so that an invalid row raises before the user's `out` is modified."""
    deque(chunks, maxlen=0)


def fill_rows(
    arrays: Sequence[Array],
    work: Callable[[Chunk], Sequence[Array]],
    chunks: Iterator[Chunk],
    runner: Runner,
    label: str,
) -> None:
    """Fill `arrays`. `work` returns a chunk's rows of each, or no rows if it writes in place."""
    with (
        runner.report_progress(label) as report,
        closing(runner.map_with_chunks(work, chunks)) as results,
    ):
        for chunk, blocks in results:
            for array, block in zip(arrays, blocks):
                array[chunk.start : chunk.stop] = block
            report(chunk.stop / len(arrays[0]))
