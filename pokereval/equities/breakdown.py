"""A result for each combo, card or flop, as a mapping, a table, a grid and a plot."""

__lazy_modules__ = [
    "pokereval.equities.group_labels",
    "pokereval.hands.hit_classes",
    "pokereval.plots",
    "pokereval.ranges",
]

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ..cards import CARD_NAMES, unpack_cards
from ..cards.combos import Array, unpack_masks
from ..cards.suits import canonicalize_masks
from ..deals.request import Request
from ..display import Table, Tabular, format_percent, truncate_text
from ..errors import PokerError, format_value, look_up_name, validate_float
from ..execution.runner import Runner
from ..games.board import format_board
from ..hands.card_arrays import card_text
from ..hands.hit_classes import is_class, read_class
from ..kernels.accumulator import Accumulator
from ..plots import (
    CARD_MAP,
    MAX_BARS,
    create_figure,
    draw_heat_map,
    format_card_label,
    plot_bars,
    set_title,
)
from ..ranges import Range, grid_renderer
from ..ranges.card_lists import has_grid
from ..ranges.grid import CELL_NAMES, get_class_name
from .group_labels import label_members
from .partition import BoardSet, Partition, TooManyCombosError, find_live_index
from .shares import Shares

_PERCENT_SCALE = (0, 100)


type ResultCreator[S] = Callable[[Request, Accumulator, int | None], S]


class Group[S](NamedTuple):
    """Some members of `partition`, which are combos or boards. The arrays have an item for each."""

    name: str
    partition: Partition
    create_result: Callable[[int], S]
    """Returns the result of a cell."""
    masks: Array
    cell_indices: Array
    probabilities: Array
    """Each member's probability, given the group."""


class ResultFactory[S: Shares](NamedTuple):
    """The callbacks through which a breakdown uses `Equity`, whose module imports this one."""

    create_result: ResultCreator[S]
    merge_group: Callable[[Group[S]], S]
    seat_labels: tuple[str, ...]
    boards: BoardSet | None
    """The boards to which the parent result is restricted."""
    compute_by_combo: Callable[[int], Any]


def create_cell_result[S](
    partition: Partition, create_result: ResultCreator[S], index: int, mask: int | None = None
) -> S:
    """Return the result with the deals of the cell `index`, for its cards or those of `mask`."""
    cells = partition.cells
    request = partition.build_request(unpack_cards(mask or cells.masks.item(index))[::-1])
    return create_result(request, cells.accumulators[index], cells.seeds[index])


def _format_masks(masks: Array) -> list[str]:
    names: list[str] = card_text(unpack_masks(masks, int(masks[0]).bit_count())[:, ::-1])
    return names


def _normalize_label(label: str) -> str:
    """Fold case and drop word separators. Signs stay, since "+EV" and "-EV" are two groups."""
    return re.sub("(?<=[a-z])[ _-](?=[a-z])", "", label.strip().casefold())


class _CardKeyedMapping[T](Mapping[str, T]):
    """A mapping that accepts any spelling of a key, and computes each value when it is read."""

    def __init__(
        self,
        indices: dict[Any, int],
        get_value: Callable[[int], T],
        normalize_key: Callable[[str], str],
    ) -> None:
        self._indices = indices
        self._get_value = get_value
        self._normalize_key = normalize_key

    def __getitem__(self, key: str) -> T:
        with suppress(PokerError, KeyError):
            is_normalized = isinstance(key, Hashable) and key in self._indices
            return self._get_value(
                self._indices[key if is_normalized else self._normalize_key(key)]
            )
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __repr__(self) -> str:
        return repr(dict(self))


class Breakdown[S: Shares](Tabular, _CardKeyedMapping[S]):
    """A complete result for each combo, card or flop. Those that cannot be dealt are omitted."""

    def __init__(
        self, partition: Partition, factory: ResultFactory[S], names: list[Any] | None = None
    ) -> None:
        """`names` are the keys, which are by default the cards of each cell."""
        self._partition = partition
        self._request = partition.request
        self._factory = factory
        self._heading = partition.heading
        self._ungrouped = self
        """The breakdown that has a key for each cell."""
        self._outcome_sources: dict[int, S] = {}
        self._names = names or _format_masks(partition.cells.masks)
        indices = {name: index for index, name in enumerate(self._names)}
        super().__init__(indices, self._create_result, partition.normalize_key)

    def _create_result(self, index: int) -> S:
        create_result = partial(
            create_cell_result, self._partition, self._factory.create_result, index
        )
        result = create_result()
        if self._request.has_outcomes:
            # Listing outcomes repeats the job, so it is done once for equivalent cells.
            source_mask = self._partition.cells.source_masks.item(index)
            if source_mask not in self._outcome_sources:
                self._outcome_sources[source_mask] = create_result(source_mask)
            result._outcome_source = self._outcome_sources[source_mask]
        return result

    @cached_property
    def _probabilities(self) -> Array:
        return self._partition.compute_probabilities()

    @cached_property
    def _equities_and_errors(self) -> tuple[Array, Array]:
        """Two arrays, each with a row for each key and a column for each live seat."""
        cells = self._partition.cells
        equities = cells.accumulators.mean_equity
        errors = np.zeros_like(equities)
        live_seats = list(self._request.live_seats)
        for index in np.flatnonzero(cells.is_sampled).tolist():
            result = self._create_result(index)
            equities[index] = np.take(result.equity, live_seats)
            errors[index] = np.take(result.stderr, live_seats)
        return equities, errors

    @cached_property
    def probability(self) -> Mapping[str, float]:
        """The probability of each key. Weighted by these, the results add up to their parent."""
        probabilities = self._probabilities.tolist()
        return _CardKeyedMapping(self._indices, probabilities.__getitem__, self._normalize_key)

    def by_class(self) -> Breakdown[S]:
        """Merge the combos that differ only by a permutation of suits, such as those of AKs."""
        if self._partition.seat is None:
            raise PokerError("only a breakdown by combo has classes")
        return _ClassBreakdown(self._ungrouped)

    @cached_property
    def _members(self) -> tuple[Array, Array]:
        """The mask of each combo or board, with flops in every suit, and the index of its key."""
        return self._partition.list_members()

    def _name_members(self) -> list[Any]:
        """Return the argument of a grouping function for each of `_members`."""
        return _format_masks(self._members[0])

    def group_by(self, key: str | Callable[[Any], Hashable]) -> Breakdown[S]:
        """Merge the results by "hit", by "texture", or by what a function returns for each key."""
        if not callable(key):
            labels = label_members(self._partition, self._members[0], key, self._factory.boards)
            return _GroupedBreakdown(self._ungrouped, *labels)
        names = self._name_members()
        labels_by_name = {name: key(name) for name in dict.fromkeys(names)}
        for label in labels_by_name.values():
            if not isinstance(label, Hashable) or label != label:
                raise PokerError(f"key must return a label such as text, not {format_value(label)}")
        return _GroupedBreakdown(
            self._ungrouped, "group", [labels_by_name[name] for name in names], []
        )

    def to_range(self, min_equity: float = 0, max_equity: float = 1) -> Range:
        """Return the combos of the keys whose equity is within these limits, with their weights."""
        seat = self._partition.seat
        if seat is None:
            raise PokerError("only a breakdown by combo has a range")
        min_equity = validate_float(min_equity, "min_equity", 0, 1)
        max_equity = validate_float(max_equity, "max_equity", min_equity, 1)
        # Rounding keeps an equity that equals a limit from depending on the order of its sums.
        equities = self._equities_and_errors[0][:, seat].round(12)
        is_selected = (round(min_equity, 12) <= equities) & (equities <= round(max_equity, 12))
        masks, key_indices = self._members
        return self._partition.select_combos(masks[is_selected[key_indices]])

    def as_dict(self) -> dict[str, Any]:
        return {
            str(name): result.as_dict() | {"probability": probability}
            for (name, result), probability in zip(self.items(), self._probabilities.tolist())
        }

    def to_columns(self) -> dict[str, Any]:
        columns = {self._heading: list(self), "probability": self._probabilities.tolist()}
        for name, values in zip(("equity", "stderr"), self._equities_and_errors):
            for seat, column in zip(self._request.live_seats, values.T.tolist()):
                columns[f"{name}{seat + 1}"] = column
        if self._request.stakes:
            payouts = zip(*(result.payouts or () for result in self.values()))
            columns |= {f"payout{seat}": list(column) for seat, column in enumerate(payouts, 1)}
        for player, column in enumerate(self._prize_columns, 1):
            columns[f"prize_equity{player}"] = list(column)
        return columns

    @cached_property
    def _prize_columns(self) -> list[tuple[float, ...]]:
        """In a tournament, each player's prize equity by key."""
        if not (self._request.stakes and self._request.stakes.tournament):
            return []
        names = Runner(progress=None).iterate_items(list(self), "prizes")
        return list(zip(*(self[name].prize_equity or () for name in names), strict=True))

    def to_table(self) -> Table:
        equities, errors = self._equities_and_errors
        columns = {self._heading: list(map(str, self))}
        for seat, column in zip(self._request.live_seats, equities.T.tolist()):
            columns[f"seat {seat + 1}"] = [format_percent(equity, 2) for equity in column]
        for player, prizes in enumerate(self._prize_columns):
            if player in self._request.live_seats:
                columns[f"prize {player + 1}"] = [f"{prize:,.2f}" for prize in prizes]
        decimals = 3 if len(self) < 2000 else 6
        columns["probability"] = [
            format_percent(probability, decimals) for probability in self._probabilities.tolist()
        ]
        if errors.any():
            columns["stderr"] = [
                format_percent(error, 2) if error else "" for error in errors.max(axis=1)
            ]
        return Table(list(columns), list(zip(*columns.values())))

    @property
    def has_grid(self) -> bool:
        return self._partition.seat is not None and has_grid(self._request.game)

    def _compute_grid(self) -> tuple[list[str], Array]:
        """Return the label and the equity in percent of each cell of the 13 x 13 grid."""
        if not self.has_grid:
            raise PokerError("only a breakdown of two-card combos has a grid")
        classes = self.by_class()
        equities = dict(zip(classes, classes._equities_and_errors[0][:, self._partition.seat]))
        percents = np.array([100 * equities.get(name, np.nan) for name in CELL_NAMES])
        labels = [
            f"{name} {percent:.0f}" if name in equities else "."
            for name, percent in zip(CELL_NAMES, percents)
        ]
        return labels, percents

    def grid(self, colour: bool = False) -> str:
        """Return the seat's equity in percent, by class, as a grid of text."""
        return grid_renderer.render_text_grid(*self._compute_grid(), _PERCENT_SCALE, colour)

    def _repr_html_(self) -> str:
        table = super()._repr_html_()
        if not self.has_grid:
            return table
        grid = grid_renderer.render_html_grid(*self._compute_grid(), _PERCENT_SCALE)
        return f"{grid}<details><summary>Table</summary>{table}</details>"

    def _select_curve_sources(self) -> dict[int, Breakdown[S]]:
        """Map each live seat that the plot shows to the breakdown that has its distribution."""
        seat = self._partition.seat
        request = self._request
        if seat is None:
            return dict.fromkeys(range(request.seat_count), self)
        sources = {seat: self}
        opponent = 1 - seat
        if request.seat_count == 2 and request.hands[opponent].range_card_count:
            with suppress(TooManyCombosError):
                sources[opponent] = self._factory.compute_by_combo(request.live_seats[opponent])
        return sources

    def _draw_curve(self, axes: Any, seat: int) -> None:
        """Draw the quantile function of the equity of the live `seat`."""
        equities = self._equities_and_errors[0][:, seat]
        order = np.argsort(equities)
        edges = 100 * np.append(0, self._probabilities[order].cumsum())
        table_seat = self._request.live_seats[seat]
        hand = truncate_text(self._factory.seat_labels[table_seat], 30)
        label = f"seat {table_seat + 1}, {hand}: {equities @ self._probabilities:.1%}"
        label = label.replace("$", r"\$")  # To matplotlib, a $ starts a formula.
        axes.stairs(100 * equities[order], edges, baseline=None, linewidth=2, label=label)

    def _format_title(self, subject: str) -> str:
        request = self._request
        board = format_board(request.game, request.board, " ")
        if boards := self._factory.boards:
            board = f"{board} {boards.name}".strip()
        hands = " v ".join(truncate_text(label, 30) for label in self._factory.seat_labels)
        return f"{subject}\n{hands}" + (f" on {board}" if board else "")

    def _select_plotted_equities(self, table_seat: int | None) -> tuple[str, Array]:
        """Return a title and the equity by key of `table_seat`, by default the breakdown's own."""
        live_seats = self._request.live_seats
        if table_seat is None:
            table_seat = live_seats[self._partition.seat or 0]
        seat = find_live_index(self._request, table_seat)
        equities = self._equities_and_errors[0][:, seat]
        mean_equity = equities @ self._probabilities
        subject = f"Equity of seat {table_seat + 1} by {self._heading}: {mean_equity:.1%} in all"
        return self._format_title(subject), equities

    def _plot_card_map(self, table_seat: int | None) -> Any:
        title, equities = self._select_plotted_equities(table_seat)
        percents = np.full(len(CARD_NAMES), np.nan)
        percents[unpack_masks(self._partition.cells.masks, 1)[:, 0]] = 100 * equities
        labels = [
            format_card_label(card)
            + ("" if np.isnan(percents[card]) else f"\n{percents[card]:.1f}")
            for card in CARD_MAP.ravel().tolist()
        ]
        figure = create_figure(10, 4)
        draw_heat_map(figure.subplots(), percents[CARD_MAP], labels, font_size=11)
        set_title(figure, title)
        return figure

    def _plot_distribution(self) -> Any:
        panel_count = 2 if self.has_grid else 1
        figure = create_figure(7.5 * panel_count)
        panels = figure.subplots(1, panel_count, squeeze=False)[0]
        if self.has_grid:
            grid_renderer.draw_grid(panels[0], self._compute_grid()[1], _PERCENT_SCALE)
            table_seat = self._request.live_seats[self._partition.seat or 0]
            panels[0].set_title(f"Equity of seat {table_seat + 1}, %")
        axes = panels[-1]
        for seat, source in sorted(self._select_curve_sources().items()):
            source._draw_curve(axes, seat)
        axes.set(xlim=_PERCENT_SCALE, ylim=(-1, 101), title="Equity distribution")
        axes.set_xlabel(f"{self._partition.heading}s, the weakest first, % by probability")
        axes.set_ylabel("equity, %")
        axes.grid(alpha=0.3)
        axes.legend(loc="upper left")
        set_title(figure, self._format_title(self._request.game.name))
        return figure

    def plot(self, seat: int | None = None) -> Any:
        """Return a matplotlib Figure: a map of the next cards, or the distribution of equity.

        A map has the equity of `seat`, by default the first. A distribution has any grid beside it.
        """
        boards = self._partition.boards
        if boards and not boards.has_flops:
            return self._plot_card_map(seat)
        return self._plot_distribution()


class _GroupedBreakdown[S: Shares](Breakdown[S]):
    """The breakdown `source`, with the members that have the same one of `labels` merged.

    The keys are in `label_order`, and otherwise in the order of their first members.
    """

    def __init__(
        self,
        source: Breakdown[S],
        heading: str,
        labels: list[Hashable],
        label_order: list[Hashable],
    ) -> None:
        ordered_labels = [label for label in label_order if label in labels]
        names = list(dict.fromkeys(ordered_labels + labels))
        super().__init__(source._partition, source._factory, names)
        self._ungrouped = source
        masks, self._cell_indices = source._members
        self._groups = np.array([self._indices[label] for label in labels])
        self._members = masks, self._groups
        self._heading = heading
        self._normalize_key = self._find_name

    def _find_name(self, key: str) -> Any:
        names = {name: name for name in self._names if isinstance(name, str)}
        if is_class(key) and read_class(key) in names:
            return read_class(key)
        return look_up_name(key, names, "group", key=_normalize_label)

    def _name_members(self) -> list[Any]:
        return [self._names[index] for index in self._groups.tolist()]

    @cached_property
    def _member_probabilities(self) -> Array:
        member_counts = np.bincount(self._cell_indices)
        return (self._ungrouped._probabilities / member_counts).take(self._cell_indices)

    @cached_property
    def _probabilities(self) -> Array:
        return np.bincount(self._groups, self._member_probabilities)

    @cached_property
    def _conditional_probabilities(self) -> Array:
        """Each member's probability, given its group. It is uniform in a group of probability 0."""
        groups = self._groups
        weights = np.where(self._probabilities[groups] > 0, self._member_probabilities, 1)
        probabilities: Array = weights / np.bincount(groups, weights)[groups]
        return probabilities

    @cached_property
    def _members_by_group(self) -> list[Array]:
        order = np.argsort(self._groups, kind="stable")
        return np.split(order, np.bincount(self._groups).cumsum()[:-1])

    def _create_result(self, index: int) -> S:
        members = self._members_by_group[index]
        group = Group(
            name=str(self._names[index]),
            partition=self._partition,
            create_result=self._ungrouped._create_result,
            masks=self._members[0][members],
            cell_indices=self._cell_indices[members],
            probabilities=self._conditional_probabilities[members],
        )
        return self._factory.merge_group(group)

    @cached_property
    def _equities_and_errors(self) -> tuple[Array, Array]:
        equities, errors = map(self._average_by_group, self._ungrouped._equities_and_errors)
        return equities, errors

    def _average_by_group(self, cell_values: Array) -> Array:
        weighted_columns = cell_values[self._cell_indices].T * self._conditional_probabilities
        return np.column_stack([np.bincount(self._groups, column) for column in weighted_columns])

    @property
    def has_grid(self) -> bool:
        return False

    def plot(self, seat: int | None = None) -> Any:
        """Return a matplotlib Figure with a bar for the equity of `seat` in each group."""
        if len(self) > MAX_BARS:
            return self._ungrouped.plot(seat)
        title, equities = self._select_plotted_equities(seat)
        labels = (
            f"{truncate_text(str(name))} ({share:.1%})" for name, share in self.probability.items()
        )
        axis_label = "equity, %; in brackets, the probability of the group"
        return plot_bars({"equity": dict(zip(labels, equities))}, title, axis_label)


class _ClassBreakdown[S: Shares](_GroupedBreakdown[S]):
    """A breakdown by combo, with the combos that differ only by a permutation of suits merged."""

    def __init__(self, combos: Breakdown[S]) -> None:
        name_class = partial(get_class_name, game=combos._request.game)
        orbit_masks = canonicalize_masks(combos._partition.cells.masks).tolist()
        names = {mask: name_class(combo) for mask, combo in dict(zip(orbit_masks, combos)).items()}
        super().__init__(combos, "class", [names[mask] for mask in orbit_masks], [])
        self._normalize_key = name_class

    def by_class(self) -> Breakdown[S]:
        return self

    @property
    def has_grid(self) -> bool:
        return self._ungrouped.has_grid

    def plot(self, seat: int | None = None) -> Any:
        return self._plot_distribution()
