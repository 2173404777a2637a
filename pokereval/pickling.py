"""Pickling dataclasses without their cached properties."""

from dataclasses import fields
from typing import Any


def reduce_dataclass(instance: Any) -> tuple[type, tuple[Any, ...]]:
    """Implement `__reduce__` from the fields of `instance`, so that no cached table is pickled."""
    return type(instance), tuple(getattr(instance, field.name) for field in fields(instance))
