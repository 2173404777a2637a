"""The `bench` command's output, its checks of answers and its treatment of peers."""

import concurrent.futures
import json
from collections import Counter

import numpy as np
import pytest

import pokereval as pe
from pokereval.cli.bench import jobs, report, timing
from pokereval.hands import row_evaluator
from tests.helpers import make_random_hands, run_python, spy_on

HANDS = make_random_hands(500, 7)
SMALL_JOB = timing.Job("sum", lambda: [1, 2], np.array_equal, {"pokereval": np.cumsum}, {})
INSTALLED_NAME = "numpy"


@pytest.fixture
def set_jobs(monkeypatch):
    """Reduce the enumeration to `HANDS`, and return a function that replaces the other jobs."""
    category_counts = Counter(pe.category(pe.evaluate_batch(HANDS)))
    enumeration_job = jobs.ENUMERATION_JOB._replace(create_inputs=lambda: [HANDS], peers={})
    monkeypatch.setattr(report, "ENUMERATION_JOB", enumeration_job)
    monkeypatch.setattr(report, "EXPECTED_COUNTS", category_counts)
    monkeypatch.setattr(timing, "_JOB_SECONDS", 0)
    return lambda *new_jobs: monkeypatch.setattr(report, "JOBS", new_jobs)


def test_text_names_the_machine_and_each_path_and_thread_count(run, set_jobs):
    set_jobs(jobs.JOBS[0]._replace(create_inputs=lambda: HANDS))
    output = run("bench --no-peers")
    assert output.startswith("processor: ")
    assert f"vector path: {row_evaluator.SIMD_PATHS[-1]}\n" in output
    assert "pokerfast" not in output
    for path in row_evaluator.SIMD_PATHS:
        for threads in jobs.list_thread_counts():
            assert f"pokereval, {path}, threads={threads} " in output


def test_json_has_the_median_time_per_input_after_the_first_round(run, set_jobs, monkeypatch):
    clock = [0]

    def make_implementation(*durations):
        duration_iterator = iter(durations)

        def advance_clock(values):
            clock[0] += next(duration_iterator)
            return values

        return advance_clock

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    ours = {"pokereval": make_implementation(900, 2, 6)}
    peers = {INSTALLED_NAME: make_implementation(900, 10, 14)}
    monkeypatch.setattr(report, "count_categories", lambda timer: timer.durations["x"].append(1))
    set_jobs(SMALL_JOB._replace(ours=ours, peers=peers))
    result = json.loads(run("bench --json"))
    assert result["peers"] == {INSTALLED_NAME: np.__version__}
    assert result["timings"][1:] == [
        {"job": "sum", "library": "pokereval", "seconds": 2, "ratio": 1},
        {"job": "sum", "library": INSTALLED_NAME, "seconds": 6, "ratio": 3},
    ]


def test_libraries_alternate_on_the_same_new_inputs(run, set_jobs):
    calls = []

    def make_implementation(name):
        return lambda values: calls.append((name, *values)) or values

    set_jobs(
        SMALL_JOB._replace(
            create_inputs=iter([[0], [1], [2]]).__next__,
            ours={"pokereval": make_implementation("ours")},
            peers={INSTALLED_NAME: make_implementation("peer")},
        )
    )
    run("bench")
    assert calls == [(name, index) for index in range(3) for name in ("ours", "peer")]


def raise_panic(values):
    raise BaseException("panicked")


@pytest.mark.parametrize(
    ("name", "adapter", "expected_line"),
    [
        ("missing-peer", np.cumsum, "missing-peer: not installed"),
        (INSTALLED_NAME, raise_panic, 'numpy in "sum": BaseException: panicked'),
        (INSTALLED_NAME, np.cumprod, 'numpy in "sum": its answers differ from pokereval\'s'),
    ],
)
def test_unusable_peer_is_skipped(run, set_jobs, name, adapter, expected_line):
    set_jobs(SMALL_JOB._replace(peers={name: adapter}))
    output = run("bench")
    assert output.endswith(f"\nSkipped {expected_line}\n")
    assert output.count(name) == 1


def test_keyboard_interrupt_in_a_peer_aborts(run, set_jobs):
    def raise_interrupt(values):
        raise KeyboardInterrupt

    set_jobs(SMALL_JOB._replace(peers={INSTALLED_NAME: raise_interrupt}))
    assert "Aborted" in run("bench", status=1)


def test_wrong_category_count_is_an_error(run, set_jobs):
    set_jobs()
    report.EXPECTED_COUNTS["flush"] += 1
    assert "in the category 'flush', but the correct count is" in run("bench --json", status=1)


def test_mismatch_between_our_implementations_is_an_error(run, set_jobs):
    set_jobs(SMALL_JOB._replace(ours={"avx2": np.cumsum, "portable": np.cumprod}))
    assert run("bench", status=1) == "Error: sum: portable differs from the baseline\n"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([-9, 0, 0, -4], True),
        ([-9, 0, 1, -4], False),
        ([-9, 0, 0, 0], False),
        ([-3, 0, 0, -4], False),
    ],
)
def test_order_comparison_includes_ties(values, expected):
    assert jobs.have_same_order([1, 70, 70, 5], values) is expected


@pytest.mark.parametrize(
    ("cpu_count", "expected"), [(1, [1]), (2, [1, 2]), (6, [1, 2, 4, 6]), (8, [1, 2, 4, 8])]
)
def test_thread_counts_double_up_to_the_cpu_count(monkeypatch, cpu_count, expected):
    monkeypatch.setattr(jobs, "get_cpu_count", lambda: cpu_count)
    assert jobs.list_thread_counts() == expected


def test_array_job_uses_its_path_and_threads(monkeypatch):
    paths = set()
    get_path_id = row_evaluator._PATH_IDS.get

    class PathRecorder:
        def __getitem__(self, path):
            paths.add(path)
            return get_path_id(path)

    monkeypatch.setattr(row_evaluator, "_PATH_IDS", PathRecorder())
    hands = np.tile(HANDS, (4000, 1))
    with spy_on(concurrent.futures, "ThreadPoolExecutor") as spy:
        jobs._evaluate_on_path("portable", 2, hands)
    spy.assert_called_once_with(2)
    assert paths == {"portable"}
    assert row_evaluator.simd_path == row_evaluator.SIMD_PATHS[-1]


@pytest.mark.parametrize("job", jobs.JOBS[1:], ids=lambda job: job.label)
def test_inputs_change_between_rounds(job):
    assert job.create_inputs() != job.create_inputs()


def test_other_commands_do_not_import_the_benchmark():
    code = "import sys, pokereval.cli; print('pokereval.cli.bench' in sys.modules)"
    assert run_python(code).endswith("False")


@pytest.mark.slow
@pytest.mark.parametrize("job", jobs.JOBS[:-1], ids=lambda job: job.label)
def test_installed_peers_agree(job):
    timer = timing.JobTimer(job, report.find_versions(job.peers))
    timer.run_round(job.create_inputs())
    assert timer.skip_reasons == {}
