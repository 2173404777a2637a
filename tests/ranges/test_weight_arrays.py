"""The labels of a series or a data frame determine its combos, or it is rejected."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pokereval as pe
from pokereval.equities.combos.weight_parser import read_weights

RANKS = list("AKQJT98765432")
HANDS = pe.card_text(pe.COMBOS)
GRID = np.random.default_rng(1).random((13, 13))
WEIGHTS = pe.Range(GRID).weights
SERIES = pd.Series(WEIGHTS, HANDS)
FRAME = pd.DataFrame(GRID, RANKS, RANKS)


def read_range(values):
    return pe.Range(values).weights


def read_against(values):
    (weights,) = read_weights(pe.get_game("holdem"), values, b"")
    return weights


@pytest.mark.parametrize("read_values", [read_range, read_against])
@pytest.mark.parametrize(
    "values",
    [
        SERIES.sort_index(),
        SERIES.sample(frac=1, random_state=1).to_frame(),
        SERIES.rename(lambda hand: hand[2:] + hand[:2]).sort_values(),
        pd.Series(WEIGHTS),
        pd.Series(WEIGHTS).sort_values(),
        FRAME,
        FRAME.sort_index(),
        FRAME.sort_index().sort_index(axis=1),
        FRAME.sort_index().reset_index(),
        FRAME.rename(index={"T": 10, "9": 9}).sample(frac=1, random_state=1),
        pd.DataFrame(GRID).sort_values(0),
        pe.Range(GRID).to_frame(),
        pl.Series(WEIGHTS),
        pl.DataFrame(GRID, orient="row"),
        pl.DataFrame(GRID, RANKS, orient="row"),
        pl.DataFrame({"hand": HANDS, "weight": WEIGHTS}).sort("hand"),
        pl.DataFrame({"rank": RANKS} | dict(zip(RANKS, GRID.T))).sort("rank"),
    ],
)
def test_labels_determine_the_combos(read_values, values):
    assert np.array_equal(read_values(values), WEIGHTS)


@pytest.mark.parametrize("read_values", [read_range, read_against])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (pd.Series(WEIGHTS, range(1, 1327)), "not a hand"),
        (pd.Series(WEIGHTS, [*HANDS[1:], "total"]), "not a hand"),
        (pd.Series(WEIGHTS, [*HANDS[1:], HANDS[1]]), "repeats a combo"),
        (FRAME.rename(index={"A": "K"}), "not the 13 ranks"),
        (FRAME.iloc[::-1, ::-1], "either side"),
        (pl.DataFrame(GRID, RANKS, orient="row").select(sorted(RANKS)), "only one axis"),
        ([row for _, row in FRAME.iterrows()], "not a hand"),
    ],
)
def test_unusable_labels_raise(read_values, values, message):
    with pytest.raises(pe.PokerError, match=message):
        read_values(values)


@pytest.mark.parametrize("read_values", [read_range, read_against])
def test_masked_and_unlabelled_combos_have_no_weight(read_values):
    expected = pe.Range("QQ+").weights
    assert np.array_equal(read_values(np.ma.array(np.ones(1326), mask=expected == 0)), expected)
    assert np.array_equal(read_values(pd.Series({"KK": 1, "AA": 1, "QQ": 1})), expected)


def test_rows_of_against_are_aligned_by_label():
    series = SERIES.sort_index()
    expected = pe.combo_equity("2h7h9cTs3d", against=np.array([WEIGHTS, WEIGHTS]))
    for rows in ([series, series], pd.DataFrame([series, series])):
        assert np.array_equal(pe.combo_equity("2h7h9cTs3d", against=rows), expected, equal_nan=True)


def test_weights_above_one_are_accepted():
    assert pe.Range("AA,KsKh: 1.002").weight("KsKh") == 1.002
    assert pe.Range("AA KsKh:100.2%").weight("KsKh") == 1.002
    assert pe.Range({"KK": 50}).weight("KsKh") == 50
    assert np.array_equal(pe.Range(WEIGHTS * 100).weights, WEIGHTS * 100)
    assert pe.Range("AA:1.5").grid().split()[0] == "AA:150"


def test_range_copies_its_array():
    weights = np.ones(1326)
    hands = pe.Range(weights)
    weights[:] = 0
    assert hands == pe.Range("random")


@pytest.mark.parametrize("read_values", [read_range, read_against])
@pytest.mark.parametrize("extra_column", [[1.5, -0.2], ["raise", "fold"]])
def test_extra_column_raises(read_values, extra_column):
    columns = {"hand": ["AA", "KQs"], "ev": extra_column, "weight": [1.0, 0.5]}
    frames = [pd.DataFrame(columns), pl.DataFrame(columns)]
    for frame in frames:
        with pytest.raises(pe.PokerError, match=r"extra column among .*'ev'.*select only"):
            read_values(frame)
        assert np.array_equal(
            read_values(frame[["hand", "weight"]]), pe.Range("AA,KQs:0.5").weights
        )


def test_extra_column_beside_an_index_of_hands_raises():
    with pytest.raises(pe.PokerError, match="extra column"):
        pe.Range(pd.DataFrame({"ev": [1.5, 0.2], "weight": [1.0, 0.5]}, ["AA", "KQs"]))
