"""The all-ins command, and the options of equity for tournaments and runs."""

import csv
import json
import shutil

import pytest

import pokereval as pe
from tests.histories.mutation import SAMPLE_DIRECTORY


@pytest.fixture(autouse=True)
def copy_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE_DIRECTORY, tmp_path / "hands")
    monkeypatch.chdir(tmp_path)


def test_command_reports_skipped_hands(run):
    output = run("all-ins hands hands/cash")
    assert "5 all-ins in 7 hands; 1 hand skipped" in output
    assert "#9005: a player cashed out" in output


def test_json_has_the_totals(run):
    data = json.loads(run("all-ins hands/tournaments --json --player Hero"))
    assert [(total["player"], total["won"]) for total in data["totals"]] == [("Hero", 4000)]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-5", "'-5"),
        ("007", "'007"),
        ("a;=1", "a;'=1"),
        ('río, "7-2"', 'río, "7-2"'),
    ],
)
def test_name_stays_text_in_csv(run, tmp_path, name, cell):
    path = tmp_path / "hands/tournaments/pokerstars.txt"
    path.write_text(path.read_text().replace("Fir", name), encoding="utf-8")
    run("all-ins hands/tournaments --out rows.csv")
    with open("rows.csv", encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["player"], row["won"]) == (cell, "4500.00")


@pytest.mark.parametrize("option", ["--out old.csv", "--plot old.svg"])
def test_output_replaces_a_file_only_with_overwrite(run, tmp_path, option):
    path = tmp_path / option.split()[1]
    path.write_text("old")
    assert "--overwrite" in run(f"all-ins hands -p Hero {option}", status=2)
    assert path.read_text() == "old"
    run(f"all-ins hands -p Hero {option} --overwrite")
    assert "Hero" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("all-ins nowhere", "not a regular file"),
        ("all-ins hands -p Herro", "did you mean 'Hero'"),
        ("all-ins hands --plot a.png", "needs --player"),
        ("all-ins hands --out hands/cash/ggpoker.txt --overwrite", "suffix .csv"),
        ("equity AA KK --prizes 5,3", "needs --starting-stacks"),
        ("equity AA KK --runs 2 --run 2h7h9c", "not both"),
        ("equity --file deals.csv --runs 2", "takes no --runs"),
    ],
)
def test_invalid_command_names_the_cause(run, command_line, message):
    assert message in run(command_line, status=2)


def test_equity_takes_tournament_and_runs(run):
    options = "--stakes 20,30,1 --starting-stacks 20,30,50 --prizes 5,3 --bounties 2 --runs 2"
    data = json.loads(run(f"equity AhKh QsQd - --board 2h7h9c {options} --json"))
    tournament = {"starting_stacks": [20, 30, 50], "prizes": [5, 3], "bounties": 2}
    result = pe.equity(["AhKh", "QsQd", None], "2h7h9c", stakes=[20, 30, 1], runs=2, **tournament)
    assert data["prize_equity"] == list(result.prize_equity)
