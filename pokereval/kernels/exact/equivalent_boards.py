"""Lists one board of each equivalence class, with the size of that class.

A suit is a *flush suit* of a board that has enough cards of it for some hand to make a flush. The
board's other natural cards are *offsuit*, and only their ranks affect a score. So two boards are
equivalent if they have the same cards in their flush suits, and the same multiset of offsuit ranks.

For each set of flush suits, dynamic programming counts the offsuit cards by multiset. The classes
are the Cartesian product of those multisets and the subsets of the flush suits.
"""

from typing import NamedTuple

from ...cards import CLUBS, DECK_SIZE, has_bit
from ..cartesian_product import unpack_mask, write_subsets
from ..native import HALF_BITS, HALF_KEY_MASK, count_bits
from ..pair_lookup import sum_keys
from ..pair_tables import MULTISET_OFFSETS
from ..records import Bytes, Floats, Indices, Ints, Record, declare_array
from ..rules import Rules
from ..toolchain.decorators import helper, scratch_kernel


class ClassBuffers(NamedTuple):
    """Arrays with an item for each board, and for each smaller subset of the unseen cards."""

    masks: Ints
    """By class, the cards of one of its boards."""
    weights: Floats
    """By class, its number of boards."""
    subsets: Ints
    """Working memory for the subsets of one size."""


class MultisetScratch(Record):
    """The offsuit cards. All arrays but `deck` are by the evaluator's index of a rank multiset."""

    deck: Bytes = declare_array("u1", DECK_SIZE)
    counts: Floats = declare_array("f8", MULTISET_OFFSETS[-1])
    """The number of sets of offsuit cards that have the multiset."""
    masks: Ints = declare_array("i8", MULTISET_OFFSETS[-1])
    """One of those sets."""
    keys: Ints = declare_array("i8", MULTISET_OFFSETS[-1])
    """The evaluator's key of that set."""


@helper
def _list_subsets(scratch: MultisetScratch, mask: int, size: int, out: Ints) -> int:
    """Write each subset of `size` cards of `mask` to `out`, and return their count."""
    card_count = unpack_mask(mask, scratch.deck, 0)
    subset_count = 1
    for index in range(size):
        subset_count = subset_count * (card_count - index) // (index + 1)
    write_subsets(scratch.deck, size, 0, out[:subset_count])
    return subset_count


@helper
def _extend_multisets(
    scratch: MultisetScratch,
    rules: Rules,
    low_index: Indices,
    high_index: Indices,
    size: int,
    subsets: Ints,
) -> None:
    """Count the union of each of `subsets` with each counted set of `size` offsuit cards."""
    for subset in subsets:
        subset_key, _ = sum_keys(rules.card_keys, rules.suit_masks, subset)
        for source in range(MULTISET_OFFSETS[size], MULTISET_OFFSETS[size + 1]):
            if scratch.counts[source]:
                key = scratch.keys[source] + subset_key
                union = (
                    low_index[key & HALF_KEY_MASK] + high_index[key >> HALF_BITS & HALF_KEY_MASK]
                )
                scratch.counts[union] += scratch.counts[source]
                scratch.masks[union] = scratch.masks[source] | subset
                scratch.keys[union] = key


@scratch_kernel
def list_board_classes(
    scratch: MultisetScratch,
    rules: Rules,
    low_index: Indices,
    high_index: Indices,
    natural_mask: int,
    size: int,
    flush_thresholds: Ints,
    out: ClassBuffers,
) -> int:
    """Write the classes of the sets of `size` cards of `natural_mask`, and return their count.

    `size` is at most 5. `flush_thresholds` has, by suit, the number of cards that make it a flush
    suit. `low_index` and `high_index` are the evaluator's, as in `PairTables`.
    """
    class_count = 0
    for flush_suits in range(1 << 4):
        flush_mask = 0
        max_offsuit_count = size
        for suit in range(4):
            if has_bit(flush_suits, suit):
                flush_mask |= natural_mask & CLUBS << suit
                max_offsuit_count -= flush_thresholds[suit]
            elif flush_thresholds[suit] == 0:
                max_offsuit_count = -1  # It is a flush suit of every board.
        if max_offsuit_count < 0:
            continue

        for multiset in range(MULTISET_OFFSETS[max_offsuit_count + 1]):
            scratch.counts[multiset] = 0.0 if multiset else 1.0
        scratch.masks[0] = scratch.keys[0] = 0
        for suit in range(4):
            offsuit_mask = natural_mask & ~flush_mask & CLUBS << suit
            # In descending order, a multiset is extended before this suit adds to its count.
            for old_size in range(max_offsuit_count - 1, -1, -1):
                size_limit = min(flush_thresholds[suit], max_offsuit_count - old_size + 1)
                for added_size in range(1, size_limit):
                    subset_count = _list_subsets(scratch, offsuit_mask, added_size, out.subsets)
                    subsets = out.subsets[:subset_count]
                    _extend_multisets(scratch, rules, low_index, high_index, old_size, subsets)

        for offsuit_count in range(max_offsuit_count + 1):
            start = MULTISET_OFFSETS[offsuit_count]
            stop = MULTISET_OFFSETS[offsuit_count + 1]
            subset_count = _list_subsets(scratch, flush_mask, size - offsuit_count, out.subsets)
            for subset in out.subsets[:subset_count]:
                reached_suits = 0
                for suit in range(4):
                    is_reached = count_bits(subset & CLUBS << suit) >= flush_thresholds[suit]
                    reached_suits |= 1 << suit if is_reached else 0
                if reached_suits == flush_suits:
                    for multiset in range(start, stop):
                        if scratch.counts[multiset]:
                            out.masks[class_count] = subset | scratch.masks[multiset]
                            out.weights[class_count] = scratch.counts[multiset]
                            class_count += 1
    return class_count
