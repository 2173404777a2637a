"""`evaluate` and `evaluate_batch`, against a reference, other libraries and each other."""

import inspect
import pickle
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from pokereval.games.rankings import RANKINGS
from pokereval.hands import row_evaluator
from tests import reference
from tests.helpers import assert_same_order, make_random_hands, run_python
from tests.reference import DECK


@pytest.fixture(scope="module")
def five_card_hands():
    return np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.uint8).reshape(-1, 5)


def list_names(row):
    return [DECK[card] for card in row]


def get_lowest_card(ranking):
    return 16 if ranking.startswith("short-deck") else 0


@pytest.mark.parametrize(
    ("ranking", "strength_count"),
    [
        ("high", 7462),
        ("short-deck", 1404),
        ("short-deck-trips", 1404),
        pytest.param("ace-to-five", 6175, marks=pytest.mark.slow),
        pytest.param("ace-to-six", 7462, marks=pytest.mark.slow),
        pytest.param("deuce-to-seven", 7462, marks=pytest.mark.slow),
        pytest.param("eight-or-better", 56, marks=pytest.mark.slow),
    ],
)
def test_every_five_card_hand_matches_reference(five_card_hands, ranking, strength_count):
    hands = five_card_hands[five_card_hands[:, 0] >= get_lowest_card(ranking)]
    strengths = pe.evaluate_batch(hands, ranking=ranking)
    assert set(np.unique(strengths)) - {0} == set(range(1, strength_count + 1))
    # The reference depends only on the ranks and on whether the hand is a flush.
    is_flush = (hands % 4 == hands[:, :1] % 4).all(axis=1)
    rank_keys = (hands // 4) @ 13 ** np.arange(5)
    keys = np.where(is_flush, -rank_keys, rank_keys)
    _, first_index, inverse = np.unique(keys, return_index=True, return_inverse=True)
    assert (strengths[first_index][inverse] == strengths).all()
    assert_same_order(
        strengths[first_index].tolist(),
        [reference.evaluate_best(list_names(row), (), ranking) for row in hands[first_index]],
    )


@pytest.mark.slow
def test_every_five_card_hand_matches_phevaluator(five_card_hands):
    peer = pytest.importorskip("phevaluator.evaluator")
    peer_ranks = np.array([peer.evaluate_cards(*row) for row in five_card_hands.tolist()])
    assert (pe.evaluate_batch(five_card_hands) == 7463 - peer_ranks).all()


@pytest.mark.slow
def test_seven_card_category_counts_match_known_values(five_card_hands):
    counts = np.zeros(7463, int)
    rows = np.empty((len(five_card_hands), 7), np.uint8)
    rows[:, 2:] = five_card_hands
    for second_card in range(1, 47):
        higher_rows = rows[np.searchsorted(five_card_hands[:, 0], second_card + 1) :]
        for first_card in range(second_card):
            higher_rows[:, 0] = first_card
            higher_rows[:, 1] = second_card
            counts += np.bincount(pe.evaluate_batch(higher_rows), minlength=7463)
    category_counts = np.add.reduceat(counts, [1, 1278, 4138, 4996, 5854, 5864, 7141, 7297, 7453])
    assert category_counts.tolist() == [
        23294460,
        58627800,
        31433400,
        6461620,
        6180020,
        4047644,
        3473184,
        224848,
        41584,
    ]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_each_width_matches_reference(ranking, monkeypatch):
    size = reference.SIZES.get(ranking, 5)
    lowest_card = get_lowest_card(ranking)
    strengths = []
    reference_values = []
    for width in range(size, 10):
        random_hands = make_random_hands(200 if width < 8 else 30, width, lowest_card, seed=width)
        two_suit_hands = (
            make_random_hands(len(random_hands), width, lowest_card // 2, 26, seed=width) * 2
            + width % 2
        )
        hands = np.vstack([random_hands, two_suit_hands])
        expected = [pe.evaluate(row, ranking=ranking) for row in hands.tolist()]
        for path in row_evaluator.SIMD_PATHS:
            monkeypatch.setattr(row_evaluator, "simd_path", path)
            assert pe.evaluate_batch(hands, ranking=ranking).tolist() == expected, path
        strengths += expected
        reference_values += [reference.evaluate_best(list_names(row), (), ranking) for row in hands]
    assert_same_order(strengths, reference_values)


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(
    ("wild", "joker_count"),
    [("7", 0), ("Js Jh, two jokers", 2), ("9, bug", 1), ("7 8 9, bug, bug", 2)],
)
def test_batch_with_wild_cards_matches_single_calls(ranking, wild, joker_count, monkeypatch):
    lowest_card = get_lowest_card(ranking)
    for width in range(reference.SIZES.get(ranking, 5), 8):
        random_hands = make_random_hands(1500, width, lowest_card, 52 + joker_count, seed=width)
        two_suit_hands = make_random_hands(700, width, lowest_card // 2, 26, seed=width) * 2
        hands = np.vstack([random_hands, two_suit_hands])
        expected = [pe.evaluate(row, ranking=ranking, wild=wild) for row in hands.tolist()]
        invalid_hands = hands.copy()
        invalid_hands[100, 0] = 52 + joker_count
        for path in row_evaluator.SIMD_PATHS:
            monkeypatch.setattr(row_evaluator, "simd_path", path)
            assert pe.evaluate_batch(hands, ranking=ranking, wild=wild).tolist() == expected, path
            with pytest.raises(pe.PokerError, match="row 100"):
                pe.evaluate_batch(invalid_hands, ranking=ranking, wild=wild)


@pytest.mark.parametrize("ranking", ["deuce-to-seven", "ace-to-six"])
@pytest.mark.parametrize("width", [6, 7])
def test_low_with_possible_flush_matches_best_five_card_subset(ranking, width, monkeypatch):
    clubs = range(0, 52, 4)
    offsuit_cards = [card for card in range(52) if card % 4 in (1, 2)]
    hands = np.array(
        [
            suited + offsuit
            for suited_count in range(5, width + 1)
            for suited in combinations(clubs, suited_count)
            for offsuit in combinations(offsuit_cards, width - suited_count)
        ],
        np.uint8,
    )
    subsets = [hands[:, columns] for columns in combinations(range(width), 5)]
    expected = np.max([pe.evaluate_batch(columns, ranking=ranking) for columns in subsets], axis=0)
    for path in row_evaluator.SIMD_PATHS:
        monkeypatch.setattr(row_evaluator, "simd_path", path)
        assert (pe.evaluate_batch(hands, ranking=ranking) == expected).all()


def test_batch_accepts_rows_of_increasing_length():
    rows = [
        [DECK[card] for card in row[: 5 + row_index // 50]]
        for row_index, row in enumerate(make_random_hands(200, 8))
    ]
    texts = list(map("".join, rows))
    assert pe.evaluate_batch(texts).tolist() == list(map(pe.evaluate, texts))
    assert pe.evaluate_batch(tuple(rows)).tolist() == list(map(pe.evaluate, texts))


@pytest.mark.parametrize(
    ("ranking", "class_name", "width"),
    [
        ("high", "StandardHighHand", 7),
        ("ace-to-five", "RegularLowHand", 7),
        ("deuce-to-seven", "StandardLowHand", 5),
        ("eight-or-better", "EightOrBetterLowHand", 7),
        ("short-deck", "ShortDeckHoldemHand", 7),
        ("badugi", "BadugiHand", 4),
    ],
)
def test_order_matches_pokerkit(ranking, class_name, width):
    hand_class = getattr(pytest.importorskip("pokerkit"), class_name)
    hands = [
        "".join(list_names(row)) for row in make_random_hands(400, width, get_lowest_card(ranking))
    ]
    peer_hands = [hand_class.from_game_or_none(hand) for hand in hands]
    strengths = pe.evaluate_batch(hands, ranking=ranking).tolist()
    assert_same_order(strengths, [() if hand is None else (hand,) for hand in peer_hands])


@pytest.mark.parametrize("path", row_evaluator.SIMD_PATHS)
@pytest.mark.parametrize("width", [5, 6, 7])
def test_batch_reports_invalid_row_at_any_index(width, path, rng, monkeypatch):
    monkeypatch.setattr(row_evaluator, "simd_path", path)
    hands = make_random_hands(700, width)
    for row in [0, 63, 64, 511, 512, 640, 699, *rng.sample(range(700), 20)]:
        column, other_column = rng.sample(range(width), 2)
        for card, message in (hands[row, other_column], "duplicate"), (52, "Joker"), (200, "200"):
            invalid_hands = hands.copy()
            invalid_hands[row, column] = card
            with pytest.raises(pe.PokerError, match=f"row {row}: .*{message}"):
                pe.evaluate_batch(invalid_hands)
    short_deck_hands = make_random_hands(700, width, 16)
    short_deck_hands[100, 2] = 15
    with pytest.raises(pe.PokerError, match=r"row 100: 5s .* not in the deck"):
        pe.evaluate_batch(short_deck_hands, ranking="short-deck")


def test_batch_accepts_any_memory_layout_dtype_or_text():
    hands = make_random_hands(40_000, 7)
    expected = pe.evaluate_batch(hands, threads=1)
    inputs = [hands.astype(dtype) for dtype in ("i1", ">i2", "u4", "i8", "u8")]
    inputs += [
        np.asfortranarray(hands),
        np.repeat(hands, 2, axis=1)[:, ::2],
        hands[:, ::-1],
        hands.tolist(),
    ]
    names = np.array(DECK)[hands]
    inputs += [names, names.tolist(), [" ".join(row) for row in names], map(tuple, hands)]
    for cards in inputs:
        assert (pe.evaluate_batch(cards) == expected).all()
    assert (pe.evaluate_batch(hands[:, :2], hands[:, 2:]) == expected).all()
    assert (pe.evaluate_batch(np.tile(hands, (100, 1)), threads=3) == np.tile(expected, 100)).all()
    assert pe.evaluate_batch([]).shape == pe.evaluate_batch(hands[:0]).shape == (0,)


def test_batch_accepts_rows_of_different_lengths():
    hands = ["AsKsQsJsTs2c3d", "2c3d4h5s7c", "2c2d4h5s7c7d"]
    assert pe.evaluate_batch(hands).tolist() == [pe.evaluate(hand) for hand in hands]
    boards = np.array([[0, 5, 10, -1, -1], [0, 5, 10, 49, 48]])
    expected = [pe.evaluate("AsAh", board="2c3d4h"), pe.evaluate("AsAh", board="2c3d4hAdAc")]
    assert pe.evaluate_batch(["AsAh"] * 2, boards).tolist() == expected


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        (np.ones((2, 7)), "integers"),
        (np.arange(7), "2 dimensions"),
        (np.array([[0, 1, 2, 3, 260]]), "row 0 .* 260"),
        (np.array([[0, 1, 2, 3, -2]]), "row 0 .* -2"),
        (np.array([[0, 1, 2, 3]]), "row 0: .* not 4"),
        (["AsKsQsJsTs", "AsKsQsJsTx"], "row 1"),
        (["AsKsQsJs??"], "unknown card"),
        ("AsKsQsJsTs", "a row for each"),
    ],
)
def test_evaluate_batch_raises_when_cards_are_invalid(cards, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.evaluate_batch(cards)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cards": "As As Kd 7c 2h"}, "As appears twice"),
        ({"cards": "AsKd", "board": "As7c2h"}, "As appears twice, in the hand and in the board"),
        ({"cards": "AsKd7c2h"}, "5 to 20 cards, not 4"),
        ({"cards": "AsKd", "board": "7c2h"}, "too few"),
        ({"cards": "AsKdQhJh", "board": "7c2h3d"}, "Omaha"),
        ({"cards": "AsKd7c2h??"}, "unknown card"),
        ({"cards": "AsKd7c2h Joker"}, "no joker"),
        ({"cards": "AsKd7c2h3d", "ranking": "ace-to-fiv"}, "did you mean 'ace-to-five'"),
        ({"cards": "AsKd7c2h3d", "ranking": []}, "unknown ranking"),
    ],
)
def test_evaluate_raises_when_arguments_are_invalid(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.evaluate(**arguments)


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4"])
def test_evaluate_accepts_numpy_rows_of_any_dtype_and_stride(dtype):
    hands = make_random_hands(200, 7)
    expected = [pe.evaluate(hand) for hand in hands.tolist()]
    for rows in (
        hands.astype(dtype),
        np.asfortranarray(hands, dtype),
        hands.astype(dtype)[:, ::-1],
    ):
        assert list(map(pe.evaluate, rows)) == expected
    for invalid_row in ([0, 1, 2, 3, 3], [0, 1, 2, 3, 100]):
        with pytest.raises(pe.PokerError):
            pe.evaluate(np.array(invalid_row, dtype))


@pytest.mark.parametrize("row", [[0, 1, 2, 3, 260], [0, 1, 2, 3, 2**32 + 4], [0, 1, 2, 3, -252]])
def test_evaluate_raises_when_number_would_wrap_into_a_card(row):
    with pytest.raises(pe.PokerError):
        pe.evaluate(np.array(row))


@given(st.lists(st.sampled_from(DECK), min_size=5, max_size=7, unique=True))
def test_c_fast_path_matches_python_path(cards):
    expected = pe.evaluate(cards=cards)
    assert (
        pe.evaluate(" ".join(cards))
        == pe.evaluate(cards)
        == pe.evaluate([DECK.index(card) for card in cards])
        == expected
    )
    hand = pe.best_hand(cards)
    assert set(hand.cards) <= set(cards)
    assert hand.strength == expected == pe.evaluate(hand.cards)


@pytest.mark.parametrize(
    ("hole_count", "board_count", "options"),
    [
        (2, 3, {}),
        (2, 5, {"wild": "2"}),
        (9, 0, {"ranking": "ace-to-six"}),
        (4, 4, {"game": "plo8", "ranking": "eight-or-better"}),
        (7, 0, {"game": "reverse", "ranking": "high"}),
    ],
)
def test_cached_plan_matches_python_path(hole_count, board_count, options):
    for row in make_random_hands(300, hole_count + board_count).tolist():
        expected = pe.evaluate(cards=row[:hole_count], board=row[hole_count:], **options)
        assert (
            pe.evaluate("".join(list_names(row[:hole_count])), row[hole_count:], **options)
            == expected
        )
    with pytest.raises(pe.PokerError, match="twice"):
        pe.evaluate([row[-1], *row[1:hole_count]], row[hole_count:], **options)


def test_evaluate_supports_pickling_and_introspection():
    assert pickle.loads(pickle.dumps(pe.evaluate)) is pe.evaluate
    assert list(inspect.signature(pe.evaluate).parameters) == [
        "cards",
        "board",
        "game",
        "ranking",
        "wild",
    ]
    with pytest.raises(pe.PokerError, match="twice"):
        pe.evaluate([0, 0, 1, 2, 3])


def test_evaluation_and_help_do_not_import_numba():
    code = """
        import sys, pokereval as pe, pokereval.cli
        pe.evaluate("AsKs", board="QsJsTs"), pe.best_hand("AsKs2c3d4h", wild="2")
        pokereval.cli.main(["--help"], standalone_mode=False)
        print("numba" in sys.modules)
    """
    assert run_python(code).endswith("False")
