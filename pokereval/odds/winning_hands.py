"""The hand that takes a part of the pot when every seat shows down, and what each hand is worth."""

__lazy_modules__ = ["pokereval.plots"]

from collections.abc import Callable, Iterable
from functools import cached_property
from math import nan
from typing import Any

import numpy as np

from ..cards.combos import Array
from ..deals.request import Request
from ..display import Table, format_percent
from ..equities.methods import read_method
from ..equities.sampled.scores import ScoreSampler
from ..errors import PokerError, format_value, normalize_name, validate_int
from ..execution.runner import Progress, read_runner
from ..execution.seeds import SeedLike, read_seed
from ..games import GameLike, PartKind, WildLike, get_game
from ..plots import create_figure
from .chance import Chance
from .general_counts import Counts, cast_if_integral
from .hand_odds import HandOdds
from .showdown_sampler import (
    DEALS,
    SEATS,
    WINS,
    ShowdownSampler,
    build_showdown_request,
    compute_effective_sample_size,
)

_MAX_PLOT_LABELS = 30
_SHARE_ATTRIBUTES = ("mean_pot_share", "pot_share_stderr")


class _CategoryValues(dict[str, float]):
    """A dictionary by category, which also accepts the other spellings that `HandOdds` does."""

    def __init__(self, values: dict[str, float], find_name: Callable[[Any], str]) -> None:
        super().__init__(values)
        self._find_name = find_name

    def __missing__(self, category: Any) -> float:
        name = self._find_name(category)
        if name not in self:
            raise PokerError(f"no seat in the sample ended with {format_value(category)}")
        return self[name]


class WinningHands(HandOdds):
    """The result of `estimate_winning_hands`. `odds["flush"]` is the chance that a flush wins."""

    def __init__(self, request: Request, part_index: int, sums: Array, seed: int) -> None:
        game = request.game
        sample_size = compute_effective_sample_size(sums)
        if not sample_size:
            raise PokerError("no legal deal occurred in the sample; increase trials")
        part = game.parts[part_index]
        counts = sums[WINS] * (sums[DEALS].sum() / sums[WINS].sum())
        histogram = Counts(cast_if_integral(counts), seed, sample_size)
        super().__init__(game, part, histogram, request.assumed)
        self.players = request.seat_count
        self._sums = sums
        self._unpaid_span = range(self._labels.max_index + 1, self._labels.max_index + 2)
        self.counts = self.counts[: self._unpaid_span.stop]
        causes = {
            "pot scooped": any(other.scoop and other is not part for other in game.parts),
            "too few parts won": game.need,
            "pot carried over": game.follow and game.follow.carry,
        }
        self._unpaid_label = " or ".join(cause for cause, applies in causes.items() if applies)

    @cached_property
    def _spans(self) -> dict[str, range]:
        """The indices of each category that a seat ended with, and last of the unpaid deals."""
        is_seen = self._sums[SEATS] + self._sums[WINS] > 0
        spans = self._get_spans(np.flatnonzero(is_seen[: self._unpaid_span.start]).tolist())
        spans[self._unpaid_label] = self._unpaid_span
        return {name: span for name, span in spans.items() if is_seen[span.start]}

    @cached_property
    def categories(self) -> dict[str, Chance]:
        """The chance that each category takes the part, best first, and then that none does."""
        return {name: self._compute_chance(span) for name, span in self._spans.items()}

    def _is_unpaid_label(self, category: str | float) -> bool:
        label = self._unpaid_label
        return bool(label) and normalize_name(str(category)) == normalize_name(label)

    def __getitem__(self, category: str | float) -> Chance:
        if self._is_unpaid_label(category):
            return self._compute_chance(self._unpaid_span)
        return super().__getitem__(category)

    def at_least(self, category: str | float) -> Chance:
        if self._is_unpaid_label(category):
            return self._compute_chance(range(len(self.counts)))
        return super().at_least(category)

    def _find_name(self, category: str | float) -> str:
        """Return the key of `category` in `categories`, or an empty string if it has none."""
        if self._is_unpaid_label(category):
            return self._unpaid_label
        names = {span: name for name, span in self._spans.items()}
        return names.get(self._find_span(category), "")

    def _map_categories(self, compute: Callable[..., float]) -> dict[str, float]:
        """Apply `compute` to the sums from `SEATS` on, of each category that a seat ended with."""
        values = {
            name: compute(*self._sums[SEATS:, span.start].tolist())
            for name, span in self._spans.items()
            if self._sums[SEATS, span.start]
        }
        return _CategoryValues(values, self._find_name)

    @property
    def mean_pot_share(self) -> dict[str, float]:
        """The expected share of the whole pot, for a seat that ends with each category."""
        return self._map_categories(lambda seats, shares, *_: shares / seats)

    @property
    def pot_share_stderr(self) -> dict[str, float]:
        """The standard error of each `mean_pot_share`."""
        return self._map_categories(_compute_ratio_stderr)

    @property
    def median(self) -> str | None:
        """The median hand that takes the part, in words.

        It is None if no hand ever took the part, or if a split card can reverse the hands' order.
        """
        cumulative_counts = self.counts[1:-1].cumsum()
        if not cumulative_counts[-1] or self._part.kind is PartKind.SPLIT_CARD:
            return None
        index = 1 + int(cumulative_counts.searchsorted(cumulative_counts[-1] / 2))
        describe = self.ranking.describe_strength if self.ranking else self._labels.get_label
        return describe(index)

    def to_columns(self) -> dict[str, Any]:
        """Return the columns. The share is NaN in a category that is no seat's hand."""
        columns = super().to_columns()
        for name in _SHARE_ATTRIBUTES:
            values = getattr(self, name)
            columns[name] = [values.get(category, nan) for category in self.categories]
        return columns

    def as_dict(self) -> dict[str, Any]:
        data = super().as_dict()
        for name in _SHARE_ATTRIBUTES:
            for category, value in getattr(self, name).items():
                data[category][name] = value
        attributes = {
            name: getattr(self, name) for name in ("players", "median", "seed", "assumed")
        }
        return data | attributes | {"part": str(self._part)}

    def _format_title(self) -> str:
        return f"{self._game.name}, {self.players} players"

    def to_table(self) -> Table:
        columns = self.to_columns()
        headers = {
            "probability": "wins the part",
            "stderr": "stderr",
            "or better": "or better",
            "mean_pot_share": "seat's pot share",
            "pot_share_stderr": "stderr",
        }
        rows = [
            [name, *("-" if np.isnan(value) else format_percent(value, 2) for value in values)]
            for name, *values in zip(self.categories, *(columns[key] for key in headers))
        ]
        note = f"median winning hand: {self.median or 'n/a'}\n{self._format_note()}"
        return Table(["hand", *headers.values()], rows, note)

    def _draw_panels(self, figure: Any) -> None:
        """Draw the probabilities and the pot shares side by side, on the matplotlib `figure`."""
        columns = self.to_columns()
        names = columns["category"]
        panels = {
            "takes the part, % of deals": ("probability", "stderr", "tab:blue"),
            "pot share of a seat with it, %": ("mean_pot_share", "pot_share_stderr", "tab:green"),
        }
        for axes, label in zip(figure.subplots(1, 2, sharey=True), panels):
            value_key, error_key, colour = panels[label]
            percentages = np.multiply(columns[value_key], 100)
            errors = np.multiply(columns[error_key], 100)
            axes.barh(names, percentages, xerr=errors, color=colour)
            axes.set(xlabel=label, ylim=(len(names) - 0.5, -0.5), axisbelow=True)
            axes.set_xlim(0, min(axes.get_xlim()[1], 100))
            # The labels are counted from the last row, which may say that no hand wins.
            axes.set_yticks(range(len(names))[:: -1 - len(names) // _MAX_PLOT_LABELS])
            axes.grid(axis="x", alpha=0.3)
        title = f"{self._format_title()}: {self._part}\nmedian winner: {self.median or 'n/a'}"
        figure.suptitle(title, parse_math=False)

    def plot(self) -> Any:
        """Return a matplotlib Figure of each category's chance of winning, and of its pot share."""
        return plot_parts([self])


def _compute_ratio_stderr(
    seats: float, shares: float, seat_squares: float, products: float, share_squares: float
) -> float:
    """Return the standard error of `shares / seats`, from the second moments over the deals."""
    mean = shares / seats
    residual_squares = abs(share_squares - 2 * mean * products + mean**2 * seat_squares)
    deal_count = seats**2 / seat_squares
    # The second term keeps the error above 0 if every seat in the sample had the same share.
    return min(float((residual_squares / seats**2 + deal_count**-2) ** 0.5), 0.5)


def plot_parts(results: list[WinningHands]) -> Any:
    """Return a matplotlib Figure with a row of panels for each of `results`."""
    figure = create_figure()
    figure.set_size_inches(9, 5 * len(results))
    for result, subfigure in zip(results, figure.subfigures(len(results), squeeze=False).flat):
        result._draw_panels(subfigure)
    return figure


def estimate_parts(
    game: GameLike,
    players: int,
    parts: Iterable[int] | None = None,
    wild: WildLike = None,
    stderr: float | None = None,
    trials: int | None = None,
    seed: SeedLike = None,
    threads: int | None = None,
    progress: Progress = None,
) -> list[WinningHands]:
    """Return `estimate_winning_hands` for each of `parts`, by default all, from one sample."""
    method = read_method("monte-carlo", stderr, trials, seed)
    runner = read_runner(threads, None, progress)
    game = get_game(game, wild)
    players = validate_int(players, f"players in {game.name}", 2, game.max_seats)
    part_names = ", ".join(f"{index} is {part}" for index, part in enumerate(game.parts))
    part_indices = [
        validate_int(part, f"part in {game.name} ({part_names})", 0, len(game.parts) - 1)
        for part in parts or range(len(game.parts))
    ]
    request = build_showdown_request(game, players)
    seed = read_seed(method.seed)
    sums = ShowdownSampler(ScoreSampler(request, seed), part_indices, method).run(runner)
    return [WinningHands(request, *arguments, seed) for arguments in zip(part_indices, sums)]


def estimate_winning_hands(
    game: GameLike,
    players: int,
    *,
    part: int = 0,
    wild: WildLike = None,
    stderr: float | None = None,
    trials: int | None = None,
    seed: SeedLike = None,
    threads: int | None = None,
    progress: Progress = None,
) -> WinningHands:
    """Return the chance that each hand takes `part` of the pot, when `players` seats show down.

    The result also has the `mean_pot_share` of a seat that ends with each hand, and the `median`
    winning hand. `stderr` bounds the standard error of each chance. By default it is 0.001, or up
    to 0.01 in a game whose deals are slow. The other arguments are those of `equity`.

    >>> odds = pe.estimate_winning_hands("stud", players=7, seed=1)
    >>> round(odds["two pair"].probability, 1), round(odds.mean_pot_share["two pair"], 1)
    (0.3, 0.2)
    """
    return estimate_parts(game, players, [part], wild, stderr, trials, seed, threads, progress)[0]
