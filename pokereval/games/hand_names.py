"""The strengths that a name covers: a category such as "flush", or a hand such as "8-6"."""

import re
from bisect import bisect_left, bisect_right
from functools import cache

from ..cards import ACE, RANK_WORDS, parse_rank
from ..errors import PokerError, format_value, look_up_name, normalize_name
from .rankings import Ranking

_MAX_NAME_LENGTH = 100
_CATEGORY_SYNONYMS = {"onepair": "pair", "trips": "three of a kind", "quads": "four of a kind"}
_UNPAIRED = "high card"
# Each pattern's groups are the leading ranks of a hand of the category. The first match applies.
_CATEGORIES_BY_PATTERN = {
    r"pair(?: of)? (\w+)": "pair",
    r"(?:two pairs? )?(\w+) (?:and|over) (\w+)": "two pair",
    r"(\w+) up": "two pair",
    r"(?:three|trip|set of) (\w+s)": "three of a kind",
    r"(\w+) high straight": "straight",
    r"(\w+) high flush": "flush",
    r"(\w+) full(?: of (\w+))?": "full house",
    r"(?:four|quad) (\w+s)": "four of a kind",
    r"(\w+) high straight flush": "straight flush",
    r"five (\w+s)": "five of a kind",
    r"(.+) one card(?: hand)?": "one-card hand",
    r"(.+) two card(?: hand)?": "two-card hand",
    r"(.+) three card(?: hand)?": "three-card hand",
    r"(.+) badugi": "badugi",
    r"(.+) high": _UNPAIRED,
}


def _get_span_name(ranking: Ranking, strength: int) -> str:
    """Return the category, with the card count of an incomplete low, which ranks separately."""
    name = ranking.get_category(strength)
    if not (strength and name.endswith(" low")):
        return name
    card_count = len(ranking.decode_strength(strength)[1])
    return name if card_count == ranking.size else f"{card_count}-card {name}"


@cache
def get_category_spans(ranking: Ranking) -> dict[str, range]:
    """Return the range of strengths of each category, best first.

    Strength 0 is included only if `ranking` has a built-in qualifier.
    """
    spans = {}
    strengths = range(0 if ranking.has_qualifier else 1, ranking.max_strength + 1)
    while strengths:
        # A binary search finds where the best remaining category starts.
        name = _get_span_name(ranking, strengths[-1])
        start = bisect_left(
            strengths, True, key=lambda strength: _get_span_name(ranking, strength) == name
        )
        spans[name] = strengths[start:]
        strengths = strengths[:start]
    return spans


def _parse_ranks(text: str) -> list[int]:
    """Return the ranks of text such as "eight six", "8 6" or "86", or nothing if it has others."""
    words = text.split()
    if re.fullmatch("[2-9tjqka]+", text):
        words = list(text)
    ranks = [rank for rank in map(parse_rank, words) if rank is not None]
    return ranks if len(ranks) == len(words) else []


def _parse_hand_name(ranking: Ranking, name: str) -> tuple[str, list[int]]:
    """Return the category of the hand `name`, and its leading ranks, which are empty if unknown."""
    # The brackets hold what wild cards play as.
    text = " ".join(re.sub(r"[-,_]|\(.*\)", " ", name.lower()).split())
    if normalize_name(text) in ("royal", "royalflush"):
        return "straight flush", [ACE]
    for pattern, category in _CATEGORIES_BY_PATTERN.items():
        if match := re.fullmatch(pattern, text):
            return category, _parse_ranks(" ".join(filter(None, match.groups())))
    if ranking.is_low:
        return _UNPAIRED, _parse_ranks(text.removesuffix(" low"))
    ranks = _parse_ranks(text)
    is_one_plural = len(ranks) == 1 and text.endswith("s")
    return "pair", ranks if is_one_plural else []


def _select_strengths(ranking: Ranking, category: str, ranks: list[int]) -> range:
    """Return the strengths of `category` whose most significant distinct ranks are `ranks`."""
    if category == _UNPAIRED and ranking.is_low:
        category = "badugi" if ranking.is_badugi else f"{RANK_WORDS[ranks[0]]} low"
    strengths = get_category_spans(ranking).get(category, range(0))
    sign = -1 if ranking.is_low else 1

    def get_sort_key(strength: int) -> list[int]:
        distinct_ranks = list(dict.fromkeys(ranking.decode_strength(strength)[1]))
        return [sign * ranking.count_pips(rank) for rank in distinct_ranks[: len(ranks)]]

    key = [sign * ranking.count_pips(rank) for rank in ranks]
    start = bisect_left(strengths, key, key=get_sort_key)
    return strengths[start : bisect_right(strengths, key, key=get_sort_key)]


def find_hand_span(ranking: Ranking, name: object, noun: str = "category") -> range:
    """Return the strengths of the category or the hand `name`. Errors call it a `noun`."""
    spans = {ranking.get_category(0): range(1)} | get_category_spans(ranking)
    if isinstance(name, str) and name in spans:  # The fast path.
        return spans[name]
    text = (name if isinstance(name, str) else format_value(name))[:_MAX_NAME_LENGTH]
    category, ranks = _parse_hand_name(ranking, text)
    if not ranks:
        example = "8-6" if ranking.is_low else "pair of jacks"
        hint = f"name a hand, such as {example!r}, or choose from {', '.join(spans)}"
        category = _CATEGORY_SYNONYMS.get(normalize_name(text), text)
        return look_up_name(category if category in spans else name, spans, noun, hint=hint)
    if not (strengths := _select_strengths(ranking, category, ranks)):
        raise PokerError(
            f"no {ranking.name} hand is {format_value(name)}; a hand's ranks go from the most "
            "significant down"
        )
    return strengths


def find_min_strength(ranking: Ranking, name: object, noun: str = "qualifier") -> int:
    """Return the least strength that is `name` or better. For a low, `name` may be any rank."""
    if isinstance(name, str):
        name = re.sub(r"(?i)[ -]or[ -]better\Z", "", name)
    top_rank = parse_rank(name) if ranking.is_low else None
    if top_rank is None:
        return find_hand_span(ranking, name, noun)[0]

    def meets_qualifier(strength: int) -> bool:
        category, ranks = ranking.decode_strength(strength)
        return (
            category in (_UNPAIRED, "badugi")
            and len(ranks) == ranking.size
            and ranking.count_pips(ranks[0]) <= ranking.count_pips(top_rank)
        )

    if not meets_qualifier(ranking.max_strength):
        raise PokerError(f"no {ranking.name} hand meets the {noun} {format_value(name)}")
    return 1 + bisect_left(range(1, ranking.max_strength + 1), True, key=meets_qualifier)


def is_hand_name(ranking: Ranking, name: object) -> bool:
    try:
        find_min_strength(ranking, name)
    except PokerError:
        return False
    return True
