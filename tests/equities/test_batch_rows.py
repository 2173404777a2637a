"""`equity_batch` with folds, ranges by row, statistics and broadcasting, compared with `equity`."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.equities.batch import equity_batch as batch_module
from pokereval.equities.exact.enumeration import DealEnumeration, KnownHands, SingleLookupCount
from pokereval.equities.exact.heads_up import KnownMatchups
from tests.helpers import spy_on

STATS = ("equity", "win", "tie", "scoop")
SEEDS = st.integers(0, 2**32)


def deal_folded_rows(rng, row_count, seat_count, game="holdem"):
    """Return hands in which each row has 1 to `seat_count` live seats, and complete boards."""
    hands, boards = pe.deal(opponents=seat_count, n=row_count, game=game, seed=rng)
    live_counts = rng.integers(1, seat_count + 1, (row_count, 1))
    hands = hands.astype(np.int8)
    hands[rng.random((row_count, seat_count)).argsort() >= live_counts] = -1
    return hands, boards.astype(np.int8)


def get_stats(result, stats=STATS):
    return np.array([getattr(result, stat) for stat in stats])


@settings(max_examples=5)
@pytest.mark.parametrize(
    "game", ["holdem", "short-deck", "omaha-hi-lo", "stud", "razz", "stud-hi-lo"]
)
@given(seed=SEEDS, seat_count=st.integers(2, 5))
def test_folded_rows_match_single_calls(seed, game, seat_count):
    rng = np.random.default_rng(seed)
    hands, boards = deal_folded_rows(rng, 12, seat_count, game)
    boards[np.arange(boards.shape[1]) >= rng.choice([0, 3, 5, 5], (12, 1))] = -1
    stakes = rng.integers(0, 5, (12, seat_count)) * 10.0
    dead_money = rng.integers(0, 3, (12, 1))
    stats = (*STATS, "payouts")
    values = pe.equity_batch(hands, boards, game, stakes=stakes, dead_money=dead_money, stats=stats)
    payouts = pe.equity_batch(hands, boards, game, stakes=stakes, dead_money=dead_money)
    assert (payouts == values[-1]).all()
    is_live = hands[:, :, 0] >= 0
    np.testing.assert_array_equal(
        pe.equity_batch(hands, boards, game, stats=STATS), np.where(is_live, values[:-1], np.nan)
    )
    for row, board in enumerate(boards):
        if is_live[row].sum() == 1:
            total = stakes[row].sum() + dead_money[row, 0]
            expected = np.outer([1, 1, 0, 1, total], is_live[row])
        else:
            seats = [hand if hand[0] >= 0 else None for hand in hands[row]]
            money = {"stakes": stakes[row], "dead_money": dead_money[row, 0]}
            expected = get_stats(pe.equity(seats, board[board >= 0], game=game, **money), stats)
        assert values[:, row] == pytest.approx(expected, abs=1e-11)


def test_varied_folds_take_one_call_and_heads_up_rows_read_the_table():
    hands, boards = deal_folded_rows(np.random.default_rng(1), 100, 9)
    with spy_on(KnownHands, "accumulate_rows") as counter:
        pe.equity_batch(hands, boards, stakes=[10] * 9)
    assert counter.call_count == 1
    with spy_on(KnownMatchups, "compute_row_stats") as lookup:
        pe.equity_batch(hands)
    assert lookup.call_count == 1


@pytest.mark.parametrize(("game", "wild"), [("stud", None), ("holdem", "2")])
def test_varied_folds_of_complete_deals_take_one_call(game, wild):
    hands, boards = deal_folded_rows(np.random.default_rng(3), 60, 7, game)
    hands = hands[(hands[:, :, 0] >= 0).sum(axis=1) > 2][:20]
    boards = np.array([np.setdiff1d(range(52), row)[: boards.shape[1]] for row in hands])
    with spy_on(DealEnumeration, "accumulate_rows") as enumeration:
        equities = pe.equity_batch(hands, boards, game, wild=wild)
    assert enumeration.call_count == 1
    for seats, board, row in zip(hands, boards, equities):
        is_live = seats[:, 0] >= 0
        expected = pe.equity(seats[is_live], board, game=game, wild=wild).equity
        assert row[is_live] == pytest.approx(expected)


def test_folded_rows_are_validated():
    hands, boards = deal_folded_rows(np.random.default_rng(2), 30, 4)
    stakes = np.where(hands[:, :, 0] < 0, np.nan, 10)
    assert (np.isnan(pe.equity_batch(hands, boards, stakes=stakes)) == np.isnan(stakes)).all()
    seat = hands[20, :, 0].argmax()
    stakes[20, seat] = np.nan
    with pytest.raises(pe.PokerError, match=f"row 20: seat {seat + 1} has a hand but no stake"):
        pe.equity_batch(hands, boards, stakes=stakes)
    for hand, message in [
        (boards[20, :2], "row 20: duplicate"),
        ([hands[20, seat, 0], -1], "row 20: seat . has 1 card"),
        ([-1, hands[20, seat, 0]], "row 20: seat . has 1 card"),
        ([-1, -1], "row 20: no seat has a hand"),
    ]:
        hands[20] = -1
        hands[20, seat] = hand
        with pytest.raises(pe.PokerError, match=message):
            pe.equity_batch(hands, boards)


def test_only_live_seat_wins_without_qualifying():
    equities = pe.equity_batch(["7c2d", "AsAh"], "3c4d9hTsKs", opponents=[0, 1])
    np.testing.assert_array_equal(equities[0], [1, np.nan])
    game = pe.Game(hand=5, pot="eight-or-better")
    assert pe.equity_batch([[None, "KsKhKdQsQh"]], game=game, stakes=[3, 5]).tolist() == [[0, 8]]


@settings(max_examples=8)
@given(SEEDS, st.sampled_from([("equity",), STATS]), st.sampled_from([float, np.float32, np.uint8]))
def test_ranges_by_row_match_single_calls(seed, stats, dtype):
    rng = np.random.default_rng(seed)
    hands, boards = pe.deal(opponents=1, n=200, seed=rng)
    boards = np.where(np.arange(5) < rng.choice([0, 3, 4, 5, 5], (200, 1)), boards, 255)
    weights = (rng.integers(0, 200, (200, 1326)) * (rng.random((200, 1326)) < 0.2)).astype(dtype)
    with spy_on(batch_module, "_solve_single_row") as single_row:
        values = pe.equity_batch(hands, boards, against=weights, stats=stats)
    assert not single_row.called
    for row in range(0, 200, 13):
        result = pe.equity([hands[row, 0], weights[row]], boards[row][boards[row] < 52])
        assert values[:, row] == pytest.approx(get_stats(result, stats), abs=1e-12)


@pytest.mark.parametrize("game", ["short-deck", "pineapple"])
def test_ranges_by_row_in_other_games(game):
    weights = np.array([pe.Range(text, game).weights for text in ("QQ+", "AK,T9s")])
    expected = [pe.equity(["AsKs", row], "6c7c9d", game=game).equity for row in weights]
    equities = pe.equity_batch("AsKs", "6c7c9d", game, against=weights)
    assert equities == pytest.approx(np.array(expected))


@pytest.mark.parametrize("stakes", [None, [10, 30, 20]])
def test_ranges_by_row_with_three_seats_get_their_own_jobs(stakes):
    weights = np.array([pe.Range(text).weights for text in ("AA,AK", "22-66", "T8s")])
    seats = ["AhKh", "QsQd"]
    stats = STATS if stakes is None else (*STATS, "payouts")
    with spy_on(batch_module, "_solve_single_row") as single_row:
        values = pe.equity_batch([seats], "2h7h9c", against=weights, stakes=stakes, stats=stats)
    assert single_row.call_count == len(weights)
    for row, row_weights in enumerate(weights):
        result = pe.equity([*seats, row_weights], "2h7h9c", stakes=stakes)
        assert values[:, row] == pytest.approx(get_stats(result, stats))


@pytest.mark.parametrize("board", ["", "2h7h9c"])
def test_ranges_by_row_take_any_scale_but_no_negative_weight(board):
    weights = np.outer([1, 1e308, 1e-320], pe.Range("QQ+").weights)
    expected = pe.equity(["AhKh", "QQ+"], board, stakes=[5, 9]).payouts
    payouts = pe.equity_batch("AhKh", board, against=weights, stakes=[5, 9])
    assert payouts == pytest.approx(np.array([expected] * 3))
    weights[1] = -1
    with pytest.raises(pe.PokerError, match="row 1"):
        pe.equity_batch("AhKh", board, against=weights)


@pytest.mark.parametrize("board", ["", "2h7h9cTs"])
def test_stats_against_shared_range(board):
    out = np.empty((4, 1, 2), np.float32)
    assert pe.equity_batch("AhKh", board, against="QQ+,AK", stats=STATS, out=out) is out
    assert out[:, 0] == pytest.approx(get_stats(pe.equity(["AhKh", "QQ+,AK"], board)))


def test_sampled_stats_pool_exchangeable_seats():
    options = {"opponents": 2, "trials": 20_000, "seed": 1}
    values = pe.equity_batch("AhKh", "2h7h9c", stats=STATS, **options)[:, 0]
    assert values == pytest.approx(get_stats(pe.equity(["AhKh"], "2h7h9c", **options)), abs=0.02)
    assert (values[:, 1] == values[:, 2]).all()
    assert (pe.equity_batch("AhKh", "2h7h9c", stats="tie", **options) == values[2]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stats": "wins"}, "statistic"),
        ({"stats": []}, "must name a statistic"),
        ({"stats": "payouts"}, "needs stakes="),
        ({"against": np.ones((3, 1326))}, "2 rows, but against has 3"),
        ({"against": np.ones((2, 1326)), "game": "omaha"}, "do not fit omaha"),
    ],
)
def test_invalid_options_raise(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity_batch([["AhKh", "QsQd"]] * 2, **options)


@pytest.mark.parametrize("game", ["holdem", "omaha-hi-lo", "stud", "criss-cross"])
def test_deals_are_accepted_whole_or_unpacked(game):
    deals = pe.deal(opponents=3, n=5, game=game, seed=1)
    expected = [pe.equity(list(hands), board, game=game).equity for hands, board in zip(*deals)]
    assert pe.equity_batch(deals, game=game) == pytest.approx(np.array(expected))
    assert pe.equity_batch(*deals, game=game) == pytest.approx(np.array(expected))
    with pytest.raises(pe.PokerError, match="Deals has its own boards"):
        pe.equity_batch(deals, deals.boards, game)


def test_one_hand_or_board_is_broadcast():
    hands, boards = pe.deal(["AhKh", "QsQd"], n=4, seed=1)
    expected = pe.equity_batch(hands[:, 0], boards, opponents=1)
    for hand in ("AhKh", ["AhKh"], [50, 46], hands[0, 0], hands[:1, 0], hands[:1, :1]):
        assert (pe.equity_batch(hand, boards, opponents=1) == expected).all()
    for seats in ([["AhKh", "QsQd"]], hands[:1]):
        assert (pe.equity_batch(seats, boards) == pe.equity_batch(hands, boards)).all()
    assert (pe.equity_batch(hands, boards[:1]) == pe.equity_batch(hands, boards[0])).all()


def test_generator_supplies_one_seed_for_each_call():
    rng = np.random.default_rng(1)
    seeds = np.random.default_rng(1).integers(1 << 48, size=3).tolist()
    assert pe.equity(["AA", "KK"], method="monte-carlo", trials=10, seed=rng).seed == seeds[0]
    for seed, call in zip(
        seeds[1:],
        [
            lambda seed: pe.deal(opponents=2, n=9, seed=seed).hands,
            lambda seed: pe.equity_batch(["AhKh"] * 2, opponents=2, trials=99, seed=seed),
        ],
    ):
        assert (call(rng) == call(seed)).all()


@pytest.mark.parametrize("stakes", [None, [5, 5]])
@pytest.mark.parametrize("board", ["", "2h7h9c", "2h7h9cTs3d"])
def test_row_whose_range_has_no_hand_is_nan(board, stakes):
    weights = np.array([pe.Range("QQ").weights, np.zeros(1326), pe.Range("AhAs").weights])
    results = pe.equity_batch("AhKh", board, against=weights, stakes=stakes)
    assert np.isnan(results).tolist() == [[False] * 2, [True] * 2, [True] * 2]


def test_list_of_weights_is_ambiguous():
    weights = [pe.Range(text).weights for text in ("QQ+", "22-66")]
    with pytest.raises(pe.PokerError, match="one range for each row or several seats"):
        pe.equity_batch(["AhKh", "AsKs"], "2h7h9c", against=weights)


@pytest.mark.parametrize(
    ("game", "card_counts"),
    [("razz", (6, 6)), ("stud-hi-lo", (6, 5, 7)), ("five-card-draw", (4, 3)), ("badugi", (2, 3))],
)
def test_incomplete_hands_share_one_method_selection(game, card_counts, rng):
    options = {"game": game, "draws": 1 if game == "badugi" else None}
    deals = []
    for _ in range(8):
        cards = iter(rng.sample(range(52), sum(card_counts) + 2))
        deals.append([pe.card_text(list(islice(cards, count))) for count in (*card_counts, 2)])
    hands = [deal[:-1] for deal in deals]
    dead = [deal[-1] for deal in deals]
    with (
        spy_on(SingleLookupCount, "accumulate_steps") as count_calls,
        spy_on(SingleLookupCount, "estimate_seconds") as estimate_calls,
    ):
        equities, ties = pe.equity_batch(hands, dead=dead, stats=("equity", "tie"), **options)
    assert (count_calls.call_count, estimate_calls.call_count) == (len(deals), 1)
    for row, (seats, dead_cards) in enumerate(zip(hands, dead)):
        expected = pe.equity(seats, dead=dead_cards, method="exact", **options)
        assert equities[row] == pytest.approx(expected.equity)
        assert ties[row] == pytest.approx(expected.tie)
