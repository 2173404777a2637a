"""The rules that turn stakes into pots, and a pot's winners into chips.

`settle_tables` runs them compiled. `showdown` runs them as Python, where an amount has no limit.
An *award* is one part of the pot in one run of the board. Awards are numbered by run and then part.
"""

from typing import Any

from ..cards import has_bit
from .native import count_bits, find_lowest_bit
from .toolchain.decorators import helper, inlined

type Amounts = Any
"""A list or an array with an amount for each seat, player or award."""
type Integers = Any
"""A list or an array of masks or indices."""


@inlined
def return_uncalled_bets(stakes: Amounts, live_mask: int, payouts: Amounts) -> None:
    """Move the uncalled bet of each seat in `live_mask` from `stakes` to `payouts`."""
    max_stake = max_called = 0 * stakes[0]
    for stake in stakes:
        max_called = max(max_called, min(max_stake, stake))
        max_stake = max(max_stake, stake)
    for seat in range(len(stakes)):
        if stakes[seat] > max_called and has_bit(live_mask, seat):
            payouts[seat] += stakes[seat] - max_called
            stakes[seat] = max_called


@inlined
def take_pot(stakes: Amounts, seat_mask: int, level: Any) -> tuple[Any, int]:
    """Remove the chips up to `level` from `stakes`. Return them, and the seats of the next pot.

    Those are the seats in `seat_mask` that have chips left. If there are none, the pot also takes
    the folded chips above `level`.
    """
    amount = remainder = 0 * level
    next_mask = 0
    for seat in range(len(stakes)):
        chips = min(stakes[seat], level)
        stakes[seat] -= chips
        amount += chips
        remainder += stakes[seat]
        next_mask |= 1 << seat if stakes[seat] > 0 else 0
    next_mask &= seat_mask
    if not next_mask:
        amount += remainder
    return amount, next_mask


@inlined
def find_min_stake(stakes: Amounts, seat_mask: int) -> Any:
    """Return the least stake of the seats in `seat_mask`, which is the level of their pot."""
    level = stakes[find_lowest_bit(seat_mask)]
    while seat_mask:
        level = min(level, stakes[find_lowest_bit(seat_mask)])
        seat_mask &= seat_mask - 1
    return level


@inlined
def _compute_share(chip_count: int, share_count: int, index: int) -> int:
    """Return share `index` of `chip_count`. The first shares get one odd chip each."""
    if share_count == 1:  # A division is the slowest step of most tables.
        return chip_count
    return (chip_count + share_count - 1 - index) // share_count


@helper
def _divide_between_awards(
    chip_count: int, part_count: int, winner_masks: Integers, award_chips: Amounts
) -> None:
    """Write `award_chips`. The first of the awards that have the same winners gets all of theirs.

    They are divided as one, so that no player collects several odd chips.
    """
    run_count = len(winner_masks) // part_count
    for run in range(run_count):
        run_chips = _compute_share(chip_count, run_count, run)
        awards = range(run * part_count, (run + 1) * part_count)
        paid_count = 0
        for award in awards:
            award_chips[award] = 0
            paid_count += 1 if winner_masks[award] else 0
        paid_index = 0
        for award in awards:
            if winner_masks[award]:
                first_award = 0
                while winner_masks[first_award] != winner_masks[award]:
                    first_award += 1
                award_chips[first_award] += _compute_share(run_chips, paid_count, paid_index)
                paid_index += 1


@helper
def divide_pot(
    chip_count: int,
    part_count: int,
    winner_masks: Integers,
    odd_chip_orders: Integers,
    award_chips: Amounts,
    payouts: Amounts,
) -> bool:
    """Add `chip_count` to the winners' `payouts`. Return whether tied players had odd chips.

    `winner_masks` has the winning players of each award, and `odd_chip_orders` has every player in
    the order in which they get its odd chips. `award_chips` is scratch memory.
    """
    _divide_between_awards(chip_count, part_count, winner_masks, award_chips)
    has_odd_chips = False
    for award in range(len(winner_masks)):
        chips = award_chips[award]
        winner_count = count_bits(winner_masks[award])
        if chips and winner_count == 1:
            payouts[find_lowest_bit(winner_masks[award])] += chips
        elif chips:
            has_odd_chips |= chips % winner_count != 0
            winner_index = 0
            for player in odd_chip_orders[award]:
                if has_bit(winner_masks[award], player):
                    payouts[player] += _compute_share(chips, winner_count, winner_index)
                    winner_index += 1
    return has_odd_chips
