"""The fast paths of `read_holding` and `evaluate_batch`, against the paths that they skip."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.hands import evaluate_batch, holding
from tests.helpers import make_random_hands, spy_on
from tests.reference import DECK

CARD_LISTS = st.lists(st.sampled_from([*DECK[12:], "??", "Jk"]), max_size=9)
OPTIONS = [
    (None, None, None),
    (None, "badugi", None),
    (None, None, "joker"),
    (None, None, ["2"]),
    ("short-deck", None, None),
    ("omaha-hi-lo", "ace-to-five", None),
    ("stud", None, None),
    ("criss-cross", None, None),
]


def call_or_describe_error(function, *arguments):
    try:
        return function(*arguments)
    except pe.PokerError as error:
        return str(error)


@settings(max_examples=20)
@pytest.mark.parametrize("options", OPTIONS)
@given(cards=CARD_LISTS, hole_count=st.sampled_from([2, 4, 7]), allows_incomplete=st.booleans())
def test_cached_shape_gives_same_holding_or_error(options, cards, hole_count, allows_incomplete):
    def read_cards(names):
        texts = "".join(names[:hole_count]), "".join(names[hole_count:])
        return call_or_describe_error(holding.read_holding, *texts, *options, allows_incomplete)

    holding._SHAPE_CACHE.clear()
    expected = read_cards(cards)
    read_cards(DECK[::-1][: len(cards)])
    assert read_cards(cards) == expected


def test_second_holding_of_one_shape_skips_validation():
    holding._SHAPE_CACHE.clear()
    with spy_on(holding, "validate_cards") as validation:
        assert str(pe.best_hand("AhKh", "2h7h9h")) == "ace-high flush"
        assert str(pe.best_hand("AhKh", "2h7h7c")) == "pair of sevens"
    assert validation.call_count == 1


@pytest.mark.parametrize("hand_size", range(4, 11))
def test_short_list_matches_tuple(hand_size):
    hands = pe.card_text(make_random_hands(50, hand_size))
    with spy_on(evaluate_batch, "fill_rows") as general_path:
        call_or_describe_error(pe.evaluate_batch, hands)
    assert general_path.called == (not 5 <= hand_size <= 9)
    for last_hand in hands[0], hands[0][2:], hands[0][2:] + "??", hands[0][2:] + hands[0][-2:], "":
        rows = [*hands, last_hand]
        expected = call_or_describe_error(pe.evaluate_batch, tuple(rows))
        assert str(call_or_describe_error(pe.evaluate_batch, rows)) == str(expected)
