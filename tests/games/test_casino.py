"""The casino games: known results, split pots, and the rejection of invalid input."""

from functools import partial

import pytest

import pokereval as pe
from tests import reference_scorer
from tests.helpers import assert_matches, assert_near
from tests.reference import DECK, compute_brute_force_equity, split_cards


@pytest.mark.parametrize(
    ("game", "board", "hands", "equity"),
    [
        ("omaha", "2h6h9hJhKc", ["AhQsQd3c", "4h3h8c8d"], [0, 1]),
        ("plo5", "Kh9h4h2c7d", ["AsAdQcJc3s", "8c8d5sTh6h"], [0, 1]),
        ("Omaha Hi/Lo", "KcQd9h4s2c", ["Ah3d5c6s", "KhKdJs8c"], [0, 1]),
        ("plo8", "3c6d8hKsQc", ["Ah2dKdKh", "As2cJh9s"], [3 / 4, 1 / 4]),
        ("six-plus", "6c7d8hKsKd", ["Ah9c", "KhQc"], [1, 0]),
        ("badugi", "", ["KcQdJhTs", "Ac2d3h4h"], [1, 0]),
        ("razz", "", ["2c2d3h3s4c4d9h", "2h3c4h5hAhKcKd"], [0, 1]),
        ("omaha", "3c8dJh5s", ["9c9d9hAs", "JcKd7h7s"], [1 / 10, 9 / 10]),
    ],
)
def test_equity_of_commonly_misread_hands(game, board, hands, equity):
    assert pe.equity(hands, board, game=game).equity == pytest.approx(equity)


@pytest.mark.parametrize(
    ("game", "hand", "board", "high", "low"),
    [
        ("omaha-hi-lo", "AcKdTh2s", "AdAh7c6d4h", "AAAK7", "7642A"),
        ("stud-hi-lo", "Ac2d4h5s6c7d8h", "", "87654", "6542A"),
        ("omaha-hi-lo", "KcKdKhKs", "2c2d7h8s9c", "KK229", ""),
    ],
)
def test_best_hand_for_high_and_for_low(game, hand, board, high, low):
    for ranking, expected_ranks in [(None, high), ("eight-or-better", low)]:
        cards = pe.best_hand(hand, board, game=game, ranking=ranking).cards
        assert "".join(card[0] for card in cards) == expected_ranks


def test_straight_flush_also_qualifies_as_low():
    for cards in ("8s7s6s5s4s", "6h5h4h3h2h"):
        assert pe.best_hand(cards).category == "straight flush"
        assert pe.evaluate(cards, ranking="eight-or-better") >= 1
    assert pe.evaluate("8s7s6s5s4s", ranking="eight-or-better") == 1


def test_split_pot_reports_parts_scoops_and_quarters():
    result = pe.equity(["Ah2dKdKh", "As2cJh9s"], "3c6d8hKsQc", game="omaha-hi-lo")
    assert result.parts == {"high": (0.5, 0), "eight-or-better": (0.25, 0.25)}
    assert (result.scoop, result.low, result.quartered) == ((0, 0), (1, 1), (0, 1))
    assert pe.equity(["AhKh", "QsQd"]).low is None


def test_eight_stud_seats_share_a_common_card(rng):
    cards = rng.sample(DECK, 48)
    hands = [cards[start : start + 6] for start in range(0, 48, 6)]
    game = pe.Game(hand=6, board=1, pot=["high", "eight-or-better"])
    compute_shares = partial(reference_scorer.compute_shares, game)
    expected = compute_brute_force_equity(hands, [], (), compute_shares, 6, 1)
    assert_matches(pe.equity(hands, game="stud-hi-lo"), expected)
    board = [card for card in DECK if card not in cards][:1]
    shares = pe.showdown(hands, board, "stud-hi-lo").shares
    assert shares == pytest.approx(compute_shares(hands, board))
    sampled = pe.equity(["AsAhAd"], opponents=7, game="stud", trials=2000)
    assert sum(sampled.equity) == pytest.approx(1)


def test_stud_sampling_matches_enumeration():
    arguments = ["AsAh7d2c", "KsKd4h5h"], "", "Ac3c9d", "stud-hi-lo"
    exact = pe.equity(*arguments)
    assert exact.exact
    assert_near(pe.equity(*arguments, method="monte-carlo", seed=1), exact.equity)


def test_sampled_ranges_with_wild_cards_match_enumeration():
    arguments = {"hands": ["AsAh", "KK+,A2s:0.3"], "board": "Kh7h", "wild": "2"}
    exact = pe.equity(**arguments, method="exact")
    assert_near(pe.equity(**arguments, method="monte-carlo", seed=1), exact.equity)


def test_omaha_against_random_hand_matches_brute_force():
    hero = "AsAhKd2c"
    board = "3h4h9cTs"
    game = pe.get_game("omaha-hi-lo")
    dead_cards = [card for card in DECK if card not in split_cards(hero + board)][9:]
    compute_shares = partial(reference_scorer.compute_shares, game)
    expected = compute_brute_force_equity(
        [split_cards(hero), []], split_cards(board), dead_cards, compute_shares, 4
    )
    assert_matches(pe.equity([hero, "random"], board, dead_cards, game), expected)
    on_flop = pe.equity([hero, "random"], board[:6], game="omaha", method="exact")
    assert on_flop.deals == 148_995 * 820


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        (["AhKh5c6c", "QsQdJs"], {"game": "pineapple"}, "has 2, kept from 3"),
        (["AhKhQsQd", "2c2d3c3d"], {}, 'game="omaha"'),
        (["Ah5h", "QsQd"], {"game": "short-deck"}, "5h in seat 1 is not in the deck"),
        (["AhKh", "55"], {"game": "short-deck"}, "no natural cards in the deck"),
        (["AhKhQsQd"], {"game": "omaha", "opponents": 11}, "2 to 11 seats"),
        (["AhKhQs"], {"game": "stud", "opponents": 8}, "2 to 8 seats"),
        (["AhKhQs", "QmQ"], {"game": "stud"}, "names no hands"),
        (["AhKhQs", pe.Range("QQ")], {"game": "stud"}, "does not fit"),
        (["As2h3c", "Ad4c"], {"game": "badugi"}, "draws=1"),
        (["As2h3c", "Ad4c"], {"game": "badugi", "draws": 4}, "from 1 to 3"),
        (["As2h3c", "random"], {"game": "badugi", "draws": 2, "target": 8}, "no model"),
        (["AsAh"], {"game": "seven-twenty-seven", "opponents": 1}, "no model"),
        (DECK[:11], {"game": "five-card-draw"}, "2 to 10 seats"),
        (["AhKh", "QsQd"], {"draws": 1}, "no draw"),
        (["AhKh", "QsQd"], {"game": "omaah"}, "did you mean .*'omaha'"),
        (["AhKh", "QsQd"], {"wild": "everything"}, "unknown wild card"),
    ],
)
def test_equity_rejects_invalid_input(hands, options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(hands, **options)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hand": 0}, "hand must be"),
        ({"hand": 4}, "make no 5-card hand"),
        ({"hand": 2, "board": 5, "use": "3"}, "make no 5-card hand"),
        ({"board": 3, "use": "2: 1-2-4"}, "board has 3"),
        ({"board": 2, "kill": "1..3"}, "kill: "),
        ({"down": 6}, "down must be"),
        ({"pot": []}, "needs a part"),
        ({"pot": ["short-deck"]}, "needs deck = 36"),
        (
            {"pot": ["high", {"ranking": "ace-to-five", "qualifier": "4"}]},
            "pot part 2: no ace-to-five hand",
        ),
        ({"pot": [{"ranking": "high", "suit": "spades"}]}, "suit='spades' does not apply"),
        ({"follow": "Q"}, "needs up-cards"),
        ({"draws": 3, "board": 1}, "several draws need a hand of up to five"),
        ({"wild": "joker joker joker"}, "at most two jokers"),
        ({"common_card": "yes"}, "true or false"),
    ],
)
def test_inconsistent_game_is_rejected(fields, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.Game(**fields)
