"""What a hand becomes with each possible next card, and which draws that gives it."""

__lazy_modules__ = ["pokereval.odds.nuts"]

from functools import cached_property
from itertools import combinations

import numpy as np

from ..cards import FULL_DECK, SUITLESS, get_rank, get_suit, has_bit, make_mask, unpack_cards
from ..games.rankings import CATEGORIES, FLUSH_CATEGORIES
from ..hands.hit_classes import decode_classes, describe_draws, list_hand_classes, list_straights
from ..hands.row_evaluator import evaluate_rows
from ..kernels.hand_classifier import classify_straight_draw
from .hand_state import HandState
from .nuts import find_nut_cards, is_nuts

_NEXT_CARD = bytes([200])
"""A placeholder, which is no card's number, for each card that may come next."""
BACKDOOR_STRAIGHT_DRAW = "backdoor straight draw"
_MADE_CATEGORIES = CATEGORIES[CATEGORIES.index("straight") :]
_UNLISTED_DRAWS = ("nut-flush-draw", "overcards")


class DrawEvaluator:
    """Evaluates a hand with further cards, by a ranking that also orders incomplete hands.

    A strength of 0 means that the hand does not qualify.
    """

    def __init__(self, state: HandState) -> None:
        self.state = state
        self._evaluator = state.evaluator.with_short_hands
        self.ranking = self._evaluator.ranking
        self.next_cards = unpack_cards(state.unseen_mask)[::-1]
        self._min_order_key = state.evaluator.ranking.get_order_key(state.evaluator.min_strength)
        self.strength = self.evaluate(state.hole_cards)

    def _deal(self, hand: bytes, cards: bytes) -> tuple[bytes, bytes]:
        """Return `hand` and the board, with `cards` added to whichever the game deals to next."""
        if self.state.draws_to_board:
            return hand, self.state.deal_to_board(cards)
        return hand + cards, self.state.board

    def _apply_qualifier(self, strength: int) -> int:
        """Return `strength`, or 0 if it misses the qualifier or is a low with cards missing."""
        ranking = self.ranking
        is_incomplete_low = (
            ranking.is_low
            and not ranking.is_badugi
            and len(ranking.decode_strength(strength)[1]) != ranking.size
        )
        if is_incomplete_low or ranking.get_order_key(strength) < self._min_order_key:
            return 0
        return strength

    def evaluate(self, hand: bytes, cards: bytes = b"") -> int:
        """Return the strength of `hand` after `cards` are dealt."""
        return self._apply_qualifier(self._evaluator.evaluate_hand(*self._deal(hand, cards)))

    def evaluate_next_cards(self, hand: bytes, is_drawing: bool = True) -> list[int]:
        """Return the strength of `hand` after each of `next_cards`, or as it is if not drawing."""
        hand, board = self._deal(hand, _NEXT_CARD if is_drawing else b"")
        row = hand + board
        cards = bytearray(row * len(self.next_cards))
        if is_drawing:
            cards[row.index(_NEXT_CARD) :: len(row)] = self.next_cards
        rows = np.frombuffer(cards, np.uint8).reshape(-1, len(row))
        strengths: list[int] = evaluate_rows(self._evaluator, rows, len(hand)).tolist()
        if self._min_order_key or self.ranking.is_low:
            return list(map(self._apply_qualifier, strengths))
        return strengths

    def _is_shared_by_board(self, cards: bytes, strength: int) -> bool:
        """Return whether `cards` give `strength` through the board alone, and so to everybody."""
        state = self.state
        if not state.draws_to_board:
            return False
        category = self.ranking.get_category(strength)
        can_play_board = state.evaluator.uses[0].hole_count is None
        board_strength = self.evaluate(b"", cards) if can_play_board else 0
        is_board_category = category == self.ranking.get_category(board_strength)
        if category in ("pair", "two pair", "three of a kind") and not self.ranking.is_low:
            if has_bit(state.evaluator.wild_mask, cards[0]):
                return category == "pair" or is_board_category
            return set(map(get_rank, cards)).isdisjoint(map(get_rank, state.hole_cards))
        return board_strength == strength or (is_board_category and category == "four of a kind")

    def _classify_improvement(self, cards: bytes, strength: int) -> str | None:
        """Return the category of `strength` if `cards` improve this hand to it, or else None.

        An improvement that the board gives to every hand does not count.
        """
        ranking = self.ranking
        category = ranking.get_category(strength)
        if strength <= self.strength or category == ranking.get_category(self.strength):
            return None
        needs_low = ranking.is_low and not (self.strength or ranking.is_badugi)
        if needs_low and not category.endswith(" low"):
            return None  # A pair or a straight is a miss.
        return None if self._is_shared_by_board(cards, strength) else category

    def _evaluate_improvement(self, cards: bytes) -> str | None:
        """Return the better category, if any, that the hand has after `cards` are dealt."""
        return self._classify_improvement(cards, self.evaluate(self.state.hole_cards, cards))

    @cached_property
    def next_strengths(self) -> dict[int, int]:
        """The hand's strength after each of `next_cards`."""
        return dict(zip(self.next_cards, self.evaluate_next_cards(self.state.hole_cards)))

    @cached_property
    def improvements(self) -> dict[int, int]:
        """Those of `next_strengths` that are in a better category."""
        return {
            card: strength
            for card, strength in self.next_strengths.items()
            if self._classify_improvement(bytes([card]), strength)
        }

    def select_outs(self, min_strength: int) -> dict[int, int]:
        """Return the `improvements` from `min_strength` up, and any other card that reaches it."""
        category = self.ranking.get_category(self.strength)
        return {
            card: strength
            for card, strength in self.next_strengths.items()
            if strength >= min_strength
            and (
                card in self.improvements
                or (
                    self.strength < min_strength
                    and self.ranking.get_category(strength) == category
                    and not self._is_shared_by_board(bytes([card]), strength)
                )
            )
        }

    @property
    def is_made(self) -> bool:
        """Whether the hand is a high hand that needs all its cards, such as a straight."""
        return (
            not self.ranking.is_low and self.ranking.get_category(self.strength) in _MADE_CATEGORIES
        )

    @cached_property
    def upgrades(self) -> bytes:
        """The next cards that give a straight a higher top, or a full house higher trips."""
        if not self.is_made:
            return b""
        category, ranks = self.ranking.decode_strength(self.strength)
        hole_ranks = set(map(get_rank, self.state.hole_cards))
        cards = []
        for card, strength in self.next_strengths.items():
            new_category, new_ranks = self.ranking.decode_strength(strength)
            is_higher = new_category == category and new_ranks[0] > ranks[0]
            # A higher card on the board improves every flush, and trips on it every full house.
            uses_hand = "straight" in category or (
                category != "flush" and new_ranks[0] in hole_ranks
            )
            if is_higher and uses_hand and not self._is_shared_by_board(bytes([card]), strength):
                cards.append(card)
        return bytes(cards)

    def select_nut_outs(self, opponent_mask: int) -> bytes:
        """Return the next cards after which the hand is the nuts, if they improve or promote it."""
        state = self.state
        nut_cards = find_nut_cards(state, state.hole_cards, opponent_mask)
        is_nuts_now = is_nuts(state, opponent_mask)
        return bytes(
            card
            for card in nut_cards
            if card in self.improvements
            or card in self.upgrades
            or not (
                is_nuts_now or self._is_shared_by_board(bytes([card]), self.next_strengths[card])
            )
        )

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The made class and the draw classes, in the games that the hand classifier supports."""
        state = self.state
        return list_hand_classes(state.evaluator, state.hole_cards, state.board_cards)

    @cached_property
    def _natural_cards(self) -> bytes:
        """The unseen cards that are neither wild nor jokers."""
        state = self.state
        return unpack_cards(state.unseen_mask & ~state.evaluator.wilds.wild_mask & FULL_DECK)

    def _has_flush_out(self) -> bool:
        return any(
            self.ranking.get_category(strength) in FLUSH_CATEGORIES
            for card, strength in self.improvements.items()
            if card in self._natural_cards
        )

    def _is_straight_out(self, *ranks: int) -> bool:
        return self._evaluate_improvement(bytes(SUITLESS + rank for rank in ranks)) == "straight"

    def _classify_flush_draw(self, allows_backdoor: bool) -> list[str]:
        """Return the flush draw class, if any, of a hand that is not a flush."""
        if self._has_flush_out():
            return ["flush-draw"]
        if allows_backdoor:
            for suit in range(4):
                suited_cards = bytes(card for card in self._natural_cards if get_suit(card) == suit)
                if self._evaluate_improvement(suited_cards[-2:]) in FLUSH_CATEGORIES:
                    return ["backdoor-flush-draw"]
        return []

    def _classify_straight_draw(self, unseen_ranks: set[int]) -> list[str]:
        """Return the classifier's draw classes for the `unseen_ranks` that make a straight."""
        state = self.state
        seen_cards = state.hole_cards + state.board_cards
        draw_mask = classify_straight_draw(
            list_straights(state.game),
            state.evaluator.uses[0].hole_count is not None,
            make_mask(filter(self._is_straight_out, unseen_ranks)),
            make_mask(set(map(get_rank, seen_cards))),
            make_mask(seen_cards),
        )
        return decode_classes(draw_mask)

    def list_draws(self) -> tuple[str, ...]:
        """Return the display names of the flush draws and then of the straight draws."""
        if self.ranking.is_low or self.ranking.size != 5:
            return ()
        unseen_ranks = set(map(get_rank, self._natural_cards))
        is_flush = self.ranking.get_category(self.strength) == "flush"
        allows_backdoor = self.state.pending_count >= 2 and not self.state.game.draws
        if self.classes:
            draws = [name for name in self.classes[1:] if name not in _UNLISTED_DRAWS]
        else:
            # The classifier cannot evaluate wild cards or stud hands, so this tries each card.
            draws = [] if is_flush else self._classify_flush_draw(allows_backdoor)
            draws += self._classify_straight_draw(unseen_ranks)
        names = describe_draws(draws)
        # These two draws have no class.
        if is_flush and self._has_flush_out():
            names.insert(0, "straight flush draw")
        has_straight_draw = any("flush" not in name for name in draws)
        if allows_backdoor and not has_straight_draw:
            rank_pairs = combinations(unseen_ranks, 2)
            if any(self._is_straight_out(*ranks) for ranks in rank_pairs):
                names.append(BACKDOOR_STRAIGHT_DRAW)
        return tuple(names)
