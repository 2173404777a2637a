"""Samples deals in which seats choose their cards, by a `Policy`.

A policy decides from the seat's own cards and the face-up board alone. It is played with real
cards, so the result is unbiased for that play, however good the policy is. There are two kinds:

- In a draw game, a table from `draw_tables` says what to keep.
- In any other game, the seat tries each *option* on up to `ROLLOUT_COUNT` imagined completions of
  the deal, which are *rollouts*, and takes the option with the best mean share.

A seat may be known to have kept a certain number of cards. Its hand then comes from rejection
sampling, with one of two proposals:

- A hand from the stub, which is rejected unless the policy keeps so many cards.
- A *listed* hand, from a list of all those on which the policy keeps so many. It is rejected unless
  its cards are in the stub.

The acceptance rate depends on the cards already dealt, so the deal is weighted by an unbiased
estimate of it, from inverse binomial sampling (Haldane, 1945).
"""

from typing import NamedTuple

import numpy as np

from ...cards import has_bit
from ...games import MAX_HAND, MAX_SEATS
from ..cartesian_product import unpack_mask
from ..choice_values import ChoiceScratch, compute_share, score_hand
from ..deal_spec import BOARD_OFFSET, FRACTION_BITS, DealSpec
from ..draw_tables import find_kept_cards
from ..general_game import complete_deal, score_runs
from ..native import count_bits
from ..records import Array2D, Array3D, Floats, Ints, Record, RecordArray, declare_array
from ..rules import Rules
from ..sinks import SinkRecord
from ..toolchain.decorators import helper, inlined, scratch_kernel
from .sampler import (
    RangeTables,
    SampleTask,
    copy_known_cards,
    deal_cluster,
    derive_rng_state,
    draw_fraction,
    sample_rows,
    scale_fraction,
    unpack_deck,
)

ROLLOUT_COUNT = 96
SCREENING_ROLLOUT_COUNT = 16
FINALIST_COUNT = 4
"""After the screening rollouts, only so many options are tried further."""
NO_TABLE = -1
ANY_COUNT = -1
_CARD_BITS = 6
_LISTED_COUNT_BITS = 22


class SeatPolicy(Record):
    """How one seat plays."""

    given_count: int
    """The number of leading cards of its hand that are known or that the sampler deals."""
    dealt_count: int
    """The number of cards from which it has yet to choose, or 0 if its first choice is stated."""
    table_index: int
    """Its index in `Policy.drops`, or `NO_TABLE`."""
    view_mask: int
    """The cards that it believes can come, apart from its own and the board."""
    option_start: int
    option_count: int
    stage_count: int
    """The number of streets at which it chooses. It discards one card at each but the last."""
    visible_masks: Ints = declare_array("i8", MAX_HAND)
    """By stage, the board positions that are face up."""
    required_count: int
    """The number of cards that it is known to keep at the current draw, or `ANY_COUNT`."""
    success_count: int
    """The number of proposals to accept for `required_count`. With 1, the deal is not weighted."""
    max_attempts: int
    listed_start: int
    listed_count: int
    """The length of its slice of `Policy.listed_hands`, or 0 if it is dealt from the stub."""


class Policy(NamedTuple):
    """How every seat of a request plays."""

    seats: RecordArray[SeatPolicy]
    shares: Array3D[np.float32]
    """By seat, its share table."""
    drops: Array3D[np.uint8]
    """By table and by the number of draws to come less 1, the drops of `draw_tables`."""
    options: Ints
    """Each is a mask of indices into a seat's cards in ascending order, for the cards to keep."""
    listed_hands: Ints
    """The card masks of the listed hands of all seats."""
    part_count: int = 0
    chooses_row: bool = False
    """Whether the options are instead the rows of the board, in order."""
    total_draw_count: int = 0
    """The number of draws in the game. A seat with a `dealt_count` plays the earlier ones too."""
    draw_count: int = 0
    """The number of draws to come, including the current one."""
    deal_nanoseconds: int = 0
    """The estimated time of one deal's choices."""


NO_POLICY = Policy(
    np.zeros(0, SeatPolicy.dtype),
    np.zeros((0, 0, 0), np.float32),
    np.zeros((0, 0, 0), np.uint8),
    np.zeros(0, np.int64),
    np.zeros(0, np.int64),
)


class PolicyRules(NamedTuple):
    rules: Rules
    policy: Policy


@inlined
def _pick_card(scratch: ChoiceScratch, card_mask: int) -> int:
    """Return a random card of `card_mask`, by rejection."""
    while True:
        scratch.rng_state, fraction = draw_fraction(scratch.rng_state)
        for _ in range(FRACTION_BITS // _CARD_BITS):
            card = fraction & (1 << _CARD_BITS) - 1
            if has_bit(card_mask, card):
                return card
            fraction >>= _CARD_BITS


@helper
def _fill_hand(scratch: ChoiceScratch, hand_mask: int, card_count: int) -> int:
    """Return `hand_mask` with cards from the stub, up to `card_count`.

    An empty stub is replaced with the earlier discards, or else with the current ones.
    """
    for _ in range(card_count - count_bits(hand_mask)):
        if not scratch.stub_mask:
            scratch.stub_mask = scratch.earlier_discards or scratch.current_discards
            scratch.earlier_discards = 0
            scratch.current_discards &= ~scratch.stub_mask
        card_bit = 1 << _pick_card(scratch, scratch.stub_mask)
        scratch.stub_mask ^= card_bit
        hand_mask |= card_bit
    return hand_mask


@inlined
def _end_draw(scratch: ChoiceScratch) -> None:
    scratch.earlier_discards |= scratch.current_discards
    scratch.current_discards = 0


@helper
def _deal_rollout(
    rules: Rules, scratch: ChoiceScratch, visible_mask: int, deck_mask: int, draw_count: int
) -> None:
    """Imagine the face-down board and `draw_count` drawn cards, with cards from `deck_mask`."""
    for position in range(rules.board.size):
        if has_bit(visible_mask, position):
            scratch.trial_board[position] = scratch.deal.cards[BOARD_OFFSET + position]
            deck_mask &= ~(1 << scratch.trial_board[position])
    for position in range(rules.board.size):
        if not has_bit(visible_mask, position):
            scratch.trial_board[position] = _pick_card(scratch, deck_mask)
            deck_mask ^= 1 << scratch.trial_board[position]
    for index in range(draw_count):
        scratch.trial_draws[index] = _pick_card(scratch, deck_mask)
        deck_mask ^= 1 << scratch.trial_draws[index]


@helper
def _evaluate_rollout(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int, kept_mask: int, row: int
) -> float:
    """Return the share of the hand that keeps `kept_mask` and plays `row`, in this rollout."""
    hand_size = spec.layout.hand_size
    kept_count = unpack_mask(kept_mask, scratch.trial_hand, 0)
    for index in range(kept_count, hand_size):
        scratch.trial_hand[index] = scratch.trial_draws[index - kept_count]
    scores = scratch.trial_scores[: game.policy.part_count]
    score_hand(game.rules, scratch, hand_size, row, scores)
    return compute_share(game.policy.shares[seat], scores)


@helper
def _eliminate_options(option_masks: Ints, totals: Floats) -> None:
    """Give each option but the `FINALIST_COUNT` best a mask that no hand can keep."""
    for option in range(len(option_masks)):
        better_count = 0
        for other_option in range(len(option_masks)):
            better_count += 1 if totals[other_option] > totals[option] else 0
        if better_count >= FINALIST_COUNT:
            option_masks[option] = -1


@helper
def _choose_candidate(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int, hand_mask: int, stage: int
) -> int:
    """Return the best option for `hand_mask`; or, before the last stage, the best card to discard.

    A discard is worth the best of the options that it leaves open, rollout by rollout.
    """
    seat_policy = game.policy.seats[seat]
    option_masks = scratch.option_masks[: seat_policy.option_count]
    totals = scratch.candidate_totals
    is_last_stage = stage == seat_policy.stage_count - 1
    visible_mask = seat_policy.visible_masks[stage]
    deck_mask = seat_policy.view_mask & ~scratch.hand_masks[seat]
    has_second_hand = spec.layout.player_count > spec.layout.seat_count
    draw_count = max(spec.layout.hand_size - count_bits(option_masks[-1]), 0)
    is_certain = not draw_count and count_bits(visible_mask) == game.rules.board.size
    candidate_count = len(option_masks) if is_last_stage else count_bits(hand_mask)
    unpack_mask(hand_mask, scratch.held_cards, 0)
    totals[:candidate_count] = 0.0
    for rollout in range(1 if is_certain or candidate_count == 1 else ROLLOUT_COUNT):
        if rollout == SCREENING_ROLLOUT_COUNT and is_last_stage:
            _eliminate_options(option_masks, totals)
        _deal_rollout(game.rules, scratch, visible_mask, deck_mask, draw_count)
        for option, kept_mask in enumerate(option_masks):
            share = -1.0  # The option is eliminated, or needs a card that has been discarded.
            if not kept_mask & ~hand_mask:
                row = option + 1 if game.policy.chooses_row else 0
                share = _evaluate_rollout(game, spec, scratch, seat, kept_mask, row)
                if has_second_hand:
                    share += _evaluate_rollout(game, spec, scratch, seat, hand_mask ^ kept_mask, 0)
            scratch.option_shares[option] = share
        for candidate in range(candidate_count):
            if is_last_stage:
                totals[candidate] += scratch.option_shares[candidate]
                continue
            best_share = 0.0
            for option, kept_mask in enumerate(option_masks):
                if not has_bit(kept_mask, scratch.held_cards[candidate]):
                    best_share = max(best_share, scratch.option_shares[option])
            totals[candidate] += best_share
    best_candidate = 0
    for candidate in range(candidate_count):
        if totals[candidate] > totals[best_candidate]:
            best_candidate = candidate
    return best_candidate if is_last_stage else scratch.held_cards[best_candidate]


@helper
def _choose_by_rollouts(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int, hand_mask: int
) -> int:
    """Return the cards of `hand_mask` that `seat` keeps, and note any row that it chooses."""
    seat_policy = game.policy.seats[seat]
    card_count = unpack_mask(hand_mask, scratch.held_cards, 0)
    for option in range(seat_policy.option_count):
        index_mask = game.policy.options[seat_policy.option_start + option]
        scratch.option_masks[option] = 0
        for index in range(card_count):
            scratch.option_masks[option] |= (index_mask >> index & 1) << scratch.held_cards[index]
    last_stage = seat_policy.stage_count - 1
    for stage in range(last_stage):
        hand_mask ^= 1 << _choose_candidate(game, spec, scratch, seat, hand_mask, stage)
    option = _choose_candidate(game, spec, scratch, seat, hand_mask, last_stage)
    if game.policy.chooses_row:
        scratch.deal.chosen_uses[seat] = option + 1
    return int(scratch.option_masks[option])


@helper
def _deal_and_choose(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int, given_mask: int
) -> int:
    """Complete the hand `given_mask` in `scratch.hand_masks`, and return the cards that it keeps.

    With a table, a hand that is dealt here first plays the draws before the current one.
    """
    policy = game.policy
    seat_policy = policy.seats[seat]
    hand_mask = _fill_hand(scratch, given_mask, seat_policy.dealt_count)
    scratch.hand_masks[seat] = hand_mask
    if seat_policy.table_index == NO_TABLE:
        return _choose_by_rollouts(game, spec, scratch, seat, hand_mask)
    drops = policy.drops[seat_policy.table_index]
    first_draw_count = policy.draw_count if given_mask else policy.total_draw_count
    for draw_count in range(first_draw_count, policy.draw_count, -1):
        kept_mask = find_kept_cards(drops[draw_count - 1], hand_mask)
        scratch.current_discards |= hand_mask ^ kept_mask
        hand_mask = _fill_hand(scratch, kept_mask, seat_policy.dealt_count)
        _end_draw(scratch)
    scratch.hand_masks[seat] = hand_mask
    return find_kept_cards(drops[policy.draw_count - 1], hand_mask)


@inlined
def _keep_cards(spec: DealSpec, scratch: ChoiceScratch, seat: int, kept_mask: int) -> None:
    """Reduce the hand of `seat` in `scratch.hand_masks` to `kept_mask`."""
    other_cards = scratch.hand_masks[seat] ^ kept_mask
    scratch.hand_masks[seat] = kept_mask
    if spec.layout.player_count > spec.layout.seat_count:  # They are the seat's second hand.
        unpack_mask(other_cards, scratch.deal.cards, (2 * seat + 1) * MAX_HAND)
    else:
        scratch.current_discards |= other_cards


@inlined
def _estimate_weight(seat_policy: SeatPolicy, success_count: int, attempt_count: int) -> float:
    """Return the factor for a deal's weight, if `success_count` proposals were accepted."""
    if success_count < seat_policy.success_count:
        return 0.0
    return (success_count - 1) / (attempt_count - 1) if success_count > 1 else 1.0


@helper
def _deal_from_stub(game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int) -> float:
    """Deal `seat` hands until it keeps its `required_count`. Return the factor for the weight."""
    seat_policy = game.policy.seats[seat]
    deck_state = scratch.stub_mask, scratch.earlier_discards, scratch.current_discards
    attempt_count = success_count = kept_mask = 0
    while success_count < seat_policy.success_count and attempt_count < seat_policy.max_attempts:
        scratch.stub_mask, scratch.earlier_discards, scratch.current_discards = deck_state
        kept_mask = _deal_and_choose(game, spec, scratch, seat, 0)
        attempt_count += 1
        success_count += 1 if count_bits(kept_mask) == seat_policy.required_count else 0
    _keep_cards(spec, scratch, seat, kept_mask)
    return _estimate_weight(seat_policy, success_count, attempt_count)


@helper
def _deal_from_list(game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, seat: int) -> float:
    """Deal `seat` a listed hand, and make its choice. Return the factor for the weight."""
    seat_policy = game.policy.seats[seat]
    rng_state = scratch.rng_state
    attempt_count = success_count = hand_mask = 0
    while success_count < seat_policy.success_count and attempt_count < seat_policy.max_attempts:
        rng_state, fraction = draw_fraction(rng_state)
        index = scale_fraction(fraction, seat_policy.listed_count, _LISTED_COUNT_BITS)
        hand_mask = game.policy.listed_hands[seat_policy.listed_start + index]
        attempt_count += 1
        success_count += 0 if hand_mask & ~scratch.stub_mask else 1
    scratch.rng_state = rng_state
    hand_mask &= scratch.stub_mask  # A deal of weight 0 is still played, so it must be legal.
    scratch.stub_mask ^= hand_mask
    _keep_cards(spec, scratch, seat, _deal_and_choose(game, spec, scratch, seat, hand_mask))
    return _estimate_weight(seat_policy, success_count, attempt_count)


@helper
def _collect_cards(policy: Policy, spec: DealSpec, scratch: ChoiceScratch) -> None:
    """Set each seat's `hand_masks` and the stub, from the cards that the sampler has dealt."""
    cards = scratch.deal.cards
    players_per_seat = spec.layout.player_count // spec.layout.seat_count
    scratch.stub_mask = spec.layout.unseen_mask
    scratch.earlier_discards = spec.play.dead_mask
    scratch.current_discards = 0
    for index in spec.layout.unknown_indices[: spec.layout.unknown_count]:
        scratch.stub_mask &= ~(1 << cards[index])
    for seat in range(len(policy.seats)):
        start = seat * players_per_seat * MAX_HAND
        hand_mask = 0
        for index in range(start, start + policy.seats[seat].given_count):
            scratch.dealt_cards[index] = cards[index]
            hand_mask |= 1 << cards[index]
        scratch.hand_masks[seat] = hand_mask
        scratch.stub_mask &= ~hand_mask


@helper
def _play_choices(game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch) -> float:
    """Make every choice and draw of the deal in `scratch.hand_masks`, and return its weight."""
    policy = game.policy
    hand_size = spec.layout.hand_size
    # One step for each deal, and a stream for each seat, keep two samples' random numbers aligned.
    scratch.reshuffle_rng_state, _ = draw_fraction(scratch.reshuffle_rng_state)
    deal_rng_state = derive_rng_state(scratch.reshuffle_rng_state, 0)
    scratch.rng_state = deal_rng_state
    weight = 1.0
    # The seats with a required count come first, so that the first of them may need no weight.
    for seat in range(len(policy.seats)):
        if policy.seats[seat].listed_count:
            weight *= _deal_from_list(game, spec, scratch, seat)
        elif policy.seats[seat].required_count != ANY_COUNT:
            weight *= _deal_from_stub(game, spec, scratch, seat)
    for seat in range(len(policy.seats)):
        if policy.seats[seat].dealt_count and policy.seats[seat].required_count == ANY_COUNT:
            kept_mask = _deal_and_choose(game, spec, scratch, seat, scratch.hand_masks[seat])
            _keep_cards(spec, scratch, seat, kept_mask)
    for draw_count in range(policy.draw_count, 0, -1):
        scratch.drawn_masks[draw_count - 1] = 0
        for seat in range(len(policy.seats)):
            table_index = policy.seats[seat].table_index
            kept_mask = scratch.hand_masks[seat]
            if table_index != NO_TABLE and draw_count < policy.draw_count:
                kept_mask = find_kept_cards(policy.drops[table_index, draw_count - 1], kept_mask)
                scratch.current_discards |= scratch.hand_masks[seat] ^ kept_mask
            scratch.rng_state = derive_rng_state(deal_rng_state, draw_count * MAX_SEATS + seat)
            scratch.hand_masks[seat] = _fill_hand(scratch, kept_mask, hand_size)
            scratch.drawn_masks[draw_count - 1] |= scratch.hand_masks[seat] ^ kept_mask
        _end_draw(scratch)
    return weight


@helper
def _play_deal(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, start: int, deal_index: int
) -> None:
    """Complete, play and score the deal `deal_index`, with `scratch.drawn_cards` from `start`."""
    seats = game.policy.seats
    deal = scratch.deal
    players_per_seat = spec.layout.player_count // spec.layout.seat_count
    upcard_count = complete_deal(game.rules, spec, scratch, start)
    if len(seats):
        _collect_cards(game.policy, spec, scratch)
        scratch.block.weights[deal_index] *= _play_choices(game, spec, scratch)
    for seat in range(len(seats)):
        player = seat * players_per_seat
        unpack_mask(scratch.hand_masks[seat], deal.cards, player * MAX_HAND)
        deal.card_counts[player] = spec.layout.hand_size
    score_runs(game.rules, spec, scratch, upcard_count, deal_index)
    for seat in range(len(seats)):
        start = seat * players_per_seat * MAX_HAND
        for index in range(start, start + seats[seat].given_count):
            deal.cards[index] = scratch.dealt_cards[index]


@inlined
def _score_deals(
    game: PolicyRules, spec: DealSpec, scratch: ChoiceScratch, first_deal: int, deal_count: int
) -> None:
    """Implement `PassScorer` with a policy."""
    for offset in range(deal_count):
        _play_deal(game, spec, scratch, offset * spec.deck_pass.stride, first_deal + offset)


@scratch_kernel
def sample_choices(
    scratch: ChoiceScratch, game: PolicyRules, sink: SinkRecord, spec: DealSpec, task: SampleTask
) -> None:
    """Run the Monte Carlo `task`, in which the seats play `game.policy`."""
    sample_rows(_score_deals, game, sink, spec, scratch, task)


@scratch_kernel
def sample_scores(
    scratch: ChoiceScratch,
    game: PolicyRules,
    spec: DealSpec,
    tables: RangeTables,
    rng_state: np.uint64,
    scores: Array3D[np.uint16],
    weights: Floats,
    drawn_masks: Array2D[np.int64],
) -> None:
    """Fill `scores[deal, part, player]` and `weights` with independent deals of the first run.

    `drawn_masks[deal, i]` gets the cards drawn with i + 1 draws to come.
    The policy may have no seats, if nobody chooses.
    """
    deck_size = unpack_deck(spec.layout.unseen_mask, scratch.deck)
    unused_totals = scratch.previous_totals
    copy_known_cards(spec, scratch)
    scratch.reshuffle_rng_state = derive_rng_state(rng_state, 1)
    for deal in range(len(scores)):
        scratch.block.weights[0] = 1.0
        rng_state, _ = deal_cluster(
            _score_deals, game, spec, tables, scratch, rng_state, deck_size, 1, unused_totals
        )
        weights[deal] = scratch.block.weights[0]
        for draw in range(drawn_masks.shape[1]):
            drawn_masks[deal, draw] = scratch.drawn_masks[draw]
        for part in range(scores.shape[1]):
            for player in range(scores.shape[2]):
                scores[deal, part, player] = scratch.block.scores[part, player, 0]
