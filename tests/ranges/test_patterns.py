"""The pattern language, compared with a brute-force matcher."""

from itertools import islice, permutations

import numpy as np
import pytest

import pokereval as pe
from tests.helpers import assert_matches, assert_near, make_random_hands, run_python
from tests.reference import DECK

COMBO_COUNTS = {
    "AA AA** AAxx {AA} {AA**}": 6961,
    "AsKs** AsKs???? AsKsxx": 1225,
    "Ahh A♥♥": 11_686,
    "AxAyxy AA$ds": 864,
    "Aww": 45_880,
    "wxyz": 28_561,
    "AA:xx": 6048,
    "RROO rroo $tp": 2808,
    "RRON $op": 82_368,
    "AARR aarr": 432,
    "[Js-As] Js***,Qs***,Ks***,As***": 270_725 - 194_580,
    "QQ+ AA-QQ [QQ+] {QQ+}": 20_775,
    "9876- 9876-5432": 1280,
    "[A-Q][A-Q] [Q+][A,K,Q]": 60_775,
    "$B$B$B$B": 1820,
    "{$W$W$W}": 24_640,
    "$np {****} RONP": 183_040,
    "$0g AKQJ-": 2560,
    "$nt": 270_725 - 13 - 13 * 4 * 48,
}


@pytest.mark.parametrize("texts", COMBO_COUNTS)
def test_equivalent_patterns_have_expected_combo_count(texts):
    assert {len(pe.Range(text, "omaha")) for text in texts.split()} == {COMBO_COUNTS[texts]}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("AxKx", "AKs"),
        ("AxKy", "AKo"),
        ("A*", "Ax,AA"),
        ("Ah*", "Ah??"),
        ("[A,K]$Z", "A6-A2,K6-K2"),
        ("$op", "22+"),
        ("RR", "22+"),
        ("$B$B!$np", "JJ+"),
        ("Ax[5-]x", "A5s-A2s"),
    ],
)
def test_holdem_accepts_patterns(pattern, expected):
    assert pe.Range(pattern) == pe.Range(expected)


RANK_TEXTS = {
    "A": "A",
    "K": "K",
    "Q": "Q",
    "*": "23456789TJQKA",
    "$F": "KQJ",
    "[T+]": "TJQKA",
    "[A,9-J]": "A9TJ",
}


def generate_pattern(rng, max_cards):
    """Return a pattern's text, its (rank, suit) tokens, and how many of the first are in braces."""
    tokens = [
        (rng.choice([*RANK_TEXTS, "R", "R", "O"]), rng.choice(["", "", "", "s", "h", "w", "y"]))
        for _ in range(rng.randint(1, max_cards))
    ]
    braced_count = rng.choice([0, 0, len(tokens) - 1])
    texts = list(map("".join, tokens))
    if braced_count:
        texts = ["{", *texts[:-1], "}", texts[-1]]
    return "".join(texts), tokens, braced_count


def match_in_order(cards, tokens, braced_count):
    """Return whether each of `cards` satisfies the item of `tokens` at the same index."""
    bindings = {}
    for token, card in zip(tokens, cards):
        for symbol, value in zip(token, card):
            if symbol in ("R", "O", "w", "y"):
                is_named = any(value in other_token for other_token in tokens)
                if is_named or bindings.setdefault(symbol, value) != value:
                    return False
            elif symbol and value not in RANK_TEXTS.get(symbol, symbol):
                return False
    braced_ranks = {card[0] for card in cards[:braced_count]}
    return len(set(bindings.values())) == len(bindings) and len(braced_ranks) == braced_count


@pytest.mark.parametrize(
    "name", ["omaha", "omaha5", pytest.param("omaha6", marks=pytest.mark.slow), "stud"]
)
def test_random_patterns_agree_with_brute_force(name, rng):
    game = pe.get_game(name)
    match_count = 0
    for seed in range(60):
        text, tokens, braced_count = generate_pattern(rng, min(game.hand, 5))
        try:
            hands = pe.Range(text, game)
        except pe.PokerError:
            continue
        size = len(tokens) if name == "stud" else game.hand
        random_hands = pe.card_text(make_random_hands(25, size, 28, seed=seed))
        for hand in [*random_hands, *islice(hands, 5)]:
            cards = [hand[i : i + 2] for i in range(0, len(hand), 2)]
            expected = any(
                match_in_order(selection, tokens, braced_count)
                for selection in permutations(cards, len(tokens))
            )
            assert (hand in hands) == expected, (text, hand)
            if expected:
                match_count += 1
        if seed % 10 == 0:
            assert pe.Range(str(hands), game) == hands
    assert match_count > 200


def test_five_card_items_agree_with_weight():
    high_hands = pe.Range("[T+]" * 5, "omaha5")
    hands = pe.Range("{Aw$Fw}Rs,[Ah,Ks,Q]RR@50", "omaha5") & high_hands
    weights = {hand: hands.weight(hand) for hand in high_hands}
    assert dict(hands.items()) == {hand: weight for hand, weight in weights.items() if weight}
    assert set(weights.values()) == {0, 0.5, 1}


@pytest.mark.parametrize("game", ["omaha5", "omaha5-hi-lo"])
def test_five_card_percentage_selects_the_best_hands(game):
    top_hands = pe.Range("5%", game)
    assert len(top_hands) == pytest.approx(0.05 * 2_598_960, abs=24)
    assert ("AsAhKsKhQd" if game == "omaha5" else "AsAh2s3hKd") in top_hands
    assert "9c9d9h9s2c" not in top_hands


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("Axx", "A for any other cards, or Aww"),
        ("xxxx", r"\* for every hand"),
        ("wrap", "@wrap"),
        ("AA or KK", "commas separate"),
        ("AKQr", "suffix"),
        ("TPTK", "word"),
        ("AT+", "AT-AK"),
        ("KK-T9", "must be equal"),
        ("77- AA", "two terms"),
        ("{AA}K", "different ranks"),
        ("[AK]", "one card from a list"),
        ("AA,[As,Ks,Qd,Jd]", "one hand, or one card"),
        ("RRRRRR", "6 cards"),
        ("[As,Kh,Qd,Jc,T]" * 3, "too many lists"),
    ],
)
def test_invalid_pattern_raises_with_a_hint(text, hint):
    with pytest.raises(pe.PokerError, match=hint):
        pe.Range(text, "omaha")


@pytest.mark.parametrize(
    ("text", "game", "expected_count"),
    [
        ("A23", "razz", 64),
        ("KK", "stud", 6),
        ("[A,K]!(As,Ks)", "stud", 6),
        ("7532", "deuce-to-seven", 256),
        ("Ac3c7h, 2d4c6h", "stud", 2),
        ("[7-][7-]", "razz", 378),
        ("[7-][7-]", "stud", 276),
        ("[7-][7-][7-]:$np", "razz", 35 * 64),
        ("@pat9", "deuce-to-seven", 53_040),
        ("@pat8", "stud-hi-lo", 56 * 1024),
        ("@pat7", "badugi", 35 * 24),
    ],
)
def test_stud_and_draw_range_has_expected_combo_count(text, game, expected_count):
    hands = pe.Range(text, game)
    assert len(hands) == expected_count
    assert pe.Range(str(hands), game) == hands


@pytest.mark.parametrize(
    ("down", "up", "opponent", "game"),
    [
        ("KK,AsQs@50", "|2c3d4h9s", "Kd3c7hJd8s8d", "stud"),
        ("A2,33", "|6c7d8hKs", "Ac4c6hQdQc5s", "stud-hi-lo"),
        ("As2,KK", "|6c7d8hKs", "Ac4c|6hQdQc5s", "chicago"),
        ("7s5h3c2,8s5h3c2d", "", "9s7h4d2c", "deuce-to-seven"),
    ],
)
def test_equity_of_a_range_is_the_weighted_mean_of_its_hands(down, up, opponent, game):
    live_hands = pe.Range(down, game).without((up + opponent).replace("|", ""))
    hand_results = [pe.equity([hand + up, opponent], game=game) for hand in live_hands]
    weights = [weight for _, weight in live_hands.items()]
    means = [
        np.average([getattr(result, name) for result in hand_results], 0, weights)
        for name in ("equity", "win", "tie")
    ]
    seats = [down + up, opponent]
    range_result = pe.equity(seats, game=game)
    assert_matches(range_result, (*means, sum(result.deals for result in hand_results)))
    assert range_result.combos == (len(live_hands), None)
    assert_near(pe.equity(seats, game=game, method="monte-carlo", seed=1), means[0])
    combo_equities = [result.equity for result in range_result.by_combo(0).values()]
    assert combo_equities == [result.equity for result in hand_results]


def test_one_deal_accepts_ranges_of_different_sizes():
    seats = ["[7-][7-]|6c", "A23", "KK|Qs"]
    result = pe.equity(seats, game="razz", seed=1)
    hands, _ = pe.deal(seats, game="razz", n=40_000, seed=1)
    assert result.combos == (351, 64, 6)
    assert pe.equity_batch(hands, game="razz").mean(axis=0) == pytest.approx(
        result.equity, abs=0.012
    )
    assert {DECK[card][0] for card in hands[:, 1, :3].flat} == set("A23")
    batch = pe.equity_batch(["Ks7h4d"], game="razz", against=seats[:2], trials=50_000, seed=1)
    assert batch[0] == pytest.approx(
        pe.equity(["Ks7h4d", *seats[:2]], game="razz").equity, abs=0.012
    )


@pytest.mark.parametrize(
    ("seat", "game", "message"),
    [
        ("A23,KK", "razz", "to an equal length"),
        ("A,2,3", "razz", r"A23 for all those cards, or \[A,2,3\]"),
        ("7-5", "deuce-to-seven", "75 for all"),
        ("pat9", "deuce-to-seven", "@pat9"),
        ("As2dd3c", "razz", "typed twice"),
        ("As22d3c", "razz", "typed twice"),
        ("(A2)3", "razz", "down cards go before"),
        ("AAx", "stud", r"AA\*"),
        ("AKs", "stud", "suited"),
        ("$np", "razz", "how many cards"),
        ("10%", "stud", "no ordering"),
        ("@pat9", "stud", "made low"),
        ("AsKs|QQ", "stud", "unknown card"),
        ("KK", "chicago", "which cards are down"),
        ("KK|2c", "badugi", r"one \| separates"),
    ],
)
def test_invalid_stud_or_draw_seat_raises(seat, game, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity([seat, "??|??" if game == "chicago" else "??"], game=game)


@pytest.mark.slow
def test_hands_are_listed_in_the_same_order_in_every_process():
    code = """
        import pokereval as pe
        print(hash(tuple(pe.card_numbers(list(pe.Range("AxKxQy:$ds,RRROO,$0g", "omaha5"))).flat)))
    """
    assert len({run_python(code, PYTHONHASHSEED=str(seed)) for seed in range(4)}) == 1


@pytest.mark.parametrize("text", ["[Aw,Kw][Qw,Jw]", "AA[Qw,Jw]", "[Aw,Kw][Q,J]"])
def test_lists_with_suit_variables_raise(text):
    with pytest.raises(pe.PokerError, match="terms touch"):
        pe.Range(text, "omaha")
    assert len(pe.Range("[A,K]w[Q,J]w", "omaha")) == 18_724
    assert pe.Range("[50]AA[/50][25]KK[/25]", "omaha") == pe.Range("AA@50,KK@25", "omaha")
