"""Wild cards and bugs: their strengths, and the text that names them."""

import numpy as np
import pytest

import pokereval as pe
from pokereval.games.rankings import RANKINGS
from tests import reference
from tests.games.deals import parametrize_count
from tests.helpers import assert_same_order
from tests.reference import DECK


@pytest.mark.parametrize("wild", ["Js Jh joker", "bug Js", "bug bug"])
@pytest.mark.parametrize("ranking", RANKINGS)
@parametrize_count("hand_count", 8, 60)
def test_strengths_match_reference_substitution(ranking, wild, hand_count, rng):
    size = reference.SIZES.get(ranking, 5)
    deck = DECK[16:] if ranking.startswith("short") else DECK
    special_cards = ["Jk" if name in ("joker", "bug") else name for name in wild.split()]
    wilds = [card for card in special_cards if card != "Jk" or "joker" in wild]
    bugs = ["Jk"] if "bug" in wild else []
    hands = []
    for _ in range(hand_count):
        hand = rng.sample(special_cards, rng.randint(0, 2))
        suits = rng.choice(["cdhs", "s", "hs"])
        naturals = [card for card in deck if card not in special_cards and card[1] in suits]
        hands.append(hand + rng.sample(naturals, rng.randint(size, size + 2) - len(hand)))
    strengths = [pe.evaluate(hand, ranking=ranking, wild=wild) for hand in hands]
    assert pe.evaluate_batch(hands, ranking=ranking, wild=wild).tolist() == strengths
    assert_same_order(
        strengths, [reference.evaluate_best(hand, (), ranking, None, wilds, bugs) for hand in hands]
    )
    for hand, strength in zip(hands, strengths):
        best = pe.best_hand(hand, ranking=ranking, wild=wild)
        assert best.strength == strength
        if strength and best.category != "five of a kind" and len(best.cards) == size:
            assert pe.evaluate(best.plays_as, ranking=ranking) == strength


@pytest.mark.parametrize(
    ("cards", "wild", "description"),
    [
        ("9c9d9h2s2dKc5h", "deuces", "five nines (2s as 9s, 2d as 9s)"),
        ("AhKhQhTh Js", "one-eyed jacks", "royal flush (Js as Jh)"),
        ("Ah9h5h3h Joker", "joker", "ace-high flush (Joker as Kh)"),
        ("KhKd5c3s Joker", "bug", "pair of kings (Joker as As)"),
        ("KhQdJcTs Joker", "bug", "ace-high straight (Joker as As)"),
        ("9h8d7c5s Joker", ["bug"], "nine-high straight (Joker as 6s)"),
        ("AhAdAcAs Joker", "bug", "five aces (Joker as As)"),
    ],
)
def test_description_names_each_substitute(cards, wild, description):
    assert str(pe.best_hand(cards, wild=wild)) == description


def test_five_of_a_kind_continues_the_scale():
    assert pe.evaluate("2c2d2h2s Joker", wild="joker") == 7463
    assert pe.evaluate_batch(np.array([[48, 49, 50, 52, 53]]), wild="two jokers").tolist() == [7475]
    assert pe.evaluate("Joker Ac", board="Ad Ah Joker", wild="jokers") == 7475


@pytest.mark.parametrize(
    "wild",
    [
        *["2 jokers", "four jokers", "3s and 9s", "2s", "2 one-eyed jacks", "two joker", "2 joker"],
        *["two kings", "4 kings", "four Ks", "a king", "2 bug", "2 wild jokers"],
    ],
)
def test_ambiguous_wild_text_is_rejected(wild):
    with pytest.raises(pe.PokerError, match="unclear"):
        pe.evaluate("2c2d9h9sKd", wild=wild)


@pytest.mark.parametrize(
    ("wild", "category"),
    [
        (["2", "jokers"], "four of a kind"),
        ("one joker", "two pair"),
        ("2♠", "two pair"),
        ("2s 2c", "three of a kind"),
        ("threes and nines", "four of a kind"),
    ],
)
def test_unambiguous_wild_text_is_accepted(wild, category):
    assert pe.best_hand("2c2d9h9sKd", wild=wild).category == category


@pytest.mark.parametrize(
    ("game", "hands"),
    [
        ("holdem", ["AsKs", "100%"]),
        ("holdem", ["AsKs", "Ah??:1"]),
        ("omaha", ["KsKhQdJd", "Ah***"]),
        ("omaha", ["KsKhQdJd", "$ds"]),
    ],
)
def test_range_that_would_omit_jokers_is_rejected(game, hands):
    with pytest.raises(pe.PokerError, match="cannot hold a joker"):
        pe.equity(hands, game=game, wild="joker")
    assert len(pe.Range("AAKK" if game == "omaha" else "AA", pe.get_game(game, "joker"))) in (6, 36)


@pytest.mark.parametrize(
    ("wild", "equivalent"),
    [
        ("two one-eyed jacks", "Js Jh"),
        ("Four Kings", "K"),
        ("the four aces and a joker", "A, joker"),
        ("four wild deuces", "2"),
        ("a bug", "bug"),
        ("deuces, kings", "2,K"),
        ("2 K", "2,K"),
        ("A K", "A,K"),
        ("two seven", "2,7"),
        ("twos and kings", "2,K"),
        ("Jack of hearts", "Jh"),
        ("two of clubs and the 10 of spades", "2c,T♠"),
    ],
)
def test_count_is_not_read_as_rank(wild, equivalent):
    assert pe.get_game("holdem", wild).wilds == pe.get_game("holdem", equivalent).wilds
