"""Playing every starting hand against the same boards and random opponents.

A *hero* is one of the starting hands being measured, and a *group* is `LANES` heroes, one in each
SIMD lane. The method is common random numbers: one deal of the opponents serves every hero, and
serves every number of opponents, by adding the opponents one at a time.
"""

from typing import NamedTuple

import numpy as np

from ...cards import FULL_DECK
from ...cards.suits import extract_suit
from ...games import MAX_SEATS
from ..lanes import (
    LANES,
    add_masked,
    broadcast_lanes,
    compare_equal,
    compare_greater,
    load_lanes,
    store_lanes,
)
from ..pair_lookup import index_pair, look_up_board
from ..pair_tables import NO_SUIT, PairTables
from ..records import Array2D, Array3D, Bytes, Ints, Record, Shorts, declare_array
from ..toolchain.decorators import avx512_kernel, helper, inlined
from .sampler import PADDED_DECK_SIZE, shuffle_prefix, unpack_deck

POT_SIZE = 2520
"""The pot of one deal, in integer chips. It is divisible among any number of winners up to ten."""
RANDOM_BOARD = 0
"""An item of `boards` that requests a uniformly random board."""
_CHIPS_BY_TIE_COUNT = (POT_SIZE // np.arange(1, 11)).astype(np.uint16)
"""At index i, the chips of a hero who ties with i opponents."""
_MAX_PENDING_DEALS = 0xFFFF // POT_SIZE
"""The number of pots that fit in the 16 bits of `HeroBuffers.pending_chips`."""

inlined(extract_suit)


class OpponentScratch(Record):
    """The current board's strengths, and the current deal of the opponents."""

    pair_strengths: Shorts = declare_array("u2", 52 * 52)
    """The strength of two hole cards on the board, by `index_pair`."""
    best_strengths: Shorts = declare_array("u2", MAX_SEATS)
    """At index i, the best strength among opponents 0 to i."""
    tie_chips: Shorts = declare_array("u2", MAX_SEATS)
    """At index i, the chips that a hero wins with the strength `best_strengths[i]`."""
    deck: Bytes = declare_array("u1", PADDED_DECK_SIZE)
    """The opponents' hole cards, followed by the rest of the deck."""


class Heroes(NamedTuple):
    """The starting hands to play, in groups of `LANES`."""

    masks: Ints
    pairs: Array2D[np.uint16]
    """For each hero, the `index_pair` of every two of its cards."""
    lanes_by_card: Array2D[np.int64]
    """By group and card, the mask of the lanes whose hero has the card."""
    full_rate_group_count: int
    """The number of leading groups that play every deal. The others play every second deal."""


class HeroBuffers(NamedTuple):
    """Zeroed arrays with an entry for each hero."""

    strengths: Array2D[np.uint16]
    """The heroes' strengths on the current board, by group and lane."""
    pending_chips: Array3D[np.uint16]
    """The chips that have been won but not yet added to `total_chips`."""
    total_chips: Array3D[np.int32]
    """The chips won by group, number of opponents minus one, and lane."""


@helper
def _draw_board(deck: Bytes, template: int, rng_state: np.uint64) -> tuple[np.uint64, int]:
    """Return the next state and a board: `template` with its suits permuted, or a random one."""
    board = 0
    if template == RANDOM_BOARD:
        rng_state = shuffle_prefix(deck, unpack_deck(FULL_DECK, deck), 5, rng_state)
        for i in range(5):
            board |= 1 << deck[i]
    else:  # The cards 0 to 3 serve as the indices of the suits.
        rng_state = shuffle_prefix(deck, unpack_deck(0b1111, deck), 4, rng_state)
        for suit in range(4):
            board |= extract_suit(template, suit) << deck[suit]
    return rng_state, board


@helper
def _score_heroes(
    tables: PairTables, board: int, heroes: Heroes, pair_strengths: Shorts, strengths: Shorts
) -> None:
    """Fill `pair_strengths` and `strengths` for `board`. A hero that it blocks has strength 0."""
    rank_row, flush_suit, suit_row = look_up_board(tables, board)
    rank_strengths = tables.by_ranks[0, rank_row]
    flush_strengths = tables.by_suit[suit_row]
    rank_columns = tables.column[NO_SUIT]
    flush_columns = tables.column[flush_suit]
    for high in range(52):
        for low in range(high):
            pair = index_pair(high, low)
            strength = max(rank_strengths[rank_columns[pair]], flush_strengths[flush_columns[pair]])
            pair_strengths[pair] = pair_strengths[index_pair(low, high)] = strength
    pairs = heroes.pairs
    for hero in range(len(pairs)):
        strength = pair_strengths[pairs[hero, 0]]
        for i in range(1, pairs.shape[1]):
            strength = max(strength, pair_strengths[pairs[hero, i]])
        strengths[hero // LANES, hero % LANES] = 0 if heroes.masks[hero] & board else strength


@inlined
def _play_deal(
    hand_size: int, scratch: OpponentScratch, heroes: Heroes, group_count: int, buffers: HeroBuffers
) -> None:
    """Add to `buffers.pending_chips` what the first `group_count` groups win in the current deal.

    A hero that shares a card with an opponent wins nothing from that opponent onwards.
    """
    chips = buffers.pending_chips
    opponent_count = chips.shape[1]
    best_strength = np.uint16(0)
    tie_count = 0
    for opponent in range(opponent_count):
        cards = scratch.deck[opponent * hand_size :]
        strength = np.uint16(0)
        for second in range(hand_size):
            for first in range(second):
                pair = index_pair(cards[first], cards[second])
                strength = max(strength, scratch.pair_strengths[pair])
        # A new best strength resets the count, and an equal one adds to it, without a branch.
        tie_count = tie_count * int(strength <= best_strength) + int(strength >= best_strength)
        best_strength = max(best_strength, strength)
        scratch.best_strengths[opponent] = best_strength
        scratch.tie_chips[opponent] = _CHIPS_BY_TIE_COUNT[np.uint64(tie_count)]
    for group in range(group_count):
        hero_strengths = load_lanes(buffers.strengths[group])
        blocked_lanes = 0
        for opponent in range(opponent_count):
            for i in range(hand_size):
                card = scratch.deck[np.uint64(opponent * hand_size + i)]
                blocked_lanes |= heroes.lanes_by_card[group, card]
            # A blocked hero gets the strength 0, which neither wins nor ties.
            live_strengths = add_masked(
                broadcast_lanes(np.uint16(0)), ~blocked_lanes, hero_strengths
            )
            best = broadcast_lanes(scratch.best_strengths[opponent])
            won_chips = load_lanes(chips[group, opponent])
            won_chips = add_masked(
                won_chips,
                compare_greater(live_strengths, best),
                broadcast_lanes(np.uint16(POT_SIZE)),
            )
            tie_chips = broadcast_lanes(scratch.tie_chips[opponent])
            won_chips = add_masked(won_chips, compare_equal(live_strengths, best), tie_chips)
            store_lanes(chips[group, opponent], won_chips)


@inlined
def _flush_pending_chips(buffers: HeroBuffers) -> None:
    """Add `buffers.pending_chips` to `buffers.total_chips`, and reset them."""
    _, pending, totals = buffers
    for group in range(pending.shape[0]):
        for opponent in range(pending.shape[1]):
            for lane in range(LANES):
                totals[group, opponent, lane] += pending[group, opponent, lane]
                pending[group, opponent, lane] = 0


@avx512_kernel
def sample_starting_hands(
    scratch: OpponentScratch,
    tables: PairTables,
    boards: Ints,
    deal_counts: Ints,
    heroes: Heroes,
    rng_state: np.uint64,
    buffers: HeroBuffers,
) -> None:
    """Deal the opponents `deal_counts[i]` times on `boards[i]`, and fill `buffers.total_chips`."""
    group_count, opponent_count, _ = buffers.pending_chips.shape
    hand_size = tables.hand_size
    pending_deal_count = 0
    for i in range(len(boards)):
        rng_state, board = _draw_board(scratch.deck, boards[i], rng_state)
        _score_heroes(tables, board, heroes, scratch.pair_strengths, buffers.strengths)
        deck_size = unpack_deck(FULL_DECK & ~board, scratch.deck)
        for deal in range(deal_counts[i]):
            rng_state = shuffle_prefix(
                scratch.deck, deck_size, opponent_count * hand_size, rng_state
            )
            playing_count = heroes.full_rate_group_count if deal % 2 else group_count
            if hand_size == 2:  # Hold'em passes a constant, so that its loops are unrolled.
                _play_deal(2, scratch, heroes, playing_count, buffers)
            else:
                _play_deal(hand_size, scratch, heroes, playing_count, buffers)
            pending_deal_count += 1
            if pending_deal_count == _MAX_PENDING_DEALS:
                _flush_pending_chips(buffers)
                pending_deal_count = 0
    _flush_pending_chips(buffers)
