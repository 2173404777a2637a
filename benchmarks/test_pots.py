"""Pots and prize money."""

import random
from functools import partial
from itertools import combinations, cycle

import numpy as np
import pokerkit
import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_groups, deal_card_rows
from benchmarks.peers import enumerate_with_poker_equity
from tests.histories.simulator import SimulatedHand
from tests.reference import DECK


def deal_all_ins(deal_count, seat_count=3, board_count=5):
    """Return `deal_count` tuples of hold'em hands, a board and distinct stakes."""
    group_sizes = [2] * seat_count + [board_count]
    return [
        (hands, board, random.sample(range(10, 500), seat_count))
        for *hands, board in deal_card_groups(deal_count, *group_sizes)
    ]


def compute_peer_shares(hands, board, _stakes):
    return enumerate_with_poker_equity("holdem", hands, board)


def test_showdown(make_benchmark):
    make_benchmark("`showdown`, three seats", "poker-equity", target_ratio=2).time_calls(
        lambda hands, board, _stakes: pe.showdown(hands, board).shares,
        compute_peer_shares,
        deal_all_ins,
        call_count=500,
    )


def test_showdown_with_side_pots(make_benchmark):
    label = "`showdown`, with side pots"
    make_benchmark(label, "poker-equity, shares only", target_ratio=1).time_calls(
        lambda hands, board, stakes: pe.showdown(hands, board, stakes=stakes).payouts,
        compute_peer_shares,
        deal_all_ins,
        call_count=500,
    )


@pytest.mark.parametrize("table_count", [256, 4096])
def test_settle_showdowns(make_benchmark, table_count):
    peer_table_count = 256

    def make_callables():
        generator = np.random.default_rng()
        cards = deal_card_rows(table_count, 23).astype(np.int8)
        hands = cards[:, :18].reshape(-1, 9, 2).copy()
        boards = cards[:, 18:].copy()
        has_folded = generator.random((table_count, 9)) < 0.5
        has_folded[np.arange(table_count), generator.integers(0, 9, table_count)] = False
        hands[has_folded] = -1
        stakes = generator.integers(1, 200, (table_count, 9))
        tables = [
            ([hand or None for hand in pe.card_text(seats)], pe.card_text(board), bets.tolist())
            for seats, board, bets in zip(hands[:peer_table_count], boards, stakes)
        ]
        return (
            lambda: pe.settle_showdowns(hands, boards, stakes=stakes, threads=1),
            lambda: [pe.showdown(seats, board, stakes=bets) for seats, board, bets in tables],
        )

    label = f"`settle_showdowns`, each of {table_count:,} nine-seat tables"
    make_benchmark(label, "our own `showdown`, in a loop", target_ratio=100).time_rounds(
        make_callables, item_count=table_count, peer_item_count=peer_table_count
    )


@pytest.mark.parametrize(("seat_count", "board_count"), [(3, 0), (6, 0), (3, 3)])
def test_equity_with_stakes(make_benchmark, seat_count, board_count):
    street = "on a flop" if board_count else "before the flop"
    label = f"`equity` with {seat_count} different stakes, {street}"
    make_benchmark(label, "our own, without stakes", target_ratio=1 / 3).time_calls(
        lambda hands, board, stakes: pe.equity(hands, board, stakes=stakes).payouts,
        lambda hands, board, _stakes: pe.equity(hands, board).equity,
        partial(deal_all_ins, seat_count=seat_count, board_count=board_count),
        call_count=200,
    )


def test_equity_batch_with_stakes(make_benchmark):
    row_count = 20_000

    def make_callables():
        cards = deal_card_rows(row_count, 9)
        hands = cards[:, :6].reshape(-1, 3, 2)
        boards = cards[:, 6:]
        stakes = deal_card_rows(row_count, 3).astype(int) + 1  # distinct within each row
        return (
            lambda: pe.equity_batch(hands, boards, stakes=stakes, threads=1),
            lambda: pe.equity_batch(hands, boards, threads=1),
        )

    label = "`equity_batch` with 3 different stakes, each flop"
    make_benchmark(label, "our own, without stakes", target_ratio=1 / 3).time_rounds(
        make_callables, item_count=row_count
    )


@pytest.mark.parametrize("has_stakes", [False, True])
@pytest.mark.parametrize(("street", "board_count"), [("river", 5), ("flop", 3)])
@pytest.mark.parametrize("row_count", [256, 4096])
def test_equity_batch_with_folds(make_benchmark, row_count, street, board_count, has_stakes):
    rng = np.random.default_rng()

    def make_callables():
        hands, boards = pe.deal(opponents=9, n=row_count, seed=rng)
        is_folded = rng.random((row_count, 9)).argsort() >= rng.integers(1, 10, (row_count, 1))
        folded_hands = np.where(is_folded[..., None], -1, hands.astype(np.int8))
        stakes = rng.integers(1, 500, (row_count, 9)) if has_stakes else None
        solve = partial(pe.equity_batch, boards=boards[:, :board_count], stakes=stakes, threads=1)
        return partial(solve, folded_hands), partial(solve, hands)

    suffix = " and stakes" if has_stakes else ""
    label = f"`equity_batch`, 9 seats with folds{suffix}, each of {row_count:,} {street}s"
    make_benchmark(label, "our own, without folds", target_ratio=1 / 2).time_rounds(
        make_callables, item_count=row_count
    )


@pytest.mark.parametrize(
    ("player_count", "prize_count", "call_count"), [(3, 2, 500), (6, 3, 100), (9, 6, 3)]
)
def test_icm(make_benchmark, player_count, prize_count, call_count):
    prizes = [500, 300, 200, 120, 80, 50][:prize_count]
    label = f"`icm`, {player_count} players and {prize_count} prizes"
    make_benchmark(label, "pokerkit", target_ratio=2).time_calls(
        lambda stacks: pe.icm(stacks, prizes),
        lambda stacks: pokerkit.calculate_icm(prizes, stacks),
        lambda count: [(random.sample(range(100, 10_000), player_count),) for _ in range(count)],
        call_count=call_count,
    )


@pytest.mark.parametrize(
    ("player_count", "prize_count", "call_count"), [(12, 12, 200), (1000, 150, 3)]
)
def test_icm_of_large_field(make_benchmark, player_count, prize_count, call_count):
    prizes = [1000 / place for place in range(1, prize_count + 1)]
    label = f"`icm`, {player_count:,} players and {prize_count} prizes"
    make_benchmark(label, "pokerkit, for only 1 prize").time_calls(
        lambda stacks: pe.icm(stacks, prizes),
        lambda stacks: pokerkit.calculate_icm(prizes[:1], stacks),
        lambda count: [(random.sample(range(100, 10_000), player_count),) for _ in range(count)],
        call_count=call_count,
    )


@pytest.mark.parametrize(("all_in_rate", "description"), [(0.007, "one in 20"), (0.1, "half")])
def test_read_all_ins(make_benchmark, tmp_path, all_in_rate, description):
    hand_count = 100_000
    peer_hand_count = 300
    path = tmp_path / "hands.txt"

    def make_callables():
        # Simulating a hand takes longer than reading it, so each is written under several numbers.
        hands = [SimulatedHand(0, all_in_rate=all_in_rate) for _ in range(hand_count // 20)]
        texts = [hand.play(random).text for hand in hands]
        path.write_text(
            "".join(
                text.replace("#0:", f"#{number}:")
                for number, text in zip(range(hand_count), cycle(texts))
            )
        )
        peer_text = "".join(texts[:peer_hand_count])
        return (
            lambda: pe.read_all_ins(path, threads=1),
            lambda: list(pokerkit.HandHistory.from_pokerstars(peer_text)),
        )

    label = f"`read_all_ins`, each of 100,000 hands, {description} all in"
    make_benchmark(label, "pokerkit, reading only", target_ratio=50).time_rounds(
        make_callables, round_count=2, item_count=hand_count, peer_item_count=peer_hand_count
    )


def test_equity_with_two_runs(make_benchmark):
    def solve_with_loop(hands, board):
        """Return the probability of winning both runs, from an exact equity for each first run."""
        unseen_cards = [card for card in DECK if card not in "".join([*hands, board])]
        runouts = list(map("".join, combinations(unseen_cards, 2)))
        won_runouts = [cards for cards in runouts if pe.equity(hands, board + cards).win[0]]
        return sum(pe.equity(hands, board, cards).win[0] for cards in won_runouts) / len(runouts)

    make_benchmark(
        "`equity` with two runs from a flop", "our own, in a loop", target_ratio=2
    ).time_calls(
        lambda hands, board: pe.equity(hands, board, runs=2, threads=1).win,
        solve_with_loop,
        lambda count: [(hands, board) for *hands, board in deal_card_groups(count, 2, 2, 3)],
        call_count=10,
    )
