"""A Range in another game is what its text means there."""

import pickle

import pytest

import pokereval as pe
from pokereval import Range

JOKER_HOLDEM = pe.get_game("holdem", "joker")


@pytest.mark.parametrize(
    ("text", "source_game", "target_game"),
    [
        ("AA", "holdem", "omaha"),
        ("AA", "omaha", "holdem"),
        ("AA", "omaha", "omaha8"),
        ("AA", "omaha", "omaha5"),
        ("10%", "omaha", "omaha8"),
        ("15%", "holdem", "short-deck"),
        ("15%", "holdem", "pineapple"),
        ("Ax", "short-deck", "holdem"),
        ("QQ+", "holdem", JOKER_HOLDEM),
    ],
)
def test_converted_range_equals_its_text_in_the_target_game(text, source_game, target_game):
    original = Range(text, source_game)
    for hands in (original, pickle.loads(pickle.dumps(original))):
        assert Range(hands, target_game) == Range(text, target_game)
        assert Range(hands, target_game).game == pe.get_game(target_game)
        assert Range(hands).game == pe.get_game(source_game)


def test_conversion_repeats_set_operations(rng):
    texts = ["15%", "40%", "Ax", "88+:0.5", "random", "KQs,T9"]
    for _ in range(20):
        steps = [
            (rng.choice([Range.union, Range.intersection]), rng.choice(texts)) for _ in range(3)
        ]
        full_deck_hands = Range("50%")
        short_deck_hands = Range("50%", "short-deck")
        for operation, text in steps:
            full_deck_hands = operation(full_deck_hands, text)
            short_deck_hands = operation(short_deck_hands, text)
        if full_deck_hands and short_deck_hands:
            assert (
                Range(pickle.loads(pickle.dumps(full_deck_hands)), "short-deck") == short_deck_hands
            )
    assert Range(Range("10%", "omaha") - "AA", "omaha8") == Range("10%!AA", "omaha8")


def test_converted_array_keeps_its_combos():
    hands = Range(Range("QQ+").weights)
    for game in (JOKER_HOLDEM, pe.get_game("holdem", "2"), "short-deck"):
        assert Range(hands | "AK", game) == Range("QQ+,AK")


def test_conversion_raises_when_range_does_not_fit_the_game():
    long_union = Range("15%")
    for _ in range(1000):
        long_union |= "AA"
    assert Range(pickle.loads(pickle.dumps(long_union)), "pineapple") == Range("15%")
    for hands, game in [
        (long_union, "short-deck"),
        (Range("15%") | "AA", JOKER_HOLDEM),
        (Range("AKs"), "omaha"),
        (Range(Range("22").weights), "short-deck"),
    ]:
        with pytest.raises(pe.PokerError, match="does not fit"):
            Range(hands, game)


def test_operand_of_another_game_must_keep_its_hands():
    short_deck_hands = Range("QQ+", "short-deck")
    assert Range("AA") in short_deck_hands
    assert str(short_deck_hands | Range("AKs")) == "QQ+,AKs"
    assert len(Range("AA", "omaha8") & Range("KK", "omaha")) == 36
    for other in (Range("15%"), Range("AA", "omaha")):
        with pytest.raises(pe.PokerError, match="do not combine"):
            short_deck_hands & other
        with pytest.raises(pe.PokerError, match="do not combine"):
            other in short_deck_hands  # noqa: B015
