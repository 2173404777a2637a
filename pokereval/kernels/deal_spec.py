"""The records that describe a request to the kernels."""

from ..games import MAX_HAND, MAX_RUNS, MAX_SEATS
from .records import Bytes, Ints, Record, declare_array

NO_TRIGGER = -1
"""The value of `followed_mask` when no trigger card has been dealt face up."""
MAX_CLUSTER_SIZE = 240
"""The maximum number of deals that are sampled from one shuffle."""
FRACTION_BITS = 57
"""The precision of a *fraction*: a random number or a probability from 0 to 1, in fixed point."""
MAX_UPCARD_COUNT = 128
_MAX_PAST_UPCARD_COUNT = 100

# A deal is one flat array: each player's hand, then the board, then the up-cards of past streets.
# If the board is run several times, each run's board follows, and is copied to the board in turn.
BOARD_OFFSET = MAX_SEATS * MAX_HAND
UPCARDS_OFFSET = BOARD_OFFSET + MAX_HAND
RUNS_OFFSET = UPCARDS_OFFSET + _MAX_PAST_UPCARD_COUNT
DEAL_SIZE = RUNS_OFFSET + MAX_RUNS * MAX_HAND


class Deal(Record):
    """The deal that is being scored. A player is one hand in play; most games have one per seat."""

    cards: Bytes = declare_array("u1", DEAL_SIZE)
    card_counts: Ints = declare_array("i8", MAX_SEATS)
    """The number of cards that each player has."""
    down_masks: Ints = declare_array("i8", MAX_SEATS)
    """For each player, the mask of the indices of its face-down cards."""
    chosen_uses: Ints = declare_array("i8", MAX_SEATS)
    """For each player, the 1-based index of the only use that it may play, or 0 for any."""


class DealLayout(Record):
    """The known cards of a deal, and the indices of its unknown cards."""

    seat_count: int
    player_count: int
    hand_size: int
    board_count: int
    """The number of known board cards."""
    unseen_mask: int
    unknown_count: int
    unknown_indices: Ints = declare_array("i8", 64)
    """The indices in `cards` that the drawn cards fill, in order."""
    cards: Bytes = declare_array("u1", DEAL_SIZE)
    """The deal, with `UNKNOWN` for each card that is not known."""


class PlaySpec(Record):
    """The fields that only the general scorer reads. Arrays of `MAX_SEATS` are by player."""

    card_counts: Ints = declare_array("i8", MAX_SEATS)
    """The initial value of `Deal.card_counts`."""
    down_masks: Ints = declare_array("i8", MAX_SEATS)
    """The initial value of `Deal.down_masks`."""
    kept_counts: Ints = declare_array("i8", MAX_SEATS)
    """The number of cards that the player keeps for the first draw."""
    target_pips: Ints = declare_array("i8", MAX_SEATS)
    """The highest card that the player draws to, in pips."""
    chosen_uses: Ints = declare_array("i8", MAX_SEATS)
    """The initial value of `Deal.chosen_uses`."""
    extra_run_count: int
    """The number of runs of the board after the first."""
    draw_count: int
    """The number of draws to simulate. A single draw that cannot empty the deck is just dealt."""
    dead_mask: int
    """The mask of the cards that are out of play until the deck runs out."""
    wild_mask: int
    """The mask of the cards that are wild in addition to the game's fixed wild cards."""
    followed_mask: int
    """The cards that the up-cards made wild, if the caller gave them, or else `NO_TRIGGER`."""
    upcard_count: int
    upcard_indices: Ints = declare_array("i8", MAX_UPCARD_COUNT)
    """The indices of the up-cards in the deal, in dealing order."""


class DeckPass(Record):
    """How one pass over the shuffled deck is divided among `deal_count` deals.

    The first `shared_card_count` cards belong to every deal of the pass. After them, deal i takes
    `cards_per_deal` cards from offset `i * stride`, so deals overlap if `stride` is less than
    `cards_per_deal`.
    """

    shared_card_count: int
    cards_per_deal: int
    skip_count: int
    """The number of leading cards of a deal to ignore, so that two requests that share random
    numbers read the same cards."""
    stride: int
    deal_count: int
    exchangeable_seats: Ints = declare_array("i8", MAX_SEATS)
    """For each seat, the first seat that must have the same equity."""
    permutations: Bytes = declare_array("u1", MAX_CLUSTER_SIZE, 64)
    """For each pass of a cluster, the order in which it reads the deck."""


class RangeSeats(Record):
    """The seats that have ranges. The arrays are by range index, which is the sampling order."""

    count: int
    uses_smc: bool
    """Whether `RangeTables.bases` holds the particles of sequential Monte Carlo."""
    max_rejections: int
    """The number of consecutive rejections after which a sample is abandoned, or 0 for no limit."""
    seats: Ints = declare_array("i8", MAX_SEATS)
    hand_sizes: Ints = declare_array("i8", MAX_SEATS)
    card_count: int
    """The sum of `hand_sizes`."""
    nonuniform_mask: int
    """The mask of the ranges whose entries differ in probability."""
    entry_starts: Ints = declare_array("i8", MAX_SEATS + 1)
    """The index of each range's first entry, and then the total number of entries."""


class DealSpec(Record):
    """A request in the form that the kernels read."""

    layout: DealLayout
    play: PlaySpec
    deck_pass: DeckPass
    ranges: RangeSeats


class RangeEntry(Record):
    """One hand of a range, or a group of equally likely hands: `offset` plus each of its bases.

    A *base* has the ranks of a hand, and `offset` has its suits. Both are packed into integers,
    with one byte for each card, so that their sum is a packed hand.
    """

    cumulative: int
    """The probability of this entry or an earlier one, as a fraction."""
    weight: float
    """The weight of each of the entry's hands in the range."""
    proposal_weight: float
    """The relative probability of drawing each of those hands. It differs only under SMC."""
    offset: int
    mask: int
    """The card mask of the entry's only hand, or 0 if the entry has bases."""
    guide: int = declare_array("i4")
    """The guide table: in entry i of n, the first entry whose `cumulative` exceeds i / n."""
    base_start: int = declare_array("i4")
    """The index of the entry's first base in `RangeTables.bases`."""
    base_count: int
