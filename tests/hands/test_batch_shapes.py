"""`evaluate_batch` with a column for each seat and with broadcasting, compared with `evaluate`."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.sampled_from(["holdem", "omaha", "stud", "criss-cross"]))
def test_seats_match_single_calls(seed, game):
    rng = np.random.default_rng(seed)
    deals = pe.deal(opponents=3, n=6, game=game, seed=rng)
    expected = np.array(
        [[pe.evaluate(hand, board, game=game) for hand in hands] for hands, board in zip(*deals)]
    )
    assert pe.evaluate_batch(deals, game=game).tolist() == expected.tolist()
    is_live = rng.random((6, 3)) < rng.random()
    hands = np.where(is_live[..., None], deals.hands.astype(int), -1)
    strengths = pe.evaluate_batch(hands, deals.boards, game=game)
    assert strengths.tolist() == (expected * is_live).tolist()


@pytest.mark.parametrize("has_absent_seat", [False, True])
def test_seats_span_chunks_and_errors_name_the_seat(has_absent_seat):
    hands, boards = pe.deal(opponents=9, n=4000, seed=1)
    assert (pe.evaluate_batch(hands, boards)[:, 4] == pe.evaluate_batch(hands[:, 4], boards)).all()
    if has_absent_seat:
        hands[3000, 0] = 255
    hands[3000, 4, 0] = boards[3000, 0]
    with pytest.raises(pe.PokerError, match="row 3000: seat 5: duplicate"):
        pe.evaluate_batch(hands, boards)


@pytest.mark.parametrize("shape", [(0, 2, 5), (3, 0, 5), (3, 2, 0)])
def test_empty_axes_are_accepted(shape):
    assert pe.evaluate_batch(np.zeros(shape, int)).tolist() == np.zeros(shape[:2]).tolist()


def test_one_hand_or_board_is_broadcast():
    hands, boards = pe.deal(["AhKh", "QsQd"], n=4, seed=1)
    expected = pe.evaluate_batch(hands, boards)
    for hand in ("AhKh", ["AhKh"], ["Ah", "Kh"], [50, 46], hands[0, 0], hands[:1, 0]):
        assert pe.evaluate_batch(hand, boards).tolist() == expected[:, 0].tolist()
    assert pe.evaluate_batch(hands[:1], boards).tolist() == expected.tolist()
    for board in (boards[:1], boards[0], pe.card_text(boards[:1])):
        assert pe.evaluate_batch(hands, board).tolist() == [expected[0].tolist()] * 4
    with pytest.raises(pe.PokerError, match="2 rows, but boards has 4"):
        pe.evaluate_batch(hands[:2], boards)


@pytest.mark.parametrize("game", ["short-deck", "razz", "omaha-hi-lo"])
def test_deals_keep_their_game(game):
    deals = pickle.loads(pickle.dumps(pe.deal(game=game, opponents=3, n=200, seed=1)))
    assert (pe.evaluate_batch(deals) == pe.evaluate_batch(*deals, game=game)).all()
    assert (pe.equity_batch(deals) == pe.equity_batch(*deals, game)).all()
    payouts = pe.settle_showdowns(deals._replace(hands=deals.hands.copy()), stakes=12)
    assert (payouts == pe.settle_showdowns(*deals, game, stakes=[12] * 3)).all()


@pytest.mark.parametrize("convert", [pe.card_text, np.ndarray.tolist, list])
@pytest.mark.parametrize("game", ["holdem", "omaha", "stud"])
def test_list_of_whole_hands_has_a_column_for_each_seat(game, convert):
    deals = pe.deal(game=game, opponents=2, n=5, seed=1)
    boards = deals.boards if deals.boards.size else None
    strengths = pe.evaluate_batch(
        convert(deals.hands), boards, game=None if game == "stud" else game
    )
    assert strengths.tolist() == pe.evaluate_batch(deals).tolist()


def test_list_of_parts_of_a_hand_is_one_hand():
    assert pe.evaluate_batch([["AsKs", "QsJsTs"]]).tolist() == [7462]
    assert pe.evaluate_batch([["AsKs", 43, 39, 35]]).tolist() == [7462]
