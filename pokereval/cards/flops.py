"""Patterns of flops, such as K72r and Axx, and the features by which boards are grouped."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..errors import PokerError
from .combos import Array, unpack_masks
from .names import RANK_WORDS, RANKS, SUIT_WORDS
from .numbers import ACE, JOKER, get_rank, get_suit

type Feature = Callable[[bytes], str]

_PATTERN = r"([2-9tjqkax]{3})(|r|rainbow|tt|twotone|m|mono|monotone)"
_SUIT_COUNTS = {"": (1, 2, 3), "m": (1,), "t": (2,), "r": (3,)}
"""The numbers of suits that a suffix allows, by its first letter."""
_MAX_PATTERN_LENGTH = 30


class FlopPattern(NamedTuple):
    """The flops that have `ranks`, lower cards for the rest, and one of `suit_counts` suits."""

    text: str = ""
    ranks: tuple[int, ...] = ()
    """The named ranks, in ascending order."""
    suit_counts: tuple[int, ...] = _SUIT_COUNTS[""]

    def match_flops(self, masks: Array) -> Array:
        """Return whether each of the flops `masks` fits, or raise if none does."""
        cards = unpack_masks(masks, 3)
        lower_ranks, top_ranks = np.hsplit(get_rank(cards), [3 - len(self.ranks)])
        suit_counts = np.bitwise_count(np.bitwise_or.reduce(1 << get_suit(cards), axis=1))
        is_match: Array = (
            (top_ranks == self.ranks).all(axis=1)
            & (lower_ranks < min(self.ranks, default=ACE + 1)).all(axis=1)
            & (suit_counts[:, None] == self.suit_counts).any(axis=1)
        )
        if not is_match.any():
            raise PokerError(
                f"no flop of the unseen cards fits {self.text}, where x is a rank below those "
                "named, and r, tt and m are three suits, two and one"
            )
        return is_match


def parse_flop_pattern(board: object) -> FlopPattern | None:
    """Return the pattern that `board` names, or None if it is not a pattern."""
    if not isinstance(board, str) or len(board) > _MAX_PATTERN_LENGTH:
        return None
    text = re.sub(r"[\s,_-]", "", board).lower().replace("10", "t")
    if not (match := re.fullmatch(_PATTERN, text)):
        return None
    ranks = sorted(RANKS.index(name) for name in match[1].upper() if name != "X")
    names = "".join(RANKS[rank] for rank in reversed(ranks)).ljust(3, "x")
    suffix = match[2][:1]
    return FlopPattern(names + suffix.replace("t", "tt"), tuple(ranks), _SUIT_COUNTS[suffix])


def _name_texture(flop: bytes) -> str:
    return ("monotone", "two-tone", "rainbow")[len(set(map(get_suit, flop))) - 1]


def _name_pairing(flop: bytes) -> str:
    return ("trips", "paired", "unpaired")[len(set(map(get_rank, flop))) - 1]


def _name_top_rank(cards: bytes) -> str:
    return RANK_WORDS[get_rank(max(cards))]


def _allow_jokers(features: dict[str, Feature]) -> dict[str, Feature]:
    """Return `features`, which give cards with a joker a name of their own."""

    def name_cards(feature: Feature, cards: bytes) -> str:
        return "joker" if max(cards) >= JOKER else feature(cards)

    return {name: partial(name_cards, feature) for name, feature in features.items()}


FLOP_FEATURES = _allow_jokers(
    {"texture": _name_texture, "pairing": _name_pairing, "high-card": _name_top_rank}
)
CARD_FEATURES = _allow_jokers(
    {"rank": _name_top_rank, "suit": lambda cards: SUIT_WORDS[get_suit(cards[0])]}
)
