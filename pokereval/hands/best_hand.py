"""The best hand in some cards: which cards play, and what the hand is called."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, total_ordering
from itertools import combinations
from typing import Any

from .._native import lib
from ..cards import CARD_NAMES, CardsLike, get_rank, get_rank_mask, get_suit, has_bit, make_card
from ..errors import PokerError
from ..games import GameLike, WildLike
from ..games.board import get_face_up_cards
from ..games.rankings import Ranking
from .evaluator import HandEvaluator, get_evaluator
from .holding import read_holding

type Cards = tuple[int, ...]

_SPADES = 3


@total_ordering
class BestHand:
    """A hand that compares with others of its ranking; the greater wins. `str` gives its name."""

    def __init__(self, evaluator: HandEvaluator, hole_cards: bytes, board: bytes) -> None:
        self.strength = evaluator.evaluate_hand(hole_cards, board)
        """The result of `evaluate`. It is 0 for a hand with cards missing."""
        self._score = self.strength
        if not self.strength and not evaluator.min_strength:
            # `_score` is on the scale of `_evaluator`, which can order hands with cards missing.
            evaluator = evaluator.with_short_hands
            self._score = evaluator.evaluate_hand(hole_cards, board)
        self._evaluator = evaluator
        self._hole_cards = hole_cards
        self._board = board

    @property
    def ranking(self) -> str:
        return self._evaluator.ranking.name

    @property
    def category(self) -> str:
        return self._evaluator.ranking.get_category(self._score)

    @cached_property
    def _sort_key(self) -> tuple[str, int]:
        return self.ranking, self._evaluator.ranking.get_order_key(self._score)

    @cached_property
    def _cards_and_substitutes(self) -> list[tuple[int, int]]:
        """Each card that plays, the most significant first, with the card that it plays as."""
        if not self._score:
            return []
        evaluator = self._evaluator
        category, ranks = evaluator.ranking.decode_strength(self._score)
        cards = next(_generate_playing_cards(evaluator, self._score, self._hole_cards, self._board))
        pairs = zip(cards, _choose_substitutes(cards, evaluator.wild_mask, category, ranks))
        return sorted(pairs, key=lambda pair: (ranks.index(get_rank(pair[1])), -pair[1]))

    @property
    def cards(self) -> tuple[str, ...]:
        """The cards that play, the most significant first."""
        return tuple([CARD_NAMES[card] for card, _ in self._cards_and_substitutes])

    @property
    def plays_as(self) -> tuple[str, ...]:
        """The `cards`, with each wild card replaced by the card that it plays as."""
        return tuple([CARD_NAMES[substitute] for _, substitute in self._cards_and_substitutes])

    @property
    def classes(self) -> tuple[str, ...]:
        """The made class and then the draws, in a game where `classify` applies."""
        from .hit_classes import list_hand_classes  # It imports NumPy, which slows start-up.

        if not (self._score and self._board):
            return ()
        return list_hand_classes(self._evaluator, self._hole_cards, get_face_up_cards(self._board))

    @property
    def hits(self) -> str:
        """The `classes` in words, such as "top pair, flush draw"."""
        from .hit_classes import describe_classes

        return describe_classes(classes) if (classes := self.classes) else ""

    def as_dict(self) -> dict[str, Any]:
        """Return the hand as data that can be written as JSON."""
        names = ("ranking", "category", "cards", "plays_as", "strength")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"BestHand({arguments})"

    def __str__(self) -> str:
        description = self._evaluator.ranking.describe_strength(self._score)
        if not self._evaluator.wild_mask:  # This saves finding the cards that play.
            return description
        substitutions = ", ".join(
            f"{card} as {substitute}"
            for card, substitute in zip(self.cards, self.plays_as)
            if card != substitute
        )
        return f"{description} ({substitutions})" if substitutions else description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BestHand) and self._sort_key == other._sort_key

    def __hash__(self) -> int:
        return hash(self._sort_key)

    def __lt__(self, other: BestHand) -> bool:
        if not isinstance(other, BestHand):
            return NotImplemented
        if self.ranking != other.ranking:
            raise PokerError(
                f"a hand ranked as {self.ranking} does not compare with one ranked as "
                f"{other.ranking}"
            )
        return self._sort_key < other._sort_key


def _generate_candidates(
    evaluator: HandEvaluator, hole_cards: bytes, board: bytes, ranks: tuple[int, ...]
) -> Iterator[Cards]:
    """Yield each legal choice of cards that are wild or have `ranks`, preferring board cards."""
    size = len(ranks)
    usable_mask = evaluator.wild_mask
    for rank in ranks:
        usable_mask |= get_rank_mask(rank)
    # The bit tests are inline, to save a call of `has_bit` for each card.
    usable_hole_cards = [card for card in hole_cards if usable_mask >> card & 1]
    for played_count, positions in evaluator.uses:
        group = [board[position] for position in positions if usable_mask >> board[position] & 1]
        if played_count is None:
            yield from combinations(group + usable_hole_cards, size)
        elif size < evaluator.ranking.size:  # A short hand may play fewer hole cards.
            for cards in combinations(group + usable_hole_cards, size):
                if len(set(cards).intersection(hole_cards)) <= played_count:
                    yield cards
        else:
            for from_hand in combinations(usable_hole_cards, played_count):
                for from_board in combinations(group, size - played_count):
                    yield from_hand + from_board


def _generate_playing_cards(
    evaluator: HandEvaluator, strength: int, hole_cards: bytes, board: bytes
) -> Iterator[Cards]:
    """Yield each legal choice of cards that has `strength`."""
    table = evaluator.ranking.table
    wild_mask, bug_mask, _ = evaluator.wilds
    _, ranks = evaluator.ranking.decode_strength(strength)
    for cards in _generate_candidates(evaluator, hole_cards, board, ranks):
        actual = lib.pe_evaluate_any_mix(table, bytes(cards), len(cards), wild_mask, bug_mask)
        if actual == strength:
            yield cards


def _choose_substitutes(
    cards: Cards, wild_mask: int, category: str, ranks: tuple[int, ...]
) -> Cards:
    """Return the card that each of `cards` plays as, in a hand of `category` and `ranks`."""
    if not wild_mask:
        return cards
    substitutes = {card: card for card in cards if not has_bit(wild_mask, card)}
    missing_ranks = Counter(ranks) - Counter(map(get_rank, substitutes))
    # Jokers have the greatest card numbers, so a bug takes the highest missing rank.
    wild_cards = sorted(set(cards).difference(substitutes), reverse=True)
    for card, rank in zip(wild_cards, sorted(missing_ranks.elements(), reverse=True)):
        suits = list(map(get_suit, substitutes.values()))
        if "flush" in category:
            suit = suits[0] if suits else _SPADES
        else:
            # Prefer a card that is not in the hand, then its rarest suit, then the highest suit.
            suit = min(
                range(_SPADES, -1, -1),
                key=lambda suit: (make_card(rank, suit) in substitutes.values(), suits.count(suit)),
            )
        substitutes[card] = make_card(rank, suit)
    return tuple(substitutes[card] for card in cards)


def compute_odd_chip_key(
    evaluator: HandEvaluator, hole_cards: bytes, board: bytes
) -> list[tuple[int, int]]:
    """Return the sort key of a tied stud hand: the cards that play, by rank and then by suit."""
    evaluator = evaluator.with_short_hands
    count_pips = evaluator.ranking.count_pips
    strength = evaluator.evaluate_hand(hole_cards, board)
    return max(
        sorted(((count_pips(get_rank(card)), get_suit(card)) for card in cards), reverse=True)
        for cards in _generate_playing_cards(evaluator, strength, hole_cards, board)
    )


def make_unqualified_hand(ranking: Ranking) -> BestHand:
    return BestHand(get_evaluator(None, ranking.name, None, 0), b"", b"")


def best_hand(
    cards: CardsLike,
    board: CardsLike = None,
    *,
    game: GameLike | None = None,
    ranking: str | None = None,
    wild: WildLike = None,
) -> BestHand:
    """Return the best hand, with its name and the cards that play. Cards may be missing.

    The arguments are those of `evaluate`.

    >>> hand = pe.best_hand("6c6d", board="6h4s4dKc2h")
    >>> str(hand), hand.cards
    ('sixes full of fours', ('6h', '6d', '6c', '4s', '4d'))
    >>> pe.best_hand("KhQh", board="Ks9h4h").hits
    'top pair, flush draw'
    """
    # Unpacking the tuple here is faster than a call with *.
    evaluator, hole_cards, board = read_holding(cards, board, game, ranking, wild, True)
    return BestHand(evaluator, hole_cards, board)
