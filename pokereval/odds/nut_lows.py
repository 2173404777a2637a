"""The chances of making the nut low in Omaha, and of a board that allows a low."""

from itertools import combinations
from math import comb

import numpy as np

from ..cards import ACE, SUITLESS, get_rank, get_rank_mask, make_mask
from ..cards.combos import prepend_cards
from ..execution.runner import Runner
from ..hands.row_evaluator import evaluate_rows
from .card_classes import find_distinct_rows, list_rank_classes
from .chance import Chance
from .hand_state import HandState
from .strength_counts import list_hole_classes

_NINE = 7
_LOW_RANKS = (ACE, *range(_NINE))


def _count_boards(state: HandState, hand: bytes, deal_count: int) -> tuple[int, int]:
    """Count the deals of `deal_count` cards that give `hand` the nut low, and that allow a low."""
    unseen_mask = state.unseen_mask & ~make_mask(hand)
    cards, weights = list_rank_classes(deal_count, unseen_mask)
    # All high ranks are equivalent for a low, which leaves a few hundred distinct deals.
    ranks = np.sort(np.where(np.isin(get_rank(cards), _LOW_RANKS), get_rank(cards), _NINE))
    indices, inverse = find_distinct_rows(ranks, base=13)
    weights = np.bincount(inverse, weights)
    boards = prepend_cards(state.board_cards, cards[indices])
    is_rank_live = {}
    for rank in _LOW_RANKS:
        dealt_counts = (ranks[indices] == rank).sum(axis=1)
        is_rank_live[rank] = (unseen_mask & get_rank_mask(rank)).bit_count() > dealt_counts
    lows = evaluate_rows(state.evaluator, prepend_cards(hand, boards), len(hand))
    is_nut = lows > 0
    allows_low = np.zeros_like(is_nut)
    for first, second in combinations(_LOW_RANKS, 2):
        rows = prepend_cards(bytes([SUITLESS + first, SUITLESS + second]), boards)
        opponent_lows = evaluate_rows(state.evaluator, rows, 2)
        is_nut &= ~(is_rank_live[first] & is_rank_live[second] & (opponent_lows > lows))
        allows_low |= opponent_lows > 0
    return int(weights @ is_nut), int(weights @ allows_low)


def compute_nut_low_chances(state: HandState, street: int, runner: Runner) -> tuple[Chance, Chance]:
    """Return the chances of the nut low and of a possible low by `street`.

    `state` must have the evaluator of the low.
    """
    deal_count = street - state.current_street
    nut_count = 0
    possible_count = 0
    hole_classes = list(zip(*list_hole_classes(state, state.game.hand, by_suit=False)))
    for hand, weight in runner.iterate_items(hole_classes, "nut lows"):
        nut_boards, possible_boards = _count_boards(state, bytes(hand), deal_count)
        nut_count += int(weight) * nut_boards
        possible_count += int(weight) * possible_boards
    unseen_count = state.unseen_mask.bit_count()
    missing_count = state.game.hand - len(state.hole_cards)
    total = comb(unseen_count, missing_count) * comb(unseen_count - missing_count, deal_count)
    return Chance(nut_count, total), Chance(possible_count, total)
