"""Which cards are wild: the `wild` and `follow` fields of a game."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ..cards import JOKER, get_rank_mask, make_mask, parse_rank, try_parse_text
from ..containers import is_unordered, read_list
from ..errors import PokerError, format_count, format_value, validate_int
from ..regex import compile_lazily
from .fields import MAX_TEXT_LENGTH, validate_field_types

type WildLike = str | Iterable[str] | None

_ONE_EYED_JACKS = r"one[-\s]*eyed[-\s]+jacks"
_REWRITES = {
    r"\s+of\s+": "-of-",
    _ONE_EYED_JACKS: "js jh",
    r"\bjokers\b": "joker joker",
    r"\b(the|and|wild|are)\b": ",",
}
_NUMBER_WORDS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_COUNT_BEFORE_NOUN = compile_lazily(
    rf"\b(a|[0-9]+|{'|'.join(_NUMBER_WORDS)})(?:[-\s]+wild)?[-\s]+(?=({_ONE_EYED_JACKS}|\w+))"
)


class WildRule(StrEnum):
    """A rule by which the deal makes a rank wild."""

    NONE = ""
    LOW_HOLE = "low-hole"
    """For each player, the rank of its lowest down card."""
    LOW_HOLE_ACE = "low-hole-ace"
    """As `LOW_HOLE`, with the ace low."""
    PLAYERS = "players"
    """The rank whose face value is the number of seats at showdown."""


class Wilds(NamedTuple):
    """The cards that are always wild, and the rule for those that depend on the deal."""

    wild_mask: int = 0
    bug_mask: int = 0
    """The jokers that are bugs: each plays only as an ace, or to fill a straight or a flush."""
    rule: WildRule = WildRule.NONE

    @property
    def fixed_mask(self) -> int:
        """The wild cards and the bugs together."""
        return self.wild_mask | self.bug_mask

    @property
    def joker_mask(self) -> int:
        return self.fixed_mask >> JOKER << JOKER

    @property
    def is_low_hole(self) -> bool:
        return self.rule in (WildRule.LOW_HOLE, WildRule.LOW_HOLE_ACE)


def format_wilds(wild: WildLike) -> str:
    """Return the argument `wild` as one string."""
    if wild is None or isinstance(wild, str):
        return wild or ""
    if isinstance(wild, int):
        raise PokerError(
            f'wild cards are named in text: write "{format_value(wild)}", with the quotes'
        )
    items = read_list(sorted(wild, key=str) if is_unordered(wild) else wild, "wild cards", 60)
    if not all(isinstance(item, str) for item in items):
        raise PokerError(
            f'wild cards are named in text, such as "2" or "Js", not {format_value(wild)}'
        )
    return ", ".join(items)


def _remove_count(match: re.Match[str]) -> str:
    """Return the replacement for a number before a noun, or raise if its meaning is ambiguous.

    The "four" of "four kings" is a count, and is removed. In "2 K", the number is a rank and stays.
    """
    number, noun = match.groups()
    is_rank = parse_rank(noun) is not None
    if noun in ("joker", "jk", "bug"):
        valid_counts = ["one", "a", "1"]
        hint = f'write "one {noun}"'
        if number in ("2", "two"):
            hint = 'write "bug bug"' if noun == "bug" else 'write "two jokers"'
    elif noun == "jokers" or re.fullmatch(_ONE_EYED_JACKS, noun):
        valid_counts = ["two"]
        hint = f'write "two {noun}"'
    elif is_rank and noun.endswith("s"):
        valid_counts = ["four"]
        hint = f'write "{noun}" for all four, name some of them by suit'
    else:
        # These are phrases such as "two K" and "a king".
        is_symbol = len(noun) <= 2
        is_count_of_symbol = number in _NUMBER_WORDS and is_symbol and noun != "of"
        is_count_of_rank_word = number == "a" and is_rank and not is_symbol
        if not (is_count_of_symbol or is_count_of_rank_word):
            return match[0]
        valid_counts = []
        hint = "name the cards with no count"
    if number in valid_counts:
        return ""
    raise PokerError(
        f"{format_value(match[0] + noun)} is unclear, as {format_value(number)} may be a count or "
        f"a rank; {hint}, or put a comma after a wild rank"
    )


def _tokenize_wilds(text: str) -> list[str]:
    """Split lower-case `text` into tokens that each name a rank, cards, a joker or a rule."""
    plural_or_spade = re.search(r"\b([2-9]|10)s\b", text)
    if plural_or_spade and not re.search(r"\b([2-9tjqka]|10)[cdh]\b", text):
        rank = plural_or_spade[1]
        raise PokerError(
            f"'{rank}s' is unclear; write {rank} for the rank, or {rank}♠ for the spade"
        )
    text = _COUNT_BEFORE_NOUN.sub(_remove_count, text)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return re.findall(r"[^\s,;+]+", text)


@lru_cache(maxsize=256)
def parse_wilds(text: str) -> Wilds:
    """Parse the `wild` field of a game, such as "deuces and one-eyed jacks"."""
    if not text:  # The fast path, which compiles no regular expression.
        return Wilds()
    if len(text) > MAX_TEXT_LENGTH:
        raise PokerError("the wild cards' text is over the limit of 1,000 characters")
    wild_mask = 0
    bug_mask = 0
    joker_count = 0
    rule = WildRule.NONE
    for token in _tokenize_wilds(text.lower()):
        cards = try_parse_text(token)
        if token in WildRule and rule in (WildRule.NONE, token):
            rule = WildRule(token)
        elif (rank := parse_rank(token)) is not None:
            wild_mask |= get_rank_mask(rank)
        elif token == "bug" or cards == bytes([JOKER]):
            if joker_count == 2:
                raise PokerError("a deck has at most two jokers")
            joker_bit = 1 << (JOKER + joker_count)
            joker_count += 1
            if token == "bug":
                bug_mask |= joker_bit
            else:
                wild_mask |= joker_bit
        elif cards and max(cards) < JOKER:
            wild_mask |= make_mask(set(cards))
        else:
            raise PokerError(
                f"unknown wild card {format_value(token)}; name ranks (2), cards (Js), joker or "
                f"bug, or one of {', '.join(filter(None, WildRule))}"
            )
    if wild_mask >> JOKER and bug_mask:
        raise PokerError("the jokers must be both wild or both bugs, as nothing tells them apart")
    return Wilds(wild_mask, bug_mask, rule)


@dataclass(frozen=True)
class Follow:
    """The rule that makes wild the rank of the up-card that is dealt after a trigger."""

    triggers: str = "Q"
    """The ranks that are triggers, such as "J Q K"."""
    nth: int = 0
    """Which trigger counts, from 1; 0 means the last."""
    triggers_wild: bool = False
    carry: bool = False
    """Whether the pot is carried over to the next hand if no trigger is face up."""

    def __post_init__(self) -> None:
        wilds = parse_wilds(self.triggers) if isinstance(self.triggers, str) else Wilds()
        if not wilds.wild_mask or wilds.joker_mask or wilds.rule:
            raise PokerError(
                f'triggers must name ranks, such as "Q", not {format_value(self.triggers)}'
            )
        validate_field_types(self)
        vars(self)["nth"] = validate_int(self.nth, "nth", 0, 52)
        if self.nth > (trigger_count := wilds.wild_mask.bit_count()):
            raise PokerError(
                f"nth={self.nth} is never reached, since triggers={format_value(self.triggers)} "
                f"names {format_count(trigger_count, 'card')}"
            )

    @property
    def trigger_mask(self) -> int:
        return parse_wilds(self.triggers).wild_mask

    def __str__(self) -> str:
        trigger = f"{self.triggers} number {self.nth}" if self.nth else f"the last {self.triggers}"
        prefix = f"{self.triggers} and " if self.triggers_wild else ""
        return f"{prefix}the card after {trigger}"
