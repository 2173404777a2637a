"""The role of each column, which comes from --column and --copy or else from its heading."""

import re
from collections import defaultdict
from itertools import chain, count, takewhile
from typing import Any, TextIO

from ...errors import PokerError, format_value, normalize_name
from . import syntax
from .syntax import STREET_ROLES, Heading, find_cards, parse_heading
from .table import CsvTable

type Roles = dict[str, list[int]]  # The indices of the columns for each role.

# These headings are also ordinary words, so each needs its attribute of `Game` to be set.
GAME_ATTRIBUTES = {"assume": "assume", "target": "draws", "rows": "choose_group"}
# These roles are also options of the command. The game is first, since the others depend on it.
_OPTION_ROLES = ("game", "dead", "wild", "opponents", "draws", "upcards", "wild_rank")
# These roles may have several columns, as in --column board=Flop+Turn.
_JOINABLE_ROLE = re.compile("hand|stake|board|flop$|dead|upcards")
_DEAD_MONEY_WORD = re.compile(r"(?i:(?<![a-z])(bb)?antes?(?![a-z])|dead.?blind)|[a-z]Antes?\b")
_SUGGESTION_SAMPLE_SIZE = 100  # The number of rows and of columns to search for cards.


class Layout:
    """The columns of `file`, given the values of --column and --copy and the other `options`.

    `explicit_columns` are those that an option names, and `unmapped_columns` are the others that
    have no role and whose headings do not mark a note or an ID.
    """

    def __init__(self, file: TextIO, column: list[str], copy: list[str], **options: Any) -> None:
        mapped_names = [name for text in column for name in text.partition("=")[2].split("+")]
        self.table = table = CsvTable(file, [*mapped_names, *copy])
        self.options = options
        self._explicit_roles = _parse_column_options(table, column)
        self.explicit_columns = self._find_explicit_columns(copy)
        self.roles = self._infer_roles() | self._explicit_roles
        self._promote_final_board()
        for role, attribute in GAME_ATTRIBUTES.items():
            if not getattr(options["game"], attribute) and "game" not in self.roles:
                self.roles.pop(role, None)
        self.option_roles = list(filter(self.roles.get, [*_OPTION_ROLES, *GAME_ATTRIBUTES]))
        self.min_hand_count = 1 if "opponents" in self.roles or options.get("opponents") else 2
        self.hand_roles = self._resolve_hand_roles()
        self.stake_roles = self._resolve_stake_roles()
        self.stake_count = len(self.stake_roles or options.get("stakes", ()))
        for role in self.roles:
            self._validate_role(role)
        assigned_columns = self.explicit_columns.union(*self.roles.values())
        self.unmapped_columns = [
            index
            for index, text in enumerate(table.headings)
            if index not in assigned_columns and not syntax.NOTE_WORD.search(text)
        ]
        self._reject_unmapped_dead_money()

    def get_columns(self, *roles: str) -> list[int]:
        """Return the indices of the columns that have any of `roles`."""
        return [index for role in roles for index in self.roles.get(role, [])]

    def describe_roles(self) -> str:
        """Return a list of the columns in use, and of those copied despite a known heading."""
        unused_headings = dict(enumerate(self.table.headings))
        descriptions = []
        for role in dict.fromkeys([*self.hand_roles, *self.roles]):
            names = [format_value(unused_headings.pop(index)) for index in self.roles[role]]
            label = role.replace("hand", "seat ").replace("stake", "stake ").replace("_", " ")
            descriptions.append(f"{' + '.join(names)} as {label}")
        summary = f"Using {', '.join(descriptions)}"
        known_headings = [text for text in unused_headings.values() if parse_heading(text).role]
        if known_headings:
            summary += f"; only copying {', '.join(map(format_value, known_headings))}"
        return summary

    def _find_explicit_columns(self, copied_names: list[str]) -> set[int]:
        indices = list(chain(*self._explicit_roles.values()))
        for name in dict.fromkeys(copied_names):
            if not (copied_columns := self.table.find_columns(name)):
                raise PokerError(f"--copy: no column has the heading {format_value(name)}")
            indices += copied_columns
        if len(set(indices)) < len(indices):
            raise PokerError("--column and --copy name one column twice; give each column one role")
        return set(indices)

    def _confirm_headings(self) -> dict[int, Heading]:
        """Return the heading of each column that no option names, if the cells confirm it.

        A *family* is the columns whose headings differ only by a seat number, such as "Player 1"
        and "Player 2". It is confirmed if any of them has no `cell_test` or a cell that passes it.
        """
        texts = dict(enumerate(self.table.headings))
        texts = {index: text for index, text in texts.items() if index not in self.explicit_columns}
        has_board = any(parse_heading(text).role == "board" for text in texts.values())
        headings = {index: parse_heading(text, has_board) for index, text in texts.items()}
        if not any(self.table.read_blocks()):  # With no rows, no cell contradicts a heading.
            return headings
        pending_tests = {index: test for index in headings if (test := headings[index].cell_test)}
        for index, cells in self.table.count_cells(pending_tests):
            if any(map(pending_tests[index], cells)):
                del pending_tests[index]
        families = _get_families(headings)
        confirmed_families = {families[index] for index in headings if index not in pending_tests}
        return {
            index: headings[index] for index in headings if families[index] in confirmed_families
        }

    def _infer_roles(self) -> Roles:
        """Return the roles of the confirmed headings that no option or other heading supersedes."""
        headings = self._confirm_headings()
        families = _get_families(headings)
        # The last pair for each role has its highest priority.
        max_priorities = dict(sorted((item.role, item.priority) for item in headings.values()))
        superseded_families = set()
        for index, (role, priority, *_) in headings.items():
            # Dead money may or may not include the antes, so neither column supersedes the other.
            is_outranked = priority < max_priorities[role] and role != "dead_money"
            overriding_roles = [role, "board"] if role in STREET_ROLES else [role]
            if is_outranked or self._explicit_roles.keys() & overriding_roles:
                superseded_families.add(families[index])
        roles: Roles = {}
        for index, heading in headings.items():
            if heading.role and families[index] not in superseded_families:
                roles.setdefault(heading.role, []).append(index)
        return roles

    def _promote_final_board(self) -> None:
        """Make "Board (final)", but not "Final board", the board if there is no other.

        A final board that --column names becomes the board only if an all-in street truncates it.
        """
        if self.get_columns("board", *STREET_ROLES):
            return
        for index in self.roles.pop("final_board", []):
            if index in self.explicit_columns:
                is_board = "all_in_street" in self.roles
            else:
                heading = syntax.BRACKETS.sub("", self.table.headings[index])
                is_board = normalize_name(heading) == "board"
            if is_board:
                self.roles.setdefault("board", []).append(index)

    def _list_seat_roles(self, prefix: str, min_count: int) -> tuple[list[str], str | None]:
        """Return the consecutive roles from `prefix`1, and the next role if it is required."""
        roles = list(takewhile(self.roles.get, (f"{prefix}{number}" for number in count(1))))
        required_count = max(min_count, sum(role.startswith(prefix) for role in self.roles))
        return roles, f"{prefix}{len(roles) + 1}" if len(roles) < required_count else None

    def _resolve_hand_roles(self) -> list[str]:
        roles, missing_role = self._list_seat_roles("hand", self.min_hand_count)
        if missing_role:
            hint = self._suggest_card_options() or f"--column {missing_role}=HEADING"
            raise PokerError(
                f"no column is {missing_role} (one hand needs --opponents); pass {hint}"
            )
        return roles

    def _resolve_stake_roles(self) -> list[str]:
        """Return the stake roles if every seat has one. Otherwise drop the unusable money roles."""
        roles, missing_role = self._list_seat_roles("stake", max(len(self.hand_roles), 2))
        if not missing_role:
            return roles
        if any(role.startswith("stake") for role in self._explicit_roles):
            raise PokerError(f"a stake is missing; pass --column {missing_role}=HEADING")
        prefixes = "stake" if self.options.get("stakes") else ("stake", "pot", "dead_money")
        for role in [role for role in self.roles if role.startswith(prefixes)]:
            del self.roles[role]
        return []

    def _suggest_card_options(self) -> str:
        """Return --column options for the columns that have cards in the first rows but no role."""
        free_roles = (f"hand{number}" for number in count(1) if f"hand{number}" not in self.roles)
        rows = list(next(self.table.read_blocks(), {}).values())[:_SUGGESTION_SAMPLE_SIZE]
        suggestions = defaultdict(list)
        missing_card_count = 0  # The number of cards that the last suggested hand lacks.
        for index, heading in enumerate(self.table.headings[:_SUGGESTION_SAMPLE_SIZE]):
            card_count = max((len(find_cards(row[index])) for row in rows), default=0)
            if not card_count or index in self.get_columns(*self.roles):
                continue
            if syntax.BOARD_WORD.search(heading):
                suggestions["board"].append(index)
                continue
            if missing_card_count <= 0:
                role = next(free_roles)
                missing_card_count = self.options["game"].hand
            suggestions[role].append(index)
            missing_card_count -= card_count
        return " ".join(map(self.table.format_column_option, suggestions, suggestions.values()))

    def _validate_role(self, role: str) -> None:
        """Reject a `role` that several columns claim, or whose stake is ambiguous."""
        table = self.table
        indices = self.roles[role]
        if len(indices) > 1 and role not in self._explicit_roles:
            hint = " or ".join(map(table.format_copy_options, [indices[:-1], indices[1:]]))
            names = {normalize_name(table.headings[index]) for index in indices}
            if _JOINABLE_ROLE.match(role) and len(names) > 1:
                hint += f"; to join them, pass {table.format_column_option(role, indices)}"
            numbers = " and ".join(str(index + 1) for index in indices[:2])
            raise PokerError(f"columns {numbers} have one role; pass {hint}")
        # After --column hand2=Hero, the heading "Hero stake" could mean either seat.
        heading_role = parse_heading(table.headings[indices[0]]).role
        is_renumbered = heading_role != role and heading_role in self.hand_roles
        stake_role = role.replace("hand", "stake")
        if is_renumbered and stake_role in set(self.stake_roles).difference(self._explicit_roles):
            raise PokerError(f"--column renumbers {role}; also pass --column {stake_role}=HEADING")

    def _reject_unmapped_dead_money(self) -> None:
        table = self.table
        indices = [i for i in self.unmapped_columns if _DEAD_MONEY_WORD.search(table.headings[i])]
        if indices and self.stake_count:
            all_indices = self.get_columns("dead_money") + indices
            raise PokerError(
                f"{format_value(table.headings[indices[0]])} may be dead money; "
                f"pass {table.format_column_option('dead_money', all_indices)}; "
                f"if the stakes include it, pass {table.format_copy_options(indices)}"
            )


def _get_families(headings: dict[int, Heading]) -> dict[int, str | int]:
    """Return a key for each column's family. A column with no family is one by itself."""
    return {index: heading.family or index for index, heading in headings.items()}


def _parse_column_options(table: CsvTable, mappings: list[str]) -> Roles:
    """Return the roles that `mappings` assign, each of which has the form ROLE=HEADING."""
    roles: Roles = {}
    for mapping in mappings:
        role_name, _, value = mapping.partition("=")
        role = parse_heading(role_name).role
        if not (role and value):
            raise PokerError(
                f"--column {format_value(mapping)} must be ROLE=HEADING, with a role such as "
                "hand1, board, stake1 or game"
            )
        if role in roles:
            raise PokerError(f"--column {role_name} is repeated; join its headings with +")
        names = [value] if value.strip() in map(str.strip, table.headings) else value.split("+")
        if len(names) > 1 and not _JOINABLE_ROLE.match(role):
            raise PokerError(f"--column {role_name} takes one heading, not {format_value(value)}")
        for name in names:
            indices = table.find_columns(name)
            if len(indices) != 1:
                raise PokerError(
                    f"--column: {len(indices)} columns have the heading {format_value(name)}; "
                    "give one heading, or '#4' for column 4"
                )
            roles.setdefault(role, []).extend(indices)
    return roles
