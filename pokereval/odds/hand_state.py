"""One player's validated cards before the end of the deal.

A street is identified by a card count: that of the board if the next card goes to the board, and
otherwise that of the hand.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from ..cards import (
    SUITLESS,
    UNKNOWN,
    UNKNOWN_BYTE,
    CardsLike,
    format_cards,
    make_mask,
    validate_cards,
)
from ..deals.request import read_dead
from ..errors import PokerError, look_up_name, validate_int
from ..games import Game
from ..games.board import (
    count_positions,
    get_face_up_cards,
    list_pending_positions,
    materialize_board,
    read_board,
    replace_card,
)
from ..hands.evaluator import HandEvaluator, describe_wrong_hand_size, get_evaluator

_BOARD_STREETS = {3: "flop", 4: "turn", 5: "river"}
_STUD_STREETS = {3: "third", 4: "fourth", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth"}


@dataclass(frozen=True)
class HandState:
    """The known cards of one hand, the board and the dead cards, with the hand's evaluator."""

    game: Game
    evaluator: HandEvaluator
    hole_cards: bytes
    board: bytes
    """A card for each position, with ?? for one that is face down."""
    dead: bytes

    @cached_property
    def unseen_mask(self) -> int:
        return self.game.deck_mask & ~make_mask(self.hole_cards + self.board + self.dead)

    @property
    def board_cards(self) -> bytes:
        return get_face_up_cards(self.board)

    @cached_property
    def draws_to_board(self) -> bool:
        """Whether the cards to come go to the board, and not to the hand."""
        if self.game.down is not None and UNKNOWN not in self.board:
            return False
        return bool(self.game.kill_positions) or any(use.positions for use in self.evaluator.uses)

    @property
    def current_street(self) -> int:
        return len(self.board_cards if self.draws_to_board else self.hole_cards)

    @property
    def last_street(self) -> int:
        return self.game.board if self.draws_to_board else self.game.hand

    @property
    def pending_count(self) -> int:
        """The number of cards to come."""
        return self.last_street - self.current_street

    def get_hole_count(self, street: int) -> int:
        """Return the number of hole cards that the hand has by `street`."""
        return self.game.hand if self.draws_to_board else street

    @cached_property
    def _pending_positions(self) -> list[int]:
        """The face-down board positions that the cards to come will fill, in order."""
        return list_pending_positions(self.game, self.board) if self.draws_to_board else []

    def deal_to_board(self, cards: bytes) -> bytes:
        """Return the board with `cards` in its next face-down positions."""
        board = self.board
        for position, card in zip(self._pending_positions, cards):
            board = replace_card(board, position, card)
        return board

    def get_board_at(self, street: int) -> bytes:
        """Return the board with the placeholder `SUITLESS` for each card to come by `street`."""
        return self.deal_to_board(bytes([SUITLESS] * (street - self.current_street)))

    def format_cards(self) -> str:
        """Return the hole cards and any board as text, such as "AhKh on 2h7h9c"."""
        return " on ".join(map(format_cards, filter(None, [self.hole_cards, self.board_cards])))

    def format_street(self, street: int) -> str:
        """Return the name of `street`, such as "turn", "sixth street" or "board card 7"."""
        game = self.game
        if not self.draws_to_board:
            is_named = street in _STUD_STREETS and not game.draws
            return f"{_STUD_STREETS[street]} street" if is_named else f"card {street}"
        if game.board == 5 and not game.is_layout:
            return _BOARD_STREETS.get(street, f"board card {street}")
        positions = self._pending_positions[: street - self.current_street]
        return f"board card {positions[-1] + 1}" if positions else "the cards shown"

    def _get_street_names(self) -> dict[int, str]:
        """Return the name of each street, by its card count."""
        game = self.game
        if not self.draws_to_board:
            return _STUD_STREETS
        if game.board <= 5 or not game.is_layout:
            return _BOARD_STREETS
        if len(game.street_positions) != len(_BOARD_STREETS):
            raise PokerError(
                f"the streets of {game.name} have no names; give the number of board cards"
            )
        return dict(zip(accumulate(map(len, game.street_positions)), _BOARD_STREETS.values()))

    def parse_street(self, street: Any) -> int:
        """Return the card count of `street`, which is a name, that count, or None for the last."""
        if street is None:
            return self.last_street
        if isinstance(street, str):
            if street.isascii() and street.isdigit() and len(street) < 3:
                street = int(street)
            else:
                card_counts = {
                    name + suffix: card_count
                    for card_count, name in self._get_street_names().items()
                    for suffix in ("", " street")
                }
                street = look_up_name(street, card_counts, "street")
        label = "the street's number of cards"
        return validate_int(street, label, self.current_street, self.last_street)


def read_hand_state(
    game: Game, hand: bytes, board: CardsLike, dead: CardsLike, ranking: str | None
) -> HandState:
    """Return the validated state of `hand`, which may be incomplete. Any ?? in it is dropped."""
    board = materialize_board(board)
    if game.common_card and count_positions(board) > game.board:
        game = game.with_common_card
    groups = [
        ("the hand", hand),
        ("the board", read_board(game, board)),
        ("the dead cards", read_dead(dead)),
    ]
    hand, parsed_board, dead_cards = validate_cards(groups, game.deck_mask)
    # The cards that a player keeps are not random, so they cannot be left out.
    must_be_complete = game.dealt and not game.draws and game.down is None
    if len(hand) > game.hand or (must_be_complete and len(hand) < game.hand):
        raise PokerError(describe_wrong_hand_size(game, len(hand), "the hand"))
    evaluator = get_evaluator(game, ranking, None, 0)
    return HandState(game, evaluator, hand.replace(UNKNOWN_BYTE, b""), parsed_board, dead_cards)
