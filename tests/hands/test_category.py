"""The category of a strength."""

import pytest

import pokereval as pe
from pokereval.games.hand_names import get_category_spans
from pokereval.games.rankings import RANKINGS
from tests.helpers import make_random_hands


@pytest.mark.parametrize("ranking", ["high", "ace-to-five", "deuce-to-seven", "badugi"])
def test_category_matches_best_hand(ranking):
    hands = make_random_hands(500, 4 if ranking == "badugi" else 7)
    strengths = pe.evaluate_batch(hands, ranking=ranking)
    expected = [pe.best_hand(hand, ranking=ranking).category for hand in hands]
    assert pe.category(strengths, ranking).tolist() == expected
    assert [pe.category(strength, ranking) for strength in strengths] == expected
    if ranking == "high":
        assert list(map(pe.category, strengths.tolist())) == expected


@pytest.mark.parametrize("strength", [-1, 7476, 10**30, 1.5, "flush", None, [1, 7476], [1.5]])
def test_category_raises_when_strength_is_invalid(strength):
    assert pe.category(7462) == "straight flush"
    with pytest.raises(pe.PokerError, match="strength"):
        pe.category(strength)


@pytest.mark.parametrize("name", RANKINGS)
def test_category_spans_match_each_strength(name):
    for ranking in (RANKINGS[name], RANKINGS[name].with_short_hands):
        spans = get_category_spans(ranking)
        strengths = range(0 if ranking.has_qualifier else 1, ranking.max_strength + 1)
        assert sorted(strength for span in spans.values() for strength in span) == list(strengths)
        for span_name, span in spans.items():
            assert all(span_name.endswith(ranking.get_category(strength)) for strength in span)


def test_categories_of_low_with_killed_cards_sum_to_one():
    game = pe.get_game("good-bad-ugly").replace(pot=["ace-to-five"])
    odds = pe.hand_odds(game=game, method="monte-carlo", trials=5000, seed=1)
    assert sum(map(float, odds.categories.values())) == pytest.approx(1)
    assert float(odds["eight low"]) > 0.01
