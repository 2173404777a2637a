"""The expected winnings of all-ins, which are solved in batches."""

from collections import defaultdict

import numpy as np

from ..cards.combos import Array
from ..equities.batch.equity_batch import equity_batch
from ..games import get_game
from .all_in import BOARD_SIZE, AllIn
from .grammar import HUNDREDTHS


def _stack_cards(rows: list[bytes], width: int) -> Array:
    """Return an array of `rows`, which are padded to `width` with -1 for an absent card."""
    cards = b"".join([row.ljust(width, b"\xff") for row in rows])
    return np.frombuffer(cards, np.int8).reshape(-1, width)


def _stack_amounts(rows: list[list[int]], width: int) -> Array:
    """Return an array of `rows`, which are padded to `width` with 0."""
    return np.array([row + [0] * (width - len(row)) for row in rows])


def _check_winnings(winnings: Array, payouts: Array, pot_counts: Array) -> Array:
    """Return, by row, whether `winnings` are the showdown's `payouts`, less fees and odd chips."""
    deficits = payouts - winnings
    chip_values = np.where((winnings % HUNDREDTHS).any(axis=1), 1, HUNDREDTHS)
    tolerances = 2 * chip_values * pot_counts  # Each of a pot's two parts can have an odd chip.
    fee_totals = deficits.sum(axis=1)
    is_none_overpaid: Array = deficits.min(axis=1) >= -tolerances
    is_none_underpaid: Array = deficits.max(axis=1) <= fee_totals + tolerances
    return is_none_overpaid & is_none_underpaid


def _solve_group(all_ins: list[AllIn], threads: int | None) -> list[list[float] | None]:
    """Implement `compute_expectations` for `all_ins` of one game and one number of live players."""
    game = get_game(all_ins[0].game)
    live_count = len(all_ins[0].live_stakes)
    seat_count = max([len(all_in.bets) for all_in in all_ins])
    hole_cards = _stack_cards([all_in.hole_cards for all_in in all_ins], seat_count * game.hand)
    hands = hole_cards.reshape(-1, seat_count, game.hand)
    bets = _stack_amounts([all_in.bets for all_in in all_ins], seat_count)
    dead_money = np.array([[all_in.dead_money] for all_in in all_ins])

    def compute_payouts(rows: Array, boards: list[bytes]) -> Array:
        """Return the live players' expected chips before fees, for each of `rows` on its board."""
        payouts = equity_batch(
            hands[rows],
            _stack_cards(boards, BOARD_SIZE),
            game,
            stakes=bets[rows],
            dead_money=dead_money[rows],
            threads=threads,
            progress=False,
        )
        return payouts[:, :live_count]

    rows = np.arange(len(all_ins))
    run_counts = np.array([len(all_in.final_boards) for all_in in all_ins])
    final_boards = [board for all_in in all_ins for board in all_in.final_boards]
    run_payouts = compute_payouts(rows.repeat(run_counts), final_boards)
    run_totals = np.add.reduceat(run_payouts, run_counts.cumsum() - run_counts)
    winnings = np.array([[stake.won for stake in all_in.live_stakes] for all_in in all_ins])
    pot_counts = (live_count - 1) * run_counts
    is_valid = _check_winnings(winnings, run_totals / run_counts[:, None], pot_counts)

    expected = compute_payouts(rows, [all_in.board for all_in in all_ins])
    paid_fractions = winnings.sum(axis=1) / expected.sum(axis=1).clip(1)
    expected *= paid_fractions[:, None]
    return [row if is_row_valid else None for row, is_row_valid in zip(expected.tolist(), is_valid)]


def compute_expectations(all_ins: list[AllIn], threads: int | None) -> list[list[float] | None]:
    """Return the live players' expected winnings in each of `all_ins`, in hundredths.

    They are None if the cards do not explain who won, since the game then has other rules.
    """
    keys = [(all_in.game, len(all_in.live_stakes)) for all_in in all_ins]
    groups = defaultdict(list)
    for key, all_in in zip(keys, all_ins):
        groups[key].append(all_in)
    results = {key: iter(_solve_group(group, threads)) for key, group in groups.items()}
    return [next(results[key]) for key in keys]
