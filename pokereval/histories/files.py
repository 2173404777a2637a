"""Finds history files, and splits them into hands without reading a whole file into memory."""

import os
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from ..containers import is_collection, read_list
from ..errors import PokerError, format_value
from . import grammar
from .ledger import MAX_HAND_LENGTH

_MAX_PATHS = 1_000_000
_BLOCK_LENGTH = 1 << 18


def _raise_error(error: OSError) -> None:
    raise error


def _iterate_directory(directory: Path) -> Iterator[Path]:
    """Yield each file under `directory` that is not hidden, in order of name."""
    for parent, directory_names, file_names in directory.walk(on_error=_raise_error):
        directory_names[:] = sorted(name for name in directory_names if not name.startswith("."))
        yield from (parent / name for name in sorted(file_names) if not name.startswith("."))


def list_files(paths: Any) -> tuple[list[Path], list[Path]]:
    """Return the files to read for the argument `paths`, and the other files in its directories.

    A file that is named is always read. In a directory, only the .txt files are.
    """
    files_by_target: dict[Path, Path] = {}
    other_files = []
    is_list = is_collection(paths) and not isinstance(paths, bytes)
    for item in read_list(iter(paths), "paths", _MAX_PATHS) if is_list else [paths]:
        if not isinstance(item, str | os.PathLike) or not item:
            raise PokerError(f"path must name a file or a directory, not {format_value(item)}")
        path = Path(os.path.expanduser(item))
        if path.is_file():
            files_by_target.setdefault(path.resolve(), path)
        elif path.is_dir():
            for file in _iterate_directory(path):
                if file.suffix.lower() == ".txt" and file.is_file():
                    files_by_target.setdefault(file.resolve(), file)
                else:
                    other_files.append(file)
        else:
            raise PokerError(f"{format_value(str(item))} is not a regular file or a directory")
    unread_files = [file for file in other_files if file.resolve() not in files_by_target]
    return list(files_by_target.values()), list(dict.fromkeys(unread_files))


def iterate_blocks(path: Path) -> Iterator[tuple[list[str], int]]:
    """Yield lists of the texts in `path`, each with the count of bytes that have been read.

    A text runs from one hand's header up to the next.
    """
    remainder = "\n"
    with path.open("rb") as binary_file, TextIOWrapper(binary_file, "utf-8", "replace") as file:
        while block := file.read(_BLOCK_LENGTH):
            # Files that were concatenated have a byte order mark before the first hand of each.
            block = remainder + block.replace("\ufeff", "\n")
            *texts, remainder = grammar.HAND_BOUNDARY.split(block)
            if len(remainder) > 3 * MAX_HAND_LENGTH:
                # No hand is this long. Only the end is kept, since it may be part of a header.
                texts.append(remainder[:-MAX_HAND_LENGTH])
                remainder = remainder[-MAX_HAND_LENGTH:]
            yield texts, binary_file.tell()
        yield [remainder], binary_file.tell()
