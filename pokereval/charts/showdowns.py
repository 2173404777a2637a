"""The charts of sampled showdowns, in which no seat folds."""

__lazy_modules__ = ["pokereval.odds.winning_hands"]

from itertools import dropwhile
from operator import attrgetter

from ..execution.runner import Runner
from ..games import list_games
from ..odds.winning_hands import estimate_parts
from .definitions import ROW_CATEGORIES, Cells, define_chart
from .table import Cell

_SEED = 1
_FIRST_HOME_GAME = "shotgun"
"""The catalogue lists the home games last, starting with this one."""


def _generate_stud_shares(runner: Runner) -> Cells:
    results = [
        estimate_parts("stud", player_count, trials=10**6, seed=_SEED, threads=runner.threads)[0]
        for player_count in runner.iterate_items(range(2, 9), "tables")
    ]
    for row, name in ROW_CATEGORIES.items():
        for odds in results:
            share = 100 * odds.mean_pot_share[name]
            stderr = 100 * odds.pot_share_stderr[name]
            column = f"opponents_{odds.players - 1}"
            yield Cell(row, column, round(share, 6), "percent", round(stderr, 6))


def _generate_median_hands(runner: Runner) -> Cells:
    home_games = dropwhile(lambda game: game.name != _FIRST_HOME_GAME, list_games())
    # No policy takes cards for an open hand, and its first cards say nothing about the winner.
    games = [game for game in home_games if not game.open_hand]
    for game in runner.iterate_items(games, "games"):
        trials = 1000 if game.has_card_choice or game.choose_group else 25_000
        tables = [
            estimate_parts(game, player_count, trials=trials, seed=_SEED, threads=runner.threads)
            for player_count in (4, 6)
        ]
        for part, *results in zip(game.parts, *tables):
            for odds in filter(attrgetter("median"), results):
                yield Cell(f"{game.name}: {part}", f"players_{odds.players}", odds.median, "hand")


CHART_DEFINITIONS = (
    define_chart(
        "stud-pot-share",
        "Stud: your share of the pot, in real deals",
        "Your hand",
        "Sampled from 1,000,000 deals of one deck for each table, in which nobody folds. Ranks "
        "decide within a category. With seven opponents, the last card is a common one.",
        _generate_stud_shares,
        is_sampled=True,
    ),
    define_chart(
        "home-game-winning-hands",
        "Home games: the typical winning hand",
        "Game and part",
        "The median hand that takes each part, when nobody folds, or passes or buys cards. "
        "Sampled from 25,000 deals, or from 1,000 where the seats choose their cards.",
        _generate_median_hands,
        is_sampled=True,
        column_noun="player",
    ),
)
