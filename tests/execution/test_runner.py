"""Interrupts, forks, time limits and progress bars of running jobs."""

import io
import sys
from concurrent.futures import InterpreterPoolExecutor
from unittest import mock

import pytest

import pokereval as pe
from tests.helpers import run_python

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")


@pytest.mark.parametrize("threads", [1, 2])
def test_sigint_stops_a_job_and_its_threads(threads):
    code = f"""
        import os, signal, threading, pokereval as pe
        def send_sigint(fraction):
            if fraction > 1e-8:
                os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            pe.equity(
                ["AsAh"], opponents=5, trials=10**14, threads={threads}, progress=send_sigint
            )
        except KeyboardInterrupt:
            print("threads left:", threading.active_count())
    """
    assert run_python(code) == "threads left: 1"


def test_forked_workers_match_their_parent():
    code = """
        import multiprocessing, pokereval as pe
        def compute_equity(seed):
            return pe.equity(["AsAh"], opponents=3, seed=seed, threads=2).equity
        expected = [compute_equity(1), compute_equity(2)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(compute_equity, [1, 2]) == expected)
    """
    assert run_python(code) == "True"


@pytest.mark.slow
def test_fork_during_a_job_does_not_deadlock():
    code = """
        import os, signal, threading, time, pokereval as pe
        pe.warm_up()
        def compute_equity():
            return pe.equity(["QQ+", "AK", "random"], "2h7h9cTs", trials=2000, seed=1).as_dict()
        def compute_forever():
            while True:
                compute_equity()
        threading.Thread(target=compute_forever, daemon=True).start()
        statuses = set()
        for _ in range(25):
            time.sleep(0.02)
            if not (child_pid := os.fork()):
                signal.alarm(60)
                compute_equity()
                os._exit(0)
            statuses.add(os.waitpid(child_pid, 0)[1])
        print(statuses, flush=True)
        os._exit(0)
    """
    assert run_python(code) == "{0}"


def test_equity_raises_when_estimated_sampling_time_exceeds_limit():
    with (
        mock.patch("pokereval.equities.sampled.sampler.MAX_SECONDS", 2),
        mock.patch("pokereval.equities.sampled.sampler._EXTRAPOLATION_DELAY_SECONDS", 0.2),
        pytest.raises(pe.PokerError, match=r"over an hour.*stderr=0.005"),
    ):
        pe.equity(["10%"] * 8 + ["9%"], game="omaha-hi-lo", seed=1)


def test_interpreter_pool_is_rejected():
    with (
        InterpreterPoolExecutor(1) as executor,
        pytest.raises(pe.PokerError, match=r"subinterpreters; use a ThreadPoolExecutor"),
    ):
        pe.equity(["AhKh"], opponents=3, executor=executor)


class MockTerminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    "run_job",
    [
        lambda **options: pe.equity(["AhKh"], opponents=3, **options),
        lambda **options: pe.equity(["QQ", "AK", "76s", "22"], "2h7h9c", progress=False).by_combo(
            **options
        ),
        lambda **options: pe.equity_batch([["AhKh", "QsQd"]] * 100, **options),
        lambda **options: pe.evaluate_batch(["AhKhQsQd2c"] * 20_000, **options),
        lambda **options: pe.hand_odds("AsKs", game="omaha", **options),
        lambda **options: pe.hand_odds("AsKsQs", game="omaha", wild="2", **options),
    ],
)
@pytest.mark.parametrize(
    ("stream_class", "options", "expects_bar"),
    [
        (MockTerminal, {}, True),
        (MockTerminal, {"progress": False}, False),
        (io.StringIO, {}, False),
    ],
)
def test_long_job_displays_a_bar_only_on_a_terminal(
    run_job, stream_class, options, expects_bar, monkeypatch
):
    monkeypatch.setattr("pokereval.execution.progress._Bar._delay_seconds", 0)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream_class())
    run_job(**options)
    assert ("%" in sys.stderr.getvalue()) == expects_bar
