"""The players' decisions before showdown, and the reading of a complete request.

The caller states each decision, or leaves it to a policy that sees only what the player could. So
no result assumes knowledge of the cards to come.
"""

__lazy_modules__ = ["pokereval.deals.choosing_seats", "pokereval.deals.upcards"]

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..cards import UNKNOWN, UNKNOWN_BYTE, CardsLike, parse_rank
from ..containers import is_collection, read_list
from ..errors import PokerError, format_count, format_value, look_up_name, validate_int
from ..games import MAX_SEATS, Game, WildRule, cache_per_game
from ..games.hand_names import find_min_strength
from .choosing_seats import (
    iterate_choice_assumptions,
    list_choosing_seats,
    read_choosing_seat,
    supports_policy,
    validate_discard_timing,
)
from .request import Request, read_deal, validate_deck_size
from .seats import is_range_object, read_seat
from .upcards import apply_upcards

DEFAULT_TARGETS = {"badugi": "K", "badugi-ace-high": "A", "deuce-to-seven": "9"}
"""The highest rank that a player draws to, by ranking. Any other low draws to an eight."""
_MAX_ENTRY_COUNT = 1000
"""It exceeds `MAX_SEATS`, so that the error for too many seats can give the game's own limit."""
_SEAT_NUMBERS = tuple(range(1, MAX_SEATS + 1))


class PlayOptions(NamedTuple):
    """The unvalidated arguments of `equity` that state decisions and the order of the deal."""

    draws: Any = None
    target: Any = None
    assume: Any = None
    rows: Any = None
    upcards: CardsLike = None
    wild_rank: Any = None


NO_PLAY_OPTIONS = PlayOptions()


def read_per_seat(values: Any, name: str, seat_count: int) -> list[Any]:
    """Return a value for each seat from the argument `name`, which may be one value for all."""
    if not is_collection(values):
        return [values] * seat_count
    items = read_list(values, name, seat_count)
    if len(items) != seat_count:
        raise PokerError(
            f"{name} needs one value for each of {format_count(seat_count, 'seat')}, not "
            f"{len(items)}"
        )
    return items


def apply_rows(
    request: Request, rows: Any, seat_numbers: Sequence[int], table_size: int
) -> Request:
    """Return `request` with the board row that each seat chose.

    `rows` covers all `table_size` seats, and `seat_numbers` are the live ones, numbered from 1.
    """
    game = request.game
    if not game.choose_group:
        if rows is not None:
            raise PokerError(f"rows mean nothing in {game.name}")
        return request
    if rows is None:
        if all(hand.has_choice for hand in request.hands):
            return request
        raise PokerError(
            f"state the row that each seat chose, as rows=[1, 2]; {game.name} has {game.use}"
        )
    rows = read_per_seat(rows, "rows", table_size)
    hands = []
    for index, hand in enumerate(request.hands):
        seat_number = seat_numbers[index // game.entries]
        label = f"the row of seat {seat_number}"
        row = validate_int(rows[seat_number - 1], label, 1, len(game.uses))
        hands.append(hand._replace(chosen_use=row))
    return request._replace(hands=tuple(hands))


def _apply_targets(request: Request, target: Any) -> Request:
    """Return `request` with the low that each seat draws to over several draws."""
    ranking = request.game.parts[0].hand_ranking
    if not (ranking and request.game.draws_to_low):
        raise PokerError(f"target needs a low that uses the whole hand, unlike {request.game.name}")
    if target is None:
        target = DEFAULT_TARGETS.get(ranking.name, "8")
    rank_names = read_per_seat(target, "target", request.seat_count)
    hands = []
    for hand, rank_name in zip(request.hands, rank_names):
        rank = parse_rank(rank_name)
        if rank is None:
            raise PokerError(
                f"a target is the highest rank to keep, such as 8, not {format_value(rank_name)}"
            )
        try:
            find_min_strength(ranking, rank_name)
        except PokerError:
            best_hand = ranking.describe_strength(ranking.max_strength)
            raise PokerError(
                f"target={format_value(rank_name)} is below the highest card of every "
                f"{ranking.name} hand; the best is {best_hand}"
            ) from None
        hands.append(hand._replace(target=ranking.count_pips(rank)))
    if request.pending_hole_count:
        request = request.add_assumptions(
            f"over {request.draws} draws, each seat keeps what fits a low of "
            f"{'/'.join(map(str, rank_names))} (or its own highest card), and stands on making it"
        )
    return request._replace(hands=tuple(hands))


def _draw_unknown_cards(request: Request) -> Request:
    """Return `request`, in which a whole hand such as 7s4d3c2h?? draws for its unknown cards.

    Over several draws, a policy would otherwise stand pat on a random card.
    """
    max_count = request.game.max_draw or request.game.hand
    hands = list(request.hands)
    for seat, hand in enumerate(request.hands):
        unknown_count = hand.cards.count(UNKNOWN)
        is_whole_hand = hand.range is None and not (hand.pending_count or hand.has_choice)
        if is_whole_hand and unknown_count <= max_count:
            cards = hand.cards.replace(UNKNOWN_BYTE, b"") + UNKNOWN_BYTE * unknown_count
            hands[seat] = hand._replace(cards=cards, pending_count=unknown_count)
    return request.replace_cards(hands, request.board, request.dead)


def _apply_draws(request: Request, draws: Any, target: Any, uses_policy: bool) -> Request:
    """Return `request` with the number of `draws` to come, and the policy for playing them."""
    game = request.game
    if not game.draws:
        if draws is not None or target is not None:
            raise PokerError(f"{game.name} has no draw, so draws and target mean nothing")
        return request
    # A random seat plays every draw, however many are to come.
    is_drawing = any(
        hand.pending_count and (not hand.has_choice or hand.kept_count is not None)
        for hand in request.hands
    )
    if draws is None:
        if is_drawing and game.draws > 1:
            raise PokerError(
                f"{game.name} has {game.draws} draws: state how many are to come, as draws=1"
            )
        draws = 1
    draws = validate_int(draws, f"draws in {game.name}", 1 if is_drawing else 0, game.draws)
    request = request._replace(draws=draws)
    if draws > 1:
        request = _draw_unknown_cards(request) if uses_policy else _apply_targets(request, target)
    elif target is not None:
        raise PokerError("target means nothing unless several draws are to come")
    if any(hand.pending_count and not (hand.has_choice or hand.target) for hand in request.hands):
        request = request.add_assumptions("the cards given are those kept for the draw")
    pat_seats = [
        seat
        for seat, hand in enumerate(request.hands, 1)
        if not (hand.pending_count or hand.has_choice)
    ]
    if draws and pat_seats:
        verb = "stand" if len(pat_seats) > 1 else "stands"
        return request.add_assumptions(f"{_format_seats(pat_seats)} {verb} pat")
    return request


def _apply_assumption(request: Request, assume: Any) -> Request:
    """Return `request` with `assume`, which the game requires while its decision is to come."""
    game = request.game
    if not game.assume:
        if assume is not None:
            raise PokerError(f"{game.name} has no decision for assume to state")
        return request
    if assume is not None:
        look_up_name(assume, {game.assume: True}, "assumption")
        return request.add_assumptions(game.assume)
    if game.open_hand or request.pending_hole_count:
        raise PokerError(
            f"in {game.name} a decision is still to come: give the cards as they stand after it, "
            f"and state assume={game.assume!r}"
        )
    return request.add_assumptions("the hands given are final")


def _format_seats(seat_numbers: list[int]) -> str:
    *leading, last = map(str, seat_numbers)
    return f"seats {', '.join(leading)} and {last}" if leading else f"seat {last}"


def _iterate_implicit_assumptions(request: Request) -> Iterator[str]:
    """Yield each assumption of the result that the caller did not state."""
    game = request.game
    hands = request.hands
    if game.dealt and not game.draws:
        kept_seats = [seat for seat, hand in enumerate(hands, 1) if not hand.has_choice]
        if kept_seats:
            owner = f" for {_format_seats(kept_seats)}" if request.has_choices else ""
            yield f"the cards given{owner} are those kept, whatever comes"
    if request.has_choices:
        yield from iterate_choice_assumptions(request)
    if game.has_card_choice and any(
        hand.cards.count(UNKNOWN) > hand.pending_count + hand.range_card_count for hand in hands
    ):
        yield "each ?? is a random card, not a chosen one"
    folding_seats = {
        index // game.entries + 1 for index, hand in enumerate(hands) if not hand.cards
    }
    if folding_seats:
        yield f"a hand has been folded by {_format_seats(sorted(folding_seats))}"
    if game.choose_group and not request.has_choices:
        yield f"the seats play rows {'/'.join(str(hand.chosen_use) for hand in hands)}"
    if game.wilds.rule is WildRule.PLAYERS:
        yield f"{request.seat_count} seats show down, which sets the wild rank"
    if request.may_run_out:
        yield "if the unseen cards run out, the dead cards and earlier discards are reshuffled"
    if request.follows_upcards and not request.upcards:
        yield "no up-card was dealt but those shown, round by round from the first seat"


@cache_per_game
def _has_assumptions(game: Game) -> bool:
    """Return whether `game` has a decision, or wild cards that depend on the deal."""
    return bool(game.has_card_choice or game.assume or game.choose_group or game.has_variable_wilds)


def _apply_choices(request: Request, seat_numbers: Sequence[int]) -> Request:
    """Return `request`, marked if a seat has a choice to make by a policy."""
    choosing_seats = list_choosing_seats(request)
    for seat in choosing_seats:
        hand = request.hands[seat * request.game.entries]
        if hand.has_choice and not hand.pending_count:
            validate_discard_timing(request, hand, f"seat {seat_numbers[seat]}")
    return request._replace(has_choices=bool(choosing_seats))


def list_seats(against: Any) -> list[Any]:
    """Return the seats of the argument `against`, which is one seat or a list of them."""
    if isinstance(against, str) or is_range_object(against):
        return [against]
    return read_list(against, "against", MAX_SEATS)


def list_entries(game: Game, hands: Any, opponents: int | None) -> list[Any]:
    """Return an entry for each seat: those of `hands`, and then `opponents` random ones."""
    entries = read_list(hands, "hands", _MAX_ENTRY_COUNT)
    if opponents is not None:
        entries += ["random"] * validate_int(opponents, "opponents", 0, MAX_SEATS)
    if len(entries) < 2:
        raise PokerError(
            f"{game.name} takes 2 to {game.max_seats} seats, not {len(entries)}; add a hand, or "
            "opponents="
        )
    return entries


def build_request(
    game: Game,
    entries: list[Any],
    board: CardsLike,
    dead: CardsLike,
    options: PlayOptions,
    seat_numbers: Sequence[int] = _SEAT_NUMBERS,
    has_folds: bool = False,
) -> Request:
    """Return the request for one or more live seats `entries`, with `options` applied.

    Errors name the seats by `seat_numbers`. `has_folds` says that other seats were dealt in.
    """
    if options is NO_PLAY_OPTIONS and not _has_assumptions(game):  # The fast path.
        request = read_deal(game, entries, seat_numbers, board, dead)
    else:
        uses_policy = options.target is None and options.rows is None and supports_policy(game)
        read_hands = read_choosing_seat if uses_policy else read_seat
        request = read_deal(game, entries, seat_numbers, board, dead, read_hands)
        has_folds = has_folds or bool(request.dead)
        request = apply_upcards(request, options.upcards, options.wild_rank, has_folds)
        if request.upcards:
            # Folded up-cards have become dead cards, which may make the deck run short.
            reread_request = read_deal(game, entries, seat_numbers, board, request.dead, read_hands)
            request = apply_upcards(reread_request, request.upcards, None, has_folds)
        request = apply_rows(request, options.rows, _SEAT_NUMBERS, len(entries))
        request = _apply_draws(request, options.draws, options.target, uses_policy)
        if uses_policy:
            request = _apply_choices(request, seat_numbers)
        request = _apply_assumption(request, options.assume)
        request = request.add_assumptions(*_iterate_implicit_assumptions(request))
    validate_deck_size(request)
    return request


def read_request(
    game: Game,
    hands: Any,
    board: CardsLike,
    dead: CardsLike,
    opponents: int | None = None,
    options: PlayOptions = NO_PLAY_OPTIONS,
) -> Request:
    """Return the request for these arguments of `equity`, at a table where no seat has folded."""
    return build_request(game, list_entries(game, hands, opponents), board, dead, options)
