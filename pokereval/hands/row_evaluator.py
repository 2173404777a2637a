"""Validation and evaluation of card rows, each of which has hole cards and then a board."""

import numpy as np

from .._native import ffi, lib
from ..cards.combos import Array
from ..games.shapes import supports_pair_tables
from ..kernels.pair_lookup import score_pair_rows
from ..kernels.pair_tables import build_pair_tables
from ..kernels.records import make_contiguous
from .evaluator import HandEvaluator

_PATH_IDS = {
    name: getattr(lib, f"PE_{name.upper()}") for name in ("portable", "neon", "avx2", "avx512")
}
SIMD_PATHS = [name for name, path_id in _PATH_IDS.items() if lib.pe_has_path(path_id)]
"""The SIMD code paths that this CPU supports, in ascending order of speed."""
simd_path = SIMD_PATHS[-1]
"""The code path in use. Tests and benchmarks replace it."""

NO_INVALID_ROW = -1
_MIN_ROWS_FOR_PAIR_TABLES = 1000


def find_invalid_row(rows: Array, deck_mask: int, required_count: int | None = None) -> int:
    """Return the index of the first row that the deck cannot deal, or `NO_INVALID_ROW`.

    `rows` must be contiguous. Only the columns after the first `required_count` may be padding.
    """
    if required_count is None:
        required_count = rows.shape[1]
    cards = ffi.from_buffer("uint8_t[]", rows)
    return lib.pe_find_invalid_row(deck_mask, cards, len(rows), rows.shape[1], required_count)


def list_first_invalid_rows(
    rows: Array, deck_mask: int, required_count: int | None, has_wrong_size: Array | None
) -> list[int]:
    """Return the row from `find_invalid_row` and the first row that `has_wrong_size` flags.

    They are in ascending order, and the list is empty if every row is valid. A caller passes these
    rows to its single-hand reader, which raises the error.
    """
    row_indices = {find_invalid_row(rows, deck_mask, required_count)}
    if has_wrong_size is not None:
        row_indices.update(has_wrong_size.nonzero()[0][:1])
    return sorted(row_indices - {NO_INVALID_ROW})


def evaluate_rows(evaluator: HandEvaluator, rows: Array, hole_count: int) -> Array:
    """Return the strength of each of `rows`, which must be valid.

    They may hold suitless cards (`SUITLESS + rank`), which belong to no flush.
    """
    strengths = np.empty(len(rows), np.uint16)
    lib.pe_evaluate_plan_rows(
        evaluator.plan,
        ffi.from_buffer("uint8_t[]", np.ascontiguousarray(rows)),
        len(rows),
        rows.shape[1],
        hole_count,
        ffi.from_buffer("uint16_t[]", strengths),
    )
    return strengths


def validate_and_evaluate_rows(
    evaluator: HandEvaluator, rows: Array, hole_count: int, out: Array
) -> int:
    """Write the strengths of `rows` to `out`. Return the first invalid row, or `NO_INVALID_ROW`."""
    row_count, width = rows.shape
    board_count = width - hole_count
    (played_count, positions), *other_uses = evaluator.uses
    is_layout = evaluator.is_layout
    uses_entire_board = not (other_uses or is_layout) and len(positions) >= board_count
    if uses_entire_board and played_count is None:  # The SIMD path validates as it evaluates.
        cards = ffi.from_buffer("uint8_t[]", rows)
        strengths = ffi.from_buffer("uint16_t[]", out)
        return lib.pe_evaluate_batch(
            _PATH_IDS[simd_path], evaluator.plan, cards, row_count, width, strengths
        )

    invalid_row = find_invalid_row(rows, evaluator.deck_mask, hole_count if is_layout else width)
    if invalid_row != NO_INVALID_ROW:
        return invalid_row
    rankings = (evaluator.ranking,)
    if (
        uses_entire_board
        and board_count == 5
        and row_count >= _MIN_ROWS_FOR_PAIR_TABLES
        and not (any(evaluator.wilds) or evaluator.min_strength)
        and supports_pair_tables(rankings, played_count, hole_count)
    ):
        tables = build_pair_tables(rankings, played_count, hole_count)
        score_pair_rows(tables, make_contiguous(rows), out)
    else:
        out[:] = evaluate_rows(evaluator, rows, hole_count)
    return NO_INVALID_ROW
