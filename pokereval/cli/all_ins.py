"""The all-ins command, which reports on hand histories and can write a CSV file and a graph."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

import pokereval as pe

from . import options
from .options import define_command, print_result
from .output_files import define_plot_options, validate_output, write_image

if TYPE_CHECKING:
    from ..histories.report import AllIns

_MAX_LISTED_SKIPS = 5


def _protect_name(name: str) -> str:
    """Put an apostrophe before a `name` that a spreadsheet would convert, such as 007 or 7-2."""
    return f"'{name}" if re.fullmatch(r"(?i)[\d\W]+(?:e[+-]?\d+)?|true|false", name) else name


def _write_csv(report: AllIns, path: Path) -> None:
    from ..files import write_atomically
    from .csv_cells import escape_cells

    columns = report.to_columns()
    columns["player"] = list(map(_protect_name, columns["player"]))
    for name, decimals in {"big_blind": 2, "stake": 2, "won": 2, "expected": 4}.items():
        columns[name] = [f"{amount:.{decimals}f}" for amount in columns[name]]
    cells = [escape_cells([name, *map(str, values)]) for name, values in columns.items()]
    with write_atomically(path) as file:
        file.write("\ufeff")  # Without it, Excel does not read names as UTF-8.
        file.writelines(",".join(row) + "\n" for row in zip(*cells))


def _print_skips(report: AllIns, lists_all: bool) -> None:
    lines = [
        f"{hand.file}: hand #{hand.hand or '?'}: {hand.reason}" for hand in report.skipped_hands
    ]
    lines += [f"{file}: not a PokerStars or GGPoker history" for file in report.skipped_files]
    listed_lines = lines if lists_all else lines[:_MAX_LISTED_SKIPS]
    for line in listed_lines:
        click.echo(f"skipped {line}", err=True)
    if len(listed_lines) < len(lines):
        click.echo(f"and {len(lines) - len(listed_lines):,} more; --skipped lists all", err=True)


@define_command("all-ins")
@click.argument("paths", nargs=-1, required=True)
@click.option("--player", "-p", help="Report only on this player.")
@click.option("--out", type=click.Path(path_type=Path), help="Write every row to a .csv file.")
@define_plot_options("Let --out and --plot replace a file.")
@click.option("--skipped", is_flag=True, help="List every hand and file that was skipped.")
@options.threads
@options.as_json
def show_all_ins(
    paths: tuple[str, ...],
    player: str | None,
    out: Path | None,
    plot: Path | None,
    overwrite: bool,
    skipped: bool,
    threads: int | None,
    as_json: bool,
) -> None:
    """Compare all-in winnings with their expectation, in hand histories.

    PATHS are PokerStars or GGPoker text files, or directories of them.
    """
    if out:
        validate_output("--out", out, (".csv",), overwrite)
    if plot and player is None:
        raise click.UsageError("--plot needs --player, which names whose graph to draw")
    report = pe.read_all_ins(paths, threads=threads)
    _print_skips(report, skipped)
    if player is not None:
        report = report.select_player(player)
        if plot:
            write_image(report.plot(player), plot)
    if out:
        _write_csv(report, out)
    print_result(report, as_json)
