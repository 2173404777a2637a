"""The best hold in Jacks or Better video poker, and the return of its 9/6 pay table."""

import sys
from itertools import combinations
from math import comb

import numpy as np

import pokereval as pe

PAY_TABLE = {  # Each row overrides the ones before it.
    "pair of jacks": 1,
    "two pair": 2,
    "three of a kind": 3,
    "straight": 4,
    "flush": 6,
    "full house": 9,
    "four of a kind": 25,
    "straight flush": 50,
    "royal flush": 800,
}
HOLDS = [list(positions) for size in range(6) for positions in combinations(range(5), size)]


def tabulate_payouts():
    """Return the payout of each strength, which is the index of `HandOdds.counts`."""
    odds = pe.hand_odds(game="five-card-draw")
    hands_at_least = odds.counts[::-1].cumsum()[::-1]
    payouts = np.zeros(len(odds.counts))
    for name, payout in PAY_TABLE.items():
        payouts[hands_at_least <= odds.at_least(name).count] = payout
    return payouts


def rank_holds(hand, payouts):
    """Return the expected payout and the cards of each hold, with the best first."""
    cards = pe.card_numbers(hand)
    results = []
    for hold in HOLDS:
        odds = pe.hand_odds(cards[hold], dead=np.delete(cards, hold), game="five-card-draw")
        results.append(
            (
                odds.counts @ payouts / odds.total,
                pe.card_text(cards[hold].tolist()) if hold else "nothing",
            )
        )
    return sorted(results, reverse=True)


def index_subsets(hands, positions):
    """Return the colexicographic index of the cards at `positions` of each ascending row."""
    indices = np.zeros(len(hands), int)
    for size, position in enumerate(positions, 1):
        indices += np.array([comb(card, size) for card in range(52)])[hands[:, position]]
    return indices


def compute_return(payouts):
    """Return the mean payout of the best hold over every deal.

    The total payout of a hold is that of all hands with its cards, less those with a discard. That
    follows by inclusion and exclusion from the totals of the larger holds.
    """
    all_hands = np.fromiter(combinations(range(52), 5), (np.uint8, 5))
    all_payouts = payouts[pe.evaluate_batch(all_hands)]
    subset_totals = [np.zeros(comb(52, size)) for size in range(6)]
    for hold in HOLDS:
        totals = subset_totals[len(hold)]
        totals += np.bincount(index_subsets(all_hands, hold), all_payouts, len(totals))

    deals, weights = pe.card_classes(5)
    totals = {tuple(hold): subset_totals[len(hold)][index_subsets(deals, hold)] for hold in HOLDS}
    for discard in range(5):
        for hold in totals:
            if discard not in hold:
                totals[hold] -= totals[tuple(sorted([*hold, discard]))]
    values = [total / comb(47, 5 - len(hold)) for hold, total in totals.items()]
    return np.average(np.max(values, axis=0), weights=weights)


payouts = tabulate_payouts()
for value, hold in rank_holds(sys.argv[1] if sys.argv[1:] else "Jh9s2c4d7c", payouts)[:3]:
    print(f"hold {hold}: {value:.4f}")
print(f"with the best holds, the machine returns {compute_return(payouts):.4%}")
