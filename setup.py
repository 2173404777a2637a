"""Builds the extension twice: the kernels' source imports it, and their code is linked into it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

# Numba's settings, such as bounds checks, must not reach the built code. The others would stop the
# copy of the package from being imported, or numba from reading its globals.
IGNORED_VARIABLES = ("NUMBA_", "PYTHONSAFEPATH", "PYTHON_LAZY_IMPORTS")
EMPTY_KERNEL_TABLE = '#include "internal.h"\nconst PeBuiltKernel pe_built_kernels[] = {{0}};\n'


def compile_kernels(bootstrap_extension, output_directory):
    """Run numba on a copy of the package, which has `bootstrap_extension` and no other."""
    ignored = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    with TemporaryDirectory() as directory:
        package_copy = shutil.copytree("pokereval", Path(directory, "pokereval"), ignore=ignored)
        shutil.copy(bootstrap_extension, package_copy)
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith(IGNORED_VARIABLES)
        }
        command = [sys.executable, "-m", "pokereval.kernels.toolchain.build", output_directory]
        process = subprocess.run(command, cwd=directory, env=environment)
    if process.returncode:
        raise CompileError(
            f"compiling pokereval's kernels with numba failed with status {process.returncode}; "
            "the cause is printed above"
        )


class BuildExtension(build_ext):
    """Builds the extension without kernels, compiles the kernels, and links them in."""

    def build_extension(self, extension):
        self.force = True
        kernel_directory = Path(self.build_temp, "kernels").resolve()
        shutil.rmtree(kernel_directory, ignore_errors=True)
        kernel_directory.mkdir(parents=True)
        kernel_table = kernel_directory / "kernel_table.c"
        kernel_table.write_text(EMPTY_KERNEL_TABLE, encoding="ascii")
        sources = extension.sources
        extension.sources = [*sources, str(kernel_table)]
        super().build_extension(extension)

        compile_kernels(self.get_ext_fullpath(extension.name), kernel_directory)
        # Only the table has changed, so the other sources' objects are linked again as they are.
        extension.sources = [str(kernel_table)]
        extension.extra_objects = [
            *self.compiler.object_filenames(sources, output_dir=self.build_temp),
            *sorted(map(str, kernel_directory.glob("*.o"))),
        ]
        super().build_extension(extension)
        extension.sources = sources


setup(
    cffi_modules=["csrc/build.py:ffi"],
    cmdclass={"build_ext": BuildExtension},
    # An extension built on 3.15 has a file name that 3.14 does not import.
    options={"bdist_wheel": {"py_limited_api": f"cp3{sys.version_info.minor}"}},
)
