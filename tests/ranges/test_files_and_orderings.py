"""`Range.from_file`, the argument `ordering`, and the chart of several ranges."""

import pickle

import numpy as np
import pytest

import pokereval as pe
from tests.helpers import ROOT

SOLVER_PATH = ROOT.parent / "shared/cases/omaha-solver.rng"


@pytest.fixture
def read_text(tmp_path):
    def read_range(text, *arguments, encoding="utf-8", **options):
        path = tmp_path / "range.rng"
        path.write_bytes(text.encode(encoding))
        return pe.Range.from_file(path, *arguments, **options)

    return read_range


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("AAAA", "AAAA"),
        ("AKQJ", "AwKxQyJz"),
        ("KA(QA)", "AwQwAxKy"),
        ("(KA)(JQ)", "AwKwQxJx"),
        ("A(23A)", "Aw2w3wAx"),
        ("(2A)(2A)", "Aw2wAx2x"),
        ("(JQKA)", "AwKwQwJw"),
    ],
)
def test_solver_hand_names_its_suits(read_text, hand, expected):
    hands = read_text(f"2222\n0.0;-1000.0\n{hand}\n0.25;310.5\n", "omaha")
    assert hands == pe.Range(expected, "omaha") * 0.25


def test_solver_file_may_have_windows_line_ends_and_five_cards(read_text):
    hands = read_text("\ufeff\r\n(ka)(qa)2\r\n1.0;0.0\r\n\r\n")
    assert hands.game.name == "omaha5"
    assert hands == pe.Range("AwKwAxQx2y", "omaha5")
    assert pe.Range(str(hands), "omaha5") == hands


@pytest.mark.skipif(not SOLVER_PATH.exists(), reason="needs the shared solver file")
def test_real_solver_file_covers_every_hand(read_text):
    lines = SOLVER_PATH.read_text().split()
    assert len(read_text("".join(f"{hand}\n1.0\n" for hand in lines[::2]))) == 270_725
    hands = pe.Range.from_file(SOLVER_PATH, game="omaha")
    assert hands.weight("AsAhKsKh") == float(lines[lines.index("(KA)(KA)") + 1].split(";")[0])
    assert pickle.loads(pickle.dumps(hands)) == hands


def test_file_of_range_text_is_read_as_text(read_text):
    assert read_text("QQ+, AKs:0.5\r\nA5s\r\n") == pe.Range("QQ+,AKs:0.5,A5s")
    assert read_text("AA:$ds,KK@50", "omaha") == pe.Range("AA:$ds,KK@50", "omaha")
    assert read_text("@set", board="Ks7h2d") == pe.Range("@set", board="Ks7h2d")


def test_long_list_of_omaha_hands_is_read(read_text):
    expected = pe.Range("AA@50,KKQQ", "omaha")
    assert (
        read_text(",".join(f"{hand}@{100 * weight}" for hand, weight in expected.items()))
        == expected
    )
    assert read_text("\n".join(f"{hand}:{weight}" for hand, weight in expected.items())) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("AAAA\n1.0;0\nAAKK", {}, "line 3 has a hand with no weight"),
        ("AAAA\n1.0;0\nA(KK)Q\n1.0;0", {}, "line 3 must be a MonkerSolver hand of 4"),
        ("AAAA\n1.0;0\nAKQ\n1.0;0", {}, "line 3 must be"),
        ("AAAA\n1.0;0\nAAKK\nnan;0", {}, "line 4 must start with a weight"),
        ("AAAA\n1.0;0", {"game": "holdem"}, "its hands have 4 cards"),
        ("AsAsKsKh", {"game": "omaha"}, "repeats a card"),
        ("AA,KK", {"encoding": "utf-16"}, "not UTF-8"),
        ("AA,KQx", {}, r"range\.rng: at position 4"),
    ],
)
def test_invalid_file_is_rejected(read_text, text, options, message):
    with pytest.raises(pe.PokerError, match=message):
        read_text(text, **options)


@pytest.mark.parametrize("path", ["no-such-file.rng", ".", 3, None, "a\0b"])
def test_invalid_path_is_rejected(path):
    with pytest.raises(pe.PokerError, match=r"cannot read it|must be the path"):
        pe.Range.from_file(path)


@pytest.mark.parametrize("game", ["holdem", "short-deck"])
def test_heads_up_ordering_follows_equity_against_a_random_hand(game):
    equities = pe.combo_equity("", game=game).ravel()
    for percent in (5, 40, 70):
        is_included = pe.Range(f"{percent}%", game, ordering="heads-up").weights > 0
        assert equities[is_included].min() > np.nanmax(equities[~is_included])
        assert is_included.sum() / np.isfinite(equities).sum() == pytest.approx(
            percent / 100, abs=0.01
        )


@pytest.mark.parametrize("game", ["omaha", "omaha-hi-lo"])
def test_omaha_heads_up_ordering_is_kept_by_a_copy(game):
    hands = pe.Range("10%", game, ordering="Heads up")
    default_hands = pe.Range("10%", game)
    assert pickle.loads(pickle.dumps(hands)) == hands
    gained, lost = (
        pe.equity([difference, "random"], game=game, seed=1, stderr=0.002).equity[0]
        for difference in (hands - default_hands, default_hands - hands)
    )
    assert gained > lost + 0.01


def test_listed_ordering_gives_whole_classes():
    ordering = ["AA", "72o", "AA,KK", "random"]
    assert pe.Range("1.4%", ordering=ordering) == pe.Range("AA,72o")
    assert pe.Range("0.5%-1.8%,22:0.5", ordering=iter(ordering)) == pe.Range("72o,KK,22:0.5")
    assert pe.Range("2.6%", "omaha", ordering=["AA", "random"]) == pe.Range("AA", "omaha")


@pytest.mark.parametrize(
    ("arguments", "ordering", "message"),
    [
        (["10%"], ["AA", "KK"], "lists only 0.9% of the hands"),
        (["10%"], ["AA", "KQx"], "item 2 of ordering"),
        (["10%"], {"AA", "KK"}, "order"),
        (["10%"], "sklansky", "unknown ordering"),
        (["10%", "omaha5"], "heads-up", "two or four hole cards"),
        ([pe.Range("10%")], "heads-up", "applies to range text"),
    ],
)
def test_invalid_ordering_is_rejected(arguments, ordering, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.Range(*arguments, ordering=ordering)


def test_matchup_chart_matches_equity():
    chart = pe.chart("holdem-matchups")
    assert chart.to_csv() == (ROOT / "tables/holdem-matchups.csv").read_text(encoding="utf-8")
    assert chart.rows == chart.columns
    assert (len(chart.rows), chart.rows[0], chart.rows[-1]) == (169, "AA", "32o")
    for hands in [("AKs", "22"), ("72o", "AA"), ("AKo", "AKs"), ("T9s", "T9s")]:
        assert chart[hands] == pytest.approx(100 * pe.equity(hands).equity[0], abs=1e-6)


def test_action_chart_divides_each_cell_by_weight():
    figure = pe.plot_ranges({"raise": "AA,AKs:0.25", "$call$": "AKs:0.5"})
    _, raises, calls, _ = figure.axes[0].containers
    assert [bar.get_width() for bar in raises[:3]] == [1, 0.25, 0]
    assert (calls[1].get_x(), calls[1].get_width()) == (1.25, 0.5)
    assert figure.legends[0].get_texts()[1].get_text() == "$call$: 0.2% of hands"
    with pytest.raises(pe.PokerError, match="total weight of 2 in 'raise' and 'call'"):
        pe.plot_ranges({"raise": "AA", "call": "15%"})


def test_range_text_with_a_weight_on_its_second_line_is_read_as_text(read_text):
    assert read_text("AA\n0.5(KK)") == pe.Range("AA,KK:0.5")


@pytest.mark.parametrize("text", ["AAAA\n5.0E-5;0.0", "AsAhAdAc:5e-05", "AsAhAdAc:.00005"])
def test_small_weight_in_a_file_is_read(read_text, text):
    assert dict(read_text(text).items()) == {"AsAhAdAc": 5e-5}


def test_range_as_an_ordering_is_rejected():
    with pytest.raises(pe.PokerError, match="has no order"):
        pe.Range("1%", ordering=pe.Range("AA,72o,KK"))
