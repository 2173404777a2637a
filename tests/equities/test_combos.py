"""`combo_equity`, `combo_histograms` and `matchups`, compared with `equity` and each other."""

import tracemalloc

import numpy as np
import pytest

import pokereval as pe
from tests.helpers import enumerate_equity, make_random_hands

COMBO_NAMES = pe.card_text(pe.COMBOS)
BOARDS = ["", "Th9h6h", "KsKd7c", "Th9h6c6h", "AhKhQhJhTh", "9c9d9h9s6c", "Ts8s7d6sAc"]
GAMES = ["holdem", "short-deck"]


def list_live_combos(board, game):
    deck = set(range(52 - pe.get_game(game).deck, 52)) - set(pe.card_numbers(board).tolist())
    return [combo for combo, cards in enumerate(pe.COMBOS.tolist()) if deck.issuperset(cards)]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("against", ["random", "77+,AJs+:0.4,KQo,9h8h"])
def test_combo_equity_matches_equity_of_each_combo(game, board, against, rng):
    (actual,) = pe.combo_equity(board, against, game)
    live_combos = list_live_combos(board, game)
    assert np.flatnonzero(~np.isnan(actual)).tolist() == live_combos
    for combo in rng.sample(live_combos, 25 if board else 4):
        expected = pe.equity(
            [COMBO_NAMES[combo], against], board, game=game, method="exact"
        ).equity[0]
        assert actual[combo] == pytest.approx(expected, abs=1e-12)


def test_random_opponent_matches_uniform_weights_and_pokerfast():
    boards = np.vstack([make_random_hands(300, 5), 4 * make_random_hands(50, 5, 0, 13)])
    actual = pe.combo_equity(boards)
    assert np.allclose(actual, pe.combo_equity(boards, np.ones((350, 1326))), 0, 1e-14, True)
    rows, combos = (indices[::3001] for indices in np.nonzero(~np.isnan(actual)))
    queries = zip(pe.card_text(pe.COMBOS[combos]), pe.card_text(boards[rows]))
    peer_equities = pytest.importorskip("pokerfast.equity").equity_vs_random_many(queries)
    assert actual[rows, combos] == pytest.approx(peer_equities, abs=1e-9)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("board", BOARDS)
def test_matchups_are_complementary_and_match_equity(game, board, rng):
    table = pe.matchups(board, game)
    live_combos = list_live_combos(board, game)
    is_disjoint = (pe.COMBOS[live_combos, None, :, None] != pe.COMBOS[live_combos, None, :]).all(
        axis=(2, 3)
    )
    assert (~np.isnan(table[np.ix_(live_combos, live_combos)]) == is_disjoint).all()
    assert (~np.isnan(table)).sum() == is_disjoint.sum()
    assert np.nanmax(abs(table + table.T - 1)) < 1e-15
    for hero, opponent in rng.sample(np.argwhere(~np.isnan(table))[::97].tolist(), 40):
        expected = pe.equity([COMBO_NAMES[hero], COMBO_NAMES[opponent]], board, game=game).equity[0]
        assert table[hero, opponent] == pytest.approx(expected, abs=1e-15)


@pytest.mark.parametrize("board", BOARDS[:5])
@pytest.mark.parametrize("row_count", [3, 25])
def test_rows_of_weights_match_products_with_matchup_table(board, row_count):
    weights = np.random.default_rng(0).random((row_count, 1326)) ** 40
    weights *= np.resize([1e-300, 0, 1e300], row_count)[:, None]
    table = pe.matchups(board)
    live_combos = list_live_combos(board, "holdem")
    sums = weights @ np.nan_to_num(table).T
    unblocked_weights = weights @ ~np.isnan(table).T
    actual = pe.combo_equity(board, weights, normalise=False)
    assert np.isnan(actual).sum() == row_count * (1326 - len(live_combos))
    assert (abs(actual - sums)[:, live_combos] <= 1e-11 * unblocked_weights[:, live_combos]).all()
    with np.errstate(invalid="ignore"):
        assert np.allclose(
            pe.combo_equity(board, weights), sums / unblocked_weights, 0, 1e-11, True
        )


def test_combo_equity_is_accurate_when_combo_blocks_nearly_all_weight():
    against = pe.Range({"AsAd": 1, "QQ": 1e-30, "33": 3e-30})
    board = "2h7h9cTs"
    (actual,) = pe.combo_equity(board, against)
    combo = COMBO_NAMES.index("9sAs")
    assert actual[combo] == pytest.approx(
        enumerate_equity(["9sAs", against], board, "", "holdem").equity[0]
    )
    assert np.isnan(pe.combo_equity(board, "AsAd")[0, combo])
    assert pe.combo_equity(board, "AsAd", normalise=False)[0, combo] == 0


@pytest.mark.parametrize("board", ["Th9h6h", "KsKd7c", "Th9h6c6h"])
@pytest.mark.parametrize("against", ["random", "TT+,AQs+", "AhKh,QQ:0.2,87s"])
def test_second_moments_and_histograms_match_river_equities(board, against, rng):
    known = pe.card_numbers(board).tolist()
    weights = pe.Range(against).weights
    runouts = pe.COMBOS.tolist() if len(known) == 3 else [[card] for card in range(52)]
    rivers = np.array([known + cards for cards in runouts if not set(cards) & set(known)])
    equities = pe.combo_equity(rivers, against)
    squares = pe.combo_equity(board, against, power=2)
    histograms = pe.combo_histograms(board, 7, against)
    is_live = (pe.COMBOS[None, :, :, None] != rivers[:, None, None]).all(axis=(2, 3))
    for combo in rng.sample(list_live_combos(board, "holdem"), 30):
        is_disjoint = ~np.isin(pe.COMBOS, pe.COMBOS[combo]).any(axis=1)
        probabilities = (is_live & is_disjoint) @ weights * is_live[:, combo]
        river_equities = equities[probabilities > 0, combo]
        probabilities = probabilities[probabilities > 0] / probabilities.sum()
        assert squares[0, combo] == pytest.approx(probabilities @ river_equities**2, abs=1e-12)
        counts = np.histogram(
            (river_equities + 1e-12).clip(0, 1), 7, (0, 1), weights=probabilities
        )[0]
        assert histograms[0, combo] == pytest.approx(counts, abs=1e-6)


def test_preflop_histogram_mean_matches_stored_table():
    (histograms,) = pe.combo_histograms("", 1000)
    assert histograms.sum(axis=1) == pytest.approx(1)
    assert histograms @ (np.arange(1000) + 0.5) / 1000 == pytest.approx(
        pe.combo_equity()[0], abs=2e-4
    )


def test_batch_of_mixed_streets_and_ranges_matches_single_calls():
    ranges = ["AA", "15%", "random", "22+", "AK", "AK", "Ax"]
    progress_reports = []
    actual = pe.combo_equity(BOARDS, ranges, progress=progress_reports.append)
    expected = np.vstack([pe.combo_equity(*row) for row in zip(BOARDS, ranges)])
    assert np.allclose(actual, expected, 0, 1e-14, True)
    assert progress_reports == sorted(progress_reports)
    assert progress_reports[-1] == 1
    assert pe.combo_equity([]).shape == (0, 1326)


def test_memory_mapped_output_keeps_peak_memory_low(tmp_path):
    boards = make_random_hands(20_000, 5)
    out = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", np.float16, (len(boards), 1326))
    expected_last_row = pe.combo_equity(boards[-1])
    tracemalloc.start()
    pe.combo_equity(boards, out=out, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6
    assert np.allclose(out[-1:], expected_last_row, 0, 1e-3, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.combo_equity(["2c3c4c", "2c2c4c"]), "row 1: duplicate card: 2c"),
        (lambda: pe.combo_equity(["2c3c4c", "2c3c4c5c6c7c"]), "row 1: holdem has 5"),
        (lambda: pe.combo_equity(np.array([[0, 1, 200]], np.uint8)), "row 0: .*200"),
        (lambda: pe.combo_equity("2c3c4c", game="short-deck"), "not in the deck"),
        (lambda: pe.combo_equity("2c3c4c", game="omaha"), "hold'em and short deck"),
        (lambda: pe.combo_equity("2c3c4c", np.ones(169)), "1,326 weights"),
        (lambda: pe.combo_equity("2c3c4c", [[1] * 1326, [-1] * 1326]), "row 1 of against"),
        (lambda: pe.combo_equity("2c3c4c", np.full(1326, np.nan)), "finite"),
        (lambda: pe.combo_equity(["2c3c4c"] * 2, np.ones((3, 1326))), "2 rows, but against has 3"),
        (lambda: pe.combo_equity("2c3c4c", power=0), "power"),
        (lambda: pe.combo_histograms("2c3c4c", 0), "bins"),
        (lambda: pe.combo_histograms(np.broadcast_to([0, 1, 2], (10**9, 3))), "out="),
        (lambda: pe.matchups("2c2c4c"), "duplicate"),
    ],
)
def test_invalid_arguments_raise(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()
