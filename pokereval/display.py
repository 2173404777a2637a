"""Display of results as tables: in a terminal, in a notebook, and as a data frame."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from .errors import PokerError, shorten_text

_HEADER_PADDING = 2
_MAX_TEXT_LENGTH = 40


class Table(NamedTuple):
    """Formatted cells, with a note to print below them."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_column_count: int = 1
    """The number of leading columns that are aligned left. Without headers, all of them are."""

    def _get_alignment(self, column_index: int) -> str:
        return "right" if self.headers and column_index >= self.text_column_count else "left"

    def render_text(self) -> str:
        """Return tabulate's "simple" format. Importing tabulate takes longer than most queries."""
        widths = [max(map(len, column)) for column in zip(*self.rows)]
        lines = self.rows
        if self.headers:
            header_widths = [len(header) + _HEADER_PADDING for header in self.headers]
            widths = list(map(max, header_widths, widths)) or header_widths
            lines = [self.headers, ["-" * width for width in widths], *lines]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if self._get_alignment(index) == "left" else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(line, widths))
            ).rstrip()
            for line in lines
        )

    def render(self, style: str) -> str:
        """Return the table in tabulate's format `style`. The "html" format escapes every cell."""
        from tabulate import tabulate

        alignments = list(map(self._get_alignment, range(len(self.headers))))
        colalign = alignments if self.rows and self.headers else None
        return str(
            tabulate(self.rows, self.headers, style, colalign=colalign, disable_numparse=True)
        )


class Tabular:
    """A result that is displayed as a table. A subclass defines `to_columns` and `to_table`."""

    def to_columns(self) -> dict[str, Any]:
        """Return the unformatted values of each column."""
        raise NotImplementedError

    def to_table(self) -> Table:
        raise NotImplementedError

    def to_frame(self) -> Any:
        """Return a pandas DataFrame, in which probabilities are fractions of 1."""
        return build_frame(self.to_columns())

    def __repr__(self) -> str:
        table = self.to_table()
        return f"{table.render_text()}\n{table.note}".rstrip()

    def _repr_html_(self) -> str:
        from html import escape

        table = self.to_table()
        return f"{table.render('html')}<p>{escape(table.note)}</p>"


def import_optional(module_name: str, extra: str) -> Any:
    """Return the module `module_name`, or raise an error that names the `extra` to install."""
    try:
        return import_module(module_name)
    except ImportError:
        raise PokerError(
            f"{module_name.split('.')[0]} is not installed; install the [{extra}] extra, as with "
            f'pip install ".[{extra}]" in a clone of the project'
        ) from None


def build_frame(columns: Mapping[str, Any]) -> Any:
    return import_optional("pandas", "pandas").DataFrame(columns)


def format_percent(fraction: float, decimals: int = 4) -> str:
    return f"{100 * fraction:.{decimals}f}%"


def truncate_text(text: str, max_length: int = _MAX_TEXT_LENGTH) -> str:
    """Return `text` on one line of at most `max_length` characters."""
    return shorten_text(" ".join(text.split()), max_length)
