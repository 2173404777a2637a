"""Seeded calls that together reach every kernel, for comparing one target with another."""

import json
import sys

import numpy as np

import pokereval as pe
from pokereval.equities.exact.against_two import TwoRandomOpponents
from pokereval.equities.sampled.starting_hands import estimate_starting_equities
from pokereval.execution.runner import Runner
from pokereval.kernels.toolchain.registry import import_all_kernels

FLOP = "2h7h9c"
TURN = FLOP + "Ts"
RANGES = ["QQ+,AK:0.3", "JJ-77:0.7,KQs", "T8s,A5s:0.1"]
SAMPLING_OPTIONS = {"method": "monte-carlo", "seed": 1}
STUD_HANDS = ["AsAh7d2c3c", "KsKd4h5h6d"]
FOUR_CARD_HANDS = ["AhKhQsQd", "AsAdKsKd"]


def compute_equity(*arguments, **options):
    result = pe.equity(*arguments, **options)
    return [*result.equity, *result.win, *result.stderr]


def compute_index_round_trip():
    indexer = pe.Indexer("flop")
    return indexer.index(*indexer.cards(range(0, 10**6, 10**5)))


def evaluate_omaha_rows():
    return pe.evaluate_batch([FOUR_CARD_HANDS[0]] * 1000, TURN + "3d", game="omaha")[:1]


WORKLOADS = {
    "known hands": lambda: compute_equity(["AhKh", "AsKs", "AdKd"]),
    "product of hands": lambda: compute_equity(["AsAhKd2c", "KK:$ds"], TURN, game="omaha-hi-lo"),
    "hand against range": lambda: compute_equity(["JhTh", RANGES[0]], FLOP),
    "stored match-ups": lambda: compute_equity(RANGES[:2]),
    "two ranges": lambda: compute_equity(["40%", RANGES[1] + ",22+"], FLOP),
    "two ranges by board": lambda: pe.equity(["40%", RANGES[1]], FLOP).by_next_card()["As"].equity,
    "three ranges": lambda: compute_equity([text + ",A2+" for text in RANGES], TURN),
    "hand against two ranges": lambda: compute_equity(["JhTh", "40%", "30%,22:0.3"], TURN),
    "two Omaha ranges": lambda: compute_equity(["AA:$ds", "KK:$ds@30"], TURN + "3d", game="omaha"),
    "Omaha hand against a random hand": lambda: compute_equity(
        ["AsAhKh2c", "random"], FLOP, game="omaha-hi-lo"
    ),
    "rejection sample": lambda: compute_equity(RANGES, trials=5000, **SAMPLING_OPTIONS),
    "Cartesian sample": lambda: compute_equity(RANGES, trials=500_000, **SAMPLING_OPTIONS),
    "overlapping ranges": lambda: compute_equity(["TT+,AK"] * 7, trials=50_000, **SAMPLING_OPTIONS),
    "two runs": lambda: compute_equity(["JhTh", RANGES[0]], TURN, runs=2),
    "board classes": lambda: compute_equity(["AhKh", "QsQd"], wild="2"),
    "best draws": lambda: compute_equity(
        ["As2h3c", "??????"], game="badugi", draws=2, trials=2000, **SAMPLING_OPTIONS
    ),
    "listed hands": lambda: compute_equity(
        ["As2h3c", "??????", "????"], game="badugi", draws=3, trials=2000, **SAMPLING_OPTIONS
    ),
    "exact stud": lambda: compute_equity(STUD_HANDS, game="stud-hi-lo"),
    "sampled stud": lambda: compute_equity(
        STUD_HANDS, game="stud-hi-lo", trials=5000, **SAMPLING_OPTIONS
    ),
    "exact layout": lambda: compute_equity(FOUR_CARD_HANDS, TURN + "??", game="criss-cross"),
    "sampled layout": lambda: compute_equity(
        FOUR_CARD_HANDS, game="criss-cross", trials=999, **SAMPLING_OPTIONS
    ),
    "layout batch": lambda: pe.equity_batch([FOUR_CARD_HANDS] * 9, TURN + "??", "criss-cross"),
    "layout odds": lambda: pe.hand_odds(FOUR_CARD_HANDS[0], TURN + "??", game="criss-cross").counts,
    "showdown": lambda: pe.showdown(["AsAh7d|2c3c4c5c", "KsKd4h|5h6d8d9d"], game="chicago").shares,
    "settlement": lambda: pe.settle_showdowns(*pe.deal(RANGES, n=9, seed=1), stakes=[3, 8, 5]),
    "ICM": lambda: [*pe.icm([50, 30, 20, 7], [5, 3, 1]), *pe.icm(range(1, 40), range(20, 0, -1))],
    "river node": lambda: pe.RiverEvaluator(TURN + "3d").evaluate_showdown(np.ones(1326)),
    "hand potential": lambda: pe.compute_hand_potential("JhTh", FLOP, RANGES),
    "combo equity": lambda: pe.combo_equity(TURN),
    "preflop combo equity": lambda: pe.combo_equity("", [RANGES[0]]),
    "combo equity by range": lambda: pe.combo_equity(FLOP, RANGES),
    "match-ups": lambda: pe.matchups(TURN)[0],
    "hits": lambda: pe.hits(RANGES[0], FLOP).to_columns()["combos"],
    "nut classes": lambda: pe.classify(["Ah2d3c4c", "9s9dKsKd"], FLOP, "omaha-hi-lo")["nut-set"],
    "classes": lambda: pe.classify(["AhKh", "9s9d"], FLOP)["set"],
    "deal": lambda: pe.deal(RANGES, n=9, seed=1).hands,
    "indexer": compute_index_round_trip,
    "Omaha rows": evaluate_omaha_rows,
    "starting hands": lambda: estimate_starting_equities(
        pe.get_game("holdem"), 3, 0.1, 1, Runner(1)
    )[0],
    "against two random hands": lambda: TwoRandomOpponents(pe.get_game("holdem")).accumulate_steps(
        0, 9
    ),
}


def print_report():
    """Print as JSON the result of each workload, and the target on which each kernel ran."""
    results = {
        name: np.nan_to_num(np.ravel(workload()).astype(float)).tolist()
        for name, workload in WORKLOADS.items()
    }
    targets = {
        kernel.function.__name__: sorted(set(kernel.loaded_targets.values()))
        for kernel in import_all_kernels()
    }
    print(json.dumps({"results": results, "targets": targets, "has_numba": "numba" in sys.modules}))
