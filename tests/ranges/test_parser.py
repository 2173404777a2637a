"""Text from other tools keeps its meaning, or raises an error with valid suggestions."""

import re
import time

import pytest

import pokereval as pe
from pokereval import Range
from pokereval.ranges import is_range_text


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        (
            "holdem",
            "13.6%, 33+ A8s+ A5s AJo+ K9s+ KQo QTs+ JTs T9s",
            "33+,A8s+,A5s,AJo+,K9s+,KQo,QTs+,JTs,T9s",
        ),
        ("holdem", "QQ+,AK (2.6%)", "QQ+,AK"),
        ("holdem", "QQ+,AK(2.6%)", "QQ+,AK"),
        ("holdem", "QQ+,AK,3%", "QQ+,AK"),
        ("holdem", "[2.6%] QQ+ AK", "QQ+,AK"),
        ("holdem", "{2.6%, QQ+, AK}", "QQ+,AK"),
        ("holdem", "Ax:0.5 (7.2%)", "Ax:0.5"),
        ("holdem", "72o,10%", "72o,0%-10%"),
        ("holdem", "10%-20%,10%", "20%"),
        ("holdem", "[40%]AA[/40%]", "AA:0.4"),
        ("holdem", "AA\t22\nKK\t33", "KK+,22,33"),
        ("holdem", "AK 76 65", "AK,76,65"),
        ("holdem", "AA KK 99", "KK+,99"),
        ("holdem", "AA KK 99, AK 76 65", "KK+,99,AK,76,65"),
        ("holdem", "A9-2s, K10o-7o", "A9s-A2s,KTo-K7o"),
        ("holdem", "AKhh", "AhKh"),
        ("omaha", "AA 76", "AA,76"),
        ("omaha", "AA (2.6%)", "AA"),
        ("omaha", "2.6%\nAA", "AA"),
        ("omaha", "AA KK", "AA,KK"),
        ("omaha", "A\nK", "A,K"),
        ("omaha", "[AA,KK]", "AA,KK"),
        ("omaha", "{AA**}", "AA"),
        ("omaha", "SAHK**", "AsKh**"),
        ("omaha", "0HA❤️xx", "ThAh**"),
        ("omaha", "As??,Ks??", "As*,Ks*"),
        ("omaha", "As Ks Qd Jd\nAh Kh Qc Jc", "AsKsQdJd,AhKhQcJc"),
        # As str() writes unions and intersections.
        ("omaha", "AA,(3%)", "AA,0%-3%"),
        ("omaha", "3%,(AA)", "AA,0%-3%"),
        ("omaha", "AA KK,(10%)", "AA,KK,10%"),
        ("omaha", "(AK)&(QJ)", "AKQJ"),
    ],
)
def test_pasted_text_has_expected_hands(game, text, expected):
    hands = Range(text, game)
    assert hands == Range(expected, game) == Range(str(hands), game)
    assert hands | "32" == Range(expected, game) | "32"


def test_caption_needs_no_ordering_of_hands():
    assert len(Range("AA (4.2%)", "omaha5")) == len(Range("AA", "omaha5"))


@pytest.mark.parametrize(
    ("game", "text", "meanings"),
    [
        ("holdem", "JJ:50", ["JJ@50", "JJ@5000%"]),
        ("holdem", "55- 99", ["99-55", "55-22,99"]),
        ("holdem", "any Ax", ["Ax", "*"]),
        ("omaha", "AA:25", ["25%(AA)", "AA52"]),
        ("omaha", "AA:10%", ["0.1(AA)", "10%&AA"]),
        ("omaha", "Axx", ["A***", "Aww"]),
        ("omaha", "Asxx", ["As*", "Asww"]),
        ("omaha", "xxxx", ["random", "wwww"]),
        ("omaha", "(AKQJ)", ["AKQJ"]),
        ("omaha", "15%6h", ["15%"]),
        ("omaha6", "AA:10%", ["AA@10"]),
        ("omaha", "As,Ks", ["AsKs**", "As***,Ks***"]),
        ("omaha", "As,Ks,Qs,Js", ["AsKsQsJs", "[Js-As]"]),
        ("holdem", "83:44", ["83@44", "83@4400%", "44@83"]),
    ],
)
def test_each_suggestion_has_its_stated_meaning(game, text, meanings):
    with pytest.raises(pe.PokerError, match="at position") as error:
        Range(text, game)
    suggestions = re.findall(r"(?:; write|, or) (.+?) for ", str(error.value))
    assert [Range(suggestion, game) for suggestion in suggestions] == [
        Range(meaning, game) for meaning in meanings
    ]


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("holdem", "QQ+,AKs,AQs (50%)", "weight or the best hands"),
        ("holdem", "AKs 50%", "weight or the best hands"),
        ("holdem", "40% (ATs+)", "weight or the best hands"),
        ("holdem", "AA\t100%\nAQs\t50%", "weight or the best hands"),
        ("holdem", "QQ+, 50% AKs", "weight or the best hands"),
        ("holdem", "AKs 75, AQs 25", "a weight, a count or a hand"),
        ("holdem", "75 AKs, 65 AQs", "a weight, a count or a hand"),
        ("holdem", "QQ+,AK 34", "a weight, a count or a hand"),
        ("holdem", "QQ+, AK\t34", "a weight, a count or a hand"),
        ("omaha", "AKQJ 25", "a weight, a count or a hand"),
        ("holdem", "AA,100%,AQs,50%", "weight or the best hands"),
        ("holdem", "AA,90%,\nKK,100%,\nAQs,50%", "weight or the best hands"),
        ("holdem", "99 +", "no space"),
        ("holdem", "AA;50%", "weight or the best hands"),
        ("holdem", "AA\t75\nKK\t25", "a weight, a count or a hand"),
        ("holdem", "AA\t0,5", "bare number"),
        ("holdem", "QQ+ AK (34)", "a weight, a count or a hand"),
        ("holdem", "25,00%", "decimal comma"),
        ("holdem", "AA,33,3%", "decimal comma"),
        ("holdem", "12,5%", "decimal comma"),
        ("holdem", "0,15", "bare number"),
        ("holdem", "JJ:0,55", "decimal comma"),
        ("holdem", "JJ:12,5%", "decimal comma"),
        ("holdem", "76s-", "either 76s-72s or 76s-32s"),
        ("omaha", "A K Q J", "space between"),
        ("omaha", "AAKK $ds", "space between"),
        ("omaha", "AA **", "space between"),
        ("omaha", "AA 10%", "weight or the best hands"),
        ("omaha", "AKQJs", "suffix"),
        ("omaha", "AAds", "suffix"),
    ],
)
def test_ambiguous_text_raises_with_its_cause(game, text, cause):
    with pytest.raises(pe.PokerError, match=cause):
        Range(text, game)


@pytest.mark.parametrize(
    "text",
    [
        *["AA 0%", "AKs 10%-20%", "AA,100%\nKK,50%", "33,33%(AA)", "AKs-AQo", "AsKs-AhTh", "7h6h+"],
        *[
            "K2s3s",
            "as",
            "SA",
            "SA Kd",
            "As Ks Qd Jd",
            "AKx",
            "xx",
            "xK",
            "Axh",
            "A[2-5]s",
            "[A,K]Qs",
            "x",
            "Kx-",
            "15%&@top-pair",
        ],
    ],
)
def test_invalid_holdem_text_raises(text):
    with pytest.raises(pe.PokerError):
        Range(text)


@pytest.mark.parametrize(
    "text",
    [
        *["(AK)(QJ)", "AA(KQ)", "22(KQ)", "[AK]", "AKs**", "[A K]", "$X", "{AK", "QQ++"],
        *["33,3%", "AA@12,5", "$ds AA", "any AA", "any two", "@pat9"],
    ],
)
def test_invalid_omaha_text_raises_with_its_position(text):
    with pytest.raises(pe.PokerError, match="at position"):
        Range(text, "omaha")


def test_caption_adds_no_hands(rng):
    classes = ["QQ+", "55-", "A5s-", "KTo+", "Qxs+", "T9s-65s", "72o", "AhKd", "XcXc", "33"]
    for _ in range(100):
        text = rng.choice([", ", " ", "\n", "; "]).join(rng.sample(classes, rng.randint(1, 5)))
        caption = f"{len(Range(text)) / 13.26:.1f}%"
        template = rng.choice(["{0} ({1})", "{1}, {0}", "{1}\n{0}", "{0} [{1}]", "{1} {{{0}}}"])
        assert Range(template.format(text, caption)) == Range(text)


@pytest.mark.parametrize("token", [" ", "-", "2", "A ", "2,", "1% ", "—", "x", "55- ", "22\t75\n"])
def test_long_invalid_text_raises_within_time_limit(token):
    start_time = time.process_time()
    for game in ("holdem", "omaha"):
        with pytest.raises(pe.PokerError):
            Range("As" + token * (99_000 // len(token)) + "%", game)
    assert time.process_time() - start_time < 2


@pytest.mark.parametrize(
    ("game", "ranges", "hands"),
    [
        (
            "holdem",
            ["AsKs-AsTs", "As Ks, Qh Qd", "As Ks\nQh Qd", "AhKh QsQd", "QQ+", "JK", "QsQh-", "Ah"],
            ["AhKh", "Ah Kd", "Ah-Kd", "[Ah Kd]", "Ah??", "??,??", "SA HT", "AsKsQdJd", ""],
        ),
        ("holdem", [], ["Ace of Spades, King of Hearts", "As Ks Qd Jd", "As,Ks,Qd,Jd"]),
        ("omaha", ["AA", "AsKs??", "As??,Ks??"], ["As Ks, Qh Qd", "AsKs QhQd", "As,Ks,??,??"]),
        ("stud", [], ["QQ+", "AsKs"]),
    ],
)
def test_is_range_text_distinguishes_ranges_from_hands(game, ranges, hands):
    assert [text for text in ranges + hands if is_range_text(text, pe.get_game(game))] == ranges


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{100:QQ+,AKs,50:JJ,AQs}", "QQ+,AKs,JJ:0.5,AQs:0.5"),
        ("100:QQ+,AKs,50:JJ,AQs", "QQ+,AKs,JJ:0.5,AQs:0.5"),
        ("QQ+, 66:AKo, 83:44, 33", "QQ+,AKo@66,44@83,33@83"),
        ("50:44", "44@50"),
        ("83:44-22", "44-22@83"),
        ("12.5:76s 0:AA", "76s@12.5"),
        ("{50:JJ},AA", "JJ@50,AA"),
        ("83:0.44,66:1,55:44%", "83@44,66,55@44"),
        ("KK+, AJs+; Weights: AQs:50%, AJs:25%", "KK+,AKs,AQs:0.5,AJs:0.25"),
        ("22+\nweights: 55:50%, 22:0%", "33+,55:0.5"),
    ],
)
def test_weight_dialect_equals_standard_notation(text, expected):
    assert Range(text) == Range(expected)


@pytest.mark.parametrize(
    ("hand", "text", "combo_count", "total_weight", "expected_equity"),
    [
        ("ThTd", "{100:QQ+,AKs,50:JJ,AQs}", 32, 27, 0.223962),
        ("QhQd", "KK+, AJs+; Weights: AQs:50%, AJs:25%", 24, 19, 0.305682),
    ],
)
def test_weight_dialect_gives_known_equity(hand, text, combo_count, total_weight, expected_equity):
    assert (len(Range(text)), Range(text).weights.sum()) == (combo_count, total_weight)
    assert pe.equity([hand, text], "9c5d2s").equity[0] == pytest.approx(expected_equity, abs=1e-6)


def test_random_prefix_weights_match_suffix_weights(rng):
    for _ in range(100):
        prefix_terms = ["100:AA"]
        suffix_terms = ["AA"]
        percent = 100
        for hands in rng.sample(["KK", "44", "76s", "AKo", "98", "33-22", "QhJh", "K9s+"], 5):
            has_prefix = rng.random() < 0.6
            percent = rng.randint(10, 100) if has_prefix else percent
            prefix_terms.append(f"{percent}:{hands}" if has_prefix else hands)
            suffix_terms.append(f"{hands}@{percent}")
        assert Range(",".join(prefix_terms)) == Range(",".join(suffix_terms))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AA,83:44", "may be a percentage"),
        ("50:JJ,AQs:0.5", "cannot be mixed"),
        ("50:JJ,[25]AQs[/25]", "cannot be mixed"),
        ("100:AA,33,3:AKo", "decimal comma"),
        ("50:JJ,10%", "100:15%"),
        ("AA,0.5:KK", "bare number"),
        ("15%:44", "may be a percentage"),
        ("AA@500", "AA@500%"),
        ("KK+; Weights: AQs:50%", "listed before it"),
        ("AJs+; Weights: AQs, AJs:25%", "must give a weight"),
    ],
)
def test_inconsistent_weight_dialect_raises(text, cause):
    with pytest.raises(pe.PokerError, match=cause):
        Range(text)


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("holdem", "TT+, AQs+ & AKo"),
        ("holdem", "(22+) & (A2s+)"),
        ("holdem", "AA,5%&72o"),
        ("holdem", "@top-pair&AQs&AKo"),
        ("holdem", "AA,0.5(22+!AA&AA)"),
        ("omaha", "QQ, AAA & KK"),
        ("omaha", "AAAK ds"),
        ("omaha5", "QQ,AAA:KKK"),
        ("razz", "A23 & 456"),
    ],
)
def test_empty_intersection_raises(game, text):
    with pytest.raises(pe.PokerError, match="has no hands"):
        Range(text, game, board="Ks9h4h" if game == "holdem" else None)


def test_empty_intersection_of_a_hit_class_or_of_ranges_is_accepted():
    assert not Range("22&@set", board="Ks9h4h")
    assert not Range("AsKs&Ax", board="Ks9h4h")
    empty = Range("AAA", "omaha") & "KK"
    assert str(empty) == "(AAA)&(KK)"
    assert Range(str(empty), "omaha") == empty


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("holdem", "AhKx", "unknown card 'Kx' in 'AhKx'"),
        ("holdem", "QQ,Ah10X", "unknown card '10X' in 'Ah10X'"),
        ("omaha", "AhKdQsJx", "unknown card 'Jx' in 'AhKdQsJx'"),
        # In these, the x is one card too many.
        ("omaha", "AhKdQsJsx", "has 5 cards"),
        ("omaha", "AAKKx", "has 5 cards"),
    ],
)
def test_x_in_the_position_of_a_suit_is_an_unknown_card(game, text, message):
    with pytest.raises(pe.PokerError, match=message):
        Range(text, game)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("omaha", "(AA,KK)ds", r"suffix ds .* not a bracket; write \(AA,KK\)&\$ds for"),
        ("omaha5", "QQ,(AA,KK)SS@50", r"suffix SS .* not a bracket; write \(AA,KK\)&\$ss for"),
        ("holdem", "(AK,AQ)s", "suffix s .* not a bracket$"),
        ("omaha", "(AA)KQ", "MonkerSolver"),
    ],
)
def test_suffix_after_a_bracket_is_distinguished_from_suit_brackets(game, text, message):
    with pytest.raises(pe.PokerError, match=message):
        Range(text, game)
