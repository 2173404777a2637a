"""The legal choices of a player who must discard, divide cards into hands, or pick a board row."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from ..cards import CardsLike, format_cards
from ..deals.seats import parse_known_seat
from ..errors import PokerError, format_count
from ..games import Game
from ..hands.holding import parse_hole_cards

MAX_CHOICES = 2000
_MAX_DIVIDED_CARDS = 12


class Choice(NamedTuple):
    """One option that `keeps` ranks."""

    name: str
    seat: Any
    """The seat after the choice, in the notation of `equity`."""
    discards: bytes = b""
    row: int | None = None
    """The chosen group of board positions, counted from 1."""


def _make_count_error(game: Game, card_count: int, expected: object) -> PokerError:
    return PokerError(
        f"the hand has {format_count(card_count, 'card')}, but {game.name} chooses from {expected}"
    )


def _list_discard_counts(game: Game, card_count: int) -> range:
    """Return how many cards a player who holds `card_count` may discard."""
    max_count = game.dealt or game.hand
    excess_count = card_count - game.hand
    if game.draws:
        min_count = max_count
        counts = range(excess_count, excess_count + (game.max_draw or game.hand) + 1)
    elif game.down is None:
        min_count = game.hand + 1
        counts = range(excess_count, excess_count + 1)
    else:  # In stud, the discards come before the rest of the hand is dealt.
        discard_count = max_count - game.hand
        min_count = discard_count + 1
        counts = range(discard_count, discard_count + 1)
    if not min_count <= card_count <= max_count:
        expected = f"{min_count} to {max_count}" if min_count < max_count else max_count
        raise _make_count_error(game, card_count, expected)
    return counts


def _generate_splits(cards: bytes, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Return an iterator over each combination of `size` of `cards`, paired with its complement."""
    # Taking complements reverses lexicographic order.
    complements = list(map(bytes, combinations(cards, len(cards) - size)))
    return zip(map(bytes, combinations(cards, size)), reversed(complements))


def _list_discard_choices(game: Game, cards: bytes) -> list[Choice]:
    discard_counts = _list_discard_counts(game, len(cards))
    if sum(comb(len(cards), count) for count in discard_counts) > MAX_CHOICES:
        raise PokerError(f"there are over {MAX_CHOICES:,} choices, which is the limit")
    choices = []
    for count in discard_counts:
        for kept_cards, discards in _generate_splits(cards, len(cards) - count):
            name = format_cards(kept_cards)
            choices.append(Choice(name, name, discards))
    return choices


def _list_divisions(cards: bytes, size: int) -> list[str]:
    """Return each partition of `cards` into unordered hands of `size`, as text joined by "|"."""
    if len(cards) == size:
        return [format_cards(cards)]
    return [
        f"{format_cards(cards[:1] + other_hole_cards)}|{other_hands}"
        for other_hole_cards, remaining_cards in _generate_splits(cards[1:], size - 1)
        for other_hands in _list_divisions(remaining_cards, size)
    ]


def list_choices(game: Game, hand: CardsLike) -> list[Choice]:
    """Return every legal choice from `hand`. In a draw game, the last one draws the most cards."""
    parse_known_seat(game, hand, "the hand", allows_list=True)
    cards = parse_hole_cards(game, hand)
    if game.choose_group:
        return [Choice(f"row {row}", hand, row=row) for row in range(1, len(game.uses) + 1)]
    if game.entries > 1:
        expected_count = game.entries * game.hand
        if len(cards) != expected_count or expected_count > _MAX_DIVIDED_CARDS:
            expected = f"{expected_count}, and {_MAX_DIVIDED_CARDS} at most"
            raise _make_count_error(game, len(cards), expected)
        return [Choice(text, text) for text in _list_divisions(cards, game.hand)]
    if game.has_discards:
        return _list_discard_choices(game, cards)
    raise PokerError(f"{game.name} has no draw, discard, division or choice of row to rank")
