"""Expected chips and declarations, compared with the mean of `showdown` over every runout."""

import csv
import io
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import pokereval as pe
from pokereval.equities.exact.per_pot import PerPotJob
from pokereval.equities.exact.sweeps import ThreeRanges
from tests.games.deals import choose_rows, deal_hands, format_seats, list_deck, list_upcards
from tests.helpers import make_random_hands, spy_on

CHIP_UNIT = 720
"""A stake that divides evenly in every split, so that no pot has an odd chip."""


def deal_and_enumerate_showdowns(game, rng, has_declarations):
    """Return arguments for `equity` with two unknown cards, and their outcomes and mean shares."""
    hands, board, stub = deal_hands(game, 3, rng)
    hides_board = game.board > 1 and not game.distinct_board
    hidden_positions = (
        [(board, -1), (board, -2)] if hides_board else [(hands[0], 0), (hands[-1], 0)]
    )
    unseen_cards = stub[:4] + [cards[index] for cards, index in hidden_positions]
    known = board + [card for hand in hands for card in hand]
    dead = [card for card in list_deck(game) if card not in unseen_cards + known]
    folded = rng.randrange(4)

    def insert_folded_seat(values):
        if not values:
            return values
        return [*values[:folded], None, *values[folded:]]

    options = {
        "stakes": [CHIP_UNIT * rng.choice([0, 1, 2, 2, 5]) for _ in range(4)],
        "rows": insert_folded_seat(choose_rows(game, 3)),
        "declare": insert_folded_seat(rng.choices(["high", "low", "both"], k=3))
        if has_declarations
        else None,
        "both": rng.choice(["remove", "block"]),
    }
    if game.follow:
        options["upcards"] = list_upcards(game, hands)
    results = []
    for drawn in permutations(unseen_cards, 2):
        for (cards, index), card in zip(hidden_positions, drawn):
            cards[index] = card
        results.append(
            pe.showdown(insert_folded_seat(format_seats(game, hands)), board, game, **options)
        )
    for cards, index in hidden_positions:
        cards[index] = "??"
    outcomes = Counter(result.payouts for result in results)
    seats = insert_folded_seat(format_seats(game, hands))
    options |= {"hands": seats, "board": board, "dead": dead, "game": game}
    options["assume"] = game.assume or None
    probabilities = {payouts: count / len(results) for payouts, count in outcomes.items()}
    return options, probabilities, np.mean([result.shares for result in results], axis=0)


def compute_mean_payouts(outcomes):
    return np.array(list(outcomes.values())) @ np.array(list(outcomes))


def assert_matches_showdowns(game, rng, has_declarations=False):
    arguments, outcomes, shares = deal_and_enumerate_showdowns(game, rng, has_declarations)
    exact = pe.equity(**arguments)
    assert exact.exact
    assert exact.equity == pytest.approx(shares)
    assert exact.payouts == pytest.approx(compute_mean_payouts(outcomes))
    assert exact.outcomes == pytest.approx(outcomes)
    sampled = pe.equity(**arguments, method="monte-carlo", trials=3000, seed=1)
    assert (
        abs(compute_mean_payouts(outcomes) - sampled.payouts)
        <= 4.5 * np.array(sampled.payout_stderr) + 1e-9
    ).all()
    assert compute_mean_payouts(sampled.outcomes) == pytest.approx(sampled.payouts)
    assert set(sampled.outcomes) <= set(outcomes)


@pytest.mark.parametrize("game", pe.list_games(), ids=lambda game: game.name)
def test_payouts_match_showdowns_in_every_game(game, rng):
    for _ in range(10 if game.name in ("holdem", "omaha-hi-lo", "stud", "stud-hi-lo") else 2):
        assert_matches_showdowns(game, rng)


@pytest.mark.parametrize(
    "name",
    [
        "omaha-hi-lo",
        "holdem-hi-lo",
        "stud-hi-lo-open",
        "anaconda",
        "double-trouble",
        "doogie",
        "seven-twenty-seven",
        "good-bad-ugly",
    ],
)
def test_payouts_with_declarations_match_showdowns(name, rng):
    for _ in range(8):
        assert_matches_showdowns(pe.get_game(name), rng, has_declarations=True)


def test_three_way_all_in_is_solved_per_pot():
    with spy_on(PerPotJob, "run") as per_pot_calls:
        result = pe.equity(["AsKs", "QhQd", "JcJd"], stakes=[50, 100, 200])
    assert per_pot_calls.called
    assert result.payouts == pytest.approx([59.267, 145.945, 144.788], abs=5e-4)
    assert compute_mean_payouts(result.outcomes) == pytest.approx(result.payouts)
    assert next(iter(result.outcomes)) == (0, 250, 100)
    assert result.payout_stderr == (0, 0, 0)
    assert pe.equity(["AsKs", "QhQd"]).payouts is None


@pytest.mark.parametrize("game", ["holdem", "omaha-hi-lo"])
def test_outcomes_include_flushes_that_win_only_a_side_pot(game, rng):
    for _ in range(4):
        seats = format_seats(pe.get_game(game), deal_hands(pe.get_game(game), 5, rng)[0])
        result = pe.equity(seats, game=game, stakes=rng.sample(range(1, 50), 5))
        assert compute_mean_payouts(result.outcomes) == pytest.approx(result.payouts, abs=1e-8)


@pytest.mark.parametrize("stakes", [[10, 20, 30], [30, 10, 20], [30, 30, 10], [10, 10, 10]])
@pytest.mark.parametrize("first", ["AK,76s:0.5", "AhQh"])
def test_three_range_payouts_match_outcomes_and_breakdown(first, stakes):
    with spy_on(ThreeRanges, "accumulate_by_combo") as sweep_calls:
        result = pe.equity([first, "20%", "99+,AJ+"], "Ks9h4h2c", stakes=stakes)
        assert compute_mean_payouts(result.outcomes) == pytest.approx(result.payouts)
    assert sweep_calls.called
    breakdown = result.by_combo(2)
    mean_payouts = sum(
        probability * np.array(breakdown[combo].payouts)
        for combo, probability in breakdown.probability.items()
    )
    assert mean_payouts == pytest.approx(result.payouts)


@pytest.mark.parametrize(
    ("hands", "game"),
    [(["AK", None, "15%"], "holdem"), (["AA2", None, "KK@30,A23"], "omaha-hi-lo")],
)
def test_two_ranges_contest_the_stake_of_a_folded_seat(hands, game):
    result = pe.equity(hands, "Ks8h4h2c", game=game, stakes=[40, 5, 100])
    assert result.payouts == pytest.approx(85 * np.array(result.equity) + [0, 0, 60])
    assert compute_mean_payouts(result.outcomes) == pytest.approx(result.payouts)
    assert list(result.by_combo(2).by_class().to_columns())[2:4] == ["equity1", "equity3"]
    with pytest.raises(pe.PokerError, match="has folded"):
        result.by_combo(1)


@pytest.mark.parametrize(
    "hands", [["AK", "QQ", "JJ+", "20%"], ["KK+,AK", "QQ+", "QQ+,AKs", "KK+", "AK,QQ:0.2"]]
)
def test_payout_standard_errors_are_calibrated(hands):
    arguments = {"hands": hands, "board": "2c7d9hTs", "stakes": [10, 50, 30, 80, 20][: len(hands)]}
    expected = pe.equity(**arguments, method="exact").payouts
    runs = [
        pe.equity(**arguments, method="monte-carlo", trials=4000, seed=seed) for seed in range(100)
    ]
    z_scores = [(run.payouts[1] - expected[1]) / run.payout_stderr[1] for run in runs]
    assert abs(np.mean(z_scores)) < 0.4
    assert 0.75 < np.std(z_scores) < 1.3
    assert compute_mean_payouts(runs[0].outcomes) == pytest.approx(runs[0].payouts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stakes": [1, 2]}, "3 seats, but stakes has length 2"),
        ({"stakes": [1, 2, -3]}, "a stake must be"),
        ({"stakes": [1, 2, 3], "hands": ["AsKs", None, None]}, "have not folded"),
        ({"hands": ["AsKs", None, "2c2d"]}, "give stakes= and mark it as folded"),
        ({"declare": ["high"] * 3}, "no high and low"),
        ({"stakes": [1, 2, 3], "device": "cuda"}, "takes no stakes"),
    ],
)
def test_invalid_arguments_raise(options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(**{"hands": ["AsKs", "QhQd", "JcJd"]} | options)


@pytest.mark.parametrize(
    ("game", "hole_count", "board_count"),
    [
        ("holdem", 2, 3),
        ("omaha-hi-lo", 4, 4),
        ("stud", 6, 0),
        ("criss-cross", 4, 5),
        ("razz", 7, 0),
    ],
)
def test_batch_payouts_match_single_calls(game, hole_count, board_count):
    cards = make_random_hands(40, 4 * hole_count + board_count).astype(int)
    hands = cards[:, board_count:].reshape(40, 4, hole_count)
    boards = cards[:, :board_count]
    hands[::3, 1] = -1
    stakes = np.random.default_rng(1).choice([0, 10, 10, 25.5, 80], (40, 4))
    if game == "stud":
        hands[:, 3] = -1
    stakes[::6, 1] = np.nan
    payouts = pe.equity_batch(hands, boards, game, stakes=stakes)
    assert (np.isnan(payouts) == np.isnan(stakes)).all()
    for row in range(40):
        seats = [None if hand[0] < 0 else hand for hand in hands[row]]
        single_result = pe.equity(seats, boards[row], game=game, stakes=np.nan_to_num(stakes[row]))
        assert np.nan_to_num(payouts[row]) == pytest.approx(single_result.payouts)


def test_batch_samples_payouts_and_rejects_invalid_stakes():
    options = {"against": ["QQ+", "random"], "stakes": [10, 30, 20]}
    payouts = pe.equity_batch(["AhKh", "7c7d"], "2h7h9c", trials=20_000, seed=1, **options)
    expected = pe.equity(["7c7d", "QQ+", "random"], "2h7h9c", stakes=[10, 30, 20]).payouts
    assert payouts[1] == pytest.approx(expected, abs=0.5)
    with pytest.raises(pe.PokerError, match="row 1: seat 2 has a hand but no stake"):
        pe.equity_batch([["AhKh", "7c7d"]] * 2, stakes=[[1, 2], [1, None]])
    with pytest.raises(pe.PokerError, match=r"shape \(2, 2\)"):
        pe.equity_batch([["AhKh", "7c7d"]] * 2, stakes=[1, 2, 3])


@pytest.mark.parametrize("dtype", [bool, complex, "datetime64[D]", "timedelta64[s]"])
@pytest.mark.parametrize("make_array", [np.array, np.ma.array])
def test_batch_rejects_stakes_that_are_not_real_numbers(make_array, dtype):
    with pytest.raises(pe.PokerError, match="stakes must be numbers"):
        pe.equity_batch([["AhKh", "7c7d"]], stakes=make_array([1, 2], dtype))


@pytest.mark.parametrize("copy_count", [1, 30])
def test_csv_with_stakes_gains_expected_payout_columns(run, copy_count):
    lines = [
        "AsKs,QhQd,JcJd,2h7h9c,50,100,200,",
        "AsKs,fold,JcJd,,$40,5,200,1.5",
        "AsKs,QhQd,,,7,9,,",
        "AsKs,QhQd,,,,,,",
    ]
    text = "hand1,hand2,hand3,board,Stake 1,Stake 2,Stake 3,Stake 4\n" + "\n".join(
        lines * copy_count
    )
    output = run("equity --file -", input=text).split("\n", 1)[1]
    rows = list(csv.DictReader(io.StringIO(output)))[-4:]
    payouts = [[row[f"expected_payout{seat}"] for seat in range(1, 5)] for row in rows]
    first = pe.equity(["AsKs", "QhQd", "JcJd"], "2h7h9c", stakes=[50, 100, 200])
    second = pe.equity(["AsKs", None, "JcJd", None], stakes=[40, 5, 200, 1.5])
    assert list(map(float, payouts[0][:3])) == pytest.approx(first.payouts)
    assert list(map(float, payouts[1])) == pytest.approx(second.payouts)
    assert (payouts[0][3], payouts[2][2:], payouts[3]) == ("", ["", ""], [""] * 4)
    assert (rows[1]["equity2"], float(rows[1]["equity3"])) == ("", pytest.approx(second.equity[2]))
    assert run("equity --file -", input=output).split("\n", 1)[1] == output


def test_command_accepts_stakes_and_declarations(run):
    assert "144.788" in run("equity AsKs QhQd - JcJd --stakes 50,100,0,200")
    assert "33.8331%" in run("equity As2h3d4c KsKhQdQc --game plo8 --declare both,high")
