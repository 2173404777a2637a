"""The lists of boards that the Cartesian sampler stratifies.

A *block* is `LANES` boards, one in each lane of a SIMD vector. It takes them from equally spaced
indices, so similar boards should be adjacent.
The *flush suit* of a board is its suit with three or more cards, in which a flush is possible.
"""

from functools import cache

import numpy as np

from ... import package_data
from ...cards import CLUBS, make_mask
from ...cards.combos import Array
from ...cards.suits import extract_suit, list_canonical_masks
from ...deals.request import Request
from ...kernels.cartesian_product import list_completions
from ...kernels.lanes import LANES
from ...kernels.pair_lookup import NO_BOARD

_SUITS = np.arange(4)[:, None]


def sort_board_orbits() -> Array:
    """Return a row with a board from each orbit of suit permutations, and a row of multiplicities.

    The longest suit of each board is clubs. The boards are sorted by the length of their flush
    suit, then by their pairs and trips, and then by their ranks.
    """
    masks, multiplicities = list_canonical_masks(5)
    suits = extract_suit(masks, _SUITS)
    longest_first = np.argsort(-np.bitwise_count(suits).astype(int), 0, "stable")
    suits = np.take_along_axis(suits, longest_first, 0)
    rank_counts = suits.sum(axis=0)  # Each rank has a count of four bits.
    repeated = rank_counts & 0b110 * CLUBS  # A count of 2 to 4 has one of these bits.
    # A pair or quads adds 1 to this sort key, and trips add 4.
    pairing = np.bitwise_count(repeated) + 3 * np.bitwise_count(repeated >> 1 & rank_counts)
    flush_suit = np.where(np.bitwise_count(suits[0]) < 3, 0, suits[0])
    order = np.lexsort((flush_suit, rank_counts, repeated, pairing, np.bitwise_count(flush_suit)))
    return np.array([(suits << _SUITS).sum(axis=0), multiplicities])[:, order]


@cache
def list_preflop_boards(deck_mask: int) -> Array:
    """Return the boards of `sort_board_orbits`, repeated in proportion to their multiplicity."""
    masks, multiplicities = package_data.load_array("boards")
    # Every multiplicity is a multiple of 4. A board outside `deck_mask` is left out.
    return np.repeat(masks, np.where(masks & ~deck_mask, 0, multiplicities // 4))


def list_runouts(request: Request) -> Array:
    """Return every complete board, padded and ordered so that each block has one flush suit."""
    boards = list_completions(
        make_mask(request.board), request.pending_board_count, request.unseen_mask
    )
    is_flush_by_suit = np.bitwise_count(extract_suit(boards, _SUITS)) >= 3
    groups = [boards[is_flush] for is_flush in is_flush_by_suit if is_flush.any()] or [boards[:0]]
    non_flush_boards = boards[~is_flush_by_suit.any(axis=0)]
    blocks = []  # Each array has a row for each lane and a column for each block.
    for index, flush_boards in enumerate(groups):
        group = np.concatenate([flush_boards, non_flush_boards[index :: len(groups)]])
        padding = np.full(-len(group) % LANES, NO_BOARD)
        blocks.append(np.concatenate([group, padding]).reshape(LANES, -1))
    return np.hstack(blocks).ravel()
