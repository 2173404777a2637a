"""Validation of container arguments: their order, their length and their labels.

NumPy, pandas and polars objects are recognized by their attributes, so none of those is imported.
"""

from collections.abc import Iterable, Mapping, MappingView, Set
from itertools import combinations, islice, product
from typing import Any

from .errors import PokerError, format_value

_UNLABELLED_TYPES = frozenset({list, tuple, str, int, float, type(None)})


def is_collection(value: object) -> bool:
    """Return whether `value` holds items, as opposed to being text or a scalar."""
    return (
        not isinstance(value, str)
        and isinstance(value, Iterable)
        and getattr(value, "ndim", 1) != 0
    )


def is_unordered(value: object) -> bool:
    """Return whether `value` iterates in hash order. A view of a dict keeps insertion order."""
    return isinstance(value, Set) and not isinstance(value, MappingView)


def is_masked_array(value: object) -> bool:
    """Return whether `value` is a NumPy masked array, without the slow import of `numpy.ma`."""
    return hasattr(value, "compressed")


def validate_order(values: object, label: str) -> None:
    """Reject `values` if it is unordered. `label` names the argument in the error message."""
    if is_unordered(values):
        raise PokerError(f"{label} must be a list, not {format_value(values)}: a set has no order")


def validate_sequence(values: Any, label: str) -> Any:
    """Return the items of the argument `label` as an iterable, if it is an ordered sequence.

    A masked item becomes None. A set has no order, and a mapping or a data frame iterates over its
    labels, so those raise `PokerError`.
    """
    if type(values) in (list, tuple):  # The fast path.
        return values
    if hasattr(values, "columns"):
        raise PokerError(
            f"{label} must be a list, not a data frame; pass one row or one column of the frame"
        )
    validate_order(values, label)
    if not is_collection(values) or isinstance(values, Mapping | bytes | bytearray):
        raise PokerError(f"{label} must be a list, not {format_value(values)}")
    if is_masked_array(values):
        return (values[index : index + 1].tolist()[0] for index in range(len(values)))
    return values


def read_list(values: Any, label: str, max_length: int) -> list[Any]:
    """Return a new list of the items of the ordered sequence `values`."""
    if type(values) is list and len(values) <= max_length:  # The fast path.
        return values.copy()
    items = list(islice(validate_sequence(values, label), max_length + 1))
    if len(items) > max_length:
        raise PokerError(f"too many items in {label}: the limit is {max_length}")
    return items


def validate_alignment(**arguments: Any) -> None:
    """Reject series or frames that have a label in common at different positions.

    Items are paired by position, which would then contradict their labels.
    """
    if _UNLABELLED_TYPES.issuperset(map(type, arguments.values())):  # The fast path.
        return
    axes = {name: labels for name, value in arguments.items() if (labels := _list_axes(value))}
    for name, other_name in combinations(axes, 2):
        if any(_has_conflict(*pair) for pair in product(axes[name], axes[other_name])):
            raise PokerError(
                f"{name} and {other_name} have the same labels in different orders; reindex "
                "one by the other, or pass .to_numpy() to pair them by position"
            )


def _list_axes(value: Any) -> list[Any]:
    """Return the labels of each axis of `value`. A polars frame labels only its columns."""
    if hasattr(value, "axes"):
        return list(value.axes)
    return [value.columns] if hasattr(value, "columns") else []


def _has_conflict(labels: Any, other_labels: Any) -> bool:
    """Return whether two axes of equal length have a label at different positions."""
    if len(labels) != len(other_labels):
        return False
    if hasattr(labels, "equals") and labels.equals(other_labels):  # The fast path of pandas.
        return False
    if list(range(len(labels))) in (list(labels), list(other_labels)):
        # A default index labels nothing, unless the other index is a permutation of it.
        return list(labels) != list(other_labels) and set(labels) == set(other_labels)
    moved_labels = {label for label, other in zip(labels, other_labels) if label != other}
    return not moved_labels.isdisjoint(other_labels)
