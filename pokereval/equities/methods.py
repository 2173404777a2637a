"""Selects the method for a request, or for rows of a batch, by its estimated running time."""

__lazy_modules__ = [
    "pokereval.equities.batch.row_sampler",
    "pokereval.equities.exact.discards",
    "pokereval.equities.exact.per_pot",
    "pokereval.equities.sampled.factory",
    "pokereval.equities.sampled.policies",
    "pokereval.equities.sampled.sampler",
    "pokereval.execution.seeds",
    "pokereval.pots.declare",
]

from math import ceil, inf, sqrt
from typing import Any, NamedTuple

from .. import costs
from ..deals.candidates import NoLegalDealError, list_live_hands
from ..deals.request import Request
from ..errors import PokerError, look_up_name, validate_float, validate_int
from ..execution.runner import MAX_SECONDS, Runner
from ..execution.seeds import read_seed
from ..games import Game, Shape, cache_per_game, get_shape
from ..kernels.accumulator import Accumulator
from ..kernels.sinks import Sink, build_equity_sink, build_general_sink
from ..pots.declare import get_player_mask
from .batch.row_sampler import RowSampler
from .exact.discards import DiscardJob, build_kept_request
from .exact.enumeration import DealEnumeration, HandProduct, KnownHands, SingleLookupCount
from .exact.equivalent_boards import BoardClassEnumeration
from .exact.heads_up import HandVsRange, KnownMatchups, MatchupLookup, RangeSweep
from .exact.omaha_vs_random import OmahaVsRandom
from .exact.per_pot import PerPotJob, list_pot_requests, supports_per_pot
from .exact.runs import RunEnumeration
from .exact.sweeps import OmahaRanges, ThreeRanges
from .job import ExactJob, RowJob
from .sampled.factory import create_sampling_job
from .sampled.policies import attach_policy
from .sampled.sampler import DEFAULT_STDERR, Sampler, SamplerConfig

type JobTypes = tuple[type[ExactJob], ...]

MAX_AUTO_EXACT_SECONDS = 0.25
_MAX_EQUITY_VARIANCE = 0.25
_POLICY_SAMPLE_SECONDS = 3
_MAX_RELAXATION = 10
_METHOD_NAMES = {name: name for name in ("auto", "exact", "monte-carlo")}
EXACT_JOBS: dict[Shape, JobTypes] = {
    Shape.TWO_HOLE_CARDS: (
        KnownHands,
        HandVsRange,
        OmahaVsRandom,
        HandProduct,
        MatchupLookup,
        RangeSweep,
        ThreeRanges,
        OmahaRanges,
    ),
    Shape.SINGLE_LOOKUP: (SingleLookupCount, DealEnumeration, BoardClassEnumeration),
    Shape.GENERAL: (DealEnumeration, BoardClassEnumeration, RunEnumeration),
}


class Method(NamedTuple):
    """The caller's validated options for how to compute a result."""

    name: str = "auto"
    stderr: float | None = None
    trials: int | None = None
    seed: int | None = None
    device: str = "cpu"


AUTO = Method()


def read_device(device: Any) -> str:
    return look_up_name(device, {"cpu": "cpu", "cuda": "cuda"}, "device")


def read_method(name: Any, stderr: Any, trials: Any, seed: Any, device: Any = "cpu") -> Method:
    """Validate the public arguments `method`, `stderr`, `trials`, `seed` and `device`."""
    # Fast path for the defaults, which are interned. `==` would raise for an array.
    has_default_names = name is AUTO.name and device is AUTO.device
    if has_default_names and stderr is None and trials is None and seed is None:
        return AUTO
    name = look_up_name(name, _METHOD_NAMES, "method")
    device = read_device(device)
    if stderr is not None and trials is not None:
        raise PokerError("give stderr or trials, not both")
    if name == "exact" and (stderr is not None or trials is not None):
        raise PokerError('stderr and trials mean nothing with method="exact"')
    if name == "exact" and device == "cuda":
        raise PokerError('device="cuda" only samples, so it cannot be used with method="exact"')
    return Method(
        "monte-carlo" if device == "cuda" else name,
        None if stderr is None else validate_float(stderr, "stderr", 1e-7, 0.5),
        None if trials is None else validate_int(trials, "trials", 1, 10**15),
        None if seed is None else read_seed(seed),
        device,
    )


@cache_per_game
def _list_equity_only_methods(game: Game) -> tuple[JobTypes, Sink]:
    return EXACT_JOBS[get_shape(game)], build_equity_sink(game)


def _build_table_sink(request: Request) -> Sink:
    """Return the sink for a `request` that has stakes, declarations or several runs."""
    game = request.game
    pots = None
    fields: dict[str, Any] = {}
    if stakes := request.stakes:
        pots = [
            (amount / stakes.contested_total, sum([get_player_mask(seat, game) for seat in seats]))
            for amount, seats in stakes.pots
        ]
        if stakes.tournament:
            fields["bounties"] = stakes.tournament.bounties
            fields["last_pots"] = stakes.list_last_pots()
    if request.run_count > 1:
        fields["run_count"] = request.run_count
    return build_general_sink(game, request.declarations, pots, **fields)


def list_exact_methods(request: Request) -> tuple[JobTypes, Sink]:
    """Return the exact methods that support the game and sink of `request`, and that sink."""
    job_types, sink = _list_equity_only_methods(request.game)
    if not request.is_equity_only:
        sink = _build_table_sink(request)
        if request.run_count > 1:
            job_types = RunEnumeration, DealEnumeration
        else:
            job_types = tuple(job_type for job_type in job_types if job_type.supports_any_sink)
    return (() if request.has_choices else job_types), sink


def select_sink(request: Request) -> Sink:
    return list_exact_methods(request)[1]


def _create_discard_job(request: Request) -> DiscardJob | None:
    """Return the job for a discard from known cards, or None if there is none."""
    kept_request = build_kept_request(request)
    if kept_request is None:
        return None
    sink = select_sink(request)
    if isinstance(row_job := select_row_job(kept_request, AUTO), ExactJob):
        return DiscardJob(request, sink, row_job, None, is_reversed=False)
    if request.is_equity_only:  # A job for rows may need the known hand to be first.
        hands = kept_request.hands[::-1]
        reversed_request = kept_request.replace_cards(hands, kept_request.board, kept_request.dead)
        if isinstance(row_job := select_row_job(reversed_request, AUTO), HandVsRange):
            return DiscardJob(request, sink, row_job, None, is_reversed=True)
    # Separate jobs scale their weights separately, so they can be summed only on one board.
    job, _ = select_single_job(kept_request)
    if job is None or kept_request.board != request.board:
        return None
    return DiscardJob(request, sink, job, select_single_job, is_reversed=False)


def select_single_job(request: Request) -> tuple[ExactJob | None, float]:
    """Return the fastest exact job that covers all pots in one pass, and its estimated time."""
    if request.has_choices:
        discard_job = _create_discard_job(request)
        if discard_job is None or discard_job.seconds == inf:
            return None, inf
        return discard_job, discard_job.seconds
    job_types, sink = list_exact_methods(request)
    fastest_job = None
    min_seconds = inf
    for job_type in job_types:
        if job_type.supports_request(request):
            job = job_type(request, sink)
            if (seconds := job.seconds) < min_seconds:
                fastest_job = job
                min_seconds = seconds
            if min_seconds < costs.METHOD_SEARCH_SECONDS:
                break
    return fastest_job, min_seconds


def select_exact_job(request: Request) -> tuple[ExactJob | None, float]:
    """Return the exact job for `request` and its estimated time, or None and infinity."""
    if request.stakes is None or not supports_per_pot(request):
        return select_single_job(request)
    jobs, pot_seconds = zip(*map(select_single_job, list_pot_requests(request)))
    seconds = sum(pot_seconds)
    if seconds == inf:
        return None, inf
    return PerPotJob(request, jobs[0].sink, jobs, seconds), seconds


def select_row_job(request: Request, method: Method) -> RowJob | None:
    """Return the job for rows like `request`, or None if each row needs an exact job of its own.

    The selection depends on where the known cards are, and never on which cards they are.
    """
    job_types, sink = list_exact_methods(request)
    trials = method.trials
    if method.stderr is not None:
        trials = ceil(_MAX_EQUITY_VARIANCE / method.stderr**2)
    if KnownMatchups.supports_rows(request):
        return KnownMatchups(request, sink)
    for job_type in job_types:
        if (
            issubclass(job_type, RowJob)
            and job_type.supports_rows(request)
            and (trials is None or trials >= job_type.count_equivalent_trials(request))
        ):
            return job_type(request, sink)
    if trials is None:
        return None
    seed = read_seed(method.seed)
    config = SamplerConfig(seed, trials=trials, shares_hands=False, serves_any_row=True)
    return RowSampler(request, sink, config)


def build_sampler_config(method: Method, shares_hands: bool = True) -> SamplerConfig:
    return SamplerConfig(read_seed(method.seed), method.stderr, method.trials, shares_hands)


def create_sampler(request: Request, method: Method) -> Sampler:
    """Return the basic sampler of `request`."""
    return Sampler(request, select_sink(request), build_sampler_config(method))


def should_use_exact(job: ExactJob, seconds: float, method: Method, sample_count: int = 1) -> bool:
    """Return whether to run `job`, which takes `seconds`, instead of `sample_count` samples."""
    if method.name != "auto":
        return method.name == "exact" and seconds <= MAX_SECONDS
    if method.stderr is None and method.trials is None:
        if seconds <= MAX_AUTO_EXACT_SECONDS or job.is_always_selected:
            return True
    elif seconds <= costs.SAMPLER_SETUP_SECONDS:
        return True
    from .sampled.cartesian import estimate_sampling_seconds

    sampling_seconds = sample_count * estimate_sampling_seconds(create_sampler(job.request, method))
    return seconds <= min(sampling_seconds, MAX_SECONDS)


def relax_stderr(request: Request, stderr: float, sample_count: int = 1) -> float:
    """Return a default `stderr`, raised if `sample_count` samples of the policy would be slow.

    Only rollouts are so slow, and their play costs a seat more equity than this error.
    """
    if not request.policy:
        return stderr
    seconds_per_deal = sample_count * request.policy.deal_nanoseconds * costs.NANOSECOND
    affordable_stderr = sqrt(_MAX_EQUITY_VARIANCE * seconds_per_deal / _POLICY_SAMPLE_SECONDS)
    return max(stderr, min(affordable_stderr, _MAX_RELAXATION * stderr))


def attach_choices(request: Request) -> Request:
    """Return `request` with a policy, unless an exact job can make its choices."""
    return request if select_exact_job(request)[0] else attach_policy(request)


def solve_request(
    request: Request, method: Method, runner: Runner
) -> tuple[Accumulator, int | None]:
    """Return the accumulator of `request`, and the seed if it was sampled."""
    # An exact job finds better discards than a sampler's rollouts, so every `method` selects it.
    if method.name != "monte-carlo" or request.has_choices:
        job, seconds = select_exact_job(request)
        if job is not None and (request.has_choices or should_use_exact(job, seconds, method)):
            accumulator = job.run(runner)
            if accumulator.scalar_weight > 0:
                return accumulator, None
            for hand_range in request.ranges:  # A fully blocked range has a more specific error.
                list_live_hands(hand_range, request.unseen_mask)
            raise NoLegalDealError
    if method.device == "cuda":
        from .sampled.gpu import configure_gpu_runner

        runner = configure_gpu_runner(runner)
    if request.policy and method.stderr is None and method.trials is None:
        method = method._replace(stderr=relax_stderr(request, DEFAULT_STDERR))
    config = build_sampler_config(method)
    # This raises NoLegalDealError, which takes precedence over the errors below.
    sampling_job = create_sampling_job(request, select_sink(request), config, method.device)
    if method.name != "exact":
        return sampling_job.run(runner), config.seed
    if request.has_dependent_deals:
        raise PokerError(
            "several draws, a deck that may run out, bonus cards, and choices that are too many to "
            "count can only be sampled"
        )
    raise PokerError(
        "there are too many deals for an exact answer, which is limited to about an hour's "
        'work and to 5 million hands for a seat; use method="monte-carlo" with a small '
        "stderr, or name more cards"
    )
