"""The nicknames of hold'em starting hands."""

from .card_lists import has_grid
from .grid import CELL_NAMES, CELLS
from .range import Range

_NICKNAMES = {
    "AA": "Pocket Rockets, Bullets, American Airlines",
    "KK": "Cowboys, King Kong",
    "QQ": "Double Date, Canadian Aces",
    "JJ": "Fish Hooks",
    "99": "Wayne Gretzky",
    "88": "Snowmen",
    "77": "Sunset Strip",
    "66": "Route 66",
    "55": "Speed Limit",
    "44": "Magnum, Sail Boat",
    "33": "Crabs",
    "22": "Ducks",
    "AK": "Big Slick",
    "AJ": "Black Jack",
    "A8": "Dead Man's Hand",
    "KQ": "Royalty, Marriage",
    "KJ": "Kojak",
    "K9": "Canine",
    "J5": "Jackson Five",
    "J4": "Flat Tyre",
    "95": "Dolly Parton",
}


def nicknames(hand: str | Range) -> tuple[str, ...]:
    """Return the nicknames of `hand`, such as "AsKd" or "AKs". A range of several hands has none.

    >>> pe.nicknames("AsKd")[0]
    'Big Slick'
    """
    hands = Range(hand)
    if not has_grid(hands.game):
        return ()
    rank_pairs = {CELL_NAMES[cell][:2] for cell in CELLS[hands.weights > 0].tolist()}
    names = _NICKNAMES.get(rank_pairs.pop()) if len(rank_pairs) == 1 else None
    return tuple(names.split(", ")) if names else ()
