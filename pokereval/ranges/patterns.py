"""Parses one word of the pattern language: AA, AsKs**, AxAyxy, [A-Q]s, {$W$W$W} or 9876-.

Each card is a rank, a suit or both. R, O, N and P are *rank variables*, and w, x, y and z are *suit
variables*. A *card list*, such as [A-Q], and a *card macro*, such as $W, each give the choices for
one card. Cards in braces have different ranks.
"""

__lazy_modules__ = ["pokereval.hands.hit_classes"]

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, product
from math import prod
from typing import NamedTuple

from ..cards import (
    ACE,
    CARD_NAMES,
    JOKER,
    RANK_WORDS,
    RANKS,
    format_cards,
    get_rank_mask,
    get_suit,
    make_card,
    make_mask,
    parse_cards,
    try_parse_text,
)
from ..cards.parser import CARD_FLAGS, MAX_CARDS, RANK_FIRST, UNICODE_CARD
from ..errors import PokerError, format_count, format_value
from ..games import Game, cache_per_game
from ..hands.hit_classes import is_class
from ..regex import compile_lazily
from .card_lists import has_grid, has_partial_hand_ranges, is_ace_low, normalize_word
from .expansion import reject_jokers
from .matchers import (
    ANY_RANK,
    ANY_SUIT,
    MACROS,
    CardConstraint,
    MacroMatcher,
    PatternMatcher,
)

MAX_PATTERN_CARDS = 7
MAX_ALTERNATIVES = 100

_RANKS_BY_NAME = {name: rank for rank, name in enumerate(RANKS)} | {"10": RANKS.index("T")}
_RANKS_BY_MACRO = {
    "$B": "AKQJ",
    "$M": "T987",
    "$Z": "65432",
    "$N": "KQJT9",
    "$F": "KQJ",
    "$R": "AKQJT",
    "$W": "A2345",
    "$L": "A2345678",
}
_RANK_VARIABLES = ("R", "O", "N", "P")

_RANK = "(?:10|[2-9tjqka])"
_SUIT = "(?:[cdhs]|[♠-♧][\ufe0e\ufe0f]?)"
HAND_MACRO = f"(?i:{'|'.join(map(re.escape, MACROS))})"
CARD_MACRO = f"(?!{HAND_MACRO})(?i:{'|'.join(map(re.escape, _RANKS_BY_MACRO))})"
_LIST_ITEM = rf"(?:{CARD_MACRO}{_SUIT}?|{_RANK}{_SUIT}?(?:\+|\s?-\s?{_RANK}{_SUIT}?|-)?|{_SUIT})"
CARD_LIST = rf"(?i:\[(?![0-9]++\])\s*+{_LIST_ITEM}(?:\s*+,\s*+{_LIST_ITEM}){{0,52}}\s*+\])"
_TOKEN = compile_lazily(
    rf"(?P<card>{RANK_FIRST}|{UNICODE_CARD}\ufe0f?)|(?P<brace>[{{}}])"
    rf"|(?P<rank>{_RANK}|[ronp]|{CARD_MACRO}|{CARD_LIST}|\*)(?P<suit>{_SUIT}|[w-z])?"
    rf"|(?P<rankless>{_SUIT}|[w-z]|\?\?)|.",
    CARD_FLAGS | re.DOTALL,
)
_LIST_ITEM_PARTS = compile_lazily(
    rf"(\$.|{_RANK})?({_SUIT})?([+-]?)({_RANK})?({_SUIT})?", re.IGNORECASE
)
_SPAN = compile_lazily(r"((?:\[[^\]]*+\]|[^\[+-])++)(?:([+-])((?:\[[^\]]*+\]|[^\[+-])*+))?")

# These match upper-case words that are valid patterns, but probably mean something else.
_RANKS_WITH_SUFFIX = compile_lazily(r"([2-9TJQKA]{2,6})(?:DS|SS|S|O)[*X?]*[+-]?")
_LISTS_WITH_SUFFIX = compile_lazily(r"(?:[2-9TJQKA]|\[[^\]CDHS]+\]|\$\w){2}[SO]")
_RESERVED_WORD = compile_lazily(
    r"WRAPS|DRAWS?|TOP|TPTK|OR|NO|NOT|SNOW|[2-9TJQKA]?PAT[2-9TJQKA]?|[2-9TJQKA]+(?:NP|OP)"
)
_CARDS_WITH_REPEATED_CHARACTER = compile_lazily(
    r"(?:[2-9TJQKA][CDHS])*(?:[2-9TJQKA]([CDHS])\1|([2-9TJQKA])\2[CDHS])(?:[2-9TJQKA][CDHS])*"
)


class _CardSpec(NamedTuple):
    """One card of a pattern, with the `rank` and the `suit` that it names explicitly, if any."""

    choices: list[CardConstraint]
    """There are several for a list whose ranks allow different suits, such as [As,K]."""
    rank: int | None
    suit: int | None


@cache_per_game
def _list_ranks(game: Game) -> list[int]:
    """Return the ranks in the deck of `game`, in the ascending order that spans use."""
    ranks = [rank for rank in range(13) if game.deck_mask & get_rank_mask(rank)]
    return [ACE, *ranks[:-1]] if is_ace_low(game) else ranks


def _get_rank_index(game: Game, rank: int) -> int:
    """Return the index of `rank` in `_list_ranks`."""
    if rank not in _list_ranks(game):
        raise PokerError(f"{RANK_WORDS[rank]} is not in the deck of {game.name}")
    return _list_ranks(game).index(rank)


def _parse_suit(text: str) -> int:
    return get_suit(parse_cards("A" + text)[0])


def _parse_list_item(game: Game, item: str) -> tuple[list[int], int]:
    """Return the ranks and the suit mask of one upper-case item of a list: AS, T+, $B or S."""
    match = _LIST_ITEM_PARTS.fullmatch("".join(item.split()))
    assert match
    first, first_suit, sign, last, last_suit = match.groups()
    suits = {_parse_suit(suit) for suit in (first_suit, last_suit) if suit}
    if len(suits) > 1:
        raise PokerError(f"the ends of {item} must have the same suit")
    ranks = _list_ranks(game)
    if first in _RANKS_BY_MACRO:
        ranks = list(map(RANKS.index, _RANKS_BY_MACRO[first]))
    elif first:
        ends = [_get_rank_index(game, _RANKS_BY_NAME[name]) for name in (first, last) if name]
        if sign and not last:
            ends.append(len(ranks) if sign == "+" else 0)
        ranks = ranks[min(ends) : max(ends) + 1]
    return ranks, make_mask(suits) or ANY_SUIT


def _parse_card_list(game: Game, text: str) -> dict[int, int]:
    """Return the cards of a list or a card macro, as a mapping from suit mask to rank mask."""
    suit_masks = defaultdict[int, int](int)
    for item in text.strip("[]").split(","):
        ranks, suit_mask = _parse_list_item(game, item)
        for rank in ranks:
            suit_masks[rank] |= suit_mask
    rank_masks = defaultdict[int, int](int)
    for rank, suit_mask in suit_masks.items():
        rank_masks[suit_mask] |= 1 << rank
    return rank_masks


def _parse_card(game: Game, token: re.Match[str], brace_group: int) -> _CardSpec:
    """Return the card that `token`, a match of `_TOKEN`, describes."""
    if (card := try_parse_text(token["card"] or "")) and card[0] < JOKER:
        rank_text, suit_text = list(CARD_NAMES[card[0]])
    elif token["rank"] or token["rankless"]:
        rank_text = (token["rank"] or "*").upper()
        suit_text = (token["suit"] or token["rankless"] or "??").lower()
    else:
        raise PokerError(
            f"{format_value(token.string)} names no hands: a pattern is ranks, suits, variables "
            "and lists (AA, AsKs**, AxKx, [A-Q]); list others with commas, as in QQ,KK,AA"
        )
    rank = _RANKS_BY_NAME.get(rank_text)
    rank_variable = rank_text if rank_text in _RANK_VARIABLES else ""
    suit_variable = suit_text if suit_text in "wxyz" else ""
    suit = None if suit_variable or suit_text == "??" else _parse_suit(suit_text)
    allowed_suits = ANY_SUIT if suit is None else 1 << suit
    if rank_text[0] in "[$":
        rank_masks = _parse_card_list(game, rank_text)
    else:
        rank_masks = {ANY_SUIT: ANY_RANK if rank is None else 1 << rank}
    choices = [
        CardConstraint(ranks, suits & allowed_suits, rank_variable, suit_variable, brace_group)
        for suits, ranks in rank_masks.items()
    ]
    return _CardSpec(choices, rank, suit)


def _parse_cards(game: Game, word: str) -> list[_CardSpec]:
    """Return the cards of `word`, stopping after more than `MAX_CARDS`."""
    cards = []
    brace_group = 0
    for token in _TOKEN.finditer(word):
        if token["brace"]:
            brace_group = word.count("{", 0, token.end()) if token["brace"] == "{" else 0
        else:
            cards.append(_parse_card(game, token, brace_group))
        if len(cards) > MAX_CARDS:
            break
    return cards


def _find_paired_groups(cards: list[_CardSpec]) -> list[int]:
    """Return the brace groups in which `cards` repeat a rank or a rank variable."""
    counts = Counter(
        (choices[0].brace_group, rank, choices[0].rank_variable)
        for choices, rank, _ in cards
        if rank is not None or choices[0].rank_variable
    )
    return [brace_group for (brace_group, _, _), count in counts.items() if count > 1]


def _reject_ambiguous_word(game: Game, word: str) -> None:
    """Raise if `word` has the structure of a suffixed hand, an English word or a mistyped card."""
    text = normalize_word(word)
    match = _RANKS_WITH_SUFFIX.fullmatch(text)
    has_suffixed_ranks = match is not None and len(match[1]) <= game.hand
    if has_suffixed_ranks or (has_grid(game) and _LISTS_WITH_SUFFIX.fullmatch(text)):
        raise PokerError(
            f"the suffix of {word} does not mean suited or offsuit in a pattern; write suit "
            "variables as in AwKw, a macro as in AKQJ:$ss or AA:$ds, a span as in A5s-A2s, or a "
            "named card first, as in JsAKQ"
        )
    names = [token["rank"] or "" for token in _TOKEN.finditer(word)]
    variables = "".join(name for name in names if name.upper() in _RANK_VARIABLES)
    # A lower-case variable is a letter of a word, unless one repeats or there is nothing else.
    is_english_word = variables != variables.upper() and (
        len(set(variables.upper())) == len(variables) < len(word)
    )
    if is_english_word or is_class(word) or _RESERVED_WORD.fullmatch(text):
        raise PokerError(
            f"{format_value(word)} looks like a word or a suffix, not a pattern; commas separate "
            "terms, a class takes an @, as in @wrap or @pat9, wxyz is four suits, and the rank "
            "variables are the capitals R, O, N and P"
        )
    may_be_exact_cards = has_partial_hand_ranges(game) and len(text) >= 5
    if may_be_exact_cards and _CARDS_WITH_REPEATED_CHARACTER.fullmatch(text):
        raise PokerError(
            f"{format_value(word)} may have a letter typed twice; correct it, or write the extra "
            "card as *s or [K]"
        )


def _normalize_named_cards(game: Game, word: str) -> str:
    """Return `word` with its named cards in standard spelling, as AsKh** for SAHK**.

    A word that does not fill the hand is unchanged, so that its sA is a spade and an ace.
    """
    prefix = word.rstrip("*?xX")
    padding = word[len(prefix) :]
    cards = try_parse_text(prefix)
    if cards and max(cards) < JOKER and len(cards) + len(_TOKEN.findall(padding)) == game.hand:
        return format_cards(cards) + padding
    return word


def _reject_unknown_suit(word: str, last_token: re.Match[str]) -> None:
    """Raise if the x that ends `word`, as in AhKx, is where the suit of `last_token` belongs."""
    if last_token["rank"] and not last_token["suit"]:
        raise PokerError(
            f"unknown card {format_value(last_token[0] + word.rstrip('}')[-1])} in "
            f"{format_value(word)}; a suit is c, d, h or s, or w for any suit that no other card "
            "names"
        )


def _replace_trailing_x(game: Game, word: str) -> str:
    """Return AAxx as AA**. An x is a suit variable unless it follows ranks and fills the hand."""
    body = word.removesuffix("}")
    closer = word[len(body) :]
    prefix = body.rstrip("xX")
    x_count = len(body) - len(prefix)
    tokens = [token for token in _TOKEN.finditer(prefix) if not token["brace"]]
    if not x_count or any(
        token["rankless"] or token["rank"] == "*" or (token["suit"] or "c").lower() in "wxyz"
        for token in tokens
    ):
        return word
    one_suit_pattern = prefix + "w" * x_count + closer
    if not tokens:
        if x_count < game.hand:
            return word
        raise PokerError(
            f"{word} is ambiguous; write * for every hand, or {one_suit_pattern} for one suit"
        )
    star_count = x_count
    if not has_partial_hand_ranges(game):
        missing_count = game.hand - len(tokens)
        if not missing_count and x_count == 1 and any(token["card"] for token in tokens):
            _reject_unknown_suit(word, tokens[-1])
        if x_count >= missing_count:
            return prefix + "*" * x_count + closer
        star_count = missing_count if any(token["card"] for token in tokens) else 0
    raise PokerError(
        f"in {format_value(word)} an x could be a suit or any card; write "
        f"{prefix}{'*' * star_count}{closer} for any other cards, or {one_suit_pattern} for "
        "cards of one suit"
    )


def _parse_span_end(game: Game, word: str) -> list[_CardSpec]:
    """Return the validated cards of one end of a span, or of a pattern that is not a span."""
    _reject_ambiguous_word(game, word)
    cards = _parse_cards(game, _replace_trailing_x(game, _normalize_named_cards(game, word)))
    max_count = min(game.hand, MAX_PATTERN_CARDS)
    if len(cards) > max_count:
        raise PokerError(
            f"{format_value(word)} has {format_count(len(cards), 'card')}, "
            f"but a hand in {game.name} has {max_count}"
        )
    named_cards = [(rank, suit) for _, rank, suit in cards if rank is not None]
    named_ranks = [rank for rank, _ in named_cards]
    for rank, suit in named_cards:
        if suit is not None and named_cards.count((rank, suit)) > 1:
            raise PokerError(f"duplicate card: {CARD_NAMES[make_card(rank, suit)]} appears twice")
        if named_ranks.count(rank) > 4 or rank not in _list_ranks(game):
            raise PokerError(f"{word} is not in the deck of {game.name}")
    # `any` skips group 0, which has the cards outside braces.
    if any(_find_paired_groups(cards)):
        raise PokerError(f"cards in braces have different ranks, so {word} names no hands")
    return cards


def _get_rank_indices(game: Game, cards: list[_CardSpec]) -> dict[int, int]:
    """Return the index in `_list_ranks` of each explicit rank, by the position of its card."""
    return {
        position: _get_rank_index(game, card.rank)
        for position, card in enumerate(cards)
        if card.rank is not None
    }


def _shift_ranks(
    game: Game, cards: list[_CardSpec], rank_indices: dict[int, int], shift: int
) -> list[_CardSpec]:
    """Return a copy of `cards`, with `shift` added to those ranks that `rank_indices` has."""
    cards = cards.copy()
    for position, rank_index in rank_indices.items():
        rank = _list_ranks(game)[rank_index + shift]
        choices, _, suit = cards[position]
        cards[position] = _CardSpec([choices[0]._replace(rank_mask=1 << rank)], rank, suit)
    return cards


def _find_max_shift(game: Game, word: str, rank_indices: Sequence[int], sign: str) -> int:
    """Return the largest shift of the open span `word`, which is negative for the `sign` "-".

    `rank_indices` are distinct and ascending.
    """
    if not rank_indices:
        raise PokerError(f"{format_value(word)} has no rank for the {sign} to move")
    if sign == "-":
        return -rank_indices[0]
    max_index = len(_list_ranks(game)) - 1
    if len(rank_indices) > 1 and rank_indices[-1] == max_index > rank_indices[-2] + 1:
        raise PokerError(
            f"a + moves all the ranks together, and those of {word} can go no higher; write a "
            "span, such as AT-AK, or a list, such as A[T-K]"
        )
    return max_index - rank_indices[-1]


def _expand_span(game: Game, word: str) -> list[list[_CardSpec]]:
    """Return the cards of each pattern in the span `word`, or of `word` alone if it is not one."""
    if not (match := _SPAN.fullmatch(word)):
        raise PokerError(f"{format_value(word)} names no hands; a span is like QQ+, 9876- or KK-TT")
    first, sign, last = match.groups()
    cards = _parse_span_end(game, first)
    if not sign:
        return [cards]
    rank_indices = _get_rank_indices(game, cards)
    if last:
        # In a closed span, only the ranks that differ between the two ends move.
        last_cards = _parse_span_end(game, last)
        distances = {
            position: last_index - rank_indices[position]
            for position, last_index in _get_rank_indices(game, last_cards).items()
            if rank_indices.get(position, last_index) != last_index
        }
        rank_indices = {position: rank_indices[position] for position in distances}
        max_shift, *other_shifts = set(distances.values()) or {0}
        if (
            sign == "+"
            or other_shifts
            or _shift_ranks(game, cards, rank_indices, max_shift) != last_cards
        ):
            raise PokerError(
                f"the ends of {word} must be equal, except for ranks that move together: KK-TT, "
                "AKQJ-T987"
            )
    else:
        max_shift = _find_max_shift(game, word, sorted(set(rank_indices.values())), sign)
    shifts = range(min(max_shift, 0), max(max_shift, 0) + 1)
    return [_shift_ranks(game, cards, rank_indices, shift) for shift in shifts]


def _list_alternatives(cards: list[_CardSpec]) -> list[tuple[CardConstraint, ...]]:
    """Return each combination of the choices of `cards`. Variables avoid the explicit values."""
    named_ranks = make_mask({card.rank for card in cards if card.rank is not None})
    named_suits = make_mask({card.suit for card in cards if card.suit is not None})

    def restrict_variables(choice: CardConstraint) -> CardConstraint:
        if choice.rank_variable:
            choice = choice._replace(rank_mask=choice.rank_mask & ~named_ranks)
        if choice.suit_variable:
            choice = choice._replace(suit_mask=choice.suit_mask & ~named_suits)
        return choice

    return list(product(*(map(restrict_variables, card.choices) for card in cards)))


@lru_cache(maxsize=32)
def parse_pattern(game: Game, word: str) -> PatternMatcher:
    """Return the matcher for the pattern `word`. The cache also keeps the matcher's tables."""
    cards = try_parse_text(word) if word[0] == "[" else None
    if cards and len(cards) == game.hand > 1:
        raise PokerError(
            f"{word} could be one hand, or one card from a list; write {format_cards(cards)} for "
            f"the hand, or {word}* for the list"
        )
    if re.fullmatch(r"\{[^{}]*\}", word) and _find_paired_groups(_parse_cards(game, word[1:-1])):
        word = word[1:-1]  # Braces around a pair cannot mean different ranks.
    patterns = _expand_span(game, word)
    if len(patterns) * prod(len(card.choices) for card in patterns[0]) > MAX_ALTERNATIVES:
        raise PokerError(
            f"{format_value(word)} has too many lists that mix suits; write several patterns"
        )
    return PatternMatcher(list(chain.from_iterable(map(_list_alternatives, patterns))))


def parse_matcher(game: Game, word: str) -> PatternMatcher | MacroMatcher:
    """Return the matcher for a pattern or one of `MACROS`, or raise if it could match a joker."""
    matcher: PatternMatcher | MacroMatcher
    if word.lower() in MACROS:
        matcher = MacroMatcher(word, game)
        constraints: Sequence[CardConstraint] = ()
    else:
        matcher = parse_pattern(game, word)
        constraints = matcher.constraints
    has_omitted_cards = len(constraints) < game.hand and not has_partial_hand_ranges(game)
    if has_omitted_cards or any(
        card.rank_mask == ANY_RANK and not card.rank_variable for card in constraints
    ):
        reject_jokers(game)
    return matcher
