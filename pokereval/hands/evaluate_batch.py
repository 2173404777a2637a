"""The strengths of a batch of hands."""

__lazy_modules__ = ["pokereval.hands.card_arrays"]

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cards import JOKER, UNKNOWN_BYTE, has_bit
from ..cards.combos import Array
from ..cards.parser import MAX_CARDS
from ..errors import PokerError, prefix_errors
from ..execution.outputs import fill_rows, prepare_outputs
from ..execution.runner import Chunk, Progress, read_runner
from ..games import Game, GameLike, WildLike, get_game
from ..games.wilds import format_wilds
from .arrays import ABSENT, join_columns, move_padding_to_end, renumber_second_jokers, strip_padding
from .batches import (
    broadcast_hands_and_boards,
    is_one_row,
    read_batch,
    read_board_rows,
    read_card_rows,
    read_row,
    read_rows,
    restore_board,
    restore_row,
    unpack_deals,
)
from .card_arrays import card_numbers
from .evaluator import get_evaluator
from .holding import has_bars, read_holding
from .row_evaluator import NO_INVALID_ROW, validate_and_evaluate_rows

# Small chunks keep their copies in the CPU cache, and keep Ctrl-C responsive.
_ZERO_COPY_CHUNK_SIZE = 1 << 17
_CHUNK_SIZE = 1 << 14
_WIDE_CHUNK_SIZE = 1 << 9
_MAX_SHORT_LIST_SIZE = 1 << 10
_MIN_HAND_SIZE = 5
_MAX_NARROW_WIDTH = 9


def _lists_seats(cards: Any, game: Game | None, has_boards: bool) -> bool:
    """Return whether the first row of `cards` is a list of whole hands, and not parts of one."""
    if not (isinstance(cards, list | tuple) and cards):
        return False
    if not isinstance(cards[0], list | tuple | np.ndarray) or is_one_row(cards[0]):
        return False
    try:
        card_counts = [len(read_row(seat, "cards")) for seat in cards[0]]
    except PokerError:  # The reader of one hand takes more forms, and names any error.
        return False
    hand_size = (game or get_game("holdem")).hand
    min_card_count = hand_size if has_boards or (game and not game.board) else _MIN_HAND_SIZE
    is_whole = [count >= min_card_count for count in card_counts if count]
    return len(card_counts) > 1 and any(is_whole) and all(is_whole)


class _BatchEvaluation:
    """The arguments of one call of `evaluate_batch`, and its output array."""

    def __init__(
        self, cards: Any, boards: Any, game: GameLike | None, ranking: str | None, wild: WildLike
    ) -> None:
        self.game = None if game is None else get_game(game)
        self.is_layout = self.game is not None and self.game.is_layout
        self.options = self.game, ranking, format_wilds(wild)
        if _lists_seats(cards, self.game, boards is not None):
            cards = card_numbers(cards)
        if boards is None:
            self.hands = read_batch(cards, "cards", 2, 3)
            self.boards = None
        else:
            self.hands, self.boards = broadcast_hands_and_boards(
                cards, boards, MAX_CARDS, "cards", (2, 3)
            )
        is_array = isinstance(self.hands, np.ndarray)
        shape = self.hands.shape[:-1] if is_array else (len(self.hands),)
        (self.strengths,) = prepare_outputs([shape], np.uint16, None)

    def generate_chunks(self) -> Iterator[Chunk]:
        hands = self.hands
        cards_per_lookup = get_evaluator(*self.options, 0).ranking.cards_per_lookup
        chunk_size = _CHUNK_SIZE
        seconds_per_row = 1e-8
        if not isinstance(hands, np.ndarray):
            seconds_per_row = 0  # Parsing holds the GIL, so this keeps the job off threads.
        elif hands.shape[-1] > _MAX_NARROW_WIDTH:
            chunk_size = _WIDE_CHUNK_SIZE
        elif (
            self.boards is None
            and hands.flags.c_contiguous
            and hands.dtype == np.uint8
            and hands.shape[-1] <= cards_per_lookup
        ):
            chunk_size = _ZERO_COPY_CHUNK_SIZE
            seconds_per_row = 1e-9
        seat_count = prod(self.strengths.shape[1:]) or 1
        step = max(chunk_size // seat_count, 1)
        for start in range(0, len(hands), step):
            yield Chunk(start, min(start + step, len(hands)), chunk_size * seconds_per_row)

    def evaluate_chunk(self, chunk: Chunk) -> tuple[()]:
        """Write the rows of `chunk` to `strengths` in place."""
        start, stop = chunk[:2]
        hands = read_card_rows(self.hands, start, stop, "cards", allows_bar=has_bars(self.game))
        if self.boards is None:
            boards = np.empty((len(hands), 0), np.uint8)
        else:
            boards = read_board_rows(self.game or get_game("holdem"), self.boards, start, stop)
        out = self.strengths[start:stop]
        if hands.ndim == 2:
            self._evaluate_rows(hands, boards, out, lambda row: f"row {start + row}")
        elif out.size:
            self._evaluate_seats(hands, boards, out, start)
        return ()

    def _evaluate_seats(self, hands: Array, boards: Array, out: Array, start: int) -> None:
        """Evaluate `hands` by row and seat, numbered from `start`. An absent seat gets 0."""
        seat_count = hands.shape[1]
        hands = hands.reshape(out.size, hands.shape[2])

        def format_label(index: int) -> str:
            return f"row {start + index // seat_count}: seat {index % seat_count + 1}"

        if hands.size and ABSENT not in hands:
            self._evaluate_rows(hands, boards.repeat(seat_count, 0), out.reshape(-1), format_label)
            return
        live_indices = np.flatnonzero(_count_cards(hands) > 0)
        strengths = np.empty(len(live_indices), np.uint16)
        if live_indices.size:
            self._evaluate_rows(
                hands.take(live_indices, 0),
                boards.take(live_indices // seat_count, 0),
                strengths,
                lambda index: format_label(live_indices[index]),
            )
        out.fill(0)
        out.reshape(-1)[live_indices] = strengths

    def _evaluate_rows(
        self, hands: Array, boards: Array, out: Array, format_label: Callable[[int], str]
    ) -> None:
        """Write the strengths to `out`. `format_label` names an invalid row, given its index."""
        # The fast path assumes that no row has padding. If one does, it is reported as invalid,
        # except on a layout, where padding is a face-down position.
        has_face_down_cards = self.is_layout and ABSENT in boards
        if has_face_down_cards or self._evaluate_uniform_rows(hands, boards, out) != NO_INVALID_ROW:
            row = self._evaluate_ragged_rows(hands, boards, out)
            if row != NO_INVALID_ROW:
                board = restore_board(boards[row]) if self.is_layout else strip_padding(boards[row])
                with prefix_errors(format_label(row)):
                    read_holding(restore_row(hands[row], self.hands), board, *self.options)
                raise AssertionError(f"{format_label(row)} is invalid in a batch, but valid alone")

    def _evaluate_ragged_rows(self, hands: Array, boards: Array, out: Array) -> int:
        """Evaluate each group of rows of equal shape. Return the first invalid row, if any."""
        hands = move_padding_to_end(hands)
        hole_counts = _count_cards(hands)
        if self.is_layout:
            board_shapes = (boards != ABSENT) @ (1 << np.arange(boards.shape[1]))
        else:
            boards = move_padding_to_end(boards)
            board_shapes = _count_cards(boards)
        # A shape is the hole count with the board count or, on a layout, the mask of its positions.
        shapes = board_shapes * np.int64(MAX_CARDS + 1) + hole_counts

        invalid_rows = []
        for shape in np.unique_counts(shapes).values:  # This is faster than np.unique.
            row_indices = np.flatnonzero(shapes == shape)
            first_row = row_indices[0]
            board_width = None if self.is_layout else board_shapes[first_row]
            strengths = np.empty(len(row_indices), np.uint16)
            row = self._evaluate_uniform_rows(
                hands.take(row_indices, 0)[:, : hole_counts[first_row]],
                boards.take(row_indices, 0)[:, :board_width],
                strengths,
            )
            out[row_indices] = strengths
            if row != NO_INVALID_ROW:
                invalid_rows.append(row_indices[row])
        return min(invalid_rows, default=NO_INVALID_ROW)

    def _evaluate_uniform_rows(self, hands: Array, boards: Array, out: Array) -> int:
        """Evaluate rows that have the shape of the first. Return the first invalid row, if any."""
        hole_count = hands.shape[1]
        board = boards[0].tobytes().replace(bytes([ABSENT]), UNKNOWN_BYTE)
        evaluator = get_evaluator(*self.options, len(board))
        position_count = evaluator.game.board if evaluator.game else 0
        # If the shape is invalid, so is every row, and the first invalid row is row 0.
        if len(board) > position_count:
            return 0
        try:
            evaluator.validate_card_counts(hole_count, board.ljust(position_count, UNKNOWN_BYTE))
        except PokerError:
            return 0
        rows = join_columns(hands, boards)
        row = validate_and_evaluate_rows(evaluator, rows, hole_count, out)
        if row != NO_INVALID_ROW and has_bit(evaluator.deck_mask, JOKER + 1):
            rows = renumber_second_jokers(rows)
            return validate_and_evaluate_rows(evaluator, rows, hole_count, out)
        return row


def _count_cards(rows: Array) -> Array:
    # On short rows, a matrix product is faster than a sum along the axis.
    return np.asarray((rows != ABSENT) @ np.ones(rows.shape[1], np.uint8))


def _evaluate_short_list(cards: Any) -> Array | None:
    """Return the strengths if `cards` is a short list of valid high hands of one size, or None."""
    rows = read_rows(cards) if type(cards) is list and len(cards) <= _MAX_SHORT_LIST_SIZE else None
    if not rows or not _MIN_HAND_SIZE <= (width := len(rows) // len(cards)) <= _MAX_NARROW_WIDTH:
        return None
    hands = np.ndarray((len(cards), width), np.uint8, rows)
    strengths = np.empty(len(cards), np.uint16)
    row = validate_and_evaluate_rows(get_evaluator(None, None, None, 0), hands, width, strengths)
    return strengths if row == NO_INVALID_ROW else None


def evaluate_batch(
    cards: Any,
    boards: Any = None,
    *,
    game: GameLike | None = None,
    ranking: str | None = None,
    wild: WildLike = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.uint16]:
    """Return `evaluate` of each row of an integer array or item of a list. -1 pads a short row.

    `cards` may also be `Deals`, or have the shape (deals, seats, cards). The result then
    has a column for each seat, with 0 for a seat of -1. One hand or one board may serve every row.

    >>> pe.evaluate_batch(["AsKs", "7c2d"], "QsJsTs").tolist()
    [7462, 439]
    """
    runner = read_runner(threads, None, progress)
    if boards is game is ranking is wild is None and not progress:
        strengths = _evaluate_short_list(cards)
        if strengths is not None:
            return strengths
    cards, boards, dealt_game = unpack_deals(cards, boards, game, None)
    batch = _BatchEvaluation(cards, boards, game if ranking else dealt_game, ranking, wild)
    fill_rows([batch.strengths], batch.evaluate_chunk, batch.generate_chunks(), runner, "hands")
    return batch.strengths
