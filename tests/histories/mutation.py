"""Damages the sample histories, for the property-based test and the fuzzer."""

import math
import re
from collections import defaultdict

import pokereval as pe
from tests.helpers import ROOT

SAMPLE_DIRECTORY = ROOT / "examples/histories"
SAMPLE_HANDS = [
    text
    for path in sorted(SAMPLE_DIRECTORY.rglob("*.txt"))
    for text in path.read_text(encoding="utf-8").split("\n\n\n")
]


def mutate_sample(commands):
    """Return a sample hand with the edits of `commands`, which is any text.

    Its first character selects the hand. Each later line has an operation, two characters for a
    position, and text to insert.
    """
    tokens = re.findall(r"\w+|\W", SAMPLE_HANDS[ord(commands[:1] or "0") % len(SAMPLE_HANDS)])
    for command in commands[1:].split("\n"):
        if len(command) >= 3 and tokens:
            operation, high, low = map(ord, command[:3])
            index = (high * 128 + low) % len(tokens)
            if operation % 3 == 0:
                tokens[index] = command[3:]
            elif operation % 3 == 1:
                tokens[index] = tokens[(index + 7 * operation) % len(tokens)]
            else:
                del tokens[index : index + len(command)]
    return "".join(tokens)


def assert_sums_are_consistent(text, directory):
    """Assert that reading `text` gives a clear error, or all-ins whose sums agree."""
    path = directory / "hands.txt"
    path.write_text(text, encoding="utf-8", errors="replace")
    message = ""
    try:
        report = pe.read_all_ins(path, threads=1)
    except pe.PokerError as error:
        message = str(error)
    if message:
        assert message.startswith("no PokerStars or GGPoker hand")
        return
    assert "all-in" in str(report)
    differences = defaultdict(float)
    for result in report.results:
        assert min(result.stake, result.won, result.expected) >= 0
        differences[result.hand, result.time] += result.won - result.expected
    assert all(math.isclose(total, 0, abs_tol=1e-3) for total in differences.values())
