"""What a hand is worth to a player who must choose its cards.

A *share table* gives a hand's expected share of the pot against a sample of the opponents' hands.
That depends on which parts the hand qualifies for, so the table has a row for each mask of such
parts and each part, at `mask * part_count + part`, and a column for each score.
"""

import numpy as np

from ..games import MAX_HAND, MAX_PARTS, MAX_SEATS
from . import native
from .records import Array1D, Array2D, Bytes, Floats, Ints, Shorts, declare_array
from .rules import BEST_HAND, POINTS, Rules
from .scorer import GeneralScratch, score_points
from .toolchain.decorators import helper, inlined

MAX_OPTIONS = 256


class ChoiceScratch(GeneralScratch):
    """The scratch memory of the kernels in which players choose."""

    trial_hand: Bytes = declare_array("u1", MAX_HAND)
    trial_board: Bytes = declare_array("u1", MAX_HAND)
    trial_scores: Shorts = declare_array("u2", MAX_PARTS)
    trial_draws: Bytes = declare_array("u1", MAX_HAND)
    held_cards: Bytes = declare_array("u1", MAX_HAND)
    option_masks: Ints = declare_array("i8", MAX_OPTIONS)
    """By option, the cards that it keeps."""
    option_shares: Floats = declare_array("f8", MAX_OPTIONS)
    candidate_totals: Floats = declare_array("f8", MAX_OPTIONS)
    upper_frequencies: Array1D[np.float32] = declare_array("f4", MAX_HAND)
    run_starts: Ints = declare_array("i8", MAX_HAND)
    hand_masks: Ints = declare_array("i8", MAX_SEATS)
    """By seat, the cards that it holds."""
    dealt_cards: Bytes = declare_array("u1", MAX_SEATS * MAX_HAND)
    """The hands before any choice, which the next deal starts from."""
    drawn_masks: Ints = declare_array("i8", MAX_HAND)
    """By the number of draws to come less 1, the cards that the seats drew."""
    stub_mask: int
    earlier_discards: int
    """The dead cards, and the discards of earlier draws."""
    current_discards: int
    rng_state: np.uint64


@helper
def score_hand(
    rules: Rules, scratch: ChoiceScratch, card_count: int, use_number: int, scores: Shorts
) -> None:
    """Write the `scores` by part of `scratch.trial_hand` on `scratch.trial_board`.

    It omits the rules that depend on the rest of the deal, since it only guides a choice.
    """
    for part_index in range(len(scores)):
        part = rules.part_rules[part_index]
        score = 0
        if part.kind == BEST_HAND:
            score = native.evaluate_plan(
                part.plan,
                scratch.trial_hand,
                card_count,
                scratch.trial_board,
                rules.board.size,
                0,
                use_number,
            )
        elif part.kind == POINTS:
            score = score_points(part, scratch.trial_hand[:card_count])
        scores[part_index] = score if score >= part.min_score else 0


@inlined
def compute_share(shares: Array2D[np.float32], scores: Shorts) -> float:
    """Return the expected share of a hand that has `scores`, from the share table `shares`."""
    part_count = len(scores)
    qualified_mask = 0
    for part in range(part_count):
        qualified_mask |= 1 << part if scores[part] else 0
    share = 0.0
    for part in range(part_count):
        share += shares[qualified_mask * part_count + part, scores[part]]
    return share
