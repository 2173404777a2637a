"""The Monte Carlo job for a GPU. CUDA is imported only when such a job is created."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from ... import costs
from ...deals.request import Request
from ...errors import PokerError
from ...execution.adaptive_batch import AdaptiveBatchSizer
from ...execution.runner import Chunk, Runner, split_steps
from ...games import Game, Shape, format_game_name, get_shape
from ...kernels.accumulator import Accumulator
from ...kernels.pair_tables import get_pair_tables
from ...kernels.sampled.sampler import RangeTables
from ...kernels.sinks import Sink
from .sampler import MIN_CLUSTER_COUNT, Sampler, SamplerConfig

_LAUNCH_SECONDS = 0.05
"""The target duration of a launch. Ctrl-C is handled only between launches."""
_MIN_LAUNCH_SIZE = 4096
"""The number of clusters that even a small GPU runs at once, so that fewer would save no time."""


@contextmanager
def _convert_cuda_errors() -> Iterator[None]:
    """Convert any failure of CUDA's compiler, driver or device to a `PokerError`."""
    try:
        yield
    except PokerError:
        raise
    except Exception as error:  # The CUDA libraries' exceptions have no common base class.
        raise PokerError(f'device="cuda" failed with {type(error).__name__}: {error}') from error


@cache
@_convert_cuda_errors()
def import_gpu_kernels() -> ModuleType:
    """Return the module `kernels.sampled.cuda`, or raise an error that names what is missing."""
    if not find_spec("numba_cuda"):
        raise PokerError(
            'device="cuda" needs numba-cuda, which comes with the project\'s [cuda] extra '
            "on Python 3.14"
        )
    from numba import cuda

    if cuda.is_available():
        from ...kernels.sampled import cuda as kernels

        return kernels
    if not cuda.cudadrv.nvvm.is_available():
        raise PokerError(
            'device="cuda" needs the CUDA compiler library libNVVM, which was not found; '
            "reinstall the [cuda] extra"
        )
    raise PokerError(
        'device="cuda" needs an NVIDIA GPU and its driver, and none was found '
        f"({cuda.cuda_error() or 'no device'})"
    )


@lru_cache(maxsize=4)
def _get_device_pair_tables(game: Game) -> Any:
    return import_gpu_kernels().copy_to_device(get_pair_tables(game))


class GpuSampler(Sampler):
    """The basic sampler on a GPU.

    Its chunks depend only on the request. Timing decides only how a chunk is split into launches.
    """

    def generate_chunks(self) -> Iterator[Chunk]:
        config = self.config
        first_size = max(int(config.estimated_deal_count), MIN_CLUSTER_COUNT * self.cluster_size)
        seconds_per_deal = self.seconds_per_deal / costs.GPU_SPEEDUP
        return split_steps(config.max_deal_count, seconds_per_deal, first_size, self.cluster_size)

    @cached_property
    def _launch_sizer(self) -> AdaptiveBatchSizer:
        return AdaptiveBatchSizer(_LAUNCH_SECONDS, _MIN_LAUNCH_SIZE)

    @cached_property
    def _device_spec(self) -> Any:
        return import_gpu_kernels().copy_to_device(self.range_sampler.deal_spec)

    @cached_property
    def _device_range_tables(self) -> Any:
        return import_gpu_kernels().copy_to_device(self.range_sampler.tables)

    @_convert_cuda_errors()
    def sample_deals(
        self, tables: RangeTables, rng_state: np.uint64, deal_count: int
    ) -> Accumulator:
        kernels = import_gpu_kernels()
        request = self.request
        game = request.game
        sizes = kernels.KernelSizes(
            request.seat_count,
            game.hand,
            len(game.parts),
            self.kernel_choice.deck_pass["cards_per_deal"],
        )
        is_cached = tables is self.range_sampler.tables  # SMC has new tables for each chunk.
        task = kernels.GpuTask(
            _get_device_pair_tables(game),
            self._device_spec,
            self._device_range_tables if is_cached else kernels.copy_to_device(tables),
            rng_state,
            deal_count,
            self.cluster_size,
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Grid size")  # A small job may not fill the GPU.
            accumulator: Accumulator = kernels.sample_on_gpu(sizes, task, self._launch_sizer)
        return accumulator


def create_gpu_sampler(request: Request, sink: Sink, config: SamplerConfig) -> Sampler:
    """Return a `GpuSampler`. If a GPU cannot run `request`, raise instead of using the CPU."""
    if get_shape(request.game) is not Shape.TWO_HOLE_CARDS:
        raise PokerError(
            f'device="cuda" runs hold\'em and the Omaha games, not {format_game_name(request.game)}'
        )
    if not request.is_equity_only:
        raise PokerError('device="cuda" takes no stakes, declarations or runs')
    if request.has_choices:
        raise PokerError('device="cuda" makes no discards; give the cards that each seat keeps')
    import_gpu_kernels()
    return GpuSampler(request, sink, config)


def configure_gpu_runner(runner: Runner) -> Runner:
    """Return `runner` limited to the calling thread, which launches every kernel."""
    if runner.executor is not None:
        raise PokerError('give device="cuda" or an executor, not both')
    return runner._replace(threads=1)
