"""Boards written by position and by street."""

from collections import Counter
from itertools import accumulate, permutations

import numpy as np
import pandas as pd
import pytest

import pokereval as pe
from pokereval.games.board import format_board, read_board
from tests import reference_scorer
from tests.games.deals import choose_rows, deal_hands, format_seats
from tests.reference import DECK

LAYOUTS = [game for game in pe.list_games() if game.is_layout and not game.distinct_board]
TWO_BOARDS = {"hands": ["AsAhKdQh", "9c8c7d6d"], "game": "oma-high-high", "method": "exact"}


@pytest.mark.parametrize(
    ("names", "expected_streets"),
    [
        ("holdem omaha bonus-holdem double-trouble", "1-2-3 4 5"),
        ("criss-cross spoilers", "1 2 3 4 5"),
        ("doogie flop", "1 2 3 4"),
        ("cincinnati", "1-2 3 4 5"),
        ("courchevel courchevel-hi-lo", "1 2-3 4 5"),
        ("carousel", "1-2 3-4 6-7 5-8-9"),
        ("wagon-wheel", "1-5 3-7 4-8 2-6 9"),
        ("double-cross good-bad-ugly good-bad-ugly-kill-board", "1-6 2-7 3-8 4-9 5-10"),
        ("infinite-justice", "1-6 2-7 3-8 4-9 5-10"),
        ("elevator", "1-5 2-6 3-7 4-8 9"),
        ("eye-beam", "1-4-7 2-5 3-6"),
        ("new-york-ny", "1-3-7-9 2-4-6-8 5"),
        ("omaha-ha oma-high-high", "1-2-3-6-7-8 4-9 5-10"),
        ("pick-your-poison", "1-4 2-3-5-6"),
        ("three-rows", "1-4-7 2-5-8 3-6-9"),
        ("serpentine", "1-3-9-11 4-5-7-8 2-6-10"),
        ("tic-tac-toe", "1-2-4 6-8-9 3-7 5"),
        ("big-flop", "1-2 3-4 5-6 7-8 9-10"),
    ],
)
def test_street_positions_of_each_game(names, expected_streets):
    for name in names.split():
        streets = pe.get_game(name).street_positions
        actual = ["-".join(str(position + 1) for position in street) for street in streets]
        assert actual == expected_streets.split()


TWO_FLOPS_FORMS = [
    ["Ks9h4h", "2c5dTc"],
    "Ks9h4h 2c5dTc",
    "Ks9h4h???? 2c5dTc",
    [["Ks", "9h", "4h"], ["2c", "5d", "Tc"]],
    ["Ks", "9h", "4h", "??", "??", "2c", "5d", "Tc", "??", "??"],
]


@pytest.mark.parametrize("board", TWO_FLOPS_FORMS)
def test_every_form_of_two_flops_parses_to_the_same_positions(board):
    game = pe.get_game("oma-high-high")
    assert format_board(game, read_board(game, board)) == "Ks9h4h????2c5dTc????"


@pytest.mark.slow
@pytest.mark.parametrize("board", TWO_FLOPS_FORMS)
def test_every_form_of_two_flops_is_the_same_board(board):
    result = pe.equity(board=board, **TWO_BOARDS)
    assert result.equity[0] == pytest.approx(0.61664, abs=5e-6)
    assert result.as_dict()["board"] == "Ks9h4h????2c5dTc????"
    batch = pe.equity_batch([TWO_BOARDS["hands"]], [board], "oma-high-high")
    assert batch[0] == pytest.approx(result.equity)


@pytest.mark.parametrize("board", ["4c Ah", "4c ?? ?? ?? ?? Ah", ["4c", "Ah"]])
def test_first_street_reaches_its_kill_position(board):
    result = pe.equity(["AsAdAc2d3d", "KsKd9h8h7c"], board, game="good-bad-ugly", seed=1)
    assert result.equity[0] == pytest.approx(0.186, abs=0.003)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("Ks9h4h2d 2c5dTc3d", "<1> <2> <3> <4> \\?\\? <6> <7> <8> <9> \\?\\?"),
        ("Ks9h4h", "by position"),
        ("Ks9h4h/2c5dTc", "streets or rows"),
        (["Ks9h4h"], "rows of 5 and 5"),
        (["Ks9h4h2c5dTc", "2d3d"], "rows of 5 and 5"),
    ],
)
def test_ambiguous_layout_is_rejected(board, message):
    calls = [
        lambda: pe.equity(board=board, **TWO_BOARDS),
        lambda: pe.equity_batch([TWO_BOARDS["hands"]], [board], "oma-high-high"),
        lambda: pe.evaluate_batch(["AsAhKdQh"], [board], game="oma-high-high"),
        lambda: pe.nuts(board, game="oma-high-high"),
    ]
    for function in (pe.hand_odds, pe.outs, pe.best_hand, pe.evaluate):
        calls.append(lambda function=function: function("AsAhKdQh", board, game="oma-high-high"))
    for call in calls:
        with pytest.raises(pe.PokerError, match=message):
            call()


def test_house_layout_needs_explicit_streets(tmp_path):
    game = pe.Game(hand=4, board=10, use="2: 1..5, 6..10")
    with pytest.raises(pe.PokerError, match="give the game its streets"):
        pe.equity(TWO_BOARDS["hands"], "Ks9h4h 2c5dTc", game=game)
    path = tmp_path / "house.toml"
    path.write_text(
        'hand = 4\nboard = 10\nuse = "2: 1..5, 6..10"\nstreets = "1-2-3-6-7-8, 4-9, 5-10"'
    )
    by_streets = pe.equity(TWO_BOARDS["hands"], "Ks9h4h 2c5dTc", game=path, seed=1)
    by_rows = pe.equity(TWO_BOARDS["hands"], ["Ks9h4h", "2c5dTc"], game=game, seed=1)
    assert by_streets.equity == by_rows.equity
    with pytest.raises(pe.PokerError, match="every position once, and the board has 10 positions"):
        game.replace(streets="1-2-3, 3..10")
    assert pe.get_game("cincinnati").replace(board=6).street_positions[0] == (0, 1, 2)


def turn_cards(game, board, card_count):
    """Return `board` with only the first `card_count` cards face up."""
    face_up = game.turn_order[:card_count]
    return [card if position in face_up else "??" for position, card in enumerate(board)]


def list_rearranged_boards(board, positions):
    """Return every board that results from permuting the cards at `positions`."""
    boards = []
    for cards in permutations(board[position] for position in positions):
        moved_cards = dict(zip(positions, cards))
        boards.append([moved_cards.get(position, card) for position, card in enumerate(board)])
    return boards


@pytest.mark.parametrize("game", LAYOUTS, ids=lambda game: game.name)
def test_equity_on_every_street_matches_reference(game, rng):
    """All cards but those of the board are dead, so that every deal can be listed."""
    hands, board, stub = deal_hands(game, 2, rng)
    seats = format_seats(game, hands)
    rows = choose_rows(game, 2)
    for card_count in accumulate(map(len, game.street_positions[:-1])):
        pending = game.turn_order[card_count:]
        options = {"rows": rows, "seed": 1}
        if len(pending) > 5:
            options["trials"] = 2000
        result = pe.equity(seats, turn_cards(game, board, card_count), stub, game, **options)
        by_next_card = result.by_next_card()
        assert set(by_next_card) == {board[position] for position in pending}
        next_board = turn_cards(game, board, card_count + 1)
        assert by_next_card[board[pending[0]]] == pe.equity(
            seats, next_board, stub, game, **options
        )
        if len(pending) <= 4:
            shares = [
                reference_scorer.compute_shares(game, hands, full_board, rows=rows)[0]
                for full_board in list_rearranged_boards(board, pending)
            ]
            assert result.equity[0] == pytest.approx(float(sum(shares) / len(shares)))


@pytest.mark.parametrize(
    "game",
    [game for game in LAYOUTS if not (game.kill or game.choose_group)],
    ids=lambda game: game.name,
)
def test_odds_and_outs_on_every_street_match_enumeration(game, rng):
    (hand,), board, stub = deal_hands(game, 1, rng)
    for card_count in accumulate(map(len, game.street_positions[:-1])):
        partial_board = turn_cards(game, board, card_count)
        pending = game.turn_order[card_count:]
        outs = pe.outs(hand, partial_board, game=game)
        assert set(outs.chances) == {f"board card {pending[0] + 1}"}
        boards = list_rearranged_boards(board, pending)
        strengths = pe.evaluate_batch([hand] * len(boards), boards, game=game).tolist()
        odds = pe.hand_odds(hand, partial_board, stub, game, method="exact")
        for strength, board_count in Counter(strengths).items():
            probability = odds.between(strength, strength).probability
            assert probability == pytest.approx(board_count / len(boards))


def test_odds_by_turn_on_two_boards_match_one_board():
    odds = pe.hand_odds("AsAhKdQh", ["Ks9h4h", "2c5dTc"], game="oma-high-high", street="turn")
    one_board_odds = pe.hand_odds("AsAhKdQh", "Ks9h4h", "2c5dTc", game="omaha", street="turn")
    assert odds["flush"].probability == one_board_odds["flush"].probability == 9 / 42
    assert odds.total == 42 * 41


def test_odds_name_their_part():
    position = {"cards": "AsAdKsKd", "board": "Ah7d2c3s4s ThJhQh9d", "game": "oma-high-high"}
    odds = pe.hand_odds(**position)
    for text in (str(odds), odds.as_dict()["part"], str(pe.outs(**position))):
        assert "for part 1 only, high (use 2: 1..5)" in text
    assert "part 1" in str(pe.nuts(position["board"], game="oma-high-high"))


def test_outs_are_counted_before_any_group_is_complete():
    assert (
        len(pe.outs("AsKsQd7c2h", "Js9d3c4hTs8d5c6h", game="elevator", at_least="straight")) == 21
    )


def test_gaps_in_an_array_are_face_down():
    rows = np.array([[DECK.index(card) for card in ("Ks", "9h", "4h", "2c", "5d", "Tc")]] * 2)
    boards = np.full((2, 10), -1)
    boards[0, [0, 1, 2, 5, 6, 7]] = boards[1, :6] = rows[0]
    shares = pe.equity_batch([TWO_BOARDS["hands"]] * 2, boards, "oma-high-high")
    assert shares[:, 0] == pytest.approx([0.61664] * 2, abs=5e-6)
    strength = pe.evaluate("5s5hKdQh", "2c5dTc", game="omaha")
    assert pe.evaluate_batch(["5s5hKdQh"] * 2, boards, game="omaha-ha").tolist() == [strength] * 2


@pytest.mark.parametrize("board", ["2h7h9c/3s", "2h 7h 9c / 3s /", "2h7h9c3s??", "2h??7h9c3s"])
def test_every_form_of_holdem_board_is_the_same(board):
    assert pe.equity(["AhKh", "QsQd"], board).equity[0] == 15 / 44
    assert pe.equity_batch([["AhKh", "QsQd"]], [board])[0, 0] == 15 / 44
    assert pe.evaluate("AhKh", board) == pe.evaluate_batch(["AhKh"], board)[0]
    assert pe.hand_odds("AhKh", board)["flush"] == pe.Chance(9, 46)


@pytest.mark.parametrize("board", ["2h7h/9c", "2h7h9c//3s", "/2h7h9c"])
def test_slash_inside_street_is_rejected(board):
    with pytest.raises(pe.PokerError, match="3/1/1"):
        pe.equity(["AhKh", "QsQd"], board)


def test_blank_pandas_cells_are_empty_boards():
    frame = pd.DataFrame({"board": ["2h7h9c", np.nan], "dead": [np.nan, np.nan]})
    expected = [pe.equity(["AhKh", "QsQd"], board).equity for board in ("2h7h9c", "")]
    for deals in (frame, frame.astype("string")):
        shares = pe.equity_batch([["AhKh", "QsQd"]] * 2, deals["board"], dead=deals["dead"])
        assert shares == pytest.approx(np.array(expected))
        assert (
            pe.equity(["AhKh", "QsQd"], deals["board"][1], deals["dead"][1]).equity == expected[1]
        )
