"""Adapters that give each peer library the inputs and the results of our own calls.

A peer is optional, so each adapter imports its own. Every adapter runs on one thread. An evaluator
returns values that are higher for stronger hands, and an equity is that of the first seat.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from ...cards.combos import Array


def _split_cards(text: str) -> list[str]:
    return [text[index : index + 2] for index in range(0, len(text), 2)]


def evaluate_rows_with_pokerfast(hands: Array) -> Array:
    """Call the C entry on the contiguous `hands`, because the public function parses text."""
    from pokerfast import equity

    strengths = np.empty(len(hands), np.uint16)
    cards = hands.ctypes.data_as(ctypes.c_char_p)
    output = strengths.ctypes.data_as(ctypes.POINTER(ctypes.c_uint16))
    equity._load().pf_evaluate(cards, *hands.shape, output)
    return strengths


def evaluate_with_holdem_hand_evaluator(texts: list[str]) -> list[int]:
    from holdem_hand_evaluator import evaluate_hand

    return [evaluate_hand(text) for text in texts]


def evaluate_with_phevaluator(texts: list[str]) -> list[int]:
    from phevaluator import evaluate_cards

    return [-evaluate_cards(*_split_cards(text)) for text in texts]


def evaluate_with_eval7(texts: list[str]) -> list[int]:
    from eval7 import Card, evaluate

    return [evaluate(list(map(Card, _split_cards(text)))) for text in texts]


def evaluate_with_treys(texts: list[str]) -> list[int]:
    from treys import Card

    evaluate = _get_treys_evaluator().evaluate
    return [-evaluate(list(map(Card.new, _split_cards(text))), []) for text in texts]


@cache
def _get_treys_evaluator() -> Any:
    from treys import Evaluator

    return Evaluator()


def evaluate_with_pokerkit(texts: list[str]) -> list[int]:
    from pokerkit import StandardHighHand

    return [StandardHighHand.from_game(text).entry.index for text in texts]


def enumerate_with_pokerfast(hands: list[str], board: str) -> Any:
    import pokerfast.equity

    return pokerfast.equity.equity(hands, board)[0]


def sample_with_pokerfast(hands: list[str], board: str, stderr: float) -> Any:
    import pokerfast.equity

    return pokerfast.equity.equity(hands, board, exact=False, stdev=stderr)[0]


def enumerate_with_poker_equity(variant: str, *spot: Any) -> Any:
    """Return the equity of `spot`, which is the hands, the board and any dead cards."""
    import poker_equity

    return poker_equity.exact_from_text(variant, *spot)["players"][0]["equity"]


@cache
def get_xiapl_exact_options() -> Any:
    import xiapl

    options = xiapl.simulation.SimulationOptions.exact()
    options.threads = 1
    return options


def make_xiapl_mask(text: str) -> Any:
    import xiapl

    return xiapl.utils.cards_to_mask(list(map(xiapl.card.Card.from_string, _split_cards(text))))


def enumerate_hands_with_xiapl(hands: list[str], board: str) -> Any:
    import xiapl

    result = xiapl.simulation.calculate_equity(
        list(map(make_xiapl_mask, hands)), make_xiapl_mask(board), get_xiapl_exact_options()
    )
    return result.players[0].equity


def enumerate_ranges_with_xiapl(hands: list[str], board: str) -> Any:
    import xiapl

    range_type = xiapl.range.Range
    result = xiapl.simulation.calculate_range_equity(
        *[range_type.all() if text == "random" else range_type.from_string(text) for text in hands],
        make_xiapl_mask(board),
        get_xiapl_exact_options(),
        xiapl.simulation.RangeEquityMode.AggregateOnly,
    )
    return result.hero_aggregate_equity
