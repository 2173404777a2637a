"""The nut classes and the low classes, against a search of every opponent's hand."""

from itertools import combinations

import numpy as np
import pytest

import pokereval as pe
from pokereval.cards.combos import list_all_hands, pack_masks
from pokereval.hands.hit_classes import LOW_CLASSES, MADE_CLASSES
from tests.helpers import make_random_hands

AWKWARD_BOARDS = [
    "Kh7h2h",
    "Ks9d4c4h",
    "7s7d7cKh2d",
    "AsKsQsJsTs",
    "9h8h7h6c",
    "KsKdKcKh",
    "AcAd8h8s6d",
]


def list_boards(game, count):
    """Return the awkward boards in the deck of `game`, and `count` random ones of each size."""
    min_card = 52 - game.deck
    boards = [board for board in map(pe.card_numbers, AWKWARD_BOARDS) if board.min() >= min_card]
    for size in (3, 4, 5):
        boards += list(make_random_hands(count, size, min_card, seed=size))
    return boards


def list_live_hands(game, board):
    hands = list_all_hands(game.hand)
    return hands[
        (hands[:, 0] >= 52 - game.deck) & (pack_masks(hands) & pack_masks(board[None]) == 0)
    ]


def assert_nut_classes_match_search(game, board, sample_size):
    hands = list_live_hands(game, board)
    masks = pack_masks(hands)
    strengths = pe.evaluate_batch(hands, board, game=game)
    classes = pe.classify(hands, board, game)
    rng = np.random.default_rng(1)
    for name in [*MADE_CLASSES, "nuts"]:
        class_rows = np.arange(len(hands)) if name == "nuts" else np.flatnonzero(classes[name])
        nut_name = name if name == "nuts" else f"nut-{name}"
        is_nut = classes[nut_name]
        assert is_nut.sum() == is_nut[class_rows].sum()
        # Most hands are not nut hands, so those are sampled apart.
        rows = np.concatenate(
            [
                rng.permutation(class_rows[is_selected])[:sample_size]
                for is_selected in (is_nut[class_rows], ~is_nut[class_rows])
            ]
        )
        class_masks = masks[class_rows]
        class_strengths = strengths[class_rows]
        expected = [
            not ((class_masks & masks[row] == 0) & (class_strengths > strengths[row])).any()
            for row in rows
        ]
        assert is_nut[rows].tolist() == expected, (nut_name, pe.card_text(board))
        # A few hands take the search that does not sort the board's pairs.
        few_rows = rows[:: len(rows) // 8 + 1]
        assert (pe.classify(hands[few_rows], board, game)[nut_name] == is_nut[few_rows]).all()


@pytest.mark.parametrize("name", ["holdem", "short-deck"])
def test_two_card_nut_classes_match_a_search(name):
    game = pe.get_game(name)
    for board in list_boards(game, 5):
        assert_nut_classes_match_search(game, board, 100)


def test_omaha_nut_classes_match_a_search_on_a_paired_board():
    assert_nut_classes_match_search(pe.get_game("omaha"), pe.card_numbers("Ks9d4c4h"), 20)


@pytest.mark.slow
def test_omaha_nut_classes_match_a_search():
    game = pe.get_game("omaha")
    for board in list_boards(game, 2):
        assert_nut_classes_match_search(game, board, 25)


@pytest.mark.slow
def test_five_card_nut_classes_match_a_search():
    assert_nut_classes_match_search(pe.get_game("omaha5"), pe.card_numbers("7s7d7cKh2d"), 5)


def test_nut_classes_of_rows_with_their_own_boards_match_single_calls():
    hands, boards = np.hsplit(make_random_hands(300, 8, 28), [4])
    for name in ("nuts", "nut-straight", "top-two+"):
        expected = [pe.classify(hand, board, "omaha")[name] for hand, board in zip(hands, boards)]
        assert pe.classify(hands, boards, "omaha")[name].tolist() == expected
        assert 0 < sum(expected) < len(expected)


def test_classes_keep_their_hands_when_the_array_changes():
    hands = pe.card_numbers(["KhKd", "7s7d"])
    classes = pe.classify(hands, "Ks7h2d")
    hands[:] = hands[::-1].copy()
    assert classes["top-set"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("name", "board", "expected"),
    [
        ("nuts", "Kh7h2h", "Ah*h"),
        ("top-set", "Ks7h2d", "KK"),
        ("Top Two", "Ks7h2d", "K7"),
        ("TPTK", "Ks7h2d", "AK"),
        ("tptk+", "Ks7h2d", "AK,AA,K7,K2,72,KK,77,22"),
        ("nut-straight", "9s8h7d", "JT"),
        ("bottom-pair", "Ks7h2d", "2x!(K2,72)"),
        ("bottom-pair", "KsKh7d", "7x!K7"),
    ],
)
def test_class_text_names_the_expected_hands(name, board, expected):
    hands = pe.Range(f"@{name}", board=board)
    assert hands == pe.Range(expected, board=board)
    assert pe.hits("random", board).combos[name] == len(hands)


def test_nut_classes_over_flops_match_the_list_of_boards():
    flops = [pe.card_text(flop) for flop in combinations(range(52), 3) if flop[1] >= 48]
    for game, hands in [("holdem", "AQs+,55:0.5,7h6h"), ("omaha-hi-lo", "KK:$ds")]:
        by_pattern = pe.hits(hands, "AAx", game=game)
        by_list = pe.hits(hands, [flop for flop in flops if flop.count("A") == 2], game=game)
        assert by_pattern.boards == by_list.boards == 288
        assert by_list.share["nut-full-house"] > 0
        for name in ("nuts", "nut-full-house", "nut-trips+", "nut-nothing", *by_list.share):
            assert by_pattern.share[name] == pytest.approx(by_list.share[name])


def find_best_low(hole_cards, board, size, is_omaha):
    """Return the descending face values of the best low of `size` cards, or None."""
    candidates = combinations([*hole_cards, *board], size)
    if is_omaha:
        candidates = (
            pair + rest
            for pair in combinations(hole_cards, 2)
            for rest in combinations(board, size - 2)
        )
    lows = [
        sorted({(card // 4 + 1) % 13 + 1 for card in cards}, reverse=True) for cards in candidates
    ]
    return min((low for low in lows if len(low) == size and low[0] <= 8), default=None)


@pytest.mark.parametrize("name", ["omaha-hi-lo", "omaha5-hi-lo", "holdem"])
@pytest.mark.parametrize("board_count", [3, 4, 5])
def test_low_classes_match_a_search(name, board_count):
    game = pe.get_game(name).replace(pot=["high", "eight-or-better"])
    is_omaha = game.hand > 2
    # Aces and deuces to nines make lows common.
    cards = (make_random_hands(120, game.hand + board_count, 0, 36) + 48) % 52
    hands, boards = np.hsplit(cards, [game.hand])
    classes = pe.classify(hands, boards, game)
    columns = {name: classes[name] for name in LOW_CLASSES}
    for row, (hand, board) in enumerate(zip(hands.tolist(), boards.tolist())):
        unseen = [card for card in range(52) if card not in hand + board]
        unseen_ranks = {card // 4: card for card in unseen}.values()
        has_low = find_best_low(hand, board, 5, is_omaha) is not None
        has_draw = (
            not has_low
            and board_count < 5
            and any(find_best_low(hand, [*board, card], 5, is_omaha) for card in unseen_ranks)
        )
        size = 5 if has_low else 4
        low = find_best_low(hand, board, size, is_omaha)
        opponent_lows = (
            find_best_low(pair, board, size, is_omaha) for pair in combinations(unseen_ranks, 2)
        )
        is_nut = low is not None and all(low <= other for other in opponent_lows if other)
        expected = [has_low, has_low and is_nut, has_draw, has_draw and is_nut]
        assert [column[row] for column in columns.values()] == expected, (hand, board)
    assert columns["low"].any()
    assert columns["nut-low"].any()


def test_hits_lists_lows_only_in_a_game_with_a_low():
    result = pe.hits("A2**,A3**,KKQQ", "8s7hKd", game="omaha-hi-lo")
    assert result["nut-low-draw"] == pe.Range("A2**", "omaha-hi-lo", board="8s7hKd")
    assert "nut-low-draw" in str(result)
    assert "nut low draw" in str(pe.classify(["As2hKcQc"], "8s7hKd", "omaha-hi-lo"))
    assert "low" not in pe.hits("AA", "8s7hKd").share
    with pytest.raises(pe.PokerError, match="needs a game with a low"):
        pe.Range("@low", "omaha", board="8s7h2d")


@pytest.mark.parametrize(("hand", "nut_count"), [("KsQhJc3d", 13), ("8s7h6c5d", 3)])
def test_omaha_outs_show_the_outs_to_the_nuts(hand, nut_count):
    result = pe.outs(hand, "Ts9h2d", game="omaha")
    assert len(result) == 16
    assert f"{nut_count} outs to the nuts" in str(result)
    nut_outs = pe.outs(hand, "Ts9h2d", game="omaha", at_least="nuts")
    assert nut_outs.cards == nut_outs.nut_cards == result.nut_cards
    assert len(nut_outs) == nut_count


@pytest.mark.parametrize("game", ["holdem", "omaha"])
def test_outs_to_the_nuts_match_the_class(game):
    hole_count = pe.get_game(game).hand
    nut_count = 0
    for cards in make_random_hands(60, hole_count + 3, 20):
        hand, board = map(pe.card_text, np.split(cards, [hole_count]))
        result = pe.outs(hand, board, game=game)
        nut_cards = {
            card
            for card in map(pe.card_text, np.setdiff1d(np.arange(52), cards))
            if pe.classify(hand, board + card, game)["nuts"]
        }
        assert nut_cards & {*result.cards, *result.redraws} <= set(result.nut_cards) <= nut_cards
        nut_count += len(result.nut_cards)
    assert nut_count > 30


def test_card_that_only_promotes_a_flush_is_an_out_to_the_nuts():
    assert pe.outs("KhQh", "9h7h2h", at_least="nuts").cards == ("Ah",)
    assert pe.outs("7c2d", "AsKhQdJc", at_least="nuts").cards == ()


def test_made_hand_shows_its_redraws():
    result = pe.outs("KsQhJc3d", "Ts9h8d", game="omaha")
    assert (result.cards, len(result.redraws)) == ((), 9)
    assert "9 redraws, by turn" in str(result)
    assert "0 outs" not in str(result)
    assert str(pe.outs("7s6h2c3d", "Ts9h8d", game="omaha")).endswith("no redraws")
    assert pe.outs("Kh7c", "Ks7h7d").redraws == ("7s", "Kd", "Kc")
    assert pe.outs("7s7c", "KsKh7d").redraws == ("7h",)


def test_outs_to_the_nuts_against_opponents_are_among_the_outs():
    arguments = {"board": "Ts9h2d", "game": "omaha", "at_least": "nuts"}
    assert pe.outs("8s7h6c5d", against=["TcTd3c3h"], **arguments).cards == ("6s", "6h", "6d")
    assert pe.outs("TcTd3c3h", against=["8s7h6c5d"], **arguments).cards == ("6s", "6h", "6d")
    with pytest.raises(pe.PokerError, match="outs to the nuts need"):
        pe.outs("AsKsQsJs", game="stud", at_least="nuts")


def test_omaha_outs_mention_the_low_and_the_present_nuts():
    assert str(pe.outs("As2s5dKd", "8s7hKc", game="omaha-hi-lo")).endswith(
        "21 outs, 15 to the nuts"
    )
    assert "the nuts now" in str(pe.outs("AhQh8c7c", "Kh9h2h", game="omaha"))
    assert "the nuts now" not in str(pe.outs("JhQh8c7c", "Kh9h2h", game="omaha"))
