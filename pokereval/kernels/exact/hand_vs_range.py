"""The exact equity of one two-card hand, the *hero*, against a range, from the flop on.

A deal is a *combo*, which is the opponent's two cards, and a *runout*, which is the board cards
still to come. Deals are not enumerated. Interchangeable cards are grouped into classes, and each
combo class is compared with the hero once for each class of runouts, weighted by their deals:

1. Suits are ignored, so a *card class* is a rank. Every deal is counted as if no flush existed.
2. Each suit in turn is the *flush suit*. A card is *suited* if it has that suit, and its card class
   is its rank, plus `SUITED` if it is suited. On each board with three or more suited cards, the
   *flush correction* subtracts the result of step 1 and adds the true one. A board has at most one
   such suit, so no deal is corrected twice.

A *combo class* is an unordered pair of card classes. Strengths come from `PairTables`, in which a
board selects a *row* and two hole cards select a *column*. The result is three sums of the range's
weight: over the deals in which the hero has *beaten* the opponent, has *tied*, and in *total*.
"""

import numpy as np

from ...cards import get_rank, get_rank_mask, get_suit, has_bit, make_card
from ...cards.combos import COMBO_COUNT
from ..accumulator import DEAL_COUNT, accumulate_heads_up
from ..native import count_bits
from ..pair_lookup import (
    CARD_CLASS_COUNT,
    PADDED_COMBO_CLASS_COUNT,
    SUITED,
    find_rank_row,
    get_suit_ranks,
    index_pair,
    scan_known_cards,
)
from ..pair_tables import (
    MULTISET_OFFSETS,
    NO_CARDS,
    NO_FLUSH,
    NO_SUIT,
    PAIR_COLUMN_COUNT,
    PairTables,
    index_unordered_pair,
)
from ..records import Array2D, Floats, Ints, Record, Shorts, declare_array
from ..toolchain.decorators import helper, inlined, scratch_kernel

RANDOM_HAND_WEIGHTS = np.zeros(0)
"""The weights that stand for a random opponent."""
# A runout is always two card classes. If fewer cards are to come, it is padded with these
# placeholder classes, which have one card each and add nothing to the board.
_FIRST_PLACEHOLDER = CARD_CLASS_COUNT
_SECOND_PLACEHOLDER = CARD_CLASS_COUNT + 1
_HAND_SIZE = 2
_FLUSH_SIZE = 5
_MIN_SUITED_ON_BOARD = _FLUSH_SIZE - _HAND_SIZE
"""The number of suited cards that a board needs for any flush to be possible."""
_RANK_TABLE, _SUIT_TABLE = range(2)
"""The rows of `HandVsRangeScratch.class_columns`, for the tables `by_ranks` and `by_suit`."""
_SEAT_COUNT = 2
_ACCUMULATOR_ROW_COUNT = _SEAT_COUNT + 1
"""An accumulator has a row for each seat, and then a row of totals."""


class HandVsRangeScratch(Record):
    """The weights of the opponent's range by class, and the list of classes being compared."""

    rank_weights: Floats = declare_array("f8", PAIR_COLUMN_COUNT)
    """By the `index_unordered_pair` of two ranks, the weight of all the combos with those ranks."""
    two_suited_weights: Floats = declare_array("f8", 4, PAIR_COLUMN_COUNT)
    """By suit and pair of ranks, the weight of the combo that has both cards in the suit."""
    one_suited_weights: Floats = declare_array("f8", 4, 13, 13)
    """The weight of the combos with one card in a suit: by suit, its rank, and the other rank."""
    unseen_counts: Ints = declare_array("i8", _SECOND_PLACEHOLDER + 1)
    """By card class, the number of cards that are not the hero's, on the board or dead."""
    # The remaining fields are parallel arrays, which list the combo classes of positive weight.
    class_weights: Floats = declare_array("f8", PADDED_COMBO_CLASS_COUNT)
    card_classes: Ints = declare_array("i8", _HAND_SIZE, PADDED_COMBO_CLASS_COUNT)
    """The card class of the first card, and then of the second."""
    class_columns: Shorts = declare_array("u2", 2, PADDED_COMBO_CLASS_COUNT)
    """The column in `by_ranks`, and then in `by_suit`."""
    class_strengths: Ints = declare_array("i8", PADDED_COMBO_CLASS_COUNT)
    """The strength on the current runout."""


@helper
def group_range(scratch: HandVsRangeScratch, weights: Floats, unseen_mask: int) -> int:
    """Fill `rank_weights`, `two_suited_weights` and `one_suited_weights` from `weights`.

    Return the number of combos that have a nonzero weight and both cards in `unseen_mask`.
    """
    one_suited = scratch.one_suited_weights
    for column in range(PAIR_COLUMN_COUNT):
        scratch.rank_weights[column] = 0.0
    for suit in range(4):
        for column in range(PAIR_COLUMN_COUNT):
            scratch.two_suited_weights[suit, column] = 0.0
        for rank in range(13):
            for other_rank in range(13):
                one_suited[suit, rank, other_rank] = 0.0
    combo_count = 0
    for high_card in range(52):
        if not has_bit(unseen_mask, high_card):
            continue
        # In colexicographic order, the combos with the same higher card are consecutive.
        weights_by_low_card = weights[high_card * (high_card - 1) // 2 :]
        for low_card in range(high_card):
            weight = weights_by_low_card[low_card]
            if weight == 0.0 or not has_bit(unseen_mask, low_card):
                continue
            combo_count += 1
            column = index_unordered_pair(get_rank(low_card), get_rank(high_card))
            scratch.rank_weights[column] += weight
            if get_suit(low_card) == get_suit(high_card):
                scratch.two_suited_weights[get_suit(low_card), column] += weight
            else:
                one_suited[get_suit(low_card), get_rank(low_card), get_rank(high_card)] += weight
                one_suited[get_suit(high_card), get_rank(high_card), get_rank(low_card)] += weight
    return combo_count


@helper
def _group_random_hands(
    scratch: HandVsRangeScratch, unseen_mask: int, board_suit_mask: int, pending_count: int
) -> int:
    """Fill the same arrays as `group_range` for a weight of 1 on every combo. Return their count.

    The weights follow from the counts of unseen cards. A suit is skipped if the board cannot allow
    a flush in it after `pending_count` more cards.
    """
    counts = scratch.unseen_counts
    for high_rank in range(13):
        counts[high_rank] = count_bits(unseen_mask & get_rank_mask(high_rank))
        for low_rank in range(high_rank):
            scratch.rank_weights[index_unordered_pair(low_rank, high_rank)] = (
                counts[low_rank] * counts[high_rank]
            )
        pocket_pair_count = counts[high_rank] * (counts[high_rank] - 1) // 2
        scratch.rank_weights[index_unordered_pair(high_rank, high_rank)] = pocket_pair_count
    for suit in range(4):
        if count_bits(get_suit_ranks(board_suit_mask, suit)) + pending_count < _MIN_SUITED_ON_BOARD:
            continue
        two_suited = scratch.two_suited_weights[suit]
        for rank in range(13):
            is_unseen = np.int64(has_bit(unseen_mask, make_card(rank, suit)))
            for other_rank in range(13):
                is_other_unseen = np.int64(has_bit(unseen_mask, make_card(other_rank, suit)))
                offsuit_count = counts[other_rank] - is_other_unseen
                scratch.one_suited_weights[suit, rank, other_rank] = is_unseen * offsuit_count
            for low_rank in range(rank):
                are_both_unseen = is_unseen & (unseen_mask >> make_card(low_rank, suit))
                two_suited[index_unordered_pair(low_rank, rank)] = are_both_unseen
            two_suited[index_unordered_pair(rank, rank)] = 0.0
    return count_bits(unseen_mask) * (count_bits(unseen_mask) - 1) // 2


@inlined
def _append_class(
    scratch: HandVsRangeScratch,
    count: int,
    weight: float,
    first_class: int,
    second_class: int,
    suit_column: int,
) -> int:
    """Append a combo class to the `count` that are listed, and return the new count.

    The class has the two given card classes, and the column `suit_column` in `by_suit`. To avoid a
    branch, it is always written, but is counted only if `weight` is positive.
    """
    first_rank = first_class % SUITED
    second_rank = second_class % SUITED
    index = np.uint64(count)
    scratch.class_weights[index] = weight
    scratch.card_classes[0, index] = first_class
    scratch.card_classes[1, index] = second_class
    scratch.class_columns[_RANK_TABLE, index] = index_unordered_pair(
        min(first_rank, second_rank), max(first_rank, second_rank)
    )
    scratch.class_columns[_SUIT_TABLE, index] = suit_column
    return count + (weight > 0.0)


@inlined
def _list_rank_classes(scratch: HandVsRangeScratch, unseen_mask: int) -> int:
    """List the combo classes and fill `unseen_counts`, ignoring suits. Return the class count."""
    count = 0
    for high_rank in range(13):
        scratch.unseen_counts[high_rank] = count_bits(unseen_mask & get_rank_mask(high_rank))
        scratch.unseen_counts[SUITED + high_rank] = 0
        for low_rank in range(high_rank + 1):
            weight = scratch.rank_weights[index_unordered_pair(low_rank, high_rank)]
            count = _append_class(scratch, count, weight, low_rank, high_rank, NO_CARDS)
    return count


@inlined
def _list_suit_classes(
    scratch: HandVsRangeScratch, unseen_mask: int, suit: int, min_hole_suited: int
) -> tuple[int, int, int]:
    """List the combo classes with at least `min_hole_suited` cards of `suit`, most suited first.

    Return the index at which each group of the list ends: the classes with two suited cards, those
    with one, and those with none. Also fill `unseen_counts` for the card classes of `suit`.
    """
    two_suited = scratch.two_suited_weights[suit]
    one_suited = scratch.one_suited_weights[suit]
    count = 0
    for high_rank in range(13):
        is_unseen = has_bit(unseen_mask, make_card(high_rank, suit))
        scratch.unseen_counts[SUITED + high_rank] = is_unseen
        scratch.unseen_counts[high_rank] = (
            count_bits(unseen_mask & get_rank_mask(high_rank)) - is_unseen
        )
        for low_rank in range(high_rank):
            column = index_unordered_pair(low_rank, high_rank)
            weight = two_suited[column]
            count = _append_class(
                scratch, count, weight, SUITED + low_rank, SUITED + high_rank, column
            )
    two_suited_end = count
    if min_hole_suited <= 1:
        for rank in range(13):
            # In `by_suit`, a single suited card has the column of a pair of its rank.
            column = index_unordered_pair(rank, rank)
            for other_rank in range(13):
                weight = one_suited[rank, other_rank]
                count = _append_class(scratch, count, weight, SUITED + rank, other_rank, column)
    one_suited_end = count
    if min_hole_suited == 0:
        for high_rank in range(13):
            for low_rank in range(high_rank + 1):
                column = index_unordered_pair(low_rank, high_rank)
                suited_weight = (
                    two_suited[column]
                    + one_suited[low_rank, high_rank]
                    + (one_suited[high_rank, low_rank] if low_rank < high_rank else 0)
                )
                weight = scratch.rank_weights[column] - suited_weight
                count = _append_class(scratch, count, weight, low_rank, high_rank, NO_CARDS)
    return two_suited_end, one_suited_end, count


@helper
def _compare_on_runout(
    tables: PairTables,
    scratch: HandVsRangeScratch,
    class_count: int,
    runout: tuple[int, int],
    rank_row: int,
    suit_row: int,
    hero_strength: int,
) -> tuple[float, float, float]:
    """Return the beaten, tied and total weight of the first `class_count` listed classes.

    `runout` has the card classes of the turn and the river. The weight of each combo class is
    multiplied by the number of such runouts that share no card with it. `rank_row` and `suit_row`
    are the table rows of the complete board; a `suit_row` of `NO_FLUSH` ignores flushes.
    """
    rank_strengths = tables.by_ranks[0, rank_row]
    flush_strengths = tables.by_suit[suit_row]
    for i in range(class_count):
        scratch.class_strengths[i] = max(
            rank_strengths[scratch.class_columns[_RANK_TABLE, i]],
            flush_strengths[scratch.class_columns[_SUIT_TABLE, i]],
        )
    turn, river = runout
    first_classes = scratch.card_classes[0]
    second_classes = scratch.card_classes[1]
    turn_count = scratch.unseen_counts[turn]
    # A comparison counts as 0 or 1, and removes a card that the turn or the opponent has taken.
    river_count = scratch.unseen_counts[river] - (turn == river)
    beaten = tied = total = 0.0
    for i in range(class_count):
        runout_count = turn_count - (first_classes[i] == turn) - (second_classes[i] == turn)
        runout_count *= river_count - (first_classes[i] == river) - (second_classes[i] == river)
        weight = scratch.class_weights[i] * runout_count
        beaten += weight if scratch.class_strengths[i] < hero_strength else 0.0
        tied += weight if scratch.class_strengths[i] == hero_strength else 0.0
        total += weight
    # Two cards of the same class were counted in both orders.
    order_count = 2.0 if turn == river else 1.0
    return beaten / order_count, tied / order_count, total / order_count


@helper
def compare_with_range(
    tables: PairTables,
    scratch: HandVsRangeScratch,
    hero_pair: int,
    board_key: int,
    board_suit_mask: int,
    pending_count: int,
    unseen_mask: int,
) -> tuple[float, float, float]:
    """Return the beaten, tied and total weight of all deals for one hand of the hero.

    `hero_pair` is the hand's `index_pair`. `board_key` and `board_suit_mask` are the evaluator's
    sums over the known board cards, and `pending_count` more are to come. The range must already be
    grouped in `scratch`. The iteration for `NO_SUIT` is step 1 of the module's method, and each of
    the others is step 2 for one suit.
    """
    beaten = tied = total = 0.0
    unseen_counts = scratch.unseen_counts
    unseen_counts[_FIRST_PLACEHOLDER] = unseen_counts[_SECOND_PLACEHOLDER] = 1
    rank_keys = tables.multiset_key[MULTISET_OFFSETS[1] :]  # The key of each single rank.
    rank_column = tables.column[NO_SUIT, hero_pair]
    turn_start = 0 if pending_count else _FIRST_PLACEHOLDER
    turn_stop = CARD_CLASS_COUNT if pending_count else _FIRST_PLACEHOLDER + 1
    for suit in (NO_SUIT, 0, 1, 2, 3):
        known_suited_ranks = 0 if suit == NO_SUIT else get_suit_ranks(board_suit_mask, suit)
        max_board_suited = count_bits(known_suited_ranks) + pending_count
        suit_column = tables.column[suit, hero_pair]
        if suit == NO_SUIT:
            two_suited_end = one_suited_end = class_count = _list_rank_classes(scratch, unseen_mask)
        elif max_board_suited >= _MIN_SUITED_ON_BOARD:
            first_card = hero_pair // 52
            second_card = hero_pair % 52
            hero_suited = (get_suit(first_card) == suit) + (get_suit(second_card) == suit)
            # If the hero cannot make a flush, only the opponents who can need a correction.
            can_hero_make_flush = max_board_suited + hero_suited >= _FLUSH_SIZE
            min_hole_suited = 0 if can_hero_make_flush else _FLUSH_SIZE - max_board_suited
            two_suited_end, one_suited_end, class_count = _list_suit_classes(
                scratch, unseen_mask, suit, min_hole_suited
            )
        else:
            continue
        for turn in range(turn_start, turn_stop):
            if not unseen_counts[turn]:
                continue
            # A runout is unordered, so the river's class is never below the turn's.
            river_start = turn if pending_count == 2 else _SECOND_PLACEHOLDER
            river_stop = CARD_CLASS_COUNT if pending_count == 2 else _SECOND_PLACEHOLDER + 1
            for river in range(river_start, river_stop):
                runout = (turn, river)
                key = board_key
                suited_ranks = known_suited_ranks
                for card_class in runout:
                    is_pending = card_class < CARD_CLASS_COUNT
                    key += rank_keys[card_class % SUITED] if is_pending else 0
                    is_suited = is_pending and card_class >= SUITED
                    suited_ranks |= 1 << (card_class - SUITED) if is_suited else 0
                suited_count = count_bits(suited_ranks)
                has_no_river_card = unseen_counts[river] <= (turn == river)
                if has_no_river_card or (suit != NO_SUIT and suited_count < _MIN_SUITED_ON_BOARD):
                    continue
                rank_row = find_rank_row(tables, key)
                hero_rank_strength = int(np.int64(tables.by_ranks[0, rank_row, rank_column]))
                if suit == NO_SUIT:
                    rank_beaten, rank_tied, rank_total = _compare_on_runout(
                        tables,
                        scratch,
                        class_count,
                        runout,
                        rank_row,
                        NO_FLUSH,
                        hero_rank_strength,
                    )
                    beaten += rank_beaten
                    tied += rank_tied
                    total += rank_total
                    continue
                suit_row = int(np.int64(tables.suit_row[suited_ranks]))
                hero_flush_strength = int(np.int64(tables.by_suit[suit_row, suit_column]))
                hero_strength = max(hero_rank_strength, hero_flush_strength)
                # The opponents who can have a flush lead the list. A hero's flush affects them all.
                needs_two_suited = suited_count == _MIN_SUITED_ON_BOARD
                affected_count = two_suited_end if needs_two_suited else one_suited_end
                if hero_strength > hero_rank_strength:
                    affected_count = class_count
                rank_beaten, rank_tied, _ = _compare_on_runout(
                    tables, scratch, affected_count, runout, rank_row, NO_FLUSH, hero_rank_strength
                )
                true_beaten, true_tied, _ = _compare_on_runout(
                    tables, scratch, affected_count, runout, rank_row, suit_row, hero_strength
                )
                beaten += true_beaten - rank_beaten
                tied += true_tied - rank_tied
    return beaten, tied, total


@scratch_kernel
def compare_hands_with_range(
    scratch: HandVsRangeScratch,
    tables: PairTables,
    rows: bytes,
    board_count: int,
    weights: Floats,
    deck_mask: int,
    seat: int,
    accumulators: Array2D[np.float64],
) -> None:
    """Add the outcomes of each hand in `rows` against the opponent's range to `accumulators`.

    `rows` is a flattened array of cards. A row has the hero's hand, `board_count` board cards, and
    any dead cards. The hero is in `seat`, which is 0 or 1. `weights` has the opponent's weight for
    each combo, or is `RANDOM_HAND_WEIGHTS`. It may also have such weights for each row,
    concatenated. `accumulators` has one for each row, concatenated.
    """
    row_count = len(accumulators) // _ACCUMULATOR_ROW_COUNT
    width = len(rows) // row_count
    weight_stride = COMBO_COUNT if len(weights) > COMBO_COUNT else 0
    for row in range(row_count):
        cards = rows[row * width : (row + 1) * width]
        unseen_mask, key, suit_mask, pending_count = scan_known_cards(
            tables, cards, _HAND_SIZE, board_count, deck_mask
        )
        if len(weights):
            deal_count = group_range(scratch, weights[row * weight_stride :], unseen_mask)
        else:
            deal_count = _group_random_hands(scratch, unseen_mask, suit_mask, pending_count)
        # Multiply the number of combos by that of the runouts, which is a binomial coefficient.
        for i in range(pending_count):
            deal_count = deal_count * (count_bits(unseen_mask) - _HAND_SIZE - i) // (i + 1)
        hero_pair = int(np.int64(index_pair(cards[0], cards[1])))
        beaten, tied, total = compare_with_range(
            tables, scratch, hero_pair, key, suit_mask, pending_count, unseen_mask
        )
        start = _ACCUMULATOR_ROW_COUNT * row
        accumulate_heads_up(accumulators[start:], seat, beaten, tied, total)
        accumulators[start + _SEAT_COUNT, DEAL_COUNT] = deal_count
