"""The command that writes the package data."""

import subprocess
import sys

from tests.helpers import ROOT


def test_unknown_name_is_rejected_before_any_file_is_written():
    path = ROOT / "pokereval/data/shuffle-keys.npy"
    modified_time = path.stat().st_mtime_ns
    command = [sys.executable, "-m", "pokereval.precompute", "shuffle-keys", "bords"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 2
    assert "invalid choice: 'bords'" in process.stderr
    assert path.stat().st_mtime_ns == modified_time
