"""The commands that compute odds and charts."""

__lazy_modules__ = ["json"]

import json
from pathlib import Path
from typing import Any

import click

import pokereval as pe

from ..errors import format_count
from . import options
from .options import define_command, print_result
from .output_files import define_plot_options, write_image


def _read_part_index(game: str, part: int | None) -> int | None:
    """Return the index of the option `part`, which counts from 1."""
    part_count = len(pe.get_game(game).parts)
    if part and part > part_count:
        raise click.UsageError(
            f"--part is {part}, but this game's pot has {format_count(part_count, 'part')}"
        )
    return part - 1 if part else None


@define_command("odds")
@click.argument("cards", nargs=-1)
@options.board
@options.dead
@options.game
@options.ranking
@options.wild
@click.option("--street", help="Such as flop, turn or sixth.  [default: the last]")
@click.option("--part", type=click.IntRange(1), help="A part of the pot, counted from 1.")
@options.draws
@options.target
@options.against
@options.opponents
@options.assume
@options.rows
@options.upcards
@options.wild_rank
@options.define_sampling_options()
@options.threads
@options.plot
@options.as_json
def show_hand_odds(
    cards: tuple[str, ...], part: int | None, plot: Path | None, as_json: bool, **arguments: Any
) -> None:
    """Compute the probability of each final hand, for cards or a range."""
    part_index = _read_part_index(arguments["game"], part)
    print_result(pe.hand_odds(" ".join(cards), part=part_index, **arguments), as_json, plot)


@define_command("winning-hands")
@click.argument("game")
@click.option("--players", "-n", type=int, required=True, help="How many seats show down.")
@click.option("--part", type=click.IntRange(1), help="Counted from 1.  [default: every part]")
@options.wild
@options.plot
@options.define_sampling_options("0.001, or up to 0.01 in a slow game", has_method=False)
@options.threads
@options.as_json
def show_winning_hands(
    game: str, part: int | None, plot: Path | None, as_json: bool, **arguments: Any
) -> None:
    """Estimate which hand takes each part of the pot.

    GAME is a name, or a .toml file.
    """
    from ..odds.winning_hands import estimate_parts, plot_parts

    part_index = _read_part_index(game, part)
    results = estimate_parts(game, parts=None if part_index is None else [part_index], **arguments)
    if plot:
        write_image(plot_parts(results), plot)
    if as_json:
        click.echo(json.dumps([result.as_dict() for result in results]))
    else:
        click.echo("\n\n".join(map(str, results)))


@define_command("keep")
@click.argument("cards", nargs=-1, required=True)
@options.against
@options.define_game_option(default="five-card-draw")
@options.board
@options.dead
@options.wild
@options.draws
@options.target
@options.assume
@options.define_list_option("--rows", "The board row that each opponent chose.")
@options.define_sampling_options("0.001 for the best, else 0.0025")
@options.threads
@options.plot
@options.as_json
def show_keeps(cards: tuple[str, ...], plot: Path | None, as_json: bool, **arguments: Any) -> None:
    """Rank every choice of what to keep, by its equity against the other seats."""
    print_result(pe.keeps(" ".join(cards), **arguments), as_json, plot)


@define_command("outs")
@click.argument("cards", nargs=-1, required=True)
@options.board
@options.dead
@options.game
@options.ranking
@options.wild
@click.option("--against", "-a", multiple=True, help="An opponent's cards; repeat for more.")
@click.option("--at-least", help="Count only this and better: a category, a hand or nuts.")
@options.plot
@options.as_json
def show_outs(cards: tuple[str, ...], plot: Path | None, as_json: bool, **arguments: Any) -> None:
    """List the cards that improve a hand, or put it ahead."""
    print_result(pe.outs(" ".join(cards), **arguments), as_json, plot)


@define_command("hit")
@click.argument("outs", type=int)
@click.option("--draws", default=1, show_default=True, help="How many cards are to come.")
@click.option("--unseen", default=47, show_default=True)
@options.as_json
def show_hit_chance(as_json: bool, **arguments: int) -> None:
    """Compute the probability of hitting one of OUTS cards."""
    print_result(pe.hit_chance(**arguments), as_json)


@define_command("nuts")
@click.argument("board", nargs=-1, required=True)
@options.dead
@options.game
@options.ranking
@options.wild
@options.as_json
def show_nuts(board: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Name the best possible hand on a board."""
    print_result(pe.nuts(" ".join(board), **arguments), as_json)


@define_command("pot-odds")
@click.argument("pot", type=float)
@click.argument("call", type=float)
@click.option("--equity", type=float, help="As a fraction, for the value of a call.")
@options.as_json
def show_pot_odds(as_json: bool, **arguments: float) -> None:
    """Compute the equity at which a call breaks even."""
    print_result(pe.pot_odds(**arguments), as_json)


@define_command("charts")
@click.argument("names", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), help="The directory to write to.")
@click.option("--column", help="The column that --plot draws.")
@define_plot_options("Also replace a picture, edited files, and those from other sources.")
@options.threads
@options.device
@options.scheduler
def generate_charts(
    names: tuple[str, ...],
    out: Path | None,
    column: str | None,
    plot: Path | None,
    overwrite: bool,
    **arguments: Any,
) -> None:
    """Write the odds charts to a directory, print the named ones, or list them."""
    if plot:
        if out or len(names) != 1:
            raise click.UsageError("--plot draws one chart, so it needs one name and no --out")
        write_image(pe.chart(names[0], **arguments).plot(column), plot)
    elif column is not None:
        raise click.UsageError("--column needs --plot")
    elif out:
        paths = pe.write_charts(out, names or None, overwrite=overwrite, **arguments)
        click.echo(f"{len(paths)} files written to {out}", err=True)
    elif overwrite:
        raise click.UsageError("--overwrite needs --out or --plot")
    elif names:
        click.echo("\n\n".join(str(pe.chart(name, **arguments)) for name in names))
    else:
        click.echo("\n".join(pe.chart_names(costly=True)))
