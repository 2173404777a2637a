"""Hand strength and potential, after Billings, Papp, Schaeffer and Szafron (1998)."""

from functools import partial
from typing import Any

import numpy as np

from ... import costs
from ...cards import parse_cards, unpack_cards, validate_cards
from ...cards.combos import COMBO_COUNT, Array
from ...containers import validate_alignment
from ...errors import PokerError, format_count, prefix_errors
from ...execution.executors import OptionalExecutor
from ...execution.outputs import fill_rows, prepare_outputs, split_rows
from ...execution.runner import Chunk, Progress, read_runner
from ...games import Game, GameLike, format_game_name
from ...hands.arrays import ABSENT, compute_row_masks
from ...hands.batches import is_one_row, read_batch, read_card_rows, restore_row
from ...hands.board_masks import read_board_masks
from ...kernels.exact.hand_potential import AHEAD, BEHIND, TIED, count_transitions
from ...kernels.pair_tables import get_pair_tables
from ...kernels.records import make_contiguous
from .matchups import read_two_card_game
from .weight_parser import read_weights

_CHUNK_SIZE = 1 << 14
_FLOP_SIZE = 3
_TRANSITION_BYTES = 8 * 3 * 3


def _read_hand_masks(game: Game, hands: Any) -> Array:
    """Return the mask of each of the batch `hands`, which must each be two known cards."""
    masks = np.empty(len(hands), np.int64)
    for start in range(0, len(hands), _CHUNK_SIZE):
        rows = read_card_rows(hands, start, start + _CHUNK_SIZE, "hands")
        chunk_masks = masks[start : start + _CHUNK_SIZE] = compute_row_masks(rows) & game.deck_mask
        is_valid = (np.bitwise_count(chunk_masks) == 2) & ((rows != ABSENT).sum(axis=1) == 2)
        if not is_valid.all():
            row = is_valid.argmin()
            with prefix_errors(f"row {start + row}"):
                cards = parse_cards(restore_row(rows[row], hands), "the hand")
                validate_cards([("the hand", cards)], game.deck_mask)
                raise PokerError("the hand must be two known cards")
    return masks


def _validate_states(game: Game, hand_masks: Array, board_masks: Array) -> None:
    """Raise unless each of `board_masks` has a flop, and shares no card with its hand."""
    is_invalid = (np.bitwise_count(board_masks) < _FLOP_SIZE) | (hand_masks & board_masks != 0)
    if is_invalid.any():
        row = is_invalid.argmax()
        hand = unpack_cards(int(hand_masks[row]))
        board = unpack_cards(int(board_masks[row]))
        with prefix_errors(f"row {row}"):
            validate_cards([("the hand", hand), ("the board", board)], game.deck_mask)
            raise PokerError(
                f"the board has {format_count(len(board), 'card')}, but hand potential needs "
                f"{_FLOP_SIZE} or more; before the flop, use equity_batch"
            )


def _solve_chunk(game: Game, chunk: Chunk) -> list[Array]:
    """Return the strength and the two potentials of each row of `chunk`."""
    hand_masks, board_masks, weights = chunk.data
    weights = weights.astype(float, "C")
    # Each row is scaled to a maximum of 1, so that no sum overflows.
    scales = weights.max(axis=1, keepdims=True)
    weights /= np.where(scales > 0, scales, 1)
    ranking = game.parts[0].hand_ranking
    assert ranking is not None
    ranking.build_table()
    transitions = np.zeros((len(hand_masks), 3, 3))
    count_transitions(
        get_pair_tables(game),
        ranking.table_id,
        game.deck_mask,
        make_contiguous(hand_masks),
        make_contiguous(board_masks),
        weights,
        transitions,
    )
    ahead, tied, behind = transitions.transpose(1, 2, 0)
    ahead_weight = sum(ahead) + sum(tied) / 2
    behind_weight = sum(behind) + sum(tied) / 2
    gained_weight = behind[AHEAD] + (behind[TIED] + tied[AHEAD]) / 2
    lost_weight = ahead[BEHIND] + (ahead[TIED] + tied[BEHIND]) / 2
    total_weight = ahead_weight + behind_weight
    numerators = np.column_stack([ahead_weight, gained_weight, lost_weight])
    denominators = np.column_stack([total_weight, behind_weight, ahead_weight])
    values = numerators / np.where(denominators > 0, denominators, 1)
    values[total_weight == 0] = np.nan
    return [values]


def compute_hand_potential(
    hands: Any,
    boards: Any,
    against: Any = "random",
    game: GameLike = "holdem",
    *,
    out: Any = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Array:
    """Return a row for each state, with its exact strength, positive and negative potential.

    `against` is a range or 1,326 weights. It, `hands` and `boards` may each have a row for each
    state, or one for all. A board has three to five cards, and potential runs to the river.

    >>> pe.compute_hand_potential("AdQc", "3h4cJh").round(3).tolist()
    [[0.585, 0.208, 0.274]]
    """
    game = read_two_card_game(game, "compute_hand_potential")
    if game.uses[0].hole_count is not None:
        raise PokerError(
            f"compute_hand_potential is for hold'em and short deck, not {format_game_name(game)}"
        )
    runner = read_runner(threads, executor, progress)
    validate_alignment(hands=hands, boards=boards)
    hands = [hands] if is_one_row(hands) else read_batch(hands, "hands", 2)
    boards = [boards] if is_one_row(boards) else read_batch(boards, "boards", 2)
    shared_board_mask = int(read_board_masks(game, boards)[0]) if len(boards) == 1 else 0
    weights = read_weights(game, against, unpack_cards(shared_board_mask))
    row_counts = {len(hands), len(boards), len(weights)} - {1}
    if len(row_counts) > 1:
        raise PokerError(
            f"hands has {format_count(len(hands), 'row')}, boards has {len(boards)} and against "
            f"has {len(weights)}; each must have the same number, or 1"
        )
    row_count = max(row_counts, default=1)
    outputs = prepare_outputs([(row_count, 3)], np.float64, out, 1)
    hand_masks = np.broadcast_to(_read_hand_masks(game, hands), row_count)
    board_masks = np.broadcast_to(read_board_masks(game, boards), row_count)
    _validate_states(game, hand_masks, board_masks)
    pending_count = game.board - int(np.bitwise_count(board_masks).min(initial=game.board))
    range_seconds = costs.HAND_VS_RANGE_ROW_SECONDS[pending_count] + costs.RANGE_TOTALS_ROW_SECONDS
    has_shared_weights = len(weights) == 1
    bytes_per_row = _TRANSITION_BYTES if has_shared_weights else 8 * COMBO_COUNT

    def attach_inputs(chunk: Chunk) -> Chunk:
        rows = slice(chunk.start, chunk.stop)
        chunk_weights = weights if has_shared_weights else weights[rows]
        return chunk._replace(data=(hand_masks[rows], board_masks[rows], chunk_weights))

    chunks = map(attach_inputs, split_rows(row_count, 3 * range_seconds, bytes_per_row))
    fill_rows(outputs, partial(_solve_chunk, game), chunks, runner, "states")
    return outputs[0]
