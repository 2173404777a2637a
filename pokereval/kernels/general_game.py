"""The kernels that run the general scorer on one showdown, on a sample, or on every deal."""

from collections.abc import Callable

import numpy as np

from ..cards import UNKNOWN
from ..games import MAX_HAND
from .accumulator import DEAL_COUNT
from .cartesian_product import Product, find_next_legal_deal, unpack_candidates, unpack_mask
from .deal_spec import BOARD_OFFSET, RUNS_OFFSET, Deal, DealSpec
from .dependent_deals import compute_distinct_board_weight, play_draws, turn_upcards
from .native import evaluate_plan
from .records import Array2D, Array3D, Bytes, Floats, Ints
from .rows import BatchRows, load_row
from .rules import Rules
from .sampled.sampler import SampleTask, copy_known_cards, place_drawn_cards, sample_rows
from .scorer import GeneralScratch, score_deal
from .sinks import BLOCK_SIZE, PotRecord, ScoreCounts, SinkRecord, flush_block
from .toolchain.decorators import helper, inlined, scratch_kernel


@inlined
def load_run(rules: Rules, deal: Deal, run: int) -> int:
    """Copy the board of `run` to the board that is scored, and return the mask of its cards."""
    board_mask = 0
    for position in range(rules.board.size):
        card = deal.cards[RUNS_OFFSET + run * MAX_HAND + position]
        deal.cards[BOARD_OFFSET + position] = card
        board_mask |= 1 << card
    return board_mask


@inlined
def complete_deal(rules: Rules, spec: DealSpec, scratch: GeneralScratch, start: int) -> int:
    """Complete the deal with `scratch.drawn_cards` from `start`. Return the count of up-cards."""
    deal = scratch.deal
    first_used = start + spec.deck_pass.skip_count
    stub_start = first_used + spec.layout.unknown_count
    place_drawn_cards(spec, scratch, first_used, spec.layout.unknown_count)
    for player in range(spec.layout.player_count):
        is_absent = deal.cards[player * MAX_HAND] > UNKNOWN  # A batch pads a folded seat.
        deal.card_counts[player] = 0 if is_absent else spec.play.card_counts[player]
        deal.down_masks[player] = spec.play.down_masks[player]
        deal.chosen_uses[player] = spec.play.chosen_uses[player]
    if spec.play.draw_count:
        play_draws(rules, spec, scratch, stub_start, start + spec.deck_pass.cards_per_deal)
    return turn_upcards(rules, spec, scratch, stub_start) if spec.play.upcard_count else 0


@inlined
def score_runs(
    rules: Rules, spec: DealSpec, scratch: GeneralScratch, upcard_count: int, deal_index: int
) -> None:
    """Score each run of the complete `scratch.deal`, as the deal `deal_index`."""
    run_count = 1 + spec.play.extra_run_count
    dealt_mask = 0
    for run in range(run_count):
        board_mask = load_run(rules, scratch.deal, run) if run_count > 1 else 0
        if rules.board.has_distinct_ranks:
            weight = compute_distinct_board_weight(rules.board.size, spec, scratch.deal, dealt_mask)
            scratch.block.weights[deal_index] *= weight
        dealt_mask |= board_mask
        score_deal(rules, spec, scratch, upcard_count, deal_index * run_count + run)


@helper
def _play_deal(
    rules: Rules, spec: DealSpec, scratch: GeneralScratch, start: int, deal_index: int
) -> None:
    """Complete and score the deal `deal_index`, with `scratch.drawn_cards` from `start`."""
    upcard_count = complete_deal(rules, spec, scratch, start)
    score_runs(rules, spec, scratch, upcard_count, deal_index)


@inlined
def _score_deals(
    rules: Rules, spec: DealSpec, scratch: GeneralScratch, first_deal: int, deal_count: int
) -> None:
    """Implement `PassScorer` with the general scorer."""
    for offset in range(deal_count):
        _play_deal(rules, spec, scratch, offset * spec.deck_pass.stride, first_deal + offset)


@inlined
def _score_holdings(
    plan: Bytes, spec: DealSpec, scratch: GeneralScratch, first_deal: int, deal_count: int
) -> None:
    """Score only the first hand of each deal, by the evaluator's `plan` and no other rule."""
    cards = scratch.deal.cards
    for offset in range(deal_count):
        place_drawn_cards(spec, scratch, offset * spec.deck_pass.stride, spec.layout.unknown_count)
        scratch.block.scores[0, 0, first_deal + offset] = evaluate_plan(
            plan, cards, spec.layout.hand_size, cards[BOARD_OFFSET:], MAX_HAND, 0, 0
        )


@scratch_kernel
def score_showdown(
    scratch: GeneralScratch,
    rules: Rules,
    spec: DealSpec,
    scores: Array2D[np.int64],
    live_hands: Array2D[np.uint8],
    live_board: Bytes,
    wild_masks: Ints,
) -> None:
    """Write the `scores` of one deal by part and player, and the cards that decided them.

    Each row of `live_hands` is overwritten only as far as that player has live cards.
    """
    copy_known_cards(spec, scratch)
    _play_deal(rules, spec, scratch, 0, 0)
    for position in range(len(live_board)):
        live_board[position] = scratch.live_board[position]
    for player in range(len(live_hands)):
        wild_masks[player] = scratch.wild_masks[player]
        for part in range(len(scores)):
            scores[part, player] = scratch.block.scores[part, player, 0]
        for index in range(scratch.live_counts[player]):
            live_hands[player, index] = scratch.live_hands[player, index]


@scratch_kernel
def sample_general(
    scratch: GeneralScratch, rules: Rules, sink: SinkRecord, spec: DealSpec, task: SampleTask
) -> None:
    """Run the Monte Carlo `task` with the general scorer."""
    sample_rows(_score_deals, rules, sink, spec, scratch, task)


@helper
def _enumerate_product[T](
    score_deals: Callable[[T, DealSpec, GeneralScratch, int, int], None],
    rules: T,
    sink: SinkRecord,
    spec: DealSpec,
    product: Product,
    weights: Floats,
    scratch: GeneralScratch,
    start: int,
    stop: int,
    accumulator: Floats,
) -> None:
    """Accumulate the legal deals of `product` whose flat indices are from `start` to `stop`.

    The cards of its dimensions fill the unknown cards of `spec`, in order.
    """
    block = scratch.block
    candidates = scratch.candidate_indices
    flat_index = start
    deal_count = 0
    max_deal_count = BLOCK_SIZE // (1 + spec.play.extra_run_count)
    copy_known_cards(spec, scratch)
    while flat_index < stop:
        flat_index, _ = find_next_legal_deal(
            product, len(product.strides), flat_index, stop, candidates
        )
        if flat_index < stop:
            weight = unpack_candidates(product, weights, candidates, scratch.drawn_cards)
            block.weights[deal_count] = weight
            score_deals(rules, spec, scratch, deal_count, 1)
            # Scoring sets the weight of an impossible deal to 0, and the next deal replaces it.
            deal_count += 1 if block.weights[deal_count] > 0 else 0
            flat_index += 1
        if deal_count == max_deal_count or flat_index >= stop:
            flush_block(sink, block, deal_count, accumulator)
            accumulator[-1, DEAL_COUNT] += deal_count
            deal_count = 0


@scratch_kernel
def enumerate_deals(
    scratch: GeneralScratch,
    rules: Rules,
    sink: SinkRecord,
    spec: DealSpec,
    product: Product,
    weights: Floats,
    start: int,
    stop: int,
    accumulator: Array2D[np.float64],
) -> None:
    """Accumulate the deals of `product` from `start` to `stop`, under the game's `rules`."""
    _enumerate_product(
        _score_deals, rules, sink, spec, product, weights, scratch, start, stop, accumulator
    )


@scratch_kernel
def enumerate_holdings(
    scratch: GeneralScratch,
    plan: Bytes,
    sink: ScoreCounts,
    spec: DealSpec,
    product: Product,
    weights: Floats,
    start: int,
    stop: int,
    accumulator: Array2D[np.float64],
) -> None:
    """Count the strengths of one hand under `plan`, in the deals from `start` to `stop`."""
    _enumerate_product(
        _score_holdings, plan, sink, spec, product, weights, scratch, start, stop, accumulator
    )


@scratch_kernel
def enumerate_rows(
    scratch: GeneralScratch,
    rules: Rules,
    sink: PotRecord,
    spec: DealSpec,
    rows: BatchRows,
    deals: Array2D[np.uint8],
    accumulators: Array3D[np.float64],
) -> None:
    """Accumulate all `deals` for each of the `rows` of a batch, in that row's accumulator.

    A deal lists its unknown cards as indices into the row's unseen cards.
    """
    for row_index in range(len(accumulators)):
        load_row(spec.layout, rows, row_index)
        copy_known_cards(spec, scratch)
        unpack_mask(spec.layout.unseen_mask, scratch.deck, 0)
        for deal_index in range(len(deals)):
            for card_index in range(deals.shape[1]):
                scratch.drawn_cards[card_index] = scratch.deck[deals[deal_index, card_index]]
            scratch.block.weights[deal_index] = 1.0
            _play_deal(rules, spec, scratch, 0, deal_index)
        flush_block(sink, scratch.block, len(deals), accumulators[row_index])
