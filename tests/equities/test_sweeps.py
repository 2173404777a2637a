"""`ThreeRanges` and `OmahaRanges`, compared with the enumeration of every tuple of hands."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.deals.decisions import read_request
from pokereval.equities.exact.enumeration import HandProduct
from pokereval.equities.exact.sweeps import OmahaRanges, ThreeRanges
from pokereval.execution.runner import Runner
from pokereval.kernels.sinks import build_equity_sink
from tests.helpers import assert_matches, spy_on
from tests.reference import DECK, compute_brute_force_equity, split_cards


def create_job(job_type, game, hands, board, dead, **options):
    request = read_request(pe.get_game(game), hands, board, dead)
    assert job_type.supports_request(request)
    return job_type(request, build_equity_sink(request.game), **options)


def assert_same_results(actual, expected):
    assert actual.deal_count == expected.deal_count
    if expected.deal_count:
        expected_seat_means = expected.values[:-1] / expected.total_weight
        seat_means = actual.values[:-1] / actual.total_weight
        assert seat_means == pytest.approx(expected_seat_means, abs=1e-9)


def assert_matches_hand_product(job_type, game, hands, board, dead="", seat=0):
    """Compare the totals, and then the results of about six combos of `seat`."""
    runner = Runner(1)
    expected = create_job(HandProduct, game, hands, board, dead).run(runner)
    assert_same_results(create_job(job_type, game, hands, board, dead).run(runner), expected)
    combo_job = create_job(job_type, game, hands, board, dead, seat=seat)
    masks, accumulators = combo_job.accumulate_by_combo(runner)
    assert accumulators.deal_count.sum() == expected.deal_count
    dealt_rows = np.flatnonzero(accumulators.deal_count)
    for row in dealt_rows[:: len(dealt_rows) // 6 + 1]:
        combo = "".join(card for index, card in enumerate(DECK) if masks[row] >> index & 1)
        combo_hands = [*hands[:seat], combo, *hands[seat + 1 :]]
        expected = create_job(HandProduct, game, combo_hands, board, dead).run(runner)
        assert_same_results(accumulators[row], expected)


@pytest.mark.parametrize(
    ("game", "hands", "board", "dead"),
    [
        ("holdem", ["QQ+,AK:0.5,76s", "99+,AKs,87s:0.3", "AJs+,TT:0.2,KK"], "Th9h2c", "3d"),
        ("holdem", ["AK,AQ", "AhKh", "AK,KQ:0.3"], "QsJhTd", ""),
        pytest.param("holdem", ["random", "Ah??", "10%"], "Th9h2hJh8h", "", marks=pytest.mark.slow),
        ("holdem", ["AA,AKs:0.5", "KK,AKs", "QQ"], "", ""),
        pytest.param(
            "holdem", ["AhKh", "KK,AKs", "QQ:0.3,AhQh"], "2s", "2d", marks=pytest.mark.slow
        ),
        ("short-deck", ["AK,TT:0.5", "JTs", "AA,98s"], "", "Ah"),
        ("holdem", ["AhAs,KK:1e-13", "AhAs,QQ:1e-12,AK:1e-20", "AhKd,JJ:1e-9"], "Ad7c2h3s", ""),
        ("holdem", ["AsJs,QhQd", "AsAh:0.7,AsKs:0.3,7c7d:1e-20", "AsQs:0.1,88:1e-7"], "2s3s9h", ""),
    ],
)
def test_three_ranges_match_hand_product(game, hands, board, dead):
    for seat in (0, 2):
        assert_matches_hand_product(ThreeRanges, game, hands, board, dead, seat)


@pytest.mark.parametrize("game", ["omaha", "omaha-hi-lo"])
@pytest.mark.parametrize(
    ("hands", "board", "dead"),
    [
        (["AA2,A234@30,KKQQ", "A23K,KK22,AA23@10"], "8h5h2cKd", "3d"),
        (["As2s??3d", "A2K3,8765@25"], "7s6s4d", ""),
        pytest.param(
            ["KQJT,A2A2", "random"], "As2h3d4c5s", "".join(DECK[16:32]), marks=pytest.mark.slow
        ),
        (["KhQhJhTh,2345", "KhQhJhTh,KQJT,A234"], "9h9d9cQs", ""),
        (["AsAhKK@70,2c2d3c3d@0.0000000001", "AsQQJ@30,5c5d6c6d@0.00000001"], "7s6s4dTh", ""),
    ],
)
def test_omaha_ranges_match_hand_product(game, hands, board, dead):
    for seat in (0, 1):
        assert_matches_hand_product(OmahaRanges, game, hands, board, dead, seat)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.randoms(use_true_random=False), st.sampled_from(["holdem", "omaha", "omaha-hi-lo"]))
def test_heavily_blocking_ranges_match_hand_product(rng, game):
    size = pe.get_game(game).hand
    deck = rng.sample(DECK, 19)
    board = "".join(deck[: rng.choice([3, 4, 5])])
    hole_deck = deck[5 : 10 + 2 * size]
    hands = [
        pe.Range(
            {
                "".join(sorted(rng.sample(hole_deck, size))): rng.choice([1, 0.3, 1e-6])
                for _ in range(25)
            },
            game,
        )
        for _ in range(3 if size == 2 else 2)
    ]
    assert_matches_hand_product(
        ThreeRanges if size == 2 else OmahaRanges, game, hands, board, seat=rng.randrange(2)
    )


def test_three_ranges_match_reference_evaluator():
    hands = ["Ah??", "Kd??", "9s8s"]
    board = "Ks9h4h2c"
    dead = DECK[4:8] + DECK[12:24] + DECK[32:40]
    job = create_job(ThreeRanges, "holdem", hands, board, "".join(dead))
    known_cards = [split_cards(hand.replace("??", "")) for hand in hands]
    expected = compute_brute_force_equity(known_cards, split_cards(board), dead)
    assert_matches(pe.Equity(job.request, job.run(Runner(1))), expected)


def test_three_ranges_match_pokerfast():
    pokerfast = pytest.importorskip("pokerfast.equity")
    texts = ["TT+,AQ+", "77+,KTs+", "22+,AJ+"]
    peer_equities = pokerfast.equity(texts, "Jh8h2cQs")
    assert pe.equity(texts, "Jh8h2cQs").equity == pytest.approx(peer_equities, abs=1e-9)


@pytest.mark.parametrize("board", ["Ks9h4h", "Ks9h4h2c", "Ks9h4h2c7d"])
def test_auto_is_exact_for_three_seats_from_the_flop_on(board):
    result = pe.equity(["random"] * 3, board)
    assert result.exact
    assert result.equity == pytest.approx([1 / 3] * 3, abs=1e-13)
    weighted = pe.equity(["40%", "25%:0.5", "random"], board)
    with spy_on(ThreeRanges, "accumulate_by_combo") as sweep_calls:
        columns = weighted.by_combo(1).to_columns()
    assert sweep_calls.call_count == 1
    assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(weighted.equity[0])


@pytest.mark.parametrize("game", ["omaha", pytest.param("omaha-hi-lo", marks=pytest.mark.slow)])
def test_by_combo_is_exact_for_every_omaha_hand(game):
    assert pe.equity(["60%", "random"], "Ks8h4h2c", game=game).exact
    result = pe.equity(["random", "30%"], "Ks8h4h2c7d", game=game)
    breakdown = result.by_combo(0)
    assert len(breakdown) == 178_365
    combo = pe.equity(["3dAh5h9c", "30%"], "Ks8h4h2c7d", game=game)
    assert_matches(breakdown["3dAh5h9c"], (combo.equity, combo.win, combo.tie, combo.deals))
    for columns in (breakdown.to_columns(), breakdown.by_class().to_columns()):
        assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(result.equity[0])


def test_by_combo_raises_for_too_many_combos_without_sweep():
    with pytest.raises(pe.PokerError, match="over 20,000 combos"):
        pe.equity(["random", "AsAhKdKc"], game="omaha", trials=10).by_combo(0)


@pytest.mark.parametrize(
    ("game", "hands"),
    [
        ("holdem", ["AA", "AA", "AA:0.3"]),
        ("holdem", ["KsKh", "99", "KK"]),
        ("omaha", ["AAA", "AA"]),
    ],
)
def test_equity_raises_when_ranges_have_no_legal_deal(game, hands):
    with pytest.raises(pe.PokerError, match="no legal deal"):
        pe.equity(hands, "Kd7c2h", game=game)
