"""Scores and pays many finished tables, in a game whose hands are scored independently.

A row that needs more than the kernel can do is *deferred* to `showdown`. That is an invalid row, or
one whose odd chips go by the players' cards.
"""

from typing import NamedTuple

import numpy as np

from .._native import lib
from ..cards import DECK_SIZE
from ..games import MAX_PARTS, MAX_SEATS
from .award import AwardRules, Declarations, award_pot
from .native import count_bits, evaluate_plan, find_lowest_bit, look_up_strength
from .pair_lookup import score_best_pair, sum_card_keys
from .pair_tables import PairTables
from .payouts import divide_pot, find_min_stake, return_uncalled_bets, take_pot
from .records import Array2D, Array3D, Bytes, Ints, Record, Shorts, declare_array
from .toolchain.decorators import inlined, scratch_kernel

DEFERRED = -1
"""The first payout of a deferred row."""
MAX_CHIPS = 10**17
"""The limit on one amount, with which the total of a table fits 64 bits."""
_ABSENT = lib.PE_ABSENT
_INVALID_MASK = -1


class SettlementRules(NamedTuple):
    award: AwardRules
    declarations: Declarations
    plans: Array2D[np.uint8]
    """The serialized plan of each part."""
    table_ids: Ints
    """The table of each part if a hand with its board is one lookup, and otherwise empty."""
    tables: PairTables
    """The pair tables of an Omaha game. In any other game, they have the cards' keys alone."""
    seat_orders: Array2D[np.int64]
    """For each part, the seats in ascending order."""
    deck_mask: int
    orders_by_cards: bool
    """Whether an odd chip may go by the tied players' cards, and not by their seats."""


class SettlementScratch(Record):
    stakes: Ints = declare_array("i8", MAX_SEATS)
    scores: Shorts = declare_array("u2", MAX_PARTS, MAX_SEATS)
    eligible: Ints = declare_array("i8", MAX_PARTS)
    winners: Ints = declare_array("i8", MAX_PARTS)
    award_chips: Ints = declare_array("i8", MAX_PARTS)


@inlined
def _remove_cards(unseen_mask: int, cards: Bytes) -> tuple[int, int]:
    """Return `unseen_mask` without `cards`, and how many are absent.

    The mask is `_INVALID_MASK` if it lacks a card, or was invalid already.
    """
    absent_count = 0
    is_valid = unseen_mask != _INVALID_MASK
    for index in range(len(cards)):
        card = int(np.int64(cards[index]))
        card_bit = 1 << card if card < DECK_SIZE else 0
        absent_count += 1 if card == _ABSENT else 0
        is_valid &= (card == _ABSENT) | (unseen_mask & card_bit != 0)
        unseen_mask &= ~card_bit
    return unseen_mask if is_valid else _INVALID_MASK, absent_count


@inlined
def _find_live_seats(deck_mask: int, hands: Bytes, board: Bytes) -> int:
    """Return the mask of the seats that have cards, or 0 unless the table is valid and complete."""
    unseen_mask, missing_count = _remove_cards(deck_mask, board)
    live_mask = 0
    is_valid = True
    for seat in range(len(hands)):
        unseen_mask, absent_count = _remove_cards(unseen_mask, hands[seat])
        live_mask |= 0 if absent_count else 1 << seat
        is_valid &= (absent_count == 0) | (absent_count == hands.shape[1])
    is_contested = count_bits(live_mask) > 1
    is_valid &= unseen_mask != _INVALID_MASK and not (is_contested and missing_count)
    return live_mask if is_valid else 0


@inlined
def _score_seats(
    scratch: SettlementScratch, rules: SettlementRules, hands: Bytes, board: Bytes, seat_mask: int
) -> None:
    """Write the `scratch.scores` of the seats in `seat_mask`, whose cards must be valid."""
    tables = rules.tables
    # A game that needs its plans may have jokers, which have no keys.
    needs_plans = not (len(rules.table_ids) or tables.part_count)
    board_key, board_suit_mask = sum_card_keys(tables, board, 0, 0 if needs_plans else len(board))
    while seat_mask:
        seat = find_lowest_bit(seat_mask)
        seat_mask &= seat_mask - 1
        hand = hands[seat]
        for part in range(rules.award.part_count):
            if needs_plans:
                score = evaluate_plan(rules.plans[part], hand, len(hand), board, len(board), 0, 0)
            elif tables.part_count:
                score = score_best_pair(tables, part, board_key, board_suit_mask, hand)
            else:
                key, suit_mask = sum_card_keys(tables, hand, 0, len(hand))
                table_id = rules.table_ids[part]
                score = look_up_strength(table_id, board_key + key, board_suit_mask + suit_mask)
            scratch.scores[part, seat] = score


@inlined
def _find_winners(
    scratch: SettlementScratch, rules: SettlementRules, seat_count: int, seat_mask: int
) -> int:
    """Return the seats in `seat_mask` that win any part. If contested, write `scratch.winners`."""
    if count_bits(seat_mask) == 1:
        return seat_mask
    award_pot(
        rules.award,
        rules.declarations,
        seat_count,
        scratch.scores,
        seat_mask,
        scratch.eligible,
        scratch.winners,
    )
    winner_mask = 0
    for part in range(rules.award.part_count):
        winner_mask |= scratch.winners[part]
    return winner_mask


@inlined
def _pay_table(
    scratch: SettlementScratch,
    rules: SettlementRules,
    live_mask: int,
    dead_money: int,
    payouts: Ints,
) -> bool:
    """Add the pots of `scratch.stakes` to `payouts`. Return whether a tie had odd chips."""
    seat_count = len(payouts)
    part_count = rules.award.part_count
    stakes = scratch.stakes[:seat_count]
    winners = scratch.winners[:part_count]
    has_odd_chips = False
    return_uncalled_bets(stakes, live_mask, payouts)
    seat_mask = live_mask
    while seat_mask:
        winner_mask = _find_winners(scratch, rules, seat_count, seat_mask)
        has_sole_winner = count_bits(winner_mask) == 1
        # A sole winner also wins every later pot that it contests, so those are taken as one.
        merges_pots = has_sole_winner and not (rules.award.pay_left_mask or rules.award.need)
        level = find_min_stake(stakes, winner_mask if merges_pots else seat_mask)
        chip_count, seat_mask = take_pot(stakes, seat_mask, level)
        chip_count += dead_money
        dead_money = 0
        if has_sole_winner:
            payouts[find_lowest_bit(winner_mask)] += chip_count
        else:
            has_odd_chips |= divide_pot(
                chip_count, part_count, winners, rules.seat_orders, scratch.award_chips, payouts
            )
    return has_odd_chips


@scratch_kernel
def settle_tables(
    scratch: SettlementScratch,
    rules: SettlementRules,
    hands: Array3D[np.uint8],
    boards: Array2D[np.uint8],
    stakes: Array2D[np.int64],
    dead_money: Ints,
    payouts: Array2D[np.int64],
) -> int:
    """Write each row's `payouts` or `DEFERRED`, and return how many rows are deferred.

    This kernel validates the cards and the stakes itself.
    """
    deferred_count = 0
    seat_count = hands.shape[1]
    for row in range(len(hands)):
        board = boards[row]
        live_mask = _find_live_seats(rules.deck_mask, hands[row], board)
        for seat in range(seat_count):
            scratch.stakes[seat] = stake = stakes[row, seat]
            live_mask = live_mask if 0 <= stake <= MAX_CHIPS else 0
            payouts[row, seat] = 0
        if count_bits(live_mask) > 1:
            _score_seats(scratch, rules, hands[row], board, live_mask)
        has_odd_chips = _pay_table(scratch, rules, live_mask, dead_money[row], payouts[row])
        if not live_mask or (has_odd_chips and rules.orders_by_cards):
            payouts[row, 0] = DEFERRED
            deferred_count += 1
    return deferred_count
