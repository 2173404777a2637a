"""The cffi description of the private extension, for setup.py."""

import sys
from pathlib import Path

from cffi import FFI

SOURCE_DIRECTORY = Path("csrc")

ffi = FFI()
ffi.cdef((SOURCE_DIRECTORY / "api.h").read_text(encoding="utf-8"))
ffi.set_source(
    "pokereval._native",
    '#include "internal.h"',
    sources=sorted(path.as_posix() for path in SOURCE_DIRECTORY.glob("*.c")),
    depends=sorted(path.as_posix() for path in SOURCE_DIRECTORY.glob("*.h")),
    include_dirs=[str(SOURCE_DIRECTORY)],
    define_macros=[("Py_LIMITED_API", "0x030E0000")],
    py_limited_api=True,
    libraries=[] if sys.platform == "win32" else ["m"],
    extra_compile_args=(
        ["/O2", "/std:c11"]
        if sys.platform == "win32"
        else ["-O3", "-fno-plt", "-fvisibility=hidden"]
    ),
)
