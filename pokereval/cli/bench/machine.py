"""The description of the machine and of the installed libraries."""

import platform
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ... import __version__
from ...execution.cpu_count import get_cpu_count
from ...hands import row_evaluator


def _get_processor_name() -> str:
    with suppress(OSError):
        if platform.system() == "Darwin":
            return subprocess.getoutput("/usr/sbin/sysctl -n machdep.cpu.brand_string")
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return match[1]
    return platform.processor() or platform.machine()


def describe_machine() -> dict[str, Any]:
    return {
        "processor": _get_processor_name(),
        "cpu_count": get_cpu_count(),
        "vector_path": row_evaluator.simd_path,
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "pokereval": __version__,
    }


def find_versions(distribution_names: Iterable[str]) -> dict[str, str]:
    """Return the version of each of `distribution_names` that is installed."""
    versions = {}
    for name in distribution_names:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions
