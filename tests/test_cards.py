"""Parsing and formatting cards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from pokereval.cards import RANK_WORDS, RANKS, SUIT_WORDS, format_cards, parse_cards


@pytest.mark.parametrize(
    "spelling",
    [
        *["AsTh", "AS TH", "as,10h", "As-Th", "[As Th]", "[As] [10H]", "As\u00a0Th", "\tAs\nTh "],
        *["A♠T♥", "A♤ 10♡", "A♠\ufe0f T♥\ufe0e", "\U0001f0a1\U0001f0ba", "['As', 'Th']"],
        *["SA HT", "saht", "♠A♥10", "♠ A, ♥\ufe0f 10", "AS 0H", "A ♠ 10 ♥", "A♠\ufe0f10❤\ufe0f"],
        *["Ace of Spades, Ten of Hearts", "ace_of_spades and 10 of hearts", "Spade Ace Heart 10"],
        *["As—Th", "As − Th", "“As” “Th”", ["SA", "HT"], ["Ace of Spades", "0H"]],
        *[["As", "10h"], ("As", 34), [51, 34], np.array([51, 34]), np.array(["As", "Th"])],
    ],
)
def test_spellings_parse_to_the_same_cards(spelling):
    assert format_cards(parse_cards(spelling)) == "AsTh"


def test_jokers_unknown_and_unicode_cards_parse_to_their_numbers():
    assert list(parse_cards("2c Kd As Joker jk ??")) == [0, 45, 51, 52, 53, 54]
    assert (
        format_cards(parse_cards("\U0001f0cb\U0001f0dd\U0001f0de\U0001f0cf 2♦ 2♣"))
        == "JdQcKcJoker2d2c"
    )


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("As Kx", "'Kx' at position 4"),
        ("A♠ 1h", "'1h' at position 4"),
        ("As K", "'K' at position 4"),
        ("\U0001f0ac", "position 1"),
        ("As\0Kd", "position 3"),
        ("\ud800", "position 1"),
        ("SA Kd", "'Kd' at position 4 .* one order"),
        ("As DK", "'DK' at position 4 .* one order"),
        ("SA H1", "'H1' at position 4"),
        ("Aces", "position 3"),
        ("A K ♠", "position 1"),
        ("QsQh-", "position 5"),
        ("QsQh—", "position 5"),
        ("SA" * 65, "more than 64"),
        ("As" * 65, "more than 64"),
        ([54], "0 to 51"),
        ([-2], "0 to 51"),
        ([10**5000], "0 to 51"),
        ([1.0], "not a card name"),
        ([True], "not a card name"),
        (7, "text or a list"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_parse_error_names_the_cause(cards, message):
    with pytest.raises(pe.PokerError, match=message):
        parse_cards(cards)


@pytest.mark.parametrize(
    "template", ["{word} of {suit}", "{suit} {word}", "{letter}{rank}", "{rank} {symbol}"]
)
def test_every_card_parses_in_a_rare_spelling(template):
    suits = list(zip(SUIT_WORDS, "CDHS", "♣♦♥♠"))
    deck = [
        template.format(word=word, rank=rank, suit=suit, letter=letter, symbol=symbol)
        for word, rank in zip(RANK_WORDS, RANKS)
        for suit, letter, symbol in suits
    ]
    assert parse_cards(deck) == parse_cards(", ".join(deck)) == bytes(range(52))


def test_public_functions_accept_rare_spellings():
    assert pe.evaluate("SA SK SQ SJ ST") == pe.evaluate("AsKsQsJsTs")
    assert format_cards(parse_cards("SA Joker ?? Jk")) == "AsJoker??Joker"


@given(st.text() | st.text("AaKT102cdhs?♠ ,Jjoker\ufe0f"))
def test_any_text_round_trips_or_raises_poker_error(text):
    try:
        cards = parse_cards(text)
    except pe.PokerError:
        return
    assert parse_cards(format_cards(cards, " ")) == cards
