"""Ranges of four, five and six cards."""

from collections import Counter
from math import comb

import pytest

import pokereval as pe
from pokereval import Range
from tests.helpers import assert_near
from tests.reference import DECK

COMBO_COUNTS = {
    "AsKsQdJd": 1,
    "As Ks Qd Jd": 1,
    "AA": 6961,
    "AA**": 6961,
    "aaxx": 6961,
    "AAKK": 36,
    "AsKs**": 1225,
    "AsKs????": 1225,
    "$ds": 36504,
    "$ss": 158184,
    "$np": 183040,
    "AA:$ds": 864,
    "AA&$ds": 864,
    "AA$ds": 864,
    "AA!AAA": 6768,
    "(AA,KK)@40": 13886,
    "*": 270725,
}


@pytest.mark.parametrize(("text", "expected_count"), COMBO_COUNTS.items())
def test_four_card_range_has_expected_combo_count(text, expected_count):
    assert len(Range(text, "omaha")) == expected_count


def test_percentage_selects_the_best_hands_of_its_game():
    top_hands = Range("10%", "omaha")
    assert abs(len(top_hands) - 27072) <= 12
    assert "AsAhKsKh" in top_hands
    assert "Ah2h3s4s" in Range("10%", "omaha-hi-lo")
    assert "Ah2h3s4s" not in top_hands
    assert len(top_hands - "AA") + len(top_hands & "AA") == len(top_hands) == len(top_hands | "5%")
    with pytest.raises(pe.PokerError, match="do not combine"):
        Range("10%", "omaha-hi-lo") - top_hands


@pytest.mark.parametrize("size", [5, 6])
def test_five_and_six_card_counts_match_formulas(size):
    game = f"omaha{size}"
    assert len(Range("AA", game)) == sum(
        comb(4, aces) * comb(48, size - aces) for aces in (2, 3, 4)
    )
    assert len(Range("AsKs**", game)) == comb(50, size - 2)
    assert len(Range("$np", game)) == comb(13, size) * 4**size
    assert len(Range("$ds,$ss", game)) == comb(52, size)
    assert len(Range("As*,Kh*", game)) == comb(52, size) - comb(50, size)


def test_five_card_hands_match_their_definition(rng):
    hands = Range("AA!As*@50,KsQ:$ds:JT", "omaha5")

    def compute_expected_weight(cards):
        ranks = Counter(card[0] for card in cards)
        suits = Counter(card[1] for card in cards)
        if (
            "Ks" in cards
            and set("QJT") <= set(ranks)
            and sorted(suits.values())[-2:] in ([2, 2], [2, 3])
        ):
            return 1
        return 0.5 if ranks["A"] >= 2 and "As" not in cards else 0

    weights_by_hand = {
        frozenset(hand[i : i + 2] for i in range(0, 10, 2)): weight
        for hand, weight in hands.items()
    }
    assert len(weights_by_hand) == len(hands)
    assert all(
        compute_expected_weight(cards) == weight for cards, weight in weights_by_hand.items()
    )
    for cards in (rng.sample(DECK[30:], 5) for _ in range(3000)):
        assert (
            weights_by_hand.get(frozenset(cards), 0)
            == compute_expected_weight(cards)
            == hands.weight(cards)
        )


@pytest.mark.parametrize(
    ("game", "hands", "board"),
    [
        ("omaha-hi-lo", ["AsAhKd2c", "A2@30,KK:$ds"], "3h4h9c"),
        ("omaha", ["AAKK", "AKQ:$ds@50,AAQQ"], "3h4h9cTsJs"),
        ("omaha5", ["AsAhKd2c5d", "KK@30,Qh*,A2"], "3h4h9cTs2d"),
        ("omaha6", ["AsAhKd2c5d6d", "KKQ@30,QhJhT"], "3h4h9cTs2d"),
    ],
)
def test_sampled_equity_agrees_with_exact_equity(game, hands, board):
    exact = pe.equity(hands, board, game=game, method="exact")
    assert_near(pe.equity(hands, board, game=game, method="monte-carlo", seed=1), exact.equity)


@pytest.mark.parametrize(
    ("text", "game", "message"),
    [
        ("AsKs", "omaha", r"AsKs\*\*"),
        ("AsKsQdJd", "omaha5", r"AsKsQdJd\*"),
        ("AKs", "omaha", "does not mean suited"),
        ("AA:10%", "omaha", "AA@10 .* AA&10%"),
        ("AA:0.5", "omaha", "AA@50"),
        ("AAKKQ", "omaha", "has 5 cards"),
        ("AsAs**", "omaha", "twice"),
        ("10%", "omaha6", "no ordering"),
        ("AA", "double-trouble", "has no ranges"),
    ],
)
def test_invalid_text_raises_with_a_hint(text, game, message):
    with pytest.raises(pe.PokerError, match=message):
        Range(text, game)


@pytest.mark.parametrize("space", ["", " ", "\t"])
@pytest.mark.parametrize(
    ("pattern", "suffix", "expected_count"),
    [
        ("AAKK", "ds", 6),
        ("JT98", "ss", 144),
        ("JT98", "r", 24),
        ("jt98", "DS", 36),
        ("AAxx", "ds", 864),
        ("AKQJ-JT98", "ds", 144),
    ],
)
def test_suffix_restricts_the_suits(pattern, space, suffix, expected_count):
    hands = Range(pattern + space + suffix, "omaha")
    assert len(hands) == expected_count
    assert Range(str(hands), "omaha") == hands


@pytest.mark.parametrize(
    ("text", "game", "expected"),
    [
        ("AA ds", "omaha", "AA:$ds"),
        ("AAKK ds JT98 ss@50, 5432 r", "omaha", "AAKK:$ds,JT98:$ss@50,5w4x3y2z"),
        ("AAKK!AAKK ds", "omaha", "AAKK!$ds"),
        ("AA:ss", "omaha", "AA:*s*s"),
        ("AA,ss", "omaha", "AA,*s*s"),
        ("AsKQJ:ss", "omaha", "AsKQJ:*s*s"),
        ("AAKK:sd", "omaha", "AAKK:*d*s"),
        ("AK:ds", "stud", "AK:*d*s"),
        ("AAKKQds", "omaha5", "AAKKQ:$ds"),
        ("ss,As", "omaha", "ss,As***"),
        ("AA,AsKs@50", "omaha", "AA,AsKs**@50"),
        ("AsKs:QQ", "omaha", "AsKsQQ"),
        ("Ah-Kd-Qs-Js", "omaha", "AhKdQsJs"),
        ("AsKs-QhQd", "omaha", "AsKsQhQd"),
    ],
)
def test_equivalent_patterns_are_equal(text, game, expected):
    assert Range(text, game) == Range(expected, game)


def test_shorthand_has_known_counts_and_equity():
    assert len(Range("ss,As", "omaha")) == 78_806
    assert len(Range("TsJs**-QsKs**", "omaha")) == 3_577
    result = pe.equity(["AAKK ds", "JT98 ds"], game="omaha", trials=200_000, seed=1)
    assert result.equity[0] == pytest.approx(0.6396, abs=0.005)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(text, "terms touch") for text in ["AA[JT-]", "[56+][8c-]", "RxAx[JcQy+]", "[QQ+][JT-]"]],
        *[
            (text, "space between")
            for text in ["AAKK hh", "ds AAKK", "AAKK (ds)", "AAKK o", "AA xxyy", "AsKs QQ"]
        ],
        ("AhKh** ss", "space between"),
        ("[A-Q] [A-Q]", "space between"),
        ("AA!AAA ds", "both sides"),
        ("JT98-ds", "must be equal"),
        ("TsJs-QsKs", r"TsJs\*\*-QsKs\*\*"),
        ("As,Ks,Qs,Js", "AsKsQsJs"),
        ("As\nKs\nQs\nJs", "AsKsQsJs"),
        ("AsKs,QhJh", r"AsKs\*\*,QhJh\*\*"),
        ("AsKsQdJd,AhKhQc", "has 3 cards"),
    ],
)
def test_ambiguous_pattern_raises(text, cause):
    with pytest.raises(pe.PokerError, match=cause):
        Range(text, "omaha")


def test_seat_of_separated_cards_is_a_hand_unless_it_is_a_span():
    def compute_equity(seat):
        return pe.equity([seat, "9h9d8h8d"], "2c3c4d", game="omaha").equity

    assert compute_equity("As,Ks,Qs,Js") == compute_equity("AsKsQsJs")
    with pytest.raises(pe.PokerError, match="one hand or a span"):
        compute_equity("TsJs-QsKs")


def test_touching_patterns_are_never_a_union(rng):
    fragments = [
        "AA",
        "Kw",
        "[JT-]",
        "[56+]",
        "[8c-]",
        "[A,K]",
        "{QJ}",
        "[QQ+]",
        "(T9)",
        "$B",
        "[99]",
    ]
    parsed_count = 0
    for _ in range(60):
        left, right = rng.sample(fragments, 2)
        try:
            hands = Range(left + right, "omaha")
        except pe.PokerError:
            continue
        parsed_count += 1
        assert hands in Range(f"*&{left}", "omaha")
        assert hands in Range(f"*&{right}", "omaha")
    assert parsed_count > 5


@pytest.mark.parametrize(
    ("text", "expected_counts"),
    [
        ("AAKK:ds", {"AAKK:$ds": 6, "AAKK:*d*s": 19}),
        ("AAKK & DS", {"AAKK & $ds": 6, "AAKK & *d*s": 19}),
        ("ds:AAKK", {"$ds:AAKK": 6, "*d*s:AAKK": 19}),
        ("AAKK!ds", {"AAKK!$ds": 30, "AAKK!*d*s": 17}),
        ("AA:ds", {"AA:$ds": 864}),
        ("JT98:ss", {"JT98:$ss": 144, "JT98:*s*s": 67}),
        ("(JT98,9876):ss", {"(JT98,9876):$ss": 288, "(JT98,9876):*s*s": 134}),
        ("JT98:r", {"JT98:wxyz": 24, "JT98:*": 256}),
        ("AAKK,ds", {"AAKK:$ds": 6, "AAKK,*d*s": 121_190}),
        ("AAKK\nds@50", {"AAKK:$ds@50": 6, "AAKK,*d*s@50": 121_190}),
        ("JT98; ss", {"JT98:$ss": 144, "JT98,*s*s": 69_856}),
        ("JT98,r", {"JT98:wxyz": 24, "JT98,*": 270_725}),
    ],
)
def test_bare_suffix_raises_and_suggests_each_meaning(text, expected_counts):
    with pytest.raises(pe.PokerError, match="could mean") as error:
        Range(text, "omaha")
    for spelling, expected_count in expected_counts.items():
        assert f" {spelling} for " in str(error.value)
        assert len(Range(spelling, "omaha")) == expected_count


@pytest.mark.parametrize("word", ["ds", "ss", "R"])
def test_set_operations_on_a_bare_suffix_round_trip(word):
    ranks = Range("JT98", "omaha")
    suits = Range(word, "omaha")
    for hands in (ranks & suits, suits & ranks, ranks | suits, suits | ranks, suits - ranks):
        assert Range(str(hands), "omaha") == hands


@pytest.mark.parametrize(
    ("suffix", "suit_pattern", "expected_count"),
    [("ds", "$ds", 252), ("ss", "$ss", 1008), ("r", "wxyz", 168)],
)
def test_suffix_follows_a_descending_span(suffix, suit_pattern, expected_count):
    hands = Range(f"JT98- {suffix}", "omaha")
    assert len(hands) == expected_count
    assert hands == Range(f"JT98-:{suit_pattern}", "omaha") == Range(str(hands), "omaha")
    with pytest.raises(pe.PokerError, match="space between"):
        Range(f"JhTh98- {suffix}", "omaha")
