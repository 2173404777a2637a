"""The chips of a request, divided into a main pot and side pots."""

from collections.abc import Sequence
from typing import NamedTuple


class Tournament(NamedTuple):
    """What turns the payouts of a hand into prize money."""

    starting_stacks: tuple[float, ...]
    """For each player left, with the table's seats first, its chips at the start of the hand."""
    chips_behind: tuple[float, ...]
    """For each of those players, the chips that it has not put in the pot."""
    prizes: tuple[float, ...]
    bounties: tuple[float, ...]
    """For each of the request's seats, its bounty, or 0 if it cannot be eliminated."""


class Stakes(NamedTuple):
    """The pots that a request's seats contest, at a table where other seats may have folded."""

    live_seats: tuple[int, ...]
    """The table index of each of the request's seats."""
    pots: tuple[tuple[float, tuple[int, ...]], ...]
    """The amount of each contested pot, and the request's seats that are eligible for it."""
    uncontested_payouts: tuple[float, ...]
    """For each seat at the table, the chips that it receives in every outcome."""
    contested_total: float
    """The sum of the pots."""
    tournament: Tournament | None = None

    def list_last_pots(self) -> list[int]:
        """Return, for each of the request's seats, the index of the last pot that it contests."""
        last_pots = [0] * len(self.live_seats)
        for pot_index, (_, seats) in enumerate(self.pots):
            for seat in seats:
                last_pots[seat] = pot_index
        return last_pots

    def compute_payouts(self, shares: Sequence[float]) -> tuple[float, ...]:
        """Return each table seat's chips, given the live seats' `shares` of `contested_total`."""
        payouts = list(self.uncontested_payouts)
        for seat, share in zip(self.live_seats, shares):
            payouts[seat] += share * self.contested_total
        return tuple(payouts)
