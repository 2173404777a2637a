"""Normalization of the spellings of a game's name, and suggestions for a misspelt one."""

import re
from collections.abc import Iterable

from ..regex import compile_lazily

# A betting structure in any position. In "PL O" and "NL HE" it is part of an abbreviation.
_BETTING_STRUCTURE = compile_lazily(
    r"\b((no|pot|fixed)\W*limit|limit|(nl|pl|fl)(?!\W*(o|he?)\W*$))\b|^\W*the\b"
)

# The three tables below rewrite lower-case text without separators. They are applied in order.
_STRUCTURE = r"(?:nl|pl|fl)"
_PREFIX = r"^(|\w+card|shortdeck|\w+plus|doubleboard)"
_ABBREVIATIONS = {
    rf"{_PREFIX}(?:{_STRUCTURE}o(?:maha)?(?!p)|l?o(?=\d))": r"\1omaha",  # "flop" is a game.
    rf"{_PREFIX}(?:{_STRUCTURE}|l)h(?:oldem|e)?": r"\1holdem",
    r"hl(8|$)": r"hilo\1",
    r"(?<=\d)td$": "tripledraw",
    r"(?<=\d)sd$": "singledraw",
}
_SYNONYMS = {
    "high": "hi",
    "low": "lo",
    "orbetter": "",
    "twentyseven": "27",
    "deuce": "2",
    "two": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "seven": "7",
    "eight": "8",
    "2to7": "27",
    "versus": "vs",
    "thebad": "bad",
    "andtheugly": "ugly",
    "theugly": "ugly",
}
_FAMILY = "tripledraw|singledraw|draw|razz|stud|holdem|omaha"
_VARIANT = r"27|a5|aceto5|\dcard|6plus|shortdeck"
_EQUIVALENT_FORMS = {
    rf"^({_FAMILY})({_VARIANT})": r"\2\1",
    r"(tripledraw|singledraw)loball$": r"\1",
    r"^(\d)cardomaha": r"omaha\1",
    r"^omaha4": "omaha",
    # Omaha and hold'em have one hi-lo form each, which is eight or better. Stud has two.
    r"^(omaha\d?|holdem)(?:hilo)?8$": r"\1hilo",
    r"^(omaha\d?)hi$": r"\1",
}


def _split_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def normalize_game_name(name: str) -> str:
    """Return a key that is equal for "7 Card Stud High/Low" and "seven-card-stud-hi-lo"."""
    key = _BETTING_STRUCTURE.sub("", name.lower().replace("_", " "))
    key = "".join(_split_words(re.sub(r"(6|six)\s?\+", "6plus", key)))
    for pattern, replacement in _ABBREVIATIONS.items():
        key = re.sub(pattern, replacement, key)
    for word, replacement in _SYNONYMS.items():
        key = key.replace(word, replacement)
    for pattern, replacement in _EQUIVALENT_FORMS.items():
        key = re.sub(pattern, replacement, key)
    return key


def _is_within_edit_distance(left: str, right: str, max_distance: int) -> bool:
    """Return whether the restricted Damerau-Levenshtein distance is at most `max_distance`.

    An edit inserts, deletes or replaces a letter, or transposes two adjacent letters.
    """
    if left == right or not max_distance:
        return left == right
    if left[:1] == right[:1]:
        return _is_within_edit_distance(left[1:], right[1:], max_distance)
    skip_counts = [(1, 0), (0, 1), (1, 1)]
    if left[:2] == right[1::-1]:
        skip_counts.append((2, 2))
    return any(
        _is_within_edit_distance(left[left_skip:], right[right_skip:], max_distance - 1)
        for left_skip, right_skip in skip_counts
    )


def _is_misspelling(name: str, candidate: str) -> bool:
    """Return whether `name` may mean `candidate`. Other digits or words make it another game."""
    words = _split_words(name)
    candidate_words = _split_words(candidate)
    if set(words) < set(candidate_words) or set(candidate_words) < set(words):
        return False
    max_distance = 2 if max(map(len, candidate_words)) > 8 else 1
    spellings = [
        ("".join(words), "".join(candidate_words)),
        (normalize_game_name(name), normalize_game_name(candidate)),
    ]
    return any(
        re.findall(r"\d", left) == re.findall(r"\d", right)
        and _is_within_edit_distance(left, right, max_distance)
        for left, right in spellings
    )


def suggest_game_names(name: str, candidates: Iterable[str]) -> list[str]:
    return [candidate for candidate in candidates if _is_misspelling(name, candidate)]
