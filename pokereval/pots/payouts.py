"""The division of one pot of a showdown, by the rules of `kernels.payouts`."""

from typing import NamedTuple

from ..cards import has_bit
from ..kernels.award import Declarations
from ..kernels.native import find_lowest_bit
from ..kernels.payouts import divide_pot
from .showdown_scores import ShowdownScores


class PotDivider(NamedTuple):
    """The scores, declarations and seats that decide how the pots of one showdown are paid."""

    runs: list[ShowdownScores]
    """The scores of each run of the board. There are none if all seats but one have folded."""
    declarations: Declarations
    player_seats: list[int]
    """The seat of each player, in ascending order."""
    seat_count: int
    """The number of seats at the table, including those that folded."""

    def _list_players(self, mask: int) -> list[int]:
        return [player for player in range(len(self.player_seats)) if has_bit(mask, player)]

    def _unify_masks(self, winner_masks: list[int]) -> list[int]:
        """Replace each mask with the first one whose players have the same seats."""
        first_masks: dict[tuple[int, ...], int] = {}
        return [
            first_masks.setdefault(
                tuple(self.player_seats[player] for player in self._list_players(mask)), mask
            )
            for mask in winner_masks
        ]

    def _order_by_cards(self, winner_masks: list[int], part_count: int) -> list[list[int]]:
        """Return the winners of each award, in the order in which they get its odd chips."""
        return [
            self.runs[award // part_count].sort_for_odd_chips(
                self._list_players(mask), award % part_count
            )
            for award, mask in enumerate(winner_masks)
        ]

    def pay_pot(self, chip_count: int, pot_mask: int) -> list[int]:
        """Return the chips that each seat wins of a pot that the players in `pot_mask` contest."""
        runs, declarations, player_seats, seat_count = self
        payouts = [0] * seat_count
        first_seat = player_seats[find_lowest_bit(pot_mask)]
        if first_seat == player_seats[pot_mask.bit_length() - 1]:
            payouts[first_seat] = chip_count
            return payouts

        winner_masks = [mask for run in runs for mask in run.find_winners(pot_mask, declarations)]
        if len(winner_masks) == 1 == winner_masks[0].bit_count():  # Most pots need no division.
            payouts[player_seats[winner_masks[0].bit_length() - 1]] = chip_count
            return payouts
        game = runs[0].request.game
        if game.entries > 1:
            winner_masks = self._unify_masks(winner_masks)
        part_count = len(game.parts)
        scratch = winner_masks.copy()
        player_chips = [0] * len(player_seats)
        seat_orders = [range(len(player_seats))] * len(winner_masks)
        if divide_pot(chip_count, part_count, winner_masks, seat_orders, scratch, player_chips):
            # Sorting by cards is slow, so it waits until there are odd chips.
            orders = self._order_by_cards(winner_masks, part_count)
            player_chips = [0] * len(player_seats)
            divide_pot(chip_count, part_count, winner_masks, orders, scratch, player_chips)
        for seat, chips in zip(player_seats, player_chips):
            payouts[seat] += chips
        return payouts
