"""The sampling kernel for games such as stud and draw, in which one table lookup scores a hand.

A hand's key and suit mask are sums over its cards. With prefix sums over the cards of a pass, those
of any consecutive cards take one subtraction, so overlapping deals cost almost nothing to form.

Deal i of a pass takes the `cards_per_deal` drawn cards from the index `i * stride` on (see
`DeckPass`). It ignores the first `skip_count`, and the rest are each seat's unknown cards, and then
the board's.
"""

import numpy as np

from ...cards import UNKNOWN
from ...games import MAX_HAND
from ..deal_spec import BOARD_OFFSET, DealSpec
from ..native import look_up_strength
from ..records import Ints, declare_array
from ..rules import Rules
from ..sinks import PotRecord
from ..toolchain.decorators import avx512_kernel, helper
from .sampler import SamplerScratch, SampleTask, sample_rows

_MAX_PREFIX_COUNT = 128
"""An upper bound on the number of cards that a pass draws, plus one for the empty prefix."""


class LookupScratch(SamplerScratch):
    """The prefix sums of the keys and of the suit masks of the drawn cards."""

    key_sums: Ints = declare_array("i8", _MAX_PREFIX_COUNT)
    mask_sums: Ints = declare_array("i8", _MAX_PREFIX_COUNT)


@helper
def _score_pass(
    rules: Rules, spec: DealSpec, scratch: LookupScratch, first_deal: int, deal_count: int
) -> None:
    """Score the `deal_count` deals of one pass. This is the `PassScorer` of the kernel."""
    key_sums = scratch.key_sums
    mask_sums = scratch.mask_sums
    scores = scratch.block.scores
    # Locals stay in registers, whereas a record's field is read again after each store.
    stride = spec.deck_pass.stride
    cards_per_deal = spec.deck_pass.cards_per_deal
    hand_size = spec.layout.hand_size
    board_count = spec.layout.board_count
    first_table = rules.part_rules[0].table
    second_table = rules.part_rules[1].table
    is_split = rules.part_count == 2
    has_board = rules.board.size > 0
    key = suit_mask = key_sums[0] = mask_sums[0] = 0
    for i in range((deal_count - 1) * stride + cards_per_deal):
        key += rules.card_keys[scratch.drawn_cards[i]]
        key_sums[i + 1] = key
        suit_mask += rules.suit_masks[scratch.drawn_cards[i]]
        mask_sums[i + 1] = suit_mask
    board_start = cards_per_deal - (rules.board.size - board_count)
    hand_stop = spec.deck_pass.skip_count
    for seat in range(spec.layout.seat_count):
        hand_start = hand_stop
        known_key = known_suit_mask = 0
        for i in range(hand_size + board_count):
            index = seat * MAX_HAND + i if i < hand_size else BOARD_OFFSET + i - hand_size
            card = scratch.deal.cards[index]
            if card == UNKNOWN:
                hand_stop += 1
            else:
                known_key += rules.card_keys[card]
                known_suit_mask += rules.suit_masks[card]
        for deal in range(deal_count):
            start = np.uint64(deal * stride + hand_start)
            stop = np.uint64(deal * stride + hand_stop)
            key = known_key + key_sums[stop] - key_sums[start]
            suit_mask = known_suit_mask + mask_sums[stop] - mask_sums[start]
            if has_board:
                start = np.uint64(deal * stride + board_start)
                stop = np.uint64(deal * stride + cards_per_deal)
                key += key_sums[stop] - key_sums[start]
                suit_mask += mask_sums[stop] - mask_sums[start]
            deal_index = np.uint64(first_deal + deal)
            scores[0, seat, deal_index] = look_up_strength(first_table, key, suit_mask)
            if is_split:
                scores[1, seat, deal_index] = look_up_strength(second_table, key, suit_mask)


@avx512_kernel
def sample_single_lookup(
    scratch: LookupScratch, rules: Rules, sink: PotRecord, spec: DealSpec, task: SampleTask
) -> None:
    """Run `task` for a game of the shape `SINGLE_LOOKUP`."""
    sample_rows(_score_pass, rules, sink, spec, scratch, task)
