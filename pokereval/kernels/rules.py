"""A `Game` as the record that the general scorer and the single-lookup kernels read."""

from typing import Any

import numpy as np

from ..cards import DECK_SIZE, SUIT_WORDS, has_bit
from ..games import MAX_HAND, MAX_PARTS, Game, Part, PartKind, WildRule, cache_per_game
from ..games.hand_names import find_min_strength
from ..games.parts import POINT_VALUES
from ..games.scores import encode_points, get_direction, get_goal_halves
from ..games.uses import build_plan
from . import native
from .records import Bytes, Ints, Record, RecordArray, declare_array

# A record holds only numbers, so it stores a kind of part as its index in the enum.
BEST_HAND, POINTS, SUIT, SPLIT_CARD, EMPTIED = range(len(PartKind))


class PartRules(Record):
    """How one part of the pot is scored. `games/scores.py` describes the scores."""

    kind: int
    """The index of a `PartKind`, which defines the suit, split and emptied parts."""
    min_score: int
    """A lower score does not qualify."""
    source_part: int
    """For a best hand: the index of the first part with the same ranking and uses."""
    table: int
    """For a best hand: the id of the lookup table."""
    direction: int
    """`HIGHEST`, `LOWEST` or `NEAREST`."""
    goal_halves: int
    """For points: the target total, in half points."""
    prefers_under: bool
    """For points: whether a total under the goal beats one that is equally far over it."""
    suit: int
    """For a suit part: the suit in which the best down card wins."""
    ace_low: bool
    split_position: int
    """For a split part: the board position that sets the suit and the direction."""
    step: int
    """For an emptied part: how many of the cards at `Game.kill` are turned at a time."""
    plan: Bytes = declare_array("u1", native.PLAN_BYTES)
    """For a best hand: the bytes of a `PePlan`."""
    card_halves: Ints = declare_array("i8", DECK_SIZE)
    """The minimum value of each card, in half points."""
    optional_halves: Ints = declare_array("i8", DECK_SIZE)
    """What the holder may choose to add to that value. Only aces have any."""


class FollowRules(Record):
    """The fields of the game's `Follow`, which are all zero if it has none."""

    trigger_mask: int
    nth: int
    triggers_wild: bool
    carry: bool


class BoardRules(Record):
    size: int
    has_distinct_ranks: bool
    is_killed: bool
    """Whether killed ranks are removed from the board as well as from the hands."""
    kill_count: int
    kill_positions: Ints = declare_array("i8", MAX_HAND)


class DrawRules(Record):
    """How a player draws to a low, in a game with several draws."""

    ace_low: bool
    is_badugi: bool
    min_made_strength: int
    """The strength of the worst hand with no pair, straight or flush."""


class Rules(Record):
    part_count: int
    bonus_mask: int
    """The cards that earn their holder extra cards if they are dealt face up."""
    fixed_wild_mask: int
    """The cards that are always wild, including bugs."""
    is_low_hole_wild: bool
    """Whether the rank of each player's lowest down card is wild for that player."""
    is_hole_ace_low: bool
    follow: FollowRules
    board: BoardRules
    draw: DrawRules
    card_keys: Ints = declare_array("i8", DECK_SIZE)
    """Each card's term in the evaluator's key, given the game's fixed wild cards."""
    suit_masks: Ints = declare_array("i8", DECK_SIZE)
    part_rules: RecordArray[PartRules] = declare_array(PartRules, MAX_PARTS)
    """The rules of each part of the pot."""


def _build_part_fields(game: Game, part: Part) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "kind": list(PartKind).index(part.kind),
        "direction": get_direction(part),
        "goal_halves": get_goal_halves(part),
        "prefers_under": bool(part.under),
        "ace_low": bool(part.ace_low),
        "split_position": part.card - 1,
        "step": part.step,
    }
    if ranking := part.hand_ranking:
        if game.kill:
            ranking = ranking.with_short_hands
        uses = game.get_uses(part)
        min_card_count = ranking.size if ranking.is_low and not ranking.is_badugi else 0
        plan = build_plan(ranking, uses, game.wilds, game.deck_mask, 0, min_card_count)
        evaluations = [(other.ranking, game.get_uses(other)) for other in game.parts]
        fields["table"] = ranking.table
        fields["plan"] = native.serialize_plan(plan)
        fields["source_part"] = evaluations.index((part.ranking, uses))
        if part.qualifier is not None:
            fields["min_score"] = find_min_strength(ranking, part.qualifier)
    elif part.kind is PartKind.POINTS:
        face_cards, ace_values, suit_factors = POINT_VALUES[part.values]
        # Each row has the value of every card, for one of the values of an ace.
        halves = [
            2 * np.outer([*range(2, 11), *face_cards, ace], suit_factors).ravel()
            for ace in ace_values
        ]
        fields["card_halves"] = np.min(halves, axis=0)
        fields["optional_halves"] = np.ptp(halves, axis=0)
        if part.qualifier is not None:
            fields["min_score"] = encode_points(part, int(part.qualifier))
    elif part.kind is PartKind.SUIT:
        fields["suit"] = SUIT_WORDS.index(part.suit)
    return fields


def _build_follow_fields(game: Game) -> dict[str, Any]:
    if not (follow := game.follow):
        return {}
    return {
        "trigger_mask": follow.trigger_mask,
        "nth": follow.nth,
        "triggers_wild": follow.triggers_wild,
        "carry": follow.carry,
    }


def _build_draw_fields(game: Game) -> dict[str, Any]:
    ranking = game.parts[0].hand_ranking
    if game.draws < 2 or not (ranking and ranking.is_low):
        return {}
    return {
        "ace_low": ranking.ace_low,
        "is_badugi": ranking.is_badugi,
        "min_made_strength": find_min_strength(ranking, "K" if ranking.ace_low else "A"),
    }


@cache_per_game
def build_rules(game: Game) -> Rules:
    cards = np.arange(DECK_SIZE)
    is_wild = has_bit(game.wilds.wild_mask, cards)
    is_bug = has_bit(game.wilds.bug_mask, cards)
    natural_keys = native.get_c_array("pe_card_key", np.int64)[cards]
    natural_masks = native.get_c_array("pe_card_suit_mask", np.int64)[cards]
    return Rules.create(
        part_count=len(game.parts),
        bonus_mask=game.bonus_mask,
        fixed_wild_mask=game.wilds.fixed_mask,
        is_low_hole_wild=game.wilds.is_low_hole,
        is_hole_ace_low=game.wilds.rule is WildRule.LOW_HOLE_ACE,
        follow=_build_follow_fields(game),
        board={
            "size": game.board,
            "has_distinct_ranks": game.distinct_board,
            "is_killed": game.kill_board,
            "kill_count": len(game.kill_positions),
            "kill_positions": game.kill_positions,
        },
        draw=_build_draw_fields(game),
        card_keys=np.select([is_wild, is_bug], [native.WILD_KEY, native.BUG_KEY], natural_keys),
        suit_masks=np.where(is_wild | is_bug, 0, natural_masks),
        part_rules=[_build_part_fields(game, part) for part in game.parts],
    )
