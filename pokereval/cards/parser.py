"""Card input: parsing text and collections, and validating the cards against a deck.

The C extension parses the common spellings. The regular expressions here add the rare ones, such as
"Ace of Spades" and "SA". In every function, `label` names the argument in error messages.
"""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from .._native import lib
from ..containers import is_collection, is_unordered, validate_sequence
from ..errors import PokerError, format_value, is_blank
from .names import CARD_NAMES, RANK_WORDS, RANKS, SUIT_WORDS, parse_rank
from .numbers import JOKER, UNKNOWN, has_bit

type CardsLike = str | Iterable[str | int] | None

MAX_CARDS = lib.PE_MAX_TEXT_CARDS
_MAX_PADDED_LENGTH = 1000

# pe_export adds a C function to this module.
lib.pe_export(__name__.encode(), b"read_cards", b"")
read_cards: Callable[[object], bytes | None] = globals()["read_cards"]
"""Return the cards of common text, a flat list or a row of integers, or None for other input."""
lib.pe_export(__name__.encode(), b"remove_cards", b"")
remove_cards: Callable[[int, bytes], int] = globals()["remove_cards"]
"""Return a mask without the given known cards, or -1 if one is repeated or is not in the mask."""

CARD_FLAGS = re.IGNORECASE | re.ASCII
"""The flags that the patterns below require."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
QUOTES = "'\"‘’“”"
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_RANGE_OPERATORS = frozenset("+%:@$!&*")
_SUIT_SYMBOLS = "♣♧♦♢♥♡❤♠♤"
_SYMBOLS_TO_LETTERS = str.maketrans(_SUIT_SYMBOLS, "ccddhhhss")
_SUIT_SYMBOL = f"[{_SUIT_SYMBOLS}][\ufe0e\ufe0f]?"
_RANK = "(?:10|[2-9tjqka])"
_LONG_RANK = f"(?:{'|'.join(RANK_WORDS)}|two|trey|{_RANK})"
_LONG_SUIT = f"(?:{'?|'.join(SUIT_WORDS)}?|{_SUIT_SYMBOL})"
_JOINER = "[ \xa0_-]{0,3}"
RANK_FIRST = (
    f"(?:{_LONG_RANK}{_JOINER}(?:of{_JOINER})?{_LONG_SUIT}|(?:{_RANK}|0)[cdhs]|0{_SUIT_SYMBOL})"
)
SUIT_FIRST = f"(?:{_LONG_SUIT}{_JOINER}{_LONG_RANK}|[cdhs]{_RANK})"
UNICODE_CARD = "[\U0001f0a1-\U0001f0df]"
_SEPARATOR = (
    rf"(?u:\s)|[,;\[\](){QUOTES}{INVISIBLE}\ufe0e\ufe0f]|\band\b"
    # A dash is a separator only if a card follows it.
    rf"|[{DASHES}-](?=[^\w?]{{0,9}}[\w?♠-♧❤]|[^\w?]{{0,9}}{UNICODE_CARD})"
)
_CARD_PATTERNS = (RANK_FIRST, SUIT_FIRST)


@cache
def _compile_tokenizer(card_pattern: str) -> re.Pattern[str]:
    """Return a pattern that matches a card (group 1), a card that C parses (2), or separators."""
    return re.compile(
        rf"({card_pattern})|(\?\?|joker|jk|{UNICODE_CARD})|(?:{_SEPARATOR})++", CARD_FLAGS
    )


@lru_cache(maxsize=1024)
def _normalize_spelling(card: str) -> str:
    """Return the two-letter spelling of a `card` that matches one of `_CARD_PATTERNS`."""
    suit = re.search(_LONG_SUIT, card, CARD_FLAGS) or re.search("[cdhs]", card, CARD_FLAGS)
    assert suit
    rank_text = card.replace(suit[0], "").lower().replace("of", "").strip(" \xa0_-")
    rank = parse_rank("10" if rank_text == "0" else rank_text)
    assert rank is not None
    return RANKS[rank] + suit[0][0].translate(_SYMBOLS_TO_LETTERS)


def _parse_prefix(text: str, card_pattern: str) -> tuple[int, bytes]:
    """Return the length of the prefix of `text` that parses, and up to `MAX_CARDS + 1` cards."""
    tokenizer = _compile_tokenizer(card_pattern)
    cards = b""
    position = 0
    while len(cards) <= MAX_CARDS and (token := tokenizer.match(text, position)):
        if token.lastindex:
            card = read_cards(token[2] or _normalize_spelling(token[1]))
            if card is None:
                break
            is_second_joker = JOKER in card and JOKER in cards
            cards += bytes([JOKER + 1]) if is_second_joker else card
        position = token.end()
    return position, cards


def try_parse_text(text: str) -> bytes | None:
    """Return the cards of `text` in any spelling, or None if it is not a list of cards."""
    cards = read_cards(text)
    if cards is not None:
        return cards
    # Most range notation, such as AA or QQ+, is recognized without compiling a tokenizer.
    has_only_ranks = text.isalnum() and not text.upper().strip(RANKS)
    if has_only_ranks or not _RANGE_OPERATORS.isdisjoint(text):
        return None
    for card_pattern in _CARD_PATTERNS:
        position, cards = _parse_prefix(text, card_pattern)
        if position == len(text) and len(cards) <= MAX_CARDS:
            return cards
    return None


def _validate_card_count(count: int, label: str, max_count: int = MAX_CARDS) -> None:
    """Reject a `count` over `max_count`, which exceeds `MAX_CARDS` if padding is counted too."""
    if count > max_count:
        raise PokerError(f"{label} has more than {MAX_CARDS} cards")


def _describe_syntax_error(text: str, label: str) -> str:
    """Return the error message for a `text` that `try_parse_text` rejects."""
    position, cards = max(_parse_prefix(text, card_pattern) for card_pattern in _CARD_PATTERNS)
    _validate_card_count(len(cards), label)
    location = f"at position {position + 1} of {label} {format_value(text)}"
    for card_pattern in _CARD_PATTERNS:
        if card := re.match(card_pattern, text[position:], CARD_FLAGS):
            return (
                f"{card[0]!r} {location} has its rank and suit in the opposite order from the "
                "cards before it; use one order, as in As Kd or SA DK"
            )
    return (
        f"unknown card {text[position : position + 2]!r} {location}; a card is a rank "
        "(2-9, T, J, Q, K, A) and a suit (c, d, h, s)"
    )


def is_absent_card(item: Any) -> bool:
    """Return whether `item` is padding: -1, None, NaN or a masked value."""
    return is_blank(item) or (hasattr(item, "__index__") and not is_collection(item) and item == -1)


def list_card_items(cards: Any, label: str) -> list[Any]:
    """Return the items of the collection `cards`, padding included. A set is sorted."""
    if is_unordered(cards):
        cards = sorted(cards, key=str)
    elif isinstance(cards, bytes | bytearray):
        cards = iter(cards)
    elif not is_collection(cards):
        raise PokerError(f"{label} must be text or a list of cards, not {format_value(cards)}")
    items = list(islice(validate_sequence(cards, label), _MAX_PADDED_LENGTH + 1))
    _validate_card_count(len(items), label, _MAX_PADDED_LENGTH)
    if hasattr(cards, "dtype") and any(map(is_blank, items)):
        return restore_integers(items)
    return items


def restore_integers(items: list[Any]) -> list[Any]:
    """Undo a data frame's conversion of integer `items` to floats, which a blank item causes."""
    return [int(item) if isinstance(item, float) and item % 1 == 0 else item for item in items]


def _parse_item(item: Any, label: str) -> bytes:
    """Return the cards of `item`, which is text or a card number."""
    if isinstance(item, str):
        return parse_cards(item, label)
    if isinstance(item, bool) or not hasattr(item, "__index__") or getattr(item, "ndim", 0) > 0:
        raise PokerError(
            f"{label} holds {format_value(item)}, which is not a card name or a card number"
        )
    card = operator.index(item)
    if not 0 <= card < UNKNOWN:
        raise PokerError(f"{label} holds {format_value(card)}; cards are 0 to 51, jokers 52 and 53")
    return bytes([card])


def parse_cards(cards: CardsLike, label: str = "the hand") -> bytes:
    """Return the card numbers of text, or of a collection of names or numbers without its padding.

    Duplicates are left for `validate_cards` to reject.
    """
    numbers = read_cards(cards)
    if numbers is not None:
        return numbers
    if isinstance(cards, str):
        text = str(cards)  # C reads no subclass of str, such as NumPy's.
        numbers = try_parse_text(text)
        if numbers is None:
            raise PokerError(_describe_syntax_error(text, label))
        return numbers
    numbers = b"".join(
        _parse_item(item, label)
        for item in list_card_items(cards, label)
        if not is_absent_card(item)
    )
    _validate_card_count(len(numbers), label)
    return numbers


def parse_known_cards(cards: CardsLike, label: str) -> bytes:
    """Return the result of `parse_cards`, which must not contain an unknown card."""
    numbers = parse_cards(cards, label)
    if UNKNOWN in numbers:
        raise PokerError(f"{label} cannot hold an unknown card (??)")
    return numbers


def validate_cards(groups: Sequence[tuple[str, bytes]], deck_mask: int) -> list[bytes]:
    """Return the cards of each (label, cards) in `groups`, which must be distinct and in the deck.

    Where `JOKER` is repeated, its second occurrence becomes the second joker.
    """
    valid_groups: list[bytes] = []
    unseen_mask = deck_mask
    for label, cards in groups:
        if JOKER in cards:
            is_joker_seen = has_bit(deck_mask ^ unseen_mask, JOKER)
            start = 0 if is_joker_seen else cards.index(JOKER) + 1
            cards = cards[:start] + cards[start:].replace(bytes([JOKER]), bytes([JOKER + 1]))
        remaining_mask = remove_cards(unseen_mask, cards)
        if remaining_mask < 0:
            card = _find_unavailable_card(cards, unseen_mask)
            if not has_bit(deck_mask, card):
                raise PokerError(
                    f"{CARD_NAMES[card]} in {label} is not in the deck: {_describe_deck(deck_mask)}"
                )
            for (earlier_label, _), earlier_cards in zip(groups, valid_groups):
                if card in earlier_cards and earlier_label != label:
                    label = f"{earlier_label} and in {label}"
            raise PokerError(f"duplicate card: {CARD_NAMES[card]} appears twice, in {label}")
        valid_groups.append(cards)
        unseen_mask = remaining_mask
    return valid_groups


def _find_unavailable_card(cards: bytes, unseen_mask: int) -> int:
    """Return the first of `cards` that is repeated or is not in `unseen_mask`."""
    return next(
        card for count, card in enumerate(cards, 1) if remove_cards(unseen_mask, cards[:count]) < 0
    )


def _describe_deck(deck_mask: int) -> str:
    joker_texts = ('no joker (add one with wild="joker")', "one joker", "two jokers")
    lowest_rank = "deuce" if has_bit(deck_mask, 0) else "six"
    joker_count = (deck_mask >> JOKER).bit_count()
    return f"it runs from {lowest_rank} to ace, with {joker_texts[joker_count]}"
