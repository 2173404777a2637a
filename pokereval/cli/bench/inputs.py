"""The inputs of the jobs. Each call draws new ones, so that no library can cache an answer."""

import random
from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

import pokereval as pe

from ...cards.combos import Array, list_combinations
from ...cards.names import RANKS

type Spot = tuple[list[str], str]
"""The `hands` and `board` arguments of `equity`."""

TIGHT_RANGE = "77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo"
MEDIUM_RANGE = "22+,A2s+,K8s+,Q9s+,J9s+,T8s+,98s,87s,76s,A8o+,KTo+,QTo+,JTo"
WIDE_RANGE = "22+,A2s+,K2s+,Q2s+,J5s+,T6s+,96s+,86s+,75s+,65s,54s,A2o+,K8o+,Q9o+,J9o+,T8o+,98o"


def _perturb_term(term: str) -> str:
    """Return `term` with its lower bound, such as the 8 of K8s+, moved by at most one rank."""
    if not term.endswith("+"):
        return term
    high_rank = RANKS.index(term[0])
    low_rank = RANKS.index(term[1])
    is_pair = high_rank == low_rank
    max_rank = len(RANKS) - 1 if is_pair else high_rank - 1
    new_rank = min(max(low_rank + random.randint(-1, 1), 0), max_rank)
    if is_pair:
        return RANKS[new_rank] * 2 + "+"
    new_term = term[0] + RANKS[new_rank] + term[2:]
    return new_term.removesuffix("+") if new_rank == max_rank else new_term


def perturb_range(range_text: str) -> str:
    """Return a random range of about the same width and shape as `range_text`."""
    terms = [_perturb_term(term) for term in range_text.split(",")]
    random.shuffle(terms)
    return ",".join(terms)


def deal_spots(
    spot_count: int, game: str, seats: Sequence[int | str], board_count: int
) -> list[Spot]:
    """Return random spots. Each of `seats` is a number of known cards, or a range to perturb."""
    deals = pe.deal(game=game, opponents=len(seats), n=spot_count)
    spots = []
    for rows, board in zip(deals.hands, deals.boards):
        hands = [
            perturb_range(seat) if isinstance(seat, str) else pe.card_text(cards[:seat])
            for seat, cards in zip(seats, rows)
        ]
        spots.append((hands, pe.card_text(board[:board_count])))
    return spots


def deal_hands(hand_count: int) -> Array:
    """Return `hand_count` contiguous rows of seven random cards."""
    deals = pe.deal(game="stud", opponents=7, n=hand_count // 7 + 1, progress=False)
    return np.ascontiguousarray(deals.hands.reshape(-1, 7)[:hand_count], np.uint8)


def iterate_all_hands() -> Iterator[Array]:
    """Yield every seven-card hand, in a batch for each pair of highest cards.

    The batches share one buffer. In colexicographic order, the hands of five cards below any card
    are a prefix of it.
    """
    buffer = np.pad(list_combinations(50, 5), [(0, 0), (0, 2)])
    for sixth_card in range(5, 51):
        hands = buffer[: comb(sixth_card, 5)]
        hands[:, 5] = sixth_card
        for seventh_card in range(sixth_card + 1, 52):
            hands[:, 6] = seventh_card
            yield hands
