"""Decisions that depend on every row: the decimal mark, and the unmapped columns to validate."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from ...errors import PokerError, format_value
from .layout import Layout
from .output import find_result_columns
from .syntax import EMPTY, NUMBER, RANGE, STREET_WORD, find_cards, find_game, find_street

_CURRENCY = re.compile("[$€£¥₹₽]")
_UNIT_WORD = "bb|big blind|chip|cent|usd|eur|gbp|cad|aud|chf"
_HEADING_UNIT = re.compile(rf"[$€£¥₹₽]|(?:(?<=[(\[_])|(?<=\bin ))(?:{_UNIT_WORD})(?=s?(?![a-z]))")
_UNIT_ALIASES = {"usd": "$", "eur": "€", "gbp": "£", "big blind": "bb"}
# The integer part of an amount, with optional thousands separators.
_INTEGER = r"(?=[.,]?[0-9])([0-9]*|[1-9][0-9]{0,2}([,\s'’][0-9]{3})+)"
_AMOUNT = re.compile(rf"{_INTEGER}(\.[0-9]*)?([eE][+-]?[0-9]{{1,2}})?")
# For each decimal mark, the translation of an amount to the notation with a decimal point.
_TRANSLATIONS = {".": {}, ",": str.maketrans(".,", ",.")}
_PLACEHOLDER = re.compile(r"(?i)\W*+(|no|none|na|false|0[0.]*|x+|fold(ed)?|muck(ed)?|unknown)\W*")
_WILD_HEADING = re.compile(r"(?i)(?<![a-z])(joker|wild)")
_MIN_FREE_TEXT_VALUES = 6  # Fewer distinct values may be placeholders, such as "not shown".


@lru_cache(maxsize=4096)
def parse_total(decimal_mark: str | None, *cells: str) -> float | None:
    """Return the sum of the amounts in `cells`, or None if they are all empty."""
    amounts = [_parse_amount(cell, decimal_mark) for cell in cells if cell not in EMPTY]
    return sum(amounts) if amounts else None


def _parse_amount(cell: str, decimal_mark: str | None) -> float:
    text = _CURRENCY.sub("", cell, count=1).translate(_TRANSLATIONS[decimal_mark or "."])
    if not _AMOUNT.fullmatch(text.strip()):
        raise PokerError(f"{format_value(cell)} is not an amount, such as 1250 or $1,250.50")
    if decimal_mark is None and re.search("[.,]", text):
        raise PokerError(f"{format_value(cell)} is ambiguous; remove any thousands separator")
    return float(re.sub(r"[,\s'’]", "", text))


def detect_decimal_mark(layout: Layout) -> str | None:
    """Return the decimal mark, or None if it is ambiguous. Raise for mixed marks or units."""
    indices = layout.get_columns(*layout.stake_roles, "dead_money", "pot")
    unit_examples = {
        _UNIT_ALIASES.get(unit, unit): format_value(layout.table.headings[index])
        for index in indices
        for unit in _HEADING_UNIT.findall(layout.table.headings[index].lower())
    }
    mark_examples = {}
    ambiguous_marks = set[str]()  # The point in 1.250 may also separate thousands.
    for index, cells in layout.table.count_cells(indices):
        for cell in cells:
            marks = _find_valid_marks(cell)
            if marks == ".,":
                ambiguous_marks.update(re.findall("[.,]", cell))
            elif marks and marks not in mark_examples:
                mark_examples[marks] = f"{format_value(cell)} in column {index + 1}"
            for unit in _CURRENCY.findall(cell):
                unit_examples.setdefault(unit, format_value(cell))
    for attribute, examples in ("decimal mark", mark_examples), ("currency or unit", unit_examples):
        if len(examples) > 1:
            raise PokerError(f"{' and '.join(examples.values())} must have one {attribute}")
    if mark_examples or not ambiguous_marks:
        return next(iter(mark_examples), ".")
    candidates = _infer_marks_from_copied_columns(layout)
    if unit_examples.keys() - {"bb"}:  # Only big blinds can have a third decimal place.
        candidates -= ambiguous_marks
    return candidates.pop() if len(candidates) == 1 else None


def _find_valid_marks(cell: str) -> str:
    """Return the decimal marks with which `cell` is an amount."""
    text = _CURRENCY.sub("", cell).strip()
    return "".join(mark for mark in ".," if _AMOUNT.fullmatch(text.translate(_TRANSLATIONS[mark])))


def _infer_marks_from_copied_columns(layout: Layout) -> set[str]:
    """Return the decimal marks of the copied numbers, or else "." if commas separate cells."""
    table = layout.table
    indices = layout.explicit_columns.union(layout.unmapped_columns)
    indices.difference_update(*layout.roles.values(), find_result_columns(table.headings).values())
    marks = {_find_valid_marks(cell) for _, cells in table.count_cells(indices) for cell in cells}
    marks &= {".", ","}
    return {"."} if not marks and table.separator == "," else marks


def guess_role(heading: str, cell: str) -> str | None:
    """Return what `cell` may be in a deal: cards, wild, hand, game, all_in_street or None."""
    if _PLACEHOLDER.fullmatch(cell):
        return None
    if NUMBER.fullmatch(cell):
        return "wild" if _WILD_HEADING.search(heading) else None
    if find_cards(cell):
        return "cards"
    if _WILD_HEADING.search(heading):
        return "wild"
    if RANGE.fullmatch(cell):
        return "hand"
    if find_street(cell):
        return "all_in_street"
    if find_game(cell):
        return "game"
    return "all_in_street" if len(cell.split()) <= 3 and STREET_WORD.search(cell) else None


def find_suspect_columns(layout: Layout) -> list[int]:
    """Return the unmapped columns that may hold part of a deal, and are not mostly free text."""
    deal_cell_counts = Counter[int]()
    text_counts = Counter[int]()
    text_values = defaultdict[int, set[str]](set)
    for index, cells in layout.table.count_cells(layout.unmapped_columns):
        for cell, cell_count in cells.items():
            if guess_role(layout.table.headings[index], cell):
                deal_cell_counts[index] += cell_count
            elif not _PLACEHOLDER.fullmatch(cell):
                text_counts[index] += cell_count
                if len(text_values[index]) < _MIN_FREE_TEXT_VALUES:
                    text_values[index].add(cell)
    return [
        index
        for index, deal_cell_count in sorted(deal_cell_counts.items())
        if len(text_values[index]) < _MIN_FREE_TEXT_VALUES or text_counts[index] <= deal_cell_count
    ]
