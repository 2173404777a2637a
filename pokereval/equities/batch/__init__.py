"""Equity for many deals in one call, with a row for each deal."""
