"""Finds a kernel's machine code: in the extension if it is current, or else from numba's JIT.

A *target* is an instruction set for which kernels are built. Built code is *current* if the digest
of its source files has not changed.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..._native import ffi, lib
from ...errors import PokerError
from .registry import Entry, Kernel, hash_sources

TARGET_VARIABLE = "POKEREVAL_KERNEL_TARGET"
AVX2_TARGET = "x86-64-v3"
AVX512_TARGET = "x86-64-v4"
GENERIC_TARGET = "generic"
"""The only target on processors other than x86-64."""
JIT_TARGET = "jit"

call_kernel: Callable[[list[Entry], tuple[Any, ...]], int | None]
"""Call the first entry that accepts the arguments, or return None. An address of 0 returns 0."""
lib.pe_export(__name__.encode(), b"call_kernel", b"")
call_kernel = globals()["call_kernel"]


def list_supported_targets() -> list[str]:
    """Return the targets that this processor can run, the fastest first."""
    paths = {
        AVX512_TARGET: lib.PE_AVX512,
        AVX2_TARGET: lib.PE_AVX2,
        GENERIC_TARGET: lib.PE_PORTABLE,
    }
    return [target for target, path in paths.items() if lib.pe_has_path(path)]


def _list_enabled_targets() -> list[str]:
    targets = [*list_supported_targets(), JIT_TARGET]
    first_target = os.environ.get(TARGET_VARIABLE) or targets[0]
    if first_target not in targets:
        raise PokerError(
            f"{TARGET_VARIABLE} is {first_target!r}, but must be one of {', '.join(targets)}"
        )
    return targets[targets.index(first_target) : -1]


def load_matching_entry(kernel: Kernel, arguments: tuple[Any, ...]) -> None:
    """Load the entry of `kernel` whose signature accepts `arguments`."""
    for index, signature in enumerate(kernel.signatures):
        if call_kernel([(signature, 0)], arguments) is not None:
            return load_entry(kernel, index)
    raise TypeError(
        f"the arguments of the kernel {kernel.function.__name__} match none of its signatures: "
        f"{_describe_argument(arguments)}"
    )


def load_entry(kernel: Kernel, signature_index: int) -> None:
    """Add the entry for one signature to `kernel.entries`, unless it is already there."""
    if signature_index not in kernel.loaded_targets:
        target, address = _find_code(kernel, signature_index)
        kernel.entries.append((kernel.signatures[signature_index], address))
        kernel.loaded_targets[signature_index] = target


def _find_code(kernel: Kernel, signature_index: int) -> tuple[str, int]:
    """Return the fastest target that has current code, and the address of its entry point."""
    for target in _list_enabled_targets():
        built = lib.pe_find_kernel(kernel.make_symbol(signature_index, target).encode())
        if built and _is_current(built):
            return target, int(ffi.cast("uintptr_t", built.entry))
    with _import_eagerly():
        from .compiler import jit_compile

        return JIT_TARGET, jit_compile(kernel, signature_index)


@contextmanager
def _import_eagerly() -> Iterator[None]:
    """Suspend PYTHON_LAZY_IMPORTS=all, because numba relies on the side effects of its imports."""
    if sys.version_info >= (3, 15) and sys.get_lazy_imports() == "all":
        sys.set_lazy_imports("normal")
        try:
            yield
        finally:
            sys.set_lazy_imports("all")
    else:
        yield


def _is_current(built: Any) -> bool:
    relative_paths = ffi.string(built.sources).decode().split()
    return hash_sources(relative_paths) == ffi.string(built.digest).decode()


def _describe_argument(argument: Any) -> str:
    if isinstance(argument, tuple):
        return f"({', '.join(map(_describe_argument, argument))})"
    if not getattr(argument, "ndim", 0):
        return type(argument).__name__
    layout = "" if argument.flags.c_contiguous else " non-contiguous"
    return f"{argument.dtype.name}{list(argument.shape)}{layout}"
