"""Exact equity of known hands."""

from functools import partial

import pytest
from pokerfast import equity as pokerfast

import pokereval as pe
from benchmarks.inputs import deal_card_groups
from benchmarks.peers import enumerate_with_poker_equity
from pokereval.cli.bench.peers import enumerate_hands_with_xiapl

STREET_LABELS = {0: "before the flop", 3: "on a flop", 5: "on a river"}


def deal_spots(spot_count, seat_count, hole_count=2, board_count=0, dead_count=0, min_card=0):
    """Return `spot_count` tuples of the `hands`, `board` and `dead` arguments of `equity`."""
    group_sizes = [hole_count] * seat_count + [board_count, dead_count]
    deals = deal_card_groups(spot_count, *group_sizes, min_card=min_card)
    return [(hands, board, dead) for *hands, board, dead in deals]


def compute_our_equity(hands, board, dead):
    return pe.equity(hands, board, dead).equity


@pytest.mark.parametrize("seat_count", [2, 3, 6])
def test_holdem_preflop(make_benchmark, seat_count):
    label = f"holdem, {seat_count} hands before the flop"
    make_benchmark(label, "pokerfast", target_ratio=25).time_calls(
        compute_our_equity,
        pokerfast.equity,
        partial(deal_spots, seat_count=seat_count),
        call_count=50,
        round_count=9,
    )


def test_holdem_flop(make_benchmark):
    make_benchmark("holdem, 2 hands on a flop", "xiapl", target_ratio=2).time_calls(
        compute_our_equity,
        lambda hands, board, _dead: enumerate_hands_with_xiapl(hands, board),
        partial(deal_spots, seat_count=2, board_count=3),
        call_count=2000,
        round_count=9,
    )


@pytest.mark.parametrize(
    (
        "game_name",
        "seat_count",
        "hole_count",
        "board_count",
        "dead_count",
        "call_count",
        "target_ratio",
    ),
    [
        ("holdem", 2, 2, 5, 0, 1000, 2),
        ("holdem", 9, 2, 0, 4, 10, 2),
        ("short-deck", 2, 2, 0, 0, 20, 100),
        ("omaha", 2, 4, 0, 0, 1, 1000),
        ("omaha5", 2, 5, 0, 0, 1, 1000),
        ("omaha6", 2, 6, 0, 0, 1, 1000),
        ("omaha-hi-lo", 2, 4, 0, 0, 1, 1000),
        ("omaha-hi-lo", 4, 4, 3, 0, 100, 2),
        ("stud", 2, 5, 0, 0, 1, 100),
        ("stud", 2, 6, 0, 8, 100, 2),
        ("stud", 2, 7, 0, 0, 500, 2),
        ("stud-hi-lo", 2, 5, 0, 0, 1, 100),
        ("razz", 2, 5, 0, 0, 1, 100),
        ("deuce-to-seven", 2, 3, 0, 0, 1, 100),
        ("badugi", 2, 2, 0, 0, 1, 100),
    ],
)
def test_every_game(
    make_benchmark,
    game_name,
    seat_count,
    hole_count,
    board_count,
    dead_count,
    call_count,
    target_ratio,
):
    game = pe.get_game(game_name)
    draws = 1 if game.draws else None
    min_card = 52 - game.deck
    description = STREET_LABELS[board_count] if game.board else f"of {hole_count} cards"
    label = f"{game_name}, {seat_count} hands {description}"
    if dead_count:
        label += f", {dead_count} dead"
    make_benchmark(label, "poker-equity", target_ratio).time_calls(
        lambda *spot: pe.equity(*spot, game=game_name, draws=draws, threads=1).equity,
        lambda *spot: enumerate_with_poker_equity(game_name, *spot),
        lambda count: deal_spots(count, seat_count, hole_count, board_count, dead_count, min_card),
        call_count=call_count,
        round_count=11,
    )
