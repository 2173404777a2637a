"""The pair tables in one byte for each entry, which doubles the boards in a SIMD register.

An *ordinal* replaces a strength. On any one board, ordinals compare as their strengths do, but they
cannot be compared between boards. The strengths alternate between *bands* of flushes and of other
hands. Each band has its own interval of ordinals, in which each row numbers its distinct strengths.
So a row of `by_ranks` can be compared with any row of `by_suit`. A strength of 0 stays 0.
"""

import numpy as np

from ... import package_data
from ...cards.combos import Array
from ...games import Game, cache_per_game
from ...games.hand_names import get_category_spans
from ...games.rankings import FLUSH_CATEGORIES, Ranking
from ...kernels.pair_tables import STORED_STRENGTHS, compute_strengths
from ...kernels.sampled.board_blocks import Ordinals

STORED_ORDINALS = {
    key: name.replace("strengths", "ordinals") for key, name in STORED_STRENGTHS.items()
}
_BAND_STARTS = (0, 96, 176, 224, 240)
"""The least ordinal of each band: below a flush, a flush, above it, a straight flush, and above.

The tests check that no row overflows a band, for every ranking that can have pair tables.
"""


def compute_ordinals(ranking: Ranking, hole_count: int | None) -> Array:
    """Return the result of `compute_strengths`, with an ordinal in place of each strength."""
    is_flush = np.zeros(ranking.max_strength + 1, bool)
    for category, span in get_category_spans(ranking).items():
        is_flush[span] = category in FLUSH_CATEGORIES
    is_new_band = np.diff(is_flush, prepend=False)
    band_starts = np.take(_BAND_STARTS, is_new_band.cumsum())
    strengths = compute_strengths(ranking, hole_count)
    order = strengths.argsort(kind="stable")
    sorted_strengths = np.take_along_axis(strengths, order, 1)
    is_new_strength = np.diff(sorted_strengths, prepend=0) > 0
    dense_ranks = is_new_strength.cumsum(axis=1)
    # The first strength of each band raises the offset to that band's start.
    offsets = np.maximum.accumulate(band_starts[sorted_strengths] - dense_ranks, axis=1).clip(0)
    ordinals = np.empty(strengths.shape, np.uint8)
    np.put_along_axis(ordinals, order, dense_ranks + offsets, 1)
    return ordinals


@cache_per_game
def get_ordinals(game: Game) -> Ordinals:
    """Return the ordinals of `game`, whose shape must be `Shape.TWO_HOLE_CARDS`."""
    hole_count = game.uses[0].hole_count
    keys = [(part.hand_ranking, hole_count) for part in game.parts if part.hand_ranking]
    tables = [
        package_data.load_array(STORED_ORDINALS[key])
        if key in STORED_ORDINALS
        else compute_ordinals(*key)
        for key in keys
    ]
    return Ordinals(tables[0], tables[-1])
