"""A run of every job, and its results as text and as JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any

import click
import numpy as np

from ...display import Table
from ...execution.progress import is_stderr_terminal, report_progress
from ...games.hand_names import get_category_spans
from ...games.rankings import RANKINGS
from .jobs import ENUMERATION_JOB, JOBS
from .machine import describe_machine, find_versions
from .timing import JobTimer

EXPECTED_COUNTS = {
    "straight flush": 41_584,
    "four of a kind": 224_848,
    "full house": 3_473_184,
    "flush": 4_047_644,
    "straight": 6_180_020,
    "three of a kind": 6_461_620,
    "two pair": 31_433_400,
    "pair": 58_627_800,
    "high card": 23_294_460,
}
_ALL_HAND_COUNT = sum(EXPECTED_COUNTS.values())
_HEADERS = ["job", "library", "time", "per second", "ratio"]
_SECONDS_BY_UNIT = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def _format_number(value: float) -> str:
    """Return `value` to three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,.12g}"


def format_duration(seconds: float) -> str:
    unit = next((unit for unit, size in _SECONDS_BY_UNIT.items() if seconds >= size), "ns")
    return f"{_format_number(seconds / _SECONDS_BY_UNIT[unit])} {unit}"


@dataclass
class Report:
    machine: dict[str, Any]
    peers: dict[str, str]
    """The version of each peer that is timed."""
    skipped: list[dict[str, Any]]
    timings: list[dict[str, Any]] = field(default_factory=list)
    category_counts: dict[str, int] = field(default_factory=dict)

    def add_job(self, timer: JobTimer, seconds_by_name: dict[str, float]) -> None:
        label = timer.job.label
        baseline_seconds = next(iter(seconds_by_name.values()))
        for name, seconds in seconds_by_name.items():
            ratio = seconds / baseline_seconds
            self.timings.append({"job": label, "library": name, "seconds": seconds, "ratio": ratio})
        for name, reason in timer.skip_reasons.items():
            self.skipped.append({"job": label, "library": name, "reason": reason})

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rows = []
        previous_label = None
        for label, name, seconds, ratio in map(dict.values, self.timings):
            rows.append(
                [
                    "" if label == previous_label else label,
                    f"{name} {self.peers.get(name, '')}",
                    format_duration(seconds),
                    _format_number(1 / seconds),
                    f"{_format_number(ratio)}x",
                ]
            )
            previous_label = label
        lines = [f"{key.replace('_', ' ')}: {value}" for key, value in self.machine.items()]
        lines += [
            "",
            Table(_HEADERS, rows, text_column_count=2).render_text(),
            "",
            "A time is for one hand or one equity. A ratio is that time over the job's first.",
            f"The category counts of all {_ALL_HAND_COUNT:,} seven-card hands are correct.",
        ]
        for label, name, reason in map(dict.values, self.skipped):
            scope = f' in "{label}"' if label else ""
            lines.append(f"Skipped {name}{scope}: {reason}")
        return "\n".join(lines)


def count_categories(timer: JobTimer) -> dict[str, int]:
    """Return the category counts of all hands, or raise an error if one is not the known count."""
    spans = get_category_spans(RANKINGS["high"])
    strength_counts = np.zeros(1 << 16, np.int64)
    for hands in timer.job.create_inputs():
        batch_counts = np.bincount(timer.run_round(hands))
        strength_counts[: len(batch_counts)] += batch_counts
    counts = {name: int(strength_counts[span].sum()) for name, span in spans.items()}
    for name, expected_count in EXPECTED_COUNTS.items():
        if counts[name] != expected_count:
            raise click.ClickException(
                f"the evaluator counted {counts[name]:,} seven-card hands in the category "
                f"{name!r}, but the correct count is {expected_count:,}"
            )
    return counts


def run_jobs(uses_peers: bool) -> Report:
    """Time every job, beside the installed peers if `uses_peers`."""
    jobs = [ENUMERATION_JOB, *JOBS]
    peer_names = sorted({name for job in jobs for name in job.peers if uses_peers})
    versions = find_versions(peer_names)
    skipped = [
        {"job": None, "library": name, "reason": "not installed"}
        for name in peer_names
        if name not in versions
    ]
    report = Report(describe_machine(), versions, skipped)
    with report_progress(is_stderr_terminal(), "bench") as report_fraction:
        for index, job in enumerate(jobs):
            report_fraction(index / len(jobs))
            timer = JobTimer(job, versions)
            if job is ENUMERATION_JOB:
                report.category_counts = count_categories(timer)
                durations = timer.durations.items()
                seconds = {name: sum(values) / _ALL_HAND_COUNT for name, values in durations}
            else:
                seconds = timer.measure_median_seconds()
            report.add_job(timer, seconds)
    return report
