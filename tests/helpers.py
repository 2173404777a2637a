"""Assertions and factories that the tests share."""

import os
import subprocess
import sys
import textwrap
from itertools import pairwise
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.deals.decisions import PlayOptions, read_request
from pokereval.equities.exact.enumeration import DealEnumeration
from pokereval.equities.sampled.sampler import Sampler, SamplerConfig
from pokereval.execution.runner import Runner
from pokereval.kernels.sinks import build_equity_sink, build_general_sink

ROOT = Path(__file__).parent.parent


def make_random_hands(hand_count, hand_size, min_card=0, stop_card=52, seed=0):
    """Return rows of distinct cards from `range(min_card, stop_card)`."""
    decks = np.tile(np.arange(min_card, stop_card, dtype=np.uint8), (hand_count, 1))
    return np.random.default_rng(seed).permuted(decks, axis=1)[:, :hand_size].copy()


def assert_same_order(strengths, reference_values):
    """Assert that `strengths` are ordered, ties included, exactly as `reference_values` are."""
    for weaker, stronger in pairwise(sorted(set(zip(reference_values, strengths)))):
        assert weaker[0] < stronger[0], (weaker, stronger)
        assert weaker[1] < stronger[1], (weaker, stronger)


def assert_matches(result, expected):
    """Assert that `result` is exact and has the `expected` equity, wins, ties and deal count."""
    equity, win, tie, deal_count = expected
    assert result.exact
    assert result.equity == pytest.approx(equity, abs=1e-12)
    assert result.win == pytest.approx(win, abs=1e-12)
    assert result.tie == pytest.approx(tie, abs=1e-12)
    assert result.deals == deal_count


def assert_near(result, expected_equity):
    """Assert that `result` is sampled and within 4.5 standard errors of `expected_equity`."""
    assert not result.exact
    for actual, stderr, expected in zip(result.equity, result.stderr, expected_equity, strict=True):
        assert abs(actual - expected) < 4.5 * stderr, (result, expected_equity)


def assert_calibrated(results, expected_equity, seat=0, min_error_ratio=0.8):
    """Assert that the `results` of many seeds are unbiased and report their true standard error.

    `min_error_ratio` is the minimum ratio of the observed error to the reported error.
    """
    errors = np.array([result.equity[seat] - expected_equity[seat] for result in results])
    stderrs = np.array([result.stderr[seat] for result in results])
    rms_stderr = np.sqrt(np.mean(stderrs**2))
    assert abs(errors.mean()) < 3.5 * rms_stderr / len(results) ** 0.5
    assert min_error_ratio < errors.std() / rms_stderr < 1.2
    assert max(abs(errors) / stderrs) < 6


def spy_on(owner, name):
    """Return a patch that records the calls of the method `name` of `owner`, which still runs."""
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def enumerate_equity(hands, board, dead, game, assume=None):
    """Return the exact equity from the general kernel, even if a faster method applies."""
    request = read_request(pe.get_game(game), hands, board, dead, None, PlayOptions(assume=assume))
    job = DealEnumeration(request, build_general_sink(request.game))
    return pe.Equity(request, job.run(Runner()))


def make_sampler(game, hands, board="", dead="", seed=1, stderr=0.01, trials=None):
    request = read_request(pe.get_game(game), hands, board, dead)
    return Sampler(request, build_equity_sink(request.game), SamplerConfig(seed, stderr, trials))


def run_python(code, cwd=ROOT, **environment):
    """Run `code` in a new interpreter with extra `environment` variables, and return its output."""
    process = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        capture_output=True,
        text=True,
        timeout=600,
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )
    assert process.returncode == 0, process.stderr
    return process.stdout.strip()
