"""`OmahaVsRandom`, compared with the enumeration of every opposing hand."""

import pickle
from functools import partial
from math import comb
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.deals.decisions import read_request
from pokereval.equities.exact.enumeration import HandProduct
from pokereval.equities.exact.omaha_vs_random import OmahaVsRandom
from pokereval.equities.methods import Method, select_exact_job, select_row_job
from pokereval.execution.runner import Runner
from pokereval.kernels.sinks import build_equity_sink
from tests.helpers import assert_matches, make_random_hands, spy_on
from tests.reference import DECK, compute_brute_force_equity, split_cards
from tests.reference_scorer import compute_shares

GAMES = [
    "omaha",
    "omaha5",
    "omaha6",
    "omaha-hi-lo",
    "omaha5-hi-lo",
    "omaha6-hi-lo",
    "short-deck-omaha",
]


def assert_matches_hand_product(game, hands, board, dead=""):
    """Assert that every sum of the accumulator equals that of `HandProduct`."""
    request = read_request(pe.get_game(game), hands, board, dead)
    sink = build_equity_sink(request.game)
    assert OmahaVsRandom.supports_request(request)
    actual = OmahaVsRandom(request, sink).run(Runner(1))
    expected = HandProduct(request, sink).run(Runner(1))
    assert actual.deal_count == expected.deal_count
    assert actual.values == pytest.approx(expected.values, rel=1e-12)


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.sampled_from(GAMES), st.integers(0, 5), st.booleans())
def test_random_deals_match_hand_product(rng, game_name, board_size, is_reversed):
    game = pe.get_game(game_name)
    deck = [card for index, card in enumerate(DECK) if game.deck_mask >> index & 1]
    # Sorting by a noisy rank or suit makes ties, paired boards and flushes frequent.
    rank_bias, suit_bias = rng.choice([(0, 0), (0.3, 0), (0, 0.7)])
    deck.sort(
        key=lambda card: (
            rng.random() + rank_bias * (DECK.index(card) // 4) + suit_bias * (DECK.index(card) % 4)
        )
    )
    live_count = game.hand + board_size + (14 if board_size > 2 else 12)
    live_cards = rng.sample(deck[:live_count], live_count)
    hands = ["".join(live_cards[: game.hand]), "random"]
    board = "".join(live_cards[game.hand :][:board_size])
    dead = "".join(deck[live_count:])
    assert_matches_hand_product(game_name, hands[::-1] if is_reversed else hands, board, dead)


@pytest.mark.parametrize(
    ("game", "hand", "board"),
    [
        ("omaha", "AsAhKh2c", "2h7h9hTs3d"),
        ("omaha", "2c2d2h3s", "AcAdAhAsKs"),
        ("omaha-hi-lo", "As2h5d9d", "3d4d8cKd"),
        pytest.param("omaha", "AsAhKh2c", "2h7h9c", marks=pytest.mark.slow),
        pytest.param("omaha5-hi-lo", "As3h5d9dKc", "2d4d8cKd7s", marks=pytest.mark.slow),
    ],
)
def test_full_deck_matches_hand_product(game, hand, board):
    assert_matches_hand_product(game, [hand, "random"], board)


def test_equity_matches_reference_evaluator():
    hand = split_cards("AhKh9s8s")
    board = split_cards("Qh7hTs6d")
    unseen_cards = split_cards("JhJs9h8d2hAsKs")
    dead = [card for card in DECK if card not in hand + board + unseen_cards]
    game = pe.get_game("omaha")
    request = read_request(game, ["random", "".join(hand)], "".join(board), "".join(dead))
    accumulator = OmahaVsRandom(request, build_equity_sink(game)).run(Runner(1))
    expected = compute_brute_force_equity([[], hand], board, dead, partial(compute_shares, game), 4)
    assert_matches(pe.Equity(request, accumulator), expected)


@pytest.mark.parametrize("game_name", ["omaha", "omaha5-hi-lo", "omaha6"])
@pytest.mark.parametrize("board_size", [3, 4, 5])
def test_batch_rows_match_equity(game_name, board_size):
    hand_size = pe.get_game(game_name).hand
    cards = make_random_hands(4, 2 + hand_size + board_size)
    dead, hands, boards = np.hsplit(cards, [2, 2 + hand_size])
    reversed_hands = [["??" * hand_size, pe.card_text(hand)] for hand in hands]
    stats = ["equity", "win", "tie"]
    with spy_on(OmahaVsRandom, "accumulate_rows") as calls:
        actual = pe.equity_batch(hands, boards, game_name, dead=dead, opponents=1, stats=stats)
        reversed_actual = pe.equity_batch(reversed_hands, boards, game_name, dead=dead, stats=stats)
    assert calls.call_count >= 2
    assert reversed_actual[..., ::-1] == pytest.approx(actual)
    for row, (hand, board, dead_cards) in enumerate(zip(hands, boards, dead)):
        expected = pe.equity([hand], board, dead_cards, game_name, opponents=1)
        assert expected.exact
        assert actual[:, row] == pytest.approx(np.array([getattr(expected, s) for s in stats]))


@pytest.mark.parametrize("game", ["omaha", "omaha-hi-lo"])
def test_stakes_and_outcomes_match_range_sweep(game):
    def compute_result():
        hands = ["random", None, "As2h5d9d"]
        result = pe.equity(hands, "3d4d8cKdKs", game=game, stakes=[70, 10, 40])
        return result.payouts, dict(result.outcomes)

    with spy_on(OmahaVsRandom, "run") as calls:
        payouts, outcomes = compute_result()
    assert calls.called
    with mock.patch.object(OmahaVsRandom, "supports_request", return_value=False):
        expected_payouts, expected_outcomes = compute_result()
    assert payouts == pytest.approx(expected_payouts)
    assert outcomes == pytest.approx(expected_outcomes)


def test_chunks_of_pickled_job_cover_every_deal():
    request = read_request(pe.get_game("courchevel"), ["AsAhKh2c7d", "random"], "9h", "")
    job = pickle.loads(pickle.dumps(select_exact_job(request)[0]))
    assert len(list(job.generate_chunks())) > 1
    assert job.run(Runner(2)).deal_count == comb(46, 4) * comb(42, 5)


def test_by_combo_of_random_seat_uses_range_sweep():
    result = pe.equity(["AsAhKh2c", "random"], "2h7h9cTs3d", game="omaha")
    columns = result.by_combo(1).to_columns()
    assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(result.equity[0])


@pytest.mark.parametrize(
    ("hands", "board", "trials", "expected"),
    [
        (["AsAhKh2c", "random"], "2h7h9c", 1000, "RowSampler"),
        (["AsAhKh2c", "random"], "2h7h9cTs3d", 1000, "OmahaVsRandom"),
        (["AsAhKh2c", "random"], "", None, "NoneType"),
        (["AsAhKh2c", "Kd??????"], "2h7h9c", None, "NoneType"),
        (["AsAhKh2c", "KK"], "2h7h9c", None, "NoneType"),
        (["AsAhKh2c", "random", "random"], "2h7h9c", None, "NoneType"),
    ],
)
def test_select_row_job_returns_expected_method(hands, board, trials, expected):
    request = read_request(pe.get_game("omaha"), hands, board, "")
    assert type(select_row_job(request, Method(trials=trials, seed=1))).__name__ == expected
