"""`equity` with `runs`, against `showdown` on every deal."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, permutations
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities.exact.enumeration import DealEnumeration
from pokereval.equities.exact.runs import RunEnumeration
from tests.games.deals import choose_rows, deal_hands, format_seats, list_deck, list_upcards
from tests.helpers import assert_calibrated, assert_near, spy_on
from tests.reference import DECK

HANDS = ["AhKh", "QsQd"]
FLOP = "2h7h9c"
CHIP_UNIT = 4320
"""A stake that divides evenly in every split, so that no pot has an odd chip."""
BOARD_GAMES = [game for game in pe.list_games() if game.board and not game.distinct_board]


@pytest.mark.parametrize("game", BOARD_GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("run_count", [2, 3])
def test_runs_match_every_showdown(game, run_count, rng):
    hands, board, stub = deal_hands(game, 3, rng)
    position = game.turn_order[-1]
    unseen_cards = [*stub[:4], board[position]]
    board[position] = "??"
    used_cards = {*unseen_cards, *board, *(card for hand in hands for card in hand)}
    dead = [card for card in list_deck(game) if card not in used_cards]
    seats = format_seats(game, hands)
    options = {
        "stakes": [CHIP_UNIT * rng.randint(1, 3) for _ in seats],
        "rows": choose_rows(game, 3),
    }
    if game.follow:
        options["upcards"] = list_upcards(game, hands)
    showdowns = [
        pe.showdown(seats, board, game, runs=list(cards), **options)
        for cards in permutations(unseen_cards, run_count)
    ]
    options |= {"runs": run_count, "assume": game.assume or None}
    result = pe.equity(seats, board, dead, game, **options)
    shares = np.array([showdown.shares for showdown in showdowns])
    counts = Counter(showdown.payouts for showdown in showdowns)
    assert (result.exact, result.deals) == (True, len(showdowns))
    assert result.equity == pytest.approx(shares.mean(axis=0))
    assert result.win == pytest.approx((shares == 1).mean(axis=0))
    assert result.tie == pytest.approx(((shares > 0) & (shares < 1)).mean(axis=0))
    assert result.outcomes == pytest.approx(
        {payouts: count / len(showdowns) for payouts, count in counts.items()}
    )
    sample = pe.equity(
        seats, board, dead, game, method="monte-carlo", trials=3000, seed=1, **options
    )
    assert_near(sample, result.equity)


@pytest.mark.parametrize(
    ("hands", "board", "game", "runs"),
    [
        (["Ah??", "QsQd"], FLOP + "Ts", "holdem", 2),
        (["AKs:0.3,JJ", "QQ,76s", "8s8d"], FLOP + "Ts", "holdem", 2),
        (["As2sKdQh", "KsKhJdJc", "Ah3h5c6c"], "3c4dTs", "omaha-hi-lo", ["9d", "9s", "2c"]),
        (["AhKh", "QsQd", "7c6c", "2s2d", "JdTd", "As5s"], FLOP, "holdem-hi-lo", ["3d", ""]),
    ],
)
def test_counting_by_class_matches_general_enumeration(hands, board, game, runs):
    options = {"runs": runs, "stakes": range(1, len(hands) + 1), "method": "exact"}
    with spy_on(RunEnumeration, "accumulate_steps") as counted_steps:
        counted = pe.equity(hands, board, game=game, **options)
        counted_outcomes = counted.outcomes
    with (
        mock.patch.object(RunEnumeration, "supports_request", return_value=False),
        spy_on(DealEnumeration, "accumulate_steps") as general_steps,
    ):
        general = pe.equity(hands, board, game=game, **options)
        assert counted_outcomes == pytest.approx(general.outcomes)
    assert counted_steps.called
    assert general_steps.called
    for name in "equity", "win", "tie", "low", "quartered", "payouts", "deals":
        assert getattr(counted, name) == pytest.approx(getattr(general, name))


def test_winning_twice_matches_a_loop_over_the_first_run():
    unseen_cards = [card for card in DECK if card not in "".join([*HANDS, FLOP])]
    runouts = list(map("".join, combinations(unseen_cards, 2)))
    wins = [
        pe.equity(HANDS, FLOP + cards).win[0] * pe.equity(HANDS, FLOP, cards).win[0]
        for cards in runouts
    ]
    result = pe.equity(HANDS, FLOP, runs=2)
    assert result.win[0] == pytest.approx(np.mean(wins)) == result.outcomes[1, 0]
    assert result.equity == pytest.approx(pe.equity(HANDS, FLOP).equity)


def test_equity_on_two_flops_is_the_mean_with_the_other_flop_dead():
    flops = [FLOP, "Ac3d4d"]
    equities = [pe.equity(["AKs", "QQ"], *order).equity for order in permutations(flops)]
    assert pe.equity(["AKs", "QQ"], runs=flops).equity == pytest.approx(np.mean(equities, axis=0))


@pytest.mark.parametrize("runs", [2, 12])
def test_sample_is_calibrated(runs):
    options = {"runs": runs, "method": "monte-carlo", "trials": 5000}
    results = [pe.equity(["AKs", "QQ+"], FLOP, seed=seed, **options) for seed in range(150)]
    assert_calibrated(results, pe.equity(["AKs", "QQ+"], FLOP).equity)


def test_runs_of_a_distinct_board_match_a_dealer(rng):
    game = pe.get_game("holdem").replace(distinct_board=True)
    stub = ["3c", "3d", "3h", "9d", "Qc", "Ac", "Ad", "5h", "6s", "7c", "7d", "2c", "Jc", "4s"]
    stub += ["Td", "8c", "Kc"]
    board = FLOP + "Ts"
    dead = [card for card in DECK if card not in "".join([*HANDS, board, *stub])]
    rivers = [card for card in stub if card[0] not in board]
    shares = [pe.showdown(HANDS, board, game, runs=pair).shares for pair in permutations(rivers, 2)]
    result = pe.equity(HANDS, board, dead, game, runs=2)
    assert result.win == pytest.approx(np.mean(np.equal(shares, 1), axis=0))
    assert "returned for the next" in result.assumed


@pytest.mark.parametrize(
    ("board", "runs"),
    [
        (FLOP, ["3d", ""]),
        (FLOP, [FLOP + "3d", FLOP]),
        ("", [FLOP + "3d", FLOP]),
        (FLOP, (["3d"], None)),
    ],
)
def test_spellings_of_partial_runs_are_equal(board, runs):
    result = pe.equity(HANDS, board, runs=runs)
    assert (result.runs, result.deals) == ((FLOP + "3d", FLOP), 44 * 43 * 42 // 2)


def test_one_run_is_an_ordinary_deal_with_outcomes():
    result = pe.equity(HANDS, runs=[FLOP])
    assert result.equity == pe.equity(HANDS, FLOP, runs=1).equity == pe.equity(HANDS, FLOP).equity
    assert result.outcomes[1, 0] == pytest.approx(result.win[0])
    turn = result.by_next_card()["3h"]
    assert (turn.runs, turn.outcomes) == ((FLOP + "3h",), {(1, 0): 1})


def test_sampled_outcomes_of_one_run_come_from_the_same_deals():
    result = pe.equity(["AhKh", "15%", "random"], runs=1, trials=100_000, seed=1)
    assert result.outcomes[1, 0, 0] == pytest.approx(result.win[0], abs=1e-12)


def test_combos_add_up_to_their_parent():
    result = pe.equity(["AhKh", "QQ+,AK:0.5"], FLOP, runs=["Qs", "3d"])
    combos = result.by_combo(1)
    assert not [combo for combo in combos if "Qs" in combo]
    for breakdown in combos, combos.by_class():
        split = sum(
            breakdown.probability[key] * breakdown[key].outcomes.get((0.5, 0.5), 0)
            for key in breakdown
        )
        assert split == pytest.approx(result.outcomes[0.5, 0.5])


@pytest.mark.slow
def test_result_does_not_depend_on_the_executor():
    arguments = ["AhKh", "QQ+,AK"], FLOP
    with ProcessPoolExecutor(2) as executor:
        assert pe.equity(*arguments, runs=2, executor=executor) == pe.equity(*arguments, runs=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": 0}, "from 1 to 12"),
        ({"runs": 13}, "from 1 to 12"),
        ({"runs": True}, "from 1 to 12"),
        ({"runs": FLOP}, "a number or a list"),
        ({"runs": []}, "at least one"),
        ({"runs": 10}, "deck runs out"),
        ({"runs": 2, "board": FLOP + "3c4c"}, "none is to come"),
        ({"runs": [FLOP, "3c4c2h"]}, "2h is dealt twice"),
        ({"runs": [FLOP, "3c4cAh"]}, "Ah appears twice, in a hand and in run 2"),
        ({"runs": ["3c4c5c", ""], "board": FLOP}, "run 1 has 3 cards"),
        ({"runs": 2, "game": "stud"}, "no board"),
        ({"runs": 2, "device": "cuda"}, "takes no stakes, declarations or runs"),
    ],
)
def test_invalid_runs_raise(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(HANDS, **options)


@pytest.mark.parametrize("method_name", ["by_flop", "by_next_card"])
def test_breakdown_by_board_needs_one_run(method_name):
    with pytest.raises(pe.PokerError, match="needs one run"):
        getattr(pe.equity(HANDS, runs=2, trials=100), method_name)()
