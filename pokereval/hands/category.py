"""The category of a strength, such as "flush"."""

from functools import cache
from typing import TYPE_CHECKING, Any

from .._native import lib
from ..errors import validate_int
from ..games.hand_names import get_category_spans
from ..games.rankings import RANKINGS, Ranking, get_ranking

_HIGH_CATEGORIES: list[str] = []
"""The category of each high strength, which csrc/python.c reads."""


@cache
def _list_categories(ranking: Ranking) -> list[str]:
    """Return the category of each strength."""
    names = [ranking.get_category(0)] * (ranking.max_strength + 1)
    for name, span in get_category_spans(ranking).items():
        names[span.start : span.stop] = [name] * len(span)
    if ranking is RANKINGS["high"]:
        # CPython branches on whether an object is immortal, as only some literals are. With mortal
        # copies that branch is predictable, which saves a quarter of a call.
        copies = {name: name.encode().decode() for name in set(names)}
        _HIGH_CATEGORIES[:] = map(copies.__getitem__, names)
    return names


def _category(strength: Any, ranking: str = "high") -> Any:
    """Return the name of the category of a `strength` from `evaluate`. An array gives an array.

    >>> pe.category(pe.evaluate("AsKs9s4s2s"))
    'flush'
    """
    names = _list_categories(get_ranking(ranking))
    max_strength = len(names) - 1
    if not (isinstance(strength, list | tuple | range) or getattr(strength, "ndim", 0) > 0):
        if not hasattr(strength, "to_numpy"):
            return names[validate_int(strength, "a strength", 0, max_strength)]
        strength = strength.to_numpy()  # A polars series has no `ndim`.

    # A single strength must not import NumPy.
    import numpy as np

    from ..execution.outputs import prepare_outputs
    from .columns import validate_int_array

    strengths = validate_int_array(strength, "strength", max_strength)
    # This raises if the result would not fit in memory. Unlike objects, integers are not cleared.
    prepare_outputs([strengths.shape], np.intp, None)
    return np.array(names, object)[strengths]


_category.__qualname__ = "category"  # This name appears in a TypeError for wrong arguments.

# `category` is a C function that looks up a high strength, and passes other calls to `_category`.
if TYPE_CHECKING:
    category = _category
else:
    _SIGNATURE = "category(strength, ranking='high')\n--\n\n"
    lib.pe_export(__name__.encode(), b"category", f"{_SIGNATURE}{_category.__doc__}".encode())
