"""The values of the charts, compared with the published charts and with independent results."""

import csv
import math
import shutil
import statistics

import pytest

import pokereval as pe
from pokereval.charts import showdowns
from pokereval.charts.manifest import MANIFEST_NAME
from pokereval.equities.sampled import starting_hands
from pokereval.execution.runner import Runner
from tests.helpers import ROOT, run_python

TABLES = ROOT / "tables"
PUBLISHED = TABLES / "published"
SAMPLED_CHART = "holdem-starting-hands"
SHOWDOWN_CHARTS = [definition.name for definition in showdowns.CHART_DEFINITIONS]
PUBLISHED_CHARTS = [
    name for name in pe.chart_names() if name not in [*SHOWDOWN_CHARTS, "holdem-matchups"]
]


def read_cells(chart_name, directory=TABLES):
    """Return each record of a chart's CSV file by its row and column."""
    with (directory / f"{chart_name}.csv").open(encoding="utf-8") as file:
        return {(record["row"], record["column"]): record for record in csv.DictReader(file)}


def compute_ulp_error(value, printed):
    """Return the difference between `value` and `printed`, in units of the last printed digit."""
    if printed.startswith("<"):
        return 0 if value < float(printed[1:]) else math.inf
    return abs(value - float(printed)) * 10 ** len(printed.partition(".")[2])


def is_derived_from_rounded_probability(key, published_cells):
    """Return whether the odds at `key` follow from the printed probability in the same row."""
    row, column = key
    candidates = [
        published_cells.get((row, column.replace("odds", word)))
        for word in ("probability", "percent")
    ]
    cell = next(filter(None, candidates))
    probability = float(cell["printed"]) / (100 if cell["unit"] == "percent" else 1)
    odds = (1 - probability) / probability
    return "odds" in column and compute_ulp_error(odds, published_cells[key]["printed"]) <= 1


@pytest.mark.slow
def test_committed_tables_are_current(tmp_path):
    """The tests that read `tables/` depend on this one to cover the code."""
    shutil.copytree(PUBLISHED, tmp_path / "published")
    paths = [*pe.write_charts(tmp_path), tmp_path / MANIFEST_NAME]
    assert {path.name for path in paths} == {path.name for path in TABLES.glob("*.*")}
    stale_names = [
        path.name for path in paths if path.read_bytes() != (TABLES / path.name).read_bytes()
    ]
    assert not stale_names, "run make tables"


def test_stud_pot_shares_average_to_a_fair_share():
    cells = read_cells("stud-pot-share")
    frequencies = pe.chart("seven-card-hands")
    for opponent_count in range(1, 8):
        mean_share = sum(
            frequencies[row, "percent"] * float(cells[row, f"opponents_{opponent_count}"]["value"])
            for row in frequencies.rows
        )
        assert mean_share / 100 == pytest.approx(100 / (opponent_count + 1), abs=0.06)


def test_home_game_chart_has_hands_as_text(monkeypatch):
    monkeypatch.setattr(showdowns, "_FIRST_HOME_GAME", "flop")
    chart = pe.chart("home-game-winning-hands")
    committed_cells = read_cells(chart.name)
    assert all(cell.value == committed_cells[cell[:2]]["value"] for cell in chart.cells)
    assert chart.to_frame().shape == (6, 2)
    assert "6 players" in str(chart)
    with pytest.raises(pe.PokerError, match="no numbers to plot"):
        chart.plot()


@pytest.mark.parametrize("name", SHOWDOWN_CHARTS)
def test_showdown_chart_rejects_a_gpu(name):
    with pytest.raises(pe.PokerError, match="a GPU only samples"):
        pe.chart(name, device="cuda")


def test_write_charts_rejects_a_gpu_before_computing(tmp_path):
    with pytest.raises(pe.PokerError, match="not holdem-dealt"):
        pe.write_charts(tmp_path / "out", device="cuda")
    assert not list(tmp_path.iterdir())


def test_lazy_imports_list_every_chart():
    code = "import pokereval as pe; print(*pe.chart_names())"
    names = run_python(code, PYTHON_LAZY_IMPORTS="all").split()
    assert names == pe.chart_names()
    assert len(names) == 36


def test_every_published_chart_is_computed():
    assert sorted(PUBLISHED_CHARTS) == sorted(path.stem for path in PUBLISHED.glob("*.csv"))
    assert sum(len(read_cells(name)) for name in PUBLISHED_CHARTS) == 3394


@pytest.mark.parametrize("name", PUBLISHED_CHARTS)
def test_chart_matches_published_chart_except_for_errata(name):
    computed_cells = read_cells(name)
    published_cells = read_cells(name, PUBLISHED)
    computed_units = {key: cell["unit"] for key, cell in computed_cells.items()}
    assert computed_units == {key: cell["unit"] for key, cell in published_cells.items()}
    for key, cell in published_cells.items():
        value = float(computed_cells[key]["value"])
        status = cell["status"]
        ulp_error = compute_ulp_error(value, cell["printed"]) - 1e-9
        if name == SAMPLED_CHART:
            assert status == "erratum" or abs(value - float(cell["printed"])) < 0.35
        elif status == "ok":
            assert ulp_error <= 0.5, cell
        elif status == "rounding":
            assert ulp_error <= 1 or is_derived_from_rounded_probability(key, published_cells), cell
        elif status == "erratum":
            assert ulp_error > 1, cell


@pytest.mark.parametrize(
    ("name", "row", "column", "expected"),
    [
        *(
            ("holdem-boards", row, f"{street}_probability", expected)
            for row, turn, river in [
                ("three-plus-suited", "17.537", "37.107"),
                ("four-plus-suited", "1.056", "4.490"),
                ("three-consecutive", "10.544", "19.910"),
                ("four-to-straight", "3.877", "13.258"),
                ("three-consecutive-suited", "0.853", "2.091"),
                ("trips", "0.922", "2.113"),
                ("one-pair", "30.425", "42.257"),
                ("two-pair", "1.037", "4.754"),
            ]
            for street, expected in (("turn", turn), ("river", river))
        ),
        ("holdem-larger-pair", "22", "9", "0.4194"),
        ("holdem-multiple-larger-pairs", "22", "9", "0.09493"),
        ("holdem-larger-kicker", "A2", "9", "0.71721"),
        ("holdem-starting-hands", "32o", "1", "32.303"),
        ("holdem-starting-hands", "72o", "1", "34.584"),
        (
            "holdem-starting-hands",
            "AA",
            "1",
            f"{100 * (1_781_508_418 + 11_402_312 / 2) / 2_097_572_400:.11f}",
        ),
        ("stud-dealt", "Three to Another Straight", "count", "3840"),
        ("stud-improve-pair", "Two Pair", "percent", f"{100 * 88_770 / 211_876:.9f}"),
        ("stud-high-hand", "Flush", "opponents_3", f"{100 * (125_997_300 / 133_784_560) ** 3:.9f}"),
        ("wild-deuces", "5 of a Kind", "percent", "0.455778"),
    ],
)
def test_corrected_cell_has_the_expected_value(name, row, column, expected):
    assert compute_ulp_error(float(read_cells(name)[row, column]["value"]), expected) <= 0.5


def test_common_draws_have_the_expected_counts():
    counts = [2304, 6356, 2145, 220, 91, 261, 415, 178, 378, 45, 16, 180, 135, 229, 306, 378]
    chart = pe.chart("holdem-common-draws")
    for index, (row, count) in enumerate(zip(chart.rows, counts)):
        total = 19_600 if index < 3 else 1081
        assert chart[row, "probability"] == pytest.approx(100 * count / total)


def test_starting_hand_stderr_is_within_the_documented_limit():
    assert max(float(cell["stderr"]) for cell in read_cells(SAMPLED_CHART).values()) <= 0.02


@pytest.mark.slow
def test_sampled_starting_hands_match_independent_samples(rng):
    cells = read_cells(SAMPLED_CHART)
    sampled_keys = [(row, column) for row, column in cells if int(column) > 2]
    z_scores = []
    for seed, (row, column) in enumerate(rng.sample(sampled_keys, 60)):
        cell = cells[row, column]
        result = pe.equity([row], opponents=int(column), stderr=2e-4, seed=seed)
        difference = float(cell["value"]) - 100 * result.equity[0]
        z_scores.append(difference / math.hypot(float(cell["stderr"]), 100 * result.stderr[0]))
    # The cells share their deals, so their errors are correlated.
    assert abs(statistics.mean(z_scores)) < 1
    assert 0.7 < statistics.pstdev(z_scores) < 1.3


def test_starting_hands_against_two_opponents_are_exact():
    cells = read_cells(SAMPLED_CHART)
    assert {float(cell["stderr"]) for cell in cells.values() if cell["column"] == "2"} == {0}
    assert float(cells["AA", "2"]["value"]) == pytest.approx(73.43525, abs=5e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("row", "hand"), [("T9s", "Th9h"), ("22", "2c2d")])
def test_starting_hands_against_two_opponents_match_exact_equity(row, hand):
    expected = 100 * pe.equity([hand], opponents=2, method="exact").equity[0]
    assert float(read_cells(SAMPLED_CHART)[row, "2"]["value"]) == pytest.approx(expected, abs=1e-8)


def test_chart_converts_to_frame_plot_and_text():
    chart = pe.chart("holdem-outs")
    column = "flop_to_river_probability"
    assert chart.to_frame().loc["9", column] == chart[9, column] == 100 * 378 / 1081
    assert chart.to_columns()["value"] == [cell.value for cell in chart.cells]
    assert len(chart.plot().axes[0].lines) == 3
    assert len(pe.chart("low-dealt").plot("count").axes[0].patches) == 7
    assert "34.97%" in str(chart)


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [
        ("rainbo", "flop_odds", "no row 'rainbo'; its rows include 'rainbow'"),
        (99, "flop_odds", "no row 99; its rows include 'three-plus-suited'"),
        ("rainbow", "flop_odd", "no column 'flop_odd'; its columns include 'flop_odds'"),
        ("rainbow", "river_odds", "row 'rainbow' and the column 'river_odds', but that cell is"),
    ],
)
def test_missing_cell_error_names_the_missing_key(row, column, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.chart("holdem-boards")[row, column]


@pytest.mark.parametrize("key", [9, "19", (9, "flop_to_turn_odds", 0)])
def test_index_must_be_a_row_and_a_column(key):
    with pytest.raises(pe.PokerError, match=r"index is \[row, column\]"):
        pe.chart("holdem-outs")[key]


def test_write_charts_writes_nothing_when_a_name_is_unknown(tmp_path):
    with pytest.raises(pe.PokerError, match="did you mean 'holdem-outs'"):
        pe.write_charts(tmp_path / "out", ["low-dealt", "holdem-out"])
    assert not list(tmp_path.iterdir())


def test_omaha_starting_hands_match_independent_samples(rng, monkeypatch):
    monkeypatch.setattr(starting_hands, "_RANDOM_BOARDS_PER_CHUNK", 20)
    equities, stderrs = starting_hands.estimate_starting_equities(
        pe.get_game("omaha"), 5, 0.02, 1, Runner()
    )
    hands, weights = pe.card_classes(4)
    fair_shares = [1 / player_count for player_count in range(2, 7)]
    assert equities @ weights / weights.sum() == pytest.approx(fair_shares, abs=0.004)
    for _ in range(25):
        opponent_count = rng.randint(1, 5)
        hand_index = rng.randrange(len(hands))
        result = pe.equity(
            [hands[hand_index]], game="omaha", opponents=opponent_count, stderr=1e-3, seed=1
        )
        key = (opponent_count - 1, hand_index)
        assert abs(equities[key] - result.equity[0]) < 4 * stderrs[key]
