"""Every combo against random hands on a five-card board, by a sweep over combo classes.

Against a random hand, the cards of one rank are interchangeable, except for the one in the
board's flush suit. So one card represents each card class, and the sweep runs over pairs of those:
91 combo classes if no flush is possible, and otherwise 351, in place of 1,326 combos.

A *card class* is a rank, plus `SUITED` in the flush suit, and a *combo class* is an unordered pair
of card classes. `sweep` defines strength ranks and outcome weights.
"""

import numpy as np

from ...cards import FULL_DECK, get_rank, get_rank_mask, get_suit, has_bit, make_card
from ...cards.combos import COMBO_COUNT, list_all_hands, list_all_masks, list_combinations
from ..native import count_bits
from ..pair_lookup import CARD_CLASS_COUNT, PADDED_COMBO_CLASS_COUNT, SUITED, look_up_board
from ..pair_tables import NO_FLUSH, NO_SUIT, PairTables, index_unordered_pair
from ..records import Bytes, Floats, Ints, Shorts, declare_array
from ..toolchain.decorators import helper, scratch_kernel
from .sweep import (
    ANY_CARD,
    BEATEN,
    PADDED_CARD_COUNT,
    PADDED_COMBO_COUNT,
    TIED,
    Hands,
    SweepScratch,
    clear_rows,
    compute_outcome_weights,
    rank_hands,
)

_COMBO_CLASSES = list_combinations(CARD_CLASS_COUNT, 2, repeats=True)
_COMBO_MASKS = list_all_masks(2)
_RANK_PAIR_COUNT = 91
"""The number of combo classes if no flush is possible. They are the first of `_COMBO_CLASSES`."""


def _list_representatives(flush_suit: int) -> Bytes:
    """Return two cards for each combo class. The next suit represents the three other suits."""
    suits = np.where(_COMBO_CLASSES >= SUITED, flush_suit, (flush_suit + 1) % 4)
    return make_card(_COMBO_CLASSES % SUITED, suits).astype(np.uint8)


def _classify_combos(flush_suit: int) -> Shorts:
    """Return the index of each combo's class."""
    combos = list_all_hands(2)
    card_classes = np.sort(get_rank(combos) + SUITED * (get_suit(combos) == flush_suit))
    return np.asarray(index_unordered_pair(*card_classes.T), np.uint16)


_REPRESENTATIVES = np.array([_list_representatives(suit) for suit in range(4)])
_CLASS_BY_COMBO = np.array([_classify_combos(suit) for suit in range(NO_SUIT + 1)])


class ComboEquityScratch(SweepScratch):
    """The equities on one board, by combo class and by combo."""

    multiplicities: Floats = declare_array("f8", PADDED_CARD_COUNT)
    """By card, the number of unseen cards that it represents. The padding stays 0."""
    pair_ranks: Floats = declare_array("f8", 52, PADDED_CARD_COUNT)
    """By two representative cards, their strength rank."""
    unit_weights: Floats = declare_array("f8", PADDED_COMBO_CLASS_COUNT)
    """A 1 for each class: the weight of the hero's own combo, for inclusion-exclusion."""
    class_equities: Floats = declare_array("f8", PADDED_COMBO_CLASS_COUNT)
    equities: Floats = declare_array("f8", PADDED_COMBO_COUNT)
    """By combo, its equity on this board."""
    total_weights: Floats = declare_array("f8", PADDED_COMBO_COUNT)
    """By combo, the opposing weight that it does not block."""


@helper
def _sweep_classes(
    tables: PairTables, scratch: ComboEquityScratch, board_mask: int, unseen_mask: int
) -> tuple[int, int]:
    """Write each combo class's `outcome_weights`. Return the flush suit and the class count."""
    _, suit, suit_row = look_up_board(tables, board_mask)
    allows_flush = suit_row != NO_FLUSH
    multiplicities = scratch.multiplicities
    for rank in range(13):
        suited_count = allows_flush & has_bit(unseen_mask, make_card(rank, suit))
        offsuit_count = count_bits(unseen_mask & get_rank_mask(rank)) - suited_count
        multiplicities[make_card(rank, suit)] = suited_count
        multiplicities[make_card(rank, (suit + 1) % 4)] = offsuit_count
        multiplicities[make_card(rank, (suit + 2) % 4)] = 0
        multiplicities[make_card(rank, (suit + 3) % 4)] = 0
    class_count = len(_COMBO_CLASSES) if allows_flush else _RANK_PAIR_COUNT
    cards = _REPRESENTATIVES[suit, :class_count]
    blocked_mask = 0  # A representative on the board still stands for the others of its class.
    max_rank = rank_hands(tables, scratch, board_mask, blocked_mask, cards)
    sums = scratch.prefix_sums
    clear_rows(sums, max_rank + 1)
    for i in range(class_count):
        weights_by_card = sums[scratch.strength_ranks[i]]
        first = cards[i, 0]
        second = cards[i, 1]
        # A class of two equal cards has n * (n - 1) / 2 combos.
        is_pair = first == second
        partner_count = (multiplicities[second] - 1) / 2 if is_pair else multiplicities[second]
        weights_by_card[first] += partner_count
        weights_by_card[second] += partner_count if is_pair else multiplicities[first]
        weights_by_card[ANY_CARD] += multiplicities[first] * partner_count
        scratch.unit_weights[i] = 1.0
    for strength_rank in range(max_rank):
        for card in range(PADDED_CARD_COUNT):
            sums[strength_rank + 1, card] += sums[strength_rank, card]
    hands = Hands(cards, hero_count=class_count, opponent_start=0)
    compute_outcome_weights(scratch, max_rank, hands, scratch.unit_weights[:])
    return suit, class_count


@helper
def _expand_classes(
    scratch: ComboEquityScratch, suit: int, class_count: int, unseen_mask: int, total_weight: float
) -> None:
    """Give each combo its class's equity and `total_weight`, or 0 for both if it is blocked."""
    equities = scratch.equities
    class_indices = _CLASS_BY_COMBO[NO_SUIT if class_count == _RANK_PAIR_COUNT else suit]
    for i in range(COMBO_COUNT):
        equities[i] = scratch.class_equities[class_indices[i]]
    for i in range(COMBO_COUNT):
        is_live = (_COMBO_MASKS[i] & ~unseen_mask) == 0
        # Selecting both values before either store is measurably faster.
        equity = equities[i] if is_live else 0.0
        weight = total_weight if is_live else 0.0
        equities[i] = equity
        scratch.total_weights[i] = weight


@helper
def compute_equities_against_random(
    tables: PairTables, scratch: ComboEquityScratch, board_mask: int, deck_mask: int
) -> None:
    """Write each combo's `equities` and `total_weights` against one random hand."""
    unseen_mask = deck_mask & ~board_mask
    suit, class_count = _sweep_classes(tables, scratch, board_mask, unseen_mask)
    # This is the number of combos among the unseen cards, without the hero's two.
    opposing_combo_count = (count_bits(unseen_mask) - 2) * (count_bits(unseen_mask) - 3) / 2
    outcomes = scratch.outcome_weights
    for i in range(class_count):
        scratch.class_equities[i] = (
            outcomes[BEATEN, i] + outcomes[TIED, i] / 2
        ) / opposing_combo_count
    _expand_classes(scratch, suit, class_count, unseen_mask, opposing_combo_count)


@helper
def _count_pots_against_two(scratch: ComboEquityScratch, cards: Bytes, class_index: int) -> float:
    """Return the pots that a combo class wins, summed over the ordered pairs of opposing hands.

    If w hands are weaker and n are not stronger, the pairs give (w * w + w * n + n * n) / 3 pots.
    Inclusion-exclusion subtracts the pairs that share a card, and adds back those that share both.
    """
    hero_rank = scratch.strength_ranks[class_index]
    first = cards[class_index, 0]
    second = cards[class_index, 1]
    weaker_by_card = scratch.prefix_sums[hero_rank - 1]
    not_stronger_by_card = scratch.prefix_sums[hero_rank]
    ranks_with_first = scratch.pair_ranks[first]
    ranks_with_second = scratch.pair_ranks[second]
    collisions = 0.0
    for card in range(PADDED_CARD_COUNT):
        first_rank = ranks_with_first[card]
        second_rank = ranks_with_second[card]
        weaker = weaker_by_card[card] - (first_rank < hero_rank) - (second_rank < hero_rank)
        not_stronger = (
            not_stronger_by_card[card] - (first_rank <= hero_rank) - (second_rank <= hero_rank)
        )
        multiplicity = scratch.multiplicities[card] - (card == first) - (card == second)
        collisions += multiplicity * (
            weaker * weaker + weaker * not_stronger + not_stronger * not_stronger
        )
    weaker = scratch.outcome_weights[BEATEN, class_index]
    not_stronger = weaker + scratch.outcome_weights[TIED, class_index]
    all_pairs = weaker * weaker + weaker * not_stronger + not_stronger * not_stronger
    return float(all_pairs - collisions + 2 * weaker + not_stronger) / 3


@scratch_kernel
def sum_against_two(
    scratch: ComboEquityScratch,
    tables: PairTables,
    board_masks: Ints,
    multiplicities: Ints,
    pots: Floats,
) -> None:
    """Add to `pots` what each combo wins against two random hands, on each of `board_masks`."""
    previous_rows = (-1, 0, 0)
    suit = class_count = 0
    for board_index, board_mask in enumerate(board_masks):
        unseen_mask = FULL_DECK & ~board_mask
        rank_row, flush_suit, suit_row = look_up_board(tables, board_mask)
        rows = (rank_row, flush_suit, int(np.int64(suit_row)))
        # Consecutive boards often differ only in suits that make no flush.
        if rows != previous_rows:
            previous_rows = rows
            suit, class_count = _sweep_classes(tables, scratch, board_mask, unseen_mask)
            cards = _REPRESENTATIVES[suit, :class_count]
            for i in range(class_count):
                scratch.pair_ranks[cards[i, 0], cards[i, 1]] = scratch.strength_ranks[i]
                scratch.pair_ranks[cards[i, 1], cards[i, 0]] = scratch.strength_ranks[i]
            for i in range(class_count):
                scratch.class_equities[i] = _count_pots_against_two(scratch, cards, i)
        _expand_classes(scratch, suit, class_count, unseen_mask, 1.0)
        for i in range(COMBO_COUNT):
            pots[i] += multiplicities[board_index] * scratch.equities[i]
