"""The exact methods for two seats of two cards and one pot: a hand or a range against a range."""

__lazy_modules__ = [
    "pokereval.equities.combos.matchups",
    "pokereval.kernels.exact.hand_vs_range",
    "pokereval.kernels.exact.matchups",
    "pokereval.kernels.exact.sweep",
]

from functools import cached_property
from math import comb

import numpy as np

from ... import costs
from ...cards import UNKNOWN, make_mask
from ...cards.combos import COMBO_COUNT, Array, list_all_hands, list_all_masks
from ...deals.request import Request
from ...deals.seats import Hand
from ...execution.runner import Runner
from ...games import Shape, get_shape
from ...kernels.accumulator import Accumulator, accumulate_heads_up
from ...kernels.cartesian_product import list_completions
from ...kernels.exact.hand_vs_range import RANDOM_HAND_WEIGHTS, compare_hands_with_range
from ...kernels.exact.matchups import weigh_stored_matchups
from ...kernels.exact.sweep import Hands, sweep_boards
from ...kernels.pair_tables import get_pair_tables
from ..combos.matchups import (
    COMBO_MASKS,
    compute_matchup_points,
    count_runouts,
    has_stored_matchups,
    load_matchups,
    sum_weighted_matchups,
)
from ..job import EQUITY_ONLY, ComboJob, ExactJob, RowJob, Stats
from .enumeration import KnownHands


def is_heads_up(request: Request) -> bool:
    return len(request.hands) == request.game.hand == 2 and len(request.game.parts) == 1


def _is_known_vs_unknown(request: Request) -> bool:
    """Return whether `request` is heads-up, with the first hand known and the second unknown."""
    hole_cards = request.hole_cards
    return is_heads_up(request) and UNKNOWN not in hole_cards[:2] and hole_cards.count(UNKNOWN) == 2


def _index_combos(hands: Array) -> Array:
    """Return the index of each row of two cards in `list_all_hands`, which is its colex rank."""
    first_cards, second_cards = hands.T.astype(np.int64)
    high_cards = np.maximum(first_cards, second_cards)
    combos: Array = np.minimum(first_cards, second_cards) + high_cards * (high_cards - 1) // 2
    return combos


def _compute_weights(hand: Hand) -> Array:
    """Return the weight of every combo for `hand`, without card removal."""
    if hand.range is not None:
        return hand.range.form.weights
    known_mask = make_mask(hand.cards)
    return np.where(list_all_masks(len(hand.cards)) & known_mask == known_mask, 1.0, 0.0)


def compute_live_weights(hand: Hand, unseen_mask: int) -> Array:
    """Return the weight of every combo for `hand`, with 0 if blocked and a maximum of 1."""
    is_live = list_all_masks(len(hand.cards)) & ~(unseen_mask | make_mask(hand.cards)) == 0
    weights = np.where(is_live, _compute_weights(hand), 0)
    weights /= weights.max() or 1
    return weights


class HandVsRange(RowJob, ExactJob):
    """From the flop on, compares one known hand with classes of the opponent's combos."""

    step_count = 1
    seconds = costs.HAND_VS_RANGE_SECONDS
    supports_row_weights = True
    supports_any_sink = False

    @staticmethod
    def supports_request(request: Request) -> bool:
        hole_cards = request.hole_cards
        has_known_hand = UNKNOWN not in hole_cards[:2] or UNKNOWN not in hole_cards[2:]
        return has_known_hand and is_heads_up(request) and request.pending_board_count <= 2

    @staticmethod
    def supports_rows(request: Request) -> bool:
        return _is_known_vs_unknown(request) and request.pending_board_count <= 2

    @staticmethod
    def count_equivalent_trials(request: Request) -> int:
        return costs.TRIALS_PER_EXACT_FLOP_ROW if request.pending_board_count == 2 else 0

    @property
    def seconds_per_row(self) -> float:
        seconds = costs.HAND_VS_RANGE_ROW_SECONDS[self.request.pending_board_count]
        if self.request.hands[1].range is not None:
            seconds += costs.RANGE_TOTALS_ROW_SECONDS
        return seconds

    def _compare_rows(self, rows: bytes, board_count: int, hero_seat: int, values: Array) -> None:
        """Fill an accumulator in `values` for each row of the hero's, board and dead cards."""
        game = self.request.game
        opponent = self.request.hands[1 - hero_seat]
        is_random = opponent.range is None and opponent.cards.count(UNKNOWN) == 2
        weights = RANDOM_HAND_WEIGHTS if is_random else _compute_weights(opponent)
        if self.row_weights is not None:
            weights = self.row_weights.ravel()
        compare_hands_with_range(
            get_pair_tables(game), rows, board_count, weights, game.deck_mask, hero_seat, values
        )

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        request = self.request
        accumulator = self.sink.create_accumulator(2)
        hero_seat = 1 if UNKNOWN in request.hands[0].cards else 0
        board_cards = request.board_cards
        row = request.hands[hero_seat].cards + board_cards + request.dead
        self._compare_rows(row, len(board_cards), hero_seat, accumulator.values)
        return accumulator

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        values = accumulators.values.reshape(-1, self.sink.column_count)
        self._compare_rows(cards.tobytes(), len(self.request.board_cards), 0, values)


class RangeVsRange(ComboJob):
    """The base of the methods for two ranges. The hero is `seat`, or else the first seat.

    A chunk returns three rows with a column for each of the hero's combos: the opponent's weight
    that the combo beats, the weight that it ties, and the total weight that it does not block.
    """

    supports_any_sink = False
    supports_request = staticmethod(is_heads_up)

    @cached_property
    def weights(self) -> list[Array]:
        """The hero's weights, and then the opponent's."""
        hands = self.request.hands[::-1] if self.seat else self.request.hands
        return [compute_live_weights(hand, self.request.unseen_mask) for hand in hands]

    @cached_property
    def hero_combos(self) -> Array:
        """The indices of the hero's combos. Those that are in both ranges come last."""
        is_hero, is_opponent = (weights > 0 for weights in self.weights)
        unshared_combos = np.flatnonzero(is_hero & ~is_opponent)
        return np.concatenate([unshared_combos, np.flatnonzero(is_hero & is_opponent)])

    @cached_property
    def opponent_combos(self) -> Array:
        return np.flatnonzero(self.weights[1])

    def _count_deals(self) -> Array:
        """Return the number of deals of each hero combo, by inclusion-exclusion on its cards."""
        combos = list_all_hands(2)
        is_opponent = self.weights[1] > 0
        card_counts = np.bincount(combos[self.opponent_combos].ravel(), minlength=52)
        first_counts, second_counts = card_counts[combos[self.hero_combos].T]
        blocked_counts = first_counts + second_counts - is_opponent[self.hero_combos]
        unblocked_counts: Array = len(self.opponent_combos) - blocked_counts
        return unblocked_counts * self.request.runout_count

    def accumulate_by_combo(self, runner: Runner) -> tuple[Array, Accumulator]:
        beaten, tied, total = super().run(runner)
        accumulators = self.sink.create_accumulator(2, len(self.hero_combos))
        transposed_values = accumulators.values.transpose(1, 2, 0)
        accumulate_heads_up(transposed_values, self.seat or 0, beaten, tied, total)
        accumulators.deal_count = self._count_deals()
        return list_all_masks(2)[self.hero_combos], accumulators

    def run(self, runner: Runner, label: str = "deals") -> Accumulator:
        beaten, tied, total = (super().run(runner) @ self.weights[0][self.hero_combos]).tolist()
        accumulator = self.sink.create_accumulator(2)
        accumulate_heads_up(accumulator.values, 0, beaten, tied, total)
        accumulator.deal_count = self._count_deals().sum()
        return accumulator


class RangeSweep(RangeVsRange):
    """On each board, sweeps both ranges in order of strength with prefix sums of the weights."""

    @property
    def step_count(self) -> int:
        return comb(self.request.unseen_mask.bit_count(), self.request.pending_board_count)

    @cached_property
    def seconds(self) -> float:
        combo_count = len(self.hero_combos) + len(self.opponent_combos)
        board_ns = costs.RANGE_SWEEP_BOARD_NS + costs.RANGE_SWEEP_COMBO_NS * combo_count
        return self.step_count * board_ns * costs.NANOSECOND

    @cached_property
    def _kernel_inputs(self) -> tuple[Array, Hands, Array]:
        """The boards, the combos of both ranges, and the opponent's weight for each of those."""
        request = self.request
        board_masks = list_completions(
            make_mask(request.board), request.pending_board_count, request.unseen_mask
        )
        hero_weights, opponent_weights = self.weights
        opponent_combos = self.opponent_combos
        unshared_combos = opponent_combos[hero_weights[opponent_combos] == 0]
        combos = np.concatenate([self.hero_combos, unshared_combos])
        opponent_start = len(combos) - len(opponent_combos)
        hands = Hands(list_all_hands(2)[combos], len(self.hero_combos), opponent_start)
        return board_masks, hands, opponent_weights[combos]

    def accumulate_steps(self, start: int, stop: int) -> Array:
        board_masks, hands, weights = self._kernel_inputs
        sums = np.zeros((3, len(self.hero_combos)))
        sweep_boards(
            get_pair_tables(self.request.game), board_masks[start:stop], hands, weights, sums
        )
        return sums


class MatchupLookup(RowJob, RangeVsRange):
    """Before the flop and with no dead cards, reads a table of every pair of combos."""

    step_count = 1
    seconds_per_row = costs.MATCHUP_ROW_SECONDS
    supports_row_weights = True

    @staticmethod
    def supports_request(request: Request) -> bool:
        # Known hands are excluded because the stored table is generated from their results.
        if request.board_cards or request.dead or UNKNOWN not in request.hole_cards:
            return False
        return is_heads_up(request) and has_stored_matchups(request.game)

    @staticmethod
    def supports_rows(request: Request) -> bool:
        """Accept a game with no stored table too, since a batch amortizes computing one."""
        return _is_known_vs_unknown(request) and not (request.board_cards or request.dead)

    @cached_property
    def seconds(self) -> float:
        pair_count = len(self.hero_combos) * len(self.opponent_combos)
        return (costs.MATCHUP_SETUP_NS + costs.MATCHUP_PAIR_NS * pair_count) * costs.NANOSECOND

    def accumulate_steps(self, start: int, stop: int) -> Array:
        board_counts, orbits, permutations = load_matchups()
        hero_orbits = orbits[self.hero_combos]
        opponent_combos = self.opponent_combos
        weights = self.weights[1][opponent_combos]
        sums = np.zeros((3, len(hero_orbits)))
        weigh_stored_matchups(
            board_counts, hero_orbits, permutations, opponent_combos, weights, sums
        )
        return sums

    def accumulate_rows(self, row_indices: Array, cards: Array, accumulators: Accumulator) -> None:
        """Read the stored table. Without one, the rows get no deals, and so need their own jobs."""
        if not has_stored_matchups(self.request.game):
            return
        board_counts, orbits, permutations = load_matchups()
        hero_orbits = orbits[_index_combos(cards)]
        sums = np.zeros((3, len(cards)))
        if self.row_weights is None:
            combos = self.opponent_combos
            weights = self.weights[1][combos]
            weigh_stored_matchups(board_counts, hero_orbits, permutations, combos, weights, sums)
        else:
            for row, (orbit, permutation_index) in enumerate(hero_orbits.tolist()):
                counts = board_counts[orbit].take(permutations[permutation_index], 0)
                sums[:, row] = self.row_weights[row] @ counts
        beaten, tied, total = sums
        accumulate_heads_up(accumulators.values.transpose(1, 2, 0), 0, beaten, tied, total)

    def compute_row_stats(
        self, row_indices: Array, cards: Array, stats: Stats = EQUITY_ONLY
    ) -> Array:
        """Compute equity alone from the table of points, which does not separate wins from ties."""
        if stats != EQUITY_ONLY:
            return super().compute_row_stats(row_indices, cards, stats)
        game = self.request.game
        combos = _index_combos(cards)
        points = compute_matchup_points(game, 0, Runner(1))
        if self.row_weights is None:  # Each distinct combo is solved once.
            distinct_combos = np.flatnonzero(np.bincount(combos))
            weights = compute_live_weights(self.request.hands[1], game.deck_mask)[None]
            sums = sum_weighted_matchups(game, 0, points, distinct_combos, weights)
            totals, shares = sums.reshape(2, COMBO_COUNT).take(combos, 1)
        else:
            is_live = COMBO_MASKS & (COMBO_MASKS[combos, None] | ~game.deck_mask) == 0
            totals = np.einsum("ij,ij->i", self.row_weights, is_live) * count_runouts(game, 0)
            shares = np.einsum("ij,ij->i", self.row_weights, points[combos]) / 2
        with np.errstate(invalid="ignore"):
            equities: Array = np.column_stack([shares, totals - shares]) / totals[:, None]
        return equities[None]


class KnownMatchups(KnownHands):
    """For rows of two known hands before the flop, reads the table that `KnownHands` generated."""

    seconds_per_row = costs.MATCHUP_ROW_SECONDS

    @staticmethod
    def supports_rows(request: Request) -> bool:
        return (
            is_heads_up(request)
            and get_shape(request.game) is Shape.TWO_HOLE_CARDS
            and has_stored_matchups(request.game)
            and request.is_equity_only
            and not request.has_choices
            and not (request.board_cards or request.dead or UNKNOWN in request.hole_cards)
        )

    def compute_row_stats(
        self, row_indices: Array, cards: Array, stats: Stats = EQUITY_ONLY
    ) -> Array:
        board_counts, orbits, permutations = load_matchups()
        hero_orbits, permutation_indices = orbits[_index_combos(cards[:, :2])].T
        opponent_combos = permutations[permutation_indices, _index_combos(cards[:, 2:])]
        beaten, tied, total = board_counts[hero_orbits, opponent_combos].T
        means = np.empty((len(stats), len(cards), 2))
        for stat, values in zip(stats, means):
            for seat, won in enumerate([beaten, total - beaten - tied]):
                sums = won + tied / 2 if stat == "equity" else won if stat == "win" else tied
                np.divide(sums, total, out=values[:, seat])
        return means
