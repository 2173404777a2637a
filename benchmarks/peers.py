"""The helpers that several benchmarks use to call and select peer libraries."""

import timeit
from functools import cache

import poker_equity
import pytest

from pokereval.cli.bench import peers
from tests.games.test_every_game import get_poker_equity_variant

XIAPL_EXACT = peers.get_xiapl_exact_options()
enumerate_with_xiapl = peers.enumerate_ranges_with_xiapl


@cache
def import_optional_peer(module_name):
    """Import a peer, or skip the benchmark if the peer is not installed."""
    return pytest.importorskip(module_name, reason=f"the peer {module_name} is not installed")


def measure_min_seconds(function):
    return min(timeit.repeat(function, number=1, repeat=3))


def enumerate_with_poker_equity(game_name, *spot):
    return peers.enumerate_with_poker_equity(get_poker_equity_variant(game_name), *spot)


def sample_with_poker_equity(game_name, hands, seed):
    result = poker_equity.chunk_from_text(
        get_poker_equity_variant(game_name), hands, samples=30_000, seed=seed, threads=1
    )
    return result["players"][0]["equity"]
