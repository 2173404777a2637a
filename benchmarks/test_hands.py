"""Evaluating hands."""

import ctypes

import eval7
import numba
import numpy as np
import phevaluator
import pokerkit
import pytest
from pokerfast import equity as pokerfast
from xiapl.card import Card
from xiapl.eval import describe_hand, evaluate_cards

import pokereval as pe
from benchmarks.inputs import deal_card_groups, deal_card_rows, deal_card_strings
from benchmarks.peers import import_optional_peer
from pokereval import jit
from pokereval.hands import row_evaluator
from tests.reference import DECK, split_cards

MILLION = 1_000_000


def test_evaluate_string(make_benchmark):
    hand_count = 20_000
    # Local names keep attribute lookups out of the timed loops.
    our_evaluate = pe.evaluate
    peer_evaluate = import_optional_peer("holdem_hand_evaluator").evaluate_hand

    def make_callables():
        hands = deal_card_strings(hand_count, 7)
        return (
            lambda: [our_evaluate(hand) for hand in hands],
            lambda: [peer_evaluate(hand) for hand in hands],
        )

    label = "`evaluate`, a seven-card string"
    make_benchmark(label, "holdem-hand-evaluator", target_ratio=1.3).time_rounds(
        make_callables, round_count=25, item_count=hand_count
    )


def test_evaluate_list_of_numbers(make_benchmark):
    make_benchmark("`evaluate`, a list of numbers", "phevaluator", target_ratio=2).time_calls(
        pe.evaluate,
        lambda row: phevaluator.evaluate_cards(*row),
        lambda count: [(row,) for row in deal_card_rows(count, 7).tolist()],
        call_count=5000,
    )


def test_evaluate_numpy_row(make_benchmark):
    pkrbot = import_optional_peer("pkrbot")
    hand_count = 20_000

    def make_callables():
        hands = deal_card_rows(hand_count, 7)
        rows = list(hands)
        ranks, suits = map(list, np.divmod(hands, 4))
        return (
            lambda: list(map(pe.evaluate, rows)),
            lambda: list(map(pkrbot.evaluate, ranks, suits)),
        )

    make_benchmark("`evaluate`, a numpy row", "pkrbot", target_ratio=1).time_rounds(
        make_callables, item_count=hand_count
    )


def test_evaluate_omaha(make_benchmark):
    make_benchmark("`evaluate`, Omaha", "phevaluator", target_ratio=2).time_calls(
        lambda hand, board: pe.evaluate(hand, board, game="omaha"),
        lambda hand, board: phevaluator.evaluate_omaha_cards(*board, *hand),
        lambda count: [(row[:4], row[4:]) for row in deal_card_rows(count, 9).tolist()],
        call_count=5000,
    )


def test_category(make_benchmark):
    hand_count = 20_000

    def make_callables():
        hands = deal_card_strings(hand_count, 7)
        strengths = pe.evaluate_batch(hands).tolist()
        peer_values = [eval7.evaluate(list(map(eval7.Card, split_cards(hand)))) for hand in hands]
        return (
            lambda: list(map(pe.category, strengths)),
            lambda: list(map(eval7.handtype, peer_values)),
        )

    make_benchmark("`category`", "eval7", target_ratio=1).time_rounds(
        make_callables, item_count=hand_count
    )


def test_best_hand_description(make_benchmark):
    def describe_with_xiapl(hand, board):
        text = hand + board
        cards = [Card.from_string(text[i : i + 2]) for i in range(0, len(text), 2)]
        return describe_hand(evaluate_cards(cards))

    make_benchmark("`best_hand`, in words", "xiapl", target_ratio=2).time_calls(
        lambda hand, board: str(pe.best_hand(hand, board)),
        describe_with_xiapl,
        lambda count: deal_card_groups(count, 2, 5),
        call_count=5000,
    )


def test_best_hand_cards(make_benchmark):
    make_benchmark("`best_hand`, with its cards", "pokerkit", target_ratio=2).time_calls(
        lambda hand, board: pe.best_hand(hand, board).cards,
        lambda hand, board: pokerkit.StandardHighHand.from_game(hand, board).cards,
        lambda count: deal_card_groups(count, 2, 5),
        call_count=1000,
    )


@pytest.mark.parametrize("path", row_evaluator.SIMD_PATHS)
def test_evaluate_batch_on_each_path(make_benchmark, path, monkeypatch):
    monkeypatch.setattr(row_evaluator, "simd_path", path)
    peer_output = np.empty(MILLION, np.uint16).ctypes.data_as(ctypes.POINTER(ctypes.c_uint16))

    def make_callables():
        hands = deal_card_rows(MILLION, 7)
        hand_bytes = hands.tobytes()
        return (
            lambda: pe.evaluate_batch(hands, threads=1),
            lambda: pokerfast._load().pf_evaluate(hand_bytes, MILLION, 7, peer_output),
        )

    label = f"`evaluate_batch`, a million hands, {path}"
    target_ratio = {"avx512": 6, "portable": 1.5}.get(path, 4)
    make_benchmark(label, "pokerfast's C entry", target_ratio).time_rounds(make_callables)


@pytest.mark.parametrize(
    ("variant", "options"),
    [
        ("ace-to-five", {"ranking": "ace-to-five"}),
        ("deuce-to-seven", {"ranking": "deuce-to-seven"}),
        ("deuces wild", {"wild": "2"}),
    ],
)
def test_evaluate_batch_with_lows_and_wild_cards(make_benchmark, variant, options):
    def make_callables():
        hands = deal_card_rows(MILLION, 7)
        baseline_hands = hands.copy()  # so that neither call warms the cache for the other
        return (
            lambda: pe.evaluate_batch(hands, threads=1, **options),
            lambda: pe.evaluate_batch(baseline_hands, threads=1),
        )

    label = f"`evaluate_batch`, a million hands, {variant}"
    make_benchmark(label, "our high hands").time_rounds(make_callables)


@pytest.mark.parametrize("hand_count", [100, 50_000])
def test_evaluate_batch_of_strings(make_benchmark, hand_count):
    holdem_hand_evaluator = import_optional_peer("holdem_hand_evaluator")

    def make_callables():
        hands = deal_card_strings(hand_count, 7)
        return (
            lambda: pe.evaluate_batch(hands),
            lambda: list(map(holdem_hand_evaluator.evaluate_hand, hands)),
        )

    label = f"`evaluate_batch`, each of {hand_count:,} strings"
    make_benchmark(label, "holdem-hand-evaluator", target_ratio=2).time_rounds(
        make_callables, round_count=25, item_count=hand_count
    )


def test_evaluate_batch_of_omaha_rows(make_benchmark):
    row_count = 200_000
    peer_row_count = 20_000

    def make_callables():
        cards = deal_card_rows(row_count, 9)
        peer_rows = cards[:peer_row_count].tolist()
        return (
            lambda: pe.evaluate_batch(cards[:, 5:], cards[:, :5], game="omaha", threads=1),
            lambda: [phevaluator.evaluate_omaha_cards(*row) for row in peer_rows],
        )

    make_benchmark("`evaluate_batch`, each Omaha row", "phevaluator", target_ratio=2).time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


def test_jit_evaluate_in_numba_loop(make_benchmark):
    address = ctypes.cast(pokerfast._load().pf_evaluate, ctypes.c_void_p).value
    argument_types = [ctypes.c_void_p, ctypes.c_int, ctypes.c_int, ctypes.c_void_p]
    peer_evaluate = ctypes.CFUNCTYPE(ctypes.c_int, *argument_types)(address)

    @numba.njit
    def sum_our_strengths(hands):
        total = 0
        for row in range(len(hands)):
            total += jit.evaluate(hands[row])
        return total

    @numba.njit
    def sum_peer_strengths(hands):
        total = 0
        output = np.zeros(1, np.uint16)
        for row in range(len(hands)):
            peer_evaluate(hands[row].ctypes.data, 1, 7, output.ctypes.data)
            total += output[0]
        return total

    def make_callables():
        hands = deal_card_rows(MILLION, 7)
        return lambda: sum_our_strengths(hands), lambda: sum_peer_strengths(hands)

    label = "`jit.evaluate` in a numba loop"
    make_benchmark(label, "pokerfast's C entry", target_ratio=2).time_rounds(
        make_callables, item_count=MILLION
    )


def test_card_numbers(make_benchmark):
    hand_count = 50_000
    numbers_by_name = {name: number for number, name in enumerate(DECK)}

    def parse_with_loop(texts):
        return np.array(
            [[numbers_by_name[text[i : i + 2]] for i in range(0, 14, 2)] for text in texts]
        )

    def make_callables():
        texts = deal_card_strings(hand_count, 7)
        return lambda: pe.card_numbers(texts), lambda: parse_with_loop(texts)

    label = f"`card_numbers`, each of {hand_count:,} hands"
    make_benchmark(label, "a Python loop", target_ratio=2).time_rounds(
        make_callables, item_count=hand_count
    )


def test_card_text(make_benchmark):
    hand_count = 50_000

    def make_callables():
        rows = deal_card_rows(hand_count, 7)
        return (
            lambda: pe.card_text(rows),
            lambda: ["".join([DECK[card] for card in row]) for row in rows.tolist()],
        )

    label = f"`card_text`, each of {hand_count:,} hands"
    make_benchmark(label, "a Python loop", target_ratio=2).time_rounds(
        make_callables, item_count=hand_count
    )
