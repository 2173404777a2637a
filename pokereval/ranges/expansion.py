"""Expands a tree of matchers into its hands, without listing every hand of five or more cards.

A hand is a multiset of ranks and an assignment of a suit to each card. Each matcher partitions the
rank multisets into equivalence classes, so the suit assignments are tested once for each class.

A card is 4 * rank + suit, so a hand is the sum of a *base*, which is its ranks as clubs (suit 0),
and an *offset*, which is its suits.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations, pairwise, product
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ..cards import FULL_DECK, get_rank, get_suit, has_bit, make_card, unpack_cards
from ..cards.combos import (
    Array,
    list_all_hands,
    list_all_masks,
    list_rank_multisets,
    pack_masks,
    sum_over_hands,
)
from ..errors import PokerError
from ..execution.runner import Runner
from ..games import Game
from .tree import Chain, evaluate_tree, iterate_leaves

MAX_OFFSETS = 6_000_000
_SAMPLE_SIZE = 1024
_MULTISET_INDEX_TERMS = np.array(
    [[comb(rank + position, position + 1) for rank in range(13)] for position in range(7)]
)
"""The terms of the combinatorial number system, by position and rank.

Their sum over a hand's ascending ranks is the hand's index in `list_rank_multisets`.
"""


class Block(NamedTuple):
    """Hands in factored form: each base plus each offset is a hand with that offset's weight."""

    bases: Array
    offsets: Array
    weights: Array


class HandArray:
    """Hands as rows of ascending cards. With `has_same_ranks`, they differ only in their suits."""

    def __init__(self, cards: Array, has_same_ranks: bool = False) -> None:
        self.cards = cards
        self.size = cards.shape[1]
        self.has_same_ranks = has_same_ranks

    @cached_property
    def masks(self) -> Array:
        return pack_masks(self.cards)

    @cached_property
    def multiset_indices(self) -> Any:
        """Each hand's index in `list_rank_multisets`; a scalar with `has_same_ranks`."""
        ranks = get_rank(self.cards[0] if self.has_same_ranks else self.cards)
        return sum(terms[column] for terms, column in zip(_MULTISET_INDEX_TERMS, ranks.T))

    @cached_property
    def suit_indices(self) -> Array:
        """The index of each hand's suits in `list_suit_assignments`."""
        return get_suit(self.cards) @ 4 ** np.arange(self.size)

    def compute_weights(self, tree: Chain) -> Array | None:
        """Return the result of `evaluate_tree` for these hands."""
        return evaluate_tree(tree, lambda matcher: matcher.match_hands(self))


class AllHands(HandArray):
    """Every hand of `size` cards. The cards are slow to list, and most matchers never read them."""

    def __init__(self, size: int) -> None:
        self.size = size

    @property
    def cards(self) -> Array:  # type: ignore[override]
        return list_all_hands(self.size)

    @cached_property
    def masks(self) -> Array:
        return list_all_masks(self.size)


@cache
def list_table_indices(size: int) -> Array:
    """Return the flat index of every hand in a table by rank multiset and suit assignment."""
    cards = np.arange(52)
    multiset_terms = _MULTISET_INDEX_TERMS[:size, get_rank(cards)]
    suit_terms = np.outer(4 ** np.arange(size), get_suit(cards))
    return sum_over_hands(4**size * multiset_terms + suit_terms)


@cache
def list_suit_assignments(size: int) -> Array:
    """Return every row of `size` suits. Row i has the base-4 digits of i, the lowest first."""
    return (np.arange(4**size)[:, None] // 4 ** np.arange(size) % 4).astype(np.uint8)


def reject_jokers(game: Game) -> None:
    """Raise if `game` has jokers. Call it for a term that leaves the rank of a card unspecified."""
    if game.wilds.joker_mask:
        raise PokerError(
            "a range cannot hold a joker, so in this deck it must name every card's rank; or "
            "give the seat as cards with ??, or as random"
        )


@cache
def _list_suit_offsets(rank_counts: tuple[int, ...]) -> Array:
    """Return every assignment of distinct suits to ranks that occur `rank_counts` times."""
    choices = product(*(combinations(range(4), count) for count in rank_counts))
    return np.array([sum(choice, ()) for choice in choices], np.uint8)


@cache
def _select_multisets(size: int, deck_mask: int) -> tuple[Array, Array, Array]:
    """Return three arrays about the rank multisets of `size` cards that `deck_mask` can deal.

    The first selects them from `list_rank_multisets`, and the second has their bases. The third has
    a bitmask for each, in which bit i is set if ranks i and i + 1 are equal.
    """
    ranks = list_rank_multisets(size)
    has_at_most_quads = (ranks[:, 4:] != ranks[:, :-4]).all(axis=1)
    is_in_deck = has_at_most_quads & has_bit(deck_mask, make_card(ranks[:, 0].astype(int), 0))
    ranks = ranks[is_in_deck]
    repeat_masks = (np.diff(ranks) == 0) @ (1 << np.arange(size - 1))
    return is_in_deck, make_card(ranks, 0), repeat_masks


def _generate_blocks(
    tree: Chain, size: int, deck_mask: int, reverse: bool = False
) -> Iterator[Block]:
    """Yield one block for each equivalence class of multisets that has hands in `tree`."""
    is_in_deck, multisets, class_ids = _select_multisets(size, deck_mask)
    # Refine the partition by each matcher, in a fixed order on which seeded samples depend.
    for matcher in dict.fromkeys(iterate_leaves(tree)):
        keys = class_ids << 32 | matcher.classify_multisets(size)[is_in_deck]
        class_ids = np.unique(keys, return_inverse=True)[1]
    multisets = multisets[class_ids.argsort(kind="stable")]
    boundaries = [0, *np.unique(class_ids, return_counts=True)[1].cumsum().tolist()]
    spans = sorted(pairwise(boundaries), reverse=reverse)
    for start, stop in Runner(progress=None).iterate_items(spans, "range"):
        bases = multisets[start:stop]
        offsets = _list_suit_offsets(tuple(Counter(bases[0].tolist()).values()))
        weights = HandArray(bases[0] + offsets, has_same_ranks=True).compute_weights(tree)
        if weights is not None and (is_included := weights > 0).any():
            yield Block(bases, offsets[is_included], weights[is_included].astype(float))


def expand_tree(tree: Chain, size: int, deck_mask: int) -> list[Block]:
    """Return the hands of `tree`, merging the blocks that have equal offsets and weights."""
    groups: dict[bytes, tuple[list[Array], Array, Array]] = {}
    offset_count = 0
    for bases, offsets, weights in _generate_blocks(tree, size, deck_mask):
        key = offsets.tobytes() + weights.tobytes()
        if key not in groups:
            groups[key] = ([], offsets, weights)
            offset_count += len(offsets)
        groups[key][0].append(bases)
        if offset_count > MAX_OFFSETS:
            raise PokerError(f"this range names too many suited cards for hands of {size} cards")
    return [Block(np.concatenate(bases), *shared) for bases, *shared in groups.values()]


@cache
def _sample_hands(size: int, deck_mask: int) -> HandArray:
    """Return a fixed sample of hands. A match among them proves that a tree is not empty."""
    cards = np.frombuffer(unpack_cards(deck_mask & FULL_DECK), np.uint8)
    # A Kronecker sequence is evenly distributed, and avoids the slow import of numpy.random.
    keys = np.arange(1, _SAMPLE_SIZE + 1)[:, None] * np.sqrt(cards + 0.37) % 1
    return HandArray(np.sort(cards[keys.argsort()[:, :size]]))


def has_hands(tree: Chain, size: int, deck_mask: int) -> bool:
    """Return whether `tree` gives a positive weight to any hand of `size` cards."""
    weights = _sample_hands(size, deck_mask).compute_weights(tree)
    if weights is not None and (weights > 0).any():
        return True
    # The classes that match no leaf sort first, so the reverse order finds a hand sooner.
    return any(_generate_blocks(tree, size, deck_mask, reverse=True))
