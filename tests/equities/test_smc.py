"""Sequential Monte Carlo, for ranges that overlap too much for rejection sampling."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities import partition_weights
from pokereval.equities.sampled.smc import SmcSampler
from tests.helpers import assert_calibrated, assert_near, spy_on

BOARD = "2c7d9hTs"
CASES = {
    "narrow": ["KK+,AK:0.5", "QQ+", "QQ+,AKs", "KK+,JJ:0.01", "AK,QQ:0.2", "AA,KQs,88:0.003"],
    "bimodal": ["AhAs,KhKs:0.0007", "AhAs:0.0003,KhKs", "AhAs,KhKs,88:1e-7", "AhKd,JJ:1e-4"],
    "needs a low weight": ["AhAs,88:1e-13", "QQ,JJ", "QQ,JJ,66", "55,44", "AhAs,AhKd,AhKc"],
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    "options", [pytest.param({"stderr": 0.004}, marks=pytest.mark.slow), {"trials": 2000}], ids=str
)
def test_equity_is_unbiased_and_stderr_is_calibrated(name, options):
    expected = pe.equity(CASES[name], BOARD, method="exact").equity
    with spy_on(SmcSampler, "run") as spy:
        runs = [
            pe.equity(CASES[name], BOARD, method="monte-carlo", seed=seed, threads=1, **options)
            for seed in range(100)
        ]
    assert spy.call_count == len(runs)
    assert_calibrated(runs, expected, min_error_ratio=0.6)


def test_nine_nearly_identical_omaha_ranges_have_equal_equity():
    hands = [f"5%,2c2d2h2s@0.00000{digit}" for digit in range(1, 10)]
    assert_near(pe.equity(hands, game="omaha", stderr=0.002, seed=1), [1 / 9] * 9)


def test_five_narrow_hi_lo_ranges_match_reference_on_any_executor():
    hands = ["As2hKd3c", *["10%"] * 5]
    options = {"game": "omaha-hi-lo", "seed": 1, "stderr": 1e-3}
    result = pe.equity(hands, **options)
    assert result.equity[0] == pytest.approx(0.1420, abs=0.004)  # From importance sampling.
    with ThreadPoolExecutor(3) as pool:
        assert pe.equity(hands, **options, executor=pool) == result


def test_equity_proves_infeasibility_when_ranges_need_too_many_aces_and_kings():
    with pytest.raises(pe.PokerError, match="no legal deal"):
        pe.equity(["5%"] * 9, game="omaha-hi-lo")


def test_ranges_that_are_too_large_to_list_keep_their_symmetry():
    result = pe.equity(["AA", "AA", "KK", "KK@50"], game="omaha6", stderr=0.003, seed=1)
    assert abs(result.equity[2] - result.equity[3]) < 5 * result.stderr[2]


def test_sampled_cell_weights_match_enumerated_weights(monkeypatch):
    result = pe.equity(CASES["narrow"], BOARD, method="monte-carlo", trials=100, seed=1)
    monkeypatch.setattr(partition_weights, "_MAX_ENUMERATED_DEALS", 10**9)
    enumerated = result.by_next_card().to_columns()["probability"]
    monkeypatch.setattr(partition_weights, "_MAX_ENUMERATED_DEALS", 0)
    sampled = result.by_next_card().to_columns()["probability"]
    assert sampled != enumerated
    assert sampled == pytest.approx(enumerated, abs=5e-4)


def test_equity_batch_matches_exact_equity_against_overlapping_ranges():
    hands = ["8s8h", "AsQs", "KdJd"]
    against = ["KK+,AK:0.5", "QQ+", "QQ+,AKs", "KK+,JJ:0.01"]
    equities = pe.equity_batch(hands, BOARD, against=against, trials=20_000, seed=1)
    expected = [pe.equity([hand, *against], BOARD, method="exact").equity for hand in hands]
    assert equities == pytest.approx(np.array(expected), abs=0.02)


def test_hand_odds_counts_scores_when_ranges_need_smc():
    with spy_on(SmcSampler, "__call__") as spy:
        odds = pe.hand_odds(
            "A2**", game="omaha-hi-lo", part=1, against=["A2"] * 3, trials=20_000, seed=1
        )
    assert spy.called
    assert odds.total == pytest.approx(20_000)
    hands, boards = pe.deal(["A2"] * 4, game="omaha-hi-lo", n=2000, seed=1)
    lows = pe.evaluate_batch(hands[:, 0], boards, game="omaha", ranking="eight-or-better")
    assert odds["no low"].probability == pytest.approx((lows == 0).mean(), abs=0.04)
