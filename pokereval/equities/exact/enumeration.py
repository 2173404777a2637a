"""The exact methods that enumerate the Cartesian product of the unknown cards.

A *dimension* of the product is a seat's hand, or a group of cards whose order does not matter. Its
*candidates* are the card masks that it can take. A step is one candidate for each dimension, and is
skipped if two of them share a card.
"""

__lazy_modules__ = [
    "pokereval.deals.deal_spec",
    "pokereval.hands.arrays",
    "pokereval.kernels.exact.single_lookup",
    "pokereval.kernels.general_game",
    "pokereval.kernels.rules",
]

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, permutations
from math import comb, inf, perm, prod

import numpy as np

from ... import costs
from ...cards import UNKNOWN, UNKNOWN_BYTE
from ...cards.combos import Array
from ...deals.candidates import count_candidates, list_candidates
from ...deals.deal_spec import build_deal_spec, group_unknown_indices
from ...deals.request import Request
from ...deals.seats import Hand
from ...games import MAX_HAND
from ...hands.arrays import join_columns
from ...kernels.accumulator import Accumulator
from ...kernels.cartesian_product import Product, list_disjoint_tuples, make_product
from ...kernels.deal_spec import BOARD_OFFSET, DealSpec
from ...kernels.exact.board_classes import count_boards
from ...kernels.exact.single_lookup import count_single_lookup, score_completions, sort_candidates
from ...kernels.general_game import enumerate_deals, enumerate_rows
from ...kernels.pair_tables import get_pair_tables
from ...kernels.rules import build_rules
from ...kernels.sinks import BLOCK_SIZE
from ..job import ExactJob, RowJob, estimate_scoring_seconds

MAX_CANDIDATES = 5_000_000
"""The limit for one dimension, whose candidates are held in memory."""
MAX_STEPS = 1 << 62
_UNIT_WEIGHT = np.ones(1)


@cache
def estimate_board_count_seconds(
    seat_count: int, hole_count: int, part_count: int, pending_count: int
) -> float:
    """Return the time of `count_boards` for one deal with `pending_count` board cards to come."""
    class_ns = costs.BOARD_CLASS_NS + seat_count * comb(hole_count, 2) * costs.BOARD_CLASS_PAIR_NS
    return costs.BOARD_CLASS_COUNTS[pending_count] * class_ns * part_count**2 * costs.NANOSECOND


def _estimate_deal_seconds(job: ExactJob) -> float:
    request = job.request
    game = request.game
    seat_count = len(request.hands)
    pending_count = request.board.count(UNKNOWN)
    seconds = estimate_board_count_seconds(seat_count, game.hand, len(game.parts), pending_count)
    if not request.is_equity_only:
        class_count = costs.BOARD_CLASS_COUNTS[pending_count]
        seconds += class_count * seat_count * costs.GENERAL_POT_SEAT_NS * costs.NANOSECOND
    return seconds


def _accumulate_boards(job: ExactJob, deals: bytes, weights: Array, values: Array) -> None:
    """Add every board of each deal to `values`: one accumulator, or one per deal, concatenated.

    A deal has the hole cards, five board positions, and the dead cards.
    """
    game = job.request.game
    seat_count = len(job.request.hands)
    count_boards(
        get_pair_tables(game), job.sink.record, deals, weights, game.deck_mask, seat_count, values
    )


class KnownHands(RowJob, ExactJob):
    """Counts the boards of known hands by rank multiset, and then corrects for flushes.

    In a row of a batch, leading hands of padding are absent seats, which get no share.
    """

    step_count = 1
    seconds = seconds_per_row = property(_estimate_deal_seconds)

    @staticmethod
    def supports_request(request: Request) -> bool:
        return UNKNOWN not in request.hole_cards

    supports_rows = supports_request

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        accumulator = self.sink.create_accumulator(len(request.hands))
        deal = request.hole_cards + request.board + request.dead
        _accumulate_boards(self, deal, _UNIT_WEIGHT, accumulator.values)
        return accumulator

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        request = self.request
        dead_start = len(request.hole_cards + request.board_cards)
        face_down = np.full((len(cards), request.pending_board_count), UNKNOWN, np.uint8)
        deals = join_columns(cards[:, :dead_start], face_down, cards[:, dead_start:])
        values = accumulators.values.reshape(-1, self.sink.column_count)
        _accumulate_boards(self, deals.tobytes(), np.ones(len(cards)), values)


class ProductJob(ExactJob):
    """The base of the jobs over a product, whose candidates are listed only if the job runs."""

    def list_dimensions(self) -> Sequence[Hand]:
        """Return a hand for each dimension, with the same candidates as that dimension."""
        return self.request.hands

    def estimate_seconds(self, step_count: int) -> float:
        raise NotImplementedError

    @cached_property
    def candidate_counts(self) -> list[int]:
        """An upper bound on the size of each dimension."""
        return [count_candidates(hand, self.request.unseen_mask) for hand in self.list_dimensions()]

    @property
    def seconds(self) -> float:
        counts = self.candidate_counts
        step_count = prod(counts)
        if max(counts) > MAX_CANDIDATES or step_count >= MAX_STEPS:
            return inf
        return self.estimate_seconds(step_count)

    @cached_property
    def candidates(self) -> tuple[Product, Array]:
        """The product, and the weight of each of its candidates."""
        unseen_mask = self.request.unseen_mask
        masks, weights = zip(
            *[list_candidates(hand, unseen_mask) for hand in self.list_dimensions()]
        )
        return make_product(list(masks)), np.concatenate(weights, dtype=float)

    @property
    def step_count(self) -> int:
        return self.candidates[0].size


class HandProduct(ProductJob):
    """Counts the boards, as `KnownHands` does, for each disjoint tuple of the seats' hands."""

    def estimate_seconds(self, step_count: int) -> float:
        return costs.PRODUCT_SETUP_SECONDS + step_count * _estimate_deal_seconds(self)

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        template = np.frombuffer(request.hole_cards + request.board + request.dead, np.uint8)
        deals = np.tile(template, (stop - start, 1))
        weights = np.empty(stop - start)
        product, hand_weights = self.candidates
        deal_count = list_disjoint_tuples(product, hand_weights, start, stop, deals, weights)
        accumulator = self.sink.create_accumulator(request.seat_count)
        if deal_count:
            _accumulate_boards(
                self, deals[:deal_count].tobytes(), weights[:deal_count], accumulator.values
            )
        return accumulator


class SingleLookupCount(ProductJob):
    """For stud and draw: scores each seat's completions once, and then counts disjoint tuples."""

    @staticmethod
    def supports_request(request: Request) -> bool:
        return not (UNKNOWN in request.board or request.has_dependent_deals or request.ranges)

    @property
    def step_count(self) -> int:
        return prod(self.candidate_counts)

    @property
    def step_multiple(self) -> int:
        """The size of the largest dimension, which the kernel's inner loop covers in full."""
        return max(self.candidate_counts)

    def estimate_seconds(self, step_count: int) -> float:
        step_ns = costs.SINGLE_LOOKUP_DEAL_NS + costs.SINGLE_LOOKUP_RUN_NS / self.step_multiple
        scoring_ns = costs.SINGLE_LOOKUP_CANDIDATE_NS * sum(self.candidate_counts)
        # Only the two largest dimensions merge the deals that have equal scores.
        *outer_counts, second_count, last_count = sorted(self.candidate_counts)
        merged_count = (second_count * last_count) ** costs.DISTINCT_SCORE_EXPONENT
        payout_count = prod(outer_counts) * merged_count
        payout_ns = costs.SINGLE_LOOKUP_PAYOUT_SEAT_NS * self.request.seat_count * payout_count
        return float(step_count * step_ns + scoring_ns + payout_ns) * costs.NANOSECOND

    @cached_property
    def _sorted_candidates(self) -> tuple[Product, Array, bytes]:
        """The product, the score of each candidate, and the seat of each dimension.

        The dimensions ascend by size, and the candidates of each are sorted by score.
        """
        request = self.request
        counts = self.candidate_counts
        seats = bytes(sorted(range(len(counts)), key=counts.__getitem__))
        # Each pool is the cards from which a seat makes its hand.
        pools = b"".join([request.hands[seat].cards + request.board for seat in seats])
        masks = np.empty(sum(counts), np.int64)
        scores = np.empty(len(masks), np.int64)  # `empty_like` has a slow Python wrapper.
        product = Product(masks, np.empty(len(seats) + 1, np.int64), np.empty(len(seats), np.int64))
        score_completions(build_rules(request.game), pools, request.unseen_mask, product, scores)
        scores.sort()  # They are sort keys until `sort_candidates` decodes them.
        sort_candidates(scores, masks.copy(), masks)
        return product, scores, seats

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        product, scores, seats = self._sorted_candidates
        accumulator = self.sink.create_accumulator(len(seats))
        count_buffer = np.zeros(self.step_multiple, np.int64)
        count_single_lookup(
            self.sink.record, product, scores, seats, start, stop, count_buffer, accumulator.values
        )
        return accumulator


class DealEnumeration(RowJob, ProductJob):
    """For any game: passes every deal to the general scorer."""

    @staticmethod
    def supports_request(request: Request) -> bool:
        return not request.has_dependent_deals

    @staticmethod
    def supports_rows(request: Request) -> bool:
        """Return whether a row has no range, and its ordered deals fit in one block of scores."""
        if request.has_dependent_deals or request.ranges:
            return False
        return perm(request.unseen_mask.bit_count(), request.unknown_count) <= BLOCK_SIZE

    @cached_property
    def index_groups(self) -> list[list[int]]:
        """For each dimension, the indices in the deal array that it fills."""
        return group_unknown_indices(self.request) or [[]]

    @cached_property
    def unknown_indices(self) -> list[int]:
        return list(chain(*self.index_groups))

    @cached_property
    def deal_spec(self) -> DealSpec:
        return build_deal_spec(self.request, self.unknown_indices)

    @property
    def seconds_per_deal(self) -> float:
        request = self.request
        return request.run_count * estimate_scoring_seconds(request.game, len(request.hands))

    def _build_dimension(self, indices: list[int]) -> Hand:
        if indices and indices[0] < BOARD_OFFSET:
            player, card_index = divmod(indices[0], MAX_HAND)
            if card_index < (hand := self.request.hands[player]).range_card_count:
                return hand
        return Hand(UNKNOWN_BYTE * len(indices))

    def list_dimensions(self) -> list[Hand]:
        return list(map(self._build_dimension, self.index_groups))

    def estimate_seconds(self, step_count: int) -> float:
        return costs.PRODUCT_SETUP_SECONDS + step_count * self.seconds_per_deal

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        accumulator = self.sink.create_accumulator(self.request.seat_count)
        product, weights = self.candidates
        enumerate_deals(
            build_rules(self.request.game),
            self.sink.record,
            self.deal_spec,
            product,
            weights,
            start,
            stop,
            accumulator.values,
        )
        return accumulator

    @cached_property
    def _row_deals(self) -> Array:
        """Every ordered deal of a row, as indices into that row's unseen cards."""
        unseen_indices = range(self.request.unseen_mask.bit_count())
        return np.array(list(permutations(unseen_indices, len(self.unknown_indices))), np.uint8)

    @cached_property
    def seconds_per_row(self) -> float:
        return len(self._row_deals) * self.seconds_per_deal

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        # The kernel writes each row into the spec, so threads cannot share one.
        deal_spec = build_deal_spec(self.request, self.unknown_indices)
        enumerate_rows(
            build_rules(self.request.game),
            self.sink.record,
            deal_spec,
            self.pack_rows(row_indices, cards),
            self._row_deals,
            accumulators.values,
        )
