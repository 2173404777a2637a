"""`keeps`, which ranks every choice of cards to keep by its equity."""

__lazy_modules__ = ["pokereval.equities.sampled.policies", "pokereval.plots"]

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise
from math import hypot, inf
from typing import Any, NamedTuple

import numpy as np

from ..cards import UNKNOWN_BYTE, CardsLike, format_cards, parse_cards
from ..cards.combos import Array
from ..deals.choosing_seats import validate_discard_timing
from ..deals.decisions import PlayOptions, list_seats, read_per_seat, read_request
from ..deals.range_sampler import HandSource
from ..deals.request import Request, read_dead
from ..deals.seats import Hand
from ..display import Table, Tabular, format_percent, truncate_text
from ..equities.methods import (
    Method,
    create_sampler,
    read_method,
    relax_stderr,
    select_exact_job,
    should_use_exact,
    solve_request,
)
from ..equities.result import Equity
from ..equities.sampled.common_random_numbers import (
    CommonRandomNumbersSampler,
    compute_paired_stderr,
)
from ..equities.sampled.policies import share_policy
from ..errors import PokerError
from ..execution.executors import OptionalExecutor
from ..execution.runner import MAX_SECONDS, Progress, Runner, read_runner
from ..execution.seeds import SeedLike, read_seed
from ..games import Game, GameLike, WildLike, get_game
from ..plots import plot_bars
from .choices import Choice, list_choices

_SCREENING_STDERR = 0.0025
_FINALIST_STDERR = 0.001
_MAX_FINALISTS = 4
_MAX_PLOTTED_CHOICES = 16
_ALL_EXACT_SECONDS = 0.03
"""By default, every choice is solved exactly if together they should take no longer than this."""
_MIN_Z_SCORE = 3
"""The number of standard errors beyond which a difference is significant."""
_ROUNDING_TOLERANCE = 1e-12
_NO_GROUPS = np.zeros(0)


class _SolvedChoice(NamedTuple):
    choice: Choice
    result: Equity
    group_equities: Array = _NO_GROUPS
    """With common random numbers, its equity in each group, which is one random stream's deals."""


def _normalize_key(key: object) -> object:
    """Return a value that is equal for every spelling of one choice of a row or of cards."""
    if not isinstance(key, str) or key.lower().startswith("row"):
        return "".join(str(key).lower().removeprefix("row").split())
    return sorted(sorted(parse_cards(hand)) for hand in key.replace("/", "|").split("|"))


class Keeps(Tabular, Mapping[str, Equity]):
    """A mapping from the cards kept to their result, best first. The choosing player is seat 0."""

    def __init__(self, solved_choices: Iterable[_SolvedChoice]) -> None:
        best_first = sorted(solved_choices, key=lambda solved: -round(solved.result.equity[0], 12))
        self._solved_by_name = {solved.choice.name: solved for solved in best_first}

    def _find_choice(self, key: object) -> _SolvedChoice:
        if isinstance(key, str) and key in self._solved_by_name:
            return self._solved_by_name[key]
        with suppress(PokerError):
            for name, solved in self._solved_by_name.items():
                if _normalize_key(name) == _normalize_key(key):
                    return solved
        raise KeyError(key)

    def __getitem__(self, key: object) -> Equity:
        return self._find_choice(key).result

    def __iter__(self) -> Iterator[str]:
        return iter(self._solved_by_name)

    def __len__(self) -> int:
        return len(self._solved_by_name)

    @property
    def best(self) -> str:
        """The choice with the highest equity."""
        return next(iter(self))

    def difference(self, one: str, other: str) -> tuple[float, float]:
        """Return the equity of `one` minus that of `other`, and the standard error of that."""
        _, first, first_groups = self._find_choice(one)
        _, second, second_groups = self._find_choice(other)
        difference = first.equity[0] - second.equity[0]
        if min(len(first_groups), len(second_groups)) < 2:
            return difference, hypot(first.stderr[0], second.stderr[0])
        if first is second:
            return difference, 0.0
        # An outcome that separates them but did not occur in n deals may have probability 1 / n.
        min_stderr = 1 / min(first.deals, second.deals)
        return difference, hypot(compute_paired_stderr(first_groups, second_groups), min_stderr)

    def _are_close(self, better: str, worse: str) -> bool:
        difference, stderr = self.difference(better, worse)
        return difference <= _MIN_Z_SCORE * stderr + _ROUNDING_TOLERANCE

    @cached_property
    def close(self) -> tuple[str, ...]:
        """The other choices whose equity is within three standard errors of the best."""
        best, *others = self
        return tuple(name for name in others if self._are_close(best, name))

    def to_columns(self) -> dict[str, Any]:
        choices, results, _ = zip(*self._solved_by_name.values())
        differences, stderrs = zip(*(self.difference(self.best, name) for name in self))
        return {
            "keep": list(self),
            "let go": [format_cards(choice.discards) for choice in choices],
            "equity": [result.equity[0] for result in results],
            "stderr": [result.stderr[0] for result in results],
            "behind": list(differences),
            "behind stderr": list(stderrs),
            "close to the one above": [False, *(self._are_close(*pair) for pair in pairwise(self))],
        }

    def as_dict(self) -> dict[str, Any]:
        results = {name: result.as_dict() for name, result in self.items()}
        return {"best": self.best, "close": self.close, "keeps": results}

    def to_table(self) -> Table:
        best = self[self.best]
        opponents = ", ".join(map(truncate_text, best.hands[1:]))
        seeds = [result.seed for result in self.values() if not result.exact]
        notes = [
            f"{best.as_dict()['game']}, against {opponents}",
            f"sampled with seed {seeds[0]}" if seeds else "exact",
        ]
        columns = self.to_columns()
        cells = {"keep": [name or "nothing" for name in self]}
        if any(columns["let go"]):
            cells["let go"] = columns["let go"]
        text_column_count = len(cells)
        cells["equity"] = [format_percent(equity, 2) for equity in columns["equity"]]
        if any(stderrs := columns["stderr"]):
            cells["stderr"] = [format_percent(stderr, 2) if stderr else "" for stderr in stderrs]
        if any(close_flags := columns["close to the one above"]):
            cells[""] = ["=" if is_close else "" for is_close in close_flags]
            notes.append("= marks a choice within sampling error of the one above")
        if best.assumed:
            notes.append(f"the best choice assumes: {best.assumed}")
        return Table(list(cells), list(zip(*cells.values())), "; ".join(notes), text_column_count)

    def plot(self) -> Any:
        """Return a matplotlib Figure of the equity of the best choices."""
        equities = {
            name or "nothing": self[name].equity[0] for name in islice(self, _MAX_PLOTTED_CHOICES)
        }
        title = f"What to keep against {', '.join(map(truncate_text, self[self.best].hands[1:]))}"
        return plot_bars({"equity": equities}, title, "equity, %")


def _build_requests(
    game: Game,
    choices: list[Choice],
    opponents: list[Any],
    board: CardsLike,
    dead: CardsLike,
    options: PlayOptions,
) -> list[Request]:
    """Return a request for each of `choices`, in which it is seat 0 and its discards are dead."""
    dead_cards = read_dead(dead)
    opponent_rows = []
    if game.choose_group:
        if options.rows is None:
            raise PokerError("give the row that each opponent chose, such as rows=[1]")
        opponent_rows = read_per_seat(options.rows, "rows", len(opponents))
    requests: list[Request] = []
    for choice in choices:
        if choice.row:
            options = options._replace(rows=[choice.row, *opponent_rows])
        seats = [choice.seat, *opponents]
        request = read_request(game, seats, board, dead_cards + choice.discards, None, options)
        if requests:  # The first request's opponents have the names that the caller wrote.
            hands = request.hands[: game.entries] + requests[0].hands[game.entries :]
            request = request._replace(hands=hands)
        elif game.down is None and game.entries == 1:  # Later requests reuse the parsed ranges.
            opponents = [
                hand.range if hand.range_card_count else opponent
                for hand, opponent in zip(request.hands[1:], opponents)
            ]
        requests.append(request)
    return requests


def _reject_choosing_opponents(request: Request) -> None:
    """Raise `PokerError` if an opponent has a choice, which rules out `method="exact"`."""
    for seat_number, hand in enumerate(request.hands[:: request.game.entries], 1):
        if hand.has_choice:
            raise PokerError(
                f"seat {seat_number} ({hand.label}) chooses its cards too, which keeps can only "
                'sample; leave out method="exact", or give the cards that it keeps'
            )


def _rank_choices(
    choices: list[Choice], requests: list[Request], method: Method, runner: Runner
) -> Keeps:
    """Solve the request of each choice, and return the results best first.

    Sampled choices reuse the random numbers of the last one, which must draw the most cards.
    By default, the selection has two stages: a small sample of every choice, and then a larger one
    of those that may be the best.
    """
    is_sampled = method.name == "monte-carlo"
    exact_jobs, exact_seconds = zip(
        *((None, inf) if is_sampled else select_exact_job(request) for request in requests)
    )
    reference_sampler = create_sampler(requests[-1], method)

    def solve_choice(index: int, method: Method, runner: Runner) -> _SolvedChoice:
        request = requests[index]
        job = exact_jobs[index]
        if (
            method.name == "exact"
            or (job and should_use_exact(job, exact_seconds[index], method))
            or reference_sampler.range_sampler.source is HandSource.SMC
        ):
            accumulator, seed = solve_request(request, method, runner)
            return _SolvedChoice(choices[index], Equity(request, accumulator, seed, method))
        config = reference_sampler.config._replace(stderr=method.stderr)
        sampler = CommonRandomNumbersSampler(
            request, reference_sampler.sink, config, reference_sampler
        )
        accumulator, group_equities = sampler.run(runner)
        result = Equity(request, accumulator, config.seed, method)
        return _SolvedChoice(choices[index], result, np.concatenate(group_equities))

    def solve_choices(
        indices: Sequence[int], method: Method, runner: Runner
    ) -> dict[int, _SolvedChoice]:
        solved = {}
        with runner.report_progress("choices") as report:
            for done_count, index in enumerate(indices):
                subrunner = runner.create_subrunner(report, done_count, len(indices))
                solved[index] = solve_choice(index, method, subrunner)
        return solved

    if method.name == "exact" and sum(exact_seconds) > MAX_SECONDS:
        if max(exact_seconds) > MAX_SECONDS:  # This call raises a more specific error.
            solve_choice(exact_seconds.index(max(exact_seconds)), method, runner)
        raise PokerError(
            'method="exact" for every choice would take over an hour; give a small stderr instead'
        )
    all_indices = range(len(choices))
    is_default = method.stderr is None and method.trials is None
    if is_default and sum(exact_seconds) <= _ALL_EXACT_SECONDS:
        method = method._replace(name="exact")
    if method.name == "exact" or not is_default:
        return Keeps(solve_choices(all_indices, method, runner).values())
    screening_stderr = relax_stderr(requests[0], _SCREENING_STDERR, len(choices))
    solved = solve_choices(all_indices, method._replace(stderr=screening_stderr), runner)
    screening = Keeps(solved.values())
    names = [choice.name for choice in choices]
    finalists = (screening.best, *screening.close)[:_MAX_FINALISTS]
    solved |= solve_choices(
        [names.index(name) for name in finalists if not screening[name].exact],
        method._replace(stderr=relax_stderr(requests[0], _FINALIST_STDERR, _MAX_FINALISTS)),
        runner._replace(progress=False),
    )
    return Keeps(solved.values())


def keeps(
    cards: CardsLike,
    against: Any,
    game: GameLike = "five-card-draw",
    *,
    board: CardsLike = "",
    dead: CardsLike = "",
    wild: WildLike = None,
    draws: int | None = None,
    target: str | int | Iterable[str | int] | None = None,
    assume: str | None = None,
    rows: int | Iterable[int] | None = None,
    method: str = "auto",
    stderr: float | None = None,
    trials: int | None = None,
    seed: SeedLike = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Keeps:
    """Return every legal choice from `cards`, ranked by equity. The discards are dead cards.

    `against` has the other seats, as in `equity`, and `rows` has their rows. Sampled choices share
    their deals. By default the best have a standard error of 0.001, and the others of 0.0025.

    >>> pe.keeps("9s7h5d3c2c", against=["@pat8"], game="deuce-to-seven", seed=1).best
    '7h5d3c2c'
    """
    game = get_game(game, wild)
    runner = read_runner(threads, executor, progress)
    parsed_method = read_method(method, stderr, trials, read_seed(seed))
    opponents = list_seats(against)
    if not opponents:
        raise PokerError("against= needs at least one seat, such as QQ or ????")
    choices = list_choices(game, cards)
    options = PlayOptions(draws, target, assume, rows)
    requests = _build_requests(game, choices, opponents, board, dead, options)
    dealt_cards = requests[0].hands[0].cards.replace(UNKNOWN_BYTE, b"") + choices[0].discards
    dealt_hand = Hand(dealt_cards, has_choice=bool(game.has_discards))
    hint = "leave out the later cards, which the player could not see"
    validate_discard_timing(requests[0], dealt_hand, "seat 1", hint)
    if parsed_method.name == "exact":
        _reject_choosing_opponents(requests[0])
    if any(request.has_choices for request in requests):
        requests = share_policy(requests, dealt_hand)
    return _rank_choices(choices, requests, parsed_method, runner)
