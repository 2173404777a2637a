"""Two-card hands against a range, by a sweep in order of strength with prefix sums.

A *sweep* visits the hands from the weakest to the strongest, and keeps running sums of the
opponent's weights. A *hero* is a hand whose outcomes are computed. A hand *blocks* each hand with
which it shares a card, and *card removal* is the exclusion of those hands.

On one board, coordinate compression replaces each strength with its strength rank: 1 for the
weakest that occurs, 2 for the next, and so on. The opponent's weight is summed by strength rank,
both in total and for each card. A hero's hand then reads the weight that it beats from one prefix
sum, and accounts for card removal by inclusion-exclusion: it subtracts the weight that holds either
of its cards, and adds back its own combo. A board takes linear time, and not quadratic.

The other sweeps share the compression and the counting sort.
"""

from typing import NamedTuple

import numpy as np

from ...cards import has_bit
from ...games.rankings import MAX_STRENGTH
from ..native import count_bits
from ..pair_lookup import NO_BOARD, index_pair, look_up_board
from ..pair_tables import NO_CARDS, NO_SUIT, PAIR_COLUMN_COUNT, PairTables
from ..records import Array2D, Bytes, Floats, Indices, Ints, Record, Shorts, declare_array
from ..toolchain.decorators import helper, inlined, scratch_kernel

BEATEN, TIED, UNBLOCKED = range(3)
"""The outcome weights of a hand: the opposing weight that it beats, ties and does not block."""
WEAKER, NOT_STRONGER, ANY_STRENGTH = range(3)
"""The *stages* at which a hero reads a sweep's running sums: when they include only the weaker
opponents, when they include the tied ones too, and when they include all."""
BLOCKED = 0
"""The strength rank of a hand that shares a card with the board."""
ANY_CARD = 52
"""In an array of weights by card, the index of the total."""

# Sizes are padded to a whole number of SIMD vectors.
PADDED_CARD_COUNT = 56
PADDED_COMBO_COUNT = 1344
PADDED_STRENGTH_RANK_COUNT = 2 * PAIR_COLUMN_COUNT
"""On one board, each column has a strength by ranks and a strength in the flush suit."""

_WORD_COUNT = MAX_STRENGTH // 64 + 1
"""The number of 64-bit words in a bitset of strengths."""
MIN_UNBLOCKED_FRACTION = 1e-4
"""Subtracting the blocked weight loses precision if it leaves less than this of the total."""


class SweepScratch(Record):
    """The scratch memory that all sweeps share. Each extends it with its own fields."""

    strength_bitset: Ints = declare_array("i8", _WORD_COUNT)
    """A bit for each strength that occurs on the board."""
    preceding_counts: Ints = declare_array("i8", _WORD_COUNT)
    """For each word of the bitset, the number of bits that are set in the words before it."""
    column_ranks: Shorts = declare_array("u2", 2, PAIR_COLUMN_COUNT)
    """The strength rank of each column of `by_ranks`, and then of `by_suit`."""
    prefix_sums: Floats = declare_array("f8", PADDED_STRENGTH_RANK_COUNT, PADDED_CARD_COUNT)
    """By strength rank and card, the weight of the opponents up to that rank with that card."""
    strength_ranks: Shorts = declare_array("u2", PADDED_COMBO_COUNT)
    """The strength rank of each hand."""
    rank_starts: Ints = declare_array("i8", PADDED_STRENGTH_RANK_COUNT)
    """After sorting, the index of the first hand of each strength rank."""
    outcome_weights: Floats = declare_array("f8", 3, PADDED_COMBO_COUNT)
    """By `BEATEN`, `TIED` or `UNBLOCKED`, and by hand."""
    opponent_indices: Shorts = declare_array("u2", PADDED_COMBO_COUNT)
    """The opponent's hands that have a positive weight on this board."""


class Hands(NamedTuple):
    """The hands of a sweep. The hero's are first, the opponent's last, and the two may overlap."""

    cards: Array2D[np.uint8]
    hero_count: int
    """The number of hands that are the hero's."""
    opponent_start: int
    """The index in `cards` of the opponent's first hand."""


@helper
def compress_strengths(
    scratch: SweepScratch, rank_strengths: Shorts, flush_strengths: Shorts
) -> int:
    """Write `column_ranks` for two table rows, and return the number of distinct strengths."""
    bitset = scratch.strength_bitset
    for word in range(_WORD_COUNT):
        bitset[word] = 0
    for column in range(NO_CARDS + 1):
        for strength in (rank_strengths[column], flush_strengths[column]):
            bitset[strength // 64] |= 1 << (strength % 64)
    distinct_count = 0
    for word in range(_WORD_COUNT):
        scratch.preceding_counts[word] = distinct_count
        distinct_count += count_bits(bitset[word])
    for column in range(NO_CARDS + 1):
        for row, strength in enumerate((rank_strengths[column], flush_strengths[column])):
            weaker_bits = bitset[strength // 64] & ((1 << (strength % 64)) - 1)
            weaker_count = scratch.preceding_counts[strength // 64] + count_bits(weaker_bits)
            scratch.column_ranks[row, column] = weaker_count + 1
    return distinct_count


@helper
def rank_hands(
    tables: PairTables, scratch: SweepScratch, board_mask: int, blocked_mask: int, hands: Bytes
) -> int:
    """Write the `strength_ranks` of `hands` on a board, and return the highest possible one.

    A hand with a card of `blocked_mask` is `BLOCKED`. With `NO_BOARD`, all hands tie.
    """
    if board_mask == NO_BOARD:
        for i in range(len(hands)):
            scratch.strength_ranks[i] = BLOCKED + 1
        return BLOCKED + 1
    rank_row, suit, suit_row = look_up_board(tables, board_mask)
    max_rank = compress_strengths(scratch, tables.by_ranks[0, rank_row], tables.by_suit[suit_row])
    non_flush_ranks = scratch.column_ranks[0]
    flush_ranks = scratch.column_ranks[1]
    rank_columns = tables.column[NO_SUIT]
    suit_columns = tables.column[suit]
    for i in range(len(hands)):
        first = hands[i, 0]
        second = hands[i, 1]
        pair = index_pair(first, second)
        strength_rank = max(non_flush_ranks[rank_columns[pair]], flush_ranks[suit_columns[pair]])
        is_blocked = has_bit(blocked_mask, first) | has_bit(blocked_mask, second)
        scratch.strength_ranks[i] = BLOCKED if is_blocked else strength_rank
    return max_rank


@helper
def sort_by_strength(strength_ranks: Shorts, max_rank: int, starts: Ints, order: Indices) -> None:
    """Write the hands' indices to `order` by counting sort, and each strength rank's start."""
    # Counts are stored two items late, so their prefix sums put each start one item late.
    for strength_rank in range(max_rank + 3):
        starts[strength_rank] = 0
    for i in range(len(order)):
        starts[strength_ranks[i] + 2] += 1
    for strength_rank in range(max_rank + 1):
        starts[strength_rank + 2] += starts[strength_rank + 1]
    # `starts[rank + 1]` is the cursor of `rank`, and so ends at the start of the next one.
    for i in range(len(order)):
        order[np.uint64(starts[strength_ranks[i] + 1])] = i
        starts[strength_ranks[i] + 1] += 1


@inlined
def clear_rows(weights_by_card: Floats, row_count: int) -> None:
    """Set the first `row_count` rows of `weights_by_card` to 0."""
    for row in range(row_count):
        for card in range(PADDED_CARD_COUNT):
            weights_by_card[row, card] = 0.0


@inlined
def _compute_prefix_sums(
    scratch: SweepScratch, max_rank: int, hands: Hands, weights: Floats
) -> None:
    """Write `prefix_sums` from the opponent's `weights`."""
    sums = scratch.prefix_sums
    clear_rows(sums, max_rank + 1)
    for i in range(np.uint64(hands.opponent_start), np.uint64(len(hands.cards))):
        weights_by_card = sums[scratch.strength_ranks[i]]
        weight = weights[i]
        weights_by_card[hands.cards[i, 0]] += weight
        weights_by_card[hands.cards[i, 1]] += weight
    for card in range(PADDED_CARD_COUNT):
        sums[BLOCKED, card] = 0.0
    for strength_rank in range(max_rank):
        doubled_total = 0.0  # Each hand is counted under both of its cards.
        for card in range(PADDED_CARD_COUNT):
            doubled_total += sums[strength_rank + 1, card]
            sums[strength_rank + 1, card] += sums[strength_rank, card]
        sums[strength_rank + 1, ANY_CARD] += doubled_total / 2


@helper
def compute_outcome_weights(
    scratch: SweepScratch, max_rank: int, hands: Hands, weights: Floats
) -> bool:
    """Write `outcome_weights` from `prefix_sums`, and return whether any hero lost precision."""
    outcomes = scratch.outcome_weights
    totals = scratch.prefix_sums[np.uint64(max_rank)]
    min_total = MIN_UNBLOCKED_FRACTION * totals[ANY_CARD]
    is_imprecise = False
    for i in range(hands.hero_count):
        strength_rank = scratch.strength_ranks[i]
        first = hands.cards[i, 0]
        second = hands.cards[i, 1]
        is_live = np.float64(strength_rank != BLOCKED)  # A branch would often be mispredicted.
        weaker = scratch.prefix_sums[np.uint64(max(strength_rank - 1, BLOCKED))]
        not_stronger = scratch.prefix_sums[strength_rank]
        beaten = weaker[ANY_CARD] - weaker[first] - weaker[second]
        total = totals[ANY_CARD] - totals[first] - totals[second] + weights[i]
        outcomes[BEATEN, i] = beaten
        not_lost = not_stronger[ANY_CARD] - not_stronger[first] - not_stronger[second] + weights[i]
        outcomes[TIED, i] = (not_lost - beaten) * is_live
        outcomes[UNBLOCKED, i] = total * is_live
        is_imprecise |= total < min_total
    return is_imprecise


@helper
def _compare_pairwise(
    scratch: SweepScratch, hands: Hands, weights: Floats, min_total: float
) -> None:
    """Recompute without subtraction the outcomes of each hero whose total is under `min_total`."""
    cards = hands.cards
    strength_ranks = scratch.strength_ranks
    outcomes = scratch.outcome_weights
    opponent_count = 0
    for i in range(hands.opponent_start, len(cards)):
        scratch.opponent_indices[opponent_count] = i
        opponent_count += (weights[i] > 0.0) & (strength_ranks[i] != BLOCKED)
    for hero in range(hands.hero_count):
        hero_rank = strength_ranks[hero]
        if hero_rank == BLOCKED or outcomes[UNBLOCKED, hero] >= min_total:
            continue
        hero_mask = 1 << cards[hero, 0] | 1 << cards[hero, 1]
        beaten = tied = total = 0.0
        for opponent in scratch.opponent_indices[:opponent_count]:
            opponent_mask = 1 << cards[opponent, 0] | 1 << cards[opponent, 1]
            if not hero_mask & opponent_mask:
                beaten += weights[opponent] if strength_ranks[opponent] < hero_rank else 0.0
                tied += weights[opponent] if strength_ranks[opponent] == hero_rank else 0.0
                total += weights[opponent]
        outcomes[BEATEN, hero] = beaten
        outcomes[TIED, hero] = tied
        outcomes[UNBLOCKED, hero] = total


@helper
def sweep_board(
    tables: PairTables, scratch: SweepScratch, board_mask: int, hands: Hands, weights: Floats
) -> None:
    """Write each hero's `outcome_weights` on one board. `weights` are the opponent's, by hand."""
    max_rank = rank_hands(tables, scratch, board_mask, board_mask, hands.cards)
    _compute_prefix_sums(scratch, max_rank, hands, weights)
    if compute_outcome_weights(scratch, max_rank, hands, weights):
        min_total = MIN_UNBLOCKED_FRACTION * scratch.prefix_sums[max_rank, ANY_CARD]
        _compare_pairwise(scratch, hands, weights, min_total)


@scratch_kernel
def sweep_boards(
    scratch: SweepScratch,
    tables: PairTables,
    board_masks: Ints,
    hands: Hands,
    weights: Floats,
    out: Array2D[np.float64],
) -> None:
    """Add the outcome weights on each of `board_masks` to `out[outcome, hero]`."""
    for board_mask in board_masks:
        sweep_board(tables, scratch, board_mask, hands, weights)
        for outcome in (BEATEN, TIED, UNBLOCKED):
            for hero in range(hands.hero_count):
                out[outcome, hero] += scratch.outcome_weights[outcome, hero]


@scratch_kernel
def sweep_each_board(
    scratch: SweepScratch,
    tables: PairTables,
    board_masks: Ints,
    cards: Array2D[np.uint8],
    weights: Array2D[np.float64],
    out: Array2D[np.float64],
) -> None:
    """Write the weight of the deals on each of `board_masks` to `out[board, stage]`.

    `weights` has a row for the hero and a row for the opponent, by hand of `cards`.
    """
    hands = Hands(cards, hero_count=len(cards), opponent_start=0)
    for board_index, board_mask in enumerate(board_masks):
        sweep_board(tables, scratch, board_mask, hands, weights[1])
        beaten = tied = total = 0.0
        for i in range(len(cards)):
            beaten += weights[0, i] * scratch.outcome_weights[BEATEN, i]
            tied += weights[0, i] * scratch.outcome_weights[TIED, i]
            total += weights[0, i] * scratch.outcome_weights[UNBLOCKED, i]
        out[board_index, WEAKER] = beaten
        out[board_index, NOT_STRONGER] = beaten + tied
        out[board_index, ANY_STRENGTH] = total
