"""The Hypothesis settings and the fixtures that all tests share."""

import random
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from pokereval.cli import main

settings.register_profile(
    "deterministic",
    derandomize=True,
    deadline=None,
    max_examples=150,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("deterministic")


@pytest.fixture
def rng(request):
    """Return a random number generator that is seeded with the test's name."""
    return random.Random(request.node.name)


@pytest.fixture
def run():
    """Return a function that runs a command, asserts its exit `status` and returns its output."""

    def invoke_cli(command_line, status=0, input=None):
        result = CliRunner().invoke(main, shlex.split(command_line), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke_cli
