"""`RiverEvaluator`: the values of every combo at a solver's terminal nodes."""

__lazy_modules__ = ["pokereval.execution.outputs", "pokereval.ranges.weight_arrays"]

from importlib import import_module
from typing import Any

import numpy as np

from ...cards import CardsLike, make_mask
from ...cards.combos import COMBO_COUNT, Array
from ...containers import is_masked_array
from ...errors import PokerError, format_count, format_value, prefix_errors
from ...execution.outputs import prepare_outputs
from ...games import GameLike
from ...games.board import read_face_up_cards
from ...hands.batches import read_row
from ...hands.card_arrays import card_text
from ...hands.sequences import convert_to_array
from ...kernels.exact.river import BUCKET_TABLE_SHAPE, build_bucket_table, evaluate_river_node
from ...kernels.pair_tables import get_pair_tables
from ...ranges.weight_arrays import align_weights, is_labelled
from .matchups import COMBOS, find_live_combos, read_two_card_game

_FLOAT64 = np.dtype(np.float64)
_ROW_SHAPE = (COMBO_COUNT,)


def _is_kernel_row(array: Any) -> bool:
    """Return whether `array` is a row of combos that a kernel can read and write as it is."""
    return (
        type(array) is np.ndarray
        and array.dtype is _FLOAT64
        and array.shape == _ROW_SHAPE
        and array.flags.carray
    )


def _read_reach(reach: Any) -> Array:
    """Return `reach` as a numeric array of one or two dimensions, with a column for each combo."""
    requirement = "reach must be 1,326 weights, or rows of those"
    try:
        if type(reach) is not np.ndarray and (is_labelled(reach) or is_masked_array(reach)):
            with prefix_errors("reach"):
                reach = align_weights(reach)
        weights = convert_to_array(reach, "reach")
    except PokerError:
        raise
    except TypeError, ValueError, OverflowError:
        raise PokerError(f"{requirement}, not {format_value(reach)}") from None
    if weights.dtype.kind not in "fiub":
        raise PokerError(f"{requirement}, not {format_value(reach)}")
    if weights.ndim not in (1, 2) or weights.shape[-1] != COMBO_COUNT:
        raise PokerError(f"{requirement}, not the shape {weights.shape}")
    return weights


class RiverEvaluator:
    """The value of each of `COMBOS` on a complete `board`, against the opponent's weights.

    It is immutable, so threads may share it. A function that numba compiles can take it too.

    >>> evaluator = pe.RiverEvaluator("2h7h9cTs3d")
    >>> reach = pe.Range("KK,99").weights
    >>> evaluator.evaluate_showdown(reach)[-1].item(), evaluator.evaluate_fold(reach)[-1].item()
    (3.0, 9.0)
    """

    def __init__(self, board: CardsLike, game: GameLike = "holdem") -> None:
        game = read_two_card_game(game, "RiverEvaluator")
        cards = board if isinstance(board, str) else read_row(board, "the board")
        self._board = read_face_up_cards(game, cards)
        self._game = game
        if len(self._board) != game.board:
            raise PokerError(
                f"the board has {format_count(len(self._board), 'card')}, but RiverEvaluator needs "
                f"{game.board}"
            )
        self._bucket_table = np.zeros(BUCKET_TABLE_SHAPE, np.uint16)
        tables = get_pair_tables(game)
        board_mask = make_mask(self._board)
        build_bucket_table(tables, board_mask, game.deck_mask, COMBOS, self._bucket_table)

    def __repr__(self) -> str:
        return f"RiverEvaluator({card_text(list(self._board))!r}, game={self._game.name!r})"

    @property
    def _numba_type_(self) -> Any:
        """The type of this argument, which numba may read before the caller has imported `jit`."""
        return import_module("pokereval.jit").RIVER_EVALUATOR_TYPE

    def evaluate_showdown(self, reach: Any, out: Any = None) -> Array:
        """Return, for each combo, the weight in `reach` that it beats less that which beats it."""
        return self._evaluate_node(reach, False, out)

    def evaluate_fold(self, reach: Any, out: Any = None) -> Array:
        """Return, for each combo, the weight in `reach` that it does not block."""
        return self._evaluate_node(reach, True, out)

    def _evaluate_node(self, reach: Any, is_fold: bool, out: Any, label: str = "reach") -> Array:
        if not _is_kernel_row(reach):
            reach = _read_reach(reach)
            if reach.ndim == 2:
                return self._evaluate_rows(reach, is_fold, out)
            reach = reach.astype(_FLOAT64)
        values: Array = out if out is not None and _is_kernel_row(out) else np.empty(COMBO_COUNT)
        if not evaluate_river_node(self._bucket_table, reach, is_fold, values):
            raise self._make_weight_error(reach, label)
        if out is None or out is values:
            return values
        # Validation is fastest for the dtype that it is given, and `out` is most likely float32.
        (output,) = prepare_outputs([_ROW_SHAPE], np.float32, out)
        output[:] = values
        return output

    def _evaluate_rows(self, reaches: Array, is_fold: bool, out: Any) -> Array:
        (output,) = prepare_outputs([reaches.shape], _FLOAT64, out)
        if np.may_share_memory(reaches, output):
            reaches = reaches.copy()
        for index, (reach, values) in enumerate(zip(reaches, output)):
            self._evaluate_node(reach, is_fold, values, f"row {index} of reach")
        return output

    def _make_weight_error(self, weights: Array, label: str) -> PokerError:
        """Return the error for `weights`, whose sum over the unblocked combos is not finite."""
        is_live = find_live_combos(self._game, make_mask(self._board))
        combo = np.where(is_live, abs(weights), 0).argmax()
        return PokerError(
            f"{label} has the weight {weights[combo]} for combo {combo}; the weights and their sum "
            "must be finite and under 1e307"
        )
