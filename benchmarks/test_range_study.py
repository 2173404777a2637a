"""Studying a range."""

import random

import numpy as np
import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_groups, deal_card_rows
from tests.reference import RANKS


@pytest.mark.parametrize("game", ["holdem", "omaha"])
def test_nut_classes_of_every_hand(make_benchmark, game):
    def count_class(name, board):
        return pe.hits("*", board, game=game, threads=1).combos[name]

    label = f"`hits` with the nut classes, every {game} hand on a turn"
    make_benchmark(label, "our `hits` without them").time_calls(
        lambda board: count_class("nuts", board),
        lambda board: count_class("set", board),
        lambda count: deal_card_groups(count, 4),
        call_count=5,
    )


@pytest.mark.parametrize(("game", "hole_count"), [("holdem", 2), ("omaha", 4)])
def test_nuts_by_row(make_benchmark, game, hole_count):
    row_count = 20_000
    peer_row_count = 200

    def make_callables():
        hands, boards = np.hsplit(deal_card_rows(row_count, hole_count + 5), [hole_count])
        rows = list(zip(hands, boards))[:peer_row_count]
        return (
            lambda: pe.classify(hands, boards, game, threads=1)["nuts"],
            lambda: [pe.nuts(board, dead=hand, game=game).hand for hand, board in rows],
        )

    make_benchmark(
        f"`classify` for the nuts, each {game} river", "a loop over our `nuts`"
    ).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count, round_count=5
    )


def test_outs_to_the_nuts(make_benchmark):
    def list_nut_hands(hand, board):
        cards = np.setdiff1d(np.arange(52), pe.card_numbers(hand + board))
        return [pe.nuts(board + pe.card_text(card), hand, "omaha").hand for card in cards]

    make_benchmark("`outs` to the nuts, Omaha", "a loop over our `nuts`").time_calls(
        lambda hand, board: pe.outs(hand, board, game="omaha", at_least="nuts").cards,
        list_nut_hands,
        lambda count: deal_card_groups(count, 4, 3),
        call_count=10,
    )


@pytest.mark.parametrize(
    ("game", "hands", "flop_count"), [("holdem", ["15%", "25%"], 20), ("omaha", ["10%", "20%"], 3)]
)
def test_flop_pattern(make_benchmark, game, hands, flop_count):
    def make_callables():
        rank = random.randint(8, 12)
        flops = deal_card_rows(flop_count, 3)
        return (
            lambda: pe.equity(hands, f"{RANKS[rank]}xx", game=game, threads=1),
            lambda: [pe.equity(hands, flop, game=game, threads=1) for flop in flops],
        )

    label = f"`equity` on a pattern such as Qxx, two {game} ranges"
    make_benchmark(label, "our `equity` on one flop").time_rounds(
        make_callables, peer_item_count=flop_count, round_count=3
    )


def test_solver_file(make_benchmark, tmp_path):
    path = tmp_path / "open.rng"
    classes = []
    for cards in pe.card_classes(4).cards:
        suits = [
            "".join(RANKS[card // 4] for card in cards if card % 4 == suit) for suit in range(4)
        ]
        classes.append("".join(f"({ranks})" if len(ranks) > 1 else ranks for ranks in suits))

    def make_callables():
        path.write_text("".join(f"{name}\n{random.random():.3f};0.0\n" for name in classes))
        percent = random.uniform(5, 95)
        return lambda: pe.Range.from_file(path), lambda: pe.Range(f"{percent:.2f}%", "omaha")

    make_benchmark("`Range.from_file`, MonkerSolver's Omaha", "our Omaha percentage").time_rounds(
        make_callables, round_count=5
    )
