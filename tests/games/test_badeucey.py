"""Badeucey and its ace-high badugi on every path, against the reference evaluator."""

from collections import Counter
from itertools import combinations

import pytest

import pokereval as pe
from tests import reference_scorer
from tests.helpers import assert_matches, assert_near, assert_same_order
from tests.reference import DECK, compute_brute_force_equity, evaluate_best, split_cards

RANKING = "badugi-ace-high"


def compute_reference_equity(hands, dead=()):
    def compute_shares(completed_hands, board):
        return reference_scorer.compute_shares(pe.get_game("badeucey"), completed_hands, board)

    return compute_brute_force_equity(list(map(split_cards, hands)), [], dead, compute_shares, 5, 0)


def test_all_four_card_hands_form_1092_classes():
    hands = list(combinations(range(52), 4))
    strengths = pe.evaluate_batch(hands, ranking=RANKING).tolist()
    examples = dict(zip(strengths, hands))
    assert sorted(examples) == list(range(1, 1093))
    values = [
        evaluate_best([DECK[card] for card in hand], (), RANKING) for hand in examples.values()
    ]
    assert_same_order(list(examples), values)
    assert pe.evaluate("2s3d4h5c", ranking=RANKING) == 1092
    assert str(pe.best_hand("As2d3h4c", ranking=RANKING)) == "A-4-3-2 badugi"


def test_showdown_scoops_against_an_ace():
    hands = ["2s3d4h6c8s", "As3h4d5c7s"]
    assert pe.showdown(hands, game="Baduci", stakes=[10, 10]).payouts == (20, 0)
    assert pe.showdown(hands, game="badacey").shares == (0, 1)


def test_equity_matches_reference():
    hands = ["2s3d4h7c", "As3h4d5c"]
    options = {"game": "badeucey", "draws": 1}
    expected = compute_reference_equity(hands)
    assert_matches(pe.equity(hands, **options), expected)
    assert_near(pe.equity(hands, method="monte-carlo", seed=1, **options), expected[0])
    assert pe.equity_batch([hands], **options)[0] == pytest.approx(expected[0])


def test_hand_odds_match_reference():
    kept_cards = split_cards("As2d3h")
    draws = combinations([card for card in DECK if card not in kept_cards], 2)
    size_counts = Counter(evaluate_best([*kept_cards, *drawn], (), RANKING)[0] for drawn in draws)
    odds = pe.hand_odds("As2d3h", game="badeucey", draws=1, part=1)
    assert odds["badugi"].probability == pytest.approx(size_counts[4] / size_counts.total())


def test_keeps_discards_the_ace():
    options = {"against": ["8s7d5h3c2c"], "game": "badeucey", "draws": 1, "seed": 1}
    choices = pe.keeps("As2s3d4h7c", **options)
    best_choice = next(iter(choices))
    assert sorted(split_cards(best_choice)) == ["2s", "3d", "4h", "7c"]
    expected = compute_reference_equity([best_choice, "8s7d5h3c2c"], ["As"])
    assert choices[best_choice].equity == pytest.approx(expected[0])


@pytest.mark.parametrize("game", ["badeucey", "deuce-to-seven-triple-draw"])
def test_drawing_five_cards_is_allowed(game):
    result = pe.equity(["", ""], game=game, draws=3, seed=1)
    assert result.equity == pytest.approx([0.5, 0.5], abs=0.005)
    assert len(pe.keeps("KsKdKhKcQs", against=["8s7d5h3c2c"], game=game, draws=1, seed=1)) == 32
