"""Drawing tuples of hands, with one hand for each seat, in batches.

Each range draws a list of hands, its *candidates*, at the quantiles of a Kronecker sequence: the
multiples of an irrational number, modulo 1, from a random start (Cranley and Patterson, 1976). The
sequence has low discrepancy, so every hand occurs almost exactly in proportion to its weight.

A *zip* rotates each range's list by a random shift, and joins the candidates at equal indices into
tuples, as Python's `zip` does. A tuple is *legal* if it repeats no card, and is otherwise rejected.
"""

import numpy as np

from ...cards import UNKNOWN
from ...games import MAX_HAND, MAX_SEATS
from ..deal_spec import MAX_CLUSTER_SIZE, DealSpec
from ..native import count_bits
from ..records import Bytes, Ints, Record, declare_array
from ..toolchain.decorators import helper
from .sampler import (
    FRACTION_ONE,
    FRACTION_SHIFT,
    PADDED_DECK_SIZE,
    RangeTables,
    SamplerScratch,
    draw_fraction,
    find_range_hand,
    read_deck,
    scale_fraction,
    shuffle_prefix,
)

MAX_TUPLE_COUNT = MAX_CLUSTER_SIZE
"""Each tuple of a batch needs its own row of `DeckPass.permutations`."""
MAX_CANDIDATE_COUNT = 128
_CANDIDATE_COUNT_BITS = MAX_CANDIDATE_COUNT.bit_length()
HAND_BYTES = 8
"""A packed hand is a 64-bit integer with one byte for each card."""
_PRIMES = [n for n in range(2, 102) if all(n % divisor for divisor in range(2, n))]
_KRONECKER_STRIDES = (np.sqrt(_PRIMES) % 1 * FRACTION_ONE).astype(np.int64)
"""For each range, its irrational number: the fractional part of the square root of a prime."""
_ROW_PADDING = 8
"""One cache line of integers, so that the stride between rows is not a power of two."""
_CANDIDATES = declare_array("i8", MAX_SEATS, 2 * MAX_CANDIDATE_COUNT + _ROW_PADDING)


class HandTuples(Record):
    """A batch of tuples, and the scratch memory for drawing them."""

    phases: Ints = declare_array("i8", MAX_SEATS)
    """For each range, the last quantile of its Kronecker sequence, as a fraction."""
    candidate_hands: Ints = _CANDIDATES
    """Each range's packed candidates, twice in a row, so that any cyclic shift is contiguous."""
    candidate_masks: Ints = _CANDIDATES
    shifts: Ints = declare_array("i8", MAX_SEATS)
    """Each range's cyclic shift in the current zip."""
    proposal_masks: Ints = declare_array("i8", MAX_CANDIDATE_COUNT)
    """For each tuple of the current zip, the mask of its cards and the known cards."""
    collision_masks: Ints = declare_array("i8", MAX_CANDIDATE_COUNT)
    """For each tuple of the current zip, the mask of the cards that occur twice."""
    accepted_indices: Bytes = declare_array("u1", MAX_CANDIDATE_COUNT + 1)
    """The indices of the legal tuples of the current zip."""
    unknown_indices: Bytes = declare_array("u1", PADDED_DECK_SIZE)
    """The indices, among the bytes of a tuple, of the unknown cards that no range provides."""
    hands: Ints = declare_array("i8", MAX_TUPLE_COUNT, MAX_SEATS)
    """The packed hands by tuple and seat."""
    used_masks: Ints = declare_array("i8", MAX_TUPLE_COUNT)
    """For each tuple, the mask of its ranges' cards and the known cards."""
    unknown_seat_mask: int
    """The mask of the seats that have an unknown card, whose hands differ between tuples."""


@helper
def initialize_tuples(spec: DealSpec, tuples: HandTuples) -> None:
    """Copy the known hole cards to every tuple, and record which cards and seats are unknown."""
    layout = spec.layout
    tuples.unknown_seat_mask = 0
    for seat in range(layout.seat_count):
        hand = 0
        for i in range(layout.hand_size):
            card = int(np.int64(layout.cards[seat * MAX_HAND + i]))
            hand |= card << (8 * i)
            if card == UNKNOWN:
                tuples.unknown_seat_mask |= 1 << seat
        tuples.hands[:, seat] = hand
    for i in range(spec.deck_pass.shared_card_count):
        seat, card_index = divmod(layout.unknown_indices[i], MAX_HAND)
        tuples.unknown_indices[i] = seat * HAND_BYTES + card_index


@helper
def draw_candidates(
    spec: DealSpec, tables: RangeTables, tuples: HandTuples, count: int, rng_state: np.uint64
) -> np.uint64:
    """Draw `count` candidates from each range, and return the next state."""
    for range_index in range(spec.ranges.count):
        hands = tuples.candidate_hands[range_index]
        masks = tuples.candidate_masks[range_index]
        # The phase is kept in the high bits, so that it wraps by overflow. LLVM would compile a
        # bitwise AND to an instruction that may wait for the previous iteration's table read.
        phase = np.uint64(tuples.phases[range_index]) << FRACTION_SHIFT
        stride = np.uint64(_KRONECKER_STRIDES[range_index]) << FRACTION_SHIFT
        for i in range(count):
            phase += stride
            fraction = int(np.int64(phase >> FRACTION_SHIFT))
            rng_state, _, hand, hand_mask = find_range_hand(
                spec, tables, range_index, fraction, rng_state
            )
            hands[i] = hands[np.uint64(count + i)] = hand
            masks[i] = masks[np.uint64(count + i)] = hand_mask
        tuples.phases[range_index] = phase >> FRACTION_SHIFT
    return rng_state


@helper
def zip_candidates(
    spec: DealSpec, tuples: HandTuples, candidate_count: int, tuple_count: int, rng_state: np.uint64
) -> tuple[np.uint64, int]:
    """Zip the candidates at random shifts, and append the legal tuples to the first `tuple_count`.

    Return the next state and the new number of tuples.
    """
    proposal_masks = tuples.proposal_masks
    collision_masks = tuples.collision_masks
    accepted_indices = tuples.accepted_indices
    known_mask = ~spec.layout.unseen_mask
    for i in range(candidate_count):
        proposal_masks[i] = known_mask
        collision_masks[i] = 0
    for range_index in range(spec.ranges.count):
        rng_state, fraction = draw_fraction(rng_state)
        shift = scale_fraction(fraction, candidate_count, _CANDIDATE_COUNT_BITS)
        tuples.shifts[range_index] = shift
        masks = tuples.candidate_masks[range_index, shift:]
        for i in range(candidate_count):
            collision_masks[i] |= proposal_masks[i] & masks[i]
            proposal_masks[i] |= masks[i]
    accepted_count = np.uint64(0)
    for i in range(candidate_count):
        accepted_indices[accepted_count] = i
        accepted_count += np.uint64(collision_masks[i] == 0)  # A branch would mispredict.
    for i in range(accepted_count):
        tuples.used_masks[np.uint64(tuple_count + i)] = proposal_masks[accepted_indices[i]]
    for range_index in range(spec.ranges.count):
        hands = tuples.candidate_hands[range_index, tuples.shifts[range_index] :]
        seat = np.uint64(spec.ranges.seats[range_index])
        for i in range(accepted_count):
            tuples.hands[np.uint64(tuple_count + i), seat] = hands[accepted_indices[i]]
    return rng_state, tuple_count + int(np.int64(accepted_count))


@helper
def deal_unknown_cards(
    spec: DealSpec,
    tuples: HandTuples,
    scratch: SamplerScratch,
    tuple_count: int,
    rng_state: np.uint64,
) -> np.uint64:
    """Deal the hole cards that no range provides, and return the next state.

    The deck is shuffled once, and each tuple reads it under a different permutation.
    """
    card_count = spec.deck_pass.shared_card_count
    if not card_count:
        return rng_state
    cards = tuples.hands[:].view(np.uint8)
    deck_size = count_bits(spec.layout.unseen_mask)
    rng_state = shuffle_prefix(scratch.deck, deck_size, deck_size, rng_state)
    for tuple_index in range(tuple_count):
        used_mask = tuples.used_masks[tuple_index] & spec.layout.unseen_mask
        permutation = spec.deck_pass.permutations[tuple_index]
        if used_mask:
            read_deck(scratch, permutation, card_count + spec.ranges.card_count, used_mask)
            for i in range(card_count):
                cards[tuple_index, tuples.unknown_indices[i]] = scratch.drawn_cards[i]
        else:  # With no card to skip, the copy to `scratch.drawn_cards` is avoided.
            for i in range(card_count):
                cards[tuple_index, tuples.unknown_indices[i]] = scratch.deck[permutation[i]]
    return rng_state
