"""The command line, which parses arguments, calls the library and prints its results.

The commands use the library through `pokereval`'s lazy attributes, or import it inside functions,
so that each command loads only the modules that it needs.
"""

import atexit
import gc
import io
import sys
from typing import Any

import click

from .. import __version__
from ..errors import PokerError
from . import all_ins, equity, hands, installation, odds
from .arguments import rewrite_keywords_as_options


class _InputError(click.ClickException):
    exit_code = 2


class _CommandGroup(click.Group):
    """A group that reports each invalid input in one line."""

    def main(self, *args: Any, **settings: Any) -> Any:
        # Redirected output may have an encoding with no suit symbols. Python does this for stderr.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # On Windows, click would replace the seats "????" and "*" with the names of files.
        settings["windows_expand_args"] = False
        # The garbage collection at exit would take a tenth of the time of a small command.
        atexit.register(gc.freeze)
        return super().main(*args, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PokerError as error:
            command = self.commands[str(ctx.invoked_subcommand)]
            message = rewrite_keywords_as_options(str(error), command)
        except click.UsageError as error:
            message = error.format_message()
        except BrokenPipeError:
            raise  # click exits without a message.
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise _InputError(message)


@click.group(
    "pokereval",
    cls=_CommandGroup,
    commands=[
        equity.show_equity,
        hands.show_best_hand,
        hands.show_range,
        hands.draw_actions,
        hands.show_showdown,
        hands.show_icm,
        all_ins.show_all_ins,
        odds.show_hand_odds,
        odds.show_winning_hands,
        odds.show_keeps,
        odds.show_outs,
        odds.show_hit_chance,
        odds.show_nuts,
        odds.show_pot_odds,
        odds.generate_charts,
        installation.list_games,
        installation.run_benchmark,
        installation.compile_kernels,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Poker hand evaluation, equity and odds."""
