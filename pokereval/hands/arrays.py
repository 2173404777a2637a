"""Operations on card rows: two-dimensional `uint8` arrays in which `ABSENT` pads a short row."""

from typing import Any, NamedTuple

import numpy as np

from .._native import lib
from ..cards import DECK_SIZE, JOKER
from ..cards.combos import Array

ABSENT = lib.PE_ABSENT
"""Padding, which is -1 as an unsigned byte."""
_MASK_BY_CARD = np.zeros(ABSENT + 1, np.int64)
_MASK_BY_CARD[:DECK_SIZE] = 1 << np.arange(DECK_SIZE)


class _DealArrays(NamedTuple):
    hands: Array
    boards: Array


class Deals(_DealArrays):
    """Arrays of cards, with a row for each deal."""

    game: Any = None
    """The `Game` that `deal` dealt, which is the default of a function that takes the deals."""

    def _replace(self, **arrays: Array) -> Deals:
        deals = Deals(**self._asdict() | arrays)
        deals.game = self.game
        return deals

    __replace__ = _replace


def strip_padding(row: Array) -> list[int]:
    return [card for card in row.tolist() if card != ABSENT]


def move_padding_to_end(rows: Array) -> Array:
    is_padding = rows == ABSENT
    if not (is_padding[:, :-1] > is_padding[:, 1:]).any():
        return rows
    return np.take_along_axis(rows, is_padding.argsort(axis=1, kind="stable"), 1)


def resize_rows(rows: Array, width: int) -> Array:
    """Return `rows` with `width` columns. A longer row is emptied, so that it fails validation."""
    missing_count = width - rows.shape[1]
    if missing_count == 0:
        return rows
    if missing_count > 0:
        return np.pad(rows, [(0, 0), (0, missing_count)], constant_values=ABSENT)
    rows = move_padding_to_end(rows)
    return np.where(rows[:, width, None] == ABSENT, rows[:, :width], ABSENT)


def compute_row_masks(rows: Array) -> Array:
    """Return the mask of each of `rows`, ignoring any value that is not a card."""
    masks: Array = _MASK_BY_CARD[rows].sum(axis=1)
    return masks


def join_columns(*blocks: Array) -> Array:
    """Return `np.hstack(blocks)`, several times faster by copying each row as one item."""
    sources = [
        block if block.strides[1] == 1 else block.copy() for block in blocks if block.shape[1]
    ]
    if len(sources) == 1 and sources[0].flags.c_contiguous:
        return sources[0]
    rows = np.empty((len(blocks[0]), sum(block.shape[1] for block in blocks)), np.uint8)
    start = 0
    for source in sources:
        width = source.shape[1]
        row_dtype = f"V{width}"
        rows[:, start : start + width].view(row_dtype)[:] = source.view(row_dtype)
        start += width
    return rows


def renumber_second_jokers(rows: Array) -> Array:
    """Return `rows` with the second `JOKER` in a row replaced by the second joker."""
    is_joker = rows == JOKER
    return np.where(is_joker & (is_joker.cumsum(axis=1) == 2), JOKER + 1, rows)
