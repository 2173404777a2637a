"""The parser for Omaha, stud and draw ranges.

`RangeParser`, in `parser`, has the grammar that all games share, and calls the hooks that this
subclass overrides. Most of them reject text that other poker tools read differently, and suggest
unambiguous spellings. The result is a tree, whose leaves are *matchers*, or predicates on a hand.
It is expanded to a `Form`, which stores the hands and their weights.

The terms are those of docs/reference/notation.md:

- A *pattern* is a word that constrains each card, such as AAxx. A *named* card has both a rank and
  a suit, such as As.
- A *span* is an interval of patterns, such as KK-TT. An *open* span has one end, as in JT98-.
- A *macro* starts with a dollar sign, such as $ds for any double-suited hand.
- A *suffix* is ds (double-suited), ss (single-suited) or r (rainbow) after a pattern, as in AAKKds.
- A *hit class* is a word such as @top-pair, which depends on a board. A *pat* class, such as @pat8,
  is a made low that needs no draw.
- A *chain* is operands joined by the operators & or : (intersection) and ! or !- (difference).
- A *caption* is a percentage that only states the size of the range beside it, and adds no hands,
  such as the 2.6% in "AA (2.6%)".
"""

import re
from functools import partial
from typing import Any, NoReturn

from ..cards import format_cards, make_card, try_parse_text
from ..errors import PokerError, format_count
from ..games import Game
from ..games.hand_names import find_min_strength
from ..hands.evaluator import HandEvaluator
from ..regex import compile_lazily
from .card_lists import format_padded_hand, has_partial_hand_ranges
from .expansion import has_hands, reject_jokers
from .forms import Form, build_form
from .matchers import (
    ANY_RANK,
    ANY_SUIT,
    CardConstraint,
    MacroMatcher,
    PatLowMatcher,
    PatternMatcher,
    PercentMatcher,
)
from .parser import NUMBER, WORD_CHARACTER, RangeParser, Term, abbreviate_hands
from .patterns import CARD_LIST, CARD_MACRO, HAND_MACRO, parse_matcher, parse_pattern
from .percentiles import get_ordering_name
from .tree import (
    MAX_PATTERNS,
    MIN_AMBIGUOUS_WEIGHT,
    Chain,
    Percent,
    Scaled,
    append_operand,
    iterate_leaves,
)

# The empty alternative is the implicit intersection before a macro, as in AA$ds.
_OPERATOR = compile_lazily(r"\s*+(!-|[!&:])\s*+|(?=\$)")
_CARD_SEPARATOR = compile_lazily(r"(?<=\S)[^\S\n]*+[,;\n-]\s*+(?=\S)")
# Other tools write the down cards of a stud hand in brackets, as in (A2)3.
_BRACKETED_DOWN_CARDS = compile_lazily(r"\s*+\(\w++\)\w")
# The group is the highest rank of the low, as in pat8.
_PAT_CLASS = compile_lazily(r"pat[ _-]?(10|[2-9tjqka])", re.IGNORECASE)
# This matches :0.5 or :50%, but not the start of a span of percentages, as in :10%-20%.
_NUMBER_AFTER_COLON = compile_lazily(
    rf"\s*+:\s*+({NUMBER})(?:(\s?%)(?!\s*+-)|(?=[\s,;:@!&$)\]}}]|\Z)(?!\s?%))"
)
_DIGITS_AFTER_COMMA = compile_lazily(r",([0-9]{1,20})")
_ONE_CARD_WORD = compile_lazily(r"10|[2-9tjqka]|\$\w++|[*?]++|any", re.IGNORECASE)
_REPEATED_RANK = compile_lazily(r"([2-9tjqka]).*\1", re.IGNORECASE)

# A suffix may be attached (AAKKds), follow a space (AA ds), or be a whole term (ds or ds@50).
_ATTACHED_SUFFIX = compile_lazily(r"(.*[^-])(ds|ss|r)", re.IGNORECASE)
_SPACED_SUFFIX = compile_lazily(r"[^\S\r\n]++(ds|ss|r)(?![^\s,;:@!&)\]}])", re.IGNORECASE)
_BARE_SUFFIX = compile_lazily(rf"(ds|ss|r)(?:\s*+@\s*+{NUMBER}\s?%?)?", re.IGNORECASE)
# The unambiguous spelling and the meaning of each suffix: first as a suffix, and then as cards.
_SUFFIX_MEANINGS = {
    "ds": {"$ds": "double-suited", "*d*s": "a diamond and a spade"},
    "ss": {"$ss": "single-suited", "*s*s": "two spades"},
    "r": {"wxyz": "four different suits", "*": "any card"},
}

# The program MonkerSolver writes ranks of one suit in brackets, as in (AK)QJ.
_SUIT_BRACKETS = compile_lazily(
    r"\s*+(\(\s*+([0-9tjqkax*]{2,12})\s*+\))(?!\s*+[!&:$])", re.IGNORECASE
)
_SUIT_BRACKETS_ERROR = (
    "MonkerSolver's suit brackets are only for its files, which Range.from_file reads: write AxKx, "
    "$ds or $ss"
)


def _build_complex_word_regex(card_regex: str) -> re.Pattern[str]:
    """Return the regex for a word that contains punctuation at which a simple word would end.

    Such a word is a macro for a whole hand, or contains braces or a match of `card_regex`.
    """
    braced_cards = rf"\{{(?!(?i:any|random)\}})(?:(?!\+){WORD_CHARACTER}|{card_regex})++\}}"
    tail = rf"(?:{WORD_CHARACTER}|{card_regex}|{braced_cards})*+"
    return compile_lazily(
        rf"(?![01]?\.|[01][\[{{])(?:{HAND_MACRO}(?!{WORD_CHARACTER})"
        rf"|{WORD_CHARACTER}*+(?:{card_regex}|{braced_cards}){tail}(?:-{tail})?)"
    )


# Card lists, such as [A,K], take most of the time to compile, so other texts use a smaller regex.
_WORD_WITH_LISTS = _build_complex_word_regex(f"{CARD_LIST}|{CARD_MACRO}")
_WORD_WITHOUT_LISTS = _build_complex_word_regex(CARD_MACRO)


def _has_repeated_rank(word: str) -> bool:
    return bool(_REPEATED_RANK.search(word.replace("10", "T")))


def _count_suitless_cards(node: Any) -> int:
    """Return the card count of `node` if it is a pattern that names no suit, and otherwise 0."""
    if isinstance(node, PatternMatcher) and all(
        card.suit_mask == ANY_SUIT and not card.suit_variable for card in node.constraints
    ):
        return len(node.constraints)
    return 0


def _extract_named_cards(leaf: Any) -> bytes:
    """Return the cards of `leaf` if it is a pattern of only named cards, and otherwise b""."""
    if not isinstance(leaf, PatternMatcher) or len(leaf.alternatives) > 1:
        return b""
    cards = bytes(
        make_card(rank_mask.bit_length() - 1, suit_mask.bit_length() - 1)
        for rank_mask, suit_mask, *_ in leaf.constraints
        if rank_mask.bit_count() == suit_mask.bit_count() == 1
    )
    return cards if len(cards) == len(leaf.constraints) else b""


class PatternParser(RangeParser):
    """Parses `text` once. It adds the colon operator, suffixes and pat classes to the grammar."""

    def __init__(self, text: str, game: Game, board: bytes = b"") -> None:
        super().__init__(text, game, board)
        self.complex_word_regex = _WORD_WITH_LISTS if "[" in text else _WORD_WITHOUT_LISTS
        self.has_fixed_hand_size = not has_partial_hand_ranges(game)
        """It is false in stud and draw, where a range may describe only some of a hand's cards."""
        self.hand_size = game.hand if self.has_fixed_hand_size else 0
        """The cards in each hand of the range. If not fixed, it is 0 until the first pattern."""
        self.pattern_count = 0
        self.has_operators = False
        self.pending_operator: str | None = None
        """The operator whose right operand is about to be parsed."""

    # The whole text.

    def parse_text(self) -> Chain:
        """Return the tree of the whole text. Raise for up-cards, or for other tools' brackets."""
        text = self.text
        if not self.has_fixed_hand_size:
            if "|" in text:
                self.raise_error(
                    "a range has no up-cards; give them in a seat, after a |", text.index("|")
                )
            if _BRACKETED_DOWN_CARDS.match(text):
                self.raise_error("down cards go before a |, with up-cards named in full: A2|3c")
        match = _SUIT_BRACKETS.match(text)
        if match and not _has_repeated_rank(match[2]):
            has_trailing_text = bool(text[match.end() :].strip())
            suggestions = {} if has_trailing_text else {match[2]: "any suits"}
            self.raise_error(_SUIT_BRACKETS_ERROR, match.start(1), suggestions)
        tree = super().parse_text()
        has_brackets = "(" in text or "[" in text
        # In stud and draw, "A,2,3" may mean the three-card hand A23, or one card from [A,2,3].
        if self.hand_size == 1 and not has_brackets and (match := _CARD_SEPARATOR.search(text)):
            suggestions = {
                _CARD_SEPARATOR.sub("", text).strip(): "all those cards",
                f"[{text.strip().replace(';', ',')}]": "one of them",
            }
            self.raise_error(
                "these could be the cards of one hand, or choices for one card",
                match.start(),
                suggestions,
            )
        return tree

    def validate_tree(self, tree: Chain) -> None:
        if self.has_fixed_hand_size and not self.has_operators:
            self.validate_hand_list(tree)
        super().validate_tree(tree)

    def validate_hand_list(self, tree: Chain) -> None:
        """Raise if `tree` has only named cards, and one of its terms is not a complete hand."""
        hands = list(map(_extract_named_cards, iterate_leaves(tree)))
        short_hands = [hand for hand in hands if len(hand) < self.hand_size]
        if not short_hands or not all(hands):
            return
        pad_hand = partial(format_padded_hand, size=self.hand_size)
        suggestions = {pad_hand(b"".join(hands)): "the hands with all those cards"}
        if len(hands) > 1:
            suggestions[",".join(map(pad_hand, hands))] = "the hands that match any one term"
        self.raise_error(
            f"{format_cards(short_hands[0])} has {format_count(len(short_hands[0]), 'card')}, but "
            f"a hand of {self.game.name} has {self.hand_size}, with * for each unnamed card",
            0,
            suggestions,
        )

    def build_form(self, tree: Chain) -> Form:
        if not self.hand_size and self.pattern_count:
            raise PokerError(
                f"the range must say how many cards it holds, as in ***:{self.text.strip()}"
            )
        return build_form(tree, self.hand_size or self.game.hand, self.game.deck_mask)

    def has_hands(self, intersection: Chain) -> bool:
        return not self.hand_size or has_hands(intersection, self.hand_size, self.game.deck_mask)

    def record_intersection(self, intersection: Chain, start: int) -> None:
        """Skip the emptiness check for (a)&(b), which `str(Range)` writes even if it is empty."""
        text = self.text[start : self.position]
        if not (text[0] == "(" and text[-1] == ")" and ")&(" in text):
            super().record_intersection(intersection, start)

    def count_caption_scope(self, terms: list[Term]) -> int:
        """Return the number of leading `terms` among which a percentage may be a caption.

        `str(Range)` writes a union as a,(b). Trailing terms of that form are excluded, so that a
        union such as AA,(2.6%) is read back as two sets of hands, and not as AA and its size.
        """
        count = len(terms)
        while count > 1 and self.text.startswith(",(", terms[count - 1].start - 1):
            count -= 1
        return count

    # Leaves.

    def register_pattern(self, name: str, card_count: int = 0) -> None:
        """Count the pattern `name`, and raise if there are more than `MAX_PATTERNS`.

        In stud and draw, the first nonzero `card_count` sets `hand_size`, and the rest must match.
        """
        self.pattern_count += 1
        if self.pattern_count > MAX_PATTERNS:
            raise PokerError(
                f"a range of {self.game.name} may have at most {MAX_PATTERNS} patterns"
            )
        if card_count and not self.has_fixed_hand_size:
            self.hand_size = self.hand_size or card_count
            if card_count != self.hand_size:
                raise PokerError(
                    f"{name} has {format_count(card_count, 'card')}, and the patterns before it "
                    f"have {self.hand_size}; pad the shorter patterns with * to an equal length"
                )

    def build_leaf(self, word: str | Percent, start: int) -> Any:
        """Return the matcher for `word`: a pattern, a macro, "any", "random" or a percentage."""
        if isinstance(word, str) and word.lower() not in ("any", "random"):
            matcher = parse_matcher(self.game, word)
            card_count = len(matcher.constraints) if isinstance(matcher, PatternMatcher) else 0
            self.register_pattern(word, card_count)
            return matcher
        self.register_pattern(str(word))
        reject_jokers(self.game)
        if isinstance(word, str):
            return PatternMatcher([[CardConstraint()]])
        if self.read_percent:
            return self.read_percent(word)
        # This raises for a game with no ordering, while the position in the text is known.
        get_ordering_name(self.game)
        return PercentMatcher(word, self.game)

    def build_hit_class_leaf(self, name: str, board: bytes) -> Any:
        """Return the matcher for the class @`name`, which in stud and draw must be a pat class."""
        if self.has_fixed_hand_size:
            self.register_pattern(name)
            return super().build_hit_class_leaf(name, board)
        game = self.game
        rankings = (part.hand_ranking for part in game.parts)
        low_ranking = next((ranking for ranking in rankings if ranking and ranking.is_low), None)
        match = _PAT_CLASS.fullmatch(name)
        if not (match and low_ranking):
            raise PokerError("the only class in stud and draw is a made low, such as @pat8")
        self.board_positions.clear()  # A pat class does not depend on the board.
        self.register_pattern(f"@{name}", low_ranking.size)
        reject_jokers(game)
        min_strength = find_min_strength(low_ranking, match[1])
        return PatLowMatcher(
            HandEvaluator(low_ranking, game.wilds, game.deck_mask, min_strength=min_strength)
        )

    # The suffixes ds, ss and r.

    def is_complete_suitless_pattern(self, node: Any) -> bool:
        """Return whether `node` describes every card of the hand and names no suit."""
        return _count_suitless_cards(node) == self.hand_size

    def parse_operand(self, depth: int) -> Any:
        """Parse an operand, and any suffix that follows it after a space, as in "AA ds"."""
        start = self.position
        is_excluded = self.pending_operator in ("!", "!-")
        self.pending_operator = None
        node = super().parse_operand(depth)
        if not (self.has_fixed_hand_size and _count_suitless_cards(node)):
            return node
        if not (match := self.take_token(_SPACED_SUFFIX)):
            return node
        if is_excluded and not self.is_complete_suitless_pattern(node):
            self.raise_error(
                f"{match[1]} may qualify both sides of the ! or only the right; write brackets, "
                "as in (AA!AAA):$ds or AA!(AAA:$ds)",
                match.start(),
            )
        return self.apply_suffix(node, match[1], start)

    def parse_leaf(self, word: str | Percent, start: int) -> Any:
        """Return the node for `word`, which may be a whole hand and a suffix, as in AAKKds."""
        if (
            self.has_fixed_hand_size
            and isinstance(word, str)
            and (match := _ATTACHED_SUFFIX.fullmatch(word))
        ):
            try:
                has_suffix = self.is_complete_suitless_pattern(parse_pattern(self.game, match[1]))
            except PokerError:
                has_suffix = False
            if has_suffix:
                return self.apply_suffix(super().parse_leaf(match[1], start), match[2], start)
        return super().parse_leaf(word, start)

    def apply_suffix(self, pattern: PatternMatcher, suffix: str, start: int) -> Chain:
        """Return the intersection of `pattern` with the suits that `suffix` describes."""
        if suffix.lower() != "r":
            intersection = append_operand(pattern, "&", MacroMatcher("$" + suffix, self.game))
        elif self.hand_size == 4:
            intersection = append_operand(pattern, "&", parse_pattern(self.game, "wxyz"))
        else:
            self.raise_error("r is a rainbow of four cards; write &wxyz for all four suits", start)
        self.record_intersection(intersection, start)
        return intersection

    def resolve_spaced_dash(self, span: str, match: re.Match[str]) -> str | None:
        """Return the open span in text such as "JT98- ds", or None if no suffix follows it."""
        return (
            match[1]
            if self.has_fixed_hand_size and _SPACED_SUFFIX.match(self.text, match.end(1))
            else None
        )

    def is_ambiguous_suffix(self, term: Term, neighbours: list[Term]) -> bool:
        """Return whether `term` is ds, ss or r, and may be a suffix of `neighbours`.

        The program ProPokerTools writes two spades as ss, so that word is ambiguous only beside a
        complete pattern without suits. A word in brackets never matches, because `str(Range)`
        writes operands that way.
        """
        if not (self.has_fixed_hand_size and (match := _BARE_SUFFIX.fullmatch(term.text))):
            return False
        leaves = (leaf for neighbour in neighbours for leaf in iterate_leaves(neighbour.node))
        return match[1].lower() != "ss" or any(map(self.is_complete_suitless_pattern, leaves))

    def validate_operands(self, operands: list[Term]) -> None:
        for operand in operands:
            if self.is_ambiguous_suffix(operand, operands):
                prefix = self.text[operands[0].start : operand.start]
                self.reject_suffix(operand, before_suffix=prefix, before_cards=prefix)

    def validate_union(self, left: Term, right: Term) -> None:
        if self.is_ambiguous_suffix(right, [left]):
            hands = abbreviate_hands(left.text)
            self.reject_suffix(right, before_suffix=f"{hands}:", before_cards=f"{hands},")

    def reject_suffix(self, term: Term, *, before_suffix: str, before_cards: str) -> NoReturn:
        """Raise for the ambiguous `term`, and suggest how to write it as a suffix and as cards.

        The first suggestion starts with the text `before_suffix`, and the second `before_cards`.
        """
        suffix = "r" if term.text[0] in "rR" else term.text[:2].lower()
        remainder = self.text[term.start + len(suffix) : self.position]
        meanings = _SUFFIX_MEANINGS[suffix].items()
        description = " or ".join(f"{meaning} ({spelling})" for spelling, meaning in meanings)
        suggestions = {
            prefix + spelling + remainder: meaning
            for prefix, (spelling, meaning) in zip((before_suffix, before_cards), meanings)
        }
        self.raise_error(f"{suffix} could mean {description}", term.start, suggestions)

    # Spaces, colons and brackets.

    def may_be_partial_pattern(self, leaf: Any) -> bool:
        """Return whether `leaf` may be part of the pattern beside it, and not a term of its own.

        That holds for a macro, one card, a pattern without ranks, and too few named cards.
        """
        if not isinstance(leaf, PatternMatcher):
            return isinstance(leaf, MacroMatcher)
        cards = leaf.constraints
        if len(cards) == 1 or all(card.rank_mask == ANY_RANK for card in cards):
            return True
        return len(_extract_named_cards(leaf)) not in (0, self.hand_size)

    def validate_spacing(self, left: Term, right: Term) -> None:
        """Raise if the space between `left` and `right` may be inside one pattern, as in "AA K"."""
        if right.separator and (
            all(map(self.may_be_partial_pattern, iterate_leaves(left.node)))
            or self.may_be_partial_pattern(next(iterate_leaves(right.node), None))
            or right.text[0] == "$"
        ):
            self.raise_error(
                "a space between these terms is ambiguous; write one pattern without spaces, as in "
                "AKQJ, a colon for the hands in both, as in AAKK:$ds, or a comma for either",
                right.start,
            )

    def parse_operator(self, chain_start: int) -> str | None:
        """Return the next operator, or None. A colon, or the $ in AA$ds, is returned as &."""
        if match := self.peek_token(_NUMBER_AFTER_COLON):
            self.reject_colon(abbreviate_hands(self.text[chain_start : self.position]), match)
        if not (match := self.take_token(_OPERATOR)):
            return None
        self.has_operators = True
        self.pending_operator = "&" if match[1] in (":", None) else match[1]
        return self.pending_operator

    def reject_colon(self, hands: str, match: re.Match[str]) -> NoReturn:
        """Raise for `match`, a colon and a number after `hands`, which may be meant as a weight."""
        number = match[1]
        percent_sign = "%" if match[2] else ""
        if number == "0" and (decimals := _DIGITS_AFTER_COMMA.match(self.text, match.end())):
            number = f"0.{decimals[1]}"
        percent = float(number)
        if not percent_sign and percent < MIN_AMBIGUOUS_WEIGHT:
            percent *= 100
        self.raise_error(
            "here a colon means intersection, so a number after it is ambiguous",
            suggestions={
                f"{hands}@{percent:.10g}": "a weight",
                f"{hands}&{number}{percent_sign}": "an intersection",
            },
        )

    def parse_group(self, group_start: re.Match[str], depth: int) -> Scaled:
        """Parse a bracketed list, and raise if its brackets may have been meant to denote suits."""
        number, percent_sign, opener = group_start.groups()
        if number and not percent_sign and re.fullmatch("[2-9]+", number):  # As in 22(KQ).
            self.raise_error(_SUIT_BRACKETS_ERROR, group_start.start())
        node = super().parse_group(group_start, depth)
        if opener != "[":
            return node
        # Other tools read [AK] as suited, and [A K] may be one card from a list.
        content = self.text[group_start.end() : self.position - 1]
        words = re.findall(r"[^\s,;]+", content)
        may_be_suited = (
            len(words) == 1 and not _has_repeated_rank(words[0]) and words[0][-1] not in "+-"
        )
        may_be_card_list = any(map(_ONE_CARD_WORD.fullmatch, words))
        if (may_be_suited or may_be_card_list) and not try_parse_text(content):
            self.raise_error(
                "square brackets hold one card from a list, as in [A,K] or [A-Q]; for suits, write "
                "AxKx, $ds or $ss",
                group_start.start(),
            )
        return node

    def reject_next_character(self) -> NoReturn:
        """Raise for the unexpected character at `position`, with a hint if it is at a bracket."""
        if self.text[self.position] == "(" or self.text[self.position - 1] == ")":
            self.raise_error(_SUIT_BRACKETS_ERROR)
        super().reject_next_character()
