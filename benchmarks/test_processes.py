"""New processes and commands.

The ratio to `import numpy` is inverted like any other: 0.59x means 1.7 times as long.
"""

import compileall
import subprocess
import sys

import pytest

from benchmarks.inputs import MEDIUM_RANGE, deal_card_groups, perturb_range
from benchmarks.peers import import_optional_peer
from tests.helpers import ROOT

SCRIPT_TARGET_RATIO = 1 / 1.7
COMMAND_TARGET_RATIO = 1 / 2
ROUND_COUNT = 15
FIRST_ANSWERS = {
    "`evaluate`": "pe.evaluate('{0}{1}{flop}')",
    "two hands": "pe.equity(['{0}', '{1}'])",
    "a hand against a range on a flop": "pe.equity(['{0}', '{range}'], '{flop}')",
    "two percentage ranges": "pe.equity(['15%', '25%'])",
    "a hand against five random hands": "pe.equity(['{0}'], opponents=5)",
    "two Omaha hands": "pe.equity(['{0}{1}', '{2}{3}'], game='omaha')",
    "an Omaha hand against 10%": "pe.equity(['{0}{1}', '10%'], game='omaha')",
    "two stud hands": "pe.equity(['{0}{flop}', '{1}{2}'], game='stud-hi-lo')",
    "`showdown`": "pe.showdown(['{0}', '{1}'], '{flop}{2}', stakes=[50, 100])",
    "`hits`": "pe.hits('{range}', '{flop}')",
    "`hand_odds`": "pe.hand_odds('{0}', '{flop}')",
}
PEER_FIRST_ANSWERS = [
    ("`evaluate`", "holdem_hand_evaluator", "evaluate_hand('{0}{1}{flop}')"),
    ("two hands", "pokerfast.equity", "equity(['{0}', '{1}'], '', '')"),
    (
        "a hand against a range on a flop",
        "pokerfast.equity",
        "equity(['{0}', '{range}'], '{flop}')",
    ),
    ("two Omaha hands", "poker_equity", "exact_from_text('omaha', ['{0}{1}', '{2}{3}'])"),
]
COMMANDS = [
    "eval {0}{1}{flop}",
    "equity {0} {1}",
    "equity {0} {range} --board {flop}",
    "equity {0} --opponents 5",
    "showdown {0} {1} --board {flop}{2} --stakes 50,100",
    "icm 5000 3000 2000 --prizes 50,30,20",
    "keep {0}{flop} --against {1} --game five-card-draw",
    "odds {0} --board {flop}",
    "outs {0} --board {flop}",
    "nuts {flop}",
    "hit 9",
    "pot-odds 90 10",
    "range {range}",
    "range {range} --board {flop}",
    "games",
    "charts holdem-outs",
]


@pytest.fixture(autouse=True, scope="module")
def _compile_bytecode():
    """Compile the package as pip does, so that no timed process has to."""
    compileall.compile_dir(ROOT / "pokereval", quiet=1)


def make_process_callable(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def fill_with_random_cards(*templates):
    *hands, flop = deal_card_groups(1, 2, 2, 2, 2, 3)[0]
    range_text = perturb_range(MEDIUM_RANGE)
    return [template.format(*hands, flop=flop, range=range_text) for template in templates]


def time_first_answer(paired_benchmark, name, baseline_template):
    def make_callables():
        script_template = f"import pokereval as pe; print({FIRST_ANSWERS[name]})"
        scripts = fill_with_random_cards(script_template, baseline_template)
        return [make_process_callable("-c", script) for script in scripts]

    paired_benchmark.time_rounds(make_callables, round_count=ROUND_COUNT)


@pytest.mark.parametrize("name", FIRST_ANSWERS)
def test_first_answer(make_benchmark, name):
    paired_benchmark = make_benchmark(
        f"First answer: {name}", "`import numpy`", SCRIPT_TARGET_RATIO
    )
    time_first_answer(paired_benchmark, name, "import numpy")


@pytest.mark.parametrize(("name", "module_name", "call"), PEER_FIRST_ANSWERS)
def test_first_answer_against_peer(make_benchmark, name, module_name, call):
    import_optional_peer(module_name)
    peer_name = module_name.partition(".")[0].replace("_", "-")
    paired_benchmark = make_benchmark(f"First answer: {name}", f"that of {peer_name}")
    time_first_answer(paired_benchmark, name, f"import {module_name}; print({module_name}.{call})")


@pytest.mark.parametrize("command", COMMANDS)
def test_command(make_benchmark, command):
    def make_callables():
        [line] = fill_with_random_cards(command)
        run_command = make_process_callable("-m", "pokereval", *line.split())
        return run_command, make_process_callable("-c", "import numpy")

    example = command.format("AhKh", "QsQd", "3c4d", flop="2h7h9c", range="RANGE")
    make_benchmark(f"`pokereval {example}`", "`import numpy`", COMMAND_TARGET_RATIO).time_rounds(
        make_callables, round_count=ROUND_COUNT
    )
