"""The options that several commands share, and the printing of results."""

__lazy_modules__ = ["json"]

import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..display import import_optional
from .arguments import Command, reject_commas_in_numbers
from .output_files import define_plot_options, write_image

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_FOLD_WORDS = ("-", "fold", "folded")
_CLUSTER_TIMEOUT_SECONDS = 10
_AMOUNT_OPTIONS = ("--stakes", "--dead-money", "--prizes", "--starting-stacks", "--bounties")
# In these list options, a single value applies to every seat, or is their total.
_SCALAR_OPTIONS = ("--target", "--dead-money", "--bounties")

define_command = partial(click.command, cls=Command)
define_game_option = partial(
    click.option, "--game", "-g", show_default=True, help="A name, or a .toml file."
)


def print_result(result: Any, as_json: bool, plot: Path | None = None) -> None:
    """Print `result`, after writing its picture to `plot` if that is given."""
    if plot:
        write_image(result.plot(), plot)
    click.echo(json.dumps(result.as_dict(), default=str) if as_json else result)


def should_use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def parse_folds(hands: Iterable[str]) -> list[str | None]:
    """Return `hands` with None for each seat that folded."""
    return [None if hand.lower() in _FOLD_WORDS else hand for hand in hands]


def parse_seat_values(text: str) -> tuple[int | str | None, ...]:
    """Return the values in `text`, which commas or spaces separate. A dash gives None."""
    return tuple(map(_parse_seat_value, text.replace(",", " ").split()))


def _parse_seat_value(token: str) -> int | str | None:
    if token == "-":
        return None
    return int(token) if re.fullmatch("[0-9]{1,18}", token) else token


def define_list_option(flag: str, help: str) -> Decorator:
    """Return an option with a value for each seat. Repeating the option extends the list."""

    def parse_list(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
        if not texts:
            return None
        if flag in _AMOUNT_OPTIONS:
            for text in texts:
                reject_commas_in_numbers(flag, text)
        values = parse_seat_values(" ".join(texts))
        return values[0] if flag in _SCALAR_OPTIONS and len(values) == 1 else values

    return click.option(flag, multiple=True, callback=parse_list, metavar="A,B,...", help=help)


def define_sampling_options(default_stderr: str = "0.0005", has_method: bool = True) -> Decorator:
    """Return the options that configure Monte Carlo sampling, and with `has_method` select it."""
    stderr_help = f"Sample to this standard error.  [default: {default_stderr}]"
    method = click.option("--method", default="auto", help="auto, exact or monte-carlo.")
    stderr = click.option("--stderr", type=float, help=stderr_help)
    trials = click.option(
        "--trials", type=float, metavar="INTEGER", help="Or sample this many deals."
    )
    seed = click.option("--seed", type=int, help="Makes a sample reproducible.")
    if not has_method:
        return lambda command: stderr(trials(seed(command)))
    return lambda command: method(stderr(trials(seed(command))))


def _connect_to_cluster(
    context: click.Context, option: click.Parameter, address: str | None
) -> Any:
    """Return an executor for the Dask scheduler at `address`, or None if there is no address."""
    if address is None:
        return None
    distributed = import_optional("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CLUSTER_TIMEOUT_SECONDS)
        context.with_resource(client)
        client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        raise click.UsageError(f"no Dask scheduler with a worker at {address}: {error}") from None
    return client.get_executor(pure=False)


# The cards and the rules.
board = click.option("--board", "-b", default="", help="Board cards, such as 2h7h9c.")
dead = click.option(
    "--dead",
    "-d",
    multiple=True,
    callback=lambda context, option, texts: " ".join(texts),
    help="Cards that are out of play.",
)
game = define_game_option(default="holdem")
ranking = click.option("--ranking", "-r", help="Such as high, ace-to-five or badugi.")
wild = click.option(
    "--wild",
    "-w",
    multiple=True,
    callback=lambda context, option, texts: ", ".join(texts) if texts else None,
    help="Wild ranks or cards, joker or bug.",
)

# The seats, and their money and decisions.
against = click.option("--against", "-a", multiple=True, help="Another seat; repeat for more.")
opponents = click.option("--opponents", "-n", type=int, help="Add this many random hands.")
stakes = define_list_option("--stakes", "What each seat has in the pot.")
dead_money = define_list_option(
    "--dead-money", "Antes for the main pot: a total, or each seat's amount."
)
prizes = define_list_option("--prizes", "From first place down.")
declare = define_list_option("--declare", "Each seat's high, low or both.")
draws = click.option("--draws", type=int, help="How many draws are to come.")
target = define_list_option("--target", "With several draws, the low that each seat draws to.")
assume = click.option("--assume", help="States a decision to come, in a game that asks for it.")
rows = define_list_option("--rows", "The board row that each seat chose.")
upcards = click.option("--upcards", help="Every up-card in the order dealt, folded ones too.")
wild_rank = click.option("--wild-rank", help="The rank that the up-cards made wild, or none.")

# Execution and output.
threads = click.option("--threads", type=int, help="Default: every core.")
device = click.option("--device", default="cpu", help="cpu, or cuda to sample on a GPU.")
scheduler = click.option(
    "--scheduler",
    "executor",
    metavar="ADDRESS",
    callback=_connect_to_cluster,
    help="Run on the Dask cluster at this address.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plot = define_plot_options()
