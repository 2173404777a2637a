"""The award rule, which finds the winners of each part of a pot from the players' scores.

Kernels run these functions compiled, and `showdown` runs them as Python. A group of players or of
parts is a mask, with one bit for each index.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..cards import has_bit, make_mask
from ..games import Game, cache_per_game
from .native import find_lowest_bit
from .records import Ints, Shorts
from .toolchain.decorators import helper

NO_PART = -1

type PlayerMasks = Ints | list[int]
"""A mask of players for each part."""
type Scores = Shorts | Sequence[Sequence[int]]
"""The scores, indexed by part and then by player."""


class AwardRules(NamedTuple):
    part_count: int
    """The number of parts."""
    scoop_mask: int
    """The mask of the parts that take the whole pot."""
    pay_left_mask: int
    """The mask of the parts that are paid to the player on the winner's left."""
    need: int
    """The number of parts that a player must win to take the whole pot, or 0 to split the pot."""


class Declarations(NamedTuple):
    """The declarations in a declare game. A player who declared both ways is in both masks."""

    high_mask: int
    """The mask of the players who declared high."""
    low_mask: int
    high_part: int
    low_part: int
    players_per_seat: int
    failed_both_blocks: int
    """It is 1 if a seat that declared both and failed still denies the pot to those it beat."""


CARDS_SPEAK = Declarations(0, 0, 0, 0, 1, 0)
"""Nobody declares, so every player contests every part."""


@cache_per_game
def build_award_rules(game: Game) -> AwardRules:
    scoop_mask = make_mask(index for index, part in enumerate(game.parts) if part.scoop)
    pay_left_mask = make_mask(index for index, part in enumerate(game.parts) if part.pay_left)
    return AwardRules(len(game.parts), scoop_mask, pay_left_mask, game.need)


@helper
def _find_leaders(scores: Shorts | Sequence[int], player_count: int, eligible_mask: int) -> int:
    """Return the players in `eligible_mask` who have the best of `scores`, if that is above 0."""
    best_score = 1
    leaders = 0
    for player in range(player_count):
        # Conditional expressions compile to selects. Branches here would be mispredicted.
        score = scores[player] if has_bit(eligible_mask, player) else 0
        leaders = 0 if score > best_score else leaders
        leaders |= 1 << player if score >= best_score else 0
        best_score = max(best_score, score)
    return leaders


@helper
def _find_left_neighbours(player_mask: int, eligible_mask: int) -> int:
    """Return the next eligible player round the table from each player in `player_mask`."""
    neighbours = 0
    while player_mask:
        later_players = eligible_mask & -(2 << find_lowest_bit(player_mask))
        neighbours |= 1 << find_lowest_bit(later_players or eligible_mask)
        player_mask &= player_mask - 1
    return neighbours


@helper
def _find_overall_winners(rules: AwardRules, player_count: int, winners: PlayerMasks) -> int:
    """Return the players who are among the `winners` of at least `rules.need` parts."""
    overall_winners = 0
    for player in range(player_count):
        win_count = 0
        for part in range(rules.part_count):
            win_count += winners[part] >> player & 1
        if win_count >= rules.need:
            overall_winners |= 1 << player
    return overall_winners


@helper
def _award_parts(
    rules: AwardRules,
    player_count: int,
    scores: Scores,
    eligible: PlayerMasks,
    winners: PlayerMasks,
) -> int:
    """Write each part's `winners` among its `eligible` players. Return the count of paid parts."""
    scooping_part = NO_PART
    for part in range(rules.part_count):
        leaders = _find_leaders(scores[part], player_count, eligible[part])
        if leaders and scooping_part == NO_PART and has_bit(rules.scoop_mask, part):
            scooping_part = part
        if has_bit(rules.pay_left_mask, part):
            leaders = _find_left_neighbours(leaders, eligible[part])
        winners[part] = leaders
    if scooping_part == NO_PART and rules.need:
        scooping_part = 0
        winners[0] = _find_overall_winners(rules, player_count, winners)
    paid_count = 0
    for part in range(rules.part_count):
        if scooping_part != NO_PART and part != scooping_part:
            winners[part] = 0
        paid_count += 1 if winners[part] else 0
    return paid_count


@helper
def award_pot(
    rules: AwardRules,
    declarations: Declarations,
    player_count: int,
    scores: Scores,
    pot_mask: int,
    eligible: PlayerMasks,
    winners: PlayerMasks,
) -> int:
    """Write each part's `winners` among the players in `pot_mask`. Return the count of paid parts.

    The parts that are paid share the pot equally. If there are none, the pot is carried over to
    the next hand. `eligible` is scratch memory.
    """
    high_declarers, low_declarers, high_part, low_part, players_per_seat, both_blocks = declarations
    if high_declarers | low_declarers:
        high_declarers &= pot_mask
        low_declarers &= pot_mask
        high_leaders = _find_leaders(scores[high_part], player_count, high_declarers)
        low_leaders = _find_leaders(scores[low_part], player_count, low_declarers)
        # A seat that declared both is ineligible, unless it wins both sides outright.
        failed_mask = high_declarers & low_declarers
        if high_leaders and low_leaders:
            first_player = find_lowest_bit(high_leaders) // players_per_seat * players_per_seat
            seat_mask = ((1 << players_per_seat) - 1) << first_player
            if (high_leaders | low_leaders) & ~seat_mask == 0:
                failed_mask &= ~seat_mask
        for part in range(rules.part_count):
            eligible[part] = pot_mask & ~failed_mask
        eligible[high_part] = (high_leaders if both_blocks else high_declarers) & ~failed_mask
        eligible[low_part] = (low_leaders if both_blocks else low_declarers) & ~failed_mask
        paid_count = _award_parts(rules, player_count, scores, eligible, winners)
        if paid_count:
            return paid_count
    # The cards speak if nobody declared, or if the declarations leave no winner.
    for part in range(rules.part_count):
        eligible[part] = pot_mask
    return _award_parts(rules, player_count, scores, eligible, winners)
