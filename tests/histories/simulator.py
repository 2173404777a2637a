"""Plays random no-limit hands, and writes them as PokerStars or GGPoker does."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import pokereval as pe
from tests.reference import DECK

NAMES = ["Hero", "Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"]
TITLES = {
    "holdem": "Hold'em No Limit",
    "omaha": "Omaha Pot Limit",
    "omaha-hi-lo": "Omaha Hi/Lo Pot Limit",
    "omaha5": "5 Card Omaha Pot Limit",
    "omaha6": "6 Card Omaha Pot Limit",
}
BIG_BLIND = 50
BOARD_SIZES = {"FLOP": 3, "TURN": 4, "RIVER": 5}


@dataclass
class SimulatedHand:
    """The fields are the options of one hand. `play` adds its text and its outcome.

    Amounts are cents in a cash game, and chips in a tournament. The button is the last seat.
    """

    number: int
    names: tuple[str, ...] = tuple(NAMES[:6])
    game: str = "holdem"
    site: str = "PokerStars"
    is_tournament: bool = False
    ante: int = 0
    all_in_rate: float = 0.02
    """The probability that a decision is to bet the whole stack."""

    def format_amount(self, amount):
        return f"{amount:,}" if self.is_tournament else f"${amount / 100:.2f}"

    def _write_action(self, seat, action, amount, is_live=True):
        """Write a line in which `seat` adds `amount` to the pot."""
        self.stacks[seat] -= amount
        self.stakes[seat] += amount
        self.street_bets[seat] += amount if is_live else 0
        shown_amount = self.street_bets[seat] if action.startswith("raises") else amount
        suffix = "" if self.stacks[seat] else " and is all-in"
        self.lines.append(
            f"{self.names[seat]}: {action} {self.format_amount(shown_amount)}{suffix}"
        )

    def _play_turn(self, seat, rng):
        """Write the decision of `seat`, and return whether it bet or raised."""
        max_bet = max(self.street_bets)
        to_call = max_bet - self.street_bets[seat]
        stack = self.stacks[seat]
        can_raise = stack > to_call and any(
            self.stacks[other] + self.street_bets[other] > max_bet
            for other in self.live_seats
            if other != seat
        )
        choice = rng.random()
        if can_raise and choice < self.all_in_rate + 0.12:
            amount = min(stack, to_call + max(2 * max_bet, sum(self.stakes) // 2, BIG_BLIND))
            amount = stack if choice < self.all_in_rate else amount
            action = f"raises {self.format_amount(amount - to_call)} to" if max_bet else "bets"
            self._write_action(seat, action, amount)
            return True
        if not to_call:
            self.lines.append(f"{self.names[seat]}: checks")
        elif choice > 0.4:
            self.lines.append(f"{self.names[seat]}: folds")
            self.live_seats.remove(seat)
        else:
            self._write_action(seat, "calls", min(to_call, stack))
        return False

    def _play_street(self, first_seat, board_size, rng):
        seats = list(range(len(self.names)))
        queue = seats[first_seat:] + seats[:first_seat]
        while queue and len(self.live_seats) > 1:
            seat = queue.pop(0)
            active_seats = [other for other in self.live_seats if self.stacks[other]]
            faces_bet = self.street_bets[seat] < max(self.street_bets)
            if seat in active_seats and (faces_bet or len(active_seats) > 1):
                self.decision_board_size = board_size
                if self._play_turn(seat, rng):
                    queue = seats[seat + 1 :] + seats[:seat]
        second_bet, max_bet = sorted(self.street_bets)[-2:]
        if uncalled := max_bet - second_bet:
            seat = self.street_bets.index(max_bet)
            self.stakes[seat] -= uncalled
            self.stacks[seat] += uncalled
            self.lines.append(
                f"Uncalled bet ({self.format_amount(uncalled)}) returned to {self.names[seat]}"
            )
        self.street_bets = [0] * len(seats)

    def _write_preamble(self):
        time = datetime(2026, 3, 1) + timedelta(minutes=self.number % 500_000)
        description = f"{TITLES[self.game]} ($0.25/$0.50)"
        if self.is_tournament:
            description = f"Tournament #7, $5+$1 {TITLES[self.game]} - Level III (25/50)"
        seat_count = len(self.names)
        self.lines = [
            f"{self.site} Hand #{self.number}: {description} - {time:%Y/%m/%d %H:%M:%S} ET",
            f"Table 'Grove' 9-max Seat #{seat_count} is the button",
        ]
        for seat, name in enumerate(self.names):
            stack = self.format_amount(self.stacks[seat])
            self.lines.append(f"Seat {seat + 1}: {name} ({stack} in chips)")
        for seat in range(seat_count if self.ante else 0):
            self._write_action(seat, "posts the ante", self.ante, is_live=False)
        self._write_action(0, "posts small blind", BIG_BLIND // 2)
        self._write_action(1, "posts big blind", BIG_BLIND)
        self.lines += ["*** HOLE CARDS ***", f"Dealt to {self.names[0]} [{self.hands[0]}]"]

    def _write_result(self):
        self.hands = [
            hand if seat in self.live_seats else None for seat, hand in enumerate(self.hands)
        ]
        payouts = pe.showdown(self.hands, self.board, self.game, stakes=self.stakes).payouts
        self.winnings = [
            payout if self.is_tournament else payout - payout // 20 for payout in payouts
        ]
        if len(self.live_seats) > 1:
            self.lines.append("*** SHOW DOWN ***")
            for seat in self.live_seats:
                self.lines.append(f"{self.names[seat]}: shows [{self.hands[seat]}] (a hand)")
        for name, won in zip(self.names, self.winnings):
            if won:
                self.lines.append(f"{name} collected {self.format_amount(won)} from pot")
        pot = sum(self.stakes)
        rake = self.format_amount(pot - sum(self.winnings))
        self.lines += ["*** SUMMARY ***", f"Total pot {self.format_amount(pot)} | Rake {rake}"]
        for seat, name in enumerate(self.names):
            status = "stayed in" if seat in self.live_seats else "folded"
            self.lines.append(f"Seat {seat + 1}: {name} {status} to the end of the hand")

    def play(self, rng):
        seat_count = len(self.names)
        hand_size = pe.get_game(self.game).hand
        cards = rng.sample(DECK, 5 + hand_size * seat_count)
        self.board = cards[:5]
        self.hands = [" ".join(cards[5 + seat :: seat_count]) for seat in range(seat_count)]
        self.stacks = [rng.randrange(500, 6000) for _ in self.names]
        self.stakes = [0] * seat_count
        self.street_bets = [0] * seat_count
        self.live_seats = list(range(seat_count))
        self._write_preamble()
        self._play_street(2, 0, rng)
        for street, size in BOARD_SIZES.items():
            if len(self.live_seats) > 1:
                old_cards = " ".join(self.board[: size - 1])
                cards_text = f"[{old_cards}{' ' if size == 3 else '] ['}{self.board[size - 1]}]"
                self.lines.append(f"*** {street} *** {cards_text}")
                self._play_street(0, size, rng)
        self._write_result()
        self.text = "\n".join(self.lines) + "\n\n\n"
        return self

    @property
    def is_all_in(self):
        return len(self.live_seats) > 1 and self.decision_board_size < 5
