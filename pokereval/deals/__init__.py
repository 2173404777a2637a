"""Parsing and validation of a deal's seats, board and decisions, and dealing from the result."""
