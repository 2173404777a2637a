"""How a result is encoded as a score for a part with no hand ranking, and the score's label.

As with the strength of a hand, a greater score wins, and 0 does not qualify. Totals of points are
counted in halves, so that they are integers.
"""

from ..cards import RANKS
from .parts import Part, PartKind

HIGHEST = 1
LOWEST = -1
NEAREST = 0
"""The three directions of a goal. The first two are the sign with which a value is scored."""

POINTS_OFFSET = 30_000
"""The offset of a score of points, which makes every total score above 0."""
JOKER_PIPS = 15
"""The offset of a down card's score, which is this plus the direction times the face value."""
MAX_EMPTIED_SCORE = 100
"""The score of a hand that the first step of killing cards empties. Each later step is 1 less."""


def get_direction(part: Part) -> int:
    return {"max": HIGHEST, "min": LOWEST}.get(str(part.goal), NEAREST)


def get_goal_halves(part: Part) -> int:
    """Return twice the total to be near, or 0 if the goal is "max" or "min"."""
    return 0 if isinstance(part.goal, str) else 2 * int(part.goal)


def encode_excess(excess: int, direction: int, prefers_under: bool) -> int:
    """Return the score of a total that is `excess` halves over the goal. Kernels call this too."""
    if direction != NEAREST:
        return POINTS_OFFSET + direction * excess
    tie_breaker = int(excess == 0 or (excess < 0) == prefers_under)
    return POINTS_OFFSET - 2 * abs(excess) + tie_breaker


def encode_points(part: Part, total: float) -> int:
    excess = int(2 * total) - get_goal_halves(part)
    return encode_excess(excess, get_direction(part), bool(part.under))


def _decode_points(part: Part, score: int) -> float:
    excess = get_direction(part) * (score - POINTS_OFFSET)
    if get_direction(part) == NEAREST:
        negative_distance, tie_breaker = divmod(score - POINTS_OFFSET, 2)
        excess = negative_distance if tie_breaker == part.under else -negative_distance
    return (get_goal_halves(part) + excess) / 2


def format_score(part: Part, score: int) -> str:
    """Return the label of `score`. For a split part it is a bare rank, since the suit varies."""
    if not score:
        return "no qualifying total" if part.kind is PartKind.POINTS else "none"
    if part.kind is PartKind.POINTS:
        total = _decode_points(part, score)
        return "1 point" if total == 1 else f"{total:g} points"
    if part.kind is PartKind.EMPTIED:
        return f"emptied by killing card {(MAX_EMPTIED_SCORE - score + 1) * part.step}"
    pips = abs(score - JOKER_PIPS)
    return RANKS[(pips - 2) % len(RANKS)] + part.suit[:1]
