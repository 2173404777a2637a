"""The exact equity of every hold'em starting hand against two random hands."""

from dataclasses import dataclass
from math import comb

import numpy as np

from ... import costs, package_data
from ...cards.combos import COMBO_COUNT, Array, list_all_masks
from ...cards.suits import index_orbits
from ...execution.job import StepJob
from ...execution.runner import Runner
from ...games import Game
from ...kernels.exact.random_opponent import sum_against_two
from ...kernels.pair_tables import get_pair_tables

_CANONICAL_BOARD_COUNT = 134_459
_DEALS_PER_COMBO = comb(50, 5) * comb(45, 2) * comb(43, 2)


@dataclass(eq=False)
class TwoRandomOpponents(StepJob[Array]):
    """Sums each combo's share of the pot. A step is one canonical five-card board."""

    game: Game

    step_count = _CANONICAL_BOARD_COUNT
    seconds = costs.AGAINST_TWO_SECONDS

    def accumulate_steps(self, start: int, stop: int) -> Array:
        board_masks, multiplicities = package_data.load_array("boards")[:, start:stop].copy()
        share_sums = np.zeros(COMBO_COUNT)
        sum_against_two(get_pair_tables(self.game), board_masks, multiplicities, share_sums)
        return share_sums

    def compute_class_equities(self, runner: Runner) -> Array:
        """Return the equity of each starting hand, in the order of `list_canonical_masks`."""
        orbits = index_orbits(list_all_masks(2))
        share_sums = np.bincount(orbits, self.run(runner, "starting hands"))
        return share_sums / np.bincount(orbits) / _DEALS_PER_COMBO
