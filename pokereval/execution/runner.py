"""Running a job's chunks: in the calling thread, on a thread pool, or on a user's executor.

A *step* is a job's unit of work, such as a deal or a board. A *chunk* is a range of steps, whose
bounds depend only on the request. A *task* is the list of chunks that is sent to a worker at once.
Results arrive in chunk order, so they do not depend on where the chunks ran.
"""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import PokerError, format_value, validate_int
from .cpu_count import get_cpu_count
from .executors import OptionalExecutor, estimate_worker_count, validate_executor
from .progress import Progress, Reporter, report_progress

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

CHUNK_SECONDS = 0.02
"""The target duration of a chunk."""
MAX_SECONDS = 3600
"""The time limit of a job whose size the caller has not chosen."""
MAX_SEED = 2**64 - 1
_MAX_THREADS = 1024
_MAX_TASK_SECONDS = 1.0
_MIN_SECONDS_FOR_THREADS = 0.001
_MIN_SECONDS_FOR_FIRST_THREADS = 0.02
"""The first thread pool in a process also has to amortize the import of its module."""


class Chunk(NamedTuple):
    start: int
    stop: int
    seconds: float
    """The running time, estimated from the request alone."""
    data: Any = None
    """The chunk's part of a large input, so that no worker is sent all of it."""
    has_large_payload: bool = False
    """Whether the input or the result is so large that the chunk should end its task."""


def split_steps(
    step_count: int, seconds_per_step: float, first_size: int | None = None, step_multiple: int = 1
) -> Iterator[Chunk]:
    """Partition `step_count` steps into chunks of `CHUNK_SECONDS`, aligned to `step_multiple`.

    With `first_size`, chunks start at that size and grow to an eighth of the steps before them, so
    that a job which stops early wastes little work.
    """
    max_size = int(CHUNK_SECONDS / seconds_per_step)
    start = 0
    while start < step_count:
        size = max_size if first_size is None else min(max(first_size, start // 8), max_size)
        stop = min(start + max(size // step_multiple, 1) * step_multiple, step_count)
        yield Chunk(start, stop, (stop - start) * seconds_per_step)
        start = stop


def _group_into_tasks(chunks: Iterable[Chunk], worker_count: int) -> Iterator[list[Chunk]]:
    """Group `chunks` into tasks that start small, so that a short job still uses every worker."""
    task: list[Chunk] = []
    task_seconds = 0.0
    submitted_seconds = 0.0
    for chunk in chunks:
        task.append(chunk)
        task_seconds += chunk.seconds
        target_seconds = CHUNK_SECONDS + submitted_seconds / (2 * worker_count)
        if chunk.has_large_payload or task_seconds >= min(target_seconds, _MAX_TASK_SECONDS):
            yield task
            submitted_seconds += task_seconds
            task = []
            task_seconds = 0.0
    if task:
        yield task


def _run_task[T](work: Callable[[Chunk], T], task: list[Chunk]) -> list[T]:
    return [work(chunk) for chunk in task]


def _run_tasks[T](
    executor: Executor, work: Callable[[Chunk], T], tasks: Iterator[list[Chunk]], max_pending: int
) -> Iterator[tuple[Chunk, T]]:
    """Yield each chunk with its result, with a sliding window of `max_pending` tasks."""
    pending: deque[tuple[list[Chunk], Future[list[T]]]] = deque()
    try:
        while True:
            for task in islice(tasks, max_pending - len(pending)):
                pending.append((task, executor.submit(_run_task, work, task)))
            if not pending:
                return
            task, future = pending[0]
            yield from zip(task, future.result())
            pending.popleft()
    finally:
        for _, future in pending:
            future.cancel()


class Runner(NamedTuple):
    """Where chunks run, and where their progress is reported. It never changes a result."""

    threads: int | None = None
    executor: OptionalExecutor = None
    progress: Progress = False

    def map_with_chunks[T](
        self, work: Callable[[Chunk], T], chunks: Iterable[Chunk]
    ) -> Generator[tuple[Chunk, T]]:
        """Yield each of `chunks` with the result of `work`, which an executor may pickle.

        Closing the generator cancels the tasks that have not started.
        """
        if self.executor is not None:
            worker_count = self.threads or estimate_worker_count(self.executor)
            tasks = _group_into_tasks(chunks, worker_count)
            yield from _run_tasks(self.executor, work, tasks, 2 * worker_count + 1)
            return

        # Chunks run in this thread until the job proves long enough to amortize a thread pool.
        serial_seconds = _MIN_SECONDS_FOR_FIRST_THREADS
        if "concurrent.futures.thread" in sys.modules:
            serial_seconds = _MIN_SECONDS_FOR_THREADS
        chunks = iter(chunks)
        for chunk in chunks:
            serial_seconds -= chunk.seconds
            if (
                serial_seconds < 0
                and (thread_count := self.threads or get_cpu_count()) > 1
                and (next_chunk := next(chunks, None))
            ):
                from concurrent.futures import ThreadPoolExecutor

                # A pool for each call is safe to fork beside, and to use from many threads.
                with ThreadPoolExecutor(thread_count) as pool:
                    tasks = ([chunk] for chunk in chain([chunk, next_chunk], chunks))
                    yield from _run_tasks(pool, work, tasks, 2 * thread_count)
                return
            yield chunk, work(chunk)

    def report_progress(self, label: str) -> AbstractContextManager[Reporter]:
        return report_progress(self.progress, label)

    def iterate_items[T](self, items: Sequence[T], label: str) -> Iterator[T]:
        """Yield `items`, and report progress after each."""
        with self.report_progress(label) as report:
            for completed_count, item in enumerate(items, 1):
                yield item
                report(completed_count / len(items))

    def create_subrunner(self, report: Reporter, part_index: float, part_count: float) -> Runner:
        """Return a runner for one of the equal parts of a job that reports to `report`."""
        return self._replace(progress=lambda fraction: report((part_index + fraction) / part_count))


_DEFAULT_RUNNERS = {threads: Runner(threads, None, None) for threads in (None, 1)}
"""These are reused, because creating a runner is a measurable part of a small query."""


def read_runner(threads: Any, executor: Any, progress: Any) -> Runner:
    """Return the runner for the public arguments `threads`, `executor` and `progress`."""
    if threads is not None:
        threads = validate_int(threads, "threads", 1, _MAX_THREADS)
    if executor is not None:
        validate_executor(executor)
    elif progress is None and threads in _DEFAULT_RUNNERS:
        return _DEFAULT_RUNNERS[threads]
    if not (isinstance(progress, bool | None) or callable(progress)):
        raise PokerError(
            f"progress must be True, False or a function, not {format_value(progress)}"
        )
    return Runner(threads, executor, progress)
