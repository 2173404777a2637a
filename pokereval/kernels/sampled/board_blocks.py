"""Scoring and paying a tuple of hands on a block of 64 boards, with one SIMD lane for each board.

The boards' rows of `Ordinals` are transposed once, so that the scores of two hole cards on the
whole block are one vector load. All the boards of a block on which a flush is possible have the
same flush suit. Winners are lane masks, and pots are paid by counting their bits.

A *lane mask* has a bit for each board, and so has every variable whose name ends in `lanes`. A hand
*blocks* a lane if it shares a card with that board. To *pay* a pot is to add each seat's share of
it to an accumulator.

A *pass* plays a block under one permutation of the suits, so a block serves up to four passes.
"""

from typing import NamedTuple

import numpy as np

from ...cards import make_card
from ...games import MAX_SEATS
from ..accumulator import EQUITY, LOW, PART, QUARTERED, WIN, WIN_OR_TIE
from ..deal_spec import FRACTION_BITS
from ..lanes import (
    LANES,
    broadcast_lanes,
    compare_equal,
    compare_greater,
    load_from,
    load_lanes,
    select_max,
    store_interleaved,
    store_lanes,
)
from ..native import count_bits, find_lowest_bit
from ..pair_lookup import NO_BOARD, index_pair, look_up_board
from ..pair_tables import (
    HIGH_PART,
    LOW_PART,
    NO_FLUSH,
    NO_SUIT,
    PAIR_COLUMN_COUNT,
    RANK_ROW_COUNT,
    PairTables,
)
from ..records import Array2D, Bytes, Floats, Ints, Record, Shorts, declare_array
from ..sinks import ScoreBlock
from ..toolchain.decorators import helper, inlined
from .hand_tuples import HAND_BYTES
from .sampler import PADDED_DECK_SIZE, draw_fraction

_JITTER_BITS = 24
"""The precision of a board's random position within its stratum."""
_NO_HAND = np.uint8(0)
"""The score of a hand that does not qualify."""
_MIN_WINNING_SCORE = np.uint8(1)
_SOLE_WIN_SHIFT = 32
_MATRIX_SIZE = PAIR_COLUMN_COUNT * LANES
"""The number of ordinals in a block: one for each column of the pair tables, in each lane."""
_HOLDEM_HAND_SIZE = 2
_OMAHA_HAND_SIZE = 4


class Ordinals(NamedTuple):
    """Each part's rows of `by_ranks` and then of `by_suit`, with one byte for each strength.

    On any one board, these *ordinals* compare as the strengths do.
    """

    high: Array2D[np.uint8]
    low: Array2D[np.uint8]
    """It is read only if the pot has two parts."""


class BoardBlock(Record):
    """A block of boards, and the scores of one tuple of hands on it."""

    boards: Ints = declare_array("i8", LANES)
    """By lane, the board's card mask. The next two fields are its rows in the pair tables."""
    rank_rows: Shorts = declare_array("u2", LANES)
    suit_rows: Shorts = declare_array("u2", LANES)
    transpose_buffer: Bytes = declare_array("u1", _MATRIX_SIZE)
    # These three are indexed by `LANES` times a column of the pair tables, plus the lane.
    rank_ordinals: Bytes = declare_array("u1", _MATRIX_SIZE)
    flush_ordinals: Bytes = declare_array("u1", _MATRIX_SIZE)
    low_ordinals: Bytes = declare_array("u1", _MATRIX_SIZE)
    lanes_by_card: Ints = declare_array("i8", 52)
    """For each card, the mask of the lanes whose board has it."""
    blocked_lanes: Ints = declare_array("i8", 52)
    """`lanes_by_card` under the suit permutation of the current pass."""
    suit_permutation: Bytes = declare_array("u1", PADDED_DECK_SIZE)
    """For each suit of the hands, the corresponding suit of the boards in the first pass.

    Only four items are used. It has the size of a deck because `unpack_deck` initializes it.
    """
    scores: Bytes = declare_array("u1", 2, MAX_SEATS, LANES)
    """The scores by part, seat and lane."""
    winning_lanes: Ints = declare_array("i8", 2, MAX_SEATS)
    """By part and seat, the mask of the lanes in which the seat has the best hand."""
    win_counts: Ints = declare_array("i8", MAX_SEATS)
    """Each seat's count of wins and ties, plus its count of sole wins at `_SOLE_WIN_SHIFT`."""
    occupied_lanes: int
    """The mask of the lanes that have a board."""
    flush_suit: int
    live_lanes: int
    """The occupied lanes that neither a dead card nor a known hand blocks in the current pass."""
    permuted_flush_suit: int
    """The suit of the hands that corresponds to `flush_suit` in the current pass."""


@helper
def _interleave_halves(source: Bytes, destination: Bytes) -> None:
    """Write the perfect shuffle of `source`: the items of its two halves, alternately."""
    for start in range(0, _MATRIX_SIZE // 2, LANES):
        second_half = load_from(source, _MATRIX_SIZE // 2 + start)
        store_interleaved(destination, 2 * start, load_from(source, start), second_half)


@helper
def _gather_transposed(table: Bytes, row_indices: Shorts, block: BoardBlock, out: Bytes) -> None:
    """Write `table[row_indices].T` to `out`. Six perfect shuffles transpose 2 ** 6 rows."""
    for lane in range(LANES):
        row = table[row_indices[lane]]
        for column in range(PAIR_COLUMN_COUNT):
            out[lane * PAIR_COLUMN_COUNT + column] = row[column]
    for _ in range(3):
        _interleave_halves(out, block.transpose_buffer)
        _interleave_halves(block.transpose_buffer, out)


@helper
def load_boards(
    tables: PairTables,
    block: BoardBlock,
    boards: Ints,
    start: float,
    block_count: int,
    rng_state: np.uint64,
) -> np.uint64:
    """Fill `block` with a stratified sample of `boards`, and return the next state.

    The list is circular, and is divided from `start` into `LANES * block_count` equal strata. The
    block takes one random board from every `block_count`th stratum.
    """
    stratum_size = len(boards) / (LANES * block_count)
    block.lanes_by_card[:] = 0
    for lane in range(LANES):
        rng_state, fraction = draw_fraction(rng_state)
        jitter = (fraction >> (FRACTION_BITS - _JITTER_BITS)) / (1 << _JITTER_BITS)
        index = int(start + (lane * block_count + jitter) * stratum_size)
        block.boards[lane] = index - len(boards) if index >= len(boards) else index
    for lane in range(LANES):  # In a separate loop, the cache misses overlap.
        block.boards[lane] = boards[np.uint64(block.boards[lane])]
    occupied_lanes = flush_suit = 0
    for lane in range(LANES):
        board = block.boards[lane]
        rank_row = suit = 0
        suit_row = NO_FLUSH
        if board != NO_BOARD:
            rank_row, suit, suit_row = look_up_board(tables, board)
            occupied_lanes |= 1 << lane
        flush_suit = flush_suit if suit_row == NO_FLUSH else suit
        block.rank_rows[lane] = rank_row
        block.suit_rows[lane] = suit_row
        while board:
            block.lanes_by_card[find_lowest_bit(board)] |= 1 << lane
            board &= board - 1
    block.occupied_lanes = occupied_lanes
    block.flush_suit = flush_suit
    return rng_state


@helper
def load_ordinals(ordinals: Ordinals, part_count: int, block: BoardBlock) -> None:
    """Fill in the ordinals of the boards that `load_boards` has put in `block`."""
    _gather_transposed(ordinals.high, block.rank_rows, block, block.rank_ordinals)
    _gather_transposed(ordinals.high[RANK_ROW_COUNT:], block.suit_rows, block, block.flush_ordinals)
    if part_count == 2:
        _gather_transposed(ordinals.low, block.rank_rows, block, block.low_ordinals)


@helper
def permute_block_suits(block: BoardBlock, pass_index: int, dead_mask: int) -> None:
    """Start a pass over `block`. Across four passes, each suit becomes each other suit once."""
    for suit in range(4):
        board_suit = block.suit_permutation[suit] ^ pass_index
        if board_suit == block.flush_suit:
            block.permuted_flush_suit = suit
        for rank in range(13):
            board_card = np.uint64(make_card(rank, board_suit))
            block.blocked_lanes[make_card(rank, suit)] = block.lanes_by_card[board_card]
    block.live_lanes = block.occupied_lanes
    while dead_mask:
        block.live_lanes &= ~block.blocked_lanes[find_lowest_bit(dead_mask)]
        dead_mask &= dead_mask - 1


@inlined
def _score_seat(
    tables: PairTables, block: BoardBlock, cards: Bytes, seat: int, hand_size: int, is_split: bool
) -> int:
    """Write the `scores` of `seat` in every lane, and return the lanes that its hand blocks."""
    start = seat * HAND_BYTES
    blocked_lanes = 0
    high = low = broadcast_lanes(_NO_HAND)
    for second in range(hand_size):
        card = cards[np.uint64(start + second)]
        blocked_lanes |= block.blocked_lanes[card]
        for first in range(second):
            pair = index_pair(cards[np.uint64(start + first)], card)
            rank_offset = tables.column[NO_SUIT, pair] * LANES
            flush_offset = tables.column[np.uint64(block.permuted_flush_suit), pair] * LANES
            high = select_max(high, load_from(block.rank_ordinals, rank_offset))
            high = select_max(high, load_from(block.flush_ordinals, flush_offset))
            if is_split:
                low = select_max(low, load_from(block.low_ordinals, rank_offset))
    store_lanes(block.scores[HIGH_PART, seat], high)
    if is_split:
        store_lanes(block.scores[LOW_PART, seat], low)
    return blocked_lanes


@inlined
def score_hands(tables: PairTables, block: BoardBlock, cards: Bytes, seat_mask: int) -> int:
    """Score the seats in `seat_mask` of the tuple `cards`, and return the lanes that they block."""
    hand_size = tables.hand_size
    blocked_lanes = 0
    while seat_mask:
        seat = find_lowest_bit(seat_mask)
        seat_mask &= seat_mask - 1
        # Hold'em and Omaha pass constants, so that their loops are unrolled.
        if hand_size == _HOLDEM_HAND_SIZE and tables.part_count == 1:
            is_split = False
            blocked_lanes |= _score_seat(tables, block, cards, seat, _HOLDEM_HAND_SIZE, is_split)
        elif hand_size == _OMAHA_HAND_SIZE and tables.part_count == 1:
            is_split = False
            blocked_lanes |= _score_seat(tables, block, cards, seat, _OMAHA_HAND_SIZE, is_split)
        else:
            is_split = tables.part_count == 2
            blocked_lanes |= _score_seat(tables, block, cards, seat, hand_size, is_split)
    return blocked_lanes


@inlined
def _find_winners(block: BoardBlock, part: int, seat_count: int) -> tuple[int, int, int]:
    """Fill `winning_lanes[part]`, and return the lanes with at least one, two and three winners."""
    scores = block.scores[part]
    best = broadcast_lanes(_MIN_WINNING_SCORE)  # No seat equals it in a lane where none qualifies.
    for seat in range(seat_count):
        best = select_max(best, load_lanes(scores[seat]))
    won_lanes = two_way_lanes = three_way_lanes = 0
    for seat in range(seat_count):
        wins = compare_equal(load_lanes(scores[seat]), best)
        block.winning_lanes[part, seat] = wins
        three_way_lanes |= two_way_lanes & wins
        two_way_lanes |= won_lanes & wins
        won_lanes |= wins
    return won_lanes, two_way_lanes, three_way_lanes


@inlined
def count_lane_wins(block: BoardBlock, seat_count: int, lanes: int) -> int:
    """Add to `block.win_counts` for a pot with one part, and return the lanes that were counted.

    Those are the `lanes` with at most two winners.
    """
    _, tied_lanes, three_way_lanes = _find_winners(block, HIGH_PART, seat_count)
    lanes &= ~three_way_lanes
    for seat in range(seat_count):
        wins = block.winning_lanes[HIGH_PART, seat] & lanes
        sole_win_count = count_bits(wins & ~tied_lanes)
        block.win_counts[seat] += count_bits(wins) + (sole_win_count << _SOLE_WIN_SHIFT)
    return lanes


@inlined
def accumulate_win_counts(block: BoardBlock, accumulator: Floats) -> None:
    """Add `block.win_counts` to `accumulator`, and reset them."""
    for seat in range(len(accumulator) - 1):
        sole_win_count, win_or_tie_count = divmod(block.win_counts[seat], 1 << _SOLE_WIN_SHIFT)
        # A sole win is in both counts, and a two-way tie in only the first.
        equity = (win_or_tie_count + sole_win_count) / 2
        accumulator[seat, EQUITY] += equity
        accumulator[seat, PART] += equity
        accumulator[seat, WIN] += sole_win_count
        accumulator[seat, WIN_OR_TIE] += win_or_tie_count
        block.win_counts[seat] = 0


@inlined
def pay_split_pots(block: BoardBlock, seat_count: int, lanes: int, accumulator: Floats) -> int:
    """Pay the `lanes` in which neither part has more than two winners, and return those lanes."""
    _, high_ties, high_three_way_ties = _find_winners(block, HIGH_PART, seat_count)
    low_lanes, low_ties, low_three_way_ties = _find_winners(block, LOW_PART, seat_count)
    lanes &= ~(high_three_way_ties | low_three_way_ties)
    for seat in range(seat_count):
        high = block.winning_lanes[HIGH_PART, seat] & lanes
        low = block.winning_lanes[LOW_PART, seat] & lanes
        sole_high = high & ~high_ties
        sole_low = low & ~low_ties
        # A tied part pays one quarter of the pot and a sole win two. With no low, the high doubles.
        no_low_quarters = count_bits(high & ~low_lanes) + count_bits(sole_high & ~low_lanes)
        high_equity = (count_bits(high) + count_bits(sole_high) + no_low_quarters) / 4
        low_equity = (count_bits(low) + count_bits(sole_low)) / 4
        qualified = compare_greater(
            load_lanes(block.scores[LOW_PART, seat]), broadcast_lanes(_NO_HAND)
        )
        sums = accumulator[seat]
        sums[EQUITY] += high_equity + low_equity
        sums[PART] += high_equity
        sums[PART + 1] += low_equity
        sums[WIN] += count_bits(sole_high & (sole_low | ~low_lanes))
        sums[WIN_OR_TIE] += count_bits(high | low)
        sums[QUARTERED] += count_bits((high ^ low) & ~(sole_high | sole_low) & low_lanes)
        sums[LOW] += count_bits(qualified & lanes)
    return lanes


@helper
def queue_lanes(
    block: BoardBlock, part_count: int, seat_count: int, lanes: int, queue: ScoreBlock, length: int
) -> int:
    """Append the deals of `lanes` to the `length` deals in `queue`, and return its new length."""
    while lanes:
        lane = np.uint64(find_lowest_bit(lanes))
        deal = np.uint64(length)
        for part in range(part_count):
            for seat in range(seat_count):
                queue.scores[part, seat, deal] = block.scores[part, seat, lane]
        queue.weights[deal] = 1.0
        lanes &= lanes - 1
        length += 1
    return length
