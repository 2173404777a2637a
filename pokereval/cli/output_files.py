"""Validation of the paths that a command writes to, and the writing of images."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..display import import_optional

_IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


def validate_output(flag: str, path: Path, suffixes: tuple[str, ...], overwrite: bool) -> None:
    """Reject a `path` without one of `suffixes`, or one that exists unless `overwrite` is set."""
    if path.suffix.lower() not in suffixes:
        raise click.UsageError(f"{flag} {path} needs the suffix {' or '.join(suffixes)}")
    if not path.parent.is_dir():
        raise click.UsageError(f"{flag} {path} is not in an existing directory")
    if path.exists() and not overwrite:
        raise click.UsageError(f"{flag} {path} exists; pass --overwrite to replace it")


def write_image(figure: Any, path: Path) -> None:
    """Write the matplotlib `figure` to `path`, in the format of its suffix."""
    from ..files import write_atomically

    with write_atomically(path) as file:
        figure.savefig(file.buffer, format=path.suffix[1:])


def define_plot_options(overwrite_help: str = "") -> Callable[[Any], Any]:
    """Return a decorator that adds --plot and --overwrite to a command, and validates the path.

    The command gets `overwrite` only if `overwrite_help` says that it has other uses for it.
    """

    def decorate(command: Callable[..., None]) -> Any:
        @wraps(command)
        def run_command(plot: Path | None, overwrite: bool, **arguments: Any) -> None:
            if plot:
                validate_output("--plot", plot, _IMAGE_SUFFIXES, overwrite)
                import_optional("matplotlib", "plot")
            if overwrite_help:
                arguments["overwrite"] = overwrite
            command(plot=plot, **arguments)

        plot_option = click.option(
            "--plot", type=click.Path(path_type=Path), help="Draw a .png, .svg or .pdf file."
        )
        overwrite_option = click.option(
            "--overwrite", is_flag=True, help=overwrite_help or "Let --plot replace a file."
        )
        return plot_option(overwrite_option(run_command))

    return decorate
