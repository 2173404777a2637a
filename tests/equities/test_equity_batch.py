"""`equity_batch` of known hands, compared with `equity`."""

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities.exact.heads_up import KnownMatchups
from tests.helpers import make_random_hands, spy_on
from tests.reference import DECK


def test_batch_of_mixed_streets_matches_single_calls():
    cards = make_random_hands(600, 13).astype(np.int64)
    hands = cards[:, :6].reshape(-1, 3, 2)
    boards = cards[:, 6:11]
    dead = cards[:, 11:]
    boards[np.arange(5) >= np.arange(600)[:, None] % 6] = -1
    dead[::2, 1] = -1

    def format_rows(rows):
        return ["".join(DECK[card] for card in row if card >= 0) for row in rows]

    seats = [format_rows(row) for row in hands]
    expected = [
        pe.equity(*deal).equity for deal in zip(seats, format_rows(boards), format_rows(dead))
    ]
    assert pe.equity_batch(hands, boards, dead=dead, threads=2) == pytest.approx(
        np.array(expected), abs=1e-14
    )
    assert pe.equity_batch(seats, format_rows(boards), dead=format_rows(dead)) == pytest.approx(
        np.array(expected), abs=1e-14
    )
    assert (
        pe.equity_batch(hands.tolist(), boards.tolist()) == pe.equity_batch(hands, boards[:, ::-1])
    ).all()


def test_batch_accepts_shared_board_and_zero_rows():
    equities = pe.equity_batch([["AhKh", "QsQd"], ["QsQd", "AhKh"]], "2h7h9c")
    assert equities[:, 0].tolist() == [268 / 495, 227 / 495]
    assert pe.equity_batch(np.zeros((0, 2, 2), int)).shape == (0, 2)


@pytest.mark.parametrize(
    ("hands", "boards", "message"),
    [
        ([["AhKh", "QsQd"], ["AhKh", "AhQd"]], None, "row 1: duplicate card: Ah"),
        ([["AhKh", "QsQd"], ["AhKh", "QQ"]], None, "row 1"),
        ([["AhKh", "QsQd"], ["AhKh", "Qs"]], None, "row 1: seat 2 has 1 card"),
        ([["Ah??", "Qs??"]], None, "row 0: .* give trials="),
        (np.array([[[0, 1], [2, 54]]], np.uint8), None, "54"),
        ([["AhKh", "QsQd"], []], None, "row 1"),
        ([["AhKh"]], None, "2 to 23 seats"),
        (["AhKh", "QsQd"], None, "list of hands"),
        ([np.array(1)], None, "list of hands"),
        ([["AhKh", "QsQd"]], ["2c3c4c5c6c7c"], "5 board cards"),
        ([["AhKh", "QsQd"]] * 3, ["", ""], "3 rows, but boards has 2"),
        (np.array([[[0, 1], [2, 300]]]), None, "300"),
        (np.array([[[0, 1], [2, 200]]], np.uint8), None, "200"),
        (np.zeros((1, 2, 2)), None, "integers"),
    ],
)
def test_invalid_arguments_raise(hands, boards, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity_batch(hands, boards)


@pytest.mark.parametrize(
    ("options", "hole_count", "board_count"),
    [
        ({"game": "stud-hi-lo"}, 7, 0),
        ({"wild": "2"}, 2, 4),
        ({"game": "criss-cross"}, 4, 4),
        ({"game": "countdown"}, 7, 0),
        ({"game": "badugi", "draws": 1}, 4, 0),
        ({"game": "big-flop"}, 5, 9),
    ],
)
def test_enumerated_rows_match_single_calls(options, hole_count, board_count):
    cards = make_random_hands(60, 3 * hole_count + board_count + 1).astype(int)
    hands = cards[:, : 3 * hole_count].reshape(-1, 3, hole_count)
    boards = cards[:, 3 * hole_count : -1]
    dead = cards[:, -1:]
    dead[::3] = -1
    if not board_count:
        hands[::2, 1, 0] = -1

    def strip_padding(row):
        return row[row >= 0].tolist()

    expected = [
        pe.equity(
            list(map(strip_padding, seats)),
            strip_padding(board),
            strip_padding(dead_cards),
            **options,
        ).equity
        for seats, board, dead_cards in zip(hands, boards, dead)
    ]
    assert pe.equity_batch(hands, boards, dead=dead, **options) == pytest.approx(
        np.array(expected), abs=1e-12
    )
    hands[41, 0, 0] = hands[41, 2, 1]
    with pytest.raises(pe.PokerError, match="row 41: duplicate"):
        pe.equity_batch(hands, boards, dead=dead, **options)


def test_stored_matchups_equal_counted_boards():
    hands = make_random_hands(300, 4).reshape(-1, 2, 2)
    with spy_on(KnownMatchups, "compute_row_stats") as lookup:
        equities = pe.equity_batch(hands)
    assert lookup.called
    assert equities == pytest.approx(np.array([pe.equity(row).equity for row in hands]), abs=1e-15)
