"""Conversion of a request to the `DealSpec` record that kernels read.

A *deal index* is an index into the flat array of a deal's cards, which has `MAX_HAND` elements for
each player, and then the board and the up-cards.
"""

from collections import defaultdict
from itertools import chain
from typing import Any

from ..cards import UNKNOWN, get_rank_mask, has_bit, make_mask
from ..games import MAX_HAND, WildRule
from ..kernels.deal_spec import BOARD_OFFSET, RUNS_OFFSET, UPCARDS_OFFSET, DealSpec
from .request import Request
from .upcards import list_upcard_order


def group_unknown_indices(request: Request, include_ranges: bool = True) -> list[list[int]]:
    """Return the deal indices of the unknown cards, in groups within which order does not matter.

    The hands come before the board, and the cards of a range form one group. Cards that will come
    from a simulated draw are left out.
    """
    game = request.game
    plays_draws = request.plays_draws
    indices_by_role: dict[object, list[int]] = defaultdict(list)
    role: object
    for player, hand in enumerate(request.hands):
        dealt_count = len(hand.cards) - hand.pending_count if plays_draws else None
        for index, card in enumerate(hand.cards[:dealt_count]):
            if index < hand.range_card_count:
                if not include_ranges:
                    continue
                role = "range"
            elif card != UNKNOWN:
                continue
            elif has_bit(hand.down_mask, index):
                role = "down"
            else:
                role = index if request.follows_upcards else "up"
            indices_by_role[player, role].append(player * MAX_HAND + index)
    boards = {BOARD_OFFSET: request.board}
    if request.run_count > 1:
        boards = {RUNS_OFFSET + run * MAX_HAND: board for run, board in enumerate(request.runs)}
    for start, board in boards.items():
        for position, card in enumerate(board):
            if card == UNKNOWN and position not in request.face_down_positions:
                role = game.get_position_role(position) if game.is_layout else None
                indices_by_role["board", start, role].append(start + position)
    return list(indices_by_role.values())


def list_shuffled_indices(request: Request) -> list[int]:
    """Return the deal indices that a sampler fills from the shuffled deck, not from a range."""
    return list(chain(*group_unknown_indices(request, include_ranges=False)))


def list_known_indices(request: Request) -> list[int]:
    """Return the deal indices of the known cards of the hands and the board."""
    cards_by_start = {player * MAX_HAND: hand.cards for player, hand in enumerate(request.hands)}
    cards_by_start[BOARD_OFFSET] = request.board
    return [
        index
        for start, cards in cards_by_start.items()
        for index, card in enumerate(cards, start)
        if card != UNKNOWN
    ]


def _list_upcard_indices(request: Request) -> list[int]:
    """Return the deal indices of the up-cards in dealing order, if that order matters."""
    if not (request.follows_upcards or (request.game.bonus and request.extra_card_count)):
        return []
    indices = list(range(UPCARDS_OFFSET, UPCARDS_OFFSET + len(request.upcards)))
    for player, index in list_upcard_order(request):
        # If `request.upcards` is given, it already has the known up-cards.
        if not request.upcards or request.hands[player].cards[index] == UNKNOWN:
            indices.append(player * MAX_HAND + index)
    return indices


def pack_deal(hands: list[bytes], board: bytes, upcards: bytes = b"") -> bytes:
    """Return the cards in the flat layout of `Deal.cards`."""
    hole_cards = b"".join(hand.ljust(MAX_HAND, b"\0") for hand in hands)
    return hole_cards.ljust(BOARD_OFFSET, b"\0") + board.ljust(MAX_HAND, b"\0") + upcards


def build_deal_spec(request: Request, unknown_indices: list[int], **fields: Any) -> DealSpec:
    """Return the record that deals to `unknown_indices`. `fields` are its fields for sampling."""
    hands = request.hands
    seat_count = request.seat_count
    upcard_indices = _list_upcard_indices(request)
    # The number of seats names the wild rank, from 2 for deuces to 14 for aces.
    has_wild_rank = request.game.wilds.rule is WildRule.PLAYERS and 2 <= seat_count <= 14
    cards = pack_deal([hand.cards for hand in hands], request.board, request.upcards)
    for run, board in enumerate(request.runs):
        cards = cards.ljust(RUNS_OFFSET + run * MAX_HAND, b"\0") + board
    layout = {
        "seat_count": seat_count,
        "player_count": len(hands),
        "hand_size": request.game.hand,
        "board_count": len(request.board_cards),
        "unseen_mask": request.unseen_mask,
        "unknown_count": len(unknown_indices),
        "unknown_indices": unknown_indices,
        "cards": cards,
    }
    play = {
        "card_counts": [len(hand.cards) for hand in hands],
        "down_masks": [hand.down_mask for hand in hands],
        "kept_counts": [len(hand.cards) - hand.pending_count for hand in hands],
        "target_pips": [hand.target for hand in hands],
        "chosen_uses": [hand.chosen_use for hand in hands],
        "extra_run_count": request.run_count - 1,
        "draw_count": request.draws if request.plays_draws and not request.has_choices else 0,
        "dead_mask": make_mask(request.dead),
        "wild_mask": get_rank_mask(seat_count - 2) if has_wild_rank else 0,
        "followed_mask": request.followed_mask,
        "upcard_count": len(upcard_indices),
        "upcard_indices": upcard_indices,
    }
    return DealSpec.create(layout=layout, play=play, **fields)
