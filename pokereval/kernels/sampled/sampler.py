"""Random dealing for the Monte Carlo kernels, by cluster sampling.

A shuffle costs more than scoring a deal, so one shuffle serves a *cluster* of deals. Each *pass*
reads the shuffled deck under a different fixed permutation, which is as uniform as a new shuffle,
and yields several deals. The deals of a cluster are correlated but clusters are independent, so the
standard error comes from the clusters' sums: the method of batch means (Cochran, *Sampling
Techniques*, 1977, chapter 9).

Seats with ranges get their hands by rejection sampling: each range draws independently, and the
proposal is rejected if a card occurs twice. The pass then skips the cards of those hands.

A *fraction* is a number from 0 to 1 in fixed point, and a *packed hand* is an integer with a byte
for each card. A range is a list of *entries*. An entry is one hand, or a group of hands with the
same suits, whose packed ranks are its *bases* (see `RangeEntry`).

This source also runs on a GPU, so it uses no intrinsic. Its hot loops use `while`, because on a GPU
a `range` of unknown length costs ten instructions per iteration. A function that draws random
numbers takes the generator's `rng_state` and returns the next state.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...cards import DECK_SIZE, has_bit
from ...games import MAX_HAND, MAX_SEATS
from ..accumulator import (
    DEAL_COUNT,
    EQUITY,
    PASS_SQUARES,
    PASS_WEIGHT,
    SUM_PRODUCTS,
    SUM_SQUARES,
    TOTAL_WEIGHT,
    WEIGHT_SQUARES,
)
from ..deal_spec import BOARD_OFFSET, DEAL_SIZE, FRACTION_BITS, Deal, DealSpec, RangeEntry
from ..records import Array2D, Array3D, Bytes, Floats, Ints, Record, RecordArray, declare_array
from ..rows import BatchRows, load_row
from ..sinks import ScoreBlock, SinkRecord, flush_block
from ..toolchain.decorators import helper, inlined, scratch_kernel

type PassScorer[Rules, Scratch] = Callable[[Rules, DealSpec, Scratch, int, int], None]
"""`score_pass(rules, spec, scratch, first_deal, deal_count)` scores the deals of one pass. It reads
`scratch.drawn_cards`, and writes `scratch.block.scores` from the index `first_deal`."""

REJECTED = -1
"""The card mask of a proposal in which a card occurs twice."""
FRACTION_ONE = 1 << FRACTION_BITS
FRACTION_SHIFT = np.uint64(64 - FRACTION_BITS)
"""The right shift that turns 64 random bits into a fraction."""
PADDED_DECK_SIZE = 64
"""The length of an array of cards: `DECK_SIZE`, padded to a cache line."""
_IDENTITY_PERMUTATION = np.arange(PADDED_DECK_SIZE, dtype=np.uint8)
_CARD_BITS_MASK = 0b111111
_RESHUFFLE_STREAM = 1
# Upper bounds on the bit lengths of these counts, for `scale_fraction`.
_ENTRY_COUNT_BITS = 21
_BASE_COUNT_BITS = 17
_PARTICLE_COUNT_BITS = 13


class RangeTables(NamedTuple):
    """The tables of all the ranges of a request, concatenated."""

    entries: RecordArray[RangeEntry]
    bases: Ints
    """The entries' bases; or, if `RangeSeats.uses_smc`, the flattened `Population.hands`."""


class SampleTask(NamedTuple):
    """The arguments that every sampling kernel takes."""

    ranges: RangeTables
    rows: BatchRows
    rng_state: np.uint64
    deal_count: int
    """The number of deals to sample for each row."""
    cluster_size: int
    accumulators: Array3D[np.float64]
    """A zeroed accumulator for each row, or a single one for `NO_ROWS`."""


class SamplerScratch(Record):
    """The scratch memory of every sampler. A kernel's subclass adds what its scoring needs."""

    deal: Deal
    block: ScoreBlock
    deck: Bytes = declare_array("u1", PADDED_DECK_SIZE)
    """The unseen cards, in any order."""
    drawn_cards: Bytes = declare_array("u1", PADDED_DECK_SIZE)
    """The cards that the current pass has read from `deck`."""
    range_hands: Ints = declare_array("i8", MAX_SEATS)
    """The packed hand that each range has drawn."""
    previous_totals: Floats = declare_array("f8", MAX_SEATS)
    """Each seat's equity sum before the current cluster."""
    reshuffle_rng_state: np.uint64
    """The state of a separate random stream, for reshuffling discards."""


@inlined
def draw_fraction(rng_state: np.uint64) -> tuple[np.uint64, int]:
    """Return the next state and a uniform fraction, by SplitMix64 (Steele, Lea and Flood, 2014)."""
    rng_state += np.uint64(0x9E3779B97F4A7C15)
    bits = (rng_state ^ rng_state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return rng_state, int(np.int64((bits ^ bits >> np.uint64(31)) >> FRACTION_SHIFT))


@inlined
def derive_rng_state(rng_state: np.uint64, stream_index: int) -> np.uint64:
    """Return the initial state of an independent random stream."""
    return np.uint64(draw_fraction(rng_state + np.uint64(stream_index))[1]) << FRACTION_SHIFT


@inlined
def scale_fraction(fraction: int, count: int, count_bit_length: int) -> int:
    """Return `fraction` of `count`, rounded down.

    `count_bit_length` bounds the size of `count`. Dropping that many bits first prevents overflow.
    """
    return (fraction >> count_bit_length) * count >> (FRACTION_BITS - count_bit_length)


@helper
def unpack_deck(card_mask: int, deck: Bytes) -> int:
    """Write the cards of `card_mask` to `deck` without a branch, and return their count."""
    deck_size = 0
    for card in range(DECK_SIZE):
        deck[deck_size] = card
        deck_size += has_bit(card_mask, card)
    return deck_size


@inlined
def shuffle_prefix(deck: Bytes, deck_size: int, card_count: int, rng_state: np.uint64) -> np.uint64:
    """Move `card_count` random cards to the front of `deck`, and return the next state.

    This is a partial Fisher-Yates shuffle (Knuth, TAOCP, volume 2, algorithm 3.4.2P).
    """
    fraction = 0
    for top in range(card_count):
        if top % 4 == 0:  # Four indices leave 34 bits unused, so the bias is not measurable.
            rng_state, fraction = draw_fraction(rng_state)
        fraction *= deck_size - top
        index = np.uint64(top + (fraction >> FRACTION_BITS))
        fraction &= FRACTION_ONE - 1
        deck[index], deck[top] = deck[top], deck[index]
    return rng_state


@inlined
def read_deck(scratch: SamplerScratch, permutation: Bytes, card_count: int, used_mask: int) -> None:
    """Read `card_count` cards of `scratch.deck` in the order `permutation`.

    Those that are not in `used_mask` are written to `scratch.drawn_cards`.
    """
    i = drawn_count = np.uint64(0)
    if not used_mask:
        while i < np.uint64(card_count):
            scratch.drawn_cards[i] = scratch.deck[permutation[i]]
            i += np.uint64(1)
        return
    while i < np.uint64(card_count):
        card = scratch.deck[permutation[i]]
        scratch.drawn_cards[drawn_count] = card
        drawn_count += np.uint64(has_bit(~used_mask, int(np.int64(card))))
        i += np.uint64(1)


@inlined
def _get_packed_card(packed_hand: int, card_index: int) -> int:
    return (packed_hand >> (8 * card_index)) & _CARD_BITS_MASK


@inlined
def find_range_hand(
    spec: DealSpec, tables: RangeTables, range_index: int, fraction: int, rng_state: np.uint64
) -> tuple[np.uint64, np.uint64, int, int]:
    """Return the next state, and the entry index, packed hand and card mask at quantile `fraction`.

    This is inverse-transform sampling with a guide table (Chen and Asau, 1974), which starts the
    search next to its result. `rng_state` is used only to choose among an entry's bases.
    """
    entries = tables.entries
    start = spec.ranges.entry_starts[range_index]
    entry_count = spec.ranges.entry_starts[range_index + 1] - start
    index = np.uint64(start + scale_fraction(fraction, entry_count, _ENTRY_COUNT_BITS))
    if has_bit(spec.ranges.nonuniform_mask, range_index):
        index = np.uint64(start + entries[index].guide)
        index += np.uint64(entries[index].cumulative <= fraction)  # A branch would mispredict.
        while entries[index].cumulative <= fraction:
            index += np.uint64(1)
    entry = entries[index]
    if entry.mask:
        return rng_state, index, entry.offset, entry.mask
    rng_state, fraction = draw_fraction(rng_state)
    base = tables.bases[
        entry.base_start + scale_fraction(fraction, entry.base_count, _BASE_COUNT_BITS)
    ]
    hand = entry.offset + base
    hand_mask = 0
    for i in range(spec.ranges.hand_sizes[range_index]):
        hand_mask |= 1 << _get_packed_card(hand, i)
    return rng_state, index, hand, hand_mask


@inlined
def _propose_range_hands(
    spec: DealSpec, tables: RangeTables, scratch: SamplerScratch, rng_state: np.uint64
) -> tuple[np.uint64, int]:
    """Deal each range a hand. Return the next state, and the mask of their cards or `REJECTED`."""
    ranges = spec.ranges
    hands = scratch.range_hands
    if ranges.uses_smc:  # Pick a particle (see `smc`): legal hands, followed by their mask.
        rng_state, fraction = draw_fraction(rng_state)
        particle_size = ranges.count + 1
        particle_count = len(tables.bases) // particle_size
        start = scale_fraction(fraction, particle_count, _PARTICLE_COUNT_BITS) * particle_size
        for range_index in range(ranges.count):
            hands[range_index] = tables.bases[start + range_index]
        used_mask = tables.bases[start + ranges.count]
    else:
        used_mask = collision_mask = 0
        for range_index in range(ranges.count):  # Leaving at a collision would cost a branch.
            rng_state, fraction = draw_fraction(rng_state)
            rng_state, _, hands[range_index], hand_mask = find_range_hand(
                spec, tables, range_index, fraction, rng_state
            )
            collision_mask |= used_mask & hand_mask
            used_mask |= hand_mask
        if collision_mask | (used_mask & ~spec.layout.unseen_mask):
            return rng_state, REJECTED
    for range_index in range(ranges.count):
        start = ranges.seats[range_index] * MAX_HAND
        for i in range(ranges.hand_sizes[range_index]):
            scratch.deal.cards[np.uint64(start + i)] = _get_packed_card(hands[range_index], i)
    return rng_state, used_mask


@inlined
def copy_known_cards(spec: DealSpec, scratch: SamplerScratch) -> None:
    """Reset `scratch.deal` to the known cards of `spec`."""
    i = 0
    while i < DEAL_SIZE:
        scratch.deal.cards[i] = spec.layout.cards[i]
        i += 1


@inlined
def place_drawn_cards(spec: DealSpec, scratch: SamplerScratch, start: int, card_count: int) -> None:
    """Fill the first `card_count` unknown cards of the deal with `scratch.drawn_cards[start:]`."""
    i = np.uint64(0)
    while i < np.uint64(card_count):
        card = scratch.drawn_cards[np.uint64(start) + i]
        scratch.deal.cards[np.uint64(spec.layout.unknown_indices[i])] = card
        i += np.uint64(1)


@helper
def add_cluster_moments(
    spec: DealSpec, cluster_weight: float, previous_totals: Floats, accumulator: Floats
) -> None:
    """Add the second moments of the cluster that has just ended, for the standard error.

    Seats are *exchangeable* if they must have the same equity, such as two random hands. Their sums
    are pooled in the row of the first. `previous_totals` has the equity sums before this cluster.
    """
    exchangeable_seats = spec.deck_pass.exchangeable_seats
    seat_count = len(accumulator) - 1
    for seat in range(seat_count):
        if exchangeable_seats[seat] == seat:
            total = 0.0
            for other_seat in range(seat, seat_count):
                is_pooled = exchangeable_seats[other_seat] == seat
                total += accumulator[other_seat, EQUITY] if is_pooled else 0.0
            cluster_sum = total - previous_totals[seat]
            previous_totals[seat] = total
            accumulator[seat, SUM_SQUARES] += cluster_sum * cluster_sum
            accumulator[seat, SUM_PRODUCTS] += cluster_sum * cluster_weight
    accumulator[seat_count, WEIGHT_SQUARES] += cluster_weight * cluster_weight


@inlined
def deal_cluster[Rules, Scratch: SamplerScratch](
    score_pass: PassScorer[Rules, Scratch],
    rules: Rules,
    spec: DealSpec,
    tables: RangeTables,
    scratch: Scratch,
    rng_state: np.uint64,
    deck_size: int,
    deal_count: int,
    totals: Floats,
) -> tuple[np.uint64, bool]:
    """Shuffle `scratch.deck` once, score `deal_count` deals, and count the passes in `totals`.

    Return the next state, and False if `max_rejections` consecutive proposals were rejected.
    """
    deck_pass = spec.deck_pass
    # After the shared cards, each deal takes `cards_per_deal` cards, `stride` after the previous
    # deal's.
    cards_per_pass = (
        spec.ranges.card_count
        + deck_pass.shared_card_count
        + (deck_pass.deal_count - 1) * deck_pass.stride
        + deck_pass.cards_per_deal
    )
    # The first pass reads the deck in order, so a cluster of one pass needs only a prefix.
    shuffled_count = deck_size if deal_count > deck_pass.deal_count else cards_per_pass
    rng_state = shuffle_prefix(scratch.deck, deck_size, shuffled_count, rng_state)
    scored_count = pass_count = 0
    while scored_count < deal_count:
        used_mask = REJECTED
        rejection_count = 0
        while used_mask == REJECTED:
            if rejection_count and rejection_count == spec.ranges.max_rejections:
                return rng_state, False
            rng_state, used_mask = _propose_range_hands(spec, tables, scratch, rng_state)
            rejection_count += 1
        pass_deal_count = min(deck_pass.deal_count, deal_count - scored_count)
        read_deck(scratch, deck_pass.permutations[pass_count], cards_per_pass, used_mask)
        score_pass(rules, spec, scratch, scored_count, pass_deal_count)
        scored_count += pass_deal_count
        pass_count += 1
    totals[PASS_WEIGHT] += pass_count
    totals[PASS_SQUARES] += pass_count
    return rng_state, True


@inlined
def sample_rows[Rules, Scratch: SamplerScratch](
    score_pass: PassScorer[Rules, Scratch],
    rules: Rules,
    sink: SinkRecord,
    spec: DealSpec,
    scratch: Scratch,
    task: SampleTask,
) -> None:
    """Add `task.deal_count` deals to the accumulator of each row of `task`.

    A row that reaches `max_rejections` is abandoned, and its `DEAL_COUNT` stays 0.
    """
    for row in range(len(task.accumulators)):
        rng_state = task.rng_state
        if len(task.rows.row_indices):
            load_row(spec.layout, task.rows, row)
            rng_state = derive_rng_state(rng_state, task.rows.row_indices[row])
        accumulator = task.accumulators[row]
        totals = accumulator[-1]
        deck_size = unpack_deck(spec.layout.unseen_mask, scratch.deck)
        copy_known_cards(spec, scratch)
        scratch.previous_totals[:] = 0.0
        scratch.reshuffle_rng_state = derive_rng_state(rng_state, _RESHUFFLE_STREAM)
        for first_deal in range(0, task.deal_count, task.cluster_size):
            deal_count = min(task.cluster_size, task.deal_count - first_deal)
            previous_weight = totals[TOTAL_WEIGHT]
            for i in range(deal_count):
                scratch.block.weights[i] = 1.0  # `score_pass` may scale the weight.
            rng_state, is_complete = deal_cluster(
                score_pass,
                rules,
                spec,
                task.ranges,
                scratch,
                rng_state,
                deck_size,
                deal_count,
                totals,
            )
            if not is_complete:
                break
            flush_block(sink, scratch.block, deal_count, accumulator)
            cluster_weight = totals[TOTAL_WEIGHT] - previous_weight
            add_cluster_moments(spec, cluster_weight, scratch.previous_totals, accumulator)
        else:
            totals[DEAL_COUNT] += task.deal_count


@scratch_kernel
def generate_deals(
    scratch: SamplerScratch,
    spec: DealSpec,
    tables: RangeTables,
    rng_state: np.uint64,
    hands: Array3D[np.uint8],
    boards: Array2D[np.uint8],
) -> None:
    """Fill each row of `hands` and `boards` with an independent deal."""
    cards = scratch.deal.cards
    deck_size = unpack_deck(spec.layout.unseen_mask, scratch.deck)
    card_count = spec.layout.unknown_count + spec.ranges.card_count
    copy_known_cards(spec, scratch)
    for row in range(len(hands)):
        used_mask = REJECTED
        while used_mask == REJECTED:
            rng_state, used_mask = _propose_range_hands(spec, tables, scratch, rng_state)
        rng_state = shuffle_prefix(scratch.deck, deck_size, card_count, rng_state)
        read_deck(scratch, _IDENTITY_PERMUTATION, card_count, used_mask)
        place_drawn_cards(spec, scratch, 0, spec.layout.unknown_count)
        for seat in range(hands.shape[1]):
            for i in range(hands.shape[2]):
                hands[row, seat, i] = cards[np.uint64(seat * MAX_HAND + i)]
        for i in range(boards.shape[1]):
            boards[row, i] = cards[np.uint64(BOARD_OFFSET + i)]


@scratch_kernel
def generate_proposals(
    scratch: SamplerScratch, spec: DealSpec, tables: RangeTables, rng_state: np.uint64, masks: Ints
) -> None:
    """Fill `masks` with the card mask of each proposal for the ranges' hands, or `REJECTED`."""
    for i in range(len(masks)):
        rng_state, masks[i] = _propose_range_hands(spec, tables, scratch, rng_state)
