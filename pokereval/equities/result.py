"""The result of `equity`, with the breakdowns that it computes on request."""

__lazy_modules__ = ["pokereval.plots"]

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..cards import UNKNOWN, UNKNOWN_BYTE, make_mask, unpack_cards
from ..deals.request import Request
from ..display import truncate_text
from ..errors import PokerError
from ..execution.runner import Progress, Runner, read_runner
from ..plots import plot_bars
from .methods import Method
from .shares import SeatValues, Shares

# These modules are imported on first use, because most results are never partitioned.
if TYPE_CHECKING:
    from ..cards.flops import FlopPattern
    from .breakdown import Breakdown, Group
    from .outcomes import OutcomeSums
    from .partition import BoardSet, Partition

type EquityBreakdown = Breakdown[Equity]
"""An alias is evaluated lazily, so `inspect.signature` works before `Breakdown` is imported."""


class Equity(Shares):
    """Each seat's shares and probabilities, as fractions of 1."""

    _boards: BoardSet | None = None
    """The boards to which the result is restricted."""

    @property
    def _seeded_method(self) -> Method:
        """The method that repeats this result."""
        return self._method if self.exact else self._method._replace(seed=self.seed)

    @cached_property
    def outcomes(self) -> dict[SeatValues, float] | None:
        """With stakes, the probability of each tuple of payouts, the most likely first.

        With runs and no stakes, the payouts are shares of the pot. They are computed on first use,
        from the same deals as the rest of the result.
        """
        if not self._request.has_outcomes:
            return None
        probabilities = [(payouts, sums.item(0)) for payouts, sums in self._outcome_sums.items()]
        return dict(sorted(probabilities, key=lambda item: -item[1]))

    @cached_property
    def _outcome_sums(self) -> OutcomeSums:
        if self._outcome_source is not None:
            return self._outcome_source._outcome_sums
        return self._compute_outcome_sums()

    def _compute_outcome_sums(self) -> OutcomeSums:
        from .outcomes import compute_outcomes

        method = self._method._replace(seed=self.seed)
        return compute_outcomes(self._request, self._accumulator, method, Runner(progress=None))

    @cached_property
    def _prizes_and_errors(self) -> tuple[SeatValues, SeatValues] | None:
        stakes = self._request.stakes
        if stakes is None or stakes.tournament is None:
            return None
        from .prizes import compute_prize_equity

        prizes, errors = compute_prize_equity(stakes, self._outcome_sums, self.payout_stderr or ())
        return tuple(prizes.tolist()), tuple(errors.tolist())

    def _build_breakdown(self, partition: Partition, create_result: Any = None) -> EquityBreakdown:
        from .breakdown import Breakdown, ResultFactory

        factory = ResultFactory(
            create_result or partial(Equity, method=self._seeded_method),
            partial(_MergedEquity, method=self._seeded_method, boards=self._boards),
            self.hands,
            self._boards,
            self.by_combo,
        )
        return Breakdown(partition, factory)

    def by_combo(
        self, seat: int = 0, *, threads: int | None = None, progress: Progress = None
    ) -> EquityBreakdown:
        """Compute the result for each hand that `seat` may hold, by the same method."""
        from .partition import partition_by_combo

        runner = read_runner(threads, None, progress)
        request = self._parent_request
        method = self._seeded_method
        if self._boards is None:
            return self._build_breakdown(partition_by_combo(request, seat, method, runner))
        from .board_sets import partition_combos_on_boards

        partition, board_partitions = partition_combos_on_boards(
            request, seat, self._boards, method, runner
        )
        create_result = partial(self._merge_combo_boards, partition.seat, board_partitions)
        return self._build_breakdown(partition, create_result)

    def _merge_combo_boards(
        self, seat: Any, partitions: dict[int, Partition], request: Request, *_: object
    ) -> Equity:
        """Return the result for the combo that `seat` has in `request`, over `_boards`."""
        partition = partitions[make_mask(request.hands[seat].cards)]
        return merge_boards(partition, request, self._seeded_method, self._boards)

    def _split_by_board(
        self, boards: BoardSet, threads: int | None, progress: Progress
    ) -> EquityBreakdown:
        from .board_cells import solve_boards
        from .partition import partition_by_board

        if self._boards:
            if self._boards.has_flops != boards.has_flops:
                raise PokerError(
                    f"this result is over {self._boards.name} boards; take one of them first, from "
                    + ("by_flop" if self._boards.has_flops else "by_next_card")
                )
            boards = self._boards._replace(masks=np.intersect1d(self._boards.masks, boards.masks))
        runner = read_runner(threads, None, progress)
        solve = partial(solve_boards, self._parent_request, self._seeded_method, runner)
        return self._build_breakdown(partition_by_board(self._parent_request, boards, solve))

    def by_next_card(
        self, *, threads: int | None = None, progress: Progress = None
    ) -> EquityBreakdown:
        """Compute the result after each card that may come next on the board."""
        from .partition import list_next_cards

        return self._split_by_board(list_next_cards(self._parent_request), threads, progress)

    def by_flop(self, *, threads: int | None = None, progress: Progress = None) -> EquityBreakdown:
        """Compute the result on each class of flop. Any flop of a class is a key to it."""
        from .partition import list_flops

        return self._split_by_board(list_flops(self._parent_request, "by_flop"), threads, progress)

    def plot(self, seat: int | None = None) -> Any:
        """Plot `by_combo(seat)`, by default for the first seat with combos, or else each equity."""
        from .partition import TooManyCombosError

        if seat is not None:
            return self.by_combo(seat).plot()
        request = self._parent_request
        for table_seat, hand in zip(request.live_seats, request.hands):
            has_combos = request.game.is_dealt_at_once or hand.range_card_count
            if UNKNOWN in hand.cards and has_combos and not request.has_choices:
                with suppress(TooManyCombosError):
                    return self.by_combo(table_seat).plot()
        equities = {
            f"seat {index + 1}: {truncate_text(self.hands[index], 30)}": self.equity[index]
            for index in request.live_seats
        }
        return plot_bars({"equity": equities}, self._format_note(2), "equity, %")


class _MergedEquity(Equity):
    """The weighted mean of a group of combos, such as those of AKs, or of a group of boards."""

    def __init__(
        self,
        group: Group[Equity],
        method: Method,
        boards: BoardSet | None,
        request: Request | None = None,
    ) -> None:
        """`boards` and `request` default to those of `group`."""
        from .partition import replace_hand

        partition = group.partition
        self._group = group
        self._cell_indices, inverse = np.unique(group.cell_indices, return_inverse=True)
        self._cell_probabilities = np.bincount(inverse, group.probabilities).astype(float)
        self._boards = boards
        if request is None and partition.boards:
            request = partition.request
            self._boards = partition.boards._replace(name=group.name, masks=group.masks)
        elif request is None:
            request = partition.build_request(unpack_cards(group.masks.item(0))[::-1])
            request = replace_hand(request, partition.seat, display_name=group.name)
        self._boards_name = self._boards.name if self._boards else ""
        accumulators = partition.cells.accumulators[self._cell_indices]
        seeds = [seed for seed in partition.cells.seeds[self._cell_indices] if seed is not None]
        mean = accumulators.compute_mean(self._cell_probabilities)
        if seeds:  # In a stratified sample, each board's seed derives from that of `method`.
            seed = seeds[0] if method.seed is None else method.seed
        else:  # An exact cell also counts the deals of each board that it represents.
            seed = None
            mean.deal_count = accumulators.deal_count @ np.bincount(inverse)
        super().__init__(request, mean, seed, method)

    @cached_property
    def _parent_request(self) -> Request:
        """For a group of combos, the request in which the seat's range has only those."""
        from .partition import replace_hand

        partition = self._group.partition
        if partition.seat is None:
            return self._request
        combos = partition.select_combos(self._group.masks)
        size = combos.form.size
        cards = UNKNOWN_BYTE * size + self._request.hands[partition.seat].cards[size:]
        return replace_hand(self._request, partition.seat, cards=cards, range=combos)

    def _iterate_results(self) -> Iterator[tuple[Equity, float]]:
        results = map(self._group.create_result, self._cell_indices.tolist())
        return zip(results, self._cell_probabilities.tolist())

    def _compute_errors(self, of_payouts: bool) -> SeatValues:
        """Return an upper bound, in which samples with one seed are fully correlated."""
        if self.exact:
            return super()._compute_errors(of_payouts)
        errors_by_seed: dict[int | None, Any] = defaultdict(float)
        for result, probability in self._iterate_results():
            errors_by_seed[result.seed] += probability * np.array(
                result._compute_errors(of_payouts)
            )
        return tuple(np.linalg.norm(list(errors_by_seed.values()), axis=0).tolist())

    def _compute_outcome_sums(self) -> OutcomeSums:
        group_sums: OutcomeSums = {}
        for result, probability in self._iterate_results():
            if probability:
                for payouts, sums in result._outcome_sums.items():
                    group_sums[payouts] = group_sums.get(payouts, 0) + probability * sums
        return group_sums


def merge_boards(
    partition: Partition, request: Request, method: Method, boards: BoardSet | None
) -> Equity:
    """Return the result of `request` over `boards`, as the mean of the cells of `partition`."""
    from .breakdown import Group, create_cell_result

    create_result = partial(
        create_cell_result, partition, partial(Equity, method=partition.cells.method or method)
    )
    masks, cell_indices = partition.list_members()
    probabilities = (partition.compute_probabilities() / partition.prior_weights)[cell_indices]
    group = Group("", partition, create_result, masks, cell_indices, probabilities)
    return _MergedEquity(group, method, boards, request)


def solve_flop_pattern(
    request: Request, pattern: FlopPattern, method: Method, runner: Runner
) -> Equity:
    """Return the result of `request`, which has no board, given that the flop fits `pattern`."""
    from ..execution.seeds import read_seed
    from .board_sets import solve_board_set
    from .partition import list_flops

    flops = list_flops(request, f"the pattern {pattern.text}")
    flops = flops._replace(name=pattern.text, masks=flops.masks[pattern.match_flops(flops.masks)])
    method = method._replace(seed=read_seed(method.seed))
    return merge_boards(solve_board_set(request, flops, method, runner), request, method, flops)
