"""The commands about the installation: its games, its speed and its compiled kernels."""

import click

import pokereval as pe

from . import options
from .options import define_command


@define_command("games")
@click.option("--markdown", is_flag=True, help="As the manual's table.")
def list_games(markdown: bool) -> None:
    """List the games, with their rules."""
    from ..games.catalogue import format_aliases

    if markdown:
        click.echo(
            "# The games\n\nWritten by `pokereval games --markdown`. [Games](games.md) explains "
            "the terms.\n\n| Game | Rules | Seats |\n| --- | --- | --- |"
        )
    for game in pe.list_games():
        names = game.name + format_aliases(game.name)
        if markdown:
            click.echo(f"| {names} | {game.summary} | {game.max_seats} |")
        else:
            click.echo(f"{names}: {game.summary}")


@define_command("bench")
@click.option("--no-peers", is_flag=True, help="Time only pokereval.")
@options.as_json
def run_benchmark(no_peers: bool, as_json: bool) -> None:
    """Time evaluation and equity on this machine, beside any peer library that is installed."""
    from .bench.report import run_jobs

    options.print_result(run_jobs(uses_peers=not no_peers), as_json)


@define_command("compile")
@click.argument("games", metavar="[GAME]...", nargs=-1)
@options.wild
def compile_kernels(games: tuple[str, ...], wild: str | None) -> None:
    """Load the games' tables and kernels, and compile any that the build did not provide.

    The default is every game. A GAME is a name, or the path of a house game.
    """
    if wild and not games:
        raise click.UsageError("--wild needs the name of a game")
    for game in [pe.get_game(name, wild) for name in games] or pe.list_games():
        pe.warm_up(game)
    click.echo(f"compiled for {', '.join(games) or 'every game'}")
