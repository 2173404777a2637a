"""Showdowns: side pots, split pots, odd chips, and the descriptions of hands."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from tests.helpers import ROOT
from tests.reference import DECK

BOARD = "AcKd8h5s2c"
REAL_SHOWDOWNS_PATH = ROOT.parent / "shared/cases/real-showdowns.jsonl"


@pytest.mark.parametrize(
    ("hands", "stakes", "payouts", "pots"),
    [
        (["AhQd", "AsQc", "JhJs"], [50, 100, 200], [75, 175, 100], [150, 100]),
        (["AhQd", "JhJs"], [40, 100], [80, 60], [80]),
        (["AhAs", "KhKs", "JhJs"], [40, 100, 100], [120, 120, 0], [120, 120]),
        (["AhAs", "KhKs", "JhJs", "ThTs"], [25, 60, 100, 100], [100, 105, 80, 0], [100, 105, 80]),
        ([None, "AhQd", "AsQc"], [1, 50, 50], [0, 51, 50], [101]),
        (["AhQd", None, "AsQc", "AdQh"], [3, 2, 3, 3], [4, 0, 4, 3], [11]),
        (["AhAs", None, "JhJs"], [10, 100, 30], [30, 0, 110], [30, 110]),
        ([None, "JhJs"], [5, 20], [0, 25], [10]),
    ],
)
def test_main_and_side_pots_are_paid(hands, stakes, payouts, pots):
    result = pe.showdown(hands, BOARD, stakes=stakes)
    assert (list(result.payouts), [pot.amount for pot in result.pots]) == (payouts, pots)


@pytest.mark.parametrize(
    ("hands", "stakes", "payouts"),
    [
        (["KdKhJcJd", "Ah2dTh9s", None], [50, 50, 1], [51, 50, 0]),
        (["KdKhJcJd", "Ah2dTh9s", "As2cJh9h"], [40, 40, 40], [60, 30, 30]),
        (["Ah2dKdKh", "As2cJh9s", None], [40, 40, 40], [90, 30, 0]),
        (["Ah2dTh9s", "KdKhJcJd", "QhQdTc9c"], [10, 30, 30], [15, 55, 0]),
    ],
)
def test_high_and_low_split_each_pot(hands, stakes, payouts):
    assert list(pe.showdown(hands, "3c6d8hKsQc", "omaha-hi-lo", stakes=stakes).payouts) == payouts


def test_payouts_are_multiples_of_the_chip():
    hands = ["AhQd", "AsQc", None]
    assert pe.showdown(hands, BOARD, stakes=[Decimal("1.50"), 1.5, "0.25"]).payouts == (
        Decimal("1.63"),
        Decimal("1.62"),
        0,
    )
    assert pe.showdown(hands, BOARD, stakes=[50, 50, 25], chip=25).payouts == (75, 50, 0)


def test_showdown_reports_hands_and_winners():
    result = pe.showdown(["AhQd", None, "JhJs"], BOARD)
    assert (result.shares, result.winners, result.payouts) == ((1, 0, 0), (0,), None)
    assert [str(hands[0]) if hands else None for hands in result.hands] == [
        "pair of aces",
        None,
        "pair of jacks",
    ]


@given(
    st.permutations(DECK),
    st.lists(st.tuples(st.booleans(), st.integers(0, 30)), min_size=2, max_size=8),
)
def test_payouts_sum_to_the_stakes(deck, seats):
    hands = [
        deck[4 * seat : 4 * seat + 4] if is_live or seat == 0 else None
        for seat, (is_live, _) in enumerate(seats)
    ]
    stakes = [stake for _, stake in seats]
    payouts = pe.showdown(hands, deck[-5:], "omaha-hi-lo", stakes=stakes).payouts
    assert sum(payouts) == sum(stakes)
    assert all(hand or not paid for hand, paid in zip(hands, payouts))


@pytest.mark.skipif(
    not REAL_SHOWDOWNS_PATH.exists(), reason="the real showdowns are not part of the project"
)
def test_payouts_match_real_showdowns():
    deals = [json.loads(line) for line in REAL_SHOWDOWNS_PATH.read_text().splitlines()]
    assert len(deals) == 1694
    for deal in deals:
        expected = deal.pop("payouts")
        assert list(pe.showdown(**deal).payouts) == expected, deal


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"board": "AcKd8h"}, "needs 5 board cards"),
        ({"hands": ["AhQd", "Js??"]}, "seat 2 must show"),
        ({"hands": [None, None]}, "not folded"),
        ({"stakes": [1]}, "2 seats, but stakes has length 1"),
        ({"stakes": [1, -1]}, "a stake must be"),
        ({"stakes": [1, float("nan")]}, "a stake must be"),
        ({"stakes": [10, 15], "chip": 10}, "whole number of chips"),
        ({"chip": 5}, "without stakes"),
    ],
)
def test_showdown_rejects_invalid_input(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.showdown(**{"hands": ["AhQd", "JhJs"], "board": BOARD} | arguments)


@pytest.mark.parametrize(
    ("game", "hands", "board", "stakes", "payouts"),
    [
        ("plo8", ["2c3dKhKd", "2h3sQcQd"], "4c5d6hJs9s", [33, 33], (33, 33)),
        ("plo8", ["2c3dKhKd", "2h3sQcQd", None], "4c5d6hJs9s", [33, 33, 1], (34, 33, 0)),
        ("stud", ["AcKdQcJdTc2d3h", "AsKhQsJhTs2c3d", None], "", [10, 10, 1], (10, 11, 0)),
        ("stud", ["AcAsQcJdTcKd3h", "AhKhQsJhTs2c3d", None], "", [10, 10, 1], (11, 10, 0)),
        ("stud", ["9c8d7c6d5cAs2s", "9d8h7s6h5s2c2d", None], "", [10, 10, 1], (10, 11, 0)),
        ("razz", ["As2c3c4c7dKsKh", "Ac2d3d4d7hQsQh", None], "", [10, 10, 1], (10, 11, 0)),
    ],
)
def test_odd_chip_goes_to_high_half_or_highest_card(game, hands, board, stakes, payouts):
    assert pe.showdown(hands, board, game, stakes=stakes).payouts == payouts


def test_emptied_hand_ends_the_deal():
    assert pe.showdown(["2s2d7h", "AsKdQh"], "2c7d", game="flop").shares == (1, 0)
    assert pe.showdown(["2s2d7h7s7c", "AsKdQhJhTh"], "2c7d", game="big-flop").shares == (1, 0)
    with pytest.raises(pe.PokerError, match="needs 4 board cards"):
        pe.showdown(["2s2d7h", "AsKdQh", "9s9d8h"], "2c7d", game="flop", stakes=[1, 5, 5])
    with pytest.raises(pe.PokerError, match="needs 10 board cards"):
        pe.showdown(["2s2d7h7s7c", "AsKdQhJhTh"], "2c9d7d", game="big-flop")


@pytest.mark.parametrize("seat", ["AsKsQs", "AsKsQs|", "-|AsKsQs"])
def test_seat_may_fold_one_of_its_hands(seat):
    deal = [seat, "7h7c2d|2h3d4d"], "JsTs9s5c6c"
    assert pe.showdown(*deal, "double-trouble").shares == (1, 0)
    assert pe.equity(*deal, game="double-trouble").equity == (1, 0)


def test_seats_may_declare_by_part_name():
    hands = ["AhKh2d3d4c", "AcKcQs9s5s"]
    assert pe.showdown(hands, game="red-vs-black", declare=["red", "black"]).shares == (0.5, 0.5)
    assert pe.showdown(hands, game="red-vs-black", declare=["black", "Black"]).shares == (0, 1)
    assert pe.showdown(["TcTd7h", "7cKd"], game="7-27", declare=[27, "27"]).shares == (1, 0)


@pytest.mark.parametrize(
    ("game", "hands", "board", "shown"),
    [
        (
            "holdem",
            ["AhQd", "AsJc"],
            BOARD,
            [("pair of aces: Ah Ac Kd Qd 8h",), ("pair of aces: As Ac Kd Jc 8h",)],
        ),
        (
            "7-27",
            ["TcTd7hKs", "6cKd"],
            "",
            [("27.5 points", "27.5 points"), ("6.5 points", "6.5 points")],
        ),
        (
            "red-vs-black",
            ["AhKh2c3c4c", "2d2h3s4s6c"],
            "",
            [("12 points", "-2 points"), ("-9 points", "9 points")],
        ),
        (
            "flop",
            ["2s2d7h", "AsKdQh"],
            "2c7d9dTd",
            [
                ("0 points", "0 points", "emptied by killing card 2"),
                ("31 points", "21 points", "none"),
            ],
        ),
    ],
)
def test_shown_describes_each_part(game, hands, board, shown):
    result = pe.showdown(hands, board, game)
    assert list(result.shown) == shown
    assert all(text in str(result) for seat in shown for text in seat)


def test_unturned_cards_do_not_kill_when_deal_ends_early():
    pot = ["high", pe.Part("emptied", scoop=True)]
    game = pe.Game(hand=3, board=6, kill="4..6", pot=pot)
    result = pe.showdown(["2s2d7h", "AsAdQh"], "Ah9c5d 2c7d??", game)
    assert result.shares == (1, 0)
    assert result.shown[1] == ("three aces: As Ah Ad Qh 9c", "none")


def test_split_part_shows_down_card_in_suit_of_board_card():
    game = pe.Game(hand=5, board=1, use="hand", pot=["high", pe.Part("split", card=1)])
    game = game.replace(down=3)
    hands = ["KcKs3s|9sJh", "7c5d4h|2sAc"]
    assert [seat[1] for seat in pe.showdown(hands, "Ts", game).shown] == ["Ks", "none"]
    assert [seat[1] for seat in pe.showdown(hands, "6s", game).shown] == ["3s", "none"]


def test_suit_cards_and_lows_are_shown():
    hands = ["KcKsQs|9s9cTdJh", "7c5d4h|3sAc8dQh"]
    assert [seat[1] for seat in pe.showdown(hands, game="chicago").shown] == ["Ks", "none"]
    assert pe.showdown(hands, game="chicago-low").shown[0][1] == "Qs"
    assert pe.showdown(hands, game="stud8").shown[1][1] == "7-5-4-3-A low: 7c 5d 4h 3s Ac"
