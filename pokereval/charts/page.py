"""The index pages: a self-contained HTML page with every chart, and a Markdown list of links."""

from html import escape
from math import ceil
from pathlib import Path

from ..ranges.grid import CELL_NAMES
from .table import Chart

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def _render_heat_map(chart: Chart) -> str:
    """Return a grid of hands for each column of `chart`, with radio buttons that select one."""
    buttons = []
    grids = []
    for column in chart.columns:
        values = [chart[name, column] for name in CELL_NAMES]
        min_value = min(values)
        value_span = max(values) - min_value
        cells = ""
        for name, value in zip(CELL_NAMES, values):
            intensity = (value - min_value) / value_span
            style = f"background:hsl({60 + 150 * intensity:.0f} 65% {92 - 62 * intensity:.0f}%)"
            if intensity > 0.85:
                style += ";color:#fff"
            cells += f'<div style="{style}"><b>{name}</b>{value:.1f}</div>'
        checked = " checked" if column == "1" else ""
        buttons.append(
            f'<input type="radio" name="opponents" id="n{column}"{checked}>'
            f'<label for="n{column}">{column}</label>'
        )
        grids.append(
            f"<style>#n{column}:checked~#map{column}{{display:grid}}</style>"
            f'<div class="map" id="map{column}">{cells}</div>'
        )
    return "\n".join(['<div class="heat"><p>Number of opponents:</p>', *buttons, *grids, "</div>"])


def _render_curves(chart: Chart) -> str:
    """Return an SVG line plot and its legend. The axes span x = 45 to 445, and y = 210 to 10."""
    curves = list(map(chart.list_percentages, chart.curve_columns))
    tick_interval = ceil(max(map(max, curves)) / 4)
    x_values = [45 + 400 * index / (len(chart.rows) - 1) for index in range(len(chart.rows))]
    shapes = "".join(
        f'<text x="{x:.0f}" y="228" text-anchor="middle">{escape(row)}</text>'
        for x, row in zip(x_values, chart.rows)
    )
    for tick in range(5):
        y = 210 - 50 * tick
        shapes += (
            f'<path d="M45 {y}H445" stroke="#dfe4ea"/><text x="38" y="{y + 4}" text-anchor="end">'
            f"{tick * tick_interval}%</text>"
        )
    legend = []
    for column, curve, colour in zip(chart.curve_columns, curves, _COLOURS):
        points = " ".join(
            f"{x:.0f},{210 - 50 * value / tick_interval:.1f}" for x, value in zip(x_values, curve)
        )
        shapes += f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        label = escape(chart.format_heading(column).removesuffix(": chance"))
        legend.append(f'<span class="key" style="color:{colour}">&#9632; {label}</span>')
    return (
        f'<svg viewBox="0 0 460 235" role="img" aria-label="{escape(chart.title)}">'
        f"{shapes}</svg><p>{' '.join(legend)}</p>"
    )


def _render_body(chart: Chart) -> str:
    if chart.is_matrix:  # As a table, it would be several times the size of the other charts.
        return f'<p>Open it as <a href="{chart.name}.csv">a CSV file</a>.</p>'
    table = f'<div class="wide">{chart.to_table().render("html")}</div>'
    if set(chart.rows) == set(CELL_NAMES):
        return f"{_render_heat_map(chart)}<details><summary>As a table</summary>{table}</details>"
    return _render_curves(chart) + table if chart.curve_columns else table


def _render_section(chart: Chart) -> str:
    body = _render_body(chart)
    return f'<h2 id="{chart.name}">{escape(chart.title)}</h2>\n<p>{escape(chart.note)}</p>\n{body}'


def render_html_page(charts: list[Chart]) -> str:
    links = "".join(f'<a href="#{chart.name}">{escape(chart.title)}</a>' for chart in charts)
    sections = "\n".join(map(_render_section, charts))
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        "<title>Poker odds charts</title>\n"
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<style>{_STYLE}</style></head><body>\n"
        "<h1>Poker odds charts</h1>"
        "<p>Computed by pokereval. Every figure is exact unless its chart says otherwise.</p>\n"
        f"<nav>{links}</nav>\n{sections}\n</body></html>\n"
    )


def render_readme(charts: list[Chart], has_errata: bool) -> str:
    links = "".join(
        f"- [{chart.title}]({chart.name}.md) ([CSV]({chart.name}.csv))\n" for chart in charts
    )
    errata_link = " [The errata](errata.md) show where print is wrong." if has_errata else ""
    return (
        "# Odds charts\n\nWritten by `pokereval charts`. [index.html](index.html) has them all "
        f"on one page.{errata_link}\n\n{links}"
    )
