"""The output of each command, and the validation of its options."""

import json
import sys

import click
import pytest

from pokereval.cli import main
from pokereval.cli.arguments import Command


def test_eval_prints_the_best_hand(run):
    assert run("eval As Ks Qs Js Ts") == "royal flush: As Ks Qs Js Ts (strength 7462)\n"
    assert json.loads(run("eval 7c5d4h3s2c -r deuce-to-seven --json"))["name"] == "7-5-4-3-2 low"


def test_equity_prints_exact_and_sampled_results(run):
    assert "46.2145%" in run("equity AhKh QsQc")
    result = json.loads(run("equity AhKh QsQd --board 2h7h9c --json"))
    assert (result["equity"][0], result["exact"]) == (268 / 495, True)
    assert "1,000 deals sampled with seed 3" in run("equity AhKh -n 4 --trials 1e3 --seed 3")


@pytest.mark.parametrize(
    "line", ["eval As As", "equity AhKh", "equity AhKh QsQd --seed x", "evl", "eval"]
)
def test_error_is_one_line(run, line):
    output = run(line, status=2)
    assert output.startswith("Error: ")
    assert output.count("\n") == 1


def test_range_prints_its_text_and_size(run):
    assert run("range QQ+ AKs:0.5").endswith(
        "QQ+,AKs:0.5\n22 combos (20 by weight), 1.51% of hands\n"
    )


def test_equity_prints_breakdowns(run):
    assert "QsQd       54.14%" in run("equity AhKh QQ -b 2h7h9c --by-combo 2")
    by_next_card = json.loads(run("equity AhKh QsQd -b 2h7h9c --by-next-card --json"))
    assert by_next_card["3s"]["equity"][0] == 15 / 44


def test_game_option_selects_a_game(run):
    result = json.loads(run("equity AsAdQcJc3s 8c8d5sTh6h -b Kh9h4h2c7d -g omaha5 --json"))
    assert result["equity"] == [0, 1]


def test_games_lists_aliases_and_rules(run):
    assert "razz (seven-card-stud-low): 7 cards, 3 down; ace-to-five\n" in run("games")


def test_showdown_pays_side_pots_with_a_folded_seat(run):
    result = json.loads(run("showdown AhQd - JhJs -b AcKd8h5s2c --stakes 0.5,0.10,2 --json"))
    assert result["payouts"] == ["1.10", "0.00", "1.50"]


def test_odds_commands_print_their_results(run):
    assert json.loads(run("odds As Ah 7d -g stud --json"))["two pair"]["count"] == 88_770
    assert "nut low" in run("odds As2sKdKh -g plo8 --street flop")
    assert "15 outs, by river: 54.12%" in run("outs JsTs -b 8s9sAh --at-least straight")
    assert run("hit 9 --draws 2") == "34.97% (1.86 to 1)\n"
    assert run("nuts 6c 7d Th") == "ten-high straight: 98s,98o\n"
    assert run("pot-odds 90 10") == "9 to 1; breaks even at 10.00%\n"


def test_charts_prints_or_writes_a_named_chart(run, tmp_path):
    assert "Razz: your first three cards" in run("charts low-dealt")
    run(f"charts low-dealt --out '{tmp_path}'")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        ".pokereval-charts.sha256",
        "low-dealt.csv",
        "low-dealt.md",
    ]


def test_range_prints_nicknames(run):
    assert run("range 8s8h").endswith("known as Snowmen\n")


def test_draw_and_declaration_options_reach_the_library(run):
    assert "assuming: over 2 draws" in run(
        "equity As2h Ad4c -g badugi --draws 2 --target 8 --trials 1000"
    )
    line = "showdown 'KcKdKh|9s9cTdJh' 'Ac2d3h|4s6cQdQh' -g stud8 --declare both,low --json"
    assert json.loads(run(line))["shares"] == [0, 1]


@pytest.mark.parametrize(
    ("command", "repeated", "joined"),
    [
        ("equity AhKh QsQd -b 2h7h9c", "--dead 3h4h --dead 5h6h", "--dead 3h4h5h6h"),
        ("nuts 2h7h9c", "-d Th --dead=9h", "-d Th9h"),
        ("eval 2c3dAsAhKd", "-w 2 -w 3", "-w 2,3"),
        ("showdown AhKh QsQd -b 2h7h9c3c4d", "--stakes 5 --stakes 500", "--stakes 5,500"),
    ],
)
def test_repeated_options_are_joined(run, command, repeated, joined):
    assert run(f"{command} {repeated}") == run(f"{command} {joined}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("equity AhKh QsQd -b 2h7h9c --board=3c", "--board is given 2 times"),
        ("equity AhKh -n 1 -n2", "--opponents is given 2 times"),
        ("hit 9 --draws 1 --draws 2", "--draws is given 2 times"),
        ("showdown AhKh QsQd -b 2h7h9c3c4d --stakes 1,000 2,000", "comma inside a number"),
        ("showdown AhKh QsQd - - -b 2h7h9c3c4d --stakes '1,500 2,500'", "comma inside a number"),
        ("nuts 2h7h9c --dead 3h 4h", "'4h' follows --dead 3h"),
        ("equity AhKh QsQd --dead 3h4h 5h6h", "'5h6h' follows --dead 3h4h"),
        ("equity AhKh QsQd --board 2h7h9c 3c4d", "'3c4d' follows --board 2h7h9c"),
        ("equity AhKh QsQd --board=2h7h9c 3c4d", "'3c4d' follows --board 2h7h9c"),
        ("equity AhKh QsQd -b2h7h 9c3c", "'9c3c' follows -b 2h7h"),
        ("equity --board 2h7h 9c3c AhKh QsQd", "'9c3c' follows --board 2h7h"),
        ("outs JsTs -b 8s9sAh --against AdKc QhQd", "'QhQd' follows --against AdKc"),
        ("equity AhKh QQ+, AK", "ends in a comma"),
        ("equity QQ+, AK --opponents 1", "ends in a comma"),
    ],
)
def test_ambiguous_command_line_is_rejected(run, line, message):
    assert message in run(line, status=2)


def test_board_option_may_precede_the_hands(run):
    assert run("equity --board 2h7h9c AhKh QsQd") == run("equity AhKh QsQd --board 2h7h9c")


def test_every_command_validates_its_arguments():
    assert all(isinstance(command, Command) for command in main.commands.values())


def test_scheduler_option_names_the_missing_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "install the [cluster] extra" in run("equity AA KK --scheduler unused", status=2)


def test_windows_does_not_expand_seats(monkeypatch):
    settings = {}
    monkeypatch.setattr(click.Group, "main", lambda *args, **kwargs: settings.update(kwargs))
    main([])
    assert settings["windows_expand_args"] is False


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("equity AhKh", "add a hand, or --opponents\n"),
        ("equity As2h Ad4c --game badugi", "as --draws 1\n"),
        ("equity AhKh QsQd --method exact --trials 5", "with --method exact\n"),
        ("eval AhKh --board 2c3c4c --game omaha", "2 cards, but a hand in omaha has 4"),
        ("showdown AhKh QsQd --board 2c3c4c --run 5d", "run 1 lacks 1 card;"),
    ],
)
def test_error_names_options_with_correct_grammar(run, line, expected):
    assert expected in run(line, status=2)


def test_result_file_with_other_columns_is_not_replaced(run, tmp_path):
    output_path = tmp_path / "january.csv"
    output_path.write_text("hand1,hand2,notes\nAhKh,QsQd,irreplaceable\n")
    run(f"equity --file {output_path} --out {output_path}")
    input_path = tmp_path / "february.csv"
    input_path.write_text("hand1,hand2\nAhKh,JsJd\n")
    assert "--overwrite" in run(f"equity --file {input_path} --out {output_path}", status=2)
    assert "irreplaceable" in output_path.read_text()


@pytest.mark.parametrize(
    "line",
    [
        "equity AhKh QsQd",
        "range 15% --board K72r",
        *(
            pytest.param(line, marks=pytest.mark.slow)
            for line in [
                "equity AK QQ+ --board Ks9h4h",
                "equity AK QQ+ --board Ks9h4h --by-next-card",
                "equity 15% 25% --board Ks9h4h --by-combo 1 --group-by hit",
                "equity AsAh7d KsKd4h --game stud --trials 1000",
                "range 40% --ordering heads-up",
                "actions raise=TT+ call=99-22 --title $5/$10",
                "odds AhKh",
                "outs KsQhJc3d --board Ts9h2d --game omaha",
                "keep AhKhQd --against 8c8d --game pineapple",
                "charts holdem-matchups --column AKs",
            ]
        ),
    ],
)
def test_plot_option_writes_an_image_and_preserves_an_existing_file(run, tmp_path, line):
    path = tmp_path / "plot.png"
    run(f"{line} --plot {path}")
    assert path.read_bytes().startswith(b"\x89PNG")
    path.write_text("notes")
    assert "pass --overwrite" in run(f"{line} --plot {path}", status=2)
    assert path.read_text() == "notes"


def test_range_reads_a_file(run, tmp_path):
    path = tmp_path / "open.rng"
    path.write_text("(KA)(KA)\n0.5;1.0\n")
    assert "6 combos (3 by weight)" in run(f"range --file {path}")
    assert "exact over" in run(f"equity {path} QsJsTh9h --board 2c3c4d --game omaha")
    assert "TEXT or with --file" in run(f"range AA --file {path}", status=2)
