"""`deal`, which returns arrays of independent random deals."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import costs
from ..cards import UNKNOWN, CardsLike
from ..containers import read_list
from ..errors import PokerError, validate_int
from ..execution.executors import OptionalExecutor
from ..execution.outputs import fill_rows, prepare_outputs, split_rows
from ..execution.runner import MAX_SECONDS, Chunk, Progress, read_runner
from ..execution.seeds import SeedLike, make_rng_state, read_seed
from ..games import MAX_SEATS, Game, GameLike, WildLike, get_game
from ..hands.arrays import Deals
from ..kernels.sampled.sampler import generate_deals
from ..pickling import reduce_dataclass
from .deal_spec import build_deal_spec, list_shuffled_indices
from .range_sampler import RangeSampler, build_range_sampler
from .request import Request, read_deal, validate_deck_size
from .seats import is_random

MAX_DEALS = 10**12


@dataclass(eq=False)
class _DealGenerator:
    """A picklable function from a chunk to its deals."""

    request: Request
    seed: int

    __reduce__ = reduce_dataclass

    @cached_property
    def range_sampler(self) -> RangeSampler:
        """The sampler for the seats with ranges. Its `seconds` estimates their time per deal."""
        spec = build_deal_spec(self.request, list_shuffled_indices(self.request))
        return build_range_sampler(self.request, spec)

    def get_output_shapes(self, deal_count: int) -> list[tuple[int, ...]]:
        """Return the shapes of the arrays of hands and of boards."""
        request = self.request
        hands_shape = deal_count, request.seat_count, request.game.hand
        return [hands_shape, (deal_count, len(request.board))]

    def __call__(self, chunk: Chunk) -> Deals:
        shapes = self.get_output_shapes(chunk.stop - chunk.start)
        hands, boards = (np.empty(shape, np.uint8) for shape in shapes)
        rng_state = make_rng_state(self.seed, chunk.start)
        sampler = self.range_sampler
        generate_deals(sampler.deal_spec, sampler.tables, rng_state, hands, boards)
        return Deals(hands, boards)


def _read_seats(game: Game, hands: Any, opponents: Any) -> list[Any]:
    """Return the seats of `hands`, followed by a random seat for each of `opponents`."""
    # These fields mean: extra cards for an up-card of one rank, a variable hand size, several hands
    # per seat, and replacement of a card that pairs the board.
    if game.bonus or game.open_hand or game.entries > 1 or game.distinct_board:
        raise PokerError(
            f"deal cannot deal {game.name}, in which play decides who gets which cards"
        )
    seats = read_list([hands] if isinstance(hands, str) else hands, "hands", MAX_SEATS)
    seats += ["random"] * validate_int(opponents or 0, "opponents", 0, MAX_SEATS)
    if not seats:
        raise PokerError("there is no seat to deal to; give hands or opponents=")
    # `game.dealt` is the hand size before discards, if any, and `game.hand` is that at showdown.
    if game.draws and not game.dealt:  # A random seat gets its pre-draw hand. "??" is one card.
        return ["??" * game.hand if is_random(seat) else seat for seat in seats]
    return seats


def deal(
    hands: Any = (),
    board: CardsLike = "",
    dead: CardsLike = "",
    game: GameLike = "holdem",
    *,
    opponents: int | None = None,
    n: int = 1,
    wild: WildLike = None,
    seed: SeedLike = None,
    out: tuple[Any, Any] | None = None,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    progress: Progress = None,
) -> Deals:
    """Return `n` independent complete deals, as `hands` (n, seats, cards) and `boards` (n, cards).

    Seats are as in `equity`. A *legal* deal repeats no card and has none of `dead`. Its probability
    is proportional to the product of its hands' weights in their ranges.

    >>> deals = pe.deal(["KK", "15%"], opponents=7, n=1000, seed=1)
    >>> deals.hands.shape, deals.boards.shape
    ((1000, 9, 2), (1000, 5))
    """
    game = get_game(game, wild)
    runner = read_runner(threads, executor, progress)
    deal_count = validate_int(n, "n", 0, MAX_DEALS)
    seats = _read_seats(game, hands, opponents)
    request = read_deal(game, seats, range(1, len(seats) + 1), board, dead)
    validate_deck_size(request)
    generator = _DealGenerator(request, read_seed(seed))
    arrays = prepare_outputs(generator.get_output_shapes(deal_count), np.uint8, out, UNKNOWN)
    card_count = len(request.hole_cards + request.board)
    card_seconds_per_deal = card_count * costs.DEALT_CARD_SECONDS
    range_seconds_per_deal = generator.range_sampler.seconds
    if (
        deal_count * range_seconds_per_deal > MAX_SECONDS
        and range_seconds_per_deal > 100 * card_seconds_per_deal
    ):
        raise PokerError(
            f"the ranges overlap so much that n={deal_count:,} deals would take over an hour; "
            f"reduce n to {int(MAX_SECONDS / range_seconds_per_deal):,} or less, or widen a range"
        )
    chunks = split_rows(deal_count, range_seconds_per_deal + card_seconds_per_deal, card_count)
    fill_rows(arrays, generator, chunks, runner, "deals")
    deals = Deals(*arrays)
    deals.game = game
    return deals
