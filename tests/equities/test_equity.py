"""`equity` for known and random hands: exact values, sampling and input validation."""

import json
import pickle
import random
import statistics
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pokereval as pe
from tests.helpers import assert_matches, assert_near
from tests.reference import DECK, compute_brute_force_equity


@pytest.mark.parametrize(
    ("board", "hands", "dead", "equity"),
    [
        ("2c3d4h5sKd", ["AhQc", "6cJd", "KhKs"], "", [0, 1, 0]),
        ("2c3d4h5sKd", ["AhQc", "KhKs"], "", [1, 0]),
        ("JcJd5h5s2c", ["8c8d", "AhKd"], "", [1, 0]),
        ("KcKd9h9s7c", ["4c4d", "6h2d"], "", [0.5, 0.5]),
        ("6c6d6h6s9c", ["KcKd", "Ah2d"], "", [0, 1]),
        ("AsQs9s7s5s", ["3s2s", "KdKc"], "", [0.5, 0.5]),
        ("2h7h9c", ["AhKh", "QsQd"], "", [268 / 495, 227 / 495]),
        ("2h7h9c3s", ["AhKh", "QsQd"], "", [15 / 44, 29 / 44]),
        ("2h7h9c3s", ["AhKh", "QsQd"], "4h5h", [13 / 42, 29 / 42]),
        ("5c6d7h8s9c", ["AhAd", "2c2d", "KhQh"], "", [1 / 3] * 3),
    ],
)
def test_equity_matches_hand_computed_values(board, hands, dead, equity):
    assert pe.equity(hands, board, dead).equity == pytest.approx(equity, abs=1e-15)


def test_preflop_counts_match_known_values():
    result = pe.equity(["JsJh", "AdKd"])
    counts = [
        round(probability * result.deals)
        for probability in (result.win[0], result.tie[0], result.win[1])
    ]
    assert counts == [919_198, 6_488, 786_618]
    assert result.deals == 1_712_304
    assert "46.2145%" in str(pe.equity(["AhKh", "QsQc"]))


@pytest.mark.parametrize("board_count", range(6))
@pytest.mark.parametrize("suits", ["cdhs", "chs", "hs"])
def test_exact_equity_matches_brute_force(board_count, suits, rng):
    for seat_count in (2, 3, 5):
        live_cards = rng.sample(
            [card for card in DECK if card[1] in suits], 2 * seat_count + board_count + 11
        )
        hands = [live_cards[2 * i : 2 * i + 2] for i in range(seat_count)]
        board = live_cards[2 * seat_count :][:board_count]
        dead = [card for card in DECK if card not in live_cards]
        expected = compute_brute_force_equity(hands, board, dead)
        assert_matches(pe.equity(hands, board, dead), expected)
        assert_matches(pe.equity([*map("".join, hands)], "".join(board), "".join(dead)), expected)


@pytest.mark.parametrize("known_counts", [(2, 0), (1, 1), (0, 1), (2, 1, 1)])
def test_equity_with_unknown_cards_matches_brute_force(known_counts, rng):
    live_cards = rng.sample(DECK[:36], sum(known_counts) + 3 + 8)
    dead = [card for card in DECK if card not in live_cards]
    hands = [[live_cards.pop() for _ in range(count)] for count in known_counts]
    board = live_cards[:3]
    texts = ["".join(hand).ljust(4, "?") for hand in hands]
    expected = compute_brute_force_equity(hands, board, dead)
    assert_matches(pe.equity(texts, board, dead), expected)
    assert_near(pe.equity(texts, board, dead, method="monte-carlo", seed=1), expected[0])


def test_preflop_equity_matches_pokerfast(rng):
    pokerfast = pytest.importorskip("pokerfast.equity")
    for seat_count in [2, 3, 4, 5, 6] * 8:
        cards = rng.sample(DECK, 2 * seat_count + 2)
        hands = [cards[2 * i] + cards[2 * i + 1] for i in range(seat_count)]
        dead = "".join(cards[-2:])
        assert pe.equity(hands, dead=dead).equity == pytest.approx(
            pokerfast.equity(hands, dead=dead), abs=1e-9
        )


def test_equity_supports_23_seats():
    hands = [DECK[i] + DECK[i + 23] for i in range(23)]
    assert_matches(
        pe.equity(hands), compute_brute_force_equity([[hand[:2], hand[2:]] for hand in hands], [])
    )
    assert sum(pe.equity(["AsAh"], opponents=22, trials=5000, seed=1).equity) == pytest.approx(1)


@pytest.mark.parametrize(
    ("hands", "board", "options"),
    [
        (["AhKh", "QsQc"], "", {"trials": 3000}),
        (["AhKh", "random"], "", {"stderr": 0.002}),
        (["7h8h", "random", "random"], "2h9hTc3s", {"trials": 60_000}),
        (["AhKh", "Qs??", "7c7d"], "2h9hTc", {"trials": 150}),
    ],
)
def test_standard_error_is_calibrated(hands, board, options):
    expected = pe.equity(hands, board, method="exact").equity
    results = [
        pe.equity(hands, board, method="monte-carlo", seed=seed, **options) for seed in range(400)
    ]
    for seat in range(len(hands)):
        z_scores = [
            (result.equity[seat] - expected[seat]) / result.stderr[seat] for result in results
        ]
        assert abs(statistics.mean(z_scores)) < 0.2
        assert 0.85 < statistics.pstdev(z_scores) < 1.15


def test_sampling_stops_at_target_stderr_or_trial_count():
    result = pe.equity(["AsAh"], opponents=5, seed=1)
    assert 0.0004 < max(result.stderr) <= 0.0005
    for trials in (1, 7, 241, 100_001):
        assert pe.equity(["AsAh"], opponents=5, trials=trials).deals == trials


def test_standard_error_is_positive_when_sample_has_one_outcome():
    result = pe.equity(["AsAh", "7c2d"], "AdAc7h7s", method="monte-carlo", trials=1000)
    assert result.equity == (1, 0)
    assert min(result.stderr) > 0


def test_seeded_result_is_independent_of_threads_and_global_rng():
    initial_rng_states = random.getstate(), np.random.get_state()[1].tolist()

    def compute_result(threads):
        return pe.equity(["AhKh"], opponents=3, seed=7, stderr=3e-4, threads=threads).as_dict()

    with ThreadPoolExecutor(3) as pool:
        results = [compute_result(1), compute_result(2), *pool.map(compute_result, [1, 2, 5])]
    assert results == [compute_result(None)] * 5
    assert initial_rng_states == (random.getstate(), np.random.get_state()[1].tolist())
    first = pe.equity(["AhKh"], opponents=3)
    assert pe.equity(["AhKh"], opponents=3, seed=first.seed).equity == first.equity


def test_progress_rises_to_one():
    fractions = []
    pe.equity(["AhKh"], opponents=3, progress=fractions.append)
    assert len(fractions) > 3
    assert fractions[0] < 0.5 < fractions[-1] == 1


def test_result_serializes_to_pickle_json_and_html():
    result = pe.equity(["AhKh", "QsQd"], "2h7h9c")
    assert pickle.loads(pickle.dumps(result)).as_dict() == result.as_dict()
    assert json.loads(json.dumps(result.as_dict()))["deals"] == 990
    assert "<table>" in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"hands": ["AhKh", "AhQd"]}, "Ah appears twice, in seat 1 and in seat 2"),
        ({"board": "Ah2c3d"}, "Ah appears twice, in seat 1 and in the board"),
        ({"dead": "Qs"}, "Qs appears twice"),
        ({"board": "2c3c4c5c6c7c"}, "5 board cards, not 6"),
        ({"board": "2c3c4x"}, "unknown card '4x'"),
        ({"hands": ["AhKh"]}, "2 to 23 seats, not 1"),
        ({"hands": "AhKh"}, "must be a list"),
        ({"hands": ["AhKhQh", "2c"]}, "3 cards"),
        ({"opponents": 22}, "2 to 23 seats, not 24"),
        ({"opponents": -1}, "opponents"),
        ({"dead": DECK[:40] + DECK[44:46] + DECK[48:50]}, "deck runs out"),
        ({"method": "fast"}, "unknown method"),
        ({"method": np.array(["auto", "exact"])}, "method"),
        ({"device": np.array(["cpu", "cuda"])}, "device"),
        ({"method": "exact", "opponents": 4}, 'method="monte-carlo"'),
        ({"method": "exact", "trials": 5}, "mean nothing"),
        ({"trials": 5, "stderr": 0.1}, "not both"),
        ({"stderr": 0}, "stderr"),
        ({"stderr": float("nan")}, "stderr"),
        ({"trials": 1.5}, "trials"),
        ({"seed": "one"}, "seed"),
        ({"threads": 0}, "threads"),
        ({"game": "holdum"}, "did you mean 'holdem'"),
    ],
)
def test_equity_raises_when_input_is_invalid(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(**{"hands": ["AhKh", "QsQd"]} | arguments)


def test_auto_samples_a_multiway_draw_that_has_many_distinct_scores():
    hands = ["8dQdAs", "Jd2h6s2s", "7sQc2dJh", "Td7d3h7c", "Js5cAdKh"]
    assert not pe.equity(hands, game="five-card-draw").exact
    assert pe.equity(hands[:4], game="five-card-draw").exact
