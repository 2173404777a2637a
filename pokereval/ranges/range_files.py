"""Reads a file of range text, or a range that the program MonkerSolver saved.

MonkerSolver writes two lines for each class of hands: its ranks, and then "weight;value". Ranks in
one pair of brackets share a suit, and each other rank has a suit of its own, as in AA(2A).
"""

import os
import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from ..cards import RANKS, make_mask, try_parse_text
from ..cards.suits import list_permuted_masks
from ..errors import PokerError, format_value
from ..execution.runner import Runner
from .hand_weights import HandWeights

MAX_FILE_CHARACTERS = 50_000_000

_MONKER_HAND = r"(?:[2-9TJQKA]|\([2-9TJQKA]{2,6}\)){1,4}"
_FRACTION = r"0?\.[0-9]+|[01](?:\.0+)?|[1-9](?:\.[0-9]+)?E-0*[1-9][0-9]*"
"""A number from 0 to 1. Java and Python print a small one with an exponent."""
_MONKER_START = re.compile(
    rf"\s*+{_MONKER_HAND}[^\S\n]*+\n\s*+(?:{_FRACTION})\s*(?:;|$)", re.IGNORECASE | re.MULTILINE
)
_MONKER_SUIT = re.compile(r"\(\w+\)|\w")
_LISTED_HAND = re.compile(
    r"((?:[2-9TJQKA][cdhs]){4,6})"
    rf"(?:@(100(?:\.0+)?|[0-9]{{1,2}}(?:\.[0-9]+)?)%?|:({_FRACTION}))?",
    re.IGNORECASE,
)
_CLUB_MASKS = {name: 1 << 4 * rank for rank, name in enumerate(RANKS)}
_MIN_OMAHA_SIZE = 4
_BLOCK_LENGTH = 1 << 16


def _iterate_items(text: str, separator: str) -> Iterator[str]:
    """Yield the parts of `text` between matches of `separator`, and report progress by block."""
    remainder = ""
    for start in Runner(progress=None).iterate_items(range(0, len(text), _BLOCK_LENGTH), "file"):
        *items, last_item = re.split(separator, text[start : start + _BLOCK_LENGTH])
        if items:
            items[0] = remainder + items[0]
            remainder = ""
        remainder += last_item
        yield from items
    yield remainder


def _parse_monker_hand(text: str) -> int:
    """Return the mask of one hand of the class `text`, or 0 if it is not a class."""
    if not re.fullmatch(_MONKER_HAND, text):
        return 0
    card_masks = [
        _CLUB_MASKS[name] << suit
        for suit, ranks in enumerate(_MONKER_SUIT.findall(text))
        for name in ranks.strip("()")
    ]
    return sum(card_masks) if len(set(card_masks)) == len(card_masks) else 0


def _parse_monker_text(text: str) -> HandWeights:
    lines = filter(itemgetter(1), enumerate(map(str.strip, _iterate_items(text, "\n")), 1))
    weight_by_mask: dict[int, float] = {}
    size = 0
    for hand_number, hand in lines:
        weight_number, values = next(lines, (0, ""))
        if not values:
            raise PokerError(
                f"line {hand_number} has a hand with no weight after it; is the file truncated?"
            )
        mask = _parse_monker_hand(hand.upper())
        size = size or max(mask.bit_count(), _MIN_OMAHA_SIZE)
        if mask.bit_count() != size:
            raise PokerError(
                f"line {hand_number} must be a MonkerSolver hand of {size} cards, such as AA(KQ), "
                f"not {format_value(hand)}"
            )
        try:
            weight = float(values.partition(";")[0])
        except ValueError:
            weight = -1
        if not 0 <= weight <= 1:
            raise PokerError(
                f"line {weight_number} must start with a weight from 0 to 1, not "
                f"{format_value(values)}"
            )
        weight_by_mask.pop(mask, None)  # The last line of a class must come last.
        weight_by_mask[mask] = weight
    orbits = list_permuted_masks(np.array(list(weight_by_mask))).T
    weights = list(weight_by_mask.values())
    return HandWeights(size, orbits.ravel(), np.repeat(weights, orbits.shape[1]))


def _parse_hand_list(text: str) -> HandWeights | None:
    """Return a list of exact Omaha hands, which may be too long for range text, or else None."""
    masks = []
    weights = []
    for term in filter(None, _iterate_items(text, r"[\s,;]+")):
        if not (match := _LISTED_HAND.fullmatch(term)):
            return None
        hand, percent, fraction = match.groups()
        masks.append(make_mask(try_parse_text(hand) or b""))
        weights.append(float(percent) / 100 if percent else float(fraction or 1))
        if not 2 * masks[0].bit_count() == 2 * masks[-1].bit_count() == len(hand):
            raise PokerError(f"{hand} repeats a card, or differs in size from the first hand")
    return HandWeights(masks[0].bit_count(), np.array(masks), np.array(weights)) if masks else None


def read_range_file(path: Any) -> str | HandWeights:
    """Return the range text in the file `path`, or its hands if it lists Omaha hands one by one."""
    try:
        with open(os.fspath(path), encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise PokerError("it is not UTF-8 text; save it in that encoding") from None
    except OSError as error:
        raise PokerError(f"cannot read it: {error.strerror}") from None
    except TypeError, ValueError:
        raise PokerError("path must be the path of a file") from None
    if len(text) > MAX_FILE_CHARACTERS:
        raise PokerError(f"a range's file may have at most {MAX_FILE_CHARACTERS:,} characters")
    if _MONKER_START.match(text):
        return _parse_monker_text(text)
    return _parse_hand_list(text) or text.strip()
