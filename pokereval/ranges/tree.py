"""The syntax tree of a range, and its evaluation to an array of weights.

A node is a `Chain`, a `Scaled` or a leaf of any other type.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..cards.combos import Array

MAX_TERMS = 5_000
MAX_PATTERNS = 500
MAX_WEIGHT = 1e12
MIN_AMBIGUOUS_WEIGHT = 2
"""From this value up, a weight that is written without a % sign may be a percentage."""
_EXPLICIT_ZERO = -1.0
"""The weight of AA in AA:0. It replaces an earlier weight, whereas 0 marks an absent hand."""
_DIFFERENCE_DECIMALS = 15


class Percent(NamedTuple):
    """The hands between two percentiles of an ordering that has the best hand first."""

    start: float
    stop: float


class Chain(NamedTuple):
    """Set operations that apply from left to right to the empty set.

    Each link is an operator and its right operand. The operators are those of the notation: ","
    for union, "&" for intersection, "!" for exclusion and "!-" for subtraction of weights.
    """

    links: list[tuple[str, Any]]


class Scaled(NamedTuple):
    """The hands of `node`, with their weights multiplied by `weight`."""

    node: Any
    weight: float


def append_operand(node: Any, operator: str, operand: Any) -> Chain:
    """Return the chain for `node operator operand`. A chain grows longer, never deeper."""
    links = node.links if isinstance(node, Chain) else [(",", node)]
    return Chain([*links, (operator, operand)])


def iterate_leaves(node: Any) -> Iterator[Any]:
    """Yield the leaves of `node` from left to right."""
    if isinstance(node, Scaled):
        yield from iterate_leaves(node.node)
    elif isinstance(node, Chain):
        for _, operand in node.links:
            yield from iterate_leaves(operand)
    else:
        yield node


def format_weight(weight: float) -> str:
    """Return text that parses to exactly `weight`."""
    if weight < MIN_AMBIGUOUS_WEIGHT:
        return repr(weight)
    from decimal import Decimal  # slow to import, and seldom needed

    return f"{Decimal(f'{weight!r}e2'):f}%"


def compute_weight_bound(node: Any) -> float:
    """Return an upper bound on the weights that `node` gives."""
    if isinstance(node, Scaled):
        return node.weight * compute_weight_bound(node.node)
    if isinstance(node, Chain):
        return max((compute_weight_bound(operand) for _, operand in node.links), default=0)
    return 1


def combine_weights(operator: str, left: Array, right: Array) -> Array:
    """Return the weights of `left operator right`.

    Unweighted operands are boolean arrays. An absent hand is written as False so that they stay
    boolean, which is faster than a pass over floats.
    """
    if operator == ",":
        return np.where(right, right, left)
    if operator == "&":
        weights = np.minimum(left, right)
        if max(left.max(), right.max()) > 1:
            # An unweighted operand selects hands, and must not cap their weights at 1.
            weights = np.where((left == 1) | (right == 1), left * right, weights)
        return np.where(right > 0, weights, False)
    if operator == "!":
        return np.where(right > 0, False, left)
    # Rounding makes 1 - 0.7 - 0.3 exactly 0, so that the hand is removed.
    difference = np.subtract(left, right, dtype=float).round(_DIFFERENCE_DECIMALS)
    return np.where(right > 0, np.where(difference > 0, difference, 0), left)


def evaluate_tree(node: Any, match_leaf: Callable[[Any], Array | None]) -> Array | None:
    """Return the weight of each hand in `node`, given the hands that `match_leaf` finds in a leaf.

    The result may be boolean, and a negative value means a weight of 0. For both functions, None
    is the empty set, which saves the array operations.
    """
    if isinstance(node, Scaled):
        unscaled = evaluate_tree(node.node, match_leaf)
        if unscaled is None:
            return None
        weights: Array = np.maximum(unscaled, 0.0)
        is_included = weights > 0
        weights *= node.weight  # In place, because allocating an Omaha array costs more than this.
        weights[is_included & (weights == 0)] = _EXPLICIT_ZERO
        return weights
    if not isinstance(node, Chain):
        return match_leaf(node)
    left = None
    for operator, operand in node.links:
        if left is None and operator != ",":
            continue
        right = evaluate_tree(operand, match_leaf)
        if left is not None and right is not None:
            left = combine_weights(operator, left, right)
        elif left is None or operator == "&":
            left = right
    return left
