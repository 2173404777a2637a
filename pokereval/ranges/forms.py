"""The two representations of a range's hands, which have the same interface.

Hands of up to four cards have an array of weights. Larger hands are too many for that, so their
range keeps its tree and expands it on demand.
"""

from functools import cached_property
from math import comb, isclose
from typing import Any

import numpy as np

from ..cards import FULL_DECK, get_rank_mask, make_mask
from ..cards.combos import Array, list_all_hands, list_all_masks
from ..errors import PokerError
from .expansion import AllHands, Block, HandArray, expand_tree
from .tree import Chain, Scaled, append_operand, combine_weights

MAX_DENSE_SIZE = 4

type Form = DenseForm | TreeForm


class DenseForm:
    """A weight for every hand of `size` cards, in colexicographic order."""

    def __init__(self, size: int, weights: Array) -> None:
        self.size = size
        self.weights = weights

    @cached_property
    def blocks(self) -> list[Block]:
        indices = np.flatnonzero(self.weights)
        zero_base = np.zeros((1, self.size), np.uint8)
        return [Block(zero_base, list_all_hands(self.size)[indices], self.weights[indices])]

    @property
    def total(self) -> float:
        """The sum of the weights."""
        return float(self.weights.sum())

    @cached_property
    def hand_count(self) -> int:
        # Counting integers is much faster than counting floats.
        return int(np.count_nonzero(self.weights.view(np.int64)))

    def count_live(self, unseen_mask: int) -> int:
        """Return the number of hands whose cards are all in `unseen_mask`."""
        return int(np.count_nonzero(self.weights[list_all_masks(self.size) & ~unseen_mask == 0]))

    def get_weight(self, cards: bytes) -> float:
        index = sum(comb(card, position) for position, card in enumerate(sorted(cards), 1))
        return float(self.weights[index])

    def apply_operator(self, operator: str, other: Form) -> Form:
        return DenseForm(self.size, combine_weights(operator, self.weights, other.weights))

    def scale_weights(self, factor: float) -> Form:
        return DenseForm(self.size, self.weights * factor)

    def exclude_cards(self, cards: bytes) -> Form:
        """Return the hands that hold none of `cards`."""
        is_blocked = list_all_masks(self.size) & make_mask(cards)
        return DenseForm(self.size, np.where(is_blocked, 0.0, self.weights))

    def has_same_weights(self, other: Form) -> bool:
        return np.array_equal(self.weights, other.weights)


class TreeForm:
    """The hands of `size` cards that a tree of matchers selects from `deck_mask`."""

    def __init__(self, tree: Chain, size: int, deck_mask: int) -> None:
        self.tree = tree
        self.size = size
        self.deck_mask = deck_mask

    @property
    def weights(self) -> Array:
        raise PokerError(
            "ranges of five cards or more are too large for an array; use weight(hand)"
        )

    @cached_property
    def blocks(self) -> list[Block]:
        return expand_tree(self.tree, self.size, self.deck_mask)

    @property
    def total(self) -> float:
        """The sum of the weights."""
        return float(sum(len(bases) * weights.sum() for bases, _, weights in self.blocks))

    @property
    def hand_count(self) -> int:
        return sum(len(bases) * len(offsets) for bases, offsets, _ in self.blocks)

    def count_live(self, unseen_mask: int) -> int:
        """Return the number of hands whose cards are all in `unseen_mask`."""
        count = 0
        for bases, offsets, _ in self.blocks:
            # For each rank of each base, these four bits say which suits are unseen.
            unseen_suits = (np.int64(unseen_mask) >> bases & get_rank_mask(0)).astype(np.uint8)
            # Bases whose ranks have the same unseen suits have the same live offsets.
            keys = unseen_suits @ 16 ** np.arange(self.size)
            _, first_rows, row_counts = np.unique(keys, return_index=True, return_counts=True)
            is_live = (unseen_suits[first_rows, None] >> offsets & 1).all(axis=2)
            count += int(is_live.sum(axis=1) @ row_counts)
        return count

    def get_weight(self, cards: bytes) -> float:
        weights = HandArray(np.array([sorted(cards)], np.uint8)).compute_weights(self.tree)
        return 0.0 if weights is None else max(float(weights[0]), 0.0)

    def _append_operand(self, operator: str, operand: Any) -> Form:
        return TreeForm(append_operand(self.tree, operator, operand), self.size, self.deck_mask)

    def apply_operator(self, operator: str, other: Form) -> Form:
        assert isinstance(other, TreeForm)
        # Scaling discards explicit zeros, which would otherwise replace this form's weights.
        return self._append_operand(operator, Scaled(other.tree, 1))

    def scale_weights(self, factor: float) -> Form:
        return TreeForm(Chain([(",", Scaled(self.tree, factor))]), self.size, self.deck_mask)

    def exclude_cards(self, cards: bytes) -> Form:
        """Return the hands that hold none of `cards`."""
        from .matchers import build_card_matcher  # Two-card ranges seldom need this module.

        return self._append_operand("!", build_card_matcher(cards))

    def has_same_weights(self, other: Form) -> bool:
        if self.hand_count != other.hand_count:
            return False
        shared_total = self.apply_operator("&", other).total
        return all(isclose(shared_total, form.total, rel_tol=1e-12) for form in (self, other))


def list_distinct_weights(form: Form) -> set[float]:
    """Return the positive weights that occur in `form`."""
    # Unlike np.unique, np.unique_counts does not import numpy.ma, which is slow.
    return {
        weight
        for block in form.blocks
        for weight in np.unique_counts(block.weights).values.tolist()
    }


def build_form(tree: Chain, size: int, deck_mask: int) -> Form:
    """Return the hands of `size` cards that the matchers of `tree` select from `deck_mask`."""
    if size > MAX_DENSE_SIZE:
        return TreeForm(tree, size, deck_mask)
    weights = AllHands(size).compute_weights(tree)
    if weights is None:
        weights = np.zeros(comb(52, size))
    if FULL_DECK & ~deck_mask:
        weights = np.where(list_all_masks(size) & ~deck_mask, False, weights)
    return DenseForm(size, np.maximum(weights, 0.0))
