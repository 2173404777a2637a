"""`AllIns`, the result of `read_all_ins`: its rows, its totals and its graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from math import fsum
from pathlib import Path
from typing import Any, NamedTuple

from ..display import Table, Tabular, truncate_text
from ..errors import PokerError, format_count, format_value, look_up_name

_MAX_TABLE_PLAYERS = 10
"""The limit for each currency."""


class AllInResult(NamedTuple):
    """One live player of one all-in. `won` and `expected` include its stake, and are after fees."""

    hand: str
    time: datetime
    tournament: str
    game: str
    currency: str
    big_blind: float
    player: str
    street: str
    cards: str
    board: str
    stake: float
    won: float
    expected: float


class PlayerTotal(NamedTuple):
    """The sums of one player's results in one currency."""

    player: str
    currency: str
    all_ins: int
    stake: float
    won: float
    expected: float
    ev_difference: float


class SkippedHand(NamedTuple):
    hand: str
    """The hand's number, which is empty if its first line could not be read."""
    reason: str
    file: Path


def _sum_results(results: list[AllInResult]) -> PlayerTotal:
    stake = round(fsum([result.stake for result in results]), 2)
    won = round(fsum([result.won for result in results]), 2)
    expected = fsum([result.expected for result in results])
    player = results[0].player
    return PlayerTotal(
        player, results[0].currency, len(results), stake, won, expected, won - expected
    )


def _format_name(player: str) -> str:
    """Return `player` without the control characters that a terminal would act on."""
    return truncate_text(player if player.isprintable() else repr(player))


class _DifferenceByPlayer(Mapping[str, float]):
    """A mapping that raises `PokerError` instead of adding amounts in different currencies."""

    def __init__(self, totals: list[PlayerTotal]) -> None:
        self._differences = defaultdict[str, dict[str, float]](dict)
        for total in totals:
            self._differences[total.player][total.currency] = total.ev_difference

    def __contains__(self, player: object) -> bool:
        return player in self._differences

    def __getitem__(self, player: str) -> float:
        if player not in self._differences:
            raise KeyError(player)
        currency, *other_currencies = differences = self._differences[player]
        if other_currencies:
            raise PokerError(
                f"{format_value(player)} has all-ins in {' and '.join(differences)}, which cannot "
                f'be added; select one, as in by_currency["{currency}"].ev_difference'
            )
        return differences[currency]

    def __iter__(self) -> Iterator[str]:
        return iter(self._differences)

    def __len__(self) -> int:
        return len(self._differences)

    def __repr__(self) -> str:
        return repr(
            {
                player: differences if len(differences) > 1 else self[player]
                for player, differences in self._differences.items()
            }
        )


@dataclass(repr=False)
class AllIns(Tabular):
    """The all-ins of some hand histories, and what could not be counted."""

    results: list[AllInResult]
    """A row for each live player of each all-in, in order of time."""
    skipped_hands: list[SkippedHand]
    skipped_files: list[Path]
    """The files that are not histories."""
    read_count: int
    """The number of hands that were read, including copies and those with no all-in."""
    copy_count: int
    """The number of copies of all-ins, which were not counted again."""

    @cached_property
    def _results_by_player(self) -> dict[str, dict[str, list[AllInResult]]]:
        """The results by player, and then by currency."""
        groups: dict[str, dict[str, list[AllInResult]]] = {}
        for result in self.results:
            groups.setdefault(result.player, {}).setdefault(result.currency, []).append(result)
        return groups

    @cached_property
    def totals(self) -> list[PlayerTotal]:
        """A row for each player and currency, with the most all-ins first."""
        totals = [
            _sum_results(results)
            for results_by_currency in self._results_by_player.values()
            for results in results_by_currency.values()
        ]
        return sorted(totals, key=lambda total: (total.currency, -total.all_ins, total.player))

    @cached_property
    def ev_difference(self) -> Mapping[str, float]:
        """Each player's winnings less its expected winnings. Good luck is positive."""
        return _DifferenceByPlayer(self.totals)

    @cached_property
    def by_currency(self) -> dict[str, AllIns]:
        """A report for each currency, such as "$", or "chips" in tournaments."""
        groups = defaultdict(list)
        for result in self.results:
            groups[result.currency].append(result)
        return {currency: replace(self, results=groups[currency]) for currency in sorted(groups)}

    def _find_results(self, player: str) -> dict[str, list[AllInResult]]:
        # Names that differ only in case may be different players, so the key is the exact name.
        hint = "no all-in has that name"
        return look_up_name(player, self._results_by_player, "player", key=str, hint=hint)

    def select_player(self, player: str) -> AllIns:
        """Return the report that has only the rows of `player`."""
        self._find_results(player)
        return replace(self, results=[row for row in self.results if row.player == player])

    def to_columns(self) -> dict[str, Any]:
        return {
            name: [result[index] for result in self.results]
            for index, name in enumerate(AllInResult._fields)
        }

    def as_dict(self) -> dict[str, Any]:
        """Return the report as data that `json` can serialize."""
        return {
            "totals": [total._asdict() for total in self.totals],
            "results": [row._asdict() | {"time": str(row.time)} for row in self.results],
            "skipped_hands": [
                hand._asdict() | {"file": str(hand.file)} for hand in self.skipped_hands
            ],
            "skipped_files": list(map(str, self.skipped_files)),
            "read_count": self.read_count,
            "copy_count": self.copy_count,
        }

    def to_table(self) -> Table:
        rows = []
        for report in self.by_currency.values():
            for player, currency, count, *amounts, difference in report.totals[:_MAX_TABLE_PLAYERS]:
                amount_cells = [f"{amount:z,.2f}" for amount in amounts]
                name = _format_name(player)
                rows.append([name, currency, f"{count:,}", *amount_cells, f"{difference:+z,.2f}"])
        all_in_count = len({(result.hand, result.time) for result in self.results})
        notes = [
            f"{format_count(all_in_count, 'all-in')} in {format_count(self.read_count, 'hand')}",
            f"{format_count(len(self.skipped_hands), 'hand')} skipped",
        ]
        if self.copy_count:
            notes.append(f"{format_count(self.copy_count, 'repeated all-in')} ignored")
        if self.skipped_files:
            notes.append(f"{format_count(len(self.skipped_files), 'file')} skipped")
        if len(rows) < len(self.totals):
            notes.append(f"{format_count(len(self.totals) - len(rows), 'total')} not shown")
        headers = ["player", "currency", "all-ins", "stake", "won", "expected", "difference"]
        return Table(headers, rows, "; ".join(notes), text_column_count=2)

    def plot(self, player: str) -> Any:
        """Return a matplotlib Figure of the running profit of `player`, and of its expectation.

        It has a panel for each currency.
        """
        from ..plots import create_figure

        results_by_currency = sorted(self._find_results(player).items())
        figure = create_figure()
        figure.set_size_inches(9, 1 + 3.5 * len(results_by_currency))
        panels = figure.subplots(len(results_by_currency), squeeze=False)[:, 0]
        for axes, (currency, results) in zip(panels, results_by_currency):
            profits = {
                "net won": [result.won - result.stake for result in results],
                "net expected": [result.expected - result.stake for result in results],
            }
            for (label, amounts), colour in zip(profits.items(), ("tab:green", "tab:orange")):
                totals = list(accumulate(amounts, initial=0))
                axes.plot(totals, color=colour, label=f"{label}: {totals[-1]:+z,.2f}")
            axes.axhline(0, color="grey", linewidth=0.8)
            axes.set(xlabel="all-ins", xlim=(0, len(results)))
            axes.set_ylabel(currency, parse_math=False)
            axes.yaxis.set_major_formatter("{x:z,.10g}")
            axes.locator_params("x", integer=True)
            axes.grid(alpha=0.3)
            axes.legend()
        figure.suptitle(f"All-ins of {_format_name(player)}", parse_math=False)
        return figure
