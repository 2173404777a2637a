"""`HandWeights`, the leaf of a range's tree that lists its hands one by one."""

import numpy as np

from ..cards import format_cards, unpack_cards
from ..cards.combos import Array, list_rank_multisets
from .expansion import HandArray
from .tree import MAX_PATTERNS, format_weight


class HandWeights:
    """A matcher of hands of `size` cards. If one of `masks` repeats, its last weight applies."""

    def __init__(self, size: int, masks: Array, weights: Array) -> None:
        masks, last_indices = np.unique(masks[::-1], return_index=True)
        weights = weights[::-1][last_indices]
        self.size = size
        self.masks = masks[weights > 0]
        self.weights = weights[weights > 0]

    def classify_multisets(self, size: int) -> Array:
        return np.arange(len(list_rank_multisets(size)))

    def match_hands(self, hands: HandArray) -> Array:
        """Return the weight of each of `hands`."""
        if not len(self.masks):
            return np.zeros(len(hands.masks))
        indices = self.masks.searchsorted(hands.masks).clip(max=len(self.masks) - 1)
        return np.where(self.masks[indices] == hands.masks, self.weights[indices], 0.0)

    def __str__(self) -> str:
        """Return range text, or only a description if the text would be too long to parse."""
        if len(self.masks) > MAX_PATTERNS:
            return f"<{len(self.masks):,} listed hands>"
        hands = (format_cards(unpack_cards(mask)[::-1]) for mask in self.masks[::-1].tolist())
        return ",".join(
            hand if weight == 1 else f"{format_weight(weight)}({hand})"
            for hand, weight in zip(hands, self.weights[::-1].tolist())
        )
