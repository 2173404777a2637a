"""The Monte Carlo kernel for games such as hold'em and Omaha, which use `PairTables`.

A *pass* is one reading of the shuffled deck (see `sampler`), and yields several deals that have the
same hands and different boards. Its `scratch.drawn_cards` are the unknown hole cards, followed by
the *pending* cards of each board, which are those still to come:

    | hole cards | pending cards of deal 0 | pending cards of deal 1 | ...

A *pair* is any two of a seat's hole cards, whatever their ranks. A board selects a row of the
tables and a pair selects a column, and a seat's score is the greatest entry among its pairs.
"""

import numpy as np

from ...games import MAX_HAND, MAX_SEATS
from ..deal_spec import BOARD_OFFSET, DealSpec
from ..pair_lookup import find_board_rows, list_pairs, sum_card_keys
from ..pair_tables import BOARD_SIZE, HIGH_PART, LOW_PART, NO_SUIT, PADDED_PAIR_COUNT, PairTables
from ..records import Shorts, declare_array
from ..sinks import PotRecord
from ..toolchain.decorators import avx512_kernel, inlined
from .sampler import SamplerScratch, SampleTask, place_drawn_cards, sample_rows

_MAX_BOARDS_PER_PASS = 16
"""An upper bound on `DeckPass.deal_count` for this kernel."""
_RANK_ROW, _FLUSH_SUIT, _SUIT_ROW = range(3)
"""The columns of `PairScratch.board_rows`."""
_PADDED_BOARD_FIELD_COUNT = 4


class PairScratch(SamplerScratch):
    """The table indices of the hands and the boards of one pass."""

    pairs: Shorts = declare_array("u2", MAX_SEATS, PADDED_PAIR_COUNT)
    """For each seat, the `index_pair` of every two of its hole cards."""
    board_rows: Shorts = declare_array("u2", _MAX_BOARDS_PER_PASS, _PADDED_BOARD_FIELD_COUNT)
    """For each board, its row in `by_ranks`, its flush suit, and its row in `by_suit`."""


@inlined
def index_boards(
    tables: PairTables, scratch: PairScratch, drawn_start: int, deal_count: int, pending_count: int
) -> None:
    """Fill `scratch.board_rows` for `deal_count` boards.

    Each board has the known board cards and the next `pending_count` of `scratch.drawn_cards`, from
    the index `drawn_start` on. This loop is separate from the scoring, so that the cache misses of
    several boards overlap.
    """
    known_count = BOARD_SIZE - pending_count
    known_key, known_mask = sum_card_keys(tables, scratch.deal.cards, BOARD_OFFSET, known_count)
    rows = scratch.board_rows
    for board in range(deal_count):
        start = drawn_start + board * pending_count
        key, suit_mask = sum_card_keys(tables, scratch.drawn_cards, start, pending_count)
        rank_row, flush_suit, suit_row = find_board_rows(
            tables, known_key + key, known_mask + suit_mask
        )
        rows[board, _RANK_ROW] = rank_row
        rows[board, _FLUSH_SUIT] = flush_suit
        rows[board, _SUIT_ROW] = suit_row


@inlined
def score_seats(
    tables: PairTables,
    scratch: PairScratch,
    seat_count: int,
    first_deal: int,
    deal_count: int,
    pair_count: int,
    is_split: bool,
) -> None:
    """Score each seat on the first `deal_count` boards, as the maximum over its pairs.

    The scores are written to `scratch.block.scores` from the index `first_deal` on. `pair_count` is
    the number of pairs in a hand, and `is_split` says whether the pot has a low part.
    """
    rows = scratch.board_rows
    scores = scratch.block.scores
    for seat in range(seat_count):
        for pair_index in range(pair_count):
            pair = scratch.pairs[seat, pair_index]
            rank_column = tables.column[NO_SUIT, pair]
            for board in range(deal_count):
                rank_row = rows[board, _RANK_ROW]
                flush_suit = rows[board, _FLUSH_SUIT]
                suit_row = rows[board, _SUIT_ROW]
                deal = np.uint64(first_deal + board)
                flush = tables.by_suit[suit_row, tables.column[flush_suit, pair]]
                high = max(tables.by_ranks[HIGH_PART, rank_row, rank_column], flush)
                # The first pair overwrites the score that an earlier cluster left.
                high = max(high, scores[HIGH_PART, seat, deal]) if pair_index else high
                scores[HIGH_PART, seat, deal] = high
                if is_split:
                    low = tables.by_ranks[LOW_PART, rank_row, rank_column]
                    low = max(low, scores[LOW_PART, seat, deal]) if pair_index else low
                    scores[LOW_PART, seat, deal] = low


@inlined
def _score_pass(
    tables: PairTables, spec: DealSpec, scratch: PairScratch, first_deal: int, deal_count: int
) -> None:
    """Score the `deal_count` deals of one pass. This is the `PassScorer` of the kernel.

    Preflop boards and hold'em hands have their own branches, whose sizes are constants, so that the
    compiler unrolls the inlined loops.
    """
    seat_count = spec.layout.seat_count
    drawn_hole_count = spec.deck_pass.shared_card_count
    cards = scratch.deal.cards
    place_drawn_cards(spec, scratch, 0, drawn_hole_count)
    pending_count = spec.deck_pass.cards_per_deal
    if pending_count == BOARD_SIZE:
        index_boards(tables, scratch, drawn_hole_count, deal_count, BOARD_SIZE)
    else:
        index_boards(tables, scratch, drawn_hole_count, deal_count, pending_count)
    if tables.hand_size == 2 and tables.part_count == 1:
        hand_size = 2
        pair_count = 1
        is_split = False
        list_pairs(cards, MAX_HAND, seat_count, hand_size, scratch.pairs)
        score_seats(tables, scratch, seat_count, first_deal, deal_count, pair_count, is_split)
    else:
        pair_count = list_pairs(cards, MAX_HAND, seat_count, tables.hand_size, scratch.pairs)
        is_split = tables.part_count == 2
        score_seats(tables, scratch, seat_count, first_deal, deal_count, pair_count, is_split)


@avx512_kernel
def sample_two_hole_cards(
    scratch: PairScratch, tables: PairTables, sink: PotRecord, spec: DealSpec, task: SampleTask
) -> None:
    """Run `task` for a game of the shape `TWO_HOLE_CARDS`."""
    sample_rows(_score_pass, tables, sink, spec, scratch, task)
