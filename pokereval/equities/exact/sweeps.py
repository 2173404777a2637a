"""The exact methods for two or three seats of two cards, and for two seats of four.

One seat is the hero. On each board a kernel sweeps the hands in order of strength, keeps prefix
sums of the opponents' weights, and removes blocked hands by inclusion-exclusion. That gives the
weight of each *outcome*, which is an ordering of the seats' scores. The sink converts each
outcome to an accumulator once, and the result is the weighted sum of those accumulators.

Inclusion-exclusion subtracts, so it loses precision if nearly all of the weight is blocked. The
weights are then split into *bands* of similar magnitude, and each combination of bands is swept.
"""

__lazy_modules__ = [
    "pokereval.cards.suits",
    "pokereval.equities.symmetry",
    "pokereval.kernels.exact.omaha_sweep",
    "pokereval.kernels.exact.three_ranges",
]

from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from itertools import product
from math import comb, factorial, inf, prod

import numpy as np

from ... import costs
from ...cards import UNKNOWN, make_mask
from ...cards.combos import COMBO_COUNT, Array, list_all_hands, list_all_masks
from ...cards.suits import canonicalize_masks, find_suit_orbits, list_canonical_masks
from ...deals.candidates import count_candidates
from ...deals.request import Request
from ...execution.runner import Runner
from ...kernels.accumulator import Accumulator
from ...kernels.cartesian_product import list_completions
from ...kernels.exact.omaha_sweep import (
    LOW_STAGE_COUNT,
    MAX_LOW_RANK_COUNT,
    SUBSET_COUNT,
    sweep_omaha,
)
from ...kernels.exact.sweep import MIN_UNBLOCKED_FRACTION, sweep_each_board
from ...kernels.exact.three_ranges import sweep_three_ranges, sweep_with_known_hero
from ...kernels.pair_lookup import NO_BOARD
from ...kernels.pair_tables import get_pair_tables
from ...kernels.sinks import accumulate_outcomes
from ..job import ComboJob
from ..symmetry import find_suit_symmetries
from .heads_up import compute_live_weights, is_heads_up

_BAND_BITS = 8


def _split_by_magnitude(weights: Array) -> list[Array]:
    """Return arrays that sum to `weights`, each with one band of `_BAND_BITS` binary exponents."""
    bands = -np.frexp(weights / 2)[1] // _BAND_BITS
    used_bands = sorted(set(bands[weights > 0].tolist()))
    return [np.where(bands == band, weights, 0) for band in used_bands]


def _difference_sums(sums: Array, weights: Array) -> Array:
    """Return the weight of each outcome in each row of the cumulative `sums` of a sweep."""
    sums[:, 1:] -= sums[:, :-1].copy()
    sums[..., 1:] -= sums[..., :-1].copy()
    min_deal_weight = weights.min(axis=1, where=weights > 0, initial=1).prod()
    sums[sums < min_deal_weight / 2] = 0  # Such a sum can only be a rounding error.
    return sums.reshape(len(sums), -1)


@lru_cache(maxsize=1)
def _list_canonical_boards(size: int, unseen_mask: int, *orbit_masks: int) -> tuple[Array, Array]:
    """Cache `list_canonical_masks`, which consecutive requests often call with equal arguments."""
    return list_canonical_masks(size, unseen_mask, orbit_masks)


class OutcomeSweep(ComboJob):
    """The base of the sweeps. A step is one board.

    A chunk returns weights by hand and outcome. Unless `seat` is given, it has a single row, which
    is the sum over the hero's hands.
    """

    min_precise_weight = 2.0**-_BAND_BITS
    """With a smaller weight, relative to the greatest of its range, a sweep may lose precision."""

    def _sweep(self, board_masks: Array, multiplicities: Array, weights: Array) -> Array:
        """Return the array of `_allocate_sums`, filled with the weights of the outcomes.

        The sums are cumulative along the second and last axes. For example, the second axis has the
        opponents whose high is weaker than the hero's, those that are no stronger, and all.
        """
        raise NotImplementedError

    def _sweep_each_board(self, board_masks: Array, weights: Array) -> Array:
        """Return the result of `_sweep` on each of `board_masks`, concatenated along the rows."""
        multiplicity = np.ones(1, np.int64)
        return np.concatenate(
            [self._sweep(mask, multiplicity, weights) for mask in board_masks[:, None]]
        )

    def _list_outcome_scores(self) -> Array:
        """Return representative scores by outcome, part and seat, in the order of `_seats`."""
        raise NotImplementedError

    def _select_hero(self, seats_by_range_size: list[int]) -> int:
        return seats_by_range_size[-1]

    @cached_property
    def _range_sizes(self) -> list[int]:
        return [count_candidates(hand, self.request.unseen_mask) for hand in self.request.hands]

    @cached_property
    def _seats(self) -> list[int]:
        """The hero's seat, and then the other seats from the narrowest range to the widest."""
        seats = sorted(range(len(self._range_sizes)), key=self._range_sizes.__getitem__)
        hero = self._select_hero(seats) if self.seat is None else self.seat
        seats.remove(hero)
        return [hero, *seats]

    @cached_property
    def _live_hands(self) -> tuple[Array, Array, Array]:
        """The cards and masks of the hands in any range, and their weights for each of `_seats`."""
        request = self.request
        weights = np.array(
            [compute_live_weights(request.hands[seat], request.unseen_mask) for seat in self._seats]
        )
        indices = np.flatnonzero(weights.any(axis=0))
        if self.seat is not None:  # A combo's own result does not depend on its weight.
            weights[0] = weights[0] > 0
        cards = list_all_hands(request.game.hand)[indices]
        masks = list_all_masks(request.game.hand)[indices]
        return cards, masks, np.ascontiguousarray(weights[:, indices])

    @cached_property
    def _orbit_masks(self) -> list[int]:
        """The suit symmetries, or an empty list if there are none or too few boards to gain."""
        if self.request.pending_board_count <= 2:
            return []
        orbit_masks = find_suit_symmetries(self.request)
        return [] if all(orbit_masks) else orbit_masks

    @cached_property
    def _boards(self) -> tuple[Array, Array]:
        """The mask of each complete board to sweep, and its multiplicity."""
        request = self.request
        known_mask = make_mask(request.board)
        if self._orbit_masks:
            masks, multiplicities = _list_canonical_boards(
                request.pending_board_count, request.unseen_mask, *self._orbit_masks
            )
            return masks | known_mask, multiplicities
        masks = list_completions(known_mask, request.pending_board_count, request.unseen_mask)
        return masks, np.ones_like(masks)

    @property
    def step_count(self) -> int:
        return len(self._boards[0])

    @cached_property
    def seconds(self) -> float:
        """The estimate assumes that every range is symmetric in the suits."""
        request = self.request
        board_count: float = comb(request.unseen_mask.bit_count(), request.pending_board_count)
        if request.pending_board_count > 2:
            known_cards = [request.dead, request.board, *(hand.cards for hand in request.hands)]
            orbits = find_suit_orbits(map(make_mask, known_cards))
            board_count /= prod(factorial(len(suits)) for suits in orbits)
        listing_seconds = costs.SWEEP_SETUP_HAND_SECONDS * comb(52, request.game.hand)
        return costs.SWEEP_SETUP_SECONDS + listing_seconds + board_count * self.seconds_per_step

    def _allocate_sums(self, *outcome_shape: int) -> Array:
        """Return zeros by hand, by the three results of the hero's high, and by `outcome_shape`."""
        row_count = 1 if self.seat is None else len(self._live_hands[0])
        return np.zeros((row_count, 3, *outcome_shape))

    def _sum_disjoint_hands(self, weights: Array) -> Array:
        """Return, for each row, the weight of the disjoint tuples of hands, ignoring the board."""
        sums = self._sweep_each_board(np.array([NO_BOARD]), weights)
        totals: Array = _difference_sums(sums, weights).sum(axis=1)
        return totals

    @property
    def has_small_weights(self) -> bool:
        _, _, weights = self._live_hands
        return bool(weights.min(where=weights > 0, initial=1) < self.min_precise_weight)

    @cached_property
    def _weight_terms(self) -> list[Array]:
        """Weights whose sweeps sum to the result. Several are needed only to avoid cancellation."""
        _, _, weights = self._live_hands
        if self.has_small_weights and weights.any(axis=1).all():
            totals = weights.sum(axis=1)
            unblocked = self._sum_disjoint_hands(weights)
            unblocked = unblocked / totals[0] if self.seat is None else unblocked[weights[0] > 0]
            if unblocked.min() < MIN_UNBLOCKED_FRACTION * totals[1:].prod():
                return list(map(np.array, product(*map(_split_by_magnitude, weights))))
        return [weights]

    def accumulate_steps(self, start: int, stop: int) -> Array:
        masks, multiplicities = (array[start:stop] for array in self._boards)
        sums = (
            _difference_sums(self._sweep(masks, multiplicities, term), term)
            for term in self._weight_terms
        )
        return reduce(np.add, sums)

    @property
    def outcome_count(self) -> int:
        return len(self._list_outcome_scores())

    def sum_by_board(self, board_masks: Array) -> Array:
        """Return the weights by board and outcome. `has_small_weights` must be False."""
        _, _, weights = self._live_hands
        return _difference_sums(self._sweep_each_board(board_masks, weights), weights)

    def create_accumulators(self, sums: Array, new_masks: Sequence[int] = (0,)) -> Accumulator:
        """Return an accumulator for each row of `sums`, which are weights by outcome.

        The rows are by the hero's hand, or by the cards `new_masks` that they add to the board.
        """
        _, masks, weights = self._live_hands
        scores_by_seat = self._list_outcome_scores()[..., np.argsort(self._seats)]
        accumulators = accumulate_outcomes(self.sink, scores_by_seat, sums)
        if ((weights == 0) | (weights == 1)).all():
            accumulators.deal_count = sums.sum(axis=1)
        else:
            tuple_counts = [
                self._sum_disjoint_hands(np.sign(weights) * (masks & new_mask == 0))
                for new_mask in new_masks
            ]
            new_count = new_masks[0].bit_count()
            request = self.request
            free_count = request.unseen_mask.bit_count() - request.hole_cards.count(UNKNOWN)
            runout_count = comb(free_count - new_count, request.pending_board_count - new_count)
            accumulators.deal_count = np.concatenate(tuple_counts) * runout_count
        return accumulators

    def accumulate_by_combo(self, runner: Runner) -> tuple[Array, Accumulator]:
        _, masks, _ = self._live_hands
        sums = super().run(runner)
        if self.seat is not None and self._orbit_masks:
            # Only canonical boards were swept, so a hand's sum is the mean over its orbit.
            _, orbits = np.unique(canonicalize_masks(masks, self._orbit_masks), return_inverse=True)
            orbit_sums = np.array([np.bincount(orbits, column) for column in sums.T])
            sums = (orbit_sums / np.bincount(orbits)).T[orbits]
        return masks, self.create_accumulators(sums)

    def run(self, runner: Runner, label: str = "deals") -> Accumulator:
        _, accumulators = self.accumulate_by_combo(runner)
        return accumulators[0]


class TwoRanges(OutcomeSweep):
    """For two seats of two cards and one pot, by board only. `RangeSweep` sums over the boards."""

    min_precise_weight = 1e-100  # The kernel avoids cancellation, so only underflow remains.
    supports_request = staticmethod(is_heads_up)

    @property
    def seconds_per_step(self) -> float:
        combo_ns = costs.TWO_RANGES_COMBO_NS * min(sum(self._range_sizes), COMBO_COUNT)
        return (costs.RANGE_SWEEP_BOARD_NS + combo_ns) * costs.NANOSECOND

    def _sweep_each_board(self, board_masks: Array, weights: Array) -> Array:
        hands, _, _ = self._live_hands
        sums = np.empty((len(board_masks), 3))
        sweep_each_board(get_pair_tables(self.request.game), board_masks, hands, weights, sums)
        return sums[..., None]

    def _list_outcome_scores(self) -> Array:
        return np.array([[(2, 1)], [(2, 2)], [(2, 3)]])


class ThreeRanges(OutcomeSweep):
    """For three seats of two cards and one pot.

    An outcome compares the hero with the better opponent, and the opponents with each other.
    """

    @staticmethod
    def supports_request(request: Request) -> bool:
        return len(request.hands) == 3 and request.game.hand == 2 and len(request.game.parts) == 1

    def _can_be_hero(self, seat: int) -> bool:
        """Exclude a seat in a side pot, since the hero is not compared with the worse opponent."""
        pots = self.request.stakes.pots if self.request.stakes else ()
        return all(len(seats) == 3 or seat not in seats for _, seats in pots)

    def _is_known(self, seat: int) -> bool:
        return UNKNOWN not in self.request.hands[seat].cards

    def _select_hero(self, seats_by_range_size: list[int]) -> int:
        seats = list(filter(self._can_be_hero, seats_by_range_size))
        return next(filter(self._is_known, seats), seats[-1])

    @property
    def _has_known_hero(self) -> bool:
        return self.seat is None and self._is_known(self._seats[0])

    @property
    def seconds_per_step(self) -> float:
        if not self._can_be_hero(self._seats[0]):
            return inf
        hero_size, narrow_size, wide_size = (self._range_sizes[seat] for seat in self._seats)
        if self._has_known_hero:
            combo_count = min(narrow_size + wide_size, COMBO_COUNT)
            board_ns = costs.KNOWN_HERO_BOARD_NS + costs.KNOWN_HERO_OPPONENT_NS * combo_count
        else:
            board_ns = (
                costs.THREE_RANGES_BOARD_NS
                + costs.THREE_RANGES_HERO_NS * hero_size
                + costs.THREE_RANGES_NARROW_OPPONENT_NS * narrow_size
                + costs.THREE_RANGES_WIDE_OPPONENT_NS * wide_size
            )
        return board_ns * costs.NANOSECOND

    def _sweep(self, board_masks: Array, multiplicities: Array, weights: Array) -> Array:
        tables = get_pair_tables(self.request.game)
        hands, _, _ = self._live_hands
        sums = self._allocate_sums(3)
        if self._has_known_hero:
            sweep_with_known_hero(tables, board_masks, multiplicities, hands, weights, sums)
        else:
            order_buffer = np.empty(len(hands), np.uint32)
            sweep_three_ranges(
                tables, board_masks, multiplicities, hands, weights, order_buffer, sums
            )
        return sums

    def _list_outcome_scores(self) -> Array:
        # The hero scores 3, and the better opponent 2, 3 or 4. The other opponent ties with that
        # one, or has a deficit of 1.
        return np.array(
            [
                [(3, best - first_deficit, best - second_deficit)]
                for best in (2, 3, 4)
                for first_deficit, second_deficit in ((0, 1), (0, 0), (1, 0))
            ]
        )


class OmahaRanges(OutcomeSweep):
    """For two seats of four cards. An outcome compares their highs, and their lows if any."""

    @staticmethod
    def supports_request(request: Request) -> bool:
        game = request.game
        has_supported_low = all(part.ranking == "eight-or-better" for part in game.parts[1:])
        return len(request.hands) == 2 and game.hand == 4 and has_supported_low

    @property
    def is_always_selected(self) -> bool:
        return self.request.pending_board_count <= 1

    @property
    def _has_low(self) -> bool:
        return len(self.request.game.parts) > 1

    @property
    def seconds_per_step(self) -> float:
        hero_size, opponent_size = (self._range_sizes[seat] for seat in self._seats)
        hands_ns = costs.OMAHA_HERO_NS * hero_size + costs.OMAHA_OPPONENT_NS * opponent_size
        part_count = len(self.request.game.parts)
        return (costs.OMAHA_BOARD_NS + hands_ns) * part_count**2 * costs.NANOSECOND

    def _sweep(self, board_masks: Array, multiplicities: Array, weights: Array) -> Array:
        hands, masks, _ = self._live_hands
        sums = self._allocate_sums(2, LOW_STAGE_COUNT) if self._has_low else self._allocate_sums(1)
        strength_rank_buffer = np.empty((2, len(hands)), np.uint16)
        order_buffer = np.empty(len(hands), np.uint32)
        subset_weight_buffer = np.empty(
            SUBSET_COUNT * MAX_LOW_RANK_COUNT if self._has_low else SUBSET_COUNT
        )
        sweep_omaha(
            get_pair_tables(self.request.game),
            board_masks,
            multiplicities,
            list_all_hands(2),
            hands,
            masks,
            weights,
            strength_rank_buffer,
            order_buffer,
            subset_weight_buffer,
            sums.reshape(len(sums), 3, -1),
        )
        return sums

    def _list_outcome_scores(self) -> Array:
        # Each pair is the hero's score and the opponent's. The hero scores 2, and 0 means no low.
        scores_by_part = [[(2, 1), (2, 2), (2, 3)]]
        if self._has_low:
            scores_by_part.append(list(product((0, 2), range(LOW_STAGE_COUNT))))
        return np.array(list(product(*scores_by_part)))
