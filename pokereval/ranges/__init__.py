"""Weighted ranges of starting hands, and their notation.

A parser turns range text into a `tree` of set operations. Evaluating the tree gives one of the
`forms`, which `Range` wraps. The modules share these terms:

- A *combo* is one hand of exact cards, such as AhKh.
- A *holding* is the cards that a stud or draw player has so far, which may be fewer than a hand.
- A *word* is an operand with no operator in it, such as QQ+ or AA**.
- A *term* is one of the items that commas separate, such as AKs:0.5.
- A *pattern* is a word that constrains the rank and the suit of each card, as in Omaha's AxAy**.
- A *span* is a run of hands. It is closed if it names both ends (KK-TT), and otherwise open (QQ+).
- A *hand class* is two ranks with a condition on their suits, such as AKs.
- A *hit class*, such as @top-pair, is the hands that make something on a board.
"""

from .card_lists import (
    has_complete_hand_ranges,
    has_partial_hand_ranges,
    has_ranges,
    is_holdings_text,
    is_range_text,
)
from .range import Range
