"""Atomic replacement of a file."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .errors import PokerError

# Windows has no SIGHUP.
_TERMINATION_SIGNALS = [member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def write_atomically(path: Path) -> Iterator[TextIO]:
    """Yield a temporary text file, which replaces `path` if the block raises no exception."""
    target_path = path.resolve()
    if not target_path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise PokerError(
            f"cannot write {path}: it must be a regular file, in an existing directory"
        )
    temporary_path = target_path.with_name(f".{os.urandom(6).hex()}.part")
    with _remove_on_exit(temporary_path):
        with temporary_path.open(
            "x", encoding="utf-8", errors="surrogateescape", newline=""
        ) as file:
            if target_path.exists():
                shutil.copymode(target_path, temporary_path)
            yield file
        temporary_path.replace(target_path)


@contextmanager
def _remove_on_exit(path: Path) -> Iterator[None]:
    """Remove `path` after the block, or on a signal that ends the process without unwinding."""

    def handle_signal(signal_number: int, frame: object) -> None:
        path.unlink(missing_ok=True)
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)

    # Only the main thread may set a handler. An application's handler, or nohup's, is preserved.
    is_main_thread = threading.current_thread() is threading.main_thread()
    handled_signals = [
        signal_number
        for signal_number in _TERMINATION_SIGNALS
        if is_main_thread and signal.getsignal(signal_number) == signal.SIG_DFL
    ]
    for signal_number in handled_signals:
        signal.signal(signal_number, handle_signal)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        for signal_number in handled_signals:
            signal.signal(signal_number, signal.SIG_DFL)
