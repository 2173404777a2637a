"""Writing charts never replaces the user's data without `overwrite`."""

import shutil
import subprocess
import sys
from unittest import mock

import pytest

import pokereval as pe
from pokereval.charts import catalogue, manifest
from pokereval.charts.manifest import MANIFEST_NAME
from tests.helpers import ROOT

CHART_NAMES = ["holdem-outs"]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "file_name",
    ["README.md", "index.html", "wild-joker.csv", "low-dealt.md", "errata.md", MANIFEST_NAME],
)
def test_user_file_is_rejected_before_computing(tmp_path, file_name):
    shutil.copytree(ROOT / "tables/published", tmp_path / "published")
    (tmp_path / file_name).write_bytes(b"user data \xff")
    with (
        mock.patch.object(catalogue, "_build_charts") as build_charts,
        pytest.raises(pe.PokerError, match=rf"\({file_name}\).*overwrite=True"),
    ):
        pe.write_charts(tmp_path)
    build_charts.assert_not_called()
    assert read_files(tmp_path) == {file_name: b"user data \xff"}


def test_command_replaces_edited_file_only_with_overwrite(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "README.md").write_text("user data")
    run("charts holdem-outs --out .")
    expected_files = read_files(tmp_path)
    with (tmp_path / "holdem-outs.md").open("a") as file:
        file.write("A note.\n")
    assert "or pass --overwrite" in run("charts Holdem_Outs --out .", status=2)
    assert (tmp_path / "holdem-outs.md").read_text().endswith("A note.\n")
    run("charts holdem-outs --out . --overwrite")
    assert read_files(tmp_path) == expected_files
    assert expected_files["README.md"] == b"user data"
    assert "needs --out" in run("charts --overwrite", status=2)


def test_output_with_different_values_is_regenerated(tmp_path):
    manifest.write_files(tmp_path, {"holdem-outs.md": "old", "low-dealt.md": "old"}, False)
    for name in ("holdem-outs", "low-dealt"):
        pe.write_charts(tmp_path, [name])
        assert (tmp_path / f"{name}.md").read_text() == pe.chart(name).to_markdown()
    assert len((tmp_path / MANIFEST_NAME).read_text().splitlines()) == 4


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_legacy_output_without_manifest_is_regenerated(tmp_path, newline):
    legacy_content = (ROOT / "tables/holdem-outs.csv").read_bytes()
    (tmp_path / "holdem-outs.csv").write_bytes(legacy_content.replace(b"\n", newline))
    manifest.write_files(tmp_path, {"holdem-outs.csv": "new"}, False)
    assert (tmp_path / "holdem-outs.csv").read_text() == "new"


def test_file_created_during_computation_is_preserved(tmp_path):
    def create_user_file(fraction):
        (tmp_path / "holdem-outs.md").write_text("user data")

    with pytest.raises(pe.PokerError, match=r"holdem-outs\.md"):
        pe.write_charts(tmp_path, CHART_NAMES, progress=create_user_file)
    assert read_files(tmp_path) == {"holdem-outs.md": b"user data"}


def test_interrupted_write_can_be_repeated(tmp_path):
    manifest.write_files(tmp_path, {"a.md": "old", "b.md": "old"}, False)
    write_atomically = manifest.write_atomically

    def interrupt_second_file(path):
        if path.name == "b.md":
            raise KeyboardInterrupt
        return write_atomically(path)

    with (
        mock.patch.object(manifest, "write_atomically", interrupt_second_file),
        pytest.raises(KeyboardInterrupt),
    ):
        manifest.write_files(tmp_path, {"a.md": "new", "b.md": "new"}, False)
    manifest.write_files(tmp_path, {"a.md": "final", "b.md": "final"}, False)
    assert (tmp_path / "a.md").read_text() == (tmp_path / "b.md").read_text() == "final"


def test_invalid_targets_and_arguments_are_rejected(tmp_path):
    (tmp_path / "holdem-outs.md").mkdir()
    (tmp_path / "notes").write_text("user data")
    with pytest.raises(pe.PokerError, match="not a regular file"):
        pe.write_charts(tmp_path, CHART_NAMES, overwrite=True)
    with pytest.raises(pe.PokerError, match="not a directory"):
        pe.write_charts(tmp_path / "notes", CHART_NAMES, overwrite=True)
    with pytest.raises(pe.PokerError, match="overwrite must be True or False"):
        pe.write_charts(tmp_path, CHART_NAMES, overwrite="no")
    assert read_files(tmp_path) == {"notes": b"user data"}


@pytest.mark.parametrize("argument", ["plot.png", "plot"])
def test_button_range_example_preserves_existing_image(tmp_path, argument):
    (tmp_path / "plot.png").write_text("user data")
    command = [sys.executable, "-m", "examples.button_range", tmp_path / argument]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert process.returncode == 2
    assert "--overwrite" in process.stderr
    assert read_files(tmp_path) == {"plot.png": b"user data"}
