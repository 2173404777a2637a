"""Fuzzes a parser: python -m tests.fuzz cards|holdem|omaha|razz|history [libFuzzer options]."""

import sys
import tempfile
from pathlib import Path

import atheris

# Numba cannot compile instrumented code, so the built kernels must be current.
with atheris.instrument_imports(include=["pokereval"]):
    from pokereval import PokerError, Range, evaluate, get_game
    from pokereval.cards import format_cards, parse_cards
    from pokereval.ranges.forms import TreeForm
    from pokereval.ranges.pattern_parser import PatternParser
    from pokereval.ranges.tree import MAX_WEIGHT
    from tests.histories.mutation import assert_sums_are_consistent, mutate_sample

# Bytes above 127 stand for whole tokens, so that mutations get past the first term.
TOKENS = [
    *["AA", "KK+", "AKs", "A5s-A2s", "T9s-65s", "Axs", "Ah", "Kd", "10s", "??", "random"],
    *["15%", "0.5", ":0.25", "@40", "[40]", "50:", "Weights:", "76s+", "!-", " ds", "[/40]"],
    *["$ds", "$np", "$W", "$0g", "[A-Q]", "[A,2,3s]", "[7-]", "{", "}", "RROO", "AxAy"],
    *["9876-", "@wrap", "@top-pair+", "@pat8", "/Ks9h4h", "AsKs**", "Joker", "Ace of Spades"],
    *["SA", "❤", "top ", "any two", "XcXc", "A♠", "\ufe0f", "\U0001f0a1", "\U0001f0ac", "\xa0"],
    *["\ud800", "–", "İ", "ſ"],
]


def fuzz_cards(sample):
    try:
        cards = parse_cards(sample)
    except PokerError:
        return
    assert parse_cards(format_cards(cards, " ")) == cards
    assert try_evaluate(sample) == try_evaluate(cards)


def try_evaluate(cards):
    """Return the strength of `cards`, or None if they are not a valid hand."""
    try:
        return evaluate(cards)
    except PokerError:
        return None


def fuzz_holdem(sample):
    try:
        hands = Range(sample, board="Ks9h4h")
    except PokerError:
        return
    assert Range(str(hands)) == hands


def assert_valid_weight(sample, game, hand, board=""):
    """Assert that `sample` gives `hand` a valid weight, if it parses.

    It tests one hand only, because atheris never frees an array that a comparison made.
    """
    try:
        parser = PatternParser(sample, get_game(game), parse_cards(board))
        tree = parser.parse_text()
    except PokerError:
        return
    cards = parse_cards(hand)[: parser.hand_size or None]
    assert 0 <= TreeForm(tree, len(cards), parser.game.deck_mask).get_weight(cards) <= MAX_WEIGHT


def fuzz_omaha(sample):
    assert_valid_weight(sample, "omaha5", "AsAhKsQd2c", "Js9h8h")


def fuzz_razz(sample):
    assert_valid_weight(sample, "razz", "As2h3s5d7c7d8h")


def fuzz_history(sample):
    with tempfile.TemporaryDirectory() as directory:
        assert_sums_are_consistent(mutate_sample(sample), Path(directory))


def decode_sample(data):
    return "".join(chr(byte) if byte < 128 else TOKENS[byte % len(TOKENS)] for byte in data)


if __name__ == "__main__":
    targets = {
        "cards": fuzz_cards,
        "holdem": fuzz_holdem,
        "omaha": fuzz_omaha,
        "razz": fuzz_razz,
        "history": fuzz_history,
    }
    fuzz_target = targets[sys.argv.pop(1)]
    limits = ["-max_len=200", "-timeout=10", "-rss_limit_mb=4096"]
    if fuzz_target is fuzz_razz:  # the arrays that atheris keeps are largest here
        limits.append("-runs=8000")
    atheris.Setup([*sys.argv, *limits], lambda data: fuzz_target(decode_sample(data)))
    atheris.Fuzz()
