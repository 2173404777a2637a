"""`equity` for ranges, and the package data on which it relies."""

import statistics
from itertools import product
from math import prod

import numpy as np
import pytest

import pokereval as pe
from pokereval import package_data, precompute
from pokereval.cards.suits import list_canonical_masks
from pokereval.equities.sampled.ordinals import STORED_ORDINALS
from pokereval.kernels.pair_tables import STORED_STRENGTHS
from pokereval.ranges.percentiles import ORDERED_GAMES
from tests.helpers import assert_matches, assert_near
from tests.reference import split_cards


def average_over_known_hands(ranges, board="", dead="", game="holdem"):
    """Return the equity, wins, ties and deal count from one call for each legal tuple of hands."""
    sums = total_weight = deal_count = 0
    for weighted_hands in product(*(pe.Range(text, game).items() for text in ranges)):
        hands, weights = zip(*weighted_hands)
        cards = split_cards("".join(hands) + board + dead)
        if len(set(cards)) == len(cards):
            result = pe.equity(hands, board, dead, game)
            weight = prod(weights)
            sums += weight * np.array([result.equity, result.win, result.tie])
            total_weight += weight
            deal_count += result.deals
    return *(sums / total_weight), deal_count


@pytest.mark.parametrize(
    ("hands", "equity"),
    [
        (["AA,QQ", "AA,KK"], 13 / 38),
        (["AA,KK", "AA,QQ"], 25 / 38),
        (["KhKd", "AA:0.25,QQ"], 4 / 5),
        (["KhKd", "AA,QQ,AA"], 1 / 2),
    ],
)
def test_equity_accounts_for_card_removal_and_weights(hands, equity):
    assert pe.equity(hands, "2c3d7h8sJc").equity[0] == pytest.approx(equity, abs=1e-14)
    assert_near(pe.equity(hands, "2c3d7h8sJc", method="monte-carlo", seed=1), [equity, 1 - equity])


@pytest.mark.parametrize("method", ["auto", "exact", "monte-carlo"])
@pytest.mark.parametrize(
    ("hands", "board"),
    [
        (["AA"] * 3, ""),
        (["JJ+,AK"] * 9, ""),
        (["AsAh", "AA"], "Ad7c2h"),
        (["AA:0.3", "AA:0.7"], "Ad7c2h"),
    ],
)
def test_equity_raises_when_no_legal_deal_exists(hands, board, method):
    with pytest.raises(pe.PokerError, match="no legal deal"):
        pe.equity(hands, board, method=method)


def test_nine_identical_narrow_ranges_have_equal_equity():
    assert pe.equity(["TT+,AK"] * 9).equity == pytest.approx([1 / 9] * 9)


@pytest.mark.parametrize(
    ("ranges", "board", "dead"),
    [
        (["JJ+:0.7,AKs,7h6h:0.1", "99+,AJs+:0.3,KQo"], "", ""),
        (["AhKh", "22+,A2s+:0.3"], "", ""),
        (["QQ+,AKs:0.5", "JJ,AK"], "", "Ac2d"),
        (["55+:0.7,Axs,T9", "77+,AJ+:0.3,KQ,T9s-54s"], "Th9h2c", "As"),
        (["Ah??", "20%"], "Th9h2h", ""),
        (["Kx:0.4,22+", "15%"], "KhKd5h5c", ""),
        (["Ax,Kxs", "22+,98"], "Th9h2hJh8c", ""),
        (["AA,KK:1e-13", "AhAs,QQ:1e-12"], "Ad7c2h", ""),
        (["QQ+,AK:0.5", "KK+,AKs", "TT:0.2,AA"], "Th9h2c", ""),
    ],
)
def test_exact_is_the_weighted_sum_over_known_hands(ranges, board, dead):
    expected = average_over_known_hands(ranges, board, dead)
    assert_matches(pe.equity(ranges, board, dead), expected)


@pytest.mark.parametrize("board", ["", "Jh8h2c", "Jh8h2cQs"])
def test_equity_matches_other_libraries(board):
    pokerfast = pytest.importorskip("pokerfast.equity")
    simulation = pytest.importorskip("xiapl.simulation")
    from xiapl.range import Range

    from benchmarks.inputs import make_xiapl_mask

    texts = ["TT+,AQs+", "77+,KTs+,AJo+"]
    result = pe.equity(texts, board)
    assert result.exact
    assert result.equity == pytest.approx(pokerfast.equity(texts, board), abs=1e-9)
    if board:
        xiapl_result = simulation.calculate_range_equity(
            *map(Range.from_string, texts),
            make_xiapl_mask(board),
            simulation.SimulationOptions.exact(),
        )
        assert result.equity[0] == pytest.approx(xiapl_result.hero_aggregate_equity, abs=1e-9)


def test_heads_up_is_exact_on_every_street():
    aces = pe.equity(["AsAh", "random"])
    assert [round(aces.win[0] * aces.deals), round(aces.tie[0] * aces.deals), aces.deals] == [
        1_781_508_418,
        11_402_312,
        2_097_572_400,
    ]
    for board in ("", "2h7h9c", "2h7h9cTh", "2h7h9cThAs"):
        result = pe.equity(["random", "random"], board)
        assert result.exact
        assert result.equity == pytest.approx([0.5, 0.5], abs=1e-14)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["QQ+,AK:0.5", "KK+,AKs:0.1", "TT:0.2,AA"], ""),
        (["AA,KK:1e-6", "AA,KK:3e-6", "AA,QQ:1e-5"], "2c7d9h"),
        pytest.param(
            ["QQ+", "QQ+,AKs", "KK+,AKs:0.3", "QQ,AA", "QQ+:0.5,AhKh"],
            "2c7d9hTs",
            marks=pytest.mark.slow,
        ),
        (["10%", "Ah??", "random"], "2c7d9hTsTc"),
    ],
)
def test_sampling_is_unbiased_and_calibrated(ranges, board):
    expected = pe.equity(ranges, board, method="exact").equity
    assert_near(pe.equity(ranges, board, method="monte-carlo", seed=1), expected)
    results = [
        pe.equity(ranges, board, method="monte-carlo", seed=seed, stderr=0.01)
        for seed in range(120)
    ]
    z_scores = [(result.equity[0] - expected[0]) / result.stderr[0] for result in results]
    assert abs(statistics.mean(z_scores)) < 0.35
    assert 0.75 < statistics.pstdev(z_scores) < 1.25


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["QQ+,AKs:0.5", "AA,76s"], ""),
        (["AhAd,76s", "AA,99+"], "As7h9c"),
        (["QQ+", "AK", "76s"], "2h7h9c"),
    ],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_by_combo_matches_equity_of_each_combo(ranges, board, seat):
    breakdown = pe.equity(ranges, board).by_combo(seat)
    for combo in pe.Range(ranges[seat]):
        try:
            expected = pe.equity([*ranges[:seat], combo, *ranges[seat + 1 :]], board)
        except pe.PokerError:
            assert combo not in breakdown
        else:
            assert_matches(
                breakdown[combo], (expected.equity, expected.win, expected.tie, expected.deals)
            )


def test_by_next_card_has_each_possible_turn():
    turns = pe.equity(["AhKh", "QsQd"], "2h7h9c").by_next_card()
    assert len(turns) == 45
    assert turns["3s"].equity[0] == 15 / 44
    assert statistics.mean(turn.equity[0] for turn in turns.values()) == pytest.approx(268 / 495)
    assert "Qs" not in pe.equity(["AhKh", "QsQd,QsQc"], "2h7h9c").by_next_card()


def test_by_flop_merges_equivalent_flops_in_a_deck_with_a_joker():
    dead = "".join(rank + suit for rank in "23456789" for suit in "cdhs")
    result = pe.equity(["AhKh", "QhJh"], dead=dead, wild="joker")
    flops = result.by_flop()
    assert flops["AsKsTc"] == flops["AdKdTs"]
    columns = flops.to_columns()
    assert np.dot(columns["probability"], columns["equity1"]) == pytest.approx(result.equity[0])


@pytest.mark.parametrize(
    "name", ["pair-indexes", "shuffle-keys", *STORED_STRENGTHS.values(), *STORED_ORDINALS.values()]
)
def test_stored_table_is_current(name):
    expected = precompute.GENERATORS[name]()
    assert package_data.load_array(name).dtype == expected.dtype
    assert package_data.load_array(name).tobytes() == expected.tobytes()


def test_stored_matchups_match_recomputed_rows(rng):
    hands = precompute.list_starting_hands("holdem")
    for row in rng.sample(range(169), 4):
        expected = precompute.compute_matchup_row(hands[row])
        assert (package_data.load_array("matchups")[row] == expected).all()


@pytest.mark.parametrize("game", ORDERED_GAMES)
def test_stored_ordering_matches_recomputed_equities(game, rng):
    rules = pe.get_game(game)
    ordering = package_data.load_array(f"ordering-{game}")
    by_mask = np.sort(ordering, order="mask")
    masks, counts = list_canonical_masks(rules.hand, rules.deck_mask)
    assert (by_mask["mask"] == masks).all()
    assert (by_mask["count"] == counts).all()
    assert (np.diff(ordering["equity"]) <= 0).all()
    hands = precompute.list_starting_hands(game)
    equities = by_mask["equity"]
    for row in rng.sample(range(len(hands)), 3):
        assert equities[row] == pytest.approx(
            precompute.estimate_ordering_equity(game, hands[row]),
            abs=5e-4 if hands.shape[1] == 2 else 0.01,
        )
