"""The names of hands in `hand_odds`, `outs` and qualifiers."""

from itertools import groupby

import pytest

import pokereval as pe
from pokereval.games.hand_names import find_hand_span
from pokereval.games.rankings import RANKINGS


@pytest.mark.parametrize("ranking", RANKINGS.values(), ids=RANKINGS)
def test_every_description_names_exactly_its_strengths(ranking):
    strengths = range(1, ranking.max_strength + 1)
    for name, run in groupby(strengths, ranking.describe_strength):
        assert list(find_hand_span(ranking, name)) == list(run), name


@pytest.mark.parametrize(
    ("ranking", "names"),
    [
        ("high", ["pair of jacks", "Pair of J", "JACKS", "pair_of_jacks"]),
        ("high", ["two pair, aces and kings", "aces and kings", "Aces over Kings"]),
        ("high", ["royal flush", "Royal", "ace-high straight flush"]),
        ("high", ["four fives", "quad fives", "four fives (2c as 5h)"]),
        ("ace-to-five", ["8-6", "86", "8-6 low", "eight six"]),
        ("deuce-to-seven", ["ten low", "10 low", "T", 10, "ten high"]),
        ("badugi", ["eight badugi", "8 badugi", "8", "eight low"]),
    ],
)
def test_spellings_name_the_same_strengths(ranking, names):
    assert len({find_hand_span(RANKINGS[ranking], name) for name in names}) == 1


def test_named_hands_have_their_known_counts():
    odds = pe.hand_odds(game="five-card-draw")
    assert odds["royal flush"].count == 4
    assert odds["pair of jacks"].count == 84_480
    assert odds["kings full"].count == 288
    assert odds["aces up"].count == 19_008
    assert odds.at_least("jacks or better").count == 536_100
    assert pe.hand_odds(game="five-card-draw", ranking="ace-to-five")["8-6"].count == 10 * 4**5
    assert pe.hand_odds(game="badugi")["eight badugi"].count == 35 * 24
    kept_jack = pe.hand_odds("Jh", dead="9s2c4d7c", game="five-card-draw")
    assert kept_jack.at_least("pair of jacks") == pe.Chance(60_047, 178_365)


@pytest.mark.parametrize(
    ("ranking", "name", "message"),
    [
        ("high", "kings and aces", "no high hand is"),
        ("high", "jack", "unknown category 'jack'"),
        ("high", "8-6", "unknown category"),
        ("high", "eight low", "unknown category"),
        ("high", None, "unknown category None"),
        ("high", "x" * 10**6, "unknown category"),
        ("short-deck", "pair of fives", "no short-deck hand is"),
        ("deuce-to-seven", "7-6-5-4-3", "no deuce-to-seven hand is"),
        ("ace-to-five", "6-8", "most significant"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_name_of_no_hand_is_rejected(ranking, name, message):
    with pytest.raises(pe.PokerError, match=message):
        find_hand_span(RANKINGS[ranking], name)


def test_hi_lo_odds_take_the_name_of_a_low():
    odds = pe.hand_odds("As2d3cKh", game="omaha-hi-lo")
    low_odds = pe.hand_odds("As2d3cKh", game="omaha-hi-lo", part=1)
    assert odds.at_least("8-6") == low_odds.at_least("8-6")
    assert odds["eight low"] == low_odds["eight low"] != odds["eight high"]


def test_outs_take_a_named_hand():
    assert pe.outs("Jh9s", "2c4d7c", at_least="pair of jacks").cards == ("Js", "Jd", "Jc")
    assert pe.outs("KsQs", "JsTs9s", at_least="royal flush").cards == ("As",)
    # The hand has an eight low already, so these cards improve it within its category.
    result = pe.outs("8s7h3d2cAs", game="razz", at_least="8-5")
    assert {card[0] for card in result.cards} == {"4", "5", "6"}
    assert len(pe.outs("As2h3d", game="badugi", at_least="eight badugi")) == 5


@pytest.mark.parametrize(
    ("ranking", "qualifier", "qualifying_hand", "failing_hand"),
    [
        ("high", "pair of jacks", "JsJh4d3c2c", "TsThAdKcQc"),
        ("high", "Jacks or better", "JsJh4d3c2c", "TsThAdKcQc"),
        ("ace-to-five", "8-6", "8s6h5d4c3c", "8s7h3d2cAc"),
        ("eight-or-better", "7-5", "7s5h4d3c2c", "7s6h3d2cAc"),
    ],
)
def test_qualifier_takes_a_named_hand(ranking, qualifier, qualifying_hand, failing_hand):
    game = pe.Game("house", hand=5, pot=[pe.Part(ranking, qualifier=qualifier)])
    assert pe.evaluate(qualifying_hand, game=game) > 0
    assert pe.evaluate(failing_hand, game=game) == 0
    unqualified = pe.hand_odds(game=game.replace(pot=ranking))
    assert pe.hand_odds(game=game).between(1) == unqualified.at_least(qualifier)
