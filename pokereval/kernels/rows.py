"""The rows of a batch that share one `DealLayout` and differ only in their known cards.

Here a *layout* is that `DealLayout` record, not a kind of board.
"""

from typing import NamedTuple

import numpy as np

from ..cards import UNKNOWN
from .deal_spec import DealLayout
from .records import Array2D, Ints
from .toolchain.decorators import helper


class BatchRows(NamedTuple):
    """The known cards of some rows of a batch."""

    row_indices: Ints
    """The index of each row in the batch, which selects its random stream."""
    cards: Array2D[np.uint8]
    deal_indices: Ints
    """The index in the deal for each leading column of `cards`. Further columns are dead cards."""
    deck_mask: int


NO_ROWS = BatchRows(np.zeros(0, np.int64), np.zeros((0, 0), np.uint8), np.zeros(0, np.int64), 0)
"""The value for a request that is not a batch, whose layout already has its known cards."""


@helper
def load_row(layout: DealLayout, rows: BatchRows, row: int) -> None:
    """Replace the known cards of `layout` with `rows.cards[row]`."""
    layout.unseen_mask = rows.deck_mask
    for i in range(rows.cards.shape[1]):
        layout.unseen_mask &= ~(1 << min(rows.cards[row, i], UNKNOWN))  # This skips padding.
    for i in range(len(rows.deal_indices)):
        layout.cards[rows.deal_indices[i]] = rows.cards[row, i]
