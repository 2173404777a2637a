"""Lookup tables for games like hold'em and Omaha, where a hand is its best pair of hole cards.

A five-card board selects a row of `by_ranks` by its rank multiset. It selects a row of `by_suit` by
the ranks in its *flush suit*, which is the suit with three or more cards. A *pair* is any two hole
cards, and selects a column in each table. Its strength is the greater of the two entries.

All multisets of up to five ranks are numbered by size, and then in colexicographic order. So are
the *rank sets*, whose ranks are distinct. *Colexicographic* order compares the highest rank first.

A *part* is a share of the pot with its own ranking, such as the high or the low. A *suitless* card,
`SUITLESS + rank`, belongs to no flush. The *evaluator* is the C lookup in `csrc/`.
"""

from functools import lru_cache, partial
from itertools import combinations
from typing import Any, cast

import numpy as np

from .. import package_data
from .._native import ffi, lib
from ..cards import SUITLESS, get_rank, get_suit, make_card
from ..cards.combos import Array, list_combinations, list_rank_multisets
from ..games import Game, cache_per_game
from ..games.rankings import RANKINGS, Ranking
from .native import ALL_RANKS, COUNT_SHIFT, HALF_BITS, HALF_KEY_MASK, get_c_array
from .records import Bytes, Ints, Record, Shorts, declare_array, fill_record
from .toolchain.decorators import inlined

BOARD_SIZE = 5
HIGH_PART, LOW_PART = range(2)
"""The parts of the pot. Only a hi-lo game has the second."""
PADDED_PAIR_COUNT = 16
"""The 15 pairs of a six-card hand, padded to a power of two."""
PAIR_COLUMN_COUNT = 96
"""The 91 pairs of ranks and `NO_CARDS`, padded to whole SIMD vectors."""
PADDED_MULTISET_COUNT = 6240
"""The multisets of five ranks, padded to whole cache lines but not to a power of two."""

NO_SUIT = 4
"""The row of `column` that follows the four suits, and ignores suits."""
NO_CARDS = 91
"""The column of a pair with no card in the suit. It follows the pairs of ranks."""
NO_FLUSH = 0
"""The row in `by_suit` of a board without three cards of a suit."""
MULTISET_OFFSETS = (0, 1, 14, 105, 560, 2380, 8568)
"""By size, the index of the first rank multiset."""
RANK_ROW_COUNT = MULTISET_OFFSETS[6] - MULTISET_OFFSETS[5]
RANK_SET_OFFSETS = (0, 1, 14, 92, 378, 1093, 2380)
"""By size, the index of the first rank set."""
COPY_COUNT_STRIDE = 8
"""The stride between ranks in an array that is indexed by rank and number of copies."""
STORED_STRENGTHS = {
    (RANKINGS["high"], None): "pair-strengths-holdem",
    (RANKINGS["high"], 2): "pair-strengths-omaha",
    (RANKINGS["eight-or-better"], 2): "pair-strengths-omaha-low",
}
"""By ranking and `hole_count`, the package data that stores the result of `compute_strengths`.

These are the most common games. Computing their tables would add a quarter to start-up time.
"""

_MULTISET_COUNT = MULTISET_OFFSETS[6]
_RANK_SET_COUNT = RANK_SET_OFFSETS[6]


class PairTables(Record):
    """The tables of one game. The fields from `column` on are the same in every game."""

    part_count: int
    hand_size: int
    """The number of hole cards in a hand."""
    allows_any_mix: bool
    """Whether a hand may use fewer than two hole cards."""
    by_ranks: Shorts = declare_array("u2", 2, RANK_ROW_COUNT, PAIR_COLUMN_COUNT)
    """By part, row and column, the strength without flushes."""
    by_column: Shorts = declare_array("u2", 2, NO_CARDS, RANK_ROW_COUNT)
    """The transpose of `by_ranks` in each part, for reading all rows in order."""
    by_suit: Shorts = declare_array("u2", _RANK_SET_COUNT, PAIR_COLUMN_COUNT)
    """By row and column, the strength of the suited cards alone in the first part."""
    column: Bytes = declare_array("u1", NO_SUIT + 1, 52 * 52)
    """By suit and `index_pair`. A single suited card has the column of a pair of its rank."""
    suit_row: Shorts = declare_array("u2", ALL_RANKS + 1)
    """By the mask of the board's ranks in one suit, its row in `by_suit`."""
    low_index: Shorts = declare_array("u2", HALF_KEY_MASK + 1)
    """By a key's low `HALF_BITS` bits. Its sum with `high_index` is the key's multiset index."""
    high_index: Shorts = declare_array("u2", HALF_KEY_MASK + 1)
    """By a key's next `HALF_BITS` bits. Both arrays are copies of the evaluator's."""
    card_keys: Ints = declare_array("i8", 52)
    """By card, its term in the evaluator's key. `suit_masks` has its term in the suit mask."""
    suit_masks: Ints = declare_array("i8", 52)
    multiset_key: Ints = declare_array("i8", _MULTISET_COUNT)
    """The evaluator's key of each multiset."""
    set_ranks: Shorts = declare_array("u2", _RANK_SET_COUNT)
    """The rank mask of each rank set."""
    joined: Shorts = declare_array("u2", MULTISET_OFFSETS[3], _RANK_SET_COUNT)
    """By multiset and rank set, the index of their multiset sum among the multisets of its size."""
    prefix: Shorts = declare_array("u2", _MULTISET_COUNT)
    """The index of each multiset without the copies of its highest rank."""
    top_copies: Bytes = declare_array("u1", _MULTISET_COUNT)
    """Each multiset's highest rank times `COPY_COUNT_STRIDE`, plus its number of copies."""


@inlined
def index_unordered_pair(low: int | Array, high: int | Array) -> Any:
    """Return the colexicographic index of `low <= high`. For two ranks, this is their column."""
    return low + high * (high + 1) // 2


def _evaluate_unions(ranking: Ranking, boards: Bytes, hole_cards: Bytes) -> Shorts:
    """Return the best strength in the union of each of `boards` and of `hole_cards`."""
    out = np.empty((len(boards), len(hole_cards)), np.uint16)
    lib.pe_lookup_product(
        ranking.table,
        hole_cards.tobytes(),
        len(hole_cards),
        hole_cards.shape[1],
        boards.tobytes(),
        len(boards),
        boards.shape[1],
        ffi.from_buffer("uint16_t[]", out),
    )
    return out


def _evaluate_boards(
    ranking: Ranking, hole_count: int | None, boards: Bytes, hole_cards: Bytes
) -> Shorts:
    """Return the strengths by board and hole cards. `boards` are all suitless or all of one suit.

    If a hand must use a `hole_count` of two, each triple of board cards is evaluated only once.
    """
    if hole_count is None:
        return _evaluate_unions(ranking, boards, hole_cards)
    is_suitless = boards[0, 0] >= SUITLESS
    ranks = boards - SUITLESS if is_suitless else get_rank(boards)
    triples = list_rank_multisets(3)
    triple_cards = SUITLESS + triples if is_suitless else make_card(triples, 0)
    strengths_by_triple = _evaluate_unions(ranking, triple_cards, hole_cards)
    triple_indices = np.zeros((13, 13, 13), np.intp)
    triple_indices[*triples.T] = np.arange(len(triples))
    out = np.zeros((len(boards), len(hole_cards)), np.uint16)
    for triple_ranks in combinations(ranks.T, 3):
        np.maximum(out, strengths_by_triple.take(triple_indices[triple_ranks], 0), out=out)
    return out


def compute_strengths(ranking: Ranking, hole_count: int | None) -> Shorts:
    """Return the rows of `by_ranks` for one part, followed by those of `by_suit`.

    `hole_count` is the number of hole cards that a hand must use, or None for any number.
    """
    table = np.zeros((RANK_ROW_COUNT + _RANK_SET_COUNT, PAIR_COLUMN_COUNT), np.uint16)
    by_ranks, by_suit = np.split(table, [RANK_ROW_COUNT])
    evaluate = partial(_evaluate_boards, ranking, hole_count)
    rank_pairs = list_rank_multisets(2)
    by_ranks[:, :NO_CARDS] = evaluate(SUITLESS + list_rank_multisets(5), SUITLESS + rank_pairs)
    if ranking.has_flushes:
        hole_cards = make_card(rank_pairs, 0)
        single_card_columns = np.flatnonzero(hole_cards[:, 0] == hole_cards[:, 1])
        for size in (3, 4, 5):
            boards = make_card(list_combinations(13, size), 0)
            rows = by_suit[RANK_SET_OFFSETS[size] : RANK_SET_OFFSETS[size + 1]]
            rows[:, :NO_CARDS] = evaluate(boards, hole_cards)
            rows[:, single_card_columns] = evaluate(boards, hole_cards[single_card_columns, :1])
            rows[:, NO_CARDS] = evaluate(boards, hole_cards[:1, :0])[:, 0]
    return table


def _compute_columns(suit: int) -> Ints:
    """Return the row of `PairTables.column` for `suit`."""
    cards = np.array(np.divmod(np.arange(52 * 52), 52))
    is_in_suit = (get_suit(cards) == suit) | (suit == NO_SUIT)
    # A card of another suit is replaced with the other card of its pair.
    low, high = np.sort(get_rank(np.where(is_in_suit, cards, cards[::-1])), axis=0)
    return np.where(is_in_suit.any(axis=0), index_unordered_pair(low, high), NO_CARDS)


def get_card_keys() -> dict[str, Any]:
    """Return the fields `card_keys` and `suit_masks` of `PairTables`."""
    return {
        "card_keys": get_c_array("pe_card_key", np.int64)[:52],
        "suit_masks": get_c_array("pe_card_suit_mask", np.int64)[:52],
    }


def compute_indexes() -> Array:
    """Return a record of the fields of `PairTables` that are the same in every game."""
    card_keys = get_c_array("pe_card_key", np.int64)
    low_index = get_c_array("pe_low_index", np.uint32)
    high_index = get_c_array("pe_high_index", np.uint32)

    def index_multisets(keys: Ints) -> Any:
        return low_index[keys & HALF_KEY_MASK] + high_index[keys >> HALF_BITS & HALF_KEY_MASK]

    multiset_keys, prefixes, top_copies = np.zeros((3, _MULTISET_COUNT), np.int64)
    set_keys, set_ranks = np.zeros((2, _RANK_SET_COUNT), np.int64)
    for size in range(1, 6):
        ranks = list_rank_multisets(size)
        keys = card_keys[SUITLESS + ranks]
        is_highest = ranks == ranks[:, -1:]
        multisets = slice(*MULTISET_OFFSETS[size : size + 2])
        multiset_keys[multisets] = keys.sum(axis=1)
        prefixes[multisets] = index_multisets(keys.sum(axis=1, where=~is_highest))
        top_copies[multisets] = COPY_COUNT_STRIDE * ranks[:, -1] + is_highest.sum(axis=1)
        distinct_ranks = list_combinations(13, size).astype(int)
        rank_sets = slice(*RANK_SET_OFFSETS[size : size + 2])
        set_keys[rank_sets] = card_keys[SUITLESS + distinct_ranks].sum(axis=1)
        set_ranks[rank_sets] = (1 << distinct_ranks).sum(axis=1)
    joined = np.zeros((MULTISET_OFFSETS[3], _RANK_SET_COUNT), np.uint16)
    for size in range(3):
        multisets = slice(*MULTISET_OFFSETS[size : size + 2])
        rank_sets = slice(RANK_SET_OFFSETS[6 - size])
        keys = multiset_keys[multisets, None] + set_keys[rank_sets]
        size_offsets = np.take(MULTISET_OFFSETS, keys >> COUNT_SHIFT)
        joined[multisets, rank_sets] = index_multisets(keys) - size_offsets
    suit_row = np.full(ALL_RANKS + 1, NO_FLUSH)
    flush_rows = np.arange(RANK_SET_OFFSETS[3], _RANK_SET_COUNT)
    suit_row[set_ranks[flush_rows]] = flush_rows
    fields = {
        "column": [_compute_columns(suit) for suit in range(NO_SUIT + 1)],
        "suit_row": suit_row,
        "low_index": low_index,
        "high_index": high_index,
        **get_card_keys(),
        "multiset_key": multiset_keys,
        "set_ranks": set_ranks,
        "joined": joined,
        "prefix": prefixes,
        "top_copies": top_copies,
    }
    record = np.zeros((), [(name, PairTables.dtype[name]) for name in fields])
    fill_record(record, fields)
    return record


@lru_cache(maxsize=16)
def build_pair_tables(
    rankings: tuple[Ranking, ...], hole_count: int | None, hand_size: int
) -> PairTables:
    """Return the tables with a part for each of `rankings`.

    A hand has `hand_size` hole cards and must use `hole_count` of them, or any number if None.
    """
    indexes: Any = package_data.read_array("pair-indexes")
    tables: Any = PairTables.create(
        part_count=len(rankings),
        hand_size=hand_size,
        allows_any_mix=hole_count is None,
        **{name: indexes[name] for name in indexes.dtype.names},
    )
    for part, ranking in enumerate(rankings):
        if stored_name := STORED_STRENGTHS.get((ranking, hole_count)):
            strengths = package_data.read_array(stored_name)
        else:
            strengths = compute_strengths(ranking, hole_count)
        by_ranks, by_suit = np.split(strengths, [RANK_ROW_COUNT])
        tables["by_ranks"][part] = by_ranks
        tables["by_column"][part] = by_ranks[:, :NO_CARDS].T
        if part == 0:
            tables["by_suit"] = by_suit
    return cast(PairTables, tables)


@cache_per_game
def get_pair_tables(game: Game) -> PairTables:
    """Return the tables of `game`, whose shape must be `Shape.TWO_HOLE_CARDS`."""
    rankings = tuple(part.hand_ranking for part in game.parts if part.hand_ranking)
    return build_pair_tables(rankings, game.uses[0].hole_count, game.hand)
