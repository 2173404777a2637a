"""Patterns of flops and grouped breakdowns, against sums over single flops."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from pokereval.cards.flops import parse_flop_pattern
from pokereval.equities import board_sets, partition_weights
from pokereval.equities.batch.row_sampler import RowSampler
from tests.helpers import assert_calibrated, assert_near, spy_on
from tests.reference import RANKS, split_cards

FLOPS = [pe.card_text(flop[::-1]) for flop in combinations(range(52), 3)]
RANGES = ["AA,AKs:0.5,7h7d", "KK:0.3,QJs,A2s"]


def list_flops(ranks, suffix=""):
    named_ranks = ranks.rstrip("x")
    min_rank = RANKS.index(named_ranks[-1]) if named_ranks else len(RANKS)
    suit_counts = {"": (1, 2, 3), "m": (1,), "tt": (2,), "r": (3,)}[suffix]
    return [
        flop
        for flop in FLOPS
        if flop[::2].startswith(named_ranks)
        and all(RANKS.index(rank) < min_rank for rank in flop[::2][len(named_ranks) :])
        and len(set(flop[1::2])) in suit_counts
    ]


def sum_deals(ranges, flops):
    """Return the weight and the equity sum of each of the first seat's combos, deal by deal."""
    sums = {}
    for hand, weight in pe.Range(ranges[0]).items():
        for opponent, opponent_weight in pe.Range(ranges[1]).items():
            for flop in flops:
                cards = hand + opponent + flop
                if len(set(split_cards(cards))) == 7:
                    row = np.array([1, pe.equity([hand, opponent], flop).equity[0]])
                    sums[hand] = sums.get(hand, 0) + weight * opponent_weight * row
    return sums


@given(
    st.lists(st.sampled_from(RANKS[2:]), max_size=3),
    st.sampled_from(["", "r", "tt", "m"]),
    st.booleans(),
)
def test_pattern_matches_the_listed_flops(named_ranks, suffix, is_lower_case):
    ranks = "".join(sorted(named_ranks, key=RANKS.index, reverse=True)).ljust(3, "x")
    text = f"{ranks[::-1].lower()} {suffix.upper()}" if is_lower_case else ranks + suffix
    assert parse_flop_pattern(text).text == ranks + suffix
    if expected := list_flops(ranks, suffix):
        assert pe.hits("random", text).boards == len(expected)
    else:
        with pytest.raises(pe.PokerError, match="no flop of the unseen cards fits"):
            pe.hits("random", text)


def test_known_hands_on_a_pattern_have_the_expected_equity():
    result = pe.equity(["AhKh", "QsQd"], "K72r")
    assert (round(result.equity[0], 6), result.deals, result.exact) == (0.917508, 18 * 990, True)
    assert result.as_dict()["board"] == "K72r"
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(("ranks", "suffix"), [("K72", "r"), ("AK7", "tt"), ("AKx", "m")])
def test_ranges_on_a_pattern_match_a_sum_over_deals(ranks, suffix):
    sums = sum_deals(RANGES, list_flops(ranks, suffix))
    total_weight, total_equity = sum(sums.values())
    result = pe.equity(RANGES, ranks + suffix)
    assert result.equity[0] == pytest.approx(total_equity / total_weight)
    combos = result.by_combo(0)
    assert set(combos) == set(sums)
    for hand, (weight, equity) in sums.items():
        assert combos[hand].equity[0] == pytest.approx(equity / weight)
        assert combos[hand].hands[0] == hand
        assert combos.probability[hand] == pytest.approx(weight / total_weight)
    # A further breakdown keeps the pattern.
    for parent in (result, combos.by_class()["AKs"], combos[next(iter(combos))]):
        flops = parent.by_flop()
        mean = sum(flops.probability[flop] * flops[flop].equity[0] for flop in flops)
        assert mean == pytest.approx(parent.equity[0])


def test_pattern_of_every_flop_equals_no_board():
    hands = ["AsKs", "QQ:0.5,AhJh"]
    result = pe.equity(hands, "xxx", stakes=[30, 50])
    expected = pe.equity(hands, stakes=[30, 50])
    assert result.payouts == pytest.approx(expected.payouts)
    assert result.deals == 10 * expected.deals  # A board has ten flops.


def test_outcomes_on_a_pattern_add_up_to_the_payouts():
    for method in ("exact", "monte-carlo"):
        options = {"stderr": 0.01, "seed": 1} if method != "exact" else {}
        result = pe.equity(
            ["AhKh", "QQ", "JsTs"], "K72r", stakes=[9, 5, 9], method=method, **options
        )
        payouts = sum(probability * np.array(row) for row, probability in result.outcomes.items())
        assert payouts == pytest.approx(result.payouts)


@pytest.mark.parametrize(("pattern", "is_batch"), [("K72r", False), ("AKx", True)])
def test_sampled_pattern_reaches_target_stderr_and_is_reproducible(pattern, is_batch):
    options = {"method": "monte-carlo", "stderr": 0.002}
    with spy_on(RowSampler, "accumulate_rows") as spy:
        result = pe.equity(RANGES, pattern, **options)
    assert spy.called == is_batch
    assert_near(result, pe.equity(RANGES, pattern).equity)
    assert max(result.stderr) <= 0.002
    assert pe.equity(RANGES, pattern, seed=result.seed, threads=1, **options) == result


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["K72r", "AKx"])
def test_sampled_pattern_has_calibrated_stderr(pattern):
    options = {"method": "monte-carlo", "trials": 200_000}
    results = [pe.equity(RANGES, pattern, seed=1000 * seed, **options) for seed in range(120)]
    assert_calibrated(results, pe.equity(RANGES, pattern).equity, min_error_ratio=0.7)


def test_omaha_pattern_is_exact_with_a_low():
    hands = ["As2s3hKd", "AhAdQcJc"]
    results = [pe.equity(hands, flop, game="omaha-hi-lo") for flop in list_flops("876", "tt")]
    result = pe.equity(hands, "876tt", game="omaha-hi-lo")
    assert result.equity == pytest.approx(np.mean([flop.equity for flop in results], axis=0))
    assert result.low == pytest.approx(np.mean([flop.low for flop in results], axis=0))


def test_weights_by_inclusion_exclusion_match_an_enumeration(monkeypatch):
    def compute_probabilities():
        result = pe.equity(["AA:$ds", "KK:$ds@30,AKQJ"], "2h7h9cTs", game="omaha")
        return dict(result.by_next_card().probability)

    expected = compute_probabilities()
    monkeypatch.setattr(partition_weights, "_MAX_ENUMERATED_DEALS", 0)
    with spy_on(partition_weights, "_sum_disjoint_pairs") as spy:
        assert compute_probabilities() == pytest.approx(expected)
    assert spy.called


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pe.equity(["AA", "KK"], "KKKm"), "no flop"),
        (lambda: pe.equity(["AA", "KK"], "A2x"), "no flop"),
        (lambda: pe.equity(["AA", "KK"], "KKK"), "no legal deal"),
        (lambda: pe.equity(["AA", "KK"], "K72r", runs=2), "needs one run"),
        (lambda: pe.equity(["AsAh7d", "KsKd4h"], "K72r", game="stud"), "needs a game with a flop"),
        (lambda: pe.equity(["AA", "KK"], "K72r").by_next_card(), "take one of them first"),
        (lambda: pe.equity(["random"] * 3, "Axx", game="omaha", method="exact"), "within an hour"),
        (lambda: pe.hits("AA", "K72o"), "three ranks and then r, tt or m"),
        (lambda: pe.outs("AhKh", "K72r"), "only equity and hits"),
        (lambda: pe.Range("@set", board="K72r"), "only equity and hits"),
    ],
)
def test_invalid_pattern_is_rejected(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call()


def test_slow_exact_pattern_is_sampled_by_default(monkeypatch):
    monkeypatch.setattr(board_sets, "_MAX_AUTO_EXACT_SECONDS", 0)
    assert not pe.equity(RANGES, "AKx").exact


def test_groups_by_hit_match_the_classes_in_range_text():
    board = "Ks9h4h"
    result = pe.equity(["15%@50,AA,KK", "25%"], board)
    combos = result.by_combo(0)
    groups = combos.group_by("hit")
    assert list(groups)[:4] == ["set", "two-pair", "overpair", "top-pair"]
    assert sum(groups.probability.values()) == pytest.approx(1)
    for name, group in [
        *groups.items(),
        ("flush-draw", combos.group_by("@Flush draw")["flush-draw"]),
    ]:
        hands = pe.Range(f"(15%@50,AA,KK)&@{name}", board=board)
        expected = pe.equity([hands, "25%"], board)
        assert group.equity == pytest.approx(expected.equity)
        assert group.combos == expected.combos
        assert group.by_combo(0).to_range() == hands
    assert groups["Top pair"] == groups["top-pair"]
    assert "quads" not in groups


def test_combos_on_a_pattern_are_grouped_by_hit_if_each_has_one_class():
    combos = pe.equity(["15%", "25%"], "K72r").by_combo(0)
    expected = pe.equity(["15%&(Kx!K7)", "25%"], "K72r")
    assert combos.group_by("hit")["top-pair"].equity == pytest.approx(expected.equity)
    with pytest.raises(pe.PokerError, match="differs between these boards"):
        combos.group_by("backdoor-flush-draw")


@pytest.fixture(scope="module")
def flops():
    return pe.equity(["AsAh", "KK,76s"]).by_flop()


def test_groups_by_texture_match_patterns(flops):
    groups = flops.group_by("texture")
    assert sorted(groups) == ["monotone", "rainbow", "two-tone"]
    expected = pe.equity(["AsAh", "KK,76s"], "xxxm")
    assert groups["monotone"].equity == pytest.approx(expected.equity)
    assert groups["monotone"].deals == expected.deals
    assert flops.group_by("high-card")["king"].by_flop().group_by("pairing")["trips"].equity == (
        pytest.approx(pe.equity(["AsAh", "KK,76s"], "KKK").equity)
    )
    assert flops.group_by("hit")["quads"].equity[0] > 0.99


def test_key_function_is_called_on_every_flop_of_a_class(flops):
    groups = flops.group_by(lambda flop: flop[:4] == "Kd7d")
    sums = sum_deals(["AsAh", "KK,76s"], [flop for flop in FLOPS if flop[:4] == "Kd7d"])
    weight, equity = sums["AsAh"]
    assert groups[True].equity[0] == pytest.approx(equity / weight)
    assert groups.probability[True] == pytest.approx(weight / (10 * 17_296))
    # The group is not symmetric in its suits, although the ranges are.
    combos = groups[True].by_combo(1)
    assert "7d6d" not in combos
    assert combos["7c6c"].equity[1] != combos["7s6s"].equity[1]


def test_groups_of_next_cards_add_up():
    result = pe.equity(["AhKh", "QQ+"], "2h7h9c")
    suits = result.by_next_card().group_by("suit")
    assert len(suits["hearts"].by_next_card()) == 9
    mean = sum(suits.probability[suit] * suits[suit].equity[0] for suit in suits)
    assert mean == pytest.approx(result.equity[0])
    colours = suits.group_by(lambda suit: "red" if suit in ("hearts", "diamonds") else "black")
    assert sorted(colours.as_dict()) == ["black", "red"]


@pytest.mark.parametrize(
    ("hands", "game"),
    [(["22+:0.4,AK", "25%"], "holdem"), (["AA:$ds@40,KKQQ", "JT98,99**"], "omaha")],
)
def test_to_range_keeps_the_weights_of_the_selected_combos(hands, game):
    combos = pe.equity(hands, "Ks9h4h2c3d", game=game).by_combo(0)
    hand_range = pe.Range(hands[0], game)
    expected = {hand: hand_range.weight(hand) for hand in combos if combos[hand].equity[0] >= 0.75}
    selected = combos.to_range(min_equity=0.75)
    assert 0 < len(expected) < len(combos)
    assert dict(selected.items()) == expected
    assert pickle.loads(pickle.dumps(selected)) == selected


def test_to_range_of_classes_takes_whole_classes():
    classes = pe.equity(["random", "AsKs"]).by_combo().by_class()
    assert classes.to_range(0.6) == pe.Range("KK+").without("AsKs")
    assert not classes.to_range(0.99)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.by_combo().group_by("texture"), "takes 'hit', a class"),
        (lambda result: result.by_next_card().group_by("hit"), "needs a seat with known cards"),
        (lambda result: result.by_combo().group_by(list), "must return a label"),
        (lambda result: result.by_combo().to_range(60), "min_equity must be a number from 0 to 1"),
        (lambda result: result.by_next_card().to_range(), "only a breakdown by combo"),
    ],
)
def test_invalid_grouping_is_rejected(call, message):
    with pytest.raises(pe.PokerError, match=message):
        call(pe.equity(["AA", "KK"], "2h7h9c"))


def test_plot_by_next_card_is_a_labelled_heatmap():
    turns = pe.equity(["AhKh", "QsQd"], "2h7h9c").by_next_card()
    (axes,) = turns.plot(seat=1).axes
    assert axes.images[0].get_array().shape[:2] == (4, 13)
    labels = [text.get_text() for text in axes.texts]
    assert labels[0] == f"A♠\n{100 * turns['As'].equity[1]:.1f}"
    assert labels[13] == "A♥"


@pytest.mark.parametrize(
    ("grouping", "key", "absent_key"),
    [
        ("hit", "Top pair", "top-pair+"),
        ("top-pair+", "top pair+", "top-pair"),
        (lambda _: "+EV", "+ev", "-EV"),
        (lambda _: ">50%", ">50%", "<50%"),
        (lambda _: "two-tone", "Two tone", "two-tone!"),
    ],
)
def test_signs_distinguish_the_keys_of_groups(grouping, key, absent_key):
    groups = pe.equity(["AK,AA", "QsQd"], "Ks9h4h").by_combo().group_by(grouping)
    assert key in groups
    assert absent_key not in groups


def test_equivalent_combos_on_a_pattern_share_their_outcomes():
    combos = pe.equity(["AKs", "QQ"], "K72r", stakes=[10, 20]).by_combo()
    for result in combos.values():
        mean_payouts = np.array(list(result.outcomes.values())) @ list(result.outcomes)
        assert mean_payouts == pytest.approx(result.payouts)
    assert combos["AsKs"]._outcome_sums is combos["AhKh"]._outcome_sums
