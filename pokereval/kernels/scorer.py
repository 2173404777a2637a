"""The general scorer, which applies the rules of any game to a finished deal.

`PartKind`, in `games/parts.py`, defines the points, suit, split and emptied parts.
"""

import numpy as np

from ..cards import ACE, JOKER, UNKNOWN, get_rank, get_rank_mask, get_suit, has_bit
from ..games import MAX_HAND, MAX_SEATS
from ..games.scores import HIGHEST, JOKER_PIPS, LOWEST, MAX_EMPTIED_SCORE, encode_excess
from . import native
from .cartesian_product import DigitScratch
from .deal_spec import BOARD_OFFSET, MAX_UPCARD_COUNT, NO_TRIGGER, Deal, DealSpec
from .records import Bytes, Ints, declare_array
from .rules import BEST_HAND, EMPTIED, POINTS, SPLIT_CARD, BoardRules, FollowRules, PartRules, Rules
from .sampled.sampler import SamplerScratch
from .toolchain.decorators import helper, inlined

_EIGHT = 6
"""The rank of an eight. For a split part, a higher card means high and a lower one means low."""

inlined(encode_excess)


class GeneralScratch(DigitScratch, SamplerScratch):
    """The scratch memory of the general scorer.

    In some games a *killing card* on the board removes its rank from play. *Live* cards remain.
    """

    live_hands: Bytes = declare_array("u1", MAX_SEATS, MAX_HAND)
    live_counts: Ints = declare_array("i8", MAX_SEATS)
    live_board: Bytes = declare_array("u1", MAX_HAND)
    """The board, with each killed card face down."""
    upcards: Bytes = declare_array("u1", MAX_UPCARD_COUNT)
    """The up-cards, in the order in which they were dealt."""
    wild_masks: Ints = declare_array("i8", MAX_SEATS)
    """For each player, the cards that this deal makes wild."""
    kept_counts: Ints = declare_array("i8", MAX_SEATS)
    """For each player, the number of cards that it keeps for the next draw."""


@inlined
def get_same_rank_mask(card: int) -> int:
    """Return the mask of the four cards that have the rank of `card`."""
    # The cast widens a card from an array of bytes, so that the shift has 64 bits.
    return get_rank_mask(get_rank(int(np.int64(card))))


@inlined
def count_pips(card: int, ace_low: bool) -> int:
    """Return the face value, from 1 for a low ace to 14 for a high one, and 15 for a joker."""
    rank = get_rank(int(np.int64(card)))
    return 1 if ace_low and rank == ACE else rank + 2


@inlined
def get_hand_slice(deal: Deal, player: int) -> slice:
    """Return the slice of `deal.cards` that holds the hand of `player`."""
    start = player * MAX_HAND
    return slice(start, start + deal.card_counts[player])


@helper
def _find_followed_mask(follow: FollowRules, upcards: Bytes) -> int:
    """Return the cards that the order of `upcards` makes wild, or `NO_TRIGGER`.

    As in follow the queen, the rank of the up-card that follows a trigger card becomes wild.
    """
    wild_mask = trigger_count = 0
    is_after_trigger = False
    for card in upcards:
        if is_after_trigger:
            wild_mask = get_same_rank_mask(card) if card < JOKER else 0
            is_after_trigger = False
        if has_bit(follow.trigger_mask, card):
            trigger_count += 1
            if follow.nth == 0 or follow.nth == trigger_count:
                wild_mask = 0
                is_after_trigger = True
    if is_after_trigger and follow.nth == 0:
        return follow.trigger_mask  # A trigger as the last up-card leaves only the triggers wild.
    return wild_mask if trigger_count else NO_TRIGGER


@helper
def _find_low_hole_mask(cards: Bytes, down_mask: int, ace_low: bool) -> int:
    """Return the mask of the lowest rank among the face-down `cards`."""
    min_pips = JOKER_PIPS
    rank_mask = 0
    for index, card in enumerate(cards):
        pips = count_pips(card, ace_low)
        if has_bit(down_mask, index) and pips < min_pips:
            min_pips = pips
            rank_mask = get_same_rank_mask(card)
    return rank_mask


@helper
def score_points(part: PartRules, cards: Bytes) -> int:
    """Return the best score of `cards`, over every choice of the aces' values."""
    excess = -part.goal_halves
    ace_count = ace_increment = best_score = 0
    for card in cards:
        excess += part.card_halves[card]
        if part.optional_halves[card]:
            ace_count += 1
            ace_increment = part.optional_halves[card]
    for _ in range(ace_count + 1):
        best_score = max(best_score, encode_excess(excess, part.direction, part.prefers_under))
        excess += ace_increment
    return best_score


@helper
def _score_down_card(part: PartRules, deal: Deal, player: int, killed_mask: int) -> int:
    """Return the score of the best live down card of `player`, for a suit or a split part."""
    suit = part.suit
    direction = part.direction
    if part.kind == SPLIT_CARD:
        split_card = int(np.int64(deal.cards[BOARD_OFFSET + part.split_position]))
        if get_rank(split_card) == _EIGHT or split_card >= JOKER:
            return 0
        suit = get_suit(split_card)
        direction = HIGHEST if get_rank(split_card) > _EIGHT else LOWEST
    best_score = 0
    for index, card in enumerate(deal.cards[get_hand_slice(deal, player)]):
        is_eligible = has_bit(deal.down_masks[player], index) and not has_bit(killed_mask, card)
        if is_eligible and card < JOKER and get_suit(card) == suit:
            best_score = max(best_score, JOKER_PIPS + direction * count_pips(card, part.ace_low))
    return best_score


@inlined
def _get_kill_mask(board: BoardRules, deal: Deal, kill_index: int) -> int:
    """Return the cards that the killing card `kill_index` removes, or 0 if it is face down."""
    card = deal.cards[BOARD_OFFSET + board.kill_positions[kill_index]]
    return 0 if card == UNKNOWN else get_same_rank_mask(card)


@helper
def _score_emptied(board: BoardRules, step: int, deal: Deal, cards: Bytes) -> int:
    """Return a score that is greater if the last of `cards` is killed at an earlier step."""
    live_mask = 0
    for card in cards:
        live_mask |= 1 << card
    for kill_index in range(board.kill_count):
        live_mask &= ~_get_kill_mask(board, deal, kill_index)
        if live_mask == 0:
            return MAX_EMPTIED_SCORE - kill_index // step
    return 0


@inlined
def _remove_killed_cards(board: BoardRules, scratch: GeneralScratch, player_count: int) -> int:
    """Write the live hands and the live board to `scratch`, and return the killed cards."""
    deal = scratch.deal
    killed_mask = 0
    for kill_index in range(board.kill_count):
        killed_mask |= _get_kill_mask(board, deal, kill_index)
    for position in range(board.size):
        card = deal.cards[BOARD_OFFSET + position]
        is_killed = board.is_killed and has_bit(killed_mask, card)
        scratch.live_board[position] = UNKNOWN if is_killed else card
    for player in range(player_count):
        live_count = 0
        for card in deal.cards[get_hand_slice(deal, player)]:
            scratch.live_hands[player, live_count] = card
            live_count += 0 if has_bit(killed_mask, card) else 1
        scratch.live_counts[player] = live_count
    return killed_mask


@helper
def score_deal(
    rules: Rules, spec: DealSpec, scratch: GeneralScratch, upcard_count: int, deal_index: int
) -> None:
    """Score `scratch.deal`, as the deal `deal_index` of `scratch.block`.

    `upcard_count` is the length of `scratch.upcards`. The cards that decided the scores remain in
    `scratch`: the live hands, the live board and each player's wild cards.
    """
    deal = scratch.deal
    follow = rules.follow
    scores = scratch.block.scores
    followed_mask = spec.play.followed_mask
    if upcard_count and followed_mask == NO_TRIGGER:
        followed_mask = _find_followed_mask(follow, scratch.upcards[:upcard_count])
    shared_wild_mask = spec.play.wild_mask
    if follow.triggers_wild:
        shared_wild_mask |= follow.trigger_mask
    if followed_mask != NO_TRIGGER:
        shared_wild_mask |= followed_mask
    is_pot_carried_over = follow.carry and followed_mask == NO_TRIGGER
    killed_mask = _remove_killed_cards(rules.board, scratch, spec.layout.player_count)

    for player in range(spec.layout.player_count):
        cards = deal.cards[get_hand_slice(deal, player)]
        live_cards = scratch.live_hands[player]
        live_count = scratch.live_counts[player]
        wild_mask = shared_wild_mask
        if rules.is_low_hole_wild:
            wild_mask |= _find_low_hole_mask(cards, deal.down_masks[player], rules.is_hole_ace_low)
        scratch.wild_masks[player] = wild_mask
        for part_index in range(rules.part_count):
            part = rules.part_rules[part_index]
            if part.kind == BEST_HAND and part.source_part < part_index:
                score = int(np.int64(scores[part.source_part, player, deal_index]))
            elif part.kind == BEST_HAND:
                score = native.evaluate_plan(
                    part.plan,
                    live_cards,
                    live_count,
                    scratch.live_board,
                    rules.board.size,
                    wild_mask,
                    deal.chosen_uses[player],
                )
            elif part.kind == POINTS:
                score = score_points(part, live_cards[:live_count])
            elif part.kind == EMPTIED:
                score = _score_emptied(rules.board, part.step, deal, cards)
            else:
                score = _score_down_card(part, deal, player, killed_mask)
            scores[part_index, player, deal_index] = score
        # Qualifiers are applied last, since a part may copy the score of an earlier one.
        for part_index in range(rules.part_count):
            min_score = rules.part_rules[part_index].min_score
            if (
                is_pot_carried_over
                or len(cards) == 0
                or scores[part_index, player, deal_index] < min_score
            ):
                scores[part_index, player, deal_index] = 0
