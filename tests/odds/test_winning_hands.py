"""`estimate_winning_hands`, compared with brute force and with the reference scorer."""

import json
import pickle
from collections import Counter, defaultdict
from itertools import product
from math import hypot, prod

import numpy as np
import pytest

import pokereval as pe
from pokereval.odds.winning_hands import estimate_parts
from tests import reference_scorer
from tests.games.deals import deal_hands

HIGH_CARD = pe.Game("high card", hand=1, deck=36, pot=[{"ranking": "points", "values": "ace-11"}])
HIGH_CARD_COUNTS = {6: 4, 7: 4, 8: 4, 9: 4, 10: 16, 11: 4}


def enumerate_high_card(seat_count):
    """Return the exact probability that each total of `HIGH_CARD` wins, and its mean share."""
    wins = Counter()
    seats = Counter()
    shares = Counter()
    for totals in product(HIGH_CARD_COUNTS, repeat=seat_count):
        deal_count = prod(
            HIGH_CARD_COUNTS[total] - totals[:index].count(total)
            for index, total in enumerate(totals)
        )
        wins[max(totals)] += deal_count
        seats[totals[0]] += deal_count
        if totals[0] == max(totals):
            shares[totals[0]] += deal_count / totals.count(totals[0])
    probabilities = {total: count / wins.total() for total, count in wins.items()}
    return probabilities, {total: shares[total] / seats[total] for total in seats}


def test_small_game_matches_brute_force():
    probabilities, shares = enumerate_high_card(3)
    odds = pe.estimate_winning_hands(HIGH_CARD, 3, seed=1)
    assert isinstance(odds, pe.HandOdds)
    for total in HIGH_CARD_COUNTS:
        assert abs(odds[total].probability - probabilities[total]) < 4 * odds[total].stderr
        assert abs(odds.mean_pot_share[total] - shares[total]) < 4 * odds.pot_share_stderr[total]
    assert odds.median == "10 points"
    assert max(chance.stderr for chance in odds.categories.values()) <= 0.001


def test_both_standard_errors_are_calibrated():
    """Most deals have several tens, whose shares are strongly correlated."""
    probabilities, shares = enumerate_high_card(5)
    results = [
        pe.estimate_winning_hands(HIGH_CARD, 5, trials=1000, seed=seed) for seed in range(300)
    ]
    for total in (10, 11):
        chance_z_scores = [
            (odds[total].probability - probabilities[total]) / odds[total].stderr
            for odds in results
        ]
        share_z_scores = [
            (odds.mean_pot_share[total] - shares[total]) / odds.pot_share_stderr[total]
            for odds in results
        ]
        for z_scores in (chance_z_scores, share_z_scores):
            assert abs(np.mean(z_scores)) < 0.2
            assert 0.88 < np.std(z_scores) < 1.12


def assert_mean_matches(samples, value, stderr):
    # The last term allows for an outcome that is too rare to be among the samples.
    error = hypot(stderr, np.std(samples) / len(samples) ** 0.5, 1 / len(samples))
    assert abs(np.mean(samples) - value) < 4 * error


@pytest.mark.parametrize("part_index", [0, 1])
def test_flop_matches_a_simulation_with_the_reference_scorer(part_index, rng):
    game = pe.get_game("flop")
    part = game.parts[part_index]
    odds = pe.estimate_winning_hands(game, 4, part=part_index, trials=50_000, seed=1)
    assert odds.total == pytest.approx(50_000)
    outcomes = []
    shares_by_total = defaultdict(list)
    for _ in range(3000):
        hands, board, _ = deal_hands(game, 4, rng)
        killed_ranks = [card[0] for card in board]
        live_hands = [[card for card in hand if card[0] not in killed_ranks] for hand in hands]
        values = [reference_scorer.score_points(hand, part)[0] for hand in live_hands]
        outcomes.append(abs(max(values)) if all(live_hands) else "pot scooped")
        shares = reference_scorer.compute_shares(game, hands, board)
        shares_by_total[abs(values[0])].append(float(shares[0]))
    for outcome in ["pot scooped", *(total for total, _ in Counter(outcomes).most_common(5))]:
        chance = odds[outcome]
        assert_mean_matches([item == outcome for item in outcomes], float(chance), chance.stderr)
    for total in (0, 10, 13, 20):
        share = odds.mean_pot_share[total]
        assert_mean_matches(shares_by_total[total], share, odds.pot_share_stderr[total])


def test_game_with_need_matches_a_simulation_with_the_reference_scorer(rng):
    parts = [{"ranking": "suit", "suit": suit} for suit in ("spades", "hearts", "clubs")]
    game = pe.Game(hand=3, pot=parts, need=2)
    odds = pe.estimate_winning_hands(game, 3, part=1, trials=50_000, seed=1)
    paid_flags = []
    ace_shares = []
    for _ in range(3000):
        hands, board, _ = deal_hands(game, 3, rng)
        shares = reference_scorer.compute_shares(game, hands, board)
        values = [reference_scorer.score_suit_card(hand, game.parts[1], board) for hand in hands]
        paid_flags.append(not max(values) or shares[values.index(max(values))] > 0)
        ace_shares += [float(share) for hand, share in zip(hands, shares) if "Ah" in hand]
    unpaid = odds["too few parts won"]
    assert_mean_matches(paid_flags, 1 - unpaid.probability, unpaid.stderr)
    assert_mean_matches(ace_shares, odds.mean_pot_share["Ah"], odds.pot_share_stderr["Ah"])


def test_follow_the_queen_is_carried_over_without_an_exposed_queen():
    odds = pe.estimate_winning_hands("follow-the-queen", 2, trials=20_000, seed=1)
    chance = odds["pot carried over"]
    assert abs(chance.probability - (1 - pe.hit_chance(4, 8, 52).probability)) < 4 * chance.stderr
    assert odds.mean_pot_share["pot carried over"] == 0
    assert not odds["no qualifying hand"].count
    assert odds.at_least("high card").count + chance.count == odds.total
    assert odds.at_least("pot carried over").probability == 1


def assert_game_works(game, seat_count):
    for odds in estimate_parts(game, seat_count, trials=50, seed=1):
        assert sum(map(float, odds.categories.values())) == pytest.approx(1)
        assert "" not in odds.categories
        assert all(0 <= share <= 1 + 1e-9 for share in odds.mean_pot_share.values())
        assert f"{seat_count} players" in str(odds)
        json.dumps(odds.as_dict(), allow_nan=False)


@pytest.mark.parametrize(
    "game",
    [game for game in pe.list_games() if not game.has_card_choice],
    ids=lambda game: game.name,
)
def test_game_without_choices_works_at_the_smallest_and_largest_tables(game):
    assert_game_works(game, 2)
    assert_game_works(game, game.max_seats)


@pytest.mark.slow
@pytest.mark.parametrize("game", pe.list_games(), ids=lambda game: game.name)
def test_every_game_works_at_every_table(game):
    for seat_count in range(2, game.max_seats + 1):
        assert_game_works(game, seat_count)


@pytest.mark.parametrize(
    ("game", "seat_count", "clause"),
    [
        ("stud", 8, "the last card is a common one"),
        ("countdown", 5, "5 seats show down"),
        ("anaconda", 4, "passes between seats are not played"),
        ("seven-twenty-seven", 4, "each hand is 2 random cards"),
        ("follow-the-queen-fours", 8, "no bonus card is dealt"),
        ("flop", 14, "no card that pairs the board is replaced"),
        (pe.Game(hand=3, board=5, entries=3), 3, "random cards"),
        (pe.get_game("chicago").replace(dealt=8), 6, "random cards"),
        (pe.get_game("pick-your-poison").replace(dealt=5), 3, "rows 1/1/1"),
        (pe.Game(hand=6, draws=1, dealt=9), 3, "random cards"),
    ],
)
def test_assumed_states_each_simplification(game, seat_count, clause):
    assumed = pe.estimate_winning_hands(game, seat_count, trials=50, seed=1).assumed
    assert clause in assumed
    assert "??" not in assumed


def test_seat_with_several_hands_counts_the_best_one():
    game = pe.Game(hand=1, deck=36, entries=3, pot=HIGH_CARD.pot)
    odds = pe.estimate_winning_hands(game, 2, trials=20_000, seed=1)
    assert abs(odds[11].probability - pe.hit_chance(4, 6, 36).probability) < 4 * odds[11].stderr
    assert odds.mean_pot_share[11] > 0.8


def test_draws_and_wild_cards_improve_the_winning_hand():
    def estimate_trips(game, wild=None):
        odds = pe.estimate_winning_hands(game, 4, wild=wild, trials=5000, seed=1)
        return odds.at_least("three of a kind").probability

    assert estimate_trips("five-card-draw") > 2 * estimate_trips("five-card-stud")
    assert estimate_trips("five-card-stud", "2") > 2 * estimate_trips("five-card-stud")


def test_seed_gives_the_same_result_for_any_threads_and_parts():
    options = {"stderr": 0.002, "seed": 5}
    fractions = []
    odds = pe.estimate_winning_hands(
        "stud-hi-lo", 6, part=1, threads=1, progress=fractions.append, **options
    )
    other = estimate_parts("stud-hi-lo", 6, threads=3, **options)[1]
    assert odds == other
    assert odds.as_dict() == other.as_dict()
    assert fractions[-1] == 1
    assert pickle.loads(pickle.dumps(odds.mean_pot_share))["8 low"] > 0


def test_result_converts_to_frame_and_plot():
    odds = pe.estimate_winning_hands("stud", 7, trials=2000, seed=1)
    assert odds.total == 2000
    frame = odds.to_frame().set_index("category")
    assert frame.loc["flush", "mean_pot_share"] == odds.mean_pot_share["Flush"]
    assert frame.loc["high card", "count"] == 0
    figure = odds.plot()
    assert [len(axes.patches) for axes in figure.axes] == [len(frame)] * 2
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_median_is_none_for_a_split_card():
    assert pe.estimate_winning_hands("good-bad-ugly", 4, part=2, trials=500).median is None


def test_median_is_none_if_no_hand_takes_the_part():
    assert pe.estimate_winning_hands("doogie", 2, part=2, trials=1, seed=1).median is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": 1}, "players in stud must be an integer from 2 to 8"),
        ({"players": 9}, "players in stud must be an integer from 2 to 8"),
        ({"part": 1}, "part in stud"),
        ({"part": None}, "part in stud"),
        ({"game": "stud-hi-lo", "part": "low"}, "0 is high, 1 is eight-or-better.* not 'low'"),
        ({"game": "stdu"}, "unknown game"),
        ({"stderr": 0.1, "trials": 5}, "not both"),
        ({"seed": -1}, "seed"),
    ],
)
def test_invalid_argument_raises(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.estimate_winning_hands(**{"game": "stud", "players": 3} | arguments)


def test_missing_value_raises():
    odds = pe.estimate_winning_hands("stud", 2, trials=10, seed=1)
    with pytest.raises(pe.PokerError, match="did you mean 'flush'"):
        odds.mean_pot_share["flsh"]
    with pytest.raises(pe.PokerError, match="no seat in the sample ended with 'five of a kind'"):
        odds.mean_pot_share["five of a kind"]
    with pytest.raises(pe.PokerError, match="give part="):
        _ = odds.low


def test_command_shows_every_part_by_default(run):
    command = "winning-hands chicago --players 4 --trials 500 --seed 1"
    assert run(command).count("median winning hand") == 2
    parts = json.loads(run(f"{command} --json"))
    assert [data["part"] for data in parts] == ["high", "highest spade in the hole"]
    assert json.loads(run(f"{command} --part 2 --json")) == parts[1:]
    assert "has 2 parts" in run(f"{command} --part 3", status=2)
    assert "--players" in run("winning-hands stud", status=2)


def test_command_plots_a_house_game_and_keeps_an_existing_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text('like = "stud-hi-lo"\nwild = "2"\n')
    command = "winning-hands house.toml --players 4 --trials 500 --seed 1 --plot"
    run(f"{command} hands.svg")
    assert "<svg" in (tmp_path / "hands.svg").read_text(encoding="utf-8")
    assert "pass --overwrite" in run(f"{command} hands.svg", status=2)
    assert "needs the suffix" in run(f"{command} hands.txt", status=2)
