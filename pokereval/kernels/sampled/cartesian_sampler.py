"""The Cartesian sampling kernel, which plays every tuple of hands on a block of 64 boards.

A *tuple* is a hand for each seat, so the deals are the Cartesian product of tuples and boards. A
board that shares a card with a tuple is skipped. That adds no bias, because every tuple excludes
the same number of boards. `board_blocks` defines lanes and passes, and `hand_tuples` defines
candidates and zips.

The boards are a stratified sample of a sorted list (Cochran, *Sampling Techniques*, 1977, chapter
5), and the hands follow low-discrepancy sequences. A *replicate* is one complete sample of both,
from random starting points. Only replicates are independent, so they are the clusters from which
the standard error is estimated.
"""

from typing import NamedTuple

import numpy as np

from ..accumulator import DEAL_COUNT, PASS_SQUARES, PASS_WEIGHT, TOTAL_WEIGHT
from ..deal_spec import DealSpec
from ..lanes import LANES
from ..native import count_bits
from ..pair_tables import PairTables
from ..records import Array2D, Array3D, Ints, declare_array
from ..sinks import BLOCK_SIZE, SimplePot, flush_block
from ..toolchain.decorators import avx512_kernel, helper, inlined
from .board_blocks import (
    BoardBlock,
    Ordinals,
    accumulate_win_counts,
    count_lane_wins,
    load_boards,
    load_ordinals,
    pay_split_pots,
    permute_block_suits,
    queue_lanes,
    score_hands,
)
from .hand_tuples import (
    HAND_BYTES,
    MAX_TUPLE_COUNT,
    HandTuples,
    deal_unknown_cards,
    draw_candidates,
    initialize_tuples,
    zip_candidates,
)
from .sampler import (
    RangeTables,
    SamplerScratch,
    add_cluster_moments,
    draw_fraction,
    scale_fraction,
    shuffle_prefix,
    unpack_deck,
)

_BOARD_COUNT_BITS = 21
"""An upper bound on the bit length of the number of boards, for `scale_fraction`."""
_SUIT_COUNT = 4
_SUIT_INDICES_MASK = (1 << _SUIT_COUNT) - 1
"""Unpacked as a deck, this mask gives 0 to 3, which is the identity permutation of the suits."""


class ReplicateShape(NamedTuple):
    """The loop counts of a replicate. Stopping at a number of legal tuples would add a bias."""

    block_count: int
    block_stride: int
    """The step between the indices of consecutive blocks, which is coprime to `block_count`."""
    passes_per_block: int
    """Either 4, under random suit permutations, or 1, with the suits unchanged."""
    draws_per_pass: int
    """The number of times that a pass draws new candidates."""
    candidate_count: int
    """The number of hands that each range draws at a time."""
    zips_per_draw: int
    """The number of times that `zip_candidates` combines the same candidates into tuples."""
    thinning: int
    """A tuple plays one lane in every `thinning`, which is a power of two."""


class ComboAccumulators(NamedTuple):
    """Separate accumulators for the combos of one seat. Several combos may share one."""

    seat: int
    masks: Ints
    """The card masks of all the combos that `seat` can have, in ascending order."""
    accumulator_indices: Ints
    """For each of `masks`, its index in `accumulators`."""
    accumulators: Array3D[np.float64]


NO_COMBOS = ComboAccumulators(0, np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, 0, 0)))


class CartesianTask(NamedTuple):
    """The arguments of `sample_cartesian` that describe one sample."""

    ranges: RangeTables
    boards: Ints
    """The card masks of the boards, in the order in which they are stratified."""
    ordinals: Ordinals
    dead_mask: int
    shape: ReplicateShape
    rng_state: np.uint64
    max_replicate_count: int
    max_deal_count: int
    """A limit that may end the sample in the middle of a replicate."""
    combos: ComboAccumulators
    """Unless it is `NO_COMBOS`, the deals are added to these in place of `accumulator`."""
    accumulator: Array2D[np.float64]


class CartesianScratch(SamplerScratch):
    """The current tuples and block of boards, and the progress of the sample."""

    tuples: HandTuples
    board_block: BoardBlock
    combo_masks: Ints = declare_array("i8", MAX_TUPLE_COUNT)
    """For each tuple, the card mask of the hand of `ComboAccumulators.seat`."""
    combo_indices: Ints = declare_array("i8", MAX_TUPLE_COUNT)
    """For each of `combo_masks`, its index in `ComboAccumulators.masks`."""
    thinning_mask: int
    """The mask of the lanes whose index is a multiple of `ReplicateShape.thinning`."""
    remaining_deal_count: int
    replicate_tuple_count: int
    """The number of tuples that the current replicate has played."""


@helper
def _find_combo_indices(
    combos: ComboAccumulators, scratch: CartesianScratch, hand_size: int, tuple_count: int
) -> None:
    """Fill `scratch.combo_indices` for the first `tuple_count` tuples, by binary search."""
    cards = scratch.tuples.hands[:].view(np.uint8)
    indices = scratch.combo_indices
    for i in range(tuple_count):
        hand_mask = 0
        for card_index in range(hand_size):
            hand_mask |= 1 << cards[i, np.uint64(combos.seat * HAND_BYTES + card_index)]
        scratch.combo_masks[i] = hand_mask
        indices[i] = 0
    search_length = len(combos.masks)
    while search_length > 1:
        step = search_length // 2
        for i in range(tuple_count):  # The searches are interleaved, so that their loads overlap.
            difference = scratch.combo_masks[i] - combos.masks[np.uint64(indices[i] + step)]
            indices[i] += step & ~(difference >> 63)  # A branch would mispredict.
        search_length -= step


@helper
def _play_tuples(
    tables: PairTables,
    sink: SimplePot,
    scratch: CartesianScratch,
    task: CartesianTask,
    tuple_count: int,
    selected_lanes: int,
) -> None:
    """Play the first `tuple_count` tuples on the block, up to `scratch.remaining_deal_count` deals.

    A tuple plays only `selected_lanes`, which is rotated left by one lane for each tuple. Deals
    with three or more winners are rare, and are queued for `sink`.
    """
    block = scratch.board_block
    cards = scratch.tuples.hands[:].view(np.uint8)
    seat_count = len(task.accumulator) - 1
    is_by_combo = len(task.combos.masks) > 0
    accumulator = task.accumulator
    if is_by_combo:
        _find_combo_indices(task.combos, scratch, tables.hand_size, tuple_count)
    queue_length = 0
    for i in range(tuple_count):
        if is_by_combo:
            accumulator_index = task.combos.accumulator_indices[np.uint64(scratch.combo_indices[i])]
            accumulator = task.combos.accumulators[np.uint64(accumulator_index)]
        selected_lanes = (selected_lanes << 1) | (selected_lanes < 0)  # The sign bit wraps around.
        blocked_lanes = score_hands(tables, block, cards[i], scratch.tuples.unknown_seat_mask)
        lanes = block.live_lanes & selected_lanes & ~blocked_lanes
        while count_bits(lanes) > scratch.remaining_deal_count:
            lanes &= lanes - 1
        scratch.remaining_deal_count -= count_bits(lanes)
        if tables.part_count == 2:
            paid_lanes = pay_split_pots(block, seat_count, lanes, accumulator)
        else:
            paid_lanes = count_lane_wins(block, seat_count, lanes)
        accumulator[seat_count, TOTAL_WEIGHT] += count_bits(paid_lanes)
        lanes &= ~paid_lanes
        if lanes:
            queue_length = queue_lanes(
                block, tables.part_count, seat_count, lanes, scratch.block, queue_length
            )
        if queue_length and (
            queue_length > BLOCK_SIZE - LANES or i == tuple_count - 1 or is_by_combo
        ):
            flush_block(sink, scratch.block, queue_length, accumulator)
            queue_length = 0
        if is_by_combo:
            accumulate_win_counts(block, accumulator)
            accumulator[seat_count, PASS_WEIGHT] += 1
            accumulator[seat_count, PASS_SQUARES] += 1
    accumulate_win_counts(block, accumulator)


@inlined
def _play_pass(
    tables: PairTables,
    sink: SimplePot,
    spec: DealSpec,
    scratch: CartesianScratch,
    task: CartesianTask,
    rng_state: np.uint64,
) -> np.uint64:
    """Draw the tuples of one pass and play them on the block. Return the next state."""
    shape = task.shape
    tuples = scratch.tuples
    block = scratch.board_block
    # Known hands are the same in every tuple, so they are scored only once.
    known_seat_mask = ((1 << spec.layout.seat_count) - 1) & ~tuples.unknown_seat_mask
    block.live_lanes &= ~score_hands(tables, block, tuples.hands[0].view(np.uint8), known_seat_mask)
    zip_count = shape.draws_per_pass * shape.zips_per_draw
    tuple_count = 0
    for zip_index in range(zip_count):
        if zip_index % shape.zips_per_draw == 0:
            rng_state = draw_candidates(spec, task.ranges, tuples, shape.candidate_count, rng_state)
        rng_state, tuple_count = zip_candidates(
            spec, tuples, shape.candidate_count, tuple_count, rng_state
        )
        if zip_index == zip_count - 1 or tuple_count + shape.candidate_count > MAX_TUPLE_COUNT:
            rng_state = deal_unknown_cards(spec, tuples, scratch, tuple_count, rng_state)
            rng_state, fraction = draw_fraction(rng_state)
            selected_lanes = scratch.thinning_mask << (fraction % shape.thinning)
            _play_tuples(tables, sink, scratch, task, tuple_count, selected_lanes)
            scratch.replicate_tuple_count += tuple_count
            tuple_count = 0
    return rng_state


@avx512_kernel
def sample_cartesian(
    scratch: CartesianScratch,
    tables: PairTables,
    sink: SimplePot,
    spec: DealSpec,
    task: CartesianTask,
) -> None:
    """Add replicates to a zeroed accumulator, until they reach either limit of `task`."""
    shape = task.shape
    rng_state = task.rng_state
    block = scratch.board_block
    totals = task.accumulator[-1]
    stratum_size = len(task.boards) / (LANES * shape.block_count)
    unpack_deck(spec.layout.unseen_mask, scratch.deck)
    initialize_tuples(spec, scratch.tuples)
    scratch.previous_totals[:] = 0.0
    scratch.thinning_mask = 0
    for lane in range(0, LANES, shape.thinning):
        scratch.thinning_mask |= 1 << lane
    scratch.remaining_deal_count = task.max_deal_count
    for _ in range(task.max_replicate_count):
        if not scratch.remaining_deal_count:
            break
        for range_index in range(spec.ranges.count):
            rng_state, scratch.tuples.phases[range_index] = draw_fraction(rng_state)
        rng_state, fraction = draw_fraction(rng_state)
        first_board = scale_fraction(fraction, len(task.boards), _BOARD_COUNT_BITS)
        initial_deal_count = scratch.remaining_deal_count
        scratch.replicate_tuple_count = block_count = 0
        while block_count < shape.block_count and scratch.remaining_deal_count:
            block_index = block_count * shape.block_stride % shape.block_count
            start = first_board + block_index * stratum_size
            rng_state = load_boards(tables, block, task.boards, start, shape.block_count, rng_state)
            load_ordinals(task.ordinals, tables.part_count, block)
            unpack_deck(_SUIT_INDICES_MASK, block.suit_permutation)
            rng_state = shuffle_prefix(
                block.suit_permutation, _SUIT_COUNT, shape.passes_per_block - 1, rng_state
            )
            for pass_index in range(shape.passes_per_block):
                permute_block_suits(block, pass_index, task.dead_mask)
                rng_state = _play_pass(tables, sink, spec, scratch, task, rng_state)
            block_count += 1
        replicate_weight = float(initial_deal_count - scratch.remaining_deal_count)
        totals[DEAL_COUNT] += replicate_weight
        add_cluster_moments(spec, replicate_weight, scratch.previous_totals, task.accumulator)
        # A rare outcome may need a rare tuple or, unless every board is played, a rare board.
        independent_count = scratch.replicate_tuple_count
        if stratum_size > 1:
            independent_count = min(independent_count, block_count * LANES)
        totals[PASS_WEIGHT] += independent_count
        totals[PASS_SQUARES] += independent_count
