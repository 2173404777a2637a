"""The public function `equity`, which validates a request and solves it."""

__lazy_modules__ = ["pokereval.cards.flops", "pokereval.execution.seeds", "pokereval.pots.table"]

from collections.abc import Iterable
from typing import Any

from ..cards import CardsLike, read_cards
from ..cards.flops import parse_flop_pattern
from ..containers import validate_alignment
from ..deals.decisions import NO_PLAY_OPTIONS, PlayOptions, read_request
from ..execution.executors import OptionalExecutor
from ..execution.runner import Progress, read_runner
from ..execution.seeds import SeedLike
from ..games import GameLike, WildLike, get_game
from ..pots.table import TableOptions, read_table
from .methods import attach_choices, read_method, solve_request
from .result import Equity, solve_flop_pattern


def equity(
    hands: Iterable[Any],
    board: CardsLike = "",
    dead: CardsLike = "",
    game: GameLike = "holdem",
    *,
    opponents: int | None = None,
    stakes: Iterable[Any] | None = None,
    dead_money: Any = None,
    starting_stacks: Iterable[Any] | None = None,
    prizes: Iterable[Any] | None = None,
    bounties: Any = None,
    runs: int | Iterable[CardsLike] | None = None,
    declare: Iterable[str | None] | None = None,
    both: str = "remove",
    wild: WildLike = None,
    draws: int | None = None,
    target: str | int | Iterable[str | int] | None = None,
    assume: str | None = None,
    rows: Iterable[int] | None = None,
    upcards: CardsLike = None,
    wild_rank: str | int | None = None,
    method: str = "auto",
    stderr: float | None = None,
    trials: int | None = None,
    seed: SeedLike = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    device: str = "cpu",
    progress: Progress = None,
) -> Equity:
    """Return each seat's expected share of the pot, when all seats reach showdown.

    A seat is cards, with ?? for an unseen one; or a range; or "random". `opponents` adds random
    seats. `method="auto"` is exact if that is estimated to take under a quarter of a second; given
    `stderr` or `trials`, it is exact if that is faster than such a sample. A `seed` gives the same
    result with any `threads` or `executor`. `device="cuda"` samples on a GPU. A long job shows a
    progress bar on a terminal; `progress` is True or False to force that, or a function that is
    called with the fraction done.

    `board` may be a pattern such as K72r or Axx, for the mean over the flops that fit it.

    `stakes` has each seat's chips in the pot, and adds `payouts` and `outcomes` to the result; a
    folded seat is then None. `dead_money`, `declare` and `both` are as in `showdown`.
    `starting_stacks` and `prizes` add every player's `prize_equity`, with any `bounties`.

    `runs` deals the rest of the board several times, each for an equal part of the pot. It is a
    number, or the cards so far of each run. `win` is then the probability of winning every run.

    `draws`, `target`, `assume`, `rows`, `upcards` and `wild_rank` specify the players' decisions
    and the order of the deal, in the games that need them.

    >>> round(pe.equity(["AhKh", "QQ+,AKs"], board="2h7h9c").equity[0], 4)
    0.5108
    """
    method_options = read_method(method, stderr, trials, seed, device)
    runner = read_runner(threads, executor, progress)
    # Fast paths: `PlayOptions` and `read_table` are used only if an argument needs them.
    has_no_decisions = draws is None and target is None and assume is None and rows is None
    if has_no_decisions and upcards is None and wild_rank is None:
        options = NO_PLAY_OPTIONS
    else:
        validate_alignment(hands=hands, target=target, rows=rows)
        options = PlayOptions(draws, target, assume, rows, upcards, wild_rank)
    game = get_game(game, wild)
    pattern = None
    if (
        isinstance(board, str)
        and read_cards(board) is None
        and (pattern := parse_flop_pattern(board))
    ):
        board = ""
    has_no_money = stakes is None and dead_money is None and starting_stacks is None
    has_no_prizes = prizes is None and bounties is None
    has_no_declarations = declare is None and isinstance(both, str) and both == "remove"
    if has_no_money and has_no_prizes and runs is None and has_no_declarations:
        request = read_request(game, hands, board, dead, opponents, options)
    else:
        table = TableOptions(
            stakes, dead_money, declare, both, runs, starting_stacks, prizes, bounties
        )
        request = read_table(game, hands, board, dead, opponents, options, table)
    if request.has_choices:  # The result keeps the policy, so that its breakdowns play the same.
        request = attach_choices(request)
    if pattern:
        return solve_flop_pattern(request, pattern, method_options, runner)
    accumulator, seed = solve_request(request, method_options, runner)
    return Equity(request, accumulator, seed, method_options)
