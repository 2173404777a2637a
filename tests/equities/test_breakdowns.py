"""Breakdowns of an equity result, and their data frames and plots."""

import pickle
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.cards import make_mask, parse_cards
from pokereval.cli import options
from pokereval.deals.decisions import read_request
from pokereval.equities import partition_weights
from pokereval.equities.methods import solve_request
from pokereval.equities.symmetry import find_suit_symmetries


def recombine_equity(breakdown):
    """Return the mean equity of the cells of `breakdown`, weighted by their probability."""
    return sum(
        probability * np.array(breakdown[name].equity)
        for name, probability in breakdown.probability.items()
    )


@pytest.mark.parametrize(
    ("seats", "board", "game"),
    [
        (["QQ+:0.3,AK,98s:0.01", "KK+,AQs+:0.5"], "Ks9h4h", "holdem"),
        (["Ah??", "KK+,AQs+:0.5"], "Ks9h4h2c", "holdem"),
        (["QQ+:0.3,AK", "KK+,AQs:0.5", "AK:0.2,JJ", "9s9d"], "Ks9h4h2c", "holdem"),
        (["AAKK@30,AsKhQJ", "AhKdQQ,JJTT@50"], "Ks9h4h2c", "omaha-hi-lo"),
    ],
)
def test_cells_recombine_to_parent_equity(seats, board, game):
    parent = pe.equity(seats, board, game=game)
    by_combo = [parent.by_combo(seat) for seat in (0, 1)]
    for breakdown in (*by_combo, by_combo[0].by_class(), parent.by_next_card()):
        assert sum(breakdown.probability.values()) == pytest.approx(1)
        assert recombine_equity(breakdown) == pytest.approx(parent.equity, abs=1e-12)


def test_sampled_cells_and_probabilities_approximate_parent(monkeypatch):
    parent = pe.equity(
        ["AA,KK:0.5,AKs", "QQ+,AK", "JJ+,AQs+"], stderr=0.002, method="monte-carlo", seed=1
    )
    combos = parent.by_combo(0)
    assert recombine_equity(combos) == pytest.approx(parent.equity, abs=0.008)
    assert 0 < combos.by_class()["AA"].stderr[0] <= 0.002
    monkeypatch.setattr(partition_weights, "_MAX_ENUMERATED_DEALS", 0)
    sampled = parent.by_combo(0).probability
    assert dict(sampled) != dict(combos.probability)
    assert dict(sampled) == pytest.approx(dict(combos.probability), rel=0.03)


def test_by_class_matches_equity_of_each_class():
    classes = pe.equity(["AK,QQ", "22+:0.4,AJ+"], "Ks9h4h").by_combo().by_class()
    assert set(classes) == {"AKs", "AKo", "QQ"}
    expected = pe.equity(["AKs", "22+:0.4,AJ+"], "Ks9h4h")
    assert classes["kas"].equity == classes["AhKh"].equity == pytest.approx(expected.equity)
    assert (classes["AKs"].deals, classes["AKs"].hands[0]) == (expected.deals, "AKs")
    assert pickle.loads(pickle.dumps(classes)).as_dict() == classes.as_dict()
    assert "JJ" not in classes.probability


@pytest.mark.parametrize(
    ("seats", "dead", "flop_count"),
    [
        (
            ["AA", "KK:0.5,AKs"],
            "",
            1754,
        ),  # Of the 1,755 canonical flops, three aces are impossible.
        (["AhKh", "QQ+"], "", 4494),
        (["AhKd", "QsQc"], "2c", 16_215),
    ],
)
def test_by_flop_matches_equity_on_each_flop(seats, dead, flop_count):
    parent = pe.equity(seats, dead=dead)
    flops = parent.by_flop()
    assert len(flops) == flop_count
    assert recombine_equity(flops) == pytest.approx(parent.equity, abs=1e-12)
    for flop in ("3d7h9c", "Js8s2d"):
        assert flops[flop].equity == pytest.approx(pe.equity(seats, flop, dead).equity)
    with pytest.raises(pe.PokerError, match="no board card"):
        pe.equity(seats, "3d7h9c").by_flop()


def test_every_result_converts_to_data_frame():
    result = pe.equity(["AhKh", "QQ+"], "2h7h9c")
    assert result.to_frame()["equity"].tolist() == list(result.equity)
    frame = result.by_combo(1).to_frame()
    assert frame["probability"] @ frame["equity2"] == pytest.approx(result.equity[1])
    showdown = pe.showdown(["AhKh", None, "QsQd"], "2h7h9c3h4s", stakes=[5, 1, 5])
    assert showdown.to_frame()["payout"].tolist() == [11, 0, 0]
    assert pe.hand_odds("AhKh").to_frame()["probability"].sum() == pytest.approx(1)
    assert len(pe.outs("JsTs", "8s9sAh", against=["AdKc"]).to_frame()) == 15
    assert pe.hits("15%", "Ks9h4h").to_frame().set_index("class")["combos"]["set"] == 6
    assert pe.classify(["AhKh"], "Ks9h4h").to_frame()["flush-draw"].all()
    assert pe.Range("AKs:0.5").to_frame()["weight"].sum() == 2


def test_plots_show_equity_by_class_and_by_seat():
    result = pe.equity(["15%", "22+,AQ+"], "Ks9h4h2c")
    grid, curves = result.plot().axes
    class_equity = result.by_combo().by_class()["AKs"].equity[0]
    assert f"AKs\n{100 * class_equity:.1f}" in [text.get_text() for text in grid.texts]
    legend_suffixes = [text.get_text()[-5:] for text in curves.get_legend().texts]
    assert legend_suffixes == [f"{equity:.1%}" for equity in result.equity]
    assert len(result.by_next_card().plot().axes) == len(pe.Range("15%").plot().axes) == 1
    assert result.by_combo()._repr_html_().count("background:rgb") == 169


def test_text_grids_use_colour_only_when_enabled(run, monkeypatch):
    assert "\x1b[" not in run("range 15%")
    assert pe.Range("QQ+").grid(colour=True).count("48;5;") == 3
    monkeypatch.setattr(options, "should_use_colour", lambda: True)
    output = run("equity AK QQ --board Ks9h4h --by-combo 1 --by-class")
    assert "AKs 8" in output or "AKs 9" in output
    assert "probability" in run("equity AA KK --by-flop")


@pytest.mark.parametrize("stakes", [None, [10, 20]])
@pytest.mark.parametrize("options", [{}, {"method": "monte-carlo", "trials": 2000, "seed": 1}])
def test_every_attribute_works_on_every_partition_type(stakes, options):
    result = pe.equity(["AK", "QQ"], "2h7h9c", stakes=stakes, **options)
    combos = result.by_combo(0)
    names = [name for name in dir(result) if not name.startswith("_") and name != "by_flop"]
    for partition in (combos["AsKs"], combos.by_class()["AKs"], result.by_next_card()["3d"]):
        for name in names:
            value = getattr(partition, name)
            value = value() if callable(value) else value
            assert (value is None) == (getattr(result, name) is None), name


def test_class_result_equals_result_for_its_range():
    hands = ["AK,AhKh:0.25", "QQ+"]
    actual = pe.equity(hands, "2h7h9c", stakes=[10, 20]).by_combo(0).by_class()["AKs"]
    expected = pe.equity([pe.Range(hands[0]) & "AKs", "QQ+"], "2h7h9c", stakes=[10, 20])
    assert actual.outcomes == pytest.approx(expected.outcomes)
    assert actual.by_next_card()["3d"].payouts == pytest.approx(
        expected.by_next_card()["3d"].payouts
    )
    assert dict(actual.by_combo(0).probability) == pytest.approx(
        dict(expected.by_combo(0).probability)
    )


@pytest.mark.parametrize(
    "game",
    [
        pe.get_game("holdem").replace(wild="2h"),
        pe.get_game("holdem").replace(pot=["high", {"ranking": "suit", "suit": "hearts"}], down=2),
    ],
)
def test_flops_are_not_merged_across_suits_that_the_rules_name(game):
    request = read_request(game, ["AsKs", "QsJs"], "", "")
    hearts = make_mask(parse_cards("2h3h4h5h6h7h8h9hThJhQhKhAh"))
    assert hearts in find_suit_symmetries(request)


@pytest.mark.slow
def test_by_flop_distinguishes_the_suit_of_a_wild_card():
    options = {"wild": "2h", "dead": [rank + suit for rank in "3456" for suit in "cdhs"]}
    flops = pe.equity(["AsKs", "QsJs"], **options).by_flop()
    for flop in "2h7hTh", "2c7cTc":
        assert flops[flop].equity == pytest.approx(
            pe.equity(["AsKs", "QsJs"], flop, **options).equity
        )


def test_equivalent_combos_share_one_job():
    with mock.patch("pokereval.equities.partition.solve_request", wraps=solve_request) as solve:
        combos = pe.equity(["AhAd", "KQ,JJ"], stakes=[5, 9]).by_combo(1)
    assert 1 < solve.call_count < len(combos) == 22
    for combo, result in combos.items():
        expected = pe.equity(["AhAd", combo], stakes=[5, 9])
        assert result.hands == expected.hands
        assert result.outcomes == pytest.approx(expected.outcomes)
