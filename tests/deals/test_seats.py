"""Tests of the notations for a seat, and of the assumptions that a result reports."""

import sys

import numpy as np
import pytest

import pokereval as pe
from pokereval.deals.seats import SeatType, parse_seat
from tests.helpers import run_python
from tests.reference import DECK, split_cards


@pytest.mark.parametrize(
    ("game", "entry", "seat_type", "segments"),
    [
        ("holdem", "As Ks", SeatType.CARDS, ["As Ks"]),
        ("holdem", [51, 47], SeatType.CARDS, [[51, 47]]),
        ("holdem", "AsKs,AsKs", SeatType.RANGE, ["AsKs,AsKs"]),
        ("holdem", "@set/Ks9h4h", SeatType.RANGE, ["@set/Ks9h4h"]),
        ("holdem", {"AA": 1}, SeatType.RANGE, [{"AA": 1}]),
        ("holdem", " Random", SeatType.RANDOM, [" Random"]),
        ("holdem", None, SeatType.FOLD, [None]),
        ("holdem", [-1, -1], SeatType.FOLD, [[-1, -1]]),
        ("stud", "AsKs/7h", SeatType.CARDS, ["AsKs", "7h"]),
        ("stud", "AA|7h", SeatType.RANGE, ["AA", "7h"]),
        ("badugi", "", SeatType.CARDS, [""]),
        ("double-trouble", "AsKsQs|2c3c4c", SeatType.CARDS, ["AsKsQs", "2c3c4c"]),
    ],
)
def test_parse_seat_returns_the_type_and_the_segments(game, entry, seat_type, segments):
    assert parse_seat(pe.get_game(game), entry) == (seat_type, segments)


def test_short_hand_is_a_range_unless_allowed():
    omaha = pe.get_game("omaha")
    assert parse_seat(omaha, "AsKs").is_range
    assert not parse_seat(omaha, "AsKs", allows_short_hand=True).is_range
    assert parse_seat(omaha, "JK", allows_short_hand=True).is_range


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports need Python 3.15")
def test_known_cards_do_not_import_the_ranges_package():
    code = """
        import sys
        import pokereval as pe
        pe.equity(["AhKh", "QsQd"], "2h7h9cTs3d")
        pe.showdown(["AhKh", None, "QsQd"], "2h7h9cTs3d")
        print("pokereval.ranges" in sys.modules)
    """
    assert run_python(code) == "False"


@pytest.mark.parametrize("game", ["spoilers", "bonus-holdem", "pineapple", "crazy-pineapple"])
def test_every_spelling_of_random_chooses_in_a_game_with_a_card_choice(game):
    options = {"board": "Kd7h9c", "game": game, "trials": 50, "seed": 1}
    expected = pe.equity(["AsKs"], opponents=1, **options)
    assert "chooses against seats like itself" in expected.assumed
    for seat in "random", "*", " Any ":
        assert pe.equity(["AsKs", seat], **options) == expected
    for seat in "100%", "any two", pe.Range("random"):
        with pytest.raises(pe.PokerError, match="chooses which to keep"):
            pe.equity(["AsKs", seat], **options)


@pytest.mark.parametrize(
    ("game", "hands", "options", "assumed"),
    [
        ("shotgun", ["AsAd7c", "KsQsJs"], {}, "the cards given are those kept for the draw"),
        ("badugi", ["As2h3cKc", "Ad4c5d9d"], {"draws": 3}, "seats 1 and 2 stand pat"),
        ("badugi", ["As2h3c", "Ad4c5d9d"], {"draws": 2}, "kept for the draw; seat 2 stands pat"),
        ("five-card-draw", ["AsAd7c2c3d", "KsQsJs????"], {}, "a random card, not a chosen one"),
        ("pineapple", ["AsKs", "QQ+"], {}, "those kept, whatever comes"),
        ("sinatra", ["AsKs2c3c4d5d", "QsQd7c8c9dTd"], {}, "the hands given are final"),
        ("countdown", ["AsKs2c", "QsQd7c"], {}, "2 seats show down"),
        ("follow-the-queen", ["AsKs|2c", "QsQd|7c"], {}, "no up-card was dealt but those shown"),
        ("stud", [DECK[i : i + 3] for i in range(0, 24, 3)], {}, "the last card is a common one"),
        ("double-trouble", ["AsKsQs", "7h7c2d|2h3d4d"], {}, "folded by seat 1"),
        ("pick-your-poison", ["AsKsQsJs", "2c3c4c5c"], {"rows": [2, 1]}, "rows 2/1"),
    ],
)
def test_equity_reports_its_assumptions(game, hands, options, assumed):
    result = pe.equity(hands, game=game, trials=1000, **options)
    assert assumed in result.assumed
    assert assumed in str(result)


def test_equity_has_no_assumptions_when_no_decision_remains():
    assert pe.equity(["AsKs", "QQ"]).assumed == ""
    assert pe.equity(["As2h3cKc", "Ad4c5d9d"], game="badugi", draws=0).assumed == ""


@pytest.mark.parametrize(
    ("game", "seat", "message"),
    [
        ("deuce-to-seven", "7-5-4-2", "means a span; write 7542 for one hand"),
        ("razz", "10-5-A", "write T5A for one hand"),
        ("deuce-to-seven", "???", "odd number of"),
        ("holdem", "As?", "odd number of"),
        ("pineapple", "AKQ", "has 3 ranks, but a range in pineapple lists the 2 cards kept"),
        ("six-to-five", "AKQJT9", "has 6 ranks"),
        ("holdem", "AKQ", "names no hands"),
    ],
)
def test_invalid_range_with_the_structure_of_one_hand_names_its_cause(game, seat, message):
    with pytest.raises(pe.PokerError, match=f"seat 2: .*{message}"):
        pe.equity(["2c3d", seat], game=game)


def test_empty_seat_draws_a_complete_hand():
    options = {"dead": DECK[20:], "game": "badugi", "draws": 1}
    expected = pe.equity(["****", "2c3d4h6s"], **options).equity
    assert pe.equity(["", "2c3d4h6s"], **options).equity == expected
    for folded in (None, "-", float("nan")):
        with pytest.raises(pe.PokerError, match="no cards"):
            pe.equity([folded, "2c3d4h6s"], **options)
    with pytest.raises(pe.PokerError, match="would draw 5"):
        pe.equity(["", "2c3d4h"], game="five-card-draw")


@pytest.mark.parametrize("seat", ["Ac3c7h, 2d4c6h", "Ac3c7h 2d4c6h", "Ac 3c;2d 4c", "Ac3c,2d4c|6h"])
def test_list_of_holdings_is_not_read_as_one_hand(seat):
    with pytest.raises(pe.PokerError, match="one hand or a range of 2 holdings"):
        pe.outs(seat, game="razz")
    if seat == "Ac3c7h 2d4c6h":
        with pytest.raises(pe.PokerError, match="one hand or a range of 2 holdings"):
            pe.equity([seat, "KsQs5d"], game="razz")
        with pytest.raises(pe.PokerError, match="one hand or a range of 2 holdings"):
            pe.hand_odds(seat, game="razz")
    else:
        assert pe.equity([seat, "KsQs5d"], game="razz", trials=9).combos == (2, None)


@pytest.mark.parametrize("seat", ["Ac,3c,7h", "[Ac 3c] [7h]", "Ac3c 7h", "Ac3c, 7h", "Ac3c|7h"])
def test_separators_do_not_change_a_stud_hand(seat):
    assert pe.hand_odds(seat, game="razz") == pe.hand_odds("Ac3c7h", game="razz")


@pytest.mark.parametrize(
    ("seat", "equivalent"), [("AsKs-AsTs", "AsKs,AsQs,AsJs,AsTs"), ("As Ks, Qh Qd", "AsKs,QhQd")]
)
def test_spans_and_lists_of_cards_are_ranges(seat, equivalent):
    assert pe.equity([seat, "7c7d"]).equity == pe.equity([equivalent, "7c7d"]).equity


@pytest.mark.parametrize(
    ("text", "range_game", "game", "hero"),
    [("10%", "omaha", "omaha8", "AsAh2c3d"), ("15%", "holdem", "short-deck", "JsTs")],
)
def test_range_from_another_game_is_parsed_again_from_its_text(text, range_game, game, hero):
    results = [
        pe.equity([hero, seat], "Kd9c7h", game=game, seed=1).equity
        for seat in (text, pe.Range(text, range_game))
    ]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "hands", ["QQ+,AK", "AKs", "15%", "AsKs,QsQd", "AsKs,AsKs", pe.Range("AA")], ids=str
)
def test_functions_that_take_known_cards_reject_a_range(hands):
    for call in (
        lambda: pe.outs(hands, "2h7h9c"),
        lambda: pe.outs("JsTs", "2h7h9c", against=[hands]),
        lambda: pe.equity_batch([["JsTs", hands]]),
    ):
        with pytest.raises(pe.PokerError, match="is a range"):
            call()


def test_single_hand_functions_accept_a_bar():
    for function in (pe.hand_odds, pe.outs, pe.best_hand):
        assert function("KsKd|7h", game="chicago") == function("KsKd7h", game="chicago")
    assert pe.evaluate_batch(["KsKd|7h8h9h"], game="chicago") == pe.evaluate("KsKd7h8h9h")


def test_equity_reports_the_number_of_unblocked_combos():
    result = pe.equity(["AhKh", "QQ+,AK"], "Qh7h9c")
    assert result.combos == (None, 3 + 3 + 3 + 9)
    assert str(result).split()[1] == "combos"
    hands = ["AsKsQdJd2c", "AA,Kh7h*"]
    live_hands = [
        hand
        for hand in pe.Range(hands[1], "omaha5")
        if not {*split_cards(hand)} & {*split_cards(hands[0])}
    ]
    assert pe.equity(hands, game="omaha5", trials=100).combos == (None, len(live_hands))


def test_equity_results_compare_and_hash_by_value():
    first, second = (pe.equity(["AhKh", "QQ"], "2h7h9c") for _ in range(2))
    assert first == second != pe.equity(["AhKh", "QQ"], "2h7h9d")
    assert len({first, second}) == 1
    assert first.by_combo(1) == second.by_combo(1)


def test_by_combo_is_accurate_when_a_combo_blocks_nearly_all_weight():
    result = pe.equity(["AsJs,QhQd", "AsAh:0.7,AsKs:0.3,AsQs:0.1,7c7d:1e-20"], "2s3s9h")
    assert result.by_combo(0)["AsJs"].equity == pytest.approx((0.5505, 0.4495), abs=5e-5)


def test_masked_array_cards_are_absent():
    cards = np.array([[50, 46, 43, 41, 2, 22, 28, 6, 10]])
    for dtype in ("u1", "u4", "i8"):
        boards = np.ma.masked_array(cards[:, 4:].astype(dtype), [[0, 0, 0, 1, 1]])
        assert pe.equity_batch(cards[:, :4].reshape(1, 2, 2), boards)[0, 0] == 268 / 495
        assert pe.evaluate_batch(cards[:, :2], boards)[0] == pe.evaluate("AhKh2h7h9c")
        assert pe.evaluate_batch(cards[:, :2], list(boards))[0] == pe.evaluate("AhKh", boards[0])


def test_batch_broadcasts_one_board_to_all_rows():
    with pytest.raises(pe.PokerError, match=r"\[\['2h'\], \['7h'\], \['9c'\]\] or '2h7h9c'"):
        pe.equity_batch([["AhKh", "QsQd"]] * 3, ["2h", "7h", "9c"])
    expected = [pe.evaluate(hand, "2h7h9c") for hand in ("AhKh", "QsQd")]
    for board in ("2h7h9c", ["2h", "7h", "9c"], [2, 22, 28], np.array([2, 22, 28])):
        assert pe.evaluate_batch(["AhKh", "QsQd"], board).tolist() == expected
        assert pe.equity_batch([["AhKh", "QsQd"]] * 2, board)[1, 0] == 268 / 495
