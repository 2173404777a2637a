"""The public functions, which list the charts, compute one, and write them to a directory."""

__lazy_modules__ = [
    "pokereval.charts.errata",
    "pokereval.charts.manifest",
    "pokereval.charts.page",
    "pokereval.equities.methods",
]

from collections.abc import Iterable
from pathlib import Path

from ..containers import read_list
from ..equities.methods import read_device
from ..errors import PokerError, format_value, look_up_name
from ..execution.executors import OptionalExecutor
from ..execution.runner import Progress, Runner, read_runner
from . import holdem, omaha, showdowns, stud
from .definitions import ChartDefinition
from .errata import render_errata
from .manifest import validate_output_paths, write_files
from .page import render_html_page, render_readme
from .starting_hands import HOLDEM_DEFINITION, MATCHUPS_DEFINITION, OMAHA_DEFINITION
from .table import Chart

_DEFINITIONS = {
    definition.name: definition
    for definition in (
        HOLDEM_DEFINITION,
        *holdem.CHART_DEFINITIONS,
        MATCHUPS_DEFINITION,
        OMAHA_DEFINITION,
        *omaha.CHART_DEFINITIONS,
        *stud.CHART_DEFINITIONS,
        *showdowns.CHART_DEFINITIONS,
    )
}


def chart_names(costly: bool = False) -> list[str]:
    """Return the names of the default charts. `costly` adds the chart that takes minutes.

    >>> pe.chart_names()[0]
    'holdem-starting-hands'
    """
    return [name for name in _DEFINITIONS if costly or name != OMAHA_DEFINITION.name]


def _get_definition(name: str, device: str) -> ChartDefinition:
    """Return the definition of the chart `name`, which must support `device`."""
    definition = look_up_name(name, _DEFINITIONS, "chart")
    if device != "cpu" and not definition.supports_gpu:
        raise PokerError(
            f"a GPU only samples the starting-hand charts, not {definition.name}; name only those"
        )
    return definition


def chart(
    name: str,
    *,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    device: str = "cpu",
    progress: Progress = None,
) -> Chart:
    """Compute the chart `name`. The options affect only the sampled charts.

    >>> round(pe.chart("holdem-outs")["9", "flop_to_river_probability"], 2)
    34.97
    """
    device = read_device(device)
    return _get_definition(name, device).build(read_runner(threads, executor, progress), device)


def write_charts(
    folder: str | Path,
    names: Iterable[str] | None = None,
    *,
    overwrite: bool = False,
    threads: int | None = None,
    executor: OptionalExecutor = None,
    device: str = "cpu",
    progress: Progress = None,
) -> list[Path]:
    """Write each chart in `names` to `folder` as CSV and as Markdown, and return the paths.

    The default set also gets index pages and, if `folder` has `published/`, the errata.
    Without `overwrite`, a file that pokereval did not write, or that was edited, is an error.

    >>> [path.name for path in pe.write_charts("charts", ["holdem-outs"])]
    ['holdem-outs.csv', 'holdem-outs.md']
    """
    if not isinstance(overwrite, bool):
        raise PokerError(f"overwrite must be True or False, not {format_value(overwrite)}")
    has_index = names is None
    names = chart_names() if has_index else read_list(names, "chart names", 100)
    device = read_device(device)
    definitions = [_get_definition(name, device) for name in names]
    runner = read_runner(threads, executor, progress)
    output_directory = Path(folder)
    causes_path = output_directory / "published/causes.toml"
    has_errata = has_index and causes_path.is_file()

    # The output paths are validated first, because computing the charts may take minutes.
    file_names = [f"{name}.{suffix}" for suffix in ("csv", "md") for name, *_ in definitions]
    if has_index:
        file_names += ["index.html", "README.md"]
    if has_errata:
        file_names += ["errata.md", "errata.csv"]
    validate_output_paths(output_directory, file_names, overwrite)
    output_directory.mkdir(parents=True, exist_ok=True)

    charts = _build_charts(definitions, runner, device)
    texts = {f"{chart.name}.csv": chart.to_csv() for chart in charts}
    texts |= {f"{chart.name}.md": chart.to_markdown() for chart in charts}
    if has_index:
        texts["index.html"] = render_html_page(charts)
        texts["README.md"] = render_readme(charts, has_errata)
    if has_errata:
        texts |= render_errata(charts, causes_path)
    write_files(output_directory, texts, overwrite)
    return [output_directory / name for name in texts]


def _build_charts(definitions: list[ChartDefinition], runner: Runner, device: str) -> list[Chart]:
    charts = []
    with runner.report_progress("charts") as report:
        for index, definition in enumerate(definitions):
            chart_runner = runner.create_subrunner(report, index, len(definitions))
            charts.append(definition.build(chart_runner, device))
            report((index + 1) / len(definitions))
    return charts
