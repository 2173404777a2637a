"""Enumeration of the hands that a player may hold."""

__lazy_modules__ = [
    "pokereval.kernels.cartesian_product",
    "pokereval.ranges",
    "pokereval.ranges.expansion",
]

from collections.abc import Iterator
from math import comb

import numpy as np

from ..cards import UNKNOWN, make_mask
from ..cards.combos import Array, pack_masks
from ..display import truncate_text
from ..errors import PokerError
from ..kernels.cartesian_product import list_completions
from ..ranges import Range
from ..ranges.expansion import Block
from .seats import Hand

_HANDS_PER_CHUNK = 300_000


class NoLegalDealError(PokerError):
    """The seats' ranges and the known cards cannot all be dealt from one deck."""

    def __init__(self, cause: str = "the seats need more of some cards than the deck has") -> None:
        super().__init__(f"no legal deal: {cause}")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (str(self).partition(": ")[2],)


def iterate_hand_chunks(hand_range: Range) -> Iterator[tuple[Array, Array]]:
    """Yield the hands of `hand_range` as rows of cards with their weights, in bounded chunks."""
    for bases, offsets, weights in hand_range.form.blocks:
        step = max(_HANDS_PER_CHUNK // max(len(offsets), 1), 1)
        for start in range(0, len(bases), step):
            chunk = bases[start : start + step, None] + offsets
            yield chunk.reshape(-1, offsets.shape[1]), np.tile(weights, len(chunk))


def list_live_hands(hand_range: Range, unseen_mask: int) -> Block:
    """Return the hands of `hand_range` within `unseen_mask`, scaled to a maximum weight of 1."""
    cards, weights = map(np.concatenate, zip(*iterate_hand_chunks(hand_range)))
    is_live = pack_masks(cards) & ~unseen_mask == 0
    if not is_live.any():
        raise NoLegalDealError(
            f"the range {truncate_text(str(hand_range))} has no hand left beside the known cards"
        )
    weights = weights[is_live]
    return Block(np.zeros((1, cards.shape[1]), np.uint8), cards[is_live], weights / weights.max())


def count_candidates(hand: Hand, unseen_mask: int) -> int:
    """Return an upper bound on the number of hands that `list_candidates` returns."""
    if hand.range is not None:
        return len(hand.range)
    return comb(unseen_mask.bit_count(), hand.cards.count(UNKNOWN))


def list_candidates(hand: Hand, unseen_mask: int) -> tuple[Array, Array]:
    """Return the card mask and the weight of every complete hand that `hand` can be."""
    if hand.range is not None:
        _, cards, weights = list_live_hands(hand.range, unseen_mask)
        return pack_masks(cards), weights
    masks = list_completions(make_mask(hand.cards), hand.cards.count(UNKNOWN), unseen_mask)
    return masks, np.ones(len(masks))
