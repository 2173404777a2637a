"""Rejection of ambiguous command lines, and translation of Python keywords in error messages."""

import re
from collections import Counter
from collections.abc import Container, Mapping

import click

from ..cards import read_cards
from ..cards.parser import QUOTES
from ..errors import format_value
from ..regex import compile_lazily

_CARD_OPTIONS = ("board", "run", "dead", "upcards", "against", "wild")
_KEYWORD_VALUE = r""""[^"]*"|'[^']*'|\[[^]]*]|[\w-]+(?:\.[\w-]+)?"""
# This matches `name=value`, `name=`, or a snake_case name. A value of --column is the user's text.
_KEYWORD_ARGUMENT = compile_lazily(
    rf"(?<![^ ])(?<!--column )(\w+(?==)|\w+_\w+)(?:=({_KEYWORD_VALUE})?)?"
)


class Command(click.Command):
    """A command that rejects repeated options and unquoted lists of cards."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            options = {
                flag: option
                for option in self.params
                if isinstance(option, click.Option) and not option.is_flag
                for flag in option.opts
            }
            tokens = [token for argument in args for token in _split_argument(argument, options)]
            _reject_repeated_options(tokens, options)
            _reject_unquoted_cards(tokens, options)
        return super().parse_args(ctx, args)


def _split_argument(argument: str, flags: Container[str]) -> list[str]:
    """Split `--board=2h` or `-b2h` into a flag and a value. Any other `argument` is one token."""
    if argument.startswith("--"):
        flag, _, value = argument.partition("=")
    else:
        flag = argument[:2]
        value = argument[2:]
    return [flag, value] if flag in flags and value else [argument]


def _reject_repeated_options(tokens: list[str], options: Mapping[str, click.Option]) -> None:
    """Reject a repeated single-valued option, of which click would keep only the last value."""
    counts = Counter(options[token] for token in tokens if token in options)
    for option, count in counts.items():
        if count > 1 and not option.multiple:
            raise click.UsageError(
                f"{option.opts[0]} is given {count} times; give it once, with its complete value"
            )


def _reject_unquoted_cards(tokens: list[str], options: Mapping[str, click.Option]) -> None:
    """Reject `nuts 2h7h9c --dead 3h 4h`, in which click would add the 4h to the board.

    Cards after an option's value are accepted only as the first positional argument, and only if
    they could not continue that value: a board shorter than a flop, or a list of single cards.
    """
    follows_positional = False
    for flag, token, next_token in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        if flag not in options:
            follows_positional = follows_positional or not token.startswith("-")
            continue
        name = options[flag].name
        card_count = len(read_cards(token) or b"")
        next_count = len(read_cards(next_token) or b"")
        if name not in _CARD_OPTIONS or not (card_count and next_count):
            continue
        may_extend_board = name == "board" and card_count < 3 and card_count + next_count <= 5
        if follows_positional or may_extend_board or card_count == next_count == 1:
            raise click.UsageError(
                f"{format_value(next_token)} follows {flag} {token} but is not part of it; write "
                f"the cards of {flag} with no spaces or in quotes, after the other arguments"
            )


def reject_unquoted_range(hands: tuple[str, ...], has_opponents: bool) -> None:
    """Reject `AhKh QQ+, AK`, which the shell splits into three seats.

    A comma after every hand but the last separates seats, because one range alone is not a valid
    query. If `has_opponents`, one range is valid too, so that form is also ambiguous.
    """
    fragments = [hand for hand in hands[:-1] if hand.endswith(",")]
    if fragments and (has_opponents or len(fragments) < len(hands) - 1):
        raise click.UsageError(
            f"{format_value(fragments[0])} ends in a comma; put quotes around a range that has "
            "spaces, and write no commas between seats"
        )


def reject_commas_in_numbers(flag: str, text: str) -> None:
    """Reject a number such as 1,000 in `text`, since commas separate the values of `flag`."""
    if flag == "--dead-money" and re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", text):
        raise click.UsageError(
            f"--dead-money {text} could be one total or an amount for each seat; write "
            f'{text.replace(",", "")} or "{text.replace(",", " ")}"'
        )
    has_digit_group = re.search(r"[0-9],0[0-9]", text)
    has_mixed_separators = re.search(r"[0-9],[0-9]", text) and re.search(r"\S\s+\S", text)
    if has_digit_group or has_mixed_separators:
        raise click.UsageError(
            f"{flag} {format_value(text)} seems to have a comma inside a number; write commas only "
            "between the values, as in 1000,2000.50"
        )


def rewrite_keywords_as_options(message: str, command: click.Command) -> str:
    """Replace each Python keyword argument in `message` with the option of `command` for it."""
    flags = {
        option.name: option.opts[0] for option in command.params if isinstance(option, click.Option)
    }

    def rewrite_keyword(match: re.Match[str]) -> str:
        name, value = match.groups("")
        if name not in flags:
            return match[0]
        if value in ("", "True"):
            return flags[name]
        if value.startswith("["):
            value = value[1:-1].replace(" ", "")
        return f"{flags[name]} {value if ' ' in value else value.strip(QUOTES)}"

    return _KEYWORD_ARGUMENT.sub(rewrite_keyword, message)
