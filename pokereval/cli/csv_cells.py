"""Escaping of the cells of a CSV file, so that a spreadsheet runs none as a formula."""

import re
from collections.abc import Sequence

_SPECIAL_CHARACTER = re.compile('[,;\t\r\n"=+@-]')
_NEEDS_QUOTES = re.compile('[,;\t\r\n"]')
_SIGNED_NUMBER = re.compile(r" *[+-][$€£]?[0-9., \xa0]*+(?:[eE][+-]?[0-9]+)?[%$€£]? *")
# A spreadsheet that splits at semicolons or tabs ignores a quote that follows a comma. A cell may
# therefore also start after one of those characters, or after a line break.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ \xa0"]*+[=+@-])')


def escape_cells(cells: Sequence[str]) -> Sequence[str]:
    """Put an apostrophe before each formula, and quote each cell that has any separator."""
    if not _SPECIAL_CHARACTER.search("".join(cells)):
        return cells
    escaped = {}
    for cell in set(cells):
        text = cell if _SIGNED_NUMBER.fullmatch(cell) else _FORMULA_START.sub("'", cell)
        escaped[cell] = '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
    return [escaped[cell] for cell in cells]
