"""Conversion of a row to the arguments of `equity`. The library validates the deal itself."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import Any

from ...cards import format_cards, parse_cards
from ...errors import PokerError, format_count, format_value, normalize_name
from ...games import Game, get_game
from ...games.board import get_face_up_cards, read_board
from ..options import parse_seat_values
from . import syntax
from .layout import GAME_ATTRIBUTES, Layout
from .profile import detect_decimal_mark, find_suspect_columns, guess_role, parse_total
from .syntax import EMPTY, MISSING, STREET_ROLES, find_cards, find_game, find_street
from .table import Block

type Deal = dict[str, Any]  # The arguments of `equity`. In `hands`, an empty seat is "".

_STREETS_TO_COME = {"preflop": 3, "pre": 3, "pf": 3, "flop": 2, "turn": 1, "river": 0}
_CARD_ROLES = ("board", *STREET_ROLES, "final_board", "upcards")


class DealParser:
    """Parses the rows of a file with `layout`. Creating it reads the whole file."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._table = layout.table
        self._decimal_mark = detect_decimal_mark(layout)
        # These columns are unmapped, but their cells may hold part of a deal.
        self._suspect_columns = find_suspect_columns(layout)
        self._first_columns = [(role, indices[0]) for role, indices in layout.roles.items()]
        self._joined_roles = [role for role, indices in layout.roles.items() if len(indices) > 1]
        self._has_streets = bool(layout.get_columns(*STREET_ROLES))
        # These roles are applied last, because the all-in street depends on the game.
        dependent_roles = [role for role in ("all_in_street", "pot") if role in layout.roles]
        self._optional_roles = layout.option_roles + dependent_roles
        self._ambiguous_roles = [
            role
            for role, index in self._first_columns
            if index not in layout.explicit_columns
            and _has_ambiguous_numbers(role, normalize_name(layout.table.headings[index]))
        ]

    def parse_block(self, block: Block) -> dict[int, Deal]:
        """Return the deal of each row that has one, by line number."""
        deals = {}
        for line_number, row in block.items():
            try:  # `prefix_errors` is too slow to enter for every row.
                if deal := self._parse_row(row):
                    deals[line_number] = deal
            except PokerError as error:
                raise PokerError(f"line {line_number}: {error}") from None
        return deals

    def _parse_row(self, row: list[str]) -> Deal | None:
        """Return the deal in `row`, or None for a row such as a total."""
        layout = self._layout
        cells = {role: row[index].strip() for role, index in self._first_columns}
        has_two_hands = cells["hand1"] not in EMPTY and cells.get("hand2", "") not in EMPTY
        if not has_two_hands and not self._has_deal(row):  # The first test is a fast path.
            _reject_misplaced_hand(row)
            return None
        for role in self._joined_roles:
            if not role.startswith(("stake", "dead_money")):
                cells[role] = _join_cards(role, self._get_cells(row, role))
        deal = layout.options.copy()
        deal["hands"] = ["" if cells[role] in EMPTY else cells[role] for role in layout.hand_roles]
        board = cells.get("board", "")
        if self._has_streets:
            board = _merge_streets(board, [cells.get(role, "") for role in STREET_ROLES])
        if board in MISSING:
            board = deal["board"]
        deal["board"] = "" if board in EMPTY else board
        if layout.stake_count:
            self._add_money(deal, row)
        for role in self._optional_roles:
            try:
                self._apply_cell(deal, role, cells[role])
            except PokerError as error:
                raise self._create_column_error(str(error), layout.roles[role]) from None
        for role in self._ambiguous_roles:
            self._reject_ambiguous_number(deal, role, cells[role])
        for index in self._suspect_columns:
            self._reject_unmapped_cell(deal, row, index)
        return deal

    def _get_cells(self, row: list[str], *roles: str) -> list[str]:
        return [row[index].strip() for role in roles for index in self._layout.roles.get(role, ())]

    def _has_deal(self, row: list[str]) -> bool:
        cells = self._get_cells(row, *self._layout.hand_roles, "board", *STREET_ROLES)
        texts = [cell for cell in cells if cell not in EMPTY]
        # One cell that is not a hand is a label, such as Total, unless opponents make it a deal.
        return len(texts) >= self._layout.min_hand_count or any(map(syntax.is_hand, texts))

    def _sum_amounts(self, row: list[str], role: str) -> float | None:
        try:
            return parse_total(self._decimal_mark, *self._get_cells(row, role))
        except PokerError as error:
            raise self._create_column_error(str(error), self._layout.roles[role]) from None

    def _add_money(self, deal: Deal, row: list[str]) -> None:
        """Set the stakes and the dead money of `deal`. Empty cells keep the options' values."""
        stakes = [self._sum_amounts(row, role) for role in self._layout.stake_roles]
        if stakes.count(None) < len(stakes):
            deal["stakes"] = stakes
        if (dead_money := self._sum_amounts(row, "dead_money")) is not None:
            deal["dead_money"] = dead_money
        if not deal.get("stakes"):
            deal.pop("dead_money", None)

    def _apply_cell(self, deal: Deal, role: str, cell: str) -> None:
        """Apply `cell` to `deal`: validate the pot, truncate the board, or set an option."""
        if role == "pot":
            pot = parse_total(self._decimal_mark, cell)
            total = sum(filter(None, [*deal.get("stakes", ()), deal.get("dead_money")]))
            if pot and deal.get("stakes") and pot > total * (1 + 1e-9):  # The sum is rounded.
                raise PokerError(
                    f"the pot of {pot:.12g} exceeds the {total:.12g} of stakes and dead money; "
                    "add the missing stake, or pass --column dead-money=HEADING"
                )
        elif role == "all_in_street":
            if deal["board"] and cell not in EMPTY and cell.lower() != "no":
                cards = get_face_up_cards(read_board(deal["game"], deal["board"]))
                deal["board"] = format_cards(cards[: _get_board_size(cell, deal["game"])])
        elif (value := _parse_option(role, cell, deal["game"])) is not None:
            deal[role] = value

    def _create_column_error(self, message: str, indices: list[int]) -> PokerError:
        """Return an error with `message`, and a hint to ignore the columns at `indices`."""
        option = self._table.format_copy_options(indices)
        return PokerError(f"{message}; to ignore the column, pass {option}")

    def _reject_ambiguous_number(self, deal: Deal, role: str, cell: str) -> None:
        """Raise if `cell` is a number with two meanings under the heading for `role`."""
        if role == "opponents":
            other_hand_count = len(deal["hands"]) - deal["hands"].count("") - 1
            if not deal.get(role) or deal[role] != other_hand_count:
                return
            message = f"opponents is {deal[role]}, which may only count the hands; to add that many"
        elif len(cell) == 2 and cell.isdigit() and cell[0] != cell[1]:
            message = f"{cell} is a bare number; write {cell}%, or for two ranks"
        else:
            return
        indices = self._layout.roles[role]
        option = self._table.format_column_option(role, indices)
        raise self._create_column_error(f"{message}, pass {option}", indices)

    def _reject_unmapped_cell(self, deal: Deal, row: list[str], index: int) -> None:
        """Raise if the cell at `index`, whose column has no role, would change `deal`."""
        cell = row[index].strip()
        if cell in EMPTY or cell in deal["hands"]:
            return
        heading = self._table.headings[index]
        texts = [*deal["hands"], deal["board"], deal["dead"]]
        texts += self._get_cells(row, *_CARD_ROLES)
        role = guess_role(heading, cell)
        if not role or cell in texts or _is_redundant(deal, texts, role, heading, cell):
            return
        message = (
            f"column {index + 1}, {format_value(heading)}, holds {format_value(cell)}, which would "
            f"change the deal; pass {self._suggest_options(role, row, index)}"
        )
        raise self._create_column_error(message, [index])

    def _suggest_options(self, role: str, row: list[str], index: int) -> str:
        """Return the options that could map column `index`, for which `guess_role` gave `role`."""
        if role == "wild":  # --column would read a count of jokers as a rank.
            return "--wild with the wild cards, such as deuces or 'two jokers'"
        next_seat = f"hand{len(self._layout.hand_roles) + 1}"
        if role != "cards":
            return self._table.format_column_option(next_seat if role == "hand" else role, [index])
        # Single cards in the next columns are probably the remainder of this hand or board.
        next_indices = takewhile(self._suspect_columns.__contains__, range(index + 1, len(row)))
        indices = [index, *takewhile(lambda i: len(find_cards(row[i].strip())) == 1, next_indices)]
        roles = {}
        if not syntax.BOARD_WORD.search(self._table.headings[index]):
            roles[next_seat] = indices
        roles["board"] = self._layout.get_columns("board", *STREET_ROLES) + indices
        roles["dead"] = self._layout.get_columns("dead") + indices
        return " or ".join(map(self._table.format_column_option, roles, roles.values()))


def _has_ambiguous_numbers(role: str, name: str) -> bool:
    """Return whether a number has two meanings under the normalized heading `name` for `role`."""
    if role == "opponents":
        return not re.search("random|extra", name)
    return role.startswith("hand") and name != role


def _reject_misplaced_hand(row: list[str]) -> None:
    """Raise if `row`, which has no deal, has a hand in any cell, as when its cells are shifted."""
    for token in re.split(r"[,;|\s]", " ".join(row)):
        if len(find_cards(token)) > 1 or ("+" in token and syntax.RANGE.fullmatch(token)):
            raise PokerError(f"the row has no hands, but another cell has {format_value(token)}")


def _join_cards(role: str, cells: list[str]) -> str:
    """Return the `cells` of the columns that --column joins for `role`, as one text."""
    texts = [cell for cell in cells if cell not in EMPTY]
    if role != "dead" and texts != cells[: len(texts)]:
        raise PokerError(f"a blank cell precedes {format_value(texts[-1])}; complete the row")
    if len(texts) > 1 and not all(map(find_cards, texts)):
        raise PokerError(f"only cards can be joined with +, not {format_value(texts)}")
    return " ".join(texts)


def _is_redundant(deal: Deal, card_texts: list[str], role: str, heading: str, cell: str) -> bool:
    """Return whether `cell`, in the `role` from `guess_role`, only repeats a part of `deal`."""
    if role == "cards":
        return set(find_cards(cell)).issubset(b"".join(map(find_cards, card_texts)))
    if role == "game":
        return bool(find_game(cell) == deal["game"])
    if role == "hand":
        # AKs next to AhKh, or "Villain range" next to hand2, only describes a hand of the deal.
        dealt_ranks = map(_list_ranks, [*deal["hands"], deal["board"]])
        if "+" not in cell and _list_ranks(cell) in dealt_ranks:
            return True
        seat_roles = [f"hand{seat + 1}" for seat in range(len(deal["hands"]))]
        return syntax.parse_heading(heading).role in seat_roles
    if role == "all_in_street":
        with suppress(PokerError):  # An initial such as F, or a street with other words, raises.
            board = deal["board"]
            return not board or len(find_cards(board)) <= _get_board_size(cell, deal["game"])
    return False


def _list_ranks(text: str) -> list[str]:
    return sorted(re.findall("[2-9TJQKA]", text.upper().replace("10", "T")))


def _merge_streets(board: str, cells: list[str]) -> str:
    """Return `board` extended by the `cells` of `STREET_ROLES`, which must agree with it."""
    flop, *flop_cards, turn, river = ["" if cell in EMPTY else cell for cell in cells]
    joined_flop = " ".join(flop_cards).strip()
    if board in EMPTY and any([flop, joined_flop, turn, river]):
        board = ""
    # A board cell in a row that also has a flop must be the complete board.
    is_complete = bool(board and (flop or joined_flop))
    streets = [("flop", flop, 0), ("flop", joined_flop, 0), ("turn", turn, 3), ("river", river, 4)]
    for name, text, start in streets:
        if not text:
            continue
        size = 3 if name == "flop" else 1
        street_cards = parse_cards(text, f"the {name}")
        if len(street_cards) != size:
            raise PokerError(f"{name} {format_value(text)} must be {format_count(size, 'card')}")
        board_cards = find_cards(board)
        if set(street_cards) == set(board_cards[start : start + size]):
            continue
        if is_complete or len(board_cards) > start:
            raise PokerError(
                f"board {format_value(board)} disagrees with {name} {format_value(text)}"
            )
        if len(board_cards) < start:
            missing_street = "flop" if len(board_cards) < 3 else "turn"
            raise PokerError(f"there is a {name} but no {missing_street}")
        board = f"{board} {text}".strip()
    return board


@lru_cache(maxsize=256)
def _get_board_size(street: str, game: Game) -> int:
    """Return the number of board cards that are face up on `street`."""
    sizes = [0, *accumulate(map(len, game.street_positions))]
    if game.is_layout or sizes[-3:] != [3, 4, 5]:
        raise PokerError(f"{game.name} has no flop, turn and river; leave the all-in street blank")
    if find_street(street) not in _STREETS_TO_COME:
        raise PokerError(f"expected preflop, flop, turn, river or no, not {format_value(street)}")
    return sizes[-1 - _STREETS_TO_COME[find_street(street)]]


@lru_cache(maxsize=256)
def _parse_option(role: str, cell: str, game: Game) -> Any:
    """Return the argument `role` of `equity` for `cell`, or None to keep the option's value."""
    if role in ("dead", "wild") and (cell.lower() in ("no", "none") or cell in EMPTY - MISSING):
        return ""
    if role == "wild_rank" and cell.lower() == "none":
        return cell
    is_unused = role in GAME_ATTRIBUTES and not getattr(game, GAME_ATTRIBUTES[role])
    if is_unused or cell in EMPTY:
        return None
    cell = re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell)  # pandas writes 2.0 in a column with blanks.
    if role == "game":
        return get_game(cell)
    if role in ("draws", "opponents"):
        if not re.fullmatch("[0-9]{1,2}", cell):
            raise PokerError(f"{role} must be an integer from 0 to 99, not {format_value(cell)}")
        return int(cell)
    elif role in ("target", "rows"):
        values = parse_seat_values(cell.strip("[]()"))
        return values[0] if len(values) == 1 else values
    return cell
