"""Replays the money of one hand, in any game, and checks that it adds up."""

from collections import defaultdict

from ..errors import PokerError, format_value
from . import grammar
from .grammar import find_lines, format_amount, parse_amount

MAX_HAND_LENGTH = 100_000
_DECISIONS = {"folds", "checks", "calls", "bets", "raises"}


def _reject_side_deals(text: str) -> None:
    lower_text = text.lower()
    may_match = "cash" in lower_text or "insurance" in lower_text  # The pattern is slow.
    if may_match and grammar.SIDE_DEAL.search(text):
        raise PokerError("a player cashed out or took insurance")


class Ledger:
    """What each player of a hand put in and took out, by name.

    Creating one raises `PokerError` if the chips do not add up.
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_HAND_LENGTH:
            raise PokerError(f"it exceeds the limit of {MAX_HAND_LENGTH:,} characters")
        self.body, *summaries = grammar.SUMMARY.split(text)
        if not summaries or not (total_pot := grammar.TOTAL_POT.search(summaries[0])):
            raise PokerError("it has no summary with a total pot, so it may be truncated")
        self.summary = summaries[0]
        seat_text = self.body.partition("\n*** ")[0]
        # A seat with a name such as "car insurance" would look like a side deal.
        _reject_side_deals(self.body.removeprefix(seat_text))

        self.bets: dict[str, int] = defaultdict(int)
        """The blinds and bets of each player who acted, over all streets."""
        self.antes: dict[str, int] = defaultdict(int)
        self.dead_blinds: dict[str, int] = defaultdict(int)
        self.folded_players: set[str] = set()
        self.streets: list[tuple[str, str]] = []
        """The name and the cards of each street, or of each street of each run."""
        self.decision_street_count = 0
        """The length of `streets` at the last decision."""
        self.big_blind = 0
        self._replay_events()

        seats = grammar.SEAT.findall(seat_text)
        self._cash_drop = sum(map(parse_amount, grammar.CASH_DROP.findall(self.body)))
        """What the site added to the pot."""
        self.currency_symbol = seats[0][1] if seats else ""
        self.chips_behind = self._compute_chips_behind(seats)
        """For each player who acted, in seat order, the part of its stack that it did not bet."""
        self._refund_uncalled_bets()
        self.winnings: dict[str, int] = defaultdict(int)
        for player, amount in find_lines(grammar.COLLECTION, " collected ", self.body):
            self.winnings[player] += parse_amount(amount)
        fees = grammar.FEE.findall(total_pot[2] or "")
        self.pot = parse_amount(total_pot[1])
        self._refund_unmatched_bet()
        self._validate_totals(sum(map(parse_amount, fees)))

    def get_stake(self, player: str) -> int:
        """Return all that `player` has in the pot."""
        return self.bets[player] + self.antes.get(player, 0) + self.dead_blinds.get(player, 0)

    def _replay_events(self) -> None:
        earlier_bets: dict[str, int] = {}
        for street, cards, player, action, amount_text in grammar.EVENT.findall(self.body):
            if street:
                self.streets.append((street, cards))
                if self.decision_street_count:  # The blinds count until a round has been played.
                    earlier_bets = dict(self.bets)
                continue
            if action in _DECISIONS:
                self.decision_street_count = len(self.streets)
            amount = parse_amount(amount_text) if amount_text else 0
            if action == "folds":
                self.folded_players.add(player)
            elif action in {"checks", "calls", "bets"}:
                self.bets[player] += amount
            elif action in {"raises", "straddle"}:  # `amount` is the total for the street.
                total = earlier_bets.get(player, 0) + amount
                if total < self.bets[player]:
                    raise PokerError(f"{format_value(player)} raises to less than its earlier bet")
                self.bets[player] = total
            elif earlier_bets:
                raise PokerError(f"{format_value(player)} posts after the first betting round")
            else:
                self._add_forced_bet(player, action, amount)

    def _add_forced_bet(self, player: str, action: str, amount: int) -> None:
        live_amount = amount
        if action == "posts big blind":
            self.big_blind = max(self.big_blind, amount)
        elif action == "posts the ante":
            self.antes[player] += amount
            live_amount = 0
        elif "small" in action or "missed" in action:
            # A small blind that follows the table's blinds is a returning player's, and is dead.
            table_blind = max([0, *self.bets.values()])
            if "big" in action:
                live_amount = min(amount, table_blind)
            elif table_blind or "missed" in action:
                live_amount = 0
            self.dead_blinds[player] += amount - live_amount
        self.bets[player] += live_amount

    def _compute_chips_behind(self, seats: list[tuple[str, str, str]]) -> dict[str, int]:
        chips_behind = {}
        for player, _, stack in seats:
            if player in chips_behind:
                raise PokerError(f"two seats have the name {format_value(player)}")
            if player in self.bets:
                chips_behind[player] = parse_amount(stack) - self.get_stake(player)
        for player in self.bets:
            if player not in chips_behind:
                raise PokerError(f"{format_value(player)} acts, but has no seat with a stack")
            if chips_behind[player] < 0:
                raise PokerError(f"{format_value(player)} bets more than its stack")
        return chips_behind

    def _refund_uncalled_bets(self) -> None:
        for amount, text in grammar.UNCALLED_BET.findall(self.body):
            player = text if text in self.bets else text.rstrip(" ")
            self.bets[player] -= parse_amount(amount)
            if self.bets[player] < 0:  # An opponent was all in for part of the ante.
                self.antes[player] += self.bets[player]
                self.bets[player] = 0
            if self.antes.get(player, 0) < 0:
                raise PokerError(f"{format_value(player)} is returned more than it bet")

    def _sum_stakes(self) -> int:
        dead_total = sum(self.antes.values()) + sum(self.dead_blinds.values()) + self._cash_drop
        return sum(self.bets.values()) + dead_total

    def _refund_unmatched_bet(self) -> None:
        """Give back an uncalled bet that has no line of its own.

        Older histories leave such a bet out of the pot. Others record it as a pot that was won.
        """
        second_bet, max_bet = sorted([0, 0, *self.bets.values()])[-2:]
        if unmatched := max_bet - second_bet:
            player = max(self.bets, key=self.bets.__getitem__)
            if player not in self.folded_players:
                if self._sum_stakes() == self.pot and self.winnings[player] >= unmatched:
                    self.winnings[player] -= unmatched
                    self.pot -= unmatched
                self.bets[player] -= unmatched

    def _validate_totals(self, fee_total: int) -> None:
        stake_total = self._sum_stakes()
        paid_total = sum(self.winnings.values()) + fee_total
        if not self.pot == stake_total == paid_total:
            raise PokerError(
                f"the chips do not add up: {format_amount(stake_total)} is put in, the pot is "
                f"{format_amount(self.pot)}, and winnings and fees are {format_amount(paid_total)}"
            )
