"""Games like stud and draw, by mixed-radix enumeration of completions that are sorted by score.

In these games one lookup scores a seat's cards, and no board card is to come. A *completion* is a
set of cards that fills a hand, and each is scored only once. After sorting, long *runs* of
consecutive deals have the same scores, and each run is paid as one weighted deal.

The deals are a `Product` (see `cartesian_product`). Each of its *dimensions* is a seat, whose
*candidates* are its completions, and a *flat index* numbers one choice of a candidate for each.
"""

import numpy as np

from ...cards import DECK_SIZE, UNKNOWN
from ...games import MAX_SEATS
from ..accumulator import DEAL_COUNT, TOTAL_WEIGHT
from ..cartesian_product import (
    DigitScratch,
    Product,
    find_next_legal_deal,
    unpack_mask,
    write_subsets,
)
from ..native import look_up_strength
from ..pair_lookup import sum_keys
from ..records import Array2D, Bytes, Floats, Ints, Record, declare_array
from ..rules import Rules
from ..sinks import BLOCK_SIZE, PotRecord, ScoreBlock, flush_block
from ..toolchain.decorators import helper, kernel, scratch_kernel

# From its lowest bits up, a sort key has a candidate's index, two scores, and its dimension.
_INDEX_BITS = 27
_SCORE_BITS = 15
_DIMENSION_SHIFT = _INDEX_BITS + 2 * _SCORE_BITS


class DeckScratch(Record):
    deck: Bytes = declare_array("u1", DECK_SIZE)


class RunScratch(DigitScratch):
    run_scores: Ints = declare_array("i8", MAX_SEATS)
    """By dimension, the packed scores of the current run."""
    block: ScoreBlock


@scratch_kernel
def score_completions(
    scratch: DeckScratch,
    rules: Rules,
    hands: bytes,
    unseen_mask: int,
    product: Product,
    sort_keys: Ints,
) -> None:
    """Fill `product` with the completions of each hand, and write their `sort_keys`.

    `hands` has the cards of each dimension, concatenated, with `UNKNOWN` for those to come.
    """
    dimension_count = len(product.strides)
    hand_size = len(hands) // dimension_count
    unseen_count = unpack_mask(unseen_mask, scratch.deck, 0)
    product.starts[0] = 0
    for dimension in range(dimension_count):
        known_key = known_suit_mask = unknown_count = 0
        completion_count = 1  # The loop makes this comb(unseen_count, unknown_count).
        for card in hands[dimension * hand_size : (dimension + 1) * hand_size]:
            if card == UNKNOWN:
                completion_count *= unseen_count - unknown_count
                unknown_count += 1
                completion_count //= unknown_count
            else:
                known_key += rules.card_keys[card]
                known_suit_mask += rules.suit_masks[card]
        start = product.starts[dimension]
        stop = start + completion_count
        product.starts[dimension + 1] = stop
        product.strides[dimension] = 1
        for earlier in range(dimension):
            product.strides[earlier] *= completion_count
        write_subsets(scratch.deck, unknown_count, 0, product.masks[start:stop])
        for index in range(start, stop):
            key, suit_mask = sum_keys(rules.card_keys, rules.suit_masks, product.masks[index])
            sort_keys[index] = dimension << _DIMENSION_SHIFT | index
            for part in range(rules.part_count):
                table = rules.part_rules[part].table
                strength = look_up_strength(table, known_key + key, known_suit_mask + suit_mask)
                sort_keys[index] |= strength << (_INDEX_BITS + _SCORE_BITS * part)


@kernel
def sort_candidates(sorted_keys: Ints, masks: Ints, out: Ints) -> None:
    """Write `masks` to `out` in the order of `sorted_keys`, and reduce each key to its scores."""
    for i in range(len(sorted_keys)):
        out[i] = masks[sorted_keys[i] % (1 << _INDEX_BITS)]
        sorted_keys[i] = (sorted_keys[i] >> _INDEX_BITS) % (1 << (2 * _SCORE_BITS))


@helper
def _accumulate_run(
    sink: PotRecord,
    scratch: RunScratch,
    seats: bytes,
    last_scores: Ints,
    deal_counts: Ints,
    accumulator: Floats,
) -> None:
    """Accumulate the current run with each distinct one of `last_scores`. Reset `deal_counts`."""
    block = scratch.block
    scores = scratch.run_scores
    queued_count = weight = 0
    for i in range(len(deal_counts)):
        weight += deal_counts[i]
        deal_counts[i] = 0
        is_last = i + 1 == len(deal_counts)
        if not is_last and last_scores[i + 1] == last_scores[i]:
            continue
        scores[len(seats) - 1] = last_scores[i]
        block.weights[queued_count] = weight
        for dimension, seat in enumerate(seats):
            block.scores[0, seat, queued_count] = scores[dimension] % (1 << _SCORE_BITS)
            block.scores[1, seat, queued_count] = scores[dimension] >> _SCORE_BITS
        queued_count += 1
        weight = 0
        if queued_count == BLOCK_SIZE or is_last:
            flush_block(sink, block, queued_count, accumulator)
            queued_count = 0


@scratch_kernel
def count_single_lookup(
    scratch: RunScratch,
    sink: PotRecord,
    product: Product,
    scores: Ints,
    seats: bytes,
    flat_index: int,
    stop: int,
    deal_counts: Ints,
    accumulator: Array2D[np.float64],
) -> None:
    """Accumulate the deals from `flat_index` to `stop`. `seats` has the seat of each dimension.

    In a run, all dimensions but the last keep their `scores`. During a run, a vectorised loop only
    counts in `deal_counts` how often each candidate of the last is disjoint from the others.
    """
    last_dimension = len(seats) - 1
    candidates = scratch.candidate_indices
    last_masks = product.masks[product.starts[last_dimension] :]
    last_scores = scores[product.starts[last_dimension] :]
    has_run = False
    while True:
        flat_index, used_mask = find_next_legal_deal(
            product, last_dimension, flat_index, stop, candidates
        )
        is_run_over = flat_index >= stop
        if not is_run_over:
            for dimension in range(last_dimension):
                is_run_over |= scores[candidates[dimension]] != scratch.run_scores[dimension]
        if is_run_over and has_run:
            _accumulate_run(sink, scratch, seats, last_scores, deal_counts, accumulator)
        if flat_index >= stop:
            break
        for dimension in range(last_dimension):
            scratch.run_scores[dimension] = scores[candidates[dimension]]
        for i in range(len(deal_counts)):
            deal_counts[i] += (last_masks[i] & used_mask) == 0
        has_run = True
        flat_index += len(deal_counts)
    accumulator[-1, DEAL_COUNT] = accumulator[-1, TOTAL_WEIGHT]
