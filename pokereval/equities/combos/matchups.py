"""The matchup table: the result of every two-card combo against every other, on one board.

The table holds *points*: 2 for each runout that a combo wins, and 1 for each that it ties.
"""

__lazy_modules__ = ["pokereval.execution.outputs", "pokereval.hands.batches"]

from functools import cache, partial
from math import comb
from typing import Any

import numpy as np

from ... import costs, package_data
from ...cards import CLUBS, FULL_DECK, CardsLike, make_mask
from ...cards.combos import COMBO_COUNT, Array, list_all_hands, list_all_masks
from ...cards.suits import (
    find_stabilizer,
    index_orbits,
    list_canonical_masks,
    tabulate_combo_permutations,
)
from ...errors import PokerError
from ...execution.executors import OptionalExecutor
from ...execution.job import SliceJob
from ...execution.outputs import prepare_outputs
from ...execution.runner import Progress, Runner, read_runner
from ...games import Game, GameLike, Shape, cache_per_game, format_game_name, get_game, get_shape
from ...games.board import read_face_up_cards
from ...hands.batches import read_row
from ...kernels.exact.matchups import BOARD_BLOCK_SIZE, count_wins, multiply_matchups
from ...kernels.exact.sweep import BEATEN, TIED
from ...kernels.pair_tables import get_pair_tables

COMBOS = list_all_hands(2)
COMBO_MASKS = list_all_masks(2)
_TABLE_SHAPE = (COMBO_COUNT, COMBO_COUNT)


def read_two_card_game(game: GameLike, function_name: str) -> Game:
    """Return `game`, or raise unless it has two hole cards, one pot and no decisions."""
    game = get_game(game)
    is_like_holdem = (
        get_shape(game) is Shape.TWO_HOLE_CARDS and game.hand == 2 and len(game.parts) == 1
    )
    if not is_like_holdem or game.has_card_choice or game.assume:
        raise PokerError(
            f"{function_name} is for hold'em and short deck, not {format_game_name(game)}"
        )
    return game


def find_live_combos(game: Game, board_mask: int = 0) -> Array:
    """Return whether each combo is in the deck of `game` and disjoint from `board_mask`."""
    is_live: Array = COMBO_MASKS & (board_mask | ~game.deck_mask) == 0
    return is_live


def count_runouts(game: Game, board_mask: int) -> int:
    """Return the number of completions of the board once two hands have been dealt."""
    board_count = board_mask.bit_count()
    return comb(game.deck - 4 - board_count, 5 - board_count)


def list_canonical_runouts(
    game: Game, board_mask: int, weights: Array | None = None
) -> tuple[Array, Array, Array]:
    """Return the canonical runouts' masks, their multiplicities, and the permutations of combos.

    The permutations are those of the board's stabilizer, or only the identity if one of those would
    change `weights`. A sum over these runouts must be averaged over the permutations.
    """
    fixed_masks = [board_mask]
    permutations = tabulate_combo_permutations()[0][find_stabilizer(board_mask)]
    if weights is not None and (weights[permutations] != weights).any():
        fixed_masks = [CLUBS << suit for suit in range(4)]
        permutations = permutations[:1]
    masks, multiplicities = list_canonical_masks(
        5 - board_mask.bit_count(), game.deck_mask & ~board_mask, fixed_masks
    )
    return masks, multiplicities, permutations


def has_stored_matchups(game: Game) -> bool:
    """Return whether the package's preflop table, which is for hold'em, applies to `game`."""
    return (
        game.parts[0].ranking == "high"
        and game.uses[0].hole_count is None
        and game.deck_mask == FULL_DECK
    )


@cache
def load_matchups() -> tuple[Array, Array, Array]:
    """Return the stored preflop board counts, and the two tables that index them.

    The counts are by the hero's orbit, the opponent's combo and the result. The second array has
    each combo's orbit and the index of a suit permutation that makes it canonical. The third has
    the image of each combo under each suit permutation.
    """
    permutations, canonicalizing_indices = tabulate_combo_permutations()
    orbits = np.column_stack([index_orbits(COMBO_MASKS), canonicalizing_indices])
    return package_data.load_array("matchups"), orbits, permutations


def _expand_stored_points() -> Array:
    board_counts, orbits, permutations = load_matchups()
    orbit_points = 2 * board_counts[..., BEATEN] + board_counts[..., TIED]
    points = np.empty(_TABLE_SHAPE, np.int32)
    for row, (orbit, permutation_index) in zip(points, orbits.tolist()):
        orbit_points[orbit].take(permutations[permutation_index], out=row)
    return points


def _count_pairwise_wins(game: Game, hands: Array, boards: Array, multiplicities: Array) -> Array:
    """Return the number of `boards` on which each of `hands` beats each other."""
    wins = np.zeros((len(hands), len(hands)), np.int32)
    count_wins(get_pair_tables(game), boards, multiplicities.astype(np.uint16), hands, wins)
    return wins


def _count_points(game: Game, board_mask: int, runner: Runner) -> Array:
    runouts, multiplicities, permutations = list_canonical_runouts(game, board_mask)
    live_combos = np.flatnonzero(find_live_combos(game, board_mask))
    wins = SliceJob(
        partial(_count_pairwise_wins, game, COMBOS[live_combos]),
        arrays=(board_mask | runouts, multiplicities),
        seconds=len(runouts) * len(live_combos) ** 2 * costs.MATCHUP_PAIR_BOARD_SECONDS,
        step_multiple=BOARD_BLOCK_SIZE,
    ).run(runner, "boards")
    if len(permutations) > 1:
        total = np.zeros_like(wins)
        for permutation in live_combos.searchsorted(permutations[:, live_combos]):
            total += wins[permutation].take(permutation, axis=1)
        wins = np.floor_divide(total, len(permutations), out=total)
    runout_count = count_runouts(game, board_mask)
    live_masks = COMBO_MASKS[live_combos]
    points = np.zeros(_TABLE_SHAPE, np.int32)
    for index, combo in enumerate(live_combos):
        # 2 * wins + ties equals runouts + wins - losses.
        row = runout_count + wins[index] - wins[:, index]
        points[combo, live_combos] = np.where(live_masks & live_masks[index] == 0, row, 0)
    return points


@cache_per_game
def _get_preflop_cache(game: Game) -> list[Array]:
    """Return a list that holds the preflop points of `game` once they have been computed."""
    return []


def compute_matchup_points(game: Game, board_mask: int, runner: Runner) -> Array:
    """Return the points of each combo against each, with 0 where they cannot both be dealt."""
    if board_mask:
        return _count_points(game, board_mask, runner)
    cached = _get_preflop_cache(game)
    if not cached:
        is_stored = has_stored_matchups(game)
        cached.append(_expand_stored_points() if is_stored else _count_points(game, 0, runner))
    return cached[0]


def sum_weighted_matchups(
    game: Game, board_mask: int, points: Array, hero_combos: Array, weights: Array
) -> Array:
    """Return, for each row of opponent `weights`, sums in the layout of `sum_runouts`.

    A row has each combo's unblocked weight, and then that weight times its equity. Only the entries
    of `hero_combos` are filled.
    """
    is_live = find_live_combos(game, board_mask)
    live_heroes = hero_combos[is_live[hero_combos]]
    sums = np.zeros((len(weights), 2 * COMBO_COUNT))
    multiply_matchups(points, COMBO_MASKS, live_heroes, np.where(is_live, weights, 0.0), sums)
    sums[:, :COMBO_COUNT] *= count_runouts(game, board_mask)
    sums[:, COMBO_COUNT:] /= 2
    return sums


def matchups(
    board: CardsLike = "",
    game: GameLike = "holdem",
    *,
    out: Any = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Array:
    """Return the equity of each of `COMBOS` against each, or NaN where they cannot both be dealt.

    >>> table = pe.matchups()
    >>> aces, kings = 1325, 1127
    >>> pe.card_text(pe.COMBOS[[aces, kings]]), table[aces, kings].round(4).item()
    (['AhAs', 'KhKs'], 0.8264)
    """
    game = read_two_card_game(game, "matchups")
    runner = read_runner(threads, executor, progress)
    cards = board if isinstance(board, str) else read_row(board, "the board")
    board_mask = make_mask(read_face_up_cards(game, cards))
    (table,) = prepare_outputs([_TABLE_SHAPE], np.float64, out)
    points = compute_matchup_points(game, board_mask, runner)
    max_points = 2 * count_runouts(game, board_mask)
    is_live = find_live_combos(game, board_mask)
    table[~is_live] = np.nan
    for combo in np.flatnonzero(is_live).tolist():  # Row by row, to avoid large temporary arrays.
        is_disjoint = COMBO_MASKS & COMBO_MASKS[combo] == 0
        table[combo] = np.where(is_live & is_disjoint, points[combo] / max_points, np.nan)
    return table
