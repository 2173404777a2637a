"""The columns of a CSV file: headings, --column, --copy, and columns that have no role."""

import json
import re

import pytest

from tests.cli.csv_helpers import (
    FLOP_DEAL,
    FLOP_EQUITY,
    RIVER_DEAL,
    build_csv,
    compute_column,
    get_error,
    parse_rows,
)

PREFLOP_EQUITY = 0.4621
THREE_WAY_EQUITY = 0.2547
LARGE_ROW_COUNT = 5000  # More than one block.


@pytest.mark.parametrize(
    ("text", "equity"),
    [
        (build_csv("Dead Cards", "3h4h5h6h"), 0.4463),
        (build_csv("Wild cards", "2"), 0.4111),
        (build_csv("wild", "2.0"), 0.4111),
        (build_csv("Hand 3 (optional)", "9s9d"), THREE_WAY_EQUITY),
        (build_csv("Player 3", "9s9d"), THREE_WAY_EQUITY),
        (build_csv("turn,river", "3c,4d"), 0),
        (build_csv("flop,turn", "9c2h7h,"), FLOP_EQUITY),
        (build_csv("hand3,dead,wild,game,draws", "nan,<NA>,NaN,NA,nan"), FLOP_EQUITY),
        (build_csv("hand3", "Fold"), FLOP_EQUITY),
        ("hand1,hand2,board\nAhKh,QsQd,nan\n", PREFLOP_EQUITY),
        (f"Hand #,Player 1,Player 2,Community Cards\n23,{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hand,Hero,Villain,Board\n22,{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hero,Villain,Board (final)\n{RIVER_DEAL}\n", 1),
        (f"Hero,Villain,Flop,Board (final)\n{FLOP_DEAL},2h7h9c3h4d\n", FLOP_EQUITY),
        (f"Seat 1,Seat 2,Board (so far)\n{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hand,Hole Cards,Opponent's hand,Board\nAKs,{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hero,Villain,HeroCards,VillainCards,Board\nAJ,Bob,{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Player 1,Player 2,Hero,Villain,Board\nKat,Bob,{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hero,Villain 1,Board,Villain 2 range\n{FLOP_DEAL},9s9d\n", THREE_WAY_EQUITY),
        ("hero,villain,flop1,flop2,flop3,turn,river\nAhKh,QsQd,2h,7h,9c,-,\n", FLOP_EQUITY),
        ("hero,villain,flop,turn,river\nAhKh,QsQd,2h7h9c,3h,4d\n", 1),
        ("Game type,hand1,hand2,board\nPLO,9c9d9hAs,JcKd7h7s,3c8dJh5s\n", 0.1),
        (f"Hero,Villain\nhand1,hand2,board\n{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hero,Ann,Game,NLHE\nHero,Villain,Flop\n{FLOP_DEAL}\n", FLOP_EQUITY),
        (f"Hero,Villain 1,Board,Villain 2\n{FLOP_DEAL},9s9d\n", THREE_WAY_EQUITY),
        ("game,hand1,hand2\nstud,AsAhAdAc2s3s4s,KsKhKd2c3c4c9d\n", 1),
    ],
)
def test_heading_selects_role(run, text, equity):
    assert compute_column(run, text) == pytest.approx([equity], abs=1e-4)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Game #,Hand #,hand id", "1234,22,2c3d"),
        ("Game,Game type", "7,Cash"),
        ("Pot size,Hero name,Hero stack,won,Dead money", "55,Ann,99,0,5"),
        ("Player 1,Player 2,Player 3", "Ann,JJ,Bob"),
        ("Player 1,Player 2,Player 3", "50,80,15"),
        ("Hero,Villain,Opponents", "AhKh,Bob,Bob"),
        ("Hand,Villain range,Starting hand", "AKs,QQ+,AKs"),
        ("Flop,Turn,Flop texture", "yes,12.50,972"),
        ("Winner,Best hand,Shown", "QsQd,Qs Qd 9c 7h 2h,AhKh"),
        ("Target,Rows,Assume,Players", "500,1,tight,6"),
        ("Final board,Winning hand,notes,Turn (note)", "2h7h9c3c4d,QsQd9c7h4d,3h4h,3c"),
        ("Stage,Table,Jokers,Result", "Flop,Hold'em,0,Showdown"),
        ("As,2d", "0,1"),
    ],
)
def test_column_that_cannot_change_the_deal_is_copied(run, headings, cells):
    (row,) = parse_rows(run("equity --file -", input=build_csv(headings, cells)))
    assert float(row["equity1"]) == FLOP_EQUITY
    assert [row[heading] for heading in headings.split(",")] == cells.split(",")


def test_blank_game_cell_selects_the_default_game(run):
    text = f"game,hand1,hand2,board\nPLO,9c9d9hAs,JcKd7h7s,3c8dJh5s\n,{FLOP_DEAL}\n"
    assert compute_column(run, text) == [1 / 10, FLOP_EQUITY]


def test_card_like_cell_among_varied_text_is_copied(run):
    text = build_csv("Wait", *["5s"] * 10, *(f"{minutes} min" for minutes in range(11, 30)))
    assert set(compute_column(run, text)) == {FLOP_EQUITY}


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("AI Street", ["Flop", "Not all-in"]),
        ("AI Street", ["Flop", *["Never"] * LARGE_ROW_COUNT]),
        ("AI Street", ["Turn (called)"]),
        ("Caller", ["JcJd", "not shown", "hidden"]),
        ("Caller", [*["JcJd"] * 10, *(f"left at {hour}" for hour in range(9))]),
        ("All-in", ["Yes (flop)"]),
        ("All-in", ["Flop (60%)"]),
    ],
)
def test_other_text_does_not_hide_a_deal_column(run, heading, cells):
    text = build_csv(heading, *cells, deal=RIVER_DEAL)
    option = re.search("--copy .*", get_error(run, text))[0]
    assert set(compute_column(run, text, option)) == {1}


def test_total_label_under_a_hand_is_copied(run):
    rows = parse_rows(run("equity --file -", input=f"Hero,Villain,Board\n{FLOP_DEAL}\nTotal,,\n"))
    assert [row["equity1"] for row in rows] == [str(FLOP_EQUITY), ""]
    assert "line 3" in get_error(run, f"Hero,Villain,Board\n{FLOP_DEAL}\nAhKh,,\n")


def test_board_is_the_first_suggestion_for_street_columns(run):
    text = "holding,board_flop,board_turn,board_river\nAhKh,2h7h9c,3h,4d\n"
    assert "pass --column board=board_flop+" in get_error(run, text, "--opponents 1")


def test_board_columns_with_different_notes_are_joined_by_the_suggested_option(run):
    text = f"Hero,Villain,Board (flop),Board (turn)\n{FLOP_DEAL},3h\n"
    option = re.search("pass (--column [^;]*)", get_error(run, text))[1]
    assert compute_column(run, text, option) == [1]


@pytest.mark.parametrize(
    ("heading", "cell", "role"),
    [
        ("AI Street", "Flop", "all-in-street"),
        ("Stage", "PRE-FLOP", "all-in-street"),
        ("When", "on the turn", "all-in-street"),
        ("When", "F", "all-in-street"),
        ("Table", "Short deck", "game"),
        ("Limit", "PLO8", "game"),
        ("Format", "short-deck", "game"),
        ("Caller", "JsJd", "hand3"),
        ("Hand 3 (folded)", "9s9d", "hand3"),
        ("Villain", "9s9d", "hand3"),
        ("Other range", "JJ+", "hand3"),
        ("Shown", "Jack of Spades", "dead"),
        ("Time", "5h", "dead"),
    ],
)
@pytest.mark.parametrize("placeholder_count", [0, LARGE_ROW_COUNT])
def test_unmapped_deal_column_is_rejected_until_named(run, heading, cell, role, placeholder_count):
    text = build_csv(heading, *["no"] * placeholder_count, cell, deal=RIVER_DEAL)
    error = get_error(run, text + ",,,Total\n")
    assert f"line {placeholder_count + 2}: column 4" in error
    assert f"{role}={heading}" in error
    assert set(compute_column(run, text, re.search("--copy .*", error)[0])) == {1}


@pytest.mark.parametrize(
    "text",
    [
        build_csv("AI Street", "Flop", deal=RIVER_DEAL),
        "c1,c2,c3,c4,board\nAh,Kh,Qs,Qd,2h7h9c\n",
        f"a;b;c_flop\n{FLOP_DEAL.replace(',', ';')}\n",
        f"My hands\n\nAnn's,Bob's,Board\n{FLOP_DEAL}\n",
        f"hand1,hand2,board,Board\n{FLOP_DEAL},2h7h9c\n",
    ],
)
def test_suggested_options_give_the_expected_equity(run, text):
    options = re.search("pass (--column [^;]*|--copy \\w+)", get_error(run, text))[1]
    assert compute_column(run, text, options) == [FLOP_EQUITY]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("card1,card2,board\nAh,Kh,2h7h9c3h4d\n", "--column hand1=card1+card2"),
        (
            "holding,board_flop,board_turn,board_river\nAhKh,2h7h9c,3h,4d\n",
            "--column board=board_flop+board_turn+board_river",
        ),
    ],
)
def test_split_cards_are_joined_by_the_suggested_option(run, text, options):
    assert options in get_error(run, text)
    assert options in get_error(run, text, "--opponents 1")
    assert compute_column(run, text, f"{options} --opponents 1") == [1]


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("Hero,Villain,Board", "QsQd,AhKh,2h7h9c", "--column hand1=villain --column hand2=HERO"),
        ("hand1,hand2,a+b", FLOP_DEAL, "--column board=a+b"),
        ("hand1,hand2,,", "AhKh,QsQd,2h7h,9c", "--column board=#3+#4"),
        (
            "hand1,hand2,Flop,Turn,River",
            f"{FLOP_DEAL},,3h",
            "--column board=Flop+Turn --copy River",
        ),
        ("hand1,hand2,board,dead", f"{FLOP_DEAL},3h4h", "--copy dead"),
    ],
)
def test_options_override_headings(run, header, row, options):
    assert compute_column(run, f"{header}\n{row}\n", options) == [FLOP_EQUITY]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--column hand3", "must be ROLE=HEADING"),
        ("--column colour=a", "must be ROLE=HEADING"),
        ("--column hand3=z", "0 columns have the heading 'z'"),
        ("--column hand3=a --column hand3=b", "is repeated"),
        ("--column game=a+b", "takes one heading"),
        ("--column hand3=a+b", "a blank cell precedes"),
        ("--column hand3=b+c", "only cards can be joined"),
        ("--column hand3=a --copy a", "one column twice"),
        ("--column stake1=a", "--column stake2=HEADING"),
        ("--copy z", "no column has the heading 'z'"),
    ],
)
def test_invalid_option_is_rejected(run, options, message):
    assert message in get_error(run, build_csv("a,b,c", ",3c,K"), options)


@pytest.mark.parametrize("option", ["--column hand1=a", "--copy a", "--overwrite", "--out a.csv"])
def test_file_option_requires_file(run, option):
    assert "needs --file" in run(f"equity AhKh QsQd {option}", status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (build_csv("Turn,Rvr", "3c,AS"), "board=board+Turn+Rvr"),
        ("Opponent,Hero,Villain\nJT,AhKh,QsQd\n", "pass --copy Opponent or --copy Villain"),
        ("Hero,Villain,Board,,\nAhKh,QsQd,2h,7h,9c\n", "--copy '#4'"),
        (f"Hero,Villain,Final board\n{RIVER_DEAL}\n", "board=Final board"),
        *[
            (build_csv(heading, cell), f"line 2: column 4, {heading!r}, holds {cell!r}")
            for heading, cell in [
                *[(heading, "JsJd") for heading in ("hnad3", "BTN", "V2", "Bob", "Winner")],
                ("Mucked cards", "3h4h"),
                ("Shown", "3h4h"),
                ("Other hand", "JJ"),
                ("Board 2", "3c4c5c"),
                ("Unnamed: 3", "Ad"),
            ]
        ],
        *[(build_csv(headings, "3c,4d"), "holds '3c'") for headings in ("Pot,Result", "T,R", ",")],
        (build_csv("Pot,Letzte", "50,4d"), "holds '4d'"),
        ("Hero,Villain,Board,Pot,Result\nAhKh,QsQd,2h,7h,9c\n", "holds '7h'"),
        ("Hero,Villain,Board,Time,Rake\nAhKh,QsQd,2h,7h,9c\n", "holds '7h'"),
        (f"hand1,hand2,Tisch\n{FLOP_DEAL}\n", "--column board=Tisch"),
        ('hero,villains\nAhKh,"QsQd, JcJd"\n', "no column is hand2"),
        ("Hero,Villain 1 range,Villain 2 range,Board\nAhKh,QQ+,0.15,2h7h9c\n", "write 15%"),
        ("Hero,Villain,Villain 2\nAhKh,QQ+,0.15\n", "write 15%"),
        ("Hero,Villain,Villain 2\nAhKh,QQ+,15\n", "write 15%"),
        ("Hero,Villain\nAhKh,25\n", "write 25%"),
        ("Hero,Villain (random)\nAhKh,25\n", "write 25%"),
        (build_csv("Jokers", "2"), "--wild"),
        (build_csv("wild,Jokers", "2,2"), "--wild"),
        (build_csv("Deuces wild?", "yes"), "--wild"),
        (build_csv("Game type", "shrot deck"), "unknown game"),
        (build_csv("Game type", "holdem", "Cash"), "--copy 'Game type'"),
        (build_csv("opponents", "1"), "--column opponents=opponents"),
        ("hero,villain,flop,turn\nAhKh,QsQd,,3c\n", "a turn but no flop"),
        ("hero,villain,flop,river\nAhKh,QsQd,2h7h9c,3c\n", "a river but no turn"),
        ("hero,villain,flop\nAhKh,QsQd,2h7h\n", "must be 3 cards"),
        ("hero,villain,flop1,flop2,flop3\nAhKh,QsQd,2h,,7h\n", "must be 3 cards"),
        (build_csv("flop", "2h7h9d"), "disagrees"),
        (build_csv("flop,turn", "2h7h9c,3c"), "disagrees"),
        (build_csv("turn", "K"), "unknown card"),
        ("hand1,hand2,board\n3;AhKh;QsQd\n", "line 2"),
        ("hand1,hand2,board,notes\n,,,AhKh QsQd\n", "the row has no hands"),
        (build_csv("All-in street", "F", deal=RIVER_DEAL), "not 'F'"),
        (build_csv("All-in street", "1", deal=RIVER_DEAL), "not '1'"),
        ("hand1,hand2,board,street\nAhKh,QsQd,,flop\nAhKh,QsQd,2h7h9c,soon", "not 'soon'"),
        (build_csv("All-in", "F", deal=RIVER_DEAL), "--copy All-in"),
        ("hand1,hand2,board,street,game\nAhKh2c2d,QsQd3c3d,2h7h9c4d5d,flop,criss-cross", "blank"),
    ],
)
def test_ambiguous_deal_is_rejected(run, text, message):
    assert message in get_error(run, text)


@pytest.mark.parametrize(
    ("heading", "first_cell", "last_cell", "deal", "equity"),
    [
        ("All-in", "no", "flop", RIVER_DEAL, FLOP_EQUITY),
        ("Player 3", "", "9s9d", FLOP_DEAL, THREE_WAY_EQUITY),
        ("Turn", "", "3h", FLOP_DEAL, 1),
    ],
)
def test_last_row_can_determine_a_role(run, heading, first_cell, last_cell, deal, equity):
    text = build_csv(heading, *[first_cell] * LARGE_ROW_COUNT, last_cell, deal=deal)
    assert compute_column(run, text)[-1] == pytest.approx(equity, abs=1e-4)


@pytest.mark.parametrize("heading", ["Board", "Board (final)", "Runout"])
def test_named_final_board_applies_only_up_to_an_all_in_street(run, heading):
    option = f"--column 'final-board={heading}'"
    text = f"hand1,hand2,{heading}\n{RIVER_DEAL}\n"
    assert compute_column(run, text, option) == pytest.approx([PREFLOP_EQUITY], abs=1e-4)
    text = f"hand1,hand2,{heading},All-in street\n{RIVER_DEAL},flop\n"
    assert compute_column(run, text, option) == [FLOP_EQUITY]


def test_all_in_column_without_streets_is_copied(run):
    assert compute_column(run, build_csv("All-in", "yes", deal=RIVER_DEAL)) == [1]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Hole cards,Opponents\nAhKh,2.0\n", "AhKh -n 2"),
        (build_csv("Random opponents", "1"), "AhKh QsQd -b 2h7h9c -n 1"),
        (
            'hand1,hand2,game,draws,target\nAs2h,Ad4c,badugi,2,"K,8"\n',
            "As2h Ad4c -g badugi --draws 2 --target K,8",
        ),
    ],
)
def test_column_is_equivalent_to_its_option(run, text, options):
    expected = json.loads(run(f"equity {options} --seed 1 --trials 1000 --json"))["equity"][0]
    assert compute_column(run, text, "--seed 0 --trials 1000") == [expected]


def test_blank_cell_takes_the_value_of_a_list_option(run):
    options = "-g badugi --draws 2 --seed 0 --trials 1000"
    expected = compute_column(run, 'hand1,hand2,target\nAs2h,Ad4c,"K,8"\n', options)
    text = "hand1,hand2,target\nAs2h,Ad4c,\n"
    assert compute_column(run, text, f"{options} --target K,8") == expected


def test_seed_is_reproducible_and_differs_by_row(run):
    text = "hand1,hand2,hand3,board\n" + "AA,random,random,\n" * 2
    first, second = parse_rows(run("equity --file - --seed 5", input=text))
    assert first["exact"] == "false"
    assert first["equity1"] != second["equity1"]
    assert parse_rows(run("equity --file - --seed 5", input=text)) == [first, second]


def test_summary_lists_used_and_copied_columns(run):
    output = run("equity --file -", input=f"Game,Hero,Villain,Flop\n7,{FLOP_DEAL}\n")
    assert "'Hero' as seat 1, 'Villain' as seat 2, 'Flop' as flop; only copying 'Game'" in output
