"""Reading batches of cards: lists, arrays and data frames, of text or of card numbers.

Every batch function reads its input in three steps.

1. `read_batch` or `broadcast_rows` normalizes an argument to a *batch*, without parsing it. A batch
   is an integer array, or else a sequence of rows to parse.
2. `read_card_rows` or `read_board_rows` converts a chunk of it to padded `uint8` card rows.
3. The C extension finds the first invalid row. `restore_row` or `restore_board` turns it into an
   argument of the single-hand reader, whose error is then raised with the row's index.

In every function, `label` names the argument in error messages.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._native import lib
from ..cards import UNKNOWN, parse_cards, try_parse_text
from ..cards.combos import Array
from ..cards.parser import MAX_CARDS, restore_integers
from ..containers import is_collection, is_masked_array, validate_alignment, validate_sequence
from ..errors import PokerError, format_count, format_value, is_blank
from ..games import MAX_HAND, Game
from ..games.board import read_board
from .arrays import ABSENT, Deals, strip_padding
from .holding import remove_bar
from .sequences import RepeatedRow, TextRows, collect_rows, validate_length

_INTEGER_KINDS = "iu"
_TEXT_KINDS = "UOT"
"""The values of `dtype.kind` for fixed-width strings, objects and variable-width strings."""

lib.pe_export(__name__.encode(), b"read_rows", b"")
read_rows: Callable[[Sequence[Any]], bytearray | None] = globals()["read_rows"]
"""Return `read_cards` of each row, padded to one width, or None if it fails on any."""


def _fill_masked_cards(rows: Any) -> Array:
    """Return the data of the masked array `rows`, with padding for each masked card."""
    is_masked = np.ma.getmaskarray(rows)
    cards: Array = rows.data
    if cards.dtype.kind == "u":
        cards = cards.clip(None, 127).astype(np.int8)
    if cards.dtype.kind == "i":
        return np.where(is_masked, -1, cards)
    return np.where(is_masked, "", cards) if cards.dtype.kind in _TEXT_KINDS else cards


def _convert_cell(cell: Any) -> Any:
    """Return a cell of a list column with its arrays as lists, and integral floats as ints."""
    if not isinstance(cell, np.ndarray):
        return cell
    if cell.dtype.kind == "f" and cell.ndim == 1:
        return restore_integers(cell.tolist())
    return list(map(_convert_cell, cell))


def _convert_frame(frame: Any) -> Array:
    """Return a data frame or a series as an array, with integers where blanks made them floats."""
    rows = np.asarray(frame)
    if rows.dtype == object:
        return np.fromiter(map(_convert_cell, rows.flat), object).reshape(rows.shape)
    if rows.dtype.kind != "f" or rows.ndim == 1 or not (is_nan := np.isnan(rows)).any():
        return rows
    floats = np.where(is_nan, -1, rows)
    integers = floats.clip(-2, 1000).astype(np.int16)
    return integers if (integers == floats).all() else rows


def read_batch(rows: Any, label: str, *dimension_counts: int) -> Any:
    """Return `rows` as a batch. An integer array must have one of `dimension_counts`."""
    validate_length(rows, label)
    if not hasattr(rows, "__array__"):
        if not is_collection(rows):
            raise PokerError(
                f"{label} must be an array or a list with a row for each deal, not "
                f"{format_value(rows)}"
            )
        return collect_rows(validate_sequence(rows, label), label)
    if is_masked_array(rows):
        rows = _fill_masked_cards(rows)
    rows = np.asarray(rows) if isinstance(rows, np.ndarray) else _convert_frame(rows)
    kind = rows.dtype.kind
    if kind in _INTEGER_KINDS and rows.ndim in dimension_counts:
        return rows
    if kind in _INTEGER_KINDS or not rows.ndim:
        raise PokerError(
            f"{label} must be an array of {dimension_counts[0]} dimensions, not {rows.shape}"
        )
    if kind == "f" and rows.ndim == 1 and np.isnan(rows).all():
        return [None] * len(rows)  # pandas reads a blank column as floats.
    if kind not in _TEXT_KINDS and rows.size:
        raise PokerError(f"{label} must hold integers or text, not {rows.dtype}")
    return TextRows(rows) if kind == "U" else rows.tolist()


def _is_flat_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _is_one_card(item: Any) -> bool:
    if isinstance(item, str):
        return len(try_parse_text(str(item)) or b"") == 1
    return isinstance(item, int | np.integer)


def is_one_row(cards: Any) -> bool:
    """Return whether `cards` is one hand or board, as text or a list of cards, and not a batch."""
    if isinstance(cards, str | bytes) or is_blank(cards):
        return True
    if not _is_flat_list(cards):
        return False
    if isinstance(cards, np.ndarray) and cards.dtype.kind in _INTEGER_KINDS:
        return True
    items = [item for item in cards[: MAX_CARDS + 1] if not is_blank(item)]
    return bool(items) and all(map(_is_one_card, items))


def _is_shared_row(cards: Any, row_count: int, label: str, max_cards: int) -> bool:
    """Return whether `cards` is one row that applies to all `row_count` rows."""
    if is_blank(cards) or isinstance(cards, str):
        return True
    if not (_is_flat_list(cards) and 0 < len(cards) <= max_cards and all(map(_is_one_card, cards))):
        return False
    # A list of `row_count` card names could also be a batch of one-card rows.
    if len(cards) != row_count or not all(isinstance(card, str) for card in cards):
        return True
    if len(set(cards)) == row_count > 1:
        raise PokerError(
            f"{label} could be one card for each row, or the same {row_count} cards for all; write "
            f"{format_value([[str(card)] for card in cards])} or {format_value(''.join(cards))}"
        )
    return False


def broadcast_batch(batch: Any, row_count: int, label: str) -> Any:
    """Return `batch` with `row_count` rows. As in NumPy, a batch of one row is repeated."""
    if len(batch) == row_count:
        return batch
    if len(batch) != 1:
        raise PokerError(
            f"hands has {format_count(row_count, 'row')}, but {label} has {len(batch)}"
        )
    if isinstance(batch, np.ndarray):
        return np.broadcast_to(batch, (row_count, *batch.shape[1:]))
    return RepeatedRow(batch[0], row_count)


def broadcast_rows(cards: Any, row_count: int, label: str, max_cards: int) -> Any:
    """Return a batch of `row_count` rows, from a batch or from one row of up to `max_cards`."""
    if _is_shared_row(cards, row_count, label, max_cards):
        return RepeatedRow(cards, row_count)
    return broadcast_batch(read_batch(cards, label, 2), row_count, label)


def broadcast_to_boards(hands: Any, boards: Any, max_board_cards: int) -> tuple[Any, Any]:
    """Return the batch `hands` and the argument `boards` as batches of equal length."""
    if len(hands) == 1 and not is_one_row(boards):
        boards = read_batch(boards, "boards", 2)
        return broadcast_batch(hands, len(boards), "hands"), boards
    return hands, broadcast_rows(boards, len(hands), "boards", max_board_cards)


def broadcast_hands_and_boards(
    hands: Any,
    boards: Any,
    hole_count: int,
    label: str = "hands",
    dimension_counts: tuple[int, ...] = (2,),
) -> tuple[Any, Any]:
    """Return `hands` and `boards` as batches of equal length. Either may be one shared row."""
    validate_alignment(**{label: hands}, boards=boards)
    if is_one_row(hands) and not is_one_row(boards):
        boards = read_batch(boards, "boards", 2)
        return broadcast_rows(hands, len(boards), label, hole_count), boards
    return broadcast_to_boards(read_batch(hands, label, *dimension_counts), boards, MAX_HAND)


def unpack_deals(hands: Any, boards: Any, game: Any, default_game: Any) -> tuple[Any, Any, Any]:
    """Return the hands, the boards and the game. If `hands` is `Deals`, it has all three."""
    if not isinstance(hands, Deals):
        return hands, boards, default_game if game is None else game
    if boards is not None:
        raise PokerError("Deals has its own boards; omit boards, or pass only its hands")
    return *hands, (hands.game or default_game) if game is None else game


def convert_to_bytes(rows: Array, start: int, label: str) -> Array:
    """Return integer `rows`, numbered from `start`, as `uint8`. Reject a value that would wrap."""
    if rows.shape[-1] > MAX_CARDS:
        raise PokerError(f"the rows of {label} have more than {MAX_CARDS} cards")
    if rows.dtype != np.uint8 and rows.size and (rows.max() >= UNKNOWN or rows.min() < -1):
        index = np.argwhere((rows >= UNKNOWN) | (rows < -1))[0]
        raise PokerError(
            f"row {start + index[0]} of {label} holds {rows[*index]}; cards are 0 to 51, "
            "jokers 52 and 53"
        )
    return rows.astype(np.uint8, copy=False)


def read_row(row: Any, label: str) -> bytes:
    """Return the cards of one `row`, which may be blank."""
    return b"" if is_blank(row) else parse_cards(row, label)


def read_card_rows(
    batch: Any,
    start: int,
    stop: int,
    label: str,
    get_row_index: Callable[[int], int] = int,
    allows_bar: bool = False,
) -> Array:
    """Return `batch[start:stop]` as card rows.

    An error at index i of `batch` names row `get_row_index(i)`. With `allows_bar`, text may have a
    "|" between its down cards and its up-cards.
    """
    rows = batch[start:stop]
    if isinstance(rows, np.ndarray):
        return convert_to_bytes(rows, start, label)
    if isinstance(rows, RepeatedRow) and len(rows) > 1:
        row = read_card_rows(batch, start, start + 1, label)
        return np.broadcast_to(row, (len(rows), row.size))
    cards = read_rows(rows)
    if cards is None:
        if allows_bar:
            rows = list(map(remove_bar, rows))
        parsed_rows = [
            read_row(row, f"row {get_row_index(index)} of {label}")
            for index, row in enumerate(rows, start)
        ]
        width = max(map(len, parsed_rows))
        cards = bytearray().join(row.ljust(width, bytes([ABSENT])) for row in parsed_rows)
    return np.frombuffer(cards, np.uint8).reshape(len(rows), len(cards) // max(len(rows), 1))


def read_board_rows(game: Game, batch: Any, start: int, stop: int) -> Array:
    """Return the boards `batch[start:stop]` as card rows, in which a face-down card is padding.

    If `game` has a layout, each row has a column for every position.
    """
    rows = batch[start:stop]
    if isinstance(rows, RepeatedRow) and len(rows) > 1:
        row = read_board_rows(game, batch, start, start + 1)
        return np.broadcast_to(row, (len(rows), row.size))
    has_layout = game.is_layout and not game.common_card
    if isinstance(rows, np.ndarray):
        cards = convert_to_bytes(rows, start, "boards")
        if not has_layout or (cards.shape[1] == game.board and ABSENT not in cards[:, -1]):
            return cards
        cards = _parse_boards(game, np.where(cards == ABSENT, np.int16(-1), cards).tolist(), start)
    elif has_layout or any(isinstance(row, str) and ("/" in row or "|" in row) for row in rows):
        cards = _parse_boards(game, rows, start)
    else:
        cards = read_card_rows(batch, start, stop, "boards")
    return np.where(cards == UNKNOWN, ABSENT, cards)


def _parse_boards(game: Game, rows: Sequence[Any], start: int) -> Array:
    """Parse `rows`, numbered from `start`, with `read_board`, which handles streets and layouts."""
    cards = bytearray()
    for row_index, row in enumerate(rows, start):
        try:  # `prefix_errors` would cost as much as the parsing.
            cards += read_board(game, row)
        except PokerError as error:
            raise PokerError(f"row {row_index}: {error}") from None
    return np.frombuffer(cards, np.uint8).reshape(len(rows), game.board)


def restore_row(row: Array, batch: Any) -> list[int | str]:
    """Return a `row` that `read_card_rows` read from `batch` as an argument for a single hand.

    `UNKNOWN` becomes ?? only if it was text. In an integer array, it is an invalid number.
    """
    is_text = not isinstance(batch, np.ndarray)
    return ["??" if is_text and card == UNKNOWN else card for card in strip_padding(row)]


def restore_board(row: Array) -> list[int | str]:
    """Return a `row` from `read_board_rows` as a board argument that keeps its positions."""
    return ["??" if card == ABSENT else card for card in row.tolist()]
