"""Compiles every kernel to object files, for setup.py to link into the extension.

Run as `python -m pokereval.kernels.toolchain.build OUTPUT_DIRECTORY`. This is the only module that
uses numba's private API, so pyproject.toml pins the version of numba for the build.
"""

import ast
import gc
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib.util import resolve_name
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from llvmlite.binding import Linkage
from numba.core.compiler import Compiler

from ...execution.cpu_count import get_cpu_count
from .compiler import ENTRY_SIGNATURE, KERNEL_OPTIONS, make_entry_function, register_helpers
from .loader import AVX2_TARGET, AVX512_TARGET, GENERIC_TARGET
from .registry import PACKAGE_DIRECTORY, Kernel, hash_sources, import_all_kernels

_IS_X86 = binding.get_process_triple().startswith("x86_64")
_BASELINE_TARGET = AVX2_TARGET if _IS_X86 else GENERIC_TARGET
_AVX2_FEATURES = "+avx2,+bmi,+bmi2,+cx16,+f16c,+fma,+lzcnt,+movbe,+popcnt,+sahf"
_AVX512_FEATURES = "+avx512f,+avx512bw,+avx512cd,+avx512dq,+avx512vl"
# LLVM's own names for these levels select a tuning that avoids 512-bit vectors.
CPUS_AND_FEATURES = {
    AVX2_TARGET: ("x86-64", _AVX2_FEATURES),
    AVX512_TARGET: ("x86-64", f"{_AVX2_FEATURES},{_AVX512_FEATURES}"),
    GENERIC_TARGET: ("generic", ""),
}
_MAX_WORKER_COUNT = 8
_C_LIBRARY_FUNCTIONS = {"exp", "log", "memcpy", "memmove", "memset"}
_LINKABLE_FUNCTIONS = {"pe_lookup", "pe_evaluate_plan", *_C_LIBRARY_FUNCTIONS}
_VECTOR_SUM = "llvm.vector.reduce.fadd"
_ENTRY_WRAPPER = """
declare i32 @"{function}"(ptr, ptr, ptr)
define i64 @{symbol}(ptr %words) {{
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @"{function}"(ptr %result, ptr %exception, ptr %words)
  %succeeded = icmp eq i32 %status, 0
  %returned = zext i1 %succeeded to i64
  ret i64 %returned
}}
"""
"""Adapts numba's calling convention, without the runtime library that `numba.cfunc` needs."""


def _set_linkage(module: Any, linkage: Linkage) -> None:
    for function in module.functions:
        if not function.is_declaration and function.linkage != Linkage.internal:
            function.linkage = linkage


class _IrPipeline(Compiler):  # type: ignore[misc]
    """Stops at a function's linked IR. Numba would optimise and assemble every helper."""

    def define_pipelines(self) -> Any:
        library = self.state.targetctx.codegen().create_library(self.state.func_id.func_qualname)

        def keep_ir() -> None:
            library._shared_module = library._final_module.clone()
            _set_linkage(library._shared_module, Linkage.linkonce_odr)
            _set_linkage(library._final_module, Linkage.available_externally)

        library._optimize_final_module = keep_ir
        library.enable_object_caching()
        self.state.library = library
        return super().define_pipelines()


def _generate_ir(kernel: Kernel, signature_index: int) -> tuple[Any, str]:
    """Return the LLVM module of one signature of `kernel`, and the name of its main function."""
    options = {"pipeline_class": _IrPipeline, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
    register_helpers(**options)
    # Kernels never allocate, so they need no reference counts.
    compile_entry = numba.njit(ENTRY_SIGNATURE, _nrt=False, **options, **KERNEL_OPTIONS)
    (result,) = compile_entry(make_entry_function(kernel, signature_index)).overloads.values()
    if result.library.has_dynamic_globals:
        raise RuntimeError(f"the kernel {kernel.function.__name__} reads a large global array")
    return result.library._shared_module, result.fndesc.mangled_name


def _emit_object(ir_module: Any, function_name: str, symbol: str, target: str) -> bytes:
    """Optimise a copy of `ir_module` for `target`, and return an object that exports `symbol`."""
    cpu, features = CPUS_AND_FEATURES[target]
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        cpu=cpu, features=features, opt=3, reloc="pic", codemodel="small"
    )
    module = binding.parse_assembly(_ENTRY_WRAPPER.format(function=function_name, symbol=symbol))
    module.triple = machine.triple
    module.data_layout = ir_module.data_layout
    module.link_in(ir_module, preserve=True)
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name != symbol:
            value.linkage = Linkage.internal
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = False
    pass_builder = binding.create_pass_builder(machine, tuning)
    pass_builder.getModulePassManager().run(module, pass_builder)
    # The JIT optimises a kernel and then its entry point. A second round reorders the sums of
    # vectorised loops, so those need it here too for bit-identical results.
    if any(function.name.startswith(_VECTOR_SUM) for function in module.functions):
        pass_builder = binding.create_pass_builder(machine, tuning)
        pass_builder.getModulePassManager().run(module, pass_builder)
    imported_names = {
        value.name
        for value in [*module.functions, *module.global_variables]
        if value.is_declaration and not value.name.startswith("llvm.")
    }
    if missing_names := imported_names - _LINKABLE_FUNCTIONS:
        raise RuntimeError(f"{symbol} needs numba's runtime library: {sorted(missing_names)}")
    return bytes(machine.emit_object(module))


@cache
def _list_imported_files(path: Path) -> set[Path]:
    """Return the package's files that the top level of `path` imports directly."""
    root = Path(PACKAGE_DIRECTORY).parent
    package = ".".join(path.relative_to(root).parent.parts)
    module_names = [package]
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            name = resolve_name("." * node.level + (node.module or ""), package)
            module_names += [name, *(f"{name}.{alias.name}" for alias in node.names)]
    module_paths = [root.joinpath(*name.split(".")) for name in module_names]
    candidates = [
        file for base in module_paths for file in (base / "__init__.py", base.with_suffix(".py"))
    ]
    return {file for file in candidates if file.is_file()}


def _list_sources(kernel: Kernel) -> list[str]:
    """Return the relative path of every file whose contents can affect the code of `kernel`."""
    pending = [Path(kernel.function.__code__.co_filename)]
    sources = set(Path(__file__).parent.glob("*.py"))
    visited = set()
    while pending:
        path = pending.pop()
        if path not in visited:
            visited.add(path)
            pending += _list_imported_files(path)
    return sorted(path.relative_to(PACKAGE_DIRECTORY).as_posix() for path in sources | visited)


def _list_targets(kernel: Kernel) -> list[str]:
    has_avx512_build = _IS_X86 and kernel.has_avx512_build
    return [_BASELINE_TARGET, AVX512_TARGET] if has_avx512_build else [_BASELINE_TARGET]


def _build_kernel(kernel: Kernel, output_directory: Path) -> list[tuple[str, str]]:
    """Write the objects of `kernel`. Return each one's symbol and its row in the C table."""
    sources = _list_sources(kernel)
    rows = []
    for signature_index in range(len(kernel.signatures)):
        ir_module, function_name = _generate_ir(kernel, signature_index)
        for target in _list_targets(kernel):
            symbol = kernel.make_symbol(signature_index, target)
            object_code = _emit_object(ir_module, function_name, symbol, target)
            (output_directory / f"{symbol}.o").write_bytes(object_code)
            row = f'{{"{symbol}", "{" ".join(sources)}", "{hash_sources(sources)}", {symbol}}},'
            rows.append((symbol, row))
    return rows


def _build_module(module_name: str, output_directory: Path) -> list[tuple[str, str]]:
    """Build the kernels of one module, whose shared helpers are then compiled only once."""
    gc.disable()  # Scanning numba's many objects would take a fifth of the time.
    return [
        entry
        for kernel in import_all_kernels()
        if kernel.function.__module__ == module_name
        for entry in _build_kernel(kernel, output_directory)
    ]


def build_kernels(output_directory: Path) -> None:
    """Write an object for each kernel, signature and target, and `kernel_table.c` to list them."""
    # Numba reads these in each worker, so that the host's processor cannot affect the code.
    cpu, features = CPUS_AND_FEATURES[_BASELINE_TARGET]
    os.environ.update(NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES=features)
    module_names = dict.fromkeys(kernel.function.__module__ for kernel in import_all_kernels())
    worker_count = min(get_cpu_count(), _MAX_WORKER_COUNT)
    with ProcessPoolExecutor(worker_count, get_context("spawn")) as pool:
        results = pool.map(partial(_build_module, output_directory=output_directory), module_names)
        entries = [entry for result in results for entry in result]
    lines = ['#include "internal.h"']
    lines += [f"int64_t {symbol}(int64_t *words);" for symbol, _ in entries]
    lines += ["const PeBuiltKernel pe_built_kernels[] = {", *(row for _, row in entries), "{0}};\n"]
    (output_directory / "kernel_table.c").write_text("\n".join(lines), encoding="ascii")


if __name__ == "__main__":
    build_kernels(Path(sys.argv[1]))
