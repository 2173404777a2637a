"""Finds how the seats choose their cards, by two steps of iterated best response.

A seat's *strategy* is its best response to a sample of its opponents' final hands. The first sample
is a guess from random cards, and the second comes from playing the responses to that guess. A seat
whose cards are stated responds to the actual seats. Any other seat knows nothing of those, and
responds to copies of itself. The samples have fixed seeds, so a policy depends only on its request.

At a *crowded* table, the draws exhaust the stub, and the later ones come from reshuffled discards.
Seats then play at a whole table of their copies, and respond to how often each rank was drawn too.
"""

from functools import lru_cache, partial
from itertools import batched, combinations
from math import comb
from typing import Any, NamedTuple, cast

import numpy as np

from ... import costs
from ...cards import DECK_SIZE, UNKNOWN_BYTE, get_rank, has_bit, make_mask
from ...cards.combos import Array
from ...deals.choosing_seats import (
    count_dealt_cards,
    has_draw_tables,
    is_stated,
    list_choosing_seats,
    list_stage_board_counts,
    read_choosing_seat,
)
from ...deals.deal_spec import group_unknown_indices
from ...deals.request import Request
from ...deals.seats import Hand
from ...errors import PokerError, format_count
from ...games import Game
from ...kernels.draw_tables import SIZE_OFFSETS, list_hands_that_keep, score_all_hands, solve_draws
from ...kernels.records import allocate_aligned, fill_record
from ...kernels.rules import build_rules
from ...kernels.sampled.choices import (
    ANY_COUNT,
    FINALIST_COUNT,
    NO_POLICY,
    NO_TABLE,
    ROLLOUT_COUNT,
    SCREENING_ROLLOUT_COUNT,
    Policy,
    SeatPolicy,
)
from ..job import estimate_scoring_seconds
from .scores import ScoreSample, ScoreSampler

_MAX_SAMPLE_SIZE = 20_000
_MIN_SAMPLE_SIZE = 1000
_MAX_SAMPLE_SECONDS = 0.15
_MAX_COMPARED_OPTIONS = 10
_GAIN_PER_DRAW = 3
"""The first guess is that each draw is worth as much as the best of this many random hands."""
_CROWDED_STEP_COUNT = 2
_TIE_BREAK_SHARE = 1e-4
"""The best score gains this share, which orders the scores that the sample cannot separate."""
_MIN_KEEP_RATE = 0.001
_STUB_SUCCESS_COUNT = 4
_LISTED_SUCCESS_COUNT = 8
"""More successes reduce the variance of a deal's weight, and listed hands are cheap to propose."""
_ATTEMPT_LIMIT_FACTOR = 50
"""A seat's `max_attempts` is this many times the mean number that its successes take."""
_PILOT_CHUNK_SIZE = 10


class _Strategy(NamedTuple):
    shares: Array
    """The share table of `kernels.choice_values`."""
    view_mask: int
    drops: Array | None
    """In a game with draw tables, the drops for each number of draws to come."""
    keep_rate: float | None = None
    """The probability that the strategy keeps as many cards as the seat is known to keep."""
    listed_hands: Array | None = None
    """The masks of the unseen hands on which it keeps so many, if no draw is past."""
    option: int | None = None
    """The item of `Policy.options` that the seat takes in every deal, if it needs no rollouts."""


def _count_scores(game: Game) -> int:
    """Return a bound on the scores of every part of `game`."""
    rankings = [part.hand_ranking for part in game.parts if part.hand_ranking]
    if len(rankings) < len(game.parts) or game.kill:
        return 1 << 16
    return 1 + max(ranking.max_strength for ranking in rankings)


def _build_share_table(game: Game, opponents: ScoreSample) -> Array:
    """Return the share table for a hand that faces the players of `opponents`."""
    scores, weights, _ = opponents
    part_count = len(game.parts)
    score_count = _count_scores(game)
    best_scores = scores.max(axis=2)
    winner_counts = (scores == best_scores[..., None]).sum(axis=2)
    opponent_masks = (best_scores > 0) @ (1 << np.arange(part_count))
    table = np.zeros((1 << part_count, part_count, score_count), np.float32)
    for mask, part in np.ndindex(table.shape[:2]):
        if mask >> part & 1:
            part_shares = weights / weights.sum() / np.bitwise_count(opponent_masks | mask)
            by_score = np.bincount(best_scores[:, part], part_shares, score_count)
            tie_shares = part_shares / (winner_counts[:, part] + 1)
            tied = np.bincount(best_scores[:, part], tie_shares, score_count)
            tie_break = np.linspace(0, _TIE_BREAK_SHARE, score_count)
            table[mask, part] = by_score.cumsum() - by_score + tied + tie_break
    return table.reshape(-1, score_count)


@lru_cache(maxsize=2)
def _score_all_hands(game: Game) -> Array:
    hand_count = comb(game.deck_mask.bit_length(), game.hand)
    scores = np.zeros((hand_count, len(game.parts)), np.uint16)
    score_all_hands(build_rules(game), game.hand, game.deck_mask, scores)
    return scores


def _is_crowded(game: Game, seat_count: int) -> bool:
    """Return whether so many seats would exhaust the stub, if each drew half a hand at a time."""
    return has_draw_tables(game) and seat_count * game.hand * (1 + game.draws / 2) > game.deck


def _estimate_frequencies(game: Game, sample: ScoreSample, view_mask: int) -> Array:
    """Return the relative frequency of each card of `view_mask` at each draw, pooled by rank."""
    cards = np.arange(DECK_SIZE)
    is_in_view = has_bit(view_mask, cards)
    frequencies = np.tile(is_in_view.astype(np.float32), (game.draws, 1))
    if _is_crowded(game, sample.scores.shape[2] + 1):
        ranks = get_rank(cards)
        for draw_frequencies, masks in zip(frequencies, sample.drawn_masks.T):
            counts = sample.weights @ has_bit(masks[:, None], cards) * is_in_view
            rank_means = np.bincount(ranks, counts) / np.bincount(ranks, is_in_view).clip(1)
            if rank_means.any():
                draw_frequencies *= rank_means[ranks] / rank_means.max()
    return frequencies


def _respond(game: Game, opponents: ScoreSample, view_mask: int, draw_count: int) -> _Strategy:
    """Return the best response to `opponents`, for up to `draw_count` draws from `view_mask`."""
    shares = _build_share_table(game, opponents)
    if not has_draw_tables(game):
        return _Strategy(shares, view_mask, None)
    set_count = SIZE_OFFSETS[game.hand + 1]
    drops = np.zeros((game.draws, set_count), np.uint8)
    if draw_count:
        solve_draws(
            _score_all_hands(game),
            shares,
            game.hand,
            game.hand - (game.max_draw or game.hand),
            game.deck_mask,
            view_mask,
            _estimate_frequencies(game, opponents, view_mask),
            np.zeros(set_count, np.float32),
            drops[:draw_count],
        )
    return _Strategy(shares, view_mask, drops)


def _list_options(game: Game, card_count: int) -> list[int]:
    """Return `Policy.options` for a seat of `card_count` cards, with the fewest kept cards last."""
    if game.choose_group:
        return [(1 << card_count) - 1] * len(game.uses)
    kept_counts = [game.hand]
    if game.draws:
        kept_counts = [game.hand - count for count in range((game.max_draw or game.hand) + 1)]
    elif game.down is not None and game.dealt:
        kept_counts = [card_count - (game.dealt - game.hand)]
    masks = [
        make_mask(indices)
        for count in kept_counts
        for indices in combinations(range(card_count), count)
    ]
    # The two hands of a division are interchangeable.
    return [mask for mask in masks if mask & 1 or game.entries == 1]


def _describe_seat(request: Request, hand: Hand) -> dict[str, Any]:
    """Return the fields of the `SeatPolicy` of `hand` that do not depend on its strategy."""
    game = request.game
    given_count = len(hand.cards) - hand.pending_count
    dealt_count = (given_count or count_dealt_cards(game)) if hand.has_choice else 0
    board_counts = list_stage_board_counts(game, hand)
    if not game.choose_at:
        board_counts = [len(request.board_cards)]
    return {
        "given_count": given_count,
        "dealt_count": dealt_count,
        "stage_count": len(board_counts),
        "visible_masks": [make_mask(game.turn_order[:count]) for count in board_counts],
        "required_count": ANY_COUNT if hand.kept_count is None else hand.kept_count,
        "success_count": 1,
        "max_attempts": 1,
    }


def _estimate_choice_seconds(game: Game, fields: dict[str, Any]) -> float:
    """Return the time that the seat with the `SeatPolicy` `fields` takes to play one hand."""
    if has_draw_tables(game):
        return game.draws * costs.TABLE_DRAW_SECONDS
    option_count = fields["option_count"]
    trial_count = option_count
    if option_count > 1 and (game.board or game.draws or game.down is not None):
        finalist_count = min(option_count, FINALIST_COUNT)
        trial_count = SCREENING_ROLLOUT_COUNT * option_count + ROLLOUT_COUNT * finalist_count
        trial_count += ROLLOUT_COUNT * option_count * (fields["stage_count"] - 1)
    seconds: float = trial_count * estimate_scoring_seconds(game, game.entries)
    return seconds


def _plan_rejection_sampling(
    request: Request, strategy: _Strategy, earlier_count: int, choice_seconds: float
) -> tuple[dict[str, int], float]:
    """Return the `SeatPolicy` fields of the faster proposal for a known keep, and its time.

    `earlier_count` such seats are dealt before this one, which plays a hand in `choice_seconds`.
    """
    assert strategy.keep_rate
    hand_size = request.game.hand
    unseen_count = request.unseen_mask.bit_count()
    dealt_count = sum(map(len, group_unknown_indices(request))) + earlier_count * hand_size
    fields = {"success_count": _STUB_SUCCESS_COUNT}
    acceptance_rate = strategy.keep_rate
    attempt_seconds = choice_seconds
    if strategy.listed_hands is not None:
        stub_hand_count = comb(max(unseen_count - dealt_count, 0), hand_size)
        listed_rate = stub_hand_count / comb(unseen_count, hand_size)
        if listed_rate / costs.HAND_PROPOSAL_SECONDS > acceptance_rate / attempt_seconds:
            listed_count = len(strategy.listed_hands)
            fields = {"success_count": _LISTED_SUCCESS_COUNT, "listed_count": listed_count}
            acceptance_rate = listed_rate
            attempt_seconds = costs.HAND_PROPOSAL_SECONDS
    if not dealt_count:  # The acceptance rate is the same in every deal, so it needs no weight.
        fields["success_count"] = 1
    attempt_count = fields["success_count"] / acceptance_rate
    fields["max_attempts"] = round(_ATTEMPT_LIMIT_FACTOR * attempt_count)
    return fields, attempt_count * attempt_seconds * costs.KNOWN_KEEP_DEPLETION**earlier_count


def _build_policy(request: Request, strategies: dict[int, _Strategy]) -> Policy:
    """Return the policy in which each seat in `strategies` plays its strategy."""
    game = request.game
    seats = allocate_aligned((request.seat_count,), SeatPolicy.dtype)
    shares = np.zeros((len(seats), *next(iter(strategies.values())).shares.shape), np.float32)
    # Seats that are alike share a table.
    tables = {id(strategy.drops): strategy.drops for strategy in strategies.values()}
    options: list[int] = []
    listed_hands = NO_POLICY.listed_hands
    listed_starts: dict[int | None, int] = {}
    known_keep_count = 0
    seconds = 0.0
    for seat, hand in enumerate(request.hands[:: game.entries]):
        fields = _describe_seat(request, hand) | {"table_index": NO_TABLE}
        if strategy := strategies.get(seat):
            shares[seat] = strategy.shares
            fields["view_mask"] = strategy.view_mask
            if has_draw_tables(game):
                fields["table_index"] = list(tables).index(id(strategy.drops))
            else:
                seat_options = _list_options(game, fields["dealt_count"])
                if strategy.option is not None:
                    seat_options = [strategy.option]
                fields |= {"option_start": len(options), "option_count": len(seat_options)}
                options += seat_options
            choice_seconds = _estimate_choice_seconds(game, fields)
            seconds += choice_seconds
            if strategy.keep_rate:
                proposal_fields, proposal_seconds = _plan_rejection_sampling(
                    request, strategy, known_keep_count, choice_seconds
                )
                fields |= proposal_fields
                seconds += proposal_seconds
                known_keep_count += 1
            if strategy.listed_hands is not None:
                if hand.kept_count not in listed_starts:
                    listed_starts[hand.kept_count] = len(listed_hands)
                    listed_hands = np.concatenate([listed_hands, strategy.listed_hands])
                fields["listed_start"] = listed_starts[hand.kept_count]
        fill_record(seats[seat], fields)
    return Policy(
        seats=seats,
        shares=shares,
        drops=np.array(list(tables.values())) if has_draw_tables(game) else NO_POLICY.drops,
        options=np.array(options, np.int64),
        listed_hands=listed_hands,
        part_count=len(game.parts),
        chooses_row=game.choose_group,
        total_draw_count=game.draws,
        draw_count=max(request.draws, 1),
        deal_nanoseconds=round(seconds / costs.NANOSECOND),
    )


def _sample_play(
    request: Request, strategies: dict[int, _Strategy], is_large: bool = False
) -> ScoreSample:
    """Return the scores of a sample of `request`, in which the seats play `strategies`.

    The sample is as large as its time allows if `is_large`, or if the game has draw tables.
    """
    sample_size = _MIN_SAMPLE_SIZE
    if is_large or has_draw_tables(request.game):
        sample_size = _MAX_SAMPLE_SIZE
    if strategies:
        policy = _build_policy(request, strategies)
        request = request._replace(policy=policy)
        affordable_size = _MAX_SAMPLE_SECONDS / costs.NANOSECOND / (policy.deal_nanoseconds + 1)
        sample_size = max(min(sample_size, int(affordable_size)), _MIN_SAMPLE_SIZE)
    return ScoreSampler(request, seed=0).sample_deals(0, sample_size)


def _isolate_seat(request: Request, hands: tuple[Hand, ...]) -> Request:
    """Return `request` as the seat of `hands` sees it: with no other seat, and no dead card."""
    request = request._replace(runs=(), stakes=None)
    return request.replace_cards(hands, request.board, b"")


def _copy_as_opponents(sample: ScoreSample, copy_count: int) -> ScoreSample:
    """Return deals in which `copy_count` seats have hands from different deals of `sample`."""
    scores = [np.roll(sample.scores, shift, axis=0) for shift in range(copy_count)]
    weights = [np.roll(sample.weights, shift) for shift in range(copy_count)]
    return ScoreSample(np.concatenate(scores, axis=2), np.prod(weights, axis=0))


def _remove_seat(sample: ScoreSample, seat: int) -> ScoreSample:
    return sample._replace(scores=np.delete(sample.scores, seat, axis=2))


def _guess_opponents(request: Request, opponent_count: int) -> ScoreSample:
    """Return a first guess at the final hands of `opponent_count` seats, from random cards."""
    game = request.game
    hands = (Hand(UNKNOWN_BYTE * game.hand),) * game.entries
    sample = _sample_play(_isolate_seat(request, hands)._replace(has_choices=False, draws=0), {})
    return _copy_as_opponents(sample, opponent_count * _GAIN_PER_DRAW ** max(request.draws, 1))


def _count_decisions(request: Request, hand: Hand) -> int:
    """Return the number of draws at which `hand` needs a table."""
    return request.draws if hand.has_choice else request.draws - 1


def _solve_self_play(request: Request, opponent_count: int) -> tuple[_Strategy, ScoreSample]:
    """Return the only seat's strategy against copies of itself, and the copies' final hands."""
    game = request.game
    draw_count = _count_decisions(request, request.hands[0])
    guess = _guess_opponents(request, opponent_count)
    sample = _sample_play(request, {0: _respond(game, guess, game.deck_mask, draw_count)})
    opponents = _copy_as_opponents(sample, opponent_count)
    return _respond(game, opponents, game.deck_mask, draw_count), opponents


@lru_cache(maxsize=2)
def _solve_random_seat(
    game: Game, board: bytes, opponent_count: int
) -> tuple[_Strategy, ScoreSample]:
    """Return `_solve_self_play` for a seat that is dealt random cards, and plays every draw."""
    hands = tuple(read_choosing_seat(game, "random", 1, board))
    request = Request(game, hands, board, b"", b"", 0, game.draws, has_choices=True)
    strategy, opponents = _solve_self_play(request.replace_cards(hands, board, b""), opponent_count)
    if _is_crowded(game, opponent_count + 1):
        table = request.replace_cards(hands * (opponent_count + 1), board, b"")
        for _ in range(_CROWDED_STEP_COUNT):
            sample = _sample_play(table, dict.fromkeys(range(table.seat_count), strategy))
            opponents = _remove_seat(sample, table.seat_count // 2)
            strategy = _respond(game, opponents, game.deck_mask, game.draws)
    return strategy, opponents


def _solve_unseen_seat(request: Request, hands: tuple[Hand, ...]) -> _Strategy:
    """Return the strategy of the seat of `hands`, whose cards are not stated."""
    game = request.game
    lone_request = _isolate_seat(request, hands)
    opponent_count = max(request.seat_count - 1, 1)
    if not (hands[0].has_choice and hands[0].pending_count):
        if _is_crowded(game, request.seat_count):
            _, opponents = _solve_random_seat(game, request.board, opponent_count)
            return _respond(game, opponents, game.deck_mask, _count_decisions(request, hands[0]))
        return _solve_self_play(lone_request, opponent_count)[0]
    strategy, _ = _solve_random_seat(game, request.board, opponent_count)
    if (kept_count := hands[0].kept_count) is None:
        return strategy
    # With one attempt, a deal has weight 1 if the seat keeps so many cards, and otherwise 0.
    lone_request = lone_request._replace(unseen_mask=request.unseen_mask, dead=request.dead)
    keep_rate = _sample_play(lone_request, {0: strategy}).weights.mean()
    if keep_rate < _MIN_KEEP_RATE:
        raise PokerError(
            f"in {game.name}, a player who draws well almost never keeps "
            f"{format_count(kept_count, 'card')} here; give the cards or a range"
        )
    strategy = strategy._replace(keep_rate=keep_rate)
    # A list cannot hold the discards of past draws, which have left the stub too.
    hand_count = comb(request.unseen_mask.bit_count(), game.hand)
    if strategy.drops is None or request.draws < game.draws or not hand_count:
        return strategy
    masks = np.empty(hand_count, np.int64)
    listed_count = list_hands_that_keep(
        strategy.drops[-1], game.hand, kept_count, request.unseen_mask, masks
    )
    return strategy._replace(listed_hands=masks[:listed_count])


def _validate_known_keeps(request: Request, strategies: dict[int, _Strategy]) -> None:
    """Raise `PokerError` if no deal of a pilot sample gives every seat its `kept_count`."""
    if not any(strategy.keep_rate for strategy in strategies.values()):
        return
    sampler = ScoreSampler(request._replace(policy=_build_policy(request, strategies)), seed=0)
    starts = range(0, _MIN_SAMPLE_SIZE, _PILOT_CHUNK_SIZE)
    if not any(sampler.sample_deals(start, _PILOT_CHUNK_SIZE).weights.any() for start in starts):
        raise PokerError(
            "the unseen cards almost never let every seat of ?? keep so many in one deal; give "
            "the cards or a range for one of them"
        )


def _find_view_mask(request: Request, hand: Hand) -> int:
    """Return the cards that the stated `hand` knows can be in its final hand or on the board."""
    game = request.game
    if not has_draw_tables(game) and request.unseen_mask.bit_count() < game.board + game.hand:
        return game.deck_mask  # A rollout could need more cards than are unseen.
    return request.unseen_mask | make_mask(hand.cards.replace(UNKNOWN_BYTE, b""))


def _list_due_options(request: Request, hand: Hand) -> list[int]:
    """Return the options of the stated `hand` if it discards now, with board cards to come."""
    board_counts = list_stage_board_counts(request.game, hand)
    if not hand.has_choice or not request.pending_board_count:
        return []
    is_due = board_counts == [len(request.board_cards)]
    return _list_options(request.game, len(hand.cards)) if is_due else []


def _estimate_share(request: Request, strategies: dict[int, _Strategy], seat: int) -> float:
    """Return the mean share of `seat` in a sample that has the same deals for all `strategies`."""
    scores, weights, _ = _sample_play(request, strategies, is_large=True)
    best_scores = scores.max(axis=2, keepdims=True)
    is_winner = (scores == best_scores) & (best_scores > 0)
    part_shares = is_winner[..., seat] / is_winner.sum(axis=2).clip(1)
    shares = part_shares.sum(axis=1) / is_winner.any(axis=2).sum(axis=1).clip(1)
    return float(np.average(shares, weights=weights))


def _solve_strategies(request: Request) -> dict[int, _Strategy]:
    """Return the strategy of each seat of `request` that has a choice."""
    game = request.game
    stated_hands = {}
    strategies: dict[int, _Strategy] = {}
    hands_by_seat = list(batched(request.hands, game.entries, strict=True))
    for seat in list_choosing_seats(request):
        hands = hands_by_seat[seat]
        if is_stated(hands[0]):
            stated_hands[seat] = hands[0]
        else:  # Seats that are alike share the strategy of the first.
            first_seat = hands_by_seat.index(hands)
            strategies[seat] = strategies.get(first_seat) or _solve_unseen_seat(request, hands)

    def respond(seat: int, opponents: ScoreSample, is_needed: bool = True) -> _Strategy:
        hand = stated_hands[seat]
        draw_count = _count_decisions(request, hand) if is_needed else 0
        return _respond(game, opponents, _find_view_mask(request, hand), draw_count)

    if not stated_hands:
        _validate_known_keeps(request, strategies)
        return strategies
    if request.seat_count == 1:
        return {0: respond(0, _solve_random_seat(game, request.board, 1)[1])}
    # A seat's own play does not change its opponents' hands, so only other stated seats need it.
    is_interactive = len(stated_hands) > 1
    guess = _guess_opponents(request, request.seat_count - 1)
    strategies |= {seat: respond(seat, guess, is_interactive) for seat in stated_hands}
    _validate_known_keeps(request, strategies)
    sample = _sample_play(request, strategies)
    for seat in stated_hands:
        strategies[seat] = respond(seat, _remove_seat(sample, seat))
    # A discard that is due is the same in every deal, so one large sample replaces its rollouts.
    for seat, hand in stated_hands.items():
        options = _list_due_options(request, hand)
        if 0 < len(options) <= _MAX_COMPARED_OPTIONS:
            trials = [
                strategies | {seat: strategies[seat]._replace(option=mask)} for mask in options
            ]
            strategies = max(trials, key=partial(_estimate_share, request, seat=seat))
    return strategies


def attach_policy(request: Request) -> Request:
    """Return `request`, which has choices, with the policy that makes them."""
    if request.policy:
        return request
    strategies = _solve_strategies(request._replace(runs=()))
    return request._replace(policy=_build_policy(request, strategies))


def share_policy(requests: list[Request], dealt_hand: Hand) -> list[Request]:
    """Return `requests` with one policy. They differ only in what seat 0 keeps of `dealt_hand`.

    The policy is solved before that choice, so no opponent responds to the choice itself.
    """
    first_request = requests[0]
    dead = bytes(card for card in first_request.dead if card not in dealt_hand.cards)
    hands = [dealt_hand, *first_request.hands[1:]]
    dealt_request = first_request.replace_cards(hands, first_request.board, dead)
    policy = attach_policy(dealt_request._replace(has_choices=True)).policy
    assert policy
    shared_requests = []
    for request in requests:
        seats = cast(Any, policy.seats).copy()
        hand = request.hands[0]
        fill_record(seats[0], _describe_seat(request, hand))
        if not hand.pending_count:  # It stands pat.
            seats[0]["table_index"] = NO_TABLE
        shared_requests.append(
            request._replace(has_choices=True, policy=policy._replace(seats=seats))
        )
    return shared_requests
