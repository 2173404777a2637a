"""Which fast paths a game may take. No other module decides that."""

from dataclasses import fields
from enum import Enum, auto

from .game import Game, cache_per_game
from .parts import Part
from .rankings import RANKINGS, Ranking

# A fast path requires every other field to have its default, so a new field gets the general
# scorer until it is listed here.
_SUPPORTED_FIELDS = {
    # The fast paths read these.
    "hand",
    "board",
    "use",
    "pot",
    "deck",
    "wild",
    # These have no effect on a showdown.
    "name",
    "streets",
    "down",
    "dealt",
    "choose_at",
    "common_card",
    "assume",
    "draws",
    "max_draw",
}


class Shape(Enum):
    """The fastest family of kernels that can score a game."""

    TWO_HOLE_CARDS = auto()
    """A hand is the best of its two-card subsets, with five board cards."""
    SINGLE_LOOKUP = auto()
    """A hand and the board together are few enough cards for one table lookup."""
    GENERAL = auto()


@cache_per_game
def scores_hands_independently(game: Game) -> bool:
    """Return whether each part goes to a best hand that depends only on its cards and the board."""
    has_unsupported_field = any(
        getattr(game, field.name) != field.default
        for field in fields(game)
        if field.name not in _SUPPORTED_FIELDS
    )
    is_all_ranked = len(game.ranked_parts) == len(game.parts)
    return is_all_ranked and not (has_unsupported_field or game.wilds.rule)


@cache_per_game
def uses_suits_only_for_flushes(game: Game) -> bool:
    """Return whether only a board's ranks, wild cards and flushes matter, in any positions."""
    rankings = [part.hand_ranking for part in game.parts if part.hand_ranking]
    has_badugi = any(ranking.is_badugi for ranking in rankings)
    return scores_hands_independently(game) and not (game.is_layout or has_badugi)


def list_simple_rankings(game: Game) -> tuple[Ranking, ...]:
    """Return the rankings of a *simple* game, or an empty tuple for any other game.

    A simple game has one or two parts without options, which the best hands on the whole board
    win. Every hand qualifies for the first part.
    """
    if not (
        scores_hands_independently(game)
        and [len(use.positions) for use in game.uses] == [game.board]
        and len(game.parts) <= 2
        and all(part == Part(part.ranking) for part in game.parts)
    ):
        return ()
    rankings = tuple(RANKINGS[part.ranking] for part in game.parts)
    return () if rankings[0].has_qualifier else rankings


def supports_pair_tables(
    rankings: tuple[Ranking, ...], hole_count: int | None, hand_size: int
) -> bool:
    """Return whether the pair tables can score hands without wild cards on a five-card board.

    A hand has `hand_size` cards, of which `hole_count` must play, or any number if that is None.
    `kernels.pair_tables` describes the tables.
    """
    first_ranking, *other_rankings = rankings
    return (
        (hand_size == 2 if hole_count is None else hole_count == 2 and hand_size <= 6)
        and all(ranking.size == 5 for ranking in rankings)
        and not (first_ranking.is_low and first_ranking.has_flushes)
        and not any(ranking.has_flushes for ranking in other_rankings)
    )


def fits_single_lookup(game: Game) -> bool:
    """Return whether `game` is simple, and one lookup scores a hand together with its board."""
    rankings = list_simple_rankings(game)
    return (
        bool(rankings)
        and game.uses[0].hole_count is None
        and all(game.hand + game.board <= ranking.cards_per_lookup for ranking in rankings)
    )


@cache_per_game
def get_shape(game: Game) -> Shape:
    if not (rankings := list_simple_rankings(game)):
        return Shape.GENERAL
    hole_count = game.uses[0].hole_count
    is_natural_flop_game = game.board == 5 and not (game.wild or game.draws)
    if is_natural_flop_game and supports_pair_tables(rankings, hole_count, game.hand):
        return Shape.TWO_HOLE_CARDS
    return Shape.SINGLE_LOOKUP if fits_single_lookup(game) else Shape.GENERAL
