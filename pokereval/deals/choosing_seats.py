"""Reading of the seats that have a choice of cards still to make, in games that have one."""

from collections.abc import Iterator
from typing import Any

from ..cards import (
    UNKNOWN,
    UNKNOWN_BYTE,
    format_cards,
    list_card_items,
    parse_cards,
    try_parse_text,
)
from ..errors import PokerError, format_count
from ..games import MAX_TABLE_HAND, Game, cache_per_game
from .request import Request
from .seats import Hand, SeatType, is_random, parse_seat, read_seat

MAX_DEALT_CARDS = 8
"""The most cards from which a policy chooses."""
_STUD_KEPT_COUNT = 2


@cache_per_game
def has_draw_tables(game: Game) -> bool:
    """Return whether `game` is a draw game in which every hand can be listed and valued alone."""
    is_small = game.hand <= MAX_TABLE_HAND and (game.dealt or game.hand) == game.hand
    return bool(game.draws and is_small and not game.board)


def count_dealt_cards(game: Game) -> int:
    """Return the number of cards from which a seat makes its first choice."""
    if game.down is not None and game.dealt:  # In stud, the discards precede the later streets.
        return min(_STUD_KEPT_COUNT, game.hand) + game.dealt - game.hand
    return (game.dealt or game.hand) * game.entries


@cache_per_game
def supports_policy(game: Game) -> bool:
    """Return whether `game` has a choice, and a policy can make it for a seat."""
    choices = [game.has_discards, game.entries > 1, game.choose_group]
    return (
        choices.count(True) == 1
        and game.entries <= 2
        and count_dealt_cards(game) <= MAX_DEALT_CARDS
        and (game.draws <= 1 or has_draw_tables(game))
        and not (game.reads_down_cards or game.open_hand or game.distinct_board)
    )


def _build_random_hands(game: Game, display_name: str, kept_count: int | None) -> list[Hand]:
    card_count = game.dealt or game.hand
    unknown_cards = UNKNOWN_BYTE * card_count
    hand = Hand(
        unknown_cards,
        display_name,
        pending_count=card_count,
        has_choice=True,
        kept_count=kept_count,
    )
    return [hand] + [hand._replace(display_name="")] * (game.entries - 1)


def has_choice(game: Game, entry: Any) -> bool:
    """Return whether the seat `entry` is random, all unseen in a draw game, or as it was dealt."""
    if not supports_policy(game):
        return False
    if is_random(entry):
        return True
    seat = parse_seat(game, entry)
    if seat.type is not SeatType.CARDS or len(seat.segments) > 1 or game.down is not None:
        return False
    cards = try_parse_text(entry) if isinstance(entry, str) else parse_cards(entry, "a seat")
    if not cards:
        return False
    is_unseen_keep = game.draws and len(cards) <= game.hand and not cards.strip(UNKNOWN_BYTE)
    return bool(is_unseen_keep) or game.hand < len(cards) <= (game.dealt or 0)


def read_choosing_seat(game: Game, entry: Any, seat_number: int, board: bytes) -> list[Hand]:
    """Return the hands of the seat `entry` as `read_seat` does, but allow a choice to come."""
    if hasattr(entry, "__next__"):  # It is read twice.
        entry = list_card_items(entry, f"seat {seat_number}")
    if not has_choice(game, entry):
        return read_seat(game, entry, seat_number, board)
    if is_random(entry):
        return _build_random_hands(game, "random", None)
    cards = parse_cards(entry, f"seat {seat_number}")
    if len(cards) > game.hand:
        return [Hand(cards, has_choice=True)]
    read_seat(game, entry, seat_number, board)  # It validates the size of the draw.
    return _build_random_hands(game, format_cards(cards), len(cards))


def list_stage_board_counts(game: Game, hand: Hand) -> list[int]:
    """Return the number of face-up board cards at each choice that `hand` has still to make."""
    schedule = game.choice_board_counts or [0]
    discard_count = 0 if game.draws or game.down is not None else len(hand.cards) - game.hand
    return schedule[-max(discard_count, 1) :]


def validate_discard_timing(
    request: Request, hand: Hand, label: str, hint: str = "give the cards that it kept"
) -> None:
    """Reject a board that has more cards than were face up when `hand` had to choose."""
    game = request.game
    max_count = list_stage_board_counts(game, hand)[0]
    if game.choose_at and len(request.board_cards) > max_count:
        timing = (
            f"with {format_count(max_count, 'board card')} up" if max_count else "before the board"
        )
        raise PokerError(
            f"in {game.name}, the choice of {label} from {len(hand.cards)} cards is made {timing}, "
            f"and the board has {len(request.board_cards)}; {hint}"
        )


def _has_fixed_ranks(hand_range: Any) -> bool:
    if len(hand_range) > 4**hand_range.form.size:
        return False
    return len({cards[::2] for cards in hand_range}) == 1


def is_stated(hand: Hand) -> bool:
    """Return whether the ranks of all the cards that `hand` holds are known, as in 7432."""
    held_cards = hand.cards[hand.range_card_count : len(hand.cards) - hand.pending_count]
    if hand.range_card_count and not _has_fixed_ranks(hand.range):
        return False
    return UNKNOWN not in held_cards and not (hand.has_choice and hand.pending_count)


def list_choosing_seats(request: Request) -> list[int]:
    """Return the seats that have a choice now, or after a draw that is not the last."""
    return [
        seat
        for seat, hand in enumerate(request.hands[:: request.game.entries])
        if hand.has_choice or (request.draws > 1 and hand.pending_count)
    ]


def iterate_choice_assumptions(request: Request) -> Iterator[str]:
    """Yield the clauses of `assumed` that say how the seats of `request` choose."""
    game = request.game
    seats = request.hands[:: game.entries]
    choosers = [seats[seat] for seat in list_choosing_seats(request)]
    for seat_number, hand in enumerate(seats, 1):
        if hand.kept_count is not None:
            yield f"seat {seat_number} chose to keep {hand.kept_count} of {len(hand.cards)} cards"
    if any(map(is_stated, choosers)):
        opponents = "the other seats as given" if len(seats) > 1 else "one player who draws well"
        yield f"a seat whose cards are given chooses for the most equity against {opponents}"
    if not all(map(is_stated, choosers)):
        yield "a seat with unseen cards knows only its own, and chooses against seats like itself"
    if game.draws > request.draws and any(hand.has_choice and hand.pending_count for hand in seats):
        yield "a seat that is all unseen has played the earlier draws"
    if len(seats) > 1:
        yield "no seat sees another's choices or draws"
