"""A recursive-descent parser for the grammar that every game's ranges share.

    list    = item, separated by commas, semicolons or whitespace
    item    = "[40]" list "[/40]"  |  chain, then optionally ":0.4", ":40%" or "@40"
    chain   = operand, joined by "!", "!-" or "&"
    operand = "(" list ")"  |  "0.4(" list ")"  |  "15%"  |  "10%-25%"  |  "As Ks"  |  "@set"
              |  "@set/Ks9h4h"  |  word

A subclass supplies the meaning of a word. Text that has two likely meanings is rejected.

"[40]" and "[/40]" are *tags*. A *caption* is a percentage that only states the size of the other
items, as in "QQ+,AK (2.6%)". A *bare* percentage is an item with no operator or weight, and an
*implicit* separator has no comma or semicolon. docs/reference/notation.md has the rules for users.
"""

__lazy_modules__ = ["pokereval.hands.hit_classes"]

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple, NoReturn

from ..cards import format_cards, make_mask, parse_cards, parse_known_cards, validate_cards
from ..cards.parser import (
    CARD_FLAGS,
    DASHES,
    INVISIBLE,
    MAX_CARDS,
    QUOTES,
    RANK_FIRST,
    SUIT_FIRST,
    UNICODE_CARD,
)
from ..errors import PokerError, format_value
from ..games import Game
from ..hands.hit_classes import (
    get_class_mask,
    is_class,
    read_class,
    validate_board_size,
    validate_has_classes,
)
from ..regex import compile_lazily
from .forms import Form
from .matchers import HitClassMatcher
from .tree import (
    MAX_TERMS,
    MAX_WEIGHT,
    MIN_AMBIGUOUS_WEIGHT,
    Chain,
    Percent,
    Scaled,
    compute_weight_bound,
)

MAX_LENGTH = 100_000
MAX_DEPTH = 50
_MAX_QUOTED_LENGTH = 40
_MAX_SUGGESTION_LENGTH = 120
_EXCERPT_RADIUS = 25

_CLOSING_BRACKETS = {"": "", "(": ")", "[": "]", "{": "}"}
# Each character maps to one character, so positions in the text do not change.
_ASCII_PUNCTUATION = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys(QUOTES + INVISIBLE, " ")
    | dict(zip("，；：％＋（）", ",;:%+()"))
)

NUMBER = r"(?>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)"
WORD_CHARACTER = r"[^\s,;:@!&()\[\]{}%$-]"
_DELIMITER = r"(?:[\s,;)}\[\]]|\Z)"
_PERCENT_SPAN = (
    rf"(?i:top\s*+)?(?:(?P<start>{NUMBER})(?:\s?%\s*+-\s*+|-|\s++-\s++))?(?P<stop>{NUMBER})\s?%"
)
_CARD = rf"(?:{RANK_FIRST}|{SUIT_FIRST}|{UNICODE_CARD}\ufe0f?|\?\?)"

_SEPARATOR = compile_lazily(r"([\s,;]*+)(?:(?=(?P<list_end>[)}\]]|\[\s*+/|\Z))|)")
_OPENING_TAG = compile_lazily(rf"\[\s*+({NUMBER})%?\s*+\]")
_CLOSING_TAG = compile_lazily(rf"\[\s*+/\s*+({NUMBER})?%?\s*+\]")
_FINAL_CLOSING_TAG = compile_lazily(r"\[\s*+/[^\]]*+\]\Z")
_GROUP_START = compile_lazily(rf"(?:({NUMBER})(%?)(?!\[))?([({{\[])")
_PERCENT = compile_lazily(_PERCENT_SPAN)
_BARE_PERCENT = compile_lazily(
    rf"(?P<opener>[(\[{{]\s*+)?{_PERCENT_SPAN}(?(opener)\s*+(?P<closer>[)\]}}]))"
    rf"(?={_DELIMITER})(?!\s*+[!&:@])"
)
_SPACED_CARDS = compile_lazily(
    rf"{_CARD}(?:[ \t\xa0]++{_CARD}(?u:(?!{WORD_CHARACTER}))){{1,{MAX_CARDS}}}", CARD_FLAGS
)
_WORD = compile_lazily(rf"\$?{WORD_CHARACTER}++(?:\s*+-\s*+{WORD_CHARACTER}++|-)?")
_SPACE_AFTER_DASH = compile_lazily(r"([^\s-]++-)\s++(\S++)")
_WEIGHT = compile_lazily(rf"\s*+([:@])\s*+({NUMBER})(\s?%)?")
_ITEM_END = compile_lazily(rf"{_DELIMITER}|\({NUMBER}%\)")
_GROUP_SUFFIX = compile_lazily(rf"(?<=\))(?i:ds|ss|[sor])(?!{WORD_CHARACTER})")
_HIT_CLASS = compile_lazily(r"@([A-Za-z][\w-]*+\+?)(?:/((?:10|\w)++))?")
_HIT_CLASS_WITH_SPACES = compile_lazily(r"\A@([A-Za-z][A-Za-z _-]{0,40}?\+?)()\s*+\Z")
_OPERATOR = compile_lazily(r"\s*+(!-|[!&])\s*+")

# These match numbers that could be weights, counts or hands.
_BARE_NUMBER = compile_lazily(r"[0-9]*+\.[0-9]++|[01]|1[1-9]|[2-9][01]|100")
_BRACKETED_NUMBER = compile_lazily(r"\(\s*+[0-9]{2,3}\s*+\)")
_TWO_RANK_DIGITS = compile_lazily("[2-9]{2}")
_INTEGER_PERCENT = compile_lazily(r"[0-9]{1,2}|100")
_PERCENT_WITH_COMMA = compile_lazily(
    rf"(?i:top\s*+)?(?:{NUMBER}%?-)?[0-9]++,[0-9]++(?:-{NUMBER})?\s?%"
)
_DIGITS_AFTER_COMMA = compile_lazily(r",([0-9]++)(\s?%)?+(?![\w+:@.*-])")
_EXPLICIT_SEPARATOR = compile_lazily("[,;\r\n]")
_TABLE_CELL = compile_lazily(r"[^\s,;]+")


class Term(NamedTuple):
    """An item of a list or an operand of a chain, with its source `text` at position `start`."""

    node: Any
    separator: str
    """The text or the operator that precedes it."""
    start: int
    text: str


def abbreviate_hands(hands: str) -> str:
    """Return `hands` for a suggestion. A long text is omitted, since a prefix is another range."""
    return hands if len(hands) <= _MAX_QUOTED_LENGTH else "(...)"


def _may_be_weight(number: str, hands: str, is_isolated: bool) -> bool:
    """Return whether `number` may be the weight of `hands`, from which spaces separate it.

    A hand has its high card first, so 34 is always ambiguous. 75 is ambiguous only if
    `is_isolated`: the list has a comma, semicolon or line break, and one of those or the end of the
    list follows the two terms.
    """
    if not _TWO_RANK_DIGITS.fullmatch(number):
        return False
    if number[0] < number[1]:
        return True
    are_pairs = number[0] == number[1] and hands.startswith(hands[0] * 2)
    return is_isolated and not (are_pairs or hands.isdigit())


class RangeParser(ABC):
    """Parses `text` once. A hit class such as @set that names no board uses `board`."""

    complex_word_regex: re.Pattern[str]
    """Matches a word that contains brackets or a $."""
    read_percent: Callable[[Percent], Any] | None = None
    """Returns the matcher for a percentage, if the ordering of the hands is not the default."""

    def __init__(self, text: str, game: Game, board: bytes = b"") -> None:
        if len(text) > MAX_LENGTH:
            raise PokerError(
                f"a range may have at most {MAX_LENGTH:,} characters, not {len(text):,}"
            )
        self.original_text = text
        self.text = text.translate(_ASCII_PUNCTUATION)
        self.game = game
        self.board = board
        self.position = 0
        self.makes_suggestions = True
        # These two flags skip expressions that are slow to compile.
        self.may_have_complex_word = any(character in self.text for character in "[{$")
        self.has_percent = "%" in self.text
        self.term_count = 0
        self.hit_class_count = 0
        self.board_positions: list[int] = []
        """The end of each class name that uses `board`."""
        self.line_breaks: list[tuple[int, int]] = []
        """The start and stop of each separator that has a line break and no comma or semicolon."""
        self.intersections: list[tuple[Chain, slice]] = []
        """The board-independent operands of each intersection, and its span in the text."""

    # The hooks for subclasses.

    @abstractmethod
    def build_leaf(self, word: str | Percent, start: int) -> Any:
        """Return the node for `word`, which is at position `start`."""

    @abstractmethod
    def build_form(self, tree: Chain) -> Form:
        """Return the hands and weights of `tree`."""

    @abstractmethod
    def has_hands(self, intersection: Chain) -> bool:
        """Return whether `intersection` gives any hand a positive weight."""

    @abstractmethod
    def resolve_spaced_dash(self, span: str, match: re.Match[str]) -> str | None:
        """Return the word that text such as "55- 99" starts with, or None if it is ambiguous.

        The word is either `span` ("55-99"), or `match[1]` ("55-") before the term `match[2]`.
        """

    @abstractmethod
    def validate_spacing(self, left: Term, right: Term) -> None:
        """Raise if two items with only spaces between them may have been meant as one."""

    def validate_union(self, left: Term, right: Term) -> None:  # noqa: B027
        """Raise if the item `right` is ambiguous after the item `left` of its list."""

    def validate_operands(self, operands: list[Term]) -> None:  # noqa: B027
        """Raise if one of the `operands` of a chain is ambiguous beside the others."""

    def count_caption_scope(self, terms: list[Term]) -> int:
        """Return how many leading `terms` the rules for captions and spaced weights apply to."""
        return len(terms)

    # Scanning and errors.

    def peek_token(self, regex: re.Pattern[str]) -> re.Match[str] | None:
        return regex.match(self.text, self.position)

    def take_token(self, regex: re.Pattern[str]) -> re.Match[str] | None:
        """Return the match of `regex` at the current position, and advance past it."""
        match = regex.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def can_parse(self, text: str) -> bool:
        try:
            parser = type(self)(text, self.game, self.board)
            parser.makes_suggestions = False  # Testing a suggestion must not recurse.
            parser.parse_text()
        except PokerError:
            return False
        return True

    def raise_error(
        self, message: str, position: int | None = None, suggestions: Mapping[str, str] = {}
    ) -> NoReturn:
        """Raise `message` with an excerpt at `position`, which defaults to the current position.

        `suggestions` maps texts to their meanings. Those that are invalid in this game are omitted.
        """
        if position is None:
            position = self.position
        start = max(position - _EXCERPT_RADIUS, 0)
        stop = position + _EXCERPT_RADIUS
        excerpt = self.original_text[start:stop]
        if start > 0:
            excerpt = "..." + excerpt
        if stop < len(self.text):
            excerpt += "..."
        hints = [
            f"{text} for {meaning}"
            for text, meaning in suggestions.items()
            if self.makes_suggestions
            and len(text) <= _MAX_SUGGESTION_LENGTH
            and ("(...)" in text or self.can_parse(text))
        ]
        if hints:
            message += "; write " + ", or ".join(hints)
        raise PokerError(
            f"at position {position + 1} of the range {excerpt!r}: {message}"
        ) from None

    # The grammar.

    def parse_text(self) -> Chain:
        """Return the validated tree of the whole text."""
        if "\t" in self.text or "\n" in self.text:
            self.reject_weight_column()
        tree = self.parse_list(0)
        if self.position < len(self.text):
            self.raise_error("this bracket was never opened")
        self.validate_tree(tree)
        return tree

    def validate_tree(self, tree: Chain) -> None:
        """Apply the rules that depend on the whole text."""
        for intersection, span in self.intersections:
            if not self.has_hands(intersection):
                self.raise_error(
                    f"the intersection {format_value(self.text[span])} has no hands; for the "
                    "hands of either side, write a comma between them",
                    span.start,
                )

    def normalize_text(self) -> str:
        """Return the parsed text on one line, and with an explicit board after each class."""
        edits = [(*span, ", ") for span in self.line_breaks]
        if self.board:
            edits += [(end, end, "/" + format_cards(self.board)) for end in self.board_positions]
        text = ""
        position = 0
        for start, stop, replacement in sorted(edits):
            segment = self.text[position:start]
            # A class name may have spaces only if it is the whole text.
            text += re.sub(r"@[\w -]++\+?\Z", lambda name: name[0].replace(" ", "-"), segment)
            text += replacement
            position = stop
        return " ".join((text + self.text[position:]).split())

    def parse_list(self, depth: int) -> Chain:
        """Parse items up to a closing bracket or tag, and return their union."""
        if depth > MAX_DEPTH:
            self.raise_error(f"brackets may nest {MAX_DEPTH} deep")
        terms: list[Term] = []
        has_implicit_separator = False
        while (separator := self.take_token(_SEPARATOR)) and separator["list_end"] is None:
            start = self.position
            node = self.parse_bare_percent() or self.parse_item(depth)
            term = Term(node, separator[0], start, self.text[start : self.position])
            if terms:
                if "," not in term.separator and ";" not in term.separator:
                    has_implicit_separator = True
                    self.validate_implicit_separator(terms[-1], term)
                self.validate_union(terms[-1], term)
            terms.append(term)
        if self.has_percent or has_implicit_separator:
            scope_size = self.count_caption_scope(terms)
            scope = self.remove_caption(terms[:scope_size])
            self.reject_spaced_weights(scope)
            terms[:scope_size] = scope
        return Chain([(",", self.resolve_term(term)) for term in terms])

    def validate_implicit_separator(self, left: Term, right: Term) -> None:
        """Apply the rules for two items that have no comma or semicolon between them."""
        if _BRACKETED_NUMBER.fullmatch(right.text):  # QQ+ AK (34)
            self.reject_number(right.text, right.start)
        if "\n" in right.separator or "\r" in right.separator:
            self.line_breaks.append((right.start - len(right.separator), right.start))
        elif not isinstance(left.node, Percent) and not isinstance(right.node, Percent):
            if not (
                right.separator
                or _OPENING_TAG.match(right.text)
                or _FINAL_CLOSING_TAG.search(left.text)
            ):
                self.raise_error(
                    "these terms touch, but are not one pattern; put a comma between separate "
                    "terms. In a pattern, square brackets hold one card from a list, and a suit "
                    "variable follows them, as in [A,K]w",
                    right.start,
                )
            self.validate_spacing(left, right)

    def parse_bare_percent(self) -> Percent | None:
        """Parse a percentage that is a whole item. The rest of its list decides its meaning."""
        if not self.has_percent or not (match := self.peek_token(_BARE_PERCENT)):
            return None
        opener = (match["opener"] or "").strip()
        may_be_tag = opener == "[" and "/" in self.text
        if may_be_tag or _CLOSING_BRACKETS[opener] != (match["closer"] or ""):
            return None
        self.count_term()
        self.position = match.end()
        return self.parse_percent(match)

    def resolve_term(self, term: Term) -> Any:
        """Return the node of an item. A bare percentage that is not a caption is the best hands."""
        if isinstance(term.node, Percent):
            return self.parse_leaf(term.node, term.start)
        return term.node

    def parse_item(self, depth: int) -> Any:
        """Parse a tagged list, or a chain and its optional weight."""
        start = self.position
        if tag := self.take_token(_OPENING_TAG):
            number = tag[1]
            node = self.parse_list(depth + 1)
            closing_tag = self.take_token(_CLOSING_TAG)
            if not closing_tag or float(closing_tag[1] or number) != float(number):
                self.raise_error(f"{tag[0]} needs its [/{number}]", start)
            return self.apply_weight(node, number, "%" if "%" in tag[0] else "@", start)
        node = self.parse_chain(depth)
        weight = self.take_token(_WEIGHT)
        if not self.peek_token(_ITEM_END):
            self.reject_group_suffix(start)
            self.reject_next_character()
        if not weight:
            return node
        hands = abbreviate_hands(self.text[start : weight.start()])
        sign, number, percent_sign = weight.groups()
        if percent_sign:
            sign = "%"
        elif number.isdigit() and (decimals := self.peek_token(_DIGITS_AFTER_COMMA)):
            # AA:1,55 and AA@50,55 are two terms, but AA:0,55 and AA@12,5 are ambiguous.
            digits, decimals_percent_sign = decimals.groups()
            if sign + number == ":0" or decimals_percent_sign or len(digits) == 1:
                self.reject_decimal_comma(hands + sign + number + decimals[0])
        return self.apply_weight(node, number, sign, weight.start(), hands)

    def reject_group_suffix(self, start: int) -> None:
        """Raise if a suffix follows the bracket that ends the item at `start`, as in (AA,KK)ds."""
        if match := self.peek_token(_GROUP_SUFFIX):
            intersection = f"{self.text[start : self.position]}&${match[0].lower()}"
            self.raise_error(
                f"the suffix {match[0]} can follow a single hand, but not a bracket",
                suggestions={intersection: "the hands with those suits"},
            )

    def reject_next_character(self) -> NoReturn:
        if self.peek_token(_HIT_CLASS):
            self.raise_error("a class is a term of its own: put & before it for both, or a comma")
        self.raise_error(
            f"unexpected {self.text[self.position]!r}; a weight is like @50, and terms take a "
            "comma between them"
        )

    def apply_weight(
        self, node: Any, number: str, sign: str, position: int, hands: str = "(...)"
    ) -> Scaled:
        """Return `node` scaled by `number`. `hands` is the text of `node`, for suggestions.

        `sign` is ":" for a fraction, "@" for an implied percentage, or "%" for an explicit one.
        """
        weight = float(number) if sign == ":" else float(number) / 100
        if weight <= 1:
            return Scaled(node, weight)
        if weight >= MIN_AMBIGUOUS_WEIGHT and sign != "%":
            suggestions = {
                f"{hands}{sign}{float(number) / 100:.10g}": f"{weight:g}%",
                f"{hands}@{weight * 100:.10g}%": f"{weight:g} times the full weight",
            }
            if hands.isdigit():
                suggestions[f"{number}@{hands}"] = f"{number} at {hands}%"
            cause = "may be a percentage" if sign == ":" else "is 200% or more, and needs a % sign"
            self.raise_error(f"the weight {number} {cause}", position, suggestions)
        if sign != ":":
            # Unlike a division, a shift of the exponent inverts `format_weight` exactly.
            mantissa, _, exponent = number.lower().partition("e")
            weight = float(f"{mantissa}e{int(exponent or 0) - 2}")
        if not weight * compute_weight_bound(node) <= MAX_WEIGHT:
            self.raise_error(f"a weight is at most {MAX_WEIGHT:g}", position)
        return Scaled(node, weight)

    def parse_chain(self, depth: int) -> Chain:
        """Parse operands that operators join, as in AA!AsAh&15%."""
        start = self.position
        operands = []
        # An empty intersection is an error. The test omits each hit class, which may be empty on
        # this board only, and the operands after the last &.
        board_independent_links: list[tuple[str, Any]] = []
        intersection_size = 0
        operator: str | None = ","
        while operator:
            hit_class_count = self.hit_class_count
            operand_start = self.position
            node = self.parse_operand(depth)
            text = self.text[operand_start : self.position]
            operands.append(Term(node, operator, operand_start, text))
            has_hit_class = self.hit_class_count > hit_class_count
            if not has_hit_class and (board_independent_links or operator in (",", "&")):
                board_independent_links.append((operator if board_independent_links else ",", node))
                if operator == "&":
                    intersection_size = len(board_independent_links)
            operator = self.parse_operator(start)
        if len(operands) > 1:
            self.validate_operands(operands)
        if intersection_size > 1:
            self.record_intersection(Chain(board_independent_links[:intersection_size]), start)
        return Chain([(operand.separator, operand.node) for operand in operands])

    def record_intersection(self, intersection: Chain, start: int) -> None:
        """Record an intersection that ends at the current position, for `validate_tree`."""
        self.intersections.append((intersection, slice(start, self.position)))

    def parse_operator(self, chain_start: int) -> str | None:
        """Parse the next operator of the chain that starts at `chain_start`, if it has one."""
        match = self.take_token(_OPERATOR)
        return match[1] if match else None

    def count_term(self) -> None:
        """Add one to `term_count`, and raise if it exceeds `MAX_TERMS`."""
        self.term_count += 1
        if self.term_count > MAX_TERMS:
            self.raise_error(f"a range may have at most {MAX_TERMS:,} terms")

    def parse_operand(self, depth: int) -> Any:
        start = self.position
        self.count_term()
        if self.text.startswith("@", start):
            return self.parse_hit_class()
        if self.may_have_complex_word and (match := self.take_token(self.complex_word_regex)):
            return self.parse_leaf(match[0], start)
        if match := self.take_token(_GROUP_START):
            return self.parse_group(match, depth)
        if self.has_percent:
            if match := self.peek_token(_PERCENT_WITH_COMMA):
                self.reject_decimal_comma(match[0])
            if match := self.take_token(_PERCENT):
                return self.parse_leaf(self.parse_percent(match), start)
        if match := self.take_token(_SPACED_CARDS):
            try:
                word = format_cards(parse_cards(match[0]))
            except PokerError as error:
                self.raise_error(str(error), start)
            return self.parse_leaf(word, start)
        word = self.parse_word()
        if _BARE_NUMBER.fullmatch(word):
            self.raise_error(
                "this is a bare number; write 15% for the best hands, or AA@15 for a weight", start
            )
        if word.startswith("+"):
            self.raise_error("a + follows its hand with no space, as in 99+", start)
        return self.parse_leaf(word, start)

    def parse_hit_class(self) -> Any:
        """Parse a term such as @top-pair or @set/Ks9h4h."""
        match = self.peek_token(_HIT_CLASS_WITH_SPACES)
        match = self.take_token(
            _HIT_CLASS_WITH_SPACES if match and is_class(match[1]) else _HIT_CLASS
        )
        if not match:
            self.raise_error("@ gives a weight, as in AA@50, or names a class, as in @top-pair")
        self.hit_class_count += 1
        name, board_text = match.groups()
        board = self.board
        try:
            if board_text:
                board = parse_known_cards(board_text, "the board")
                (board,) = validate_cards([("the board", board)], self.game.deck_mask)
            else:
                self.board_positions.append(match.end(1))
            return self.build_hit_class_leaf(name, board)
        except PokerError as error:
            self.raise_error(str(error), match.start())

    def build_hit_class_leaf(self, name: str, board: bytes) -> Any:
        """Return the node for the class `name` on `board`."""
        validate_has_classes(self.game)
        name = read_class(name)
        if not board:
            raise PokerError(
                f"@{name} needs a board (exactly one); pass board=, or write @{name}/Ks9h6h"
            )
        validate_board_size(len(board))
        return HitClassMatcher(get_class_mask(self.game, name), self.game, make_mask(board))

    def parse_group(self, group_start: re.Match[str], depth: int) -> Scaled:
        """Parse the rest of a bracketed list, after the match `group_start` of `_GROUP_START`."""
        number, percent_sign, opener = group_start.groups()
        node = self.parse_list(depth + 1)
        if not self.text.startswith(_CLOSING_BRACKETS[opener], self.position):
            self.raise_error(f"{opener} needs its {_CLOSING_BRACKETS[opener]}", group_start.start())
        self.position += 1
        if not number:
            return Scaled(node, 1)
        return self.apply_weight(node, number, percent_sign or ":", group_start.start())

    def parse_percent(self, match: re.Match[str]) -> Percent:
        """Return the limits in `match`, a match of `_PERCENT_SPAN` that has just been taken."""
        percent = Percent(*sorted([float(match["start"] or 0), float(match["stop"])]))
        if percent.stop > 100:
            self.raise_error("a percentage of hands is at most 100%", match.start())
        if self.text[self.position : self.position + 1].isalnum():
            self.raise_error(
                "a percentage cannot name an order of hands, which is the argument ordering of "
                "Range, and terms take a comma between them",
                suggestions={match[0]: "the best by equity against three random hands"},
            )
        return percent

    def parse_word(self) -> str:
        """Return the next word, without any whitespace around its dash."""
        start = self.position
        if not (match := self.take_token(_WORD)):
            self.raise_error("a hand is missing here")
        span = "".join(match[0].split())
        if not (match := _SPACE_AFTER_DASH.fullmatch(self.text, start, self.position)):
            return span
        word = self.resolve_spaced_dash(span, match)
        if word is None:
            suggestions = {span: "a span", f"{match[1]}, {match[2]}": "two terms"}
            self.raise_error("a space after a dash is ambiguous", start, suggestions)
        if word != span:
            self.position = match.end(1)
        return word

    def parse_leaf(self, word: str | Percent, start: int) -> Any:
        """Return the result of `build_leaf`, adding the position `start` to its errors."""
        try:
            return self.build_leaf(word, start)
        except PokerError as error:
            self.raise_error(str(error), start)

    # The rules for numbers that could be captions, weights or hands.

    def is_caption(self, percent: Term, terms: list[Term]) -> bool:
        """Return whether `percent` states the size of `terms`, by count or by weight."""
        if "-" in percent.text or percent.node.stop == 0:
            return False
        form = self.build_form(Chain([(",", term.node) for term in terms]))
        hand_count = comb(self.game.deck, self.game.hand)
        tolerance = 0.1 if "." in percent.text else 0.5
        return any(
            abs(100 * size / hand_count - percent.node.stop) <= tolerance
            for size in (form.hand_count, form.total)
        )

    def remove_caption(self, terms: list[Term]) -> list[Term]:
        """Return `terms` without a caption. Any other bare percentage requires commas."""
        percents = [term for term in terms if isinstance(term.node, Percent)]
        if not percents or len(terms) == 1:
            return terms
        first = percents[0]
        if len(percents) == 1 and first.start in (terms[0].start, terms[-1].start):
            other_terms = [term for term in terms if term is not first]
            if self.is_caption(first, other_terms):
                return other_terms
        # One top percentage contains the other, so several that pair up with hands may be weights.
        top_percents = [term for term in percents if "-" not in term.text]
        may_be_weights = len(top_percents) > 1 and len(terms) == 2 * len(percents)
        if may_be_weights or not all("," in term.separator for term in terms[1:]):
            self.raise_error(
                f"{first.text} may be a weight or the best hands, and is not the size of the other "
                "terms; write AA@50 for a weight, AA&50% for the hands in both, or one percentage "
                "with commas between all the terms",
                first.start,
            )
        return terms

    def reject_spaced_weights(self, terms: list[Term]) -> None:
        """Raise for a number that spaces alone separate from a hand, as in "AKs 75, AQs 25"."""
        boundaries = {0, len(terms)} | {
            index for index, term in enumerate(terms) if _EXPLICIT_SEPARATOR.search(term.separator)
        }
        for index, (left, right) in enumerate(pairwise(terms), 1):
            if index in boundaries:
                continue
            is_isolated = len(boundaries) > 2 and index + 1 in boundaries
            if _may_be_weight(right.text, left.text, is_isolated):
                self.reject_number(right.text, right.start)
            if index - 1 in boundaries and _may_be_weight(left.text, right.text, is_isolated):
                self.reject_number(left.text, left.start)

    def reject_weight_column(self) -> None:
        """Raise for two pasted columns, of which the second has integers that are not all pairs."""
        rows = [
            cells for line in self.text.split("\n") if len(cells := _TABLE_CELL.findall(line)) > 1
        ]
        is_table = len(rows) > 1 or "\t" in self.text
        if is_table and all(len(row) == 2 and _INTEGER_PERCENT.fullmatch(row[1]) for row in rows):
            for hands, number in rows:
                if number != number[0] * 2:
                    hands_end = self.text.index(hands) + len(hands)
                    self.reject_number(number, self.text.index(number, hands_end))

    def reject_number(self, number: str, position: int) -> NoReturn:
        self.raise_error(
            f"{number} may be a weight, a count or a hand; write a weight as in AA@50, or put a "
            "comma before a hand",
            position,
        )

    def reject_decimal_comma(self, text: str) -> NoReturn:
        self.raise_error(
            f"{text} may have a decimal comma; write {text.replace(',', '.')} for one number, or "
            "put a space after a comma that separates terms"
        )
