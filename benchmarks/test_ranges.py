"""Exact equity with ranges."""

import random
import re
from functools import partial

import pytest
from pokerfast import equity as pokerfast
from xiapl.range import Range

import pokereval as pe
from benchmarks.inputs import (
    MEDIUM_RANGE,
    TIGHT_RANGE,
    WIDE_RANGE,
    deal_card_groups,
    deal_card_strings,
    insert_spaces,
    perturb_range,
)
from benchmarks.peers import (
    enumerate_with_poker_equity,
    enumerate_with_xiapl,
    import_optional_peer,
    measure_min_seconds,
)

BOARD_COUNTS = {"before the flop": 0, "on a flop": 3, "on a turn": 4, "on a river": 5}
FLOP_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cs"] + ["2h", "3d", "4h", "5d"]
WEIGHT_PATTERN = re.compile(r":[\d.]+")


def compute_our_equity(hands, board):
    return pe.equity(hands, board, threads=1).equity


def deal_range_spots(spot_count, base_ranges, board_count):
    """Return `spot_count` tuples of perturbed `base_ranges` and a random board."""
    boards = deal_card_strings(spot_count, board_count)
    return [(list(map(perturb_range, base_ranges)), board) for board in boards]


def test_range_parsing(make_benchmark):
    make_benchmark("`Range`, 17 terms", "xiapl", target_ratio=1).time_calls(
        pe.Range,
        Range.from_string,
        lambda count: [(perturb_range(WIDE_RANGE),) for _ in range(count)],
        call_count=500,
    )


def test_two_ranges_preflop(make_benchmark):
    label = "About 34 against 200 combos, before the flop"
    make_benchmark(label, "pokerfast", target_ratio=1000).time_calls(
        compute_our_equity,
        pokerfast.equity,
        partial(deal_range_spots, base_ranges=["QQ+,AKs,AKo", TIGHT_RANGE], board_count=0),
        call_count=1,
        round_count=11,
    )


def test_two_ranges_on_flop(make_benchmark):
    make_benchmark("About 590 against 330 combos, on a flop", "xiapl", target_ratio=15).time_calls(
        compute_our_equity,
        enumerate_with_xiapl,
        partial(deal_range_spots, base_ranges=[WIDE_RANGE, MEDIUM_RANGE], board_count=3),
        call_count=6,
    )


def test_three_ranges_on_turn(make_benchmark):
    base_ranges = [TIGHT_RANGE, MEDIUM_RANGE, WIDE_RANGE]
    make_benchmark("Three wide ranges on a turn", "pokerfast", target_ratio=1000).time_calls(
        compute_our_equity,
        pokerfast.equity,
        partial(deal_range_spots, base_ranges=base_ranges, board_count=4),
        call_count=1,
        round_count=7,
    )


def enumerate_with_pkcore(hands, _board):
    pkcore = import_optional_peer("pkcore")
    versus = pkcore.Versus(pkcore.Two.parse(insert_spaces(hands[0])), pkcore.Combos.parse(hands[1]))
    return versus.combined_odds_at_deal(versus.hups_at_deal())


def make_weighted_range():
    terms = perturb_range(MEDIUM_RANGE).split(",")
    return ",".join(f"{term}:{random.randint(1, 99) / 100}" for term in terms)


PEER_FUNCTIONS = {
    "pokerfast": pokerfast.equity,
    "xiapl": enumerate_with_xiapl,
    "poker-equity": lambda hands, board: enumerate_with_poker_equity(
        "holdem", [hands[0], "**"], board
    ),
    "pkcore-py": enumerate_with_pkcore,
    # No peer supports weights before the flop.
    "pkcore-py, unweighted": lambda hands, board: enumerate_with_pkcore(
        [hands[0], WEIGHT_PATTERN.sub("", hands[1])], board
    ),
}
OPPONENT_FACTORIES = {
    "a random hand": lambda: "random",
    "a range": lambda: perturb_range(MEDIUM_RANGE),
    "a weighted range": make_weighted_range,
}


def list_candidate_peers(opponent_label, board_count):
    """Return the names of the peers that may be fastest against this opponent on this street."""
    if opponent_label == "a weighted range":
        return ["xiapl" if board_count else "pkcore-py, unweighted"]
    if opponent_label == "a range":
        return ["pokerfast", "xiapl" if board_count else "pkcore-py"]
    if board_count == 5:
        return ["pokerfast", "xiapl", "poker-equity"]
    return ["pokerfast", "xiapl"] if board_count else ["pokerfast"]


@pytest.mark.parametrize("street", BOARD_COUNTS)
@pytest.mark.parametrize("opponent_label", OPPONENT_FACTORIES)
def test_hand_against_range(make_benchmark, opponent_label, street):
    board_count = BOARD_COUNTS[street]
    make_opponent = OPPONENT_FACTORIES[opponent_label]

    def deal_spots(spot_count):
        deals = deal_card_groups(spot_count, 2, board_count)
        return [([hand, make_opponent()], board) for hand, board in deals]

    [pilot_spot] = deal_spots(1)
    peer_name = min(
        list_candidate_peers(opponent_label, board_count),
        key=lambda name: measure_min_seconds(partial(PEER_FUNCTIONS[name], *pilot_spot)),
    )
    is_peer_slow = opponent_label == "a random hand" and board_count == 0
    label = f"A hand against {opponent_label} {street}"
    make_benchmark(label, peer_name, target_ratio=2).time_calls(
        compute_our_equity,
        PEER_FUNCTIONS[peer_name],
        deal_spots,
        call_count=2 if is_peer_slow else 100,
    )


@pytest.mark.parametrize(
    ("method_name", "board_count", "entry_count"),
    [("by_combo", 3, 200), ("by_next_card", 3, 49), ("by_flop", 0, 1755)],
)
def test_breakdown(make_benchmark, method_name, board_count, entry_count):
    """The peer computes a random sample of the breakdown's entries, with one call for each."""
    peer_entry_count = 10

    def make_callables():
        [(hands, board)] = deal_range_spots(1, [TIGHT_RANGE, MEDIUM_RANGE], board_count)

        def compute_breakdown():
            return getattr(pe.equity(hands, board, threads=1), method_name)(threads=1)

        keys = random.sample(list(compute_breakdown()), peer_entry_count)
        if method_name == "by_combo":
            spots = [([combo, hands[1]], board) for combo in keys]
        else:
            spots = [(hands, board + new_cards) for new_cards in keys]
        return (
            lambda: compute_breakdown().to_columns(),
            lambda: [enumerate_with_xiapl(*spot) for spot in spots],
        )

    label = f"`{method_name}` of two ranges, each of about {entry_count:,} entries"
    make_benchmark(label, "a loop over xiapl", target_ratio=2).time_rounds(
        make_callables, round_count=3, item_count=entry_count, peer_item_count=peer_entry_count
    )


@pytest.mark.parametrize("is_omaha", [False, True])
def test_by_flop_against_separate_calls(make_benchmark, is_omaha):
    """The baseline calls `equity` on a random sample of the flops."""
    flop_count = 20
    options = {"game": "omaha", "trials": 2000} if is_omaha else {}

    def make_callables():
        # The Omaha hand leaves two suits interchangeable, which fixes the number of entries.
        high_rank, low_rank = random.sample("AKQJT98", 2)
        hands = [f"{random.uniform(14, 16):.1f}%", f"{random.uniform(24, 26):.1f}%"]
        if is_omaha:
            hands = [f"{high_rank}h{low_rank}h7d6d", "20%"]
        result = pe.equity(hands, threads=1, **options)
        flops = ["".join(random.sample(FLOP_CARDS, 3)) for _ in range(flop_count)]
        return (
            lambda: result.by_flop(threads=1),
            lambda: [pe.equity(hands, flop, threads=1, **options) for flop in flops],
        )

    subject = "an Omaha hand against a range, 2,000 trials" if is_omaha else "15% against 25%"
    benchmark = make_benchmark(
        f"`by_flop` of {subject}, each entry", "our `equity`", target_ratio=8 if is_omaha else 5
    )
    benchmark.time_rounds(
        make_callables,
        round_count=3,
        item_count=9561 if is_omaha else 1755,
        peer_item_count=flop_count,
    )


def test_by_combo_of_three_ranges(make_benchmark):
    """The baseline calls `equity` on a random sample of the 200 or so combos."""
    combo_count = 10

    def make_callables():
        hands = ["15%", f"{random.uniform(24, 26):.1f}%", f"{random.uniform(39, 41):.1f}%"]
        result = pe.equity(hands, threads=1)
        combos = random.sample(list(pe.Range(hands[0])), combo_count)
        return (
            lambda: result.by_combo(0, threads=1),
            lambda: [pe.equity([combo, *hands[1:]], threads=1) for combo in combos],
        )

    label = "`by_combo` of three ranges before the flop, each entry"
    make_benchmark(label, "our `equity`").time_rounds(
        make_callables, round_count=3, item_count=len(pe.Range("15%")), peer_item_count=combo_count
    )
