"""Dead money, money amounts, and the order of eliminated players."""

import decimal
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe

BOARD = "2c7d9hJs3c"
HANDS = ["AsAh", "KsKh", "QsQh", "TsTh"]
TIED_HANDS = ["AsKh", "AhKs", None]


@pytest.mark.parametrize(
    ("stakes", "dead_money", "expected"),
    [
        ([1000, 1000], 100, (2100, 0)),
        ([1000, 1000], [0, 100], (2100, 0)),
        ([30, 1000, 1000], 100, (190, 1940, 0)),
        ([30, 1000, 1000], [None, 60, 40], (190, 1940, 0)),
        ([0, 1000, 900], [100, 0, 0], (100, 1900, 0)),
    ],
)
def test_dead_money_goes_into_main_pot(stakes, dead_money, expected):
    hands = HANDS[: len(stakes)]
    money = {"stakes": stakes, "dead_money": dead_money}
    assert pe.showdown(hands, BOARD, **money).payouts == expected
    assert pe.equity(hands, BOARD, **money).payouts == pytest.approx(expected)
    assert pe.equity_batch([hands], BOARD, **money)[0] == pytest.approx(expected)


@given(st.lists(st.integers(1, 6), min_size=4, max_size=4), st.integers(0, 9), st.booleans())
def test_dead_money_adds_its_share_of_main_pot(stakes, dead_money, has_fold):
    hands = [*HANDS[:3], None if has_fold else "8d6d"]
    without_dead_money = pe.equity(hands, BOARD[:6], stakes=stakes)
    expected = np.add(
        without_dead_money.payouts, np.multiply(without_dead_money.equity, dead_money)
    )
    money = {"stakes": stakes, "dead_money": dead_money}
    result = pe.equity(hands, BOARD[:6], **money)
    assert result.payouts == pytest.approx(expected)
    assert pe.equity_batch([hands], BOARD[:6], **money)[0] == pytest.approx(expected)
    probabilities = list(result.outcomes.values())
    assert np.dot(probabilities, list(result.outcomes)) == pytest.approx(expected)
    assert sum(pe.showdown(hands, BOARD, **money).payouts) == sum(stakes) + dead_money


def test_dead_money_goes_to_last_live_seat():
    assert pe.showdown([None, "AsAh"], stakes=[5, 10], dead_money=3).payouts == (0, 18)


def test_batch_reads_dead_money_by_row_with_range():
    options = {"against": "QQ", "stakes": [30, 100, 100]}
    hands = [HANDS[:2]] * 2
    expected = [
        pe.equity([*hands[0], "QQ"], BOARD[:8], stakes=[30, 100, 100], dead_money=total).payouts
        for total in (7, None)
    ]
    for dead_money in ([7, None], [[7], [0]], [[1, 2, 4], [0, 0, 0]]):
        payouts = pe.equity_batch(hands, BOARD[:8], dead_money=dead_money, **options)
        assert payouts == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    "call",
    [
        pe.showdown,
        pe.equity,
        lambda hands, board, **money: pe.equity_batch([hands], board, **money),
    ],
)
@pytest.mark.parametrize(
    ("money", "message"),
    [
        ({"dead_money": 5}, "needs stakes"),
        ({"stakes": [1, 1], "dead_money": -5}, "dead_money must be"),
        ({"stakes": [1, 1], "dead_money": [1, 2, 3]}, "dead_money"),
        ({"stakes": [0, 500], "dead_money": [30, 100]}, "part of an ante"),
    ],
)
def test_invalid_dead_money_is_rejected(call, money, message):
    with pytest.raises(pe.PokerError, match=message):
        call(HANDS[:2], BOARD, **money)


def test_batch_rejects_dead_money_that_fits_rows_and_seats():
    with pytest.raises(pe.PokerError, match="each row or one for each seat"):
        pe.equity_batch([HANDS[:2]] * 2, BOARD, stakes=[9, 9], dead_money=[0, 1])


@pytest.mark.parametrize(
    ("money", "expected"),
    [
        ({"stakes": [2, 2, 1]}, ["3", "2"]),
        ({"stakes": [Decimal(2), Decimal(2), Decimal(1)]}, ["2.50", "2.50"]),
        ({"stakes": [2.0, 2.0, 0.5]}, ["2.25", "2.25"]),
        ({"stakes": [2, 2, 0], "dead_money": 0.05}, ["2.03", "2.02"]),
        ({"stakes": ["2.0000", "2.0000", "0.0500"]}, ["2.03", "2.02"]),
        ({"stakes": ["2", "2", "0.005"]}, ["2.003", "2.002"]),
        ({"stakes": [2.0, 2.0, 0.5], "chip": 0.5}, ["2.5", "2.0"]),
    ],
)
def test_money_is_paid_in_hundredths_unless_finer(money, expected):
    assert list(map(str, pe.showdown(TIED_HANDS, BOARD, **money).payouts[:2])) == expected


@pytest.mark.parametrize(
    "context",
    [
        decimal.Context(prec=6),
        decimal.Context(prec=1, Emax=2, Emin=0, traps=[]),
        decimal.Context(prec=3, traps=[decimal.Inexact, decimal.Rounded, decimal.FloatOperation]),
    ],
)
def test_decimal_context_does_not_change_amounts(context):
    stake = Decimal("6172.83")
    with decimal.localcontext(context):
        result = pe.showdown(HANDS[:2], BOARD, stakes=[stake, stake])
        table = str(result)
        limits = pe.raise_limits("no", 2, bet=stake, last_raise=stake)
        expected_payouts = pe.equity(HANDS[:2], BOARD, stakes=[str(stake), stake]).payouts
    assert result.payouts[0] == limits.least == Decimal("12345.66")
    assert "12,345.66" in table
    assert expected_payouts[0] == pytest.approx(12345.66)


def test_scalar_array_is_not_truncated():
    assert pe.showdown(HANDS[:2], BOARD, stakes=[np.array(1), 2]).payouts == (2, 1)
    with pytest.raises(pe.PokerError, match="a stake must be"):
        pe.showdown(HANDS[:2], BOARD, stakes=[np.array(1.5), 2])


def test_tournament_reads_dead_money_from_an_iterator():
    options = {"starting_stacks": [50, 40], "prizes": [7, 3]}
    result = pe.equity(HANDS[:2], BOARD, dead_money=iter([0, 10]), **options)
    assert result.payouts == (90, 0)


def test_larger_starting_stack_finishes_higher():
    prizes = [500, 300, 200, 100]
    values = pe.icm([0, 0, 9000, 400], prizes, starting_stacks=[1500, 3500, 4000, 400])
    assert values[:2] == (100, 200)
    assert values[2:] == pe.icm([9000, 400], prizes)
    assert pe.icm([0, 0, 0, 9], prizes[:3], starting_stacks=[2, 3, 2, 2]) == (100, 300, 100, 500)


def test_eliminated_players_need_starting_stacks_only_if_prizes_differ():
    assert pe.icm([0, 0, 9], [50, 20, 20]) == (20, 20, 50)
    assert pe.icm([0, 0, 9], [50]) == (0, 0, 50)
    with pytest.raises(pe.PokerError, match="give starting_stacks"):
        pe.icm([0, 0, 9], [50, 20])


@pytest.mark.parametrize(("starts", "message"), [([1, 2], "length 2"), ([1, 2, 0], "player 3")])
def test_invalid_starting_stacks_are_rejected(starts, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.icm([0, 0, 9], [50, 20], starting_stacks=starts)


def test_commands_read_money_options(run):
    assert "cannot rise" in run("icm 1250000 830000 410000 --prizes 1,500,900,600", status=2)
    assert "[0.0, 30.0, 50.0]" in run("icm 0 0 9 --prizes 50,30 --starting-stacks 1,2,6 --json")
    assert "give --starting-stacks," in run("icm 0 0 9 --prizes 50,30", status=2)
    line = f"showdown AsAh KsKh --board {BOARD} --stakes 5000,5000 --dead-money 1,500"
    assert 'write 1500 or "1 500"' in run(line, status=2)
    for dead_money in ("100", "0,100"):
        line = f"showdown AsAh KsKh --board {BOARD} --stakes 1000,1000 --dead-money {dead_money}"
        assert "2,100" in run(line)
