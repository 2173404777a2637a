"""Reading of a request with stakes, declarations or runs, in which seats may have folded."""

__lazy_modules__ = ["pokereval.pots.runs", "pokereval.pots.tournament"]

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..cards import CardsLike
from ..containers import is_collection, read_list, validate_alignment
from ..deals.decisions import PlayOptions, build_request, list_entries, read_per_seat
from ..deals.request import Request
from ..deals.seats import is_fold
from ..errors import PokerError, is_blank
from ..games import Game
from .chips import build_stakes, read_amount, read_contributions, validate_dead_money_has_stakes
from .declare import read_declarations
from .runs import attach_runs, read_partial_runs
from .tournament import attach_tournament, list_all_in_stakes, read_starting_stacks


class TableOptions(NamedTuple):
    """The unvalidated arguments of `equity` that determine how the pot is divided and valued."""

    stakes: Any
    dead_money: Any
    declare: Any
    both: Any
    runs: Any
    starting_stacks: Any
    prizes: Any
    bounties: Any


def list_live_seats(entries: list[Any]) -> list[int]:
    """Return the index of each entry that has not folded."""
    # Text is never a fold, and testing its type is faster than the call.
    return [seat for seat, entry in enumerate(entries) if type(entry) is str or not is_fold(entry)]


def read_table(
    game: Game,
    hands: Any,
    board: CardsLike,
    dead: CardsLike,
    opponents: int | None,
    options: PlayOptions,
    table: TableOptions,
) -> Request:
    """Return the request for these arguments of `equity`. It has only the live seats' hands."""
    stakes, dead_money, declare, both, runs, starting_stacks, prizes, bounties = table
    validate_alignment(
        hands=hands,
        stakes=stakes,
        dead_money=dead_money,
        declare=declare,
        starting_stacks=starting_stacks,
        bounties=bounties,
    )
    entries = list_entries(game, hands, opponents)
    seat_count = len(entries)
    if game.draws and any(is_fold(entry) and not is_blank(entry) for entry in entries):
        raise PokerError(
            f"a seat of -1 in {game.name} could have folded or be drawing a whole hand; give None "
            'for a fold, or "" for a draw'
        )
    stacks = None
    if not (starting_stacks is None and prizes is None and bounties is None):
        stacks = read_starting_stacks(starting_stacks, prizes, seat_count)
        if stakes is None:
            if isinstance(dead_money, Iterator):  # It is read again with the stakes.
                dead_money = read_list(dead_money, "dead_money", seat_count)
            stakes = list_all_in_stakes(stacks, dead_money, list_live_seats(entries), seat_count)
    validate_dead_money_has_stakes(stakes, dead_money)
    live_seats = list(range(seat_count)) if stakes is None else list_live_seats(entries)
    if len(live_seats) < 2:
        hint = "" if stacks is None else "; for a pot that nobody contests, use icm"
        raise PokerError(f"equity needs two seats or more that have not folded{hint}")
    for name, values in ("rows", options.rows), ("target", options.target):
        if values is not None and is_collection(values):
            values = read_per_seat(values, name, seat_count)
            live_values: Any = [values[seat] for seat in live_seats]
            options = options._replace(**{name: live_values})
    if runs is not None:
        board, run_boards = read_partial_runs(game, board, runs)
    request = build_request(
        game,
        [entries[seat] for seat in live_seats],
        board,
        dead,
        options,
        seat_numbers=[seat + 1 for seat in live_seats],
        has_folds=len(live_seats) < seat_count,
    )
    if runs is not None:
        request = attach_runs(request, run_boards)
    if stakes is not None:
        amounts = read_contributions(stakes, dead_money, live_seats, seat_count, read_amount)
        pots = build_stakes(amounts, live_seats, seat_count)
        if stacks is not None:
            pots = attach_tournament(pots, amounts, stacks, prizes, bounties)
        request = request._replace(stakes=pots)
    if declare is not None:
        request = request.add_assumptions("each seat declares as stated, whatever comes")
    elif isinstance(both, str) and both == "remove":
        return request
    declarations = read_declarations(game, declare, both, live_seats, seat_count)
    return request._replace(declarations=declarations)
