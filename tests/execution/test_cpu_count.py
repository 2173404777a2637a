"""The default thread count, on simulated cgroup file systems."""

import os

import pytest

from pokereval.execution import cpu_count
from tests.helpers import run_python

V1_MEMBERSHIP = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n"


@pytest.mark.parametrize(
    ("membership", "files", "expected_count"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "12800000 100000"}, 64),
        ("0::/", {"cpu.max": "invalid"}, 64),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "800000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "max 100000", "a/b/cpu.max": "400000 50000"}, 8),
        (V1_MEMBERSHIP, {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        (V1_MEMBERSHIP, {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        (
            V1_MEMBERSHIP,
            {
                "cpu/docker/abc/cpu.cfs_quota_us": "500000",
                "cpu/docker/abc/cpu.cfs_period_us": "100000",
            },
            5,
        ),
        (None, {}, 64),
    ],
)
def test_quota_bounds_cpu_count(tmp_path, monkeypatch, membership, files, expected_count):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    if membership:
        (tmp_path / "membership").write_text(membership)
    monkeypatch.setattr(cpu_count, "_CGROUP_MEMBERSHIP_PATH", str(tmp_path / "membership"))
    monkeypatch.setattr(cpu_count, "_CGROUP_ROOT", str(tmp_path))
    monkeypatch.setattr(cpu_count, "_read_cpu_quota", cpu_count._read_cpu_quota.__wrapped__)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    assert cpu_count.get_cpu_count() == expected_count


def test_python_cpu_count_bounds_cpu_count():
    code = "from pokereval.execution.cpu_count import get_cpu_count; print(get_cpu_count())"
    assert run_python(code, PYTHON_CPU_COUNT="1") == "1"
