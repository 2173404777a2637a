"""`keeps`, compared with a call of `equity` for each choice."""

import numpy as np
import pytest

import pokereval as pe
from tests.helpers import assert_near
from tests.reference import DECK, split_cards

# Dead cards shorten the deck, so that exact results are fast.
MIDDLE_CARDS = "".join(DECK[24:40])
DEAD_CARDS = MIDDLE_CARDS.replace("9s", "")
# By game: the cards, the opponents, further options, and the expected number of choices.
CASES = {
    "deuce-to-seven": ("Js7h5d3c2c", ["7c4d2h3d"], {"dead": MIDDLE_CARDS.replace("Js", "")}, 32),
    "five-card-draw": ("AsKs9s4s4d", ["QhQd7c7d2h"], {}, 31),
    "six-to-five": ("AsKs9s4s4d2c", ["QhQd7c7d2h"], {}, 56),
    "common-law-draw": (
        "As2s9s4s4d",
        ["QhQd7c7d2h"],
        {"board": "3c", "dead": DEAD_CARDS},
        26,
    ),
    "badugi": ("As2h3hKc", ["4c5d6s"], {"draws": 1}, 16),
    "crazy-pineapple": ("AsKs9s", ["15%"], {"board": "Ts8h2c"}, 3),
    "spoilers": ("AsKs9s2d3d", ["QhQd", "4c5c"], {"board": "Ts8h2c"}, 10),
    "bonus-holdem": ("AsKs2d3d", ["QhQd"], {"board": "Ts8h2c"}, 6),
    "anaconda": ("AsKs9s4s2s3h5d", ["QhQd7c7d??"], {}, 21),
    "red-vs-black": ("AsKs9s4s2d3h5d", ["QhQd7c7d??"], {}, 21),
    "peyton-place": ("AsKs9s4s", ["7h8h2c3d"], {"assume": "no more replacements"}, 6),
    "double-trouble": (
        "AsKs9s4s4d2h",
        ["QhQd7c|7d7h3c"],
        {"dead": DEAD_CARDS + "5c5d5h6c6d6h"},
        10,
    ),
    "pick-your-poison": ("AsKs9s4s", ["QhQd7c3c"], {"board": "Ah2c", "rows": [2]}, 2),
}


def compute_choice_equity(game, choice):
    cards, against, options, _ = CASES[game]
    options = dict(options)
    kept_cards = choice
    if choice.startswith("row"):
        kept_cards = cards
        options["rows"] = [int(choice[-1]), *options["rows"]]
    discards = [card for card in split_cards(cards) if card not in kept_cards]
    options["dead"] = options.get("dead", "") + "".join(discards)
    return pe.equity([kept_cards, *against], game=game, method="exact", **options)


@pytest.mark.parametrize("game", CASES)
def test_every_method_matches_equity_of_each_choice(game):
    cards, against, options, expected_count = CASES[game]
    exact = pe.keeps(cards, against, game, method="exact", **options)
    sampled = pe.keeps(cards, against, game, method="monte-carlo", trials=5001, seed=1, **options)
    default = pe.keeps(cards, against, game, seed=1, **options)
    assert len(exact) == len(sampled) == expected_count
    for choice, result in exact.items():
        assert result == compute_choice_equity(game, choice)
        assert sampled[choice].deals == 5001
        assert_near(sampled[choice], result.equity)
        assert default[choice].equity[0] == pytest.approx(result.equity[0], abs=0.01)
    equities = [round(result.equity[0], 12) for result in exact.values()]
    assert equities == sorted(equities, reverse=True)
    assert default.best in (exact.best, *exact.close)
    assert str(default)


def test_several_draws_against_a_range_match_equity():
    options = {"game": "deuce-to-seven-triple-draw", "draws": 2, "target": "8", "seed": 1}
    keeps = pe.keeps("Js8h5d4c3d", ["742"], trials=20_000, **options)
    for choice, discards in [("8h5d4c3d", "Js"), ("5d4c3d", "Js8h"), ("Js8h5d4c3d", "")]:
        assert_near(keeps[choice], pe.equity([choice, "742"], dead=discards, **options).equity)


def test_common_random_numbers_give_a_smaller_calibrated_stderr_of_difference():
    options = {"cards": "AsKs9s4s4d", "against": ["QhQd7c"], "dead": DEAD_CARDS}
    choices = "As4s4d", "Ks4s4d"
    expected_difference, exact_stderr = pe.keeps(**options, method="exact").difference(*choices)
    runs = [
        pe.keeps(**options, method="monte-carlo", stderr=0.004, seed=seed) for seed in range(40)
    ]
    differences, stderrs = np.transpose([run.difference(*choices) for run in runs])
    independent_stderr = np.hypot(*(runs[0][choice].stderr[0] for choice in choices))
    assert exact_stderr == 0
    assert 0.7 < np.std((differences - expected_difference) / stderrs) < 1.3
    assert stderrs.mean() < 0.8 * independent_stderr


def test_close_lists_choices_that_do_not_differ_significantly():
    keeps = pe.keeps("AsAd7c7h2d", ["@pat9"], "deuce-to-seven", seed=1)
    assert {keeps.best, *keeps.close} == {"7c2d", "7h2d"}
    assert "= marks a choice" in str(keeps)
    assert not pe.keeps("9s7h5d3c2c", "@pat8", "deuce-to-seven", seed=1).close


def test_keys_accept_any_spelling():
    keeps = pe.keeps("AsKs9s4s4d2h", ["QhQd7c|7d7h3c"], "double-trouble", trials=99)
    assert keeps["4d 4s 2h / as ks 9s"] is keeps["AsKs9s|4s4d2h"]
    assert "AsKs" not in keeps
    rows = pe.keeps("AsKs9s4s", ["QhQd7c3c"], "pick-your-poison", board="Ah2c", rows=2)
    assert rows[1] is rows["Row 1"]


@pytest.mark.parametrize(
    ("cards", "against", "options", "message"),
    [
        ("AsKs", ["QQ"], {"game": "holdem"}, "no draw, discard"),
        ("AsKs9s", ["QQ"], {}, "3 cards, but five-card-draw chooses from 5"),
        ("AsKs", ["QQ"], {"game": "pineapple"}, "chooses from 3"),
        ("AsKs9s4s??", ["QQ"], {}, "unknown card"),
        ("AsKs9s4s4s", ["QQ"], {}, "4s"),
        ("AsKs9s4s4d", ["4d2c"], {}, "4d"),
        ("AsKs9s4s4d", [], {}, "at least one"),
        ("AsKs9s4s4d", ["QQ", "????"], {"method": "exact"}, "seat 3 .* chooses its cards too"),
        ("AsKs9s", ["8c8d2s"], {"game": "pineapple", "method": "exact"}, "seat 2 .* chooses"),
        ("As2h3d4c", ["5c6d"], {"game": "badugi"}, "draws=1"),
        ("AsKs9s4s", ["QhQd7c3c"], {"game": "pick-your-poison"}, "row that each opponent"),
        ("AsKs9s", ["QQ"], {"game": "pineapple", "board": "2c7d8h"}, "made before the board"),
        ("AsKs9s", ["QQ"], {"game": "crazy-pineapple", "board": "2c7d8hTc"}, "3 board cards up"),
        ("AsKs9s4s4d", ["QQ"], {"game": "bonus-holdem", "board": "2c7d8h"}, "before the board"),
        ("AsKs9s4s", ["QQ"], {"game": "bonus-holdem", "board": "2c7d8hTc"}, "3 board cards up"),
        ("AsKs9s", ["QQ"], {"game": "bonus-holdem", "board": "2c7d8hTcJc"}, "4 board cards up"),
        (
            "AsKs9s4s4d2h",
            ["QhQd7c|7d7h3c"],
            {"game": "double-trouble", "board": "2c8dTh"},
            "before",
        ),
        (
            "AsKs9s4s",
            ["QhQd7c3c"],
            {"game": "pick-your-poison", "board": "Ah5d6d2c9d8d", "rows": 1},
            "2 board cards up",
        ),
    ],
)
def test_keeps_rejects_invalid_input(cards, against, options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.keeps(cards, against, **options)


def test_keep_command_prints_table_and_json(run):
    assert "7h5d3c2c" in run("keep 9s7h5d3c2c -a @pat8 -g deuce-to-seven").splitlines()[2]
    assert '"best": "AsKs"' in run("keep AsKs9s -a 15% -g pineapple --json")
