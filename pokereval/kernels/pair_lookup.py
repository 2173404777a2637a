"""The lookup of the rows of a board and the columns of a hand in `PairTables`.

A board's *flush suit* is the suit, if any, of which it has three or more cards.
"""

import numpy as np

from ..cards import JOKER
from .native import ALL_RANKS, HALF_BITS, HALF_KEY_MASK, SUIT_SHIFT, find_lowest_bit
from .pair_tables import BOARD_SIZE, HIGH_PART, MULTISET_OFFSETS, NO_FLUSH, NO_SUIT, PairTables
from .records import Array2D, Bytes, Ints, Shorts
from .toolchain.decorators import helper, inlined, kernel

NO_BOARD = 0
"""The mask of an absent board. On it, a sweep counts the deals of hands without comparing them."""

SUITED = 13
"""A card class is a card's rank, plus `SUITED` if the card has the board's flush suit."""
CARD_CLASS_COUNT = 26
PADDED_COMBO_CLASS_COUNT = 352
"""A combo class is an unordered pair of card classes, of which there are 351."""

# A key has a 4-bit count for each suit. Adding 5 sets the top bit of a count of 3 or more.
_FIVE_PER_SUIT = 0x5555
_TOP_BITS = 0x8888
_CLUBS_BIT = 0x8
_DIAMONDS_BIT = 0x80
_HEARTS_BIT = 0x800


@helper
def sum_keys(card_keys: Ints, suit_masks: Ints, mask: int) -> tuple[int, int]:
    """Return the evaluator's key and suit mask for the cards in `mask`."""
    key = suit_mask = 0
    while mask:
        card = find_lowest_bit(mask)
        key += card_keys[card]
        suit_mask += suit_masks[card]
        mask &= mask - 1
    return key, suit_mask


@inlined
def sum_card_keys(tables: PairTables, cards: Bytes, start: int, count: int) -> tuple[int, int]:
    """Return the evaluator's key and suit mask for `count` of `cards`, from `start` on."""
    key = suit_mask = 0
    for i in range(count):
        card = cards[np.uint64(start + i)]
        key += tables.card_keys[card]
        suit_mask += tables.suit_masks[card]
    return key, suit_mask


@inlined
def find_rank_row(tables: PairTables, key: int) -> int:
    """Return the row in `by_ranks` of the five-card board with the evaluator's `key`."""
    index = (
        tables.low_index[key & HALF_KEY_MASK] + tables.high_index[key >> HALF_BITS & HALF_KEY_MASK]
    )
    return int(np.int64(index)) - MULTISET_OFFSETS[BOARD_SIZE]


@inlined
def get_suit_ranks(suit_mask: int, suit: int) -> int:
    """Return the mask of the ranks that the evaluator's `suit_mask` has in `suit`."""
    return suit_mask >> 13 * suit & ALL_RANKS


@inlined
def find_board_rows(tables: PairTables, key: int, suit_mask: int) -> tuple[int, int, int]:
    """Return a five-card board's row in `by_ranks`, its flush suit, and its row in `by_suit`.

    If no suit has three cards, the suit is 0 and its row is `NO_FLUSH`.
    """
    suit_bit = ((key >> SUIT_SHIFT) + _FIVE_PER_SUIT) & _TOP_BITS
    suit = int(suit_bit > _CLUBS_BIT) + int(suit_bit > _DIAMONDS_BIT) + int(suit_bit > _HEARTS_BIT)
    return find_rank_row(tables, key), suit, tables.suit_row[get_suit_ranks(suit_mask, suit)]


@inlined
def look_up_board(tables: PairTables, board_mask: int) -> tuple[int, int, int]:
    """Return the result of `find_board_rows` for the five cards in `board_mask`."""
    key, suit_mask = sum_keys(tables.card_keys, tables.suit_masks, board_mask)
    return find_board_rows(tables, key, suit_mask)


@inlined
def scan_known_cards(
    tables: PairTables, cards: bytes, board_start: int, board_size: int, deck_mask: int
) -> tuple[int, int, int, int]:
    """Return the unseen mask, and the board's key, suit mask and number of cards to come.

    The board is `board_size` of `cards`, from `board_start` on. Unknown cards are skipped.
    """
    unseen_mask = deck_mask
    key = suit_mask = 0
    pending_count = BOARD_SIZE
    for index in range(len(cards)):
        card = cards[index]
        if card < JOKER:
            unseen_mask &= ~(1 << card)
            if board_start <= index < board_start + board_size:
                key += tables.card_keys[card]
                suit_mask += tables.suit_masks[card]
                pending_count -= 1
    return unseen_mask, key, suit_mask, pending_count


@inlined
def index_pair(first: int, second: int) -> np.uint64:
    """Return the index of two cards in a row of `PairTables.column`."""
    return np.uint64(52 * np.int64(first) + np.int64(second))


@inlined
def list_pairs(
    cards: Bytes | bytes, stride: int, seat_count: int, hand_size: int, out: Shorts
) -> int:
    """Write the index of each pair of each seat's hole cards, and return the pairs per seat.

    The hands in `cards` start `stride` apart.
    """
    pair_count = 0
    for second in range(1, hand_size):
        for first in range(second):
            for seat in range(seat_count):
                start = seat * stride
                out[seat, pair_count] = index_pair(cards[start + first], cards[start + second])
            pair_count += 1
    return pair_count


@inlined
def score_best_pair(tables: PairTables, part: int, key: int, suit_mask: int, cards: Bytes) -> int:
    """Return the strength in `part` of the hand that starts `cards`, on the board with `key`."""
    rank_row, suit, suit_row = find_board_rows(tables, key, suit_mask)
    rank_strengths = tables.by_ranks[part, rank_row]
    flush_strengths = tables.by_suit[suit_row if part == HIGH_PART else NO_FLUSH]
    best = np.uint16(0)
    for second in range(tables.hand_size):
        for first in range(second):
            pair = index_pair(cards[first], cards[second])
            rank_column = tables.column[NO_SUIT, pair]
            suit_column = tables.column[suit, pair]
            best = max(best, rank_strengths[rank_column], flush_strengths[suit_column])
    return int(np.int64(best))


@kernel
def score_pair_rows(tables: PairTables, rows: Array2D[np.uint8], out: Shorts) -> None:
    """Write the strength of each of `rows`, which has a hand and then five board cards."""
    for row_index in range(len(rows)):
        cards = rows[row_index]
        key, suit_mask = sum_card_keys(tables, cards, tables.hand_size, BOARD_SIZE)
        out[row_index] = score_best_pair(tables, HIGH_PART, key, suit_mask, cards)
