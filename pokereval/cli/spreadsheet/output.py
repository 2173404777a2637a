"""The output: a comma-separated copy of the input, with the result columns appended."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, TextIO

from ...errors import PokerError
from ...files import write_atomically
from ..csv_cells import escape_cells
from .layout import Layout
from .table import Block, CsvTable, is_regular_file, open_input

_OPEN_DESCRIPTOR = re.compile(r"/dev/stderr|/(dev|proc/\w+)/fd/[0-9]+")
_NON_CSV_SUFFIX = re.compile(r"(?i)\.(xl[a-z]{1,2}|f?ods|numbers|parquet|json|zip|gz)")
_SEAT_RESULTS = ("equity", "stderr")
_STAKE_RESULTS = ("expected_payout", "payout_stderr")


def format_headings(name: str, seats: Iterable[int]) -> list[str]:
    """Return the heading of the result `name` for each of `seats`, such as equity1 for seat 0."""
    return [f"{name}{seat + 1}" for seat in seats]


def _list_result_headings(seat_count: int, stake_count: int) -> list[str]:
    seat_headings = [format_headings(name, range(seat_count)) for name in _SEAT_RESULTS]
    stake_headings = [format_headings(name, range(stake_count)) for name in _STAKE_RESULTS]
    return list(chain(*seat_headings, ["exact"], *stake_headings))


def find_result_columns(headings: list[str]) -> dict[str, int]:
    """Return the index of each result column of an earlier run, if the complete set is present."""
    indices = {heading: index for index, heading in enumerate(headings)}
    seat_count, stake_count = (
        next(seat for seat in count() if any(f"{name}{seat + 1}" not in indices for name in names))
        for names in (_SEAT_RESULTS, _STAKE_RESULTS)
    )
    if not seat_count or "exact" not in indices:
        return {}
    return {heading: indices[heading] for heading in _list_result_headings(seat_count, stake_count)}


class ResultWriter:
    """Writes the titles and the header when it is created, and then one block at a time."""

    def __init__(self, file: BinaryIO, layout: Layout) -> None:
        table = layout.table
        self._file = file
        # Excel does not split UTF-16 at commas. Other encodings are kept, so no byte changes.
        self._encoding = "utf-8" if table.file.encoding.startswith("utf") else table.file.encoding
        self.result_headings = _list_result_headings(len(layout.hand_roles), layout.stake_count)
        self._replaced_columns = {
            heading: index
            for heading, index in find_result_columns(table.headings).items()
            if index not in layout.explicit_columns
        }
        all_columns = set(range(len(table.headings)))
        self._copied_columns = sorted(all_columns.difference(self._replaced_columns.values()))
        copied_headings = [table.headings[index] for index in self._copied_columns]
        if conflicts := set(copied_headings).intersection(self.result_headings):
            raise PokerError(
                f"the column {min(conflicts)} is named in an option or is not an earlier result, "
                "but has the heading of a result; rename or delete it"
            )
        file.write(table.byte_order_mark.encode())
        header = copied_headings + self.result_headings
        self._write_rows(map(escape_cells, [*table.titles, header]))

    def write_block(self, block: Block, results: dict[int, str]) -> None:
        """Write each row of `block`, followed by the text that `results` has for its line."""
        input_columns = list(zip(*block.values()))
        columns = [escape_cells(input_columns[index]) for index in self._copied_columns]
        texts = [results.get(line) or self._copy_result_cells(row) for line, row in block.items()]
        self._write_rows(zip(*columns, texts))

    def _copy_result_cells(self, row: list[str]) -> str:
        """Return the existing result cells of a `row` with no deal, such as a total."""
        cells = {heading: row[index] for heading, index in self._replaced_columns.items()}
        return ",".join(escape_cells([cells.get(heading, "") for heading in self.result_headings]))

    def _write_rows(self, rows: Iterable[Sequence[str]]) -> None:
        text = "\n".join(map(",".join, rows)) + "\n"
        self._file.write(text.encode(self._encoding, "surrogateescape"))


@contextmanager
def open_output(name: str, overwrite: bool) -> Iterator[BinaryIO]:
    """Open `name`. A regular file receives all rows or none, and a pipe receives each block."""
    path = Path(name)
    if name in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
        yield from _open_stream(sys.stdout.buffer)
    elif _OPEN_DESCRIPTOR.fullmatch(name) or path.is_fifo() or path.is_char_device():
        with path.open("ab") as stream:
            yield from _open_stream(stream)
    elif any(map(_NON_CSV_SUFFIX.fullmatch, (path.suffix, path.resolve().suffix))):
        raise PokerError(f"--out {path} is not a CSV file; use the suffix .csv")
    else:
        with write_atomically(path) as file:
            yield file.buffer
            file.flush()
            if not overwrite and path.exists() and path.stat().st_size:
                _reject_data_loss(str(path), file.name)


def _open_stream(stream: BinaryIO) -> Iterator[BinaryIO]:
    """Yield `stream`, or a buffer that is copied to it on success if it is a regular file."""
    if is_regular_file(stream):
        with tempfile.TemporaryFile() as buffer:
            yield buffer
            buffer.seek(0)
            shutil.copyfileobj(buffer, stream)
    else:
        yield stream
    stream.flush()


def _reject_data_loss(old_name: str, new_name: str) -> None:
    """Raise unless the rows of user data in `old_name` are a subsequence of those in `new_name`."""
    with (
        suppress(PokerError, UnicodeError),
        open_input(old_name) as old_file,
        open_input(new_name) as new_file,
    ):
        new_rows = _read_user_data(new_file)
        # `new_rows` is an iterator, so each search resumes after the previous match.
        if all(any(row <= new_row for new_row in new_rows) for row in _read_user_data(old_file)):
            return
    raise PokerError(
        f"--out {old_name} has data that would be lost; pass --overwrite to replace it"
    )


def _read_user_data(file: TextIO) -> Iterator[set[tuple[str, str]]]:
    """Yield each row of an output as (heading, cell) pairs, without blanks and computed cells."""
    table = CsvTable(file, ["equity1", "stderr1", "exact"])
    result_columns = find_result_columns(table.headings)
    for title in filter(any, table.titles):
        yield {("", cell) for cell in title if cell}
    rows = (row for block in table.read_blocks() for row in block.values())
    for row in chain([table.headings], rows):
        is_solved = result_columns and row[result_columns["exact"]]
        computed_columns = result_columns.values() if is_solved else ()
        yield {
            (table.headings[index], cell)
            for index, cell in enumerate(row)
            if cell and index not in computed_columns
        }
