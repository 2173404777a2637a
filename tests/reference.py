"""A slow, brute-force evaluator that shares no code with the package.

A card is a name, such as "As". A face is a card's value in comparisons: 2 to 14, or 1 for a low
ace. A hand's value is a tuple, and the greater one wins. The empty tuple does not qualify.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
BADUGI_RANKINGS = {"badugi", "badugi-ace-high"}
SIZES = {"badugi": 4, "badugi-ace-high": 4, "three-card": 3, "three-card-low": 3}
"""The number of cards that play, where that is not five."""
ACE_LOW_RANKINGS = {"ace-to-five", "ace-to-six", "eight-or-better", "badugi", "three-card-low"}
LOW_RANKINGS = ACE_LOW_RANKINGS | {"deuce-to-seven", "badugi-ace-high"}
RANKINGS_WITHOUT_STRAIGHTS_OR_FLUSHES = ACE_LOW_RANKINGS - {"ace-to-six"}
CATEGORY_ORDERS = {
    "high": "high-card pair two-pair trips straight flush full-house quads straight-flush five",
    "short-deck": (
        "high-card pair two-pair trips straight full-house flush quads straight-flush five"
    ),
    "short-deck-trips": (
        "high-card pair two-pair straight trips full-house flush quads straight-flush five"
    ),
    "three-card": "high-card pair flush straight trips straight-flush",
}
CATEGORIES_BY_GROUP_SIZES = {
    (): "high-card",
    (2,): "pair",
    (2, 2): "two-pair",
    (3,): "trips",
    (3, 2): "full-house",
    (4,): "quads",
    (5,): "five",
}


def split_cards(text):
    text = text.replace(" ", "")
    return [text[i : i + 2] for i in range(0, len(text), 2)]


def count_pips(card, ace_low=False):
    """Return the face of `card`."""
    return 1 if ace_low and card[0] == "A" else RANKS.index(card[0]) + 2


def get_category_order(category, ranking):
    """Return the index of `category` in `ranking`, counting up from the worst high hand."""
    return CATEGORY_ORDERS.get(ranking, CATEGORY_ORDERS["high"]).split().index(category)


def classify_cards(cards, ranking):
    """Return the category of `cards`, which all play, and their faces in order of significance."""
    size = SIZES.get(ranking, 5)
    counts = Counter(count_pips(card, ranking in ACE_LOW_RANKINGS) for card in cards)
    faces = sorted(counts.elements(), key=lambda face: (counts[face], face), reverse=True)
    group_sizes = sorted((count for count in counts.values() if count > 1), reverse=True)
    if group_sizes or len(cards) < size or ranking in RANKINGS_WITHOUT_STRAIGHTS_OR_FLUSHES:
        return CATEGORIES_BY_GROUP_SIZES[tuple(group_sizes)], faces

    min_face = 6 if ranking.startswith("short-deck") else 2
    wheel_faces = [14, *reversed(range(min_face, min_face + size - 1))]
    if ranking not in LOW_RANKINGS and faces == wheel_faces:
        faces = [*faces[1:], min_face - 1]
    is_straight = faces[0] - faces[-1] == size - 1
    is_flush = len({card[1] for card in cards}) == 1
    if is_straight:
        return "straight-flush" if is_flush else "straight", faces
    return "flush" if is_flush else "high-card", faces


def evaluate_badugi(cards, ranking):
    return max(
        (size, *sorted(-count_pips(card, ranking in ACE_LOW_RANKINGS) for card in subset))
        for size in range(1, len(cards) + 1)
        for subset in combinations(cards, size)
        if len({card[0] for card in subset}) == len({card[1] for card in subset}) == size
    )


@cache
def evaluate_natural(cards, ranking):
    """Return the value of `cards`, which all play and are not wild."""
    if ranking in BADUGI_RANKINGS:
        return evaluate_badugi(cards, ranking)
    category, faces = classify_cards(cards, ranking)
    high_value = (get_category_order(category, ranking), *faces)
    if ranking not in LOW_RANKINGS:
        return high_value
    if ranking == "eight-or-better" and (category != "high-card" or faces[0] > 8):
        return ()
    if len(cards) < SIZES.get(ranking, 5):
        return ()
    return tuple(-item for item in high_value)


@cache
def evaluate_wild(natural_cards, wild_count, bug_count, ranking):
    """Return the best value over every rank for each wild card and bug, suited and unsuited."""
    if ranking in BADUGI_RANKINGS:
        if wild_count + bug_count == 0:
            return evaluate_natural(natural_cards, ranking)
        remaining_count = wild_count + bug_count - 1
        return max(
            evaluate_wild(tuple(sorted((*natural_cards, card))), remaining_count, 0, ranking)
            for card in DECK
            if card[0] in "A2345"
        )

    ranks = RANKS[4:] if ranking.startswith("short-deck") else RANKS
    flush_suit = natural_cards[0][1] if natural_cards else "s"
    values = []
    for bug_ranks, wild_ranks, suits in product(
        combinations_with_replacement(ranks, bug_count),
        combinations_with_replacement(ranks, wild_count),
        ["cdhsc", "dhscd", flush_suit * 5],
    ):
        substitutes = [rank + suit for rank, suit in zip(bug_ranks + wild_ranks, suits)]
        cards = tuple(sorted([*natural_cards, *substitutes]))
        # In a high ranking, a bug is an ace unless it completes a straight or a flush.
        if (
            ranking in LOW_RANKINGS
            or set(bug_ranks) <= {"A"}
            or classify_cards(cards, ranking)[0] in ("straight", "flush", "straight-flush")
        ):
            values.append(evaluate_natural(cards, ranking))
    return max(values)


def evaluate_played(cards, ranking, wild_cards, bugs):
    """Return the value of `cards`, which all play."""
    natural_cards = tuple(
        sorted(card for card in cards if card not in wild_cards and card not in bugs)
    )
    if len(natural_cards) == len(cards):
        return evaluate_natural(natural_cards, ranking)
    bug_count = len([card for card in cards if card in bugs])
    wild_count = len(cards) - len(natural_cards) - bug_count
    return evaluate_wild(natural_cards, wild_count, bug_count, ranking)


def evaluate_best(hand, board=(), ranking="high", take=None, wild=(), bug=()):
    """Return the best value that uses exactly `take` cards of `hand`, or any number if it is None.

    `wild` and `bug` list the cards that are wild and that are bugs.
    """
    size = SIZES.get(ranking, 5)
    if take is None:
        subsets = combinations([*hand, *board], min(size, len(hand) + len(board)))
    else:
        subsets = (
            hole_cards + board_cards
            for hole_cards in combinations(hand, take)
            for board_cards in combinations(board, size - take)
        )
    values = [evaluate_played(cards, ranking, wild, bug) for cards in subsets if cards]
    return max(values, default=())


def compute_holdem_shares(hands, board):
    values = [evaluate_best(hand, board) for hand in hands]
    best_value = max(values)
    winner_share = Fraction(1, values.count(best_value))
    return [winner_share if value == best_value else Fraction(0) for value in values]


def generate_completions(groups, sizes, unseen_cards):
    """Yield every completion of the card lists in `groups` to their `sizes` from `unseen_cards`."""
    if not groups:
        yield []
        return
    for added_cards in combinations(unseen_cards, sizes[0] - len(groups[0])):
        remaining_cards = [card for card in unseen_cards if card not in added_cards]
        for later_groups in generate_completions(groups[1:], sizes[1:], remaining_cards):
            yield [[*groups[0], *added_cards], *later_groups]


def compute_brute_force_equity(
    hands, board, dead=(), shares=compute_holdem_shares, hand_size=2, board_size=5, deck=DECK
):
    """Return the seats' equities, win probabilities and tie probabilities, and the deal count.

    `shares(hands, board)` returns each seat's share of the pot in one complete deal.
    """
    known_cards = {card for group in (*hands, board, dead) for card in group}
    unseen_cards = [card for card in deck if card not in known_cards]
    sizes = [hand_size] * len(hands) + [board_size]
    deals = generate_completions([*hands, board], sizes, unseen_cards)
    shares_by_deal = [shares(full_hands, full_board) for *full_hands, full_board in deals]
    deal_count = len(shares_by_deal)

    equities = []
    win_probabilities = []
    tie_probabilities = []
    for seat_shares in zip(*shares_by_deal):
        equities.append(float(sum(seat_shares) / Fraction(deal_count)))
        win_probabilities.append(seat_shares.count(1) / deal_count)
        tie_probabilities.append(
            len([share for share in seat_shares if 0 < share < 1]) / deal_count
        )
    return equities, win_probabilities, tie_probabilities, deal_count
