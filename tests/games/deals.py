"""Random deals of any game, and the arguments that describe them."""

from itertools import batched

import pytest

from tests.reference import DECK


def parametrize_count(name, fast_count, slow_count):
    """Run a test on `fast_count` random cases by default, and on `slow_count` as a slow test."""
    slow_case = pytest.param(slow_count, marks=pytest.mark.slow)
    return pytest.mark.parametrize(name, [fast_count, slow_case])


def list_deck(game):
    cards = DECK[52 - game.deck :]
    return [*cards, "Jk"] if game.wilds.joker_mask else cards


def deal_hands(game, seat_count, rng, deck=None):
    """Return the hands, the board and the stub.

    No bonus card is dealt, and a board that must have distinct ranks does.
    """
    stub = [card for card in deck or list_deck(game) if card[0] != game.bonus]
    rng.shuffle(stub)
    board = []
    for card in stub:
        is_rejected = game.distinct_board and any(card[0] == other[0] for other in board)
        if len(board) < game.board and not is_rejected:
            board.append(card)
    stub = [card for card in stub if card not in board]
    player_count = seat_count * game.entries
    sizes = [rng.randint(2, 6) if game.open_hand else game.hand for _ in range(player_count)]
    return [[stub.pop() for _ in range(size)] for size in sizes], board, stub


def format_seats(game, hands):
    """Return the text of each seat, with a bar after its down cards and between its hands."""

    def format_hand(cards):
        if game.down:
            return "".join(cards[: game.down]) + "|" + "".join(cards[game.down :])
        return "".join(cards)

    return ["|".join(map(format_hand, seat)) for seat in batched(hands, game.entries, strict=False)]


def list_upcards(game, hands):
    """Return the known up-cards of `hands`, in the order in which they were dealt."""
    streets = zip(*(hand[game.down :] for hand in hands))
    return [card for street in streets for card in street if card != "??"]


def choose_rows(game, seat_count):
    return [1 + seat % 2 for seat in range(seat_count)] if game.choose_group else None
