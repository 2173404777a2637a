"""The evaluator of one hand on a board, for rules that need no knowledge of the other seats."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from .._native import lib
from ..cards import SHORT_DECK, UNKNOWN
from ..errors import PokerError, format_count
from ..games import MAX_HAND, Game, GameLike, Part, Use, WildLike, get_game
from ..games.board import get_face_up_cards
from ..games.game import MAX_BONUS_CARDS
from ..games.hand_names import find_min_strength
from ..games.rankings import RANKINGS, Ranking, get_ranking
from ..games.uses import HOLE_CARDS_ONLY, build_plan
from ..games.wilds import Wilds, format_wilds, parse_wilds
from ..pickling import reduce_dataclass

if TYPE_CHECKING:
    from .._native import Plan


@dataclass(frozen=True)
class HandEvaluator:
    """A ranking with its wild cards, its deck, the cards that may combine, and a qualifier."""

    ranking: Ranking
    wilds: Wilds
    deck_mask: int
    uses: tuple[Use, ...] = HOLE_CARDS_ONLY
    min_strength: int = 0
    """A weaker hand does not qualify."""
    game: Game | None = None

    __reduce__ = reduce_dataclass

    @cached_property
    def plan(self) -> Plan:
        """These rules as the struct that the C evaluator reads."""
        return build_plan(self.ranking, self.uses, self.wilds, self.deck_mask, self.min_strength)

    @cached_property
    def with_short_hands(self) -> HandEvaluator:
        """This evaluator with no qualifier, and with strengths for hands of too few cards."""
        return replace(self, ranking=self.ranking.with_short_hands, min_strength=0)

    @cached_property
    def wild_mask(self) -> int:
        """The wild cards, including bugs."""
        return self.wilds.fixed_mask

    @cached_property
    def is_layout(self) -> bool:
        """Whether the position of a board card matters."""
        return self.game is not None and self.game.is_layout

    @property
    def scope(self) -> str:
        """In a split pot, a phrase that says which part this evaluates."""
        if not self.game:
            return ""
        return describe_scope(self.game, find_ranked_part(self.game, self.ranking))

    def evaluate_hand(self, hole_cards: bytes, board: bytes) -> int:
        return lib.pe_evaluate_plan(self.plan, hole_cards, len(hole_cards), board, len(board), 0, 0)

    def validate_card_counts(
        self,
        hole_count: int,
        board: bytes,
        allows_incomplete: bool = False,
        label: str = "the hand",
    ) -> None:
        """Validate `hole_count`. `allows_incomplete` permits fewer cards than the ranking plays."""
        game = self.game
        if game is None:
            min_count = 1 if allows_incomplete else self.ranking.size
            if not min_count <= hole_count <= MAX_HAND:
                raise PokerError(
                    f"the {self.ranking.name} ranking takes {min_count} to {MAX_HAND} cards, not "
                    f"{hole_count}"
                )
            return
        may_be_partial = game.down is not None or (allows_incomplete and not game.board)
        min_count = 1 if may_be_partial else game.hand
        max_count = game.hand + MAX_BONUS_CARDS if game.bonus else game.hand
        if not min_count <= hole_count <= max_count:
            raise PokerError(describe_wrong_hand_size(game, hole_count, label))
        if not (allows_incomplete or self.list_complete_uses(hole_count, board)):
            raise PokerError(
                f"too few cards: {hole_count} in {label} and {len(get_face_up_cards(board))} on "
                f"the board make no {self.ranking.size}-card hand in {game.name}"
            )

    def list_complete_uses(self, hole_count: int, board: bytes) -> list[Use]:
        """Return the uses that have enough cards for a hand, without face-down positions."""
        complete_uses = []
        for played_count, positions in self.uses:
            face_up = tuple(position for position in positions if board[position] != UNKNOWN)
            usable_count = hole_count if played_count is None else min(played_count, hole_count)
            if usable_count + len(face_up) >= self.ranking.size:
                complete_uses.append(Use(played_count, face_up))
        return complete_uses


def find_ranked_part(game: Game, ranking: Ranking | None) -> Part:
    """Return the first part with `ranking` (any, if None), preferring one without `scoop`.

    If `game` has no part with `ranking`, the result is a new part that is valid in that game.
    """
    parts = [part for part in game.ranked_parts if ranking in (None, part.hand_ranking)]
    if parts:
        return min(parts, key=lambda part: part.scoop)
    if not ranking:
        raise PokerError(f"{game.name} has no hand ranking: use showdown")
    return game.replace(pot=ranking.name).parts[0]


def needs_part_number(game: Game, part: Part) -> bool:
    """Return whether the ranking of `part` is not enough to identify it in `game`."""
    if not part.hand_ranking or part != find_ranked_part(game, part.hand_ranking):
        return True
    return len({game.get_uses(other) for other in game.parts if other.ranking == part.ranking}) > 1


def describe_scope(game: Game, part: Part) -> str:
    """Return a phrase such as "for high only", or nothing if the pot has one part."""
    if len(game.parts) == 1:
        return ""
    if needs_part_number(game, part):
        return f"for part {game.parts.index(part) + 1} only, {part}"
    return f"for {part.ranking} only"


def describe_wrong_hand_size(game: Game, hole_count: int, label: str) -> str:
    """Return the error message for the hand `label`, which has `hole_count` cards."""
    omaha_name = {4: "omaha", 5: "omaha5", 6: "omaha6"}.get(hole_count)
    hint = ""
    if game.dealt and game.hand < hole_count <= game.dealt:
        hint = f"; state the {game.hand} that it keeps, and give the discards as dead cards"
    elif game.dealt:
        hint = f", kept from {game.dealt}"
    elif omaha_name and game.name == "holdem":
        hint = f'; for Omaha, use game="{omaha_name}"'
    return (
        f"{label} has {format_count(hole_count, 'card')}, but a hand in {game.name} has "
        f"{game.hand}{hint}"
    )


def depends_on_deal(game: Game) -> bool:
    """Return whether a hand and a board are not enough to determine the hand's strength."""
    return bool(game.has_variable_wilds or game.kill or game.choose_group)


def build_part_evaluator(game: Game, part: Part) -> HandEvaluator:
    """Return the evaluator of `part`, which must have a hand ranking, with the fixed wild cards."""
    ranking = RANKINGS[part.ranking]
    min_strength = 0 if part.qualifier is None else find_min_strength(ranking, part.qualifier)
    uses = game.get_uses(part)
    return HandEvaluator(ranking, game.wilds, game.deck_mask, uses, min_strength, game)


@lru_cache(maxsize=256)
def _build_evaluator(game: Game | None, ranking: Ranking | None, wild: str) -> HandEvaluator:
    if game:
        game = get_game(game, wild)
        if depends_on_deal(game):
            raise PokerError(
                f"in {game.name}, a hand's value depends on the deal: use showdown or equity"
            )
        return build_part_evaluator(game, find_ranked_part(game, ranking))
    ranking = ranking or RANKINGS["high"]
    wilds = parse_wilds(wild)
    if wilds.rule:
        raise PokerError(f"the wild rule {wilds.rule} depends on the deal: use showdown")
    return HandEvaluator(ranking, wilds, ranking.deck_mask | wilds.joker_mask)


def get_evaluator(
    game: GameLike | None, ranking_name: str | None, wild: WildLike, board_count: int
) -> HandEvaluator:
    """Return the evaluator for a caller's arguments. A board without a `game` means hold'em."""
    ranking = None if ranking_name is None else get_ranking(ranking_name)
    if game is None and board_count:
        game = "short-deck" if ranking and ranking.deck_mask == SHORT_DECK else "holdem"
    if game is not None:
        game = get_game(game)
        if game.common_card and board_count == game.board + 1:
            game = game.with_common_card
    return _build_evaluator(game, ranking, format_wilds(wild))
