"""Jobs on a process pool and on a local Dask cluster."""

import json
import multiprocessing
import os
import pickle
import signal
import time
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import pytest

import pokereval as pe
from pokereval.execution.executors import estimate_worker_count
from tests.helpers import make_random_hands, make_sampler

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")

EQUITY_ARGUMENTS = [
    {"hands": ["AhKh", "QQ+,AK:0.5", "random"], "stderr": 2e-4, "seed": 3},
    {"hands": ["AsAh7d", "KsKd4h"], "game": "stud-hi-lo", "trials": 2_000_000, "seed": 3},
    {"hands": ["QQ+", "AK", "76s"], "method": "exact"},
]


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "silence_logs": 50,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def test_process_pool_matches_local_result():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for arguments in EQUITY_ARGUMENTS:
            assert (
                pe.equity(**arguments, executor=pool).as_dict() == pe.equity(**arguments).as_dict()
            )


def generate_array_results(**options):
    cards = make_random_hands(3000, 5)
    flops = pe.Indexer("flop")
    yield pe.equity_batch(cards[:, :2], cards[:, 2:], against="15%", **options)
    yield pe.equity_batch(cards[:, :2], opponents=2, trials=500, seed=1, **options)
    yield pe.combo_equity(cards[:300], "15%", **options)
    yield pe.combo_histograms(cards[:9, :3], 5, **options)
    yield pe.matchups(cards[0, :3], **options)
    yield pe.deal(["KK", "15%"], n=500_000, seed=1, **options).hands
    yield flops.index(*flops.cards(range(200_000), **options), **options)


@pytest.mark.slow
def test_arrays_match_on_threads_and_processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        runs = (
            generate_array_results(threads=1),
            generate_array_results(threads=3),
            generate_array_results(executor=pool),
        )
        for serial, threaded, pooled in zip(*runs):
            assert serial.tobytes() == threaded.tobytes() == pooled.tobytes()


@pytest.mark.slow
def test_cluster_matches_local_result(client):
    executor = client.get_executor()
    for arguments in EQUITY_ARGUMENTS:
        assert (
            pe.equity(**arguments, executor=executor).as_dict() == pe.equity(**arguments).as_dict()
        )
    hands = make_random_hands(2000, 4).reshape(-1, 2, 2)
    assert (pe.equity_batch(hands, executor=executor) == pe.equity_batch(hands)).all()
    assert pe.chart("holdem-starting-hands", executor=executor) == pe.chart("holdem-starting-hands")


def test_worker_count_comes_from_the_current_client(client, monkeypatch):
    monkeypatch.setattr("pokereval.execution.executors.get_cpu_count", lambda: 1)
    executor = client.get_executor()
    assert estimate_worker_count(executor) == 2
    with mock.patch.object(distributed.Client, "current", side_effect=ValueError):
        assert estimate_worker_count(executor) == 1


def test_scheduler_option_matches_local_result(client, run):
    command = "equity AhKh -n 3 --seed 1 --json"
    assert json.loads(run(f"{command} --scheduler {client.scheduler.address}")) == json.loads(
        run(command)
    )


@pytest.mark.slow
def test_result_is_unchanged_when_a_worker_is_killed(client):
    arguments = {"hands": ["AhKh"], "opponents": 5, "trials": 5e7, "seed": 1}
    worker_pids = list(client.run(os.getpid).values())[:1]

    def kill_worker(fraction):
        if fraction > 0.2 and worker_pids:
            os.kill(worker_pids.pop(), signal.SIGKILL)

    assert (
        pe.equity(**arguments, executor=client.get_executor(), progress=kill_worker).as_dict()
        == pe.equity(**arguments).as_dict()
    )
    assert not worker_pids


def test_keyboard_interrupt_cancels_pending_tasks(client):
    def raise_interrupt(fraction):
        # While one worker starts, the other may finish every later task, leaving none to cancel.
        if sum(not future.done() for future in futures) >= 3:
            raise KeyboardInterrupt

    def submit_and_record(*task):
        futures.append(submit(*task))
        return futures[-1]

    executor = client.get_executor()
    futures = []
    submit = executor.submit
    executor.submit = submit_and_record
    with pytest.raises(KeyboardInterrupt):
        pe.equity(["AhKh"], opponents=5, trials=10**13, executor=executor, progress=raise_interrupt)
    assert all(future.done() for future in futures)
    assert any(future.cancelled() for future in futures)
    for _ in range(300):
        if not any(client.processing().values()):
            break
        time.sleep(0.1)
    assert not any(client.processing().values())


def test_pickled_job_contains_no_tables():
    sampler = make_sampler("omaha", ["AsAhKd2c", "25%"])
    chunk = next(sampler.generate_chunks())
    assert len(pickle.dumps(sampler)) < 3000
    assert (pickle.loads(pickle.dumps(sampler))(chunk).values == sampler(chunk).values).all()
