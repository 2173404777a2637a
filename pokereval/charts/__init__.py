"""The odds charts. Each is a short query on the library's functions."""

from .catalogue import chart, chart_names, write_charts
from .table import Cell, Chart

__all__ = ["Cell", "Chart", "chart", "chart_names", "write_charts"]
