"""Tests of `deal`: the legality, distribution and reproducibility of its deals."""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

import pokereval as pe
from tests.reference import split_cards


def assert_chi_squared(counts, expected):
    statistic = ((counts - expected) ** 2 / expected).sum()
    degrees_of_freedom = len(expected) - 1
    assert abs(statistic - degrees_of_freedom) < 4.5 * (2 * degrees_of_freedom) ** 0.5


def test_deal_samples_overlapping_ranges_in_proportion_to_their_weights():
    ranges = ["AA:0.2,AKs,KK:0.7", "AK:0.5,AA", "KK,AQs:0.3,QhQs"]
    deal_count = 400_000
    deal_weights = {}
    for weighted_hands in product(*(pe.Range(text).items() for text in ranges)):
        cards = split_cards("".join(hand for hand, _ in weighted_hands))
        if len({*cards, "Kd"}) == 7:
            deal_weights[tuple(hand for hand, _ in weighted_hands)] = prod(
                weight for _, weight in weighted_hands
            )
    hands = np.sort(pe.deal(ranges, "Kd", n=deal_count, seed=1).hands)[..., ::-1]
    counts = Counter(map(tuple, pe.card_text(hands)))
    assert set(counts) == set(deal_weights)
    weights = np.array(list(deal_weights.values()))
    expected = weights / weights.sum() * deal_count
    assert_chi_squared(np.array([counts[key] for key in deal_weights]), expected)


def test_unknown_cards_are_uniform_and_deals_are_independent():
    hands, boards = pe.deal(["AsAh", "Kd??"], "2c3c4c", "5c", opponents=1, n=200_000, seed=1)
    for column in (hands[:, 1, 1], hands[:, 2, 0], boards[:, 4]):
        _, pair_counts = np.unique(52 * column[::2].astype(int) + column[1::2], return_counts=True)
        assert_chi_squared(pair_counts, np.full(45 * 45, 100_000 / 45**2))


@pytest.mark.parametrize(
    ("seats", "game", "shape"),
    [
        (["KK", "15%", *["random"] * 21], "holdem", (23, 2, 5)),
        (["AA", "$ds"], "omaha6", (2, 6, 5)),
        (["random"] * 8, "stud", (8, 6, 1)),
        (["7s4d2c", "random"], "deuce-to-seven", (2, 5, 0)),
        (["random"], "short-deck", (1, 2, 5)),
    ],
)
def test_deals_have_distinct_cards_from_the_deck_and_the_ranges(seats, game, shape):
    hands, boards = pe.deal(seats, game=game, n=300, seed=2)
    assert (*hands.shape[1:], boards.shape[1]) == shape
    cards = np.sort(np.hstack([hands.reshape(300, -1), boards]).astype(int))
    assert (np.diff(cards) > 0).all()
    assert 52 - pe.get_game(game).deck == cards.min() < cards.max() == 51
    if seats[0] in ("KK", "AA"):
        assert all(hand in pe.Range(seats[1], game) for hand in hands[:30, 1])


def test_deals_average_to_the_equity_and_a_seed_reproduces_them():
    seats = ["QQ+,AK:0.5", "JJ+,AQs+"]
    deals = pe.deal(seats, n=200_000, seed=3)
    assert pe.equity_batch(*deals).mean(axis=0) == pytest.approx(pe.equity(seats).equity, abs=0.005)
    assert (pe.deal(seats, n=10, seed=3).hands == deals.hands[:10]).all()
    assert (pe.deal(seats, n=10).boards != deals.boards[:10]).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hands": ["AA"] * 3}, "no legal deal"),
        ({"hands": ["TT+,AK"] * 9, "n": 10**8}, "hour|too rare"),
        ({"opponents": 24}, "23 seats"),
        ({"opponents": 2, "n": 10**12}, "out="),
        ({"opponents": 2, "n": -1}, "n must be"),
        ({"opponents": 2, "game": "double-trouble"}, "cannot deal"),
        ({"opponents": 2, "out": np.zeros(3)}, "out must be"),
        ({}, "no seat"),
    ],
)
def test_deal_raises_on_invalid_input(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.deal(**options)
