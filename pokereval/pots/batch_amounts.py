"""The rules for the dead money of a batch, whether its amounts are integers or floats."""

from collections.abc import Sequence

import numpy as np

from ..cards.combos import Array
from ..errors import PokerError
from .chips import make_short_ante_error


def broadcast_dead_money(amounts: Array, row_count: int, seat_count: int) -> Array:
    """Return the dead money by row, with one column for its total or a column for each seat."""
    if amounts.shape == (row_count,) == (seat_count,):
        raise PokerError(
            f"dead_money has {row_count} amounts, which could be one for each row or one for each "
            f"seat; give it the shape {(row_count, 1)} or {(1, seat_count)}"
        )
    if amounts.shape == (row_count,):
        amounts = amounts[:, None]
    row_shapes = [(row_count, 1), (row_count, seat_count)]
    if amounts.shape not in [(), (1, 1), (seat_count,), (1, seat_count), *row_shapes]:
        raise PokerError(
            f"dead_money must be a total, or have the shape {(row_count,)}, {(seat_count,)} or "
            f"{(row_count, seat_count)}, not {amounts.shape}"
        )
    amounts = np.atleast_2d(amounts)
    return np.broadcast_to(amounts, (row_count, amounts.shape[1]))


def validate_antes(
    dead_money: Array, lacks_stake: Array, row_indices: Sequence[int] | Array
) -> None:
    """Raise if a seat is all in for part of an ante. `lacks_stake` marks each live stake of 0."""
    is_short = (dead_money > 0) & (dead_money < dead_money.max(axis=1, keepdims=True))
    offsets, seats = np.nonzero(is_short & lacks_stake)
    if offsets.size:
        raise PokerError(f"row {row_indices[offsets[0]]}: {make_short_ante_error(seats[0])}")
