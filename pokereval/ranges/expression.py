"""The operations that built a range, from which it is printed, pickled or moved to another game."""

from typing import Any, NamedTuple

from .tree import Chain, Scaled, append_operand, format_weight


class Expression(NamedTuple):
    """A tree whose leaves are range texts and weight arrays, with its nesting depth and size."""

    root: Any
    depth: int = 0
    leaf_count: int = 1

    def apply_operator(self, operator: str, other: Expression) -> Expression:
        return Expression(
            append_operand(self.root, operator, other.root),
            max(self.depth, other.depth + 1),
            self.leaf_count + other.leaf_count,
        )

    def scale_weights(self, factor: float) -> Expression:
        return Expression(Scaled(self.root, factor), self.depth + 1, self.leaf_count)


def format_expression(node: Any) -> str:
    """Return the tree of texts `node` as one text, bracketing a left operand only if necessary."""
    if isinstance(node, Scaled):
        return f"{format_weight(node.weight)}({format_expression(node.node)})"
    if not isinstance(node, Chain):
        return str(node)
    (previous_operator, first_operand), *links = node.links
    text = format_expression(first_operand)
    for operator, operand in links:
        if previous_operator == "," and operator != ",":  # A comma has the lowest precedence.
            text = f"({text})"
        text += f"{operator}({format_expression(operand)})"
        previous_operator = operator
    return text
