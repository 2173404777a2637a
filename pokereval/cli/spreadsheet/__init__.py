"""`pokereval equity --file`, which appends the equity of each row to a copy of a CSV file.

The file is read in several passes, each in blocks of rows so that memory use is bounded. The first
passes (`layout` and `profile`) decide what depends on every row. The last pass parses each row to
the arguments of `equity` (`deals`), solves it (`solver`) and writes it (`output`).

The *header* is the row of *headings*, and *titles* are any rows above it. A column's *role* is its
part in a deal, such as hand1, board or stake2. A column with no role is *unmapped* and is copied.
"""

import os
from typing import Any, BinaryIO, TextIO

import click

from ...errors import PokerError, prefix_errors, validate_int
from ...execution.progress import report_progress
from ...execution.runner import MAX_SEED
from ...games import get_game
from ...pots.chips import read_amount
from .deals import DealParser
from .layout import Layout
from .output import ResultWriter, open_output
from .solver import solve_batches, solve_deal
from .table import open_input


def write_equity_file(input_name: str, output_name: str, overwrite: bool, **options: Any) -> int:
    """Copy the input to the output with each row's equity, and return the number of deals.

    `options` has `column`, `copy`, and the default arguments of `equity` for every row.
    """
    options = {name: value for name, value in options.items() if value is not None}
    options["game"] = get_game(options["game"])  # A game file is loaded once, not for each row.
    validate_int(options.get("seed", 0), "seed", 0, MAX_SEED)
    if stakes := options.get("stakes"):
        options["stakes"] = [read_amount(stake, "--stakes") if stake else stake for stake in stakes]
    if dead_money := options.get("dead_money"):
        amounts = dead_money if isinstance(dead_money, tuple) else [dead_money]
        options["dead_money"] = sum(read_amount(amount or 0, "--dead-money") for amount in amounts)
    if input_name != "-" and os.path.exists(input_name) and os.path.exists(output_name):
        overwrite = overwrite or os.path.samefile(input_name, output_name)
    # The input closes first, because it may be the output and Windows cannot replace an open file.
    with open_output(output_name, overwrite) as output:
        try:
            with open_input(input_name) as file:
                return _convert_file(file, output, options)
        except (PokerError, UnicodeError) as error:
            label = "standard input" if input_name == "-" else input_name
            raise PokerError(f"{label}: {error}") from None


def _convert_file(file: TextIO, output: BinaryIO, options: dict[str, Any]) -> int:
    """Write each row of `file` to `output` with its results, and return the number of deals."""
    layout = Layout(file, **options)
    click.echo(layout.describe_roles(), err=True)
    parser = DealParser(layout)
    writer = ResultWriter(output, layout)
    file_size = os.fstat(file.fileno()).st_size
    stop_fraction = 0.0
    deal_count = 0
    with report_progress(False if output.isatty() else None, "rows") as report:
        for block in layout.table.read_blocks():
            start_fraction = stop_fraction
            stop_fraction = file.buffer.tell() / file_size
            deals = parser.parse_block(block)
            results = solve_batches(deals, layout.option_roles, writer.result_headings)
            for index, (line_number, deal) in enumerate(deals.items()):
                if line_number in results:
                    continue
                fraction = start_fraction + (stop_fraction - start_fraction) * index / len(deals)
                report(fraction)
                deal["progress"] = lambda _, fraction=fraction: report(fraction)
                deal_number = deal_count + index + 1
                with prefix_errors(f"line {line_number}"):
                    results[line_number] = solve_deal(deal, deal_number, writer.result_headings)
            writer.write_block(block, results)
            report(stop_fraction)
            deal_count += len(deals)
    return deal_count
