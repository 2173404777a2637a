"""Which games have ranges, and whether a text is one list of cards or a range.

The distinction needs rules because a range may consist of cards too, as in "AhKh,QsQd".
"""

import re

from ..cards import JOKER, UNKNOWN, format_cards, get_suit, parse_cards, try_parse_text
from ..cards.parser import DASHES
from ..errors import PokerError, format_value
from ..games import Game, cache_per_game
from ..regex import compile_lazily

_MAX_SCANNED_LENGTH = 1000
_HIT_CLASS_WITHOUT_BOARD = compile_lazily(r"@(?!pat)[a-z][\w-]*+\+?+(?!/)", re.IGNORECASE)
_BRACKETED_CARD_SPAN = compile_lazily(r"\s*\[\w{1,2}(\w)-\w{1,2}\1\]\s*")
_DASH = f"[{DASHES}-]"
_HOLDING_SEPARATOR = r"[,;\n]"
_TERM_SEPARATOR = r"[,;\r\n]"
_HAND_SEPARATOR = r"[,;\r\n\])]+"
_WORD_SEPARATOR = rf"[\s,;\[\](){DASHES}-]+"


@cache_per_game
def has_complete_hand_ranges(game: Game) -> bool:
    """Return whether players start with two, four, five or six down cards, and keep them."""
    return game.is_dealt_at_once and game.board > 0 and game.hand in (2, 4, 5, 6)


@cache_per_game
def has_grid(game: Game) -> bool:
    """Return whether the ranges of `game` have two-card hands, which fit a 13 x 13 grid."""
    return game.hand == 2 and has_complete_hand_ranges(game)


@cache_per_game
def has_partial_hand_ranges(game: Game) -> bool:
    """Return whether a range lists holdings: the cards held so far, as in stud and draw."""
    return (game.down is not None or game.draws > 0) and game.entries == 1 and not game.open_hand


def has_ranges(game: Game) -> bool:
    return has_complete_hand_ranges(game) or has_partial_hand_ranges(game)


def is_ace_low(game: Game) -> bool:
    """Return whether the ace ranks below the deuce in the first part of the pot of `game`."""
    ranking = game.parts[0].hand_ranking
    return bool(ranking and ranking.ace_low)


def needs_board(entry: object) -> bool:
    """Return whether `entry` is range text with a hit class, such as @set, and no board."""
    return isinstance(entry, str) and bool(_HIT_CLASS_WITHOUT_BOARD.search(entry))


def normalize_word(word: str) -> str:
    """Return `word` in upper case, with T for each 10."""
    return word.upper().replace("10", "T")


def format_padded_hand(cards: bytes, size: int) -> str:
    """Return the pattern for the hands of `size` cards that hold `cards`, such as AsKs**."""
    return format_cards(cards) + "*" * (size - len(cards))


def _split_cards(text: str, separator: str) -> list[bytes]:
    """Return the cards of each segment of `text` that consists of one or more cards."""
    return list(filter(None, map(try_parse_text, re.split(separator, text))))


def _count_holdings(text: str, separator: str, min_size: int) -> int:
    """Return the number of segments of `text`, or 0 unless all have one size >= `min_size`."""
    segments = filter(str.strip, re.split(separator, text))
    sizes = [len(try_parse_text(segment) or b"") for segment in segments]
    return len(sizes) if len(set(sizes)) == 1 and sizes[0] >= min_size else 0


def is_holdings_text(text: str) -> bool:
    """Return whether stud or draw `text` is a pattern or several holdings, and not one hand."""
    return try_parse_text(text) is None or _count_holdings(text, _HOLDING_SEPARATOR, 2) > 1


def reject_holding_list(game: Game, text: object, label: str) -> None:
    """Raise `PokerError` for text such as "Ac3c7h 2d4c6h", which could be one hand or two.

    Where hands have a fixed size, the number of cards decides between the two readings.
    """
    if not isinstance(text, str) or text.isalnum() or has_complete_hand_ranges(game):
        return
    for separator, min_size in (_HOLDING_SEPARATOR, 2), (r"\s", 3):
        holding_count = _count_holdings(text[:_MAX_SCANNED_LENGTH], separator, min_size)
        if holding_count > 1:
            raise PokerError(
                f"{label} could be one hand or a range of {holding_count} holdings; for one hand "
                f"write {format_cards(parse_cards(text))}, and equity takes a range with commas"
            )


def _has_several_terms(text: str, cards: bytes, game: Game) -> bool:
    """Return whether `text`, which consists of `cards`, lists several hands."""
    if len(cards) == game.hand and UNKNOWN not in cards:
        return False
    hand_sizes = list(map(len, _split_cards(text, _HAND_SEPARATOR)))
    has_several_hands = len(hand_sizes) > 1
    if len(cards) == game.hand:
        # In Omaha, As??,Ks?? is two patterns.
        are_all_padded = "," in text and all("??" in term for term in text.split(","))
        return has_several_hands and max(hand_sizes) > 1 and are_all_padded
    if has_several_hands and set(hand_sizes) == {game.hand}:
        return True
    words = _split_cards(text, _WORD_SEPARATOR)
    return len(words) > 1 and max(map(len, words)) > 1


def _split_card_span(text: str, cards: bytes, game: Game) -> list[bytes]:
    """Return the ends of an Omaha span that could also be one hand, as TsJs-QsKs could."""
    if game.hand <= 2 or len(cards) > game.hand or len(ends := re.split(_DASH, text)) != 2:
        return []
    first, last = (try_parse_text(end) or b"" for end in ends)
    return [first, last] if list(map(get_suit, first)) == list(map(get_suit, last)) else []


def is_range_text(text: str, game: Game) -> bool:
    """Return whether `text` is a range of complete hands, and not one list of cards.

    Too few cards count as a range: JK is jack-king, and the range parser suggests Ah?? for Ah.
    """
    if not has_complete_hand_ranges(game):
        return False
    if "+" in text or "%" in text:  # Fast path for the most common ranges.
        return True
    cards = try_parse_text(str(text))
    if cards is None or 0 < len(cards) < game.hand:
        return True
    return _has_several_terms(text, cards, game) or bool(_split_card_span(text, cards, game))


def join_hand(text: str, game: Game) -> str:
    """Return `text` with each list of cards as one word, such as AhKd. Other text is unchanged."""
    cards = try_parse_text(str(text))
    if not cards or JOKER in cards:
        return text
    if has_partial_hand_ranges(game):
        if ",(" in text:  # This is a union, as `str(Range)` writes it.
            return text
        if is_holdings_text(text):
            segments = re.split(_HOLDING_SEPARATOR, text)
            return ",".join(format_cards(try_parse_text(segment) or b"") for segment in segments)
        reject_holding_list(game, text, "the range")
        return format_cards(cards)
    if game.hand > 2 and _BRACKETED_CARD_SPAN.fullmatch(text):
        return text
    if ends := _split_card_span(text, cards, game):
        hand, *patterns = (format_padded_hand(group, game.hand) for group in (cards, *ends))
        raise PokerError(
            f"{format_value(text)} could be one hand or a span; write {hand} for the hand, or "
            f"{'-'.join(patterns)} for the span"
        )
    if _has_several_terms(text, cards, game):
        return text
    if game.hand > 2 and UNKNOWN not in cards:
        # In Omaha each term is a pattern too, so the parser has to see the separators.
        terms = _split_cards(text, _TERM_SEPARATOR)
        if b"".join(terms) == cards:
            return ",".join(map(format_cards, terms))
    return format_cards(cards)
