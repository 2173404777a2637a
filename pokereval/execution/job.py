"""Jobs: computations that are split into chunks, whose results are summed in order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..cards.combos import Array
from ..pickling import reduce_dataclass
from .runner import CHUNK_SECONDS, Chunk, Runner, split_steps


class Job[Result = Any]:
    """A map-reduce over chunks. `Result` is the result of one chunk, and must support `+`.

    A subclass is a dataclass. The result of a chunk depends only on the fields and on the chunk.
    """

    __reduce__ = reduce_dataclass

    def generate_chunks(self) -> Iterator[Chunk]:
        raise NotImplementedError

    def __call__(self, chunk: Chunk) -> Result:
        raise NotImplementedError

    def estimate_progress(self, total: Result, last_chunk: Chunk, /) -> float:
        """Return the fraction of the job that is done. At 1 or more, the job stops."""
        raise NotImplementedError

    def run(self, runner: Runner, label: str = "deals") -> Result:
        """Return the sum of the chunks' results. `label` is the caption of the progress bar."""
        return self.resume(None, self.generate_chunks(), runner, label)

    def resume(self, total: Any, chunks: Iterator[Chunk], runner: Runner, label: str) -> Result:
        """Add the results of `chunks` to `total`, which may be None, until the job is done."""
        with (
            runner.report_progress(label) as report,
            closing(runner.map_with_chunks(self, chunks)) as results,
        ):
            for chunk, result in results:
                total = result if total is None else total + result
                progress = min(self.estimate_progress(total, chunk), 1.0)
                report(progress)
                if progress == 1:
                    break
        return total  # type: ignore[no-any-return]


class StepJob[Result = Any](Job[Result]):
    """A job with a known number of steps, in which a chunk is a range of steps.

    A subclass may override a cached property with a constant or a field.
    """

    @property
    def step_count(self) -> int:
        raise NotImplementedError

    @cached_property
    def seconds(self) -> float:
        """The estimated time of all the steps."""
        raise NotImplementedError

    @cached_property
    def step_multiple(self) -> int:
        """Each chunk starts at a multiple of this number of steps."""
        return 1

    @property
    def seconds_per_step(self) -> float:
        return self.seconds / self.step_count

    def accumulate_steps(self, start: int, stop: int) -> Result:
        """Return the sum over the steps in `range(start, stop)`."""
        raise NotImplementedError

    def __call__(self, chunk: Chunk) -> Result:
        return self.accumulate_steps(chunk.start, chunk.stop)

    def generate_chunks(self) -> Iterator[Chunk]:
        return split_steps(self.step_count, self.seconds_per_step, step_multiple=self.step_multiple)

    def estimate_progress(self, total: Result, last_chunk: Chunk, /) -> float:
        if last_chunk.stop == self.step_count:
            return 1
        # With more than 2**53 steps, the quotient could round to 1 before the last chunk.
        return min(last_chunk.stop / self.step_count, 0.999)

    def run(self, runner: Runner, label: str = "deals") -> Result:
        step_count = self.step_count
        if step_count > 1 and self.seconds > CHUNK_SECONDS:
            return super().run(runner, label)
        # Fast path: a single chunk runs on the calling thread.
        total = self.accumulate_steps(0, step_count)
        if runner.progress is True or callable(runner.progress):
            with runner.report_progress(label) as report:
                report(1.0)
        return total


@dataclass(eq=False)
class SliceJob[Result](StepJob[Result]):
    """Sums `function` over parallel slices of `arrays`, which have a row for each step."""

    function: Callable[..., Result]
    arrays: Sequence[Array]
    seconds: float
    step_multiple: int = 1

    @property
    def step_count(self) -> int:
        return len(self.arrays[0])

    def accumulate_steps(self, start: int, stop: int) -> Result:
        return self.function(*[array[start:stop] for array in self.arrays])
