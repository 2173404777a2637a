"""The number of CPUs that this process may use."""

import math
import os
from collections.abc import Iterator
from functools import cache

_CGROUP_MEMBERSHIP_PATH = "/proc/self/cgroup"
_CGROUP_ROOT = "/sys/fs/cgroup"


def read_cgroup_file(path: str) -> str:
    """Return the stripped text of `path`, or "" if it is unreadable, as it is without cgroups."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).strip()
    except OSError:
        return ""


def _iterate_cgroup_directories() -> Iterator[str]:
    """Yield this process's CPU cgroups and their ancestors, whose quotas also apply.

    A container may mount its own cgroup as the root, so that only the last of them exists.
    """
    for line in read_cgroup_file(_CGROUP_MEMBERSHIP_PATH).splitlines():
        controllers, _, cgroup_path = line.partition(":")[2].partition(":")
        if not controllers:
            mount_point = _CGROUP_ROOT
        elif "cpu" in controllers.split(","):
            mount_point = f"{_CGROUP_ROOT}/cpu"
        else:
            continue
        components = [component for component in cgroup_path.split("/") if component]
        for depth in range(len(components), -1, -1):
            yield "/".join([mount_point, *components[:depth]])


@cache
def _read_cpu_quota() -> int | None:
    """Return the smallest cgroup v2 or v1 quota in CPUs, rounded up, or None if there is none."""
    cpu_counts = []
    for directory in _iterate_cgroup_directories():
        quota, _, period = read_cgroup_file(f"{directory}/cpu.max").partition(" ")
        if not quota:
            quota = read_cgroup_file(f"{directory}/cpu.cfs_quota_us")
            period = read_cgroup_file(f"{directory}/cpu.cfs_period_us")
        # An unlimited quota is "max" in v2, and -1 in v1.
        if quota.isdecimal() and period.isdecimal() and int(period):
            cpu_counts.append(math.ceil(int(quota) / int(period)))
    return min(cpu_counts, default=None)


def get_cpu_count() -> int:
    """Return `PYTHON_CPU_COUNT` or the size of the affinity mask, bounded by the cgroup quota."""
    cpu_count = os.process_cpu_count() or 1
    return min(cpu_count, _read_cpu_quota() or cpu_count)
