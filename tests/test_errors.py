"""The helpers that build error messages."""

import pytest

from pokereval.errors import PokerError, prefix_errors


def test_prefix_errors_labels_a_poker_error():
    with pytest.raises(PokerError, match=r"^row 3: invalid card$"), prefix_errors("row 3"):
        raise PokerError("invalid card")


def test_prefix_errors_leaves_other_exceptions_unchanged():
    with pytest.raises(ValueError, match=r"^invalid card$"), prefix_errors("row 3"):
        raise ValueError("invalid card")
