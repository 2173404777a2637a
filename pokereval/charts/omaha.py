"""The exact Omaha charts."""

__lazy_modules__ = ["pokereval.hands.category", "pokereval.odds.hand_odds", "pokereval.odds.nuts"]

from itertools import combinations
from math import comb

import numpy as np

from ..cards import RANKS
from ..cards.combos import Array
from ..hands.category import category
from ..odds.chance import Chance
from ..odds.hand_odds import HandOdds, hand_odds
from ..odds.nuts import compute_nut_strengths
from .definitions import (
    BOARD_SIZES,
    FULL_HOUSE,
    NO_PAIR,
    ONE_PAIR,
    QUADS,
    ROW_CATEGORIES,
    TRIPS,
    TWO_PAIR,
    Cells,
    ChartDefinition,
    DealClasses,
    compute_patterns,
    define_chart,
    generate_odds_cells,
    make_cell,
    tabulate_chances,
)
from .table import Cell


def _make_rainbow_hand(ranks: str) -> str:
    return "".join(rank + suit for rank, suit in zip(ranks, "cdhs"))


def _compute_low_odds(ranks: str, street: str) -> HandOdds:
    """Return the exact hi-lo `hand_odds` of `ranks` on `street`."""
    return hand_odds(_make_rainbow_hand(ranks), game="omaha-hi-lo", street=street, method="exact")


def _generate_count_cells(row: str, chance: Chance, prefix: str) -> Cells:
    yield make_cell(row, f"{prefix}_count", chance, "count")
    yield from generate_odds_cells(row, chance, prefix)


_RANK_PATTERNS = {
    "Four of a Kind": QUADS,
    "Three of a Kind": TRIPS,
    "Two Pair": TWO_PAIR,
    "Pair": ONE_PAIR,
    "No Pair": NO_PAIR,
}
_SUIT_PATTERNS = {
    "Four of Same Suit": QUADS,
    "Three of Same Suit": TRIPS,
    "Double Suited": TWO_PAIR,
    "Two of One Suit": ONE_PAIR,
    "Rainbow": NO_PAIR,
}
_LOW_RANK_COUNTS = {
    "Four to an Eight Low": [4],
    "Three to an Eight Low": [3],
    "Two to an Eight Low": [2],
    "No Qualifying Low": [0, 1],
}


def _generate_dealt_hands() -> Cells:
    hands = DealClasses(4)
    events = {row: hands.rank_patterns == pattern for row, pattern in _RANK_PATTERNS.items()}
    events |= {row: hands.suit_patterns == pattern for row, pattern in _SUIT_PATTERNS.items()}
    events |= {
        row: np.isin(hands.count_low_ranks(8), counts) for row, counts in _LOW_RANK_COUNTS.items()
    }
    low_values = np.sort(hands.ace_low_values.clip(max=9))  # All high cards are equivalent.
    for row, event in events.items():
        distinct_hands = (
            np.unique(low_values[event], axis=0) if row in _LOW_RANK_COUNTS else hands.cards[event]
        )
        yield Cell(row, "distinct", len(distinct_hands), "count")
        yield from tabulate_chances({row: hands.compute_chance(event)})


_LOW_HANDS = {
    "Two to a Low": "A2KQ",
    "Three Lows - with Pair": "AA2K",
    "Four Lows - with Trips": "AAA2",
    "Four Lows - two Pairs": "AA22",
    "Three to a Low": "A23K",
    "Four Lows - with Pair": "AA23",
    "Four to a Low": "A234",
}


def _generate_lows(street: str) -> Cells:
    for row, ranks in _LOW_HANDS.items():
        odds = _compute_low_odds(ranks, street)
        made_count = odds.low.count
        possible_count = odds.low_possible.count
        counts = {
            "make": made_count,
            "miss": possible_count - made_count,
            "no_low": odds.total - possible_count,
        }
        for prefix, count in counts.items():
            yield from _generate_count_cells(row, Chance(count, odds.total), prefix)
        yield from generate_odds_cells(row, Chance(made_count, possible_count), "make_if_possible")


def _define_low_chart(street: str) -> ChartDefinition:
    return define_chart(
        f"omaha-low-{street}",
        f"Omaha: an eight low by the {street}",
        "Hole cards",
        "You make a low; or miss one that the board allows; or the board allows no low.",
        _generate_lows,
        street,
        row_labels={row: f"{row} ({'-'.join(ranks)})" for row, ranks in _LOW_HANDS.items()},
    )


# A * is any rank from nine to king, and x and y are different ranks from six to eight.
_NUT_LOW_HANDS = [
    "A-2-3-4",
    "A-2-3-5",
    "A-2-3-*",
    "A-A-2-3 / A-2-2-3 / A-2-3-3",
    "A-2-3-x",
    "A-2-4-5",
    "A-A-2-4 / A-2-2-4",
    "A-A-A-2 / A-2-2-2",
    "A-A-2-2",
    "A-A-2-5 / A-2-2-5",
    "A-A-2-* / A-2-2-*",
    "A-3-4-5 / 2-3-4-5",
    "A-2-*-*",
    "A-A-2-x / A-2-2-x",
    "A-2-x-*",
    "A-2-x-y",
    "A-2-x-x",
    "A-3-*-* / 2-3-*-*",
    "A-4-*-* / 2-4-*-* / 3-4-*-*",
    "A-5-*-* / 2-5-*-* / 3-5-*-* / 4-5-*-*",
]


def _generate_nut_lows() -> Cells:
    for row in _NUT_LOW_HANDS:
        # The hands of a row have equal odds, so one instance of the first represents them.
        ranks = row.split()[0].translate(str.maketrans("*xy", "K67", "-"))
        for street in BOARD_SIZES:
            odds = _compute_low_odds(ranks, street)
            conditional_chance = Chance(odds.nut_low.count, odds.low_possible.count)
            yield from generate_odds_cells(row, odds.nut_low, f"{street}_nut")
            yield from generate_odds_cells(row, conditional_chance, f"{street}_nut_if_possible")


# These two tables have one representative hand for each dealt pattern.
_RANK_EXAMPLES = {
    "Four of a Kind": "AAAA",
    "Three of a Kind": "AAAK",
    "Two Pair": "AAKK",
    "One Pair": "AAKQ",
    "No Pair": "AKQJ",
}
_SUIT_EXAMPLES = {
    "Four of Same Suit": "AsKsQsJs",
    "Three of Same Suit": "AsKsQsJh",
    "Double Suited": "AsKsQhJh",
    "Two of One Suit": "AsKsQhJd",
}
# Each row has the rank patterns of its five-card hands.
_MADE_PATTERNS = {
    "Four of a Kind": [QUADS],
    "Full House": [FULL_HOUSE],
    "Three of a Kind": [TRIPS],
    "Two Pair": [TWO_PAIR],
    "One Pair": [ONE_PAIR],
    "No Pair": [NO_PAIR],
    "Quads or Full House": [QUADS, FULL_HOUSE],
    "Quads or Full House or Trips": [QUADS, FULL_HOUSE, TRIPS],
}


def _compute_best_patterns(hole_ranks: str, boards: DealClasses) -> Array:
    """Return the best rank pattern of two of `hole_ranks` and three cards of each board."""
    triple_indices = list(combinations(range(boards.ranks.shape[1]), 3))
    triples = boards.ranks[:, triple_indices].T  # The axes are the card, the triple and the board.
    hole_pairs = set(combinations(map(RANKS.index, hole_ranks), 2))
    patterns = [compute_patterns([*pair, *triples]) for pair in hole_pairs]
    return np.asarray(np.max(patterns, axis=(0, 1)))


def _generate_made_hands() -> Cells:
    for dealt_name, ranks in _RANK_EXAMPLES.items():
        hand = _make_rainbow_hand(ranks)
        street_boards = [DealClasses(size, hand, suits=False) for size in BOARD_SIZES.values()]
        street_patterns = [_compute_best_patterns(ranks, boards) for boards in street_boards]
        for made_name, row_patterns in _MADE_PATTERNS.items():
            if row_patterns[0] not in street_patterns[0]:
                continue  # The chart has only the rows whose best hand is possible on the flop.
            for street, boards, patterns in zip(BOARD_SIZES, street_boards, street_patterns):
                chance = boards.compute_chance(np.isin(patterns, row_patterns))
                yield from generate_odds_cells(f"{dealt_name} > {made_name}", chance, street)
    for dealt_name, hand in _SUIT_EXAMPLES.items():
        for street, size in BOARD_SIZES.items():
            # Of the 48 unseen cards, 13 - hole_count have the suit and 35 + hole_count do not.
            flush_count = sum(
                comb(13 - hole_count, board_count) * comb(35 + hole_count, size - board_count)
                for hole_count in map(hand.count, "cdhs")
                if hole_count >= 2
                for board_count in range(3, size + 1)
            )
            chance = Chance(flush_count, comb(48, size))
            yield from generate_odds_cells(f"{dealt_name} > Flush", chance, street)


def _generate_nuts() -> Cells:
    street_boards = list(map(DealClasses, BOARD_SIZES.values()))
    street_nuts = [
        category(compute_nut_strengths(boards.cards, "omaha")) for boards in street_boards
    ]
    for row, name in list(ROW_CATEGORIES.items())[:6]:  # The nuts is at least three of a kind.
        for street, boards, nuts in zip(BOARD_SIZES, street_boards, street_nuts):
            yield from _generate_count_cells(row, boards.compute_chance(nuts == name), street)


CHART_DEFINITIONS = (
    define_chart(
        "omaha-dealt",
        "Omaha: the hand you are dealt",
        "Hole cards",
        "The 270,725 hands, divided three ways. Distinct hands differ by more than the names of "
        "their suits; in the low rows, by their low ranks alone.",
        _generate_dealt_hands,
    ),
    *map(_define_low_chart, BOARD_SIZES),
    define_chart(
        "omaha-nut-low",
        "Omaha: the nut low",
        "Hole cards",
        "A star is a nine to a king; x and y are different ranks from six to eight. Ties count. If "
        "possible: on boards with three different low ranks.",
        _generate_nut_lows,
    ),
    define_chart(
        "omaha-making",
        "Omaha: what a hand makes",
        "Dealt > made",
        "The pair rows ignore straights and flushes. The flush rows count every board with three "
        "of a suit in which you hold two.",
        _generate_made_hands,
    ),
    define_chart(
        "omaha-nuts",
        "Omaha: what the nuts is",
        "The nuts",
        "The best hand that any two cards make with the board, with no hole cards known.",
        _generate_nuts,
    ),
)
