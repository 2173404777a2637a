"""The command as a process: pipes, redirection and signals."""

import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

from tests.helpers import ROOT

COMMAND = [sys.executable, "-m", "pokereval", "equity"]
HEADER = b"hand1,hand2,board\n"
ROW = b"AhKh,QsQd,2h7h9c\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX devices and signals")


def start_command(*arguments, **popen_options):
    streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
    return subprocess.Popen([*COMMAND, *arguments], cwd=ROOT, **streams | popen_options)


@posix_only
@pytest.mark.parametrize(("rows", "line_count"), [(ROW, 3), (ROW + b"AhKh,AhQd,\n", 1)])
def test_append_to_log_is_atomic(tmp_path, rows, line_count):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("ab") as file:
        process = start_command("--file", "-", "--out", "/dev/stdout", stdout=file)
        process.communicate(HEADER + rows)
    assert log.read_text().startswith("earlier\n")
    assert log.read_text().count("\n") == line_count


@posix_only
def test_broken_pipe_prints_no_error(tmp_path):
    (tmp_path / "in.csv").write_bytes(HEADER + ROW * 20_000)
    with start_command("--file", tmp_path / "in.csv") as process:
        assert process.stdout.readline().startswith(b"hand1,")
        process.stdout.close()
        assert [line.split()[0] for line in process.stderr] == [b"Using"]


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_signal_removes_temporary_file(tmp_path, name):
    signal_number = signal.Signals[name]

    def restore_default_handler():  # The tests may run under nohup.
        signal.signal(signal_number, signal.SIG_DFL)

    arguments = ["--file", "-", "--out", tmp_path / "out.csv"]
    with start_command(*arguments, preexec_fn=restore_default_handler) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.01)
        process.send_signal(signal_number)
        assert process.wait() == -signal_number
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize(("seat", "status"), [("A♠K♠,JJ", 0), ("A♠K♠,J♠X", 2)])
def test_suits_print_in_any_encoding(encoding, seat, status):
    process = start_command(
        seat, "QdQc", "-b", "2h7h9c", env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    output = b"".join(process.communicate())
    assert process.returncode == status
    assert b"Traceback" not in output


def test_all_in_luck_example_counts_every_seat(tmp_path):
    path = tmp_path / "deals.csv"
    path.write_text(
        "hand1,hand2,hand3,board,stake1,stake2,stake3,won\n"
        "AhKh,QsQd,JcJd,,100,100,100,0\nAhKh,QsQd,,2h7h9c3h4d,50,50,,100\n"
    )
    script = [sys.executable, "examples/all_in_luck.py", path]
    assert "expected 218.5" in subprocess.check_output(script, cwd=ROOT, text=True)
