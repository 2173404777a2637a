"""Parsing of one player's cards and a board, for `evaluate`, `best_hand` and `classify`.

A *holding* is a player's hole cards together with the board. A *bar* is the "|" (or "/") that
separates the down cards from the up-cards in the text of a stud hand, as in "AsKs|Qd".
"""

import re
from collections.abc import Sized

from ..cards import (
    UNKNOWN,
    UNKNOWN_BYTE,
    CardsLike,
    parse_cards,
    parse_known_cards,
    read_cards,
    remove_cards,
    validate_cards,
)
from ..games import Game, GameLike, WildLike
from ..games.board import count_positions, materialize_board, read_board
from .evaluator import HandEvaluator, get_evaluator

_SHAPE_CACHE: dict[tuple[object, ...], tuple[HandEvaluator, bytes]] = {}
"""The evaluator and the face-down cards, by validated options and card counts."""
_MAX_CACHE_SIZE = 2_000


def can_cache(cache: Sized, *options: object) -> bool:
    """Return whether `cache` has room, and each of `options` is None or a name.

    Text with a dot may name a mutable file.
    """
    return len(cache) < _MAX_CACHE_SIZE and all(
        option is None or (type(option) is str and "." not in option) for option in options
    )


def has_bars(game: Game | None) -> bool:
    """Return whether a hand in `game` may have a bar between its down cards and its up-cards."""
    return game is None or game.down is not None


def remove_bar(cards: CardsLike) -> CardsLike:
    """Return `cards` without its bar or slash, which does not affect the value of one hand."""
    return re.sub("[|/]", " ", cards, count=1) if isinstance(cards, str) else cards


def parse_hole_cards(
    game: Game | None, cards: CardsLike, label: str = "the hand", allows_unknown: bool = False
) -> bytes:
    """Return the card numbers of one hand. It may contain ?? only if `allows_unknown` is set."""
    parse = parse_cards if allows_unknown else parse_known_cards
    return parse(remove_bar(cards) if has_bars(game) else cards, label)


def read_holding(
    cards: CardsLike,
    board: CardsLike,
    game: GameLike | None,
    ranking: str | None,
    wild: WildLike,
    allows_incomplete: bool = False,
) -> tuple[HandEvaluator, bytes, bytes]:
    """Return the evaluator, the hole cards and the board from `read_board`, all validated.

    `allows_incomplete` permits fewer cards than the ranking plays.
    """
    # Fast path: a call with the same options and card counts has been validated.
    hole_cards = read_cards(cards)
    face_up_cards = read_cards(board)
    cache_key = None
    if hole_cards and face_up_cards is not None:
        known_cards = hole_cards + face_up_cards
        if UNKNOWN not in known_cards:
            cache_key = game, ranking, wild, len(hole_cards), len(face_up_cards), allows_incomplete
            try:
                evaluator, face_down_cards = _SHAPE_CACHE[cache_key]
                if remove_cards(evaluator.deck_mask, known_cards) >= 0:
                    return evaluator, hole_cards, face_up_cards + face_down_cards
            except KeyError, TypeError:  # An unhashable option raises TypeError.
                pass
    board = materialize_board(board)
    evaluator = get_evaluator(game, ranking, wild, count_positions(board))
    groups = [
        ("the hand", parse_hole_cards(evaluator.game, cards)),
        ("the board", read_board(evaluator.game, board) if evaluator.game else b""),
    ]
    hole_cards, parsed_board = validate_cards(groups, evaluator.deck_mask)
    evaluator.validate_card_counts(len(hole_cards), parsed_board, allows_incomplete)
    if cache_key and not evaluator.is_layout and can_cache(_SHAPE_CACHE, game, ranking, wild):
        _SHAPE_CACHE[cache_key] = evaluator, UNKNOWN_BYTE * parsed_board.count(UNKNOWN)
    return evaluator, hole_cards, parsed_board
