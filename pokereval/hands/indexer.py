"""A dense index of two-card hands with boards, up to suit isomorphism.

`kernels.isomorphism_index` describes the algorithm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import costs
from ..cards import FULL_DECK, UNKNOWN, CardsLike, parse_known_cards, validate_cards
from ..cards.combos import Array
from ..errors import PokerError, format_count, prefix_errors, validate_int
from ..execution.executors import OptionalExecutor
from ..execution.outputs import exhaust_chunks, fill_rows, prepare_outputs, split_rows
from ..execution.runner import Chunk, Progress, read_runner
from ..games.fields import match_name
from ..kernels.isomorphism_index import (
    CARD_BY_ORDINAL,
    build_index_tables,
    index_rows,
    unindex_rows,
)
from ..kernels.records import make_contiguous
from .arrays import ABSENT, Deals, join_columns, resize_rows
from .batches import broadcast_hands_and_boards, is_one_row, read_card_rows, restore_row
from .columns import validate_int_array
from .row_evaluator import list_first_invalid_rows

_BOARD_SIZES = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}
_BYTES_PER_ROW = 16


@dataclass(frozen=True)
class Indexer:
    """An index of the hands and boards of one `street`, equal for those that differ only in suits.

    >>> flops = pe.Indexer("flop")
    >>> len(flops), flops.index("AhKh", "2h7h9c") == flops.index("KsAs", "9d7s2s")
    (1286792, True)
    """

    street: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "street", match_name(self.street, _BOARD_SIZES, "street"))

    @property
    def _board_size(self) -> int:
        return _BOARD_SIZES[self.street]

    def __len__(self) -> int:
        return int(build_index_tables(self._board_size).starts[-1])

    @property
    def boards(self) -> Array:
        """The canonical board of each class of boards, in the order of the indexes."""
        return CARD_BY_ORDINAL[build_index_tables(self._board_size).boards]

    def index(
        self,
        hands: Any,
        boards: Any = None,
        *,
        out: Array | None = None,
        threads: int | None = None,
        executor: OptionalExecutor = None,
        progress: Progress = None,
    ) -> Any:
        """Return an `int64` index for each row, or one int for one hand and one board."""
        runner = read_runner(threads, executor, progress)
        if is_one_row(hands) and is_one_row(boards):
            return int(self.index([hands], [boards])[0])
        hands, boards = broadcast_hands_and_boards(hands, boards, 2)
        outputs = prepare_outputs([(len(hands),)], np.int64, out, len(self) - 1)
        if out is not None:  # Validate every row first, so that an error leaves `out` unchanged.
            exhaust_chunks(self._generate_chunks(hands, boards))
        fill_rows(outputs, self._index_chunk, self._generate_chunks(hands, boards), runner, "hands")
        return outputs[0]

    def _generate_chunks(self, hands: Any, boards: Any) -> Iterator[Chunk]:
        """Yield chunks whose data is their validated rows of two hole cards and a board."""
        for chunk in split_rows(len(hands), costs.INDEX_ROW_SECONDS, _BYTES_PER_ROW):
            hand_rows = read_card_rows(hands, chunk.start, chunk.stop, "hands")
            board_rows = read_card_rows(boards, chunk.start, chunk.stop, "boards")
            rows = join_columns(
                resize_rows(hand_rows, 2), resize_rows(board_rows, self._board_size)
            )
            # Before the flop, `rows` has no board column in which a board could be invalid.
            is_extra_card = None if self._board_size else board_rows != ABSENT
            for row in list_first_invalid_rows(rows, FULL_DECK, None, is_extra_card):
                with prefix_errors(f"row {chunk.start + row}"):
                    self._validate_deal(
                        restore_row(hand_rows[row], hands), restore_row(board_rows[row], boards)
                    )
            yield chunk._replace(data=rows)

    def _validate_deal(self, hand: CardsLike, board: CardsLike) -> None:
        hand = parse_known_cards(hand, "the hand")
        board = parse_known_cards(board, "the board")
        if len(hand) != 2:
            raise PokerError(f"the hand has {format_count(len(hand), 'card')}, not 2")
        if len(board) != self._board_size:
            raise PokerError(
                f"the board has {format_count(len(board), 'card')}, but the {self.street} has "
                f"{self._board_size}"
            )
        validate_cards([("the hand", hand), ("the board", board)], FULL_DECK)

    def _index_chunk(self, chunk: Chunk) -> list[Array]:
        indexes = np.empty(len(chunk.data), np.int64)
        index_rows(build_index_tables(self._board_size), make_contiguous(chunk.data), indexes)
        return [indexes]

    def cards(
        self,
        indexes: Any,
        *,
        out: tuple[Array, Array] | None = None,
        threads: int | None = None,
        executor: OptionalExecutor = None,
        progress: Progress = None,
    ) -> Deals:
        """Return the canonical hand and board of each of `indexes`. One index gives one of each."""
        runner = read_runner(threads, executor, progress)
        max_index = len(self) - 1
        is_sized = hasattr(indexes, "__len__") and getattr(indexes, "ndim", 1) > 0
        if not is_sized or isinstance(indexes, str):
            hands, boards = self.cards([validate_int(indexes, "an index", 0, max_index)])
            return Deals(hands[0], boards[0])
        if not isinstance(indexes, range):
            indexes = validate_int_array(indexes, "index", max_index)
            if indexes.ndim != 1:
                raise PokerError(f"indexes must have one dimension, not {indexes.shape}")
        elif indexes:  # A range is validated by its ends, and expanded one chunk at a time.
            for row in (0, len(indexes) - 1):
                validate_int(indexes[row], f"the index in row {row}", 0, max_index)

        row_count = len(indexes)
        shapes = [(row_count, 2), (row_count, self._board_size)]
        outputs = prepare_outputs(shapes, np.uint8, out, UNKNOWN)
        chunks = (
            chunk._replace(data=indexes[chunk.start : chunk.stop])
            for chunk in split_rows(row_count, costs.INDEX_ROW_SECONDS, _BYTES_PER_ROW)
        )
        fill_rows(outputs, self._unindex_chunk, chunks, runner, "hands")
        return Deals(*outputs)

    def _unindex_chunk(self, chunk: Chunk) -> list[Array]:
        indexes = chunk.data
        if isinstance(indexes, range):
            indexes = np.arange(indexes.start, indexes.stop, indexes.step)
        deals = [np.empty((len(indexes), width), np.uint8) for width in (2, self._board_size)]
        unindex_rows(
            build_index_tables(self._board_size), make_contiguous(indexes, np.int64), *deals
        )
        return deals
