"""`compute_hand_potential` against an enumeration of the opponent's hands and the runouts."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import pokereval as pe
from tests.helpers import make_random_hands

FLOP = "3h4cJh"


def enumerate_potential(hand, board, weights, game):
    """Return the three values by the algorithm of Billings and others."""
    unseen = sorted(set(range(52 - pe.get_game(game).deck, 52)) - {*hand, *board})
    is_live = np.isin(pe.COMBOS, unseen).all(axis=1) & (weights > 0)
    opponents = pe.COMBOS[is_live]
    if not len(opponents):
        return [np.nan] * 3
    runouts = np.array(list(combinations(unseen, 5 - len(board))), np.uint8)
    is_blocked = (opponents[:, None, :, None] == runouts[None, :, None, :]).any(axis=(2, 3))
    opponent_indices, runout_indices = np.nonzero(~is_blocked)
    boards = np.hstack([np.tile(board, (len(runout_indices), 1)), runouts[runout_indices]])

    def compare_hands(boards):
        hero_strengths = pe.evaluate_batch(np.tile(hand, (len(boards), 1)), boards, game=game)
        strengths = pe.evaluate_batch(opponents[opponent_indices], boards, game=game)
        return 1 + np.sign(strengths.astype(int) - hero_strengths)

    counts = np.zeros((3, 3))
    outcomes = compare_hands(boards[:, : len(board)]), compare_hands(boards)
    np.add.at(counts, outcomes, weights[is_live][opponent_indices])
    ahead, tied, behind = counts.sum(axis=1)
    return [
        (ahead + tied / 2) / counts.sum(),
        (counts[2, 0] + counts[2, 1] / 2 + counts[1, 0] / 2) / (behind + tied / 2 or 1),
        (counts[0, 2] + counts[1, 2] / 2 + counts[0, 1] / 2) / (ahead + tied / 2 or 1),
    ]


@settings(max_examples=60)
@given(
    game=st.sampled_from(["holdem", "short-deck"]),
    offsets=st.lists(st.integers(0, 51), min_size=5, max_size=7, unique_by=lambda card: card % 36),
    density=st.sampled_from([0.002, 0.03, 0.1]),
)
@example(game="holdem", offsets=[48, 45, 0, 12, 20], density=0.1)
@example(game="holdem", offsets=[1, 45, 0, 12, 20, 28], density=1)
@example(game="short-deck", offsets=[32, 28, 0, 4, 8, 9], density=1)
def test_values_match_enumeration(game, offsets, density):
    deck_size = pe.get_game(game).deck
    cards = [52 - deck_size + offset % deck_size for offset in offsets]
    rng = np.random.default_rng(offsets)
    weights = rng.random(1326) * (rng.random(1326) < density)
    [values] = pe.compute_hand_potential(cards[:2], cards[2:], weights, game)
    expected = enumerate_potential(cards[:2], cards[2:], weights, game)
    np.testing.assert_allclose(values, expected, atol=1e-12)


def test_published_example_is_reproduced():
    assert pe.compute_hand_potential("AdQc", FLOP).round(3).tolist() == [[0.585, 0.208, 0.274]]


def test_mixed_streets_agree_with_equity_on_threads_and_executor():
    hands, boards = np.hsplit(make_random_hands(600, 7).astype(np.int8), [2])
    boards[::3, 3:] = boards[1::3, 4:] = -1
    values = pe.compute_hand_potential(hands, boards, threads=2)
    strength, positive, negative = values.T
    expected = pe.equity_batch(hands, boards, opponents=1).reshape(600, -1)[:, 0]
    np.testing.assert_allclose(strength * (1 - negative) + (1 - strength) * positive, expected)
    out = np.empty((600, 3), np.float32)
    fractions = []
    with ThreadPoolExecutor(2) as executor:
        options = {"out": out, "executor": executor, "progress": fractions.append}
        assert pe.compute_hand_potential(hands, boards, **options) is out
    assert np.array_equal(out, values.astype(np.float32))
    assert fractions[-1] == 1


@pytest.mark.parametrize("hands", ["AdQc", ["AdQc"], ["AdQc", "5h6h"]])
@pytest.mark.parametrize("boards", [FLOP, [FLOP, FLOP + "9s"]])
@pytest.mark.parametrize("against", ["20%", ["20%", "22+"]])
def test_arguments_broadcast(hands, boards, against):
    states = zip(*np.broadcast_arrays(*np.atleast_1d(hands, boards, against)))
    expected = [pe.compute_hand_potential(*map(str, state))[0] for state in states]
    assert np.array_equal(pe.compute_hand_potential(hands, boards, against), expected)


def test_each_row_has_its_own_weights_of_any_scale():
    weights = np.random.default_rng(0).random((250, 1326))
    expected = [pe.compute_hand_potential("AdQc", FLOP + "9s", row)[0] for row in weights[::83]]
    values = pe.compute_hand_potential("AdQc", FLOP + "9s", weights * 1e308)
    np.testing.assert_allclose(values[::83], expected)


def test_empty_denominators_and_batches():
    values = pe.compute_hand_potential("AhKh", "QhJhTh", ["random", "AhAs"])
    np.testing.assert_array_equal(values, [[1, 0, 0], [np.nan] * 3])
    assert pe.compute_hand_potential([], FLOP).shape == (0, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["AdQc", [FLOP, ""]], "row 1: the board has 0 cards"),
        (["AdQc", FLOP + "2c2d2h"], "row 0: .*6"),
        ([["AdQc", "AdJh"], FLOP], "row 1: duplicate card: Jh"),
        ([["AdQc", "AdAd"], FLOP], "row 1: duplicate card: Ad"),
        ([["AdQc", "Ad"], FLOP], "row 1: the hand must be two known cards"),
        (["AdQcKs", FLOP], "row 0: the hand must be two known cards"),
        (["Ad??", FLOP], "row 0: "),
        ([np.array([[0, 200]], np.uint8), FLOP], "row 0: "),
        ([np.array([[0, 52]]), FLOP], "row 0: "),
        (["Ad2c", "6h7c8d", "random", "short-deck"], "row 0: .*2c"),
        ([["AdQc"] * 2, [FLOP] * 3], "hands has 2 rows, boards has 3"),
        (["AdQc", FLOP, -np.ones(1326)], "row 0 of against has the weight -1"),
        (["AdQc", FLOP, "random", "omaha"], "is for hold'em and short deck"),
    ],
)
def test_invalid_input_is_rejected(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.compute_hand_potential(*arguments)
