"""The hand rankings, and the names of their strengths. csrc/rules.c defines each ranking."""

from dataclasses import dataclass
from functools import cache, cached_property

from .._native import lib
from ..cards import ACE, FULL_DECK, RANK_WORDS, RANKS, format_plural_rank, make_card
from ..errors import look_up_name
from ..pickling import reduce_dataclass

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
    "five of a kind",
)
FLUSH_CATEGORIES = ("flush", "straight flush")
_BADUGI_CATEGORIES = ("", "one-card hand", "two-card hand", "three-card hand", "badugi")

MAX_STRENGTH = 7475
_MAX_DIGIT = 15


@dataclass
class Ranking:
    """One order of hands. Its strengths run from 1 to `max_strength`, and greater wins.

    The *scale* is that numbering of the hands, which `table_id` selects.

    Methods are cached without a limit, since there are few rankings and each has few strengths.
    """

    name: str
    table_id: int

    def __post_init__(self) -> None:
        rule = lib.pe_rules[self.table_id % lib.PE_RANKING_COUNT]
        lowest_card = make_card(rule.min_rank, 0)
        self.deck_mask: int = FULL_DECK >> lowest_card << lowest_card
        self.size: int = rule.size
        """The number of cards that play."""
        self.is_low = bool(rule.is_low)
        self.ace_low = bool(rule.is_ace_low)
        self.has_flushes = bool(rule.has_flushes)
        self.is_badugi = bool(rule.is_badugi)
        self.has_qualifier = bool(rule.max_face)
        """Whether it has a built-in qualifier, as eight-or-better does."""
        self.cards_per_lookup = self.size if self.is_badugi else 7

    __reduce__ = reduce_dataclass

    def __hash__(self) -> int:
        return self.table_id

    @cached_property
    def with_short_hands(self) -> Ranking:
        """The same order on a finer scale, which includes hands of fewer than `size` cards."""
        return Ranking(self.name, self.table_id % lib.PE_RANKING_COUNT + lib.PE_RANKING_COUNT)

    def build_table(self) -> int:
        """Build the lookup table unless it exists, and return the greatest strength."""
        if not (max_strength := lib.pe_prepare_table(self.table_id)):
            raise MemoryError("cannot allocate a lookup table")
        return max_strength

    max_strength = cached_property(build_table)

    @cached_property
    def table(self) -> int:
        """The `table_id`, once that lookup table has been built."""
        self.build_table()
        return self.table_id

    @cache  # noqa: B019
    def get_order_key(self, strength: int) -> int:
        """Return a sort key that is comparable between this scale and `with_short_hands`."""
        return lib.pe_get_value(self.table, strength)

    def count_pips(self, rank: int) -> int:
        """Return the face value of `rank`, from 1 for a low ace to 14 for a high one."""
        return 1 if self.ace_low and rank == ACE else rank + 2

    @cache  # noqa: B019
    def decode_strength(self, strength: int) -> tuple[str, tuple[int, ...]]:
        """Return the poker category, and the ranks that play, the most significant first."""
        # The key ends with six hexadecimal digits: five face values, and then the category. A low
        # ranking complements the face values. A missing card has the least or the greatest digit.
        key = self.get_order_key(strength)
        *face_values, category_index = (key >> shift & _MAX_DIGIT for shift in range(20, -1, -4))
        if self.is_low:
            face_values = [_MAX_DIGIT - value for value in face_values]
        ranks = tuple((value - 2) % 13 for value in face_values if 0 < value < _MAX_DIGIT)
        return (_BADUGI_CATEGORIES if self.is_badugi else CATEGORIES)[category_index], ranks

    @cache  # noqa: B019
    def get_category(self, strength: int) -> str:
        """Return a name such as "full house", or such as "eight low" for an unpaired low."""
        if not strength:
            return "no low" if self.is_low else "no qualifying hand"
        category, ranks = self.decode_strength(strength)
        if self.is_low and category == "high card":
            return f"{RANK_WORDS[ranks[0]]} low"
        return category

    @cache  # noqa: B019
    def describe_strength(self, strength: int) -> str:
        """Return a description such as "sixes full of fours" or "8-7-5-2-A low"."""
        if not strength:
            return self.get_category(0)
        category, ranks = self.decode_strength(strength)
        symbols = "-".join(RANKS[rank] for rank in ranks)
        top_word = RANK_WORDS[ranks[0]]
        top_plural = format_plural_rank(ranks[0])
        if self.is_badugi:
            return f"{symbols} {category}"
        match category:
            case "high card":
                return f"{symbols} low" if self.is_low else f"{top_word} high"
            case "pair":
                return f"pair of {top_plural}"
            case "two pair":
                return f"two pair, {top_plural} and {format_plural_rank(ranks[2])}"
            case "full house":
                return f"{top_plural} full of {format_plural_rank(ranks[3])}"
            case "straight flush" if ranks[0] == ACE and self.size == 5:
                return "royal flush"
            case "straight" | "flush" | "straight flush":
                return f"{top_word}-high {category}"
        return f"{category.split()[0]} {top_plural}"


RANKINGS = {
    name: Ranking(name, getattr(lib, f"PE_{name.upper().replace('-', '_')}"))
    for name in (
        "high",
        "short-deck",
        "short-deck-trips",
        "ace-to-five",
        "ace-to-six",
        "deuce-to-seven",
        "eight-or-better",
        "badugi",
        "badugi-ace-high",
        "three-card",
        "three-card-low",
    )
}
RANKING_NAMES = dict(zip(RANKINGS, RANKINGS)) | {
    "wheel": "ace-to-five",
    "traditional": "ace-to-six",
    "kansas-city": "deuce-to-seven",
    "a-5": "ace-to-five",
    "a-6": "ace-to-six",
    "2-7": "deuce-to-seven",
    "8-or-better": "eight-or-better",
}


def get_ranking(name: object) -> Ranking:
    return RANKINGS[look_up_name(name, RANKING_NAMES, "ranking")]
