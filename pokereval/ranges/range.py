"""`Range`, a weighted set of starting hands."""

__lazy_modules__ = [
    "pokereval.plots",
    "pokereval.ranges",
    "pokereval.ranges.hand_weights",
    "pokereval.ranges.orderings",
    "pokereval.ranges.range_files",
    "pokereval.ranges.weight_arrays",
]

from collections.abc import Iterator, Mapping
from math import comb
from typing import Any

import numpy as np

from ..cards import (
    FULL_DECK,
    JOKER,
    UNKNOWN,
    CardsLike,
    format_cards,
    has_bit,
    parse_cards,
    try_parse_text,
    validate_cards,
)
from ..cards.combos import Array, list_all_masks
from ..display import build_frame, truncate_text
from ..errors import PokerError, format_count, format_value, is_blank, prefix_errors, validate_float
from ..games import Game, GameLike, format_game_name, get_game
from ..games.board import read_face_up_cards
from ..plots import create_figure
from . import grid, grid_renderer
from .card_lists import has_grid, has_partial_hand_ranges, has_ranges, is_ace_low, join_hand
from .expression import Expression, format_expression
from .forms import DenseForm, Form, build_form, list_distinct_weights
from .hand_weights import HandWeights
from .holdem import COMBOS, parse_simple_range
from .orderings import read_ordering
from .range_files import read_range_file
from .tree import MAX_WEIGHT, Chain, Scaled, format_weight
from .weight_arrays import align_weights

_MAX_FRAME_ROWS = 3_000_000
_MAX_EXPRESSION_DEPTH = 50
_MAX_EXPRESSION_LEAVES = 200


def _validate_weight(value: Any, label: str) -> float:
    return validate_float(value, label, 0, MAX_WEIGHT) + 0.0  # Adding 0.0 turns -0.0 into 0.0.


def _format_mapping(weights: Mapping[Any, Any], game: Game) -> str:
    """Return range text for a mapping from range text or cards to weights."""
    terms = []
    for hands, value in weights.items():
        weight = _validate_weight(value, f"the weight of {format_value(hands)}")
        text = (
            join_hand(hands, game) if isinstance(hands, str) else format_cards(parse_cards(hands))
        )
        terms.append(f"{format_weight(weight)}({text})")
    return ",".join(terms)


def _parse_array(values: Any, game: Game) -> Array:
    """Return a validated copy of the weights `values`, in the order of `COMBOS`."""
    try:
        if is_blank(values):
            raise TypeError
        weights = align_weights(values)
    except PokerError:
        raise
    except TypeError, ValueError, OverflowError:
        raise PokerError(
            f"a range is text, a mapping or an array of weights, not {format_value(values)}"
        ) from None
    if not has_grid(game) or weights.shape != (len(COMBOS),):
        raise PokerError(
            f"an array gives a two-card range, by 1,326 or 13 x 13 weights, not {weights.shape}"
        )
    if not ((weights >= 0) & (weights <= MAX_WEIGHT)).all():
        raise PokerError(f"every weight must be a number from 0 to {MAX_WEIGHT:g}")
    if weights[list_all_masks(2) & ~game.deck_mask != 0].any():
        raise PokerError(f"some of these combos are not in the deck of {game.name}")
    return weights + 0.0  # Adding 0.0 also turns -0.0 into 0.0.


def _parse_text(text: str, game: Game, board: bytes, ordering: Any) -> tuple[Form, Expression]:
    """Return the hands of `text`, and an expression that gives them without the other arguments."""
    has_two_cards = has_grid(game)
    if (
        has_two_cards
        and ordering is None
        and (weights := parse_simple_range(text, game)) is not None
    ):
        return DenseForm(2, weights), Expression(text)
    # The parsers are slow to import, and many programs never need them.
    parser_class: Any
    if has_two_cards:
        from .holdem_parser import HoldemParser as parser_class
    else:
        from .pattern_parser import PatternParser as parser_class
    parser = parser_class(join_hand(text, game), game, board)
    if isinstance(ordering, Range):
        raise PokerError("ordering must be a list of ranges, because one Range has no order")
    if ordering is not None:
        parser.read_percent = read_ordering(ordering, game, lambda spec: Range(spec, game).weights)
    form = parser.build_form(parser.parse_text())
    if ordering is not None:  # Text cannot name an ordering.
        return form, Expression(HandWeights(game.hand, list_all_masks(game.hand), form.weights))
    # A two-card range prints its weights, so its text changes only to record the board.
    if not has_two_cards or parser.board_positions:
        text = parser.normalize_text()
    return form, Expression(text)


def _build_listed_form(hands: HandWeights, game: Game) -> Form:
    if hands.size > game.hand or (hands.size < game.hand and not has_partial_hand_ranges(game)):
        raise PokerError(
            f"its hands have {hands.size} cards, but those of {game.name} have {game.hand}"
        )
    if (hands.masks & ~(game.deck_mask & FULL_DECK)).any():
        raise PokerError(f"some of these combos are not natural cards of the deck of {game.name}")
    return build_form(Chain([(",", hands)]), hands.size, game.deck_mask)


def _parse_spec(
    spec: Any, game: Game, board: bytes, ordering: Any = None
) -> tuple[Form, Expression | None]:
    """Return the form and the expression for the argument `spec` of `Range`."""
    if isinstance(spec, str):
        return _parse_text(spec, game, board, ordering)
    if isinstance(spec, Mapping):
        return _parse_text(_format_mapping(spec, game), game, board, ordering)
    if ordering is not None:
        raise PokerError("ordering applies to range text, not to hands that are already listed")
    if isinstance(spec, Range):
        spec = spec._convert_to_game(game)
        return spec.form, spec._expression
    if isinstance(spec, HandWeights):
        return _build_listed_form(spec, game), Expression(spec)
    weights = _parse_array(spec, game)
    return DenseForm(2, weights), Expression(weights)


class Range:
    """Hands with weights: from text, a mapping of text to weight, or an array.

    The game is hold'em unless `game` is given, or `spec` is a Range. A Range with another game is
    what its text means in that game. A range may be empty. With a `board`, it has only the hands
    that the board does not block, and its text may name hit classes such as @top-pair. A percentage
    follows `ordering`, which is "heads-up" or a list of classes with the best first.

    `a | b` has the hands of both, with b's weights where they overlap; `a & b` has the lesser
    weight; `a - b` subtracts b's weights, and `a * 0.5` scales a's.

    >>> pe.Range("TT+,AK") - "AA"
    Range('KK-TT,AKs,AKo')
    """

    game: Game
    form: Form
    _expression: Expression | None
    """The operations that built the range, or None if a two-card range has too many to keep."""
    __array_ufunc__ = None  # This makes a NumPy scalar defer to __rmul__.

    def __init__(
        self,
        spec: Any,
        game: GameLike | None = None,
        *,
        board: CardsLike = None,
        ordering: Any = None,
    ) -> None:
        if game is None:
            game = spec.game if isinstance(spec, Range) else "holdem"
        if type(game) is not Game:  # Skipping the call is a fast path.
            game = get_game(game)
        if not has_ranges(game):
            raise PokerError(
                f"{format_game_name(game)} has no ranges; give the cards, with ?? for unseen ones"
            )
        board_cards = b"" if board is None else read_face_up_cards(game, board)
        self.game = game
        self.form, self._expression = _parse_spec(spec, game, board_cards, ordering)
        if board_cards:
            live_hands = self.without(board_cards)
            self.form = live_hands.form
            self._expression = live_hands._expression

    @staticmethod
    def from_file(
        path: Any, game: GameLike | None = None, *, board: CardsLike = None, ordering: Any = None
    ) -> Range:
        """Return the range in a file of range text, or in an Omaha file of MonkerSolver.

        Without `game`, a file that lists Omaha hands is for the Omaha game with that many cards.
        """
        with prefix_errors(f"the file {truncate_text(str(path), 200)}"):
            spec = read_range_file(path)
            if game is None and isinstance(spec, HandWeights):
                game = "omaha" if spec.size == 4 else f"omaha{spec.size}"
            return Range(spec, game, board=board, ordering=ordering)

    @staticmethod
    def parse_for_seat(spec: Any, game: Game, board: bytes) -> Range:
        """Return the range of `spec` on a validated `board`, keeping the hands that it blocks."""
        return _create_range(game, *_parse_spec(spec, game, board))

    def _has_same_meaning(self, game: Game) -> bool:
        """Return whether this range's text is certain to mean the same hands in `game`."""
        source = self.game
        if game is source:
            return True
        if has_partial_hand_ranges(game) or has_partial_hand_ranges(source):
            return game == source
        if game.hand != source.hand or game.deck_mask != source.deck_mask:
            return False
        if game.hand == 2:
            return True
        has_same_ordering = (game.low_part is None) == (source.low_part is None)
        return is_ace_low(game) == is_ace_low(source) and (
            has_same_ordering or "%" not in str(self)
        )

    def _convert_to_game(self, game: Game) -> Range:
        """Return a range with the hands that this range's text means in `game`."""
        if self._has_same_meaning(game):
            return self
        with prefix_errors(f"a range of {self.game.name} does not fit {game.name}"):
            if self._expression is None:
                raise PokerError("its text is no longer known; build it for this game directly")
            return _evaluate_expression(self._expression.root, game)

    @property
    def weights(self) -> Array:
        """Every hand's weight, in colexicographic order of cards: 2d2c, 2h2c, 2h2d, 2s2c..."""
        view = self.form.weights.view()
        view.flags.writeable = False
        return view

    def __len__(self) -> int:
        return self.form.hand_count

    def items(self) -> Iterator[tuple[str, float]]:
        """Yield each hand as text, with its weight."""
        for bases, offsets, weights in self.form.blocks:
            for base in bases:
                hands = np.flip(base + offsets).tolist()
                yield from zip(map(format_cards, hands), weights[::-1].tolist())

    def __iter__(self) -> Iterator[str]:
        return (hand for hand, _ in self.items())

    def weight(self, hand: CardsLike) -> float:
        """Return the weight of `hand`, which is 0 if it is not in the range."""
        (cards,) = validate_cards([("the hand", parse_cards(hand))], self.game.deck_mask)
        if len(cards) != self.form.size or UNKNOWN in cards:
            raise PokerError(
                f"{format_cards(cards)} is not one hand of {format_count(self.form.size, 'card')}"
            )
        return 0.0 if max(cards) >= JOKER else self.form.get_weight(cards)

    def __contains__(self, hands: Any) -> bool:
        """Return whether the range has one hand, or every hand of a range such as "AKs"."""
        if not isinstance(hands, Range):
            cards = try_parse_text(str(hands)) if isinstance(hands, str) else parse_cards(hands)
            if cards is not None and len(cards) == self.form.size and UNKNOWN not in cards:
                return self.weight(cards) > 0
        return not self._parse_operand(hands)._apply_operator("!", self)

    def _parse_operand(self, other: Any) -> Range:
        """Return `other` as a range of this game. A Range must keep its hands in the conversion."""
        if not isinstance(other, Range):
            return Range(other, self.game)
        converted = other._convert_to_game(self.game)
        if converted is not other and converted != other:
            raise PokerError(
                f"ranges of {self.game.name} and {other.game.name} do not combine, as "
                f"{format_value(other)} is other hands in {self.game.name}; build both for one game"
            )
        return converted

    def _apply_operator(self, operator: str, other: Any) -> Range:
        """Return `self operator other`, for one of the operators of `Chain`."""
        other = self._parse_operand(other)
        if other.form.size != self.form.size:
            raise PokerError(
                f"ranges of {self.form.size} and {other.form.size} cards do not combine; fill the "
                "shorter with *"
            )
        expression = None
        if self._expression and other._expression:
            expression = self._limit_expression(
                self._expression.apply_operator(operator, other._expression)
            )
        return _create_range(self.game, self.form.apply_operator(operator, other.form), expression)

    def _limit_expression(self, expression: Expression) -> Expression | None:
        """Return `expression`, or None if it is too large and the range can print its weights."""
        is_too_deep = expression.depth > _MAX_EXPRESSION_DEPTH
        if has_grid(self.game) and (is_too_deep or expression.leaf_count > _MAX_EXPRESSION_LEAVES):
            return None
        if is_too_deep:
            raise PokerError(f"scaling and set operations may nest {_MAX_EXPRESSION_DEPTH} deep")
        return expression

    def union(self, other: Any) -> Range:
        """Return the hands of either range, with the weight from `other` where both have one."""
        return self._apply_operator(",", other)

    def intersection(self, other: Any) -> Range:
        """Return the shared hands, with the lesser weight. A weight of 1 keeps the other one."""
        return self._apply_operator("&", other)

    def difference(self, other: Any) -> Range:
        """Subtract the weights of `other`. If all of those are 1, remove its hands."""
        other = self._parse_operand(other)
        is_unweighted = list_distinct_weights(other.form) <= {1}
        return self._apply_operator("!" if is_unweighted else "!-", other)

    __or__ = union
    __and__ = intersection
    __sub__ = difference

    def __mul__(self, factor: float) -> Range:
        factor = _validate_weight(factor, "the factor of a range")
        form = self.form.scale_weights(factor)
        if factor > 1 and max(list_distinct_weights(form), default=0) > MAX_WEIGHT:
            raise PokerError(f"the factor {factor:g} gives a weight above {MAX_WEIGHT:g}")
        expression = self._expression
        if expression:
            expression = self._limit_expression(expression.scale_weights(factor))
        return _create_range(self.game, form, expression)

    __rmul__ = __mul__

    def without(self, cards: CardsLike) -> Range:
        """Return the hands that hold none of `cards`."""
        dead_cards = bytes(
            card
            for card in parse_cards(cards)
            if card < JOKER and has_bit(self.game.deck_mask, card)
        )
        if not dead_cards:
            return self
        expression = self._expression
        if expression:
            padding = "*" * (self.form.size - 1)
            blocked_hands = ",".join(format_cards([card]) + padding for card in dead_cards)
            expression = expression.apply_operator("!", Expression(blocked_hands))
        return _create_range(self.game, self.form.exclude_cards(dead_cards), expression)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Range)
            and other.form.size == self.form.size
            and self.form.has_same_weights(other.form)
        )

    def __hash__(self) -> int:
        return len(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a two-card range as its weights. Larger hands are smaller as an expression."""
        if has_grid(self.game) or self._expression is None:
            return _create_range, (self.game, DenseForm(2, self.form.weights), self._expression)
        return _evaluate_expression, (self._expression.root, self.game)

    def __str__(self) -> str:
        if has_grid(self.game) or self._expression is None:
            return grid.format_weights(self.form.weights)
        return format_expression(self._expression.root)

    def __repr__(self) -> str:
        game_argument = "" if self.game.name == "holdem" else f", game={self.game.name!r}"
        return f"Range({str(self)!r}{game_argument})"

    @property
    def summary(self) -> str:
        """The number of combos, their total weight and their percentage of all hands, as text."""
        total = self.form.total
        weight_note = f" ({total:,.6g} by weight)" if total != len(self) else ""
        share = total / comb(self.game.deck, self.form.size)
        return f"{format_count(len(self), 'combo')}{weight_note}, {100 * share:.3g}% of hands"

    def _compute_cell_weights(self) -> Array:
        if not has_grid(self.game):
            raise PokerError("only a two-card range has a grid")
        return grid.compute_cell_weights(self.form.weights)

    def grid(self, colour: bool = False) -> str:
        """Return the 13 x 13 grid as text. Suited hands are above the diagonal."""
        weights = self._compute_cell_weights()
        labels = grid.format_cell_labels(weights)
        return grid_renderer.render_text_grid(labels, weights, (0, 1), colour)

    def plot(self) -> Any:
        """Return a matplotlib Figure of the grid, with each class's weight in percent."""
        percents = 100 * self._compute_cell_weights()
        figure = create_figure()
        axes = figure.subplots()
        axes.set_title(self.summary)
        grid_renderer.draw_grid(axes, percents, (0, 100), decimals=0)
        return figure

    def to_frame(self) -> Any:
        """Return a pandas DataFrame of the hands and their weights."""
        if len(self) > _MAX_FRAME_ROWS:
            raise PokerError(
                f"a frame may have at most {_MAX_FRAME_ROWS:,} hands, and this has {len(self):,}"
            )
        weights = dict(self.items())
        return build_frame({"hand": list(weights), "weight": list(weights.values())})

    def _repr_html_(self) -> str:
        from html import escape  # slow to import, and only notebooks need it

        table = ""
        if has_grid(self.game):
            weights = self._compute_cell_weights()
            labels = grid.format_cell_labels(weights)
            table = grid_renderer.render_html_grid(labels, weights, (0, 1))
        return f"{table}<p>{escape(truncate_text(str(self), 400))}: {self.summary}</p>"


def _create_range(game: Game, form: Form, expression: Expression | None) -> Range:
    """Return a Range with these attributes, without parsing or validation."""
    hands = object.__new__(Range)
    hands.game = game
    hands.form = form
    hands._expression = expression
    return hands


def _evaluate_expression(node: Any, game: Game) -> Range:
    """Return the range that `node`, a node of an `Expression`, gives in `game`."""
    if isinstance(node, Scaled):
        return _evaluate_expression(node.node, game) * node.weight
    if not isinstance(node, Chain):
        return Range(node, game)
    hands = _evaluate_expression(node.links[0][1], game)
    for operator, operand in node.links[1:]:
        hands = hands._apply_operator(operator, _evaluate_expression(operand, game))
    return hands
