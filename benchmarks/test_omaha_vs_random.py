"""One Omaha hand against a random hand."""

import pytest

import pokereval as pe
from benchmarks.inputs import deal_card_groups
from pokereval.deals.decisions import read_request
from pokereval.equities.exact.enumeration import HandProduct
from pokereval.equities.exact.sweeps import OmahaRanges
from pokereval.execution.runner import Runner
from pokereval.kernels.sinks import build_equity_sink


@pytest.mark.parametrize(
    ("street", "board_size", "baseline_type", "target_ratio"),
    [("river", 5, OmahaRanges, 100), ("turn", 4, HandProduct, 10), ("flop", 3, HandProduct, 10)],
)
def test_omaha_hand_against_random_hand(
    make_benchmark, street, board_size, baseline_type, target_ratio
):
    game = pe.get_game("omaha")

    def run_baseline(hand, board):
        request = read_request(game, [hand, "random"], board, "")
        return baseline_type(request, build_equity_sink(game)).run(Runner(1))

    label = f"An Omaha hand against a random hand on a {street}"
    make_benchmark(label, "our method for any range", target_ratio=target_ratio).time_calls(
        lambda hand, board: pe.equity([hand, "random"], board, game=game, threads=1),
        run_baseline,
        lambda count: deal_card_groups(count, 4, board_size),
        call_count=4,
    )
