"""The input and output files of `equity --file`: formats, limits and data loss."""

import csv
import io
import time
from pathlib import Path

import pytest

from pokereval.cli.spreadsheet import table
from tests.cli.csv_helpers import (
    FLOP_DEAL,
    FLOP_EQUITY,
    build_csv,
    compute_column,
    get_error,
    parse_rows,
)

VALID_CSV = 'id,hand1,hand2,hand3,board\n1,AhKh,QsQd,,2h7h9c\n2,KhKd,"AA:0.25,QQ",,2c3d7h8sJc\n'
RESULT_HEADINGS = "equity1,equity2,stderr1,stderr2,exact"
INPUT = Path("in.csv")
OUTPUT = Path("out.csv")
COMMAND = f"equity --file {INPUT} --out {OUTPUT}"
IN_PLACE_COMMAND = f"equity --file {INPUT} --out {INPUT}"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        VALID_CSV,
        "\ufeff" + VALID_CSV.replace("\n", "\r\n"),
        VALID_CSV.replace("\n", "\r"),
        "My hands,,\n\n" + VALID_CSV.replace("\n", "\n,,,,\n\n"),
        VALID_CSV.replace("c\n", "c,,\n"),
        '"Columns:\nhand1,hand2,board,x\nand so on"\n' + VALID_CSV,
        'Columns,"were\nhand1;hand2;board;x;y;z\nand so on"\n' + VALID_CSV,
        '"An unmatched quote\n' + VALID_CSV,
        "Hero,Villain\nHero,Ann,Game,NLHE\n" + VALID_CSV,
        VALID_CSV.replace("id", '"id\nnumber"'),
        "sep=;\nid;hand1;hand2;hand3;board\n1;AhKh;QsQd;;2h7h9c\n2;KhKd;AA:0.25,QQ;;2c3d7h8sJc",
        "id\t Hand 1\tHAND_2\thand3\tBoard\n1\t ah kh \tQs Qd\t \t2h 7h "
        "9c\t\n2\tKhKd\tAA:0.25,QQ\t\t2c3d7h8sJc",
    ],
)
def test_format_does_not_change_the_result(run, text):
    rows = parse_rows(run("equity --file -", input=text.encode()))
    assert [float(row["equity1"]) for row in rows] == pytest.approx([FLOP_EQUITY, 4 / 5])
    assert [next(iter(row.values())) for row in rows] == ["1", "2"]
    assert {(row["equity3"], row["stderr1"], row["exact"]) for row in rows} == {("", "0.0", "true")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("ascii_row_count", [0, 5000])
@pytest.mark.parametrize("input_name", [INPUT, "-"])
def test_encoding_is_detected(run, encoding, ascii_row_count, input_name):
    lines = ["name,hand1,hand2,board,stake1,stake2", *[f"Bob,{FLOP_DEAL},1,1"] * ascii_row_count]
    text = "\r\n".join(lines).replace(",", "\t") + "\r\nRené\tAhKh\tQsQd\t2h7h9c\t12,50 €\t12,50 €"
    data = ("\ufeff" + text if "16" in encoding else text).encode(encoding)
    INPUT.write_bytes(data)
    run(f"equity --file {input_name} --out {OUTPUT}", input=data)
    row = parse_rows(OUTPUT.read_text("cp1252" if encoding == "cp1252" else "utf-8"))[-1]
    assert (row["name"], row["stake1"]) == ("René", "12,50 €")
    assert float(row["expected_payout1"]) == pytest.approx(25 * FLOP_EQUITY)


@pytest.mark.parametrize(("name", "encoding"), [("Иван", "cp1251"), ("山田、太郎", "shift-jis")])
def test_other_encoding_is_copied_byte_for_byte(run, name, encoding):
    INPUT.write_text(build_csv("name", name), encoding)
    run(IN_PLACE_COMMAND)
    assert parse_rows(INPUT.read_text(encoding))[0]["name"] == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID_CSV + "\n3,AhKh,AhQd,,\n", "line 5: duplicate card: Ah"),
        (VALID_CSV + "3,AhKh,QQ,KK,AA,2c3c4c\n", "line 4: there are more cells"),
        (VALID_CSV + '3,AhKh,"QQ\n', "line 4"),
        ("hand1,hand2,hand3,board\nAhKh,QQ+,AK,,\n", "needs quotes"),
        ("board,hand1,hand2,notes\n,AhKh,QQ+,AK,\n", "needs quotes"),
        (VALID_CSV + "3;AhKh;QsQd;;2h7h9c\n", "line 4: the row has no hands"),
        ("hand1,hand2,hand4,board\n", "--column hand3=HEADING"),
        ("hand1,hand2,board,dead,notes\nAhKh,QsQd,,3h,4h,\n", "needs quotes"),
        ("", "no header"),
        ("title\n" * 101 + VALID_CSV, "no header"),
        (VALID_CSV + "x" * 1_000_001, "1,000,000 characters"),
        (build_csv("notes", "x" * 131_073), "131072"),
        (build_csv("," * table.MAX_COLUMNS, ""), "16,384 columns"),
    ],
    ids=lambda value: value[-25:],
)
def test_invalid_file_leaves_no_output(run, tmp_path, text, message):
    INPUT.write_text(text)
    assert message in run(COMMAND, status=2)
    assert [path.name for path in tmp_path.iterdir()] == [INPUT.name]


def test_pipe_over_the_size_limit_is_rejected(run, monkeypatch):
    monkeypatch.setattr(table, "MAX_PIPE_BYTES", 10)
    assert "limit is 10 bytes" in get_error(run, VALID_CSV)


def test_time_is_linear_in_column_count(run):
    def measure_cpu_seconds(column_count):
        headings = ",".join(f"feature {index}" for index in range(column_count))
        text = build_csv(headings, *[",".join(map(str, range(column_count)))] * 100)
        start = time.process_time()
        assert compute_column(run, text) == [FLOP_EQUITY] * 100
        return time.process_time() - start

    measure_cpu_seconds(1)  # Loads the kernels.
    assert measure_cpu_seconds(2000) < 30 * measure_cpu_seconds(200)


@pytest.mark.parametrize("cell", ["=1+1", " @x", "ok;=1+1", "ok,=1+1", "a\t+b", 'a;"=b', "a\n-b"])
def test_formula_is_escaped_under_any_separator(run, cell):
    quoted = cell.replace('"', '""')
    INPUT.write_text(f'hand1;hand2;board;notes\nAhKh;QsQd;2h7h9c;"{quoted}"\n')
    run(COMMAND)
    output = OUTPUT.read_text()
    assert parse_rows(output)[0]["notes"].replace("'", "") == cell
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(output), delimiter=separator)
        assert not [text for row in rows for text in row if text.strip().startswith(tuple("=+-@"))]


def test_semicolon_is_quoted_and_signed_number_is_unchanged(run):
    assert ',"a;b",-5.5,' in run("equity --file -", input=build_csv("notes,net", "a;b,-5.5"))


def test_in_place_conversion_is_idempotent(run):
    header = '\ufeffsep=;\n=Hands, March;"a\nb"\n\nnote;hand1;hand2;board\n'
    INPUT.write_bytes(f'{header}"x\ry";A♠K♠;QsQd;2h7h9c3c4d\n@z;;;\n'.encode())
    for _ in range(2):
        run(IN_PLACE_COMMAND)
        assert INPUT.read_bytes().decode() == (
            '\ufeff"\'=Hands, March","a\nb"\n\n'
            f"note,hand1,hand2,board,{RESULT_HEADINGS}\n"
            '"x\ry",A♠K♠,QsQd,2h7h9c3c4d,0.0,1.0,0.0,0.0,true\n'
            "'@z,,,,,,,,\n"
        )


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Equity 1,Equity 3,Exact", "a,b,c", {"Equity 1": "a", "Equity 3": "b", "Exact": "c"}),
        (f"{RESULT_HEADINGS},equity3", "0,0,0,0,true,b", {"equity3": "b"}),
        (f"{RESULT_HEADINGS},expected_payout1", "0,0,0,0,true,b", {"expected_payout1": "b"}),
    ],
)
def test_in_place_conversion_preserves_user_columns(run, headings, cells, expected):
    INPUT.write_text(build_csv(headings, cells))
    run(IN_PLACE_COMMAND)
    (row,) = parse_rows(INPUT.read_text())
    assert row.items() >= expected.items()
    assert len(row) == 8 + len(expected)
    assert float(row["equity1"]) == FLOP_EQUITY


def test_user_column_with_a_result_heading_is_rejected(run):
    INPUT.write_text(text := build_csv("equity1,exact", "0.5,yes"))
    assert "rename or delete it" in run(IN_PLACE_COMMAND, status=2)
    assert INPUT.read_text() == text


def test_total_row_keeps_its_result_cells(run):
    text = build_csv(RESULT_HEADINGS, "0,0,0,0,true") + ",,,7.5,,,,\n"
    assert compute_column(run, text) == [FLOP_EQUITY, 7.5]


@pytest.mark.parametrize("name", ["book.xlsx", "BOOK.XLS", "book.ods"])
def test_workbook_output_is_rejected(run, name):
    Path(name).write_bytes(b"PK")
    assert "is not a CSV file" in get_error(run, VALID_CSV, f"--out {name} --overwrite")
    assert Path(name).read_bytes() == b"PK"


@pytest.mark.parametrize(
    "data",
    [
        b"notes\n",
        b"\xff\xfe\x00\xd8\x01",
        VALID_CSV.replace("QsQd", "JsJd").encode(),
        build_csv(f"{RESULT_HEADINGS},remark").encode(),
    ],
)
def test_unrelated_output_file_requires_overwrite(run, data):
    INPUT.write_text(VALID_CSV)
    OUTPUT.write_bytes(data)
    assert "--overwrite" in run(COMMAND, status=2)
    assert OUTPUT.read_bytes() == data
    run(f"{COMMAND} --overwrite")
    assert len(parse_rows(OUTPUT.read_text())) == 2


def test_empty_file_or_earlier_result_is_replaced_only_on_success(run):
    OUTPUT.touch()
    INPUT.write_text(f"a,b,board\n{FLOP_DEAL}\n")
    run(f"{COMMAND} --column hand1=a --column hand2=b")
    earlier_result = OUTPUT.read_text()
    INPUT.write_text(VALID_CSV + "3,AhKh,AhQd,,\n")
    run(COMMAND, status=2)
    assert OUTPUT.read_text() == earlier_result
    INPUT.write_text(f"a,b,board,id\nAsKs,JsJd,2h7h9c,1\n{FLOP_DEAL},2\n")
    run(f"{COMMAND} --column hand1=a --column hand2=b")
    assert len(parse_rows(OUTPUT.read_text())) == 2


def test_result_of_other_rows_requires_overwrite(run):
    OUTPUT.write_text(build_csv("month", "January"))
    run(f"equity --file {OUTPUT} --out {OUTPUT}")
    INPUT.write_text(build_csv("month", "February"))
    assert "--overwrite" in run(COMMAND, status=2)
    assert "January" in OUTPUT.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [("call", "bad call"), ("Total,", "Total,7.5"), ("March", "March 2026"), ("notes", "remarks")],
)
def test_edited_result_requires_overwrite(run, old, new):
    INPUT.write_text("March\n" + build_csv("notes", "call") + ",,,Total\n")
    run(COMMAND)
    run(COMMAND)
    OUTPUT.write_text(edited := OUTPUT.read_text().replace(old, new))
    assert "--overwrite" in run(COMMAND, status=2)
    assert OUTPUT.read_text() == edited


def test_named_result_column_is_kept_or_rejected(run):
    text = build_csv(f"{RESULT_HEADINGS},expected_payout1,payout_stderr1", "0,0,0,0,true,7,0")
    assert compute_column(run, text, "--copy expected_payout1", "expected_payout1") == [7]
    assert "rename or delete it" in get_error(run, text, "--copy equity1")


def test_total_row_has_no_result(run):
    rows = parse_rows(run("equity --file -", input=VALID_CSV + "total,,,,\n"))
    assert [row["exact"] for row in rows] == ["true", "true", ""]


def test_header_without_rows_is_copied(run):
    assert run("equity --file -", input="Hero,Villain\n").endswith(f"Villain,{RESULT_HEADINGS}\n")
