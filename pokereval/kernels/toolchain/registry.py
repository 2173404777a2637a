"""The kernels and helpers that have been declared, and digests of their source files."""

import os
from _blake2 import blake2b  # hashlib would load OpenSSL, which takes milliseconds.
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib import import_module
from time import time
from typing import Any, NamedTuple

from ..records import Record
from .signatures import TupleType, list_signatures

type Function = Callable[..., Any]
type BodiesByRecord = dict[type[Record], Function]
"""A function's bodies, by the type of the record that is its first argument."""
type Entry = tuple[TupleType, int]
"""A signature, and the address of its entry point, which csrc/kernel_call.c describes."""

PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
IMPORT_TIME = time()
"""A source file that changes after this time no longer matches the modules in memory."""


class Helper(NamedTuple):
    """A function that kernels call, and the `body` that numba compiles for it."""

    function: Function
    body: Function | BodiesByRecord
    inline: bool = False


class Kernel:
    """A kernel's source function, and the entries that have been loaded for it."""

    def __init__(self, function: Function, has_avx512_build: bool) -> None:
        self.function = function
        self.has_avx512_build = has_avx512_build
        self.entries: list[Entry] = []
        self.loaded_targets: dict[int, str] = {}
        """By the index of its signature, the target of each entry that has been loaded."""

    @cached_property
    def signatures(self) -> list[TupleType]:
        return list_signatures(self.function)

    def make_symbol(self, signature_index: int, target: str) -> str:
        name = f"{self.function.__module__}.{self.function.__name__}.{signature_index}.{target}"
        return name.replace(".", "_").replace("-", "_")


HELPERS: list[Helper] = []
KERNELS: list[Kernel] = []


def import_all_kernels() -> list[Kernel]:
    """Import every module that has kernels for the CPU, and return the kernels in a fixed order."""
    from pkgutil import walk_packages

    package = import_module("pokereval.kernels")
    module_names = [
        module.name
        for module in walk_packages(package.__path__, f"{package.__name__}.")
        if not any(name in module.name for name in (".toolchain", ".cuda"))
    ]
    for module_name in module_names:
        import_module(module_name)
    kernels = [kernel for kernel in KERNELS if kernel.function.__module__ in module_names]
    return sorted(kernels, key=lambda kernel: kernel.make_symbol(0, ""))


@cache
def _hash_file(relative_path: str) -> bytes:
    try:
        with open(os.path.join(PACKAGE_DIRECTORY, relative_path), "rb", buffering=0) as file:
            return blake2b(file.read()).digest()
    except FileNotFoundError:
        return b""


def hash_sources(relative_paths: Iterable[str]) -> str:
    """Return a digest of the contents of these files of the package."""
    return blake2b(b"".join(map(_hash_file, relative_paths)), digest_size=16).hexdigest()
