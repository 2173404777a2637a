"""`settle_showdowns`, compared with `showdown` and with a chip-by-chip division."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.pots import settlement
from tests.helpers import spy_on

BOARD = "AcKd8h5s2c"
HANDS = ["AhQd", "AsQc", "JhJs"]
KERNEL_GAMES = ["holdem", "omaha", "omaha-hi-lo", "short-deck", "razz", "stud-hi-lo", "badugi"]


def deal_tables(game, seat_count, seed, table_count=40, max_stake=9):
    """Return hands with random folds, boards and stakes. Small stakes give many odd chips."""
    generator = np.random.default_rng(seed)
    hands, boards = pe.deal(game=game, opponents=seat_count, n=table_count, seed=seed)
    has_folded = generator.random((table_count, seat_count)) < 0.4
    has_folded[np.arange(table_count), generator.integers(0, seat_count, table_count)] = False
    hands = np.where(has_folded[..., None], -1, hands.astype(np.int8))
    return hands, boards, generator.integers(1, max_stake + 1, (table_count, seat_count))


def settle_each(hands, boards, game, stakes, dead_money):
    return [
        list(pe.showdown(list(seats), board, game, stakes=bets, dead_money=dead).payouts)
        for seats, board, bets, dead in zip(hands, boards, stakes.tolist(), dead_money)
    ]


@settings(max_examples=30)
@given(st.sampled_from(KERNEL_GAMES), st.integers(2, 7), st.integers(0, 2**32), st.integers(0, 3))
def test_kernel_pays_as_showdown_does(game, seat_count, seed, dead_money):
    hands, boards, stakes = deal_tables(game, seat_count, seed)
    with spy_on(settlement, "showdown") as scalar_calls:
        payouts = pe.settle_showdowns(hands, boards, game, stakes=stakes, dead_money=dead_money)
    assert scalar_calls.call_count < (len(hands) / 2 if pe.get_game(game).is_stud else 1)
    assert payouts.tolist() == settle_each(hands, boards, game, stakes, [dead_money] * len(hands))


@given(st.integers(2, 9), st.integers(0, 2**32))
@settings(max_examples=20)
def test_each_level_of_stake_goes_to_its_best_hand(seat_count, seed):
    """Stakes are multiples of every possible number of winners, so that no chip is odd."""
    unit = 2520
    hands, boards, levels = deal_tables("holdem", seat_count, seed)
    payouts = pe.settle_showdowns(hands, boards, stakes=levels * unit)
    for seats, board, seat_levels, row_payouts in zip(hands, boards, levels, payouts):
        strengths = np.array([pe.evaluate(hand, board) if hand[0] >= 0 else -1 for hand in seats])
        max_live_level = seat_levels[strengths >= 0].max()
        expected = np.zeros(seat_count, int)
        for level in range(1, seat_levels.max() + 1):
            eligible_strengths = np.where(seat_levels >= min(level, max_live_level), strengths, -1)
            is_winner = eligible_strengths == eligible_strengths.max()
            expected[is_winner] += unit * (seat_levels >= level).sum() // is_winner.sum()
        assert row_payouts.tolist() == expected.tolist()


def test_stud_odd_chip_goes_by_suit():
    hands = ["AcKcQdJd9h3h2d", "AsKsQhJh9d3c2c", None]
    assert pe.settle_showdowns(hands, game="stud", stakes=[2, 2, 1]).tolist() == [[2, 3, 0]]


@pytest.mark.parametrize("game", ["omaha-ha", "criss-cross", "countdown", "good-bad-ugly"])
def test_home_games_are_paid_as_showdown_does(game):
    hands, boards, stakes = deal_tables(game, 4, seed=1)
    payouts = pe.settle_showdowns(hands, boards, game, stakes=stakes)
    assert payouts.tolist() == settle_each(hands, boards, game, stakes, [0] * len(hands))


@pytest.mark.parametrize("game", ["left-in", "oma-high-high", "badacey"])
def test_side_pots_of_split_games_are_paid_as_showdown_does(game):
    hands, boards, stakes = deal_tables(game, 6, seed=1, table_count=200, max_stake=50)
    payouts = pe.settle_showdowns(hands, boards, game, stakes=stakes)
    assert payouts.tolist() == settle_each(hands, boards, game, stakes, [0] * len(hands))


def test_deals_and_one_row_of_stakes_are_accepted():
    deals = pe.deal(opponents=3, n=50, seed=1)
    payouts = pe.settle_showdowns(deals, stakes=[12, 12, 12])
    assert payouts == pytest.approx(36 * pe.equity_batch(*deals))


def test_one_table_of_hands_serves_many_boards():
    payouts = pe.settle_showdowns(HANDS, [BOARD, "Jd8c5d3s2h"], stakes=[10, 10, 10])
    assert payouts.tolist() == [[15, 15, 0], [0, 0, 30]]


@pytest.mark.parametrize("board", [None, "", "AcKd8h", BOARD])
def test_last_live_seat_needs_no_board(board):
    assert pe.settle_showdowns([None, "JhJs"], board, stakes=[5, 20]).tolist() == [[0, 25]]


def test_dead_money_may_be_given_by_table_or_by_seat():
    hands = [HANDS, [None, "AsQc", "JhJs"]]
    stakes = [10, 10, 10]
    by_table = pe.settle_showdowns(hands, BOARD, stakes=stakes, dead_money=[1, 4])
    by_seat = pe.settle_showdowns(hands, BOARD, stakes=stakes, dead_money=[[0, 1, 0], [0, 4, 0]])
    assert by_table.tolist() == by_seat.tolist() == [[16, 15, 0], [0, 34, 0]]


def test_threads_give_the_same_payouts():
    hands, boards, stakes = deal_tables("holdem", 9, seed=2, table_count=100_000)
    payouts = pe.settle_showdowns(hands, boards, stakes=stakes, threads=2)
    assert (payouts.sum(axis=1) == stakes.sum(axis=1)).all()
    assert (payouts == pe.settle_showdowns(hands, boards, stakes=stakes, threads=1)).all()


def test_greatest_stakes_do_not_overflow():
    hands, boards = pe.deal(opponents=23, n=20, seed=1)
    payouts = pe.settle_showdowns(hands, boards, stakes=[10**17] * 23, dead_money=10**17)
    assert payouts.sum(axis=1).tolist() == [24 * 10**17] * 20


def test_small_batch_of_arrays_matches_the_general_reader():
    hands, boards, stakes = deal_tables("holdem", 9, seed=3)
    with spy_on(settlement, "_read_tables") as read_calls:
        payouts = pe.settle_showdowns(hands, boards, stakes=stakes)
        assert read_calls.call_count == 0
        assert (payouts == pe.settle_showdowns(hands, boards, stakes=stakes.tolist())).all()
        assert read_calls.call_count == 1
        payouts = pe.settle_showdowns(hands, boards, stakes=stakes, dead_money=7)
        assert read_calls.call_count == 1
        expected = pe.settle_showdowns(hands, boards, stakes=stakes.tolist(), dead_money=7)
        assert (payouts == expected).all()


@pytest.mark.parametrize(
    ("argument_index", "value", "message"),
    [
        (0, -3, "row 7 of hands holds -3"),
        (1, 60, "row 7.* 60"),
        (2, -1, "stake in row 7"),
        (2, 2**62, "stake in row 7"),
    ],
)
def test_invalid_item_of_a_small_batch_is_refused(argument_index, value, message):
    hands, boards, stakes = arrays = deal_tables("holdem", 3, seed=3)
    arrays[argument_index][7].flat[0] = value
    with pytest.raises(pe.PokerError, match=message):
        pe.settle_showdowns(hands, boards, stakes=stakes)


def test_no_tables_give_no_rows():
    hands, boards, stakes = deal_tables("holdem", 3, seed=1)
    assert pe.settle_showdowns(hands[:0], boards[:0], stakes=stakes[:0]).shape == (0, 3)


@pytest.mark.parametrize(
    ("hands", "boards", "stakes", "message"),
    [
        ([HANDS, ["AhQd", "AhQc", "JhJs"]], BOARD, [1, 1, 1], "row 1: duplicate card: Ah"),
        (HANDS, [BOARD, "AcKd8h"], [1, 1, 1], "row 1: .*board"),
        ([HANDS, [None] * 3], BOARD, [1, 1, 1], "row 1: "),
        ([HANDS, ["Ah", "AsQc", "JhJs"]], BOARD, [1, 1, 1], "row 1: seat 1 has 1 card"),
        (np.array([[[0, 1], [2, 99]]]), BOARD, [1, 1], "99"),
        (HANDS, BOARD, [1, 1], "same tables and seats"),
        ([HANDS] * 2, [BOARD] * 3, [1, 1, 1], "same tables and seats"),
        (HANDS, BOARD, [1, -1, 1], "stake in row 0"),
        (HANDS, BOARD, [1, 1, None], "stake in row 0 is blank"),
        (HANDS, BOARD, [1, 1.5, 1], "stake"),
        (HANDS, BOARD, [1, 10**18, 1], "stake"),
        (["AhQd"], BOARD, [1], "2 to 26 seats"),
    ],
)
def test_invalid_tables_are_refused(hands, boards, stakes, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.settle_showdowns(hands, boards, stakes=stakes)


@pytest.mark.parametrize("make_row", [list, lambda row: np.array(row, object)])
def test_large_stake_beside_a_float_is_exact(make_row):
    payouts = pe.settle_showdowns([HANDS[1:]], BOARD, stakes=make_row([10**16 + 1, 2.0]))
    assert payouts.tolist() == [[10**16 + 3, 0]]


@pytest.mark.parametrize(
    "stakes", [[1, 10**17 + 1], [1.0, 10**17 + 1], np.array([1, np.inf], np.float16), [2, 0.5]]
)
def test_invalid_stake_names_its_row(stakes):
    rows = (
        np.stack([np.ones_like(stakes), stakes]) if hasattr(stakes, "dtype") else [[1, 1], stakes]
    )
    with pytest.raises(pe.PokerError, match="the stake in row 1 must be an integer"):
        pe.settle_showdowns([HANDS[1:]], BOARD, stakes=rows)


@pytest.mark.parametrize(("stakes", "shape"), [(1, (0, 0)), ([], (0, 0)), ([1, 2], (0, 2))])
def test_empty_list_has_no_tables(stakes, shape):
    assert pe.settle_showdowns([], BOARD, stakes=stakes, dead_money=1).shape == shape


@pytest.mark.parametrize("shape", [(1, 0, 2), (1, 10**9, 0)])
def test_seat_count_is_validated_without_any_card(shape):
    with pytest.raises(pe.PokerError, match="2 to 26 seats"):
        pe.settle_showdowns(np.zeros(shape, int), BOARD, stakes=1)


def test_ragged_dead_money_is_rejected():
    with pytest.raises(pe.PokerError, match="must be one integer"):
        pe.settle_showdowns([HANDS], BOARD, stakes=1, dead_money=[[1], [1, 2]])
