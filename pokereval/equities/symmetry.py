"""Finds the suits that are interchangeable in a request, so that equivalent cards are merged."""

from itertools import combinations

import numpy as np

from ..cards import CLUBS, make_mask
from ..cards.combos import Array
from ..cards.suits import canonicalize_masks, find_suit_orbits, permute_suits
from ..deals.candidates import list_candidates
from ..deals.request import Request
from ..games.parts import PartKind
from ..games.shapes import uses_suits_only_for_flushes

_SYMMETRIC_PART_KINDS = (PartKind.BEST_HAND, PartKind.SPLIT_CARD, PartKind.EMPTIED)
_MAX_SYMMETRIC_HAND_SIZE = 4


def _is_invariant(masks: Array, weights: Array, permutation: list[int]) -> bool:
    """Return whether the suit `permutation` maps each of `masks` to one of equal weight."""
    permuted_masks = permute_suits(masks, permutation)
    order = np.argsort(masks)
    permuted_order = np.argsort(permuted_masks)
    has_same_masks = np.array_equal(masks[order], permuted_masks[permuted_order])
    return has_same_masks and np.array_equal(weights[order], weights[permuted_order])


def _list_fixed_masks(request: Request) -> list[int]:
    """Return the masks of the known cards, and of the cards that the game's rules single out."""
    game = request.game
    if any(part.kind not in _SYMMETRIC_PART_KINDS for part in game.parts):
        return [CLUBS << suit for suit in range(4)]
    groups = [request.dead, request.board, *request.runs, *(hand.cards for hand in request.hands)]
    if game.reads_down_cards:  # The order of a hand's cards matters.
        groups += [bytes([card]) for card in request.hole_cards + request.upcards]
    trigger_mask = game.follow.trigger_mask if game.follow else 0
    return [game.wilds.fixed_mask, trigger_mask, *map(make_mask, groups)]


def find_suit_symmetries(request: Request, board_masks: Array | None = None) -> list[int]:
    """Return, for each suit, the card mask of its orbit, or 0 unless it is first in that orbit.

    Two suits are in one orbit if swapping them changes no known cards, no rule and no range, and
    keeps the set of `board_masks`.
    """
    ranges = [
        list_candidates(hand, request.unseen_mask)
        for hand in request.hands
        if hand.range is not None
    ]
    if board_masks is not None:
        ranges.append((board_masks, np.ones(len(board_masks))))
    orbit_masks = [CLUBS << suit for suit in range(4)]
    for suits in find_suit_orbits(_list_fixed_masks(request)):
        for first, second in combinations(suits, 2):
            swap = [{first: second, second: first}.get(suit, suit) for suit in range(4)]
            if orbit_masks[second] and all(_is_invariant(*hands, swap) for hands in ranges):
                orbit_masks[first] |= orbit_masks[second]
                orbit_masks[second] = 0
    return orbit_masks


def find_source_masks(request: Request, masks: Array, board_masks: Array | None = None) -> Array:
    """Return, for each combo of `masks`, an equivalent one that can be solved in its place."""
    game = request.game
    # The search for symmetries lists every range, which is slow for larger hands.
    is_small = game.hand <= _MAX_SYMMETRIC_HAND_SIZE
    if request.has_choices or game.draws or not (is_small and uses_suits_only_for_flushes(game)):
        return masks
    return canonicalize_masks(masks, find_suit_symmetries(request, board_masks))
