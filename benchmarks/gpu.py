"""Times the GPU sampler beside one CPU core, and checks that their results agree.

Run it as `python -m benchmarks.gpu` on a machine with an NVIDIA GPU.
"""

import math
import statistics
from time import perf_counter

from tabulate import tabulate

import pokereval as pe

WORKLOADS = [
    ("Hold'em, a hand against one random hand", "holdem", ["AhKh", "random"]),
    ("Hold'em, a hand against five random hands", "holdem", ["AhKh"] + ["random"] * 5),
    ("Hold'em, a hand against eight random hands", "holdem", ["AhKh"] + ["random"] * 8),
    ("Hold'em, three ranges", "holdem", ["15%", "25%", "40%"]),
    ("Omaha, a hand against one random hand", "omaha", ["AsAhKd2c", "random"]),
    ("Omaha hi-lo, three ranges", "omaha-hi-lo", ["15%", "25%", "40%"]),
]
SECONDS_PER_RUN = 0.5
RUN_COUNT = 3
PILOT_TRIALS = {"cpu": 2_000_000, "cuda": 200_000_000}


def time_equity(game, hands, device, trials, seed):
    start = perf_counter()
    result = pe.equity(
        hands, game=game, method="monte-carlo", trials=trials, seed=seed, device=device, threads=1
    )
    return perf_counter() - start, result


def measure_deal_rate(game, hands, device):
    """Return the first call's seconds, the median deals per second, and the last result."""
    first_call_seconds, _ = time_equity(game, hands, device, PILOT_TRIALS[device], seed=0)
    pilot_seconds, _ = time_equity(game, hands, device, PILOT_TRIALS[device], seed=1)
    trials = int(PILOT_TRIALS[device] * SECONDS_PER_RUN / pilot_seconds)
    runs = [time_equity(game, hands, device, trials, seed=2 + run) for run in range(RUN_COUNT)]
    median_seconds = statistics.median(seconds for seconds, _ in runs)
    return first_call_seconds, trials / median_seconds, runs[-1][1]


def main():
    rows = []
    for label, game, hands in WORKLOADS:
        _, cpu_rate, cpu_result = measure_deal_rate(game, hands, "cpu")
        first_call_seconds, gpu_rate, gpu_result = measure_deal_rate(game, hands, "cuda")
        combined_stderr = math.hypot(cpu_result.stderr[0], gpu_result.stderr[0])
        z_score = (gpu_result.equity[0] - cpu_result.equity[0]) / combined_stderr
        rows.append([label, gpu_rate / 1e9, gpu_rate / cpu_rate, first_call_seconds, z_score])
    headers = ["Workload", "Billion deals/s", "Ratio to one core", "First call, s", "z-score"]
    print(tabulate(rows, headers, "pipe", floatfmt=".1f"))


if __name__ == "__main__":
    main()
