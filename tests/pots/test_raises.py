"""The minimum and the maximum raise in each betting structure."""

from decimal import Decimal

import pytest

import pokereval as pe


def make_fixed_limits(total):
    return None if total is None else (total, total)


@pytest.mark.parametrize(
    ("structure", "state", "limits"),
    [
        ("fixed", {"bet": 2}, (4, 4)),
        ("fixed", {"bet": 6}, (8, 8)),
        ("fixed", {"bet": 8}, None),
        ("fixed", {"bet": 8, "betting_round": 3}, (12, 12)),
        ("no-limit", {"bet": 10, "last_raise": 8}, (18, None)),
        ("no-limit", {"bet": 10, "last_raise": 8, "stack": 15}, (15, 15)),
        ("no-limit", {"bet": 10, "last_raise": 8, "stack": 10}, None),
        ("pot-limit", {"pot": 20}, (2, 20)),
        ("pot-limit", {"pot": 40, "bet": 20, "last_raise": 20}, (40, 80)),
        ("pot-limit", {"pot": 3, "bet": 2}, (4, 7)),
        ("pot-limit", {"pot": 3, "bet": 2, "put_in": 1, "stack": 50}, (4, 6)),
    ],
)
def test_limits_in_each_structure(structure, state, limits):
    assert pe.raise_limits(structure, 2, **state) == limits


def test_last_raise_is_required_after_a_raise():
    with pytest.raises(pe.PokerError, match="last_raise"):
        pe.raise_limits("no-limit", 2, bet=10)


@pytest.mark.parametrize(
    ("bet", "total"),
    [
        (0, 400),
        (100, 400),
        (199, 400),
        (200, 600),
        (300, 700),
        (500, 800),
        (600, 1000),
        (1100, 1500),
        (1300, 1600),
        (1400, None),
        (1700, None),
    ],
)
def test_all_in_under_half_a_step_is_completed(bet, total):
    limits = make_fixed_limits(total)
    assert pe.raise_limits("fixed", 400, bet=bet) == limits
    assert pe.raise_limits("fixed", 200, bet=bet, betting_round=3, last_raise=400) == limits


@pytest.mark.parametrize(
    ("totals", "total"),
    [
        ([100], 400),
        ([100, 400], 800),
        ([300, 500], 900),
        ([300, 700, 800], 1100),
        ([400, 500, 550], 800),
        ([400, 500, 650], 1050),
        ([200, 400, 600, 800], None),
    ],
)
def test_earlier_short_all_ins_decide_the_next_total(totals, total):
    limits = pe.raise_limits("fixed", 400, bet=totals[-1], earlier_bets=totals[:-1])
    assert limits == make_fixed_limits(total)


@pytest.mark.parametrize(("bet", "total"), [(3, 10), (5, 10), (10, 20), (30, 40), (40, None)])
def test_bring_in_is_completed_and_does_not_count_as_bet(bet, total):
    assert pe.raise_limits("fixed", 10, bet=bet, bring_in=5) == make_fixed_limits(total)


def test_completion_respects_stack_and_decimals():
    assert pe.raise_limits("fixed", 400, bet=100, stack=250) == (250, 250)
    assert pe.raise_limits("fixed", 0.1, bet=0.34).least == Decimal("0.4")


@pytest.mark.parametrize(
    ("structure", "state", "message"),
    [
        ("fixed", {"pot": "lots"}, "pot must be"),
        ("fixed", {"last_raise": -1}, "last_raise must be"),
        ("fixed", {"bet": 40, "stack": -1}, "stack must be"),
        ("fixed", {"bet": 13, "last_raise": 6}, "is 10, not 6"),
        ("fixed", {"bring_in": 10}, "less than big_blind"),
        ("fixed", {"bring_in": 5, "betting_round": 2}, "betting_round 1"),
        ("fixed", {"bet": 10, "earlier_bets": [10]}, "must rise"),
        ("fixed", {"bet": 30, "earlier_bets": [10]}, "must rise"),
        ("fixed", {"bet": 20, "earlier_bets": 10}, "must be a list"),
        ("no-limit", {"bring_in": 5}, "only to fixed"),
        ("no-limit", {"earlier_bets": [5]}, "only to fixed"),
        ("no-limit", {"last_raise": ""}, "last_raise must be"),
        ("no-limit", {"last_raise": 50}, "more than bet"),
        ("pot-limit", {"bet": 50, "last_raise": 50, "pot": 30}, "less than bet"),
    ],
)
def test_impossible_betting_state_is_rejected(structure, state, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.raise_limits(structure, 10, **state)
