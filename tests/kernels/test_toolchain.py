"""Built kernels, the JIT fallback, and the checks of their arguments."""

import json
import os
import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

import pokereval as pe
from pokereval._native import lib
from pokereval.execution import progress
from pokereval.kernels import cartesian_product
from pokereval.kernels.records import Ints
from pokereval.kernels.toolchain import loader
from pokereval.kernels.toolchain.build import CPUS_AND_FEATURES
from pokereval.kernels.toolchain.decorators import kernel
from pokereval.kernels.toolchain.registry import import_all_kernels
from tests.helpers import ROOT, run_python

IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
BASELINE_TARGET = loader.AVX2_TARGET if IS_X86 else loader.GENERIC_TARGET
pytestmark = pytest.mark.skipif(
    BASELINE_TARGET not in loader.list_supported_targets() or loader.TARGET_VARIABLE in os.environ,
    reason="needs the built kernels",
)

KERNEL_FILE = "kernels/cartesian_product.py"
CALL_SMALL_KERNEL = """
    import sys
    from pokereval.kernels.cartesian_product import list_completions
    print(list_completions(0, 2, 0b111).tolist(), "numba" in sys.modules)
"""
BUILT_OUTPUT = "[3, 5, 6] False"
JIT_OUTPUT = "[3, 5, 6] True"


@pytest.fixture
def package_copy(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "pokereval", tmp_path / "pokereval", ignore=ignored)
    return tmp_path


def edit_file(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new), encoding="utf-8")


def run_workloads(target, **environment):
    code = "from tests.kernels.workloads import print_report; print_report()"
    return json.loads(run_python(code, POKEREVAL_KERNEL_TARGET=target, **environment))


def test_every_signature_is_built():
    for declaration in import_all_kernels():
        targets = [BASELINE_TARGET]
        if IS_X86 and declaration.has_avx512_build:
            targets.append(loader.AVX512_TARGET)
        for index in range(len(declaration.signatures)):
            for target in targets:
                assert lib.pe_find_kernel(declaration.make_symbol(index, target).encode())


@pytest.fixture(scope="module")
def baseline_run():
    return run_workloads(BASELINE_TARGET)


@pytest.mark.xdist_group("targets")
def test_workloads_call_every_kernel_without_numba(baseline_run):
    names = [declaration.function.__name__ for declaration in import_all_kernels()]
    assert baseline_run["targets"] == {name: [BASELINE_TARGET] for name in names}
    assert not baseline_run["has_numba"]


@pytest.mark.xdist_group("targets")
@pytest.mark.slow
def test_jit_gives_same_bits_as_built_code(baseline_run, tmp_path):
    cpu = dict(zip(["NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"], CPUS_AND_FEATURES[BASELINE_TARGET]))
    jit_run = run_workloads(loader.JIT_TARGET, NUMBA_CACHE_DIR=str(tmp_path), **cpu)
    assert jit_run["targets"] == {name: [loader.JIT_TARGET] for name in baseline_run["targets"]}
    assert jit_run["results"] == baseline_run["results"]


@pytest.mark.xdist_group("targets")
@pytest.mark.skipif(
    loader.AVX512_TARGET not in loader.list_supported_targets(), reason="needs AVX-512"
)
def test_avx512_build_agrees_with_baseline(baseline_run):
    avx512_run = run_workloads(loader.AVX512_TARGET)
    names = [
        declaration.function.__name__
        for declaration in import_all_kernels()
        if declaration.has_avx512_build
    ]
    assert names
    for name in names:
        assert avx512_run["targets"][name] == [loader.AVX512_TARGET]
    for name, values in baseline_run["results"].items():
        assert avx512_run["results"][name] == pytest.approx(values, rel=1e-9)


def test_only_edited_source_is_compiled(package_copy):
    package = package_copy / "pokereval"
    for unrelated_file in ("cli/odds.py", "kernels/exact/sweep.py"):
        edit_file(package / unrelated_file, "from ", "from  ")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == BUILT_OUTPUT

    edit_file(package / KERNEL_FILE, "out[i] = subset", "out[i] = -subset")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == "[-3, -5, -6] True"

    edit_file(package / KERNEL_FILE, "out[i] = -subset", "out[i] = subset")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == BUILT_OUTPUT


@pytest.mark.slow
def test_edit_to_imported_file_invalidates_built_and_cached_code(package_copy):
    package = package_copy / "pokereval"
    edit_file(package / KERNEL_FILE, "out[i] = subset", "out[i] = subset + OFFSET")
    edit_file(package / KERNEL_FILE, "import find_lowest_bit", "import OFFSET, find_lowest_bit")
    edit_file(package / "kernels/native.py", "ALL_RANKS =", "OFFSET = 10\nALL_RANKS =")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == "[13, 15, 16] True"
    edit_file(package / "kernels/native.py", "OFFSET = 10", "OFFSET = 200")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == "[203, 205, 206] True"

    shutil.copy(ROOT / "pokereval" / KERNEL_FILE, package / "kernels")
    assert run_python(CALL_SMALL_KERNEL, package_copy) == JIT_OUTPUT


@pytest.mark.slow
def test_jit_reuses_its_cache_and_recompiles_if_corrupt(tmp_path):
    environment = {"POKEREVAL_KERNEL_TARGET": "jit", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert run_python(CALL_SMALL_KERNEL, **environment) == JIT_OUTPUT
    [cache_file] = tmp_path.rglob("*.nbc")
    written_time = cache_file.stat().st_mtime_ns
    assert run_python(CALL_SMALL_KERNEL, **environment) == JIT_OUTPUT
    assert list(tmp_path.rglob("*.nbc")) == [cache_file]
    assert cache_file.stat().st_mtime_ns == written_time

    os.truncate(cache_file, 100)
    assert run_python(CALL_SMALL_KERNEL, **environment) == JIT_OUTPUT


@pytest.mark.slow
def test_kernels_run_without_writable_cache(package_copy):
    unwritable_path = package_copy / "pokereval/kernels/toolchain/__pycache__"
    unwritable_path.touch()
    environment = {"HOME": str(unwritable_path), "XDG_CACHE_HOME": str(unwritable_path)}
    assert run_python(CALL_SMALL_KERNEL, package_copy, **environment) == BUILT_OUTPUT
    environment["POKEREVAL_KERNEL_TARGET"] = "jit"
    assert run_python(CALL_SMALL_KERNEL, package_copy, **environment) == JIT_OUTPUT


@pytest.mark.skipif(not IS_X86, reason="other processors have one target")
@pytest.mark.slow
def test_old_processor_falls_back_to_jit(tmp_path):
    code = """
    from pokereval.kernels.toolchain import loader
    loader.list_supported_targets = lambda: [loader.GENERIC_TARGET]
    """
    assert run_python(code + CALL_SMALL_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == JIT_OUTPUT


@pytest.mark.parametrize("target", ["", pytest.param("jit", marks=pytest.mark.slow)])
def test_kernels_run_under_lazy_imports(target, tmp_path):
    code = "import pokereval as pe; print(pe.hits('AKs', 'Ks9h4h')['top-pair'])"
    environment = {"POKEREVAL_KERNEL_TARGET": target, "NUMBA_CACHE_DIR": str(tmp_path)}
    assert run_python(code, PYTHON_LAZY_IMPORTS="all", **environment) == run_python(code)


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"POKEREVAL_KERNEL_TARGET": "z80"}, "POKEREVAL_KERNEL_TARGET is 'z80'"),
        ({"POKEREVAL_KERNEL_TARGET": "jit", "NUMBA_DISABLE_JIT": "1"}, "unset NUMBA_DISABLE_JIT"),
    ],
)
def test_error_names_invalid_environment_variable(environment, message):
    command = [sys.executable, "-m", "pokereval", "equity", "AhKh", "QsQd"]
    process = subprocess.run(
        command, env=os.environ | environment, cwd=ROOT, capture_output=True, text=True
    )
    assert process.returncode == 2
    assert message in process.stderr


@pytest.mark.parametrize(
    "out",
    [
        np.zeros(3, np.int32),
        np.zeros(3, np.float64),
        np.zeros(3, ">i8"),
        np.zeros((3, 1), np.int64),
        np.zeros(6, np.int64)[::2],
        np.ma.zeros(3, np.int64),
        [0, 0, 0],
        3,
    ],
)
def test_argument_of_wrong_type_is_rejected(out):
    with pytest.raises(TypeError, match="_list_subsets match none of its signatures"):
        cartesian_product._list_subsets(np.arange(3, dtype=np.uint8), 2, 0, out)


def copy_items(source: Ints, destination: Ints) -> int:
    destination[:] = source
    return len(source)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("is_terminal", [True, False])
def test_kernel_reports_compilation_once_on_a_terminal_and_raises_exceptions(
    is_terminal, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "is_stderr_terminal", lambda: is_terminal)
    progress.report_compilation.cache_clear()
    compiled = kernel(copy_items)
    assert compiled(np.arange(3), np.arange(3)) == 3
    assert capsys.readouterr().err.count("compiling") == is_terminal
    progress.report_compilation()
    assert capsys.readouterr().err == ""
    with pytest.raises(RuntimeError, match="a kernel raised"):
        compiled(np.arange(3), np.arange(2))


def assert_no_loads_after_warm_up(warm_up_code, calls_code):
    """Assert that `calls_code` loads no module or kernel after `warm_up_code`, in a new process."""
    code = f"""
        import sys
        import pokereval as pe
        from pokereval.kernels.toolchain.registry import KERNELS
        def get_load_state():
            modules = {{name for name in sys.modules if name.startswith("pokereval")}}
            return modules, sum(len(kernel.entries) for kernel in KERNELS)
        {warm_up_code}
        loaded = get_load_state()
        {calls_code}
        print(get_load_state() == loaded, "numba" in sys.modules)
    """
    assert run_python(code).endswith("True False")


def test_no_holdem_call_imports_or_loads_after_warm_up():
    calls_code = """
        pe.equity(["15%", "JsTs", "random"], stakes=[1, 2, 3], trials=999).by_combo(0).as_dict()
        print(pe.hits("15%", "Ks9h4h"), pe.hand_odds("AsKs"), pe.evaluate_batch(["AsKsQsJsTs"]))
        print(pe.chart("holdem-outs"))
    """
    assert_no_loads_after_warm_up('pe.warm_up("holdem")', calls_code)


@pytest.mark.slow
def test_no_call_in_any_game_imports_or_loads_after_warm_up():
    warm_up_code = """
        for game in [*pe.list_games(), pe.get_game("holdem", "2")]:
            pe.warm_up(game)
    """
    calls_code = """
        from tests.kernels.workloads import WORKLOADS
        from tests.test_pinned import CASES
        for call in [*WORKLOADS.values(), *CASES.values()]:
            call()
    """
    assert_no_loads_after_warm_up(warm_up_code, calls_code)


def test_compile_command_warms_up_games_and_rejects_unknown_name(run):
    assert "holdem, plo" in run("compile holdem plo")
    assert "holdem" in run("compile holdme", status=2)
    assert pe.warm_up("stud", wild="2") is None


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
@pytest.mark.parametrize("cpu", ["x86_64", "aarch64"])
@pytest.mark.slow
def test_clang_compiles_batches_for_msvc_target(tmp_path, cpu):
    # Freestanding, so that these stubs can replace all of Microsoft's headers.
    (tmp_path / "string.h").write_text(
        "#define memchr __builtin_memchr\n"
        "#define memcpy __builtin_memcpy\n"
        "#define memset __builtin_memset\n"
    )
    (tmp_path / "assert.h").write_text("#define assert(condition) (void)0\n")
    flags = [f"--target={cpu}-pc-windows-msvc", "-ffreestanding", "-Wall", "-Werror", "-I.", "-c"]
    subprocess.run(["clang", *flags, *ROOT.glob("csrc/batch*.c")], cwd=tmp_path, check=True)
