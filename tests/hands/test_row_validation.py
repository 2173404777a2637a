"""`find_invalid_row`, compared with a check that uses sets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokereval.cards import FULL_DECK
from pokereval.hands.arrays import ABSENT
from pokereval.hands.row_evaluator import NO_INVALID_ROW, find_invalid_row

BYTES = st.one_of(st.integers(0, 54), st.just(ABSENT), st.integers(0, 255))


@given(st.lists(BYTES, max_size=8), st.integers(0, 8), st.sampled_from([range(16, 52), range(54)]))
def test_row_is_valid_if_its_cards_are_distinct_and_in_the_deck(row, required_count, deck):
    required_count = min(required_count, len(row))
    cards = row[:required_count] + [card for card in row[required_count:] if card != ABSENT]
    is_valid = len(set(cards) & set(deck)) == len(cards)
    rows = np.array([deck[: len(row)], row], np.uint8)
    invalid_row = find_invalid_row(rows, sum(1 << card for card in deck), required_count)
    assert invalid_row == (NO_INVALID_ROW if is_valid else 1)


@pytest.mark.parametrize("width", [127, 128, 256])
def test_wide_rows_do_not_overflow_the_sum(width):
    assert find_invalid_row(np.full((1, width), 200, np.uint8), FULL_DECK, 0) == 0
    assert find_invalid_row(np.full((1, width), ABSENT, np.uint8), FULL_DECK, 0) == NO_INVALID_ROW
