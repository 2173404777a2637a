"""Four-card hands against a range, by a sweep in order of strength with inclusion-exclusion.

The sweep keeps, for every subset of up to three cards, the weight of the opposing hands so far that
contain it. The weight that a hero does not block is the alternating sum over the 16 subsets of its
cards: 15 from that table, which stores the odd sizes negated, and the hand itself. In a hi-lo game,
each subset has a prefix sum over the strength ranks of the low.

`sweep` defines the hero, blocking, strength ranks and stages.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from ...cards.combos import COMBO_COUNT
from ..pair_lookup import NO_BOARD, index_pair, look_up_board
from ..pair_tables import NO_FLUSH, NO_SUIT, PairTables
from ..records import Array2D, Array3D, Bytes, Floats, Indices, Ints, Shorts
from ..toolchain.decorators import helper, inlined, scratch_kernel
from .sweep import (
    ANY_STRENGTH,
    BLOCKED,
    NOT_STRONGER,
    WEAKER,
    SweepScratch,
    compress_strengths,
    rank_hands,
    sort_by_strength,
)

_HERO, _OPPONENT = range(2)
"""The rows of `weights`."""
MAX_LOW_RANK_COUNT = 30
"""A bound on the strength ranks of the low on one board: no low, and each pair of 8 low ranks."""
_RANK_COUNT_WITHOUT_LOW = 1
LOW_STAGE_COUNT = 4
"""The *low stages* are cumulative groups of opponents: those with no low, with a low weaker than
the hero's, with one that is not stronger, and all."""

# The table has the empty subset and then the subsets of each size, in colexicographic order.
_SINGLES_START = np.uint64(1)
_PAIRS_START = np.uint64(1 + 52)
_TRIPLES_START = 1 + 52 + COMBO_COUNT
SUBSET_COUNT = _TRIPLES_START + comb(52, 3)
_SECOND_CARD_OFFSETS = np.array([comb(card, 2) for card in range(52)], np.uint64)
_THIRD_CARD_OFFSETS = np.array([_TRIPLES_START + comb(card, 3) for card in range(52)], np.uint64)


class _Sweep(NamedTuple):
    """The arguments of `sweep_omaha` for one board, and each hand's strength rank for the low."""

    hands: Bytes
    weights: Floats
    low_ranks: Shorts
    subset_sums: Floats
    multiplicity: float
    out: Floats


@inlined
def _index_combos(hand: Bytes) -> tuple[np.uint64, ...]:
    """Return the combo index of each pair of the ascending cards a, b, c and d of `hand`."""
    offset_b = _SECOND_CARD_OFFSETS[hand[1]]
    offset_c = _SECOND_CARD_OFFSETS[hand[2]]
    offset_d = _SECOND_CARD_OFFSETS[hand[3]]
    return (
        hand[0] + offset_b,
        hand[0] + offset_c,
        hand[1] + offset_c,
        hand[0] + offset_d,
        hand[1] + offset_d,
        hand[2] + offset_d,
    )


@inlined
def _index_subsets(hand: Bytes) -> tuple[tuple[np.uint64, ...], tuple[np.uint64, ...]]:
    """Return the table indices of the proper subsets of `hand`: the even sizes, and the odd."""
    ab, ac, bc, ad, bd, cd = _index_combos(hand)
    offset_c = _THIRD_CARD_OFFSETS[hand[2]]
    offset_d = _THIRD_CARD_OFFSETS[hand[3]]
    even_subsets = (
        np.uint64(0),
        _PAIRS_START + ab,
        _PAIRS_START + ac,
        _PAIRS_START + bc,
        _PAIRS_START + ad,
        _PAIRS_START + bd,
        _PAIRS_START + cd,
    )
    odd_subsets = (
        _SINGLES_START + hand[0],
        _SINGLES_START + hand[1],
        _SINGLES_START + hand[2],
        _SINGLES_START + hand[3],
        ab + offset_c,
        ab + offset_d,
        ac + offset_d,
        bc + offset_d,
    )
    return even_subsets, odd_subsets


@inlined
def _find_best_rank(ranks: Shorts, hand: Bytes) -> int:
    """Return the highest strength rank of the six combos in `hand`. `ranks` is by combo."""
    ab, ac, bc, ad, bd, cd = _index_combos(hand)
    best: int = max(ranks[ab], ranks[ac], ranks[bc], ranks[ad], ranks[bd], ranks[cd])
    return best


@helper
def _rank_lows(tables: PairTables, scratch: SweepScratch, board_mask: int, combos: Bytes) -> int:
    """Write the combos' `strength_ranks` for the low, with 0 for none. Return the rank count."""
    rank_row = look_up_board(tables, board_mask)[0]
    rank_count = compress_strengths(scratch, tables.by_ranks[1, rank_row], tables.by_suit[NO_FLUSH])
    for i in range(COMBO_COUNT):
        column = tables.column[NO_SUIT, index_pair(combos[i, 0], combos[i, 1])]
        scratch.strength_ranks[i] = scratch.column_ranks[0, column] - 1
    return rank_count


@inlined
def _add_opponents(sweep: _Sweep, hand_indices: Indices, low_rank_count: int) -> None:
    """Add the opponent's weight of each of `hand_indices` to the sums of its subsets."""
    hands, weights, low_ranks, subset_sums, _, _ = sweep
    for i in hand_indices:
        weight = weights[_OPPONENT, i]
        even_subsets, odd_subsets = _index_subsets(hands[i])
        # The sums are cumulative, so a hand counts at its own low rank and at every higher one.
        low_start = low_ranks[i] if low_rank_count > 1 else 0
        low_stop = low_rank_count if weight else 0
        for low in range(low_start, low_stop):
            for subset in even_subsets:
                subset_sums[subset * np.uint64(low_rank_count) + np.uint64(low)] += weight
            for subset in odd_subsets:
                subset_sums[subset * np.uint64(low_rank_count) + np.uint64(low)] -= weight


@inlined
def _accumulate_heroes(
    sweep: _Sweep, hand_indices: Indices, stage: int, low_rank_count: int
) -> None:
    """Add to `out` the opposing weight so far that each of `hand_indices` does not block."""
    hands, weights, low_ranks, subset_sums, multiplicity, out = sweep
    for i in hand_indices:
        if not weights[_HERO, i]:
            continue
        hero_low = int(np.int64(low_ranks[i])) if low_rank_count > 1 else 0
        even_subsets, odd_subsets = _index_subsets(hands[i])
        sums = out[i if len(out) > 1 else np.uint32(0), stage]
        previous_low = -1
        unblocked = 0.0
        max_low_by_stage = (0, max(hero_low - 1, 0), hero_low, low_rank_count - 1)
        for low_stage, low in enumerate(max_low_by_stage):
            if low != previous_low:
                # The term of all four cards is the hero's own hand, once the sums include it.
                unblocked = weights[_OPPONENT, i] if stage != WEAKER and low >= hero_low else 0.0
                for subset in even_subsets:
                    unblocked += subset_sums[subset * np.uint64(low_rank_count) + np.uint64(low)]
                for subset in odd_subsets:
                    unblocked += subset_sums[subset * np.uint64(low_rank_count) + np.uint64(low)]
                previous_low = low
            if len(sums) == 1:  # The game has no low.
                sums[0] += multiplicity * weights[_HERO, i] * unblocked
                break
            column = LOW_STAGE_COUNT * (hero_low > 0) + low_stage
            sums[column] += multiplicity * weights[_HERO, i] * unblocked


@inlined
def _sweep_sorted_hands(
    sweep: _Sweep, order: Indices, starts: Ints, max_rank: int, low_rank_count: int
) -> None:
    """Sweep one board, whose hands `sort_by_strength` has sorted into `order` and `starts`.

    `low_rank_count` is the number of strength ranks of the low, or 1 if there is no low.
    """
    for index in range(SUBSET_COUNT * low_rank_count):
        sweep.subset_sums[index] = 0.0
    for strength_rank in range(BLOCKED + 1, max_rank + 1):
        tied = order[starts[strength_rank] : starts[strength_rank + 1]]
        _accumulate_heroes(sweep, tied, WEAKER, low_rank_count)
        _add_opponents(sweep, tied, low_rank_count)
        _accumulate_heroes(sweep, tied, NOT_STRONGER, low_rank_count)
    live = order[starts[BLOCKED + 1] :]
    _accumulate_heroes(sweep, live, ANY_STRENGTH, low_rank_count)


@scratch_kernel
def sweep_omaha(
    scratch: SweepScratch,
    tables: PairTables,
    board_masks: Ints,
    multiplicities: Ints,
    combos: Array2D[np.uint8],
    hands: Array2D[np.uint8],
    hand_masks: Ints,
    weights: Array2D[np.float64],
    strength_ranks: Array2D[np.uint16],
    order: Indices,
    subset_sums: Floats,
    out: Array3D[np.float64],
) -> None:
    """Add the weight of the deals on each board to `out[hero, stage, low stage]`.

    If `out` has one row, all heroes share it. In a hi-lo game, its last axis has the low stages of
    a hero without a low, and then those of a hero with one. `strength_ranks`, `order` and
    `subset_sums` are scratch memory, whose sizes depend on the request.
    """
    high_ranks = strength_ranks[0]
    low_ranks = strength_ranks[1]
    combo_ranks = scratch.strength_ranks
    starts = scratch.rank_starts[:]
    for board_index, board_mask in enumerate(board_masks):
        multiplicity = float(multiplicities[board_index])
        max_rank = rank_hands(tables, scratch, board_mask, board_mask, combos)
        for i in range(len(hands)):
            is_blocked = hand_masks[i] & board_mask
            high_ranks[i] = BLOCKED if is_blocked else _find_best_rank(combo_ranks, hands[i])
        low_rank_count = _RANK_COUNT_WITHOUT_LOW
        if tables.part_count == 2 and board_mask != NO_BOARD:
            low_rank_count = _rank_lows(tables, scratch, board_mask, combos)
            for i in range(len(hands)):
                low_ranks[i] = _find_best_rank(combo_ranks, hands[i])
        sort_by_strength(high_ranks, max_rank, starts, order)
        sweep = _Sweep(hands, weights, low_ranks, subset_sums, multiplicity, out)
        # A constant makes the compiler emit a second copy, without the loops over lows.
        if low_rank_count == _RANK_COUNT_WITHOUT_LOW:
            _sweep_sorted_hands(sweep, order, starts, max_rank, _RANK_COUNT_WITHOUT_LOW)
        else:
            _sweep_sorted_hands(sweep, order, starts, max_rank, low_rank_count)
