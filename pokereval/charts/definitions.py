"""The parts from which charts are defined: cells from probabilities, and classes of deals."""

__lazy_modules__ = ["pokereval.odds.card_classes"]

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..cards import ACE, RANKS, get_rank, get_suit
from ..cards.combos import Array
from ..execution.runner import Runner
from ..odds.card_classes import card_classes
from ..odds.chance import Chance
from .table import Cell, Chart

type Cells = Iterator[Cell]

BOARD_SIZES = {"flop": 3, "turn": 4, "river": 5}
# The *pattern* of up to five ranks is the number of pairs of them that are equal, which identifies
# their grouping. Suits have the same patterns: TRIPS is three cards of one suit.
NO_PAIR = 0
ONE_PAIR = 1
TWO_PAIR = 2
TRIPS = 3
FULL_HOUSE = 4
QUADS = 6
# The hand category for each row key of the charts in tables/published/.
ROW_CATEGORIES = {
    "Straight Flush": "straight flush",
    "Four of a Kind": "four of a kind",
    "Full House": "full house",
    "Flush": "flush",
    "Straight": "straight",
    "Three of a Kind": "three of a kind",
    "Two Pair": "two pair",
    "One Pair": "pair",
    "No Pair": "high card",
}


class ChartDefinition(NamedTuple):
    name: str
    build: Callable[[Runner, str], Chart]  # The second argument is the device.
    supports_gpu: bool


def define_chart(
    name: str,
    title: str,
    row_heading: str,
    note: str,
    generate_cells: Callable[..., Iterable[Cell]],
    *arguments: Any,
    is_sampled: bool = False,
    supports_gpu: bool = False,
    **chart_fields: Any,
) -> ChartDefinition:
    """Return the definition of a chart whose cells come from `generate_cells(*arguments)`.

    If `is_sampled`, the argument is instead the runner. If `supports_gpu`, the device follows it.
    """

    def build_chart(runner: Runner, device: str) -> Chart:
        sampling_arguments = (runner, device) if supports_gpu else (runner,)
        cells = generate_cells(*sampling_arguments) if is_sampled else generate_cells(*arguments)
        # An impossible event has infinite odds against, and gets no cell for them.
        finite_cells = tuple(cell for cell in cells if cell.value != inf)
        return Chart(name, title, note, row_heading, finite_cells, **chart_fields)

    return ChartDefinition(name, build_chart, supports_gpu)


def make_cell(row: object, column: object, chance: Chance, unit: str = "percent") -> Cell:
    """Return a cell with `chance` in `unit`, which is "percent" or an attribute of `Chance`."""
    value = 100 * chance.count / chance.total if unit == "percent" else getattr(chance, unit)
    return Cell(str(row), str(column), value, unit)


def generate_odds_cells(
    row: object, chance: Chance, prefix: str = "", unit: str = "probability"
) -> Cells:
    """Yield the probability of `chance` and the odds against it, in columns with `prefix`."""
    yield make_cell(row, f"{prefix}_probability".lstrip("_"), chance, unit)
    yield make_cell(row, f"{prefix}_odds".lstrip("_"), chance, "odds_against")


def tabulate_chances(
    chances: Mapping[str, Chance], has_counts: bool = True, is_cumulative: bool = False
) -> Cells:
    """Yield a row for each of `chances`, with the columns count, percent, cumulative and odds."""
    cumulative_count: float = 0
    for row, chance in chances.items():
        cumulative_count += chance.count
        if has_counts:
            yield make_cell(row, "count", chance, "count")
        yield make_cell(row, "percent", chance)
        if is_cumulative:
            yield make_cell(row, "cumulative", Chance(cumulative_count, chance.total))
        yield make_cell(row, "odds", chance, "odds_against")


def compute_patterns(values: Iterable[Any]) -> Array:
    """Return the pattern of each hand. `values` has an array of ranks or suits for each card."""
    return np.asarray(sum(first == second for first, second in combinations(values, 2)))


class DealClasses:
    """The deals of `size` cards up to suit isomorphism, or by ranks only if `suits` is False.

    Each array has a row for each class, with its cards in ascending order. An *event* is a boolean
    array over the classes, and a `selection` is a boolean array over their cards.
    """

    def __init__(self, size: int, known_cards: str = "", suits: bool = True) -> None:
        self.cards, self.weights = card_classes(size, known_cards, suits=suits)
        self.ranks = get_rank(self.cards).astype(int)
        self.suits = get_suit(self.cards)
        self.ace_low_values = np.where(self.ranks == ACE, 1, self.ranks + 2)
        self.rank_patterns = compute_patterns(self.ranks.T)
        self.suit_patterns = compute_patterns(self.suits.T)

    def compute_chance(self, event: Array) -> Chance:
        return Chance(int(self.weights[event].sum()), int(self.weights.sum()))

    def select_ranks(self, ranks: str) -> Array:
        """Return the selection of the cards that have one of `ranks`."""
        return np.isin(self.ranks, list(map(RANKS.index, ranks)))

    def _compute_rank_masks(self, selection: Array | bool) -> Array:
        return np.asarray(np.bitwise_or.reduce(1 << self.ranks, axis=1, where=selection))

    def count_low_ranks(self, max_value: int) -> Array:
        """Return the number of distinct ranks from the ace up to `max_value`."""
        rank_masks = self._compute_rank_masks(self.ace_low_values <= max_value)
        return np.asarray(np.bitwise_count(rank_masks))

    def count_ranks_in_window(self, width: int, selection: Array | bool = True) -> Array:
        """Return the maximum count of distinct ranks among `width` consecutive ones.

        The ace is both high and low.
        """
        rank_masks = self._compute_rank_masks(selection)
        extended_masks = (rank_masks << 1) | (rank_masks >> ACE)  # Bit 0 is the low ace.
        window_mask = 2**width - 1
        windows = [extended_masks & (window_mask << start) for start in range(15 - width)]
        return np.asarray(np.bitwise_count(windows).max(axis=0))
