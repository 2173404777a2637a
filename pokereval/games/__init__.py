"""Games as data: the model of a game's rules, and the catalogue of named games.

These terms are used throughout the package:

- The pot is divided into equal *parts*, such as high and low. A *scoop* part takes the whole pot.
- A board has numbered *positions*, and each *street* turns some of them face up.
- A *use* is one rule for forming a hand: a number of hole cards, and a *group* of positions.
- A *layout* is a board whose positions are not interchangeable, such as a cross or two rows.
- A *killing card* is a board card that removes its rank from every hand.
- A *strength* is the value of a hand in one ranking. A *score* is a strength, or its counterpart in
  a part that points or single cards decide. The greater wins, and 0 does not qualify.
- A *short hand* has fewer cards than its ranking plays.
"""

from .catalogue import GameLike, format_game_name, get_game, list_games
from .game import MAX_HAND, MAX_PARTS, MAX_RUNS, MAX_SEATS, MAX_TABLE_HAND, Game, cache_per_game
from .parts import Part, PartKind
from .shapes import Shape, get_shape
from .uses import Use
from .wilds import Follow, WildLike, WildRule
