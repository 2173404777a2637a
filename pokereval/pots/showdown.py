"""Who wins a finished deal, and what each seat is paid."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import lcm, prod
from operator import add
from typing import Any, NamedTuple

from ..cards import CardsLike
from ..containers import read_list, validate_alignment
from ..deals.decisions import apply_rows
from ..deals.request import read_deal
from ..deals.upcards import apply_upcards
from ..display import Table, Tabular, format_percent
from ..errors import PokerError
from ..games import MAX_PARTS, MAX_RUNS, MAX_SEATS, GameLike, WildLike, get_game
from ..hands.best_hand import BestHand
from .chips import (
    Money,
    build_side_pots,
    read_chip_counts,
    use_exact_decimals,
    validate_dead_money_has_stakes,
)
from .declare import get_player_mask, read_declarations
from .payouts import PotDivider
from .runs import read_complete_runs
from .showdown_scores import ShowdownScores, score_request
from .table import list_live_seats

_DIVISIBLE_POT = prod(lcm(*range(1, limit + 1)) for limit in (MAX_RUNS, MAX_PARTS, MAX_SEATS))
"""A count of chips that any number of runs, of parts and of winners divides exactly."""


class Pot(NamedTuple):
    """The main pot or a side pot. `seats` contest it, and `payouts` has an entry for every seat."""

    amount: Money
    seats: tuple[int, ...]
    payouts: tuple[Money, ...]


@dataclass(repr=False, unsafe_hash=True)
class Showdown(Tabular):
    """A settled deal. Tuples have an entry for every seat, folded or not. Seats count from 0."""

    _divider: PotDivider = field(compare=False)
    shares: tuple[float, ...]
    """Each seat's share of a pot that every live seat contests."""
    carried: float
    """The share of that pot that nobody wins."""
    payouts: tuple[Money, ...] | None = None
    """With stakes, all that each seat takes back, including its uncalled bet."""
    pots: tuple[Pot, ...] = ()
    """The main pot, and then the side pots."""
    returned: tuple[Money, ...] | None = None
    """With stakes, each seat's uncalled bet."""
    carried_chips: Money = 0
    """The chips that nobody wins. With the payouts, they add up to the stakes and dead money."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that win something in any pot."""
        winnings = zip(self.shares, *(pot.payouts for pot in self.pots))
        return tuple(seat for seat, amounts in enumerate(winnings) if any(amounts))

    def _map_results[T, R](
        self, get_result: Callable[[ShowdownScores, int, int], T], combine: Callable[[list[T]], R]
    ) -> tuple[tuple[R, ...] | None, ...]:
        """Return a value for each part of each run, for each seat; or None if it showed no cards.

        `get_result` takes a run, a player and a part's index. `combine` reduces the results of a
        seat's players to that value.
        """
        runs = self._divider.runs
        seat_results = []
        for seat in range(len(self.shares)):
            players = [
                player
                for player, player_seat in enumerate(self._divider.player_seats)
                if player_seat == seat and runs and runs[0].request.hands[player].cards
            ]
            results = (
                combine([get_result(run, player, part_index) for player in players])
                for run in runs
                for part_index in range(len(run.scores))
            )
            seat_results.append(tuple(results) if players else None)
        return tuple(seat_results)

    @cached_property
    def hands(self) -> tuple[tuple[BestHand | None, ...] | None, ...]:
        """For each seat that showed, its best hand for each part of the pot, run by run."""
        return self._map_results(
            ShowdownScores.find_best_hand, lambda hands: max(filter(None, hands), default=None)
        )

    @cached_property
    def shown(self) -> tuple[tuple[str, ...] | None, ...]:
        """For each seat that showed, its hand, total or card for each part, in words."""
        return self._map_results(ShowdownScores.describe_result, " | ".join)

    def as_dict(self) -> dict[str, Any]:
        return {
            "shares": self.shares,
            "carried": self.carried,
            "payouts": self.payouts,
            "pots": [pot._asdict() for pot in self.pots],
            "returned": self.returned,
            "carried_chips": self.carried_chips,
            "winners": self.winners,
            "shown": self.shown,
            "hands": [
                [str(hand) if hand else None for hand in hands] if hands else None
                for hands in self.hands
            ],
        }

    def to_columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = {
            "seat": range(1, len(self.shares) + 1),
            "hand": [" / ".join(results) if results else None for results in self.shown],
            "share": self.shares,
        }
        if self.payouts:
            columns["payout"] = self.payouts
        return columns

    def to_table(self) -> Table:
        runs = self._divider.runs
        hand_headers = ["hand"]
        if runs and len(parts := runs[0].request.game.parts) > 1:
            hand_headers = list(map(str, parts))
        if len(runs) > 1:
            hand_headers = [
                f"{name}, run {index + 1}" for index in range(len(runs)) for name in hand_headers
            ]
        headers = ["seat", *hand_headers, "share"]
        rows = []
        for seat, results in enumerate(self.shown):
            status = "" if seat in self._divider.player_seats else "folded"
            cells = results or [status] + [""] * (len(hand_headers) - 1)
            rows.append([str(seat + 1), *cells, format_percent(self.shares[seat], 1)])
        if self.payouts:
            headers.append("payout")
            for row, payout in zip(rows, self.payouts):
                row.append(f"{payout:,}")

        notes = [
            f"{'side' if index else 'main'} pot {pot.amount:,}"
            for index, pot in enumerate(self.pots)
        ]
        notes += [f"{amount:,} uncalled" for amount in self.returned or () if amount]
        if self.carried_chips:
            notes.append(f"{self.carried_chips:,} carried")
        elif self.carried:
            notes.append("the pot is carried")
        return Table(headers, rows, "; ".join(notes), 1 + len(hand_headers))


@use_exact_decimals
def _settle_stakes(
    divider: PotDivider, masks_by_seat: dict[int, int], stakes: Any, dead_money: Any, chip: Any
) -> tuple[tuple[Money, ...], tuple[Pot, ...], tuple[Money, ...], Money]:
    """Return the payouts, the pots, the uncalled bets and the amount that is carried."""
    live_seats = list(masks_by_seat)
    stake_chips, dead_chips, chip_value = read_chip_counts(
        stakes, dead_money, chip, live_seats, divider.seat_count
    )

    def convert_to_money(chip_counts: list[int]) -> tuple[Money, ...]:
        return tuple([chip_count * chip_value for chip_count in chip_counts])

    uncalled_chips, side_pots = build_side_pots(stake_chips, dead_chips, live_seats)
    total_chips = uncalled_chips
    pots = []
    for pot_chips, seats in side_pots:
        paid_chips = divider.pay_pot(pot_chips, sum([masks_by_seat[seat] for seat in seats]))
        pots.append(Pot(pot_chips * chip_value, tuple(seats), convert_to_money(paid_chips)))
        total_chips = list(map(add, total_chips, paid_chips))
    carried = (sum(stake_chips) + dead_chips - sum(total_chips)) * chip_value
    return convert_to_money(total_chips), tuple(pots), convert_to_money(uncalled_chips), carried


def showdown(
    hands: Iterable[Any],
    board: CardsLike = "",
    game: GameLike = "holdem",
    *,
    runs: Iterable[CardsLike] | None = None,
    wild: WildLike = None,
    stakes: Iterable[Money] | None = None,
    dead_money: Money | Iterable[Money | None] | None = None,
    chip: Money | None = None,
    declare: Iterable[str | None] | None = None,
    both: str = "remove",
    rows: Iterable[int | None] | None = None,
    upcards: CardsLike = None,
    wild_rank: str | int | None = None,
) -> Showdown:
    """Settle a deal. `hands` run from the left of the button, with None for a folded seat.

    `stakes` is what each seat has bet, and `chip` the smallest unit that can be paid. `dead_money`,
    such as a big-blind ante, goes whole into the main pot; it is a total, or one for each seat.
    `declare` has each seat's "high", "low" or "both"; `both` is "remove" or "block". `runs` has
    several boards that each take an equal part of every pot: whole, or what follows `board`.

    >>> pe.showdown(["AhQd", "AsQc", "JhJs"], "AcKd8h5s2c", stakes=[50, 100, 200]).payouts
    (75, 175, 100)
    """
    validate_alignment(
        hands=hands, stakes=stakes, dead_money=dead_money, declare=declare, rows=rows
    )
    validate_dead_money_has_stakes(stakes, dead_money)
    hands = read_list(hands, "hands", MAX_SEATS)
    seat_count = len(hands)
    live_seats = list_live_seats(hands)
    if seat_count < 2 or not live_seats:
        raise PokerError("a showdown needs two seats or more, of which one has not folded")
    seat_numbers = [seat + 1 for seat in live_seats]
    live_hands = [hands[seat] for seat in live_seats]
    game = get_game(game, wild)

    boards = [board] if runs is None else read_complete_runs(game, board, runs)
    run_scores = []
    for run_board in boards:
        request = read_deal(game, live_hands, seat_numbers, run_board, None)
        request = apply_rows(request, rows, seat_numbers, seat_count)
        request = apply_upcards(request, upcards, wild_rank, 1 < len(live_seats) < seat_count)
        if len(live_seats) > 1:
            run_scores.append(score_request(request, seat_numbers))

    masks_by_seat = {seat: get_player_mask(index, game) for index, seat in enumerate(live_seats)}
    declarations = read_declarations(game, declare, both, live_seats, seat_count)
    divider = PotDivider(run_scores, declarations, sorted(live_seats * game.entries), seat_count)
    paid_chips = divider.pay_pot(_DIVISIBLE_POT, sum(masks_by_seat.values()))
    shares = tuple([chip_count / _DIVISIBLE_POT for chip_count in paid_chips])
    carried = 1 - sum(paid_chips) / _DIVISIBLE_POT
    if stakes is not None:
        settlement = _settle_stakes(divider, masks_by_seat, stakes, dead_money, chip)
        return Showdown(divider, shares, carried, *settlement)
    if chip is not None:
        raise PokerError("chip has no effect without stakes")
    return Showdown(divider, shares, carried)
