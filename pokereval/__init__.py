"""Poker hand evaluation, equity and odds."""

import os
from importlib import import_module

__version__ = "0.3.0"

# __init__.pyi lists the public names, each on a line "from MODULE import NAME as NAME". A name is
# imported on first use, so that a script loads NumPy only if it needs to.
with open(os.path.splitext(__file__)[0] + ".pyi", encoding="utf-8") as _stub:
    _IMPORTS = [line.split() for line in _stub if line.startswith("from ")]
_MODULE_BY_NAME = {words[-1]: words[1] for words in _IMPORTS}
__all__ = sorted(_MODULE_BY_NAME)


def __getattr__(name: str) -> object:
    if name == "jit":  # It is not in __all__, because it imports numba.
        return import_module(".jit", __name__)
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULE_BY_NAME[name], __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
