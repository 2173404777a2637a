"""The Independent Chip Model, against a sum over every finishing order."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from pokereval.kernels.icm import MAX_ENUMERATED_PLAYERS
from pokereval.pots import icm
from tests.helpers import spy_on


def sum_over_finishing_orders(stacks, prizes):
    expected_prizes = [0.0] * len(stacks)
    for order in permutations(range(len(stacks))):
        ordered_stacks = [stacks[player] for player in order]
        probability = np.prod(
            [stack / sum(ordered_stacks[place:]) for place, stack in enumerate(ordered_stacks)]
        )
        for player, prize in zip(order, prizes):
            expected_prizes[player] += probability * prize
    return expected_prizes


@given(
    st.lists(st.integers(1, 10**6), min_size=1, max_size=5),
    st.lists(st.integers(0, 999), min_size=1, max_size=7),
)
def test_icm_matches_sum_over_finishing_orders(stacks, prizes):
    prizes = sorted(prizes, reverse=True)
    assert pe.icm(stacks, prizes) == pytest.approx(sum_over_finishing_orders(stacks, prizes))


def sum_over_remaining_sets(stacks, prizes):
    expected_prizes = [0.0] * len(stacks)
    probabilities = {frozenset(range(len(stacks))): 1.0}
    for prize in prizes:
        next_probabilities = defaultdict(float)
        for players, set_probability in probabilities.items():
            total_chips = sum(stacks[player] for player in players)
            for player in players:
                probability = set_probability * stacks[player] / total_chips
                expected_prizes[player] += probability * prize
                next_probabilities[players - {player}] += probability
        probabilities = next_probabilities
    return expected_prizes


@pytest.mark.parametrize("max_exponent", [0, 2, 11.9])
@pytest.mark.parametrize(
    ("player_count", "prize_count"),
    [(MAX_ENUMERATED_PLAYERS, 11), (9, 4), (12, 12), (12, 11), (13, 20), (14, 1), (17, 3), (40, 2)],
)
def test_icm_matches_sum_over_remaining_sets(player_count, prize_count, max_exponent):
    stacks = 10 ** np.random.default_rng(player_count).uniform(0, max_exponent, player_count)
    prizes = [100 / place for place in range(1, prize_count + 1)]
    expected = sum_over_remaining_sets(stacks.tolist(), prizes)
    assert pe.icm(stacks, prizes) == pytest.approx(expected, abs=1e-9)


def compute_icm_or_message(stacks, prizes):
    try:
        return pe.icm(stacks, prizes)
    except pe.PokerError as error:
        return str(error)


AMOUNTS = st.integers(0, 9) | st.sampled_from(
    [-1, 0.5, 1e-13, 1e18, 2e18, 10**400, np.nan, np.inf, True, "3", None]
)


@given(st.lists(AMOUNTS, max_size=3), st.lists(AMOUNTS, max_size=2))
def test_kernel_validates_lists_as_python_validates_iterators(stacks, prizes):
    expected = compute_icm_or_message(iter(stacks), iter(prizes))
    assert compute_icm_or_message(stacks, prizes) == expected


def test_only_lists_of_numbers_skip_python_validation():
    with spy_on(icm, "read_prizes") as reader:
        assert pe.icm([5, 3.0], [2]) == pe.icm(["5", "3"], [2])
    assert reader.call_count == 1


def test_threads_have_separate_workspaces():
    fields = [list(range(1, player_count)) for player_count in range(2, 200)]
    expected = [pe.icm(stacks, [5, 3]) for stacks in fields]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda stacks: pe.icm(stacks, [5, 3]), fields)) == expected


@pytest.mark.parametrize("prize_count", [1, 150, 1000])
def test_thousand_players_share_all_prizes_in_stack_order(prize_count):
    stacks = np.arange(1, 1001) ** 2
    prizes = 1e4 / np.arange(1, prize_count + 1)
    values = np.array(pe.icm(stacks, prizes))
    assert values.sum() == pytest.approx(prizes.sum(), rel=1e-10)
    assert (np.diff(values) > 0).all()
    if prize_count == 1:
        assert values == pytest.approx(1e4 * stacks / stacks.sum())
    assert pe.icm([7] * 1000, prizes) == pytest.approx([prizes.sum() / 1000] * 1000)


def test_equal_starting_stacks_share_last_places():
    values = pe.icm([0, 300, 0, 100], [50, 30, 15, 5], starting_stacks=[100] * 4)
    assert values == (10, 45, 10, 35)


@pytest.mark.parametrize(
    ("stacks", "prizes", "message"),
    [
        ([0, 0], [1], "who has chips"),
        ([1, 2], [], "at least one prize"),
        ([1, -2], [1], "a stack must be"),
        ([1, float("nan")], [1], "a stack must be"),
        ([1, 2], ["half"], "a prize must be"),
        ([1e-9, 1e9], [1], "trillionth"),
        (range(1, 10**9), [1], "too many items in stacks"),
        ([1] * 10_001, [1], "too many items in stacks"),
        ([1], [1] * 10_001, "too many items in prizes"),
    ],
)
def test_icm_rejects_invalid_input(stacks, prizes, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.icm(stacks, prizes)


def test_icm_command_prints_expected_prizes(run):
    assert "38.393" in run("icm 5000 3000 2000 --prizes 50,30,20")
