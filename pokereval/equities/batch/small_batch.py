"""Solves a few rows that have the same numbers of known cards, without the setup cost of `Batch`.

The first row is read as `equity` reads it. Any other input is left to `Batch`, which also raises
every error.
"""

__lazy_modules__ = ["pokereval.equities.shares"]

from types import NoneType
from typing import Any

import numpy as np

from ...cards import DECK_SIZE, UNKNOWN, UNKNOWN_BYTE, read_cards, remove_cards
from ...cards.combos import Array
from ...deals.decisions import read_request
from ...errors import PokerError
from ...execution.runner import CHUNK_SECONDS, Runner
from ...games import MAX_SEATS, Game
from ..job import ExactJob, Stats
from ..methods import AUTO, select_row_job
from ..shares import Shares
from .row_groups import can_share_request

_MAX_ROWS = 40
"""`Batch` is faster for more rows, because it reads them with NumPy."""
_SERIAL_RUNNER = Runner(threads=1)


def _list_rows(rows: Any, row_count: int) -> list[Any] | None:
    """Return `rows` as a list of `row_count` rows, or None if it has another type or length."""
    if rows is None or type(rows) is str:
        return [rows] * row_count
    if type(rows) is np.ndarray and rows.ndim in (2, 3) and len(rows) == row_count:
        return rows.tolist() if rows.dtype.kind in "iu" and max(rows.shape) <= DECK_SIZE else None
    return rows if type(rows) is list and len(rows) == row_count else None


def _pack_rows(game: Game, hands: list[Any], boards: list[Any], dead: list[Any]) -> bytes | None:
    """Return each row's hands, board and dead cards, or None unless all are valid and one shape."""
    rows = b""
    shapes = set()
    for entries, board, dead_cards in zip(hands, map(read_cards, boards), map(read_cards, dead)):
        is_seat_list = type(entries) in (list, tuple) and 0 < len(entries) <= MAX_SEATS
        if not is_seat_list or board is None or dead_cards is None:
            return None
        row = b""
        for entry in entries:
            cards = read_cards(entry)
            # Text with a separator could be a range.
            if not cards or len(cards) != game.hand or (type(entry) is str and not entry.isalnum()):
                return None
            row += cards
        row += board + dead_cards
        if UNKNOWN in row or remove_cards(game.deck_mask, row) < 0:
            return None
        rows += row
        shapes.add((len(entries), len(board), len(dead_cards)))
    (_, *card_counts), *other_shapes = shapes
    # A list of single cards may be one row that all rows share.
    return None if other_shapes or 1 in (game.hand, *card_counts) else rows


def solve_small_batch(
    game: Game, hands: Any, boards: Any, dead: Any, against: Any, opponents: Any, stats: Stats
) -> Array | None:
    """Return `stats` by statistic, row and seat, or None if the arguments need `Batch`."""
    is_batch = type(hands) is list or (type(hands) is np.ndarray and hands.ndim > 1)
    row_count = len(hands) if is_batch else 0
    shared_seats = [] if against is None else [against]
    if (
        not 0 < row_count <= _MAX_ROWS
        or type(against) not in (NoneType, str)
        or type(opponents) not in (NoneType, int)
        or game.is_layout
        or not can_share_request(game, shared_seats)
    ):
        return None
    hands = _list_rows(hands, row_count)
    boards = _list_rows(boards, row_count)
    dead = _list_rows(dead, row_count)
    if not (hands and boards and dead):
        return None
    if (shared_seats or opponents is not None) and read_cards(hands[0]):
        hands = [[hand] for hand in hands]
    if not (rows := _pack_rows(game, hands, boards, dead)):
        return None
    try:
        request = read_request(game, [*hands[0], *shared_seats], boards[0], dead[0], opponents)
        job = select_row_job(request, AUTO)
    except PokerError:
        return None
    if not (job and isinstance(job, ExactJob)) or row_count * job.seconds_per_row > CHUNK_SECONDS:
        return None
    # One accumulator is faster to read without NumPy.
    if row_count == 1 == job.step_count and job.supports_request(request):
        accumulator = job.run(_SERIAL_RUNNER)
        if not accumulator.scalar_weight:
            return None
        shares = Shares(request, accumulator)
        return np.array([[getattr(shares, stat)] for stat in stats])
    cards = np.frombuffer(bytearray(rows), np.uint8).reshape(row_count, -1)
    known_cards = (request.hole_cards + request.board + request.dead).replace(UNKNOWN_BYTE, b"")
    if cards[0].tobytes() != known_cards:  # `against` has known cards.
        return None
    values = job.compute_row_stats(np.arange(row_count), cards, stats)
    return None if np.isnan(values).any() else values
