"""Reads a kernel's signatures from its annotations."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, TypeAliasType, Union, get_args, get_origin

import numpy as np

from ..records import Array1D, Array2D, Array3D, Record, RecordArray

type ArrayType = tuple[np.dtype[Any], int]
"""The dtype and the number of dimensions of a C-contiguous array. A record has 0 dimensions."""
type ArgumentType = type | ArrayType | TupleType
"""A `type` is int, bool, np.uint64 or bytes. csrc/kernel_call.c reads these values."""

_DIMENSION_COUNTS = {Array1D: 1, Array2D: 2, Array3D: 3}


class TupleType(list[ArgumentType]):
    """The types of the items of a tuple or a named tuple."""

    def __init__(self, tuple_class: type, item_types: Iterable[ArgumentType]) -> None:
        super().__init__(item_types)
        self.tuple_class = tuple_class


def list_signatures(function: Callable[..., Any]) -> list[TupleType]:
    """Return a signature for each combination of the union members in `function`'s parameters."""
    annotations = dict(function.__annotations__)
    del annotations["return"]
    return _expand_tuple(tuple, annotations.values())


def _expand_tuple(tuple_class: type, annotations: Iterable[Any]) -> list[TupleType]:
    combinations = product(*map(_expand_annotation, annotations))
    return [TupleType(tuple_class, item_types) for item_types in combinations]


def _expand_annotation(annotation: Any) -> list[Any]:
    """Return every `ArgumentType` that `annotation` allows."""
    if isinstance(annotation, TypeAliasType):
        return _expand_annotation(annotation.__value__)
    origin = get_origin(annotation)
    parameters = get_args(annotation)
    if origin is Union:
        return [item for member in parameters for item in _expand_annotation(member)]
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return [(annotation.dtype, 0)]
    if origin is RecordArray:
        return [(parameters[0].dtype, 1)]
    if origin in _DIMENSION_COUNTS:
        return [(np.dtype(parameters[0]), _DIMENSION_COUNTS[origin])]
    if origin is tuple:
        return _expand_tuple(tuple, parameters)
    if hasattr(annotation, "_fields"):
        return _expand_tuple(annotation, annotation.__annotations__.values())
    if annotation in (int, bool, np.uint64, bytes):
        return [annotation]
    raise TypeError(f"a kernel cannot have a parameter of type {annotation}")
