"""Prize equity and bounties, against `showdown` and `icm` on every deal."""

from itertools import permutations

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities.exact.sweeps import ThreeRanges
from pokereval.equities.methods import AUTO
from pokereval.equities.partition import _select_combo_job
from tests.games.deals import deal_hands, format_seats
from tests.helpers import spy_on

CHIP_UNIT = 720
TURN = "2h7h9cTs"
FINAL_TABLE = {"starting_stacks": [1500, 4000, 3500, 400], "prizes": [500, 300, 200]}


def compute_showdown_prizes(showdown, contributions, stacks, prizes, bounties):
    final_stacks = np.array(stacks)
    final_stacks[: len(contributions)] += np.subtract(showdown.payouts, contributions)
    values = np.array(pe.icm(final_stacks, prizes, starting_stacks=stacks))
    for seat in np.flatnonzero(final_stacks == 0):
        last_pot = [pot for pot in showdown.pots if seat in pot.seats][-1]
        values[: len(contributions)] += bounties[seat] * np.divide(
            last_pot.payouts, last_pot.amount
        )
    return values


@pytest.mark.parametrize("game_name", ["holdem", "omaha-hi-lo", "criss-cross", "double-trouble"])
@pytest.mark.parametrize("run_count", [1, 2])
@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_prize_equity_matches_every_showdown(game_name, run_count, seat_count, rng):
    game = pe.get_game(game_name)
    hands, board, stub = deal_hands(game, seat_count, rng)
    position = game.turn_order[-1]
    unseen_cards = [*stub[:8], board[position]]
    board[position] = "??"
    seats = [*format_seats(game, hands), None]
    stakes = [*(CHIP_UNIT * rng.randint(1, 4) for _ in range(seat_count)), CHIP_UNIT]
    antes = [CHIP_UNIT] + [0] * seat_count
    contributions = np.add(stakes, antes)
    stacks = [*contributions[:-1].tolist(), 2000, 900]
    prizes = [50, 25, 15, 10]
    bounties = [rng.randint(0, 9) for _ in stacks]
    options = {"stakes": stakes, "dead_money": antes}
    expected = [
        compute_showdown_prizes(
            pe.showdown(seats, board, game, runs=list(cards), **options),
            contributions,
            stacks,
            prizes,
            bounties,
        )
        for cards in permutations(unseen_cards, run_count)
    ]
    options |= {"starting_stacks": stacks, "prizes": prizes, "bounties": bounties}
    result = pe.equity(seats, board, stub[8:], game, runs=run_count, **options)
    assert result.prize_equity == pytest.approx(np.mean(expected, axis=0))
    assert result.prize_stderr == (0,) * len(stacks)


@pytest.mark.slow
def test_three_ranges_match_known_values():
    result = pe.equity(["30%", "15%", "JcJd"], method="exact", **FINAL_TABLE)
    assert result.prize_equity == pytest.approx([91.17, 322.67, 343.07, 243.09], abs=0.005)


@pytest.mark.parametrize(
    ("hands", "board", "compute_breakdown"),
    [
        (["QQ+,AK", "JJ-88:0.5,AQs"], "", lambda result: result.by_combo(1)),
        (["QQ+,AK", "JJ-88:0.5,AQs"], "", lambda result: result.by_combo(0).by_class()),
        (["QQ+,AK", "JJ-88", "JTs,87s"], TURN, lambda result: result.by_combo(2).by_class()),
        (["QQ+,AK", "JJ-88", "JTs,87s"], TURN, lambda result: result.by_next_card()),
        (["AKs", "QQ"], "", lambda result: result.by_flop()),
    ],
)
def test_breakdown_adds_up_to_its_parent(hands, board, compute_breakdown):
    result = pe.equity(hands, board, bounties=40, **FINAL_TABLE)
    frame = compute_breakdown(result).to_frame()
    totals = frame["probability"] @ frame.filter(like="prize_equity")
    assert list(totals) == pytest.approx(result.prize_equity)


def test_one_sweep_gives_the_prizes_of_every_combo():
    ranges = ["30%", "15%", "40%"]
    with spy_on(ThreeRanges, "accumulate_by_combo") as sweep:
        combos = pe.equity(ranges, TURN, bounties=40, **FINAL_TABLE).by_combo(0)
        prizes = {combo: combos[combo].prize_equity for combo in combos}
    assert sweep.call_count == 2
    expected = pe.equity(["AsKs", *ranges[1:]], TURN, bounties=40, **FINAL_TABLE)
    assert prizes["AsKs"] == pytest.approx(expected.prize_equity)


@pytest.mark.parametrize("hands", [["30%", "15%", "JcJd"], ["AhKh", "QsQd", "random"]])
def test_sampled_prize_equity_is_calibrated(hands):
    options = {"board": "2h7h9c", "bounties": 100, **FINAL_TABLE}
    expected = pe.equity(hands, method="exact", **options).prize_equity
    results = [
        pe.equity(hands, method="monte-carlo", trials=5000, seed=seed, **options)
        for seed in range(200)
    ]
    errors = np.array([result.prize_equity for result in results]) - expected
    stderrs = np.mean([result.prize_stderr for result in results], axis=0)
    assert (abs(errors.mean(axis=0)) < 4 * stderrs / len(results) ** 0.5).all()
    assert errors.std(axis=0) / stderrs == pytest.approx(1, abs=0.33)


def test_result_shows_prize_equity():
    result = pe.equity(["AhKh", "QsQd", None], TURN, **FINAL_TABLE)
    assert sum(result.prize_equity) == pytest.approx(1000)
    assert list(result.to_frame()["prize_equity"]) == list(result.prize_equity[:3])
    assert f"{result.prize_equity[0]:.2f}" in str(result)
    assert f"other players {result.prize_equity[3]:.2f}" in str(result)
    assert pe.equity(["AhKh", "QsQd"], stakes=[1, 1]).prize_equity is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prizes": None}, "needs starting_stacks=.*prizes="),
        ({"starting_stacks": None, "bounties": 5}, "needs starting_stacks="),
        ({"starting_stacks": [10, 20]}, "3 seats, but starting_stacks has length 2"),
        ({"starting_stacks": [10, 20, 30, 0]}, "player 4 has a starting stack of 0"),
        ({"prizes": [1, 2]}, "cannot rise"),
        ({"stakes": [1501, 4000, 0]}, "cannot exceed"),
        ({"stakes": [1475, 4000, 0]}, "neither called 4,000 nor gone all in"),
        ({"stakes": [1500, 4000, 3500]}, "cannot have folded"),
        ({"stakes": [1500, 1500, 0], "dead_money": 50}, "an amount for each seat"),
        ({"bounties": [1, 2]}, "bounties has length 2"),
        ({"bounties": -1}, "bounties must be a number"),
    ],
)
def test_inconsistent_tournament_raises(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(["AhKh", "QsQd", None], **FINAL_TABLE | options)


def test_prize_equity_raises_when_a_pot_can_be_carried():
    game = pe.get_game("holdem").replace(pot=["eight-or-better"])
    with pytest.raises(pe.PokerError, match="a winner for every pot"):
        _ = pe.equity(["Ah3h", "QsQd"], TURN, game=game, **FINAL_TABLE).prize_equity


def test_default_stakes_leave_out_the_antes():
    options = {"board": TURN, "dead_money": [0, 200, 50], **FINAL_TABLE}
    hands = ["AhKh", "QsQd", None]
    assert pe.equity(hands, **options) == pe.equity(hands, stakes=[1500, 3800, 0], **options)


def test_sweep_is_selected_if_the_prizes_of_separate_combos_would_be_slower():
    result = pe.equity(["30%", "15%", "JcJd"], trials=100, seed=1, **FINAL_TABLE)
    request = result._parent_request
    assert isinstance(_select_combo_job(request, 0, AUTO), ThreeRanges)
    request = request._replace(stakes=request.stakes._replace(tournament=None))
    assert _select_combo_job(request, 0, AUTO) is None
