"""`Request`, the validated form of the arguments of `equity`, `showdown` and similar functions.

A *seat* is a position at the table, and is *live* unless it has folded. A *player* is one hand in
play; a few games give a seat several. A card is *unknown* if it is ?? in a hand or on the board,
and *pending* if that is because it has not been dealt yet.
"""

from collections.abc import Callable, Sequence
from math import comb
from typing import TYPE_CHECKING, Any, NamedTuple

from ..cards import (
    UNKNOWN,
    CardsLike,
    get_rank,
    has_bit,
    make_mask,
    parse_known_cards,
    read_cards,
    remove_cards,
    validate_cards,
)
from ..errors import PokerError, is_blank
from ..games import Game
from ..games.board import count_positions, get_face_up_cards, materialize_board, read_board
from ..kernels.award import CARDS_SPEAK, Declarations
from ..kernels.deal_spec import NO_TRIGGER
from .seats import Hand, read_seat
from .stakes import Stakes

if TYPE_CHECKING:
    from ..kernels.sampled.choices import Policy
    from ..ranges import Range

type OptionalPolicy = Policy | None
type SeatReader = Callable[[Game, Any, int, bytes], list[Hand]]


class Request(NamedTuple):
    """A deal in progress. Other modules slice it, so the order of its fields matters."""

    game: Game
    hands: tuple[Hand, ...]
    """The hands of the live seats, in seat order."""
    board: bytes
    """A card for each position, with ?? for one that is face down."""
    dead: bytes
    hole_cards: bytes
    """The cards of all the hands, concatenated."""
    unseen_mask: int
    """The cards of the deck that are not known."""
    draws: int = 0
    """The number of draws to come."""
    upcards: bytes = b""
    """The up-cards dealt so far, in order, in a game where they decide the wild cards."""
    followed_mask: int = NO_TRIGGER
    """The cards that the up-cards made wild, if the caller gave `wild_rank` and not `upcards`."""
    follows_upcards: bool = False
    """Whether the wild cards are still to be found from the up-cards."""
    assumed: tuple[str, ...] = ()
    """The clauses of the result's `assumed`."""
    declarations: Declarations = CARDS_SPEAK
    stakes: Stakes | None = None
    face_down_positions: tuple[int, ...] = ()
    """The board positions that are not dealt, in a query about an earlier street."""
    runs: tuple[bytes, ...] = ()
    """If the caller gave `runs`, the board of each run, which has at least the cards of `board`."""
    has_choices: bool = False
    """Whether a seat has a choice to make, for which the caller has stated no rule."""
    policy: OptionalPolicy = None
    """How the seats make those choices, once that has been solved."""

    def add_assumptions(self, *clauses: str) -> Request:
        return self._replace(assumed=self.assumed + clauses)

    def replace_cards(self, hands: Sequence[Hand], board: bytes, dead: bytes) -> Request:
        """Return a copy with these cards, and with `hole_cards` and `unseen_mask` to match."""
        hole_cards = b"".join([hand.cards for hand in hands])
        unseen_mask = remove_cards(self.game.deck_mask, hole_cards + board + dead)
        for run in self.runs:
            unseen_mask &= ~make_mask(run)
        return Request(self.game, tuple(hands), board, dead, hole_cards, unseen_mask, *self[6:])

    @property
    def run_count(self) -> int:
        return len(self.runs) or 1

    @property
    def has_outcomes(self) -> bool:
        """Whether its result lists the divisions of the pot."""
        return self.stakes is not None or bool(self.runs)

    @property
    def seat_count(self) -> int:
        return len(self.hands) // self.game.entries

    @property
    def live_seats(self) -> Sequence[int]:
        """The table index of each seat. Only a request with stakes can have folded seats."""
        return self.stakes.live_seats if self.stakes else range(self.seat_count)

    @property
    def ranges(self) -> list[Range]:
        """The range of each hand that has one."""
        return [hand.range for hand in self.hands if hand.range is not None]

    @property
    def board_cards(self) -> bytes:
        return get_face_up_cards(self.board)

    @property
    def pending_board_count(self) -> int:
        return self.board.count(UNKNOWN)

    @property
    def pending_hole_count(self) -> int:
        """The number of cards still to come to the hands. In a draw game, that is per draw."""
        return sum([hand.pending_count for hand in self.hands])

    @property
    def unknown_count(self) -> int:
        """The number of unknown cards in the hands and on the board, in all its runs."""
        boards = b"".join(self.runs) if len(self.runs) > 1 else self.board
        return (self.hole_cards + boards).count(UNKNOWN)

    @property
    def runout_count(self) -> int:
        """The number of completions of the board, once every hand has been dealt."""
        stub_size = self.unseen_mask.bit_count() - self.hole_cards.count(UNKNOWN)
        return comb(stub_size, self.pending_board_count)

    @property
    def is_equity_only(self) -> bool:
        """Whether it has one run, and neither stakes nor declarations."""
        return self.stakes is None and self.declarations == CARDS_SPEAK and len(self.runs) < 2

    @property
    def may_run_out(self) -> bool:
        """Whether its draws could empty the deck."""
        if not self.draws:
            return False
        later_draw_count = (self.draws - 1) * self.pending_hole_count
        return self.unknown_count + later_draw_count > self.unseen_mask.bit_count()

    @property
    def plays_draws(self) -> bool:
        """Whether its draws must be simulated in sequence, as opposed to dealt at once."""
        has_later_draws = self.draws > 1 and self.pending_hole_count > 0
        return self.has_choices or has_later_draws or self.may_run_out

    @property
    def has_dependent_deals(self) -> bool:
        """Whether earlier cards decide which later ones are dealt, which rules out enumeration."""
        if not (self.draws or self.game.bonus or self.has_choices):
            return False
        return self.plays_draws or self.extra_card_count > 0

    @property
    def extra_card_count(self) -> int:
        """The maximum number of cards that one deal takes for simulated draws and for bonuses."""
        if self.has_choices:  # A policy takes its cards from the stub itself.
            return 0
        if self.plays_draws:
            spare_count = self.unseen_mask.bit_count() - self.unknown_count
            return min(self.draws * self.pending_hole_count, spare_count + self.pending_hole_count)
        if self.game.bonus and any(
            card == UNKNOWN and not has_bit(hand.down_mask, index)
            for hand in self.hands
            for index, card in enumerate(hand.cards)
        ):
            # A bonus card earns its player one more card down, and one more up.
            return 2 * (self.unseen_mask & self.game.bonus_mask).bit_count()
        return 0

    def list_exchangeable_seats(self) -> list[int]:
        """Return, for each seat, the first seat that has the same equity by symmetry."""
        game = self.game
        uses_seat_order = game.follow or game.bonus or any(part.pay_left for part in game.parts)
        has_declarations = self.declarations != CARDS_SPEAK
        may_run_out = self.may_run_out and not self.has_choices
        if uses_seat_order or game.entries > 1 or has_declarations or may_run_out:
            return list(range(self.seat_count))
        unnamed_hands = [hand._replace(display_name=None) for hand in self.hands]
        return [unnamed_hands.index(hand) for hand in unnamed_hands]


def read_dead(dead: CardsLike) -> bytes:
    """Return the card numbers of the argument `dead`, which may be blank."""
    cards = read_cards(dead)
    if cards is not None and UNKNOWN not in cards:
        return cards
    return b"" if is_blank(dead) else parse_known_cards(dead, "the dead cards")


def validate_distinct_board(game: Game, board: bytes) -> None:
    board_cards = get_face_up_cards(board)
    if not board.startswith(board_cards):
        raise PokerError(f"{game.name} turns its cards in order, so no card can follow a ??")
    if len(set(map(get_rank, board_cards))) < len(board_cards):
        raise PokerError(
            f"the board of {game.name} cannot repeat a rank; give the card put aside as dead"
        )


def _resolve_card_conflict(request: Request, seat_numbers: Sequence[int]) -> Request:
    """Renumber a repeated joker as the second joker, or raise for the card that cannot be dealt."""
    game = request.game
    groups = [
        (f"seat {seat_numbers[index // game.entries]}", hand.cards)
        for index, hand in enumerate(request.hands)
    ]
    groups += [("the board", request.board), ("the dead cards", request.dead)]
    *hand_cards, board, dead = validate_cards(groups, game.deck_mask)
    hands = [hand._replace(cards=cards) for hand, cards in zip(request.hands, hand_cards)]
    return request.replace_cards(hands, board, dead)


def read_deal(
    game: Game,
    entries: Sequence[Any],
    seat_numbers: Sequence[int],
    board: CardsLike,
    dead: CardsLike,
    read_hands: SeatReader = read_seat,
) -> Request:
    """Return the request for the live seats `entries`. Errors name them by `seat_numbers`."""
    if len(entries) > game.max_seats:
        raise PokerError(f"{game.name} takes 2 to {game.max_seats} seats, not {len(entries)}")
    dead_cards = read_dead(dead)
    assumed: tuple[str, ...] = ()
    if game.common_card:
        board = materialize_board(board)
        if count_positions(board) > game.board:
            game = game.with_common_card
        elif len(entries) * game.hand + game.board + len(dead_cards) > game.deck_mask.bit_count():
            game = game.with_common_card
            assumed = ("nobody folds, so the deck runs short and the last card is a common one",)
    positions = read_board(game, board)
    # These loops are faster than comprehensions and `join` for two or three seats.
    hands: list[Hand] = []
    for index, entry in enumerate(entries):
        hands += read_hands(game, entry, seat_numbers[index], positions)
    hole_cards = b""
    for hand in hands:
        hole_cards += hand.cards
    unseen_mask = remove_cards(game.deck_mask, hole_cards + positions + dead_cards)
    request = Request(game, tuple(hands), positions, dead_cards, hole_cards, unseen_mask)
    if unseen_mask < 0:
        request = _resolve_card_conflict(request, seat_numbers)
    if game.distinct_board:
        validate_distinct_board(game, positions)
    return request.add_assumptions(*assumed) if assumed else request


def validate_deck_size(request: Request) -> None:
    """Raise `PokerError` if completing the deal could need more cards than the deck has."""
    game = request.game
    if not (request.dead or request.runs or game.open_hand or game.bonus or game.distinct_board):
        return  # Fast path: the limit of `max_seats` leaves enough cards.
    required_count = request.unknown_count
    available_count = request.unseen_mask.bit_count()
    if game.bonus:
        required_count += request.extra_card_count
    if request.may_run_out:
        # The dead cards are reshuffled, but only for draws.
        available_count += min(len(request.dead), request.pending_hole_count)
    if game.distinct_board and request.pending_board_count:
        # Each card that pairs the board is discarded, and a rank has three more cards.
        required_count += 3 * (game.board - 1)
    if required_count > available_count:
        qualifier = "up to " if required_count > request.unknown_count else ""
        raise PokerError(
            f"the deck runs out: the deal needs {qualifier}{required_count} more, and it has "
            f"{available_count}"
        )
