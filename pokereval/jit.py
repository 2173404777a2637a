"""The hand evaluator and `RiverEvaluator`, for use inside functions that numba compiles.

>>> from numba import njit
>>> from pokereval import jit
>>> njit(lambda cards: jit.evaluate(cards))(pe.card_numbers("AsKsQsJsTs"))
7462
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import literally, njit, types
from numba.core.cgutils import make_anonymous_struct
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.extending import (
    NativeValue,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    unbox,
)
from numpy.typing import NDArray

from ._native import lib
from .cards.combos import COMBO_COUNT, Array
from .equities.combos.river_evaluator import RiverEvaluator
from .errors import PokerError, format_value
from .games.rankings import RANKINGS, get_ranking
from .kernels.exact.river import MAX_BUCKET_COUNT, write_fold_values, write_showdown_values
from .kernels.toolchain.compiler import KERNEL_OPTIONS
from .kernels.toolchain.intrinsics import declare_c_function
from .kernels.toolchain.registry import hash_sources

__all__ = ["BAD_HAND", "evaluate", "evaluate_fold", "evaluate_showdown"]

BAD_HAND = -1
"""The result for an invalid hand. numba would lose an exception raised in a parallel loop."""
_TYPE_ERROR = "jit.evaluate takes a one-dimensional array of integers"

# Code loaded from numba's cache runs without being typed again, so every table is built on import.
for _ranking in RANKINGS.values():
    _ranking.build_table()
_evaluate_array = declare_c_function("pe_evaluate_array")


def evaluate(cards: NDArray[np.integer[Any]], ranking: str = "high") -> int:
    """Return the strength that `pokereval.evaluate` gives `cards`, or `BAD_HAND`. -1 is padding."""
    if not (isinstance(cards, np.ndarray) and cards.ndim == 1 and cards.dtype.kind in "iu"):
        raise PokerError(f"{_TYPE_ERROR}, not {format_value(cards)}")
    if np.ma.isMaskedArray(cards):
        cards = np.ma.compressed(cards)
    cards = cards.astype(cards.dtype.newbyteorder("="), copy=False)
    return lib.pe_evaluate_array(
        get_ranking(ranking).table_id,
        cards.ctypes.data,
        len(cards),
        cards.strides[0],
        cards.itemsize,
        cards.dtype.kind == "i",
    )


@overload(evaluate, prefer_literal=True, strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _overload_evaluate(cards: Any, ranking: Any = "high") -> Any:
    """Return the implementation of `evaluate` for the numba types `cards` and `ranking`."""
    if not _is_numeric_row(cards, types.Integer):
        raise TypingError(f"{_TYPE_ERROR}, not {cards}")
    if isinstance(ranking, types.UnicodeType):
        # This makes numba compile the caller again, with the string as a literal.
        return lambda cards, ranking="high": literally(ranking)
    # `ranking` is a literal type, an omitted argument, or the default string itself.
    ranking_name = getattr(ranking, "literal_value", getattr(ranking, "value", ranking))
    table_id = get_ranking(ranking_name).table_id
    is_signed = int(cards.dtype.signed)
    item_size = cards.dtype.bitwidth // 8
    return lambda cards, ranking="high": _evaluate_array(
        (table_id, np.int64(cards.ctypes.data), len(cards), cards.strides[0], item_size, is_signed)
    )


def evaluate_showdown(evaluator: RiverEvaluator, reach: Array, out: Array | None = None) -> Array:
    """Return `evaluator.evaluate_showdown(reach, out)`. Compiled, it gives NaN for bad arrays."""
    return _validate_evaluator(evaluator).evaluate_showdown(reach, out)


def evaluate_fold(evaluator: RiverEvaluator, reach: Array, out: Array | None = None) -> Array:
    """Return `evaluator.evaluate_fold(reach, out)`. Compiled, it gives NaN for bad arrays."""
    return _validate_evaluator(evaluator).evaluate_fold(reach, out)


def _validate_evaluator(evaluator: Any) -> RiverEvaluator:
    if not isinstance(evaluator, RiverEvaluator):
        raise PokerError(f"evaluator must be a RiverEvaluator, not {format_value(evaluator)}")
    return evaluator


class _RiverEvaluatorType(types.Type):  # type: ignore[misc]
    """Numba's type for a `RiverEvaluator`, whose native value is a struct with its bucket table."""


# The digest invalidates the code in a user's cache if the format of the bucket table changes.
RIVER_EVALUATOR_TYPE = _RiverEvaluatorType(
    f"RiverEvaluator_{hash_sources(['kernels/exact/river.py'])[:8]}"
)
_BUCKET_TABLE_TYPE = types.Array(types.uint16, 2, "C", readonly=True)
register_model(_RiverEvaluatorType)(
    partial(models.StructModel, members=[("bucket_table", _BUCKET_TABLE_TYPE)])
)
make_attribute_wrapper(_RiverEvaluatorType, "bucket_table", "_bucket_table")


@unbox(_RiverEvaluatorType)  # type: ignore[untyped-decorator]
def _unbox_evaluator(_: Any, evaluator: Any, unboxer: Any) -> Any:
    """Generate the code that converts the argument `evaluator` to its native value."""
    table_object = unboxer.pyapi.object_getattr_string(evaluator, "_bucket_table")
    table = unboxer.unbox(_BUCKET_TABLE_TYPE, table_object)
    unboxer.pyapi.decref(table_object)
    return NativeValue(make_anonymous_struct(unboxer.builder, [table.value]), table.is_error)


@lower_constant(_RiverEvaluatorType)  # type: ignore[untyped-decorator]
def _lower_evaluator(context: Any, builder: Any, _: Any, evaluator: RiverEvaluator) -> Any:
    """Generate the native value of an `evaluator` that is a global or a closure variable."""
    table = context.make_constant_array(builder, _BUCKET_TABLE_TYPE, evaluator._bucket_table)
    return make_anonymous_struct(builder, [table])


def _is_numeric_row(array: Any, *item_types: type) -> bool:
    """Return whether the numba type `array` has one dimension, and items of one of `item_types`."""
    return (
        isinstance(array, types.Array) and array.ndim == 1 and isinstance(array.dtype, item_types)
    )


def _register_node_function(
    function: Callable[..., Array], write_values: Callable[..., bool]
) -> None:
    """Let numba compile `function`, and the method of `RiverEvaluator` that has its name."""
    # A caller's `fastmath` would otherwise be inherited, and remove the test for finite weights.
    compiled_writer = njit(write_values, **KERNEL_OPTIONS)

    def allocate_and_evaluate(evaluator: Any, reach: Any, out: Any = None) -> Any:
        return function(evaluator, reach, np.empty(COMBO_COUNT))

    def evaluate_node(evaluator: Any, reach: Any, out: Any = None) -> Any:
        has_all_combos = len(reach) == COMBO_COUNT and len(out) == COMBO_COUNT
        sums = np.empty(MAX_BUCKET_COUNT)
        table = evaluator._bucket_table
        if not (has_all_combos and compiled_writer(table, reach, sums, out)):
            out.fill(np.nan)
        return out

    def select_body(evaluator: Any, reach: Any, out: Any = None) -> Any:
        if evaluator != RIVER_EVALUATOR_TYPE:
            raise TypingError(f"evaluator must be a RiverEvaluator, not {evaluator}")
        if not _is_numeric_row(reach, types.Float, types.Integer, types.Boolean):
            raise TypingError(f"reach must be a one-dimensional array of numbers, not {reach}")
        if out is None or isinstance(out, types.NoneType | types.Omitted):
            return allocate_and_evaluate
        if not (_is_numeric_row(out, types.Float) and out.mutable):
            raise TypingError(f"out must be a writable one-dimensional array of floats, not {out}")
        return evaluate_node

    overload(function, strict=False)(select_body)
    overload_method(_RiverEvaluatorType, function.__name__, strict=False)(select_body)


_register_node_function(evaluate_showdown, write_showdown_values)
_register_node_function(evaluate_fold, write_fold_values)
# Numba reads new overloads when a compilation starts, but `pe.jit` may be imported during one.
cpu_target.typing_context.refresh()
cpu_target.target_context.refresh()
