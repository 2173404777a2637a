"""The per-seat results that are derived from an accumulator, and their display."""

from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from typing import Any, Self

from ..cards import format_cards
from ..cards.combos import Array
from ..deals.request import Request
from ..display import Table, Tabular, format_percent, truncate_text
from ..errors import format_count
from ..games.board import format_board
from ..kernels.accumulator import Accumulator
from .methods import AUTO, Method

type SeatValues = tuple[float, ...]
"""A value for each seat at the table, folded seats included."""

_MAX_PART_HEADER_LENGTH = 29


class Shares(Tabular):
    """Each seat's shares and probabilities, as fractions of 1."""

    _outcome_source: Self | None = None
    """An equivalent result that has the same deals, and so the same outcomes."""
    _boards_name = ""
    """The name of the boards to which the result is restricted, such as K72r."""

    def __init__(
        self,
        request: Request,
        accumulator: Accumulator,
        seed: int | None = None,
        method: Method = AUTO,
    ) -> None:
        self._request = request
        self._accumulator = accumulator
        self._method = method
        self.seed = seed
        """The seed that repeats a sample, or None for an exact result."""

    @property
    def _parent_request(self) -> Request:
        """The request of all the result's deals, which a breakdown partitions."""
        return self._request

    @cached_property
    def _exchangeable_seats(self) -> list[int]:
        return self._request.list_exchangeable_seats()

    def _normalize_sums(self, seat_sums: Array) -> SeatValues:
        """Divide `seat_sums` by the total weight. A sample pools its exchangeable seats."""
        sums = seat_sums.tolist()
        weight = self._accumulator.scalar_weight
        if self.seed is not None:
            groups = self._exchangeable_seats
            sums = [
                sum(total for total, seat_group in zip(sums, groups) if seat_group == group)
                / groups.count(group)
                for group in groups
            ]
        fractions = [total / weight if total < weight else 1.0 for total in sums]
        if self._request.stakes is None:  # Fast path: no seat has folded.
            return tuple(fractions)
        return self._expand_to_table(fractions, 0.0)

    def _expand_to_table[T](self, live_values: Sequence[T], folded_value: T) -> tuple[T, ...]:
        """Return a value for each seat at the table, given the `live_values` of the live seats."""
        stakes = self._request.stakes
        if stakes is None or len(live_values) == len(stakes.uncontested_payouts):
            return tuple(live_values)
        table_values = [folded_value] * len(stakes.uncontested_payouts)
        for seat, value in zip(stakes.live_seats, live_values):
            table_values[seat] = value
        return tuple(table_values)

    def _compute_errors(self, of_payouts: bool) -> SeatValues:
        """Return the standard error of each seat's equity, or of its share of the chips."""
        seat_count = self._request.seat_count
        if self.exact:
            return self._expand_to_table([0.0] * seat_count, 0.0)
        # Seats with the same cards may have different stakes, so payouts are not pooled.
        groups = list(range(seat_count)) if of_payouts else self._exchangeable_seats
        errors = self._accumulator.compute_standard_errors(groups, of_payouts)
        return self._expand_to_table(errors.tolist(), 0.0)

    @property
    def equity(self) -> SeatValues:
        """The expected share of the pot."""
        return self._normalize_sums(self._accumulator.equity)

    @property
    def win(self) -> SeatValues:
        """The probability of taking all of the pot."""
        return self._normalize_sums(self._accumulator.win)

    scoop = win

    @property
    def tie(self) -> SeatValues:
        """The probability of taking some of the pot, but not all."""
        return self._normalize_sums((self._accumulator.win_or_tie - self._accumulator.win).clip(0))

    @property
    def stderr(self) -> SeatValues:
        """The standard error of `equity`."""
        return self._compute_errors(of_payouts=False)

    @property
    def payouts(self) -> SeatValues | None:
        """With stakes, the chips that a seat can expect to take back, its uncalled bet included."""
        if (stakes := self._request.stakes) is None:
            return None
        weight = self._accumulator.scalar_weight
        return stakes.compute_payouts([paid / weight for paid in self._accumulator.payout.tolist()])

    @property
    def payout_stderr(self) -> SeatValues | None:
        """The standard error of `payouts`, in chips."""
        if (stakes := self._request.stakes) is None:
            return None
        errors = self._compute_errors(of_payouts=True)
        return tuple(error * stakes.contested_total for error in errors)

    @cached_property
    def _prizes_and_errors(self) -> tuple[SeatValues, SeatValues] | None:
        """It is None outside a tournament. `Equity`, which has the outcomes, overrides it."""
        return None

    @property
    def prize_equity(self) -> tuple[float, ...] | None:
        """In a tournament, the expected prize money of every player, with the seats first."""
        return self._prizes_and_errors and self._prizes_and_errors[0]

    @property
    def prize_stderr(self) -> tuple[float, ...] | None:
        """The approximate standard error of `prize_equity`."""
        return self._prizes_and_errors and self._prizes_and_errors[1]

    @property
    def runs(self) -> tuple[str, ...] | None:
        """With runs, the board so far of each."""
        return tuple(format_board(self._request.game, run) for run in self._request.runs) or None

    @property
    def exact(self) -> bool:
        return self.seed is None

    @property
    def deals(self) -> int:
        """The number of deals that were counted or sampled."""
        return round(float(self._accumulator.deal_count))

    @property
    def quartered(self) -> SeatValues | None:
        """In a split-pot game, the probability of taking something, but a quarter or less."""
        if len(self._request.game.parts) == 1:
            return None
        return self._normalize_sums(self._accumulator.quartered)

    @property
    def low(self) -> SeatValues | None:
        """In a split-pot game with a low, the probability of making a low that qualifies."""
        if self._request.game.low_part is None:
            return None
        return self._normalize_sums(self._accumulator.low)

    @property
    def parts(self) -> dict[str, SeatValues]:
        """The equity from each part of the pot. With no low, the high part is the whole pot."""
        game = self._request.game
        if game.need:
            return {f"{game.need} contests": self.equity}
        names = list(map(str, game.parts))
        equities = {}
        for index, name in enumerate(names):
            unique_name = name if names.count(name) == 1 else f"{name} {index + 1}"
            equities[unique_name] = self._normalize_sums(self._accumulator.equity_by_part[index])
        return equities

    @property
    def carried(self) -> float:
        """The probability that nobody qualifies. It and the seats' equities add up to 1."""
        return float(self._accumulator.carried / self._accumulator.total_weight)

    @property
    def assumed(self) -> str:
        """The assumptions about decisions that are still to come."""
        return "; ".join(self._request.assumed)

    @property
    def hands(self) -> tuple[str, ...]:
        """The text of each seat."""
        labels = (hand.label for hand in self._request.hands)
        seats = batched(labels, self._request.game.entries, strict=True)
        return self._expand_to_table(["|".join(filter(None, seat)) for seat in seats], "folded")

    @cached_property
    def combos(self) -> tuple[int | None, ...]:
        """For a seat with a range, the number of its combos that the known cards do not block."""
        request = self._parent_request
        counts = [
            None if hand.range is None else hand.range.form.count_live(request.unseen_mask)
            for hand in request.hands[:: request.game.entries]
        ]
        return self._expand_to_table(counts, None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shares) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(self.equity)

    def _collect_attributes(self, *names: str) -> dict[str, Any]:
        """Return those of the attributes `names` that apply to this result."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def _collect_shares(self) -> dict[str, Any]:
        return self._collect_attributes("equity", "win", "tie", "low", "quartered")

    def _collect_part_equities(self) -> dict[str, SeatValues]:
        parts = self.parts
        return {f"from {name}": parts[name] for name in parts} if len(parts) > 1 else {}

    def to_columns(self) -> dict[str, Any]:
        prize_columns = self._collect_attributes("prize_equity", "prize_stderr")
        return {
            "hand": self.hands,
            "combos": self.combos,
            **self._collect_shares(),
            **self._collect_part_equities(),
            **self._collect_attributes("stderr", "payouts", "payout_stderr"),
            **{name: values[: len(self.hands)] for name, values in prize_columns.items()},
        }

    def as_dict(self) -> dict[str, Any]:
        """Return the result as data that `json` can serialize."""
        request = self._request
        return {
            "game": request.game.name,
            "hands": self.hands,
            "combos": self.combos,
            "board": f"{format_board(request.game, request.board)} {self._boards_name}".strip(),
            "dead": format_cards(request.dead),
            **self._collect_shares(),
            **self._collect_attributes("payouts", "payout_stderr", "parts", "carried", "assumed"),
            **self._collect_attributes("prize_equity", "prize_stderr", "runs"),
            **self._collect_attributes("stderr", "exact", "deals"),
            "seed": self.seed,
        }

    def _choose_decimals(self) -> int:
        """Return the number of decimals of a percentage that the standard error supports."""
        max_error = max(self.stderr)
        if max_error < 2e-5:
            return 4
        return 2 if max_error > 2e-4 else 3

    def _format_note(self, decimals: int) -> str:
        request = self._request
        notes = [request.game.name]
        if request.board_cards:
            notes.append(f"board {format_board(request.game, request.board, ' ')}")
        if self._boards_name:
            notes.append(f"over {self._boards_name} boards")
        if request.run_count > 1:
            notes.append(f"{request.run_count} runs")
            if set(request.runs) != {request.board}:
                notes[-1] += f": {', '.join(run or 'no cards' for run in self.runs or ())}"
        if request.dead:
            notes.append(f"dead {format_cards(request.dead, ' ')}")
        deals = format_count(self.deals, "deal")
        notes.append(
            f"exact over {deals}" if self.exact else f"{deals} sampled with seed {self.seed}"
        )
        if self.carried:
            notes.append(f"{format_percent(self.carried, decimals)} carried")
        if other_prizes := (self.prize_equity or ())[len(self.hands) :]:
            amounts = ", ".join(f"{prize:,.2f}" for prize in other_prizes)
            notes.append(f"prize equity of the other players {truncate_text(amounts, 100)}")
        if self.assumed:
            notes.append(f"assuming: {self.assumed}")
        return "; ".join(notes)

    def to_table(self) -> Table:
        fractions = self._collect_shares()
        for part_number, (header, values) in enumerate(self._collect_part_equities().items(), 1):
            is_short = len(header) <= _MAX_PART_HEADER_LENGTH
            fractions[header if is_short else f"from part {part_number}"] = values
        if not self.exact:
            fractions["stderr"] = self.stderr

        columns = {"hand": list(map(truncate_text, self.hands))}
        if any(self.combos):
            columns["combos"] = [f"{count:,}" if count else "" for count in self.combos]
        decimals = self._choose_decimals()
        for header, values in fractions.items():
            columns[header] = [format_percent(value, decimals) for value in values]
        if payouts := self.payouts:
            chip_format = ",.3f" if self.exact or max(payouts) < 100 else ",.1f"
            columns["payout"] = [format(chips, chip_format) for chips in payouts]
            if not self.exact:
                errors = self.payout_stderr or ()
                columns["its stderr"] = [format(chips, chip_format) for chips in errors]
        if self._prizes_and_errors:
            prizes, prize_errors = (values[: len(self.hands)] for values in self._prizes_and_errors)
            columns["prize equity"] = [f"{prize:,.2f}" for prize in prizes]
            if not self.exact:
                columns["prize stderr"] = [f"{error:,.2f}" for error in prize_errors]
        return Table(list(columns), list(zip(*columns.values())), self._format_note(decimals))
