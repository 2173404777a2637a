"""The notation and the methods of two-card ranges."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from pokereval import Range
from pokereval.ranges.holdem import parse_simple_range
from pokereval.ranges.holdem_parser import HoldemParser

COMBO_COUNTS = {
    "QQ": 6,
    "AKs": 4,
    "AKo": 12,
    "AK": 16,
    "AhKh": 1,
    "QQ+": 18,
    "KTo+": 36,
    "T8s+": 8,
    "QQ-TT": 18,
    "A5s-A2s": 16,
    "T9s-65s": 20,
    "Axs": 48,
    "Ax": 192,
    "Ah??": 51,
    "random": 1326,
    "any": 1326,
    "*": 1326,
    "15%": 200,
    "AKs+": 4,
    "22+!AA": 72,
    "Axs&15%": 28,
    "22+,A2s+": 126,
    "100%": 1326,
    "AA,KK!KhKd": 11,
    "(AA,KK)!Ah??": 9,
    "22+!AA&QQ+": 12,
    "55-": 24,
    "A5s-": 16,
    "QJ-65s": 28,
    "Th9h-8h7h": 3,
    "AsKs-AsTs": 4,
    "QsQh+": 3,
    "QsQh-": 11,
    "Kx+": 368,
    "Qxs+": 132,
    "22+ Kx+": 446,
    "XcXc": 78,
    "AhXh": 12,
    "[QQ+,AK]": 34,
    "top 15%": 200,
    "any two": 1326,
}


@pytest.mark.parametrize(("text", "expected_count"), COMBO_COUNTS.items())
def test_term_has_expected_combo_count(text, expected_count):
    assert len(Range(text)) == len(list(Range(text))) == expected_count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("15%", "77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo"),
        ("10%-25%", "25%!10%"),
        ("{ qq+; aKS\n a10O, }", "QQ+,AKs,ATo"),
        ("TT - QQ, A2s–A5s, 65s-T9s", "QQ-TT,A5s-A2s,T9s,98s,87s,76s,65s"),
        ("1010+ KAs", "TT+,AKs"),
        ("JK", "KJ"),
        ("Ah Kd", "AhKd"),
        ("[Ah Kd]", "KdAh"),
        ("Ah,Kd", "A♥K♦"),
        ("AhKd QsQc", "QcQs,AhKd"),
        ("JJ:60%,AhQh: 0.42", "JJ:0.6,AhQh:.42"),
        ("[40]JJ,AQs[/40],AA", "JJ@40,AQs:0.4,AA"),
        ("0.3(AJs,KQs), 45%(99)", "AJs:0.3,KQs:0.3,99:0.45"),
        ("AA:1,55,KK:0,76s", "AA,55,76s"),
        ("QQ+,KK:0.5,AA:0", "QQ,KK:0.5"),
        ("AA:0.5,AA", "AA"),
        ("QQ+,0(KK)!AA", "AA,QQ"),
        ("QQ+,(KK:0)", "QQ+"),
        ("QQ+,1e-200(1e-200(KK))", "AA,QQ"),
        ("QQ—TT, A5s−A2s", "QQ-TT,A5s-A2s"),
        ("55- AKs QQ- TT", "55-22,AKs,QQ-TT"),
        ("As Ks, Qh Qd", "AsKs,QhQd"),
        ("[As Ks] [Qh Qd]", "AsKs,QhQd"),
        ("A ♠ K ♠:0.5\nSQ HQ", "AsKs:0.5,QsQh"),
        ("Ace of Spades, King of Hearts", "AsKh"),
        ("10❤️9❤️-8❤️7❤️", "Th9h,9h8h,8h7h"),
        ("JKs JKo", "KJ"),
        ("{'AA': 0.5, 'KK': 1}", "AA:0.5,KK"),
        ("AA@1", "AA:1e-2"),
    ],
)
def test_equivalent_spellings_are_equal(text, expected):
    assert Range(text) == Range(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("76s+", "either 76s or AKs-76s"),
        ("KQs+", "AKs-KQs"),
        ("JJ:50", "JJ:0.5"),
        ("JJ:0,55", "JJ:0.55"),
        ("0.15", "write 15%"),
        ("AK-J9", "share their top card"),
        ("AA-AK", "share their top card"),
        ("A5s-A2o", "suffix"),
        ("AAs", "neither suited"),
        ("AsAs", "appears twice"),
        ("Ah", r"Ah\?\?"),
        ("xx", "random"),
        ("QQ+,garbage", "position 5"),
        ("QQ+AK", "names no hands"),
        ("(AA", "needs its"),
        ("AA)", "never opened"),
        ("[40]AA[/50]", "needs its"),
        ("AA!", "missing"),
        ("AA:-1", "unexpected"),
        ("AA@1e20%", "at most"),
        ("1e10%(1e10%(AA))", "at most"),
        ("101%", "100%"),
        pytest.param("(" * 500, "nest", id="deep"),
        pytest.param("AA," * 6000, "terms", id="many"),
        pytest.param("A" * 200_000, "characters", id="long"),
        ([1] * 5, "1,326"),
        ([-1] * 1326, "from 0 to"),
        ({"AA": float("nan")}, "weight of"),
        (object(), "text, a mapping or an array"),
    ],
)
def test_invalid_spec_raises_with_a_hint(text, message):
    with pytest.raises(pe.PokerError, match=message):
        Range(text)


def test_range_behaves_as_a_weighted_set():
    hands = Range({"QQ+": 1, "AKs": 0.5, ("7h", "2c"): 0.25})
    assert str(hands) == "QQ+,AKs:0.5,7h2c:0.25"
    assert [name in hands for name in ("KhAh", "AKs", "AK", "7h2d")] == [True, True, False, False]
    assert hands.weight("AsKs") == 0.5
    assert dict(hands.items())["7h2c"] == 0.25
    assert hands.weights.sum() == 20.25
    assert hands == Range(hands.weights) == Range(hands) == pickle.loads(pickle.dumps(hands))
    assert str(hands | "AKs,JJ") == "JJ+,AKs,7h2c:0.25"
    assert str(hands & "AK,AA:0.75") == "AA:0.75,AKs:0.5"
    assert str(hands - Range("Ax,72")) == "QQ+"
    assert not hands - hands
    assert str(Range(np.eye(13))) == "22+"


def test_grid_labels_each_cell():
    hands = Range("AKs,AKo:0.5")
    assert [line.split()[:2] for line in hands.grid().splitlines()[:2]] == [
        [".", "AKs"],
        ["AKo:50", "."],
    ]
    assert hands._repr_html_().count("<td") == 169


def assert_text_round_trips(cell_weights, combo_weights):
    """Assert that `str` keeps the weights of a grid in which some combos have their own weights."""
    weights = Range(np.reshape([1, *cell_weights[1:]], (13, 13))).weights.copy()
    weights[list(combo_weights)] = list(combo_weights.values())
    assert (Range(str(Range(weights))).weights == weights).all()


def test_text_of_random_weights_round_trips(rng):
    def draw_weight():
        return rng.choice([0, 0, 1, 1, 0.5, rng.random(), rng.uniform(1, 1e12)])

    for _ in range(5):
        combo_weights = {combo: draw_weight() for combo in rng.sample(range(1326), 20)}
        assert_text_round_trips([draw_weight() for _ in range(169)], combo_weights)


WEIGHTS = st.sampled_from([0, 1, 0.5]) | st.floats(0, 1) | st.floats(1, 1e12)


@pytest.mark.slow
@given(
    st.lists(WEIGHTS, min_size=169, max_size=169), st.dictionaries(st.integers(0, 1325), WEIGHTS)
)
def test_text_of_any_weights_round_trips(cell_weights, combo_weights):
    assert_text_round_trips(cell_weights, combo_weights)


TOKENS = [
    *"AKQT952shox+-,;:@!&()[]{}%$*?/. 01\n",
    "??",
    "AA",
    "[40]",
    "[/40]",
    "0.5",
    "Ah",
    "$ds",
    "random",
]


@pytest.mark.parametrize("game", ["holdem", "short-deck", "omaha"])
@given(st.text() | st.lists(st.sampled_from(TOKENS), max_size=8).map("".join))
def test_any_text_round_trips_or_raises(game, text):
    try:
        hands = Range(text, game)
    except pe.PokerError:
        return
    assert hands == Range(str(hands), game)
    assert hands == pickle.loads(pickle.dumps(hands))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("44+ A7s+ A9o+ QJs+ KTs+ KQo+", "44+,A7s+,A9o+,QJs,KTs+,KQo"),
        ("AK,KQ+", "AK,KQ"),
        ("KQs+:0.5,AKs", "KQs:0.5,AKs"),
        ("KQs+!AK", "KQs"),
        ("43s-,42s,32s", "43s,42s,32s"),
    ],
)
def test_connector_with_a_sign_is_accepted_when_both_readings_agree(text, expected):
    assert Range(text) == Range(expected)


@pytest.mark.parametrize(
    ("text", "expected_terms"),
    [
        ("A2s+ KQs+ 76s+ JTo+ 54o-", ["76s+", "JTo+", "54o-"]),
        ("AKs,KQs+:0.5", ["KQs+"]),
        ("76s+&87s+", ["76s+"]),
    ],
)
def test_every_connector_whose_readings_differ_is_named(text, expected_terms):
    with pytest.raises(pe.PokerError, match="tools disagree") as error:
        Range(text)
    assert re.findall(r"(\S+) is either", str(error.value)) == expected_terms


@pytest.mark.parametrize("game_name", ["holdem", "short-deck"])
def test_fast_path_for_percentage_agrees_with_parser(game_name):
    game = pe.get_game(game_name)
    for percent in range(1, 100):
        weights = parse_simple_range(f"{percent}%", game)
        parser = HoldemParser(f"{percent}%", game)
        expected = parser.build_form(parser.parse_text()).weights
        assert weights.dtype == expected.dtype
        assert (weights == expected).all()
