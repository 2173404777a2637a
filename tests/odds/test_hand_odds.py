"""Tests of `hand_odds`, `card_classes`, `hit_chance` and `pot_odds`."""

from collections import Counter
from itertools import combinations
from math import comb

import pytest

import pokereval as pe
from tests import reference
from tests.games.deals import list_deck
from tests.reference import DECK, generate_completions


@pytest.mark.parametrize("suits", ["cdhs", "hs"])
@pytest.mark.parametrize(
    ("name", "options", "hole_count", "board_count", "street"),
    [
        ("holdem", {}, 2, 0, 5),
        ("holdem", {}, 2, 3, 4),
        ("holdem", {"wild": "A Ks"}, 2, 1, 5),
        ("short-deck", {}, 2, 0, 3),
        ("omaha", {}, 4, 0, 5),
        ("omaha", {}, 2, 3, 5),
        ("omaha", {}, 2, 2, 4),
        ("omaha5", {"wild": "A"}, 5, 1, 5),
        ("omaha-hi-lo", {"ranking": "eight-or-better"}, 3, 2, 5),
        ("stud", {}, 0, 0, 7),
        ("stud", {"wild": "bug K"}, 2, 0, 7),
        ("stud", {"ranking": "deuce-to-seven"}, 1, 0, 7),
        ("stud", {"ranking": "three-card"}, 3, 0, 6),
        ("razz", {}, 6, 0, 7),
        ("deuce-to-seven", {}, 2, 0, 5),
        ("badugi", {"draws": 1}, 1, 0, 4),
        ("five-card-draw", {"wild": "joker"}, 0, 0, 5),
    ],
)
def test_counts_match_enumeration_of_every_deal(
    name, options, hole_count, board_count, street, suits, rng
):
    game = pe.get_game(name, options.get("wild"))
    deck = list_deck(game)
    known_count = hole_count + board_count
    suited_cards = [card for card in deck[:52] if card[1] in suits]
    live_cards = rng.sample(suited_cards, known_count + 11) + deck[52:]
    hand = live_cards[:hole_count]
    board = live_cards[hole_count:known_count]
    unseen_cards = live_cards[known_count:]
    sizes = [game.hand, street] if game.board else [street, 0]
    hands, boards = zip(*generate_completions([hand, board], sizes, unseen_cards))
    arguments = {"game": game, "ranking": options.get("ranking")}
    expected = Counter(
        pe.evaluate_batch(hands, boards if game.board else None, **arguments).tolist()
    )
    odds = pe.hand_odds(
        hand,
        board,
        [card for card in deck if card not in live_cards],
        street=street,
        draws=options.get("draws"),
        **arguments,
    )
    assert Counter(dict(enumerate(odds.counts.tolist()))) == expected
    assert sum(chance.count for chance in odds.categories.values()) == odds.total


def test_hand_odds_match_known_values():
    odds = pe.hand_odds("AsAh7d", game="stud")
    assert odds["Two Pair"] == pe.Chance(88_770, comb(49, 4))
    assert pe.hand_odds("8c8d", "8hKs2d").at_least("full house").probability == pytest.approx(
        1 - 40 / 47 * 36 / 46
    )
    assert pe.hand_odds("AhKh", street="flop")["flush"].odds == "119 to 1"
    assert pe.hand_odds(game="stud", wild="2")["five of a kind"].count == 609_760


@pytest.mark.slow
def test_omaha_total_covers_every_hand_on_every_board():
    assert pe.hand_odds(game="omaha").total == comb(52, 4) * comb(48, 5)


def test_omaha_low_counts_match_enumeration_of_every_board(rng):
    for hand in (["Ac", "2d", "Kh", "Ks"], ["2c", "4d", "4h", "7s"]):
        unseen_cards = rng.sample(
            [card for card in DECK if card[0] in "A234568K" and card not in hand], 11
        )
        low_count = nut_count = 0
        for board in combinations(unseen_cards, 4):
            low = reference.evaluate_best(hand, board, "eight-or-better", 2)
            if not low:
                continue
            low_count += 1
            opponents = combinations([card for card in unseen_cards if card not in board], 2)
            if all(
                low >= reference.evaluate_best(opponent, board, "eight-or-better", 2)
                for opponent in opponents
            ):
                nut_count += 1
        odds = pe.hand_odds(
            hand,
            dead=[card for card in DECK if card not in hand + unseen_cards],
            game="omaha-hi-lo",
            street="turn",
        )
        assert (odds.low.count, odds.nut_low.count, odds.total) == (low_count, nut_count, 330)


def test_card_classes_have_known_sizes_and_weights():
    assert [len(pe.card_classes(size).weights) for size in (2, 3, 4)] == [169, 1755, 16_432]
    assert len(pe.card_classes(5, suits=False).weights) == 6175
    for suits in (True, False):
        cards, weights = pe.card_classes(3, "AsAh", suits=suits)
        assert weights.sum() == comb(50, 3)
        assert weights[(cards >= 48).any(axis=1)].sum() == 2304
        assert cards.max() == 49


def test_hit_chance_and_pot_odds_match_known_values():
    assert pe.hit_chance(9, 2) == pe.Chance(378, 1081)
    assert pe.pot_odds(100, 10).break_even == 1 / 11
    assert [50 * pe.pot_odds(pot, 10, 0.25).value for pot in (90, 15)] == [750, -187.5]
    assert pe.pot_odds(pot=90, call=10).odds == 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.hand_odds("AsKs", "2c3c4c5c", street="flop"), "from 4 to 5"),
        (lambda: pe.hand_odds("AsKs", street="sixth"), "unknown street"),
        (lambda: pe.hand_odds("AsKs", street=2), "too few cards"),
        (lambda: pe.hand_odds("AsKsQs"), "3 cards"),
        (lambda: pe.hand_odds("As2d", game="badugi"), "draws=1"),
        (lambda: pe.hand_odds("AsKs", dead=DECK[:47]), "deck runs out"),
        (lambda: pe.hand_odds("AsKs")["flash"], "did you mean 'flush'"),
        (lambda: pe.hand_odds("AsKs").nut_low, "Omaha"),
        (lambda: pe.hit_chance(48), "outs must be"),
        (lambda: pe.pot_odds(10, 0), "more than 0"),
        (lambda: pe.pot_odds(10, 5, 25), "equity must be"),
    ],
)
def test_odds_functions_raise_on_invalid_input(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()


def test_hand_odds_supports_games_with_unusual_deals():
    assert pe.hand_odds("AsKs2d3c", game=pe.Game(hand=7, down=3, use="5"), street=5).total == 48
    assert pe.hand_odds("AsKsQsJs", game="six-to-five")["flush"] == pe.Chance(8, 48)
    assert pe.hand_odds("AsKsQs2d3c", "Js", game="stud")["flush"] == pe.Chance(8, 46)
    assert "no qualifying hand" in pe.hand_odds("As2s3d", game="reverse", ranking="high").categories
    with pytest.raises(pe.PokerError, match="most must be"):
        pe.hand_odds("AsKs").between(0, -2)


def test_low_category_accepts_a_rank_symbol():
    odds = pe.hand_odds("As2h3d4c", game="razz")
    assert odds["8 low"] == odds["eight low"] != odds["T low"] == odds["ten low"]


def test_category_with_a_plus_is_rejected():
    with pytest.raises(pe.PokerError, match="use at_least"):
        pe.hand_odds("AhKh", street="flop")["flush+"]
