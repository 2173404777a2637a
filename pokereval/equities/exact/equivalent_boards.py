"""The exact method for known hands that scores one board of each equivalence class.

`kernels.exact.equivalent_boards` describes the classes of natural cards. Wild cards are
interchangeable, and so are bugs, so a class has only a count of each.
"""

__lazy_modules__ = ["pokereval.kernels.exact.equivalent_boards", "pokereval.kernels.rules"]

from functools import cached_property
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from ... import costs
from ...cards import CLUBS, UNKNOWN, make_mask, unpack_cards
from ...cards.combos import Array
from ...deals.request import Request
from ...games.shapes import uses_suits_only_for_flushes
from ...kernels.accumulator import Accumulator
from ...kernels.cartesian_product import Product, make_product
from ...kernels.exact.equivalent_boards import ClassBuffers, list_board_classes
from ...kernels.native import get_c_array
from ...kernels.pair_tables import BOARD_SIZE
from ...kernels.rules import build_rules
from .enumeration import DealEnumeration

_MIN_PENDING_COUNT = 3
"""With fewer cards to come, listing the classes costs about as much as it saves."""


class _Stratum(NamedTuple):
    """The boards that add the same number of wild cards, and the same number of bugs."""

    wild_mask: int
    """One choice of those cards."""
    choice_count: int
    natural_count: int
    flush_thresholds: list[int]
    """By suit, the fewest natural cards to come with which a hand can have a flush."""


def _count_cards_to_flush(request: Request, suit: int) -> int:
    """Return the fewest wild cards or cards of `suit` that must come for a hand to have a flush.

    It is more than the cards to come if no flush is possible, and may be negative.
    """
    game = request.game
    suited_mask = CLUBS << suit | game.wilds.fixed_mask
    held_count = max([(make_mask(hand.cards) & suited_mask).bit_count() for hand in request.hands])
    board_count = (make_mask(request.board) & suited_mask).bit_count()
    missing_counts = [
        ranking.size - board_count - (held_count if hole_count is None else hole_count)
        for part in game.parts
        if (ranking := part.hand_ranking) and ranking.has_flushes
        for hole_count, _ in game.get_uses(part)
        if held_count >= (hole_count or 0)
    ]
    return min(missing_counts, default=BOARD_SIZE + 1)


class BoardClassEnumeration(DealEnumeration):
    """Passes one board of each class to the general scorer, weighted by the size of the class."""

    @staticmethod
    def supports_request(request: Request) -> bool:
        return (
            _MIN_PENDING_COUNT <= request.pending_board_count <= BOARD_SIZE
            and uses_suits_only_for_flushes(request.game)
            and not (UNKNOWN in request.hole_cards or request.has_dependent_deals)
        )

    @property
    def _natural_mask(self) -> int:
        return self.request.unseen_mask & ~self.request.game.wilds.fixed_mask

    @cached_property
    def _strata(self) -> list[_Stratum]:
        request = self.request
        wilds = unpack_cards(request.unseen_mask & request.game.wilds.wild_mask)
        bugs = unpack_cards(request.unseen_mask & request.game.wilds.bug_mask)
        missing_counts = [_count_cards_to_flush(request, suit) for suit in range(4)]
        return [
            _Stratum(
                make_mask(wilds[:wild_count] + bugs[:bug_count]),
                comb(len(wilds), wild_count) * comb(len(bugs), bug_count),
                natural_count,
                [max(count - wild_count - bug_count, 0) for count in missing_counts],
            )
            for wild_count, bug_count in product(range(len(wilds) + 1), range(len(bugs) + 1))
            if (natural_count := request.pending_board_count - wild_count - bug_count) >= 0
        ]

    def _estimate_class_count(self, stratum: _Stratum) -> int:
        """Return the size of `stratum`, as if no board had several flush suits."""
        natural_mask = self._natural_mask
        size = stratum.natural_count
        class_count = comb(12 + size, size)  # The multisets of 13 ranks.
        for suit, threshold in enumerate(stratum.flush_thresholds):
            suit_size = (natural_mask & CLUBS << suit).bit_count()
            for offsuit_count in range(size - threshold + 1):
                multiset_count = comb(12 + offsuit_count, offsuit_count)
                class_count += comb(suit_size, size - offsuit_count) * multiset_count
        return min(class_count, comb(natural_mask.bit_count(), size))

    def estimate_seconds(self, step_count: int) -> float:
        class_count = sum(map(self._estimate_class_count, self._strata))
        class_seconds = self.seconds_per_deal + costs.LISTED_CLASS_NS * costs.NANOSECOND
        return len(self._strata) * costs.CLASS_LIST_SETUP_SECONDS + class_count * class_seconds

    @cached_property
    def candidates(self) -> tuple[Product, Array]:
        """The product whose one dimension has a board of each class, and the classes' sizes."""
        unseen_count = self.request.unseen_mask.bit_count()
        capacity = comb(unseen_count, min(self.request.pending_board_count, unseen_count // 2))
        buffers = ClassBuffers(
            np.empty(capacity, np.int64), np.empty(capacity), np.empty(capacity, np.int64)
        )
        masks = []
        weights = []
        for stratum in self._strata:
            class_count = list_board_classes(
                build_rules(self.request.game),
                get_c_array("pe_low_index", np.uint32),
                get_c_array("pe_high_index", np.uint32),
                self._natural_mask,
                stratum.natural_count,
                np.array(stratum.flush_thresholds),
                buffers,
            )
            masks.append(buffers.masks[:class_count] | stratum.wild_mask)
            weights.append(buffers.weights[:class_count] * stratum.choice_count)
        return make_product([np.concatenate(masks)]), np.concatenate(weights)

    def accumulate_steps(self, start: int, stop: int) -> Accumulator:
        accumulator = super().accumulate_steps(start, stop)
        accumulator.deal_count = accumulator.total_weight
        return accumulator
