"""The scores of one finished deal, the cards that decided them, and the winners of a pot.

A *killing card* is a board card whose rank is removed from every hand. A hand is *emptied* when all
its cards have been killed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..cards import SUITS, UNKNOWN, get_suit
from ..deals.deal_spec import build_deal_spec
from ..deals.request import Request
from ..errors import PokerError, format_count
from ..games import MAX_HAND, Game, PartKind, cache_per_game
from ..games.board import get_face_up_cards
from ..games.rankings import RANKINGS
from ..games.scores import format_score
from ..games.shapes import scores_hands_independently
from ..games.wilds import Wilds
from ..hands.best_hand import BestHand, compute_odd_chip_key, make_unqualified_hand
from ..hands.evaluator import HandEvaluator, build_part_evaluator
from ..kernels.award import Declarations, award_pot, build_award_rules
from ..kernels.general_game import score_showdown
from ..kernels.records import copy_record
from ..kernels.rules import build_rules


class ShowdownScores(NamedTuple):
    """The scorer's result for one deal. A player is an index into `request.hands`."""

    request: Request
    scores: list[list[int]]
    """The scores by part and then by player. Greater wins, and 0 does not qualify."""
    live_hands: list[bytes]
    """Each player's cards that were not killed."""
    live_board: bytes
    """The board, with each killed card face down."""
    wild_masks: list[int]
    """For each player, the cards that this deal makes wild."""

    def find_winners(self, pot_mask: int, declarations: Declarations) -> list[int]:
        """Return the mask of each part's winners among `pot_mask`, or 0 if it is not paid."""
        game = self.request.game
        winners = [0] * len(self.scores)
        rules = build_award_rules(game)
        player_count = len(self.live_hands)
        scratch = winners.copy()
        award_pot(rules, declarations, player_count, self.scores, pot_mask, scratch, winners)
        # Only a pot that an emptied hand wins is settled before the whole board is turned.
        if UNKNOWN in self.request.board and not any(
            mask for part, mask in zip(game.parts, winners) if part.kind is PartKind.EMPTIED
        ):
            raise _make_incomplete_board_error(self.request)
        return winners

    def _get_holding(self, player: int, part_index: int) -> tuple[HandEvaluator, bytes, bytes]:
        """Return the evaluator, the hand and the board that gave `player` its score."""
        game = self.request.game
        part = game.parts[part_index]
        uses = game.get_uses(part)
        if use_number := self.request.hands[player].chosen_use:
            uses = (uses[use_number - 1],)
        wilds = Wilds(game.wilds.wild_mask | self.wild_masks[player], game.wilds.bug_mask)
        evaluator = HandEvaluator(RANKINGS[part.ranking], wilds, game.deck_mask, uses, game=game)
        return evaluator, self.live_hands[player], self.live_board

    def find_best_hand(self, player: int, part_index: int) -> BestHand | None:
        """Return the best hand of `player`, or None if the part has no hand ranking."""
        game = self.request.game
        part = game.parts[part_index]
        if not part.hand_ranking:
            return None
        # If the pot is carried because no up-card triggered `game.follow`, every hand scores 0.
        may_be_carried = game.follow and part.qualifier is None
        if self.scores[part_index][player] or may_be_carried:
            return BestHand(*self._get_holding(player, part_index))
        return make_unqualified_hand(part.hand_ranking)

    def describe_result(self, player: int, part_index: int) -> str:
        """Return the hand, the total or the card with which `player` contests a part."""
        if hand := self.find_best_hand(player, part_index):
            return f"{hand}: {' '.join(hand.cards)}" if hand.cards else str(hand)
        part = self.request.game.parts[part_index]
        score = self.scores[part_index][player]
        label = format_score(part, score)
        if score and part.kind is PartKind.SPLIT_CARD:
            label += SUITS[get_suit(self.request.board[part.card - 1])]
        return label

    def sort_for_odd_chips(self, players: list[int], part_index: int) -> list[int]:
        """Return tied `players` in seat order or, in stud, by their highest cards and suits."""
        game = self.request.game
        part = game.parts[part_index]
        if not (part.hand_ranking and game.is_stud) or part.pay_left or game.need:
            return players
        return sorted(
            players,
            key=lambda player: compute_odd_chip_key(*self._get_holding(player, part_index)),
            reverse=True,
        )


def _make_incomplete_board_error(request: Request) -> PokerError:
    return PokerError(
        f"a showdown of {request.game.name} needs "
        f"{format_count(request.game.board, 'board card')}, not {len(request.board_cards)}"
    )


def _count_early_kills(request: Request) -> int:
    """Return how many killing cards are face up on an incomplete board, if play can end there.

    It can end after any multiple of `Part.step` killing cards, if an emptied hand scoops.
    """
    game = request.game
    scoop = next((part for part in game.parts if part.scoop), None)
    killing_cards = bytes(request.board[position] for position in game.kill_positions)
    turned_cards = get_face_up_cards(killing_cards)
    if (
        not scoop
        or scoop.kind is not PartKind.EMPTIED
        or not killing_cards.startswith(turned_cards)
        or len(turned_cards) % scoop.step
    ):
        raise _make_incomplete_board_error(request)
    return len(turned_cards)


@cache_per_game
def _build_evaluators(game: Game) -> list[HandEvaluator]:
    """Return an evaluator for each part, or none if `game` needs the general scorer."""
    if not scores_hands_independently(game):
        return []
    return [build_part_evaluator(game, part) for part in game.parts]


def score_request(request: Request, seat_numbers: Sequence[int]) -> ShowdownScores:
    """Score the deal in `request`. `seat_numbers` name its seats in error messages."""
    game = request.game
    board = request.board
    early_kill_count = _count_early_kills(request) if UNKNOWN in board else None
    hands = [hand.cards for hand in request.hands]
    if UNKNOWN in request.hole_cards:
        player = [UNKNOWN in cards for cards in hands].index(True)
        clause = "" if request.hands[player].range is None else "is a range, and "
        raise PokerError(
            f"seat {seat_numbers[player // game.entries]} {clause}must show all "
            f"{len(hands[player])} of its cards"
        )
    if evaluators := _build_evaluators(game):  # This is much faster than building a `DealSpec`.
        strengths = [
            [evaluator.evaluate_hand(cards, board) for cards in hands] for evaluator in evaluators
        ]
        return ShowdownScores(request, strengths, hands, board, [0] * len(hands))

    rules = build_rules(game)
    if early_kill_count is not None:
        rules = copy_record(rules, board={"kill_count": early_kill_count})
    scores = np.empty((len(game.parts), len(hands)), np.int64)
    live_hands = np.full((len(hands), MAX_HAND), UNKNOWN, np.uint8)
    live_board = np.empty(len(board), np.uint8)
    wild_masks = np.empty(len(hands), np.int64)
    score_showdown(rules, build_deal_spec(request, []), scores, live_hands, live_board, wild_masks)
    hands = [get_face_up_cards(row.tobytes()) for row in live_hands]
    return ShowdownScores(
        request, scores.tolist(), hands, live_board.tobytes(), wild_masks.tolist()
    )
