"""The package's exception, and the validation of scalar arguments and names."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

type Suggester = Callable[[str, Iterable[str]], list[str]]
"""A function of an unknown name and the known names, which returns suggestions."""

_MAX_VALUE_LENGTH = 60
_MAX_NAME_LENGTH = 100
_MAX_LISTED_NAMES = 25


class PokerError(ValueError):
    """The input is invalid. The message names the cause."""


@contextmanager
def prefix_errors(label: str) -> Iterator[None]:
    """Prefix "`label`: " to the message of a `PokerError` that the block raises."""
    try:
        yield
    except PokerError as error:
        raise PokerError(f"{label}: {error}") from None


def shorten_text(text: str, max_length: int) -> str:
    """Return `text`, cut to `max_length` characters that end in an ellipsis if it is longer."""
    return text if len(text) <= max_length else text[: max_length - 3] + "..."


def format_value(value: object) -> str:
    """Return the `repr` of `value` for an error message, truncated if it is long."""
    if isinstance(value, int) and value.bit_length() > 3 * _MAX_VALUE_LENGTH:
        return "a huge number"  # repr() raises ValueError for thousands of digits.
    return shorten_text(repr(value), _MAX_VALUE_LENGTH)


def format_count(count: int, noun: str) -> str:
    """Return `count` and the singular or plural of `noun`, as in "1,000 cards"."""
    suffix = "" if count == 1 else "s"
    return f"{count:,} {noun}{suffix}"


def is_blank(value: object) -> bool:
    """Return whether `value` is None, NaN, pandas' NA or NumPy's masked constant."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "MaskedConstant")


def validate_int(value: Any, label: str, min_value: int, max_value: int) -> int:
    """Return `value` as an int from `min_value` to `max_value`. A float such as 1e6 is accepted."""
    if type(value) is int and min_value <= value <= max_value:  # The fast path.
        return value
    try:
        is_integral_float = isinstance(value, float) and value % 1 == 0
        integer = int(value) if is_integral_float else operator.index(value)
        if not isinstance(value, bool) and min_value <= integer <= max_value:
            return integer
    except TypeError:
        pass
    raise PokerError(
        f"{label} must be an integer from {min_value:,} to {max_value:,}, not {format_value(value)}"
    )


def validate_float(value: Any, label: str, min_value: float, max_value: float) -> float:
    """Return `value` as a float from `min_value` to `max_value`."""
    try:
        if not isinstance(value, bool | str) and min_value <= float(value) <= max_value:
            return float(value)
    except TypeError, ValueError, OverflowError:
        pass
    raise PokerError(
        f"{label} must be a number from {min_value:g} to {max_value:g}, not {format_value(value)}"
    )


def normalize_name(name: str) -> str:
    """Return the letters and digits of `name`, case-folded."""
    return "".join(filter(str.isalnum, name.casefold()))


def suggest_names(name: str, known_names: Iterable[str]) -> list[str]:
    """Return up to two of `known_names` that are similar to `name`."""
    from difflib import get_close_matches  # Only an error needs this slow import.

    spellings = {normalize_name(spelling): spelling for spelling in known_names}
    return [spellings[match] for match in get_close_matches(normalize_name(name), spellings, 2)]


def look_up_name[T](
    name: object,
    entries: Mapping[str, T],
    noun: str,
    key: Callable[[str], str] = normalize_name,
    suggest: Suggester = suggest_names,
    hint: str = "",
) -> T:
    """Return the value in `entries` whose name has the same `key` as `name`.

    Otherwise raise an "unknown `noun`" error. It ends with the names that `suggest` returns, or
    else with `hint`, or else with all the names if they are few.
    """
    if isinstance(name, str):
        if name in entries:
            return entries[name]
        values_by_key = {key(spelling): value for spelling, value in entries.items()}
        truncated_name = name[:_MAX_NAME_LENGTH]
        if (name_key := key(truncated_name)) in values_by_key:
            return values_by_key[name_key]
        if suggestions := suggest(truncated_name, entries):
            hint = f"did you mean {' or '.join(map(repr, suggestions[:2]))}?"
    if not hint and len(entries) <= _MAX_LISTED_NAMES:
        hint = f"choose from {', '.join(entries)}"
    message = f"unknown {noun} {format_value(name)}"
    raise PokerError(f"{message}; {hint}" if hint else message)
