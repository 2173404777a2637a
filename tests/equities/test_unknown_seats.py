"""`equity_batch` against seats that are not known."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pokereval as pe
from pokereval.deals.decisions import read_request
from pokereval.equities import methods
from tests.games.deals import choose_rows, deal_hands, format_seats
from tests.helpers import enumerate_equity, make_random_hands, spy_on


def deal_mixed_streets(count, lowest_card=0, seed=0):
    """Return `count` hands, and boards that cycle through the streets."""
    cards = make_random_hands(count, 7, lowest_card, seed=seed).astype(np.int16)
    cards[:, 2:][np.arange(5) >= np.resize([0, 3, 4, 5], count)[:, None]] = -1
    return cards[:, :2], cards[:, 2:]


def compute_single_equities(hands, boards, opponents, **options):
    deals = zip(pe.card_text(hands), pe.card_text(boards))
    return np.array(
        [pe.equity([hand, *opponents], board, **options).equity for hand, board in deals]
    )


@pytest.mark.parametrize("opponent", ["random", "66+,AJs+:0.3,KQo:1e-9"])
@pytest.mark.parametrize(("game", "lowest_card"), [("holdem", 0), ("short-deck", 16)])
def test_one_unknown_seat_is_exact_without_a_job_per_row(opponent, game, lowest_card):
    hands, boards = deal_mixed_streets(60, lowest_card)
    with spy_on(methods, "select_exact_job") as single_job_calls:
        expected = compute_single_equities(hands, boards, [opponent], game=game, method="exact")
        assert single_job_calls.called
        single_job_calls.reset_mock()
        actual = pe.equity_batch(hands, boards, game, against=opponent)
    assert not single_job_calls.called
    assert actual == pytest.approx(expected, abs=1e-12)
    with_trials = pe.equity_batch(hands[:, None], boards, game, against=[opponent], trials=2000)
    assert (with_trials == actual).all()


@pytest.mark.parametrize("opponent", ["random", "15%"])
def test_a_small_sample_is_taken_only_on_the_flop(opponent):
    hands, boards = deal_mixed_streets(400)
    exact = pe.equity_batch(hands, boards, against=opponent)[:, 0]
    errors = pe.equity_batch(hands, boards, against=opponent, trials=1000, seed=1)[:, 0] - exact
    on_flop = (boards >= 0).sum(axis=1) == 3
    assert not errors[~on_flop].any()
    assert 0.008 < errors[on_flop].std() < 0.016
    assert abs(errors[on_flop].mean()) < 0.005


@pytest.mark.slow
def test_random_opponent_matches_pokerfast():
    peer = pytest.importorskip("pokerfast.equity")
    hands, boards = deal_mixed_streets(400)
    is_compared = np.arange(400) % 4 > 0
    is_compared[0] = True
    peer_equities = peer.equity_vs_random_many(
        zip(*map(pe.card_text, (hands[is_compared], boards[is_compared])))
    )
    assert pe.equity_batch(hands, boards, opponents=1)[is_compared, 0] == pytest.approx(
        peer_equities, abs=1e-9
    )


@pytest.mark.parametrize(
    ("seats", "board", "dead", "game"),
    [
        (["AhKh"], "2h7h9c", "3h4h", "holdem"),
        (["AhKh", "QsQd"], "2h7h9cTs", "", "holdem"),
        (["AhKhQd2c"], "2h7h9cTs3d", "", "omaha"),
    ],
)
def test_rows_with_dead_cards_or_more_cards_match_enumeration(seats, board, dead, game):
    expected = enumerate_equity([*seats, "random"], board, dead, game).equity
    actual = pe.equity_batch([seats] * 2, board, game, dead=dead, opponents=1)
    assert actual == pytest.approx(np.array([expected] * 2), abs=1e-12)


@pytest.mark.parametrize("options", [{"trials": 2500}, {"stderr": 0.01}])
@pytest.mark.parametrize("opponents", [["random", "random"], ["15%", "QQ+,AK:0.1"], ["2%"] * 3])
def test_sampled_rows_have_requested_standard_error(options, opponents):
    for board in ("", "2h7h9cTs"):
        expected = pe.equity(["9h8h", *opponents], board, stderr=5e-4, seed=1).equity
        actual = pe.equity_batch(["9h8h"] * 200, board, against=opponents, seed=1, **options)
        assert actual.sum(axis=1) == pytest.approx(1)
        assert actual.mean(axis=0) == pytest.approx(expected, abs=0.004)
        assert 0.001 < actual.std(axis=0).max() < (0.012 if len(opponents) == 2 else 0.016)


def test_sampled_row_depends_only_on_seed_and_row_index():
    hands, boards = deal_mixed_streets(300)
    other_hands, other_boards = deal_mixed_streets(300, seed=1)
    options = {"against": ["20%", "random"], "trials": 300, "seed": 5}
    full_batch = pe.equity_batch(hands, boards, **options)
    other_hands[101::3] = hands[101::3]
    other_boards[101::3] = boards[101::3]
    other_boards[:50] = -1
    mixed = pe.equity_batch(other_hands[:250], other_boards[:250], **options, threads=3)
    assert (mixed[101::3] == full_batch[101:250:3]).all()
    assert (pe.equity_batch(hands, boards, **options | {"seed": 6}) != full_batch).any()


@pytest.mark.parametrize("game", pe.list_games(), ids=lambda game: game.name)
def test_every_game_samples_as_equity_does(game, rng):
    deals = [deal_hands(game, 2, rng) for _ in range(3)]
    hidden = [[[*hand[:-1], "??"] for hand in hands] for hands, _, _ in deals]
    seats = [format_seats(game, hands) for hands in hidden]
    boards = ["".join([*board[:-1], "??"]) if board else "" for _, board, _ in deals]
    options = {"game": game, "rows": choose_rows(game, 2), "assume": game.assume or None, "seed": 1}
    actual = pe.equity_batch(seats, boards, trials=4000, **options)
    expected = [pe.equity(*row, trials=20_000, **options).equity for row in zip(seats, boards)]
    assert actual == pytest.approx(np.array(expected), abs=0.045)


def test_slow_rows_with_several_draws_are_sampled_independently():
    options = {"game": "deuce-to-seven-triple-draw", "draws": 2, "target": 8, "seed": 1}
    expected = pe.equity(["7s4d2c", "8h6d3c2h"], **options).equity
    actual = pe.equity_batch([["7s4d2c", "8h6d3c2h"]] * 2, trials=400_000, **options)
    assert actual == pytest.approx(np.array([expected] * 2), abs=0.004)
    assert (actual[0] != actual[1]).all()


def test_rows_may_have_different_seat_counts():
    rows = [
        ["AhKh", "QsQd", "7c2d"],
        ["AhKh", "QsQd"],
        ["AhKh", None, "QsQd"],
        ["", "AhKh", "QsQd"],
    ]
    actual = pe.equity_batch(rows, "2h7h9c")
    assert np.isnan(actual).nonzero()[1].tolist() == [2, 1, 0]
    assert actual[~np.isnan(actual)][3:].tolist() == [268 / 495, 227 / 495] * 3
    assert np.array_equal(pe.equity_batch(pe.card_numbers(rows), "2h7h9c"), actual, equal_nan=True)
    by_row = pe.equity_batch(["AsAh"] * 3, opponents=[1, 3, 2], trials=20_000, seed=1)
    assert by_row[:, 0] == pytest.approx([0.852, 0.639, 0.734], abs=0.015)
    assert np.isnan(by_row).sum(axis=1).tolist() == [2, 0, 1]


def test_a_seat_that_keeps_nothing_is_not_absent():
    seats = ["7h2h3c4d", "8d4c5c6s", ""]
    options = {"game": "deuce-to-seven"}
    actual = pe.equity_batch([seats, [*seats[:2], None]], trials=50_000, seed=1, **options)
    assert actual[0] == pytest.approx(pe.equity(seats, **options).equity, abs=0.01)
    assert np.isnan(actual[1, 2])
    with pytest.raises(pe.PokerError, match="seat 3 has no cards"):
        pe.equity_batch(pe.card_numbers([seats]), **options)


def test_masked_weights_are_zero():
    weights = np.ma.array(np.ones(1326), mask=pe.Range("QQ").weights == 0)
    assert pe.Range(weights) == pe.Range("QQ")
    assert (
        pe.equity_batch(["AhKh"], against=weights) == pe.equity_batch(["AhKh"], against="QQ")
    ).all()


def test_against_accepts_a_known_hand():
    actual = pe.equity_batch(["AhKh", "7c2d"], "2h7h9c", against="QsQd")
    assert (actual == pe.equity_batch([["AhKh", "QsQd"], ["7c2d", "QsQd"]], "2h7h9c")).all()


def test_batch_accepts_numpy_pandas_and_polars_columns(tmp_path):
    hands, boards = deal_mixed_streets(40)
    expected = pe.equity_batch(hands, boards, opponents=1)
    texts = pe.card_text(boards)
    blanks = [text or None for text in texts]
    nulls = [[None if card < 0 else card for card in row] for row in boards.T.tolist()]
    out = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", np.float64, (40, 2))
    for arguments in [
        (np.asfortranarray(hands, ">i8"), boards.astype(np.int8)),
        (hands.tolist(), boards.tolist()),
        (pd.Series(pe.card_text(hands), index=range(40, 0, -1)), pd.Series(blanks)),
        (pl.Series(pe.card_text(hands)), pl.Series(blanks)),
        (pd.DataFrame(hands), pd.DataFrame(zip(*nulls))),
        (pd.DataFrame(hands), pd.DataFrame(zip(*nulls), dtype="Int8")),
        (pl.DataFrame(hands), pl.DataFrame(nulls)),
        (pl.Series(hands), pl.Series([row[row >= 0].tolist() for row in boards])),
    ]:
        out[:] = 0
        assert pe.equity_batch(*arguments, opponents=1, out=out) is out
        assert (out == expected).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": 2}, "row 0: .*give trials= or stderr="),
        ({"opponents": 0}, "row 0: holdem takes 2 to"),
        ({"opponents": [1]}, "one for each of 2 rows"),
        ({"opponents": [1, -1]}, "opponents in row 1"),
        ({"opponents": np.ma.array([1, 3], mask=[0, 1])}, "row 1 is blank"),
        ({"opponents": pl.Series([1, None])}, "row 1 is blank"),
        ({"against": pd.Series(["QQ", "JJ"])}, "cannot be a column"),
        ({"against": "AA", "dead": ["", "Ac"]}, "row 1: no legal deal"),
        ({"against": ["AA", "random"], "dead": ["", "Ac"], "trials": 9}, "row 1: no legal deal"),
        ({"against": "AAA"}, "against"),
        ({"opponents": 1, "boards": ["", "As2c3c"]}, "row 1: duplicate card: As"),
        ({"opponents": 1, "out": np.zeros((2, 3))}, r"shape \(2, 2\)"),
        ({"opponents": 1, "out": np.zeros((2, 2), int)}, "floats"),
    ],
)
def test_invalid_arguments_raise(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity_batch(["7c2d", "AsAh"], **{"boards": "3c4c9d"} | options)


def test_invalid_row_leaves_output_unmodified():
    hands, boards = deal_mixed_streets(40_000)
    out = np.zeros((40_000, 2))
    hands[-1] = 7
    with pytest.raises(pe.PokerError, match="row 39999"):
        pe.equity_batch(hands, boards, opponents=1, out=out)
    assert not out.any()


@pytest.mark.parametrize(
    ("hands", "board", "game", "trials", "expected"),
    [
        (["AhKh", "QsQd"], "", "holdem", 100, "KnownMatchups"),
        (["AhKh", "QsQd"], "", "short-deck", 100, "KnownHands"),
        (["AhKh", "QQ+"], "", "short-deck", 100, "MatchupLookup"),
        (["AhKh", "15%"], "2h7h9c", "holdem", None, "HandVsRange"),
        (["AhKh", "15%"], "2h7h9c", "holdem", 100, "RowSampler"),
        (["AhKh", "15%"], "2h7h9cTs", "holdem", 100, "HandVsRange"),
        (["AhKhQhJh2c3c??", "AsKsQsJs2d3d4d"], "", "stud", 100, "DealEnumeration"),
        (["AhKh", "QsQd", "15%"], "2h7h9c", "holdem", None, "NoneType"),
    ],
)
def test_select_row_job_returns_expected_method(hands, board, game, trials, expected):
    request = read_request(pe.get_game(game), hands, board, "")
    job = methods.select_row_job(request, methods.Method(trials=trials, seed=1))
    assert type(job).__name__ == expected


def test_identical_seats_are_sampled_until_their_ties_are_precise():
    result = pe.equity(["random"] * 3, seed=1)
    assert result.deals > result.tie[0] * (1 - result.tie[0]) / 0.0005**2
