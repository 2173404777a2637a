"""The description of a best hand, the cards that play, and the order of hands."""

import pytest

import pokereval as pe
from tests import reference
from tests.helpers import assert_same_order


@pytest.mark.parametrize(
    ("cards", "ranking", "description", "playing_cards"),
    [
        ("10h Jh Qh Kh Ah", "high", "royal flush", "AhKhQhJhTh"),
        ("5c4c3c2cAc", "high", "five-high straight flush", "5c4c3c2cAc"),
        ("7s7h7d7c2c3d", "high", "four sevens", "7s7h7d7c3d"),
        ("4c6c6d4d6hAs", "high", "sixes full of fours", "6h6d6c4d4c"),
        ("JcTc7c6c2cAs", "high", "jack-high flush", "JcTc7c6c2c"),
        ("9s9h9c2d3h", "high", "three nines", "9s9h9c3h2d"),
        ("QsQh7c7d4h4s2c", "high", "two pair, queens and sevens", "QsQh7d7c4h"),
        ("KsKh7c3d2h", "high", "pair of kings", "KsKh7c3d2h"),
        ("3c2dAhKsQc", "high", "ace high", "AhKsQc3c2d"),
        ("KsKh", "high", "pair of kings", "KsKh"),
        ("8c7d5h2sAc", "ace-to-five", "8-7-5-2-A low", "8c7d5h2sAc"),
        ("2c2d3h3s4c4d9h", "ace-to-five", "pair of deuces", "2d2c9h4c3h"),
        ("2h3h4h5hAhKcKd", "ace-to-five", "5-4-3-2-A low", "5h4h3h2hAh"),
        ("9c7d5h2sAc", "eight-or-better", "no low", ""),
        ("Ah9c6c7d8hKsKd", "short-deck", "nine-high straight", "9c8h7d6cAh"),
        ("AcKdQhJsTc", "ace-to-six", "K-Q-J-T-A low", "KdQhJsTcAc"),
        ("KcQdJhTs", "badugi", "K-Q-J-T badugi", "KcQdJhTs"),
        ("Ac2d3h4h", "badugi", "3-2-A three-card hand", "3h2dAc"),
        ("Ac2d3h", "three-card", "three-high straight", "3h2dAc"),
    ],
)
def test_description_and_playing_cards(cards, ranking, description, playing_cards):
    hand = pe.best_hand(cards, ranking=ranking)
    assert (str(hand), "".join(hand.cards)) == (description, playing_cards)


@pytest.mark.parametrize(
    ("ranking", "best_first"),
    [
        ("deuce-to-seven", ["KdQcJh9s8d", "Ah5d4c3s2h", "As6d4c3h2s", "3c3d4h5s7c", "6c5d4h3s2d"]),
        ("ace-to-five", ["6c4d3h2sAc", "7c4d3h2sAc", "8c7d5h2sAc", "8c7d5h4sAc", "2c3d", "2c2d"]),
        ("ace-to-five", ["KcQdJh", "Ac2d", "Ac3d", "Ac"]),
        (
            "high",
            ["JsTs9s8s7s", "5s4s3s2sAs", "5c5d5h5s3c", "4c4d4h4sKc", "4c4d4h2s2c", "3c3d3hAsAc"],
        ),
        (
            "high",
            ["QcQdQhAsKc", "QcQdQhAs7c", "JcJdJhAsKc", "KcKd4h4s9c", "KcKd4h4s5c", "QcQdJhJsAc"],
        ),
        ("high", ["AsAh2c", "AsAh", "KsKhQcJd9c", "AsKhQc", "AsKh2c", "AsKh", "As"]),
        ("badugi", ["KcQdJhTs", "Ac2d3h4h"]),
    ],
)
def test_better_hand_compares_greater(ranking, best_first):
    hands = [pe.best_hand(cards, ranking=ranking) for cards in best_first]
    assert sorted(hands, reverse=True) == hands
    assert len(set(hands)) == len(hands)
    assert max(reversed(hands)) is hands[0]


def test_short_hands_match_reference_order(rng):
    hands = [rng.sample(reference.DECK[28:], rng.randint(1, 6)) for _ in range(1500)]
    assert_same_order(
        [pe.best_hand(hand) for hand in hands], [reference.evaluate_best(hand) for hand in hands]
    )


def test_board_plays_when_hole_cards_add_nothing():
    assert pe.best_hand("3s2s", board="AsQs9s7s5s").cards == ("As", "Qs", "9s", "7s", "5s")


def test_comparing_different_rankings_raises():
    with pytest.raises(pe.PokerError, match="does not compare"):
        max(pe.best_hand("AsKs"), pe.best_hand("AsKs", ranking="ace-to-five"))
