"""The `Chance` type, and the closed formulas for hitting outs and for pot odds."""

from dataclasses import asdict, dataclass, field
from math import comb, inf
from typing import Any

from ..display import format_percent
from ..errors import PokerError, validate_float, validate_int


def format_odds(ratio: float) -> str:
    return f"{ratio:,.0f} to 1" if ratio >= 100 else f"{ratio:.3g} to 1"


@dataclass(frozen=True)
class Chance:
    """A probability, as `count` of `total` equally likely outcomes or sampled deals.

    Both can be fractional if the outcomes have weights.
    """

    count: float
    total: float
    stderr: float = field(default=0.0, repr=False)
    """The standard error of `probability`, or 0 if it is exact."""

    @property
    def probability(self) -> float:
        return self.count / self.total

    @property
    def odds_against(self) -> float:
        return (self.total - self.count) / self.count if self.count else inf

    @property
    def odds(self) -> str:
        """The odds against as text, such as "1.86 to 1"."""
        if not self.count:
            return "not seen" if self.stderr else "never"
        return format_odds(self.odds_against)

    def __float__(self) -> float:
        return self.probability

    def __str__(self) -> str:
        error = f" ± {format_percent(self.stderr, 2)}" if self.stderr else ""
        return f"{format_percent(self.probability, 2)}{error} ({self.odds})"

    def as_dict(self) -> dict[str, Any]:
        data = {"count": self.count, "total": self.total, "probability": self.probability}
        if self.stderr:
            data["stderr"] = self.stderr
        return data


def hit_chance(outs: int, draws: int = 1, unseen: int = 47) -> Chance:
    """Return the chance that `draws` cards, dealt from `unseen`, include any of `outs` cards.

    >>> print(pe.hit_chance(9, draws=2))
    34.97% (1.86 to 1)
    """
    unseen = validate_int(unseen, "unseen", 1, 54)
    outs = validate_int(outs, "outs", 0, unseen)
    draws = validate_int(draws, "draws", 0, unseen)
    total = comb(unseen, draws)
    return Chance(total - comb(unseen - outs, draws), total)


@dataclass(frozen=True)
class PotOdds:
    """The price of a call."""

    break_even: float
    """The minimum equity with which a call does not lose."""
    odds: float
    """The ratio of the pot to the call."""
    value: float | None
    """The expected gain of a call, if the equity was given."""

    def __str__(self) -> str:
        value = "" if self.value is None else f"; a call is worth {self.value:+,.6g}"
        return f"{self.odds:.3g} to 1; breaks even at {format_percent(self.break_even, 2)}{value}"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def pot_odds(pot: float, call: float, equity: float | None = None) -> PotOdds:
    """Return the odds of paying `call` to win `pot`, which includes the bet to be called.

    >>> pe.pot_odds(pot=90, call=10).break_even
    0.1
    """
    pot = validate_float(pot, "pot", 0, 1e18)
    call = validate_float(call, "call", 0, 1e18)
    if not call:
        raise PokerError("call must be more than 0")
    value = None if equity is None else validate_float(equity, "equity", 0, 1) * (pot + call) - call
    return PotOdds(call / (pot + call), pot / call, value)
