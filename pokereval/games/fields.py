"""Validation of the fields of `Game`, `Part` and `Follow`, which users write in Python or TOML."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from ..errors import PokerError, format_value, look_up_name, prefix_errors

MAX_TEXT_LENGTH = 1000


def match_name(name: object, choices: Iterable[str], label: str) -> str:
    """Return the item of `choices` that `name` spells, ignoring letter case and separators."""
    return look_up_name(name, {choice: choice for choice in choices}, label)


def validate_field_types(record: Any) -> None:
    """Validate each field of the dataclass `record` that is annotated as a bool or a str."""
    for field in fields(record):
        value = getattr(record, field.name)
        field_type: Any = field.type
        if field_type in (bool, bool | None) and not isinstance(value, field_type):
            expected = "true or false"
        elif field_type is str and (not isinstance(value, str) or len(value) > MAX_TEXT_LENGTH):
            expected = "text of up to 1,000 characters"
        else:
            continue
        raise PokerError(f"{field.name} must be {expected}, not {format_value(value)}")


def normalize_keys(record_type: Any, values: Mapping[str, Any], *extra_keys: str) -> dict[str, Any]:
    """Return `values` keyed by the exact field names of `record_type`, or by `extra_keys`."""
    field_names = [field.name for field in fields(record_type)]
    keys_by_name: dict[str, str] = {}
    for key in values:
        name = match_name(key, [*field_names, *extra_keys], "key")
        if name in keys_by_name:
            raise PokerError(
                f"the key {name} is given twice, as {format_value(keys_by_name[name])} and "
                f"{format_value(key)}; remove one"
            )
        keys_by_name[name] = key
    return dict(zip(keys_by_name, values.values()))


def convert_to_record[T](record_type: type[T], value: Any, label: str) -> T:
    """Return a `record_type` from an instance, a mapping of its fields, or its first field."""
    with prefix_errors(label):
        if isinstance(value, Mapping):
            return record_type(**normalize_keys(record_type, value))
        return value if isinstance(value, record_type) else record_type(value)  # type: ignore[call-arg]
