"""Discards from the hand as dealt: the exact job against brute force, and rollouts against it."""

from functools import cache
from itertools import combinations
from statistics import fmean
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.deals.choosing_seats import supports_policy
from pokereval.equities.exact import discards
from tests.reference import DECK, split_cards
from tests.reference_scorer import compute_shares

CRAZY = "crazy-pineapple"
FLOP = "2h7h9c"


def test_crazy_pineapple_matches_known_value():
    result = pe.equity(["AhKhQd", "8c8d"], game=CRAZY)
    assert result.exact
    assert result.equity[0] == pytest.approx(0.56204, abs=5e-6)
    assert pe.equity(["AhKhQd", "8c8d"], game=CRAZY, trials=10).equity == result.equity
    assert pe.equity_batch([["AhKhQd", "8c8d"]], game=CRAZY)[0] == pytest.approx(result.equity)


@pytest.mark.parametrize(
    ("name", "hand", "seen_count"),
    [("pineapple", "AhKh8s", 0), (CRAZY, "AhKh8s", 3), ("spoilers", "AhKh8s2d", 3)],
)
def test_best_discard_matches_brute_force(name, hand, seen_count):
    game = pe.get_game(name)
    stub = split_cards("Qh3h4hAs8h7c6d5sKd")
    dead = [card for card in DECK if card not in [*split_cards(hand), "9c", "9d", *stub]]

    @cache
    def compute_share(kept, board):
        return compute_shares(game, [list(kept), ["9c", "9d"]], list(board))[0]

    def compute_mean(kept, board):
        runouts = combinations(sorted(set(stub) - set(board)), 5 - len(board))
        return fmean(compute_share(kept, frozenset([*board, *cards])) for cards in runouts)

    expected = fmean(
        max(compute_mean(kept, board) for kept in combinations(split_cards(hand), 2))
        for board in combinations(stub, seen_count)
    )
    assert pe.equity([hand, "9c9d"], dead=dead, game=game).equity[0] == pytest.approx(expected)


@pytest.mark.parametrize(("game", "board"), [("pineapple", ""), (CRAZY, FLOP)])
@pytest.mark.parametrize("opponents", [["TT+,AQs:0.5"], ["8c8d", "JJ"], ["????"]])
def test_discard_that_is_due_is_the_best_of_keeps(game, board, opponents):
    choices = pe.keeps("AhKhQd", opponents, game, board=board, method="exact")
    result = pe.equity(["AhKhQd", *opponents], board, game=game)
    assert result.equity == pytest.approx(choices[choices.best].equity)


def test_seat_order_and_stakes_do_not_change_the_equity():
    first = pe.equity(["AhKhQd", "TT+"], game=CRAZY)
    second = pe.equity(["TT+", "AhKhQd"], game=CRAZY, stakes=[10, 10])
    assert second.equity[::-1] == pytest.approx(first.equity)
    assert second.outcomes[0, 20] == pytest.approx(first.win[0])


def test_flops_add_up_to_their_parent():
    dead = [rank + suit for rank in "23456" for suit in "cdhs"]
    result = pe.equity(["AhKhQd", "8c8d"], dead=dead, game=CRAZY)
    frame = result.by_flop().to_frame()
    assert frame["probability"] @ frame["equity1"] == pytest.approx(result.equity[0])


@pytest.mark.parametrize(
    ("hands", "game"),
    [
        (["AhKhQd", "AsKsQc"], CRAZY),
        (["9h8h8d", "9s8s8c"], "pineapple"),
        (["AhKhQh2h3h4c5c", "AsKsQs2s3s4d5d"], "anaconda"),
        (["AhKh9h2c3c4c7h", "AdKd9d2s3s4s7d"], "red-vs-black"),
        ([suit.join("AKQ9432") + suit for suit in "cdhs"], "anaconda"),
    ],
)
def test_suit_isomorphic_seats_get_equal_equity(hands, game):
    assert pe.equity(hands, game=game, seed=1).equity == pytest.approx(
        [1 / len(hands)] * len(hands)
    )


def test_equilibrium_is_mixed_when_no_pure_equilibrium_exists():
    wins = np.array([[[1, 0], [0, 0.5]], [[0.9, 0.6], [0.2, 0.1]]])
    first, second = discards.find_equilibria(np.stack([wins, 1 - wins], axis=-1), 1024)
    assert first == pytest.approx(np.array([[1 / 3, 2 / 3], [1, 0]]), abs=0.03)
    assert second == pytest.approx(np.array([[1 / 3, 2 / 3], [0, 1]]), abs=0.03)


@pytest.mark.parametrize(
    ("hand", "board", "game"),
    [("AhKhQd", "", CRAZY), ("AhKhQd", "", "pineapple"), ("AhKh2d3d", FLOP, "spoilers")],
)
def test_rollouts_are_close_to_the_best_discard_and_never_better(hand, board, game):
    best = pe.equity([hand, "8c8d"], board, game=game)
    with mock.patch.object(discards, "MAX_SECONDS", 0):
        sampled = pe.equity([hand, "8c8d"], board, game=game, stderr=0.003, seed=1)
    assert best.exact
    assert not sampled.exact
    assert best.equity[0] - 0.03 < sampled.equity[0] < best.equity[0] + 4 * sampled.stderr[0]


def test_discard_that_is_due_against_a_random_seat_is_the_best_one():
    options = {"game": "pineapple", "trials": 40_000, "seed": 1}
    result = pe.equity(["AhKhQd", "random"], **options)
    expected = pe.equity(["AhKh", "random"], dead="Qd", **options)
    policy = result._request.policy
    assert policy.seats[0]["option_count"] == 1
    assert result.equity[0] == pytest.approx(expected.equity[0], abs=4 * result.stderr[0])


def test_staged_discards_are_worth_less_than_a_late_one_and_more_than_an_early_one():
    hands = ["AhKh2d3d4c", "8c8d"]
    game = pe.get_game("bonus-holdem")
    early, late = (pe.equity(hands, game=game.replace(choose_at=count)) for count in "04")
    staged = pe.equity(hands, game=game, stderr=0.004, seed=1)
    assert early.equity[0] + 0.03 < staged.equity[0] < late.equity[0]


@pytest.mark.parametrize(
    "game", list(filter(supports_policy, pe.list_games())), ids=lambda game: game.name
)
def test_random_seat_beats_random_cards(game):
    # Seats must all choose a row, and in red-vs-black a choice gains one half but loses the other.
    if game.choose_group or game.name == "red-vs-black":
        result = pe.equity(["random"] * 3, game=game, trials=300, seed=1)
        assert result.equity == pytest.approx([1 / 3] * 3, abs=4 * max(result.stderr))
        return
    random_cards = "|".join(["??" * game.hand] * game.entries)
    options = {"assume": game.assume or None, "trials": 3000, "seed": 1}
    if game.draws:
        random_cards = "*" * game.hand
    result = pe.equity(["random", random_cards], game=game, **options)
    assert result.equity[0] > 0.5 + 2 * result.stderr[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.equity(["AhKhQd", "8c8d"], FLOP, game="pineapple"), "before the board"),
        (lambda: pe.equity(["AhKhQd", "8c8d"], FLOP + "3d", game=CRAZY), "with 3 board cards up"),
        (lambda: pe.equity(["AhKhQd", "8c8d"], FLOP, game=CRAZY).by_next_card(), "it kept"),
        (lambda: pe.equity(["AhKhQd", "88"], FLOP, game=CRAZY).by_combo(1), "by_combo needs"),
        (lambda: pe.equity(["AhKhQdJd", "8c8d"], game=CRAZY), "4 cards"),
        (lambda: pe.equity(["AhKhQd", "8c8dQd"], game=CRAZY), "Qd appears twice"),
        (lambda: pe.equity(["AhKhQd", "random"], game=CRAZY, method="exact"), "only be sampled"),
        (lambda: pe.showdown(["AhKhQd", "8c8d"], FLOP + "3d4d", CRAZY), "that it keeps"),
    ],
)
def test_invalid_discard_raises(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()
