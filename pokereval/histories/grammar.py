"""The lines of a hand, as regular expressions, and the amounts in them.

A player's name may be any text. Each pattern is therefore anchored at both ends of its line, and
takes as the name all that precedes the action. Chat ends in a quotation mark, so it matches none.

Backtracking is most of the time of a match, so quantifiers are possessive where they can be, and
the frequent patterns have `(?:x|)`, which is faster than `(?:x)?`.
"""

import re
from functools import lru_cache
from typing import Any

from ..regex import compile_lazily

HUNDREDTHS = 100
"""An amount is an integer, in hundredths of the currency or of a chip."""

_NUMBER = r"(?:[0-9]{1,12}+(?!,[0-9])|[0-9]{1,3}(?:,[0-9]{3}){1,3})(?:\.[0-9]{1,2}+|)"
_CURRENCY = r"[^\w\s(),.+-]?+"
_AMOUNT = rf"{_CURRENCY}({_NUMBER})"
_NAME = r"(\S{1,100}+|.{1,100})"
"""The first alternative matches a name of one word without backtracking."""
_ACTOR = r"([^:\n]*+(?::[^:\n]*+)*?):"
"""A name and a colon. This is `(.*?):`, but it advances from one colon to the next."""
_NOT_REFUND = r"(?!Uncalled bet \(\S+\) returned to )"
"""That line ends in a name, which may look like an action."""
_CARDS = r"\[([\w ]{2,20})\]"


def _compile_line(pattern: str) -> re.Pattern[str]:
    """Return the pattern of a whole line. A leading line feed is faster to search for than ^."""
    return compile_lazily(rf"\n(?:{pattern}) *+$", re.MULTILINE)


HEADER = compile_lazily(
    r"(?P<site>Poker(?:Stars)?)[A-Za-z ]{0,20} (?:Hand|Game) #(?P<number>\w{1,30}):"
    r"(?P<description>.{0,500}?)(\d{4})/(\d\d)/(\d\d)(?: -)? (\d\d?):(\d\d):(\d\d)"
)
"""Its last six groups are the time, from the year to the second."""
HAND_BOUNDARY = compile_lazily(
    r"\n[ \t]*+(?=Poker[A-Za-z ]{0,25} (?:Hand|Game) #\w{1,30}:.{0,504}/\d\d/\d\d)"
)
GAME = compile_lazily(
    r"((?:(?:6\+|Split|Swap|Showtime|Short ?Deck) )?)"
    r"(Hold'em|Omaha|Courchevel|(?<=^ )PLO)(?:-[56])?( Hi/Lo)? (?:(?:No |Pot )?Limit|\()"
)
"""In a header's description: a variant that changes the rules, the family, and Hi/Lo."""
TOURNAMENT = compile_lazily(r"Tournament #(\w+)")
SEAT = _compile_line(
    rf"Seat \d++: {_NAME} \(({_CURRENCY})({_NUMBER}) in chips[^()\n]*+\)(?: (?:is|out) .*|)"
)
"""A name, a currency symbol and a stack."""
EVENT = _compile_line(
    r"\*\*\* ([\w -]+) \*\*\*([\w \[\]]*)"
    rf"|{_NOT_REFUND}{_ACTOR} "
    r"(folds|checks|calls|bets|raises|straddle|posts [a-z &]*[a-z]|brings in for)"
    rf"(?: (?:\S++ to |){_AMOUNT}|(?<=folds) \[[\w ]+\]|)"
    r"(?: and is all-in| and has reached the \S+ cap|)"
)
"""Either a street's name and its cards; or a name, an action and the action's last amount."""
UNCALLED_BET = _compile_line(rf"Uncalled bet \({_AMOUNT}\) returned to (.+)")
COLLECTION = _compile_line(
    rf"{_NOT_REFUND}{_NAME} collected {_AMOUNT} from (?:main |side |)pot(?:-\d+|)"
)
CASH_DROP = _compile_line(rf"Cash Drop to Pot : total {_AMOUNT}")
SHOWN_CARDS = _compile_line(rf"{_ACTOR} shows {_CARDS}(?: \(.*\))?")
SIDE_DEAL = _compile_line(
    rf"{_NAME}(?: cashed out the hand for |: [A-Za-z -]+ (?i:cashout|insurance))[^\"\n]*"
)
"""A cash-out or insurance, which pays a player from outside the pot."""
SUMMARY = _compile_line(r"\*\*\* SUMMARY \*\*\*")
TOTAL_POT = _compile_line(rf"Total pot {_AMOUNT}(?: [^|\n]*)?(\|.*)?")
"""The pot, and the text of its fees."""
FEE = compile_lazily(rf"\| [A-Za-z ]+ {_AMOUNT}")
SUMMARY_CARDS = _compile_line(
    rf"Seat \d+: (.{{1,100}}?)(?: \((?:button|(?:small|big) blind)\))* (?:mucked|showed) {_CARDS}.*"
)


def find_lines(pattern: re.Pattern[str], keyword: str, text: str) -> list[Any]:
    """Return `pattern.findall(text)`, sooner, given a `keyword` that is in every match."""
    keyword_index = text.find(keyword)
    return [] if keyword_index < 0 else pattern.findall(text, text.rfind("\n", 0, keyword_index))


@lru_cache(maxsize=4096)  # Blinds and small bets repeat.
def parse_amount(text: str) -> int:
    return round(float(text.replace(",", "")) * HUNDREDTHS)


def format_amount(amount: int) -> str:
    return f"{amount / HUNDREDTHS:,.2f}".removesuffix(".00")
