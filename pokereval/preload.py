"""Loads a game's modules, tables and kernels before their first use."""

from importlib import import_module
from pkgutil import walk_packages

from . import package_data
from .cards import FULL_DECK
from .equities.combos.matchups import load_matchups
from .equities.sampled.ordinals import get_ordinals
from .games import Game, GameLike, Shape, WildLike, get_game, get_shape
from .hands.hit_classes import build_hit_rules, has_classes
from .kernels.pair_tables import get_pair_tables
from .kernels.rules import build_rules
from .kernels.toolchain.loader import load_entry
from .kernels.toolchain.registry import import_all_kernels
from .ranges import Range
from .ranges.percentiles import ORDERED_GAMES

_CALCULATION_PACKAGES = (
    "cards",
    "games",
    "execution",
    "hands",
    "ranges",
    "deals",
    "pots",
    "equities",
    "odds",
    "histories",
    "charts",
)


def _import_modules() -> None:
    """Import every module that a calculation can import lazily."""
    import_module("concurrent.futures.thread")
    for package_name in _CALCULATION_PACKAGES:
        package = import_module(f"{__package__}.{package_name}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)


def _load_tables(game: Game) -> None:
    build_rules(game)
    if get_shape(game) is Shape.TWO_HOLE_CARDS:
        get_pair_tables(game)
        get_ordinals(game)
        if game.deck_mask == FULL_DECK and game.hand == 2:
            package_data.load_array("boards")
            load_matchups()
    if has_classes(game):
        build_hit_rules(game)
    if game.name in ORDERED_GAMES and game == get_game(game.name):
        len(Range("1%", game))  # This loads the ordering of starting hands.


def warm_up(game: GameLike = "holdem", *, wild: WildLike = None) -> None:
    """Load the package's code and the tables of `game`, so that no later call has to.

    A game with `wild` cards has tables of its own.

    >>> pe.warm_up("holdem")
    """
    game = get_game(game, wild)
    _import_modules()
    for kernel in import_all_kernels():
        for signature_index in range(len(kernel.signatures)):
            load_entry(kernel, signature_index)
    _load_tables(game)
    if game.common_card:
        _load_tables(game.with_common_card)
