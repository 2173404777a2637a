"""Parsing and formatting of a board, which is `bytes` with a card or ?? for each position."""

from itertools import accumulate
from typing import Any

from ..cards import (
    UNKNOWN,
    UNKNOWN_BYTE,
    CardsLike,
    format_cards,
    is_absent_card,
    list_card_items,
    parse_cards,
    read_cards,
    try_parse_text,
    validate_cards,
)
from ..containers import is_collection, validate_order
from ..errors import PokerError, format_count, format_value, is_blank
from .game import Game

_LABEL = "the board"
_MAX_SEGMENTS = 100


def get_face_up_cards(board: bytes) -> bytes:
    return board.replace(UNKNOWN_BYTE, b"")


def list_pending_positions(game: Game, board: bytes) -> list[int]:
    """Return the face-down positions of `board`, in the order in which they will be turned."""
    return [position for position in game.turn_order if board[position] == UNKNOWN]


def replace_card(board: bytes, position: int, card: int) -> bytes:
    return board[:position] + bytes([card]) + board[position + 1 :]


def format_board(game: Game, board: bytes, separator: str = "") -> str:
    """Return text that `read_board` parses as `board`."""
    face_up_cards = get_face_up_cards(board)
    return format_cards(board if game.is_layout and face_up_cards else face_up_cards, separator)


def validate_board_order(game: Game, board: CardsLike) -> None:
    """Reject an unordered `board` in a game where positions matter."""
    if game.is_layout:
        validate_order(board, f"the board of {game.name}")


def materialize_board(board: CardsLike) -> CardsLike:
    """Return `board` in a form that can be read twice, which an iterator cannot."""
    return list_card_items(board, _LABEL) if hasattr(board, "__next__") else board


def count_positions(board: CardsLike) -> int:
    """Return the number of cards written in `board`, including face-down ones."""
    cards = read_cards(board)
    return sum(map(len, _parse_segments(board))) if cards is None else len(cards)


def read_board(game: Game, board: CardsLike) -> bytes:
    """Return the card at each position, without checking for duplicates.

    If positions do not matter in `game`, the face-up cards come first.
    """
    cards = read_cards(board)
    if cards is None:
        validate_board_order(game, board)
        segments = _parse_segments(board)
        cards = b"".join(segments)
    else:
        segments = [cards]
    if len(cards) > game.board:
        raise PokerError(
            f"{game.name} has {format_count(game.board, 'board card')}, not {len(cards)}"
        )
    if len(segments) > 1 and isinstance(board, str):
        _validate_slashes(game, segments, board)
    if not game.is_layout:
        return cards.replace(UNKNOWN_BYTE, b"").ljust(game.board, UNKNOWN_BYTE)
    # On a layout, the input may be a list of rows, or only the cards that are face up.
    is_partial = 0 < len(cards) < game.board
    is_grouped = isinstance(board, list | tuple) and any(map(_is_group, board))
    if is_grouped and game.rows and (is_partial or len(segments) == len(game.rows)):
        cards = _join_rows(game, segments)
    elif is_partial and UNKNOWN not in cards:
        cards = _assign_positions(game, cards)
    return cards.ljust(game.board, UNKNOWN_BYTE)


def read_face_up_cards(game: Game, board: CardsLike) -> bytes:
    """Return the face-up cards of `board`, which must be distinct and in the deck of `game`."""
    cards = get_face_up_cards(read_board(game, board))
    return validate_cards([(_LABEL, cards)], game.deck_mask)[0]


def _parse_segments(board: CardsLike) -> list[bytes]:
    """Return the cards between slashes, or of each item of a list that has groups of cards.

    Padding before a card marks a face-down position.
    """
    if isinstance(board, str):
        if "|" in board:
            # A bar between every two cards is a space. Otherwise it is a slash.
            tokens = board.split("|", _MAX_SEGMENTS)
            separates_cards = all(len(try_parse_text(token) or b"") == 1 for token in tokens)
            board = board.replace("|", " " if separates_cards else "/")
        try:
            return [parse_cards(segment, _LABEL) for segment in board.split("/", _MAX_SEGMENTS)]
        except PokerError:
            _reject_flop_pattern(board)
            raise
    items = [] if is_blank(board) else list_card_items(board, _LABEL)
    while items and is_absent_card(items[-1]):
        items.pop()
    items = ["??" if is_absent_card(item) else item for item in items]
    if any(map(_is_group, items)):
        return [parse_cards(item if _is_group(item) else [item], _LABEL) for item in items]
    return [parse_cards(items, _LABEL)]


def _reject_flop_pattern(board: str) -> None:
    from ..cards.flops import parse_flop_pattern  # It imports NumPy, which slows start-up.

    if parse_flop_pattern(board):
        raise PokerError(
            f"the board {board} is a pattern of flops, which only equity and hits take; here, name "
            "each card, as in Ks7h2d"
        ) from None
    if parse_flop_pattern(board.strip()[:3]):
        raise PokerError(
            f"the board {format_value(board)} is neither cards, as in Ks7h2d, nor a pattern of "
            "flops, which is three ranks and then r, tt or m, as in K72r"
        ) from None


def _is_group(item: Any) -> bool:
    """Return whether an item of a list is a group of cards, as opposed to one card."""
    if isinstance(item, str):
        return len(parse_cards(item, _LABEL)) != 1
    return is_collection(item)


def _is_turned_in_order(game: Game) -> bool:
    """Return whether `game` has streets that turn its positions in ascending order."""
    return bool(game.street_positions) and game.turn_order == tuple(range(game.board))


def _make_ambiguity_error(game: Game, card_count: int, cause: str) -> PokerError:
    """Return an error that shows which positions are face up after `card_count` cards."""
    hint = "for each that is face down, or give the game its streets"
    if game.street_positions:
        template = " ".join(
            f"<{position + 1}>" if position in game.turn_order[:card_count] else "??"
            for position in range(game.board)
        )
        hint = f"where a card is face down: {template}"
    if game.rows:
        hint += "; or give a list with one text for each row"
    return PokerError(f"{cause}; write the board by position, with ?? {hint}")


def _validate_slashes(game: Game, segments: list[bytes], text: str) -> None:
    """Validate that the slashes between `segments` are at distinct street boundaries."""
    *offsets, card_count = accumulate(map(len, segments))
    if game.is_layout and not _is_turned_in_order(game):
        cause = f"in {game.name} a slash could separate streets or rows"
        raise _make_ambiguity_error(game, card_count, cause)
    street_sizes = list(map(len, game.street_positions))
    inner_offsets = [offset for offset in offsets if offset < card_count]
    if len(set(inner_offsets).intersection(accumulate(street_sizes))) < len(inner_offsets):
        raise PokerError(
            f"a slash separates streets, which in {game.name} have "
            f"{'/'.join(map(str, street_sizes))} cards, unlike {format_value(text)}"
        )


def _join_rows(game: Game, segments: list[bytes]) -> bytes:
    """Return the board whose rows start with the cards of `segments`."""
    row_sizes = list(map(len, game.rows))
    rows = [cards.ljust(size, UNKNOWN_BYTE) for cards, size in zip(segments, row_sizes)]
    if len(segments) > len(rows) or list(map(len, rows)) != row_sizes:
        cause = f"{game.name} has rows of {' and '.join(map(str, row_sizes))} cards"
        raise _make_ambiguity_error(game, sum(map(len, segments)), cause)
    return b"".join(rows)


def _assign_positions(game: Game, cards: bytes) -> bytes:
    """Return the partly turned layout that has the face-up `cards`, or raise if it is ambiguous."""
    card_count = len(cards)
    if game.street_positions:
        first_street = game.street_positions[0]
        fills_prefix = max(game.turn_order[:card_count]) < card_count
        if _is_turned_in_order(game) or (fills_prefix and card_count >= len(first_street)):
            return cards
        if card_count == len(first_street):
            cards_by_position = dict(zip(first_street, cards))
            return bytes(cards_by_position.get(position, UNKNOWN) for position in range(game.board))
    cause = f"{format_count(card_count, 'card')} could lie at several positions in {game.name}"
    raise _make_ambiguity_error(game, card_count, cause)
