"""Known hands on every board, by counting rank multisets with a flush correction.

This is for the games of `PairTables`. A *class* of boards is a multiset of the ranks to come. Each
class is scored once, as if no flush existed, and weighted by its number of boards. Then, for each
suit, the boards on which a flush wins are subtracted from their classes and scored as flush
entries. A *flush entry* is a set of ranks to come in that suit. A *correction* pairs a flush entry
with a class, for a sink that needs scores from both.

For example, with two cards to come on Kh9h2c, the class {Q, 5} has up to 16 boards. The flush entry
{Q} of hearts, with the *offsuit* multiset {5}, covers the three that add the Qh and another five.

The cards *to come*, or *pending* cards, are the unknown board cards. An *unseen* card is in the
deck and is not a known or dead card. A *deal* of a multiset is a set of unseen cards with its
ranks. A *part* is a share of the pot with its own ranking: part 0 is the *high*, and part 1 the
*low*. A *pair* is any two hole cards of a seat, whether or not their ranks are equal.
"""

from math import comb

import numpy as np

from ...cards import CLUBS, UNKNOWN, get_rank_mask, get_suit, has_bit, make_card
from ...games import MAX_SEATS
from ..accumulator import DEAL_COUNT
from ..native import count_bits
from ..pair_lookup import find_rank_row, get_suit_ranks, list_pairs, scan_known_cards
from ..pair_tables import (
    BOARD_SIZE,
    COPY_COUNT_STRIDE,
    MULTISET_OFFSETS,
    NO_CARDS,
    NO_SUIT,
    PADDED_MULTISET_COUNT,
    PADDED_PAIR_COUNT,
    PAIR_COLUMN_COUNT,
    RANK_SET_OFFSETS,
    PairTables,
)
from ..records import Array2D, Floats, Record, Shorts, declare_array
from ..sinks import (
    BLOCK_SIZE,
    ScoreBlock,
    SinkRecord,
    accumulate_block,
    find_best_scores,
    needs_losing_scores,
)
from ..toolchain.decorators import helper, inlined, scratch_kernel

_BINOMIALS = np.array([[comb(n, k) for k in range(6)] for n in range(53)], float)
_NO_FLUSH_POSSIBLE = BOARD_SIZE + 1
"""A number of suited cards that no board has."""
_PADDED_RANK_SET_COUNT = 1312
"""The 1,287 sets of five ranks, padded to whole cache lines."""
_FLUSH_ENTRY, _CLASS = range(2)
"""The rows of `BoardCountScratch.corrections`."""


class BoardCountScratch(Record):
    """The hands' pairs, and the weights and scores of the classes and the flush entries."""

    pairs: Shorts = declare_array("u2", MAX_SEATS, PADDED_PAIR_COUNT)
    """By seat, the `index_pair` of each pair of hole cards."""
    rank_deal_counts: Floats = declare_array("f8", 13 * COPY_COUNT_STRIDE)
    """By rank and number of copies, the number of combinations of unseen cards."""
    prefix_deal_counts: Floats = declare_array("f8", MULTISET_OFFSETS[5])
    """The number of deals of each multiset of up to four ranks."""
    table_rows: Shorts = declare_array("u2", PADDED_MULTISET_COUNT)
    """The row in `by_ranks` of each class, or in `by_suit` of each flush entry, being scored."""

    class_weights: Floats = declare_array("f8", PADDED_MULTISET_COUNT)
    """The number of boards that remain in each class."""
    class_scores: Shorts = declare_array("u2", 2, MAX_SEATS, PADDED_MULTISET_COUNT)
    """By part, seat and class."""
    best_class_scores: Shorts = declare_array("u2", PADDED_MULTISET_COUNT)
    """By class, the winning score of the first part."""

    flush_rank_sets: Shorts = declare_array("u2", _PADDED_RANK_SET_COUNT)
    """The index in `set_ranks` of each flush entry."""
    flush_weights: Floats = declare_array("f8", _PADDED_RANK_SET_COUNT)
    """By flush entry, the number of boards that were subtracted from classes for it."""
    flush_scores: Shorts = declare_array("u2", 1, MAX_SEATS, _PADDED_RANK_SET_COUNT)
    best_flush_scores: Shorts = declare_array("u2", _PADDED_RANK_SET_COUNT)
    corrections: Shorts = declare_array("u2", 2, BLOCK_SIZE)
    """For each deal in `block`, its flush entry and then its class."""
    offsuit_deal_counts: Floats = declare_array("f8", PAIR_COLUMN_COUNT)
    """The number of deals of each multiset of the ranks to come in other suits."""
    block: ScoreBlock
    """The buffer of scores and weights of up to `BLOCK_SIZE` corrections, for the sink."""


@helper
def _count_multiset_deals(
    tables: PairTables, scratch: BoardCountScratch, unseen_mask: int, size: int, out: Floats
) -> None:
    """Write the number of deals from `unseen_mask` of each multiset of `size` ranks.

    A multiset's *prefix* is what remains without the copies of its highest rank. By dynamic
    programming, its count is that of its prefix times the number of ways to deal those copies.
    """
    deals_by_copies = scratch.rank_deal_counts
    deals_by_prefix = scratch.prefix_deal_counts
    for rank in range(13):
        unseen_count = count_bits(unseen_mask & get_rank_mask(rank))
        for copy_count in range(size + 1):
            index = COPY_COUNT_STRIDE * rank + copy_count
            deals_by_copies[index] = _BINOMIALS[unseen_count, copy_count]
    deals_by_prefix[0] = out[0] = 1.0
    for length in range(1, size + 1):
        start = MULTISET_OFFSETS[length]
        prefixes = tables.prefix[start:]
        top_copies = tables.top_copies[start:]
        counts = out if length == size else deals_by_prefix[start:]
        for i in range(MULTISET_OFFSETS[length + 1] - start):
            counts[i] = deals_by_prefix[prefixes[i]] * deals_by_copies[top_copies[i]]


@helper
def _score_listed_rows(
    table: Shorts,
    columns: Shorts,
    scratch: BoardCountScratch,
    seat_count: int,
    pair_count: int,
    row_count: int,
    out: Shorts,
) -> None:
    """Write to `out[seat]` the strength of the seat's best pair in each of the `table_rows`."""
    rows = scratch.table_rows
    for seat in range(seat_count):
        scores = out[seat]
        for i in range(row_count):
            scores[i] = 0
        for pair in range(pair_count):
            column = columns[scratch.pairs[seat, pair]]
            if column != NO_CARDS or pair_count == 1:
                for i in range(row_count):
                    scores[i] = max(scores[i], table[rows[i], column])


@helper
def _score_all_rows(
    by_column: Shorts,
    columns: Shorts,
    scratch: BoardCountScratch,
    seat_count: int,
    pair_count: int,
    out: Shorts,
) -> None:
    """Score every row, as preflop needs, with contiguous reads of the transposed table."""
    for seat in range(seat_count):
        scores = out[seat]
        for pair in range(pair_count):
            strengths = by_column[columns[scratch.pairs[seat, pair]]]
            for i in range(len(strengths)):
                scores[i] = max(scores[i], strengths[i]) if pair else strengths[i]


@helper
def _find_min_suited_count(tables: PairTables, cards: bytes, seat_count: int, suit: int) -> int:
    """Return the number of cards of `suit` that the board needs for any seat to have a flush."""
    max_suited_count = 0
    for seat in range(seat_count):
        suited_count = 0
        for index in range(seat * tables.hand_size, (seat + 1) * tables.hand_size):
            suited_count += get_suit(cards[index]) == suit
        max_suited_count = max(max_suited_count, suited_count)
    if max_suited_count >= 2:
        return 3
    return 5 - max_suited_count if tables.allows_any_mix else _NO_FLUSH_POSSIBLE


@helper
def _list_flush_entries(
    tables: PairTables, scratch: BoardCountScratch, board_ranks: int, unseen_ranks: int, size: int
) -> int:
    """List each set of `size` of a suit's `unseen_ranks` with its table row. Return the count."""
    start = RANK_SET_OFFSETS[size]
    rank_masks = tables.set_ranks[start:]
    count = np.uint64(0)
    for i in range(RANK_SET_OFFSETS[size + 1] - start):
        scratch.flush_rank_sets[count] = start + i
        scratch.table_rows[count] = tables.suit_row[np.uint64(rank_masks[i] | board_ranks)]
        count += np.uint64((rank_masks[i] & ~unseen_ranks) == 0)  # Keep it if all are unseen.
    return int(np.int64(count))


@helper
def _accumulate_scaled(
    sink: SinkRecord,
    scratch: BoardCountScratch,
    scores: Shorts,
    board_counts: Floats,
    count: int,
    weight: float,
    accumulator: Floats,
) -> None:
    """Accumulate the first `count` of `scores`, weighted by `board_counts` times `weight`.

    `weight` is the input row's. It is applied last, so that the corrections subtract integers.
    """
    if weight != 1.0:
        for i in range(count):
            board_counts[i] *= weight
    accumulate_block(sink, scores, board_counts, count, scratch.block.payout, accumulator)


@helper
def _accumulate_corrections(
    sink: SinkRecord, scratch: BoardCountScratch, count: int, weight: float, accumulator: Floats
) -> None:
    """Accumulate `count` corrections, each with its flush entry's high and its class's low."""
    block = scratch.block
    corrections = scratch.corrections
    for seat in range(len(accumulator) - 1):
        highs = scratch.flush_scores[0, seat]
        lows = scratch.class_scores[1, seat]
        for i in range(count):
            high = highs[corrections[_FLUSH_ENTRY, i]]
            if needs_losing_scores(sink):
                high = max(high, scratch.class_scores[0, seat, corrections[_CLASS, i]])
            low = lows[corrections[_CLASS, i]]
            block.scores[0, seat, i] = high
            block.scores[1, seat, i] = low
    _accumulate_scaled(sink, scratch, block.scores[:], block.weights[:], count, weight, accumulator)


@helper
def _apply_flush_correction(
    tables: PairTables,
    sink: SinkRecord,
    scratch: BoardCountScratch,
    flush_entry_count: int,
    offsuit_count: int,
    weight: float,
    accumulator: Floats,
) -> None:
    """Subtract from its class, and accumulate, each board on which a listed flush entry wins.

    A board is a flush entry with a multiset of `offsuit_count` other ranks. If the sink needs the
    losing scores, boards on which the flush loses are corrected too.
    """
    # A low, or a losing hand without a flush, takes its score from the class.
    needs_class_scores = tables.part_count == 2 or needs_losing_scores(sink)
    seat_count = len(accumulator) - 1
    find_best_scores(
        scratch.flush_scores[0], seat_count, flush_entry_count, scratch.best_flush_scores[:]
    )
    for i in range(flush_entry_count):
        scratch.flush_weights[i] = 0.0
    correction_count = 0
    start = MULTISET_OFFSETS[offsuit_count]
    for multiset in range(MULTISET_OFFSETS[offsuit_count + 1] - start):
        deal_count = scratch.offsuit_deal_counts[multiset]
        if not deal_count:
            continue
        class_indices = tables.joined[start + multiset]
        for i in range(flush_entry_count):
            class_index = class_indices[scratch.flush_rank_sets[i]]
            flush_loses = scratch.best_class_scores[class_index] >= scratch.best_flush_scores[i]
            if flush_loses and not needs_losing_scores(sink):
                continue
            scratch.class_weights[class_index] -= deal_count
            scratch.flush_weights[i] += deal_count
            if needs_class_scores:
                index = np.uint64(correction_count)
                scratch.corrections[_FLUSH_ENTRY, index] = i
                scratch.corrections[_CLASS, index] = class_index
                scratch.block.weights[index] = deal_count
                correction_count += 1
                if correction_count == BLOCK_SIZE:
                    _accumulate_corrections(sink, scratch, correction_count, weight, accumulator)
                    correction_count = 0
    if needs_class_scores:
        _accumulate_corrections(sink, scratch, correction_count, weight, accumulator)
    else:
        scores = scratch.flush_scores[:]
        board_counts = scratch.flush_weights[:]
        _accumulate_scaled(
            sink, scratch, scores, board_counts, flush_entry_count, weight, accumulator
        )


@inlined
def _count_row_boards(
    tables: PairTables,
    sink: SinkRecord,
    scratch: BoardCountScratch,
    cards: bytes,
    deck_mask: int,
    weight: float,
    accumulator: Floats,
) -> None:
    """Accumulate every board for the known `cards` of one input row of `count_boards`."""
    seat_count = len(accumulator) - 1
    unseen_mask, key, suit_mask, pending_count = scan_known_cards(
        tables, cards, seat_count * tables.hand_size, BOARD_SIZE, deck_mask
    )
    pair_count = list_pairs(cards, tables.hand_size, seat_count, tables.hand_size, scratch.pairs)

    class_count = MULTISET_OFFSETS[pending_count + 1] - MULTISET_OFFSETS[pending_count]
    class_weights = scratch.class_weights[:]
    _count_multiset_deals(tables, scratch, unseen_mask, pending_count, class_weights)
    if pending_count < BOARD_SIZE:
        class_keys = tables.multiset_key[MULTISET_OFFSETS[pending_count] :]
        for i in range(class_count):
            row = find_rank_row(tables, key + class_keys[i])
            scratch.table_rows[i] = row if scratch.class_weights[i] else 0
    for part in range(tables.part_count):
        columns = tables.column[NO_SUIT]
        scores = scratch.class_scores[part]
        if pending_count == BOARD_SIZE:
            _score_all_rows(
                tables.by_column[part], columns, scratch, seat_count, pair_count, scores
            )
        else:
            table = tables.by_ranks[part]
            _score_listed_rows(table, columns, scratch, seat_count, pair_count, class_count, scores)
    find_best_scores(scratch.class_scores[0], seat_count, class_count, scratch.best_class_scores[:])

    for suit in range(4):
        board_ranks = get_suit_ranks(suit_mask, suit)
        required_count = _find_min_suited_count(tables, cards, seat_count, suit)
        min_pending_suited_count = max(required_count - count_bits(board_ranks), 0)
        if min_pending_suited_count > pending_count:
            continue
        unseen_ranks = 0
        for rank in range(13):
            unseen_ranks |= has_bit(unseen_mask, make_card(rank, suit)) << rank
        offsuit_mask = unseen_mask & ~(CLUBS << suit)
        for suited_count in range(min_pending_suited_count, pending_count + 1):
            flush_entry_count = _list_flush_entries(
                tables, scratch, board_ranks, unseen_ranks, suited_count
            )
            table = tables.by_suit[:]
            columns = tables.column[suit]
            scores = scratch.flush_scores[0]
            _score_listed_rows(
                table, columns, scratch, seat_count, pair_count, flush_entry_count, scores
            )
            offsuit_count = pending_count - suited_count
            deal_counts = scratch.offsuit_deal_counts[:]
            _count_multiset_deals(tables, scratch, offsuit_mask, offsuit_count, deal_counts)
            _apply_flush_correction(
                tables, sink, scratch, flush_entry_count, offsuit_count, weight, accumulator
            )

    class_scores = scratch.class_scores[:]
    _accumulate_scaled(sink, scratch, class_scores, class_weights, class_count, weight, accumulator)
    accumulator[seat_count, DEAL_COUNT] += _BINOMIALS[count_bits(unseen_mask), pending_count]


@scratch_kernel
def count_boards(
    scratch: BoardCountScratch,
    tables: PairTables,
    sink: SinkRecord,
    rows: bytes,
    weights: Floats,
    deck_mask: int,
    seat_count: int,
    accumulators: Array2D[np.float64],
) -> None:
    """Accumulate every board for each of `rows`, times that row's item of `weights`.

    A row has the hands, five board positions that may be unknown, and any dead cards.
    `accumulators` is one accumulator for all rows, or one for each row, concatenated. Leading hands
    of padding are absent seats, which are skipped. The last hand must be present.
    """
    width = len(rows) // len(weights)
    is_per_row = len(accumulators) > seat_count + 1
    for row in range(len(weights)):
        absent_count = 0
        while rows[row * width + absent_count * tables.hand_size] > UNKNOWN:
            absent_count += 1
        cards = rows[row * width + absent_count * tables.hand_size : (row + 1) * width]
        start = row * (seat_count + 1) if is_per_row else 0
        accumulator = accumulators[start + absent_count : start + seat_count + 1]
        _count_row_boards(tables, sink, scratch, cards, deck_mask, weights[row], accumulator)
