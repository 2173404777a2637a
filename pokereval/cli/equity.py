"""The equity command, for one deal or for a CSV file of deals."""

__lazy_modules__ = ["json"]

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import pokereval as pe

from ..display import Table, format_percent
from ..errors import format_count
from . import options
from .arguments import reject_unquoted_range
from .options import define_command, print_result
from .output_files import define_plot_options

_RANGE_FILE_SUFFIXES = (".rng", ".txt")
_FILE_OPTIONS = ("out", "column", "copy")
_TABLE_OPTIONS = ("starting_stacks", "prizes", "bounties", "runs", "run")
_OUTPUT_OPTIONS = (
    "as_json",
    "by_combo",
    "by_class",
    "by_flop",
    "by_next_card",
    "group_by",
    "outcomes",
    "plot",
)


@define_command("equity")
@click.argument("hands", nargs=-1)
@options.board
@options.dead
@options.game
@options.wild
@options.opponents
@options.stakes
@options.dead_money
@options.define_list_option(
    "--starting-stacks", "In a tournament: every player left, with the seats first."
)
@options.prizes
@options.define_list_option("--bounties", "The cash for eliminating each seat, or one for all.")
@click.option("--runs", type=int, help="Deal the rest of the board this many times.")
@click.option("--run", multiple=True, help="The cards so far of one run; repeat for each.")
@options.declare
@click.option("--both", help="For a failed both: remove or block.  [default: remove]")
@options.draws
@options.target
@options.assume
@options.rows
@options.upcards
@options.wild_rank
@options.define_sampling_options()
@click.option(
    "--by-combo",
    type=click.IntRange(1),
    metavar="SEAT",
    help="List the hands of a seat, counted from 1.",
)
@click.option("--by-class", is_flag=True, help="With --by-combo, group the hands as AKs.")
@click.option("--by-flop", is_flag=True, help="List each class of flop.")
@click.option("--by-next-card", is_flag=True, help="List each next board card.")
@click.option(
    "--group-by", metavar="KEY", help="Merge a breakdown: by hit, texture, rank or a class."
)
@click.option("--outcomes", is_flag=True, help="List each division of the pot.")
@click.option(
    "--file",
    type=click.Path(allow_dash=True),
    help="A CSV file with hand1, hand2, ..., board; - is standard input.",
)
@click.option(
    "--out",
    type=click.Path(allow_dash=True, readable=False),
    help="Where --file's rows go, with their equity.  [default: standard output]",
)
@click.option(
    "--column",
    multiple=True,
    metavar="ROLE=HEADING",
    help="Use a column of --file, as in hand1=Hero or board=Flop+Turn; repeat for more.",
)
@click.option(
    "--copy",
    multiple=True,
    metavar="HEADING",
    help="Only copy this column of --file; repeat for more.",
)
@define_plot_options("Let --out or --plot replace a file and lose its data.")
@options.threads
@options.device
@options.scheduler
@options.as_json
def show_equity(hands: tuple[str, ...], file: str | None, **arguments: Any) -> None:
    """Compute each seat's share of the pot.

    A seat is cards (AhKh, Ah??), a range ("QQ+,AK"), a .rng or .txt file of one, or random. With
    --stakes, a folded one is -.
    """
    if file is None:
        if arguments.pop("overwrite") and not arguments["plot"]:
            raise click.UsageError("--overwrite needs --file or --plot")
        for name in _FILE_OPTIONS:
            if arguments.pop(name) not in (None, False, ()):
                raise click.UsageError(f"--{name} needs --file, which names the CSV file to read")
        _solve_hands(hands, **arguments)
    else:
        output_options = [arguments.pop(name) for name in _OUTPUT_OPTIONS]
        if hands or any(output_options):
            raise click.UsageError("--file takes no hands, --json, --plot or breakdown")
        for name in _TABLE_OPTIONS:
            if arguments.pop(name) not in (None, ()):
                raise click.UsageError(f"--file takes no --{name.replace('_', '-')}")
        _solve_file(file, **arguments)


def _solve_file(file: str, out: str | None, **arguments: Any) -> None:
    from .spreadsheet import write_equity_file

    output_name = "-" if out is None else out
    deal_count = write_equity_file(file, output_name, **arguments)
    if output_name != "-":
        click.echo(f"{format_count(deal_count, 'row')} written to {out}", err=True)


def _read_seat_file(seat: str | None, game: str) -> Any:
    """Return the range in the file that `seat` names, or `seat` itself if it names none."""
    if seat and seat.lower().endswith(_RANGE_FILE_SUFFIXES):
        return pe.Range.from_file(seat, game)
    return seat


def _solve_hands(
    hands: tuple[str, ...],
    as_json: bool,
    by_combo: int | None,
    by_class: bool,
    by_flop: bool,
    by_next_card: bool,
    group_by: str | None,
    outcomes: bool,
    plot: Path | None,
    run: tuple[str, ...],
    threads: int | None,
    **arguments: Any,
) -> None:
    reject_unquoted_range(hands, bool(arguments["opponents"]))
    if [bool(by_combo), by_flop, by_next_card, outcomes].count(True) > 1:
        raise click.UsageError(
            "give one of --by-combo, --by-flop, --by-next-card and --outcomes, not both"
        )
    if by_class and not by_combo:
        raise click.UsageError("--by-class needs --by-combo, which names the seat")
    if group_by is not None and (by_class or not (by_combo or by_flop or by_next_card)):
        raise click.UsageError("--group-by needs --by-combo, --by-flop or --by-next-card alone")
    if plot and outcomes:
        raise click.UsageError("give --outcomes or --plot, not both")
    # The option has no default, because --file does not batch the rows if it is set.
    arguments["both"] = arguments["both"] or "remove"
    if run:
        if arguments["runs"] is not None:
            raise click.UsageError("give --runs or --run, not both")
        arguments["runs"] = run
    has_money = arguments["stakes"] or arguments["starting_stacks"]
    seats: Iterable[Any] = options.parse_folds(hands) if has_money else hands
    seats = [_read_seat_file(seat, arguments["game"]) for seat in seats]
    result = pe.equity(seats, threads=threads, **arguments)
    if outcomes:
        _print_outcomes(result.outcomes, as_json)
        return
    if by_combo:
        if by_combo > len(result.hands):
            raise click.UsageError(
                f"--by-combo is {by_combo}, but there are {len(result.hands)} seats"
            )
        breakdown = result.by_combo(by_combo - 1, threads=threads)
    elif by_flop:
        breakdown = result.by_flop(threads=threads)
    elif by_next_card:
        breakdown = result.by_next_card(threads=threads)
    else:
        print_result(result, as_json, plot)
        return
    if by_class:
        breakdown = breakdown.by_class()
    if group_by is not None:
        breakdown = breakdown.group_by(group_by)
    print_result(breakdown, as_json, plot)
    if options.should_use_colour() and not as_json and breakdown.has_grid:
        click.echo(f"\n{breakdown.grid(colour=True)}")


def _print_outcomes(outcomes: dict[tuple[float, ...], float] | None, as_json: bool) -> None:
    if outcomes is None:
        raise click.UsageError("--outcomes needs --stakes or --runs")
    if as_json:
        rows = [{"payouts": payouts, "probability": value} for payouts, value in outcomes.items()]
        click.echo(json.dumps(rows))
        return
    cells = [
        [*(f"{payout:,.10g}" for payout in payouts), format_percent(probability)]
        for payouts, probability in outcomes.items()
    ]
    headers = [f"seat {seat_number}" for seat_number in range(1, len(cells[0]))]
    click.echo(Table([*headers, "probability"], cells, text_column_count=0).render_text())
