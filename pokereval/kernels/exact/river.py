"""The values of every combo at a solver's terminal nodes, on one complete board.

Each card has a *list* of the combos that hold it, and one more list has all the combos. A list has
a *bucket* for each strength that occurs in it, in ascending order. The *parent* of a card's bucket
is the bucket of that strength among all combos. A board's *bucket table* stores these indices.

A showdown adds each weight to the buckets of its two cards, and those to their parents. Prefix sums
then give each bucket's value against its list. By inclusion-exclusion, a combo's value is that of
the parent, less those of its two buckets. No loop over the combos has a branch on the board.

The two `write_` functions call no helper, so that `jit` can compile them alone. Each reads all of
`reach` before it writes `out`, so those may overlap. Each returns False without writing if the sum
of the unblocked weights is not finite. `sums` is working memory of `MAX_BUCKET_COUNT` items.
"""

import numpy as np

from ...cards.combos import COMBO_COUNT
from ..pair_lookup import CARD_CLASS_COUNT
from ..pair_tables import PairTables
from ..records import Array2D, Floats, Record, Shorts, declare_array
from ..toolchain.decorators import inlined, scratch_kernel
from .sweep import ANY_CARD, BLOCKED, PADDED_STRENGTH_RANK_COUNT, SweepScratch, rank_hands

BUCKET_TABLE_SHAPE = (4, COMBO_COUNT)
_FIRST_CARD, _SECOND_CARD, _PARENTS, _LIST_STARTS = range(4)
"""The rows of a bucket table: two by combo, one by bucket, and one by list with its first bucket.

The 47 unseen cards have fewer buckets than there are combos, so the parents fit in a row.
"""
_LIST_COUNT = ANY_CARD + 1
_BLOCKED_BUCKET_COUNT = 16
"""The first buckets take the weights of blocked combos. One bucket would serialize their sums."""
MAX_BUCKET_COUNT = _BLOCKED_BUCKET_COUNT + ANY_CARD * CARD_CLASS_COUNT + PADDED_STRENGTH_RANK_COUNT
"""In a card's list, a strength depends only on the card class of the other card."""
_MAX_TOTAL = 1e307
"""Sums are compared with this, because the option `reassoc` makes `isfinite` always true."""
_INTERLEAVE_STRIDE = COMBO_COUNT // 6
"""Consecutive combos often share a bucket, so six distant runs of them are summed in turn."""


class BucketTableScratch(SweepScratch):
    """The working memory for building a bucket table."""

    buckets: Shorts = declare_array("u2", _LIST_COUNT, PADDED_STRENGTH_RANK_COUNT)
    """By list and strength rank, whether a combo has it, and later the index of its bucket."""


class RiverScratch(Record):
    """The working memory for one evaluation."""

    sums: Floats = declare_array("f8", MAX_BUCKET_COUNT)


@scratch_kernel
def build_bucket_table(
    scratch: BucketTableScratch,
    tables: PairTables,
    board_mask: int,
    deck_mask: int,
    combos: Array2D[np.uint8],
    table: Array2D[np.uint16],
) -> None:
    """Write the bucket `table` of all `combos` on the five cards of `board_mask`."""
    max_rank = rank_hands(tables, scratch, board_mask, board_mask | ~deck_mask, combos)
    buckets = scratch.buckets
    for card in range(_LIST_COUNT):
        for strength_rank in range(PADDED_STRENGTH_RANK_COUNT):
            buckets[card, strength_rank] = 0
    for combo in range(COMBO_COUNT):
        strength_rank = scratch.strength_ranks[combo]
        buckets[combos[combo, 0], strength_rank] = buckets[combos[combo, 1], strength_rank] = 1
        buckets[ANY_CARD, strength_rank] = 1
    bucket_count = _BLOCKED_BUCKET_COUNT
    for card in range(_LIST_COUNT):
        table[_LIST_STARTS, card] = bucket_count
        for strength_rank in range(BLOCKED + 1, max_rank + 1):
            is_used = buckets[card, strength_rank]
            buckets[card, strength_rank] = bucket_count
            bucket_count += is_used
    table[_LIST_STARTS, _LIST_COUNT] = bucket_count
    for combo in range(COMBO_COUNT):
        strength_rank = scratch.strength_ranks[combo]
        for row in (_FIRST_CARD, _SECOND_CARD):
            blocked_bucket = (2 * combo + row) % _BLOCKED_BUCKET_COUNT
            live_bucket = buckets[combos[combo, row], strength_rank]
            bucket = blocked_bucket if strength_rank == BLOCKED else live_bucket
            table[row, combo] = bucket
            table[_PARENTS, bucket] = buckets[ANY_CARD, strength_rank]


@inlined
def write_showdown_values(
    table: Array2D[np.uint16], reach: Floats, sums: Floats, out: Floats
) -> bool:
    """Write to `out` the weight in `reach` that each combo beats, less that which beats it."""
    for bucket in range(table[_LIST_STARTS, _LIST_COUNT]):
        sums[bucket] = 0.0
    for offset in range(_INTERLEAVE_STRIDE):
        for run in range(COMBO_COUNT // _INTERLEAVE_STRIDE):
            index = np.uint64(run * _INTERLEAVE_STRIDE + offset)
            weight = reach[index]
            sums[table[_FIRST_CARD, index]] += weight
            sums[table[_SECOND_CARD, index]] += weight
    for bucket in range(_BLOCKED_BUCKET_COUNT):
        sums[bucket] = 0.0
    card_buckets = range(np.uint64(_BLOCKED_BUCKET_COUNT), np.uint64(table[_LIST_STARTS, ANY_CARD]))
    # Both buckets of a combo add to their parent, and both read it, so it would count four times.
    for bucket in card_buckets:
        sums[table[_PARENTS, bucket]] += sums[bucket] / 4
    for card in range(_LIST_COUNT):
        buckets = range(
            np.uint64(table[_LIST_STARTS, card]), np.uint64(table[_LIST_STARTS, card + 1])
        )
        total = 0.0
        for bucket in buckets:
            weight = sums[bucket]
            sums[bucket] = 2 * total + weight
            total += weight
        if not abs(total) < _MAX_TOTAL:
            return False
        # Twice the weaker weight, plus the tied, less the total, is the weaker less the stronger.
        for bucket in buckets:
            sums[bucket] -= total
    for bucket in card_buckets:
        sums[bucket] = sums[table[_PARENTS, bucket]] - sums[bucket]
    for combo in range(COMBO_COUNT):
        out[combo] = sums[table[_FIRST_CARD, combo]] + sums[table[_SECOND_CARD, combo]]
    return True


@inlined
def write_fold_values(table: Array2D[np.uint16], reach: Floats, sums: Floats, out: Floats) -> bool:
    """Write to `out` the weight in `reach` that each combo does not block."""
    weights = sums[:COMBO_COUNT]
    card_sums = sums[COMBO_COUNT:]
    total = 0.0
    for combo in range(COMBO_COUNT):
        weight = reach[combo]
        weights[combo] = weight if table[_FIRST_CARD, combo] >= _BLOCKED_BUCKET_COUNT else 0.0
        total += weights[combo]
    if not abs(total) < _MAX_TOTAL:
        return False
    # In colexicographic order, the combos with the same higher card are consecutive.
    for high_card in range(ANY_CARD):
        card_sum = 0.0
        for low_card in range(high_card):
            weight = weights[np.uint64(high_card * (high_card - 1) // 2 + low_card)]
            card_sums[low_card] += weight
            card_sum += weight
        card_sums[high_card] = card_sum
    for high_card in range(ANY_CARD):
        remainder = total - card_sums[high_card]
        for low_card in range(high_card):
            index = np.uint64(high_card * (high_card - 1) // 2 + low_card)
            weights[index] += remainder - card_sums[low_card]
    for combo in range(COMBO_COUNT):
        weight = weights[combo]
        out[combo] = weight if table[_FIRST_CARD, combo] >= _BLOCKED_BUCKET_COUNT else 0.0
    return True


@scratch_kernel
def evaluate_river_node(
    scratch: RiverScratch, table: Array2D[np.uint16], reach: Floats, is_fold: bool, out: Floats
) -> int:
    """Write the values at a fold or at a showdown to `out`, and return whether `reach` is valid."""
    if is_fold:
        return write_fold_values(table, reach, scratch.sums, out)
    return write_showdown_values(table, reach, scratch.sums, out)
