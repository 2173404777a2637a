"""The index of hands and boards up to suit isomorphism."""

from itertools import groupby, permutations

import numpy as np
import pytest

import pokereval as pe
from pokereval.cards.combos import COMBO_COUNT, list_all_hands
from tests.helpers import make_random_hands

BOARD_AND_INDEX_COUNTS = {
    "preflop": (0, 169),
    "flop": (3, 1_286_792),
    "turn": (4, 13_960_050),
    "river": (5, 123_156_254),
}


def compute_reference_key(hand, board):
    """Return the sort key of a deal, as the manual defines it."""

    def list_ordinals(cards, suits):
        return sorted((13 * suits[card % 4] + card // 4 for card in cards), reverse=True)

    return max(
        (list_ordinals(board, suits), list_ordinals(hand, suits))
        for suits in permutations(range(4))
    )


@pytest.mark.parametrize("street", BOARD_AND_INDEX_COUNTS)
def test_order_matches_documented_definition(street):
    indexer = pe.Indexer(street)
    board_count, index_count = BOARD_AND_INDEX_COUNTS[street]
    assert len(indexer) == index_count
    cards = np.vstack(
        [make_random_hands(400, 2 + board_count), make_random_hands(400, 2 + board_count, 40)]
    )
    indexes = indexer.index(cards[:, :2], cards[:, 2:])
    keys = [compute_reference_key(row[:2], row[2:]) for row in cards.tolist()]
    sorted_keys = [key for key, _ in groupby(sorted(keys))]
    assert np.unique(indexes, return_inverse=True)[1].tolist() == list(map(sorted_keys.index, keys))
    for key, hand, board in zip(keys, *indexer.cards(indexes)):
        assert key == tuple(
            [13 * (card % 4) + card // 4 for card in row[::-1]] for row in (board, hand)
        )


@pytest.mark.parametrize("street", BOARD_AND_INDEX_COUNTS)
def test_index_inverts_cards(street):
    indexer = pe.Indexer(street)
    indexes = range(0, len(indexer), 101 if street == "river" else 1)
    assert np.array_equal(
        indexer.index(*indexer.cards(indexes)), np.r_[: len(indexer) : indexes.step]
    )


@pytest.mark.slow
def test_flop_deals_cover_every_index():
    indexer = pe.Indexer("flop")
    flops = list_all_hands(3)
    counts = np.zeros(len(indexer), np.uint8)
    for hand in pe.COMBOS:
        np.add.at(
            counts, indexer.index(hand, flops[~np.isin(flops, hand).any(axis=1)]), np.uint8(1)
        )
    assert counts.sum() == COMBO_COUNT * 19600
    assert set(np.unique(counts)) == {4, 12, 24}


@pytest.mark.parametrize(
    ("street", "hand", "board", "index"),
    [
        ("preflop", "AhKh", "", 168),
        ("flop", "AhKh", "2h7h9c", 222_761),
        ("turn", "7c2d", "AsKsQs2c", 13_948_139),
        ("river", "QsQd", "2h7h9cTs3d", 10_832_737),
    ],
)
def test_indexes_match_pinned_values(street, hand, board, index):
    assert pe.Indexer(street).index(hand, board) == index


def test_indexer_lists_boards_and_accepts_padding():
    turns = pe.Indexer("Turn")
    assert turns.boards.shape == (16_432, 4)
    assert (turns.cards(len(turns) - 1).boards == turns.boards[-1]).all()
    padded = turns.index(np.array([[50, 46]]), np.array([[0, -1, 5, 9, 13]]))
    assert padded.tolist() == [turns.index("AhKh", [0, 5, 9, 13])]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda flops: flops.index(["AhKh", "2h2c"], "2h7h9c"), "row 1: duplicate card: 2h"),
        (lambda flops: flops.index(["AhKh"], ["2h7h9cTs"]), "row 0: the board has 4 cards"),
        (lambda flops: flops.index(["AhKh", "Ah"], "2h7h9c"), "row 1: the hand has 1 card"),
        (lambda flops: flops.index("Ah??", "2h7h9c"), "known"),
        (lambda flops: flops.index([[52, 0]], "2h7h9c"), "Joker"),
        (lambda flops: flops.index(np.array([[99, 0]], np.uint8), "2h7h9c"), "99"),
        (lambda flops: flops.index(["AhKh"], "2h7h9c", out=np.zeros(1, np.int16)), "1,286,791"),
        (lambda flops: flops.cards([0, len(flops)]), "row 1"),
        (lambda flops: flops.cards(range(-1, 5)), "row 0"),
        (lambda flops: flops.cards([0.5]), "must be an integer"),
        (lambda flops: flops.cards([0, None]), "row 1 is blank"),
        (lambda flops: pe.Indexer("preflop").index(["AhKh"], ["2h7h9c"]), "has 3 cards"),
        (lambda flops: pe.Indexer("fifth"), "street"),
    ],
)
def test_indexer_raises_when_input_is_invalid(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call(pe.Indexer("flop"))
