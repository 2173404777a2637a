"""The text format of tables."""

from hypothesis import given
from hypothesis import strategies as st

from pokereval.display import Table

CELLS = st.text("aZ1.% ", min_size=1, max_size=9).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=2), st.integers(0, 3))
def test_text_table_matches_tabulate(lines, text_column_count):
    table = Table(lines[0], lines[1:], text_column_count=text_column_count)
    assert table.render_text() == table.render("simple")
