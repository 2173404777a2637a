"""CSV files with stakes and dead money."""

import json
import re

import numpy as np
import pytest

import pokereval as pe
from tests.cli.csv_helpers import (
    FLOP_EQUITY,
    RIVER_DEAL,
    build_csv,
    compute_column,
    get_error,
    parse_rows,
)
from tests.helpers import make_random_hands, spy_on

single_and_batched = pytest.mark.parametrize("row_count", [1, 30])


def generate_deals(count, *sizes):
    offsets = np.cumsum(sizes)[:-1]
    return zip(*map(pe.card_text, np.split(make_random_hands(count, sum(sizes)), offsets, axis=1)))


def compute_payouts(run, text, options=""):
    return compute_column(run, text, options, "expected_payout1")


def build_stakes_csv(separator, *stake_pairs):
    rows = [["AhKh", "QsQd", "2h7h9c3h4d", *(f'"{cell}"' for cell in pair)] for pair in stake_pairs]
    return "\n".join(map(separator.join, [["hand1", "hand2", "board", "stake1", "stake2"], *rows]))


@pytest.mark.parametrize(
    "headings",
    [
        "hand1,hand2,stake1,stake2",
        "Hero,Villain,Hero stake,Villain stake",
        "Hero,Villain,Invested hero,Villain invested",
        "Player 1,Player 2,Player 1 stake,Invested 2",
    ],
)
@single_and_batched
def test_stake_headings_are_recognized(run, headings, row_count):
    expected = pe.equity(["AhKh", "QsQd"], stakes=[90, 50]).payouts[0]
    text = f"{headings}\n" + "AhKh,QsQd,90,50\n" * row_count
    assert compute_payouts(run, text) == pytest.approx([expected] * row_count, abs=1e-4)


@pytest.mark.parametrize(
    ("cell", "separator", "amount"),
    [
        ("$1,000.50", ",", 1000.5),
        ("2,000", ",", 2000),
        ("2.125", ",", 2.125),
        ("1e3", ",", 1000),
        ("12,50 €", ";", 12.5),
        ("1.000,50", ";", 1000.5),
        ("1 250,50", ";", 1250.5),
        ("1\u202f250,50\xa0€", ";", 1250.5),
        ("1'250.50", ";", 1250.5),
        ("1.000.000", ";", 1e6),
        ("12.50", ";", 12.5),
        ("0.125", ";", 0.125),
    ],
)
@single_and_batched
def test_formatted_amount_is_parsed(run, cell, separator, amount, row_count):
    text = build_stakes_csv(separator, *[(cell, cell)] * row_count)
    assert compute_payouts(run, text) == [2 * amount] * row_count


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize(("example", "expected"), [("12,50", 2200), ("12.50", 2.5)])
def test_any_row_determines_the_decimal_mark(run, separator, example, expected):
    text = build_stakes_csv(separator, ("1.250", 950), *[(5, 5)] * 5000, (example, example))
    assert compute_payouts(run, text)[0] == expected


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("5", "2.000", "thousands"),
        ("5", "2,000", "thousands"),
        ("5", "1,2,3", "not an amount"),
        ("5", "lots", "not an amount"),
        ("5", "1.5k", "not an amount"),
        ("5", "-5", "not an amount"),
        ("12,50", "12.50", "'12,50' in column 4 and '12.50' in column 5 must have one decimal"),
        ("$5", "5 €", "one currency"),
    ],
)
@single_and_batched
def test_ambiguous_amount_is_rejected(run, first, second, message, row_count):
    text = build_stakes_csv(";", *[(first, 5)] * row_count, (7, second))
    assert message in get_error(run, text)


@pytest.mark.parametrize(
    ("headings", "template"),
    [("Board,All-in", "{}{}{}"), ("Flop,Turn,River,All-In Street", "{},{},{}")],
)
@single_and_batched
def test_final_board_is_truncated_to_the_all_in_street(run, headings, template, row_count):
    board_sizes = {"Pre-Flop": 0, "flop": 3, "TURN": 4, "River": 5, "": 5, "No": 5}
    lines = [f"Hero,Villain,{headings},Hero stake,Villain stake"]
    expected = []
    for first, second, *streets in generate_deals(row_count, 2, 2, 3, 1, 1):
        for street, size in board_sizes.items():
            lines.append(f"{first},{second},{template.format(*streets)},{street},90,50")
            board = "".join(streets)[: 2 * size]
            expected.append(pe.equity([first, second], board, stakes=[90, 50]).payouts[0])
    with spy_on(pe, "equity_batch") as equity_batch:
        assert compute_payouts(run, "\n".join(lines)) == pytest.approx(expected, abs=1e-4)
    assert equity_batch.called == (row_count > 1)


@pytest.mark.parametrize(
    ("headings", "cells", "options"),
    [
        ("Dead money", "100", ""),
        ("Antes", "100", "--dead-money 7"),
        ("Ante", "", "--dead-money 100"),
        ("id", "1", "--dead-money 20,30,50"),
        ("Blinds,Antes", "60,40", "--column dead-money=Blinds+Antes"),
    ],
)
@single_and_batched
def test_dead_money_goes_into_the_main_pot(run, headings, cells, options, row_count):
    text = f"hand1,hand2,hand3,board,stake1,stake2,stake3,{headings}\n"
    text += f"AsAh,KsKh,QsQh,2c7d9hJs3c,30,1000,1000,{cells}\n" * row_count
    row = parse_rows(run(f"equity --file - {options}", input=text))[-1]
    payouts = [float(cell) for name, cell in row.items() if name.startswith("expected_payout")]
    assert payouts == [190, 1940, 0]


def test_rake_column_is_copied(run):
    text = build_csv("stake1,stake2,Dead money,Rake", "90,50,12,3", deal=RIVER_DEAL)
    (row,) = parse_rows(run("equity --file -", input=text))
    assert (float(row["expected_payout1"]), row["Rake"]) == (152, "3")


def test_largest_stake_without_a_hand_is_rejected(run):
    assert "write random or a range" in get_error(run, "hand1,hand2,stake1,stake2\nAhKh,,5,5")


def test_dead_money_option_applies_without_a_file(run):
    command = "equity AsAh KsKh QsQh -b 2c7d9hJs3c --stakes 30,1000,1000 --dead-money 100 --json"
    assert json.loads(run(command))["payouts"] == [190, 1940, 0]


@single_and_batched
def test_dead_money_option_requires_stakes(run, row_count):
    assert "needs --stakes" in get_error(run, build_csv("id", *["1"] * row_count), "--dead-money 5")


@single_and_batched
def test_stakes_option_applies_to_every_row(run, row_count):
    payouts = compute_payouts(run, build_csv("Antes", *["5"] * row_count), "--stakes 10.5,10.5")
    assert payouts == pytest.approx([26 * FLOP_EQUITY] * row_count)


@pytest.mark.parametrize(
    ("headings", "cells", "payout"),
    [
        ("Antes,Pot", "50,250", 250),
        ("Pot", "195", 200),
        ("hand3,stake3", "fold,100", 300),
        ("hand3,stake3", ",99", 299),
    ],
)
def test_consistent_pot_is_paid(run, headings, cells, payout):
    text = build_csv(f"stake1,stake2,{headings}", f"100,100,{cells}", deal=RIVER_DEAL)
    assert compute_payouts(run, text) == [payout]


@pytest.mark.parametrize(
    ("headings", "cells", "message"),
    [
        ("Blinds,Pot", "50,250", "--column dead-money=HEADING"),
        ("Antes,Total pot", "50,251", "--copy 'Total pot'"),
        ("Antes,Dead money", "50,75", "have one role"),
        ("hand3,stake3", ",100", "write fold"),
        ("hand3,stake3", "-,150", "write fold"),
        ("hand3,stake3", "JsJd,", "seat 3 has a hand but no stake"),
    ],
)
@single_and_batched
def test_inconsistent_pot_is_rejected(run, headings, cells, message, row_count):
    text = build_csv(f"stake1,stake2,{headings}", *[f"100,100,{cells}"] * row_count)
    assert message in get_error(run, text)


def test_renumbered_seats_require_explicit_stakes(run):
    text = f"Villain,Hero,Board,Hero stake,Villain stake\n{RIVER_DEAL},90,50\n"
    options = "--column hand1=Villain --column hand2=Hero"
    assert "--column stake1=HEADING" in get_error(run, text, options)
    options += " --column 'stake1=Villain stake' --column 'stake2=Hero stake'"
    assert compute_payouts(run, text, options) == [100]


@pytest.mark.parametrize(
    ("headings", "cells", "options", "payout"),
    [
        ("stake1,stake2,Won", '1.250,950,"12,50"', "", 2200),
        ("stake1,stake2,Won", '1.250 €,950 €,"12,50 €"', "--copy Won", 2200),
        ("stake1,stake2,notes", '"2,000",950,"1,2"', "", 2950),
        ("stake1,stake2", '"$2,000",$950', "", 2950),
        ("Stake 1 (BB),Stake 2 (BB)", "1.125,1.125", "", 2.25),
        ("Stake 1 (USD),Stake 2 ($),Antes", "$5,5,1", "", 11),
    ],
)
def test_other_columns_determine_the_amount(run, headings, cells, options, payout):
    assert compute_payouts(run, build_csv(headings, cells, deal=RIVER_DEAL), options) == [payout]


@pytest.mark.parametrize(
    ("headings", "cells", "message"),
    [
        ("stake1,stake2", "1.250 €,950 €", "ambiguous"),
        ("Stake 1 (€),Stake 2 (€)", "1.250,950", "ambiguous"),
        ("stake1,stake2,Won,Rake", '1.250,950,"12,50",0.50', "ambiguous"),
        ("Stake 1 ($),Stake 2 (€)", "5,5", "one currency or unit"),
        ("Stake 1 (BB),Stake 2 (BB),Antes ($)", "5,5,1", "one currency or unit"),
        ("Stake 1 (BB),Stake 2", "5,$5", "one currency or unit"),
    ],
)
def test_ambiguous_mark_or_mixed_units_are_rejected(run, headings, cells, message):
    assert message in get_error(run, build_csv(headings, cells))


@pytest.mark.parametrize(
    "headings",
    ["BB Ante,Antes", "Big blind ante,Dead blinds", "Ante 1,Ante 2"],
)
def test_dead_money_column_is_rejected_until_named(run, headings):
    text = build_csv(f"stake1,stake2,{headings}", "100,100,5,7", deal=RIVER_DEAL)
    option = re.search("pass (--column [^;]*)", get_error(run, text))[1]
    assert compute_payouts(run, text, option) == [212]
