"""SIMD operations on a vector of 64 scores, with one lane for each board or hand.

These are the reference implementations. In a kernel, `toolchain.intrinsics` replaces each with
vector instructions. A lane mask is a signed 64-bit integer with one bit for each lane. A
vector has the unsigned type, of 8 or 16 bits, of the array or number that it was made from.
"""

from typing import Any

import numpy as np

from ..cards import has_bit
from .records import Array1D

LANES = 64
type Lanes = Array1D[Any]


def broadcast_lanes(score: np.uint8 | np.uint16) -> Lanes:
    return np.full(LANES, score)


def load_lanes(row: Array1D[Any]) -> Lanes:
    return row.copy()


def load_from(values: Array1D[Any], start: int) -> Lanes:
    """Return the `LANES` items of `values` that begin at `start`."""
    return values[start : start + LANES].copy()


def store_lanes(row: Array1D[Any], lanes: Lanes) -> None:
    row[:] = lanes


def store_interleaved(values: Array1D[Any], start: int, even: Lanes, odd: Lanes) -> None:
    """Write `even` and `odd` to alternate items of `values`, beginning at `start`."""
    values[start : start + 2 * LANES] = np.column_stack([even, odd]).ravel()


def select_max(left: Lanes, right: Lanes) -> Lanes:
    return np.maximum(left, right)


def add_masked(lanes: Lanes, lane_mask: int, addend: Lanes) -> Lanes:
    """Return `lanes` with `addend` added in the lanes of `lane_mask`."""
    return np.where(has_bit(lane_mask, np.arange(LANES)), lanes + addend, lanes)


def _pack_lane_mask(flags: Array1D[np.bool]) -> int:
    return int(np.packbits(flags, bitorder="little").view("<i8")[0])


def compare_equal(left: Lanes, right: Lanes) -> int:
    """Return the mask of the lanes in which `left` equals `right`."""
    return _pack_lane_mask(left == right)


def compare_greater(left: Lanes, right: Lanes) -> int:
    """Return the mask of the lanes in which `left` exceeds `right`."""
    return _pack_lane_mask(left > right)
