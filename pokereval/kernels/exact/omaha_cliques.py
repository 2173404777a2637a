"""The exact equity of one Omaha hand, the *hero*, against one random hand, by clique counting.

A hand is as strong as its best pair of cards. On a complete board, join two unseen cards by an edge
if that pair is no stronger than a threshold. The hands that are no stronger than the threshold are
then the cliques with as many vertices as a hand has cards. In a hi-lo game, the intersection of a
graph for each part gives the joint counts. `sweep` and `omaha_sweep` define the stages, each of
which is one threshold.

A *card class* has the cards of one rank outside the board's flush suit, or one card of that suit.
Its cards are interchangeable, so both the cliques and the runouts are counted by classes.
"""

import numpy as np

from ...cards import CLUBS, UNKNOWN, get_rank, get_rank_mask, has_bit, make_card
from ...games import MAX_HAND
from ...games.rankings import MAX_STRENGTH
from ..native import count_bits, find_lowest_bit
from ..pair_lookup import find_board_rows, look_up_board, score_best_pair, sum_keys
from ..pair_tables import BOARD_SIZE, HIGH_PART, NO_FLUSH, PairTables, index_unordered_pair
from ..records import Array2D, Array3D, Bytes, Floats, Ints, Record, Shorts, declare_array
from ..suit_orbits import BINOMIALS
from ..toolchain.decorators import helper, inlined, scratch_kernel
from .omaha_sweep import LOW_STAGE_COUNT

_HIGH_STAGE_COUNT = 3


class CliqueScratch(Record):
    """The graphs of one board, and the stack of the depth-first search."""

    graphs: Ints = declare_array("i8", 2, LOW_STAGE_COUNT, 52)
    """By part, low stage and card, the mask of that card and its neighbours."""
    degree_sums: Ints = declare_array("i8", 2, LOW_STAGE_COUNT)
    """Each graph contains the previous stage's, so they are equal if these sums are equal."""
    clique_counts: Ints = declare_array("i8", _HIGH_STAGE_COUNT + 1, LOW_STAGE_COUNT + 1)
    """By high stage and low stage, after a row and a column of zeros."""
    stack: Ints = declare_array("i8", 52 * MAX_HAND, 4)
    """A node has at most one child for each card, and the depth is at most the size of a hand."""


@inlined
def _get_class_mask(card: int, flush_mask: int) -> int:
    """Return the mask of the class of `card`. `flush_mask` has the cards of the flush suit."""
    return 1 << card if has_bit(flush_mask, card) else get_rank_mask(get_rank(card)) & ~flush_mask


@helper
def _build_graph(
    rank_strengths: Shorts,
    flush_strengths: Shorts,
    flush_mask: int,
    unseen_mask: int,
    threshold: int,
    graph: Ints,
) -> int:
    """Write the `graph` of the pairs no stronger than `threshold`, and return its degree sum."""
    degree_sum = 0
    for rank in range(13):
        neighbours = stronger_flushes = 0
        for other_rank in range(13):
            column = np.uint64(index_unordered_pair(min(rank, other_rank), max(rank, other_rank)))
            neighbours |= get_rank_mask(other_rank) * (rank_strengths[column] <= threshold)
            stronger_flushes |= get_rank_mask(other_rank) * (flush_strengths[column] > threshold)
        for card in range(make_card(rank, 0), make_card(rank + 1, 0)):
            excluded_mask = stronger_flushes & flush_mask if has_bit(flush_mask, card) else 0
            graph[card] = (neighbours & ~excluded_mask | 1 << card) & unseen_mask
            degree_sum += count_bits(graph[card]) if has_bit(unseen_mask, card) else 0
    return degree_sum


@helper
def _count_cliques(
    stack: Ints, graph: Ints, other_graph: Ints, flush_mask: int, unseen_mask: int, hand_size: int
) -> int:
    """Return the number of cliques of `hand_size` cards in the intersection of two graphs.

    A node of the search stands for `weight` partial cliques that each need `size` more cards. Those
    come from the mask `candidates`, or from `universal_count` cards that are adjacent to every
    candidate and to each other, and so need no branching.
    """
    clique_count = stack_size = universal_count = 0
    candidates = unseen_mask
    size = hand_size
    weight = 1
    while True:
        while candidates:
            card = find_lowest_bit(candidates)
            neighbours = graph[card] & other_graph[card] & candidates
            class_mask = _get_class_mask(card, flush_mask) & candidates
            class_size = count_bits(class_mask)
            is_universal = neighbours == candidates
            candidates ^= class_mask
            if is_universal:
                universal_count += class_size
                continue
            max_taken_count = 1 if class_mask & ~neighbours else min(class_size, size)
            neighbours &= candidates
            available_count = count_bits(neighbours) + universal_count
            for taken_count in range(1, max_taken_count + 1):
                child_weight = weight * BINOMIALS[taken_count, class_size]
                child_size = size - taken_count
                if child_size <= 1 or not neighbours:
                    clique_count += child_weight * BINOMIALS[child_size, available_count]
                else:
                    stack[stack_size, 0] = neighbours
                    stack[stack_size, 1] = universal_count
                    stack[stack_size, 2] = child_size
                    stack[stack_size, 3] = child_weight
                    stack_size += 1
        clique_count += weight * BINOMIALS[size, universal_count]
        if not stack_size:
            return int(clique_count)
        stack_size -= 1
        candidates = stack[stack_size, 0]
        universal_count = stack[stack_size, 1]
        size = stack[stack_size, 2]
        weight = stack[stack_size, 3]


@helper
def _accumulate_board(
    scratch: CliqueScratch,
    tables: PairTables,
    hand: Bytes,
    board_mask: int,
    unseen_mask: int,
    multiplicity: int,
    out: Floats,
) -> None:
    """Add `multiplicity` times the number of opposing hands on one board to each outcome."""
    unseen_mask &= ~board_mask
    key, suit_mask = sum_keys(tables.card_keys, tables.suit_masks, board_mask)
    rank_row, suit, suit_row = find_board_rows(tables, key, suit_mask)
    flush_mask = 0 if suit_row == NO_FLUSH else CLUBS << suit
    graphs = scratch.graphs
    degree_sums = scratch.degree_sums
    strength = 0
    for part in range(tables.part_count):
        strength = score_best_pair(tables, part, key, suit_mask, hand)
        thresholds = (0, max(strength - 1, 0), strength, MAX_STRENGTH)
        first_stage = 1 if part == HIGH_PART else 0  # Every high qualifies.
        for stage in range(first_stage, LOW_STAGE_COUNT):
            degree_sums[part, stage] = _build_graph(
                tables.by_ranks[part, rank_row],
                tables.by_suit[suit_row if part == HIGH_PART else NO_FLUSH],
                flush_mask,
                unseen_mask,
                thresholds[stage],
                graphs[part, stage],
            )
    has_low_part = tables.part_count == 2
    first_column = LOW_STAGE_COUNT if has_low_part and strength else 0
    counts = scratch.clique_counts
    for high in range(1, _HIGH_STAGE_COUNT + 1):
        for low in range(LOW_STAGE_COUNT if has_low_part else 1):
            if high > 1 and degree_sums[0, high] == degree_sums[0, high - 1]:
                count = counts[high - 1, low + 1]
            elif low and degree_sums[1, low] == degree_sums[1, low - 1]:
                count = counts[high, low]
            else:
                low_graph = graphs[1, low] if has_low_part else graphs[0, high]
                count = _count_cliques(
                    scratch.stack[:],
                    graphs[0, high],
                    low_graph,
                    flush_mask,
                    unseen_mask,
                    tables.hand_size,
                )
            counts[high, low + 1] = count
            count += counts[high - 1, low] - counts[high - 1, low + 1] - counts[high, low]
            out[high - 1, first_column + low] += multiplicity * count


@inlined
def _count_equivalent_runouts(runout_mask: int, unseen_mask: int, flush_mask: int) -> int:
    """Return the number of runouts that have the same classes, or 0 unless this is the lowest."""
    runout_count = 1
    remaining = runout_mask
    while remaining:
        class_mask = _get_class_mask(find_lowest_bit(remaining), flush_mask) & unseen_mask
        taken = class_mask & runout_mask
        skipped = class_mask ^ taken
        if skipped and skipped & -skipped < taken:
            return 0
        runout_count *= BINOMIALS[count_bits(taken), count_bits(class_mask)]
        remaining ^= taken
    return runout_count


@inlined
def _assign_suits(ranks: Bytes, suits: int, unseen_mask: int) -> int:
    """Return the mask of `ranks` in the base-4 `suits`, or -1 unless it is unseen and ascending."""
    mask = 0
    for index in range(len(ranks)):
        card_mask = 1 << make_card(int(np.int64(ranks[index])), suits >> 2 * index & 3)
        if card_mask & unseen_mask <= mask:
            return -1
        mask |= card_mask
    return mask


@scratch_kernel
def count_random_opponents(
    scratch: CliqueScratch,
    tables: PairTables,
    rows: Array2D[np.uint8],
    runout_ranks: Array2D[np.uint8],
    deck_mask: int,
    out: Array3D[np.float64],
) -> None:
    """Add the number of deals with each outcome to `out[row, high stage, low stage]`.

    A row has the hero's hand, the known board cards, and any dead cards. The deals are those whose
    runout has one of the rank multisets in `runout_ranks`. `out` has the layout that `sweep_omaha`
    describes, but is not cumulative.
    """
    pending_count = runout_ranks.shape[1]
    for high in range(_HIGH_STAGE_COUNT + 1):
        for low in range(LOW_STAGE_COUNT + 1):
            scratch.clique_counts[high, low] = 0
    for row in range(len(rows)):
        cards = rows[row]
        unseen_mask = deck_mask
        for card in cards:
            unseen_mask &= ~(1 << min(card, UNKNOWN))
        known_mask = 0
        for index in range(BOARD_SIZE - pending_count):
            known_mask |= 1 << cards[tables.hand_size + index]
        sums = out[row]
        for multiset in range(len(runout_ranks)):
            # The boards that allow no flush are all equivalent, so they are added last, as one.
            no_flush_count = no_flush_mask = 0
            for suits in range(1 << 2 * pending_count):
                runout_mask = _assign_suits(runout_ranks[multiset], suits, unseen_mask)
                if runout_mask < 0:
                    continue
                board_mask = known_mask | runout_mask
                _, suit, suit_row = look_up_board(tables, board_mask)
                if suit_row == NO_FLUSH:
                    no_flush_count += 1
                    no_flush_mask = board_mask
                    continue
                count = _count_equivalent_runouts(runout_mask, unseen_mask, CLUBS << suit)
                if count:
                    _accumulate_board(scratch, tables, cards, board_mask, unseen_mask, count, sums)
            if no_flush_count:
                _accumulate_board(
                    scratch, tables, cards, no_flush_mask, unseen_mask, no_flush_count, sums
                )
