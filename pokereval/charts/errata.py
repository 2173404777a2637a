"""The errata, which list where the published charts differ from the computed ones.

The *published* charts are third-party figures in `tables/published/`, whose README defines the
`status` and `cause` of a cell.
"""

import csv
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..display import Table
from ..errors import format_count
from .table import Cell, Chart, format_csv

_MAX_EXAMPLES = 4
_UNIT_SUFFIXES = {"percent": "%", "odds_against": " to 1"}


class _Difference(NamedTuple):
    """A computed `cell`, and the `printed` text that the published chart has for it."""

    chart: Chart
    cell: Cell
    printed: str
    status: str
    cause: str

    def compute_relative_error(self) -> float:
        return abs(float(self.printed.lstrip("<")) / float(self.cell.value) - 1)

    def format_row(self) -> list[str]:
        chart, cell, printed, _, _ = self
        decimals = 0 if cell.unit == "count" else len(printed.partition(".")[2]) + 1
        suffix = _UNIT_SUFFIXES.get(cell.unit, "")
        return [
            f"[{chart.name}]({chart.name}.md)",
            chart.get_row_label(cell.row),
            chart.format_heading(cell.column),
            printed + suffix,
            f"{cell.value:.{decimals}f}{suffix}",
        ]


def _read_differences(charts: list[Chart], directory: Path) -> Iterator[_Difference]:
    for chart in charts:
        path = directory / f"{chart.name}.csv"
        if not path.exists():  # Not every chart has been published.
            continue
        with path.open(encoding="utf-8", newline="") as file:
            for record in csv.DictReader(file):
                if record["cause"] and (cell := chart.cell(record["row"], record["column"])):
                    yield _Difference(
                        chart, cell, record["printed"], record["status"], record["cause"]
                    )


def render_errata(charts: list[Chart], causes_path: Path) -> dict[str, str]:
    """Return the text of each errata file. The published charts are next to `causes_path`."""
    differences = list(_read_differences(charts, causes_path.parent))
    error_count = sum(difference.status == "erratum" for difference in differences)
    paragraphs = [
        "# Where print is wrong",
        f"In the widely circulated versions of these charts, {error_count} cells are wrong, and "
        f"{len(differences) - error_count} more come from a shortcut or a simulation. Each cause "
        "is inferred from what reproduces the printed digits, and shows its worst cells. "
        "[errata.csv](errata.csv) lists every one.",
    ]
    largest_first = sorted(differences, key=_Difference.compute_relative_error, reverse=True)
    for key, cause in tomllib.loads(causes_path.read_text(encoding="utf-8")).items():
        rows = [difference.format_row() for difference in largest_first if difference.cause == key]
        headings = ["Chart", "Row", "Column", "Printed", "Right"]
        paragraphs += [
            f"## {cause['title']} ({format_count(len(rows), 'cell')})",
            cause["why"],
            Table(headings, rows[:_MAX_EXAMPLES], text_column_count=3).render("github"),
        ]
    records = [
        [chart.name, row, column, printed, value, unit, status, cause]
        for chart, (row, column, value, unit, _), printed, status, cause in differences
    ]
    header = ["chart", "row", "column", "printed", "value", "unit", "status", "cause"]
    return {
        "errata.md": "\n\n".join(paragraphs) + "\n",
        "errata.csv": format_csv([header, *records]),
    }
