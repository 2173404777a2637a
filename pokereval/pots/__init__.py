"""Showdowns, side pots, declarations, raise limits and the Independent Chip Model.

A *seat* is a place at the table, and it is *live* unless it has folded. A *player* is one hand of a
live seat; a few games give a seat several. A *run* is one of several boards for the same deal.
"""
