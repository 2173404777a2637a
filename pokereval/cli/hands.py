"""The commands that evaluate hands, display ranges and divide pots and prizes."""

__lazy_modules__ = ["json"]

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import pokereval as pe

from ..display import Table
from ..errors import PokerError
from . import options
from .options import define_command, print_result
from .output_files import write_image


@define_command("eval")
@click.argument("cards", nargs=-1, required=True)
@options.board
@options.define_game_option()
@options.ranking
@options.wild
@options.as_json
def show_best_hand(cards: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Name the best hand in the cards."""
    hand = pe.best_hand(" ".join(cards), **arguments)
    if as_json:
        click.echo(json.dumps({"name": str(hand), **hand.as_dict(), "classes": hand.classes}))
    elif hand.cards:
        strength = f" (strength {hand.strength})" if hand.strength else ""
        click.echo(f"{hand}: {' '.join(hand.cards)}{strength}")
        if arguments["board"] and hand.hits:
            click.echo(f"its own cards make: {hand.hits}")
    else:
        click.echo(hand)


@define_command("range")
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(), help="Read range text, or a MonkerSolver .rng file.")
@options.define_game_option(show_default="holdem, or the game of a .rng file")
@options.board
@options.dead
@click.option("--ordering", help="What a percentage follows: default or heads-up.")
@click.option("--flops", is_flag=True, help="Show what it hits over all flops.")
@options.plot
@options.as_json
def show_range(
    text: tuple[str, ...],
    file: str | None,
    game: str | None,
    board: str,
    dead: str,
    ordering: str | None,
    flops: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Show a range: its grid, compact text and size, and what it hits on a board."""
    from ..cards.flops import parse_flop_pattern
    from ..ranges.card_lists import has_grid

    if flops and board:
        raise click.UsageError("give --board or --flops, not both")
    if bool(text) == (file is not None):
        raise click.UsageError("give the range as TEXT or with --file")
    range_board = "" if board and parse_flop_pattern(board) else board
    read_range = pe.Range if text else pe.Range.from_file
    source = " ".join(text) or file
    hands = read_range(source, game, board=range_board, ordering=ordering).without(dead)
    hits = None
    if board or flops:
        # The range without its blocked combos has a much longer text, which the result prints.
        named_hands = hands
        with suppress(PokerError):  # Text with a class such as @set needs the board.
            named_hands = read_range(source, game, ordering=ordering)
        hits = pe.hits(named_hands, board, dead)
    if plot:
        write_image((hits or hands).plot(), plot)
    if as_json:
        data = (hits.as_dict() if hits else {}) | {"range": str(hands), "count": len(hands)}
        click.echo(json.dumps(data))
        return
    if has_grid(hands.game):
        click.echo(hands.grid(colour=options.should_use_colour()) + "\n")
    click.echo(f"{hands}\n{hands.summary}")
    if nicknames := pe.nicknames(hands):
        click.echo(f"known as {', '.join(nicknames)}")
    if hits:
        click.echo(f"\n{hits}")


@define_command("actions")
@click.argument("actions", nargs=-1, required=True, metavar="NAME=RANGE...")
@options.game
@options.board
@click.option("--title", default="", help="The text above the grid.")
@options.plot
def draw_actions(actions: tuple[str, ...], plot: Path | None, **arguments: Any) -> None:
    """Draw several ranges on one grid, as in raise=TT+,AK call=22-99."""
    if plot is None:
        raise click.UsageError("--plot must name the file to draw")
    ranges = {name: text for name, _, text in (action.partition("=") for action in actions)}
    if len(ranges) < len(actions) or not all(ranges.values()):
        raise click.UsageError("each action needs a name of its own and a range, as in raise=TT+")
    write_image(pe.plot_ranges(ranges, **arguments), plot)


@define_command("showdown")
@click.argument("hands", nargs=-1, required=True)
@options.board
@options.game
@options.wild
@click.option("--run", "runs", multiple=True, help="One of several boards; repeat for each.")
@options.stakes
@options.dead_money
@click.option("--chip", help="The smallest unit that can be paid.")
@options.declare
@click.option("--both", default="remove", help="For a failed both: remove or block.")
@options.rows
@options.upcards
@options.wild_rank
@options.as_json
def show_showdown(
    hands: tuple[str, ...], runs: tuple[str, ...], as_json: bool, **arguments: Any
) -> None:
    """Settle a deal. Seats run from the left of the button; a folded one is - or fold."""
    print_result(pe.showdown(options.parse_folds(hands), runs=runs or None, **arguments), as_json)


@define_command("icm")
@click.argument("stacks", nargs=-1, required=True)
@options.prizes
@options.define_list_option(
    "--starting-stacks", "At the start of the hand, to order eliminated players."
)
@options.as_json
def show_icm(
    stacks: tuple[str, ...], prizes: tuple[Any, ...] | None, as_json: bool, **arguments: Any
) -> None:
    """Compute each stack's prize equity in a tournament."""
    values = pe.icm(stacks, prizes or (), **arguments)
    rows = [
        [str(player_number), stack, f"{value:,.3f}"]
        for player_number, (stack, value) in enumerate(zip(stacks, values), 1)
    ]
    table = Table(["player", "stack", "worth"], rows)
    click.echo(json.dumps(values) if as_json else table.render_text())
