"""The best possible hand on a board."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..cards import (
    SUITLESS,
    UNKNOWN_BYTE,
    CardsLike,
    format_cards,
    get_rank,
    get_suit,
    make_card,
    make_mask,
    unpack_cards,
)
from ..cards.combos import (
    Array,
    append_cards,
    list_cards,
    list_combinations,
    list_rank_multisets,
    pack_masks,
    prepend_cards,
)
from ..display import truncate_text
from ..errors import PokerError
from ..execution.runner import Runner
from ..games import GameLike, WildLike, get_game
from ..hands.best_hand import BestHand
from ..hands.evaluator import HandEvaluator, get_evaluator
from ..hands.row_evaluator import evaluate_rows
from ..ranges import Range
from .card_classes import find_distinct_rows
from .hand_state import HandState, read_hand_state

_HOLDINGS_PER_CHUNK = 10_000
_MAX_NUT_HOLDING_SIZE = 3


@dataclass(frozen=True)
class Nuts:
    """The result of `nuts`."""

    hand: BestHand
    holdings: tuple[str, ...]
    """Every holding that makes `hand`. In Omaha, these are the two hole cards that play."""
    scope: str = ""
    """In a split pot, the part for which it is the nuts."""

    def __str__(self) -> str:
        description = f"{self.hand} ({self.scope})" if self.scope else str(self.hand)
        if not self.holdings:
            return description
        text = ",".join(self.holdings)
        if all(len(holding) == 4 for holding in self.holdings):
            text = str(Range(text))  # Two-card combos have a shorter notation.
        return f"{description}: {truncate_text(text, 200)}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "hand": str(self.hand),
            "strength": self.hand.strength,
            "holdings": self.holdings,
            "scope": self.scope,
        }


def _count_playing_cards(state: HandState) -> int:
    """Return the maximum number of hole cards that play."""
    evaluator = state.evaluator
    max_count = min(state.game.hand, evaluator.ranking.size)
    return max(max_count if use.hole_count is None else use.hole_count for use in evaluator.uses)


def _list_holdings(state: HandState, unseen_mask: int) -> Array:
    """Return each combination of the cards of `unseen_mask` that could play, the highest first."""
    unseen_cards = list_cards(unseen_mask)
    indices = list_combinations(len(unseen_cards), _count_playing_cards(state))
    if not len(indices):
        raise PokerError("the deck runs out: there are too many dead cards")
    return np.flip(unseen_cards[indices])


def supports_nut_cards(state: HandState) -> bool:
    return state.draws_to_board and _count_playing_cards(state) <= _MAX_NUT_HOLDING_SIZE


def _build_nut_test(state: HandState, hand: bytes, opponent_mask: int) -> Callable[[bytes], bool]:
    """Return a function of the next board cards, which says whether `hand` is then the nuts.

    The nuts qualify, and lose to no holding of the cards of `opponent_mask`.
    """
    if not supports_nut_cards(state):
        raise PokerError(
            "outs to the nuts need a game whose next card goes to the board, and in which at most "
            f"{_MAX_NUT_HOLDING_SIZE} hole cards play"
        )
    evaluator = state.evaluator
    holdings = _list_holdings(state, opponent_mask & ~make_mask(hand))
    holding_masks = pack_masks(holdings)
    size = holdings.shape[1]
    rows = append_cards(holdings, state.board)

    def is_nuts_after(cards: bytes) -> bool:
        board = state.deal_to_board(cards)
        rows[:, size:] = np.frombuffer(board, np.uint8)
        live_rows = rows[holding_masks & make_mask(cards) == 0]
        best_strength = evaluate_rows(evaluator, live_rows, size).max(initial=1)
        return bool(evaluator.evaluate_hand(hand, board) >= best_strength)

    return is_nuts_after


def is_nuts(state: HandState, opponent_mask: int | None = None) -> bool:
    """Return whether the hand of `state` is the nuts now, by default against the unseen cards."""
    return _build_nut_test(state, state.hole_cards, opponent_mask or state.unseen_mask)(b"")


def find_nut_cards(state: HandState, hand: bytes, opponent_mask: int) -> bytes:
    """Return the next board cards after which `hand` is the nuts."""
    is_nuts_after = _build_nut_test(state, hand, opponent_mask)
    next_cards = unpack_cards(state.unseen_mask)[::-1]
    return bytes(card for card in next_cards if is_nuts_after(bytes([card])))


def nuts(
    board: CardsLike,
    dead: CardsLike = "",
    game: GameLike = "holdem",
    *,
    ranking: str | None = None,
    wild: WildLike = None,
) -> Nuts:
    """Return the best hand that anyone can have on `board` as it stands.

    >>> print(pe.nuts("6c7dTh"))
    ten-high straight: 98s,98o
    """
    game = get_game(game, wild)
    state = read_hand_state(game, UNKNOWN_BYTE * game.hand, board, dead, ranking)
    if not state.draws_to_board or not state.board_cards:
        raise PokerError("the nuts need a game with a board, and its cards")
    evaluator = state.evaluator
    evaluator.validate_card_counts(game.hand, state.board)
    holdings = _list_holdings(state, state.unseen_mask)
    size = holdings.shape[1]
    chunks = np.array_split(holdings, len(holdings) // _HOLDINGS_PER_CHUNK + 1)
    strengths = np.concatenate(
        [
            evaluate_rows(evaluator, append_cards(chunk, state.board), size)
            for chunk in Runner(progress=None).iterate_items(chunks, "holdings")
        ]
    )
    # A strength of 0 does not qualify, so it makes no holding the nuts.
    best_holdings = holdings[strengths == max(strengths.max(), 1)]
    return Nuts(
        BestHand(evaluator, bytes(holdings[strengths.argmax()]), state.board),
        tuple(map(format_cards, best_holdings.tolist())),
        evaluator.scope,
    )


def _compute_max_strengths(
    evaluator: HandEvaluator, boards: Array, holdings: Array, copy_count: int
) -> Array:
    """Return the best strength of `holdings` on each board, if a card has `copy_count` copies."""
    indices, inverse = find_distinct_rows(boards, base=128)
    strengths = np.zeros(len(indices), np.uint16)
    for holding in holdings:
        rows = prepend_cards(bytes(holding), boards[indices])
        is_live = np.all([(rows == card).sum(axis=1) <= copy_count for card in holding], axis=0)
        live_strengths = evaluate_rows(evaluator, rows[is_live], 2)
        strengths[is_live] = np.maximum(strengths[is_live], live_strengths)
    return strengths[inverse]


def compute_nut_strengths(boards: Array, game: GameLike) -> Array:
    """Return the strength of the nuts on each sorted board, in a game where two hole cards play.

    The nuts are the best hand by ranks alone, or the best within a suit that the board has three
    or more of. Either reduction leaves few distinct boards to evaluate.
    """
    evaluator = get_evaluator(game, None, None, 0)
    ranks = get_rank(boards)
    suits = get_suit(boards)
    suitless_holdings = SUITLESS + list_rank_multisets(2)
    strengths = _compute_max_strengths(evaluator, SUITLESS + ranks, suitless_holdings, 4)
    club_holdings = make_card(list_combinations(13, 2), 0)
    for suit, suited_count in product(range(4), range(3, boards.shape[1] + 1)):
        is_match = (suits == suit).sum(axis=1) == suited_count
        suited_ranks = ranks[is_match][suits[is_match] == suit].reshape(-1, suited_count)
        flushes = _compute_max_strengths(evaluator, make_card(suited_ranks, 0), club_holdings, 1)
        strengths[is_match] = np.maximum(strengths[is_match], flushes)
    return strengths
