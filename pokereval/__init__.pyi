"""The public names, one to a line."""

from .charts import Chart as Chart
from .charts import chart as chart
from .charts import chart_names as chart_names
from .charts import write_charts as write_charts
from .equities.equity import equity as equity
from .equities.equity_batch import equity_batch as equity_batch
from .equities.result import Breakdown as Breakdown
from .equities.result import Equity as Equity
from .errors import PokerError as PokerError
from .games import Follow as Follow
from .games import Game as Game
from .games import Part as Part
from .games import get_game as get_game
from .games import list_games as list_games
from .hands.best_hand import BestHand as BestHand
from .hands.best_hand import best_hand as best_hand
from .hands.category import category as category
from .hands.evaluate import evaluate as evaluate
from .hands.evaluate_batch import evaluate_batch as evaluate_batch
from .odds.card_classes import card_classes as card_classes
from .odds.chance import Chance as Chance
from .odds.chance import PotOdds as PotOdds
from .odds.chance import hit_chance as hit_chance
from .odds.chance import pot_odds as pot_odds
from .odds.hand_odds import HandOdds as HandOdds
from .odds.hand_odds import hand_odds as hand_odds
from .odds.nuts import Nuts as Nuts
from .odds.nuts import nuts as nuts
from .odds.outs import Outs as Outs
from .odds.outs import outs as outs
from .pots.raises import RaiseLimits as RaiseLimits
from .pots.raises import raise_limits as raise_limits
from .pots.showdown import Showdown as Showdown
from .pots.showdown import showdown as showdown
from .ranges import Range as Range
from .ranges.nicknames import nicknames as nicknames
from .warming import warm_up as warm_up

__version__: str
