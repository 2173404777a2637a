"""Sinks, which add scored deals to an accumulator.

A kernel produces blocks of scores and weights, and passes them to `accumulate_block`. A sink is a
record together with the body of that function for its dtype. A kernel is compiled for each sink
that it accepts, so a new statistic needs a new sink and no new kernel.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..games import MAX_PARTS, MAX_SEATS, Game, Shape, cache_per_game, get_shape
from ..games.rankings import MAX_STRENGTH
from .accumulator import (
    CARRIED,
    EQUITY,
    EQUITY_COLUMNS,
    HISTOGRAM,
    LOW,
    OUTCOME_COLUMNS,
    PART,
    PAYOUT,
    PAYOUT_COLUMNS,
    PAYOUT_PRODUCTS,
    PAYOUT_SQUARES,
    QUARTERED,
    TOTAL_WEIGHT,
    WIN,
    WIN_OR_TIE,
    Accumulator,
    OutcomeAccumulator,
    Outcomes,
    count_outcome,
)
from .award import CARDS_SPEAK, NO_PART, AwardRules, Declarations, award_pot, build_award_rules
from .native import count_bits, find_lowest_bit
from .pair_tables import PADDED_MULTISET_COUNT
from .records import (
    Array2D,
    Array3D,
    Floats,
    Ints,
    Record,
    Shorts,
    copy_record,
    declare_array,
    make_contiguous,
)
from .toolchain.decorators import dispatch_on_dtype, helper, inlined, scratch_kernel

BLOCK_SIZE = 512
"""The number of deals that are scored before a sink receives them."""
_SHARE_TOLERANCE = 1e-9
_MAX_QUARTERED_SHARE = 0.25 + _SHARE_TOLERANCE
_ROW_PADDING = 32
"""One cache line of scores, so that the stride between rows is not a power of two."""


class PayoutScratch(Record):
    """The scratch memory of the sinks that pay a pot."""

    best_scores: Shorts = declare_array("u2", 2, PADDED_MULTISET_COUNT)
    """By part and deal, the winning score."""
    winner_counts: Shorts = declare_array("u2", PADDED_MULTISET_COUNT)
    """By deal, the number of seats with the winning score."""
    winner_fractions: Floats = declare_array("f8", 2, PADDED_MULTISET_COUNT)
    """By part and deal, the fraction of the part that each winner gets."""
    eligible_masks: Ints = declare_array("i8", MAX_PARTS)
    """By part, the players that contest it."""
    winner_masks: Ints = declare_array("i8", MAX_PARTS)
    """By part, the players that win it."""
    deal_payouts: Floats = declare_array("f8", MAX_SEATS)
    """By seat, its share of the chips in one deal."""
    deal_bounties: Floats = declare_array("f8", MAX_SEATS)
    """By seat, the bounties that it wins in one deal."""
    deal_shares: Floats = declare_array("f8", MAX_SEATS)
    """By seat, the sum of its shares of the pot over the runs of one deal."""
    block_payouts: Floats = declare_array("f8", MAX_SEATS)
    """By seat, the weighted sum of `deal_payouts` over a block."""


class ScoreBlock(Record):
    """A buffer of scored deals for a sink."""

    weights: Floats = declare_array("f8", BLOCK_SIZE)
    scores: Shorts = declare_array("u2", MAX_PARTS, MAX_SEATS, BLOCK_SIZE + _ROW_PADDING)
    """By part, player and deal. The greatest score wins, and 0 does not qualify.

    A deal of several runs takes a consecutive index for each, but has one weight.
    """
    payout: PayoutScratch


class SimplePot(Record):
    """The sink for equity in a pot whose first part is always won. A second part is a low."""

    part_count: int


class GeneralPot(Record):
    """The sink for equity under any award rules, with optional declarations and stakes."""

    part_count: int
    award_rules: Ints = declare_array("i8", len(AwardRules._fields))
    """The fields of `AwardRules`, in order."""
    players_per_seat: int
    low_part: int
    """The index of the low part, or `NO_PART`."""
    declarations: Ints = declare_array("i8", len(CARDS_SPEAK))
    """The fields of `Declarations`, in order."""
    pot_count: int
    """The number of main and side pots, or 0 without stakes."""
    pot_fractions: Floats = declare_array("f8", MAX_SEATS)
    """By pot, its fraction of the chips."""
    contender_masks: Ints = declare_array("i8", MAX_SEATS)
    """By pot, the players that contest it."""
    run_count: int
    bounties: Floats = declare_array("f8", MAX_SEATS)
    """By seat, the bounty that is paid if it wins no chips."""
    last_pots: Ints = declare_array("i8", MAX_SEATS)
    """By seat with a bounty, the last pot that it contests, whose winners share the bounty."""


class ScoreCounts(Record):
    """The sink for a histogram of the first seat's best score in one part."""

    part: int
    players_per_seat: int
    base_score: int
    """This is subtracted from each positive score."""


type PotRecord = SimplePot | GeneralPot
type SinkRecord = PotRecord | ScoreCounts


class Sink(NamedTuple):
    """A sink's record, and the number of columns that its accumulator needs."""

    record: Any
    column_count: int

    def create_accumulator(self, seat_count: int, *batch_shape: int) -> Accumulator:
        """Return a zeroed accumulator, or a batch of them if there is a `batch_shape`."""
        return Accumulator(np.zeros((*batch_shape, seat_count + 1, self.column_count)))


@cache_per_game
def _build_general_pot(game: Game) -> GeneralPot:
    return GeneralPot.create(
        part_count=len(game.parts),
        award_rules=build_award_rules(game),
        players_per_seat=game.entries,
        low_part=NO_PART if game.low_part is None else game.low_part,
        run_count=1,
    )


def build_general_sink(
    game: Game,
    declarations: Declarations = CARDS_SPEAK,
    pots: Sequence[tuple[float, int]] | None = None,
    **fields: Any,
) -> Sink:
    """Return a `GeneralPot` sink, with any further `fields` of that record.

    `pots` has each pot's fraction of the chips and its mask of players.
    """
    if pots is not None:
        fractions, masks = zip(*pots or [(0, 0)])  # A `pot_count` of 0 would mean no stakes.
        fields.update(pot_count=len(fractions), pot_fractions=fractions, contender_masks=masks)
    record = copy_record(_build_general_pot(game), declarations=declarations, **fields)
    return Sink(record, EQUITY_COLUMNS if pots is None else PAYOUT_COLUMNS)


@cache_per_game
def build_equity_sink(game: Game) -> Sink:
    """Return the fastest sink for the equity of `game` without stakes or declarations."""
    if get_shape(game) is Shape.GENERAL:
        return build_general_sink(game)
    return Sink(SimplePot.create(part_count=len(game.parts)), EQUITY_COLUMNS)


def build_count_sink(
    max_index: int, part: int = 0, players_per_seat: int = 1, base_score: int = 0
) -> Sink:
    """Return a `ScoreCounts` sink whose histogram has the bins 0 to `max_index`."""
    record = ScoreCounts.create(part=part, players_per_seat=players_per_seat, base_score=base_score)
    return Sink(record, HISTOGRAM + max_index + 1)


STRENGTH_COUNTS = build_count_sink(MAX_STRENGTH)


@helper
def find_best_scores(scores: Shorts, seat_count: int, deal_count: int, best: Shorts) -> None:
    """Write to `best` the winning score of each deal in `scores[seat, deal]`."""
    for i in range(deal_count):
        best[i] = 1  # A score of 0 does not qualify, and so must never equal this.
    for seat in range(seat_count):
        for i in range(deal_count):
            best[i] = max(best[i], scores[seat, i])


@helper
def _divide_part(
    scores: Shorts, seat_count: int, deal_count: int, part: int, scratch: PayoutScratch
) -> None:
    """Write the winning score of `part` in each deal, and the fraction that each winner gets."""
    best = scratch.best_scores[part]
    winner_counts = scratch.winner_counts
    fractions = scratch.winner_fractions[part]
    find_best_scores(scores, seat_count, deal_count, best)
    for i in range(deal_count):
        winner_counts[i] = 0
    for seat in range(seat_count):
        for i in range(deal_count):
            winner_counts[i] += scores[seat, i] == best[i]
    for i in range(deal_count):
        fractions[i] = 1.0 / winner_counts[i] if winner_counts[i] else 0.0


@helper
def _pay_single_part(
    scores: Shorts, weights: Floats, deal_count: int, scratch: PayoutScratch, seat_sums: Floats
) -> None:
    """Add to `seat_sums` what one seat wins with `scores`, after `_divide_part`."""
    best = scratch.best_scores[0]
    fractions = scratch.winner_fractions[0]
    equity = win = win_or_tie = 0.0
    for i in range(deal_count):
        weight = weights[i]  # An unconditional load can be vectorised.
        weight = weight if scores[i] == best[i] else 0.0
        equity += weight * fractions[i]
        win += weight if fractions[i] == 1.0 else 0.0
        win_or_tie += weight
    seat_sums[EQUITY] += equity
    seat_sums[PART] += equity
    seat_sums[WIN] += win
    seat_sums[WIN_OR_TIE] += win_or_tie


@helper
def _pay_high_and_low(
    highs: Shorts,
    lows: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    seat_sums: Floats,
) -> None:
    """Add to `seat_sums` what one seat wins with `highs` and `lows`, after `_divide_part`."""
    best_highs = scratch.best_scores[0]
    best_lows = scratch.best_scores[1]
    high_fractions = scratch.winner_fractions[0]
    low_fractions = scratch.winner_fractions[1]
    high_equity = low_equity = win = win_or_tie = quartered = has_low = 0.0
    for i in range(deal_count):
        # Each condition becomes 0 or 1, because a branch would prevent vectorisation.
        weight = weights[i]
        low_fraction = low_fractions[i]
        high_pot = 1.0 - 0.5 * np.float64(low_fraction > 0.0)
        high_share = high_fractions[i] * high_pot * np.float64(highs[i] == best_highs[i])
        low_share = low_fraction * 0.5 * np.float64(lows[i] == best_lows[i])
        share = high_share + low_share
        high_equity += weight * high_share
        low_equity += weight * low_share
        win += weight * np.float64(share == 1.0)
        win_or_tie += weight * np.float64(share > 0.0)
        quartered += weight * np.float64((share > 0.0) & (share < _MAX_QUARTERED_SHARE))
        has_low += weight * np.float64(lows[i] > 0)
    seat_sums[EQUITY] += high_equity + low_equity
    seat_sums[PART] += high_equity
    seat_sums[PART + 1] += low_equity
    seat_sums[WIN] += win
    seat_sums[WIN_OR_TIE] += win_or_tie
    seat_sums[QUARTERED] += quartered
    seat_sums[LOW] += has_low


@helper
def pay_simple_pot(
    pot: SimplePot,
    scores: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    """Accumulate a block. Each inner loop is over the deals and branchless, so it is vectorised."""
    seat_count = len(accumulator) - 1
    for part in range(pot.part_count):
        _divide_part(scores[part], seat_count, deal_count, part, scratch)
    for seat in range(seat_count):
        highs = scores[0, seat]
        seat_sums = accumulator[seat]
        if pot.part_count == 1:
            _pay_single_part(highs, weights, deal_count, scratch, seat_sums)
        else:
            _pay_high_and_low(highs, scores[1, seat], weights, deal_count, scratch, seat_sums)
    total_weight = 0.0
    for i in range(deal_count):
        total_weight += weights[i]
    accumulator[seat_count, TOTAL_WEIGHT] += total_weight


@helper
def _award_deal(
    pot: GeneralPot,
    seat_count: int,
    scores: Shorts,
    deal: int,
    contender_mask: int,
    scratch: PayoutScratch,
) -> int:
    """Write the `winner_masks` of one pot in one deal, and return the number of parts paid."""
    rules = pot.award_rules
    declared = pot.declarations
    return award_pot(
        AwardRules(rules[0], rules[1], rules[2], rules[3]),
        Declarations(declared[0], declared[1], declared[2], declared[3], declared[4], declared[5]),
        seat_count * pot.players_per_seat,
        scores[:, :, deal],
        contender_mask,
        scratch.eligible_masks,
        scratch.winner_masks,
    )


@inlined
def _divide_amount(
    pot: GeneralPot,
    pot_index: int,
    amount: float,
    scores: Shorts,
    deal: int,
    scratch: PayoutScratch,
    payouts: Floats,
) -> None:
    """Add to the seats' `payouts` their shares of `amount`, as the winners of `pot_index`."""
    contender_mask = pot.contender_masks[pot_index]
    for run in range(deal * pot.run_count, (deal + 1) * pot.run_count):
        paid_count = _award_deal(pot, len(payouts), scores, run, contender_mask, scratch)
        for part in range(pot.part_count):
            winner_mask = scratch.winner_masks[part]
            payout = amount / max(count_bits(winner_mask) * paid_count * pot.run_count, 1)
            while winner_mask:
                payouts[find_lowest_bit(winner_mask) // pot.players_per_seat] += payout
                winner_mask &= winner_mask - 1


@helper
def _pay_stakes(
    pot: GeneralPot,
    scores: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    """Accumulate the payouts. A sampler's block is one cluster, so this adds its second moments."""
    seat_count = len(accumulator) - 1
    deal_payouts = scratch.deal_payouts[:seat_count]
    deal_bounties = scratch.deal_bounties[:seat_count]
    block_payouts = scratch.block_payouts
    block_weight = 0.0
    for seat in range(seat_count):
        block_payouts[seat] = 0.0
    for deal in range(deal_count):
        weight = weights[deal]
        for seat in range(seat_count):
            deal_payouts[seat] = 0.0
            deal_bounties[seat] = 0.0
        for pot_index in range(pot.pot_count):
            fraction = pot.pot_fractions[pot_index]
            _divide_amount(pot, pot_index, fraction, scores, deal, scratch, deal_payouts)
        for seat in range(seat_count):
            block_payouts[seat] += weight * deal_payouts[seat]
            if pot.bounties[seat] and not deal_payouts[seat]:
                bounty = pot.bounties[seat]
                last_pot = pot.last_pots[seat]
                _divide_amount(pot, last_pot, bounty, scores, deal, scratch, deal_bounties)
        block_weight += weight
        if accumulator.shape[1] == OUTCOME_COLUMNS and weight:
            count_outcome(accumulator, deal_payouts, deal_bounties, weight)
    for seat in range(seat_count):
        payout = block_payouts[seat]
        accumulator[seat, PAYOUT] += payout
        accumulator[seat, PAYOUT_SQUARES] += payout * payout
        accumulator[seat, PAYOUT_PRODUCTS] += payout * block_weight


@inlined
def _pay_run(
    pot: GeneralPot,
    scores: Shorts,
    run: int,
    weight: float,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    """Accumulate the parts and the lows of `scores[:, :, run]`, and add to `deal_shares`."""
    seat_count = len(accumulator) - 1
    players_per_seat = pot.players_per_seat
    all_players_mask = (1 << seat_count * players_per_seat) - 1
    paid_count = _award_deal(pot, seat_count, scores, run, all_players_mask, scratch)
    accumulator[seat_count, CARRIED] += 0.0 if paid_count else weight
    for seat in range(seat_count):
        first_player = seat * players_per_seat
        seat_mask = ((1 << players_per_seat) - 1) << first_player
        for part in range(pot.part_count):
            winner_mask = scratch.winner_masks[part]
            if winner_mask & seat_mask:
                share_count = count_bits(winner_mask) * paid_count
                part_share = count_bits(winner_mask & seat_mask) / share_count
                accumulator[seat, PART + part] += weight * part_share
                scratch.deal_shares[seat] += part_share
        has_low = False
        for player in range(first_player, first_player + players_per_seat):
            has_low |= pot.low_part != NO_PART and scores[pot.low_part, player, run] > 0
        accumulator[seat, LOW] += weight if has_low else 0.0


def _pay_general_pot(
    pot: GeneralPot,
    scores: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    seat_count = len(accumulator) - 1
    run_fraction = 1.0 / pot.run_count
    if pot.pot_count:
        _pay_stakes(pot, scores, weights, deal_count, scratch, accumulator)
    for seat in range(seat_count):
        scratch.deal_shares[seat] = 0.0
    for deal in range(deal_count):
        weight = weights[deal]
        accumulator[seat_count, TOTAL_WEIGHT] += weight
        for run in range(deal * pot.run_count, (deal + 1) * pot.run_count):
            _pay_run(pot, scores, run, weight * run_fraction, scratch, accumulator)
        for seat in range(seat_count):
            share = scratch.deal_shares[seat] * run_fraction
            scratch.deal_shares[seat] = 0.0
            seat_sums = accumulator[seat]
            seat_sums[EQUITY] += weight * share
            seat_sums[WIN] += weight if share > 1 - _SHARE_TOLERANCE else 0.0
            seat_sums[WIN_OR_TIE] += weight if share > 0 else 0.0
            seat_sums[QUARTERED] += weight if (share > 0) & (share < _MAX_QUARTERED_SHARE) else 0.0


def _count_scores(
    sink: ScoreCounts,
    scores: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    for deal in range(deal_count):
        score = int(np.int64(scores[sink.part, 0, deal]))
        for player in range(1, sink.players_per_seat):
            score = max(score, scores[sink.part, player, deal])
        accumulator[0, HISTOGRAM + max(score - sink.base_score, 0)] += weights[deal]
        accumulator[-1, TOTAL_WEIGHT] += weights[deal]


@dispatch_on_dtype(
    {SimplePot: pay_simple_pot, GeneralPot: _pay_general_pot, ScoreCounts: _count_scores}
)
def accumulate_block(
    sink: SinkRecord,
    scores: Shorts,
    weights: Floats,
    deal_count: int,
    scratch: PayoutScratch,
    accumulator: Floats,
) -> None:
    """Add the first `deal_count` deals of `scores[part, player, deal]` to `accumulator`.

    Pass a record's arrays as slices, so that one compiled body serves arrays of every size.
    """
    raise NotImplementedError


@dispatch_on_dtype(
    {SimplePot: lambda sink: False, GeneralPot: lambda sink: True, ScoreCounts: lambda sink: False}
)
def needs_losing_scores(sink: SinkRecord) -> bool:
    """Return whether `sink` needs the true scores of the players without the best hand."""
    raise NotImplementedError


@inlined
def flush_block(sink: SinkRecord, block: ScoreBlock, deal_count: int, accumulator: Floats) -> None:
    """Add the first `deal_count` deals of `block` to `accumulator`."""
    accumulate_block(sink, block.scores[:], block.weights[:], deal_count, block.payout, accumulator)


@scratch_kernel
def _accumulate_each_deal(
    scratch: ScoreBlock,
    sink: PotRecord,
    scores: Array3D[np.uint16],
    accumulators: Array3D[np.float64],
    bounties: Array2D[np.float64],
) -> None:
    """Add each deal of `scores[deal, part, player]` to its own item of `accumulators`.

    With stakes, also write the `bounties` that each seat wins in each deal.
    """
    scratch.weights[0] = 1.0
    for deal in range(len(scores)):
        for part in range(scores.shape[1]):
            for player in range(scores.shape[2]):
                scratch.scores[part, player, 0] = scores[deal, part, player]
        flush_block(sink, scratch, 1, accumulators[deal])
        for seat in range(bounties.shape[1]):
            bounties[deal, seat] = scratch.payout.deal_bounties[seat]


def accumulate_by_deal(game: Game, scores: Shorts) -> Accumulator:
    """Return a batch with the accumulator of each deal of `scores[deal, part, player]`."""
    deal_count, _, player_count = scores.shape
    sink = build_general_sink(game)
    accumulators = sink.create_accumulator(player_count // game.entries, deal_count)
    _accumulate_each_deal(sink.record, scores, accumulators.values, np.zeros((deal_count, 0)))
    return accumulators


def accumulate_outcomes(sink: Sink, scores: Shorts, weights: Floats) -> Accumulator:
    """Return the accumulator of deals that have `scores[outcome, part, seat]`.

    `weights` has each outcome's weight along its last axis, and may be a batch.
    """
    outcome_count, _, seat_count = scores.shape
    accumulators = sink.create_accumulator(seat_count, outcome_count)
    bounties = np.zeros((outcome_count, seat_count))
    _accumulate_each_deal(
        sink.record, make_contiguous(scores, np.uint16), accumulators.values, bounties
    )
    values = np.tensordot(weights, accumulators.values, 1)
    if sink.column_count < PAYOUT_COLUMNS:
        return Accumulator(values)
    return OutcomeAccumulator(values, Outcomes(accumulators.payout.T, bounties, weights))
