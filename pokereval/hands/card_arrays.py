"""Conversion between cards as text and cards as arrays of numbers."""

from typing import Any

import numpy as np

from ..cards import (
    CARD_NAMES,
    DECK_SIZE,
    JOKER,
    UNKNOWN,
    format_cards,
    remove_cards,
    validate_cards,
)
from ..cards.combos import Array, list_all_hands
from ..errors import PokerError
from .arrays import ABSENT, move_padding_to_end, renumber_second_jokers, strip_padding
from .batches import is_one_row, read_batch, read_card_rows, read_row, restore_row
from .row_evaluator import NO_INVALID_ROW, find_invalid_row

COMBOS = list_all_hands(2).copy()
"""Every two-card hand, with its lower card first, in the order of `Range.weights`."""
COMBOS.flags.writeable = False

_DECK_WITH_JOKERS = (1 << DECK_SIZE) - 1
_NAME_BY_CARD = np.zeros(ABSENT + 1, "U2")
"""The two-letter name of each natural card. NumPy drops trailing nulls, so padding has no text."""
_NAME_BY_CARD[:JOKER] = CARD_NAMES[:JOKER]


def _read_hand(hand: Any, label: str = "the hand") -> bytes:
    """Return the cards of `hand`, which must be known and distinct."""
    cards = read_row(hand, label)
    if UNKNOWN in cards:
        raise PokerError(f"{label} holds an unknown card (??), which has no number")
    if remove_cards(_DECK_WITH_JOKERS, cards) >= 0:  # The fast path.
        return cards
    return validate_cards([(label, cards)], _DECK_WITH_JOKERS)[0]


def _is_list_of_hands(row: Any) -> bool:
    is_list = isinstance(row, list | tuple) or getattr(row, "ndim", 0) > 0
    return is_list and len(row) > 0 and not is_one_row(row)


def _read_hands(hands: Any) -> Array:
    """Return `hands` with the shape (hands, cards) or (deals, seats, cards), padded at the end."""
    if hasattr(hands, "to_frame"):
        first_row = np.asarray(hands[:1])
        if first_row.ndim == 1 and first_row.dtype.kind in "iuf":  # A series of single cards.
            hands = hands.to_frame()
    batch = read_batch(hands, "hands", 2, 3)

    # Flatten the seats, so that each row of the batch is one hand.
    shape: tuple[int, ...] = (len(batch),)
    if isinstance(batch, np.ndarray):
        shape = batch.shape[:-1]
        batch = batch.reshape(np.prod(shape), batch.shape[-1])
    elif set(map(type, batch)) != {str} and any(map(_is_list_of_hands, batch)):
        deals = [list(deal) if _is_list_of_hands(deal) else [deal] for deal in batch]
        shape = len(deals), max(map(len, deals))
        batch = [hand for deal in deals for hand in deal + [None] * (shape[1] - len(deal))]
    seat_count = shape[1] if len(shape) > 1 else 1

    rows = np.ascontiguousarray(
        read_card_rows(batch, 0, len(batch), "hands", lambda index: index // seat_count)
    )
    if find_invalid_row(rows, _DECK_WITH_JOKERS, 0) != NO_INVALID_ROW:
        rows = renumber_second_jokers(rows)
        row = find_invalid_row(rows, _DECK_WITH_JOKERS, 0)
        if row != NO_INVALID_ROW:
            _read_hand(restore_row(rows[row], batch), f"row {row // seat_count} of hands")
    return move_padding_to_end(rows).reshape(*shape, rows.shape[1])


def card_numbers(cards: Any) -> Array:
    """Return `cards` as a `uint8` array, in which a card is 4 * rank + suit.

    A list of hands gives a row for each, and a list of such lists a third dimension. If some hands
    are short, the array is `int8`, and -1 pads them.

    >>> pe.card_numbers("AhKh"), pe.card_numbers(["AhKh", "2c2d"]).tolist()
    (array([50, 46], dtype=uint8), [[50, 46], [0, 1]])
    """
    if is_one_row(cards):
        return np.frombuffer(bytearray(_read_hand(cards)), np.uint8)
    rows = _read_hands(cards)
    return rows.astype(np.int8 if ABSENT in rows else np.uint8)


def card_text(cards: Any) -> Any:
    """Return one card or one hand as text, or rows of hands as a list. -1 is omitted.

    >>> pe.card_text([50, 46]), pe.card_text([[50, 46], [0, -1]])
    ('AhKh', ['AhKh', '2c'])
    """
    if isinstance(cards, int | np.integer):
        cards = [cards]
    if is_one_row(cards):
        return format_cards(_read_hand(cards))
    rows = _read_hands(cards)
    *shape, width = rows.shape
    if not rows.size:
        return np.full(shape, "").tolist()
    if ((rows >= JOKER) & (rows != ABSENT)).any():  # A joker's name has more than two letters.
        texts = [format_cards(strip_padding(row)) for row in rows.reshape(-1, width)]
        return np.reshape(texts, shape).tolist()
    # Viewing a row of names as one string concatenates them.
    return _NAME_BY_CARD.take(rows).view(f"U{2 * width}").reshape(shape).tolist()
