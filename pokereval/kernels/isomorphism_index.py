"""A minimal perfect hash of two hole cards and a board, up to suit isomorphism.

An index is the first index of the board's orbit, plus the index of the hand's orbit under the
board's *stabilizer*: the suit permutations that leave the board unchanged. The canonical deal of an
orbit has its suits sorted by their board ranks, and then by their hole ranks. Both kinds of orbit
are in the colexicographic order of their canonical members.

*Colexicographic* order compares sets by their highest element first. A set's *colex rank* is its
index in that order, and is unrelated to a card's rank.

This module numbers a card by its *ordinal*, 13 * suit + rank, and a mask has a bit for each
ordinal. A card's *unseen index* is its index among the ordinals that are not on the board. A
board's *pattern* is its card count in each suit, and which suits have the same set of ranks. In
unseen indices, boards of one pattern have the same orbits of hands, so they share tables.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from ..cards import get_rank, get_suit
from ..cards.combos import list_combinations, pack_masks, unpack_masks
from ..cards.suits import canonicalize_masks, extract_suit, list_canonical_masks
from .native import ALL_RANKS, count_bits, find_lowest_bit
from .pair_lookup import get_suit_ranks
from .records import Array1D, Array2D, Array3D, Bytes, Ints
from .suit_orbits import BINOMIALS
from .toolchain.decorators import inlined, kernel

_ORDINAL_BY_CARD = 13 * get_suit(np.arange(52)) + get_rank(np.arange(52))
CARD_BY_ORDINAL = _ORDINAL_BY_CARD.argsort().astype(np.uint8)
_GUIDE_SHIFT = 9
"""The number of low bits of an index that `IndexTables.guide` ignores."""


class IndexTables(NamedTuple):
    """The tables for one board size."""

    canonical_bits: Ints
    """A bit for each board, in colexicographic order, which is set if the board is canonical."""
    prefix_counts: Array1D[np.int32]
    """The number of set bits before each 64-bit word of `canonical_bits`."""
    boards: Array2D[np.uint8]
    """For each board orbit, the ascending ordinals of its canonical board."""
    patterns: Bytes
    """For each board orbit, the index of its pattern."""
    starts: Array1D[np.int32]
    """For each board orbit, its first index; and last, the number of indices."""
    guide: Array1D[np.int32]
    """A guide table: by the high bits of an index, the first board orbit that can contain it."""
    hand_orbits: Array2D[np.uint16]
    """By pattern and colexicographic rank of a canonical hand's unseen indices, its orbit."""
    hands: Array3D[np.uint8]
    """By pattern and hand orbit, the unseen indices of the canonical hand."""


@cache
def build_index_tables(board_size: int) -> IndexTables:
    board_masks = list_canonical_masks(board_size)[0]
    boards = np.sort(_ORDINAL_BY_CARD[unpack_masks(board_masks, board_size)])
    colex_ranks = BINOMIALS[np.arange(1, board_size + 1), boards].sum(axis=1)
    order = colex_ranks.argsort()
    board_masks = board_masks[order]
    boards = boards[order]
    canonical_bits = np.zeros(comb(52, board_size) // 64 + 1, np.int64)
    np.bitwise_or.at(canonical_bits, colex_ranks // 64, 1 << colex_ranks % 64)
    bit_counts_by_word = np.bitwise_count(canonical_bits.view(np.uint64))

    suit_rank_masks = extract_suit(board_masks[:, None], np.arange(4))
    # A pattern is seven digits in base 6: four card counts, and three for adjacent equal masks.
    digits = np.hstack([np.bitwise_count(suit_rank_masks), np.diff(suit_rank_masks) == 0])
    _, first_orbit_by_pattern, patterns = np.unique(
        digits @ 6 ** np.arange(7), return_index=True, return_inverse=True
    )
    pairs = list_combinations(52 - board_size, 2)
    hand_orbits = np.zeros((len(first_orbit_by_pattern), len(pairs)), np.uint16)
    hands = np.zeros((*hand_orbits.shape, 2), np.uint8)
    for pattern, board_orbit in enumerate(first_orbit_by_pattern):
        hand_masks = pack_masks(np.delete(CARD_BY_ORDINAL, boards[board_orbit])[pairs])
        is_canonical = canonicalize_masks(hand_masks, [board_masks[board_orbit]]) == hand_masks
        hand_orbits[pattern] = is_canonical.cumsum() - 1
        hands[pattern, : is_canonical.sum()] = pairs[is_canonical]

    starts = np.append(0, np.cumsum(hand_orbits[patterns, -1] + 1, dtype=int))
    guide = starts.searchsorted(np.arange(0, starts[-1], 1 << _GUIDE_SHIFT), "right") - 1
    return IndexTables(
        canonical_bits,
        bit_counts_by_word.cumsum(dtype=np.int32) - bit_counts_by_word,
        boards.astype(np.uint8),
        patterns.astype(np.uint8),
        starts.astype(np.int32),
        guide.astype(np.int32),
        hand_orbits,
        hands,
    )


@inlined
def _compute_suit_key(board_mask: int, hand_mask: int, suit: int) -> int:
    """Return the sort key of `suit`: its 13-bit board rank mask above its hole rank mask."""
    return get_suit_ranks(board_mask, suit) << 13 | get_suit_ranks(hand_mask, suit)


@inlined
def _sort_pair(key: int, other_key: int) -> tuple[int, int]:
    return min(key, other_key), max(key, other_key)


@inlined
def _canonicalize_deal(board_mask: int, hand_mask: int) -> tuple[int, int]:
    """Return both masks with their suits in canonical order, by a sorting network."""
    clubs, diamonds = _sort_pair(
        _compute_suit_key(board_mask, hand_mask, 0), _compute_suit_key(board_mask, hand_mask, 1)
    )
    hearts, spades = _sort_pair(
        _compute_suit_key(board_mask, hand_mask, 2), _compute_suit_key(board_mask, hand_mask, 3)
    )
    clubs, hearts = _sort_pair(clubs, hearts)
    diamonds, spades = _sort_pair(diamonds, spades)
    diamonds, hearts = _sort_pair(diamonds, hearts)
    board_mask = hand_mask = 0
    for key in (spades, hearts, diamonds, clubs):
        board_mask = board_mask << 13 | key >> 13
        hand_mask = hand_mask << 13 | key & ALL_RANKS
    return board_mask, hand_mask


@inlined
def _count_bits_below(bits: int, bit_index: int) -> int:
    return count_bits(bits & (1 << bit_index) - 1)


@kernel
def index_rows(tables: IndexTables, rows: Array2D[np.uint8], out: Ints) -> None:
    """Write to `out` the index of each of `rows`, which have two hole cards and then a board."""
    board_size = rows.shape[1] - 2
    for row in range(len(rows)):
        hand_mask = 1 << _ORDINAL_BY_CARD[rows[row, 0]] | 1 << _ORDINAL_BY_CARD[rows[row, 1]]
        board_mask = 0
        for position in range(board_size):
            board_mask |= 1 << _ORDINAL_BY_CARD[rows[row, np.uint64(2 + position)]]
        board_mask, hand_mask = _canonicalize_deal(board_mask, hand_mask)

        # `low` and `high` are the unseen indices of the two hole cards.
        low = _count_bits_below(~board_mask, find_lowest_bit(hand_mask))
        high = _count_bits_below(~board_mask, find_lowest_bit(hand_mask & hand_mask - 1))
        hand_colex_rank = low + (high * (high - 1) >> 1)
        board_colex_rank = 0
        for position in range(board_size):
            ordinal = np.uint64(find_lowest_bit(board_mask))
            board_colex_rank += BINOMIALS[np.uint64(position + 1), ordinal]
            board_mask &= board_mask - 1
        out[row] = board_colex_rank << 16 | hand_colex_rank

    # In a short loop of their own, the cache misses of several rows overlap.
    for row in range(len(rows)):
        board_colex_rank = out[row] >> 16
        word_index = np.uint64(board_colex_rank >> 6)
        board_orbit = np.uint64(
            tables.prefix_counts[word_index]
            + _count_bits_below(tables.canonical_bits[word_index], board_colex_rank & 63)
        )
        hand_orbit = tables.hand_orbits[tables.patterns[board_orbit], np.uint16(out[row])]
        out[row] = tables.starts[board_orbit] + hand_orbit


@kernel
def unindex_rows(
    tables: IndexTables, indices: Ints, hands: Array2D[np.uint8], boards: Array2D[np.uint8]
) -> None:
    """Write the canonical deal of each of `indices` to `hands` and `boards`."""
    one = np.uint64(1)  # Adding a signed 1 would change the unsigned type of `board_orbit`.
    for row in range(len(indices)):
        index = indices[row]
        board_orbit = np.uint64(tables.guide[np.uint64(index >> _GUIDE_SHIFT)])
        # The first step of the search is branchless, and is usually the only one.
        board_orbit += np.uint64(tables.starts[board_orbit + one] <= index)
        while tables.starts[board_orbit + one] <= index:
            board_orbit += one
        hand_orbit = np.uint64(index - tables.starts[board_orbit])
        unseen_indices = tables.hands[tables.patterns[board_orbit], hand_orbit]
        low = np.uint64(unseen_indices[0])
        high = np.uint64(unseen_indices[1])
        for position in range(boards.shape[1]):
            ordinal = tables.boards[board_orbit, position]
            boards[row, position] = CARD_BY_ORDINAL[ordinal]
            # Skipping each board card turns an unseen index into an ordinal.
            low += np.uint64(low >= ordinal)
            high += np.uint64(high >= ordinal)
        hands[row, 0] = CARD_BY_ORDINAL[low]
        hands[row, 1] = CARD_BY_ORDINAL[high]
