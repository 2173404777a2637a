"""The mapping between the scores of one part of the pot, histogram indices and category labels."""

from typing import NamedTuple

from ..errors import PokerError
from ..games import MAX_HAND, Game, Part, PartKind
from ..games.hand_names import get_category_spans
from ..games.parts import MAX_POINTS_GOAL
from ..games.rankings import Ranking
from ..games.scores import (
    HIGHEST,
    JOKER_PIPS,
    LOWEST,
    MAX_EMPTIED_SCORE,
    POINTS_OFFSET,
    encode_points,
    format_score,
    get_direction,
)

_MAX_POINTS_DISTANCE = 4 * (MAX_POINTS_GOAL + 15 * MAX_HAND) + 1
"""The furthest that a score of points can be from `POINTS_OFFSET`. No card counts more than 15."""


class ScoreLabels(NamedTuple):
    """The labels of a histogram of the scores for `part`. Index 0 is for no qualifying score."""

    part: Part
    max_index: int
    base: int = 0
    """The offset of the histogram: a score above 0 is at the index `score - base`."""
    ranking: Ranking | None = None

    def get_label(self, index: int) -> str:
        if self.ranking:
            return self.ranking.get_category(index)
        if not index:
            is_emptied = self.part.kind is PartKind.EMPTIED
            return "not emptied" if is_emptied else format_score(self.part, 0)
        label = format_score(self.part, index + self.base)
        if self.part.kind is PartKind.SPLIT_CARD:
            label += " for highest" if index > JOKER_PIPS else " for lowest"
        return label

    @property
    def labelled_indices(self) -> list[int]:
        """Every possible index above 0, for the kinds `SUIT`, `SPLIT_CARD` or `EMPTIED`."""
        part = self.part
        if part.kind is PartKind.EMPTIED:
            return [MAX_EMPTIED_SCORE - index for index in range(MAX_HAND // part.step + 1)]
        face_values = range(1, 14) if part.ace_low else range(2, 15)
        directions = (
            [HIGHEST, LOWEST] if part.kind is PartKind.SPLIT_CARD else [get_direction(part)]
        )
        return [JOKER_PIPS + direction * pips for direction in directions for pips in face_values]

    def find_points_span(self, total: float) -> range:
        """Return the range that holds only the index of `total` points."""
        if 2 * total % 1:
            raise PokerError(f"a number of points must be a multiple of 0.5, not {total:g}")
        index = encode_points(self.part, total) - self.base
        return range(index, index + 1)

    def get_spans(self, indices: list[int]) -> dict[str, range]:
        """Return each category's indices, best first. Without a ranking, list only `indices`."""
        if self.ranking:
            return get_category_spans(self.ranking)
        return {
            self.get_label(index): range(index, index + 1)
            for index in sorted(indices, reverse=True)
        }


def build_score_labels(game: Game, part: Part) -> ScoreLabels:
    if ranking := part.hand_ranking:
        if game.kill:
            ranking = ranking.with_short_hands
        return ScoreLabels(part, ranking.max_strength, ranking=ranking)
    if part.kind is PartKind.POINTS:
        return ScoreLabels(part, 2 * _MAX_POINTS_DISTANCE, POINTS_OFFSET - _MAX_POINTS_DISTANCE)
    return ScoreLabels(part, MAX_EMPTIED_SCORE if part.kind is PartKind.EMPTIED else 2 * JOKER_PIPS)
