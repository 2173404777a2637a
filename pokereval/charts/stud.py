"""The charts for stud, lowball, badugi and wild cards."""

__lazy_modules__ = [
    "pokereval.hands.category",
    "pokereval.hands.evaluate",
    "pokereval.odds.hand_odds",
]

from ..cards import RANK_WORDS, RANKS
from ..games.hand_names import get_category_spans
from ..hands.evaluate import evaluate
from ..odds.chance import Chance, hit_chance
from ..odds.hand_odds import hand_odds
from .definitions import (
    ONE_PAIR,
    ROW_CATEGORIES,
    TRIPS,
    Cells,
    ChartDefinition,
    DealClasses,
    define_chart,
    make_cell,
    tabulate_chances,
)


def _generate_seven_card_hands() -> Cells:
    odds = hand_odds(game="stud", method="exact")
    return tabulate_chances(
        {row: odds[name] for row, name in ROW_CATEGORIES.items()}, is_cumulative=True
    )


# Each row has a rank pattern, and the ranks that may be repeated.
_PAIRED_HANDS = {
    "3 Aces": (TRIPS, "A"),
    "3 Jacks to 3 Kings": (TRIPS, "JQK"),
    "3 Sixes to 3 Tens": (TRIPS, "6789T"),
    "3 Twos to 3 Fives": (TRIPS, "2345"),
    "Any Three of a Kind": (TRIPS, RANKS),
    "Pair of Aces": (ONE_PAIR, "A"),
    "Pair of Jacks to Pair of Kings": (ONE_PAIR, "JQK"),
    "Pair of Sixes to Pair of Tens": (ONE_PAIR, "6789T"),
    "Pair of Twos to Pair of Fives": (ONE_PAIR, "2345"),
    "Any Pair": (ONE_PAIR, RANKS),
}


def _generate_dealt_hands() -> Cells:
    hands = DealClasses(3)
    # The middle of three sorted cards has any repeated rank.
    events = {
        row: (hands.rank_patterns == pattern) & hands.select_ranks(ranks)[:, 1]
        for row, (pattern, ranks) in _PAIRED_HANDS.items()
    }
    is_suited = hands.suit_patterns == TRIPS
    is_connected = hands.count_ranks_in_window(5) == 3
    events |= {
        "Three to a Straight Flush": is_suited & is_connected,
        "Three to Another Flush": is_suited & ~is_connected,
        "Three to Another Straight": is_connected & ~is_suited,
    }
    return tabulate_chances({row: hands.compute_chance(event) for row, event in events.items()})


def _generate_improvements(cards: str, row_count: int) -> Cells:
    """Return the odds that `cards` end in each of the best `row_count` categories."""
    odds = hand_odds(cards, game="stud", method="exact")
    rows = list(ROW_CATEGORIES.items())[:row_count]
    return tabulate_chances({row: odds[name] for row, name in rows}, has_counts=False)


def _generate_high_hand_chances() -> Cells:
    """Yield the probability that every opponent has a category below that of the row."""
    odds = hand_odds(game="stud", method="exact")
    for row, name in list(ROW_CATEGORIES.items())[:-1]:
        weaker_count = odds.total - odds.at_least(name).count
        for opponent_count in range(1, 8):
            chance = Chance(weaker_count**opponent_count, odds.total**opponent_count)
            yield make_cell(row, f"opponents_{opponent_count}", chance)


def _generate_seven_card_lows() -> Cells:
    odds = hand_odds(game="razz", method="exact")
    names = [*range(5, 11), "Jack", "Queen", "King"]
    chances = {f"{name} High": odds[f"{word} low"] for name, word in zip(names, RANK_WORDS[3:])}
    return tabulate_chances(chances, is_cumulative=True)


def _generate_dealt_lows() -> Cells:
    hands = DealClasses(3)
    rows = ["A-2-3", *(f"{word.title()} High or Better" for word in RANK_WORDS[2:8])]
    chances = {
        row: hands.compute_chance(hands.count_low_ranks(max_value) == 3)
        for max_value, row in enumerate(rows, 3)
    }
    return tabulate_chances(chances)


def _generate_low_improvements(ranks: str) -> Cells:
    odds = hand_odds("".join(f"{rank}s" for rank in ranks), game="razz", method="exact")
    chances = {"A-2-3-4-5": odds["five low"]}
    for word in ("six", "seven", "eight"):
        chances[f"{word.title()} High"] = odds[f"{word} low"]
        chances[f"{word.title()} High or Better"] = odds.at_least(f"{word} low")
    return tabulate_chances(chances, has_counts=False)


def _define_low_improvement_chart(ranks: str) -> ChartDefinition:
    low_count = len(ranks.rstrip("KQ"))
    remaining_count = 7 - len(ranks)
    return define_chart(
        f"low-improve-{low_count}-with-{remaining_count}-to-go",
        f"Razz: from {'-'.join(ranks)}, with {remaining_count} to come",
        "Final low",
        "Any different ranks from ace to five do as well.",
        _generate_low_improvements,
        ranks,
    )


def _generate_badugi_outs() -> Cells:
    for out_count in range(1, 11):
        for draw_count in (1, 2, 3):
            yield make_cell(out_count, f"draws_{draw_count}", hit_chance(out_count, draw_count, 48))


# Each row starts at a category or at a hand, and ends below the previous row.
_WILD_ROWS = {
    "5 of a Kind": "five of a kind",
    "Royal Flush": "AsKsQsJsTs",
    "Other Straight Flush": "straight flush",
    "4 of a Kind": "four of a kind",
    "Full House": "full house",
    "Flush": "flush",
    "Straight to the Ace": "AsKsQsJsTh",
    "Other Straights": "straight",
    "3 of a Kind": "three of a kind",
    "Two Pair": "two pair",
    "Pair (Jacks or Better)": "JsJh4c3c2c",
    "Other Pair": "pair",
    "No Pair": "high card",
}


def _generate_wild_hands(wild: str) -> Cells:
    odds = hand_odds(game="stud", wild=wild, method="exact")
    spans = get_category_spans(odds.ranking)
    chances = {}
    max_strength = None
    for row, lower_bound in _WILD_ROWS.items():
        min_strength = spans[lower_bound].start if lower_bound in spans else evaluate(lower_bound)
        chances[row] = odds.between(min_strength, max_strength)
        max_strength = min_strength - 1
    return tabulate_chances(chances)


_SEVEN_CARD_NOTE = "Of all 133,784,560 seven-card hands"
_IMPROVEMENT_NOTE = "The chance that the best five of seven are exactly this."
_WILD_NOTE = "The best five of seven cards. A wild card stands for any card, even one that is held."
CHART_DEFINITIONS = (
    define_chart(
        "seven-card-hands",
        "Seven cards: the best five",
        "Hand",
        f"{_SEVEN_CARD_NOTE}.",
        _generate_seven_card_hands,
    ),
    define_chart(
        "seven-card-lows",
        "Seven cards: the best low",
        "Low",
        f"{_SEVEN_CARD_NOTE}, ace to five. Those without five different ranks are in no row.",
        _generate_seven_card_lows,
    ),
    define_chart(
        "stud-dealt",
        "Stud: your first three cards",
        "Cards",
        "Of 22,100 hands. Three to a straight may have gaps.",
        _generate_dealt_hands,
    ),
    define_chart(
        "stud-improve-trips",
        "Stud: from three of a kind (As Ah Ad)",
        "Final hand",
        _IMPROVEMENT_NOTE,
        _generate_improvements,
        "AsAhAd",
        5,
    ),
    define_chart(
        "stud-improve-pair",
        "Stud: from a pair (As Ah 7d)",
        "Final hand",
        _IMPROVEMENT_NOTE,
        _generate_improvements,
        "AsAh7d",
        7,
    ),
    define_chart(
        "stud-improve-suited-connectors",
        "Stud: from suited connectors (7s 8s 9s)",
        "Final hand",
        _IMPROVEMENT_NOTE,
        _generate_improvements,
        "7s8s9s",
        7,
    ),
    define_chart(
        "stud-high-hand",
        "Stud: yours is the high hand",
        "Your hand",
        "A model, not a real deal: each opponent has seven cards from a full deck of their own, "
        "and is beaten only by a higher category.",
        _generate_high_hand_chances,
    ),
    define_chart(
        "low-dealt",
        "Razz: your first three cards",
        "Cards",
        "Three different ranks, ace low, of 22,100 hands.",
        _generate_dealt_lows,
    ),
    *map(_define_low_improvement_chart, ["A23", "A23K", "A234", "A234K", "A234KQ"]),
    define_chart(
        "badugi-outs",
        "Badugi: hitting your outs",
        "Outs",
        "Drawing one card each time from 48 unseen; discards do not come back.",
        _generate_badugi_outs,
        column_noun="draw",
        curve_columns=("draws_1", "draws_2", "draws_3"),
    ),
    define_chart(
        "wild-joker", "Wild cards: one joker", "Hand", _WILD_NOTE, _generate_wild_hands, "joker"
    ),
    define_chart(
        "wild-one-eyed-jacks",
        "Wild cards: one-eyed jacks",
        "Hand",
        _WILD_NOTE,
        _generate_wild_hands,
        "Js Jh",
    ),
    define_chart(
        "wild-deuces", "Wild cards: deuces", "Hand", _WILD_NOTE, _generate_wild_hands, "2"
    ),
)
