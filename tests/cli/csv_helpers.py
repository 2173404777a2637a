"""Builders and readers of CSV text for the tests of `equity --file`."""

import csv
import io

FLOP_DEAL = "AhKh,QsQd,2h7h9c"
RIVER_DEAL = "AhKh,QsQd,2h7h9c3h4d"
FLOP_EQUITY = 268 / 495


def build_csv(headings, *rows, deal=FLOP_DEAL):
    """Return a file with `deal` in every row, followed by further columns."""
    return f"hand1,hand2,board,{headings}\n" + "".join(f"{deal},{row}\n" for row in rows)


def parse_rows(output):
    rows = csv.reader(io.StringIO(output.removeprefix("\ufeff"), newline=""))
    header = next(row for row in rows if "equity1" in row)
    return [dict(zip(header, row, strict=True)) for row in rows]


def compute_column(run, text, options="", heading="equity1"):
    rows = parse_rows(run(f"equity --file - {options}", input=text))
    return [float(row[heading]) for row in rows]


def get_error(run, text, options=""):
    return run(f"equity --file - {options}", status=2, input=text).splitlines()[-1]
