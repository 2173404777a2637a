"""Matchers, which are the leaves of a range's tree in Omaha, stud and draw.

Each matcher has two methods:

- `match_hands(hands)` returns whether each hand matches, or may return None if none does.
- `classify_multisets(size)` returns a class ID for each of `list_rank_multisets(size)`. Two hands
  with the same class ID and the same suit assignment both match, or neither does.

A *placement* assigns a distinct position in the hand to each card of a pattern.
"""

__lazy_modules__ = ["pokereval.hands.hit_classes", "pokereval.hands.row_evaluator"]

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from ..cards import SUITLESS, get_rank, get_suit, has_bit
from ..cards.combos import Array, list_rank_multisets
from ..games import Game
from ..hands.evaluator import HandEvaluator
from ..hands.hit_classes import compute_class_masks
from ..hands.row_evaluator import evaluate_rows
from .card_lists import is_ace_low
from .expansion import (
    AllHands,
    HandArray,
    list_suit_assignments,
    list_table_indices,
)
from .percentiles import tabulate_percent
from .tree import Percent

ANY_RANK = (1 << 13) - 1
ANY_SUIT = (1 << 4) - 1
# Double-suited, single-suited, no pair, one pair, two pair, no trips, and no gaps between ranks.
MACROS = ("$ds", "$ss", "$np", "$op", "$tp", "$nt", "$0g")


class CardConstraint(NamedTuple):
    """The conditions that a pattern puts on one card.

    Cards with the same variable must have the same rank or suit, and those with different
    variables must differ in it.
    """

    rank_mask: int = ANY_RANK
    suit_mask: int = ANY_SUIT
    rank_variable: str = ""
    suit_variable: str = ""
    brace_group: int = 0
    """The number of the enclosing braces, or 0. Cards in the same braces have different ranks."""


type Constraints = Sequence[CardConstraint]
type MatchTable = tuple[Array, Array]
"""The class ID of each rank multiset, and whether a hand matches by class and suit assignment."""


class TableMatcher(ABC):
    """A matcher that looks hands up in a `MatchTable`, which it builds once for each hand size."""

    def __init__(self) -> None:
        self._tables: dict[int, tuple[Array, Array, Array]] = {}

    @abstractmethod
    def build_table(self, size: int) -> MatchTable:
        """Return the table for hands of `size` cards."""

    def _get_table(self, size: int) -> tuple[Array, Array, Array]:
        """Return the `MatchTable`, followed by whether each class has a match."""
        if size not in self._tables:
            class_ids, matches = self.build_table(size)
            self._tables[size] = (class_ids, matches, np.asarray(matches.any(axis=1)))
        return self._tables[size]

    def classify_multisets(self, size: int) -> Array:
        return self._get_table(size)[0]

    def match_hands(self, hands: HandArray) -> Array | None:
        class_ids, matches, has_match = self._get_table(hands.size)
        if isinstance(hands, AllHands):  # One flat lookup is faster than two levels of them.
            return matches[class_ids].take(list_table_indices(hands.size))
        rows = class_ids[hands.multiset_indices]
        if hands.has_same_ranks:
            return matches[rows][hands.suit_indices] if has_match[rows] else None
        return np.asarray(matches[rows, hands.suit_indices])


def _find_unique_rows(rows: Array) -> tuple[Array, Array]:
    """Return the first index of each distinct boolean row, and the inverse of that selection."""
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


@cache
def _list_permutations(size: int, length: int) -> Array:
    return np.array(list(permutations(range(size), length)), np.uint8).reshape(-1, length)


def _list_placements(constraints: Constraints, size: int) -> Array:
    """Return the placements of `constraints`, omitting those that only swap equal constraints."""
    placements = _list_permutations(size, len(constraints))
    for first, second in combinations(range(len(constraints)), 2):
        if constraints[first] == constraints[second]:
            placements = placements[placements[:, first] < placements[:, second]]
    return placements


def _match_placements(
    values: Array,
    placements: Array,
    allowed_masks: Sequence[int],
    variables: Sequence[str],
    brace_groups: Sequence[int],
) -> Array:
    """Return whether the constraints hold, by placement and by row of `values`.

    `values` has rows of ranks or rows of suits. The last three arguments have one item for each
    constraint.
    """
    matches = np.ones((len(placements), len(values)), bool)
    columns = np.ascontiguousarray(values.T)
    for allowed_mask, positions in zip(allowed_masks, placements.T):
        is_allowed = has_bit(allowed_mask, columns.astype(int))
        if not is_allowed.all():
            matches &= is_allowed[positions]
    is_equal = columns[:, None] == columns
    for first, second in combinations(range(len(variables)), 2):
        positions = (placements[:, first], placements[:, second])
        if variables[first] and variables[second]:
            matches &= is_equal[positions] == (variables[first] == variables[second])
        if brace_groups[first] == brace_groups[second] != 0:
            matches &= ~is_equal[positions]
    return matches


def _find_candidate_multisets(rank_masks: Sequence[int], size: int) -> Array:
    """Return the indices of the multisets that have enough cards for each of `rank_masks`.

    This necessary condition is much cheaper to test than the placements.
    """
    multisets = list_rank_multisets(size)
    indices = np.arange(len(multisets))
    for rank_mask in sorted(set(rank_masks), key=int.bit_count):
        card_counts = has_bit(rank_mask, np.arange(13))[multisets[indices]].sum(axis=1)
        indices = indices[card_counts >= rank_masks.count(rank_mask)]
    return indices


def _tabulate_constraints(constraints: Constraints, size: int) -> MatchTable:
    """Return the table of the hands whose ranks and suits satisfy `constraints` in one placement.

    Class 0 has no match.
    """
    any_card = CardConstraint()
    constraints = [constraint for constraint in constraints if constraint != any_card] or [any_card]
    rank_masks, suit_masks, rank_variables, suit_variables, brace_groups = zip(*constraints)
    multisets = list_rank_multisets(size)
    class_ids = np.zeros(len(multisets), int)
    no_match = np.zeros((1, 4**size), bool)

    candidates = _find_candidate_multisets(rank_masks, size)
    placements = _list_placements(constraints, size)
    rank_matches = _match_placements(
        multisets[candidates], placements, rank_masks, rank_variables, brace_groups
    )
    is_feasible = rank_matches.any(axis=1)
    if not is_feasible.any():
        return class_ids, no_match
    rank_matches = rank_matches[is_feasible]
    suit_matches = _match_placements(
        list_suit_assignments(size),
        placements[is_feasible],
        suit_masks,
        suit_variables,
        [0] * len(constraints),
    )

    # Group the placements that accept the same suits. A class of multisets is a set of groups.
    first_placements, group_ids = _find_unique_rows(suit_matches)
    group_matches = np.array(
        [rank_matches[group_ids == group].any(axis=0) for group in range(len(first_placements))]
    ).T
    first_multisets, candidate_class_ids = _find_unique_rows(group_matches)
    class_ids[candidates] = candidate_class_ids + 1
    # This boolean matrix product is faster in floats, for which NumPy calls BLAS.
    match_counts = np.matmul(
        group_matches[first_multisets], suit_matches[first_placements], dtype=np.float32
    )
    return class_ids, np.vstack([no_match, match_counts > 0])


class PatternMatcher(TableMatcher):
    """A pattern. Spans and lists give it several `alternatives`, of which a hand must match one."""

    def __init__(self, alternatives: Sequence[Constraints]) -> None:
        super().__init__()
        self.alternatives = alternatives
        self.constraints = alternatives[0]
        """The first alternative, which has as many cards as every other."""

    def build_table(self, size: int) -> MatchTable:
        class_ids, matches = _tabulate_constraints(self.constraints, size)
        for constraints in self.alternatives[1:]:
            other_class_ids, other_matches = _tabulate_constraints(constraints, size)
            id_pairs, class_ids = np.unique_inverse(class_ids << 32 | other_class_ids)
            matches = matches[id_pairs >> 32] | other_matches[id_pairs % (1 << 32)]
        first_rows, merged_ids = _find_unique_rows(matches)
        return merged_ids[class_ids], matches[first_rows]


def build_card_matcher(cards: bytes) -> PatternMatcher:
    """Return a matcher for the hands that hold at least one of `cards`."""
    return PatternMatcher(
        [[CardConstraint(1 << get_rank(card), 1 << get_suit(card))] for card in cards]
    )


def _count_most_common(rows: Array, value_count: int) -> tuple[Array, Array]:
    """Return the count of the most common value in each row, and that of the next most common."""
    counts = np.sort((rows[:, :, None] == np.arange(value_count)).sum(axis=1))
    return counts[:, -1], counts[:, -2]


class MacroMatcher(TableMatcher):
    """One of `MACROS`, each of which describes either the suits or the ranks of a whole hand."""

    def __init__(self, name: str, game: Game) -> None:
        super().__init__()
        self.name = name.lower()
        self.game = game

    def build_table(self, size: int) -> MatchTable:
        multisets = list_rank_multisets(size)
        if self.name in ("$ds", "$ss"):
            largest_count, second_count = _count_most_common(list_suit_assignments(size), 4)
            is_suited = largest_count == 2 if size == 4 else largest_count >= 2
            matches = second_count >= 2 if self.name == "$ds" else is_suited & (second_count < 2)
            return np.zeros(len(multisets), int), matches[None]
        if self.name == "$0g":
            ranks = (multisets + 1) % 13 if is_ace_low(self.game) else multisets
            matches = (np.diff(np.sort(ranks)) == 1).all(axis=1)
        else:
            largest_count, second_count = _count_most_common(multisets, 13)
            matches = {
                "$np": largest_count == 1,
                "$op": (largest_count == 2) & (second_count < 2),
                "$tp": second_count >= 2,
                "$nt": largest_count < 3,
            }[self.name]
        return matches.astype(int), np.tile([[False], [True]], 4**size)


class PercentMatcher(TableMatcher):
    """The hands in `percent` of the ordering of `game`."""

    def __init__(self, percent: Percent, game: Game, ordering_suffix: str = "") -> None:
        super().__init__()
        self.percent = percent
        self.game = game
        self.ordering_suffix = ordering_suffix

    def build_table(self, size: int) -> MatchTable:
        matches = tabulate_percent(self.percent, self.game, self.ordering_suffix)
        first_rows, class_ids = _find_unique_rows(matches)
        # Seeded samples depend on the order of the classes, which is that of their first rows.
        order = first_rows.argsort()
        return order.argsort()[class_ids], matches[first_rows[order]]


class HitClassMatcher(NamedTuple):
    """The hands that are in the hit class `class_mask`, such as top-pair, on `board_mask`."""

    class_mask: int
    game: Game
    board_mask: int

    def classify_multisets(self, size: int) -> Array:
        return np.arange(len(list_rank_multisets(size)))

    def match_hands(self, hands: HandArray) -> Array:
        matches: Array = hands.masks & (self.board_mask | ~self.game.deck_mask) == 0
        class_masks = compute_class_masks(
            self.game, hands.cards[matches], np.array([self.board_mask]), self.class_mask
        )
        matches[matches] = class_masks & self.class_mask != 0
        return matches


class PatLowMatcher(NamedTuple):
    """The made lows, such as @pat8: complete hands that meet the qualifier of `evaluator`."""

    evaluator: HandEvaluator

    def classify_multisets(self, size: int) -> Array:
        """Put in class 0 the ranks that fail without suits. Only a wild card can qualify those."""
        may_qualify = evaluate_rows(self.evaluator, SUITLESS + list_rank_multisets(size), size) > 0
        return np.where(may_qualify | any(self.evaluator.wilds), np.arange(len(may_qualify)) + 1, 0)

    def match_hands(self, hands: HandArray) -> Array:
        matches: Array = hands.masks & ~self.evaluator.deck_mask == 0
        matches[matches] = evaluate_rows(self.evaluator, hands.cards[matches], hands.size) > 0
        return matches
