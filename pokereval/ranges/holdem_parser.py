"""The parser for two-card ranges. The leaves of its tree are boolean arrays over `COMBOS`.

A *combo* is one of the 1,326 two-card hands. A *connector* has two adjacent ranks, and its *kicker*
is the lower one. A *span* is an interval of hands, such as 55-99; an *open* span, such as 55-, has
one endpoint. A *prefix weight* is a percentage before its hands, as in 50:JJ. A *link* is an
(operator, operand) pair of a `Chain`, in which "," is union and "&" is intersection.
"""

import re
from collections.abc import Container
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..cards.combos import Array
from ..games import Game
from ..regex import compile_lazily
from .expansion import AllHands
from .forms import DenseForm, Form
from .holdem import COMBOS, AmbiguousTermError, match_combos
from .parser import NUMBER, WORD_CHARACTER, RangeParser, Term, abbreviate_hands
from .patterns import CARD_LIST, CARD_MACRO, HAND_MACRO
from .tree import Chain, Percent, Scaled, evaluate_tree, iterate_leaves

_ANY_TWO = compile_lazily(
    r"any[ \xa0-]?(?:two|2(?=[ \xa0]cards))(?:[ \xa0]cards)?\b", re.IGNORECASE
)
# This matches 0, 1, or 2 to 100. A number such as 0.5 is excluded, because it may be a fraction.
_PERCENTAGE = r"(?:100|(?:[1-9][0-9]|[2-9])(?:\.[0-9]++)?|[01])"
_PREFIX_WEIGHT = compile_lazily(rf"({_PERCENTAGE})\s*+:\s*+")
# A number and a colon that cannot be a hand before its weight: 66:AKo and 50:44, but not 83:44.
_UNAMBIGUOUS_PREFIX_WEIGHT = compile_lazily(
    rf"(?<![^\s,;(\[{{])(?:{_PERCENTAGE}\s*+:\s*+(?!{NUMBER}(?![\w+-]))"
    rf"|(?![2-9]{{2}}\s*+:){_PERCENTAGE}\s*+:\s*+[2-9]{{2}}(?![\w.%]))"
)
_PREFIX_WEIGHT_WITH_DECIMAL_COMMA = compile_lazily(r"[0-9]{1,2},[0-9](?=\s*+:)")
_WEIGHTS_HEADING = compile_lazily(r"weights\s*+:", re.IGNORECASE)


class _AmbiguousLeaf(NamedTuple):
    """A term such as 76s+, with the combos of each of its two interpretations."""

    description: str
    """The error text that names the term and both interpretations."""
    kicker_combos: Array
    """The combos if only the kicker varies: 76s- is 76s-72s."""
    connector_combos: Array
    """The combos if both ranks vary together: 76s- is 76s-32s."""


def _compute_weights(node: Any, connector_terms: Container[str] = ()) -> Array:
    """Return the weight of every combo in `node`.

    An ambiguous leaf uses its `kicker_combos`, unless its description is in `connector_terms`.
    """

    def get_combos(leaf: Array | _AmbiguousLeaf) -> Array:
        if not isinstance(leaf, _AmbiguousLeaf):
            return leaf
        return leaf.connector_combos if leaf.description in connector_terms else leaf.kicker_combos

    weights = evaluate_tree(node, get_combos)
    return np.zeros(len(COMBOS)) if weights is None else np.maximum(weights, 0.0)


class HoldemParser(RangeParser):
    """Adds connectors with a + or a -, and Power-Equilab's and PokerCruncher's weight syntax."""

    complex_word_regex = compile_lazily(
        rf"{HAND_MACRO}|{WORD_CHARACTER}*+(?:(?:{CARD_LIST}|{CARD_MACRO}){WORD_CHARACTER}*+)++"
    )
    """Matches a word that contains a macro, which starts with $, or a card list in brackets."""

    def __init__(self, text: str, game: Game, board: bytes = b"") -> None:
        super().__init__(text, game, board)
        has_colon = ":" in self.text
        self.has_prefix_weights = has_colon and bool(_UNAMBIGUOUS_PREFIX_WEIGHT.search(self.text))
        """Power-Equilab's dialect, in which a percentage such as "50:" holds until the next."""
        self.prefix_percent = "100"
        """The prefix weight that applies to the next item of the current list."""
        self.has_weights_section = has_colon and "weights" in self.text.lower()
        """PokerCruncher's dialect, in which "Weights:" follows the hands."""
        self.weights_section_start: int | None = None
        self.ambiguous_terms: dict[str, int] = {}
        """The position of each `_AmbiguousLeaf`, by its description."""

    def build_leaf(self, word: str | Percent, start: int) -> Array | _AmbiguousLeaf:
        if self.read_percent and isinstance(word, Percent):
            return np.asarray(self.read_percent(word).match_hands(AllHands(2)), bool)
        try:
            return match_combos(self.game, word)
        except AmbiguousTermError as error:
            self.ambiguous_terms.setdefault(str(error), start)
            combos = (match_combos(self.game, span) for span in error.spans)
            return _AmbiguousLeaf(str(error), *combos)

    def build_hit_class_leaf(self, name: str, board: bytes) -> Any:
        """Return the combos that make the hand class `name`, such as "set", on `board`."""
        return super().build_hit_class_leaf(name, board).match_hands(AllHands(2))

    def build_form(self, tree: Chain) -> Form:
        """Return `tree` as a `DenseForm`, which stores a weight for each combo."""
        return DenseForm(2, _compute_weights(tree))

    def has_hands(self, intersection: Chain) -> bool:
        links = intersection.links
        if all(operator in ",&" and type(node) is np.ndarray for operator, node in links):
            # This is the common case, and it is faster without weights.
            return bool(np.count_nonzero(reduce(np.logical_and, iterate_leaves(intersection))))
        return bool(_compute_weights(intersection).any())

    def validate_tree(self, tree: Chain) -> None:
        if self.ambiguous_terms:
            self.validate_ambiguous_terms(tree)
        if self.weights_section_start is not None:
            self.validate_weights_section(tree)
        super().validate_tree(tree)

    def validate_ambiguous_terms(self, tree: Chain) -> None:
        """Raise if the weights of `tree` depend on how terms such as 76s+ are read."""
        weights = _compute_weights(tree)

        def changes_weights(*terms: str) -> bool:
            return not np.array_equal(_compute_weights(tree, terms), weights)

        terms = list(filter(changes_weights, self.ambiguous_terms))
        if not terms and changes_weights(*self.ambiguous_terms):
            terms = list(self.ambiguous_terms)
        if terms:
            self.raise_error(
                f"tools disagree on a connector with a + or a -: {'; '.join(terms)}; write the "
                "form that you mean",
                self.ambiguous_terms[terms[0]],
            )

    def validate_weights_section(self, tree: Chain) -> None:
        """Raise unless the terms after "Weights:" only give weights to hands listed earlier."""
        *hand_links, (_, section) = tree.links
        is_unlisted = _compute_weights(Chain(hand_links)) == 0
        has_weights = all(isinstance(node, Scaled) for _, node in section.links)
        if not has_weights or _compute_weights(section)[is_unlisted].any():
            self.raise_error(
                'each term after "Weights:" must give a weight to hands that are listed before it, '
                'as in "AJs+; Weights: AQs:50%"',
                self.weights_section_start,
            )

    def parse_list(self, depth: int) -> Chain:
        outer_percent = self.prefix_percent
        self.prefix_percent = "100"
        tree = super().parse_list(depth)
        self.prefix_percent = outer_percent
        return tree

    def parse_item(self, depth: int) -> Any:
        start = self.position
        if self.has_weights_section and depth == 0 and self.take_token(_WEIGHTS_HEADING):
            self.weights_section_start = start
            return self.parse_list(depth + 1)
        if not self.has_prefix_weights:
            return super().parse_item(depth)
        if match := self.peek_token(_PREFIX_WEIGHT_WITH_DECIMAL_COMMA):
            self.reject_decimal_comma(match[0])
        if match := self.take_token(_PREFIX_WEIGHT):
            self.prefix_percent = match[1]
        return Scaled(super().parse_item(depth), float(self.prefix_percent) / 100)

    def apply_weight(
        self, node: Any, number: str, sign: str, position: int, hands: str = "(...)"
    ) -> Scaled:
        """Return `node` scaled by a suffix weight, whose `sign` is ":", "@" or "%"."""
        if self.has_prefix_weights:
            self.raise_error(
                "weights such as 50:JJ and JJ:0.5 cannot be mixed; use one form", position
            )
        return super().apply_weight(node, number, sign, position, hands)

    def resolve_term(self, term: Term) -> Any:
        if self.has_prefix_weights and isinstance(term.node, Percent):
            self.raise_error(
                "among weights such as 50:JJ, write the best hands as in 100:15%", term.start
            )
        return super().resolve_term(term)

    def validate_spacing(self, left: Term, right: Term) -> None:
        if left.text.lower() == "any":
            hands = abbreviate_hands(right.text)
            suggestions = {hands: "those hands alone", f"any, {hands}": "every hand"}
            self.raise_error("any by itself is every hand", left.start, suggestions)

    def parse_word(self) -> str:
        return "any" if self.take_token(_ANY_TWO) else super().parse_word()

    def resolve_spaced_dash(self, span: str, match: re.Match[str]) -> str | None:
        """Return `span` ("55-99") or `match[1]` ("55-") for "55- 99", or None if ambiguous."""
        open_span, next_word = match.groups()
        if not self.can_parse(open_span):
            return span
        if not self.can_parse(span):  # 55- AKs
            return str(open_span)
        if not self.can_parse(next_word):
            return span
        # In QQ- TT the second term would add no hands, so that is a span.
        open_weights, next_weights = (
            _compute_weights(self.build_leaf(word, match.start())) for word in match.groups()
        )
        return None if (next_weights > open_weights).any() else span
