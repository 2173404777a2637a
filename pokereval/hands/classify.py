"""The classes of each hand in a batch, which are stored as the class masks of `hit_classes`."""

from collections.abc import Iterator
from functools import partial
from itertools import tee
from typing import Any

import numpy as np

from .. import costs
from ..cards.combos import Array
from ..display import Table, Tabular
from ..errors import format_count, prefix_errors
from ..execution.executors import OptionalExecutor
from ..execution.outputs import fill_rows, prepare_outputs, split_rows
from ..execution.runner import Chunk, Progress, Runner, read_runner
from ..games import Game, GameLike, get_game
from ..games.board import get_face_up_cards
from ..kernels.nut_classifier import NUT_CLASSES_MASK
from .arrays import compute_row_masks, join_columns, resize_rows
from .batches import (
    broadcast_hands_and_boards,
    is_one_row,
    read_board_rows,
    read_card_rows,
    restore_row,
)
from .hit_classes import (
    DRAW_CLASSES,
    compute_class_masks,
    decode_classes,
    describe_classes,
    get_class_mask,
    list_low_classes,
    name_made_classes,
    validate_board_size,
    validate_has_classes,
)
from .holding import read_holding
from .row_evaluator import list_first_invalid_rows

_BYTES_PER_ROW = 32
_MAX_DISPLAYED_ROWS = 20


class Classes(Tabular):
    """The result of `classify`. `classes["top-pair+"]` is whether each hand is of that class.

    For one hand, the values are scalars instead of arrays.
    """

    def __init__(self, game: Game, chunks: list[Chunk], class_masks: Array) -> None:
        self._game = game
        self._chunks = chunks
        """The hands and boards, from which a nut class is computed when it is read."""
        self._class_masks = class_masks

    @property
    def made(self) -> Any:
        """Each hand's made class."""
        return name_made_classes(self._game, self._class_masks)

    def __getitem__(self, name: str) -> Any:
        query_mask = get_class_mask(self._game, name)
        class_masks = self._class_masks
        if query_mask & NUT_CLASSES_MASK:
            chunks = (
                chunk._replace(seconds=_estimate_nut_seconds(chunk)) for chunk in self._chunks
            )
            runner = Runner(progress=None)
            class_masks = _classify_chunks(self._game, chunks, len(self), query_mask, runner)
        matches = class_masks.reshape(self._class_masks.shape) & query_mask != 0
        return matches if matches.ndim else bool(matches)

    def __len__(self) -> int:
        return self._class_masks.size

    @property
    def _column_names(self) -> tuple[str, ...]:
        return DRAW_CLASSES + list_low_classes(self._game)

    def to_columns(self) -> dict[str, Any]:
        columns = {name: np.atleast_1d(self[name]) for name in self._column_names}
        return {"made": np.atleast_1d(self.made), **columns}

    def to_table(self) -> Table:
        class_masks = self._class_masks.flat[:_MAX_DISPLAYED_ROWS]
        made_classes = name_made_classes(self._game, class_masks)
        rows = [
            [str(row), describe_classes([made, *decode_classes(class_mask, self._column_names)])]
            for row, (made, class_mask) in enumerate(zip(made_classes, class_masks.tolist()))
        ]
        return Table(["row", "hits"], rows, format_count(len(self), "hand"), text_column_count=2)


def _estimate_nut_seconds(chunk: Chunk) -> float:
    return (chunk.stop - chunk.start) * costs.CLASSIFY_NUT_ROW_SECONDS


def _generate_chunks(game: Game, hands: Any, boards: Any) -> Iterator[Chunk]:
    """Yield chunks whose data is their validated hole cards and board masks."""
    for chunk in split_rows(len(hands), costs.CLASSIFY_ROW_SECONDS, _BYTES_PER_ROW):
        hand_rows = read_card_rows(hands, chunk.start, chunk.stop, "hands")
        board_rows = read_board_rows(game, boards, chunk.start, chunk.stop)
        hole_cards = resize_rows(hand_rows, game.hand)
        board_masks = compute_row_masks(board_rows)
        board_counts = np.bitwise_count(board_masks)
        has_wrong_size = (board_counts < 3) | (board_counts > 5)
        rows = join_columns(hole_cards, board_rows)
        for row in list_first_invalid_rows(rows, game.deck_mask, game.hand, has_wrong_size):
            with prefix_errors(f"row {chunk.start + row}"):
                hand = restore_row(hand_rows[row], hands)
                board = restore_row(board_rows[row], boards)
                _, _, parsed_board = read_holding(
                    hand, board, game, None, None, allows_incomplete=True
                )
                validate_board_size(len(get_face_up_cards(parsed_board)))
        # The copy is safe from later changes to the caller's array.
        yield chunk._replace(data=(hole_cards.copy(), board_masks))


def _classify_chunk(game: Game, query_mask: int, chunk: Chunk) -> list[Array]:
    hands, board_masks = chunk.data
    return [compute_class_masks(game, hands, board_masks, query_mask)]


def _classify_chunks(
    game: Game, chunks: Iterator[Chunk], row_count: int, query_mask: int, runner: Runner
) -> Array:
    outputs = prepare_outputs([(row_count,)], np.int64, None)
    fill_rows(outputs, partial(_classify_chunk, game, query_mask), chunks, runner, "hands")
    return outputs[0]


def classify(
    hands: Any,
    boards: Any,
    game: GameLike = "holdem",
    *,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Classes:
    """Return each hand's classes, such as top pair, in hold'em, short deck and the Omaha games.

    >>> classes = pe.classify(["KdQd", "AhJh"], "Ks9h4h")
    >>> classes.made.tolist(), classes["flush-draw"].tolist()
    (['top-pair', 'ace-high'], [False, True])
    """
    game = get_game(game)
    runner = read_runner(threads, executor, progress)
    validate_has_classes(game)
    if is_one_row(hands) and is_one_row(boards):
        batch = classify([hands], [boards], game)
        return Classes(game, batch._chunks, batch._class_masks.reshape(()))
    hands, boards = broadcast_hands_and_boards(hands, boards, game.hand)
    chunks, kept_chunks = tee(_generate_chunks(game, hands, boards))
    class_masks = _classify_chunks(game, chunks, len(hands), 0, runner)
    return Classes(game, list(kept_chunks), class_masks)
