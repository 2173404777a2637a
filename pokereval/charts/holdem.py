"""The exact hold'em charts."""

__lazy_modules__ = [
    "pokereval.hands.category",
    "pokereval.hands.evaluate_batch",
    "pokereval.ranges",
]

from fractions import Fraction
from math import comb, factorial, perm

import numpy as np

from ..cards import ACE, RANKS, get_suit, parse_cards
from ..cards.combos import COMBO_COUNT, prepend_cards
from ..hands.category import category
from ..hands.evaluate_batch import evaluate_batch
from ..odds.chance import Chance, hit_chance
from ..ranges import Range
from .definitions import (
    BOARD_SIZES,
    ONE_PAIR,
    TRIPS,
    TWO_PAIR,
    Cells,
    DealClasses,
    define_chart,
    generate_odds_cells,
)
from .table import Cell

_UNSEEN_COUNT = 50
_MAX_OPPONENTS = 9
# Each row has a label and a range.
_DEALT_HANDS = {
    "specific-suited": ("One given suited hand, such as AKs", "AKs"),
    "specific-pair": ("One given pair, such as AA", "AA"),
    "suited-connectors-ten-plus": ("AKs, KQs, QJs or JTs", "AKs,KQs,QJs,JTs"),
    "specific-non-pair": ("Two given ranks, such as AK", "AK"),
    "pair-queens-plus": ("Queens or a better pair", "QQ+"),
    "pair-jacks-plus": ("Jacks or a better pair", "JJ+"),
    "suited-jack-plus": ("Suited, both jack or higher", "AJs+,KJs+,QJs"),
    "pair-tens-plus": ("Tens or a better pair", "TT+"),
    "suited-ten-plus": ("Suited, both ten or higher", "ATs+,KTs+,QTs+,JTs"),
    "suited-connectors": ("Suited connectors", "AKs-32s,A2s"),
    "connectors-ten-plus": ("AK, KQ, QJ or JT", "AK,KQ,QJ,JT"),
    "both-queen-plus": ("Both queen or higher", "QQ+,AQ+,KQ"),
    "any-pair": ("Any pair", "22+"),
    "both-jack-plus": ("Both jack or higher", "JJ+,AJ+,KJ+,QJ"),
    "both-ten-plus": ("Both ten or higher", "TT+,AT+,KT+,QT+,JT"),
    "connectors": ("Connectors", "AK-32,A2"),
    "both-nine-plus": ("Both nine or higher", "99+,A9+,K9+,Q9+,J9+,T9"),
    "unconnected-offsuit-low-card": (
        "Offsuit, unconnected and unpaired, with a nine or lower",
        "A9o-A3o,K9o-K2o,Q9o-Q2o,J9o-J2o,T8o-T2o,97o-92o,86o-82o,75o-72o,64o-62o,53o-52o,42o",
    ),
}


def _generate_dealt_hands() -> Cells:
    for row, (_, range_text) in _DEALT_HANDS.items():
        chance = Chance(len(Range(range_text)), COMBO_COUNT)
        yield from generate_odds_cells(row, chance, unit="percent")


# Each column has the number of cards to come, and the number of unseen cards.
_DRAW_SPANS = {"flop_to_turn": (1, 47), "turn_to_river": (1, 46), "flop_to_river": (2, 47)}


def _generate_outs() -> Cells:
    for out_count in range(1, 22):
        for span, card_counts in _DRAW_SPANS.items():
            yield from generate_odds_cells(
                out_count, hit_chance(out_count, *card_counts), span, "percent"
            )


_BOARD_LABELS = {
    "three-plus-suited": "Three or more of a suit",
    "four-plus-suited": "Four or more of a suit",
    "rainbow": "Rainbow",
    "three-consecutive": "Three ranks in a row, and no more",
    "four-to-straight": "Four to a straight, and no straight",
    "three-consecutive-suited": "Three or more in a row of one suit",
    "trips": "Trips, and no other pair",
    "one-pair": "One pair",
    "two-pair": "Two pair",
}


def _compute_board_chances(board_size: int) -> dict[str, Chance]:
    boards = DealClasses(board_size)
    suit_selections = [boards.suits == suit for suit in range(4)]
    suited_counts = np.max([selection.sum(axis=1) for selection in suit_selections], axis=0)
    count_in_window = boards.count_ranks_in_window
    suited_runs = [count_in_window(3, selection) == 3 for selection in suit_selections]
    events = {
        "three-plus-suited": suited_counts >= 3,
        "four-plus-suited": suited_counts >= 4,
        "rainbow": suited_counts == 1,
        "three-consecutive": (count_in_window(3) == 3) & (count_in_window(4) < 4),
        "four-to-straight": count_in_window(5) == 4,
        "three-consecutive-suited": np.any(suited_runs, axis=0),
        "trips": boards.rank_patterns == TRIPS,
        "one-pair": boards.rank_patterns == ONE_PAIR,
        "two-pair": boards.rank_patterns == TWO_PAIR,
    }
    return {row: boards.compute_chance(event) for row, event in events.items()}


def _generate_boards() -> Cells:
    street_chances = list(map(_compute_board_chances, BOARD_SIZES.values()))
    for row in _BOARD_LABELS:
        for street, chances in zip(BOARD_SIZES, street_chances):
            if chances[row].count:
                yield from generate_odds_cells(row, chances[row], street, "percent")


def _generate_no_overcard() -> Cells:
    for rank in reversed(range(1, ACE)):
        non_overcard_count = _UNSEEN_COUNT - 4 * (ACE - rank)
        for street, size in BOARD_SIZES.items():
            chance = Chance(comb(non_overcard_count, size), comb(_UNSEEN_COUNT, size))
            yield from generate_odds_cells(RANKS[rank] * 2, chance, street)


def _generate_better_hand_row(row: str, min_count: int, deal_counts: list[int]) -> Cells:
    """Yield the probability that at least `min_count` opponents have a better hand, by table size.

    `deal_counts[k - 1]` is the number of deals in which k particular opponents have better hands.
    The sum is the inclusion-exclusion formula for at least m of n events.
    """
    for opponent_count in range(min_count, _MAX_OPPONENTS + 1):
        probability = Fraction()
        for k, deal_count in enumerate(deal_counts[:opponent_count], 1):
            coefficient = (-1) ** (k + min_count) * comb(k - 1, min_count - 1)
            total_count = perm(_UNSEEN_COUNT, 2 * k) // 2**k
            probability += Fraction(coefficient * comb(opponent_count, k) * deal_count, total_count)
        yield Cell(row, str(opponent_count), float(probability), "probability")


def _generate_larger_pairs(min_count: int) -> Cells:
    # Coefficient k of this generating function counts the sets of k disjoint larger pairs.
    coefficients = np.array([1])
    for rank in reversed(RANKS[:ACE]):
        coefficients = np.convolve(coefficients, [1, 6, 3])  # A rank has zero, one or two pairs.
        deal_counts = [count * factorial(k) for k, count in enumerate(coefficients.tolist())]
        yield from _generate_better_hand_row(rank * 2, min_count, deal_counts[1:])


def _generate_larger_kickers() -> Cells:
    for index, rank in enumerate(reversed(RANKS[:ACE])):
        kicker_count = 4 * index
        # Each opponent has one of the three aces and a larger kicker, or one of them has two aces.
        deal_counts = [
            3 * kicker_count + 3,
            6 * perm(kicker_count, 2) + 6 * kicker_count,
            6 * perm(kicker_count, 3),
        ]
        yield from _generate_better_hand_row(f"A{rank}", 1, deal_counts)


# Each row has a label, the hole cards with any flop, and the ranks and categories that are a hit.
_DRAWS = {
    "pair-flops-set": ("A pocket pair flops a set or better", "8c8d", "8", ""),
    "unpaired-flops-pair": ("Unpaired cards pair on the flop", "AsKd", "AK", ""),
    "suited-flops-flush-draw": ("Suited cards flop a flush draw", "AhKh", "", ""),
    "pair-to-two-pair-or-trips": ("A pair makes two pair or trips", "Ks9d Kh6c2d", "K9", ""),
    "pocket-pair-to-set": ("A pocket pair makes a set after the flop", "8c8d Kh6s2d", "8", ""),
    "overcards-to-pair": ("Two overcards make a pair", "AsKd 9h6c2d", "AK", ""),
    "overcards-and-gutshot": ("Two overcards and a gutshot improve", "AsKd QhJc4d", "AKT", ""),
    "gutshot": ("A gutshot fills", "9s8d QhJc2d", "", "straight"),
    "gutshot-and-pair": ("A pair and a gutshot improve", "AsKd AhQcJd", "AKT", ""),
    "backdoor-flush": ("A backdoor flush comes", "AhKh 9h6c2d", "", "flush"),
    "backdoor-straight": (
        "A backdoor straight comes, with one way to make it",
        "AsKd Qh7c2d",
        "",
        "straight",
    ),
    "backdoor-flush-and-overcard": (
        "An overcard pairs, or a backdoor flush comes",
        "Ah4h Qh9c7d",
        "A",
        "flush",
    ),
    "catch-ace": ("An ace pairs", "Ah4d Qs6c3d", "A", ""),
    "backdoor-flush-and-gutshot": (
        "A gutshot and a backdoor flush make a straight or a flush",
        "Ac4c 3s5cKs",
        "",
        "straight,flush,straight flush",
    ),
    "backdoor-flush-and-overcards": (
        "One of two overcards pairs, or a backdoor flush comes",
        "AhKh 9h6c2d",
        "AK",
        "flush",
    ),
    "four-flush-one-hole-card": (
        "A four-flush with one hole card fills",
        "Ah4c Kh9h2h",
        "",
        "flush",
    ),
}
# These events are that one of several players holds an out. Each has a label, the number of outs
# and the number of unseen cards.
_HELD_OUTS = {
    "ace-paired": ("One of {} players pairs an ace on the flop", 3, 49),
    "paired-board-trips": ("One of {} opponents has trips on a paired flop", 2, 47),
}
_HELD_OUT_ROWS = {
    f"{key}-{player_count}-players": (
        label.format(player_count),
        hit_chance(out_count, 2 * player_count, unseen_count),
    )
    for key, (label, out_count, unseen_count) in _HELD_OUTS.items()
    for player_count in (5, 4, 3, 2)
}
_DRAW_LABELS = {row: f"{label} ({cards})" for row, (label, cards, _, _) in _DRAWS.items()}
_DRAW_LABELS |= {row: label for row, (label, _) in _HELD_OUT_ROWS.items()}


def _generate_common_draws() -> Cells:
    for row, (_, known_text, ranks, categories) in _DRAWS.items():
        known_cards = parse_cards(known_text)
        deals = DealClasses(3 if len(known_cards) == 2 else 2, known_text)
        if row == "suited-flops-flush-draw":
            event = (deals.suits == get_suit(known_cards[0])).sum(axis=1) == 2
        else:
            final_categories = category(evaluate_batch(prepend_cards(known_cards, deals.cards)))
            event = np.isin(final_categories, categories.split(","))
            event |= deals.select_ranks(ranks).any(axis=1)
        yield from generate_odds_cells(row, deals.compute_chance(event), unit="percent")
    for row, (_, chance) in _HELD_OUT_ROWS.items():
        yield from generate_odds_cells(row, chance, unit="percent")


_SHARED_DECK_NOTE = "All opponents are dealt from the same 50 cards."
CHART_DEFINITIONS = (
    define_chart(
        "holdem-dealt",
        "Hold'em: the hand you are dealt",
        "Hole cards",
        "Of 1,326 hands. The ace connects with the king and the deuce.",
        _generate_dealt_hands,
        row_labels={row: label for row, (label, _) in _DEALT_HANDS.items()},
    ),
    define_chart(
        "holdem-outs",
        "Hold'em: hitting your outs",
        "Outs",
        "Only your own cards and the board are known, and the outs stay the same.",
        _generate_outs,
        curve_columns=tuple(f"{span}_probability" for span in _DRAW_SPANS),
    ),
    define_chart(
        "holdem-boards",
        "Hold'em: what the board shows",
        "Board",
        "From a full deck, with no hole cards known.",
        _generate_boards,
        row_labels=_BOARD_LABELS,
    ),
    define_chart(
        "holdem-no-overcard",
        "Hold'em: no overcard to your pair",
        "Pair",
        "The chance that no board card outranks a pocket pair.",
        _generate_no_overcard,
        curve_columns=tuple(f"{street}_probability" for street in BOARD_SIZES),
    ),
    define_chart(
        "holdem-larger-pair",
        "Hold'em: a larger pair is out",
        "Your pair",
        _SHARED_DECK_NOTE,
        _generate_larger_pairs,
        1,
        curve_columns=("1", "3", "5", "9"),
    ),
    define_chart(
        "holdem-multiple-larger-pairs",
        "Hold'em: two or more larger pairs are out",
        "Your pair",
        _SHARED_DECK_NOTE,
        _generate_larger_pairs,
        2,
        curve_columns=("3", "5", "9"),
    ),
    define_chart(
        "holdem-larger-kicker",
        "Hold'em: a better ace is out",
        "Your hand",
        f"An ace with a higher kicker, or two aces. {_SHARED_DECK_NOTE}",
        _generate_larger_kickers,
        curve_columns=("1", "3", "5", "9"),
    ),
    define_chart(
        "holdem-common-draws",
        "Hold'em: common draws",
        "Draw (hole cards, flop)",
        "On the flop where none is shown, and else by the river. A pair on the board is no "
        "improvement.",
        _generate_common_draws,
        row_labels=_DRAW_LABELS,
    ),
)
