"""Reading of a batch of deals, as groups of rows that differ only in their known cards.

The first row of a group is validated as `equity` would validate it. The other rows share its
request, so they need only a vectorized check that the deck can deal their cards.
"""

__lazy_modules__ = [
    "pokereval.equities.combos.matchups",
    "pokereval.equities.combos.weight_parser",
    "pokereval.ranges",
    "pokereval.ranges.card_lists",
]

from collections.abc import Iterator, Mapping
from itertools import chain
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np

from ...cards import DECK_SIZE, UNKNOWN, UNKNOWN_BYTE, read_cards
from ...cards.combos import COMBO_COUNT, Array
from ...containers import is_collection
from ...deals.decisions import PlayOptions, build_request, list_entries, list_seats
from ...deals.request import Request
from ...deals.seats import is_range_object, parse_known_seat, read_seat
from ...errors import PokerError, format_count, is_blank, prefix_errors, validate_int
from ...games import MAX_SEATS, Game, Shape, format_game_name, get_shape
from ...hands.arrays import ABSENT, join_columns, strip_padding
from ...hands.batches import (
    broadcast_batch,
    broadcast_rows,
    broadcast_to_boards,
    convert_to_bytes,
    is_one_row,
    read_batch,
    read_board_rows,
    read_card_rows,
    restore_board,
    restore_row,
)
from ...hands.columns import validate_int_array
from ...hands.row_evaluator import NO_INVALID_ROW, find_invalid_row
from ...kernels.records import make_contiguous
from ...ranges import Range
from ...ranges.card_lists import has_complete_hand_ranges, needs_board
from ..combos.matchups import find_live_combos
from ..combos.weight_parser import read_weights

_ROWS_PER_CHUNK = 1 << 14
_FLAT_HANDS_HINT = "for one hand in each row, give opponents= or against="


class RowGroup(NamedTuple):
    """Rows that have the same seats, and their known cards at the same indices."""

    request: Request
    """The request of the first row."""
    columns: Array
    """The column of the result for each seat of the request.

    If the rows differ in their folds, it has a row for each. `request` is then that of the row with
    the most live seats, and a row with fewer has leading hands of padding in `cards`.
    """
    row_indices: Array
    cards: Array
    """The known cards of each row: those of the hands, the board and then the dead cards."""
    template_key: bytes | None = None
    """A key that is equal for groups that differ only in their cards."""


class _RowChunk(NamedTuple):
    """The arguments for consecutive rows, from the row index `start`."""

    start: int
    hands: Array
    """Cards by row, seat and index; or the entries by row and seat, if their text matters."""
    boards: Array
    dead: Array
    opponent_counts: Array


def _read_shared_seats(game: Game, against: Any) -> tuple[list[Any], bytes]:
    """Return the seats of `against`, which every row has, and their known cards.

    A `Range` replaces its text where possible, so that it is parsed only once.
    """
    if against is None:
        return [], b""
    if is_range_object(against) and not isinstance(against, Range | Mapping):
        against = Range(against, game)
    if hasattr(against, "to_numpy"):
        raise PokerError(
            "against lists the seats that every row has, so it cannot be a column; make a call for "
            "each range, or give list(against) if those are the seats"
        )
    entries = list_seats(against)
    cards = b""
    for index, entry in enumerate(entries):
        if needs_board(entry):
            continue
        with prefix_errors("against"):
            hands = read_seat(game, entry, index + 1)
        for hand in hands:
            cards += hand.cards
            if hand.range_card_count and game.down is None:
                entries[index] = hand.range
    return entries, cards.replace(UNKNOWN_BYTE, b"")


def _is_weight_row(entry: Any) -> bool:
    return (
        is_collection(entry)
        and length_hint(entry) == COMBO_COUNT
        and not isinstance(entry, Range | Mapping)
    )


def _read_row_weights(game: Game, against: Any) -> Array | None:
    """Return `against` as weights by row and combo, or None if it lists seats for every row."""
    shape = getattr(against, "shape", ())
    if shape[1:] != (COMBO_COUNT,):
        if isinstance(against, np.ndarray) and against.ndim > 1 and against.dtype.kind == "f":
            raise PokerError(f"weights in against must have the shape (deals, 1326), not {shape}")
        if (
            isinstance(against, list | tuple)
            and len(against) > 1
            and all(map(_is_weight_row, against))
        ):
            raise PokerError(
                "against is a list of weights, which could be one range for each row or several "
                "seats; give np.array(against) for the first, or a list of Range for the second"
            )
        return None
    if game.hand != 2 or game.entries > 1 or game.draws or game.down is not None:
        raise PokerError(
            f"against has rows of 1,326 weights, which do not fit {format_game_name(game)}"
        )
    return read_weights(game, against, b"")


def _read_opponent_counts(opponents: Any, row_count: int) -> tuple[Array, int]:
    """Return the number of random opponents in each row, and the maximum of those."""
    if opponents is None or np.isscalar(opponents):
        count = validate_int(0 if opponents is None else opponents, "opponents", 0, MAX_SEATS)
        return np.broadcast_to(np.uint8(count), row_count), count
    if hasattr(opponents, "__len__") and getattr(opponents, "ndim", 1) == 1:
        counts = validate_int_array(opponents, "number of opponents", MAX_SEATS)
        if counts.shape == (row_count,):
            return counts.astype(np.uint8), int(counts.max(initial=0))
    raise PokerError(
        f"opponents must be an integer, or one for each of {format_count(row_count, 'row')}"
    )


def _count_seats(rows: Any) -> int:
    """Return the length of the longest row, each of which must be a list of hands."""
    if not set(map(type, rows)) <= {list, tuple}:  # This test is faster than the loop.
        for index, row in enumerate(rows):
            if not (isinstance(row, list | tuple | np.ndarray) and is_collection(row)):
                raise PokerError(
                    f"row {index} of hands must be a list of hands; {_FLAT_HANDS_HINT}"
                )
    return max(map(len, rows), default=0)


def _group_equal_rows(keys: Array) -> list[Array]:
    """Return the indices of each group of equal rows in `keys`, in order of first occurrence."""
    if keys.tobytes() == keys[0].tobytes() * len(keys):
        return [np.arange(len(keys))]
    # Sorting 64-bit words is faster than sorting bytes.
    words = np.pad(keys, [(0, 0), (0, -keys.shape[1] % 8)]).view(np.uint64)
    order = np.lexsort(words.T)
    starts = np.flatnonzero(np.diff(words[order], axis=0).any(axis=1)) + 1
    return sorted(np.split(order, starts), key=lambda indices: indices[0])


def _is_empty_cell(game: Game, entry: Any) -> bool:
    """Return whether a row lacks this seat. In a draw game, "" is a seat that keeps no card."""
    if isinstance(entry, str):
        return not (entry.strip() or game.draws)
    return is_blank(entry) or (isinstance(entry, list) and not entry)


def _is_one_hand(hands: Any) -> bool:
    """Return whether `hands` is one hand. A list of card names is a batch of one-card hands."""
    if isinstance(hands, str):
        return True
    return (
        not is_blank(hands)
        and is_one_row(hands)
        and not any(isinstance(card, str) for card in hands)
    )


def _supports_absent_seats(game: Game, boards: Array) -> bool:
    """Return whether the rows get `KnownHands` or `DealEnumeration`, which skip absent hands."""
    if game.has_card_choice or game.draws:
        return False
    if get_shape(game) is Shape.TWO_HOLE_CARDS:
        return not game.common_card
    has_complete_boards = boards.shape[1] == game.board and ABSENT not in boards
    return has_complete_boards and get_shape(game) is Shape.SINGLE_LOOKUP


def _find_varied_folds(game: Game, hands: Array) -> Array | None:
    """Return which `hands` are live by row and seat, if that varies and their cards are known."""
    if hands.shape[2:] != (game.hand,):
        return None
    is_live: Array = hands[:, :, 0] != ABSENT
    if is_live.tobytes() == is_live[0].tobytes() * len(hands):
        return None
    for cards in hands.transpose(2, 0, 1):
        if not (np.array_equal(cards < UNKNOWN, is_live) and (is_live | (cards == ABSENT)).all()):
            return None
    return is_live


def can_share_request(game: Game, shared_seats: list[Any]) -> bool:
    """Return whether a row's request depends on where its known cards are, and not on which."""
    if game.distinct_board or game.follow or not game.has_unordered_hands:
        return False
    return not (shared_seats and any(map(needs_board, shared_seats)))


class Batch:
    """The arguments of `equity_batch`. The result has the shape (`row_count`, `column_count`)."""

    def __init__(
        self,
        game: Game,
        hands: Any,
        boards: Any,
        dead: Any,
        against: Any,
        opponents: Any,
        options: PlayOptions,
    ) -> None:
        self._game = game
        self._options = options
        self.weights = _read_row_weights(game, against)
        """If each row has its own range, the weights by row and combo."""
        if self.weights is not None:
            # Each row replaces this range. A uniform one would be read as a random hand.
            against = Range(find_live_combos(game) * np.linspace(1, 2, COMBO_COUNT), game)
        self._shared_seats, self._shared_cards = _read_shared_seats(game, against)
        has_opponents = against is not None or opponents is not None
        if has_opponents and _is_one_hand(hands):
            hands = hands[None] if isinstance(hands, np.ndarray) else [hands]
        is_int_array = isinstance(hands, np.ndarray) and hands.dtype.kind in "iu"
        if is_int_array and hands.ndim == 2 and not has_opponents:
            raise PokerError(
                f"hands must have 3 dimensions, for deals, seats and cards, not {hands.shape}; "
                f"{_FLAT_HANDS_HINT}"
            )
        dimensions = (3, 2) if has_opponents else (3,)
        hands = read_batch(hands, "hands", *dimensions)
        if isinstance(hands, np.ndarray):
            if hands.ndim == 2:
                hands = hands[:, None]
            self._seat_count: int = hands.shape[1]
        else:
            self._has_flat_hands = has_opponents and (not len(hands) or is_one_row(hands[0]))
            self._seat_count = 1 if self._has_flat_hands else _count_seats(hands)
        if self._seat_count > MAX_SEATS:
            raise PokerError(
                f"{game.name} takes 2 to {game.max_seats} seats, not {self._seat_count}"
            )
        if self.weights is not None and len(hands) == 1:
            hands = broadcast_batch(hands, len(self.weights), "hands")
        self._hands, self._boards = broadcast_to_boards(hands, boards, game.board)
        self.row_count = len(self._hands)
        if self.weights is not None:
            self.weights = broadcast_batch(self.weights, self.row_count, "against")
        self._dead = broadcast_rows(dead, self.row_count, "dead", DECK_SIZE)
        self._opponent_counts, max_opponent_count = _read_opponent_counts(opponents, self.row_count)
        self.weighted_column = self._seat_count
        """The column of the seat that has `weights`."""
        self.column_count = self._seat_count + len(self._shared_seats) + max_opponent_count

    def _read_hand_rows(self, start: int, stop: int) -> Array:
        """Return `_RowChunk.hands` for the rows from `start` to `stop`."""
        game = self._game
        seat_count = self._seat_count
        rows = self._hands[start:stop]
        if isinstance(rows, np.ndarray):
            return convert_to_bytes(rows, start, "hands")
        entries = rows if self._has_flat_hands else list(chain.from_iterable(rows))
        if len(entries) < len(rows) * seat_count:
            entries = [entry for row in rows for entry in (*row, *[None] * (seat_count - len(row)))]
        # An array of cards cannot tell "" from None in a draw game, and it cannot hold a |.
        needs_text = game.draws > 0 and any(
            isinstance(entry, str) and not entry.strip() for entry in entries
        )
        has_short_hands = not has_complete_hand_ranges(game)
        for index, entry in enumerate(entries):
            # These fast paths skip entries that cannot be ranges.
            if isinstance(entry, str):
                is_complete = len(entry) == 2 * game.hand
                if entry.isalnum() and (is_complete or (has_short_hands and read_cards(entry))):
                    continue
            elif read_cards(entry) is not None:
                continue
            row, column = divmod(index, seat_count)
            seat = parse_known_seat(game, entry, f"row {start + row}: seat {column + 1}")
            if len(seat.segments) > 1 and (game.down is not None or game.entries > 1):
                needs_text = True
        if needs_text:
            return np.fromiter(entries, object).reshape(len(rows), seat_count)
        cards = read_card_rows(
            entries, 0, len(entries), "hands", lambda index: start + index // seat_count
        )
        return cards.reshape(len(rows), seat_count, cards.shape[1])

    def _read_single_row(self, chunk: _RowChunk, index: int) -> RowGroup:
        """Return the row at `index` of `chunk` as a group of one, read as `equity` reads it."""
        game = self._game
        cells = chunk.hands[index]
        if chunk.hands.ndim == 3:
            cells = [restore_row(cards, self._hands) for cards in cells]
        columns = [column for column, cell in enumerate(cells) if not _is_empty_cell(game, cell)]
        entries = [cells[column] for column in columns] + self._shared_seats
        opponent_count = int(chunk.opponent_counts[index])
        other_count = len(self._shared_seats) + opponent_count
        columns += range(self._seat_count, self._seat_count + other_count)
        restore = restore_board if game.is_layout else strip_padding
        row_index = chunk.start + index
        with prefix_errors(f"row {row_index}"):
            if game.draws and isinstance(self._hands, np.ndarray) and [] in cells:
                raise PokerError(
                    f"seat {cells.index([]) + 1} has no cards, so it may be absent or draw a whole "
                    'hand; give the hands as text, with None for an absent seat and "" for a draw'
                )
            if not columns and self.column_count > 1:
                raise PokerError("no seat has a hand")
            if len(columns) == 1 < self.column_count:  # The other seats have folded.
                entries += ["random"] * opponent_count
            else:
                entries = list_entries(game, entries, opponent_count)
            request = build_request(
                game,
                entries,
                restore(chunk.boards[index]),
                restore_row(chunk.dead[index], self._dead),
                self._options,
                seat_numbers=[column + 1 for column in columns],
            )
        known_cards = (request.hole_cards + request.board + request.dead).replace(UNKNOWN_BYTE, b"")
        cards = np.frombuffer(bytearray(known_cards), np.uint8)
        return RowGroup(request, np.array(columns), np.array([row_index]), cards[None])

    def _group_folded_rows(self, chunk: _RowChunk, is_live: Array) -> Iterator[RowGroup]:
        """Yield groups whose rows may differ in their folds, given `is_live` by row and seat."""
        seat_count = self._seat_count
        live_counts = is_live.view(np.uint8) @ np.ones(seat_count, np.uint8)
        table_cards = join_columns(chunk.boards, chunk.dead)
        # Two hands with no other card have a faster method, and a row with no hand is invalid.
        is_separate = live_counts == 0
        if not table_cards.shape[1] or ABSENT in table_cards[:, 0]:
            is_separate |= (live_counts == 2) & (table_cards == ABSENT).all(axis=1)
        keys = join_columns(
            np.maximum(table_cards, UNKNOWN - 1), np.where(is_separate, live_counts + 1, 0)[:, None]
        )
        all_hands = chunk.hands.reshape(-1, self._game.hand)
        for indices in _group_equal_rows(keys):
            template_offset = live_counts[indices].argmax()
            group = self._read_single_row(chunk, indices[template_offset])
            columns = is_live[indices].argsort(kind="stable")[:, -len(group.columns) :]
            hands = all_hands.take(columns + seat_count * indices[:, None], 0)
            known_cards = table_cards.take(indices, 0)[:, table_cards[indices[0]] != ABSENT]
            cards = join_columns(hands.reshape(len(indices), -1), known_cards)
            is_valid = find_invalid_row(cards, self._game.deck_mask, 0) == NO_INVALID_ROW
            if is_valid and cards[template_offset].tobytes() == group.cards.tobytes():
                yield RowGroup(group.request, columns, chunk.start + indices, cards)
            else:
                yield from [self._read_single_row(chunk, index) for index in indices]

    def _group_rows(self, chunk: _RowChunk) -> Iterator[RowGroup]:
        game = self._game
        row_count = len(chunk.hands)
        if chunk.hands.ndim == 2 or not can_share_request(game, self._shared_seats):
            for index in range(row_count):
                yield self._read_single_row(chunk, index)
            return
        if self.column_count == self._seat_count and _supports_absent_seats(game, chunk.boards):
            is_live = _find_varied_folds(game, chunk.hands)
            if is_live is not None:
                yield from self._group_folded_rows(chunk, is_live)
                return
        shared_cards = np.frombuffer(self._shared_cards, np.uint8)
        sections = (
            chunk.hands.reshape(row_count, -1),
            np.broadcast_to(shared_cards, (row_count, len(shared_cards))),
            chunk.boards,
            chunk.dead,
        )
        section_widths = bytes(section.shape[1] % 256 for section in sections)
        rows = join_columns(*sections)
        # The maximum maps all known cards to one value, and keeps unknown and absent ones apart.
        keys = join_columns(np.maximum(rows, UNKNOWN - 1), chunk.opponent_counts[:, None])
        for indices in _group_equal_rows(keys):
            group = self._read_single_row(chunk, indices[0])
            # Indexing makes a copy, which a uniform batch of complete deals does not need.
            cards = rows if len(indices) == row_count else rows[indices]
            is_known = cards[0] < UNKNOWN
            cards = make_contiguous(cards if is_known.all() else cards[:, is_known])
            is_valid = find_invalid_row(cards, group.request.game.deck_mask) == NO_INVALID_ROW
            if is_valid and cards[0].tobytes() == group.cards.tobytes():
                template_key = section_widths + keys[indices[0]].tobytes()
                yield group._replace(
                    row_indices=chunk.start + indices, cards=cards, template_key=template_key
                )
            else:
                # A row is invalid, or has a second joker that must be renumbered.
                yield from [self._read_single_row(chunk, index) for index in indices]

    def iterate_groups(self) -> Iterator[RowGroup]:
        """Yield groups that cover every row once, reading a bounded chunk of rows at a time."""
        for start in range(0, self.row_count, _ROWS_PER_CHUNK):
            stop = start + _ROWS_PER_CHUNK
            chunk = _RowChunk(
                start,
                self._read_hand_rows(start, stop),
                read_board_rows(self._game, self._boards, start, stop),
                read_card_rows(self._dead, start, stop, "dead"),
                self._opponent_counts[start:stop],
            )
            yield from self._group_rows(chunk)
