"""The GPU sampler: in numba's simulator, as compiled code, and on a GPU if there is one."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import count
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities.sampled import gpu
from pokereval.equities.sampled.smc import SmcSampler
from pokereval.execution import adaptive_batch
from pokereval.execution.runner import Runner
from pokereval.kernels.rows import NO_ROWS
from pokereval.kernels.sampled.sampler import RangeTables, SampleTask, derive_rng_state
from tests.helpers import assert_near, make_sampler, run_python, spy_on

requires_cuda_extra = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs the cuda extra")

# Each case is a game, hands and a board.
CASES = [
    ("holdem", ["AhKh", "QQ+,AK:0.5", "random"], "2h7h9cTs"),
    ("holdem", ["AhKh", "random"], ""),
    ("omaha-hi-lo", ["AsAhKd2c", "A2@30,KK:$ds"], "3h4h9c"),
    ("omaha6", ["AsAhKd2c5d6d", "KKQ"], "3h4h9cTs2d"),
]


def has_gpu():
    if not find_spec("numba_cuda"):
        return False
    from numba import cuda

    return cuda.is_available()


def make_gpu_sampler(game, hands, board="", trials=None):
    sampler = make_sampler(game, hands, board, trials=trials)
    return gpu.GpuSampler(sampler.request, sampler.sink, sampler.config)


def assert_clusters_match_cpu_kernel():
    seed = np.uint64(7)
    for case in CASES:
        sampler = make_gpu_sampler(*case, trials=4000)
        tables = sampler.range_sampler.tables
        expected = sampler.sink.create_accumulator(sampler.request.seat_count, 5).values
        for index, deal_count in enumerate([20, 20, 20, 20, 3]):
            rng_state = derive_rng_state(seed, index)
            task = SampleTask(tables, NO_ROWS, rng_state, deal_count, 20, expected[index][None])
            sampler.run_kernel(task)
        actual = sampler.sample_deals(tables, seed, 83).values
        assert actual == pytest.approx(expected.sum(axis=0), abs=1e-9)


def assert_timing_changes_only_launch_count():
    def run_sampler(seconds_per_launch):
        # Three-way ties give shares of a third, whose sum depends on the order of addition.
        sampler = make_gpu_sampler("holdem", ["AhKh", "AsKs", "AdKd", "random"], trials=600)
        clock = count(step=seconds_per_launch)
        with (
            mock.patch.object(adaptive_batch, "perf_counter", clock.__next__),
            spy_on(gpu.import_gpu_kernels(), "_launch_kernel") as spy,
        ):
            return sampler.run(Runner(1)).values.tobytes(), spy.call_count

    gpu._MIN_LAUNCH_SIZE = 2
    results, launch_counts = zip(*map(run_sampler, [1, 0.02, 1e-6]))
    assert launch_counts[0] > launch_counts[1] > launch_counts[2]
    assert len(set(results)) == 1


def assert_equity_and_breakdown_match_exact_result():
    hands = ["AhKh", "QQ"]
    result = pe.equity(hands, "2h7h9c", device="cuda", trials=300, seed=1)
    exact = pe.equity(hands, "2h7h9c", method="exact")
    assert_near(result, exact.equity)
    with spy_on(gpu.GpuSampler, "sample_deals") as spy:
        breakdown = result.by_combo(1)
    expected = exact.by_combo(1)
    assert spy.called
    assert set(breakdown) == set(expected)
    for combo in breakdown:
        assert_near(breakdown[combo], expected[combo].equity)


def assert_smc_matches_cpu_result():
    hands = ["AA,KK,QQ"] * 5 + ["AA,KK,QQ,JJ:0.01"]
    with (
        spy_on(SmcSampler, "__call__") as smc_spy,
        spy_on(gpu.GpuSampler, "sample_deals") as gpu_spy,
    ):
        result = pe.equity(hands, "2h7h9c", device="cuda", trials=500, seed=1)
    assert gpu_spy.call_count == smc_spy.call_count > 0
    assert_near(result, pe.equity(hands, "2h7h9c", trials=200_000, seed=1).equity)


def convert_to_recarray(value):
    """Replace `copy_to_device`. Python can read fields as attributes only in a recarray."""
    if isinstance(value, RangeTables):
        return RangeTables(*map(convert_to_recarray, value))
    array = np.atleast_1d(value)
    return array.view(np.recarray) if array.dtype.names else array


def configure_simulator():
    from pokereval.kernels.sampled import cuda

    # Each simulated thread is an operating system thread, so the grid must be small.
    cuda.ACCUMULATOR_COUNT = 3
    cuda.THREADS_PER_BLOCK = 4
    cuda.PARTIAL_SUM_COUNT = 2
    cuda.copy_to_device = convert_to_recarray


@requires_cuda_extra
@pytest.mark.parametrize(
    "assertion",
    [
        assert_clusters_match_cpu_kernel,
        pytest.param(assert_timing_changes_only_launch_count, marks=pytest.mark.slow),
        assert_equity_and_breakdown_match_exact_result,
        pytest.param(assert_smc_matches_cpu_result, marks=pytest.mark.slow),
    ],
)
def test_assertion_holds_in_simulator(assertion):
    code = f"from tests.kernels.test_cuda import *; configure_simulator(); {assertion.__name__}()"
    run_python(code, NUMBA_ENABLE_CUDASIM="1")


@pytest.mark.parametrize("seconds_per_item", [1e-6, 1e-4, 1])
def test_batch_size_converges_to_target_duration(monkeypatch, seconds_per_item):
    now = 0
    monkeypatch.setattr(adaptive_batch, "perf_counter", lambda: now)
    expected_size = max(round(0.05 / seconds_per_item), 10)
    item_count = 5 * expected_size + 13
    sizer = adaptive_batch.AdaptiveBatchSizer(0.05, 10)
    batches = []
    for batch in sizer.generate_batches(item_count):
        now += len(batch) * seconds_per_item
        batches.append(batch)
    assert [item for batch in batches for item in batch] == list(range(item_count))
    assert list(map(len, batches[:5])) == pytest.approx([10] + 4 * [expected_size], abs=1)
    assert len(next(sizer.generate_batches(item_count))) == pytest.approx(expected_size, abs=1)


@pytest.fixture
def mock_device(tmp_path, monkeypatch):
    """Mock the driver of an H100, with an empty cache. The compilers are real."""
    from numba import config
    from numba.cuda import dispatcher
    from numba.cuda.cudadrv import devices

    device = mock.Mock(compute_capability=(9, 0))
    monkeypatch.setattr(dispatcher, "get_current_device", lambda: device)
    monkeypatch.setattr(devices, "get_context", lambda: mock.Mock(device=device))
    monkeypatch.setattr("numba.cuda.current_context", devices.get_context)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(dispatcher.config, "CACHE_DIR", str(tmp_path))
    return device


def compile_with_new_dispatcher(game="holdem", hands=("AhKh", "random"), board=""):
    """Return the kernel that a new process would launch, and whether it was loaded or compiled."""
    from pokereval.kernels.sampled import cuda

    sampler = make_gpu_sampler(game, list(hands), board)
    with (
        mock.patch.object(gpu, "import_gpu_kernels", return_value=cuda),
        mock.patch.object(gpu, "_get_device_pair_tables", gpu._get_device_pair_tables.__wrapped__),
        mock.patch.object(cuda.cuda, "to_device", np.asarray),
        mock.patch.object(cuda, "sample_on_gpu") as sample_on_gpu,
    ):
        sampler.sample_deals(sampler.range_sampler.tables, np.uint64(1), 1)
    sizes, task, _ = sample_on_gpu.call_args.args
    dispatcher = cuda.compile_sampler.__wrapped__(sizes)
    arguments = task, 0, 1, np.zeros((1, 1, 1))
    kernel = dispatcher.overloads[tuple(map(dispatcher.typeof_pyval, arguments))]
    return kernel, "loaded" if dispatcher.stats.cache_hits else "compiled"


def measure_register_usage(kernel, directory):
    """Return the number of registers and of spilled bytes that ptxas reports for `kernel`."""
    from cuda.pathfinder import find_nvidia_binary_utility

    if not (ptxas := find_nvidia_binary_utility("ptxas")):
        pytest.skip("needs ptxas")
    (directory / "kernel.ptx").write_text(kernel.inspect_asm(None))
    register_limit = f"-maxrregcount={kernel.library._max_registers}"
    command = [ptxas, "-v", "-arch=sm_90a", register_limit, "kernel.ptx"]
    report = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)
    units = "registers", "bytes spill"
    return [int(re.search(rf"(\d+) {unit}", report.stderr)[1]) for unit in units]


@requires_cuda_extra
def test_heads_up_holdem_spills_no_registers(mock_device, tmp_path):
    kernel, _ = compile_with_new_dispatcher()
    register_count, spilled_bytes = measure_register_usage(kernel, tmp_path)
    assert register_count <= 128
    assert spilled_bytes == 0


@pytest.mark.slow
@requires_cuda_extra
@pytest.mark.parametrize("case", [CASES[2], ("holdem", ["random"] * 9, "")])
def test_larger_games_respect_register_limit(mock_device, tmp_path, case):
    kernel, _ = compile_with_new_dispatcher(*case)
    register_count, _ = measure_register_usage(kernel, tmp_path)
    assert register_count <= 128


@requires_cuda_extra
def test_reduction_kernel_compiles_and_is_cached(mock_device, tmp_path):
    from pokereval.kernels.sampled import cuda

    cuda.compile_reduction.__wrapped__()
    assert len(list(tmp_path.rglob("cuda.reduce_accumulators_*.nbc"))) == 1


@pytest.mark.slow
@requires_cuda_extra
def test_cached_kernel_is_loaded_unless_its_file_is_damaged(mock_device, tmp_path):
    compiled, _ = compile_with_new_dispatcher()
    with mock.patch("numba.cuda.cudadrv.driver._Linker", side_effect=AssertionError):
        loaded, origin = compile_with_new_dispatcher("holdem", ["QQ+", "7c2d"])  # Equal sizes.
        loaded.bind()
    assert origin == "loaded"
    assert loaded.library.get_cubin().code == compiled.library.get_cubin().code
    [path] = tmp_path.rglob("cuda.*.nbc")
    os.truncate(path, 100)
    assert compile_with_new_dispatcher()[1] == "compiled"


@pytest.mark.slow
@requires_cuda_extra
def test_cache_key_includes_sizes_device_and_environment(mock_device):
    assert compile_with_new_dispatcher()[1] == "compiled"
    assert compile_with_new_dispatcher(board="2h7h9c")[1] == "compiled"
    for patch in [
        mock.patch.object(mock_device, "compute_capability", (8, 6)),
        mock.patch("numba_cuda.__version__", "0"),
        mock.patch("pokereval.kernels.toolchain.compiler._hash_environment", return_value="0"),
    ]:
        with patch:
            assert compile_with_new_dispatcher()[1] == "compiled"
    assert compile_with_new_dispatcher()[1] == "loaded"


@pytest.mark.skipif(not has_gpu(), reason="needs a GPU")
@pytest.mark.parametrize(("game", "hands", "board"), CASES)
def test_gpu_result_is_repeatable_and_matches_exact_equity(game, hands, board):
    options = {"game": game, "device": "cuda", "stderr": 5e-5, "seed": 1}
    result = pe.equity(hands, board, **options)
    assert pe.equity(hands, board, **options).equity == result.equity
    assert_near(result, pe.equity(hands, board, game=game, method="exact").equity)


@pytest.mark.skipif(has_gpu(), reason="there is a GPU")
def test_equity_raises_when_there_is_no_gpu():
    with pytest.raises(pe.PokerError, match='device="cuda" needs'):
        pe.equity(["AhKh", "QsQc"], device="cuda")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "stud"}, "not stud"),
        ({"wild": "2"}, "with wild='2'"),
        ({"method": "exact"}, "only samples"),
        ({"device": "tpu"}, "unknown device"),
        ({"executor": ThreadPoolExecutor(1)}, "or an executor, not both"),
    ],
)
def test_equity_rejects_options_that_gpu_does_not_support(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(["AhKh", "QsQc"], **{"device": "cuda"} | options)


@requires_cuda_extra
def test_error_names_missing_libnvvm(monkeypatch):
    from numba import cuda

    monkeypatch.setattr(cuda, "is_available", lambda: False)
    monkeypatch.setattr(cuda.cudadrv.nvvm, "is_available", lambda: False)
    gpu.import_gpu_kernels.cache_clear()
    with pytest.raises(pe.PokerError, match="libNVVM"):
        pe.equity(["AhKh", "QsQc"], device="cuda")


def test_cuda_error_becomes_poker_error(monkeypatch):
    kernels = mock.Mock(**{"sample_on_gpu.side_effect": RuntimeError("CUDA_ERROR_OUT_OF_MEMORY")})
    monkeypatch.setattr(gpu, "import_gpu_kernels", lambda: kernels)
    monkeypatch.setattr(gpu, "_get_device_pair_tables", mock.Mock())
    with pytest.raises(pe.PokerError, match="RuntimeError: CUDA_ERROR_OUT_OF_MEMORY"):
        pe.equity(["AhKh", "QsQc"], device="cuda")
