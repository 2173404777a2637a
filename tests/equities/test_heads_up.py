"""`HandVsRange`, and the choice between it and sampling."""

import pytest

import pokereval as pe
from pokereval.equities.exact.heads_up import HandVsRange
from tests.games.deals import deal_hands, list_deck
from tests.helpers import assert_matches, enumerate_equity, spy_on


def make_opponent_seat(game, stub, rng):
    weights = {"".join(rng.sample(stub, 2)): rng.choice([1, 0.3, 1e-9]) for _ in range(40)}
    return rng.choice(["random", stub[0] + "??", "77+,AJs+,KQo", pe.Range(weights, game)])


@pytest.mark.parametrize("name", ["holdem", "short-deck"])
@pytest.mark.parametrize("board_count", [3, 4, 5])
@pytest.mark.parametrize("suits", ["cdhs", "hs", "h"])
def test_hand_vs_range_matches_deal_enumeration(name, board_count, suits, rng):
    game = pe.get_game(name)
    for _ in range(8):
        board_deck = [card for card in list_deck(game) if card[1] in suits]
        _, board, _ = deal_hands(game, 0, rng, board_deck)
        board = board[:board_count]
        stub = [card for card in list_deck(game) if card not in board]
        rng.shuffle(stub)
        hero = stub.pop() + stub.pop()
        dead = [stub.pop() for _ in range(rng.choice([0, 9]))]
        seats = rng.sample([hero, make_opponent_seat(game, stub, rng)], 2)
        with spy_on(HandVsRange, "accumulate_steps") as calls:
            actual = pe.equity(seats, board, dead, game)
        expected = enumerate_equity(seats, board, dead, game)
        assert calls.called
        assert_matches(actual, (expected.equity, expected.win, expected.tie, expected.deals))


@pytest.mark.parametrize("options", [{"trials": 1000}, {"stderr": 0.02}])
def test_auto_selects_faster_method_when_given_sample_size(options):
    assert not pe.equity(["AhKh"], "2h7h9cTs", opponents=2, **options).exact
    assert pe.equity(["AhKh"], "2h7h9cTs", opponents=1, **options).exact


def test_auto_is_exact_when_sampling_would_be_slower():
    assert pe.equity(["AhKh", "QQ+", "JJ-"], "2h7h9cTs", stderr=1e-6).exact
