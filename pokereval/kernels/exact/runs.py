"""Enumerates several boards, and scores the runouts of the last board only once.

The boards are the runs of a deal, or groups of positions that decide different parts of the pot.
They depend on each other only through card removal. The last board's runouts are the last dimension
of the `cartesian_product` of the possible hands and boards. For each tuple of hands they are
divided into *classes*, within which the players finish in the same order. For each deal of the
earlier boards, the kernel counts by class the runouts that it does not block, and gives the sink
one weighted deal for each class.
"""

from typing import NamedTuple

import numpy as np

from ...cards import has_bit
from ..accumulator import DEAL_COUNT
from ..cartesian_product import Product, find_next_legal_deal, unpack_candidates, unpack_mask
from ..deal_spec import DealSpec
from ..general_game import complete_deal, load_run
from ..native import count_bits
from ..records import Array2D, Array3D, Floats, Indices, Ints, Shorts
from ..rules import Rules
from ..sampled.sampler import copy_known_cards
from ..scorer import GeneralScratch, score_deal
from ..sinks import BLOCK_SIZE, GeneralPot, ScoreBlock, flush_block
from ..toolchain.decorators import helper, scratch_kernel


class RunoutClasses(NamedTuple):
    """The working memory for the classes. Each array has an item for each runout."""

    hand_dimension_count: int
    """The number of leading dimensions of the product that are cards of the hands."""
    part_mask: int
    """The parts of the last run that the runouts decide. No other part reads a runout's cards."""
    class_indices: Indices
    """By runout, its class."""
    counts: Ints
    """By class, the number of its runouts that are not blocked."""
    strength_ranks: Array3D[np.uint16]
    """By class, part and player: 1 more than the number of weaker players, or 0 for no score."""


@helper
def _write_strength_ranks(scores: Shorts, part_mask: int, strength_ranks: Shorts) -> None:
    """Convert `scores[part, player]` to `strength_ranks`, which are 0 outside `part_mask`."""
    part_count, player_count = strength_ranks.shape
    for part in range(part_count):
        for player in range(player_count):
            weaker_count = 0
            for opponent in range(player_count):
                weaker_count += 1 if scores[part, opponent] < scores[part, player] else 0
            has_score = has_bit(part_mask, part) and scores[part, player] > 0
            strength_ranks[part, player] = weaker_count + 1 if has_score else 0


@helper
def _are_equal(first_ranks: Shorts, second_ranks: Shorts) -> bool:
    for part in range(first_ranks.shape[0]):
        for player in range(first_ranks.shape[1]):
            if first_ranks[part, player] != second_ranks[part, player]:
                return False
    return True


@helper
def _score_run(rules: Rules, spec: DealSpec, scratch: GeneralScratch, run: int) -> None:
    """Score `run` of the deal in `scratch.drawn_cards`, as a run of the block's first deal."""
    upcard_count = complete_deal(rules, spec, scratch, 0)
    if spec.play.extra_run_count:
        load_run(rules, scratch.deal, run)
    score_deal(rules, spec, scratch, upcard_count, run)


@helper
def _classify_runouts(
    rules: Rules,
    spec: DealSpec,
    scratch: GeneralScratch,
    runouts: Ints,
    hands_mask: int,
    classes: RunoutClasses,
) -> tuple[int, int]:
    """Classify the `runouts` that `hands_mask` does not block.

    Return the count of classes, and the index of one of those runouts.
    """
    last_run = spec.play.extra_run_count
    runout_start = spec.layout.unknown_count - count_bits(runouts[0])
    class_count = unblocked_index = 0
    for index, runout in enumerate(runouts):
        class_index = 0  # A blocked runout is never counted, so any class will do.
        if not runout & hands_mask:
            unblocked_index = index
            unpack_mask(runout, scratch.drawn_cards, runout_start)
            _score_run(rules, spec, scratch, last_run)
            # These ranks become a new class unless an earlier class has them.
            new_ranks = classes.strength_ranks[class_count]
            _write_strength_ranks(
                scratch.block.scores[:, :, last_run], classes.part_mask, new_ranks
            )
            while not _are_equal(classes.strength_ranks[class_index], new_ranks):
                class_index += 1
            class_count = max(class_count, class_index + 1)
        classes.class_indices[index] = class_index
    return class_count, unblocked_index


@helper
def _write_deal(
    block: ScoreBlock, run_count: int, deal: int, part_mask: int, last_ranks: Shorts
) -> None:
    """Copy the block's first deal to `deal`, with `last_ranks` in `part_mask` of its last run."""
    first_column = deal * run_count
    for part in range(last_ranks.shape[0]):
        for player in range(last_ranks.shape[1]):
            scores = block.scores[part, player]
            for run in range(run_count):
                scores[first_column + run] = scores[run]
            if has_bit(part_mask, part):
                scores[first_column + run_count - 1] = last_ranks[part, player]


@scratch_kernel
def enumerate_runs(
    scratch: GeneralScratch,
    rules: Rules,
    sink: GeneralPot,
    spec: DealSpec,
    product: Product,
    weights: Floats,
    classes: RunoutClasses,
    start: int,
    stop: int,
    accumulator: Array2D[np.float64],
) -> None:
    """Accumulate the deals from `start` to `stop`, which are multiples of the last dimension."""
    last_dimension = len(product.strides) - 1
    runouts = product.masks[product.starts[last_dimension] :]
    candidates = scratch.candidate_indices
    run_count = 1 + spec.play.extra_run_count
    hand_dimension_count = classes.hand_dimension_count
    hands_stride = product.strides[hand_dimension_count - 1] if hand_dimension_count else stop
    decides_whole_run = classes.part_mask == (1 << rules.part_count) - 1
    scored_run_count = run_count - 1 if decides_whole_run else run_count
    runout_start = spec.layout.unknown_count - count_bits(runouts[0])
    classified_hands = -1
    class_count = unblocked_index = 0
    copy_known_cards(spec, scratch)
    flat_index, used_mask = find_next_legal_deal(product, last_dimension, start, stop, candidates)
    while flat_index < stop:
        candidates[last_dimension] = product.starts[last_dimension]
        weight = unpack_candidates(product, weights, candidates, scratch.drawn_cards)
        if flat_index // hands_stride != classified_hands:
            classified_hands = flat_index // hands_stride
            hands_mask = 0
            for candidate in candidates[:hand_dimension_count]:
                hands_mask |= product.masks[candidate]
            class_count, unblocked_index = _classify_runouts(
                rules, spec, scratch, runouts, hands_mask, classes
            )
        # The scorer scores every part, so it needs a runout that repeats no card of a hand.
        unpack_mask(runouts[unblocked_index], scratch.drawn_cards, runout_start)
        for run in range(scored_run_count):
            _score_run(rules, spec, scratch, run)

        classes.counts[:class_count] = 0
        for index in range(len(runouts)):
            classes.counts[classes.class_indices[index]] += runouts[index] & used_mask == 0
        deal_count = 0
        for class_index in range(class_count):
            last_ranks = classes.strength_ranks[class_index]
            _write_deal(scratch.block, run_count, deal_count, classes.part_mask, last_ranks)
            scratch.block.weights[deal_count] = weight * classes.counts[class_index]
            accumulator[-1, DEAL_COUNT] += classes.counts[class_index]
            deal_count += 1
            if deal_count == BLOCK_SIZE // run_count or class_index == class_count - 1:
                flush_block(sink, scratch.block, deal_count, accumulator)
                deal_count = 0
        flat_index, used_mask = find_next_legal_deal(
            product, last_dimension, flat_index + len(runouts), stop, candidates
        )
