"""The next cards that improve a hand, or that change which hand is ahead."""

__lazy_modules__ = ["pokereval.odds.nuts", "pokereval.plots"]

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..cards import CARD_NAMES, CardsLike, list_card_names, make_mask, validate_cards
from ..containers import read_list
from ..deals.seats import parse_known_seat
from ..display import Table, Tabular
from ..errors import PokerError, format_count, normalize_name
from ..games import Game, GameLike, WildLike, get_game
from ..games.hand_names import find_min_strength, get_category_spans
from ..hands.evaluator import get_evaluator
from ..hands.hit_classes import describe_draws
from ..hands.holding import parse_hole_cards
from ..plots import plot_card_groups
from ..ranges import Range
from .chance import Chance, hit_chance
from .draws import BACKDOOR_STRAIGHT_DRAW, DrawEvaluator
from .hand_state import HandState, read_hand_state
from .nuts import find_nut_cards, is_nuts, supports_nut_cards

_TIE_LABEL = "(a tie)"
_NUTS_LABEL = "(the nuts)"
_NUTS_NAMES = ("nuts", "thenuts")


@dataclass(frozen=True, repr=False, eq=False)
class Outs(Tabular):
    """The result of `outs`. Its `len` is the number of outs."""

    hand: str
    """A description of the hand as it stands."""
    groups: dict[str, tuple[str, ...]]
    """The outs by the category that they make, best first. For a hand ahead, those that beat it."""
    chances: dict[str, Chance]
    """By street, the chance that one of those cards has come. For a hand ahead, that none has."""
    ties: tuple[str, ...]
    """The cards after which the hand ties with the best opponent."""
    ahead: bool | None
    """Whether the hand already beats every opponent, or None if there are no opponents."""
    _evaluator: DrawEvaluator
    _opponents: list[bytes]
    _has_minimum: bool
    """Whether the caller gave `at_least`."""

    @cached_property
    def draws(self) -> tuple[str, ...]:
        """The names of the hand's flush draws and straight draws."""
        return self._evaluator.list_draws()

    @property
    def classes(self) -> tuple[str, ...]:
        """The hand's made class and then its draw classes, where `classify` applies."""
        return self._evaluator.classes

    @property
    def cards(self) -> tuple[str, ...]:
        return sum(self.groups.values(), ())

    @cached_property
    def nut_cards(self) -> tuple[str, ...]:
        """The outs after which no holding is better. For a hand ahead, they are an opponent's."""
        names = list_card_names(_find_nut_outs(self._evaluator, self._opponents, self.ahead))
        return tuple(name for name in names if not self._is_filtered or name in self.cards)

    @property
    def _is_filtered(self) -> bool:
        """Whether `against` or `at_least` decides which cards are outs."""
        return bool(self._opponents) or self._has_minimum

    @property
    def _has_redraws(self) -> bool:
        """Whether the result shows the redraws of a made hand in place of outs."""
        return self._evaluator.is_made and not self._is_filtered

    @property
    def redraws(self) -> tuple[str, ...]:
        """For a straight or better, its outs and the cards that make a higher one of its kind."""
        return self.cards + list_card_names(self._evaluator.upgrades) if self._has_redraws else ()

    @property
    def _is_omaha(self) -> bool:
        """Whether a fixed number of hole cards play, so that few outs are to the nuts."""
        state = self._evaluator.state
        return all(use.hole_count for use in state.evaluator.uses) and supports_nut_cards(state)

    @property
    def _shows_nuts(self) -> bool:
        if self.ahead or not self._is_omaha:
            return False
        return not self._has_minimum or len(self.nut_cards) < len(self)

    def __len__(self) -> int:
        return len(self.cards)

    def __eq__(self, other: object) -> bool:
        return self.as_dict() == other.as_dict() if isinstance(other, Outs) else NotImplemented

    def as_dict(self) -> dict[str, Any]:
        names = ("hand", "groups", "chances", "draws", "ties", "ahead", "classes", "redraws")
        data = {name: getattr(self, name) for name in names}
        if self._is_omaha:
            data["nut_cards"] = self.nut_cards
        chances = {street: chance.as_dict() for street, chance in self.chances.items()}
        return data | {"count": len(self), "chances": chances}

    def to_columns(self) -> dict[str, Any]:
        groups = self.groups | {_TIE_LABEL: self.ties}
        names = [name for name, cards in groups.items() for _ in cards]
        return {"card": [*self.cards, *self.ties], "loses to" if self.ahead else "makes": names}

    def _describe_hand(self) -> str:
        """Return `hand`, followed by whatever its classes and its draws add to it."""
        if not self.classes:
            return ", ".join([self.hand, *self.draws])
        names = describe_draws([name for name in self.classes if name != "nothing"])
        if BACKDOOR_STRAIGHT_DRAW in self.draws:
            names.append(BACKDOOR_STRAIGHT_DRAW)
        return ", ".join([self.hand, *(name for name in names if name not in self.hand)])

    def _list_displayed_groups(self) -> dict[str, tuple[str, ...]]:
        """Return the groups that are not empty: the outs, any other redraws, and the ties."""
        evaluator = self._evaluator
        upgrade_label = f"higher {evaluator.ranking.get_category(evaluator.strength)}"
        groups = self.groups | {upgrade_label: self.redraws[len(self) :], _TIE_LABEL: self.ties}
        return {name: cards for name, cards in groups.items() if cards}

    def _format_note(self) -> str:
        state = self._evaluator.state
        lines = [self._describe_hand() + (", ahead now" if self.ahead else "")]
        if self._shows_nuts and self._has_redraws and is_nuts(state):
            lines[0] += ", the nuts now"
        if self._has_redraws:
            lines += _format_chances(state, len(self.redraws), "redraw")
        else:
            outcome = "cards beat it, all dodged" if self.ahead else "outs,"
            for street, chance in self.chances.items():
                lines.append(f"{len(self)} {outcome} by {street}: {chance}")
        if self._shows_nuts and (self.cards or self.redraws or self.nut_cards):
            noun = "redraw" if self._has_redraws else "out"
            lines += _format_chances(state, len(self.nut_cards), noun, " to the nuts")
        has_other_low = state.game.has_eight_low and not self._evaluator.ranking.is_low
        if has_other_low and self._is_omaha and not self._is_filtered:
            lines.append(_describe_low_outs(state))
        return "\n".join(lines)

    def to_table(self) -> Table:
        groups = self._list_displayed_groups()
        if self._shows_nuts and self.nut_cards:
            groups[_NUTS_LABEL] = self.nut_cards
        rows = [[name, " ".join(cards), str(len(cards))] for name, cards in groups.items()]
        headers = ["makes", "cards", "redraws" if self._has_redraws else "outs"]
        if self.ahead:
            headers = ["loses to", "cards", "number"]
        return Table(headers, rows, self._format_note(), 2)

    def plot(self) -> Any:
        """Return a matplotlib Figure of the deck, with each out coloured by what it makes."""
        nut_cards = self.nut_cards if self._shows_nuts else ()
        unseen_cards = list_card_names(self._evaluator.next_cards)
        title = f"{self._evaluator.state.format_cards()}: {self._format_note()}"
        return plot_card_groups(self._list_displayed_groups(), nut_cards, unseen_cards, title)


def _format_chances(state: HandState, card_count: int, noun: str, suffix: str = "") -> list[str]:
    """Return a line for each street, with the chance that one of `card_count` cards has come."""
    if not card_count:
        return [f"no {noun}s{suffix}"]
    return [
        f"{format_count(card_count, noun)}{suffix}, by {street}: {chance}"
        for street, chance in _compute_chances(state, card_count, []).items()
    ]


def _describe_low_outs(state: HandState) -> str:
    """Return a line about the low of a hi-lo hand, whose `state` is for the high."""
    state = replace(state, evaluator=get_evaluator(state.game, "eight-or-better", None, 0))
    evaluator = DrawEvaluator(state)
    if evaluator.strength:
        description = evaluator.ranking.describe_strength(evaluator.strength)
        return f"for the low: {description}" + (", the nuts now" if is_nuts(state) else "")
    nut_count = len(evaluator.select_nut_outs(state.unseen_mask))
    return (
        f"for the low: {format_count(len(evaluator.improvements), 'out')}, {nut_count} to the nuts"
    )


def _find_nut_outs(
    evaluator: DrawEvaluator, opponents: list[bytes], is_ahead: bool | None
) -> bytes:
    """Return the outs to the nuts, the highest first. They are an opponent's if `is_ahead`."""
    state = evaluator.state
    opponent_mask = state.unseen_mask | make_mask(b"".join(opponents))
    if not is_ahead:
        return evaluator.select_nut_outs(opponent_mask)
    opponent_mask |= make_mask(state.hole_cards)
    cards = b"".join(find_nut_cards(state, hand, opponent_mask) for hand in opponents)
    return bytes(sorted(set(cards), reverse=True))


def _read_known_hand(game: Game, entry: Any, label: str) -> bytes:
    parse_known_seat(game, entry, label)
    return parse_hole_cards(game, entry, label)


def _validate_hand_size(state: HandState, hand: bytes, allows_incomplete: bool, label: str) -> None:
    # On a layout, it may take several streets before a hand has five cards to play.
    if state.draws_to_board and state.game.is_layout and state.board_cards:
        allows_incomplete = True
    state.evaluator.validate_card_counts(len(hand), state.board, allows_incomplete, label)


def _read_opponents(state: HandState, against: Any) -> list[bytes]:
    """Return the cards of each opponent in `against`, which is one hand or a list of them."""
    game = state.game
    if isinstance(against, str | Range):
        against = [against]
    groups = [
        ("the hand", state.hole_cards),
        ("the board", state.board),
        ("the dead cards", state.dead),
    ]
    for number, entry in enumerate(read_list(against, "against", game.max_seats - 1), 1):
        label = f"opponent {number}"
        hand = _read_known_hand(game, entry, label)
        # A low with cards missing would lose to any complete hand, however good its draw.
        _validate_hand_size(state, hand, not state.evaluator.ranking.is_low, label)
        groups.append((label, hand))
    return validate_cards(groups, game.deck_mask)[3:]


def _validate_next_card(state: HandState) -> None:
    """Raise `PokerError` unless a next card can be dealt, and can complete a hand."""
    _validate_hand_size(state, state.hole_cards, not state.draws_to_board, "the hand")
    if not state.pending_count:
        raise PokerError("no card is to come, so there are no outs")
    if state.pending_count > state.unseen_mask.bit_count():
        raise PokerError("the deck runs out")
    ranking = state.evaluator.ranking
    draws_to_low = ranking.is_low and not (ranking.is_badugi or state.draws_to_board)
    if draws_to_low and len(state.hole_cards + state.board_cards) + 1 < ranking.size:
        raise PokerError("no single card makes this hand a low, so it has no outs; use hand_odds")


def _find_lead_changes(
    evaluator: DrawEvaluator, opponents: list[bytes], is_ahead: bool
) -> tuple[dict[int, int], bytes]:
    """Return the new leader's strength by each card that changes the lead, and the tying cards."""
    state = evaluator.state
    # A board card goes to everybody. Any other goes to each trailing hand that is incomplete.
    is_shared = state.draws_to_board
    hero_strengths = evaluator.evaluate_next_cards(state.hole_cards, is_shared or not is_ahead)
    strengths_by_opponent = [
        evaluator.evaluate_next_cards(hand, is_shared or (is_ahead and len(hand) < state.game.hand))
        for hand in opponents
    ]
    # With one opponent, skipping `max` saves a tenth of the call.
    best_strengths = strengths_by_opponent[0]
    if len(opponents) > 1:
        best_strengths = list(map(max, *strengths_by_opponent))
    strengths = {}
    ties = b""
    for card, trailing_strength, leading_strength in zip(
        evaluator.next_cards, hero_strengths, best_strengths
    ):
        if is_ahead:
            trailing_strength, leading_strength = leading_strength, trailing_strength
        if trailing_strength > leading_strength:
            strengths[card] = trailing_strength
        elif trailing_strength == leading_strength > 0:
            ties += bytes([card])
    return strengths, ties


def _compute_chances(
    state: HandState, out_count: int, trailing_hands: list[bytes]
) -> dict[str, Chance]:
    """Return, by street, the chance that one of `out_count` outs has been dealt.

    If there are `trailing_hands`, the outs are theirs, and it is the chance that none has.
    """
    unseen_count = state.unseen_mask.bit_count()
    # On a layout, later positions may belong to other uses, where these cards are not outs.
    street_count = 1 if state.draws_to_board and state.game.is_layout else state.pending_count
    chances = {}
    for street_offset in range(1, street_count + 1):
        card_count = street_offset
        if trailing_hands and not state.draws_to_board:
            card_count = sum(
                min(street_offset, state.game.hand - len(hand)) for hand in trailing_hands
            )
        chance = hit_chance(out_count, min(card_count, unseen_count), unseen_count)
        if trailing_hands:
            chance = Chance(chance.total - chance.count, chance.total)
        chances[state.format_street(state.current_street + street_offset)] = chance
    return chances


def outs(
    cards: CardsLike,
    board: CardsLike = "",
    dead: CardsLike = "",
    game: GameLike = "holdem",
    *,
    against: Iterable[CardsLike] | None = None,
    at_least: str | None = None,
    ranking: str | None = None,
    wild: WildLike = None,
) -> Outs:
    """Return the next cards that make a better category, or that put the hand ahead of `against`.

    `at_least` is a category, a hand such as "pair of jacks", or "nuts", and omits the cards that
    make less. In stud and draw, opponents are evaluated as they stand. For a hand that is ahead
    already, the cards are those that beat it, and the chances are that none of them is dealt.

    >>> len(pe.outs("JsTs", "8s9sAh", against=["AdKc"]))
    15
    """
    game = get_game(game, wild)
    state = read_hand_state(game, _read_known_hand(game, cards, "the hand"), board, dead, ranking)
    opponents = [] if against is None else _read_opponents(state, against)
    state = replace(state, dead=state.dead + b"".join(opponents))
    _validate_next_card(state)
    evaluator = DrawEvaluator(state)
    is_ahead = None
    ties = b""
    if opponents:
        is_ahead = evaluator.strength > max(map(evaluator.evaluate, opponents))
        strengths, ties = _find_lead_changes(evaluator, opponents, is_ahead)
    else:
        strengths = evaluator.improvements
    if isinstance(at_least, str) and normalize_name(at_least) in _NUTS_NAMES:
        if not opponents:
            strengths = evaluator.next_strengths
        nut_outs = _find_nut_outs(evaluator, opponents, is_ahead)
        strengths = {card: strengths[card] for card in nut_outs if card in strengths}
    elif at_least is not None:
        min_strength = find_min_strength(evaluator.ranking, at_least, "category")
        if not opponents:
            strengths = evaluator.select_outs(min_strength)
        strengths = {card: value for card, value in strengths.items() if value >= min_strength}
    groups: dict[str, tuple[str, ...]] = dict.fromkeys(
        get_category_spans(state.evaluator.ranking), ()
    )
    for card, strength in strengths.items():
        groups[evaluator.ranking.get_category(strength)] += (CARD_NAMES[card],)
    description = evaluator.ranking.describe_strength(evaluator.strength)
    scope = state.evaluator.scope
    return Outs(
        f"{scope}: {description}" if scope else description,
        {category: names for category, names in groups.items() if names},
        _compute_chances(state, len(strengths), opponents if is_ahead else []),
        list_card_names(ties),
        is_ahead,
        evaluator,
        opponents,
        at_least is not None,
    )
