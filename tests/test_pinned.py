"""Exact and seeded results that must survive any change to the implementation.

To regenerate them after an intended change: python -m tests.test_pinned
"""

import json
import random
from functools import partial
from itertools import chain
from pathlib import Path

import pytest

import pokereval as pe
from tests.games.deals import choose_rows, deal_hands, format_seats

PINNED_PATH = Path(__file__).with_name("pinned.json")
SAMPLING_OPTIONS = {"method": "monte-carlo", "seed": 7}

EQUITY_CALLS = [
    (["AhKh", "QsQd"], {}),
    (["AhKh", "random"], {"board": "2h7h9cTs3d"}),
    (["15%", "Ah??"], {"board": "2h7h9c", "dead": "3d"}),
    (["QQ+,AKs:0.5", "22+,A2s+:0.25"], {}),
    (["QQ+,AK", "JJ-99:0.3,KQs", "76s"], {"board": "2h7h9c"}),
    (["AA"], {"opponents": 5, "seed": 1}),
    (["15%", "25%", "AKs:0.1,QQ"], {"seed": 2}),
    (["TT+,AK"] * 6, {"seed": 3}),
    (["15%", "JsTs"], {"game": "short-deck", "seed": 4}),
    (["AsAhKd2c", "random"], {"game": "omaha-hi-lo", "board": "3h4h9cTs"}),
    (["AsAhKd2c", "10%", "KK:$ds@40"], {"game": "omaha", "seed": 5}),
    (["AsAhKd2c5d6d", "KKQ@30,QhJhT"], {"game": "omaha6", "seed": 6}),
    (["AsAh", "KK+,A2s:0.3"], {"wild": "2", "board": "Kh7h3d"}),
    (["AsAh", "KK+,A2s:0.3"], {"wild": "2", **SAMPLING_OPTIONS}),
    (["AsAh7d2c3c", "KsKd4h5h6d"], {"game": "stud-hi-lo"}),
    (["As2h", "Ad4c6s"], {"game": "badugi", "draws": 3, "target": "K", "seed": 8}),
    (
        ["3c4c5c", "2d8h"],
        {"game": "deuce-to-seven-triple-draw", "draws": 2, "target": 9, "seed": 9},
    ),
    (
        ["7c7d|Qc9d", "AcAd|7hAh"],
        {
            "game": "follow-the-queen-fours",
            "assume": "everyone pays",
            "trials": 9000,
            **SAMPLING_OPTIONS,
        },
    ),
]


def compute_equity_values(*arguments, **options):
    result = pe.equity(*arguments, **options)
    columns = [result.equity, result.win, result.tie, result.stderr, *result.parts.values()]
    columns += [column for column in (result.low, result.quartered) if column]
    return [result.deals, result.carried, *chain(*columns)]


def compute_game_values(game):
    """Return the values of a showdown, an exact equity and a sampled equity in `game`."""
    hands, board, _ = deal_hands(game, 3, random.Random(game.name))
    rows = choose_rows(game, 3)
    options = {"game": game, "rows": rows, "assume": game.assume or None}
    values = list(pe.showdown(format_seats(game, hands), board, game, rows=rows).shares)
    hands[0][-1] = "??"
    if not game.bonus:
        partial_board = [*board[:-1], "??"] if board else []
        seats = format_seats(game, hands)
        values += compute_equity_values(seats, partial_board, method="exact", **options)
    hands[1][0] = "??"
    seats = format_seats(game, hands)
    return values + compute_equity_values(seats, trials=3000, **options, **SAMPLING_OPTIONS)


def compute_odds_checksums(*arguments, **options):
    counts = pe.hand_odds(*arguments, **options).counts
    return [int(counts.sum()), int(counts @ range(len(counts)))]


CASES = {
    **{game.name: partial(compute_game_values, game) for game in pe.list_games()},
    **{
        f"spot {index}": partial(compute_equity_values, hands, **options)
        for index, (hands, options) in enumerate(EQUITY_CALLS)
    },
    "omaha odds": partial(compute_odds_checksums, "AsKs", "2s7d9c", game="omaha"),
    "layout odds": partial(compute_odds_checksums, "AsKs2d3d", "Qs7d9c", game="criss-cross"),
    "stud odds": partial(compute_odds_checksums, "As2s", game="razz", wild="joker"),
}


@pytest.mark.parametrize("name", CASES)
def test_result_equals_pinned_values(name):
    expected = json.loads(PINNED_PATH.read_text())[name]
    assert CASES[name]() == pytest.approx(expected, rel=1e-9, abs=1e-11)


if __name__ == "__main__":
    lines = []
    for name, compute_values in CASES.items():
        rounded_values = [float(f"{value:.12g}") for value in compute_values()]
        lines.append(f"{json.dumps(name)}: {json.dumps(rounded_values)}")
    PINNED_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
