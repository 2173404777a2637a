"""Reading a batch of boards as masks, for games in which the order of the cards does not matter."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..errors import prefix_errors
from ..games import Game
from ..games.board import read_face_up_cards
from .arrays import compute_row_masks
from .batches import read_board_rows, restore_row
from .row_evaluator import list_first_invalid_rows

_CHUNK_SIZE = 1 << 14


def read_board_masks(game: Game, boards: Any, labels_rows: bool = True) -> Array:
    """Return the mask of each of the batch `boards`. With `labels_rows`, errors name the row."""
    masks = np.empty(len(boards), np.int64)
    for start in range(0, len(boards), _CHUNK_SIZE):
        stop = start + _CHUNK_SIZE
        rows = np.ascontiguousarray(read_board_rows(game, boards, start, stop))
        masks[start:stop] = compute_row_masks(rows)
        is_too_long = np.bitwise_count(masks[start:stop]) > game.board
        for row in list_first_invalid_rows(rows, game.deck_mask, 0, is_too_long):
            with prefix_errors(f"row {start + row}") if labels_rows else nullcontext():
                read_face_up_cards(game, restore_row(rows[row], boards))
    return masks
