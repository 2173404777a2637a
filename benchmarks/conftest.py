"""Times pokereval and a peer library in alternation, and prints the tables of ratios.

The first line of each benchmark module's docstring is the title of its table.
"""

import statistics
import time
from collections import defaultdict
from functools import partial
from itertools import batched

import pytest
from tabulate import tabulate

from pokereval.cli.bench.report import format_duration

ROWS_BY_TITLE = defaultdict(list)
HEADERS = ["Job", "pokereval", "Compared with", "Its time", "Ratio", "Target"]
TARGET_STDERR = 0.0001
SEEDS_PER_SPOT = 25


def format_ratio(ratio):
    if ratio >= 20:
        return f"{ratio:,.0f}x"
    if ratio >= 2:
        return f"{ratio:.1f}x"
    if ratio >= 0.1:
        return f"{ratio:.2f}x"
    return f"{ratio:.2g}x"


def format_target(target_ratio, ratio):
    if target_ratio is None:
        return ""
    text = f"{target_ratio:,.3g}x" if target_ratio < 1000 else f"{target_ratio:,}x"
    return f"{text}, missed" if ratio < target_ratio else text


def time_call(function):
    """Return the result of `function()` and its duration in seconds."""
    start = time.perf_counter()
    result = function()
    return result, time.perf_counter() - start


def call_and_discard(function):
    """Call `function` and free its result, so that the rounds' results do not fill memory."""
    function()


def compute_median_seconds(runs):
    return statistics.median(seconds for _, seconds in runs)


def estimate_seconds_to_target_stderr(runs):
    """Return the mean time per spot to reach `TARGET_STDERR`, from the variance over its seeds."""
    estimates = []
    for spot_runs in batched(runs, SEEDS_PER_SPOT, strict=True):
        variance = statistics.variance(equity for equity, _ in spot_runs)
        estimates.append(compute_median_seconds(spot_runs) * variance / TARGET_STDERR**2)
    return statistics.mean(estimates)


class PairedBenchmark:
    """One row of a table: interleaved timings of pokereval and a peer on the same fresh inputs."""

    def __init__(self, benchmark, table_title, label, peer_name, target_ratio=None):
        self.benchmark = benchmark
        self.table_title = table_title
        self.label = label
        self.peer_name = peer_name
        self.target_ratio = target_ratio

    def _run_interleaved(self, make_callables, round_count):
        """Return our runs and the peer's as (result, seconds) pairs, after one warm-up round."""
        our_runs = []
        peer_runs = []

        def run_peer():
            our_callable, peer_callable = make_callables()
            peer_runs.append(time_call(peer_callable))
            return (our_callable,), {}

        def run_ours(our_callable):
            our_runs.append(time_call(our_callable))

        for function in make_callables():
            function()
        # The peer runs as the setup, so that pytest-benchmark's own statistics cover only our call.
        self.benchmark.pedantic(run_ours, setup=run_peer, rounds=round_count)
        return our_runs, peer_runs

    def record_row(self, our_seconds, peer_seconds):
        ratio = peer_seconds / our_seconds
        row = [
            self.label,
            format_duration(our_seconds),
            self.peer_name,
            format_duration(peer_seconds),
            format_ratio(ratio),
            format_target(self.target_ratio, ratio),
        ]
        ROWS_BY_TITLE[self.table_title].append(row)

    def time_rounds(self, make_callables, *, round_count=9, item_count=1, peer_item_count=None):
        """Record the median time per item.

        `make_callables` draws one round's inputs, and returns our callable and the peer's. Each
        processes `item_count` items, but a slow peer may process only the first `peer_item_count`.
        """

        def make_discarding_callables():
            return [partial(call_and_discard, function) for function in make_callables()]

        our_runs, peer_runs = self._run_interleaved(make_discarding_callables, round_count)
        self.record_row(
            compute_median_seconds(our_runs) / item_count,
            compute_median_seconds(peer_runs) / (peer_item_count or item_count),
        )

    def time_calls(self, our_function, peer_function, make_arguments, *, call_count, round_count=5):
        """Record the median time per call, on the tuples from `make_arguments(call_count)`."""

        def make_callables():
            argument_tuples = make_arguments(call_count)
            return (
                lambda: [our_function(*arguments) for arguments in argument_tuples],
                lambda: [peer_function(*arguments) for arguments in argument_tuples],
            )

        self.time_rounds(make_callables, round_count=round_count, item_count=call_count)

    def time_to_target_stderr(self, our_sampler, peer_sampler, spots):
        """Record the time that each sampler needs to reach a true error of `TARGET_STDERR`.

        A sampler takes a spot and a seed, and returns the first seat's equity.
        """
        timed_spots = [spot for spot in spots for _ in range(SEEDS_PER_SPOT)]
        warm_up_spot = spots[0]
        seeded_spots = enumerate([warm_up_spot, *timed_spots])

        def make_callables():
            seed, spot = next(seeded_spots)
            return partial(our_sampler, spot, seed), partial(peer_sampler, spot, seed)

        our_runs, peer_runs = self._run_interleaved(make_callables, len(timed_spots))
        self.record_row(
            estimate_seconds_to_target_stderr(our_runs),
            estimate_seconds_to_target_stderr(peer_runs),
        )


@pytest.fixture
def make_benchmark(benchmark, request):
    """Return a `PairedBenchmark` factory that takes `label`, `peer_name` and `target_ratio`."""
    table_title = request.module.__doc__.partition("\n")[0].rstrip(".")
    return partial(PairedBenchmark, benchmark, table_title)


def pytest_terminal_summary(terminalreporter):
    alignments = ["left", "right", "left", "right", "right", "left"]
    for title, rows in ROWS_BY_TITLE.items():
        table = tabulate(rows, HEADERS, "pipe", disable_numparse=True, colalign=alignments)
        terminalreporter.write_line(f"\n### {title}\n\n{table}")
