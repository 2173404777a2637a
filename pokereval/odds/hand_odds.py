"""The probability of each final hand."""

__lazy_modules__ = ["pokereval.execution.seeds", "pokereval.odds.nut_lows", "pokereval.plots"]

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..cards import CardsLike
from ..deals.decisions import PlayOptions, list_seats
from ..display import Table, Tabular, format_percent
from ..equities.methods import Method, read_method
from ..errors import PokerError, look_up_name, validate_float, validate_int
from ..execution.runner import Progress, Runner, read_runner
from ..execution.seeds import SeedLike
from ..games import MAX_SEATS, Game, GameLike, Part, PartKind, WildLike, get_game
from ..games.hand_names import find_hand_span, find_min_strength, is_hand_name
from ..games.rankings import RANKINGS
from ..hands.evaluator import describe_scope, needs_part_number
from ..plots import plot_bars
from .chance import Chance
from .general_counts import Counts
from .nut_lows import compute_nut_low_chances
from .query import HandOddsQuery, read_query
from .score_labels import build_score_labels

_LOW_RANKING = "eight-or-better"


class _Computation(NamedTuple):
    """A query and how to compute it, which a result keeps in order to compute its lows."""

    query: HandOddsQuery
    method: Method
    runner: Runner

    def compute_odds(self) -> HandOdds:
        query = self.query
        counts = query.count_outcomes(self.method, self.runner)
        seeded = self._replace(method=self.method._replace(seed=counts.seed))
        return HandOdds(query.state.game, query.part, counts, query.assumed, seeded)


class HandOdds(Tabular):
    """The result of `hand_odds`. `odds["flush"]` is the chance of ending in that category."""

    def __init__(
        self,
        game: Game,
        part: Part,
        histogram: Counts,
        assumptions: Iterable[str],
        computation: _Computation | None = None,
    ) -> None:
        self._game = game
        self._part = part
        self._computation = computation
        self._query = computation.query if computation else None
        self._labels = build_score_labels(game, part)
        counts, seed, self._effective_sample_size = histogram
        self.ranking = self._labels.ranking
        """The ranking of the part, or None if it is decided by points or by single cards."""
        self.counts = counts
        """An array of the outcomes' counts, indexed by strength. `counts[0]` do not qualify."""
        self.total = counts.sum().item()
        self.seed = seed
        """The seed that reproduces a sample, or None for an exact count."""
        self.assumed = "; ".join(assumptions)
        """The assumptions about how the hand is played, as text."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HandOdds):
            return NotImplemented
        is_same_query = self._game == other._game and self._query == other._query
        return is_same_query and np.array_equal(self.counts, other.counts)

    def __hash__(self) -> int:
        return hash(self.total)

    @property
    def exact(self) -> bool:
        return self.seed is None

    @property
    def scope(self) -> str:
        """In a split pot, the part that these odds are for."""
        return describe_scope(self._game, self._part)

    def between(self, least: int, most: int | None = None) -> Chance:
        """Return the chance of a strength from `least` to `most`, inclusive."""
        max_strength = self._labels.max_index
        least = validate_int(least, "least", 0, max_strength)
        most = max_strength if most is None else validate_int(most, "most", 0, max_strength)
        return self._compute_chance(range(least, most + 1))

    def _compute_chance(self, span: range) -> Chance:
        count = self.counts[span.start : span.stop].sum().item()
        if self.exact:
            return Chance(count, self.total)
        probability = min(count / self.total, 1)
        sample_size = self._effective_sample_size
        # The second term keeps the error above 0 for an outcome that was never sampled.
        variance = probability * (1 - probability) / sample_size + sample_size**-2
        return Chance(count, self.total, variance**0.5)

    def _get_spans(self, strengths: list[int]) -> dict[str, range]:
        """Return the strengths of each category, best first, and last the unqualified."""
        return self._labels.get_spans(strengths) | {self._labels.get_label(0): range(1)}

    @cached_property
    def categories(self) -> dict[str, Chance]:
        """The chance of each category that can occur, best first."""
        spans = self._get_spans(np.flatnonzero(self.counts).tolist())
        chances = {name: self._compute_chance(span) for name, span in spans.items()}
        return {name: chance for name, chance in chances.items() if chance.count}

    def _find_span(self, category: str | float) -> range:
        """Return the strengths of `category`, which names a hand or is a number of points."""
        if self.ranking:
            return find_hand_span(self.ranking, category)
        labels = self._labels
        if self._part.kind is PartKind.POINTS and category != labels.get_label(0):
            with suppress(ValueError):
                category = float(str(category).lower().removesuffix("s").removesuffix("point"))
            points = validate_float(category, "a number of points", -300, 300)
            return labels.find_points_span(points)
        return look_up_name(category, self._get_spans(labels.labelled_indices), "category")

    def _is_low_name(self, category: str | float) -> bool:
        """Return whether `category` names no hand of this part, but names a low of the game."""
        if not (self._has_low and self.ranking):
            return False
        low_ranking = RANKINGS[_LOW_RANKING]
        return is_hand_name(low_ranking, category) and not is_hand_name(self.ranking, category)

    def __getitem__(self, category: str | float) -> Chance:
        if isinstance(category, str) and category.endswith("+"):
            raise PokerError("a category takes no +; for that category or better, use at_least")
        if self._is_low_name(category):
            return self._low_odds[category]
        span = self._find_span(category)
        return self.between(span[0], span[-1])

    def at_least(self, category: str | float) -> Chance:
        """Return the chance of `category`, or of a hand such as "pair of jacks", or better."""
        if self._is_low_name(category):
            return self._low_odds.at_least(category)
        if self.ranking:
            return self.between(find_min_strength(self.ranking, category, "category"))
        return self.between(self._find_span(category)[0])

    def _build_low_computation(self) -> _Computation:
        if self._computation is None:
            raise PokerError("the chances of a low need hand_odds; for the winning low, give part=")
        query = self._computation.query.replace_ranking(_LOW_RANKING)
        return self._computation._replace(query=query)

    @cached_property
    def _low_odds(self) -> HandOdds:
        return self._build_low_computation().compute_odds()

    @property
    def low(self) -> Chance:
        """The chance of an eight low or better."""
        return self._low_odds.between(1)

    @property
    def _has_low(self) -> bool:
        """Whether the game has a low of eight or better, whose odds this result can compute."""
        return self._game.has_eight_low and self._query is not None

    @property
    def _supports_nut_low(self) -> bool:
        game = self._game
        is_omaha = [(use.hole_count, len(use.positions)) for use in game.uses] == [(2, game.board)]
        is_one_hand = self._query is not None and self._query.request is None
        return is_omaha and is_one_hand and not game.wild

    @cached_property
    def _nut_low_chances(self) -> tuple[Chance, Chance]:
        if not self._supports_nut_low:
            raise PokerError(
                "the nut low is counted for the cards of one hand, in Omaha without wild cards"
            )
        query, _, runner = self._build_low_computation()
        return compute_nut_low_chances(query.state, query.street, runner)

    @property
    def nut_low(self) -> Chance:
        """In Omaha, the chance of a low that no two unseen cards beat."""
        return self._nut_low_chances[0]

    @property
    def low_possible(self) -> Chance:
        """In Omaha, the chance that the board shows three different low ranks."""
        return self._nut_low_chances[1]

    def _compute_low_chances(self) -> dict[str, Chance]:
        """Return the chances that are reported beside the categories in a hi-lo game."""
        if not self._has_low:
            return {}
        chances = {"low": self.low}
        if self._supports_nut_low and self.exact:
            chances["nut low"] = self.nut_low
        return chances

    def as_dict(self) -> dict[str, Any]:
        chances = self.categories | self._compute_low_chances()
        data: dict[str, Any] = {name: chance.as_dict() for name, chance in chances.items()}
        if self.scope and needs_part_number(self._game, self._part):
            data["part"] = self.scope
        return data

    def to_columns(self) -> dict[str, Any]:
        chances = self.categories.values()
        counts = np.array([chance.count for chance in chances])
        columns = {
            "category": list(self.categories),
            "count": counts,
            "probability": counts / self.total,
            "or better": counts.cumsum() / self.total,
        }
        if not self.exact:
            columns["stderr"] = [chance.stderr for chance in chances]
        return columns

    def _format_title(self) -> str:
        query = self._query
        if query is None or self._game.open_hand:
            return self._game.name
        return f"{self._game.name}, by {query.state.format_street(query.street)}"

    def _format_note(self) -> str:
        unit = "outcomes" if self.exact else f"deals sampled with seed {self.seed}"
        notes = [f"{self._format_title()}: {self.total:,.0f} {unit}", self.scope]
        notes += [f"{name} {chance}" for name, chance in self._compute_low_chances().items()]
        if self.assumed:
            notes.append(f"assuming: {self.assumed}")
        return "; ".join(filter(None, notes))

    def to_table(self) -> Table:
        headers = ["hand", "count", "chance", "odds against", "or better"]
        if not self.exact:
            headers.append("stderr")
        decimals = 4 if self.exact else 2
        rows = []
        cumulative_count = 0.0
        for name, chance in self.categories.items():
            cumulative_count += chance.count
            row = [
                name,
                f"{round(chance.count):,}",
                format_percent(chance.probability, decimals),
                chance.odds,
                format_percent(cumulative_count / self.total, decimals),
                format_percent(chance.stderr, 3),
            ]
            rows.append(row[: len(headers)])
        return Table(headers, rows, self._format_note())

    def plot(self) -> Any:
        """Return a matplotlib Figure of the chance of each category."""
        groups = {"hands": self.categories, "lows": self._compute_low_chances()}
        probabilities = {
            group: {name: chance.probability for name, chance in chances.items()}
            for group, chances in groups.items()
        }
        title = self._format_note()
        if self._query and self._query.request is None:
            title = f"{self._query.state.format_cards()}\n{title}"
        return plot_bars(probabilities, title, "chance, %")


def hand_odds(
    cards: Any = "",
    board: CardsLike = "",
    dead: CardsLike = "",
    game: GameLike = "holdem",
    *,
    street: str | int | None = None,
    part: int | None = None,
    ranking: str | None = None,
    wild: WildLike = None,
    draws: int | None = None,
    target: str | int | None = None,
    against: Any = None,
    opponents: int | None = None,
    assume: str | None = None,
    rows: int | Iterable[int] | None = None,
    upcards: CardsLike = None,
    wild_rank: str | int | None = None,
    method: str = "auto",
    stderr: float | None = None,
    trials: int | None = None,
    seed: SeedLike = None,
    threads: int | None = None,
    progress: Progress = None,
) -> HandOdds:
    """Return the chance of each final hand for `cards`, which are known cards or a range.

    `street` is a name ("turn", "sixth") or a number of cards, and by default the last. `part` is
    the index of a part of the pot. The result is exact if that takes about three seconds or less,
    and otherwise sampled. `against` and `opponents` give the other seats, where the wild cards
    depend on them. The other arguments are those of `equity`.

    >>> pe.hand_odds("AhKh", "2h7h9c")["flush"]
    Chance(count=378, total=1081)
    """
    parsed_method = read_method(method, stderr, trials, seed)
    runner = read_runner(threads, None, progress)
    seats = [] if against is None else list_seats(against)
    seats += ["random"] * validate_int(opponents or 0, "opponents", 0, MAX_SEATS)
    options = PlayOptions(draws, target, assume, rows, upcards, wild_rank)
    game = get_game(game, wild)
    query = read_query(game, cards, board, dead, street, ranking, part, seats, options)
    return _Computation(query, parsed_method, runner).compute_odds()
