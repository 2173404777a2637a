"""Rows of a CSV file give the same output with and without batches."""

from unittest import mock

import pytest

import pokereval as pe
from pokereval.cli.spreadsheet import solver
from tests.helpers import make_random_hands, spy_on

ROW_TEMPLATES = {
    "id,hand1,hand2,board,won": "{index},{0}{1},{2}{3},{4}{5}{6},-{index}",
    "hero,villain,flop,turn,river,dead": "{0} {1},[{2} {3}],{4} {5} {6},{7},,{8}",
    "hand1,hand2,hand3,board,winner": "{0}{1},,{2}{3},,{2}{3}",
    "hand1,hand2,board": '{0}{1},"22+,AK",{4}{5}{6}{7}',
    "hand1,random opponents,board": "{0}{1},1,{4}{5}{6}",
    "hand1,hand2,board,game": "{0}{1}{2}{3},{4}{5}{6}{7},{8}{9}{10},plo8",
    "hand1,hand2,game": "{0}{1}{2}{3}{4}{5}{6},{7}{8}{9}{10}{11}{12}{13},razz",
}


def generate_rows(template, row_count=60):
    return [
        template.format(*pe.card_text(cards[:, None]), index=index)
        for index, cards in enumerate(make_random_hands(row_count, 14))
    ]


def run_batched_and_unbatched(run, header, rows, options="", status=0):
    """Assert that both outputs are equal, and return the output and the batch count."""
    command = f"equity --file - --seed 1 {options}"
    text = "\n".join([header, *rows])
    with spy_on(pe, "equity_batch") as equity_batch:
        batched = run(command, status, text)
        batch_count = equity_batch.call_count
        with mock.patch.object(solver, "_MIN_BATCH_ROWS", 10**9):
            assert run(command, status, text) == batched
        assert equity_batch.call_count == batch_count
    return batched, batch_count


@pytest.mark.parametrize("header", ROW_TEMPLATES)
def test_uniform_rows_form_one_batch(run, header):
    _, batch_count = run_batched_and_unbatched(run, header, generate_rows(ROW_TEMPLATES[header]))
    assert batch_count == 1


def test_unbatched_rows_keep_their_order(run):
    rows = generate_rows("{0}{1},{2}{3},,{4}{5}{6}")
    rows += generate_rows('{0}{1},"{2}{3} {7}{8}",,{4}{5}{6}')
    rows[7:7] = ["AA,KK,random,", ",,,", "AsAh,KsKh,QsQh,2c3c4c"]
    output, batch_count = run_batched_and_unbatched(run, "hand1,hand2,hand3,board", rows)
    assert batch_count == 1
    assert output.count("false") == 1


def test_board_option_applies_to_a_batch(run):
    rows = [row for row in generate_rows("{0}{1},{2}{3}") if "2" not in row]
    _, batch_count = run_batched_and_unbatched(run, "hand1,hand2", rows, "--board 2c2d2h")
    assert batch_count == 1


@pytest.mark.parametrize(
    "invalid_row", ["x,AsAh,AsKh,2c3c4c,", "x,AsAh,KsKh,2c3c4c,QsQh", "x,AsAh,KsKh,2c3c4c,,9d"]
)
def test_error_reports_the_line_of_the_invalid_row(run, invalid_row):
    rows = generate_rows("x,{0}{1},{2}{3},{4}{5}{6},", 200)
    rows[150] = invalid_row
    output, _ = run_batched_and_unbatched(run, "name,hand1,hand2,board,misc", rows, status=2)
    assert "line 152" in output
