"""The compiled forms of the functions in `native` and `lanes`, as LLVM instructions.

Numba vectorises loops through memory, but cannot turn a comparison into a bitmask of lanes.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from ..._native import ffi, lib
from .. import lanes, native
from ..lanes import LANES
from .registry import Function, Helper

_BIT = ir.IntType(1)
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_ZERO = _INT64(0)


def _make_integer_intrinsic(emit: Callable[[Any, list[Any]], Any]) -> Any:
    """Return an intrinsic on a tuple of integers, which `emit` receives as 64-bit values."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        indices = range(signature.args[0].count)
        return emit(builder, [builder.extract_value(arguments[0], index) for index in indices])

    return intrinsic(
        lambda _, items: (types.int64(types.UniTuple(types.int64, len(items))), generate)
    )


def declare_c_function(name: str) -> Any:
    """Return an intrinsic that calls the extension's function `name` with a tuple of integers."""
    address = ffi.addressof(lib, name)
    binding.add_symbol(name, int(ffi.cast("uintptr_t", address)))
    parameter_types = [ir.IntType(8 * ffi.sizeof(c_type)) for c_type in ffi.typeof(address).args]

    def emit_call(builder: Any, arguments: list[Any]) -> Any:
        function_type = ir.FunctionType(_INT32, parameter_types)
        function = get_or_insert_function(builder.module, function_type, name)
        truncated = list(map(builder.trunc, arguments, parameter_types))
        return builder.sext(builder.call(function, truncated), _INT64)

    return _make_integer_intrinsic(emit_call)


_count_bits = _make_integer_intrinsic(lambda builder, bits: builder.ctpop(bits[0]))
_find_lowest_bit = _make_integer_intrinsic(lambda builder, bits: builder.cttz(bits[0], _BIT(0)))
_pe_lookup = declare_c_function("pe_lookup")
_pe_evaluate_plan = declare_c_function("pe_evaluate_plan")


def _evaluate_plan(plan: Any, hand: Any, hole_count: int, board: Any, *options: int) -> Any:
    return _pe_evaluate_plan(
        (plan.ctypes.data, hand.ctypes.data, hole_count, board.ctypes.data, *options)
    )


class _LanesType(types.Type):  # type: ignore[misc]
    """Numba's type for an LLVM vector of scores of the integer type `dtype`."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(name=f"pokereval.Lanes({dtype})")
        self.dtype = dtype


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        vector_type = ir.VectorType(ir.IntType(lanes_type.dtype.bitwidth), LANES)
        super().__init__(manager, lanes_type, vector_type)


def _make_vector_helper(function: Function, emit: Function, result_type: Any = None) -> Helper:
    """Return the helper that compiles `function` to the instructions of `emit`.

    `emit` receives an LLVM builder and the arguments, with each array as a pointer to its data.
    Without a `result_type`, the result is a vector of the items of the first argument.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = []
        for index, item_type in enumerate(signature.args[0]):
            value = builder.extract_value(arguments[0], index)
            if isinstance(item_type, types.Array):
                value = context.make_array(item_type)(context, builder, value).data
            values.append(value)
        result = emit(builder, *values)
        return context.get_dummy_value() if result_type is types.none else result

    def infer_signature(_: Any, items: Any) -> Any:
        lanes_type = _LanesType(getattr(items[0], "dtype", items[0]))
        return (result_type or lanes_type)(items), generate

    operation = intrinsic(infer_signature)
    return Helper(function, lambda *arguments: operation(arguments), inline=True)


def _emit_load(builder: Any, data: Any, start: Any = _ZERO) -> Any:
    pointer_type = ir.VectorType(data.type.pointee, LANES).as_pointer()
    return builder.load(builder.bitcast(builder.gep(data, [start]), pointer_type), align=1)


def _emit_store(builder: Any, data: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(data, vector.type.as_pointer()), align=1)


def _emit_interleaved_store(builder: Any, data: Any, start: Any, even: Any, odd: Any) -> None:
    indices = [lane + offset for lane in range(LANES) for offset in (0, LANES)]
    interleaved = builder.shuffle_vector(even, odd, ir.VectorType(_INT32, len(indices))(indices))
    _emit_store(builder, builder.gep(data, [start]), interleaved)


def _emit_max(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_unsigned(">", left, right), left, right)


def _emit_comparison(operator: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned(operator, left, right), ir.IntType(LANES))


def _emit_broadcast(builder: Any, score: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(score.type, LANES)(None), score, _INT32(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, LANES)(None))


def _emit_masked_add(builder: Any, scores: Any, lane_mask: Any, addends: Any) -> Any:
    is_selected = builder.bitcast(lane_mask, ir.VectorType(_BIT, LANES))
    return builder.select(is_selected, builder.add(scores, addends), scores)


INTRINSIC_HELPERS = [
    Helper(native.count_bits, lambda bits: _count_bits((bits,)), inline=True),
    Helper(native.find_lowest_bit, lambda bits: _find_lowest_bit((bits,)), inline=True),
    Helper(native.look_up_strength, lambda *arguments: _pe_lookup(arguments), inline=True),
    Helper(native.evaluate_plan, _evaluate_plan, inline=True),
    _make_vector_helper(lanes.load_lanes, _emit_load),
    _make_vector_helper(lanes.load_from, _emit_load),
    _make_vector_helper(lanes.store_lanes, _emit_store, types.none),
    _make_vector_helper(lanes.store_interleaved, _emit_interleaved_store, types.none),
    _make_vector_helper(lanes.select_max, _emit_max),
    _make_vector_helper(lanes.compare_equal, partial(_emit_comparison, "=="), types.int64),
    _make_vector_helper(lanes.compare_greater, partial(_emit_comparison, ">"), types.int64),
    _make_vector_helper(lanes.broadcast_lanes, _emit_broadcast),
    _make_vector_helper(lanes.add_masked, _emit_masked_add),
]
