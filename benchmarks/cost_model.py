"""Prints each method's estimated time from `pokereval.costs` beside its measured CPU time.

Run it as `python -m benchmarks.cost_model`. A ratio above 1 means that the estimate is too low.
"""

from copy import copy
from time import process_time

from tabulate import tabulate

import pokereval as pe
from pokereval.deals.decisions import read_request
from pokereval.equities.methods import Method, create_sampler, list_exact_methods
from pokereval.equities.sampled.cartesian import estimate_sampling_seconds
from pokereval.equities.sampled.factory import create_sampling_job
from pokereval.execution.runner import Runner

WORKLOADS = [
    ("holdem", ["AhKh", "QsQd"], ""),
    ("holdem", ["AhKh", "15%"], "2h7h9c"),
    ("holdem", ["15%", "25%"], ""),
    ("holdem", ["15%", "25%"], "2h7h9c"),
    ("holdem", ["AhKh", "15%", "25%"], "2h7h9c"),
    ("holdem", ["15%", "25%", "40%"], "2h7h9c"),
    ("holdem", ["3%"] * 7, ""),
    ("omaha", ["AsAhKd2c", "QsJsTd9d"], ""),
    ("omaha", ["AsAhKd2c", "random"], "2h7h9c"),
    ("omaha-hi-lo", ["15%", "25%"], "2h7h9cTs"),
    ("stud", ["AsAhKd2c3c", "QsJsTd9d4h"], ""),
    ("criss-cross", ["AsAhKd2c", "QsJsTd9d"], "2h7h??????"),
]
MAX_ESTIMATED_SECONDS = 0.5
SAMPLE = Method("monte-carlo", trials=200_000, seed=1)
RUN_COUNT = 3


def measure_seconds(run_job, job):
    """Return the minimum CPU time of `run_job` on copies of `job`, which have no cached tables."""
    run_times = []
    for _ in range(RUN_COUNT):
        new_job = copy(job)
        start = process_time()
        run_job(new_job)
        run_times.append(process_time() - start)
    return min(run_times)


def run_exact_job(job):
    job.run(Runner(1))


def run_sampler(sampler):
    create_sampling_job(sampler.request, sampler.sink, sampler.config).run(Runner(1))


def time_methods(request):
    """Yield the name, estimated time and measured time of each method that suits `request`."""
    job_types, sink = list_exact_methods(request)
    for job_type in job_types:
        if job_type.supports_request(request):
            job = job_type(request, sink)
            if job.seconds <= MAX_ESTIMATED_SECONDS:
                yield job_type.__name__, job.seconds, measure_seconds(run_exact_job, job)
    sampler = create_sampler(request, SAMPLE)
    name = type(create_sampling_job(sampler.request, sampler.sink, sampler.config)).__name__
    yield name, estimate_sampling_seconds(sampler), measure_seconds(run_sampler, sampler)


def main():
    rows = []
    for game, hands, board in WORKLOADS:
        request = read_request(pe.get_game(game), hands, board, "")
        label = " ".join([game, *hands, board])
        for name, estimated, measured in time_methods(request):
            rows.append([label, name, 1000 * estimated, 1000 * measured, measured / estimated])
    headers = ["Request", "Method", "Estimated ms", "Measured ms", "Ratio"]
    print(tabulate(rows, headers, floatfmt=("", "", ".3f", ".3f", ".2f")))


if __name__ == "__main__":
    main()
