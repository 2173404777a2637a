"""The strength of one hand.

A Python frame costs more than an evaluation, so `evaluate` is a C function. It answers a call
itself if it has a cached plan for it and the cards are valid, and passes any other call to
`_evaluate`. A *plan* is the C struct of the rules for evaluating a hand, `PePlan` in csrc/api.h.
"""

# A plain hand needs none of these, which take twice as long to import as Python takes to start.
__lazy_modules__ = [
    "pokereval.cards",
    "pokereval.games",
    "pokereval.games.board",
    "pokereval.hands.holding",
]

from .._native import ffi, lib
from ..cards import UNKNOWN, CardsLike
from ..games import GameLike, WildLike
from ..games.board import get_face_up_cards
from .holding import can_cache, read_holding

TYPE_CHECKING = False  # This avoids importing typing.

_PLAN_CACHE: dict[tuple[object, ...], bytes] = {}
"""Validated rules by (game, ranking, wild, hole count, board count), which csrc/python.c reads."""


def _evaluate(
    cards: CardsLike,
    board: CardsLike = None,
    *,
    game: GameLike | None = None,
    ranking: str | None = None,
    wild: WildLike = None,
) -> int:
    """Return the strength of the best hand in `cards` and `board`.

    The greater strength wins, in lows too, and 0 does not qualify. A `board` without a `game` means
    hold'em. A game's first ranking applies, unless `ranking` names another.

    >>> pe.evaluate("AsKs", board="QsJsTs") > pe.evaluate("AhAdAc2c2d")
    True
    """
    options = game, ranking, wild
    evaluator, hole_cards, parsed_board = read_holding(cards, board, *options)
    # C knows only the number of board cards, and not their positions in a layout.
    needs_positions = evaluator.is_layout and UNKNOWN in parsed_board
    if not needs_positions and can_cache(_PLAN_CACHE, *options):
        board_count = len(get_face_up_cards(parsed_board))
        _PLAN_CACHE[*options, len(hole_cards), board_count] = bytes(ffi.buffer(evaluator.plan))
    return evaluator.evaluate_hand(hole_cards, parsed_board)


_evaluate.__qualname__ = "evaluate"  # This name appears in a TypeError for wrong arguments.

if TYPE_CHECKING:
    evaluate = _evaluate
else:
    _SIGNATURE = "evaluate(cards, board=None, *, game=None, ranking=None, wild=None)\n--\n\n"
    lib.pe_export(__name__.encode(), b"evaluate", f"{_SIGNATURE}{_evaluate.__doc__}".encode())
