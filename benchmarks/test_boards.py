"""Exact equity on two boards and with wild cards."""

import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_groups
from tests.helpers import enumerate_equity


@pytest.mark.parametrize(
    ("label", "game", "board_sizes", "target_ratio"),
    [
        ("Two known hands on two Omaha flops", pe.get_game("double-board-omaha"), [3, 3], 50),
        ("Two known hands before the flop, deuces wild", pe.get_game("holdem", wild="2"), [], 20),
    ],
)
def test_known_hands(make_benchmark, label, game, board_sizes, target_ratio):
    def deal_spots(spot_count):
        deals = deal_card_groups(spot_count, game.hand, game.hand, *board_sizes)
        return [(groups[:2], groups[2:]) for groups in deals]

    make_benchmark(label, "our enumeration of every deal", target_ratio).time_calls(
        lambda hands, board: pe.equity(hands, board, game=game, threads=1).equity,
        lambda hands, board: enumerate_equity(hands, board, "", game).equity,
        deal_spots,
        call_count=3,
        round_count=5,
    )
