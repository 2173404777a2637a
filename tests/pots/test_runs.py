"""Several boards for one deal."""

import numpy as np
import pytest

import pokereval as pe
from tests.games.deals import deal_hands, format_seats

HANDS = ["AhKh", "QsQd", None, "JcJd"]


@pytest.mark.parametrize("name", ["holdem", "omaha-hi-lo", "criss-cross"])
@pytest.mark.parametrize("shared_count", [0, 3, 4])
def test_each_run_takes_an_equal_part_of_every_pot(name, shared_count, rng):
    game = pe.get_game(name)
    stakes = [72, 216, 144]
    for _ in range(10):
        hands, board, stub = deal_hands(game, 3, rng)
        seats = format_seats(game, hands)
        shared_cards = board[:shared_count]
        run_outs = [stub[start : start + 5 - shared_count] for start in (0, 5, 10)]
        boards = [shared_cards + cards for cards in run_outs]
        single_runs = [pe.showdown(seats, cards, game, stakes=stakes) for cards in boards]
        result = pe.showdown(seats, runs=boards, game=game, stakes=stakes)
        assert result.payouts == tuple(np.mean([run.payouts for run in single_runs], axis=0))
        assert result.shares == pytest.approx(np.mean([run.shares for run in single_runs], axis=0))
        assert result.shown[0] == sum((run.shown[0] for run in single_runs), ())
        assert result == pe.showdown(seats, shared_cards, game, runs=run_outs, stakes=stakes)


def test_odd_chip_goes_to_first_run():
    result = pe.showdown(HANDS, "2h7h9c", runs=["3h4d", "2c2d"], stakes=[10, 10, 1, 10])
    assert result.payouts == (16, 15, 0, 0)
    assert "hand, run 2" in str(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": ["2h7h9c3h4d", "2h7h9c5c3h"]}, "3h is dealt twice, in runs 1 and 2"),
        ({"runs": ["2h7h9c3h4d", "8c6d9c5c5d"]}, "9c is dealt twice"),
        ({"runs": ["3h4d", "3h2d"], "board": "2h7h9c"}, "3h is dealt twice"),
        ({"runs": ["2h7h9c3h4d", "2h7h9c3h2d", "2h7h9c5s6s"]}, "3h is dealt twice"),
        ({"runs": ["2h7h9c3h4d"] * 2}, "the same cards"),
        ({"runs": ["2h7h9c3h4d", "8c6d3c5cAh"]}, "Ah"),
        ({"runs": ["3h4d", "5c"], "board": "2h7h9c"}, "run 2 lacks 1 card;"),
        ({"runs": ["2h7h8c3h4d"], "board": "2h7h9c"}, "does not start with the board"),
        ({"runs": []}, "at least one"),
        ({"runs": "2h7h9c3h4d"}, "must be a list"),
        ({"runs": ["2h"], "game": "badugi"}, "no board"),
    ],
)
def test_invalid_runs_are_rejected(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.showdown(HANDS, **options)


def test_double_board_game_and_two_runs_split_the_pot(run):
    boards = ["2h7h9c3h4d", "2c2d8s5s6c"]
    assert pe.showdown(HANDS, boards, "double-board-holdem").shares == (0.5, 0.5, 0, 0)
    assert "50.0%" in run(f"showdown AhKh QsQd --run {boards[0]} --run {boards[1]}")
