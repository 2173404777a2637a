"""The C evaluator and the CPU's bit instructions, for both Python and kernels.

Python runs these bodies. `toolchain.intrinsics` has the compiled forms.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._native import ffi, lib
from ..games.rankings import RANKINGS
from .records import Bytes

if TYPE_CHECKING:
    from .._native import Plan

# The layout of a hand's key and suit mask is in csrc/api.h. The key has two halves of `HALF_BITS`
# bits, which count the low ranks and the high ranks. `HALF_KEY_MASK` is the bitmask of one half.
HALF_BITS = lib.PE_HALF_BITS
SUIT_SHIFT = lib.PE_SUIT_SHIFT
COUNT_SHIFT = lib.PE_COUNT_SHIFT
HALF_KEY_MASK = (1 << HALF_BITS) - 1
ALL_RANKS = (1 << 13) - 1
WILD_KEY = lib.pe_wild_key
BUG_KEY = lib.pe_bug_key
PLAN_BYTES = ffi.sizeof("PePlan")


def count_bits(bits: int) -> int:
    return bits.bit_count()


def find_lowest_bit(bits: int) -> int:
    """Return the index of the lowest bit that is set in `bits`."""
    return int(bits & -bits).bit_length() - 1


def look_up_strength(table: int, key: int, suit_mask: int) -> int:
    """Return the strength in `table` of the cards whose sums are `key` and `suit_mask`."""
    return lib.pe_lookup(table, key, suit_mask)


def evaluate_plan(
    plan: Bytes,
    hand: Bytes,
    hole_count: int,
    board: Bytes,
    board_count: int,
    extra_wild_mask: int,
    use_number: int,
) -> int:
    """Return the strength of the best hand that the serialized `plan` allows.

    A plan has a ranking and its *uses*, each of which is a rule for combining hole and board cards.
    `use_number` selects one use, counting from 1, or all of them if it is 0.
    """
    return lib.pe_evaluate_plan(
        ffi.from_buffer("PePlan *", plan),
        hand.tobytes(),
        hole_count,
        board.tobytes(),
        board_count,
        extra_wild_mask,
        use_number,
    )


def serialize_plan(plan: Plan) -> Bytes:
    """Return a copy of the bytes of `plan`, which a record can store."""
    return np.frombuffer(bytearray(ffi.buffer(plan)), np.uint8)


def get_c_array(name: str, dtype: type) -> np.ndarray[Any, Any]:
    """Return a view of the evaluator's global array `name`."""
    RANKINGS["high"].build_table()  # Building the first table fills the global arrays.
    return np.frombuffer(ffi.buffer(getattr(lib, name)), dtype)
