"""Breakdowns whose cells share their work, compared with a separate call for each cell."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.equities.batch.row_sampler import RowSampler
from pokereval.equities.exact.enumeration import KnownHands
from pokereval.equities.exact.heads_up import HandVsRange
from pokereval.equities.exact.sweeps import OmahaRanges, OutcomeSweep, ThreeRanges, TwoRanges
from tests.helpers import assert_matches, assert_near, spy_on
from tests.reference import DECK, compute_brute_force_equity, split_cards

HIGH_CARDS = [card for card in DECK if card[0] in "6789TJQKA"]
LOW_CARDS = "".join(card for card in DECK if card[0] in "234567")
RANGES = ["TT+,AJ+", "88+:0.3,AK,KQs:0.7", "AhKh,QQ,T9s", "A9+,JhTh:0.5", "Ah??", "random"]


def assert_matches_separate_calls(breakdown, hands, board="", sample_size=5, **options):
    """Compare about `sample_size` entries of `breakdown` with `equity` on their boards."""
    keys = list(breakdown)
    for key in keys[:: len(keys) // sample_size + 1]:
        result = breakdown[key]
        expected = pe.equity(hands, board + key, method="exact", **options)
        assert_matches(result, (expected.equity, expected.win, expected.tie, expected.deals))
        for name in ("low", "payouts", "outcomes"):
            assert getattr(result, name) == pytest.approx(getattr(expected, name), abs=1e-9)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    hands=st.lists(st.sampled_from(RANGES), min_size=2, max_size=3),
    cards=st.permutations([card for card in HIGH_CARDS if card != "Ah"]),
    board_count=st.integers(3, 4),
    dead_count=st.integers(0, 2),
    game=st.sampled_from(["holdem", "short-deck"]),
    has_stakes=st.booleans(),
)
def test_sweep_by_next_card_matches_separate_calls(
    hands, cards, board_count, dead_count, game, has_stakes
):
    assume(sum("Ah" in hand for hand in hands) < 2)
    board = "".join(cards[:board_count])
    options = {"game": game, "dead": "".join(cards[5 : 5 + dead_count])}
    if has_stakes:
        options["stakes"] = [10, 30, 50][: len(hands)]
    result = pe.equity(hands, board, method="exact", **options)
    with spy_on(OutcomeSweep, "sum_by_board") as spy:
        breakdown = result.by_next_card()
    assert spy.called
    assert_matches_separate_calls(breakdown, hands, board, sample_size=3, **options)
    columns = breakdown.to_columns()
    assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(result.equity[0])


@pytest.mark.parametrize(
    ("hands", "job_type", "method_name"),
    [
        (["TT+,AJ+", "88+,KT+"], TwoRanges, "sum_by_board"),
        (["TT+:1e-9,AhJh,AQ", "88+,KT+:0.3"], TwoRanges, "sum_by_board"),
        pytest.param(
            ["TT+,AJ+", "88+:0.5,KT+", "Q9+"], ThreeRanges, "sum_by_board", marks=pytest.mark.slow
        ),
        (["AhKh", "88+:0.5,KT+"], HandVsRange, "accumulate_rows"),
        (["AhKh", "QsQd", "9c8c"], KnownHands, "accumulate_rows"),
    ],
)
def test_by_flop_matches_separate_calls(hands, job_type, method_name):
    result = pe.equity(hands, dead=LOW_CARDS, method="exact")
    with spy_on(job_type, method_name) as spy:
        breakdown = result.by_flop()
    assert spy.called
    assert_matches_separate_calls(breakdown, hands, dead=LOW_CARDS)
    columns = breakdown.to_columns()
    assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(result.equity[0])


def test_pattern_is_swept_and_flop_matches_reference():
    hands = ["AA,KQs", "QQ,AKs"]
    with spy_on(TwoRanges, "sum_by_board") as spy:
        breakdown = pe.equity(hands, "AKx", dead=LOW_CARDS).by_flop()
    assert spy.called
    assert_matches_separate_calls(breakdown, hands, dead=LOW_CARDS)
    expected = compute_brute_force_equity(
        [["As", "Ad"], ["Qs", "Qd"]], split_cards("AhKh9c"), split_cards(LOW_CARDS)
    )
    assert_matches(
        pe.equity(["AsAd,KhQh", "QsQd,AhKh"], dead=LOW_CARDS).by_flop()["AhKh9c"], expected
    )


@pytest.mark.slow
def test_omaha_hi_lo_by_next_card_matches_separate_calls():
    hands = ["A2:$ds,KK:$ds@50", "A3:$ds"]
    options = {"game": "omaha-hi-lo", "dead": "".join(card for card in DECK if card[0] in "9TJ")}
    with spy_on(OmahaRanges, "sum_by_board") as spy:
        breakdown = pe.equity(hands, "Kh8h4c", method="exact", **options).by_next_card()
    assert spy.called
    assert_matches_separate_calls(breakdown, hands, "Kh8h4c", **options)


def test_three_ranges_with_tiny_weights_are_not_swept_together():
    hands = ["AA,QJ:1e-12", "AA,T9:1e-12", "KK,87"]
    with spy_on(OutcomeSweep, "sum_by_board") as spy:
        breakdown = pe.equity(hands, "Kh8h4c").by_next_card()
    assert not spy.called
    assert_matches_separate_calls(breakdown, hands, "Kh8h4c")


def test_sampled_flops_are_one_batch():
    hands = ["AhKhQd9d", "KK:$ds,JT98@30"]
    options = {"game": "omaha", "dead": LOW_CARDS}
    result = pe.equity(hands, method="monte-carlo", trials=1000, seed=1, **options)
    with spy_on(RowSampler, "accumulate_rows") as spy:
        breakdown = result.by_flop(threads=1)
    assert spy.called
    for flop in list(breakdown)[::100]:
        assert breakdown[flop].deals == 1000
        assert_near(breakdown[flop], pe.equity(hands, flop, method="exact", **options).equity)
    assert result.by_flop(threads=2)[flop].equity == breakdown[flop].equity


def test_pattern_with_few_trials_reports_its_true_error():
    result = pe.equity(["AhKh", "88+,KT+"], "Qxx", method="monte-carlo", trials=1000, seed=1)
    equity = result.equity[0]
    assert result.stderr[0] > 0.5 * (equity * (1 - equity) / result.deals) ** 0.5


@pytest.mark.parametrize("trials", [200, pytest.param(2000, marks=pytest.mark.slow)])
def test_sampled_flops_report_their_true_error(trials):
    options = {"hands": ["AhKh", "88+,KT+:0.5"], "board": "Qxx", "dead": LOW_CARDS}
    exact = pe.equity(**options).by_flop()
    sampled = pe.equity(**options, method="monte-carlo", trials=trials, seed=1).by_flop()
    errors = np.array([sampled[flop].equity[0] - exact[flop].equity[0] for flop in exact])
    z_scores = errors / [sampled[flop].stderr[0] for flop in exact]
    assert abs(z_scores.mean()) < 0.4
    assert 0.8 < z_scores.std() < 1.2
