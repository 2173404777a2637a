"""The manifest of checksums, which distinguishes generated chart files from the user's files."""

import hashlib
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import PokerError, format_count
from ..files import write_atomically
from ..regex import compile_lazily

MANIFEST_NAME = ".pokereval-charts.sha256"
_LEGACY_MANIFEST = Path(__file__).with_name("legacy_checksums.toml")
_MANIFEST_LINE = compile_lazily(r"(?P<digest>[0-9a-f]{64})  (?P<name>[\w.-]+)")
_MAX_NAMES_IN_MESSAGE = 5

type Checksums = set[tuple[str, str]]
"""Pairs of a file name and a SHA-256 digest."""


def _compute_digest(content: bytes) -> str:
    # Git may convert line endings at checkout, which is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _read_manifest(path: Path) -> Checksums | None:
    """Return the checksums in `path`, or None if a line is not in the format of `sha256sum`."""
    checksums: Checksums = set()
    if path.is_file():
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            if not (match := _MANIFEST_LINE.fullmatch(line)):
                return None
            checksums.add((match["name"], match["digest"]))
    return checksums


def _read_legacy_checksums() -> Checksums:
    """Return the checksums of the chart files from releases that wrote no manifest."""
    digests_by_name = tomllib.loads(_LEGACY_MANIFEST.read_text(encoding="utf-8"))
    return {(name, digest) for name, digests in digests_by_name.items() for digest in digests}


def _write_manifest(path: Path, checksums: Checksums) -> None:
    with write_atomically(path) as file:
        file.writelines(f"{digest}  {name}\n" for name, digest in sorted(checksums))


def validate_output_paths(
    output_directory: Path, file_names: Iterable[str], overwrite: bool
) -> None:
    """Raise if an output path is not a regular file or, without `overwrite`, has user data."""
    if output_directory.exists() and not output_directory.is_dir():
        raise PokerError(f"cannot write charts to {output_directory}: it is not a directory")
    manifest_path = output_directory / MANIFEST_NAME
    existing_paths = [path for name in file_names if (path := output_directory / name).exists()]
    for path in (*existing_paths, manifest_path):
        if path.exists() and not path.is_file():
            raise PokerError(f"cannot write {path}: it is not a regular file")
    if overwrite:
        return
    recorded_checksums = _read_manifest(manifest_path)
    known_checksums = _read_legacy_checksums() | (recorded_checksums or set())
    conflicts = [
        path.name
        for path in existing_paths
        if (path.name, _compute_digest(path.read_bytes())) not in known_checksums
    ]
    if recorded_checksums is None:
        conflicts.append(MANIFEST_NAME)
    if conflicts:
        listing = ", ".join(conflicts[:_MAX_NAMES_IN_MESSAGE])
        if len(conflicts) > _MAX_NAMES_IN_MESSAGE:
            listing += ", ..."
        raise PokerError(
            f"writing charts to {output_directory} would replace "
            f"{format_count(len(conflicts), 'file')} with content that pokereval did not write "
            f"({listing}); choose another directory, or pass overwrite=True"
        )


def write_files(output_directory: Path, texts: Mapping[str, str], overwrite: bool) -> None:
    """Write each text under its file name, and record its checksum in the manifest."""
    # The directory may have changed while the charts were computed.
    validate_output_paths(output_directory, texts, overwrite)
    manifest_path = output_directory / MANIFEST_NAME
    old_checksums = _read_manifest(manifest_path) or set()
    new_checksums = {(name, _compute_digest(text.encode())) for name, text in texts.items()}
    # Both versions are listed meanwhile, so that an interrupted run can be repeated.
    _write_manifest(manifest_path, old_checksums | new_checksums)
    for name, text in texts.items():
        with write_atomically(output_directory / name) as file:
            file.write(text)
    other_checksums = {(name, digest) for name, digest in old_checksums if name not in texts}
    _write_manifest(manifest_path, other_checksums | new_checksums)
