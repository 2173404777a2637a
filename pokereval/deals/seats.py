"""Parsing of one seat: known cards, a range, a random hand or a fold.

An *entry* is the value that the caller gave for a seat. `parse_seat` classifies it as a `Seat`, and
`read_seat` converts it to validated `Hand`s. A *bar* is the character | in an entry. A *holding* is
a group of cards in a stud or draw range, which may be fewer than a complete hand.
"""

# Known cards need none of these modules, and the ranges package is slow to import.
__lazy_modules__ = [
    "pokereval.hands.evaluator",
    "pokereval.ranges",
    "pokereval.ranges.card_lists",
    "pokereval.ranges.holdem",
]

from collections.abc import Mapping, Sized
from enum import Enum
from math import comb
from typing import Any, NamedTuple

from ..cards import (
    JOKER,
    UNKNOWN_BYTE,
    format_cards,
    has_bit,
    is_absent_card,
    list_card_items,
    parse_cards,
    parse_rank,
    read_cards,
    try_parse_text,
)
from ..cards.combos import COMBO_COUNT
from ..cards.parser import MAX_CARDS
from ..containers import is_collection
from ..errors import PokerError, format_count, format_value, is_blank
from ..games import MAX_HAND, Game, cache_per_game
from ..games.board import get_face_up_cards
from ..hands.evaluator import describe_wrong_hand_size
from ..ranges import Range
from ..ranges.card_lists import (
    has_complete_hand_ranges,
    has_partial_hand_ranges,
    has_ranges,
    is_holdings_text,
    is_range_text,
    needs_board,
    reject_holding_list,
)
from ..ranges.holdem import EVERY_HAND

ALL_DOWN = -1
"""The `down_mask` in which every bit is set."""
EXPOSE_HIGHEST = "expose the highest"

type OptionalRange = Range | None
"""NamedTuple evaluates its annotations, and an alias keeps that from importing `Range`."""


class SeatType(Enum):
    """What a caller may give for a seat."""

    CARDS = "cards"
    RANGE = "range"
    RANDOM = "random"
    FOLD = "fold"


class Seat(NamedTuple):
    """A seat's type, and its cards or its range.

    The segments stay in the caller's notation, because a range can be expanded only when the board
    is known, and a batch converts the cards of all its rows at once.
    """

    type: SeatType
    segments: list[Any]
    """The parts between bars: down cards or their range, then up-cards; or one part per hand."""

    @property
    def is_range(self) -> bool:
        """Whether the seat can have many hands. A random hand is the range of all hands."""
        return self.type in (SeatType.RANGE, SeatType.RANDOM)


class Hand(NamedTuple):
    """One player's hand in a request."""

    cards: bytes
    """Its cards at showdown, with ?? for each that is unseen or still to come."""
    display_name: str | None = None
    """A label that replaces its cards or its range."""
    range: OptionalRange = None
    pending_count: int = 0
    """The number of its cards that have not been dealt yet."""
    down_mask: int = ALL_DOWN
    """Bit `i` is set if `cards[i]` is face down. The up-cards are last, in the order dealt."""
    chosen_use: int = 0
    """The board group that the player chose, numbered from 1; or 0 if there is no choice."""
    target: int = 0
    """The face value of the highest card of the low that the player draws to."""
    has_choice: bool = False
    """Whether `cards` are those dealt, from which the player has yet to choose."""
    kept_count: int | None = None
    """If the cards are unseen, the number that the player is known to keep at the current draw."""

    @property
    def range_card_count(self) -> int:
        """The number of leading cards that come from `range`."""
        return 0 if self.range is None else self.range.form.size

    @property
    def hidden_count(self) -> int:
        """The number of cards that are dealt but unknown. All of a random hand counts as dealt."""
        pending_count = 0 if self.display_name == "random" else self.pending_count
        return self.cards.count(UNKNOWN_BYTE) - pending_count

    @property
    def label(self) -> str:
        if self.display_name is not None:
            return self.display_name
        if self.range is not None:
            return str(self.range)
        return format_cards(self.cards[: len(self.cards) - self.pending_count])


def is_random(entry: Any) -> bool:
    return isinstance(entry, str) and entry.strip().lower() in EVERY_HAND


def is_range_object(entry: Any) -> bool:
    """Return whether `entry` is a `Range`, or weights from which one can be built."""
    if isinstance(entry, list | tuple):
        is_grid = len(entry) == 13 and all(
            isinstance(row, Sized) and len(row) == 13 for row in entry
        )
        return is_grid or len(entry) == COMBO_COUNT
    has_weights_shape = getattr(entry, "shape", None) in ((COMBO_COUNT,), (13, 13))
    return has_weights_shape or isinstance(entry, Range | Mapping)


def is_fold(entry: Any) -> bool:
    """Return whether `entry` is None, NaN or -1, or a row of nothing but those."""
    if is_blank(entry):
        return True
    if not (is_collection(entry) and isinstance(entry, Sized)):
        return is_absent_card(entry)
    if is_range_object(entry) or not 0 < len(entry) <= MAX_CARDS:
        return False
    return all(map(is_absent_card, list_card_items(entry, "a seat")))


def _is_short_hand(game: Game, text: str) -> bool:
    """Return whether `text` is too few cards for a hand. Without jokers, JK is jack-king."""
    cards = try_parse_text(text)
    if not cards or (JOKER in cards and not game.wilds.joker_mask):
        return False
    return len(cards) < game.hand


def parse_seat(game: Game, entry: Any, allows_short_hand: bool = False) -> Seat:
    """Return the seat that `entry` describes in `game`. A slash is the same as a bar.

    Too few cards, such as AsKs in Omaha, are a range pattern unless `allows_short_hand` is set.
    """
    if not isinstance(entry, str):
        if is_range_object(entry):
            return Seat(SeatType.RANGE, [entry])
        return Seat(SeatType.FOLD if is_fold(entry) else SeatType.CARDS, [entry])
    if is_random(entry):
        return Seat(SeatType.RANDOM, [entry])
    if is_range_text(entry, game) and not (allows_short_hand and _is_short_hand(game, entry)):
        return Seat(SeatType.RANGE, [entry])
    segments = entry.replace("/", "|").split("|", 3)
    if has_partial_hand_ranges(game) and is_holdings_text(segments[0]):
        return Seat(SeatType.RANGE, segments)
    return Seat(SeatType.CARDS, segments)


def _is_unambiguous_range(game: Game, entry: Any, seat: Seat) -> bool:
    """Return whether `entry`, parsed as `seat`, is a valid range that cannot be meant as cards."""
    if not isinstance(entry, str):
        return seat.is_range
    if has_ranges(game) and not seat.is_range:
        return False
    if not has_complete_hand_ranges(game) and try_parse_text(entry) is not None:
        return False  # Without a fixed hand size, a list of holdings is also one longer hand.
    if needs_board(entry):
        return True
    try:
        hand_range = Range(entry, game if has_ranges(game) else "holdem")
    except PokerError:
        return False  # The card parser will accept it, or name the bad card.
    # In stud and draw, a range of one holding names known cards.
    return len(hand_range) != 1 or not has_partial_hand_ranges(game)


def parse_known_seat(game: Game, entry: Any, label: str, allows_list: bool = False) -> Seat:
    """Return the seat `entry` for a function that takes known cards, and raise for a range.

    Text that could be one hand or a list of holdings raises too, unless `allows_list` is set.
    """
    seat = parse_seat(game, entry, allows_short_hand=True)
    if not allows_list:
        reject_holding_list(game, seat.segments[0], label)
    if _is_unambiguous_range(game, entry, seat):
        raise PokerError(
            f"{label} is a range, and this function takes known cards only; name the cards, or "
            "use equity"
        )
    return seat


def _reject_random_hand(game: Game, label: str) -> None:
    if game.has_card_choice:
        range_hint = "give a range of the hands that it keeps, or " if has_ranges(game) else ""
        target_hint = "leave out target, " if game.draws > 1 else ""
        raise PokerError(
            f"{label}: random cards are no model of a player in {game.name}, who chooses which to "
            f"keep; {target_hint}{range_hint}write ?? for each unseen card if random cards are "
            "what you mean"
        )


def _build_stud_hand(game: Game, down_cards: bytes, upcards: bytes, label: str) -> Hand:
    """Return a hand for a game in which it matters which cards are face down."""
    assert game.down is not None
    bonus_count = sum(has_bit(game.bonus_mask, card) for card in upcards)
    down_count = game.down + bonus_count
    up_count = game.hand - game.down + bonus_count
    if len(down_cards) > down_count or len(upcards) > up_count:
        raise PokerError(
            f"{label} has {format_count(len(down_cards), 'card')} down and {len(upcards)} up, "
            f"but {game.name} deals it {down_count} and {up_count}"
        )
    cards = down_cards.ljust(down_count, UNKNOWN_BYTE) + upcards.ljust(up_count, UNKNOWN_BYTE)
    down_mask = (1 << down_count) - 1
    if game.wilds.is_low_hole and game.assume == EXPOSE_HIGHEST:
        # Exposing the highest card each time leaves the lowest down, whenever it comes. So every
        # card to come counts as a down card.
        down_mask |= (1 << len(cards)) - (1 << (down_count + len(upcards)))
    return Hand(
        cards,
        display_name=f"{format_cards(down_cards)}|{format_cards(upcards)}",
        pending_count=len(cards) - len(down_cards + upcards),
        down_mask=down_mask,
    )


def _build_unordered_hand(game: Game, cards: bytes, label: str) -> Hand:
    """Return a hand for a game in which the order of its cards does not matter."""
    max_count = MAX_HAND - game.board if game.open_hand else game.hand
    min_count = game.hand if game.down is None else 1
    if len(cards) > max_count or (len(cards) < min_count and not game.draws):
        raise PokerError(describe_wrong_hand_size(game, len(cards), label))
    pending_count = max(game.hand - len(cards), 0)
    if game.max_draw and pending_count > game.max_draw:
        raise PokerError(
            f"{label} would draw {pending_count} cards, and {game.name} allows {game.max_draw}"
        )
    return Hand(cards + UNKNOWN_BYTE * pending_count, pending_count=pending_count)


def _build_hand(game: Game, card_groups: list[bytes], label: str) -> Hand:
    """Return the hand of `card_groups`: all of its cards, or its down cards and its up-cards."""
    if len(card_groups) > (1 if game.down is None else 2):
        raise PokerError(
            f"{label}: one | separates down cards from up-cards, in a game that has both"
        )
    if not game.reads_down_cards:
        return _build_unordered_hand(game, b"".join(card_groups), label)
    if len(card_groups) == 1:
        raise PokerError(
            f"{label}: in {game.name} it matters which cards are down; write them before the "
            'up-cards, as "AsKd|7h8c"'
        )
    down_cards, upcards = card_groups
    return _build_stud_hand(game, down_cards, upcards, label)


@cache_per_game
def _build_random_hand(game: Game) -> Hand:
    hand = Hand(UNKNOWN_BYTE * game.hand, "random", pending_count=game.hand)
    if game.reads_down_cards:
        return hand._replace(down_mask=_build_stud_hand(game, b"", b"", "a seat").down_mask)
    return hand


def _are_ranks(words: list[str]) -> bool:
    return None not in map(parse_rank, words)


def _describe_mistyped_hand(game: Game, text: str) -> str | None:
    """Return the error message for an invalid range `text`, if it has the structure of one hand."""
    if text.count("?") % 2 and try_parse_text(text.replace("?", "")) is not None:
        return f"{format_value(text)} has an odd number of ?; write ?? for each unseen card"
    ranks = text.strip().replace("10", "T").split("-")
    if 2 < len(ranks) <= game.hand and _are_ranks(ranks):
        return f"a dash in {format_value(text)} means a span; write {''.join(ranks)} for one hand"
    ranks = list("".join(ranks))
    if game.down is None and game.hand < len(ranks) <= (game.dealt or 0) and _are_ranks(ranks):
        return (
            f"{format_value(text)} has {len(ranks)} ranks, but a range in {game.name} lists the "
            f"{game.hand} cards kept; give each card's suit for the hand as it was dealt"
        )
    return None


def _parse_range(game: Game, spec: Any, label: str, board: bytes) -> Range:
    is_text = isinstance(spec, str)  # `parse_seat` finds text ranges only in games that have them.
    if not (is_text or has_ranges(game)):
        raise PokerError(f"{label} has a range, and {game.name} takes only cards")
    if isinstance(spec, Range) and has_partial_hand_ranges(game) != has_partial_hand_ranges(
        spec.game
    ):
        raise PokerError(f"{label} has a range of {spec.game.name}, which does not fit {game.name}")
    try:  # `prefix_errors` would be a measurable part of a small query.
        hand_range = Range.parse_for_seat(spec, game, get_face_up_cards(board))
    except PokerError as error:
        message = (is_text and _describe_mistyped_hand(game, spec)) or error
        raise PokerError(f"{label}: {message}") from None
    form = hand_range.form
    if game.draws and is_text and not spec.strip().strip("xX"):
        # The range is cards of one suit, but draw players mean unseen cards by it.
        raise PokerError(
            f"{label}: {spec} is ambiguous in a draw game; write {'??' * form.size} for unseen "
            f"cards, or {'w' * form.size} for cards of one suit"
        )
    # Fast path: `argmax` is 0 if every weight is 0, and is faster than the first `hand_count`.
    if (is_text and form.size == 2 and form.weights.argmax()) or form.hand_count:
        return hand_range
    raise PokerError(f"{label} has an empty range")


def _build_range_hand(
    game: Game, segments: list[Any], text: str | None, label: str, board: bytes
) -> Hand:
    """Return a hand whose leading cards come from a range. In stud, known up-cards may follow.

    `text` is the whole seat as the caller wrote it, if that was text.
    """
    hand_range = _parse_range(game, segments[0], label, board)
    unknown_cards = UNKNOWN_BYTE * hand_range.form.size
    if has_complete_hand_ranges(game):
        if game.dealt and len(hand_range) == comb(game.deck, game.hand):
            blocks = hand_range.form.blocks
            weights = {weight for block in blocks for weight in block.weights.tolist()}
            if len(weights) == 1:
                _reject_random_hand(game, label)
        return Hand(unknown_cards, text, hand_range)
    upcards = [parse_cards(segment, f"the up-cards of {label}") for segment in segments[1:]]
    hand = _build_hand(game, [unknown_cards, *upcards], label)
    return hand._replace(display_name=text, range=hand_range)


def _build_hands(game: Game, entry: Any, label: str, board: bytes) -> list[Hand]:
    """Return the hands of the seat `entry`, in any notation."""
    seat_type, segments = parse_seat(game, entry)
    text = entry if isinstance(entry, str) else None
    if seat_type is SeatType.RANDOM:
        _reject_random_hand(game, label)
        return [_build_random_hand(game)]
    if seat_type is SeatType.RANGE:
        return [_build_range_hand(game, segments, text, label, board)]
    card_groups = []
    if seat_type is SeatType.CARDS:
        for segment in segments:
            reject_holding_list(game, segment, label)
            card_groups.append(parse_cards(segment, label))
    has_only_punctuation = text and text.strip() and not any(card_groups)
    if seat_type is SeatType.FOLD or (has_only_punctuation and not game.reads_down_cards):
        raise PokerError(
            f"{label} has no cards; leave it out, or give stakes= and mark it as folded"
        )
    if game.entries == 1:
        return [_build_hand(game, card_groups, label)]
    card_groups = list(filter(None, card_groups))
    if not 0 < len(card_groups) <= game.entries or len(card_groups[0]) > game.hand:
        raise PokerError(
            f"{label}: state how it divides its cards, as {game.entries} hands with | between them"
        )
    folded_hands = [Hand(b"")] * (game.entries - len(card_groups))
    return [_build_unordered_hand(game, cards, label) for cards in card_groups] + folded_hands


def read_seat(game: Game, entry: Any, seat_number: int, board: bytes = b"") -> list[Hand]:
    """Return the `game.entries` hands of the seat `entry`. Errors name it by `seat_number`."""
    # Fast paths: cards without separators are no range if they are a complete or a stud hand.
    cards = read_cards(entry)
    if cards and game.has_unordered_hands and (type(entry) is not str or entry.isalnum()):
        if len(cards) == game.hand:
            return [Hand(cards)]
        if game.down and len(cards) < game.hand:
            return [_build_unordered_hand(game, cards, f"seat {seat_number}")]
    return _build_hands(game, entry, f"seat {seat_number}", board)
