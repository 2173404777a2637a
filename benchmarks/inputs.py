"""Random inputs. Every call draws new ones, so that no code can be tuned to a benchmark's data."""

import numpy as np

from pokereval.cli.bench.inputs import MEDIUM_RANGE as MEDIUM_RANGE
from pokereval.cli.bench.inputs import TIGHT_RANGE as TIGHT_RANGE
from pokereval.cli.bench.inputs import WIDE_RANGE as WIDE_RANGE
from pokereval.cli.bench.inputs import perturb_range as perturb_range
from pokereval.cli.bench.peers import make_xiapl_mask as make_xiapl_mask
from tests.helpers import make_random_hands
from tests.reference import DECK, split_cards


def deal_card_rows(row_count, width, min_card=0):
    """Return an array in which each row has `width` distinct card numbers."""
    return make_random_hands(row_count, width, min_card, seed=None)


def deal_card_groups(deal_count, *group_sizes, min_card=0):
    """Return `deal_count` deals, each a list with a string of cards for each of `group_sizes`."""
    split_indices = np.cumsum(group_sizes)[:-1]
    return [
        ["".join(DECK[card] for card in group) for group in np.split(row, split_indices)]
        for row in deal_card_rows(deal_count, sum(group_sizes), min_card)
    ]


def deal_card_strings(string_count, width):
    rows = deal_card_rows(string_count, width).tolist()
    return ["".join([DECK[card] for card in row]) for row in rows]


def insert_spaces(text):
    """Return `text` with a space between cards, as pkcore requires."""
    return " ".join(split_cards(text))
