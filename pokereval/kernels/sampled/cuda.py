"""The `two_hole_cards` sampler on a GPU, built from the CPU's dealing, scoring and paying code.

The CPU scores a whole cluster of deals and then pays them with vector instructions. A GPU thread
takes one cluster, and scores and pays one deal at a time. The sizes are compile-time constants, so
that loops are unrolled and arrays become registers.
"""

from collections.abc import Callable
from functools import cache
from math import ceil, comb
from typing import Any, NamedTuple

import numba_cuda
import numpy as np
from numba import cuda

from ...execution.adaptive_batch import AdaptiveBatchSizer
from ...games import MAX_HAND
from ..accumulator import DEAL_COUNT, EQUITY_COLUMNS, Accumulator
from ..deal_spec import DEAL_SIZE, DealSpec
from ..pair_lookup import list_pairs
from ..pair_tables import PairTables
from ..records import Array3D, Bytes, Floats, Ints, RecordArray, Shorts
from ..sinks import pay_simple_pot
from ..toolchain.compiler import compile_cached, convert_to_numba_type, register_helpers
from ..toolchain.decorators import inlined
from ..toolchain.signatures import list_signatures
from .sampler import (
    PADDED_DECK_SIZE,
    RangeTables,
    add_cluster_moments,
    copy_known_cards,
    deal_cluster,
    derive_rng_state,
    place_drawn_cards,
    unpack_deck,
)
from .two_hole_cards import PairScratch, index_boards, score_seats

THREADS_PER_BLOCK = 128
MAX_REGISTERS = 128
"""The limit for each thread, at which four blocks fit in a multiprocessor."""
ACCUMULATOR_COUNT = 1 << 16
"""Cluster i is added to accumulator i modulo this constant, so that every GPU adds in one order."""
PARTIAL_SUM_COUNT = 64
"""The number of sums to which the GPU reduces the accumulators, before the host adds those."""
_BUFFERED_DEAL_COUNT = 1
"""The capacity of a thread's `_ScoreBlock`."""


class KernelSizes(NamedTuple):
    """The constants for which a kernel is compiled. With `part_count`, it is also the sink."""

    seat_count: int
    hand_size: int
    part_count: int
    pending_board_count: int


class GpuTask(NamedTuple):
    """The arguments of a sample. The arrays are on the device, and a record is an array of one."""

    tables: RecordArray[PairTables]
    spec: RecordArray[DealSpec]
    ranges: RangeTables
    rng_state: np.uint64
    deal_count: int
    cluster_size: int


# These stand in for the CPU's scratch records: they have the same fields, with room for one deal.
class _Deal(NamedTuple):
    cards: Bytes


class _PayoutScratch(NamedTuple):
    best_scores: Shorts
    winner_counts: Shorts
    winner_fractions: Floats


class _ScoreBlock(NamedTuple):
    weights: Floats
    scores: Shorts
    payout: _PayoutScratch


class _PairScratch(NamedTuple):
    deal: _Deal
    block: _ScoreBlock
    deck: Bytes
    drawn_cards: Bytes
    range_hands: Ints
    pairs: Shorts
    board_rows: Shorts


@inlined
def _score_and_pay_pass(
    context: tuple[PairTables, Any, Floats],
    spec: DealSpec,
    scratch: PairScratch,
    first_deal: int,
    deal_count: int,
) -> None:
    """Implement `PassScorer`, but add each deal to the accumulator as soon as it is scored."""
    tables, sizes, accumulator = context
    seat_count, hand_size, part_count, pending_count = sizes
    block = scratch.block
    place_drawn_cards(spec, scratch, 0, spec.deck_pass.shared_card_count)
    pair_count = list_pairs(scratch.deal.cards, MAX_HAND, seat_count, hand_size, scratch.pairs)
    is_split = part_count == 2
    block_start = 0
    block.weights[block_start] = 1.0
    deal = 0
    while deal < deal_count:
        drawn_start = spec.deck_pass.shared_card_count + deal * pending_count
        index_boards(tables, scratch, drawn_start, _BUFFERED_DEAL_COUNT, pending_count)
        score_seats(
            tables, scratch, seat_count, block_start, _BUFFERED_DEAL_COUNT, pair_count, is_split
        )
        pay_simple_pot(
            sizes, block.scores, block.weights, _BUFFERED_DEAL_COUNT, block.payout, accumulator
        )
        deal += 1


def _compile_kernel(function: Callable[..., None], *constants: int) -> Any:
    """Compile `function` for its annotations. `constants` are those that it closes over."""
    register_helpers()
    if cuda.config.ENABLE_CUDASIM:
        return cuda.jit(function)
    [signature] = list_signatures(function)

    def create_dispatcher(function: Any, cache: bool) -> Any:
        # There is nothing to link. Without link-time optimization, the PTX assembly that the tests
        # inspect is the code that runs.
        dispatcher = cuda.jit(
            function, cache=cache, max_registers=MAX_REGISTERS, lto=False, debug=False, opt=True
        )
        dispatcher.compile(tuple(convert_to_numba_type(signature)))
        return dispatcher

    # Each GPU has its own index file, so that concurrent writers cannot mix up their code.
    compute_capability = cuda.current_context().device.compute_capability
    name_parts = [function.__name__, *constants, *compute_capability, numba_cuda.__version__]
    cache_name = "_".join(map(str, name_parts)).replace(".", "_")
    return compile_cached(create_dispatcher, function, cache_name)


@cache
def compile_sampler(sizes: KernelSizes) -> Any:
    """Return a kernel that adds the clusters from `start` up to `stop` to their accumulators."""
    seat_count = sizes.seat_count
    row_count = seat_count + 1
    pair_count = comb(sizes.hand_size, 2)

    def sample_clusters(
        task: GpuTask, start: int, stop: int, accumulators: Array3D[np.float64]
    ) -> None:
        if cuda.grid(1) >= len(accumulators):
            return
        allocate = cuda.local.array
        # An axis of length 2 is the part of the pot, and one of length 1 is the deal.
        payout = _PayoutScratch(
            best_scores=allocate((2, 1), np.uint16),
            winner_counts=allocate(1, np.uint16),
            winner_fractions=allocate((2, 1), np.float64),
        )
        scratch: Any = _PairScratch(
            deal=_Deal(allocate(DEAL_SIZE, np.uint8)),
            block=_ScoreBlock(
                weights=allocate(1, np.float64),
                scores=allocate((2, seat_count, 1), np.uint16),
                payout=payout,
            ),
            deck=allocate(PADDED_DECK_SIZE, np.uint8),
            drawn_cards=allocate(PADDED_DECK_SIZE, np.uint8),
            range_hands=allocate(seat_count, np.int64),
            pairs=allocate((seat_count, pair_count), np.uint16),
            board_rows=allocate((1, 3), np.uint16),
        )
        previous_totals = allocate(seat_count, np.float64)
        sums = allocate((row_count, EQUITY_COLUMNS), np.float64)
        totals = sums[seat_count]
        spec = task.spec[0]
        copy_known_cards(spec, scratch)
        for cluster_index in range(start + cuda.grid(1), stop, len(accumulators)):
            for seat in range(seat_count):
                previous_totals[seat] = 0.0
            for row in range(row_count):
                for column in range(EQUITY_COLUMNS):
                    sums[row, column] = 0.0
            deal_count = min(task.cluster_size, task.deal_count - cluster_index * task.cluster_size)
            deal_cluster(
                _score_and_pay_pass,
                (task.tables[0], sizes, sums),
                spec,
                task.ranges,
                scratch,
                derive_rng_state(task.rng_state, cluster_index),
                unpack_deck(spec.layout.unseen_mask, scratch.deck),
                deal_count,
                totals,
            )
            add_cluster_moments(spec, float(deal_count), previous_totals, sums)
            totals[DEAL_COUNT] = deal_count
            out = accumulators[cluster_index % len(accumulators)]
            is_first = cluster_index < len(accumulators)  # Then `out` is uninitialized.
            for row in range(row_count):
                for column in range(EQUITY_COLUMNS):
                    out[row, column] = sums[row, column] + (0.0 if is_first else out[row, column])

    return _compile_kernel(sample_clusters, *sizes)


@cache
def compile_reduction() -> Any:
    """Return a kernel that adds accumulators in a fixed order, which atomic additions would not."""

    def reduce_accumulators(accumulators: Array3D[np.float64], sums: Array3D[np.float64]) -> None:
        flat_row, column = divmod(cuda.grid(1), EQUITY_COLUMNS)
        sum_index, row = divmod(flat_row, sums.shape[1])
        if sum_index < len(sums):
            total = 0.0
            for i in range(sum_index, len(accumulators), len(sums)):
                total += accumulators[i, row, column]
            sums[sum_index, row, column] = total

    return _compile_kernel(reduce_accumulators)


def copy_to_device(value: Any) -> Any:
    """Copy an array, a record or `RangeTables` to the device. A record becomes an array of one."""
    if isinstance(value, RangeTables):
        return RangeTables(*map(copy_to_device, value))
    return cuda.to_device(np.atleast_1d(value))


def _launch_kernel(kernel: Any, thread_count: int, *arguments: Any) -> None:
    kernel[ceil(thread_count / THREADS_PER_BLOCK), THREADS_PER_BLOCK](*arguments)
    cuda.synchronize()


def sample_on_gpu(sizes: KernelSizes, task: GpuTask, sizer: AdaptiveBatchSizer) -> Accumulator:
    """Run `task`, in launches whose numbers of clusters `sizer` chooses."""
    kernel = compile_sampler(sizes)
    cluster_count = ceil(task.deal_count / task.cluster_size)
    shape = sizes.seat_count + 1, EQUITY_COLUMNS
    accumulators = cuda.device_array((min(ACCUMULATOR_COUNT, cluster_count), *shape))
    sums = cuda.device_array((min(PARTIAL_SUM_COUNT, cluster_count), *shape))
    for clusters in sizer.generate_batches(cluster_count):
        thread_count = min(ACCUMULATOR_COUNT, len(clusters))
        _launch_kernel(kernel, thread_count, task, clusters.start, clusters.stop, accumulators)
    _launch_kernel(compile_reduction(), sums.size, accumulators, sums)
    return Accumulator(sums.copy_to_host().sum(axis=0))
