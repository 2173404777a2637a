"""The table of jobs, each with its inputs, our calls and its peers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import pokereval as pe

from ...cards.combos import Array
from ...execution.cpu_count import get_cpu_count
from ...hands import row_evaluator
from . import peers
from .inputs import (
    MEDIUM_RANGE,
    TIGHT_RANGE,
    WIDE_RANGE,
    Spot,
    deal_hands,
    deal_spots,
    iterate_all_hands,
)
from .timing import Job

# A batch starts on one thread, so more CPUs need more hands to show their speedup.
_HAND_COUNT = min(get_cpu_count(), 8) << 21
_TEXT_COUNT = 1000
# pokerfast tests its error only every 0.2 s, so it would overshoot a larger target by far.
_STDERR = 0.0001
_EXACT_TOLERANCE = 1e-9


def have_same_order(strengths: Any, values: Any) -> bool:
    """Return whether `values` order the hands as our `strengths` do, ties included."""
    if np.array_equal(strengths, values):
        return True
    strengths = np.asarray(strengths, np.intp)
    values = np.asarray(values)
    value_by_strength = np.zeros(strengths.max() + 1, values.dtype)
    value_by_strength[strengths] = values
    ascending = value_by_strength[np.bincount(strengths) > 0]
    is_increasing = bool((ascending[:-1] < ascending[1:]).all())
    return is_increasing and np.array_equal(value_by_strength[strengths], values)


def _evaluate_on_path(path: str, threads: int, hands: Array) -> Array:
    # Until this module is loaded, a short job runs on one thread to save the import.
    import_module("concurrent.futures.thread")
    default_path = row_evaluator.simd_path
    row_evaluator.simd_path = path
    try:
        return pe.evaluate_batch(hands, threads=threads, progress=False)
    finally:
        row_evaluator.simd_path = default_path


def _evaluate_texts(texts: list[str]) -> list[int]:
    evaluate = pe.evaluate
    return [evaluate(text) for text in texts]


def list_thread_counts() -> list[int]:
    """Return the powers of two below the number of CPUs, and that number."""
    cpu_count = get_cpu_count()
    return [1 << exponent for exponent in range((cpu_count - 1).bit_length())] + [cpu_count]


def _map_spots(function: Callable[..., float], spots: list[Spot]) -> list[float]:
    return [function(*spot) for spot in spots]


def _define_equity_job(
    label: str,
    seats: Sequence[int | str],
    board_count: int,
    spot_count: int,
    adapters: Mapping[str, Callable[..., float]],
    game: str = "holdem",
    stderr: float | None = None,
) -> Job:
    """Return a job on `spot_count` spots a round, which is exact unless it has a `stderr`."""
    method = "monte-carlo" if stderr else "exact"
    # A bar for one long sample would conflict with the command's own.
    progress = False if stderr else None

    def compute_equity(hands: list[str], board: str) -> float:
        result = pe.equity(
            hands, board, game=game, method=method, stderr=stderr, threads=1, progress=progress
        )
        return result.equity[0]

    return Job(
        label,
        partial(deal_spots, spot_count, game, seats, board_count),
        partial(np.allclose, rtol=0, atol=10 * stderr if stderr else _EXACT_TOLERANCE),
        {"pokereval": partial(_map_spots, compute_equity)},
        {name: partial(_map_spots, adapter) for name, adapter in adapters.items()},
        min_round_count=2 if stderr else 3,
    )


def _get_poker_equity_adapters(variant: str) -> dict[str, Callable[..., float]]:
    return {"poker-equity": partial(peers.enumerate_with_poker_equity, variant)}


_ROW_PEERS = {"pokerfast": peers.evaluate_rows_with_pokerfast}
_POKERFAST = {"pokerfast": peers.enumerate_with_pokerfast}
_RANGE_PEERS = _POKERFAST | {"xiapl": peers.enumerate_ranges_with_xiapl}
_HAND_PEERS = {
    **_POKERFAST,
    "xiapl": peers.enumerate_hands_with_xiapl,
    **_get_poker_equity_adapters("holdem"),
}
_SAMPLING_PEERS = {"pokerfast": partial(peers.sample_with_pokerfast, stderr=_STDERR)}

ENUMERATION_JOB = Job(
    "evaluate every seven-card hand",
    iterate_all_hands,
    have_same_order,
    {"pokereval": partial(pe.evaluate_batch, threads=1)},
    _ROW_PEERS,
)
"""Its inputs are an iterator of batches, each of which is timed once."""

JOBS = [
    Job(
        "evaluate a row of an array",
        partial(deal_hands, _HAND_COUNT),
        have_same_order,
        {
            f"pokereval, {path}, threads={threads}": partial(_evaluate_on_path, path, threads)
            for path in reversed(row_evaluator.SIMD_PATHS)
            for threads in list_thread_counts()
        },
        _ROW_PEERS,
    ),
    Job(
        "evaluate a string",
        lambda: pe.card_text(deal_hands(_TEXT_COUNT)),
        have_same_order,
        {"pokereval": _evaluate_texts, "pokereval, evaluate_batch": pe.evaluate_batch},
        {
            "holdem-hand-evaluator": peers.evaluate_with_holdem_hand_evaluator,
            "phevaluator": peers.evaluate_with_phevaluator,
            "eval7": peers.evaluate_with_eval7,
            "treys": peers.evaluate_with_treys,
            "pokerkit": peers.evaluate_with_pokerkit,
        },
    ),
    _define_equity_job("two hands, preflop", [2, 2], 0, 3, _HAND_PEERS),
    _define_equity_job("two hands, flop", [2, 2], 3, 200, _HAND_PEERS),
    _define_equity_job("a hand and a range, flop", [2, MEDIUM_RANGE], 3, 30, _RANGE_PEERS),
    _define_equity_job("two ranges, preflop", ["QQ+,AKs,AKo", TIGHT_RANGE], 0, 1, _POKERFAST),
    _define_equity_job("two ranges, flop", [WIDE_RANGE, MEDIUM_RANGE], 3, 1, _RANGE_PEERS),
    _define_equity_job(
        "two Omaha hands, preflop", [4, 4], 0, 1, _get_poker_equity_adapters("omaha"), "omaha"
    ),
    _define_equity_job(
        "two stud hands, fifth street", [5, 5], 0, 2, _get_poker_equity_adapters("stud"), "stud"
    ),
    _define_equity_job(
        "a hand and five random, sampled",
        [2, *["random"] * 5],
        0,
        1,
        _SAMPLING_PEERS,
        stderr=_STDERR,
    ),
    _define_equity_job(
        "three ranges, sampled",
        [TIGHT_RANGE, MEDIUM_RANGE, WIDE_RANGE],
        0,
        1,
        _SAMPLING_PEERS,
        stderr=_STDERR,
    ),
]
