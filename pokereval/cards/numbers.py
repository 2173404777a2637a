"""The encoding of cards.

A card is the number 4 * rank + suit. A sequence of cards is `bytes`, and a *mask* is an int with
one bit for each card. The functions with generic types accept ints and arrays, and kernels can call
them.
"""

from collections.abc import Iterable
from typing import Any

from .._native import lib

ACE = 12
JOKER = lib.PE_JOKER
"""The first joker. The second is `JOKER + 1`."""
DECK_SIZE = JOKER + 2
UNKNOWN = lib.PE_UNKNOWN
"""A card that is face down, which is written ??."""
UNKNOWN_BYTE = bytes([UNKNOWN])
SUITLESS = lib.PE_SUITLESS
"""`SUITLESS + rank` is a card of that rank which belongs to no flush."""
FULL_DECK = (1 << JOKER) - 1
SHORT_DECK = FULL_DECK >> 16 << 16
"""The mask of the cards from six to ace."""
CLUBS = FULL_DECK // 0b1111
"""The mask of every fourth card, starting from the deuce of clubs."""


def get_rank[N: Any](card: N) -> N:
    return card >> 2  # type: ignore[no-any-return]


def get_suit[N: Any](card: N) -> N:
    return card & 3  # type: ignore[no-any-return]


def make_card[N: Any](rank: N, suit: Any) -> N:
    return 4 * rank + suit  # type: ignore[no-any-return]


def has_bit(mask: Any, bit_index: Any) -> Any:
    return mask >> bit_index & 1 == 1


def get_rank_mask(rank: int) -> int:
    """Return the mask of the four cards of `rank`."""
    return 0b1111 << 4 * rank


def make_mask(cards: Iterable[int]) -> int:
    """Return the mask of the known cards among `cards`, which must be distinct."""
    return sum(1 << card for card in cards if card != UNKNOWN)


def unpack_cards(mask: int) -> bytes:
    """Return the cards in `mask`, in ascending order."""
    return bytes([card for card in range(DECK_SIZE) if mask >> card & 1])
