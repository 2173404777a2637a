"""Exact counts of the deals in which one hand ends with each strength.

A *use* is a number of hole cards and a group of board positions that form a hand. With one use,
the counts come from equivalence classes of cards, by one of three methods:

- If any cards may play, the missing hole cards and board cards are classed together.
- Otherwise, on a five-card board, a kernel scores each class of hole cards with the pair tables.
- Otherwise the classes of board cards are listed for each class of hole cards.

With several uses, every deal is enumerated. Each method has an estimate of its time, from which the
caller decides whether to sample instead.
"""

__lazy_modules__ = ["pokereval.kernels.general_game"]

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from math import comb, factorial, inf, prod

import numpy as np

from .. import costs
from ..cards import SUITLESS, UNKNOWN, UNKNOWN_BYTE, get_suit, has_bit, make_mask, unpack_cards
from ..cards.combos import Array, append_cards, prepend_cards
from ..cards.suits import find_suit_orbits
from ..deals.candidates import list_live_hands
from ..deals.deal_spec import pack_deal
from ..deals.request import Request
from ..deals.seats import Hand
from ..equities.exact.enumeration import DealEnumeration, estimate_board_count_seconds
from ..errors import PokerError
from ..execution.job import SliceJob
from ..execution.runner import Runner
from ..games import Use
from ..games.shapes import supports_pair_tables
from ..hands.evaluator import HandEvaluator
from ..hands.row_evaluator import evaluate_rows
from ..kernels.accumulator import Accumulator
from ..kernels.deal_spec import BOARD_OFFSET, DealSpec
from ..kernels.exact.board_classes import count_boards
from ..kernels.general_game import enumerate_holdings
from ..kernels.native import serialize_plan
from ..kernels.pair_tables import build_pair_tables
from ..kernels.sinks import STRENGTH_COUNTS
from .card_classes import (
    MAX_HANDS,
    CardClasses,
    list_flush_classes,
    list_rank_classes,
    list_suit_classes,
    needs_every_suit,
)
from .hand_state import HandState

_UNREACHABLE_DEFICIT = 99
"""A number of cards that no deal reaches, for a suit that cannot affect the strength."""


def _generate_wild_draws(
    evaluator: HandEvaluator, draw_count: int, unseen_mask: int
) -> Iterator[tuple[bytes, int]]:
    """Yield each class of wild cards and bugs among `draw_count` cards, and its multiplicity."""
    wilds = unpack_cards(unseen_mask & evaluator.wilds.wild_mask)
    bugs = unpack_cards(unseen_mask & evaluator.wilds.bug_mask)
    for wild_count, bug_count in product(range(len(wilds) + 1), range(len(bugs) + 1)):
        if wild_count + bug_count <= draw_count:
            multiplicity = comb(len(wilds), wild_count) * comb(len(bugs), bug_count)
            yield wilds[:wild_count] + bugs[:bug_count], multiplicity


def _count_flush_deficits(evaluator: HandEvaluator, hand: bytes, board: bytes) -> list[int]:
    """Return, for each suit, how many more of its cards would make it affect the strength."""
    ranking = evaluator.ranking
    if not ranking.has_flushes:
        return [0 if ranking.is_badugi else _UNREACHABLE_DEFICIT] * 4

    def count_suited(cards: bytes, suit: int) -> int:
        return sum(has_bit(evaluator.wild_mask, card) or get_suit(card) == suit for card in cards)

    played_count = evaluator.uses[0].hole_count
    if played_count is None:
        return [ranking.size - count_suited(hand + board, suit) for suit in range(4)]
    return [
        ranking.size - played_count - count_suited(board, suit)
        if count_suited(hand, suit) >= played_count
        else _UNREACHABLE_DEFICIT
        for suit in range(4)
    ]


def _count_draws(
    evaluator: HandEvaluator, hand: bytes, board: bytes, draw_count: int, unseen_mask: int
) -> Array:
    """Return the counts by strength when `draw_count` more cards join `board`, for one use."""
    natural_mask = ~evaluator.wild_mask
    fixed_masks = [make_mask(hand) & natural_mask, make_mask(board) & natural_mask]
    counts = np.zeros(evaluator.ranking.max_strength + 1, np.int64)
    for wilds, multiplicity in _generate_wild_draws(evaluator, draw_count, unseen_mask):
        deficits = _count_flush_deficits(evaluator, hand, board + wilds)
        for cards, weights in list_flush_classes(
            draw_count - len(wilds), unseen_mask & natural_mask, deficits, fixed_masks
        ):
            rows = prepend_cards(hand + board + wilds, cards)
            np.add.at(counts, evaluate_rows(evaluator, rows, len(hand)), multiplicity * weights)
    return counts


def list_hole_classes(state: HandState, hole_count: int, by_suit: bool) -> CardClasses:
    """Return the classes of the hands of `hole_count` cards that contain the known cards.

    The classes are suit orbits if `by_suit` or if any card is wild, and otherwise rank multisets.
    """
    missing_count = hole_count - len(state.hole_cards)
    wilds = state.evaluator.wilds
    if by_suit or any(wilds):
        fixed_masks = [make_mask(state.hole_cards), make_mask(state.board), wilds.wild_mask]
        cards, weights = list_suit_classes(missing_count, state.unseen_mask, fixed_masks)
    else:
        cards, weights = list_rank_classes(missing_count, state.unseen_mask)
    return CardClasses(prepend_cards(state.hole_cards, cards), weights)


def _apply_qualifier(accumulator: Accumulator, evaluator: HandEvaluator) -> Array:
    """Return the counts by strength, with those that do not qualify moved to strength 0."""
    counts: Array = accumulator.score_counts[: evaluator.ranking.max_strength + 1]
    unqualified_counts = counts[1 : evaluator.min_strength]
    counts[0] += unqualified_counts.sum()
    unqualified_counts[:] = 0
    return counts


def _can_use_pair_tables(state: HandState, hole_count: int) -> bool:
    evaluator = state.evaluator
    return (
        len(evaluator.uses) == 1
        and len(state.board) == 5
        and not any(evaluator.wilds)
        and supports_pair_tables((evaluator.ranking,), evaluator.uses[0].hole_count, hole_count)
    )


def _estimate_pair_table_seconds(state: HandState, hole_count: int, hand_count: float) -> float:
    return hand_count * estimate_board_count_seconds(1, hole_count, 1, state.board.count(UNKNOWN))


def _accumulate_boards(state: HandState, hands: Array, weights: Array) -> Accumulator:
    """Return the strength counts of the weighted `hands`, over every completion of the board."""
    evaluator = state.evaluator
    deals = append_cards(hands, state.board + state.dead).tobytes()
    tables = build_pair_tables((evaluator.ranking,), evaluator.uses[0].hole_count, hands.shape[1])
    accumulator = STRENGTH_COUNTS.create_accumulator(1)
    count_boards(
        tables,
        STRENGTH_COUNTS.record,
        deals,
        weights.astype(float),
        evaluator.deck_mask,
        1,
        accumulator.values,
    )
    return accumulator


def _count_with_pair_tables(
    state: HandState, hands: Array, weights: Array, runner: Runner
) -> Array:
    """Return the weighted counts by strength of `hands`, from classes of five-card boards."""
    seconds = _estimate_pair_table_seconds(state, hands.shape[1], len(hands))
    job = SliceJob(partial(_accumulate_boards, state), (hands, weights), seconds)
    return _apply_qualifier(job.run(runner), state.evaluator)


@dataclass(eq=False)
class _LayoutEnumeration(DealEnumeration):
    """Enumerates the missing hole cards and the face-down board positions that are in any use.

    It scores them with `evaluator` alone, which is faster than the general scorer.
    """

    evaluator: HandEvaluator

    @cached_property
    def index_groups(self) -> list[list[int]]:
        request = self.request
        hole_indices = [index for index, card in enumerate(request.hole_cards) if card == UNKNOWN]
        # Positions that are in the same uses are interchangeable.
        indices_by_uses: dict[tuple[bool, ...], list[int]] = {}
        for position, card in enumerate(request.board):
            is_in_use = tuple(position in use.positions for use in self.evaluator.uses)
            if card == UNKNOWN and any(is_in_use):
                indices_by_uses.setdefault(is_in_use, []).append(BOARD_OFFSET + position)
        return [hole_indices, *indices_by_uses.values()]

    @property
    def seconds_per_deal(self) -> float:
        lookup_count = 0
        for played_count, positions in self.evaluator.uses:
            if played_count is None:
                lookup_count += costs.LOOKUPS_PER_USE_OVERHEAD
            else:
                hole_subset_count = comb(len(self.request.hole_cards), played_count)
                played_board_count = self.evaluator.ranking.size - played_count
                lookup_count += hole_subset_count * comb(len(positions), played_board_count)
        return (costs.LAYOUT_DEAL_NS + costs.LOOKUP_NS * lookup_count) * costs.NANOSECOND

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        deal_spec = DealSpec.create(
            layout={
                "hand_size": len(request.hole_cards),
                "unknown_count": len(self.unknown_indices),
                "unknown_indices": self.unknown_indices,
                "cards": pack_deal([request.hole_cards], request.board),
            }
        )
        accumulator = self.sink.create_accumulator(1)
        plan = serialize_plan(self.evaluator.plan)
        candidates, weights = self.candidates
        enumerate_holdings(
            plan, self.sink.record, deal_spec, candidates, weights, start, stop, accumulator.values
        )
        return accumulator


def _create_layout_job(state: HandState, hole_count: int) -> _LayoutEnumeration:
    cards = state.hole_cards.ljust(hole_count, UNKNOWN_BYTE)
    request = Request(state.game, (Hand(cards),), state.board, state.dead, cards, state.unseen_mask)
    return _LayoutEnumeration(request, STRENGTH_COUNTS, state.evaluator)


def _depends_on_suits(evaluator: HandEvaluator) -> bool:
    return evaluator.ranking.has_flushes or evaluator.ranking.is_badugi


def _estimate_suit_classes(state: HandState, card_count: int) -> tuple[float, float]:
    """Return the time to list the suit orbits of `card_count` unseen cards, and their number."""
    hand_count = comb(state.unseen_mask.bit_count(), card_count)
    orbits = find_suit_orbits(
        [state.unseen_mask, make_mask(state.hole_cards), make_mask(state.board)]
    )
    class_count = hand_count / prod(factorial(len(suits)) for suits in orbits)
    if hand_count > MAX_HANDS:
        return inf, class_count
    return class_count * card_count * costs.SUIT_CLASS_CARD_SECONDS, class_count


def _count_rank_multisets(card_count: int) -> int:
    return comb(12 + card_count, card_count)


def _estimate_one_use_seconds(state: HandState, hole_count: int) -> float:
    """Return the time that `_count_one_use` takes."""
    evaluator = state.evaluator
    played_count = evaluator.uses[0].hole_count
    pending_count = state.board.count(UNKNOWN)
    missing_count = hole_count - len(state.hole_cards)
    if played_count is None:
        seconds = costs.POOL_SETUP_SECONDS
        card_count = hole_count + len(state.board)
        lookup_count = comb(card_count, min(evaluator.ranking.cards_per_lookup, card_count))
        draw_count = missing_count + pending_count
        for wilds, _ in _generate_wild_draws(evaluator, draw_count, state.unseen_mask):
            natural_count = draw_count - len(wilds)
            deficits = _count_flush_deficits(evaluator, state.hole_cards, state.board_cards + wilds)
            if needs_every_suit(natural_count, deficits):
                listing_seconds, class_count = _estimate_suit_classes(state, natural_count)
                seconds += listing_seconds + class_count * lookup_count * costs.POOL_LOOKUP_SECONDS
        return seconds
    if _depends_on_suits(evaluator) or evaluator.wild_mask:
        listing_seconds, class_count = _estimate_suit_classes(state, missing_count)
    else:
        listing_seconds = 0
        class_count = _count_rank_multisets(missing_count)
    if _can_use_pair_tables(state, hole_count):
        return listing_seconds + _estimate_pair_table_seconds(state, hole_count, class_count)
    wild_factor = 1 + evaluator.wild_mask.bit_count() * costs.HOLE_CLASS_WILD_CARD_FACTOR
    board_seconds = costs.HOLE_CLASS_MULTISET_SECONDS * _count_rank_multisets(pending_count)
    class_seconds = wild_factor * (costs.HOLE_CLASS_SECONDS + board_seconds)
    subset_factor = max(comb(hole_count, played_count) / costs.HOLE_CLASS_BASELINE_SUBSETS, 1)
    return listing_seconds + class_count * class_seconds * subset_factor


def _count_one_use(state: HandState, hole_count: int, runner: Runner) -> Array:
    """Return the counts by strength for a state with one use, from `_restrict_to_street`."""
    evaluator = state.evaluator
    board_cards = state.board_cards
    pending_count = state.board.count(UNKNOWN)
    if evaluator.uses[0].hole_count is None:
        # Any cards may play, so the missing hole cards can be dealt to the board instead.
        draw_count = hole_count - len(state.hole_cards) + pending_count
        use = Use(None, tuple(range(len(board_cards) + draw_count)))
        evaluator = replace(evaluator, uses=(use,))
        return _count_draws(evaluator, state.hole_cards, board_cards, draw_count, state.unseen_mask)
    hands, weights = list_hole_classes(state, hole_count, _depends_on_suits(evaluator))
    if _can_use_pair_tables(state, hole_count):
        return _count_with_pair_tables(state, hands, weights, runner)
    counts = np.zeros(evaluator.ranking.max_strength + 1, np.int64)
    for hand, weight in runner.iterate_items(list(zip(map(bytes, hands), weights)), "hands"):
        unseen_mask = state.unseen_mask & ~make_mask(hand)
        counts += weight * _count_draws(evaluator, hand, board_cards, pending_count, unseen_mask)
    return counts


def _restrict_to_street(state: HandState, street: int) -> HandState:
    """Return `state` with only the uses that are complete at `street`.

    If there is just one, the board becomes its positions, with the face-up cards first, and the
    other board cards become dead.
    """
    evaluator = state.evaluator
    uses = evaluator.list_complete_uses(state.get_hole_count(street), state.get_board_at(street))
    if len(uses) != 1:
        return replace(state, evaluator=replace(evaluator, uses=tuple(uses)))
    played_count, positions = uses[0]
    used_cards = bytes(state.board[position] for position in positions)
    board = used_cards.replace(UNKNOWN_BYTE, b"").ljust(len(positions), UNKNOWN_BYTE)
    dead_cards = state.dead + bytes(card for card in state.board_cards if card not in board)
    evaluator = replace(evaluator, uses=(Use(played_count, tuple(range(len(board)))),))
    return replace(state, evaluator=evaluator, board=board, dead=dead_cards)


def estimate_count_seconds(state: HandState, street: int) -> float:
    """Return the time that `count_strengths` takes, or raise if the deck has too few cards."""
    hole_count = state.get_hole_count(street)
    draw_count = hole_count - len(state.hole_cards) + state.get_board_at(street).count(SUITLESS)
    if draw_count > state.unseen_mask.bit_count():
        raise PokerError("the deck runs out: there are too many dead cards")
    state = _restrict_to_street(state, street)
    if len(state.evaluator.uses) == 1:
        return _estimate_one_use_seconds(state, hole_count)
    return _create_layout_job(state, hole_count).seconds


def count_strengths(state: HandState, street: int, runner: Runner) -> Array:
    """Return the number of deals up to `street` in which the hand has each strength."""
    hole_count = state.get_hole_count(street)
    restricted = _restrict_to_street(state, street)
    if len(restricted.evaluator.uses) == 1:
        counts = _count_one_use(restricted, hole_count, runner)
    else:
        accumulator = _create_layout_job(restricted, hole_count).run(runner)
        counts = _apply_qualifier(accumulator, state.evaluator)
    if counts.dtype == float:  # The kernels count in floats.
        counts = counts.round().astype(np.int64)
    # Board cards that are dealt but are in no use multiply every count equally.
    used_positions = {position for use in restricted.evaluator.uses for position in use.positions}
    used_count = sum(restricted.board[position] == UNKNOWN for position in used_positions)
    unused_count = state.get_board_at(street).count(SUITLESS) - used_count
    remaining_count = (
        state.unseen_mask.bit_count() - (hole_count - len(state.hole_cards)) - used_count
    )
    return counts * comb(remaining_count, unused_count)


def count_range(
    state: HandState, hand: Hand, street: int, max_seconds: float, runner: Runner
) -> Array | None:
    """Return the weighted counts by strength of a range of complete hands on a five-card board.

    Return None if the pair tables do not apply, or would take more than `max_seconds`.
    """
    if hand.range is None or hand.range_card_count != state.game.hand or len(state.board) != 5:
        return None
    state = replace(state, hole_cards=b"")
    hole_count = state.get_hole_count(street)
    state = _restrict_to_street(state, street)
    if not _can_use_pair_tables(state, hole_count):
        return None
    if _estimate_pair_table_seconds(state, hole_count, len(hand.range)) > max_seconds:
        return None
    _, cards, weights = list_live_hands(hand.range, state.unseen_mask)
    return _count_with_pair_tables(state, cards, weights, runner)
