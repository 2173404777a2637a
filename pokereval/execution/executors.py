"""Validation and sizing of a user's executor.

`concurrent.futures` is slow to import, so it is imported only when there is an executor.
"""

import sys
from typing import TYPE_CHECKING

from ..errors import PokerError, format_value
from .cpu_count import get_cpu_count

if TYPE_CHECKING:
    from concurrent.futures import Executor

type OptionalExecutor = Executor | None
"""An alias is evaluated lazily, so `inspect.signature` works before `Executor` is imported."""


def validate_executor(executor: object) -> None:
    from concurrent.futures import Executor

    if not isinstance(executor, Executor):
        raise PokerError(
            f"executor must be a concurrent.futures.Executor, not {format_value(executor)}"
        )
    # An instance implies that its module is loaded, and some builds of Python lack that module.
    interpreter_module = sys.modules.get("concurrent.futures.interpreter")
    if interpreter_module and isinstance(executor, interpreter_module.InterpreterPoolExecutor):
        raise PokerError(
            "executor cannot be an InterpreterPoolExecutor, because NumPy and numba do not load in "
            "subinterpreters; use a ThreadPoolExecutor or a ProcessPoolExecutor"
        )


def estimate_worker_count(executor: Executor) -> int:
    """Estimate the size of `executor`, which no common API reports. `threads=` overrides it."""
    if type(executor).__module__.startswith("distributed."):
        return max(_count_dask_threads(), get_cpu_count())
    return getattr(executor, "_max_workers", None) or get_cpu_count()


def _count_dask_threads() -> int:
    """Return the thread count of Dask's current client, or 0. Its executor hides its own client."""
    try:
        client = sys.modules["distributed"].Client.current()
    except ValueError:
        return 0
    return 0 if client.asynchronous else sum(client.nthreads().values())
