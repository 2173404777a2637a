"""Prints the time of the longest jobs, and the peak memory of those that are commands.

Run it on Linux as `python -m benchmarks.end_to_end`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from distributed import LocalCluster

import pokereval as pe
from benchmarks.inputs import deal_card_strings

BOARDS_PER_CALL = 500
RUN_AND_PRINT_PEAK_MEGABYTES = """
import re, sys
from pokereval.cli import main
main(sys.argv[1:], standalone_mode=False)
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024)
"""


def report_command(label, *arguments):
    """Run the command line in a new process, and print its table row."""
    command = [sys.executable, "-c", RUN_AND_PRINT_PEAK_MEGABYTES, *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    megabytes = process.stdout.split()[-1]
    print(f"| {label} | {seconds:.1f} s | {megabytes} MB |", flush=True)


def report_canonical_boards(label, function, street):
    """Call `function` on every canonical board of `street`, and print its table row."""
    boards = pe.Indexer(street).boards
    start = time.perf_counter()
    output_buffer = function(boards[:BOARDS_PER_CALL], threads=1)
    for offset in range(BOARDS_PER_CALL, len(boards), BOARDS_PER_CALL):
        chunk = boards[offset : offset + BOARDS_PER_CALL]
        function(chunk, out=output_buffer[: len(chunk)], threads=1)
    print(f"| {label}, on one core | {time.perf_counter() - start:.1f} s | |", flush=True)


def report_csv_file(row_count, directory):
    input_path = directory / "in.csv"
    output_path = directory / f"results-{row_count}.csv"
    lines = [f"{deal[:4]},{deal[4:8]},{deal[8:]}\n" for deal in deal_card_strings(row_count, 7)]
    input_path.write_text("hand1,hand2,board\n" + "".join(lines))
    label = f"A CSV file of {row_count:,} flops"
    report_command(label, "equity", "--file", input_path, "--out", output_path)


def main(directory):
    pe.warm_up("holdem")
    report_canonical_boards("Every river hand's strength", pe.combo_equity, "river")
    report_canonical_boards("50-bin histograms for every turn", pe.combo_histograms, "turn")
    report_canonical_boards("50-bin histograms for every flop", pe.combo_histograms, "flop")
    report_csv_file(100_000, directory)
    report_csv_file(1_000_000, directory)
    report_command("The 36 charts", "charts", "--out", directory)

    long_jobs = {
        "The Omaha starting-hand chart": ["charts", "omaha-starting-hands", "--out", directory],
        "3 billion deals against five": ["equity", "AhKh", "-n", 5, "--trials", "3e9", "--seed", 1],
    }
    for label, arguments in long_jobs.items():
        report_command(f"{label}, on threads", *arguments)
    with LocalCluster(
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        scheduler_option = ["--scheduler", cluster.scheduler_address]
        for label, arguments in long_jobs.items():
            report_command(f"{label}, on a local Dask cluster", *arguments, *scheduler_option)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory_name:
        main(Path(directory_name))
