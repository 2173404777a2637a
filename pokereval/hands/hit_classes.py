"""The classes of what a hand hits on a board: their names, and their order in each game.

A hand has one *made class*, such as top pair, and any number of other classes, such as a gutshot,
a low or the nuts. A *class mask* has a bit for each class, as `kernels.hand_classifier` describes.

A *high pocket pair* is between the board's two highest ranks. A *weak pair* is any pair below
middle pair that uses a hole card.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..cards import ACE, get_rank, has_bit, make_mask, unpack_cards
from ..cards.combos import Array
from ..errors import PokerError, Suggester, format_count, look_up_name, suggest_names
from ..games import Game, Shape, cache_per_game, format_game_name, get_shape
from ..games.hand_names import get_category_spans
from ..games.rankings import Ranking
from ..kernels.classification import classify_rows
from ..kernels.hand_classifier import (
    FIRST_DRAW_BIT,
    LOW_RANK_COUNT,
    NO_LOW,
    NOTHING,
    HitRules,
    analyze_board,
    classify_hand,
    create_board_cache,
)
from ..kernels.native import find_lowest_bit, get_c_array
from ..kernels.nut_classifier import NUT_CLASSES_MASK, NUT_SHIFT, create_threat_cache
from ..kernels.records import make_contiguous
from .evaluator import HandEvaluator

# These three tuples are in the order of the classifier's constants.
MADE_CLASSES = (
    "straight-flush",
    "quads",
    "full-house",
    "flush",
    "straight",
    "set",
    "trips",
    "two-pair",
    "overpair",
    "top-pair",
    "high-pocket-pair",
    "middle-pair",
    "weak-pair",
    "ace-high",
    "nothing",
)
DRAW_CLASSES = (
    "flush-draw",
    "nut-flush-draw",
    "backdoor-flush-draw",
    "wrap",
    "open-ended",
    "double-gutshot",
    "gutshot",
    "overcards",
)
LOW_CLASSES = ("low", "nut-low", "low-draw", "nut-low-draw")
_BIT_INDICES = {
    name: bit_index
    for bit_index, name in enumerate(
        (*DRAW_CLASSES, *LOW_CLASSES, "bottom-pair", "nuts"), FIRST_DRAW_BIT
    )
}
_CLASS_NAMES = {
    name: name for name in (*MADE_CLASSES, *_BIT_INDICES, *(f"nut-{name}" for name in MADE_CLASSES))
} | {
    "top-set": "nut-set",
    "top-two": "nut-two-pair",
    "top-two-pair": "nut-two-pair",
    "tptk": "nut-top-pair",
    "top-pair-top-kicker": "nut-top-pair",
    "second-pair": "middle-pair",
    "oesd": "open-ended",
}
_PARENT_CLASSES = {
    "nut-flush-draw": "flush-draw",
    "double-gutshot": "open-ended",
    "nut-low": "low",
    "nut-low-draw": "low-draw",
}
_CLASSES_BY_CATEGORY = {
    "straight flush": ["straight-flush"],
    "four of a kind": ["quads"],
    "full house": ["full-house"],
    "flush": ["flush"],
    "straight": ["straight"],
    "three of a kind": ["set", "trips"],
}
"""The categories whose order depends on the ranking."""
_SUGGESTIONS = {
    "pair": ["weak-pair+"],
    "onepair": ["weak-pair+"],
    "underpair": ["high-pocket-pair", "weak-pair"],
    "combodraw": ["flush-draw&@open-ended", "flush-draw&@gutshot"],
    "straightdraw": ["open-ended", "gutshot"],
}


def _get_first_ranking(game: Game) -> Ranking:
    ranking = game.parts[0].hand_ranking
    assert ranking
    return ranking


def has_classes(game: Game) -> bool:
    """Return whether hand classes are defined in `game`."""
    return get_shape(game) is Shape.TWO_HOLE_CARDS and not _get_first_ranking(game).is_low


def list_low_classes(game: Game) -> tuple[str, ...]:
    """Return `LOW_CLASSES` if `game` has a low of eight or better, and otherwise nothing."""
    return LOW_CLASSES if game.has_eight_low else ()


def validate_has_classes(game: Game) -> None:
    if not has_classes(game):
        raise PokerError(
            "hand classes are defined for hold'em, short deck and the Omaha games, not for "
            f"{format_game_name(game)}"
        )


def validate_board_size(board_count: int) -> None:
    if not 3 <= board_count <= 5:
        raise PokerError(
            f"classifying a hand needs 3 to 5 board cards, not {format_count(board_count, 'card')}"
        )


@cache_per_game
def list_made_classes(game: Game) -> tuple[str, ...]:
    """Return the made classes in the order of `game`, best first."""
    categories = get_category_spans(_get_first_ranking(game))
    names = [name for category in categories for name in _CLASSES_BY_CATEGORY.get(category, ())]
    return (*names, *MADE_CLASSES[len(names) :])


@cache_per_game
def list_straights(game: Game) -> Array:
    """Return the rank mask of each straight in the deck of `game`, in ascending order."""
    lowest_rank = get_rank(unpack_cards(game.deck_mask)[0])
    wheel = [ACE, *range(lowest_rank, lowest_rank + 4)]
    runs = [range(low, low + 5) for low in range(lowest_rank, ACE - 3)]
    return np.array([make_mask(ranks) for ranks in (wheel, *runs)])


@cache
def _tabulate_lows(size: int, is_omaha: bool) -> Array:
    """Return the best low of `size` ranks, as a table of `HitRules.best_lows`."""
    masks = np.arange(1 << LOW_RANK_COUNT)
    lows = np.full((len(masks), len(masks)), NO_LOW, np.uint8)
    for played_ranks in masks[np.isin(np.bitwise_count(masks), [2] if is_omaha else [0, 1, 2])]:
        # Clearing the lowest bits of the board leaves the ranks that do not play.
        unplayed_ranks = masks & ~played_ranks
        for _ in range(size - played_ranks.bit_count()):
            unplayed_ranks &= unplayed_ranks - 1
        ranks = (masks | played_ranks) ^ unplayed_ranks
        ranks[np.bitwise_count(ranks) < size] = NO_LOW
        has_ranks = masks & played_ranks == played_ranks
        lows[:, has_ranks] = np.minimum(lows[:, has_ranks], ranks[:, None])
    return lows


@cache_per_game
def build_hit_rules(game: Game) -> HitRules:
    """Return the tables with which the classifier's kernels classify the hands of `game`."""
    ranking = _get_first_ranking(game)
    class_by_strength = np.full(ranking.max_strength + 1, NOTHING, np.uint8)
    for category, span in get_category_spans(ranking).items():
        names = _CLASSES_BY_CATEGORY.get(category, ())
        if len(names) == 1:  # Only the ranks can tell a set from trips.
            class_by_strength[span] = MADE_CLASSES.index(names[0])
    is_omaha = game.uses[0].hole_count is not None
    best_lows = np.zeros((0, 0, 0), np.uint8)
    if list_low_classes(game):
        best_lows = np.stack([_tabulate_lows(size, is_omaha) for size in (5, 4)])
    return HitRules(
        ranking.table,
        is_omaha,
        np.array([list_made_classes(game).index(name) for name in MADE_CLASSES]),
        class_by_strength,
        list_straights(game),
        get_c_array("pe_card_key", np.int64),
        get_c_array("pe_card_suit_mask", np.int64),
        game.deck_mask,
        best_lows,
    )


def _suggest_classes(name: str, known_names: Iterable[str]) -> list[str]:
    return _SUGGESTIONS.get(re.sub("[^a-z]", "", name.lower())) or suggest_names(name, known_names)


def read_class(name: Any, suggest: Suggester = _suggest_classes) -> str:
    """Return the standard spelling of the class `name`. A final "+", for "or better", is kept."""
    suffix = ""
    if isinstance(name, str):
        name = name.strip().removeprefix("@")
        suffix = name[-1:]
    if suffix == "-":
        raise PokerError("a class takes no dash; for the classes below one, write *!@top-pair+")
    class_name = look_up_name(name, _CLASS_NAMES, "class of hand", suggest=suggest)
    if suffix != "+":
        return class_name
    if class_name in _BIT_INDICES:
        raise PokerError(
            f"only a made class takes a +, and {class_name} is not one; list the classes"
        )
    return class_name + suffix


def is_class(name: object, game: Game | None = None) -> bool:
    """Return whether `name` is a class of `game`, or else of any game."""
    try:
        name = read_class(name, suggest=lambda *_: [])  # Computing suggestions is slow.
    except PokerError:
        return False
    return game is None or name not in LOW_CLASSES or bool(list_low_classes(game))


def get_class_mask(game: Game, name: Any) -> int:
    """Return the mask of the class `name`. A hand in that class has exactly one of its bits."""
    name = read_class(name)
    if name in LOW_CLASSES and not list_low_classes(game):
        raise PokerError(
            f"the class {name} needs a game with a low of eight or better, such as omaha-hi-lo, "
            f"not {format_game_name(game)}"
        )
    if name in _BIT_INDICES:
        return 1 << _BIT_INDICES[name]
    made_bit = 1 << list_made_classes(game).index(name.removeprefix("nut-").removesuffix("+"))
    better_bits = made_bit - 1 if name.endswith("+") else 0
    return better_bits | (made_bit << NUT_SHIFT if name.startswith("nut-") else made_bit)


def compute_class_masks(game: Game, hands: Array, board_masks: Array, query_mask: int = 0) -> Array:
    """Return the class mask of each valid row of `hands`, on its own board or on the only one.

    Of the nut classes, the masks have only those in `query_mask`.
    """
    class_masks = np.empty(len(hands), np.int64)
    if len(hands):
        nut_mask = query_mask & NUT_CLASSES_MASK
        board_count = 1 + np.count_nonzero(np.diff(board_masks)) if nut_mask else 1
        classify_rows(
            build_hit_rules(game),
            create_board_cache(),
            create_threat_cache(len(hands) // int(board_count)),
            nut_mask,
            make_contiguous(hands),
            board_masks,
            class_masks,
        )
    return class_masks


def name_made_classes(game: Game, class_masks: Array) -> Any:
    """Return the name of the made class in each of `class_masks`."""
    made_indices = np.bitwise_count((class_masks & -class_masks) - 1)
    return np.array(list_made_classes(game), object)[made_indices]


def decode_classes(class_mask: int, names: Iterable[str] = DRAW_CLASSES) -> list[str]:
    """Return those of `names`, which are not made classes, that are in `class_mask`."""
    return [name for name in names if has_bit(class_mask, _BIT_INDICES[name])]


def list_hand_classes(evaluator: HandEvaluator, hand: bytes, board: bytes) -> tuple[str, ...]:
    """Return the classes of one hand. There are none preflop, for a low or in other games."""
    game = evaluator.game
    if (
        game is None
        or len(board) < 3
        or not has_classes(game)
        or evaluator.ranking != _get_first_ranking(game)
    ):
        return ()
    rules = build_hit_rules(game)
    cache = create_board_cache()
    features = analyze_board(rules, cache, make_mask(board))
    class_mask = classify_hand(rules, cache, features, np.array(list(hand)))
    return list_made_classes(game)[find_lowest_bit(class_mask)], *decode_classes(class_mask)


def describe_draws(draws: Sequence[str]) -> list[str]:
    """Return the display name of each draw class, omitting those that a subclass implies."""
    implied_draws = {_PARENT_CLASSES.get(name) for name in draws}
    return [
        "open-ended straight draw" if name == "open-ended" else name.replace("-", " ")
        for name in draws
        if name not in implied_draws
    ]


def describe_classes(names: Sequence[str]) -> str:
    """Return a made class and its draws as display text, such as "top pair, nut flush draw"."""
    made_class, *draws = names
    phrases = describe_draws(draws)
    if made_class != "nothing" or not draws:
        phrases.insert(0, made_class.replace("-", " "))
    return ", ".join(phrases)
