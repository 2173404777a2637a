"""The fast path of `equity_batch` for a few rows, against the general reader."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.equities.batch import equity_batch as batch_module
from tests.helpers import make_random_hands, spy_on

STATS = ["equity", "win", "tie"]
HANDS = [["AhKh", "QsQd"], ["7c2d", "AsAd"]]


def solve_or_describe_error(*arguments, **options):
    try:
        return pe.equity_batch(*arguments, **options)
    except pe.PokerError as error:
        return str(error)


def compare_with_general_reader(*arguments, **options):
    """Assert that both paths give one result or error, and return whether the fast path ran."""
    with spy_on(batch_module, "_fill_output") as general_path:
        actual = solve_or_describe_error(*arguments, **options)
    with mock.patch.object(batch_module, "solve_small_batch", return_value=None):
        expected = solve_or_describe_error(*arguments, **options)
    if isinstance(expected, str):
        assert actual == expected
        return False
    np.testing.assert_array_equal(actual, expected, strict=True)
    return not general_path.called


@settings(max_examples=8)
@pytest.mark.parametrize("game_name", ["holdem", "short-deck", "omaha-hi-lo", "stud-hi-lo"])
@given(
    seed=st.integers(0, 2**32),
    row_count=st.sampled_from([1, 2, 10]),
    seat_count=st.integers(2, 4),
    board_count=st.sampled_from([0, 3, 4, 5]),
    dead_count=st.sampled_from([0, 2]),
    is_text=st.booleans(),
)
def test_known_hands_match_general_reader(
    game_name, seed, row_count, seat_count, board_count, dead_count, is_text
):
    game = pe.get_game(game_name)
    hole_count = seat_count * game.hand
    dead_start = hole_count + min(board_count, game.board)
    cards = make_random_hands(row_count, dead_start + dead_count, 52 - game.deck, seed=seed)
    hands, boards, dead = np.split(cards, [hole_count, dead_start], axis=1)
    hands = hands.reshape(row_count, seat_count, game.hand)
    if is_text:
        hands, boards, dead = map(pe.card_text, (hands, boards, dead))
    assert compare_with_general_reader(hands, boards, game, dead=dead, stats=STATS)


@pytest.mark.parametrize("hands", [["AhKh"], ["AhKh", "7c2d"], [["AhKh"]], np.array([[50, 46]])])
@pytest.mark.parametrize("options", [{"opponents": 1}, {"against": "QQ+:0.3,AKs,76s"}])
def test_unknown_opponent_matches_general_reader(hands, options):
    assert compare_with_general_reader(hands, "2h7h9c", **options)


@pytest.mark.parametrize("board", ["", "6h7h9c", "6h7h9cTs", "6h7h9cTsJd"])
@pytest.mark.parametrize(
    ("game", "hand", "against"),
    [
        ("holdem", "AhKh", "QQ"),
        ("holdem", "AhKh", "random"),
        ("short-deck", "AhKh", "QQ"),
        ("omaha-hi-lo", "AhKh2s3d", "random"),
    ],
)
def test_one_row_matches_equity_on_every_street(game, hand, against, board):
    if game == "omaha-hi-lo" and not board:
        board = "6h7h8h"  # A batch refuses to solve this exactly before the flop.
    expected = pe.equity([hand, against], board, game=game, method="exact").equity
    assert pe.equity_batch([hand], board, game, against=against)[0] == pytest.approx(expected)


@pytest.mark.parametrize("row_count", [1, 2])
@pytest.mark.parametrize(
    ("hands", "boards", "options"),
    [
        (HANDS, ["2h7h9c", "2h7h9cTs"], {}),
        (HANDS, ["2h7h9c", "2h7hAs"], {}),
        (HANDS, ["2h7h??", "2h7h??"], {}),
        (HANDS, ["2h", "7h"], {}),
        (HANDS, ["2h7h9c3c4c5c"] * 2, {}),
        (HANDS, ["2h7h9c"] * 2, {"dead": ["3c", "4c"]}),
        (HANDS, ["2h7h9c"] * 2, {"dead": "3c??"}),
        (HANDS, ["2h7h9c"] * 2, {"game": "short-deck"}),
        (HANDS, ["2h7h9cTsJk"] * 2, {"wild": "joker"}),
        (HANDS, ["2h7h9c"] * 2, {"game": "pineapple"}),
        (HANDS, ["2h7h9c"] * 2, {"opponents": 2}),
        (HANDS, ["2h7h9c"] * 2, {"against": "3c3d"}),
        ([["Ah,Kh", "QsQd"], ["AhKh", "QQ"]], ["2h7h9c"] * 2, {}),
        ([["AhKh"], ["7c2d", "AsAd"]], ["2h7h9c"] * 2, {}),
        ([[], []], ["2h7h9c"] * 2, {"opponents": 2}),
        (["AhKh", "QsQd"], ["2h7h9c"] * 2, {}),
        (["AhKh", ["QsQd"]], ["2h7h9c"] * 2, {"opponents": 1}),
        (["AhKh", "QsQd"], ["2h7h9c", "Kc7h3d"], {"against": "@top-pair"}),
        (["AhKh", "QsQd"], ["2h7h9c"] * 2, {"against": "AhAs,AhAd"}),
        (["QsQd", "AhKh"], ["2h7h9c"] * 2, {"against": "AhAs,AhAd"}),
        (np.array([[[0, 1], [2, -1]], [[0, 1], [2, 256]]]), ["2h7h9c"] * 2, {}),
    ],
)
def test_irregular_rows_match_general_reader(hands, boards, options, row_count):
    compare_with_general_reader(hands[:row_count], boards[:row_count], **options)
