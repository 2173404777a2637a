"""The order of the up-cards, for games such as follow the queen where it decides what is wild.

A *trigger* is an up-card, such as a queen, that makes the rank of the next up-card wild. A *bonus*
is an up-card that earns its player extra cards.
"""

from typing import Any

from ..cards import (
    UNKNOWN,
    UNKNOWN_BYTE,
    CardsLike,
    format_cards,
    get_rank_mask,
    has_bit,
    parse_known_cards,
    parse_rank,
    validate_cards,
)
from ..containers import validate_order
from ..errors import PokerError, format_value
from ..games import Follow, Game
from ..kernels.deal_spec import NO_TRIGGER
from .request import Request


def list_upcard_order(request: Request) -> list[tuple[int, int]]:
    """Return the player index and card index of each up-card, in the order of dealing.

    Each street starts from the first seat. The extra card for a bonus follows it immediately.
    """
    sort_keys = []
    for player, hand in enumerate(request.hands):
        street = 0
        for index, card in enumerate(hand.cards):
            if not has_bit(hand.down_mask, index):
                sort_keys.append((street, player, index))
                if not has_bit(request.game.bonus_mask, card):
                    street += 1
    return [key[1:] for key in sorted(sort_keys)]


def list_upcards(request: Request) -> bytes:
    """Return the live seats' up-cards in the order of dealing, with ?? for each to come."""
    return bytes(request.hands[player].cards[index] for player, index in list_upcard_order(request))


def _compute_followed_mask(upcards: bytes, wild_rank: Any, follow: Follow) -> int:
    """Return the mask of the cards that the up-cards made wild, or `NO_TRIGGER`."""
    rank = parse_rank(wild_rank)
    if rank is None and str(wild_rank).lower() != "none":
        raise PokerError(f'wild_rank must be a rank, or "none", not {format_value(wild_rank)}')
    if UNKNOWN in upcards and (rank is None or not follow.nth):
        raise PokerError("the up-cards to come may change the wild rank; give upcards= instead")
    if rank is not None:
        return get_rank_mask(rank)
    if not any(has_bit(follow.trigger_mask, card) for card in upcards):
        return NO_TRIGGER
    return 0 if follow.nth else follow.trigger_mask


def create_folded_upcards_error(game: Game) -> PokerError:
    return PokerError(
        f"in {game.name} folded up-cards count too: give upcards=, with every up-card in the "
        "order dealt, or wild_rank="
    )


def apply_upcards(request: Request, upcards: CardsLike, wild_rank: Any, has_folds: bool) -> Request:
    """Return `request` with the arguments `upcards` and `wild_rank` applied.

    `has_folds` says that there may be up-cards which no live seat holds.
    """
    game = request.game
    if not game.follow:
        if upcards is not None or wild_rank is not None:
            raise PokerError(f"upcards= and wild_rank= mean nothing in {game.name}")
        return request
    live_upcards = list_upcards(request)
    if wild_rank is not None:
        if upcards is not None:
            raise PokerError("give upcards= or wild_rank=, not both")
        followed_mask = _compute_followed_mask(live_upcards, wild_rank, game.follow)
        return request._replace(followed_mask=followed_mask)
    request = request._replace(follows_upcards=True)
    if upcards is None:
        if has_folds:
            raise create_folded_upcards_error(game)
        return request

    validate_order(upcards, "upcards")
    (cards,) = validate_cards([("upcards", parse_known_cards(upcards, "upcards"))], game.deck_mask)
    live_upcards = live_upcards.replace(UNKNOWN_BYTE, b"")
    if bytes(card for card in cards if card in live_upcards) != live_upcards:
        raise PokerError(
            "upcards go round by round from the first seat, so the live seats' are "
            f"{format_cards(live_upcards, ' ')}, in that order"
        )
    folded_cards = cards.translate(None, delete=live_upcards + request.dead)
    live_cards = request.hole_cards + request.board
    validate_cards(
        [("upcards", folded_cards), ("the down cards or the board", live_cards)], game.deck_mask
    )
    request = request.replace_cards(request.hands, request.board, request.dead + folded_cards)
    return request._replace(upcards=cards)
