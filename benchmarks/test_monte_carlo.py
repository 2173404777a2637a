"""Sampled equity, to a standard error of 0.0001."""

import random
import statistics
import time
from functools import partial

import pytest
from pokerfast import equity as pokerfast

import pokereval as pe
from benchmarks.inputs import MEDIUM_RANGE, TIGHT_RANGE, WIDE_RANGE, deal_card_groups, perturb_range
from benchmarks.peers import import_optional_peer, sample_with_poker_equity
from pokereval.ranges.grid import CELL_NAMES

SPOT_COUNT = 8
HOLE_COUNTS = {
    "short-deck": 2,
    "omaha": 4,
    "omaha6": 6,
    "omaha5-hi-lo": 5,
    "stud": 3,
    "stud-hi-lo": 3,
    "razz": 3,
    "deuce-to-seven": 3,
    "badugi": 2,
    "five-card-draw": 3,
}
CHART_STDERR = 0.0002
CHART_CELL_COUNT = 169 * 9  # each starting hand, against one to nine opponents
MAX_POKERFAST_OPPONENTS = 5


def sample_our_equity(hands, seed, **options):
    """Return the first seat's equity, sampled to the default standard error."""
    return pe.equity(hands, method="monte-carlo", seed=seed, threads=1, **options).equity[0]


def sample_with_pokerfast(hands, _seed):
    return pokerfast.equity(hands, exact=False, stdev=5e-4)[0]


def test_five_random_opponents(make_benchmark):
    spots = [hands + ["random"] * 5 for hands in deal_card_groups(SPOT_COUNT, 2)]
    label = "A hand against 5 random hands"
    make_benchmark(label, "pokerfast", target_ratio=3).time_to_target_stderr(
        sample_our_equity, sample_with_pokerfast, spots
    )


def test_eight_random_opponents(make_benchmark):
    peer = import_optional_peer("pyo3_poker_eval").PokerEval()

    def sample_with_peer(hands, _seed):
        players = [pe.card_numbers(hands[0]).tolist()] + [[]] * 8
        return sum(peer.game_mc({"players": players, "table": [], "nb_game": 50_000}).values())

    label = "A hand against 8 random hands"
    make_benchmark(label, "pyo3-poker-eval", target_ratio=3).time_to_target_stderr(
        partial(sample_our_equity, opponents=8), sample_with_peer, deal_card_groups(SPOT_COUNT, 2)
    )


@pytest.mark.parametrize(
    ("base_ranges", "target_ratio"),
    [
        ([TIGHT_RANGE, MEDIUM_RANGE, WIDE_RANGE], 8),
        (["TT+,AQs+,AQo+", TIGHT_RANGE, MEDIUM_RANGE, MEDIUM_RANGE, WIDE_RANGE, "random"], 4),
    ],
    ids=["three", "six"],
)
def test_several_ranges(make_benchmark, base_ranges, target_ratio):
    spots = [list(map(perturb_range, base_ranges)) for _ in range(SPOT_COUNT)]
    make_benchmark(f"{len(base_ranges)} ranges", "pokerfast", target_ratio).time_to_target_stderr(
        sample_our_equity, sample_with_pokerfast, spots
    )


@pytest.mark.parametrize(("game_name", "hole_count"), HOLE_COUNTS.items())
def test_other_games(make_benchmark, game_name, hole_count):
    game = pe.get_game(game_name)
    label = f"{game_name}, 2 hands of {hole_count} cards"
    target_ratio = 25 if game_name == "omaha" else 5
    make_benchmark(label, "poker-equity", target_ratio).time_to_target_stderr(
        partial(sample_our_equity, game=game_name, draws=1 if game.draws else None),
        partial(sample_with_poker_equity, game_name),
        deal_card_groups(SPOT_COUNT, hole_count, hole_count, min_card=52 - game.deck),
    )


def estimate_peer_cell_seconds(hand_class, opponent_count):
    """Return pokerfast's time to reach `CHART_STDERR`, scaled by its measured variance."""
    hands = [hand_class] + ["random"] * opponent_count
    start = time.perf_counter()
    equities = [pokerfast.equity(hands, exact=False, stdev=2e-3)[0] for _ in range(10)]
    seconds_per_run = (time.perf_counter() - start) / len(equities)
    return seconds_per_run * statistics.variance(equities) / CHART_STDERR**2


def test_starting_hand_chart(make_benchmark, benchmark):
    mean_cell_seconds = statistics.mean(
        estimate_peer_cell_seconds(random.choice(CELL_NAMES), 1 + index % MAX_POKERFAST_OPPONENTS)
        for index in range(30)
    )
    benchmark.pedantic(pe.chart, ["holdem-starting-hands"], {"threads": 1}, rounds=3)
    label = f"The starting-hand chart, to its own error of {CHART_STDERR}"
    make_benchmark(label, "pokerfast, scaled from 30 cells", target_ratio=100).record_row(
        benchmark.stats["median"], CHART_CELL_COUNT * mean_cell_seconds
    )


def test_two_threads(make_benchmark):
    def make_callables():
        [hands] = deal_card_groups(1, 2)
        sample = partial(pe.equity, hands, opponents=5, trials=4e7)
        return partial(sample, threads=2), partial(sample, threads=1)

    label = "40 million deals on two threads"
    make_benchmark(label, "our own, on one", target_ratio=1.8).time_rounds(make_callables)
