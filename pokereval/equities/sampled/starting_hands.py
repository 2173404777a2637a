"""The equity of every starting hand against one or more random opponents.

All the hands play the same deals, as `kernels.sampled.starting_hands` describes. Each chunk is
played twice, and the squared difference of the two replicates estimates the variance of their sum.
A *class* of hands is an orbit under suit permutation, in the order of `list_canonical_masks`.
A *hero* is a combo that is played for its class. A *round* is `_CHUNKS_PER_ROUND` chunks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, count
from math import ceil, comb

import numpy as np

from ... import costs
from ...cards import get_rank, has_bit
from ...cards.combos import Array, list_all_hands, pack_masks, unpack_masks
from ...cards.suits import index_orbits, list_canonical_masks
from ...execution.job import Job
from ...execution.runner import Chunk, Runner
from ...execution.seeds import make_rng_state
from ...games import Game
from ...kernels.lanes import LANES
from ...kernels.pair_tables import get_pair_tables
from ...kernels.records import allocate_aligned
from ...kernels.sampled.starting_hands import (
    POT_SIZE,
    RANDOM_BOARD,
    HeroBuffers,
    Heroes,
    sample_starting_hands,
)

_CHUNKS_PER_ROUND = 256
_RANDOM_BOARDS_PER_CHUNK = 150
"""The number of boards in a chunk, in Omaha."""
_DEALS_PER_RANDOM_BOARD = 8
_TEN = 8
_KING = 11


@cache
def _build_heroes(hand_size: int) -> tuple[Heroes, Array]:
    """Return the heroes, and the class index of each but the leading ones, which are padding.

    Hold'em plays four to six combos of each class. Those whose equity varies most play at *full
    rate*, on every deal, and the others on half. Omaha plays one hand of each class, at full rate.
    """
    if hand_size == 2:
        hands = list_all_hands(2)
        low, high = get_rank(hands).T
        is_pair = low == high
        is_full_rate = is_pair | (high >= _KING) | (low >= _TEN)
        # A suit offset of 0 gives the 4 suited combos of a class, and 1 gives 4 of the 12 offsuit.
        is_played = is_pair | ((hands[:, 1] - hands[:, 0]) % 4 < 2)
        order = np.lexsort((index_orbits(pack_masks(hands)), ~is_pair, ~is_full_rate))
        hands = hands[order[is_played[order]]]
        full_rate_count = int(np.count_nonzero(is_full_rate & is_played))
    else:
        hands = unpack_masks(list_canonical_masks(hand_size)[0], hand_size)
        full_rate_count = len(hands)
    class_indices = index_orbits(pack_masks(hands))
    padding = -len(hands) % LANES
    hands = np.concatenate([hands[:padding], hands])
    masks = pack_masks(hands)
    pairs = [52 * second + first for first, second in combinations(hands.astype(np.uint16).T, 2)]
    has_card = has_bit(masks.reshape(-1, 1, LANES), np.arange(52)[:, None])
    lanes_by_card = (has_card << np.arange(LANES)).sum(axis=2)
    group_count = ceil((padding + full_rate_count) / LANES)
    return Heroes(masks, np.column_stack(pairs), lanes_by_card, group_count), class_indices


@dataclass(eq=False)
class _StartingHandJob(Job):
    """Sums the chips won, squared differences and deals, each by opponent count and class."""

    game: Game
    max_opponents: int
    min_opponents: int
    stderr: float
    seed: int

    def generate_chunks(self) -> Iterator[Chunk]:
        """Yield endless rounds of chunks. A round of hold'em covers every class of board."""
        if self.game.hand == 2:
            boards, multiplicities = list_canonical_masks(5)
            deal_counts = 2 * multiplicities  # One round then reaches the charts' error.
        else:
            boards = np.full(_CHUNKS_PER_ROUND * _RANDOM_BOARDS_PER_CHUNK, RANDOM_BOARD)
            deal_counts = np.full(len(boards), _DEALS_PER_RANDOM_BOARD)
        for index in count():
            board_slice = slice(index % _CHUNKS_PER_ROUND, None, _CHUNKS_PER_ROUND)
            data = boards[board_slice].copy(), deal_counts[board_slice].copy()
            yield Chunk(index, index + 1, costs.STARTING_HANDS_CHUNK_SECONDS, data)

    def _sample_replicate(self, boards: Array, deal_counts: Array, stream_index: int) -> Array:
        """Return the chips won, by opponent count and class."""
        heroes, class_indices = _build_heroes(self.game.hand)
        group_count = len(heroes.lanes_by_card)
        shape = group_count, self.max_opponents, LANES
        buffers = HeroBuffers(
            allocate_aligned((group_count, LANES), np.uint16),
            allocate_aligned(shape, np.uint16),
            allocate_aligned(shape, np.int32),
        )
        tables = get_pair_tables(self.game)
        rng_state = make_rng_state(self.seed, stream_index)
        sample_starting_hands(tables, boards, deal_counts, heroes, rng_state, buffers)
        chips_by_hero = np.concatenate(buffers.total_chips, axis=1)[:, -len(class_indices) :]
        return np.array([np.bincount(class_indices, chips) for chips in chips_by_hero])

    def __call__(self, chunk: Chunk) -> Array:
        boards, deal_counts = chunk.data
        first = self._sample_replicate(boards, deal_counts, 2 * chunk.start)
        second = self._sample_replicate(boards, deal_counts, 2 * chunk.start + 1)
        deal_count = np.full_like(first, 2 * deal_counts.sum())
        return np.array([first + second, (first - second) ** 2, deal_count])

    @cached_property
    def _contested_chips_per_deal(self) -> Array:
        """The expected chips that a class plays for. It is exact, so dividing by it is unbiased."""
        size = self.game.hand
        opponent_counts = range(1, self.max_opponents + 1)
        unblocked_rates = [comb(47 - n * size, size) / comb(52, size) for n in opponent_counts]
        heroes, class_indices = _build_heroes(size)
        play_rates = np.ones(len(heroes.masks))
        play_rates[heroes.full_rate_group_count * LANES :] = 0.5
        class_rates = np.bincount(class_indices, play_rates[-len(class_indices) :])
        return POT_SIZE * np.outer(unblocked_rates, class_rates)

    def compute_estimates(self, total: Array) -> tuple[Array, Array]:
        """Return the equities and their standard errors."""
        chips_won, squared_differences, deal_count = total
        contested_chips = self._contested_chips_per_deal * deal_count
        return chips_won / contested_chips, np.sqrt(squared_differences) / contested_chips

    def estimate_progress(self, total: Array, last_chunk: Chunk) -> float:
        """Return the progress towards `stderr`, which can reach 1 only at the end of a round."""
        _, stderrs = self.compute_estimates(total)
        progress = (self.stderr / stderrs[self.min_opponents - 1 :].max()) ** 2
        max_progress = 0.999 if last_chunk.stop % _CHUNKS_PER_ROUND else 1
        return float(min(progress, last_chunk.stop / _CHUNKS_PER_ROUND, max_progress))


def estimate_starting_equities(
    game: Game, max_opponents: int, stderr: float, seed: int, runner: Runner, min_opponents: int = 1
) -> tuple[Array, Array]:
    """Return equities and standard errors, by class, against 1 to `max_opponents` opponents.

    The target `stderr` is met against `min_opponents` or more.
    """
    job = _StartingHandJob(game, max_opponents, min_opponents, stderr, seed)
    return job.compute_estimates(job.run(runner, "starting hands"))
