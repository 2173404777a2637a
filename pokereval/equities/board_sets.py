"""Equity given that the next board cards are one of a `BoardSet`, such as the flops of K72r.

It is the mean over those boards, each weighted by its probability. Where they are sampled, that is
stratified sampling, in which the boards share one budget of trials.
"""

from contextlib import suppress
from functools import partial
from math import ceil

import numpy as np

from .. import costs
from ..cards import unpack_cards
from ..cards.combos import Array
from ..deals.candidates import NoLegalDealError
from ..deals.request import Request
from ..errors import PokerError
from ..execution.runner import MAX_SECONDS, Runner
from .board_cells import sample_boards, solve_boards
from .methods import MAX_AUTO_EXACT_SECONDS, Method, relax_stderr, select_exact_job
from .partition import (
    BoardSet,
    Cells,
    Partition,
    RequestBuilder,
    assign_combo,
    list_combos,
    make_cells,
    partition_by_board,
    select_weights,
    sort_cells,
)
from .partition_weights import compute_unblocked_weights
from .sampled.sampler import DEFAULT_STDERR
from .symmetry import find_source_masks

_MAX_AUTO_EXACT_SECONDS = 5
_INITIAL_VARIANCE = 0.4
"""The assumed variance of one trial, which allows for trials that are not independent."""
_TRIALS_MARGIN = 1.2
_MIN_TRIALS = 200
"""The fewest trials on one board, which keeps the bias of a ratio estimator negligible."""


def _should_solve_exactly(
    request: Request, board_count: int, method: Method, trials: float
) -> bool:
    """Return whether to solve `board_count` requests like `request` exactly."""
    if method.name == "monte-carlo":
        return False
    board_seconds = select_exact_job(request)[1]
    seconds = board_count * board_seconds
    if method.name == "exact" and seconds > MAX_SECONDS:
        raise PokerError(
            f"an exact answer on {board_count:,} classes of boards is not possible within an hour; "
            'omit method="exact"'
        )
    if method.stderr is not None or method.trials is not None:
        return seconds <= trials * costs.BOARD_SET_TRIAL_SECONDS
    is_fast = seconds <= _MAX_AUTO_EXACT_SECONDS and board_seconds <= MAX_AUTO_EXACT_SECONDS
    return is_fast or method.name == "exact"


def _solve_strata(
    request: Request,
    method: Method,
    trials: float,
    runner: Runner,
    masks: Array,
    build_request: RequestBuilder,
) -> list[Cells]:
    """Solve the cells `masks`, which share `trials` if they are sampled."""
    template = build_request(unpack_cards(masks.item(0)))
    if _should_solve_exactly(template, len(masks), method, trials):
        return solve_boards(request, Method("exact"), runner, masks, build_request)
    cell_trials = max(ceil(trials / len(masks)), _MIN_TRIALS)
    cell_method = method._replace(stderr=None, trials=cell_trials)
    groups = sample_boards(cell_method, runner, masks, build_request, shares_hands=False)
    return [group._replace(method=cell_method) for group in groups]


def _partition_strata(
    request: Request, boards: BoardSet, method: Method, trials: float, runner: Runner
) -> Partition:
    partition = partition_by_board(
        request, boards, partial(_solve_strata, request, method, trials, runner)
    )
    cell_masks = np.append(partition.cells.masks, 0)
    weights = compute_unblocked_weights(request, request.hands, cell_masks, partition.cells.seed)
    return partition._replace(unblocked_weights=weights[:-1] / weights[-1])


def _compute_max_stderr(partition: Partition) -> float:
    """Return the greatest standard error of a seat's mean equity over the cells of `partition`."""
    is_sampled = partition.cells.is_sampled
    if not is_sampled.any():
        return 0
    accumulators = partition.cells.accumulators[is_sampled]
    errors = accumulators.compute_standard_errors(partition.request.list_exchangeable_seats())
    return float(
        np.linalg.norm(errors * partition.compute_probabilities()[is_sampled], axis=1).max()
    )


def solve_board_set(
    request: Request, boards: BoardSet, method: Method, runner: Runner
) -> Partition:
    """Return the partition of `request` by `boards`, whose mean has the precision of `method`.

    Its `unblocked_weights` are fractions of the weight of all the seats' deals.
    """
    boards = boards._replace(masks=boards.masks[boards.masks & ~request.unseen_mask == 0])
    if not len(boards.masks):
        raise NoLegalDealError(f"the known cards block every board of {boards.name}")
    if method.trials is not None:
        return _partition_strata(request, boards, method, method.trials, runner)
    # A rule that stopped each board's small sample at its own error would bias their mean.
    target_stderr = method.stderr or relax_stderr(request, DEFAULT_STDERR)
    trials = _INITIAL_VARIANCE / target_stderr**2
    while True:
        partition = _partition_strata(request, boards, method, trials, runner)
        stderr = _compute_max_stderr(partition)
        if stderr <= target_stderr:
            return partition
        trials = max(trials, _MIN_TRIALS * len(partition.cells.masks))
        trials *= _TRIALS_MARGIN * (stderr / target_stderr) ** 2


def partition_combos_on_boards(
    request: Request,
    table_seat: int,
    boards: BoardSet,
    method: Method,
    runner: Runner,
) -> tuple[Partition, dict[int, Partition]]:
    """Partition by the combos of `table_seat`, given `boards`.

    The second result has the partition by board of each combo, or of an equivalent one.
    """
    seat, masks, range_weights = list_combos(request, table_seat)
    build_request = partial(assign_combo, request, seat)
    source_masks = find_source_masks(request, masks, boards.masks)
    sources = np.unique(source_masks).tolist()
    partitions = {}
    cells = []
    with runner.report_progress("results") as report:
        for index, source_mask in enumerate(sources):
            with suppress(NoLegalDealError):
                partition = solve_board_set(
                    build_request(unpack_cards(source_mask)[::-1]),
                    boards,
                    method,
                    runner.create_subrunner(report, index, len(sources)),
                )
                accumulators = partition.cells.accumulators
                mean = accumulators.compute_mean(partition.compute_probabilities())
                cell = make_cells(np.array([source_mask]), mean[None], partition.cells.seed)
                for mask in masks[source_masks == source_mask].tolist():
                    partitions[mask] = partition
                    cells.append(cell._replace(masks=np.array([mask])))
    combos = sort_cells(cells)
    # By Bayes' theorem, a combo's weight is scaled by the probability of the boards given it.
    likelihoods = [
        partitions[mask].prior_weights @ partitions[mask].unblocked_weights
        for mask in combos.masks.tolist()
    ]
    priors = select_weights(combos, masks, range_weights) * likelihoods
    return Partition(request, "combo", build_request, combos, priors, seat=seat), partitions
