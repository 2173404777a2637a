"""Odds, outs and choices."""

import random
from itertools import combinations
from math import comb

import numpy as np
import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_groups, deal_card_rows, insert_spaces
from benchmarks.peers import import_optional_peer
from tests.reference import split_cards

ARGUMENT_FACTORIES = {
    "hit_chance": lambda: (random.randint(1, 21), random.randint(1, 2)),
    "pot_odds": lambda: (random.randint(100, 900), random.randint(1, 90), random.random()),
    "raise_limits": lambda: ("no", random.randint(1, 900)),
    "nicknames": lambda: deal_card_groups(1, 2)[0],
    "get_game": lambda: (random.choice(pe.list_games()).name,),
    "card_classes": lambda: (3, deal_card_groups(1, 2)[0][0]),
}


def test_hits_over_all_flops(make_benchmark):
    def make_callables():
        is_in_range = np.random.permutation(1326) < 500
        hands = deal_card_rows(1755 * 500, 5)
        return (
            lambda: pe.hits(is_in_range.astype(float), threads=1).share["set"],
            lambda: pe.evaluate_batch(hands, threads=1),
        )

    label = "`hits` over all flops, 500 combos"
    baseline_name = "our `evaluate_batch` on 1,755 x 500 hands"
    make_benchmark(label, baseline_name, target_ratio=1 / 100).time_rounds(make_callables)


def test_hits_of_every_omaha_hand(make_benchmark):
    def make_callables():
        flop = deal_card_rows(1, 3)[0]
        cards = deal_card_rows(comb(49, 4), 7)
        return (
            lambda: pe.hits("*", flop, game="omaha", threads=1).share["wrap"],
            lambda: pe.evaluate_batch(cards[:, :4], cards[:, 4:], game="omaha", threads=1),
        )

    label = "`hits`, every Omaha hand on a flop"
    make_benchmark(label, "our `evaluate_batch` on as many").time_rounds(make_callables)


def test_classify(make_benchmark):
    row_count = 100_000
    peer_row_count = 10_000

    def make_callables():
        cards = deal_card_rows(row_count, 5)
        texts = pe.card_text(cards[:peer_row_count])
        return (
            lambda: pe.classify(cards[:, :2], cards[:, 2:], threads=1)["top-pair+"],
            lambda: [pe.evaluate(text) for text in texts],
        )

    make_benchmark("`classify`, each flop", "our `evaluate` on a string").time_rounds(
        make_callables, item_count=row_count, peer_item_count=peer_row_count
    )


def make_pkcore_game(hands, board):
    pkcore = import_optional_peer("pkcore")
    hole_cards = pkcore.HoleCards.parse(insert_spaces(hands))
    return pkcore.Game(hole_cards, pkcore.Board.parse(insert_spaces(board)))


def test_outs(make_benchmark):
    pkcore = import_optional_peer("pkcore")

    def find_pkcore_outs(hand, opponent, board):
        evaluations = make_pkcore_game(hand + opponent, board).turn_case_evals()
        return pkcore.Outs.from_case_evals(evaluations).get(1)

    make_benchmark("`outs` against a hand on a turn", "pkcore-py", target_ratio=2).time_calls(
        lambda hand, opponent, board: pe.outs(hand, board, against=[opponent]).cards,
        find_pkcore_outs,
        lambda count: deal_card_groups(count, 2, 2, 4),
        call_count=100,
    )


def test_nuts(make_benchmark):
    peer_name = "pkcore-py, which lists every hand"
    make_benchmark("`nuts` on a turn", peer_name, target_ratio=2).time_calls(
        lambda _hands, board: pe.nuts(board).holdings,
        lambda hands, board: make_pkcore_game(hands, board).turn_nuts_display(),
        lambda count: deal_card_groups(count, 4, 4),
        call_count=10,
    )


@pytest.mark.parametrize(
    ("game_name", "wild", "hole_count", "board_count"),
    [
        ("holdem", None, 2, 3),
        ("holdem", None, 2, 0),
        ("stud", None, 3, 0),
        ("omaha", None, 4, 0),
        ("omaha", "2", 4, 0),
        ("omaha6", None, 6, 0),
        ("omaha6", "2", 6, 0),
    ],
)
def test_hand_odds(make_benchmark, game_name, wild, hole_count, board_count):
    """No peer computes these odds, so the baseline evaluates a prebuilt batch of every run-out."""
    game = pe.get_game(game_name, wild)
    known_count = hole_count + board_count
    runout_size = game.hand + game.board - known_count
    runout_indices = np.array(list(combinations(range(52 - known_count), runout_size)), np.uint8)

    def make_callables():
        known_cards, unseen_cards = np.split(deal_card_rows(1, 52)[0], [known_count])
        hole_cards, board_cards = np.split(known_cards, [hole_count])
        known_columns = np.tile(known_cards, (len(runout_indices), 1))
        rows = np.hstack([known_columns, unseen_cards[runout_indices]])
        arguments = np.hsplit(rows, [hole_count]) if game.board else [rows]
        return (
            lambda: pe.hand_odds(hole_cards, board_cards, game=game, threads=1).categories,
            lambda: np.bincount(pe.evaluate_batch(*arguments, game=game, threads=1)),
        )

    variant = f"{game_name}, deuces wild" if wild else game_name
    label = f"`hand_odds`, {variant}, {runout_size} cards to come"
    make_benchmark(label, "our `evaluate_batch` on every run-out").time_rounds(
        make_callables, round_count=3
    )


def test_keeps(make_benchmark):
    def compute_equity_of_every_keep(hand, opponent):
        hole_cards = split_cards(hand)
        for keep_count in range(1, 6):
            for kept_cards in combinations(hole_cards, keep_count):
                discards = [card for card in hole_cards if card not in kept_cards]
                hands = ["".join(kept_cards), opponent]
                pe.equity(hands, dead=discards, game="five-card-draw", stderr=0.001, threads=1)

    make_benchmark("`keeps`, five cards with one draw", "a loop over our `equity`").time_calls(
        lambda hand, opponent: pe.keeps(hand, [opponent], threads=1).best,
        compute_equity_of_every_keep,
        lambda count: deal_card_groups(count, 5, 3),
        call_count=3,
    )


@pytest.mark.parametrize("function_name", ARGUMENT_FACTORIES)
def test_small_calls(make_benchmark, function_name):
    call_count = 200
    function = getattr(pe, function_name)

    def make_callables():
        argument_tuples = [ARGUMENT_FACTORIES[function_name]() for _ in range(call_count)]
        spots = deal_card_groups(call_count, 2, 2, 3)
        return (
            lambda: [function(*arguments) for arguments in argument_tuples],
            lambda: [pe.equity(spot[:2], spot[2]) for spot in spots],
        )

    make_benchmark(f"`{function_name}`", "our `equity` on a flop").time_rounds(
        make_callables, item_count=call_count
    )
