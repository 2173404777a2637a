"""Tests of `outs` and `nuts`."""

import pytest

import pokereval as pe
from pokereval.odds.nuts import compute_nut_strengths
from tests.helpers import make_random_hands


@pytest.mark.parametrize(
    ("hand", "board", "game", "groups", "draws"),
    [
        ("Tc9d6h5s", "Kc8d7h", "omaha", {"straight": 20}, ["wrap"]),
        (
            "AhKsTh9s",
            "QhJh3c",
            "omaha",
            {"straight flush": 1, "flush": 8, "straight": 13},
            ["flush draw", "wrap"],
        ),
        (
            "JsTs",
            "8s9sAh",
            "holdem",
            {"straight flush": 2, "flush": 7, "straight": 6, "pair": 6},
            ["flush draw", "open-ended straight draw"],
        ),
        ("7c6d", "5h9sQc", "holdem", {"straight": 4, "pair": 6}, ["gutshot"]),
        ("KcQd", "JhTs2h", "holdem", {"straight": 8, "pair": 6}, ["open-ended straight draw"]),
        ("3c2d", "4h5sKh", "holdem", {"straight": 8, "pair": 6}, ["open-ended straight draw"]),
        ("Jc7d", "9h8s5h", "holdem", {"straight": 8, "pair": 6}, ["double gutshot"]),
        ("9c9d", "Kh6s2h", "holdem", {"three of a kind": 2}, []),
        ("9c9d", "Kh9s2h", "holdem", {"four of a kind": 1, "full house": 6}, []),
        (
            "AhKh",
            "Qh7c2d",
            "holdem",
            {"pair": 6},
            ["backdoor flush draw", "backdoor straight draw"],
        ),
        ("AhKd", "5c6c7c8c", "holdem", {"pair": 4}, []),
        ("AhKd", "7c7d7h", "holdem", {"full house": 6}, []),
        ("2c3d4h7s9s9d", "", "razz", {"seven low": 12, "eight low": 4}, []),
        ("AsKs9s4s", "", "stud", {"flush": 9, "pair": 12}, ["flush draw"]),
        ("Ac2d3h", "", "badugi", {"badugi": 10}, []),
    ],
)
def test_outs_groups_cards_by_category_and_names_the_draws(hand, board, game, groups, draws):
    outs = pe.outs(hand, board, game=game)
    assert list(outs.draws) == draws
    assert {name: len(cards) for name, cards in outs.groups.items()} == groups


def test_at_least_filters_the_outs_and_their_chances():
    outs = pe.outs("JsTs", "8s9sAh", at_least="straight")
    assert len(outs) == 15
    assert outs.chances == {"turn": pe.hit_chance(15, 1), "river": pe.hit_chance(15, 2)}


def test_outs_against_opponents_match_equity_by_next_card():
    hands = ["JsTs", "AdKc", "Th7h"]
    board = "8s9sAh2d"
    outs = pe.outs(hands[0], board, against=hands[1:])
    rivers = pe.equity(hands, board).by_next_card()
    assert set(outs.cards) == {card for card, river in rivers.items() if river.win[0]}
    assert set(outs.ties) == {card for card, river in rivers.items() if river.tie[0]}
    assert outs.ahead is False


@pytest.mark.parametrize(
    ("board", "game", "description", "count"),
    [
        ("6c7dTh", "holdem", "ten-high straight", 16),
        ("6c7dThJsQc", "holdem", "ace-high straight", 16),
        ("AsKsQsJsTs", "holdem", "royal flush", 1081),
        ("2h6h9hJhKc", "omaha", "ace-high flush", 1),
        ("7c7d7h7s2c", "omaha", "sevens full of aces", 6),
    ],
)
def test_nuts_returns_the_best_hand_and_its_holdings(board, game, description, count):
    nuts = pe.nuts(board, game=game)
    assert (str(nuts.hand), len(nuts.holdings)) == (description, count)


def test_compute_nut_strengths_matches_nuts():
    boards = make_random_hands(200, 5, 20)
    boards.sort()
    assert compute_nut_strengths(boards, "omaha").tolist() == [
        pe.nuts(board, game="omaha").hand.strength for board in boards
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.outs("AsKs"), "too few cards"),
        (lambda: pe.outs("AsKs", "2c3c4c5c6c"), "no card is to come"),
        (lambda: pe.outs("AsKs", "2c3c4c", against=["AsQd"]), "As appears twice"),
        (lambda: pe.nuts("2c3c"), "too few cards"),
        (lambda: pe.nuts("", game="stud"), "a game with a board"),
    ],
)
def test_outs_and_nuts_raise_on_invalid_input(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()


def test_outs_supports_wild_cards_layouts_and_split_pots():
    assert pe.outs("AsAh", "Kd7c3s", wild="bug").groups == {
        "three of a kind": ("Joker", "Ad", "Ac")
    }
    assert pe.outs("9h8h", "7h6h2h").draws == ("straight flush draw",)
    assert list(pe.outs("AsKs2c3d", ["QsJs9d", "4h5h6h"], game="omaha-ha").chances) == [
        "board card 4"
    ]
    assert "for high only" in str(pe.outs("As2s3d4d", "Ks7d8c", game="plo8"))
    assert len(pe.outs("As2s3d4c", game="razz", against=["7d6h5c4h2h"])) == 9
    with pytest.raises(pe.PokerError, match="too few cards"):
        pe.outs("KsKdKcQh", game="razz", against=["As2d3c4h"])


def test_outs_of_a_leading_hand_are_the_cards_that_beat_it():
    ahead = pe.outs("QsQd", "2h7h9c", against=["AhKh"])
    behind = pe.outs("AhKh", "2h7h9c", against=["QsQd"])
    assert (ahead.ahead, ahead.groups) == (True, behind.groups)
    assert ahead.chances == {"turn": pe.Chance(30, 45), "river": pe.Chance(435, 990)}
    assert "15 cards beat it, all dodged by river: 43.94%" in str(ahead)


def test_outs_of_a_leading_stud_hand_are_dealt_to_the_opponent():
    outs = pe.outs("QsQd2c3c4d8s", game="stud", against=["AhKh9h5h6d7c"])
    assert {name: len(cards) for name, cards in outs.groups.items()} == {
        "flush": 9,
        "straight": 2,
        "pair": 6,
    }
    assert outs.chances == {"seventh street": pe.Chance(23, 40)}


@pytest.mark.parametrize(
    ("cards", "game", "count"), [("7s5d4c3h", "deuce-to-seven", 32), ("As2d3c4h", "razz", 36)]
)
def test_outs_of_an_incomplete_low_must_complete_it(cards, game, count):
    assert len(pe.outs(cards, game=game)) == count
    with pytest.raises(pe.PokerError, match="hand_odds"):
        pe.outs(cards[:6], game=game)


def test_outs_that_differ_only_in_their_draws_are_unequal():
    suited, offsuit = (pe.outs(hand, "Kh8d3c", at_least="straight") for hand in ("Ah2h", "As2h"))
    assert (suited.hand, suited.groups) == (offsuit.hand, offsuit.groups)
    assert suited != offsuit
    assert suited == pe.outs("Ah2h", "Kh8d3c", at_least="straight")


STRAIGHT_DRAWS = {"wrap", "open-ended straight draw", "double gutshot", "gutshot"}


@pytest.mark.parametrize(
    ("hand", "board", "game", "expected"),
    [
        ("JsTs", "8hQdAc", "holdem", "double gutshot"),
        ("JsTs", "9hQd2c", "holdem", "open-ended straight draw"),
        ("7s6d", "8h9dKc", "short-deck", "open-ended straight draw"),
        ("AsKd", "QhJd2c", "holdem", "gutshot"),
        ("JsTs2c2d", "8hQdAc", "omaha", "double gutshot"),
    ],
)
def test_outs_and_best_hand_name_the_same_straight_draw(hand, board, game, expected):
    hits = pe.best_hand(hand, board, game=game).hits.split(", ")
    assert STRAIGHT_DRAWS.intersection(hits) == {expected}
    assert STRAIGHT_DRAWS.intersection(pe.outs(hand, board, game=game).draws) == {expected}


@pytest.mark.parametrize(("game", "hand_size"), [("holdem", 2), ("omaha", 4)])
def test_outs_and_best_hand_agree_on_random_deals(game, hand_size, rng):
    for _ in range(300):
        cards = rng.sample(range(52), hand_size + rng.choice([3, 4]))
        hand = cards[:hand_size]
        board = cards[hand_size:]
        hits = pe.best_hand(hand, board, game=game).hits.replace("nut ", "").split(", ")
        expected = {name for name in hits if "draw" in name or name in STRAIGHT_DRAWS}
        draws = set(pe.outs(hand, board, game=game).draws)
        assert draws - {"backdoor straight draw", "straight flush draw"} == expected


@pytest.mark.parametrize(
    ("cards", "wild", "expected"),
    [
        ("JsTs8hQdAc", None, "double gutshot"),
        ("JsTs9hQd3c", None, "open-ended straight draw"),
        ("As2s3h4d9c", None, "gutshot"),
        ("7s8h9d2cKh", "2", "open-ended straight draw"),
    ],
)
def test_stud_and_wild_games_use_the_same_draw_names(cards, wild, expected):
    draws = pe.outs(cards, game="stud", wild=wild).draws
    assert STRAIGHT_DRAWS.intersection(draws) == {expected}
