"""The distribution of a hand's final score in any game, from the general scorer.

It is counted over every deal if that is fast enough, and otherwise sampled.
"""

__lazy_modules__ = ["pokereval.equities.sampled.policies"]

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from ..cards.combos import Array
from ..deals.candidates import NoLegalDealError
from ..deals.request import Request
from ..equities.exact.enumeration import DealEnumeration
from ..equities.methods import Method, relax_stderr
from ..equities.sampled.factory import create_sampling_job
from ..equities.sampled.policies import attach_policy
from ..equities.sampled.sampler import DEFAULT_STDERR, SamplerConfig
from ..errors import PokerError
from ..execution.runner import MAX_SECONDS, Runner
from ..execution.seeds import read_seed
from ..games import Game, Part
from ..kernels.sinks import build_count_sink
from .score_labels import ScoreLabels

_AUTO_EXACT_SECONDS = 3
_MAX_BERNOULLI_VARIANCE = 0.25


class Counts(NamedTuple):
    """A histogram of a hand's scores. The last two fields are set only if it was sampled."""

    by_index: Array
    """The counts by the index of `ScoreLabels`. They are integers unless deals have weights."""
    seed: int | None = None
    effective_sample_size: float = 0


def get_max_exact_seconds(method: Method) -> float:
    """Return the longest time that `method` allows for an exact count, or -1 if it must sample."""
    if method.name != "auto":
        return MAX_SECONDS if method.name == "exact" else -1
    if method.stderr is None and method.trials is None:
        return _AUTO_EXACT_SECONDS
    return _AUTO_EXACT_SECONDS / 30  # The caller has accepted a sample.


def cast_if_integral(counts: Array) -> Array:
    """Return `counts` as integers if none has a fractional part, and otherwise unchanged."""
    return counts.astype(np.int64) if (counts % 1 == 0).all() else counts


def _restrict_to_part(request: Request, part: Part) -> Game:
    """Return a variant of the game of `request` whose last part is `part`, with no unneeded
    part."""
    game = request.game
    parts = [replace(part, scoop=False, pay_left=False)]
    if request.has_choices:  # Every part counts in a choice.
        parts = [*game.parts] if game.parts[-1] == part else [*game.parts, *parts]
    elif game.draws > 1:  # The first part decides which cards are kept for a target.
        parts.insert(0, game.parts[0])
    follow = replace(game.follow, carry=False) if game.follow else None
    return game.replace(pot=parts, need=0, follow=follow)


def count_general(request: Request, labels: ScoreLabels, method: Method, runner: Runner) -> Counts:
    """Return the histogram of the first seat's score for the part `labels.part`."""
    if request.has_choices and method.name != "exact":
        request = attach_policy(request)
    game = _restrict_to_part(request, labels.part)
    request = request._replace(game=game)
    sink = build_count_sink(labels.max_index, len(game.parts) - 1, game.entries, labels.base)
    enumeration = DealEnumeration(request, sink)
    can_enumerate = DealEnumeration.supports_request(request)
    if can_enumerate and enumeration.seconds <= get_max_exact_seconds(method):
        accumulator = enumeration.run(runner)
        if not accumulator.total_weight:
            raise NoLegalDealError
        return Counts(cast_if_integral(accumulator.score_counts))
    if method.name == "exact":
        reason = "would take over an hour" if can_enumerate else "is not possible for this deal"
        raise PokerError(f'an exact count {reason}; give more cards, or omit method="exact"')
    stderr = method.stderr or relax_stderr(request, DEFAULT_STDERR)
    trials = method.trials or ceil(_MAX_BERNOULLI_VARIANCE / stderr**2)
    seed = read_seed(method.seed)
    config = SamplerConfig(seed, trials=trials, shares_hands=False, is_binomial=True)
    accumulator = create_sampling_job(request, sink, config).run(runner)
    if not accumulator.total_weight:
        raise PokerError(f"no legal deal occurred in trials={trials:,}; increase trials")
    counts = accumulator.score_counts * (trials / accumulator.total_weight)
    return Counts(cast_if_integral(counts), seed, accumulator.effective_cluster_count)
