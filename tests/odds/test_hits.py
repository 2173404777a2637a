"""Tests of the hand classifier against the reference, and of the functions that use it."""

import json
import pickle
from itertools import combinations

import numpy as np
import pytest

import pokereval as pe
from pokereval.hands.hit_classes import DRAW_CLASSES
from tests import reference_classes
from tests.helpers import make_random_hands


def list_classes(hands, boards, game="holdem"):
    """Return the made class and the set of draw classes of each row."""
    classes = pe.classify(hands, boards, game)
    codes = sum(classes[name].astype(int) << bit for bit, name in enumerate(DRAW_CLASSES))
    draws_by_code = [
        {name for bit, name in enumerate(DRAW_CLASSES) if code >> bit & 1}
        for code in range(1 << len(DRAW_CLASSES))
    ]
    return list(zip(classes.made.tolist(), map(draws_by_code.__getitem__, codes.tolist())))


@pytest.mark.slow
def test_classify_matches_the_reference_on_every_canonical_holdem_flop():
    flops = pe.Indexer("flop")
    hands, boards = (np.sort(cards) for cards in flops.cards(range(len(flops))))
    for start in range(0, len(flops), 100_000):
        chunk = [cards[start : start + 100_000] for cards in (hands, boards)]
        rows = (map(tuple, cards.tolist()) for cards in chunk)
        assert list_classes(*chunk) == list(map(reference_classes.list_classes, *rows))


@pytest.mark.parametrize("name", ["holdem", "short-deck", "omaha", "omaha5-hi-lo", "omaha6"])
@pytest.mark.parametrize("board_count", [3, 4, 5])
def test_classify_matches_the_reference_on_random_deals(name, board_count):
    game = pe.get_game(name)
    width = game.hand + board_count
    lowest = 52 - game.deck
    two_suits = 2 * make_random_hands(150, width, lowest // 2, 26)
    cards = np.vstack(
        [make_random_hands(300, width, lowest), make_random_hands(150, width, 36), two_suits]
    )
    hands, boards = np.hsplit(cards, [game.hand])
    expected = [
        reference_classes.list_classes(tuple(hand), tuple(board), game.hand > 2, lowest // 4)
        for hand, board in zip(hands.tolist(), boards.tolist())
    ]
    assert list_classes(hands, boards, game) == expected
    for hand, board, (made, draws) in zip(hands[::10], boards[::10], expected[::10]):
        made_class, *draw_classes = pe.best_hand(hand, board, game=game).classes
        assert (made_class, set(draw_classes)) == (made, draws)


@pytest.mark.parametrize(
    ("board", "game", "counts"),
    [
        ("Ks9h4h", "holdem", "0 0 0 0 0 9 0 27 6 120 18 120 156 144 576 55 10 484 0 0 0 48 0"),
        (
            "8c8d7c6s",
            "holdem",
            "0 1 18 0 48 0 80 0 36 0 0 129 144 144 528 55 10 0 0 316 16 268 224",
        ),
        (
            "Ks9h8h",
            "omaha",
            "0 0 0 0 0 9426 0 22140 5905 28980 15519 27000 49146 21504 32256 "
            "45265 8860 52591 9856 34844 4544 51512 0",
        ),
    ],
)
def test_hits_counts_every_hand_on_one_board(board, game, counts):
    result = pe.hits("random", board, game=game)
    expected = list(map(int, counts.split()))
    assert list(result.combos.values())[: len(expected)] == expected
    for name, count in result.combos.items():
        assert len(result[name]) == len(pe.Range(f"@{name}", game, board=board)) == count


@pytest.mark.parametrize(
    ("text", "game", "dead"),
    [
        ("AhKh,QQ:0.5,87s", "holdem", ""),
        ("AK,99", "short-deck", "Ah7c"),
        ("AsAhKs[Q,J]:$ds", "omaha", "Qh"),
    ],
)
def test_hits_over_all_flops_matches_classify(text, game, dead):
    unseen_cards = set(range(52 - pe.get_game(game).deck, 52)) - set(pe.card_numbers(dead).tolist())
    flops = np.array(list(combinations(unseen_cards, 3)))
    totals = dict.fromkeys(["set", "gutshot", "flush+"], 0)
    for hand, weight in pe.Range(text, game).without(dead).items():
        classes = pe.classify(hand, flops[~np.isin(flops, pe.card_numbers(hand)).any(axis=1)], game)
        totals = {name: total + weight * classes[name].sum() for name, total in totals.items()}
    for boards in ("", flops):
        result = pe.hits(text, boards, dead, game)
        assert {name: result.combos[name] * len(flops) for name in totals} == pytest.approx(totals)
        assert result.share["nothing+"] == pytest.approx(1)


def test_short_deck_flush_is_above_a_full_house():
    assert pe.classify("KhQh", "9h8h6h", "short-deck")["full-house+"] is True
    assert pe.classify("KhQh", "9h8h6h")["full house +"] is False


def test_classes_are_range_terms(run):
    board = "Ks9h4h"
    text = "15%&(@top-pair+,@flush-draw)"
    hands = pe.Range(text, board=board)
    result = pe.hits("15%", board)
    assert hands == result["Top Pair+"] | result["flush_draw"]
    assert pe.equity(["AhQh", text], board).equity == pe.equity(["AhQh", hands], board).equity
    assert (
        pe.equity(["AhQh", text], board + "Qs").combos
        != pe.equity(["AhQh", hands], board + "Qs").combos
    )
    assert pe.Range("@Top Pair", board=board) == pe.Range("@top-pair/Ks9h4h")
    assert pe.combo_equity(board, text) == pytest.approx(pe.combo_equity(board, hands), nan_ok=True)
    assert "9,856" in run("equity @wrap @set --board Ks9h8h --game plo --trials 1000")
    rows = "hand1,hand2,board\n" + "AhQh,@set,Ks9h4h\nAhQh,@set,As9c4c\n" * 30
    lines = run("equity --file -", input=rows).splitlines()
    for line, row_board in zip(lines[-2:], (board, "As9c4c")):
        assert line.split(",")[3] == str(pe.equity(["AhQh", "@set"], row_board).equity[0])
    assert run("equity --file -", input="\n".join(lines[1:])).splitlines()[1:] == lines[1:]


@pytest.mark.parametrize("game", ["omaha", pytest.param("omaha5", marks=pytest.mark.slow)])
def test_omaha_class_range_round_trips_with_its_board(game):
    hands = pe.Range("KK:@flush-draw,QJT:@wrap@50", game, board="Ks9h8h")
    assert pe.Range(str(hands), game) == pickle.loads(pickle.dumps(hands)) == hands
    assert pe.hits(hands, "Ks9h8h").total == pe.hits(str(hands), "Ks9h8h", game=game).total > 0


def test_equity_batch_resolves_a_class_on_each_board():
    boards = ["Ks9h4h", "As9c4c"]
    expected = [pe.equity(["AhQh", "@set"], board).equity for board in boards]
    assert pe.equity_batch(["AhQh"] * 2, boards, against="@set").tolist() == list(
        map(list, expected)
    )


def test_classes_appear_in_descriptions_and_command_output(run):
    assert pe.best_hand("AhKh", "Ks9h4h").hits == "top pair, nut flush draw"
    assert "pair of kings, top pair, flush draw" in str(pe.outs("KhQh", "Ks9h4h"))
    assert "top pair, flush draw" in run("eval KhQh --board Ks9h4h")
    assert (
        pe.best_hand("AhKh2c3c4c").classes == pe.best_hand("AhKh", "Ks9h4h", wild="2").classes == ()
    )
    assert "top-pair" in run("range 15% --board Ks9h4h")
    assert json.loads(run("range 15% --board Ks9h4h --json"))["combos"]["set"] == 6
    assert json.loads(run("range 22+ --flops --json"))["boards"] == 22_100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.Range("@set"), "needs a board"),
        (lambda: pe.equity(["AhKh", "@set"]), "needs a board"),
        (lambda: pe.Range("@sett", board="Ks9h4h"), "did you mean 'set'"),
        (lambda: pe.Range("@gutshot+", board="Ks9h4h"), "made class"),
        (lambda: pe.Range("@set-", board="Ks9h4h"), "no dash"),
        (lambda: pe.Range("AA@set", board="Ks9h4h"), "put &"),
        (lambda: pe.equity(["AhKh", "@flush"], "Ks9h4h"), "empty"),
        (lambda: pe.hits("AA", "Ks9h"), "3 to 5"),
        (lambda: pe.hits("AA", ["Ks9h4h", "KsKs4h"]), "row 1: duplicate"),
        (lambda: pe.hits("AA", "Ks9h4h", "Ks"), "duplicate"),
        (lambda: pe.hits("KsKh", "Ks9h4h"), "no hand"),
        (lambda: pe.hits("AA")["set"], "one board"),
        (lambda: pe.hits("AA", game="stud"), "not for stud"),
        (lambda: pe.classify(["AhKh", "AhKs"], "Ks9h4h"), "row 1: duplicate"),
        (lambda: pe.classify(["AhKh"] * 2, ["Ks9h4h", ""]), "row 1: .*3 to 5"),
        (lambda: pe.classify(["AhKh", "AhKhQh"], "Ks9h4h"), "row 1: the hand has 3"),
    ],
)
def test_class_functions_raise_on_invalid_input(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()


@pytest.mark.parametrize(("name", "hint"), [("pair+", "weak-pair"), ("straight draw", "gutshot")])
def test_unknown_class_name_suggests_the_standard_name(name, hint):
    with pytest.raises(pe.PokerError, match=hint):
        pe.hits("15%", "Ks9h4h").share[name]


@pytest.mark.parametrize(
    ("hand", "board", "game", "expected"),
    [
        ("6s5s", "6d5hKsKdQc", "holdem", "weak-pair"),
        ("Qs6s", "6d5hKsKdQc", "holdem", "middle-pair"),
        ("As5s", "Ad5hKsKd", "holdem", "top-pair"),
        ("AsKh", "AdKs5h5d", "holdem", "two-pair"),
        ("6s5s2c3d", "6d5hKsKdKc", "omaha", "middle-pair"),
        ("AsKh2c3d", "AdKs7h7d2h", "omaha", "two-pair"),
    ],
)
def test_board_pair_above_the_lower_rank_counterfeits_two_pair(hand, board, game, expected):
    assert pe.classify(hand, board, game).made == expected
    assert (hand in pe.Range("@two-pair+", game, board=board)) == (expected == "two-pair")


def test_double_gutshot_is_a_subclass_of_open_ended():
    hits = pe.hits("JT,J9,KJ", "8hQdAc")
    assert hits["double-gutshot"] == hits["open-ended"] == pe.Range("JT", board="8hQdAc")
