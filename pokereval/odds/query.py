"""The validated arguments of `hand_odds`, and the choice of a method to count their outcomes.

`read_query` turns the arguments into a `HandOddsQuery`, whose `count_outcomes` gives the counts.

The *hero* is the seat whose odds are asked for. A *street* is a stage of the deal, identified by a
card count (see `hand_state`). A *part* is a division of the pot, such as the high or the low. A
*use* is one permitted way to combine hole cards with board positions. In a game with
`choose_group`, each seat commits to one use in advance, its *row*, which is numbered from 1.

A query that depends only on the hero's cards is a `HandState`, which `strength_counts` counts by
classes of interchangeable cards. One that depends on a range, on other seats or on decisions also
has a `Request`. That usually needs `general_counts`, which scores deal by deal under any rules.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from ..cards import (
    SUITLESS,
    UNKNOWN,
    UNKNOWN_BYTE,
    CardsLike,
    format_cards,
    get_rank_mask,
    has_bit,
    parse_cards,
)
from ..deals.choosing_seats import has_choice
from ..deals.decisions import PlayOptions, build_request
from ..deals.request import Request
from ..deals.seats import Hand, Seat, parse_known_seat, parse_seat
from ..deals.upcards import create_folded_upcards_error, list_upcards
from ..equities.methods import Method
from ..errors import PokerError, is_blank, validate_int
from ..execution.runner import Runner
from ..games import Game, Part, WildRule
from ..games.board import materialize_board
from ..games.rankings import get_ranking
from ..hands.evaluator import HandEvaluator, build_part_evaluator, depends_on_deal, find_ranked_part
from ..hands.holding import parse_hole_cards
from ..kernels.deal_spec import NO_TRIGGER
from ..kernels.native import find_lowest_bit
from .general_counts import Counts, cast_if_integral, count_general, get_max_exact_seconds
from .hand_state import HandState, read_hand_state
from .score_labels import build_score_labels
from .strength_counts import count_range, count_strengths, estimate_count_seconds

_NO_CHOSEN_ROW = 0
_DEUCE_PIPS = 2
"""The face value of rank 0."""
_ACE_PIPS = 14


def _select_part(game: Game, ranking: str | None, part_index: Any) -> Part:
    """Return the part of the pot that `ranking` or `part_index` names, or the default part."""
    if part_index is not None:
        if ranking is not None:
            raise PokerError("give part or ranking, not both")
        return game.parts[validate_int(part_index, f"part in {game.name}", 0, len(game.parts) - 1)]
    if ranking is not None:
        return find_ranked_part(game, get_ranking(ranking))
    if game.ranked_parts:
        return find_ranked_part(game, None)
    return game.parts[0]


def _select_cards(hand: Hand, indices: list[int]) -> Hand:
    """Return `hand` with only the cards at `indices`, in that order."""
    down_mask = sum(
        1 << new_index for new_index, index in enumerate(indices) if has_bit(hand.down_mask, index)
    )
    cards = bytes(hand.cards[index] for index in indices)
    return hand._replace(cards=cards, down_mask=down_mask, pending_count=0)


def _truncate_to_street(hand: Hand, game: Game, street: int) -> Hand:
    """Return the stud `hand` without the cards dealt after `street`, which is not the last."""
    indices = list(range(len(hand.cards)))
    down_count = game.down or 0
    if game.reads_down_cards and down_count > 2:
        # With three or more down cards, the last of them is the last card dealt. A hand lists its
        # down cards first, so that card is moved to the end.
        first_up_index = find_lowest_bit(~hand.down_mask)
        last_down_index = min(first_up_index, down_count) - 1
        indices.append(indices.pop(last_down_index))
    undealt_count = game.hand - street
    return _select_cards(hand, indices[:-undealt_count])


def _drop_unseen_down_cards(hand: Hand) -> Hand:
    """Return an opponent's `hand` without its random down cards, which cannot affect the hero."""
    indices = [
        index
        for index, card in enumerate(hand.cards)
        if index < hand.range_card_count or card != UNKNOWN or not has_bit(hand.down_mask, index)
    ]
    return _select_cards(hand, indices)


class HandOddsQuery(NamedTuple):
    """A query for the score of the first seat, the hero, in one `part` of the pot by `street`."""

    part: Part
    state: HandState
    """The hero's known cards. Its evaluator decides the result only if `request` is None."""
    street: int
    request: Request | None = None
    """The complete deal, if the result depends on more than `state`."""
    assumed: tuple[str, ...] = ()
    """The assumptions about decisions, as text for the result."""

    def replace_ranking(self, ranking: str) -> HandOddsQuery:
        """Return this query for another `ranking`, with the same wild cards and chosen row."""
        game = self.state.game
        part = _select_part(game, ranking, None)
        evaluator = replace(build_part_evaluator(game, part), wilds=self.state.evaluator.wilds)
        if game.choose_group:
            evaluator = replace(evaluator, uses=self.state.evaluator.uses)
        return self._replace(part=part, state=replace(self.state, evaluator=evaluator))

    def _build_request(self) -> Request:
        """Return the deal for the general scorer, with only the cards dealt by `street`."""
        state = self.state
        game = state.game
        request = self.request
        if request is None:
            row = _NO_CHOSEN_ROW
            if game.choose_group:
                row = game.uses.index(state.evaluator.uses[0]) + 1
            hand = Hand(state.hole_cards.ljust(game.hand, UNKNOWN_BYTE), chosen_use=row)
            # The kernels expect `game.entries` hands in every seat, so the others count as folded.
            folded_hands = [Hand(b"")] * (game.entries - 1)
            # These cards are wild in this deal, but not in every deal of the game.
            extra_wild_mask = state.evaluator.wilds.wild_mask & ~game.wilds.wild_mask
            request = Request(
                game=game,
                hands=(hand, *folded_hands),
                board=state.board,
                dead=state.dead,
                hole_cards=hand.cards,
                unseen_mask=state.unseen_mask,
                followed_mask=extra_wild_mask,
            )
        hands = list(request.hands)
        if state.draws_to_board:
            board = state.get_board_at(self.street)
            positions = tuple(position for position, card in enumerate(board) if card == UNKNOWN)
            request = request._replace(face_down_positions=positions)
        elif self.street < game.hand and not game.open_hand:
            hands = [_truncate_to_street(hand, game, self.street) for hand in hands]
        if request.follows_upcards:
            hands[1:] = map(_drop_unseen_down_cards, hands[1:])
        return request.replace_cards(hands, request.board, request.dead)

    def count_outcomes(self, method: Method, runner: Runner) -> Counts:
        """Return the count of each score, from the fastest method that applies."""
        part, state, street, request, _ = self
        game = state.game
        max_seconds = get_max_exact_seconds(method)
        # In the excluded games, the number of cards that a hand plays varies from deal to deal.
        if part.hand_ranking and not (game.kill or game.open_hand):
            hole_count = state.get_hole_count(street)
            state.evaluator.validate_card_counts(hole_count, state.get_board_at(street))
        if request is None:
            if estimate_count_seconds(state, street) <= max_seconds:
                return Counts(count_strengths(state, street, runner))
        elif (
            part.hand_ranking
            and len(request.hands) == 1
            and not (depends_on_deal(game) or request.has_choices)
        ):
            counts = count_range(state, request.hands[0], street, max_seconds, runner)
            if counts is not None:
                return Counts(cast_if_integral(counts))
        return count_general(self._build_request(), build_score_labels(game, part), method, runner)


def _format_hero_seat(game: Game, seat_argument: Any, seat: Seat) -> Any:
    """Return the hero's `seat_argument` in the notation of `equity`. `seat` is its parsed form.

    `hand_odds` accepts an incomplete hand, whereas `equity` may need ?? for each missing card.
    """
    if is_blank(seat_argument):
        seat_argument = ""
    if seat.is_range or game.draws or len(seat.segments) > 1:
        return seat_argument
    cards = parse_cards(seat_argument, "the hand")
    if game.down is not None:  # A stud hand needs no padding, but must not be empty.
        return format_cards(cards) or ("|" if game.reads_down_cards else "??")
    has_discards = bool(game.dealt)
    return format_cards(cards if has_discards else cards.ljust(game.hand, UNKNOWN_BYTE))


def _validate_single_seat(request: Request) -> None:
    """Raise `PokerError` if the wild cards depend on other seats, and `request` has none."""
    game = request.game
    has_upcards_to_come = request.follows_upcards and UNKNOWN in list_upcards(request)
    if has_upcards_to_come or game.wilds.rule is WildRule.PLAYERS:
        raise PokerError(
            f"in {game.name} the other seats decide what is wild; give their cards as against=, or "
            "their number as opponents="
        )


def _remove_opponents(request: Request) -> Request:
    """Return `request` with the opponents' cards as dead cards, if that changes no result."""
    game = request.game
    opponent_hands = request.hands[game.entries :]
    has_ranges = any(hand.range_card_count for hand in opponent_hands)
    if has_ranges or request.follows_upcards or request.has_dependent_deals:
        return request
    if game.wilds.rule is WildRule.PLAYERS and request.seat_count <= _ACE_PIPS:
        # The wild rank's face value is the number of seats, so it is fixed before they are removed.
        followed_mask = 0 if request.followed_mask == NO_TRIGGER else request.followed_mask
        wild_mask = followed_mask | get_rank_mask(request.seat_count - _DEUCE_PIPS)
        request = request._replace(followed_mask=wild_mask)
    opponent_cards = b"".join(hand.cards for hand in opponent_hands).replace(UNKNOWN_BYTE, b"")
    hero_hands = request.hands[: game.entries]
    return request.replace_cards(hero_hands, request.board, request.dead + opponent_cards)


def _build_hero_evaluator(request: Request, part: Part) -> HandEvaluator:
    """Return the evaluator of `part`, with the wild cards and the row that `request` has fixed."""
    game = request.game
    if part.hand_ranking:
        evaluator = build_part_evaluator(game, part)
    else:
        # Only the uses of this evaluator are read, to find where the next card goes.
        evaluator = HandEvaluator(
            get_ranking("high"), game.wilds, game.deck_mask, game.uses, min_strength=0, game=game
        )
    wild_mask = game.wilds.wild_mask
    # In games like Follow the Queen, an up-card after a *trigger* card makes its rank wild.
    if request.followed_mask != NO_TRIGGER:
        wild_mask |= request.followed_mask
    if game.follow and game.follow.triggers_wild:
        wild_mask |= game.follow.trigger_mask
    if row := request.hands[0].chosen_use:
        evaluator = replace(evaluator, uses=(evaluator.uses[row - 1],))
    return replace(evaluator, wilds=game.wilds._replace(wild_mask=wild_mask, rule=WildRule.NONE))


def _build_query(request: Request, part: Part, street: Any) -> HandOddsQuery:
    """Return the query for `request`, which it keeps only if a `HandState` is not sufficient."""
    game = request.game
    hand = request.hands[0]
    is_state_sufficient = (
        part.hand_ranking
        and len(request.hands) == 1
        and len(hand.cards) == game.hand
        and not (hand.range_card_count or request.follows_upcards or request.has_dependent_deals)
        # These rules remove cards, deal them again, or make the lowest hole card wild.
        and not (game.kill or game.distinct_board or game.wilds.is_low_hole)
    )
    # Placeholders for a range's cards make them count towards the current street.
    cards = hand.cards.replace(UNKNOWN_BYTE, b"") + bytes([SUITLESS] * hand.range_card_count)
    evaluator = _build_hero_evaluator(request, part)
    state = HandState(game, evaluator, cards[: game.hand], request.board, request.dead)
    required_request = None if is_state_sufficient else request
    street_number = state.parse_street(street)
    if request.has_choices and street_number != state.parse_street(None):
        raise PokerError("street must be the last while a choice of cards is still to come")
    return HandOddsQuery(part, state, street_number, required_request, request.assumed)


def read_query(
    game: Game,
    cards: Any,
    board: CardsLike,
    dead: CardsLike,
    street: Any,
    ranking: str | None,
    part_index: Any,
    opponents: list[Any],
    options: PlayOptions,
) -> HandOddsQuery:
    """Return the query for these arguments of `hand_odds`. `opponents` has an item per seat."""
    part = _select_part(game, ranking, part_index)
    cards = materialize_board(cards)  # An iterator can be read only once.
    seat = parse_seat(game, cards, allows_short_hand=True)
    is_single_hand = not (seat.is_range or (game.entries > 1 and len(seat.segments) > 1))
    # One draw only completes the hand with random cards, so it needs no request.
    is_single_draw = game.draws > 0 and type(options.draws) is int and options.draws == 1
    other_options = options._replace(draws=None) if is_single_draw else options
    has_options = any(option is not None for option in other_options)
    needs_request = (
        bool(opponents) or has_options or depends_on_deal(game) or has_choice(game, cards)
    )
    if part.hand_ranking and is_single_hand and not needs_request:
        parse_known_seat(game, cards, "the hand")  # It is called only for its validation.
        hand = parse_hole_cards(game, cards, allows_unknown=True)
        state = read_hand_state(game, hand, board, dead, ranking)
        # With several draws, an incomplete hand must state how many are to come.
        if is_single_draw or game.draws < 2 or len(state.hole_cards) in (0, game.hand):
            # In stud, a shared board card gives `state` a variant of the game, with its own parts.
            part = _select_part(state.game, ranking, part_index)
            state = replace(state, evaluator=build_part_evaluator(state.game, part))
            return HandOddsQuery(part, state, state.parse_street(street))
    # Every other case reads the whole deal as `equity` does.
    # `equity` makes the caller state the game's assumption, but here it is the default.
    if game.assume and not game.reads_down_cards and options.assume is None:
        options = options._replace(assume=game.assume)
    request = build_request(
        game, [_format_hero_seat(game, cards, seat), *opponents], board, dead, options
    )
    if not opponents:
        _validate_single_seat(request)
        if request.follows_upcards and options.upcards is None:
            raise create_folded_upcards_error(game)
    part = _select_part(request.game, ranking, part_index)
    return _build_query(_remove_opponents(request), part, street)
