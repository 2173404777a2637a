"""Set operations and scaling, on both the dense form and the tree form of a range."""

import operator
import pickle
from itertools import combinations_with_replacement, islice
from unittest.mock import Mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.ranges import grid

GAMES = ["holdem", "short-deck", "omaha", "omaha5"]


@pytest.mark.parametrize("game", GAMES)
def test_empty_range_supports_operations_but_not_equity(game):
    aces = pe.Range("AA", game)
    empty = aces - aces
    assert len(empty) == 0
    assert list(empty) == []
    assert not empty
    assert empty | aces == aces
    assert pickle.loads(pickle.dumps(empty)) == empty
    assert pe.Range(str(empty), game) == empty
    with pytest.raises(pe.PokerError, match=r"no hand|empty"):
        pe.equity([empty, "KK"], game=game)


@pytest.mark.parametrize(
    "game", ["holdem", "omaha", pytest.param("omaha5", marks=pytest.mark.slow)]
)
def test_chain_of_subtractions_equals_one_subtraction(game):
    terms = list(map("".join, islice(combinations_with_replacement("AKQJT9876", 2), 40)))
    hands = pe.Range("*", game)
    for term in terms:
        hands -= term
    assert hands == pe.Range("*", game) - ",".join(terms)
    assert 0 < len(hands) < len(pe.Range("*", game))
    assert pe.Range(str(hands), game) == pickle.loads(pickle.dumps(hands)) == hands


def test_weights_are_formatted_only_when_printed(monkeypatch, rng):
    format_weights = Mock(wraps=grid.format_weights)
    monkeypatch.setattr(grid, "format_weights", format_weights)
    hands = pe.Range([rng.random() for _ in range(1326)]) - "AA"
    result = pe.equity(["AhKh", hands], "2h7h9c")
    assert result.equity[0] > 0.5
    assert not format_weights.called
    assert str(result)
    assert format_weights.called


@pytest.mark.parametrize("game", GAMES)
def test_difference_subtracts_weights(game):
    jacks = pe.Range("JJ", game)
    assert jacks - "JJ@25" == pe.Range("JJ@75", game)
    assert jacks - "JJ@70" == pe.Range("JJ@30", game)
    assert not jacks - "JJ@70" - "JJ@30"
    assert not jacks * 0.25 - "JJ@50"
    assert not pe.Range("(JJ)!(JJ@25)", game)
    assert "JJ" in jacks * 0.25


@pytest.mark.parametrize("game", GAMES)
def test_multiplication_scales_weights(game):
    jacks = pe.Range("JJ", game)
    assert jacks * 0.5 == 0.5 * jacks == np.float64(0.5) * jacks == pe.Range("JJ@50", game)
    assert jacks * 3 == pe.Range("JJ@300%", game)
    assert len(jacks * 0) == len(jacks * -0.0) == 0


@pytest.mark.parametrize("factor", [-1, float("nan"), float("inf"), "0.5", None, 1e12])
def test_invalid_factor_raises(factor):
    with pytest.raises(pe.PokerError, match="factor"):
        pe.Range("JJ@200%") * factor


@pytest.mark.parametrize("game", GAMES)
def test_unweighted_operand_selects_hands_with_weights_above_one(game):
    hands = pe.Range({"AAK" if "omaha" in game else "AK": 30}, game)
    assert hands & "*" == pe.Range("*", game) & hands == hands
    assert hands.without("As").form.total == 30 * len(hands.without("As"))
    assert not hands - "AK"


@pytest.mark.parametrize("game", ["holdem", "omaha", "omaha5"])
def test_random_operations_round_trip(game, rng):
    texts = ["AA", "KK@30", "QQ+@75", "AK@150,JJ", "22"]
    for _ in range(8):
        hands = pe.Range(rng.choice(texts), game)
        for _ in range(4):
            operand = pe.Range(rng.choice(texts), game) * rng.choice([1, 0.1, 1 / 3, 7 / 3])
            operation = rng.choice([operator.or_, operator.and_, operator.sub, operator.sub])
            hands = operation(*rng.sample([hands, operand], 2))
        assert pe.Range(str(hands), game) == hands
        assert pickle.loads(pickle.dumps(hands)) == hands


def test_scaled_range_converts_to_another_game():
    hands = pe.Range("15%") * 0.5 - "AA:0.25"
    assert pe.Range(hands, "short-deck") == pe.Range("15%", "short-deck") * 0.5 - "AA:0.25"


@pytest.mark.parametrize(
    ("game", "board", "method"),
    [
        ("holdem", "", "exact"),
        ("holdem", "9c5d2s", "exact"),
        ("holdem", "9c5d2s", "monte-carlo"),
        ("omaha5", "9c5d2s", "monte-carlo"),
    ],
)
def test_equity_is_independent_of_the_scale_of_weights(game, board, method):
    hands = pe.Range("AA,KQ@25,55@50", game)
    expected, actual = (
        pe.equity([seat, "JT"], board, game=game, method=method, seed=1).equity
        for seat in (hands, hands * 64)
    )
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize(
    ("game", "left", "right"), [("razz", "As", "2d"), ("omaha", "KK ss", "AA ds")]
)
def test_text_of_each_operation_round_trips(game, left, right):
    for operation in (operator.or_, operator.and_, operator.sub):
        hands = operation(pe.Range(left, game), pe.Range(right, game))
        assert pe.Range(str(hands), game) == hands
