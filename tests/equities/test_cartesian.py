"""The Cartesian sampler, which plays each tuple of hands on a block of boards."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import comb

import numpy as np
import pytest

import pokereval as pe
from pokereval import package_data
from pokereval.equities.sampled import boards
from pokereval.equities.sampled.cartesian import CartesianSampler
from pokereval.equities.sampled.combo_sampler import ComboSampler
from pokereval.execution.runner import Runner
from pokereval.kernels import lanes
from pokereval.kernels.records import Array2D, Ints
from pokereval.kernels.toolchain.decorators import kernel
from tests.helpers import assert_calibrated, assert_near, make_sampler, spy_on

# Each case is a game, hands, a board and dead cards.
CASES = {
    "weights": ("holdem", ["QQ+:0.3,AK,76s", "99+,AQs+:0.5", "KK+:0.1,AKs,T9s"], "", ""),
    "dead cards": ("holdem", ["AhKh", "QQ+,AK:0.2,JhTh"], "", "Qh2h3hAs"),
    "known hands": ("holdem", ["AhKh", "QsQh", "7c6c"], "", "8c"),
    "random": ("holdem", ["Qd9d", "random"], "", ""),
    "flop": ("holdem", ["20%", "Ah??", "KK+,98s:0.4"], "Ks9h4d", "2c"),
    "two flush draws": ("holdem", ["AhQh", "15%", "random"], "Ks9h4h2s", ""),
    "ties": ("holdem", ["AK,AQ", "AK,KQ", "AK,22", "AJ+"], "QsJhTd2c", ""),
    "short deck": ("short-deck", ["AK,TT:0.5", "JsTs", "QQ+,98s"], "", "Ah"),
    "omaha": ("omaha", ["AsKh9h7c", "QQJT@40,AAKK"], "", "2h"),
    "hi-lo": ("omaha-hi-lo", ["As2h3dKc", "A2KK,A234@30", "Ah2c5d6d"], "", ""),
    "hi-lo flop": ("omaha-hi-lo", ["As2h9h9c", "random"], "Ks8h4h", ""),
    "six cards": ("omaha6", ["AsKh9h7c2c3d", "QdJd4c4s8s8d"], "", ""),
}
SLOW_CASES = {"weights", "dead cards", "omaha", "hi-lo"}


def run_cartesian_sampler(case, seed, stderr=None, trials=None):
    sampler = make_sampler(*case, seed=seed, stderr=stderr, trials=trials)
    job = CartesianSampler(sampler, trials or int(0.2 / stderr**2))
    return pe.Equity(job.request, job.run(Runner(1)), seed)


def compute_exact_equity(case):
    game, hands, board, dead = case
    return pe.equity(hands, board, dead, game, method="exact")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=pytest.mark.slow) if name in SLOW_CASES else name for name in CASES],
)
def test_every_column_is_unbiased_and_stderr_is_calibrated(name):
    expected = compute_exact_equity(CASES[name])
    trials = 50_000
    runs = [run_cartesian_sampler(CASES[name], seed, trials=trials) for seed in range(200)]
    assert {run.deals for run in runs} == {trials}
    assert_calibrated(runs, expected.equity)
    for column in ("win", "tie", "low", "quartered"):
        if expected_values := getattr(expected, column):
            values = np.array([getattr(run, column) for run in runs])
            stderr = values.std(axis=0) / len(runs) ** 0.5
            assert (abs(values.mean(axis=0) - expected_values) <= 4 * stderr + 1e-9).all()
    assert np.sum(list(runs[0].parts.values()), axis=0) == pytest.approx(runs[0].equity)
    assert sum(runs[0].equity) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(
    ("stderr", "seed_count"),
    [(0.01, 300), (1e-3, 300), pytest.param(2.5e-4, 100, marks=pytest.mark.slow)],
)
def test_stderr_stays_calibrated_when_it_ends_the_sample(stderr, seed_count):
    case = CASES["dead cards"]
    runs = [run_cartesian_sampler(case, seed, stderr) for seed in range(seed_count)]
    assert max(max(run.stderr) for run in runs) <= stderr
    assert_calibrated(runs, compute_exact_equity(case).equity)


@pytest.mark.parametrize(
    ("hands", "board", "game"),
    [
        (["AA,KK", "QQ,JJ", "AK"], "", "holdem"),
        (["20%", "30%", "AK", "random"], "Ks9h4h2c", "holdem"),
        (["AsKh9h7c", "random"], "", "omaha"),
    ],
)
def test_fixed_trials_are_nearly_as_precise_as_in_basic_sampler(hands, board, game):
    def compute_mean_stderr(trials):
        options = {"game": game, "method": "monte-carlo", "trials": trials}
        runs = [pe.equity(hands, board, seed=seed, **options) for seed in range(9)]
        return np.mean([run.stderr[0] for run in runs])

    basic_stderr = compute_mean_stderr(99_999)
    cartesian_stderr = compute_mean_stderr(100_000)
    assert basic_stderr != cartesian_stderr < 1.7 * basic_stderr


@pytest.mark.parametrize(
    ("trials", "is_cartesian"), [(1000, False), pytest.param(120_000, True, marks=pytest.mark.slow)]
)
def test_trials_select_a_calibrated_sampler(trials, is_cartesian):
    game, hands, board, dead = CASES["weights"]
    with spy_on(CartesianSampler, "sample_replicates") as spy:
        runs = [
            pe.equity(hands, board, dead, game, method="monte-carlo", trials=trials, seed=seed)
            for seed in range(300)
        ]
    assert spy.called == is_cartesian
    assert_calibrated(runs, compute_exact_equity(CASES["weights"]).equity)


@pytest.mark.parametrize(
    ("hands", "board"),
    [(["2c3d,AcAd:0.0002", "KsKh", "QQ"], "Kd9h4s"), (["9s4h", "KhKd,QhQd", "KsKc"], "Qc5s5d")],
)
def test_stderr_covers_rare_outcomes(hands, board):
    case = "holdem", hands, board, "2h2s2d3h3s3c7h7d7c"
    expected = compute_exact_equity(case).equity[0]
    runs = [run_cartesian_sampler(case, seed, 5e-4) for seed in range(200)]
    assert 0 < expected < 0.06
    assert max(abs(run.equity[0] - expected) / run.stderr[0] for run in runs) < 4.5


UNEQUAL_BLOCK_CASES = [
    ("holdem", ["9s9d", "30%", "random", "15%", "20%", "25%"], ""),
    ("holdem", ["Ac8c", "50%", "10%", "20%", "50%"], "3c2c7s"),
    ("holdem", ["Kc6c", "20%", "20%", "20%"], "3d2c7dAc"),
    ("omaha", ["2cAh3sKc", "5%", "15%"], "6s9cAc"),
    ("omaha5", ["AsAhKsKh9d", "5%-25%"], "2c7dTs"),
    ("omaha5", ["AsAhKsKh9d", "40%", "random"], "2c7dTs"),
]


@pytest.mark.parametrize(("game", "hands", "board"), UNEQUAL_BLOCK_CASES)
def test_error_keeps_shrinking_when_blocks_of_boards_differ(game, hands, board):
    sample = partial(pe.equity, hands, board, game=game, method="monte-carlo", seed=1)
    with spy_on(CartesianSampler, "sample_replicates") as spy:
        result = sample()
    assert spy.called
    assert max(result.stderr) <= 5e-4
    assert result.deals < 20_000_000
    trials = 5_000_000
    result = sample(trials=trials)
    assert result.deals == trials
    assert max(result.stderr) < 0.8 / trials**0.5


@pytest.mark.slow
def test_stderr_is_calibrated_for_an_unlisted_range():
    case = "omaha5", ["AsAhKsKh9d", pe.Range("5%-25%", "omaha5")], "2c7dTs", ""
    runs = [run_cartesian_sampler(case, seed, 1e-3) for seed in range(200)]
    assert_calibrated(runs, compute_exact_equity(case).equity)


@pytest.mark.slow
def test_seeded_result_is_the_same_on_threads_and_processes():
    options = {"hands": ["15%", "30%", "AK:0.5,77"], "stderr": 1e-4, "seed": 3, "opponents": 1}
    with spy_on(CartesianSampler, "sample_replicates") as spy:
        expected = pe.equity(**options, threads=1)
    assert spy.call_count > 3
    assert pe.equity(**options, threads=3) == expected
    with ProcessPoolExecutor(2) as pool:
        assert pe.equity(**options, executor=pool) == expected


def test_stored_board_classes_cover_every_board():
    assert (package_data.load_array("boards") == boards.sort_board_orbits()).all()
    for game, deck_size in [("holdem", 52), ("short-deck", 36)]:
        deck_mask = pe.get_game(game).deck_mask
        assert 4 * len(boards.list_preflop_boards(deck_mask)) == comb(deck_size, 5)


def apply_lane_operations(
    rows: Array2D[np.uint8] | Array2D[np.uint16], lane_mask: int, masks: Ints
) -> None:
    left = lanes.load_from(rows[0], 0)
    right = lanes.load_from(rows[1], 3)
    masks[0] = lanes.compare_equal(left, right)
    masks[1] = lanes.compare_greater(left, right)
    addend = lanes.broadcast_lanes(rows[1, 5])
    total = lanes.add_masked(lanes.select_max(left, right), lane_mask, addend)
    lanes.store_lanes(rows[0, : lanes.LANES], total)
    lanes.store_interleaved(rows[1], 1, lanes.load_lanes(rows[0, : lanes.LANES]), right)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_compiled_lane_operations_match_reference_implementations(dtype):
    def run(function):
        choices = np.array([0, 7, 9, np.iinfo(dtype).max - 50], dtype)
        rows = np.random.default_rng(1).choice(choices, (2, 3 * lanes.LANES))
        masks = np.zeros(2, np.int64)
        function(rows, -0x1234_5678_9ABC_DEF1, masks)
        return rows, masks

    expected_rows, expected_masks = run(apply_lane_operations)
    rows, masks = run(kernel(apply_lane_operations))
    assert (rows == expected_rows).all()
    assert expected_masks.all()
    assert (masks == expected_masks).all()


class TestComboSampler:
    HANDS = ("QQ+:0.5,AKs,7h6h:0.001", "JJ,AK", "TT,98s", "TT,98s")

    def sample_equity(self):
        return pe.equity(self.HANDS, "Th8h2c", method="monte-carlo", stderr=1e-3, seed=2)

    def test_each_seat_matches_exact_result_in_any_order(self):
        sampled = self.sample_equity()
        exact = pe.equity(self.HANDS, "Th8h2c")
        with spy_on(ComboSampler, "accumulate_by_combo") as spy:
            breakdowns = [sampled.by_combo(seat) for seat in range(4)]
        assert spy.call_count == 4
        z_scores = []
        for seat, breakdown in enumerate(breakdowns):
            expected = exact.by_combo(seat)
            assert list(breakdown) == list(expected)
            for combo, result in breakdown.items():
                assert max(result.stderr) <= 1e-3
                assert_near(result, expected[combo].equity)
                assert result.tie == pytest.approx(expected[combo].tie, abs=0.004)
                assert breakdown.probability[combo] == pytest.approx(expected.probability[combo])
                z_scores.extend(np.subtract(result.equity, expected[combo].equity) / result.stderr)
        assert 0.75 < np.std(z_scores) < 1.25

        unpickled = pickle.loads(pickle.dumps(self.sample_equity()))
        assert unpickled.by_combo(2, threads=1).as_dict() == breakdowns[2].as_dict()

    @pytest.mark.parametrize(
        ("opponent", "board", "orbit_count"),
        [("KK,AQ", "", 2), ("KK,AhQh", "", 4), ("KK,AQ", "Th8h2c", 7)],
    )
    def test_only_equivalent_combos_pool_their_deals(self, opponent, board, orbit_count):
        hands = ["JJ:0.01,AKs", opponent]
        sampled = pe.equity(hands, board, method="monte-carlo", trials=20_000, seed=3).by_combo(0)
        assert len({(result.equity, result.deals) for result in sampled.values()}) == orbit_count
        for combo, expected in pe.equity(hands, board).by_combo(0).items():
            assert sampled[combo].deals >= 20_000
            assert_near(sampled[combo], expected.equity)

    def test_split_pot_with_unknown_cards_matches_exact_result(self):
        options = {"hands": ["As2h3d??", "AK2@50,KKQJ"], "board": "Ks8h4h", "game": "omaha-hi-lo"}
        with spy_on(ComboSampler, "accumulate_by_combo") as spy:
            breakdown = pe.equity(**options, method="monte-carlo", stderr=1e-3, seed=1).by_combo(0)
        assert spy.called
        for combo, expected in pe.equity(**options, method="exact").by_combo(0).items():
            assert_near(breakdown[combo], expected.equity)
            assert breakdown[combo].low == pytest.approx(expected.low, abs=0.01)
