"""Selecting the Monte Carlo method for a request."""

__lazy_modules__ = [
    "pokereval.equities.sampled.cartesian",
    "pokereval.equities.sampled.gpu",
    "pokereval.equities.sampled.policies",
    "pokereval.equities.sampled.smc",
]

from ...deals.range_sampler import HandSource
from ...deals.request import Request
from ...execution.job import Job
from ...kernels.sinks import Sink
from .cartesian import select_cartesian_sampler
from .gpu import create_gpu_sampler
from .policies import attach_policy
from .sampler import Sampler, SamplerConfig
from .smc import SmcSampler


def create_sampling_job(
    request: Request, sink: Sink, config: SamplerConfig, device: str = "cpu"
) -> Job:
    """Return the fastest job that samples `request` on `device`, or raise if no deal is legal.

    A job for the device "cuda" needs the runner that `gpu.configure_gpu_runner` returns.
    """
    if request.has_choices:
        request = attach_policy(request)
    is_on_gpu = device == "cuda"
    create_basic_sampler = create_gpu_sampler if is_on_gpu else Sampler
    sampler = create_basic_sampler(request, sink, config)
    if sampler.range_sampler.source is HandSource.SMC:
        return SmcSampler(sampler)
    if is_on_gpu:  # The Cartesian kernel runs only on the CPU.
        return sampler
    return select_cartesian_sampler(sampler) or sampler
