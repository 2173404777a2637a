"""`settle_showdowns`, which pays a batch of finished tables."""

__lazy_modules__ = ["pokereval.hands.card_arrays", "pokereval.pots.showdown"]

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import costs
from ..cards.combos import Array
from ..containers import is_collection, validate_alignment
from ..errors import PokerError, prefix_errors
from ..execution.outputs import fill_rows, prepare_outputs
from ..execution.runner import Chunk, Progress, read_runner, split_steps
from ..games import MAX_SEATS, Game, GameLike, WildLike, get_game
from ..games.shapes import (
    Shape,
    fits_single_lookup,
    get_shape,
    list_simple_rankings,
    scores_hands_independently,
)
from ..hands.arrays import ABSENT, resize_rows, strip_padding
from ..hands.batches import (
    convert_to_bytes,
    is_one_row,
    read_batch,
    read_board_rows,
    restore_board,
    unpack_deals,
)
from ..hands.card_arrays import card_numbers
from ..hands.columns import validate_int_array
from ..hands.evaluator import build_part_evaluator
from ..kernels.award import CARDS_SPEAK, build_award_rules
from ..kernels.native import serialize_plan
from ..kernels.pair_tables import PairTables, get_card_keys, get_pair_tables
from ..kernels.records import make_contiguous
from ..kernels.settlement import DEFERRED, MAX_CHIPS, SettlementRules, settle_tables
from .batch_amounts import broadcast_dead_money, validate_antes
from .showdown import showdown

_BYTE_DTYPES = np.dtype(np.int8), np.dtype(np.uint8)
_MAX_SMALL_BATCH_ROWS = 8192


@lru_cache(maxsize=64)
def _build_rules(
    game: Game, seat_count: int, hole_count: int, board_count: int
) -> SettlementRules | None:
    """Return the kernel's rules, or None unless it can settle tables of these dimensions."""
    has_game_shape = (hole_count, board_count) == (game.hand, game.board)
    if not (
        has_game_shape and 2 <= seat_count <= game.max_seats and scores_hands_independently(game)
    ):
        return None
    plans = [serialize_plan(build_part_evaluator(game, part).plan) for part in game.parts]
    seat_orders = np.tile(np.arange(seat_count), (len(plans), 1))
    rankings = list_simple_rankings(game) if fits_single_lookup(game) and not game.wild else ()
    if get_shape(game) is Shape.TWO_HOLE_CARDS and not rankings:
        tables = get_pair_tables(game)
    else:
        tables = PairTables.create(**get_card_keys())
    return SettlementRules(
        build_award_rules(game),
        CARDS_SPEAK,
        np.array(plans),
        np.array([ranking.table_id for ranking in rankings], np.int64),
        tables,
        seat_orders,
        game.deck_mask,
        game.is_stud,
    )


class _Tables(NamedTuple):
    """The arguments as arrays, each with a row for each table or one row for all."""

    hands: Array
    boards: Array
    stakes: Array
    dead_money: Array
    """It has one column for the total, or a column for each seat."""

    def read_rows(self, start: int, stop: int) -> _Tables:
        """Return the rows from `start` to `stop` for the kernel, with dead money as totals."""
        hands, boards, stakes, dead_money = (
            rows.repeat(stop - start, axis=0) if len(rows) == 1 else rows[start:stop]
            for rows in self
        )
        hands = convert_to_bytes(hands, start, "hands")
        if dead_money.shape[1] > 1:
            lacks_stake = (stakes == 0) & (hands != ABSENT).any(axis=2)
            validate_antes(dead_money, lacks_stake, range(start, stop))
        return _Tables(
            make_contiguous(hands),
            make_contiguous(boards),
            make_contiguous(stakes, np.int64),
            dead_money.sum(axis=1, dtype=np.int64),
        )


def _read_hands(hands: Any) -> Array:
    """Return the cards by table, seat and index. One table may be given alone."""
    cards = hands if type(hands) is np.ndarray and hands.dtype.kind in "iu" else card_numbers(hands)
    if cards.shape == (0, 0):  # An empty list has no tables.
        return cards.reshape(0, 0, 0)
    if cards.ndim not in (2, 3) or not 2 <= cards.shape[-2] <= MAX_SEATS:
        raise PokerError(
            f"hands must have the shape (tables, seats, cards), with 2 to {MAX_SEATS} seats, not "
            f"{cards.shape}"
        )
    cards = cards if cards.ndim == 3 else cards[None]
    convert_to_bytes(cards[:1], 0, "hands")  # It validates the width before any row is repeated.
    return cards


def _read_stakes(stakes: Any, seat_count: int) -> Array:
    """Return the stakes by table and seat. One table's stakes, or one stake, may be given alone."""
    if not is_collection(stakes):
        stakes = [[stakes] * seat_count]
    elif isinstance(stakes, np.ndarray):
        stakes = np.atleast_2d(stakes)
    elif isinstance(stakes, list | tuple) and stakes and not is_collection(stakes[0]):
        stakes = [stakes]
    return np.atleast_2d(validate_int_array(stakes, "stake", MAX_CHIPS))


def _read_tables(
    game: Game, hands: Any, boards: Any, stakes: Any, dead_money: Any
) -> tuple[_Tables, int]:
    """Return the arrays of the arguments, and the number of tables."""
    validate_alignment(hands=hands, boards=boards, stakes=stakes, dead_money=dead_money)
    hands = _read_hands(hands)
    boards = read_batch([boards] if is_one_row(boards) else boards, "boards", 2)
    boards = read_board_rows(game, boards, 0, len(boards))
    stakes = _read_stakes(stakes, hands.shape[1])
    if boards.shape[1] < game.board:
        boards = resize_rows(boards, game.board)
    seat_count = hands.shape[1] or stakes.shape[1]
    row_counts = {len(hands), len(boards), len(stakes)} - {1}
    if len(row_counts) > 1 or stakes.shape[1:] != (seat_count,):
        raise PokerError(
            f"hands, boards and stakes must have the same tables and seats, or one table for all, "
            f"not the shapes {hands.shape}, {boards.shape} and {stakes.shape}"
        )
    row_count = row_counts.pop() if row_counts else 1
    amounts = np.zeros((1, 1), np.int64)
    if dead_money is not None:
        amounts = validate_int_array(
            dead_money if is_collection(dead_money) else [[dead_money]], "dead money", MAX_CHIPS
        )
        amounts = broadcast_dead_money(amounts, row_count, seat_count)
    return _Tables(hands, boards, stakes, amounts), row_count


def _settle_table(game: Game, tables: _Tables, row: int) -> Any:
    """Return the payouts of the table `row`, from `showdown`."""
    hands, board, stakes, dead_money = (rows[0] for rows in tables.read_rows(row, row + 1))
    seats = [strip_padding(hand) or None for hand in hands]
    board = (
        restore_board(board) if game.is_layout and not game.common_card else strip_padding(board)
    )
    with prefix_errors(f"row {row}"):
        return showdown(
            seats, board, game, stakes=stakes.tolist(), dead_money=int(dead_money)
        ).payouts


def _try_small_batch(
    game: Game, hands: Any, boards: Any, stakes: Any, dead_money: Any
) -> Array | None:
    """Return the payouts of a small batch of plain arrays, unless the kernel defers a row.

    Reading the arguments in the general way takes as long as settling a few hundred tables.
    """
    dead_total = 0 if dead_money is None else dead_money
    if not (
        type(hands) is type(boards) is type(stakes) is np.ndarray
        and (hands.ndim, boards.ndim) == (3, 2)
        and hands.dtype in _BYTE_DTYPES
        and boards.dtype in _BYTE_DTYPES
        and stakes.dtype.kind == "i"
        and stakes.shape == hands.shape[:2]
        and type(dead_total) is int
        and 0 <= dead_total <= MAX_CHIPS
        and len(hands) == len(boards) <= _MAX_SMALL_BATCH_ROWS
        and (rules := _build_rules(game, *hands.shape[1:], boards.shape[1]))
    ):
        return None
    payouts = np.empty(stakes.shape, np.int64)
    deferred_count = settle_tables(
        rules,
        np.ascontiguousarray(hands).view(np.uint8),
        np.ascontiguousarray(boards).view(np.uint8),
        make_contiguous(stakes, np.int64),
        np.full(len(hands), dead_total, np.int64),
        payouts,
    )
    return None if deferred_count else payouts


def settle_showdowns(
    hands: Any,
    boards: Any = None,
    game: GameLike | None = None,
    *,
    stakes: Any,
    dead_money: Any = None,
    wild: WildLike = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Array:
    """Return the chips that each seat of each finished table takes back, as `showdown` pays them.

    `hands` has the shape (tables, seats, cards), and a seat of -1 has folded. `stakes` has the
    integer chips that each seat has bet. Any argument may have one table for all.

    >>> hands = [["AhQd", "AsQc", "JhJs"], ["AhQd", None, "JhJs"]]
    >>> pe.settle_showdowns(hands, "AcKd8h5s2c", stakes=[50, 100, 200]).tolist()
    [[75, 175, 100], [150, 0, 200]]
    """
    hands, boards, game = unpack_deals(hands, boards, game, "holdem")
    game = get_game(game, wild)
    runner = read_runner(threads, None, progress)
    if progress is None:
        small_payouts = _try_small_batch(game, hands, boards, stakes, dead_money)
        if small_payouts is not None:
            return small_payouts
    tables, row_count = _read_tables(game, hands, boards, stakes, dead_money)
    seat_count = tables.stakes.shape[1]
    (payouts,) = prepare_outputs([(row_count, seat_count)], np.int64, None)
    rules = _build_rules(game, seat_count, tables.hands.shape[2], tables.boards.shape[1])

    def settle_chunk(chunk: Chunk) -> tuple[()]:
        out = payouts[chunk.start : chunk.stop]
        if rules:
            hands, boards, stakes, totals = tables.read_rows(chunk.start, chunk.stop)
            settle_tables(rules, hands, boards, stakes, totals, out)
        else:
            out[:, 0] = DEFERRED
        for offset in (out[:, 0] == DEFERRED).nonzero()[0].tolist():
            out[offset] = _settle_table(game, tables, chunk.start + offset)
        return ()

    seconds_per_row = costs.SETTLED_TABLE_SECONDS if rules else costs.SHOWDOWN_SECONDS
    fill_rows([payouts], settle_chunk, split_steps(row_count, seconds_per_row), runner, "tables")
    return payouts
