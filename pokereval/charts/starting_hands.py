"""The equity of starting hands against random opponents, and against each other."""

__lazy_modules__ = [
    "pokereval.equities.combos.matchups",
    "pokereval.equities.equity",
    "pokereval.equities.exact.against_two",
    "pokereval.equities.sampled.starting_hands",
]

from itertools import product

import numpy as np

from ..cards import format_cards, get_rank, get_suit
from ..cards.combos import Array, list_all_masks, unpack_masks
from ..cards.suits import list_canonical_masks
from ..equities.combos.matchups import matchups
from ..equities.equity import equity
from ..equities.exact.against_two import TwoRandomOpponents
from ..equities.sampled.starting_hands import estimate_starting_equities
from ..execution.runner import Runner
from ..games import get_game
from ..ranges.grid import CELL_NAMES, CELLS
from .definitions import Cells, define_chart
from .table import Cell

_SEED = 2027
_EQUITY_NOTE = "The expected share of the pot against random hands that all reach showdown."


def _list_canonical_hands(hole_count: int) -> Array:
    return unpack_masks(list_canonical_masks(hole_count)[0], hole_count)


def _sample_equities(
    game_name: str, opponent_counts: range, stderr: float, runner: Runner, device: str
) -> tuple[Array, Array]:
    """Return the equities and their standard errors, indexed by opponent count - 1 and by hand.

    The CPU shares each deal between all cells. A GPU is fast enough to sample each cell separately.
    """
    game = get_game(game_name)
    if device == "cpu":
        return estimate_starting_equities(
            game, opponent_counts[-1], stderr, _SEED, runner, opponent_counts[0]
        )
    hands = _list_canonical_hands(game.hand)
    equities, stderrs = np.empty((2, opponent_counts[-1], len(hands)))
    cell_keys = list(product(opponent_counts, range(len(hands))))
    with runner.report_progress("starting hands") as report:
        for cell_number, (opponent_count, hand_index) in enumerate(cell_keys, 1):
            result = equity(
                [hands[hand_index]],
                game=game,
                opponents=opponent_count,
                stderr=stderr,
                seed=_SEED + cell_number,
                device=device,
                executor=runner.executor,
            )
            equities[opponent_count - 1, hand_index] = result.equity[0]
            stderrs[opponent_count - 1, hand_index] = result.stderr[0]
            report(cell_number / len(cell_keys))
    return equities, stderrs


def _generate_row(row: str, equities: Array, stderrs: Array) -> Cells:
    for opponent_count, (value, stderr) in enumerate(zip(equities.tolist(), stderrs.tolist()), 1):
        # An exact cell has the integer 0, as in the other charts.
        yield Cell(row, str(opponent_count), 100 * value, "percent", 100 * stderr or 0)


def _generate_holdem_cells(runner: Runner, device: str) -> Cells:
    equities, stderrs = _sample_equities("holdem", range(3, 10), 2e-4, runner, device)
    # The equities against one and two opponents are exact.
    masks = list_canonical_masks(2)[0]
    hands = unpack_masks(masks, 2)
    heads_up = equity(["random", "random"]).by_combo()
    equities[0] = [heads_up[format_cards(hand)].equity[0] for hand in hands]
    equities[1] = TwoRandomOpponents(get_game("holdem")).compute_class_equities(runner)
    stderrs[:2] = 0
    grid_indices = CELLS[list_all_masks(2).searchsorted(masks)]
    is_offsuit = get_suit(hands[:, 0]) != get_suit(hands[:, 1])
    # The rows are in descending order of ranks, with a suited hand before its offsuit one.
    for index in np.lexsort((is_offsuit, *-get_rank(hands).T.astype(int))):
        yield from _generate_row(
            CELL_NAMES[grid_indices[index]], equities[:, index], stderrs[:, index]
        )


def _generate_omaha_cells(runner: Runner, device: str) -> Cells:
    equities, stderrs = _sample_equities("omaha", range(1, 6), 5e-4, runner, device)
    hands = _list_canonical_hands(4)
    for index in np.lexsort(-get_rank(hands).T.astype(int)):
        yield from _generate_row(
            format_cards(hands[index, ::-1]), equities[:, index], stderrs[:, index]
        )


def _generate_matchup_cells() -> Cells:
    equities = matchups()
    is_legal = ~np.isnan(equities)
    cell_pairs = np.add.outer(len(CELL_NAMES) * CELLS, CELLS)[is_legal]
    percents = 100 * np.bincount(cell_pairs, equities[is_legal]) / np.bincount(cell_pairs)
    percents = percents.reshape(len(CELL_NAMES), -1).round(6)
    best_first = np.argsort(-np.bincount(CELLS, np.nanmean(equities, axis=1)) / np.bincount(CELLS))
    for row, column in product(best_first.tolist(), repeat=2):
        yield Cell(CELL_NAMES[row], CELL_NAMES[column], percents.item(row, column), "percent")


MATCHUPS_DEFINITION = define_chart(
    "holdem-matchups",
    "Hold'em: each starting hand against each",
    "Hand",
    "The equity of the row's hand against the column's, all in before the flop, over every pair of "
    "their combos that can be dealt. The hands are in the order of their equity against a random "
    "hand.",
    _generate_matchup_cells,
)
HOLDEM_DEFINITION = define_chart(
    "holdem-starting-hands",
    "Hold'em: starting hands",
    "Hand",
    f"{_EQUITY_NOTE} Exact against one and two; against more, sampled to a standard error of at "
    "most 0.02 points.",
    _generate_holdem_cells,
    is_sampled=True,
    supports_gpu=True,
)
OMAHA_DEFINITION = define_chart(
    "omaha-starting-hands",
    "Omaha: starting hands",
    "Hand",
    f"{_EQUITY_NOTE} One hand stands for all that differ only in the names of their suits. "
    "Sampled to a standard error of at most 0.05 points.",
    _generate_omaha_cells,
    is_sampled=True,
    supports_gpu=True,
)
