"""A chart, which is a table of cells, and its conversions to text, a data frame and a plot."""

__lazy_modules__ = ["pokereval.plots", "pokereval.ranges.grid", "pokereval.ranges.grid_renderer"]

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..display import Table, Tabular
from ..errors import PokerError, format_count, format_value, suggest_names
from ..odds.chance import format_odds
from ..plots import MAX_BARS, create_figure
from ..ranges.grid import CELL_NAMES
from ..ranges.grid_renderer import draw_grid, draw_matchups

# The heading for the last word of a column's key.
_HEADINGS = {
    "probability": "chance",
    "percent": "chance",
    "odds": "odds against",
    "cumulative": "or better",
    "distinct": "distinct hands",
    "count": "ways",
}


class Cell(NamedTuple):
    """One value of a chart. `unit` is count, probability, percent, odds_against or hand."""

    row: str
    column: str
    value: Any
    """A number or, if `unit` is hand, the description of a hand."""
    unit: str
    stderr: float = 0

    def __str__(self) -> str:
        if self.unit == "hand":
            return str(self.value)
        if self.unit == "count":
            return f"{self.value:,}"
        if self.unit == "odds_against":
            return format_odds(self.value)
        # A small percentage gets more decimals, so that it keeps three significant digits.
        decimals = 2
        while 0 < self.percent < 10 ** (2 - decimals) and decimals < 8:
            decimals += 1
        return f"{self.percent:.{decimals}f}%"

    @property
    def percent(self) -> float:
        return float(100 * self.value if self.unit == "probability" else self.value)


@dataclass(frozen=True, repr=False)
class Chart(Tabular):
    """A table of odds. `chart[row, column]` is a value in its column's unit."""

    name: str
    title: str
    note: str
    row_heading: str
    cells: tuple[Cell, ...]
    row_labels: Mapping[str, str] = field(default_factory=dict)
    """The text to display for each row key that is only an identifier."""
    column_noun: str = "opponent"
    """What the number at the end of a column key counts."""
    curve_columns: tuple[str, ...] = ()
    """The columns that a plot draws as curves over the rows."""

    @cached_property
    def _cells_by_key(self) -> dict[tuple[str, str], Cell]:
        return {cell[:2]: cell for cell in self.cells}

    @cached_property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(cell.row for cell in self.cells))

    @cached_property
    def columns(self) -> list[str]:
        """The column keys of the row with the most cells. Other rows may lack some."""
        longest_row = max(self.rows, key=Counter(cell.row for cell in self.cells).__getitem__)
        return [cell.column for cell in self.cells if cell.row == longest_row]

    @cached_property
    def is_matrix(self) -> bool:
        """Whether the columns are the same hands as the rows."""
        return self.columns == self.rows

    def cell(self, row: object, column: object) -> Cell | None:
        """Return the cell at `row` and `column`, or None if there is none."""
        return self._cells_by_key.get((str(row), str(column)))

    def __getitem__(self, key: tuple[object, object]) -> Any:
        if not isinstance(key, tuple) or len(key) != 2:
            raise PokerError(f"a chart's index is [row, column], not {format_value(key)}")
        row, column = key
        if cell := self.cell(row, column):
            return cell.value
        self._validate_key(row, self.rows, "row")
        self._validate_key(column, self.columns, "column")
        raise PokerError(
            f"{self.name} has the row {format_value(row)} and the column {format_value(column)}, "
            "but that cell is empty"
        )

    def _validate_key(self, key: object, known_keys: list[str], noun: str) -> None:
        """Raise unless `key` is in `known_keys`, and suggest similar keys or else the first."""
        if str(key) not in known_keys:
            examples = suggest_names(str(key), known_keys) or known_keys[:2]
            raise PokerError(
                f"{self.name} has no {noun} {format_value(key)}; its {noun}s include "
                + " and ".join(map(repr, examples))
            )

    def get_row_label(self, row: str) -> str:
        return self.row_labels.get(row, row)

    def format_heading(self, column: str) -> str:
        """Return the heading for the key `column`, such as "flop: chance" or "3 opponents"."""
        if self.is_matrix:
            return column
        prefix, _, suffix = column.rpartition("_")
        if suffix.isdigit():
            return format_count(int(suffix), self.column_noun)
        heading = _HEADINGS.get(suffix, suffix)
        return f"{prefix.replace('_', ' ')}: {heading}" if prefix else heading

    def list_percentages(self, column: str) -> list[float]:
        return [self._cells_by_key[row, column].percent for row in self.rows]

    def to_table(self) -> Table:
        headings = [self.row_heading, *map(self.format_heading, self.columns)]
        rows = [
            [self.get_row_label(row), *(str(self.cell(row, key) or "-") for key in self.columns)]
            for row in self.rows
        ]
        return Table(headings, rows, f"{self.title}. {self.note}")

    def to_csv(self) -> str:
        return format_csv([Cell._fields, *self.cells])

    def to_markdown(self) -> str:
        body = self.to_table().render("github").replace("*", "\\*")
        return f"# {self.title}\n\n{self.note}\n\n{body}\n"

    def to_columns(self) -> dict[str, Any]:
        """Return the columns of `to_csv`, which has a row for each cell."""
        return dict(zip(Cell._fields, map(list, zip(*self.cells))))

    def to_frame(self) -> Any:
        """Return a pandas DataFrame of the values, indexed by the row and column keys."""
        frame = super().to_frame().pivot(index="row", columns="column", values="value")
        return frame.loc[self.rows, self.columns]

    def plot(self, column: str | int | None = None) -> Any:
        """Return a matplotlib Figure of `column`: by default, of the curves or the first column."""
        if self.cells[0].unit == "hand":
            raise PokerError(f"{self.name} has no numbers to plot; use estimate_winning_hands")
        if column is not None:
            self._validate_key(column, self.columns, "column")
        if self.is_matrix and column is None:
            figure = create_figure(17, 16)
            values = np.reshape([cell.value for cell in self.cells], (len(self.rows), -1))
            draw_matchups(figure.subplots(), self.rows, values, self.title)
            return figure
        figure = create_figure()
        axes = figure.subplots()
        labels = list(map(self.get_row_label, self.rows))
        if self.curve_columns and column is None:
            axes.set(title=self.title, xlabel=self.row_heading, ylabel="chance, %")
            for key in self.curve_columns:
                axes.plot(
                    labels, self.list_percentages(key), marker=".", label=self.format_heading(key)
                )
            axes.legend()
            return figure
        key = self.columns[0] if column is None else str(column)
        heading = f"equity against {key}" if self.is_matrix else self.format_heading(key)
        axes.set_title(f"{self.title}, {heading}")
        if set(self.rows) == set(CELL_NAMES):
            draw_grid(axes, np.array([self[name, key] for name in CELL_NAMES]))
        else:
            cells = [self.cell(row, key) for row in self.rows[:MAX_BARS]]
            axes.barh(labels[:MAX_BARS], [cell.value if cell else 0 for cell in cells])
            axes.invert_yaxis()
        return figure


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()
