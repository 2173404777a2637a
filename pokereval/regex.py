"""Regular expressions that are compiled on first use. Compiling them all would slow start-up."""

import re
from typing import Any, cast


class _LazyPattern:
    """A proxy for a pattern, which caches each attribute on itself."""

    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # ABCMeta, for one, probes every class attribute.
            raise AttributeError(name)
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def compile_lazily(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return an object with the attributes of `re.compile(source, flags)`."""
    return cast(re.Pattern[str], _LazyPattern(source, flags))
