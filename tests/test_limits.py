"""Input that exceeds a limit is rejected without being read in full."""

from collections import defaultdict
from contextlib import nullcontext
from itertools import repeat

import numpy as np
import pytest

import pokereval as pe
from pokereval.cards.combos import COMBO_COUNT
from pokereval.execution import outputs, runner
from pokereval.hands import sequences
from pokereval.histories import files
from pokereval.ranges import range_files
from tests.helpers import make_random_hands


def make_huge_batch(row):
    return np.broadcast_to(np.array(row, np.uint8), (10**11, *np.shape(row)))


@pytest.mark.parametrize(
    "call",
    [
        lambda: pe.evaluate_batch(make_huge_batch([1, 2, 3, 4, 5])),
        lambda: pe.card_numbers(make_huge_batch([1, 2])),
        lambda: pe.card_numbers(range(10**30)),
        lambda: pe.category(make_huge_batch(1)),
        lambda: pe.category(range(1, 10**11)),
        lambda: pe.hits("15%", make_huge_batch([1, 2, 3])),
        lambda: pe.equity_batch(make_huge_batch([[1, 2], [3, 4]])),
        lambda: pe.equity_batch([["AsKs", "QhQd"]], stakes=make_huge_batch([1, 1])),
        lambda: pe.equity_batch(["AsKs"], opponents=make_huge_batch(1)),
        lambda: pe.Indexer("flop").cards(make_huge_batch(1)),
    ],
)
def test_batch_raises_when_it_has_too_many_rows(call):
    with pytest.raises(pe.PokerError, match="rows at most"):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: pe.evaluate_batch(repeat("AsKsQsJsTs")),
        lambda: pe.card_text(repeat([1, 2])),
        lambda: pe.equity_batch(repeat(["AsKs", "QhQd"])),
        lambda: pe.combo_equity("2h7h9c", against=repeat("AA")),
    ],
)
def test_batch_raises_when_iterator_is_infinite(call, monkeypatch):
    monkeypatch.setattr(sequences, "_MAX_ITERATOR_ROWS", 5000)
    with pytest.raises(pe.PokerError, match="5,000 rows at most"):
        call()


@pytest.mark.parametrize("function", [pe.card_numbers, pe.card_text, pe.matchups])
def test_huge_array_is_rejected_as_one_hand(function):
    with pytest.raises(pe.PokerError, match="cards"):
        function(make_huge_batch(1))


def test_category_raises_when_result_exceeds_memory(monkeypatch):
    monkeypatch.setattr(outputs, "_read_memory_limit", lambda: 10**9)
    with pytest.raises(pe.PokerError, match="more memory than there is"):
        pe.category(np.broadcast_to(np.uint16(5), 10**9))


def test_text_array_of_several_chunks_matches_numbers():
    hands = make_random_hands(20_000, 7)
    texts = np.array(pe.card_text(hands))
    assert (pe.evaluate_batch(texts) == pe.evaluate_batch(hands)).all()
    assert (pe.card_numbers(texts) == hands).all()


def test_batch_raises_when_result_would_overflow_out():
    hands = [["AsKs", "QhQd"]]
    out = np.zeros((1, 2), np.float16)
    assert pe.equity_batch(hands, stakes=[50, 50], out=out).sum() == pytest.approx(100, rel=1e-3)
    with pytest.raises(pe.PokerError, match="float16"):
        pe.equity_batch(hands, stakes=[10**6, 10**6], out=out)
    weights = np.full(COMBO_COUNT, 100.0)
    out = np.zeros((1, COMBO_COUNT), np.float16)
    with pytest.raises(pe.PokerError, match="float16"):
        pe.combo_equity("2h7h9c", weights, normalise=False, out=out)


def test_exact_keeps_raises_when_estimated_time_exceeds_limit():
    with pytest.raises(pe.PokerError, match="hour"):
        pe.keeps("AsAh5d3c2c", ["KK", "QQ"], method="exact")


TABLES = [["AsKs", "QhQd"]]
RIVER = "2c3d4h9s9c"
AMOUNT_CALLS = [
    lambda values: pe.settle_showdowns(TABLES, RIVER, stakes=values),
    lambda values: pe.settle_showdowns(TABLES, RIVER, stakes=1, dead_money=values),
    lambda values: pe.equity_batch(TABLES, stakes=values),
    lambda values: pe.equity_batch(TABLES, stakes=[1, 1], dead_money=values),
    lambda values: pe.equity_batch(["AsKs"], opponents=values),
]


@pytest.mark.parametrize(
    "call",
    [
        *AMOUNT_CALLS,
        lambda values: pe.settle_showdowns(TABLES, RIVER, stakes=[values]),
        lambda values: pe.compute_hand_potential("AsKs", RIVER, [values]),
        pe.category,
        pe.Range,
        lambda values: pe.settle_showdowns(values, RIVER, stakes=1),
        lambda values: pe.compute_hand_potential("AsKs", RIVER, values),
        lambda values: pe.RiverEvaluator(RIVER).evaluate_fold(values),
    ],
)
def test_range_object_has_the_limit_of_an_iterator(call):
    with pytest.raises(pe.PokerError, match="20,000,000 rows at most"):
        call(range(10**10))


@pytest.mark.parametrize("call", AMOUNT_CALLS)
@pytest.mark.parametrize("value", [1, 1.0])
def test_broadcast_amounts_are_not_expanded(call, value):
    with pytest.raises(pe.PokerError, match=r"shape|one for each of 1 row"):
        call(np.broadcast_to(value, 10**10))


def test_batch_accepts_the_maximum_stake():
    assert pe.equity_batch(TABLES, RIVER, stakes=[1e18, 1e18]).tolist() == [[0, 2e18]]


def test_read_all_ins_raises_when_iterator_is_infinite(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_MAX_PATHS", 5)
    with pytest.raises(pe.PokerError, match="too many items in paths"):
        pe.read_all_ins(repeat(tmp_path))


@pytest.fixture
def fractions_by_label(monkeypatch):
    """The fractions that each default progress bar is sent."""
    fractions = defaultdict(list)

    def record_progress(progress, label):
        return nullcontext(fractions[label if progress is None else None].append)

    monkeypatch.setattr(runner, "report_progress", record_progress)
    return fractions


@pytest.mark.parametrize("options", [{"method": "exact"}, {"method": "monte-carlo", "trials": 500}])
def test_outcomes_report_progress(fractions_by_label, options):
    assert pe.equity(["AhKh", "QsQd"], "2h7h9c3d", runs=2, **options).outcomes
    assert fractions_by_label["outcomes"][-1] == 1


def test_expanding_a_range_reports_progress(fractions_by_label):
    assert len(pe.Range("AAKK", "omaha5"))
    assert fractions_by_label["range"][-1] == 1


@pytest.mark.parametrize("block_length", [1, 3, 7, 20])
@pytest.mark.parametrize(
    "text", ["AsAhKsKh@50,\n2c2d2h3c:0.25", "AA(KQ)\n1;0\n\n(KQ)AA\n0.2;0\nAA(KQ)\n0.5;3\n"]
)
def test_range_file_is_parsed_by_block(
    fractions_by_label, monkeypatch, tmp_path, text, block_length
):
    path = tmp_path / "range.txt"
    path.write_text(text)
    expected = dict(pe.Range.from_file(path).items())
    monkeypatch.setattr(range_files, "_BLOCK_LENGTH", block_length)
    assert dict(pe.Range.from_file(path).items()) == expected
    assert max(expected.values()) == 0.5
    assert min(fractions_by_label["file"]) < 1 == fractions_by_label["file"][-1]


def test_blank_lines_of_a_range_file_do_not_cause_backtracking(tmp_path):
    path = tmp_path / "range.txt"
    path.write_text("AAKK" + "\n" * 200_000 + "QQJJ")
    with pytest.raises(pe.PokerError, match="100,000 characters"):
        pe.Range.from_file(path, "omaha")
