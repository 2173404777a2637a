"""Arrays of states."""

from math import comb

import eval7
import numpy as np
import pytest
from pokerfast import equity as pokerfast
from xiapl.simulation import calculate_equity

import pokereval as pe
from benchmarks.inputs import deal_card_groups, deal_card_rows, make_xiapl_mask
from benchmarks.peers import XIAPL_EXACT
from tests.reference import DECK

BOARD_COUNTS = {"preflop hand": 0, "flop": 3, "turn": 4, "river": 5}


def make_pokerfast_callable(cards):
    """Return a callable for each row's equity against a random hand. A row is a hand and board."""
    queries = list(zip(pe.card_text(cards[:, :2]), pe.card_text(cards[:, 2:])))
    return lambda: pokerfast.equity_vs_random_many(queries)


@pytest.mark.parametrize("row_count", [256, 4096])
def test_evaluate_batch_of_deals(make_benchmark, row_count):
    def make_callables():
        deals = pe.deal(opponents=9, n=row_count)
        seats = deals.hands.swapaxes(0, 1)
        return (
            lambda: pe.evaluate_batch(deals, threads=1),
            lambda: [pe.evaluate_batch(hands, deals.boards, threads=1) for hands in seats],
        )

    label = f"`evaluate_batch`, 9 seats in each of {row_count:,} deals"
    make_benchmark(label, "our own, a call for each seat", target_ratio=1).time_rounds(
        make_callables, item_count=row_count
    )


@pytest.mark.parametrize("row_count", [256, 4096])
def test_equity_batch_with_range_by_row(make_benchmark, row_count):
    peer_row_count = 100

    def make_callables():
        cards = deal_card_rows(row_count, 7)
        hands, boards = np.split(cards, [2], axis=1)
        weights = np.random.default_rng().random((row_count, 1326))
        return (
            lambda: pe.equity_batch(hands, boards, against=weights, threads=1),
            lambda: [
                pe.equity([hands[row], weights[row]], boards[row]).equity
                for row in range(peer_row_count)
            ],
        )

    label = f"`equity_batch`, a different range on each of {row_count:,} rivers"
    make_benchmark(label, "our own, in a loop", target_ratio=2).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


@pytest.mark.parametrize(("row_count", "target_ratio"), [(10, 2), (100_000, 8)])
def test_equity_batch_of_known_hands(make_benchmark, row_count, target_ratio):
    peer_row_count = min(row_count, 10_000)

    def make_callables():
        cards = deal_card_rows(row_count, 7)
        columns = map(pe.card_text, np.split(cards[:peer_row_count], [2, 4], axis=1))
        spots = [
            ([make_xiapl_mask(hero), make_xiapl_mask(villain)], make_xiapl_mask(board))
            for hero, villain, board in zip(*columns)
        ]
        return (
            lambda: pe.equity_batch(cards[:, :4].reshape(-1, 2, 2), cards[:, 4:], threads=1),
            lambda: [calculate_equity(*spot, XIAPL_EXACT).players[0].equity for spot in spots],
        )

    label = f"`equity_batch`, two hands on each of {row_count:,} flops"
    make_benchmark(label, "xiapl on masks", target_ratio).time_rounds(
        make_callables, round_count=5, item_count=row_count, peer_item_count=peer_row_count
    )


def test_equity_batch_of_one_row(make_benchmark):
    label = "`equity_batch`, two hands on one flop"
    make_benchmark(label, "our `equity`", target_ratio=0.5).time_calls(
        lambda hands, board: pe.equity_batch([hands], [board], threads=1),
        lambda hands, board: pe.equity(hands, board, threads=1).equity,
        lambda count: [(hands, board) for *hands, board in deal_card_groups(count, 2, 2, 3)],
        call_count=500,
    )


@pytest.mark.parametrize(
    ("street", "row_count", "target_ratio"),
    [("river", 50_000, 100), ("turn", 10_000, 20), ("flop", 1000, 10)],
)
def test_equity_batch_against_random_hand(make_benchmark, street, row_count, target_ratio):
    peer_row_count = row_count // 50

    def make_callables():
        cards = deal_card_rows(row_count, 2 + BOARD_COUNTS[street])
        return (
            lambda: pe.equity_batch(cards[:, :2], cards[:, 2:], opponents=1, threads=1),
            make_pokerfast_callable(cards[:peer_row_count]),
        )

    label = f"`equity_batch` against a random hand, each {street}"
    make_benchmark(label, "pokerfast", target_ratio).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


@pytest.mark.parametrize(
    ("street", "opponents"), [("preflop hand", 1), ("flop", 1), ("river", 1), ("flop", 2)]
)
def test_equity_batch_with_thousand_trials(make_benchmark, street, opponents):
    """eval7 supports only one opponent. Against one, our result is exact, so it has less error."""
    row_count = 1000
    peer_row_count = 50
    trials = 1000
    any_hand = eval7.HandRange("22+,A2+,K2+,Q2+,J2+,T2+,92+,82+,72+,62+,52+,42+,32")
    eval7_deck = [eval7.Card(name) for name in DECK]

    def make_callables():
        cards = deal_card_rows(row_count, 2 + BOARD_COUNTS[street])
        hands = cards[:, :2]
        boards = cards[:, 2:]
        rows = [[eval7_deck[card] for card in row] for row in cards[:peer_row_count].tolist()]
        return (
            lambda: pe.equity_batch(hands, boards, opponents=opponents, trials=trials, threads=1),
            lambda: [
                eval7.py_hand_vs_range_monte_carlo(row[:2], any_hand, row[2:], trials)
                for row in rows
            ],
        )

    label = f"`equity_batch`, 1,000 trials against {opponents}, each {street}"
    target_ratio = 8 if opponents == 1 else None
    make_benchmark(label, "a loop over eval7, against 1", target_ratio).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


@pytest.mark.parametrize(("against", "target_ratio"), [("random", 20_000), ("30%", None)])
def test_combo_equity_on_rivers(make_benchmark, against, target_ratio):
    board_count = 5000
    peer_row_count = 500

    def make_callables():
        cards = deal_card_rows(board_count, 7)
        return (
            lambda: pe.combo_equity(cards[:, 2:], against, threads=1),
            make_pokerfast_callable(cards[:peer_row_count]),
        )

    label = f"`combo_equity` against {against} on rivers, each hand"
    make_benchmark(label, "pokerfast, against random", target_ratio).time_rounds(
        make_callables, item_count=comb(47, 2) * board_count, peer_item_count=peer_row_count
    )


def test_combo_histograms_on_turns(make_benchmark):
    board_count = 200
    peer_row_count = 100

    def make_callables():
        cards = deal_card_rows(board_count, 6)
        return (
            lambda: pe.combo_histograms(cards[:, 2:], threads=1),
            make_pokerfast_callable(cards[:peer_row_count]),
        )

    label = "`combo_histograms` on turns, each hand"
    make_benchmark(label, "pokerfast, the mean only", target_ratio=2).time_rounds(
        make_callables, item_count=comb(48, 2) * board_count, peer_item_count=peer_row_count
    )


def test_matchups_on_flop(make_benchmark):
    matchup_count = comb(49, 2) * comb(47, 2) // 2
    peer_matchup_count = 2000

    def make_callables():
        board = deal_card_rows(1, 3)[0]
        hands = pe.deal(board=board, opponents=2, n=peer_matchup_count).hands
        mask_pairs = [list(map(make_xiapl_mask, pair)) for pair in pe.card_text(hands)]
        board_mask = make_xiapl_mask(pe.card_text(board))
        return (
            lambda: pe.matchups(board, threads=1),
            lambda: [
                calculate_equity(pair, board_mask, XIAPL_EXACT).players[0].equity
                for pair in mask_pairs
            ],
        )

    label = "`matchups` on a flop, each pair of hands"
    make_benchmark(label, "xiapl on masks", target_ratio=2).time_rounds(
        make_callables, round_count=5, item_count=matchup_count, peer_item_count=peer_matchup_count
    )


@pytest.mark.parametrize("method_name", ["index", "cards"])
def test_indexer(make_benchmark, method_name):
    row_count = 500_000
    peer_row_count = 50_000
    indexer = pe.Indexer("river")
    evaluate = pe.evaluate  # keeps the attribute lookup out of the timed loop

    def make_callables():
        cards = deal_card_rows(row_count, 7)
        texts = pe.card_text(cards[:peer_row_count])
        arguments = [cards[:, :2].copy(), cards[:, 2:].copy()]
        if method_name == "cards":
            arguments = [indexer.index(*arguments)]
        return (
            lambda: getattr(indexer, method_name)(*arguments, threads=1),
            lambda: [evaluate(text) for text in texts],
        )

    label = f"`Indexer.{method_name}`, each river state"
    make_benchmark(label, "our `evaluate` on a string", target_ratio=2.5).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


def test_deal(make_benchmark):
    deal_count = 200_000
    peer_deal_count = 2000
    eval7_deck = eval7.Deck()

    def make_callables():
        return (
            lambda: pe.deal(opponents=9, n=deal_count, threads=1),
            lambda: [eval7_deck.sample(23) for _ in range(peer_deal_count)],
        )

    make_benchmark("`deal`, nine seats and a board", "eval7", target_ratio=2).time_rounds(
        make_callables, item_count=deal_count, peer_item_count=peer_deal_count
    )
