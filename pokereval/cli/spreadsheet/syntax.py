"""The meaning of one cell or heading, without reference to the other columns."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ...cards import try_parse_text
from ...errors import PokerError, normalize_name
from ...games import Game
from ...games.catalogue import get_game, load_aliases
from ...games.names import normalize_game_name

# Missing values of pandas, R and SQL. Excel's #N/A is a formula error, so it is not included.
MISSING = frozenset(["", "nan", "NaN", "NAN", "<NA>", "NA", "N/A", "n/a", "None", "null", "NULL"])
# Unlike a missing value, the additional ones mean "no cards", so they override an option.
EMPTY = MISSING | {"-", "--", "'--", "–", "—", "[]", "none", "NONE"}
NUMBER = re.compile(r"[-+#$€£]?[0-9][0-9.,:/\s-]*%?")
_RANKS = "(10|[2-9TJQKA])(10|[2-9TJQKAxX*]){1,5}"
_RANGE_TERM = rf"({_RANKS}|{_RANKS.lower()})[soSO]?\+?([:@][0-9.]+%?)?"
# Common range notation, such as QQ+,AK. A number such as 99 is excluded.
RANGE = re.compile(rf"(?!{NUMBER.pattern}$){_RANGE_TERM}([\s,;-]+{_RANGE_TERM})*+,?|(?i:random)")
_HAND_PREFIX = re.compile(r"(?i)\W*(10|[2-9TJQKA])[cdhs♠♥♦♣]\W*[0-9TJQKA?]|'?@|[0-9.]+%|\*")
_PAIR_OR_PERCENTAGE = re.compile(r"[0-9]{1,2}([.,][0-9]+)?|([2-9])\2-([2-9])\3")
_GAME_KEYS = frozenset(map(normalize_game_name, load_aliases()))
_FORMAT_WORDS = (
    "cash|ring|game|tournament|tourney|mtt|stt|sng|sit|and|n|go|spin|zoom|live|online|home"
)
_LIMIT_WORDS = "nl|pl|fl|no|pot|fixed|limit|[0-9]max|headsup"
_GAME_ID_OR_FORMAT = re.compile(f"[a-z]{{0,2}}[0-9]+|({_FORMAT_WORDS}|{_LIMIT_WORDS})++")
STREET_WORD = re.compile(r"(?i)(?<![a-z])(preflop|flop|turn|river)(?![a-z])")
_STREET = re.compile("(allin)?(on)?(the)?(?P<street>preflop|pre|pf|flop|turn|river|[pftr])(allin)?")

STREET_ROLES = ("flop", "flop1", "flop2", "flop3", "turn", "river")
BOARD_WORD = re.compile("(?i)board|flop|turn|river")
BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
NOTE_WORD = re.compile(r"(?i:(?<![a-z])(notes?|comments?|id)(?![a-z]))|[a-z](Id|ID|Notes?)\b|#\s*$")
# A qualifier in brackets can cancel a role, as in "Hero (stack)".
_UNRELATED_QUALIFIER = re.compile(
    r"(?i)[(\[]\W*(fold|muck|dead|name|stack|position|won|equity|result)"
)
_MAX_HEADING_LENGTH = 200
# Each group has the name of a role, and matches its normalized headings.
_ROLE = re.compile(
    """ (?P<board>         (board|community|communityboard)(cards?)? )
      | (?P<flop>          flop(cards)? )
      | (?P<flop1> flop(card)?1 ) | (?P<flop2> flop(card)?2 ) | (?P<flop3> flop(card)?3 )
      | (?P<turn>          turn(card)? )
      | (?P<river>         river(card)? )
      | (?P<final_board>   (final|full)(board|community)(cards)? | board(final|full) | runout )
      | (?P<all_in_street> (street|round)?(of)?allin(street|round|on|at)? | street )
      | (?P<dead_money>    dead(money|chips) | antes? )
      | (?P<pot>           (total|final)?pot(size|total)? )
      | (?P<game>          (poker)?(game|variant)(type|name|variant)? )
      | (?P<dead>          dead(cards?)? )
      | (?P<wild>          wilds?(cards?)? )
      | (?P<opponents>     (n|no|num|number)?(of)?(random|extra)?(opponents|villains) )
      | (?P<draws>         (n|no|num|number)?(of)?draws(left|remaining|tocome)? )
      | (?P<target>        (draw)?targets? )
      | (?P<assume> assume ) | (?P<rows> rows ) | (?P<upcards> upcards ) | (?P<wild_rank> wildrank )
    """,
    re.VERBOSE,
)
# The heading of a seat's column has a noun, a player or both, as in "Villain 2 range".
_SEAT_NOUN = re.compile(
    "(?P<stake>stake|invested)|(hole|pocket|starting)?(hand|cards|range)+|holding"
)
_SEAT_PLAYER = re.compile(
    """ heros? | my | player
      | (player|seat|p)?       (?P<seat>     [0-9]{1,4} ) s?
      | (villain|opponent|opp) (?P<opponent> [0-9]{0,4} ) s?
    """,
    re.VERBOSE,
)
# Of several columns for one role, the one with the highest priority is used. "Hand" is often an ID
# or a class such as AKs, "Hero" may hold names, and a canonical heading is the name of its role.
HAND_PRIORITY, PLAYER_PRIORITY, ALIAS_PRIORITY, CANONICAL_PRIORITY = range(4)


def find_cards(text: str) -> bytes:
    """Return the card numbers in `text`, or no bytes if it has anything other than cards."""
    return try_parse_text(text.replace("/", " ").replace("|", " ")) or b""


def find_street(text: str) -> str:
    """Return the name or initial of the street that `text` names, or an empty string."""
    match = _STREET.fullmatch(normalize_name(text))
    return match["street"] if match else ""


def find_game(text: str) -> Game | None:
    """Return the game that `text` names, if any."""
    # Other text skips `get_game`, whose spelling suggestions are slow.
    if normalize_game_name(text) in _GAME_KEYS or text.lower().endswith(".toml"):
        with suppress(PokerError):
            return get_game(text)
    return None


def is_hand(text: str) -> bool:
    """Return whether `text` is intended as cards or a range, even if it is invalid."""
    match = _HAND_PREFIX.match(text) or _PAIR_OR_PERCENTAGE.fullmatch(text) or RANGE.fullmatch(text)
    return bool(match) or len(find_cards(text)) > 1


def _may_be_game(text: str) -> bool:
    """Accept any text but an ID or a format such as Cash, so that a misspelt game is an error."""
    if len(text) <= 4 and not text.isdigit() and find_game(text):
        return True  # A short name such as O8 has the form of an ID.
    return not _GAME_ID_OR_FORMAT.fullmatch(normalize_name(text))


class Heading(NamedTuple):
    """The meaning of a heading. One with a `cell_test` applies only if some cell passes it."""

    role: str  # An unknown heading has an empty role.
    priority: int = ALIAS_PRIORITY
    cell_test: Callable[[str], object] | None = None
    family: str = ""  # "Player 1" and "Player 2" are one family: both hold hands, or both names.


def parse_heading(text: str, has_board: bool = False) -> Heading:
    """Return the meaning of `text`, ignoring letter case, punctuation and a note in brackets."""
    if (
        len(text) > _MAX_HEADING_LENGTH
        or NOTE_WORD.search(text)
        or _UNRELATED_QUALIFIER.search(text)
    ):
        return Heading("")
    for name in map(normalize_name, (text, BRACKETS.sub("", text))):
        if (match := _ROLE.fullmatch(name)) and (role := match.lastgroup):
            priority = CANONICAL_PRIORITY if name == normalize_name(role) else ALIAS_PRIORITY
            return Heading(role, priority, _select_cell_test(role, text, has_board))
        if role := _find_seat_role(name):
            if name == role:
                return Heading(role, CANONICAL_PRIORITY)
            family = re.sub("[0-9]", "", normalize_name(text)) if role.startswith("hand") else ""
            if not _SEAT_NOUN.search(name):
                return Heading(role, PLAYER_PRIORITY, is_hand, family)
            return Heading(role, HAND_PRIORITY if name == "hand" else ALIAS_PRIORITY, None, family)
    return Heading("")


def _select_cell_test(role: str, text: str, has_board: bool) -> Callable[[str], object] | None:
    """Return the test that a cell fits `role`, or None if the heading `text` is unambiguous."""
    if role in STREET_ROLES and has_board:
        return lambda cell: find_cards(cell) or re.match(r"[TJQKA]\b|\wx", cell)
    if role == "all_in_street" and not re.search("(?i)street|round", text):
        return lambda cell: find_street(cell) or STREET_WORD.search(cell)
    if role == "opponents":
        return NUMBER.fullmatch
    return _may_be_game if role == "game" else None


def _find_seat_role(name: str) -> str | None:
    """Return the role, such as hand2 or stake1, for the normalized heading `name`."""
    noun = _SEAT_NOUN.search(name)
    if not noun and (name in ("", "my", "player") or name[0].isdigit()):
        return None
    prefix = "stake" if noun and noun["stake"] else "hand"
    player_name = _SEAT_NOUN.sub("", name, count=1)
    if prefix == "hand" and not player_name:
        return "hand1"
    if not (player := _SEAT_PLAYER.fullmatch(player_name)):
        return None
    if player["opponent"] is None:
        return f"{prefix}{int(player['seat'] or 1)}"
    return f"{prefix}{int(player['opponent'] or 1) + 1}"  # The hero has seat 1.
