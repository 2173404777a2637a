"""Decorators for the functions that numba compiles. None of them imports numba."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, cast

from ...cards import get_rank, get_rank_mask, get_suit, has_bit, make_card
from .loader import call_kernel, load_matching_entry
from .registry import HELPERS, KERNELS, BodiesByRecord, Function, Helper, Kernel


def _declare_kernel(function: Function, has_scratch: bool, has_avx512_build: bool = False) -> Any:
    """Register `function`, and return the Python function that calls its machine code.

    An *entry* is the entry point of the machine code for one signature. `call_kernel` returns None
    if no loaded entry matches the arguments' types.
    """
    declaration = Kernel(inlined(function), has_avx512_build)
    KERNELS.append(declaration)
    entries = declaration.entries
    thread_state = threading.local()

    @wraps(function)
    def call_entry(*arguments: Any) -> int:
        if has_scratch:
            try:
                arguments = (thread_state.scratch, *arguments)
            except AttributeError:
                thread_state.scratch = function.__annotations__["scratch"].create()
                return call_entry(*arguments)
        while (result := call_kernel(entries, arguments)) is None:
            load_matching_entry(declaration, arguments)
        return result

    return call_entry


def kernel[F: Function](function: F) -> F:
    """Declare a function that Python calls, with the signatures that its annotations give.

    It runs without the GIL, and returns an int or nothing.
    """
    return cast(F, _declare_kernel(function, has_scratch=False))


def scratch_kernel[**P, R](function: Callable[Concatenate[Any, P], R]) -> Callable[P, R]:
    """Declare a kernel whose first parameter, `scratch`, is a record that callers do not pass.

    Each thread allocates that record once. Its contents are undefined at the start of a call.
    """
    return cast(Callable[P, R], _declare_kernel(function, has_scratch=True))


def avx512_kernel[**P, R](function: Callable[Concatenate[Any, P], R]) -> Callable[P, R]:
    """Declare a `scratch_kernel` that is faster with AVX-512, and so is also built for it."""
    return cast(Callable[P, R], _declare_kernel(function, has_scratch=True, has_avx512_build=True))


def helper[F: Function](function: F) -> F:
    """Declare a function that kernels call, on the CPU or on a GPU."""
    HELPERS.append(Helper(function, function))
    return function


def inlined[F: Function](function: F) -> F:
    """Declare a helper that is inlined into its callers."""
    HELPERS.append(Helper(function, function, inline=True))
    return function


def dispatch_on_dtype[F: Function](bodies: BodiesByRecord) -> Callable[[F], F]:
    """Declare a helper whose body is selected at compile time, by its first argument's record type.

    The decorated function gives only the signature, because Python cannot run the bodies.
    """

    def declare(function: F) -> F:
        HELPERS.append(Helper(function, bodies))
        return function

    return declare


# The cards package does not import this one, so its helpers are registered here.
for _function in (make_card, has_bit, get_rank, get_rank_mask, get_suit):
    inlined(_function)
