"""The names of cards, ranks and suits."""

from collections.abc import Iterable

from ..errors import format_value

RANKS = "23456789TJQKA"
SUITS = "cdhs"
RANK_WORDS = "deuce three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
CARD_NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "Joker", "Joker", "??")
_RANK_SYNONYMS = {"10": RANKS.index("T"), "two": 0, "twos": 0, "trey": 1, "treys": 1}


def list_card_names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(CARD_NAMES[card] for card in cards)


def format_cards(cards: Iterable[int], separator: str = "") -> str:
    return separator.join(list_card_names(cards))


def format_plural_rank(rank: int) -> str:
    word = RANK_WORDS[rank]
    return "sixes" if word == "six" else word + "s"


def parse_rank(value: object) -> int | None:
    """Return the rank that `value` names, as in 7, "7", "T", "10", "ten" or "tens", or None."""
    # str() raises ValueError for an int with thousands of digits.
    word = (format_value(value) if isinstance(value, int) else str(value)).strip().lower()
    for rank, rank_word in enumerate(RANK_WORDS):
        if word in (RANKS[rank].lower(), rank_word, format_plural_rank(rank)):
            return rank
    return _RANK_SYNONYMS.get(word)
