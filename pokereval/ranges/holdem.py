"""The combos that a hold'em word matches: QQ+, A5s-A2s, Axs, AhKh or 15%.

Each result is a boolean array over `COMBOS`. A *connector* has two adjacent ranks, and the *kicker*
is the lower rank of a hand.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..cards import (
    ACE,
    CARD_NAMES,
    JOKER,
    RANKS,
    SUITS,
    get_rank,
    get_suit,
    make_mask,
    try_parse_text,
)
from ..cards.combos import Array, list_all_hands, list_all_masks
from ..errors import PokerError, format_count, format_value
from ..games import Game, cache_per_game
from ..regex import compile_lazily
from .card_lists import normalize_word
from .expansion import AllHands, list_table_indices, reject_jokers
from .percentiles import tabulate_percent
from .tree import MAX_TERMS, Percent

EVERY_HAND = ("random", "any", "*")

COMBOS = list_all_hands(2)
LOW_RANKS, HIGH_RANKS = get_rank(COMBOS).T.astype(int)
_LOW_SUITS, _HIGH_SUITS = get_suit(COMBOS).T
IS_SUITED = _LOW_SUITS == _HIGH_SUITS
_IS_PAIR = LOW_RANKS == HIGH_RANKS
_COMBOS_BY_SUITS = {"": np.ones(len(COMBOS), bool), "s": IS_SUITED, "o": ~IS_SUITED} | {
    SUITS[high] + SUITS[low]: (high == _HIGH_SUITS) & (low == _LOW_SUITS)
    for high, low in product(range(4), repeat=2)
}
_ANY_RANK = -1

_HAND_CLASS = compile_lazily(r"([2-9TJQKA])([2-9TJQKAX])([SO]?)")
# These three match AKhh, A9s-2s and AcXc.
_SUITS_AFTER_RANKS = compile_lazily(r"([2-9TJQKA])([2-9TJQKA])([CDHS])([CDHS])")
_KICKER_SPAN = compile_lazily(r"([2-9TJQKA])([2-9TJQKA])[SO]?-([2-9TJQKA])[SO]?")
_ONE_SUIT = compile_lazily(r"([2-9tjqkax])([cdhs])x\2")
# These three decide whether a word is a pattern.
_PATTERN_SYNTAX = compile_lazily(
    r"[*$\[]|\A[RONP]{2}\Z|\A(?:[2-9TJQKACDHS]*+[W-Z])++[2-9TJQKACDHS]*+(?:[+-]|\Z)"
)
_SUIT_VARIABLE = compile_lazily(r"(?<!\$)[W-Z]")
_TWO_RANKS_WITH_SUITS = compile_lazily(r"(?:[2-9TJQKA][CDHSW-Z]){2}")

# These three define the texts that `parse_simple_range` accepts.
_SIMPLE_WORD = compile_lazily(r" ?[2-9TJQKA][cdhs]?[2-9TJQKA][2-9TJQKAcdhso+-]{0,7}")
_SIMPLE_WEIGHT = compile_lazily(r" ?[01]\.[0-9]{1,20}")
_SIMPLE_PERCENT = compile_lazily(r"[1-9][0-9]?%")
_MAX_CACHED_WORDS = 20_000


class _HandClass(NamedTuple):
    """Two ranks and a condition on their suits: AKs, Ax or AhKd."""

    high: int
    low: int
    """The lower rank, or `_ANY_RANK` for the x of Ax."""
    suits: str
    """Empty, "s" or "o"; or two letters, the suits of the high card and of the low card."""

    def __str__(self) -> str:
        # The last letter follows the low rank both in AKs and in AhKd.
        return RANKS[self.high] + self.suits[:-1] + RANKS[self.low] + self.suits[-1:]


class AmbiguousTermError(PokerError):
    """A connector with a + or a -, which may move its kicker alone or both of its ranks."""

    def __init__(self, term: str, kicker_span: str, connector_span: str) -> None:
        super().__init__(f"{term} is either {kicker_span} or {connector_span}")
        self.spans = (kicker_span, connector_span)


def _read_cards(word: str) -> bytes | None:
    """Return the cards of `word`, or None if it is not cards. JK is jack-king, not a joker."""
    return None if word.lower().startswith("jk") else try_parse_text(word)


def _parse_hand_class(text: str, word: str) -> _HandClass:
    """Return the class that `text` names. Errors quote `word`, of which `text` is a part."""
    if match := _HAND_CLASS.fullmatch(normalize_word(text)):
        low, high = sorted([RANKS.find(match[1]), RANKS.find(match[2])])
        if low == high and match[3]:
            raise PokerError(f"a pair is neither suited nor offsuit; write {match[1] * 2}")
        return _HandClass(high, low, match[3].lower())
    if match := _SUITS_AFTER_RANKS.fullmatch(normalize_word(text)):
        text = match[1] + match[3].lower() + match[2] + match[4].lower()
        if match[3] != match[4]:  # AKds may be Omaha's double-suited.
            raise PokerError(f"each suit follows its rank; write {text}")
    cards = _read_cards(text) or b""
    if len(set(cards)) == len(cards) == 2 and max(cards) < JOKER:
        low, high = sorted(cards)
        return _HandClass(get_rank(high), get_rank(low), CARD_NAMES[high][1] + CARD_NAMES[low][1])
    hint = "try QQ+, AKs, A5s-A2s, AhKh or 15%"
    if text.lower() == "xx":
        hint = "write random for every hand"
    raise PokerError(f"{format_value(word)} names no hands; {hint}")


def _match_cards(cards: bytes, word: str) -> Any:
    """Return the combos that hold `cards`, which may include unknown cards."""
    required_mask = make_mask(cards)
    if len(cards) == 1 and required_mask:
        raise PokerError(
            f"{word} is one card; write {CARD_NAMES[cards[0]]}?? for any hand that holds it"
        )
    if len(cards) != 2:
        raise PokerError(
            f"{format_value(word)} has {format_count(len(cards), 'card')}, and a hand has 2"
        )
    if cards[0] == cards[1] and required_mask:
        raise PokerError(f"duplicate card: {CARD_NAMES[cards[0]]} appears twice")
    return list_all_masks(2) & required_mask == required_mask


def _match_closed_span(word: str) -> Any:
    """Return the combos of a span with two ends, such as A5s-A2s or T9s-65s."""
    first, last = word.split("-", 1)
    if match := _KICKER_SPAN.fullmatch(normalize_word(word)):
        high, *kickers = map(RANKS.index, match.groups())
        if high > max(kickers):  # A9-2s
            last = match[1] + last
    bottom, top = sorted(_parse_hand_class(end, word) for end in (first, last))
    # An s or an o on one end applies to both.
    has_same_suits = bottom.suits == top.suits or bottom.suits + top.suits in ("s", "o")
    gap = top.high - top.low
    has_same_high = top.high == bottom.high and gap > 0
    has_same_gap = gap == bottom.high - bottom.low
    is_valid = has_same_suits and (has_same_high or has_same_gap)
    if not is_valid or _ANY_RANK in (top.low, bottom.low):
        raise PokerError(
            f"the ends of {word} must share their top card (A5s-A2s) or their gap (T9s-65s), and "
            "their suffix or suits"
        )
    matches = top.high == HIGH_RANKS if has_same_high else gap == HIGH_RANKS - LOW_RANKS
    matches &= (bottom.low <= LOW_RANKS) & (top.low >= LOW_RANKS)
    return matches & _COMBOS_BY_SUITS[top.suits or bottom.suits]


def _match_ranks(hand: _HandClass, sign: str = "") -> Any:
    """Return the combos with the ranks of `hand`, and those above or below for a + or - `sign`."""
    high, low, suits = hand
    if low == _ANY_RANK:
        if sign == "-":
            raise PokerError("x takes no dash; list the ranks, as in Kx,Qx")
        if sign == "+":
            return (high <= HIGH_RANKS) & ~_IS_PAIR
        return (high == HIGH_RANKS) ^ (high == LOW_RANKS)
    if sign == "+" and low + 1 == high < ACE:
        raise AmbiguousTermError(f"{hand}+", str(hand), f"{_HandClass(ACE, ACE - 1, suits)}-{hand}")
    if sign == "-" and high - 1 == low > 0:
        kicker_span = f"{hand}-{_HandClass(high, 0, suits)}"
        raise AmbiguousTermError(f"{hand}-", kicker_span, f"{hand}-{_HandClass(1, 0, suits)}")
    compare = {"": np.equal, "+": np.greater_equal, "-": np.less_equal}[sign]
    matches = _IS_PAIR if low == high else (high == HIGH_RANKS) & ~_IS_PAIR
    return matches & compare(LOW_RANKS, low)


def _is_pattern(word: str) -> bool:
    """Return whether `word` is in the pattern language of Omaha, and has no hold'em meaning."""
    text = normalize_word(word)
    if text == "XX" or _HAND_CLASS.fullmatch(re.split("[+-]", text)[0]):
        return False
    if len(_SUIT_VARIABLE.findall(text)) == 1 and not _TWO_RANKS_WITH_SUITS.fullmatch(text):
        return False  # In xK or Axh, the x could be a rank.
    return bool(_PATTERN_SYNTAX.search(text)) and _read_cards(word) is None


def _match_word(game: Game, word: str) -> Any:
    """Return the combos of the full deck that `word` matches."""
    if "?" in word or word.lower() in EVERY_HAND:
        reject_jokers(game)
    if word.lower() in EVERY_HAND:
        return _COMBOS_BY_SUITS[""]
    if match := _ONE_SUIT.fullmatch(word.lower().replace("10", "t")):  # XcXc or AcXc
        matches = _COMBOS_BY_SUITS[match[2] * 2]
        if match[1] == "x":
            return matches
        return matches & _match_ranks(_parse_hand_class(match[1] + "x", word))
    if _is_pattern(word):
        from .patterns import parse_matcher  # slow to import, and seldom needed

        return parse_matcher(game, word).match_hands(AllHands(2))
    cards = _read_cards(word)
    if cards is not None and ("-" not in word or len(cards) == 2):  # Ah-Kd is not a span.
        return _match_cards(cards, word)
    if "-" in word[:-1]:
        return _match_closed_span(word)
    sign = word[-1] if word.endswith(("+", "-")) else ""
    hand = _parse_hand_class(word.removesuffix(sign), word)
    return _match_ranks(hand, sign) & _COMBOS_BY_SUITS[hand.suits]


@lru_cache(maxsize=4096)
def match_combos(game: Game, word: str | Percent) -> Array:
    """Return whether `word` matches each of `COMBOS` in `game`. Do not modify the result."""
    if isinstance(word, Percent):
        reject_jokers(game)
        return tabulate_percent(word, game).take(list_table_indices(2))
    matches: Array = _match_word(game, word) & (list_all_masks(2) & ~game.deck_mask == 0)
    if not matches.any():
        raise PokerError(f"{word} names no natural cards in the deck of {game.name}")
    return matches


def _list_combo_indices(game: Game, word: str) -> Array:
    """Return the indices in `COMBOS` of the hands of `word`, which must be a simple word."""
    if not _SIMPLE_WORD.fullmatch(word):
        raise PokerError("this word needs the full parser")
    return np.flatnonzero(match_combos(game, word.strip()))


@cache_per_game
def _get_word_cache(game: Game) -> Callable[[str], Array]:
    """Return a cached `_list_combo_indices` that does not hash `game` for every word."""
    return lru_cache(_MAX_CACHED_WORDS)(partial(_list_combo_indices, game))


def parse_simple_range(text: str, game: Game) -> Array | None:
    """Return the weights of a percentage, or of a list such as "QQ+,AKs:0.5", and otherwise None.

    This is the fast path for the most common texts. No rule about adjacent terms applies to them,
    so they need no `HoldemParser`. An invalid word gives None, for that parser to report.
    """
    if text.endswith("%") and _SIMPLE_PERCENT.fullmatch(text):
        return match_combos(game, Percent(0, float(text[:-1]))).astype(float)
    terms = text.split(",", MAX_TERMS)
    if len(terms) > MAX_TERMS:
        return None
    list_indices = _get_word_cache(game)
    weights = np.zeros(len(COMBOS))
    for term in terms:
        word, colon, weight = term.partition(":")
        if colon and not _SIMPLE_WEIGHT.fullmatch(weight):
            return None
        try:
            weights[list_indices(word)] = float(weight) if colon else 1.0
        except PokerError:
            return None
    return weights
