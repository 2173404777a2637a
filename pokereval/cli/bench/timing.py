"""Timing of several implementations in alternation, with a comparison of their answers."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from time import perf_counter
from typing import Any, NamedTuple

import click

from ...display import truncate_text

type Implementations = Mapping[str, Callable[[Any], Any]]
"""Functions by name, each of which maps a round's inputs to their answers."""

_JOB_SECONDS = 0.5
_MAX_REASON_LENGTH = 200


class Job(NamedTuple):
    label: str
    create_inputs: Callable[[], Any]
    are_answers_equal: Callable[[Any, Any], bool]
    ours: Implementations
    """The first is the baseline, with which every other answer and time is compared."""
    peers: Implementations
    """The keys are the names of distributions."""
    min_round_count: int = 3


class JobTimer:
    """The timings of one job, on our implementations and on the peers in `peer_names`."""

    def __init__(self, job: Job, peer_names: Container[str]) -> None:
        self.job = job
        self.peers = {name: job.peers[name] for name in job.peers if name in peer_names}
        self.durations: dict[str, list[float]] = defaultdict(list)
        self.skip_reasons: dict[str, str] = {}

    def _time_call(self, name: str, function: Callable[[Any], Any], inputs: Any) -> Any:
        start = perf_counter()
        answers = function(inputs)
        self.durations[name].append(perf_counter() - start)
        return answers

    def run_round(self, inputs: Any) -> Any:
        """Time each implementation once on `inputs`, and return the baseline's answers."""
        expected = None
        for name, function in self.job.ours.items():
            answers = self._time_call(name, function, inputs)
            if expected is None:
                expected = answers
            elif not self.job.are_answers_equal(expected, answers):
                raise click.ClickException(f"{self.job.label}: {name} differs from the baseline")
        for name, function in list(self.peers.items()):
            try:
                answers = self._time_call(name, function, inputs)
                if not self.job.are_answers_equal(expected, answers):
                    self._skip_peer(name, "its answers differ from pokereval's")
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # A panic in a Rust peer is not an Exception.
                self._skip_peer(name, f"{type(error).__name__}: {error}")
        return expected

    def _skip_peer(self, name: str, reason: str) -> None:
        del self.peers[name]
        self.durations.pop(name, None)
        self.skip_reasons[name] = truncate_text(reason, _MAX_REASON_LENGTH)

    def measure_median_seconds(self) -> dict[str, float]:
        """Return the median time per input, excluding a first round that loads code and tables."""
        deadline = perf_counter() + _JOB_SECONDS
        round_count = 0
        while round_count < self.job.min_round_count or perf_counter() < deadline:
            input_count = len(self.run_round(self.job.create_inputs()))
            round_count += 1
        return {
            name: statistics.median(durations[1:]) / input_count
            for name, durations in self.durations.items()
        }
