"""Games by name, from catalogue.toml, and custom games from a TOML file with the same keys."""

__lazy_modules__ = ["pokereval.games.names"]

import os
import tomllib
from dataclasses import fields
from functools import cache, lru_cache
from typing import Any

from ..errors import PokerError, format_value, look_up_name
from .fields import normalize_keys
from .game import Game
from .names import normalize_game_name, suggest_game_names
from .wilds import WildLike, format_wilds

type GameLike = str | Game | os.PathLike[str]

MAX_FILE_LENGTH = 100_000
_GAMES_BY_NAME: dict[str, Game] = {}
"""A cache of the loaded games. Only exact names and aliases are keys, which bounds its size."""


@cache
def _read_sections() -> dict[str, str]:
    """Return the text of each game's table. Parsing all of them would slow start-up."""
    with open(os.path.splitext(__file__)[0] + ".toml", encoding="utf-8") as file:
        _, *sections = file.read().split("\n[")
    return dict(section.split("]", 1) for section in sections)


@cache
def _parse_entry(name: str) -> dict[str, Any]:
    return tomllib.loads(_read_sections()[name])


@cache
def load_aliases() -> dict[str, str]:
    """Return the canonical name for every name and alias in the catalogue."""
    return {
        alias: name
        for name in _read_sections()
        for alias in (name, *_parse_entry(name).get("aliases", ()))
    }


def _resolve_name(name: object, label: str) -> str:
    """Return the canonical name of the game that `name` spells."""
    if isinstance(name, str):
        if name in _read_sections():
            return name
        if name not in load_aliases() and normalize_game_name(name[:100]) == "7cardstudhilo":
            raise PokerError(
                f"{format_value(name)} could be two games; write stud-hi-lo if a low must be "
                "eight or better, or stud-hi-lo-open if any low counts"
            )
    hint = "`pokereval games` lists them all"
    return look_up_name(name, load_aliases(), label, normalize_game_name, suggest_game_names, hint)


def _build_game(name: str, entry: dict[str, Any]) -> Game:
    """Return the game that the TOML table `entry` defines. Its key "like" names a base game."""
    changes = {"name": name} | normalize_keys(Game, entry, "like", "aliases")
    changes.pop("aliases", None)
    base_game = Game()
    if "like" in changes:
        base_game = _load_named_game(_resolve_name(changes.pop("like"), "game for like:"))
    return base_game.replace(**changes)


@cache
def _load_named_game(name: str) -> Game:
    return _build_game(name, _parse_entry(name))


def _load_game_file(file_name: str | os.PathLike[str]) -> Game:
    # Few programs read a game file, and these imports would slow start-up.
    from pathlib import Path
    from unicodedata import normalize

    path = Path(file_name)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_LENGTH + 1)
        if len(text) > MAX_FILE_LENGTH:
            raise PokerError(f"a game file may hold {MAX_FILE_LENGTH:,} characters")
        if not (entry := tomllib.loads(normalize("NFKC", text))):
            raise PokerError("the file has no keys")
        return _build_game(path.stem, entry)
    except UnicodeDecodeError:
        raise PokerError(f"{path}: save the file as UTF-8") from None
    except (OSError, ValueError, RecursionError) as error:
        raise PokerError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


@lru_cache(maxsize=256)
def _add_wilds(game: Game, wild: str) -> Game:
    return game.replace(wild=f"{game.wild}, {wild}" if game.wild else wild)


def get_game(game: GameLike, wild: WildLike = None) -> Game:
    """Return the game for a name, an alias or a .toml file, with the further wild cards `wild`.

    >>> pe.get_game("7 Card Stud", wild="2")
    <Game stud: 7 cards, 3 down, wild: 2; high>
    """
    if wild is None and type(game) is str and game in _GAMES_BY_NAME:
        return _GAMES_BY_NAME[game]
    if isinstance(game, os.PathLike) or (isinstance(game, str) and game.lower().endswith(".toml")):
        game = _load_game_file(game)
    elif not isinstance(game, Game):
        name = game
        game = _load_named_game(_resolve_name(name, "game"))
        if name == game.name or name in load_aliases():
            _GAMES_BY_NAME[name] = game
    wild_text = format_wilds(wild)
    return _add_wilds(game, wild_text) if wild_text else game


def list_games() -> list[Game]:
    """Return every game in the catalogue.

    >>> [game.name for game in pe.list_games()[:3]]
    ['holdem', 'short-deck', 'omaha']
    """
    return list(map(_load_named_game, _read_sections()))


def format_game_name(game: Game) -> str:
    """Return `game.name` for a message, with the fields that differ from the catalogue's game."""
    if game.name not in _read_sections():
        return game.name
    changes = []
    for field in fields(Game):
        value = getattr(game, field.name)
        if value != getattr(_load_named_game(game.name), field.name):
            if field.name == "pot":
                value = list(map(str, value))
            changes.append(f"{field.name}={format_value(value)}")
    return f"{game.name} with {', '.join(changes)}" if changes else game.name


def format_aliases(name: str) -> str:
    """Return the aliases of the game `name` in parentheses, as a suffix for that name."""
    aliases = _parse_entry(name).get("aliases")
    return f" ({', '.join(aliases)})" if aliases else ""
