"""Classification of a hand on a board: its made class, such as top pair, its draws and its low.

The result is a *class mask*. Its lowest bits are one for each made class, in the game's order with
the best first, and the constants below are the other bits. `nut_classifier` adds the nut classes.

Each pair of hole cards has *flags*, which are memoized for each board. They are the class mask of
the made class and the draws, then a bit for each rank that would complete a straight, and then the
strength. A hand's classes follow from the union of its pairs' flags.

For a single hand, Python calls the helpers directly.
"""

from typing import NamedTuple

import numpy as np

from ..cards import ACE, get_rank, get_rank_mask, get_suit, has_bit
from . import native
from .native import count_bits, find_lowest_bit
from .pair_lookup import get_suit_ranks, sum_keys
from .records import Array2D, Array3D, Bytes, Ints
from .toolchain.decorators import helper, inlined

STRAIGHT_FLUSH, QUADS, FULL_HOUSE, FLUSH, STRAIGHT, SET, TRIPS, TWO_PAIR = range(8)
OVERPAIR, TOP_PAIR, HIGH_POCKET_PAIR, MIDDLE_PAIR, WEAK_PAIR, ACE_HIGH, NOTHING = range(8, 15)
FIRST_DRAW_BIT = 16
(
    FLUSH_DRAW,
    NUT_FLUSH_DRAW,
    BACKDOOR_FLUSH_DRAW,
    WRAP,
    OPEN_ENDED,
    DOUBLE_GUTSHOT,
    GUTSHOT,
    OVERCARDS,
    LOW,
    NUT_LOW,
    LOW_DRAW,
    NUT_LOW_DRAW,
    BOTTOM_PAIR,
    NUTS,
) = (1 << bit_index for bit_index in range(FIRST_DRAW_BIT, 30))

LOW_RANK_COUNT = 8
NO_LOW = 0xFF
STRENGTH_SHIFT = 40
_COMPLETING_RANKS_SHIFT = 24
_MIN_WRAP_OUTS = 9
_MAX_BOARD_SUBSETS = 10
_NOT_CACHED = -1
"""A board mask that no board has."""


class HitRules(NamedTuple):
    """The classifier's tables for one game."""

    table_id: int
    is_omaha: bool
    """Whether exactly two hole cards play."""
    made_order: Ints
    """The index of each made class in the game's order."""
    class_by_strength: Bytes
    """The made class of each strength from a straight up, and `NOTHING` for the others."""
    straights: Ints
    """The rank mask of each straight, in ascending order."""
    card_keys: Ints
    card_suit_masks: Ints
    deck_mask: int
    best_lows: Array3D[np.uint8]
    """The best low of five ranks and then of four, by the board's low ranks and by a hand's.

    Those are masks with the ace as the lowest bit, so the least is the best. It is empty in a game
    without a low.
    """


class BoardCache(NamedTuple):
    """Scratch memory for the current board."""

    subset_sums: Array2D[np.int64]
    """The key and the suit mask of each subset of the board that may play."""
    pair_flags: Array2D[np.int64]
    """For each pair of cards, the mask of its most recent board and its flags on that board."""


def create_board_cache() -> BoardCache:
    return BoardCache(
        np.zeros((_MAX_BOARD_SUBSETS, 2), np.int64), np.full((52 * 52, 2), _NOT_CACHED)
    )


class BoardFeatures(NamedTuple):
    """The features of a board. Each field for ranks is a rank mask, which is 0 for no rank."""

    card_mask: int
    suit_mask: int
    ranks: int
    paired_ranks: int
    """The ranks that occur exactly twice."""
    top_repeated_rank: int
    top_rank: int
    second_rank: int
    subset_count: int
    """The number of rows of `BoardCache.subset_sums` in use."""
    strength: int
    """A hand's category counts only if the hand's strength exceeds this."""


@inlined
def _isolate_highest_rank(ranks: int) -> int:
    """Return the rank mask `ranks` with only its highest bit set."""
    for shift in (1, 2, 4, 8):
        ranks |= ranks >> shift
    return ranks - (ranks >> 1)


@helper
def analyze_board(rules: HitRules, cache: BoardCache, card_mask: int) -> BoardFeatures:
    """Return the features of the board `card_mask`, and fill `cache.subset_sums`."""
    subset_size = 3 if rules.is_omaha else count_bits(card_mask)
    subset_count = 0
    subset = card_mask
    while subset:  # Submask enumeration.
        if count_bits(subset) == subset_size:
            sums = cache.subset_sums[subset_count]
            sums[0], sums[1] = sum_keys(rules.card_keys, rules.card_suit_masks, subset)
            subset_count += 1
        subset = (subset - 1) & card_mask

    key, suit_mask = sum_keys(rules.card_keys, rules.card_suit_masks, card_mask)
    ranks = pairs = trips = quads = 0  # The ranks that occur at least 1, 2, 3 and 4 times.
    for suit in range(4):
        suit_ranks = get_suit_ranks(suit_mask, suit)
        quads |= trips & suit_ranks
        trips |= pairs & suit_ranks
        pairs |= ranks & suit_ranks
        ranks |= suit_ranks

    strength = 0
    if not rules.is_omaha:
        if quads:  # A better kicker does not make the board's quads the hand's.
            strength = len(rules.class_by_strength)
        elif subset_size == 5:
            strength = native.look_up_strength(rules.table_id, key, suit_mask)
    top_rank = _isolate_highest_rank(ranks)
    return BoardFeatures(
        card_mask,
        suit_mask,
        ranks,
        pairs & ~trips,
        _isolate_highest_rank(pairs),
        top_rank,
        _isolate_highest_rank(ranks ^ top_rank),
        subset_count,
        strength,
    )


@inlined
def _classify_ranks(board: BoardFeatures, hole_ranks: int) -> int:
    """Return the made class, `SET` at best, of two hole cards with the rank mask `hole_ranks`."""
    matched_ranks = hole_ranks & board.ranks
    is_pocket_pair = count_bits(hole_ranks) == 1
    if is_pocket_pair and matched_ranks:
        return SET
    if matched_ranks & board.paired_ranks:
        return TRIPS
    # A board pair above the lower matched rank counterfeits that rank.
    if count_bits(matched_ranks) == 2 and matched_ranks & -matched_ranks >= board.top_repeated_rank:
        return TWO_PAIR
    if is_pocket_pair and hole_ranks > board.top_rank:
        return OVERPAIR
    if matched_ranks & board.top_rank:
        return TOP_PAIR
    if is_pocket_pair and 0 < board.second_rank < hole_ranks:
        return HIGH_POCKET_PAIR
    if matched_ranks & board.second_rank:
        return MIDDLE_PAIR
    if matched_ranks or is_pocket_pair:
        return WEAK_PAIR
    return ACE_HIGH if has_bit(hole_ranks, ACE) else NOTHING


@inlined
def _find_completing_ranks(rules: HitRules, board: BoardFeatures, hole_ranks: int) -> int:
    """Return the mask of the ranks that would give `hole_ranks` a straight."""
    completing_ranks = 0
    for straight in rules.straights:
        off_board_ranks = straight & ~board.ranks
        missing_rank = off_board_ranks & ~hole_ranks
        if count_bits(missing_rank) != 1:
            missing_rank = 0
        if rules.is_omaha:
            if count_bits(straight & hole_ranks) == 2:
                completing_ranks |= missing_rank
        elif missing_rank == off_board_ranks:
            # A straight on the board alone counterfeits any lower one.
            completing_ranks &= ~missing_rank
        else:
            completing_ranks |= missing_rank
    return completing_ranks


@inlined
def _classify_flush_draw(rules: HitRules, board: BoardFeatures, suit_mask: int, suit: int) -> int:
    """Return the mask of the draw classes in `suit` of two hole cards with `suit_mask`."""
    hole_ranks = get_suit_ranks(suit_mask, suit)
    board_ranks = get_suit_ranks(board.suit_mask, suit)
    if rules.is_omaha and count_bits(hole_ranks) != 2:
        return 0
    suited_count = count_bits(hole_ranks | board_ranks)
    if suited_count == 4:
        nut_rank = _isolate_highest_rank(native.ALL_RANKS & ~board_ranks)
        return FLUSH_DRAW | NUT_FLUSH_DRAW if hole_ranks & nut_rank else FLUSH_DRAW
    return BACKDOOR_FLUSH_DRAW if suited_count == count_bits(board.card_mask) == 3 else 0


@inlined
def _compute_pair_flags(
    rules: HitRules, cache: BoardCache, board: BoardFeatures, card: int, other_card: int
) -> int:
    key = rules.card_keys[card] + rules.card_keys[other_card]
    suit_mask = rules.card_suit_masks[card] + rules.card_suit_masks[other_card]
    strength = 0
    for subset_index in range(board.subset_count):
        sums = cache.subset_sums[subset_index]
        strength = max(
            strength, native.look_up_strength(rules.table_id, key + sums[0], suit_mask + sums[1])
        )
    strong_class = rules.class_by_strength[strength if strength > board.strength else 0]
    hole_ranks = 1 << get_rank(card) | 1 << get_rank(other_card)
    draws = _classify_flush_draw(rules, board, suit_mask, get_suit(card))
    draws |= _classify_flush_draw(rules, board, suit_mask, get_suit(other_card))
    if hole_ranks & -hole_ranks > board.top_rank:
        draws |= OVERCARDS
    return int(
        1 << rules.made_order[_classify_ranks(board, hole_ranks)]
        | 1 << rules.made_order[strong_class]
        | draws
        | _find_completing_ranks(rules, board, hole_ranks) << _COMPLETING_RANKS_SHIFT
        | np.int64(strength) << STRENGTH_SHIFT
    )


@inlined
def get_pair_flags(
    rules: HitRules, cache: BoardCache, board: BoardFeatures, card: int, other_card: int
) -> int:
    entry = cache.pair_flags[np.uint64(52 * card + other_card)]
    if entry[0] != board.card_mask:
        entry[0] = board.card_mask
        entry[1] = _compute_pair_flags(rules, cache, board, card, other_card)
    return int(entry[1])


@inlined
def classify_straight_draw(
    straights: Ints, has_wraps: bool, completing_ranks: int, seen_ranks: int, seen_cards: int
) -> int:
    """Return the mask of the draw classes of a hand that `completing_ranks` give a straight.

    `seen_ranks` and `seen_cards` are masks of the hand and the board together.
    """
    rank_count = out_count = 0
    remaining_ranks = completing_ranks
    while remaining_ranks:
        unseen_count = count_bits(get_rank_mask(find_lowest_bit(remaining_ranks)) & ~seen_cards)
        rank_count += 1 if unseen_count else 0
        out_count += unseen_count
        remaining_ranks &= remaining_ranks - 1
    if has_wraps and out_count >= _MIN_WRAP_OUTS:
        return WRAP
    if rank_count < 2:
        return GUTSHOT if rank_count else 0
    # A run is the four ranks that two consecutive straights share. A completing rank counts as
    # part of a run, because a wild card can substitute for it.
    run_ranks = seen_ranks | completing_ranks
    for index in range(1, len(straights)):
        run = straights[index - 1] & straights[index]
        ends = straights[index - 1] ^ straights[index]
        if run & run_ranks == run and ends & completing_ranks == ends:
            return OPEN_ENDED
    return OPEN_ENDED | DOUBLE_GUTSHOT


@inlined
def _extract_low_ranks(ranks: int) -> int:
    """Return the ranks from the ace to the eight in the mask `ranks`, with the ace lowest."""
    return (ranks << 1 | ranks >> ACE) & (1 << LOW_RANK_COUNT) - 1


@helper
def _classify_low(rules: HitRules, board: BoardFeatures, hole_ranks: int, seen_cards: int) -> int:
    """Return the mask of the low classes of a hand with `hole_ranks`."""
    board_ranks = _extract_low_ranks(board.ranks)
    hole_ranks = _extract_low_ranks(hole_ranks)
    is_made = rules.best_lows[0, board_ranks, hole_ranks] != NO_LOW
    lows = rules.best_lows[0 if is_made else 1, board_ranks]
    if not is_made and (lows[hole_ranks] == NO_LOW or count_bits(board.card_mask) == 5):
        return 0
    unseen_ranks = 0
    for rank in range(ACE + 1):
        if get_rank_mask(rank) & rules.deck_mask & ~seen_cards:
            unseen_ranks |= 1 << rank
    is_nut = lows[hole_ranks] <= lows[_extract_low_ranks(unseen_ranks)]
    if is_made:
        return LOW | NUT_LOW if is_nut else LOW
    return LOW_DRAW | NUT_LOW_DRAW if is_nut else LOW_DRAW


@inlined
def classify_hand(rules: HitRules, cache: BoardCache, board: BoardFeatures, hand: Bytes) -> int:
    """Return the class mask of `hand` on `board`, without the nut classes."""
    flags = 0
    seen_cards = board.card_mask
    hole_ranks = 0
    for index in range(len(hand)):
        card = int(np.int64(hand[index]))
        seen_cards |= 1 << card
        hole_ranks |= 1 << get_rank(card)
        for other_index in range(index):
            flags |= get_pair_flags(rules, cache, board, card, int(np.int64(hand[other_index])))
    made_index = find_lowest_bit(flags)
    class_mask = 1 << made_index
    # On a board of two ranks, the lowest is also the second.
    lowest_pair_index = WEAK_PAIR if count_bits(board.ranks) > 2 else MIDDLE_PAIR
    if made_index == lowest_pair_index and hole_ranks & board.ranks & -board.ranks:
        class_mask |= BOTTOM_PAIR
    if len(rules.best_lows):
        class_mask |= _classify_low(rules, board, hole_ranks, seen_cards)
    if count_bits(board.card_mask) == 5:
        return class_mask

    # A draw counts only if it would improve on the made class.
    if made_index > rules.made_order[FLUSH]:
        class_mask |= flags & (FLUSH_DRAW | NUT_FLUSH_DRAW | BACKDOOR_FLUSH_DRAW)
    if made_index > rules.made_order[STRAIGHT]:
        completing_ranks = flags >> _COMPLETING_RANKS_SHIFT & native.ALL_RANKS
        class_mask |= classify_straight_draw(
            rules.straights, rules.is_omaha, completing_ranks, board.ranks | hole_ranks, seen_cards
        )
    if made_index >= ACE_HIGH:
        class_mask |= flags & OVERCARDS
    return class_mask
