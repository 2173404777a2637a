"""The rules of one game: its fields, their validation, and what follows from them."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from itertools import chain
from typing import Any

from .._native import lib
from ..cards import FULL_DECK, SHORT_DECK, get_rank_mask, parse_rank
from ..containers import read_list
from ..errors import PokerError, format_count, format_value, prefix_errors, validate_int
from ..pickling import reduce_dataclass
from .fields import convert_to_record, normalize_keys, validate_field_types
from .parts import Part, PartKind
from .uses import Positions, Use, format_extended_uses, parse_positions, parse_uses
from .wilds import Follow, Wilds, format_wilds, parse_wilds

MAX_SEATS = 26
MAX_HAND = lib.PE_MAX_HAND
MAX_PARTS = 6
MAX_RUNS = 12
MAX_TABLE_HAND = 5
"""The largest hand for which every draw can be tabulated."""
MAX_BONUS_CARDS = 8
"""The maximum number of extra cards: two for each of the four cards of the bonus rank."""


class InapplicableOptionError(PokerError):
    """The field `option_name` is set, but the game's other fields leave it without effect."""

    option_name: str


def _reject_violations(violations: Mapping[str, object], prefix: str = "") -> None:
    """Raise `PokerError` with the first message in `violations` whose condition is true."""
    for message, is_violated in violations.items():
        if is_violated:
            raise PokerError(prefix + message)


@dataclasses.dataclass(frozen=True, repr=False)
class Game:
    """Everything that decides a showdown. Betting never does, and is left out.

    >>> pe.Game("three from the hand", hand=4, board=5, use="3")
    <Game three from the hand: 4 cards, board of 5, use 3; high>
    """

    name: str = "house game"
    hand: int = 5
    """The number of cards in a hand at showdown."""
    board: int = 0
    """The number of board positions. Other fields number them from 1."""
    use: str = "any"
    """How hand and board combine: "any", "2", "hand", or clauses such as "2: 1-2-5, 3..5"."""
    pot: Sequence[Part | str | Mapping[str, Any]] = ("high",)
    """The equal parts of the pot."""
    wild: str = ""
    """The wild cards, or a rule that names them."""
    deck: int = 52
    """The number of cards before any jokers, which is 52 or 36."""
    down: int | None = None
    """In stud, the number of a hand's cards that are face down."""
    dealt: int | None = None
    """The number of cards in a hand before its discards."""
    common_card: bool = False
    """Whether one shared card is every player's last, if the deck runs short."""
    draws: int = 0
    """The number of rounds in which a player may replace cards."""
    max_draw: int | None = None
    """The maximum number of cards that one draw may replace."""
    assume: str = ""
    """What a caller must pass as `assume` about a decision still to come, such as "all pat"."""
    follow: Follow | None = None
    """The rule by which an up-card makes a rank wild, as in Follow the Queen."""
    bonus: str = ""
    """A rank that, as an up-card, earns another up-card and a down card."""
    kill: str = ""
    """The board positions of the killing cards, whose ranks are removed from every hand."""
    kill_board: bool = False
    """Whether those ranks are removed from the board too."""
    distinct_board: bool = False
    """Whether a card that pairs the board is discarded and replaced."""
    need: int = 0
    """If it is not 0, the pot is not divided, and goes to a seat that wins this many parts."""
    entries: int = 1
    """The number of hands that each seat plays."""
    choose_group: bool = False
    """Whether each seat chooses one group of board positions in advance."""
    open_hand: bool = False
    """Whether a hand may have any number of cards."""
    streets: str = ""
    """The positions that each street turns, such as "1-5, 2-6, 3-4"."""
    choose_at: str = ""
    """How many board cards are up at each discard, or when a hand or group is chosen: "0, 3, 4"."""

    __reduce__ = reduce_dataclass

    def __post_init__(self) -> None:
        self._normalize_fields()
        validate_field_types(self)
        self._validate_integers()
        # These properties parse text fields, so reading them validates that text.
        _ = self.uses, self.kill_positions, self.wilds, self.street_positions
        self._validate_consistency()
        for part_number, part in enumerate(self.parts, 1):
            self._validate_part(part, f"pot part {part_number}: ")
        self._reject_inapplicable_options()

    def _normalize_fields(self) -> None:
        """Convert each field that has several accepted forms to its canonical form."""
        values = vars(self)  # The dataclass is frozen, so its fields are assigned through this.
        pot = [self.pot] if isinstance(self.pot, str | Part | Mapping) else self.pot
        values["pot"] = tuple(
            convert_to_record(Part, part, f"pot part {part_number}")
            for part_number, part in enumerate(read_list(pot, "pot parts", MAX_PARTS), 1)
        )
        values["wild"] = format_wilds(self.wild)
        if self.follow is not None:
            values["follow"] = convert_to_record(Follow, self.follow, "follow")
        for name in ("use", "bonus", "choose_at"):
            if type(values[name]) is int:
                values[name] = format_value(values[name])
        if isinstance(self.streets, list | tuple):
            values["streets"] = ", ".join(
                "-".join(map(str, street)) if isinstance(street, list | tuple) else str(street)
                for street in self.streets
            )

    def _validate_integers(self) -> None:
        values = vars(self)
        hand_size = validate_int(self.hand, "hand", 1, MAX_HAND)
        values["hand"] = hand_size
        bounds = {
            "board": (0, MAX_HAND - hand_size),
            "deck": (36, 52),
            "down": (0, hand_size),
            "dealt": (hand_size, 26),
            "draws": (0, 5),
            "max_draw": (1, hand_size),
            "need": (0, len(self.pot)),
            "entries": (1, 3),
        }
        for name in bounds:
            # None is valid only where it is the default.
            if values[name] is not None or getattr(Game, name) is not None:
                values[name] = validate_int(values[name], name, *bounds[name])
        if self.dealt == hand_size:  # No card is discarded.
            values["dealt"] = None

    def _validate_consistency(self) -> None:
        if all(part.scoop for part in self.parts):
            raise PokerError("pot needs a part that is not a scoop")
        is_small_draw = self.hand <= MAX_TABLE_HAND and not (self.board or self.dealt)
        violations = {
            "deck must be 52 or 36": self.deck not in (36, 52),
            "hand: the deck cannot deal this game to two seats": self.max_seats < 2,
            'choose_at must be numbers of board cards, such as "0, 3, 4"': (
                self.choose_at
                and not re.fullmatch(r" *[0-9]{1,2}( *, *[0-9]{1,2})* *", self.choose_at)
            ),
            "draws: a draw game has no up-cards": self.draws and self.has_upcards,
            "draws: several draws need a hand of up to five cards with no board, or a low that "
            "uses the whole hand as the first part": (
                self.draws > 1 and not (is_small_draw or self.draws_to_low)
            ),
            "follow needs up-cards: set down": self.follow and not self.has_upcards,
            "common_card needs a hand of two cards or more": self.common_card and self.hand < 2,
            'bonus must be a rank, such as "4"': self.bonus and not self.bonus_mask,
            "bonus needs up-cards: set down": self.bonus and not self.has_upcards,
            "bonus: the hand is too large": (
                self.bonus and self.hand + self.board + MAX_BONUS_CARDS > MAX_HAND
            ),
            "distinct_board: too few ranks": self.distinct_board and self.board > self.deck // 4,
            "distinct_board: a joker has no rank": self.distinct_board and self.wilds.joker_mask,
            "choose_group needs several groups in use": self.choose_group and len(self.uses) < 2,
            "entries: several hands to a seat need all cards down, and no draw": (
                self.entries > 1 and (self.has_upcards or self.draws or self.open_hand)
            ),
        }
        _reject_violations(violations)

    def _validate_part(self, part: Part, error_prefix: str) -> None:
        violations = {
            "card must be a board position": (
                part.kind is PartKind.SPLIT_CARD and not 1 <= part.card <= self.board
            ),
            "emptied needs kill": part.kind is PartKind.EMPTIED and not self.kill,
            "pay_left needs one hand to a seat": part.pay_left and self.entries > 1,
            "a part's own use cannot go with choose_group": part.use and self.choose_group,
        }
        _reject_violations(violations, error_prefix)
        if not (ranking := part.hand_ranking):
            return
        if self.deck > ranking.deck_mask.bit_count():
            raise PokerError(f"{error_prefix}{ranking.name} needs deck = 36")
        for played_count, positions in self.get_uses(part):
            hole_count = self.hand if played_count is None else played_count
            requires_too_many = (played_count or 0) > min(self.hand, ranking.size)
            if requires_too_many or hole_count + len(positions) < ranking.size:
                raise PokerError(
                    f"{error_prefix}use: {hole_count} of {format_count(self.hand, 'card')} in hand "
                    f"and a group of {len(positions)} make no {ranking.size}-card hand"
                )

    def _reject_inapplicable_options(self) -> None:
        uses_board = any(use.positions for part in self.ranked_parts for use in self.get_uses(part))
        is_single_full_group = len(self.uses) == 1 and len(self.uses[0].positions) == self.board
        only_limits_hole_cards = is_single_full_group and self.uses[0].hole_count is not None
        has_choice = self.has_discards or self.choose_group or self.entries > 1
        min_board_count = min(self.choice_board_counts, default=0)
        wilds = self.wilds
        card_in_deck = f"a card that is in the {self.deck}-card deck"
        # For each option: whether it has an effect, and what it needs in order to have one.
        requirements = {
            "use": (
                self.ranked_parts or not only_limits_hole_cards,
                "a pot part that ranks poker hands",
            ),
            "wild": (
                wilds.rule or not wilds.fixed_mask or wilds.fixed_mask & self.deck_mask,
                card_in_deck,
            ),
            "follow": (self.follow and self.follow.trigger_mask & self.deck_mask, card_in_deck),
            "bonus": (self.bonus_mask & self.deck_mask, card_in_deck),
            "common_card": (
                self.down is not None or not (self.board or self.draws),
                "a stud game: set down",
            ),
            "max_draw": (self.draws, "draws of 1 or more"),
            "kill_board": (self.kill and uses_board, "kill, and hands that use the board"),
            "distinct_board": (self.board > 1, "a board of 2 or more cards"),
            "streets": (
                not self.distinct_board or self.turn_order == tuple(range(self.board)),
                "to follow the numbering of the positions, since distinct_board is set",
            ),
            "choose_at": (
                has_choice and min_board_count <= self.board,
                "a choice (dealt, draws, entries or choose_group), and a board of at least "
                + format_count(min_board_count, "card"),
            ),
        }
        for name, (has_effect, requirement) in requirements.items():
            if not has_effect and (value := getattr(self, name)) != getattr(Game, name):
                error = InapplicableOptionError(f"{name}={format_value(value)} needs {requirement}")
                error.option_name = name
                raise error

    def __hash__(self) -> int:
        # Games are cache keys in fast calls, and hashing every field would be slow.
        return hash((self.name, self.wild, self.hand, self.board))

    def __repr__(self) -> str:
        return f"<Game {self.name}: {self.summary}>"

    def replace(self, **changes: Any) -> Game:
        """Return this game with `changes`. An inherited option that has no effect is reset."""
        values = normalize_keys(Game, changes)
        if values.get("board", self.board) != self.board:
            values.setdefault("streets", "")
        while True:
            try:
                return dataclasses.replace(self, **values)
            except InapplicableOptionError as error:
                if error.option_name in values:
                    raise
                values[error.option_name] = getattr(Game, error.option_name)

    @property
    def summary(self) -> str:
        """The rules in one line."""
        hand = f"{self.hand} or more cards" if self.open_hand else format_count(self.hand, "card")
        draw_limit = f" of up to {self.max_draw}" if self.max_draw else ""
        conditions = {
            f"{self.deck}-card deck": self.deck != 52,
            f"{self.entries} hands of {hand}" if self.entries > 1 else hand: True,
            f"kept from {self.dealt}": self.dealt,
            f"{self.down} down": self.down is not None,
            format_count(self.draws, "draw") + draw_limit: self.draws,
            f"board of {self.board}{' different ranks' if self.distinct_board else ''}": self.board,
            f"use {self.use}": self.board and self.use != "any",
            f"streets {self.streets.replace(', ', ' / ')}": self.streets,
            "group chosen in advance": self.choose_group,
            f"{self.kill} kill{' on the board too' if self.kill_board else ''}": self.kill,
            f"wild: {self.wild}": self.wild,
            f"wild: {self.follow}": self.follow,
            f"an exposed {self.bonus} earns two cards": self.bonus,
        }
        notes = ", ".join(note for note, applies in conditions.items() if applies)
        pot = " + ".join(map(str, self.parts))
        return f"{notes}; {self.need} of {pot}" if self.need else f"{notes}; {pot}"

    # The pot.

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """The field `pot`, with the type that it has once it is normalized."""
        return self.pot  # type: ignore[return-value]

    @cached_property
    def ranked_parts(self) -> list[Part]:
        """The parts that a hand ranking decides."""
        return [part for part in self.parts if part.hand_ranking]

    @cached_property
    def low_part(self) -> int | None:
        """In a split pot, the index of the first low that is not a scoop."""
        if len(self.parts) > 1:
            for index, part in enumerate(self.parts):
                if part.hand_ranking and part.hand_ranking.is_low and not part.scoop:
                    return index
        return None

    @property
    def has_eight_low(self) -> bool:
        """Whether it splits the pot with a low of eight or better."""
        return self.low_part is not None and self.parts[self.low_part].ranking == "eight-or-better"

    # The deck.

    @cached_property
    def wilds(self) -> Wilds:
        with prefix_errors("wild"):
            return parse_wilds(self.wild)

    @cached_property
    def has_variable_wilds(self) -> bool:
        """Whether the deal decides which cards are wild."""
        return bool(self.wilds.rule or self.follow)

    @cached_property
    def bonus_mask(self) -> int:
        rank = parse_rank(self.bonus)
        return 0 if rank is None else get_rank_mask(rank)

    @cached_property
    def deck_mask(self) -> int:
        return (FULL_DECK if self.deck == 52 else SHORT_DECK) | self.wilds.joker_mask

    @cached_property
    def max_seats(self) -> int:
        """The number of seats that one deck can serve, without burning cards."""
        common_count = 1 if self.common_card else 0
        cards_per_seat = ((self.dealt or self.hand) - common_count) * self.entries
        available_count = self.deck_mask.bit_count() - self.board - common_count
        return min(available_count // max(cards_per_seat, 1), MAX_SEATS // self.entries)

    # The board.

    @cached_property
    def uses(self) -> tuple[Use, ...]:
        return parse_uses(self.use, self.board)

    def get_uses(self, part: Part) -> tuple[Use, ...]:
        return parse_uses(part.use, self.board) if part.use else self.uses

    @cached_property
    def _groups(self) -> list[Positions]:
        """The board positions of every use of every part."""
        return [use.positions for part in self.parts for use in self.get_uses(part)]

    @cached_property
    def kill_positions(self) -> Positions:
        return parse_positions(self.kill.replace(",", " "), self.board, "kill") if self.kill else ()

    def get_position_role(self, position: int) -> object:
        """Return a key that is equal for positions whose cards can be swapped in any showdown."""
        if self.distinct_board or any(part.card == position + 1 for part in self.parts):
            return position
        memberships = [position in group for group in (self.kill_positions, *self._groups)]
        kill_steps = [
            self.kill_positions.index(position) // part.step
            for part in self.parts
            if part.kind is PartKind.EMPTIED and position in self.kill_positions
        ]
        return *memberships, *kill_steps

    @cached_property
    def is_layout(self) -> bool:
        """Whether the position of a board card matters."""
        return len(set(map(self.get_position_role, range(self.board)))) > 1

    @cached_property
    def street_positions(self) -> tuple[Positions, ...]:
        """The positions that each street turns. A layout of over five cards has no default."""
        if not self.streets:
            single_cards = tuple((position,) for position in range(self.board))
            if self.board < 5 or self.kill:
                return single_cards
            return () if self.board > 5 and self.is_layout else ((0, 1, 2), *single_cards[3:])
        streets = tuple(
            tuple(sorted(parse_positions(street, self.board, "streets")))
            for street in re.split("[,;/]", self.streets)
        )
        if sorted(chain(*streets)) != list(range(self.board)):
            raise PokerError(
                f"streets: {format_value(self.streets)} must turn every position once, and the "
                f"board has {format_count(self.board, 'position')}"
            )
        return streets

    @cached_property
    def turn_order(self) -> Positions:
        """Every board position, in the order in which they are turned."""
        if self.street_positions and self.is_layout:
            return tuple(chain(*self.street_positions))
        return tuple(range(self.board))

    @cached_property
    def rows(self) -> list[list[int]]:
        """The groups of positions, if they divide the board into several consecutive runs."""
        rows = sorted(sorted(group) for group in {*self._groups, self.kill_positions} if group)
        return rows if len(rows) > 1 and list(chain(*rows)) == list(range(self.board)) else []

    # The hands.

    @cached_property
    def has_upcards(self) -> bool:
        return self.down is not None and self.down < self.hand

    @cached_property
    def is_stud(self) -> bool:
        """Whether hands have up-cards, and share at most one card."""
        return self.has_upcards and max(map(len, self._groups)) <= 1

    @cached_property
    def is_dealt_at_once(self) -> bool:
        """Whether a seat has one hand of a fixed size, with no stud streets and no draws."""
        return self.down is None and self.entries == 1 and not (self.draws or self.open_hand)

    @property
    def draws_to_low(self) -> bool:
        """Whether the first part is a low that uses the whole hand, which a `target` needs."""
        ranking = self.parts[0].hand_ranking
        return bool(ranking and ranking.is_low and ranking.size == self.hand)

    @cached_property
    def has_discards(self) -> bool:
        return bool(self.draws or self.dealt)

    @property
    def has_card_choice(self) -> bool:
        """Whether a player chooses its hand from more cards, which makes it better than random."""
        return self.has_discards or self.open_hand or self.entries > 1

    @property
    def choice_board_counts(self) -> list[int]:
        """The numbers in `choose_at`."""
        return list(map(int, re.findall("[0-9]+", self.choose_at)))

    @cached_property
    def reads_down_cards(self) -> bool:
        """Whether it matters which of a seat's cards are face down."""
        has_suit_part = any(
            part.kind in (PartKind.SUIT, PartKind.SPLIT_CARD) for part in self.parts
        )
        return self.has_upcards and bool(
            has_suit_part or self.wilds.is_low_hole or self.follow or self.bonus
        )

    @cached_property
    def has_unordered_hands(self) -> bool:
        """Whether a seat is the cards of one hand, whose order does not matter."""
        return self.entries == 1 and not self.reads_down_cards

    @cached_property
    def with_common_card(self) -> Game:
        """This stud game as it is played when the deck runs short, with a shared last card."""
        return self.replace(
            hand=self.hand - 1,
            board=self.board + 1,
            down=self.down - 1 if self.down else self.down,
            dealt=self.dealt - 1 if self.dealt else None,
            use=format_extended_uses(self.uses, self.board),
            pot=[
                dataclasses.replace(part, use=format_extended_uses(self.get_uses(part), self.board))
                if part.use
                else part
                for part in self.parts
            ],
            common_card=False,
            streets=f"{self.streets}, {self.board + 1}" if self.streets else "",
        )


def cache_per_game[T](compute: Callable[[Game], T]) -> Callable[[Game], T]:
    """Decorate `compute` to store its result in the game, which is faster than hashing the game."""
    key = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def get_cached(game: Game) -> T:
        try:
            value: T = game.__dict__[key]
        except KeyError:
            value = compute(game)
            game.__dict__[key] = value
        return value

    return get_cached
