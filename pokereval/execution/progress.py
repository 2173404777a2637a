"""Progress reports: to a callback, to a bar on a terminal, or to a bar in a notebook."""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module
from time import monotonic
from typing import Any

type Reporter = Callable[[float], object]
"""A function to call with the fraction of a job that is complete, or NaN if that is unknown."""
type Progress = bool | Callable[[float], object] | None
"""True for a bar, False for none, a callback, or None for a bar if a user watches a long job."""

_REDRAW_SECONDS = 0.1


def is_stderr_terminal() -> bool:
    return sys.stderr is not None and not sys.stderr.closed and sys.stderr.isatty()


@cache
def report_compilation() -> None:
    """Tell a user on a terminal, once in a process, that a kernel is being compiled."""
    if is_stderr_terminal():
        print(
            "pokereval: compiling a kernel that has no current built code for this processor.",
            file=sys.stderr,
        )


class _Bar(AbstractContextManager[Reporter]):
    """A throttled progress bar, which the reporting thread draws. A subclass defines `_draw`."""

    _delay_seconds = 0.5
    """How long a job runs before it shows a bar that was not requested."""
    _fraction = 0.0
    _display: Any = None

    def __init__(self, label: str, is_requested: bool) -> None:
        self._label = label
        self._is_requested = is_requested
        self._next_draw_time = 0.0 if is_requested else monotonic() + self._delay_seconds

    def __enter__(self) -> Reporter:
        return self._report

    def _report(self, fraction: float) -> None:
        self._fraction = fraction
        if monotonic() >= self._next_draw_time:
            self._next_draw_time = monotonic() + _REDRAW_SECONDS
            self._draw()

    def _draw(self) -> None:
        raise NotImplementedError


class _TerminalBar(_Bar):
    """A bar on stderr. Rich is slow to import, so the first `_draw` imports it."""

    def _draw(self) -> None:
        is_indeterminate = math.isnan(self._fraction)
        if self._display is None:
            if not (self._is_requested or is_stderr_terminal()):
                return
            from rich.console import Console
            from rich.progress import Progress as RichProgress

            self._display = RichProgress(
                console=Console(stderr=True, force_jupyter=False),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._task = self._display.add_task(self._label, total=None if is_indeterminate else 1)
            self._display.start()
        completed = 0 if is_indeterminate else self._fraction
        self._display.update(self._task, completed=completed, refresh=True)

    def __exit__(self, *exception: object) -> None:
        if self._display is not None:
            self._display.stop()


class _NotebookBar(_Bar):
    """An HTML progress element. Rich's own notebook display would need ipywidgets."""

    _delay_seconds = 2  # A cleared bar still leaves an empty output in the notebook.

    def __enter__(self) -> Reporter:
        self._start_time = monotonic()
        self._report(0)
        return self._report

    def _draw(self) -> None:
        from html import escape

        attribute = ""
        status = ""
        if not math.isnan(self._fraction):
            attribute = f' value="{self._fraction:.3f}"'
            status = f"{self._fraction:.0%}"
        if 0 < self._fraction < 1:
            remaining_seconds = (monotonic() - self._start_time) * (1 / self._fraction - 1)
            status += f", about {remaining_seconds:,.0f} s left"
        mime_bundle = {
            "text/html": f"{escape(self._label)} <progress{attribute}></progress> {status}",
            "text/plain": f"{self._label} {status}",
        }
        if self._display is None:
            display = import_module("IPython.display").display
            self._display = display(mime_bundle, raw=True, display_id=True)
        else:
            self._display.update(mime_bundle, raw=True)

    def __exit__(self, *exception: object) -> None:
        # An indeterminate bar would stay animated after the job.
        if self._is_requested and not math.isnan(self._fraction):
            self._draw()
        elif self._display is not None:
            self._display.update({"text/plain": ""}, raw=True)


def _is_jupyter_kernel() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def report_progress(progress: Progress, label: str) -> AbstractContextManager[Reporter]:
    """Return a context manager that provides the reporter for `progress`. A bar shows `label`."""
    if progress is False:
        return nullcontext(lambda fraction: None)
    if callable(progress):
        return nullcontext(progress)
    bar_type = _NotebookBar if _is_jupyter_kernel() else _TerminalBar
    return bar_type(label, is_requested=progress is True)
