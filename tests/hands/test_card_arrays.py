"""Conversion between text and arrays of card numbers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pokereval as pe
from tests.helpers import make_random_hands
from tests.reference import DECK


@pytest.mark.parametrize(
    ("cards", "expected_numbers", "expected_text"),
    [
        ("ah kh", [50, 46], "AhKh"),
        (["Ah", "Kh"], [50, 46], "AhKh"),
        ("", [], ""),
        (["AhKh", "2c2d"], [[50, 46], [0, 1]], ["AhKh", "2c2d"]),
        (["AhKh", "2c", None], [[50, 46], [0, -1], [-1, -1]], ["AhKh", "2c", ""]),
        (pd.Series(["Ah", "Kh"]), [[50], [46]], ["Ah", "Kh"]),
        (pd.Series([50, 46]), [[50], [46]], ["Ah", "Kh"]),
        (pl.Series([50, None]), [[50], [-1]], ["Ah", ""]),
        (pl.Series(["AhKh"]), [[50, 46]], ["AhKh"]),
        (
            [["AhKh", "2c2d"], ["2c2d"]],
            [[[50, 46], [0, 1]], [[0, 1], [-1, -1]]],
            [["AhKh", "2c2d"], ["2c2d", ""]],
        ),
        (["Jk Jk", "Ah2c"], [[52, 53], [50, 0]], ["JokerJoker", "Ah2c"]),
    ],
)
def test_text_and_numbers_convert_to_each_other(cards, expected_numbers, expected_text):
    actual = pe.card_numbers(cards)
    assert actual.tolist() == expected_numbers
    assert actual.dtype == (np.int8 if -1 in actual else np.uint8)
    assert pe.card_text(actual) == expected_text


def test_conversion_accepts_many_rows_or_one_card():
    hands = make_random_hands(500, 7)
    texts = ["".join(DECK[card] for card in hand) for hand in hands]
    assert pe.card_text(np.asfortranarray(hands, np.int64)) == pe.card_text(hands.tolist()) == texts
    assert (pe.card_numbers(texts) == hands).all()
    assert pe.card_text(50) == pe.card_text(np.array([-1, 50])) == "Ah"


def test_combos_are_in_the_order_of_weights():
    assert pe.card_text(pe.COMBOS[pe.Range("AhKh,2d2c").weights > 0]) == ["2c2d", "KhAh"]
    assert not pe.COMBOS.flags.writeable


@pytest.mark.parametrize("convert", [pe.card_numbers, pe.card_text])
@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("AhAh", "duplicate"),
        ("Ah??", "unknown"),
        (["AhKh", "2c2c"], "row 1"),
        (["AhKh", "Xx"], "row 1"),
        ([[0, 1], [2, 300]], "row 1"),
        (np.array([[0, 1], [2, 99]], np.uint8), "row 1"),
        (np.ones((2, 2)), "integers"),
    ],
)
def test_conversion_raises_when_cards_are_invalid(convert, cards, message):
    with pytest.raises(pe.PokerError, match=message):
        convert(cards)
