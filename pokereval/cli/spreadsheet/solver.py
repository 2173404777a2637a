"""The results of a block of deals. Deals with a fast exact solution are solved in batches.

Here a *deal* is one CSV row, parsed to the arguments of `equity`.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import repeat, zip_longest
from typing import Any

import numpy as np

import pokereval as pe

from ...cards import RANKS, SUITS, UNKNOWN, read_cards
from ...cards.combos import Array
from ...deals.decisions import read_request
from ...deals.request import Request
from ...execution.runner import MAX_SEED
from ...games import Shape, get_shape
from ..options import parse_folds
from .deals import Deal
from .output import format_headings

_MIN_BATCH_ROWS = 24
_SEED_STRIDE = 1_000_003
# A batch passes the first set to `equity_batch` unchanged, and handles the second itself. A deal
# with any other argument is solved individually.
_FORWARDED_ARGUMENTS = {"game", "wild", "opponents", "threads", "executor"}
_ROW_ARGUMENTS = {"hands", "board", "dead", "stakes", "dead_money", "method", "device", "seed"}
# This translation reduces card text to its format: a placeholder for each rank and each suit.
_TO_CARD_FORMAT = str.maketrans(
    dict.fromkeys(RANKS + RANKS.lower(), "\1") | dict.fromkeys(SUITS + SUITS.upper() + "♣♦♥♠", "\2")
)


def solve_batches(deals: dict[int, Deal], roles: list[str], headings: list[str]) -> dict[int, str]:
    """Return the result cells under `headings`, by line number, of the `deals` that form batches.

    The deals of a batch differ only in their cards and amounts. `roles` are the options that have
    a column.
    """
    rows = deals.values()
    key_columns: list[Iterable[Any]] = [
        [deal["board"].translate(_TO_CARD_FORMAT) for deal in rows],
        [_get_card_format(deal["dead"]) for deal in rows],
        *(map(_get_card_format, column) for column in zip(*[deal["hands"] for deal in rows])),
        *([deal.get(role) for deal in rows] for role in roles if role not in _ROW_ARGUMENTS),
        [_find_staked_seats(deal["stakes"]) if "stakes" in deal else () for deal in rows],
    ]
    groups = defaultdict(list)
    for line_number, key in zip(deals, zip(*key_columns)):
        groups[key].append(line_number)
    results: dict[int, str] = {}
    for lines in groups.values():
        if len(lines) >= _MIN_BATCH_ROWS:
            with suppress(ValueError):  # Solving the deals individually reports the invalid one.
                if cells := _solve_batch([deals[line] for line in lines]):
                    columns = [cells.get(heading, repeat("")) for heading in headings]
                    results |= zip(lines, map(",".join, zip(*columns)))
    return results


@lru_cache(maxsize=4096)
def _get_card_format(text: str) -> str:
    """Return the format of `text` if it is cards, and otherwise `text`."""
    return text.translate(_TO_CARD_FORMAT) if read_cards(text) else text


def _solve_batch(deals: list[Deal]) -> dict[str, Iterable[str]]:
    """Return the result columns of `deals` by heading, or none if they do not qualify."""
    first_deal = deals[0]
    options = {name: value for name, value in first_deal.items() if name not in _ROW_ARGUMENTS}
    allows_exact = first_deal["method"] in ("auto", "exact") and first_deal["device"] == "cpu"
    if not (allows_exact and _FORWARDED_ARGUMENTS.issuperset(options)):
        return {}
    seats = [seat for seat, hand in enumerate(first_deal["hands"]) if hand]
    hands = [first_deal["hands"][seat] for seat in seats]
    game = pe.get_game(options["game"], options.get("wild"))
    request = read_request(
        game, hands, first_deal["board"], first_deal["dead"], options.get("opponents")
    )
    known_hands = [hand.cards for hand in request.hands if UNKNOWN not in hand.cards]
    hand_columns = [[deal["hands"][seat] for deal in deals] for seat in seats]
    # Lists of combos with equal lengths have the same format, but a batch has only one range.
    ranges = set[str]().union(*hand_columns[len(known_hands) :])
    if len(ranges) > 1 or not _has_fast_exact_method(request):
        return {}
    options |= {
        "hands": np.stack(list(map(_parse_card_rows, hand_columns, known_hands)), axis=1),
        "boards": _parse_card_rows([deal["board"] for deal in deals], request.board_cards),
        "dead": _parse_card_rows([deal["dead"] for deal in deals], request.dead),
        "against": hands[len(known_hands) :],
        "progress": False,
    }
    columns: dict[str, Iterable[str]] = {"exact": repeat("true")}
    if "stakes" in first_deal or "dead_money" in first_deal:
        # Random opponents take the stakes after those of the hands.
        seat_count = len(first_deal["hands"])
        live_seats = [*seats, *range(seat_count, seat_count + options.get("opponents", 0))]
        if tuple(live_seats) != _find_staked_seats(first_deal.get("stakes", ())):
            return {}  # A seat has folded or has no stake.
        stakes = np.array([deal["stakes"] for deal in deals], float)[:, live_seats]
        dead_money = np.array([[deal.get("dead_money", 0)] for deal in deals], float)
        payouts = pe.equity_batch(stakes=stakes, dead_money=dead_money, **options)
        columns |= _format_columns("expected_payout", live_seats, payouts)
        columns |= dict.fromkeys(format_headings("payout_stderr", live_seats), repeat("0.0"))
    columns |= _format_columns("equity", seats, pe.equity_batch(**options))
    return columns | dict.fromkeys(format_headings("stderr", seats), repeat("0.0"))


def _format_columns(name: str, seats: list[int], values: Array) -> dict[str, Iterable[str]]:
    format_number = cache(str)  # Formatting a float is slow, and most results are repeated.
    columns = [map(format_number, column) for column in values.T.tolist()]
    return dict(zip(format_headings(name, seats), columns))


def _has_fast_exact_method(request: Request) -> bool:
    """Return whether `request` is simple enough to be solved exactly in a batch."""
    game = request.game
    if game.is_layout or not game.has_unordered_hands:
        return False
    unknown_count = request.hole_cards.count(UNKNOWN)
    if not unknown_count:
        return get_shape(game) is Shape.TWO_HOLE_CARDS or not request.pending_board_count
    is_hand_against_range = (
        request.seat_count == unknown_count == request.hands[1].cards.count(UNKNOWN) == 2
    )
    # Before the flop, a hand against a range is fast only if no other card is known.
    is_slow_preflop = request.pending_board_count > 2 and bool(request.board_cards or request.dead)
    return is_hand_against_range and game == pe.get_game("holdem") and not is_slow_preflop


def _parse_card_rows(texts: list[str], first_cards: bytes) -> Array:
    """Return the cards of `texts`, the first of which the library parsed as `first_cards`."""
    if (read_cards(texts[0]) or b"") != first_cards or (texts[0] and not first_cards):
        raise ValueError("the cells are not simple lists of cards")
    cards = b"".join([read_cards(text) or b"" for text in texts]) if first_cards else b""
    return np.frombuffer(cards, np.uint8).reshape(len(texts), len(first_cards))


def _find_staked_seats(stakes: Iterable[float | None]) -> tuple[int, ...]:
    return tuple([seat for seat, stake in enumerate(stakes) if stake is not None])


def solve_deal(deal: Deal, deal_number: int, headings: list[str]) -> str:
    """Return the result cells under `headings` for `deal`, whose seed depends on `deal_number`."""
    arguments = deal.copy()
    hands = arguments.pop("hands")
    if "seed" in deal:
        arguments["seed"] = (deal["seed"] * _SEED_STRIDE + deal_number) % (MAX_SEED + 1)
    seats = [seat for seat, hand in enumerate(parse_folds(hands)) if hand]
    if stakes := arguments.get("stakes"):
        hands = hands + ["random"] * arguments.pop("opponents", 0)
        entries, arguments["stakes"] = _pair_hands_with_stakes(hands, stakes)
    else:
        entries = [hands[seat] for seat in seats]
    result = pe.equity(entries, **arguments)
    cells: dict[str, Any] = {"exact": str(result.exact).lower()}
    for index, seat in enumerate(seats):
        cells[f"equity{seat + 1}"] = result.equity[seat if stakes else index]
        cells[f"stderr{seat + 1}"] = result.stderr[seat if stakes else index]
    if result.payouts and result.payout_stderr:
        for seat in _find_staked_seats(stakes or ()):
            cells[f"expected_payout{seat + 1}"] = result.payouts[seat]
            cells[f"payout_stderr{seat + 1}"] = result.payout_stderr[seat]
    return ",".join([str(cells.get(heading, "")) for heading in headings])


def _pair_hands_with_stakes(
    cells: list[str], stakes: Iterable[Any]
) -> tuple[list[str | None], list[Any]]:
    """Return a hand and a stake for each seat. A seat that folded or is empty has the hand None."""
    seats = list(zip_longest(cells, parse_folds(cells), stakes))
    max_stake = max((stake or 0 for _, hand, stake in seats if hand), default=0)
    for seat_number, (cell, hand, stake) in enumerate(seats, 1):
        if hand and stake is None:
            raise pe.PokerError(f"seat {seat_number} has a hand but no stake")
        if not cell and stake and stake >= max_stake:
            raise pe.PokerError(
                f"seat {seat_number} has the largest stake but no hand; under hand{seat_number}, "
                "write fold, or write random or a range if it mucked"
            )
    return [hand or None for _, hand, _ in seats], [stake or 0 for _, _, stake in seats]
