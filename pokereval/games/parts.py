"""A part of the pot, and what wins it."""

from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ..cards import SUIT_WORDS, parse_rank
from ..errors import PokerError, format_value, look_up_name, validate_int
from ..pickling import reduce_dataclass
from .fields import match_name, validate_field_types
from .hand_names import find_min_strength
from .rankings import RANKING_NAMES, RANKINGS, Ranking

MAX_POINTS_GOAL = 500


class PartKind(StrEnum):
    """What wins a part. Except for `BEST_HAND`, the value is the part's `ranking`."""

    BEST_HAND = "best hand"
    POINTS = "points"
    """The best total of card values."""
    SUIT = "suit"
    """The highest or the lowest down card of one suit."""
    SPLIT_CARD = "split"
    """As `SUIT`, in the suit of a board card: highest if it is above an eight, lowest if below."""
    EMPTIED = "emptied"
    """The first hand whose cards are all killed."""


class PointValues(NamedTuple):
    """What cards count in a points game. Deuce to ten count their face value."""

    face_cards: tuple[float, ...] = (10, 10, 10)
    """The values of the jack, the queen and the king."""
    ace: tuple[int, ...] = (1, 11)
    """The values between which the holder of each ace chooses."""
    suit_factors: tuple[int, ...] = (1, 1, 1, 1)


POINT_VALUES = {
    "ace-11": PointValues(),
    "ace-15": PointValues(ace=(1, 15)),
    "halves": PointValues(face_cards=(0.5, 0.5, 0.5)),
    "red": PointValues(suit_factors=(-1, 1, 1, -1)),
    "black": PointValues(suit_factors=(1, -1, -1, 1)),
    "diamonds": PointValues(face_cards=(11, 12, 13), ace=(14,), suit_factors=(0, 1, 0, 0)),
}
_OPTION_DEFAULTS: dict[PartKind, dict[str, object]] = {
    PartKind.BEST_HAND: {"qualifier": None, "use": ""},
    PartKind.POINTS: {"values": "", "goal": "max", "under": None, "qualifier": None},
    PartKind.SUIT: {"suit": "", "goal": "max", "ace_low": False},
    PartKind.SPLIT_CARD: {"card": 0, "ace_low": False},
    PartKind.EMPTIED: {"step": 1},
}
"""The options that apply to each kind of part, with their values if omitted."""
_PART_NAMES = RANKING_NAMES | {
    kind: kind.value for kind in PartKind if kind is not PartKind.BEST_HAND
}


@dataclass(frozen=True)
class Part:
    """One equal share of the pot or, with `scoop`, a condition that wins all of it.

    Every option defaults to an empty value, so that one given for another `ranking` is detected.
    """

    ranking: str = "high"
    """A hand ranking, or "points", "suit", "split" or "emptied"."""
    qualifier: str | int | None = None
    """The worst hand that counts: a category, a low's top card, or a number of points."""
    use: str = ""
    """If set, it replaces the game's `use` for this part."""
    scoop: bool = False
    pay_left: bool = False
    """Whether the player on the winner's left is paid instead."""
    values: str = ""
    """For points: the name of what each card counts."""
    goal: str | int = ""
    """For points and suit: "max" (if omitted) or "min". For points, also a total to be near."""
    under: bool | None = None
    """For a total as the goal: whether the lower of two equally near totals wins."""
    suit: str = ""
    """For suit: the best down card of this suit wins."""
    ace_low: bool | None = None
    """For suit and split: whether the ace is below the deuce."""
    card: int = 0
    """For split: the board position that sets the suit and the goal."""
    step: int = 0
    """For emptied: how many killing cards are turned at a time; 1 if omitted."""

    __reduce__ = reduce_dataclass

    def __post_init__(self) -> None:
        values = vars(self)  # The dataclass is frozen, so its fields are normalized through this.
        values["ranking"] = look_up_name(self.ranking, _PART_NAMES, "ranking")
        validate_field_types(self)
        self._resolve_options()
        match self.kind:
            case PartKind.BEST_HAND:
                self._validate_qualifier()
            case PartKind.POINTS:
                values["values"] = match_name(self.values, POINT_VALUES, "values")
                self._resolve_goal()
            case PartKind.SUIT:
                values["suit"] = match_name(self.suit, SUIT_WORDS, "suit")
                self._resolve_goal()
            case PartKind.SPLIT_CARD:
                values["card"] = validate_int(self.card, "card", 0, 20)
            case PartKind.EMPTIED:
                values["step"] = validate_int(self.step, "step", 1, 20)

    def _resolve_options(self) -> None:
        """Fill in the omitted options of this kind of part, and reject those of other kinds."""
        defaults = _OPTION_DEFAULTS[self.kind]
        for field in fields(self):
            name = field.name
            value = getattr(self, name)
            if type(value) is type(field.default) and value == field.default:
                vars(self)[name] = defaults.get(name, value)
            elif name not in ("ranking", "scoop", "pay_left", *defaults):
                hint = f"remove it, since the options of that ranking are {', '.join(defaults)}"
                if name == "ace_low" and self.hand_ranking and self.hand_ranking.is_badugi:
                    hint = "the ace is low in 'badugi', and high in 'badugi-ace-high'"
                raise PokerError(
                    f"{name}={format_value(value)} does not apply to ranking={self.ranking!r}; "
                    + hint
                )

    def _validate_qualifier(self) -> None:
        """Reject a qualifier that no hand meets, or that is looser than the built-in one."""
        if self.qualifier is None:
            return
        ranking = RANKINGS[self.ranking]
        min_strength = find_min_strength(ranking, self.qualifier)
        if not min_strength:
            raise PokerError(f"qualifier={format_value(self.qualifier)} must name a hand")
        _, ranks = ranking.decode_strength(min_strength)
        if ranking.has_qualifier and parse_rank(self.qualifier) not in (None, ranks[0]):
            raise PokerError(
                f"qualifier={format_value(self.qualifier)} does not apply to "
                f"ranking={self.ranking!r}, whose own limit is lower; use ranking='ace-to-five'"
            )

    def _resolve_goal(self) -> None:
        """Normalize `goal` and `under`, and validate `qualifier` against them."""
        values = vars(self)
        bounds = (-MAX_POINTS_GOAL, MAX_POINTS_GOAL)
        if self.kind is PartKind.POINTS and not isinstance(self.goal, str):
            values["goal"] = validate_int(self.goal, "goal", *bounds)
            if self.qualifier is not None:
                raise PokerError("a qualifier needs a goal of max or min")
            values["under"] = bool(self.under)
            return
        values["goal"] = match_name(self.goal, ("max", "min"), "goal")
        if self.qualifier is not None:
            values["qualifier"] = validate_int(self.qualifier, "qualifier", *bounds)
        if self.under is not None:
            raise PokerError(
                f"under={self.under} needs a total as the goal, not goal={self.goal!r}"
            )

    @cached_property
    def kind(self) -> PartKind:
        return PartKind.BEST_HAND if self.hand_ranking else PartKind(self.ranking)

    @property
    def hand_ranking(self) -> Ranking | None:
        """The ranking of a part that the best hand wins, and None for the other kinds."""
        return RANKINGS.get(self.ranking)

    def __str__(self) -> str:
        goal = {"max": "highest", "min": "lowest"}.get(str(self.goal), f"nearest {self.goal} in")
        title = {
            PartKind.POINTS: f"{goal} {self.values} points",
            PartKind.SUIT: f"{goal} {self.suit.removesuffix('s')} in the hole",
            PartKind.SPLIT_CARD: f"split card {self.card}",
            PartKind.EMPTIED: "first hand emptied",
        }.get(self.kind, self.ranking)
        qualifier_name = str(self.qualifier).removesuffix(" or better")
        conditions = {
            f"{qualifier_name} or better": self.qualifier is not None,
            f"use {self.use}": self.use,
            "scoops": self.scoop,
            "paid to the left": self.pay_left,
        }
        notes = ", ".join(note for note, applies in conditions.items() if applies)
        return f"{title} ({notes})" if notes else title
