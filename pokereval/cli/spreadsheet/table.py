"""The input: a CSV file as titles, a header and blocks of rows, which can be read repeatedly."""

import csv
import io
import os
import re
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, pairwise
from typing import BinaryIO, TextIO

from ...errors import PokerError, normalize_name
from .syntax import CANONICAL_PRIORITY, EMPTY, RANGE, parse_heading

MAX_PIPE_BYTES = 4 * 2**30
MAX_LINE_LENGTH = 1_000_000
MAX_TITLE_LINES = 100
MAX_COLUMNS = 16_384
_MAX_LINE_BYTES = 4 * MAX_LINE_LENGTH + 4
_MAX_BLOCK_CHARACTERS = 2**21
_MAX_BLOCK_ROWS = 4096
_SEPARATOR_DIRECTIVE = re.compile(r"(?i)sep=.?\s*")
_CARD = "(?i:(10|[2-9TJQKA])[cdhs♠♥♦♣])"
_CARDS = re.compile(rf"(\W*+{_CARD})++\W*")
# Two cells and their separator, which may be one unquoted list of range terms or of cards.
_SPLIT_LIST = re.compile(rf"(?!.*\t)({RANGE.pattern}|{_CARD}[,;]{_CARD})(?<![,;])")

type Block = dict[int, list[str]]  # Consecutive rows, by line number.


@contextmanager
def open_input(name: str) -> Iterator[TextIO]:
    """Open `name` as seekable text. A pipe is first copied to a temporary file."""
    with ExitStack() as stack:
        file = sys.stdin.buffer if name == "-" else stack.enter_context(open(name, "rb"))
        if name == "-" or not is_regular_file(file):
            pipe = file
            file = stack.enter_context(tempfile.TemporaryFile())
            while chunk := pipe.read(_MAX_LINE_BYTES):
                file.write(chunk)
                if file.tell() > MAX_PIPE_BYTES:
                    raise PokerError(f"a pipe's limit is {MAX_PIPE_BYTES:,} bytes; pass a path")
                if not re.search(b"[\r\n]", chunk):
                    break  # This is the last line, or `CsvTable` rejects its length.
        with io.TextIOWrapper(file, _detect_encoding(file), "surrogateescape", newline="") as text:
            yield text


def is_regular_file(stream: BinaryIO) -> bool:
    with suppress(io.UnsupportedOperation):
        return os.path.isfile(stream.fileno())
    return False


def _detect_encoding(file: BinaryIO) -> str:
    """Return the encoding of the first chunk of `file` that is not ASCII."""
    file.seek(0)
    while chunk := file.read(io.DEFAULT_BUFFER_SIZE) + file.readline(_MAX_LINE_BYTES):
        if not chunk.isascii():
            from bs4.dammit import UnicodeDammit  # This import is slow, and few files need it.

            if len(chunk) % 2:
                chunk += b"\0"  # readline stops inside a UTF-16 line feed.
            decoded = UnicodeDammit(chunk, user_encodings=["utf-8", "windows-1252", "latin-1"])
            return str(decoded.original_encoding)
    return "utf-8"


class CsvTable:
    """A seekable CSV file. `titles` are the records above the header, which holds `headings`."""

    def __init__(self, file: TextIO, expected_headings: Sequence[str]) -> None:
        self.file = file
        lines = list(islice(self._read_lines(), 2 * MAX_TITLE_LINES)) or [""]
        self.byte_order_mark = "\ufeff" if lines[0].startswith("\ufeff") else ""
        lines[0] = lines[0].removeprefix(self.byte_order_mark)
        self._header_end, self.separator = _find_header(lines, expected_headings)
        records = _parse_records(lines[: self._header_end], self.separator)
        *titles, self.headings = records.values()
        self.titles = [row for row in titles if not _SEPARATOR_DIRECTIVE.fullmatch("".join(row))]
        if len(self.headings) > MAX_COLUMNS:
            raise PokerError(f"the header exceeds the limit of {MAX_COLUMNS:,} columns")

    def _read_lines(self) -> Iterator[str]:
        self.file.seek(0)
        while line := self.file.readline(MAX_LINE_LENGTH + 1):
            if len(line) > MAX_LINE_LENGTH:
                raise PokerError(f"a line exceeds the limit of {MAX_LINE_LENGTH:,} characters")
            yield line

    def read_blocks(self) -> Iterator[Block]:
        """Yield the non-empty rows under the header, starting from the first."""
        lines = islice(self._read_lines(), self._header_end, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        width = len(self.headings)
        line_number = self._header_end + 1
        block = {}
        character_count = 0
        try:
            for row in reader:
                text = "".join(row)
                if text.strip():
                    block[line_number] = row if len(row) == width else self._resize_row(row)
                    character_count += len(text) + width
                if len(block) == _MAX_BLOCK_ROWS or character_count > _MAX_BLOCK_CHARACTERS:
                    yield block
                    block = {}
                    character_count = 0
                line_number = self._header_end + reader.line_num + 1
        except csv.Error as error:
            raise PokerError(f"line {line_number}: {error}; check this row") from None
        if block:
            yield block

    def _resize_row(self, cells: list[str]) -> list[str]:
        """Pad a short row. Drop a long row's blank cells, unless a list may have been split."""
        width = len(self.headings)
        if len(cells) > width:
            cell_pairs = map(self.separator.join, pairwise(cells))
            if "".join(cells[width:]).strip() or any(map(_SPLIT_LIST.fullmatch, cell_pairs)):
                raise csv.Error("there are more cells than headings, and a list needs quotes")
        return (cells + [""] * width)[:width]

    def count_cells(self, indices: Collection[int]) -> Iterator[tuple[int, Counter[str]]]:
        """Yield each of `indices` with the counts of its non-empty cells, once for each block.

        The caller may remove items from `indices` meanwhile. Reading stops when none is left.
        """
        blocks = self.read_blocks()
        while indices and (block := next(blocks, None)):
            for index in list(indices):
                cells = [row[index].strip() for row in block.values()]
                yield index, Counter(cell for cell in cells if cell not in EMPTY)

    def find_columns(self, name: str) -> list[int]:
        """Return the indices of the columns with the heading `name`, or of column N for "#N"."""
        if re.fullmatch("#[1-9][0-9]{0,5}", name) and int(name[1:]) <= len(self.headings):
            return [int(name[1:]) - 1]
        for normalize in (str.strip, normalize_name):
            key = normalize(name)
            indices = [index for index, text in enumerate(self.headings) if normalize(text) == key]
            if key and indices:
                return indices
        return []

    def _get_column_name(self, index: int) -> str:
        """Return a name that identifies the column at `index` in an option."""
        name = self.headings[index].strip()
        if name.isprintable() and "+" not in name and self.find_columns(name) == [index]:
            return name
        return f"#{index + 1}"

    def format_column_option(self, role: str, indices: Sequence[int]) -> str:
        """Return the --column option that maps the columns at `indices` to `role`."""
        names = "+".join(map(self._get_column_name, indices))
        return "--column " + shlex.quote(f"{role.replace('_', '-')}={names}")

    def format_copy_options(self, indices: Sequence[int]) -> str:
        """Return a --copy option for each column at `indices`."""
        return " ".join(f"--copy {shlex.quote(self._get_column_name(index))}" for index in indices)


def _parse_records(lines: list[str], separator: str) -> dict[int, list[str]]:
    """Return the records that may be titles or the header, by the number of their last line."""
    records: dict[int, list[str]] = {}
    end = 0
    while end < min(len(lines), MAX_TITLE_LINES + 1):
        # A record with an unmatched quote is one line, so that it cannot consume the header.
        for source, strict in (lines[end:], True), ([lines[end].rstrip("\r\n")], False):
            reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
            with suppress(csv.Error):
                cells = next(reader)
                records[end + reader.line_num] = cells
                break
        end += reader.line_num
    return records


def _find_header(lines: list[str], expected_headings: Sequence[str]) -> tuple[int, str]:
    """Return the last line number and the separator of the record that is most like a header."""
    expected_names = set(map(normalize_name, expected_headings)) - {""}
    scores = {}
    parses = {separator: _parse_records(lines, separator) for separator in ",;\t|"}
    for separator, records in parses.items():
        for end, (cells, next_cells) in zip(records, pairwise([*records.values(), []])):
            is_quoted = any(end not in other_records for other_records in parses.values())
            evidence = _score_header(cells, next_cells, expected_names)
            if any(evidence) and not is_quoted:  # The header is not inside a multiline cell.
                scores[end, separator] = (evidence, len(cells))
    if not scores:
        raise PokerError(
            f"no header was found in {MAX_TITLE_LINES} lines of CSV; use the headings hand1, hand2 "
            "and board, or pass --column hand1=HEADING"
        )
    return max(scores, key=scores.__getitem__)


def _score_header(cells: list[str], next_cells: list[str], expected_names: set[str]) -> list[int]:
    """Return the evidence that `cells` is the header, strongest first. Titles have headings too."""
    names = set(map(normalize_name, cells))
    match_count = len(names & expected_names)
    if not (match_count or "hand1" in names) and any(map(_CARDS.fullmatch, cells)):
        return []  # This is a row of data.
    headings = {(role, priority) for role, priority, *_ in map(parse_heading, cells) if role}
    is_canonical = {("hand1", CANONICAL_PRIORITY), ("hand2", CANONICAL_PRIORITY)} <= headings
    has_seats = len({role for role, _ in headings if role.startswith("hand")}) > 1
    precedes_cards = any(map(_CARDS.fullmatch, next_cells))
    return [match_count, is_canonical, has_seats, precedes_cards, len(headings)]
