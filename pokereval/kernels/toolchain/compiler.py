"""Compiles kernels with numba's public API. The build and the JIT fallback share this code."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, overload

from ... import _native
from ...errors import PokerError
from ...execution.progress import report_compilation
from .intrinsics import INTRINSIC_HELPERS
from .registry import HELPERS, IMPORT_TIME, PACKAGE_DIRECTORY, Helper, Kernel
from .signatures import ArgumentType, TupleType

ENTRY_SIGNATURE = types.int64(types.CPointer(types.int64))
KERNEL_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "nsz"}}
"""Helpers inherit these options from the kernel that calls them."""
_KERNEL_PACKAGES = ("pokereval.cards", "pokereval.kernels")
_SCALAR_TYPES = {int: types.int64, bool: types.boolean, np.uint64: types.uint64}

_registration_lock = Lock()
_registered_functions: set[Callable[..., Any]] = set()
_compiled_callbacks: list[Any] = []
"""References that keep the JIT's machine code in memory."""


def _register_helper(helper: Helper, options: dict[str, Any]) -> None:
    def select_body(*argument_types: Any) -> Any:
        if not isinstance(helper.body, dict):
            return helper.body
        bodies = {numba.from_dtype(record.dtype): body for record, body in helper.body.items()}
        return bodies[argument_types[0]]

    jit_options = options | {"forceinline": helper.inline}
    overload(helper.function, jit_options=jit_options, strict=False)(select_body)


def _resolve_lazy_imports() -> None:
    """Replace each lazy import in the helpers' modules with its value, which numba can type."""
    resolved_names: set[str] = set()
    # Resolving one module's imports may import further modules.
    while (
        names := {name for name in sys.modules.copy() if name.startswith(_KERNEL_PACKAGES)}
        - resolved_names
    ):
        for name in names:
            module = sys.modules[name]
            for attribute in list(vars(module)):
                getattr(module, attribute)
        resolved_names |= names


def register_helpers(**options: Any) -> None:
    """Register every helper that has been declared since the last call, with numba's `options`."""
    with _registration_lock:
        _resolve_lazy_imports()
        for helper in [*INTRINSIC_HELPERS, *HELPERS]:
            if helper.function not in _registered_functions:
                _register_helper(helper, options)
                _registered_functions.add(helper.function)


def convert_to_numba_type(argument_type: ArgumentType) -> Any:
    if isinstance(argument_type, TupleType):
        item_types = [convert_to_numba_type(item_type) for item_type in argument_type]
        return types.BaseTuple.from_types(item_types, argument_type.tuple_class)
    if isinstance(argument_type, tuple):
        dtype, dimension_count = argument_type
        item_type = numba.from_dtype(dtype)
        return types.Array(item_type, dimension_count, "C") if dimension_count else item_type
    if argument_type is bytes:
        return types.Array(types.uint8, 1, "C", readonly=True)
    return _SCALAR_TYPES[argument_type]


def _build_value(context: Any, builder: Any, value_type: Any, words: Iterator[Any]) -> Any:
    """Generate the code that builds a `value_type` from the next `words`."""
    if isinstance(value_type, types.BaseTuple):
        items = [_build_value(context, builder, item_type, words) for item_type in value_type]
        return context.make_tuple(builder, value_type, items)
    if isinstance(value_type, types.Record):
        return builder.inttoptr(next(words), context.get_value_type(value_type))
    if not isinstance(value_type, types.Array):
        return context.cast(builder, next(words), types.int64, value_type)
    array = context.make_array(value_type)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = [next(words) for _ in range(value_type.ndim)]
    itemsize = ir.IntType(64)(context.get_abi_sizeof(context.get_data_type(value_type.dtype)))
    strides = [itemsize]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=itemsize, meminfo=None
    )
    return array._getvalue()


def _make_argument_reader(signature: TupleType) -> Any:
    """Return an intrinsic that reads the arguments of `signature` from a pointer to words."""
    arguments_type = convert_to_numba_type(signature)

    def generate(context: Any, builder: Any, _: Any, pointers: Any) -> Any:
        offsets = map(ir.IntType(64), count())
        words = (builder.load(builder.gep(pointers[0], [offset])) for offset in offsets)
        return _build_value(context, builder, arguments_type, words)

    return intrinsic(lambda _, words: (arguments_type(words), generate))


def make_entry_function(kernel: Kernel, signature_index: int) -> Callable[..., int]:
    """Return the source of an entry point, with the convention of csrc/kernel_call.c."""
    returns_value = kernel.function.__annotations__["return"] is not None
    # Numba's cache pickles a closure for its key, so these are passed as globals.
    entry_globals = {
        "__name__": __name__,
        "_kernel_function": kernel.function,
        "_read_arguments": _make_argument_reader(kernel.signatures[signature_index]),
    }
    template = _call_for_result if returns_value else _call_for_effect
    return FunctionType(template.__code__, entry_globals)


_kernel_function: Any = None
_read_arguments: Any = None


def _call_for_result(words: Any) -> int:
    words[0] = _kernel_function(*_read_arguments(words))
    return 1


def _call_for_effect(words: Any) -> int:
    _kernel_function(*_read_arguments(words))
    return 1


@cache
def _hash_environment() -> str | None:
    """Return a digest of the inputs to compiled code, or None if one changed since import."""
    paths = [*sorted(Path(PACKAGE_DIRECTORY).rglob("[!.]*.py")), Path(_native.__file__)]
    if any(path.stat().st_mtime > IMPORT_TIME for path in paths):
        return None
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    host = numba.__version__, binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    digest = hashlib.sha256(repr((settings, host)).encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def compile_cached[T](compile_function: Callable[..., T], function: Any, name: str) -> T:
    """Return `compile_function(function, cache=...)`, using numba's disk cache if possible.

    Numba checks only a function's own file for changes. It names cache files after the function, so
    the function is renamed to `name` and a digest of everything else.
    """
    digest = _hash_environment()
    function.__qualname__ = f"{name}_{digest}"
    if digest is not None:
        # The cache may be unwritable or damaged. A compile error is raised again below.
        with suppress(Exception):
            return compile_function(function, cache=True)
    return compile_function(function, cache=False)


def jit_compile(kernel: Kernel, signature_index: int) -> int:
    """Compile one signature of `kernel` for this processor, and return its entry's address."""
    if numba.config.DISABLE_JIT:
        raise PokerError(
            f"the kernel {kernel.function.__name__} has no current built code and needs numba's "
            "compiler: unset NUMBA_DISABLE_JIT, or reinstall pokereval"
        )
    report_compilation()
    register_helpers()

    def compile_callback(function: Any, cache: bool) -> Any:
        return numba.cfunc(ENTRY_SIGNATURE, cache=cache, **KERNEL_OPTIONS)(function)

    entry_function = make_entry_function(kernel, signature_index)
    symbol = kernel.make_symbol(signature_index, "jit")
    callback = compile_cached(compile_callback, entry_function, symbol)
    _compiled_callbacks.append(callback)
    return int(callback.address)
