"""Order, labels, masks and padding are used or rejected in every argument."""

import builtins

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pokereval as pe
from pokereval import jit

HANDS = ["AhKh", "QsQd"]
FLOP = ["2h", "7h", "9c"]
RIVER = "2c7d9hJs3c"
frozendict = getattr(builtins, "frozendict", dict)

ORDERED_ARGUMENTS = {
    "hands": (HANDS, lambda values: pe.equity(values, FLOP).equity),
    "showdown hands": (HANDS, lambda values: pe.showdown(values, RIVER).shares),
    "stakes": ([10, 20], lambda values: pe.equity(HANDS, FLOP, stakes=values).payouts),
    "showdown stakes": ([10, 20], lambda values: pe.showdown(HANDS, RIVER, stakes=values).payouts),
    "dead_money": (
        [1, 2],
        lambda values: pe.equity(HANDS, FLOP, stakes=[5, 5], dead_money=values).payouts,
    ),
    "runs": (["3h4d", "2c2d"], lambda values: pe.showdown(HANDS, FLOP, runs=values).shares),
    "stacks": ([50, 30, 20], lambda values: pe.icm(values, [5, 3])),
    "prizes": ([50, 30, 20], lambda values: pe.icm([5, 3, 2], values)),
    "starting_stacks": (
        [1, 2, 3],
        lambda values: pe.icm([0, 0, 6], [5, 3], starting_stacks=values),
    ),
    "against": (HANDS, lambda values: pe.outs("JsTs", FLOP, against=values).cards),
    "layout": (
        ["2h", "7h", "9c", "3d", "4d"],
        lambda values: pe.evaluate("AhKhQsQd", values, game="criss-cross"),
    ),
}
BATCH_ARGUMENTS = {
    "cards": (["AhKhQh2c3c", "2d2s2h3d3s"], pe.evaluate_batch),
    "boards": (["2h7h9c", "2d7d9c"], lambda values: pe.equity_batch([HANDS] * 2, values)),
    "stakes": ([10, 20], lambda values: pe.equity_batch([HANDS], "2h7h9c", stakes=values)),
    "opponents": (
        [1, 2],
        lambda values: pe.equity_batch(HANDS, RIVER, opponents=values, trials=100, seed=1),
    ),
    "indexes": ([5, 9], lambda values: pe.Indexer("flop").cards(values).hands),
}
CARD_ARGUMENTS = {
    "board": (FLOP, lambda cards: pe.equity(HANDS, cards).equity),
    "dead": (["3h", "4h"], lambda cards: pe.equity(HANDS, FLOP, cards).equity),
    "seat": (["Ah", "Kh"], lambda cards: pe.equity([cards, "QsQd"], FLOP).equity),
    "evaluate": (["Ah", "Kh", *FLOP], pe.evaluate),
    "best_hand": (["Ah", "Kh", *FLOP], lambda cards: str(pe.best_hand(cards))),
    "nuts": (FLOP, lambda cards: str(pe.nuts(cards))),
}
ORDERED_CONTAINERS = [
    tuple,
    iter,
    np.array,
    np.ma.array,
    pd.Series,
    pl.Series,
    lambda values: dict.fromkeys(values).keys(),
]
MAPPINGS = [dict.fromkeys, lambda values: frozendict(dict.fromkeys(values))]
FRAMES = [pd.DataFrame, pl.DataFrame, lambda values: pd.DataFrame([values])]
ALL_ARGUMENTS = [*ORDERED_ARGUMENTS.values(), *BATCH_ARGUMENTS.values(), *CARD_ARGUMENTS.values()]


@pytest.mark.parametrize("container", ORDERED_CONTAINERS)
@pytest.mark.parametrize(
    ("values", "call"), [*ORDERED_ARGUMENTS.values(), *CARD_ARGUMENTS.values()]
)
def test_ordered_container_gives_same_result_as_list(values, call, container):
    assert call(container(values)) == call(values)


@pytest.mark.parametrize("container", [set, frozenset])
@pytest.mark.parametrize(
    ("values", "call"), [*ORDERED_ARGUMENTS.values(), *BATCH_ARGUMENTS.values()]
)
def test_set_is_rejected_where_order_matters(values, call, container):
    call(values)
    with pytest.raises(pe.PokerError):
        call(container(values))


@pytest.mark.parametrize(("values", "call"), CARD_ARGUMENTS.values())
def test_set_of_cards_is_read_where_order_does_not_matter(values, call):
    assert call(frozenset(values)) == call(values)


@pytest.mark.parametrize("container", MAPPINGS)
@pytest.mark.parametrize(("values", "call"), ALL_ARGUMENTS)
def test_mapping_is_rejected(values, call, container):
    with pytest.raises(pe.PokerError):
        call(container(values))


@pytest.mark.parametrize("container", FRAMES)
@pytest.mark.parametrize(
    ("values", "call"), [*ORDERED_ARGUMENTS.values(), *CARD_ARGUMENTS.values()]
)
def test_data_frame_is_rejected_as_flat_list(values, call, container):
    with pytest.raises(pe.PokerError, match="data frame"):
        call(container(values))


def test_permuted_labels_are_rejected():
    hands = pd.Series(HANDS, index=["ann", "bob"])
    stakes = pd.Series({"bob": 20, "ann": 10})
    boards = pd.Series({"bob": "2h7h9c", "ann": "2d7d9c"})
    for call in [
        lambda: pe.equity(hands, stakes=stakes),
        lambda: pe.showdown(hands, RIVER, stakes=stakes),
        lambda: pe.icm(stakes, [1], starting_stacks=stakes.sort_index()),
        lambda: pe.evaluate_batch(hands, boards),
        lambda: pe.equity_batch(hands, boards, opponents=1),
        lambda: pe.equity_batch(hands.to_frame().T, stakes=stakes.to_frame().T),
        lambda: pe.classify(hands, boards),
        lambda: pe.equity(hands, stakes=pd.Series({"bob": 20, "cy": 10})),
        lambda: pe.equity_batch(
            pl.DataFrame(hands.to_dict()), stakes=pl.DataFrame(stakes.to_dict())
        ),
    ]:
        with pytest.raises(pe.PokerError, match="same labels in different orders"):
            call()
    assert pe.showdown(hands, RIVER, stakes=stakes.sort_index()).payouts == (0, 30)


def test_filtered_column_pairs_with_default_index_by_position():
    hands = pd.Series(HANDS, index=[1, 4])
    assert pe.showdown(hands, RIVER, stakes=pd.Series([10, 20])).payouts == (0, 30)


def test_bytes_are_rejected_as_stakes():
    with pytest.raises(pe.PokerError, match="stakes must be a list"):
        pe.showdown(HANDS, RIVER, stakes=b"12")


def make_strided(values):
    return np.repeat(values, 2, axis=-1)[..., ::2]


def make_read_only(values):
    return np.broadcast_to(values, values.shape)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        make_strided,
        make_read_only,
        lambda values: values[::-1].copy()[::-1],
        lambda values: values.astype(">f4" if values.dtype.kind == "f" else ">i4"),
        np.ma.array,
    ],
)
def test_memory_layout_does_not_change_batch_results(convert):
    deals = pe.deal(opponents=2, n=1200, seed=1)
    omaha = pe.deal(opponents=1, game="omaha", n=1200, seed=1)
    stud = pe.deal(opponents=2, game="stud", n=20, seed=1).hands[:, :, :6]
    weights = np.array([pe.Range(text).weights for text in ("15%", "QQ+:0.5", "AK")])
    indexer = pe.Indexer("flop")

    def compute_all(convert):
        hands = convert(deals.hands[:20])
        heroes = convert(deals.hands[:20, 0])
        flops = convert(deals.boards[:20, :3])
        return [
            pe.equity_batch(hands, flops),
            pe.equity_batch(hands),
            pe.equity_batch(hands, flops, stakes=convert(np.arange(1, 41).reshape(20, 2))),
            pe.equity_batch(heroes, flops, against=convert(weights[0])),
            pe.equity_batch(heroes, flops, opponents=convert(np.full(20, 2)), trials=99, seed=1),
            pe.equity_batch(convert(stud), game="stud"),
            pe.evaluate_batch(convert(omaha.hands[:, 0]), convert(omaha.boards), game="omaha"),
            pe.classify(heroes, flops)["top-pair"],
            pe.combo_equity(convert(deals.boards[:3]), convert(weights)),
            pe.combo_equity(convert(deals.boards[0, :4]), convert(weights)),
            pe.combo_equity("", convert(weights)),
            pe.combo_histograms(convert(deals.boards[:3, :4]), against=convert(weights)),
            pe.equity([convert(weights[0]), convert(weights[1])], FLOP).equity,
            indexer.index(heroes, flops),
            indexer.cards(convert(np.arange(20))).hands,
        ]

    for actual, expected in zip(compute_all(convert), compute_all(np.array), strict=True):
        np.testing.assert_array_equal(actual, expected)


def test_masked_stake_is_absent():
    masked = np.ma.array([[100, 100, 999]], mask=[[0, 0, 1]])
    expected = pe.equity_batch([[*HANDS, None]], "2h7h9c", stakes=[[100, 100, None]])
    for stakes in (masked, list(masked), masked[0]):
        payouts = pe.equity_batch([[*HANDS, None]], "2h7h9c", stakes=stakes)
        np.testing.assert_array_equal(payouts, expected)
    with pytest.raises(pe.PokerError, match="a stake"):
        pe.equity([*HANDS, None], stakes=masked[0])


def test_masked_card_is_absent():
    cards = np.ma.array(pe.card_numbers("AsKsQsJs2dTs"), mask=[0, 0, 0, 0, 0, 1])
    assert jit.evaluate(cards) == pe.evaluate(cards) == pe.evaluate("AsKsQsJs2d")


def test_absent_card_in_layout_is_face_down():
    cards = pe.card_numbers("2h7h9c3d4d").astype(int)
    hands = ["AhKhQsQd", "AsAdKsKd"]
    expected = pe.equity(hands, "2h??9c3d4d", game="criss-cross")
    is_face_down = np.arange(5) == 1
    for board in (np.where(is_face_down, -1, cards), np.ma.array(cards, mask=is_face_down)):
        assert pe.equity(hands, board, game="criss-cross") == expected


def test_padded_rows_are_read_as_in_batches():
    boards = pe.card_numbers(["2h7h9c", RIVER])
    assert pe.equity(HANDS, boards[0]) == pe.equity(HANDS, FLOP)
    assert pe.evaluate("AhKh", boards[0]) == pe.evaluate("AhKh", FLOP)
    seats = pe.card_numbers([[*HANDS, None]])[0]
    expected = pe.showdown([*HANDS, None], RIVER, stakes=[5, 5, 2])
    assert pe.showdown(seats, RIVER, stakes=[5, 5, 2]) == expected
    assert pe.showdown([*HANDS, -1], RIVER, stakes=[5, 5, 2]) == expected
    assert pe.equity(seats, RIVER, stakes=[5, 5, 2]).payouts == expected.payouts


@pytest.mark.parametrize("stakes", [None, [1, 1, 1]])
def test_padded_seat_is_rejected_in_draw_game(stakes):
    hands = ["7s4d3c2h", "8s6d5c3h2d", [-1] * 5]
    with pytest.raises(pe.PokerError, match="folded"):
        pe.equity(hands, game="deuce-to-seven", stakes=stakes)


def test_polars_list_column_with_nulls_is_read():
    texts = ["AsKsQsJsTs", "2c2d2h3c3d4c"]
    rows = [[None if card < 0 else card for card in row] for row in pe.card_numbers(texts).tolist()]
    assert pe.evaluate_batch(pl.Series(rows)).tolist() == pe.evaluate_batch(texts).tolist()
    hands = pl.Series([[[50, 46], [43, 41], [None, None]]])
    expected = pe.equity_batch([[*HANDS, None]], "2h7h9c")
    np.testing.assert_array_equal(pe.equity_batch(hands, "2h7h9c"), expected)


@pytest.mark.parametrize("container", [np.array, list, pd.Series])
def test_weights_are_read_as_seat(container):
    hands = pe.Range("QQ+,AKs:0.5")
    weights = container(hands.weights.tolist())
    expected = pe.equity(["JhTh", hands], FLOP).equity
    assert pe.equity(["JhTh", weights], FLOP).equity == expected
    assert pe.equity_batch(["JhTh"], "2h7h9c", against=weights)[0] == pytest.approx(expected)


@pytest.mark.parametrize("board", ["Qc|Js|4c", "Qc | Js | 4c", "QcJs4c|"])
def test_bars_separate_board_cards(board):
    expected = pe.equity(HANDS, "QcJs4c")
    assert pe.equity(HANDS, board) == expected
    assert pe.equity_batch([HANDS], [board])[0] == pytest.approx(expected.equity)
