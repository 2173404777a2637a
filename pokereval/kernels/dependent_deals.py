"""Deals in which earlier cards decide later ones: several draws, bonus cards and redealt boards.

The *stub* is the part of the deck that has not been dealt, and *pips* are a card's face value.
"""

import numpy as np

from ..cards import ACE, CLUBS, UNKNOWN, get_rank_mask, has_bit
from ..games import MAX_HAND
from .deal_spec import BOARD_OFFSET, Deal, DealSpec
from .native import count_bits, find_lowest_bit, look_up_strength
from .pair_lookup import sum_keys
from .rules import Rules
from .sampled.sampler import shuffle_prefix, unpack_deck
from .scorer import GeneralScratch, count_pips, get_hand_slice, get_same_rank_mask
from .toolchain.decorators import helper, inlined

_ACE_MASK = get_rank_mask(ACE)
_RANK_BITS = get_rank_mask(0)


@inlined
def _get_conflict_mask(rules: Rules, kept_mask: int) -> int:
    """Return the natural cards that repeat a natural rank of `kept_mask`, or its suit in badugi."""
    kept_mask &= ~rules.fixed_wild_mask
    # A rank's four bits are folded into the lowest, and the product copies that back to all four.
    folded_mask = kept_mask | kept_mask >> 2
    conflict_mask = ((folded_mask | folded_mask >> 1) & CLUBS) * _RANK_BITS
    if rules.draw.is_badugi:
        for suit in range(4):
            suit_mask = CLUBS << suit
            conflict_mask |= suit_mask if kept_mask & suit_mask else 0
    return conflict_mask & ~rules.fixed_wild_mask


@inlined
def _is_made_low(rules: Rules, hand_mask: int) -> bool:
    """Return whether the complete hand `hand_mask` has no pair, straight or flush."""
    key, suit_mask = sum_keys(rules.card_keys, rules.suit_masks, hand_mask)
    strength = look_up_strength(rules.part_rules[0].table, key, suit_mask)
    return strength >= rules.draw.min_made_strength


@inlined
def _discard_cards(rules: Rules, spec: DealSpec, scratch: GeneralScratch, player: int) -> int:
    """Extend the kept prefix of the hand of `player`, and return the mask of its discards.

    The drawn cards are visited from the lowest. One is kept if it is wild, or if it does not spoil
    the low and is no higher than the target or than a card that was kept from the start.
    """
    cards = scratch.deal.cards[get_hand_slice(scratch.deal, player)]
    kept_count = scratch.kept_counts[player]
    wild_mask = rules.fixed_wild_mask
    ace_low = rules.draw.ace_low
    low_ace_mask = _ACE_MASK if ace_low else 0
    target_pips = spec.play.target_pips[player]
    for card in cards[: spec.play.kept_counts[player]]:
        if not has_bit(wild_mask, card):
            target_pips = max(target_pips, count_pips(card, ace_low))
    hand_mask = discard_mask = 0
    for index in range(len(cards)):  # A fixed number of iterations does not mispredict.
        card_mask = 1 << int(np.int64(cards[np.uint64(index)]))
        hand_mask |= card_mask
        discard_mask |= card_mask if index >= kept_count else 0
    low_mask = ((1 << 4 * target_pips) - 1) >> 4 | low_ace_mask  # A deuce has rank 0 and two pips.
    candidate_mask = discard_mask & (low_mask | wild_mask)
    candidate_mask &= ~_get_conflict_mask(rules, hand_mask & ~discard_mask)
    while candidate_mask:
        lowest_card = find_lowest_bit(candidate_mask & low_ace_mask or candidate_mask)
        cards[np.uint64(kept_count)] = lowest_card
        kept_count += 1
        discard_mask &= ~(1 << lowest_card)
        candidate_mask &= discard_mask & ~_get_conflict_mask(rules, 1 << lowest_card)
    last_card = int(np.int64(cards[-1]))
    if not (discard_mask or has_bit(wild_mask, last_card) or _is_made_low(rules, hand_mask)):
        kept_count -= 1
        discard_mask = 1 << last_card
    scratch.kept_counts[player] = kept_count
    return discard_mask


@helper
def _reshuffle_cards(card_mask: int, scratch: GeneralScratch, start: int) -> int:
    """Shuffle the cards of `card_mask` into `scratch.drawn_cards` at `start`. Return their end."""
    stub = scratch.drawn_cards[start:]
    card_count = unpack_deck(card_mask, stub)
    scratch.reshuffle_rng_state = shuffle_prefix(
        stub, card_count, card_count, scratch.reshuffle_rng_state
    )
    return start + card_count


@helper
def play_draws(rules: Rules, spec: DealSpec, scratch: GeneralScratch, start: int, end: int) -> None:
    """Play every draw, with `scratch.drawn_cards[start:end]` as the stub.

    If the stub runs out, the dead cards and the discards of earlier draws are shuffled into a new
    one. If that runs out too, so are the discards of the current draw.
    """
    next_index = start
    earlier_discards = spec.play.dead_mask
    for player in range(spec.layout.player_count):
        scratch.kept_counts[player] = spec.play.kept_counts[player]
    for draw_index in range(spec.play.draw_count):
        current_discards = 0
        for player in range(spec.layout.player_count):
            hand_size = scratch.deal.card_counts[player]
            if draw_index and scratch.kept_counts[player] < hand_size:
                current_discards |= _discard_cards(rules, spec, scratch, player)
            for card_index in range(scratch.kept_counts[player], hand_size):
                if next_index == end:
                    if not earlier_discards:
                        earlier_discards = current_discards
                        current_discards = 0
                    end = _reshuffle_cards(earlier_discards, scratch, start)
                    next_index = start
                    earlier_discards = 0
                scratch.deal.cards[player * MAX_HAND + card_index] = scratch.drawn_cards[next_index]
                next_index += 1
        earlier_discards |= current_discards


@helper
def turn_upcards(rules: Rules, spec: DealSpec, scratch: GeneralScratch, next_index: int) -> int:
    """Write the up-cards in order to `scratch.upcards`, and return their count.

    A bonus card earns another up-card and a down card, from `scratch.drawn_cards` at `next_index`.
    """
    deal = scratch.deal
    bonus_mask = rules.bonus_mask & spec.layout.unseen_mask  # Known cards have had their bonus.
    upcard_count = 0
    for card_index in spec.play.upcard_indices[: spec.play.upcard_count]:
        card = deal.cards[card_index]
        scratch.upcards[upcard_count] = card
        upcard_count += 1
        while has_bit(bonus_mask, card):
            player = card_index // MAX_HAND
            hand_end = player * MAX_HAND + deal.card_counts[player]
            card = scratch.drawn_cards[next_index]
            scratch.upcards[upcard_count] = card
            deal.cards[hand_end] = card
            deal.cards[hand_end + 1] = scratch.drawn_cards[next_index + 1]
            deal.down_masks[player] |= 1 << (deal.card_counts[player] + 1)
            deal.card_counts[player] += 2
            upcard_count += 1
            next_index += 2
    return upcard_count


@helper
def compute_distinct_board_weight(
    board_size: int, spec: DealSpec, deal: Deal, dealt_mask: int
) -> float:
    """Return the importance weight of a uniformly dealt board, in a game with `distinct_board`.

    The game replaces a card that pairs the board, so each card has a rank that is new to it.
    `dealt_mask` has the cards of earlier runs.
    """
    stub_mask = spec.layout.unseen_mask & ~dealt_mask
    for player in range(spec.layout.player_count):
        for card in deal.cards[get_hand_slice(deal, player)]:
            stub_mask &= ~(1 << card)
    used_ranks_mask = 0
    weight = 1.0
    for position in range(board_size):
        card = deal.cards[BOARD_OFFSET + position]
        if card == UNKNOWN:  # The query is about an earlier street.
            break
        if has_bit(used_ranks_mask, card):
            return 0.0
        if has_bit(spec.layout.unseen_mask, card):
            weight *= count_bits(stub_mask) / count_bits(stub_mask & ~used_ranks_mask)
        used_ranks_mask |= get_same_rank_mask(card)
    return weight
