"""Cards as numbers and as text.

This package's own names need no NumPy. The modules `combos` and `suits` do, so they are not
imported here.
"""

from .names import (
    CARD_NAMES,
    RANK_WORDS,
    RANKS,
    SUIT_WORDS,
    SUITS,
    format_cards,
    format_plural_rank,
    list_card_names,
    parse_rank,
)
from .numbers import (
    ACE,
    CLUBS,
    DECK_SIZE,
    FULL_DECK,
    JOKER,
    SHORT_DECK,
    SUITLESS,
    UNKNOWN,
    UNKNOWN_BYTE,
    get_rank,
    get_rank_mask,
    get_suit,
    has_bit,
    make_card,
    make_mask,
    unpack_cards,
)
from .parser import (
    CardsLike,
    is_absent_card,
    list_card_items,
    parse_cards,
    parse_known_cards,
    read_cards,
    remove_cards,
    try_parse_text,
    validate_cards,
)
