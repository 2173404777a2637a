"""Partitioning a request by one seat's combos or by board cards to come, and solving each cell.

A *cell* is the request conditioned on some cards: one combo, one next card or one class of flops.
"""

__lazy_modules__ = [
    "pokereval.equities.sampled.combo_sampler",
    "pokereval.ranges",
    "pokereval.ranges.hand_weights",
]

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..cards import format_cards, get_rank, make_mask, parse_cards, unpack_cards
from ..cards.combos import Array
from ..cards.suits import canonicalize_masks
from ..deals.candidates import NoLegalDealError, count_candidates, list_candidates
from ..deals.choosing_seats import validate_discard_timing
from ..deals.request import Request
from ..display import truncate_text
from ..errors import PokerError, validate_int
from ..execution.runner import MAX_SECONDS, Runner
from ..games.board import list_pending_positions
from ..kernels.accumulator import Accumulator
from ..kernels.cartesian_product import list_completions
from ..ranges import Range
from ..ranges.hand_weights import HandWeights
from .job import ComboJob
from .methods import (
    Method,
    create_sampler,
    list_exact_methods,
    select_exact_job,
    select_single_job,
    should_use_exact,
    solve_request,
)
from .partition_weights import compute_unblocked_weights
from .sampled.combo_sampler import select_combo_sampler
from .symmetry import find_source_masks, find_suit_symmetries

type RequestBuilder = Callable[[bytes], Request]
"""Builds a cell's request from its cards."""
type CellSolver = Callable[[Array, RequestBuilder], list[Cells]]
"""Solves the cells that have the given masks."""

MAX_COMBOS = 20_000
"""The maximum number of combos of a seat that are sampled together or solved one by one."""


class TooManyCombosError(PokerError):
    """A seat has more combos than a breakdown can list."""


class Cells(NamedTuple):
    """Solved cells, as parallel arrays."""

    masks: Array
    accumulators: Accumulator
    seeds: Array
    """The seed of each cell, or None if it is exact."""
    source_masks: Array
    """The mask that was solved for each cell: its own, or an equivalent one in other suits."""
    method: Method | None = None
    """The method of every cell apart from its seed, if that is not the method of the whole."""

    @property
    def is_sampled(self) -> Array:
        return np.asarray(self.seeds != None)  # noqa: E711 - it is an array

    @property
    def seed(self) -> int | None:
        """The seed of the first sampled cell, or None if all are exact."""
        return next((seed for seed in self.seeds if seed is not None), None)


class BoardSet(NamedTuple):
    """The flops or the single cards that may be dealt next, starting at the board's `position`."""

    name: str
    position: int
    masks: Array

    @property
    def has_flops(self) -> bool:
        return int(self.masks[0]).bit_count() > 1


class Partition(NamedTuple):
    """The solved cells of `request`, and the weights from which their probabilities follow."""

    request: Request
    heading: str
    """The noun for a cell, such as "combo"."""
    build_request: RequestBuilder
    cells: Cells
    """The cells, in descending order of their masks."""
    prior_weights: Array
    """Each cell's weight, ignoring the cards that the other seats' ranges may hold."""
    unblocked_weights: Array | None = None
    """The weight of the other seats' hands that each cell does not block, if it is known."""
    seat: int | None = None
    """In a partition by combo, the index of the live seat that holds the combos."""
    suit_symmetries: Sequence[int] | None = None
    """In a partition by flop, the result of `find_suit_symmetries`."""
    boards: BoardSet | None = None
    """In a partition by flop or by next card, every board that its cells represent."""

    def list_members(self) -> tuple[Array, Array]:
        """Return the descending masks that the cells represent, and the cell of each."""
        cell_masks = self.cells.masks
        if self.boards is None or self.suit_symmetries is None:
            return cell_masks, np.arange(len(cell_masks))
        masks = np.sort(self.boards.masks)[::-1]
        canonical_masks = canonicalize_masks(masks, self.suit_symmetries)
        is_dealt = np.isin(canonical_masks, cell_masks)
        return masks[is_dealt], (-cell_masks).searchsorted(-canonical_masks[is_dealt])

    def select_combos(self, masks: Array) -> Range:
        """In a partition by combo, return the combos `masks` with their weights in the range."""
        assert self.seat is not None
        hand_range = self.request.hands[self.seat].range
        combos = HandWeights(int(self.cells.masks[0]).bit_count(), masks, np.ones(len(masks)))
        if hand_range is None:
            return Range(combos, self.request.game)
        return hand_range & Range(combos, hand_range.game)

    def normalize_key(self, key: str) -> str:
        """Return the name of the cell that has the cards `key`, in any spelling and order."""
        cards = parse_cards(key)
        mask = make_mask(cards)
        if self.suit_symmetries is not None and mask.bit_count() == len(cards):
            cards = unpack_cards(int(canonicalize_masks(np.array([mask]), self.suit_symmetries)[0]))
        return format_cards(sorted(cards, reverse=True))

    def compute_probabilities(self) -> Array:
        """Return the probability of each cell."""
        weights = self.unblocked_weights
        if weights is None:
            opponents = [hand for seat, hand in enumerate(self.request.hands) if seat != self.seat]
            weights = compute_unblocked_weights(
                self.request, opponents, self.cells.masks, self.cells.seed
            )
        weights = weights / weights.max() * self.prior_weights
        probabilities: Array = weights / weights.sum()
        return probabilities


def make_cells(masks: Array, accumulators: Accumulator, seed: int | None) -> Cells:
    return Cells(masks, accumulators, np.full(len(masks), seed, object), masks)


def solve_cells(
    masks: Array, build_request: RequestBuilder, methods: Iterable[Method], runner: Runner
) -> list[Cells]:
    """Solve the cell of each of `masks` separately, omitting those that have no legal deal."""
    solved = []
    with runner.report_progress("results") as report:
        for index, (mask, method) in enumerate(zip(masks.tolist(), methods)):
            with suppress(NoLegalDealError):
                request = build_request(unpack_cards(mask)[::-1])
                cell_runner = runner.create_subrunner(report, index, len(masks))
                accumulator, seed = solve_request(request, method, cell_runner)
                solved.append(make_cells(masks[index : index + 1], accumulator[None], seed))
    return solved


def sort_cells(groups: list[Cells]) -> Cells:
    """Join `groups` in descending order of their masks, omitting the cells that have no deals."""
    if not groups:
        raise NoLegalDealError
    masks, accumulators, seeds, source_masks, method = groups[0]
    if len(groups) > 1:
        masks = np.concatenate([group.masks for group in groups])
        accumulators = Accumulator(np.concatenate([group.accumulators.values for group in groups]))
        seeds = np.concatenate([group.seeds for group in groups])
        source_masks = np.concatenate([group.source_masks for group in groups])
    order = np.argsort(masks)[::-1]
    order = order[accumulators.deal_count[order] > 0]
    return Cells(masks[order], accumulators[order], seeds[order], source_masks[order], method)


def select_weights(cells: Cells, masks: Array, weights: Array) -> Array:
    """Return the weight of each of `cells`, given the `weights` of a superset of its masks."""
    order = np.argsort(masks)
    selected: Array = weights[order[masks.searchsorted(cells.masks, sorter=order)]]
    return selected


def replace_hand(request: Request, seat: Any, **fields: Any) -> Request:
    """Return `request` with these `fields` in the hand of the live `seat`."""
    hands = list(request.hands)
    hands[seat] = hands[seat]._replace(**fields)
    return request.replace_cards(hands, request.board, request.dead)


def assign_combo(request: Request, seat: int, combo: bytes) -> Request:
    """Return `request` with `combo` in place of the range of `seat`."""
    hand = request.hands[seat]
    later_cards = hand.cards[len(combo) :]
    return replace_hand(
        request,
        seat,
        cards=combo + later_cards,
        display_name=None,
        range=None,
        pending_count=hand.pending_count if later_cards else 0,
    )


def _select_combo_job(request: Request, seat: int, method: Method) -> ComboJob | None:
    """Return an exact job that solves all the combos of `seat` at once, if one is fast enough."""
    job_types, sink = list_exact_methods(request)
    jobs = [
        job_type(request, sink, seat)
        for job_type in job_types
        if issubclass(job_type, ComboJob) and job_type.supports_request(request)
    ]
    if not jobs:
        return None
    job = min(jobs, key=lambda job: job.seconds)
    combo_count = count_candidates(request.hands[seat], request.unseen_mask)
    if should_use_exact(job, job.seconds, method, combo_count):
        return job
    if request.stakes and request.stakes.tournament:
        # The prizes of a combo that is solved exactly need a second and slower job, for outcomes.
        masks, _ = list_candidates(request.hands[seat], request.unseen_mask)
        cell_request = assign_combo(request, seat, unpack_cards(masks.item(len(masks) // 2)))
        cell_count = len(np.unique(find_source_masks(request, masks)))
        outcome_seconds = min(cell_count * select_single_job(cell_request)[1], MAX_SECONDS)
        if job.seconds < outcome_seconds and not _needs_sampling(cell_request, method):
            return job
    return None


def _needs_sampling(request: Request, method: Method) -> bool:
    job, estimated_seconds = select_exact_job(request)
    return job is None or not should_use_exact(job, estimated_seconds, method)


def find_live_index(request: Request, table_seat: int) -> int:
    """Return the index of `table_seat` among the seats that have not folded."""
    live_seats = request.live_seats
    table_size = len(request.stakes.uncontested_payouts if request.stakes else live_seats)
    table_seat = validate_int(table_seat, "seat", 0, table_size - 1)
    if table_seat not in live_seats:
        raise PokerError(f"seat={table_seat} has folded")
    return live_seats.index(table_seat)


def _solve_combos(
    request: Request, masks: Array, build_request: RequestBuilder, method: Method, runner: Runner
) -> list[Cells]:
    """Solve one combo of each suit orbit of `masks`, and copy its cell for the others."""
    source_masks = find_source_masks(request, masks)
    return [
        cell._replace(masks=np.array([mask]))
        for cell in solve_cells(np.unique(source_masks), build_request, repeat(method), runner)
        for mask in masks[source_masks == cell.masks].tolist()
    ]


def _find_combo_seat(request: Request, table_seat: int) -> int:
    """Return the live index of `table_seat`, which must have combos."""
    game = request.game
    seat = find_live_index(request, table_seat)
    hand = request.hands[seat]
    if not (game.is_dealt_at_once or hand.range_card_count):
        raise PokerError(f"a seat in {game.name} has no combos, unless it is a range")
    if hand.has_choice or (request.has_choices and not request.policy):
        raise PokerError("by_combo needs the cards that are kept, where a discard is still to come")
    return seat


def list_combos(request: Request, table_seat: int) -> tuple[int, Array, Array]:
    """Return the live index of `table_seat`, and the masks and weights of its few combos."""
    seat = _find_combo_seat(request, table_seat)
    hand = request.hands[seat]
    if count_candidates(hand, request.unseen_mask) > MAX_COMBOS:
        raise TooManyCombosError(
            f"{truncate_text(hand.label)} has over {MAX_COMBOS:,} combos, the limit of by_combo"
        )
    return seat, *list_candidates(hand, request.unseen_mask)


def partition_by_combo(
    request: Request, table_seat: int, method: Method, runner: Runner
) -> Partition:
    """Partition by the combos of `table_seat`."""
    seat = _find_combo_seat(request, table_seat)
    hand = request.hands[seat]
    combo_count = count_candidates(hand, request.unseen_mask)
    job = _select_combo_job(request, seat, method) if combo_count > 1 else None
    if job is None:
        _, masks, range_weights = list_combos(request, table_seat)
    else:
        masks, range_weights = list_candidates(hand, request.unseen_mask)
    build_request = partial(assign_combo, request, seat)
    if job is not None:
        cells = sort_cells([make_cells(*job.accumulate_by_combo(runner), None)])
        unblocked_weights = cells.accumulators.total_weight
    else:
        groups = []
        unsolved_masks = masks
        first_combo = unpack_cards(int(masks[0]))
        if (
            combo_count > 1
            and method.device == "cpu"
            and not request.has_choices
            and _needs_sampling(build_request(first_combo), method)
            and (sampler := select_combo_sampler(create_sampler(request, method), seat, masks))
        ):
            seed = sampler.cartesian_sampler.config.seed
            groups.append(make_cells(*sampler.accumulate_by_combo(runner), seed))
            unsolved_masks = np.setdiff1d(masks, groups[0].masks)
        groups += _solve_combos(request, unsolved_masks, build_request, method, runner)
        cells = sort_cells(groups)
        unblocked_weights = None
    priors = select_weights(cells, masks, range_weights)
    return Partition(request, "combo", build_request, cells, priors, unblocked_weights, seat)


def _assign_board(request: Request, position: int, cards: bytes) -> Request:
    """Return `request` with `cards` on the board, starting at `position`."""
    board = request.board[:position] + cards + request.board[position + len(cards) :]
    if request.runs:  # There is only one run, which is the board.
        request = request._replace(runs=(board,))
    request = request.replace_cards(request.hands, board, request.dead)
    if request.has_choices and not request.policy:  # An exact job would discard on this board.
        for hand in request.hands:
            if hand.has_choice:
                validate_discard_timing(request, hand, "a seat")
    return request


def _reject_runs(request: Request, method_name: str) -> None:
    if request.run_count > 1:
        raise PokerError(
            f"{method_name} needs one run, since each run has cards of its own; list the cards of "
            "each run instead"
        )


def list_flops(request: Request, label: str) -> BoardSet:
    """Return every flop that `request` can have. Errors name what needs them as `label`."""
    game = request.game
    if game.is_layout or game.board != 5 or request.board_cards:
        raise PokerError(f"{label} needs a game with a flop, and no board card yet")
    _reject_runs(request, label)
    return BoardSet("", 0, list_completions(0, 3, request.unseen_mask))


def list_next_cards(request: Request) -> BoardSet:
    """Return every card that may be turned at the next board position."""
    game = request.game
    if not request.pending_board_count:
        raise PokerError("no board card is to come")
    _reject_runs(request, "by_next_card")
    excluded_ranks = set(map(get_rank, request.board_cards)) if game.distinct_board else set()
    cards = unpack_cards(request.unseen_mask)
    masks = np.array([1 << card for card in cards if get_rank(card) not in excluded_ranks])
    return BoardSet("", list_pending_positions(game, request.board)[0], masks)


def partition_by_board(request: Request, boards: BoardSet, solve: CellSolver) -> Partition:
    """Partition by `boards`. Flops share a cell if they are equivalent in `request`."""
    masks = boards.masks
    symmetries = None
    heading = f"board card {boards.position + 1}" if request.game.is_layout else "next card"
    if boards.has_flops:
        symmetries = find_suit_symmetries(request)
        masks = canonicalize_masks(masks, symmetries)
        heading = "flop"
    masks, multiplicities = np.unique_counts(masks)
    build_request = partial(_assign_board, request, boards.position)
    cells = sort_cells(solve(masks, build_request))
    priors = select_weights(cells, masks, multiplicities)
    return Partition(
        request, heading, build_request, cells, priors, suit_symmetries=symmetries, boards=boards
    )
