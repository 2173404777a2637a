"""The one-byte pair tables of the Cartesian sampler."""

import numpy as np
import pytest

from pokereval.cards import unpack_cards
from pokereval.cards.combos import list_all_hands
from pokereval.equities.sampled.ordinals import compute_ordinals
from pokereval.games.hand_names import get_category_spans
from pokereval.games.rankings import FLUSH_CATEGORIES, RANKINGS
from pokereval.games.shapes import supports_pair_tables
from pokereval.kernels.pair_lookup import look_up_board
from pokereval.kernels.pair_tables import (
    NO_SUIT,
    RANK_ROW_COUNT,
    build_pair_tables,
    compute_strengths,
)

TABLE_KEYS = [
    pytest.param(ranking, hole_count, id=f"{name}-{hole_count}")
    for name, ranking in RANKINGS.items()
    for hole_count in (None, 2)
    if supports_pair_tables((ranking,), hole_count, 2)
]
pytestmark = pytest.mark.parametrize(("ranking", "hole_count"), TABLE_KEYS)


def test_every_row_keeps_its_order_and_no_band_overflows(ranking, hole_count):
    strengths = compute_strengths(ranking, hole_count)
    ordinals = compute_ordinals(ranking, hole_count)
    order = strengths.argsort()
    strength_steps, ordinal_steps = (
        np.diff(np.take_along_axis(values, order, 1), prepend=0) for values in (strengths, ordinals)
    )
    assert (np.sign(ordinal_steps) == np.sign(strength_steps)).all()
    for category, span in get_category_spans(ranking).items():
        if ranking.has_flushes and category in FLUSH_CATEGORIES:
            for boundary in span.start, span.stop:
                is_above = strengths >= boundary
                assert ordinals[~is_above].max() < ordinals[is_above].min(initial=255)


def test_hands_on_a_board_keep_their_order(ranking, hole_count, rng):
    strengths = compute_strengths(ranking, hole_count)
    ordinals = compute_ordinals(ranking, hole_count)
    tables = build_pair_tables((ranking,), hole_count, 2).view(np.recarray)
    deck = list(unpack_cards(ranking.deck_mask))
    for _ in range(30):
        # Two suits make flushes common, and they often meet full houses.
        board = rng.sample([card for card in deck if card % 4 < 2], 5)
        hands = list_all_hands(2).astype(int)
        hands = hands[np.isin(hands, list(set(deck) - set(board))).all(axis=1)]
        rank_row, suit, suit_row = look_up_board(tables, sum(1 << card for card in board))
        columns = tables.column[:, 52 * hands[:, 0] + hands[:, 1]]
        expected, actual = (
            np.maximum(
                table[rank_row, columns[NO_SUIT]], table[RANK_ROW_COUNT + suit_row, columns[suit]]
            )
            for table in (strengths, ordinals)
        )
        assert (np.unique_inverse(actual)[1] == np.unique_inverse(expected)[1]).all()
        assert ((actual == 0) == (expected == 0)).all()
