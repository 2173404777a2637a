"""Best play in draw games, against an exhaustive search on a small deck and a simulation."""

import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import combinations
from unittest import mock

import numpy as np
import pytest

import pokereval as pe
from pokereval import costs
from pokereval.cards import format_cards, make_mask, parse_cards, unpack_cards
from pokereval.kernels.draw_tables import find_kept_cards
from tests.helpers import assert_calibrated
from tests.reference import DECK, split_cards
from tests.reference_scorer import compute_shares

TRIPLE_DRAW = "deuce-to-seven-triple-draw"
DOUBLE_DRAW_HIGH = pe.get_game("five-card-draw").replace(draws=2)


def search_best_equity(game, kept_cards, pat_cards, stub, draw_count):
    """Return the equity of perfect play against a pat hand, with recall of the discards."""

    @cache
    def compute_final_share(hand):
        return float(compute_shares(game, [sorted(hand), pat_cards], [])[0])

    @cache
    def compute_mean(kept, stub, draw_count):
        draws = map(frozenset, combinations(stub, game.hand - len(kept)))
        return statistics.fmean(
            compute_best(kept | cards, stub - cards, draw_count - 1) for cards in draws
        )

    def compute_best(hand, stub, draw_count):
        if not draw_count:
            return compute_final_share(hand)
        sizes = range(game.hand - (game.max_draw or game.hand), game.hand + 1)
        subsets = (frozenset(kept) for size in sizes for kept in combinations(hand, size))
        return max(compute_mean(kept, stub, draw_count) for kept in subsets)

    return compute_mean(frozenset(kept_cards), frozenset(stub), draw_count)


@pytest.mark.parametrize(
    ("game", "kept", "pat", "stub"),
    [
        (TRIPLE_DRAW, "7s4d3c2h", "8s6d5c3h2d", "5s6h8d7d4h3sKcKdQh9c2cJs"),
        ("ace-to-five-triple-draw", "As2d3c7h", "6s5d4c3h2h", "5s6h4d7d4h3sKcKdQh9c2cJs"),
        ("badugi", "As2h8c", "8s7h5c4d", "3d3cTd6dKs2c4h5s9hQcAd7c"),
        ("badeucey", "2s3h4c9d", "8s6d5c3d2d", "5s7d6h8d7s4hKcKdQh9c2cJs"),
        (DOUBLE_DRAW_HIGH, "9h8h7h7c", "AsAdKcKd2s", "6h5h2hTcJd7d9s8s3c4dQsTd"),
        (DOUBLE_DRAW_HIGH.replace(wild="2"), "9h8h7h7c", "AsAdAcKd3s", "6h5h2hTcJd7d9s8s3c4dQs2d"),
    ],
)
def test_two_draws_are_close_to_perfect_play_and_never_better(game, kept, pat, stub):
    game = pe.get_game(game)
    dead = [card for card in DECK if card not in split_cards(kept + pat + stub)]
    best = search_best_equity(game, split_cards(kept), split_cards(pat), split_cards(stub), 2)
    result = pe.equity([kept, pat], dead=dead, game=game, draws=2, stderr=0.001, seed=1)
    one_draw = pe.equity([kept, pat], dead=dead, game=game, draws=1).equity[0]
    # The tables forget a player's own discards, which matters most in so small a deck.
    assert one_draw < best - 0.02 < result.equity[0] < best + 4 * result.stderr[0]


@pytest.mark.parametrize(
    ("hands", "game", "expected"),
    [
        (["7s4d3c2h", "8s6d5c3h2d"], TRIPLE_DRAW, 0.370),
        (["7s3c2h", "8s6d5c3h2d"], TRIPLE_DRAW, 0.218),
        (["As2h3c", "8s7h5c4d"], "badugi", 0.250),
        (["As2h8c", "3d4s6h"], "badugi", 0.417),
    ],
)
def test_three_draws_match_known_values(hands, game, expected):
    result = pe.equity(hands, game=game, draws=3, seed=1)
    assert result.equity[0] == pytest.approx(expected, abs=0.004)
    assert "chooses for the most equity" in result.assumed


def get_drops(result, seat):
    policy = result._request.policy
    return policy.drops[policy.seats[seat]["table_index"]]


def simulate_deal(result, seats, draw_count, rng):
    """Return the first seat's share in one deal by the tables of `result`, or None to reject it."""
    game = result._request.game
    stub = [card for card in DECK if card not in split_cards("".join(seats).replace("random", ""))]
    rng.shuffle(stub)

    def discard(seat, hand, draws_to_come):
        drops = get_drops(result, seat)[draws_to_come - 1]
        kept_mask = find_kept_cards(drops, make_mask(parse_cards(hand)))
        return split_cards(format_cards(unpack_cards(int(kept_mask))))

    def draw(kept):
        return kept + [stub.pop() for _ in range(game.hand - len(kept))]

    hands = []
    for seat, text in enumerate(seats):
        is_unseen = text == "random" or "?" in text
        hand = [] if is_unseen else split_cards(text)
        for draws_to_come in range(game.draws if is_unseen else 0, draw_count - 1, -1):
            hand = discard(seat, draw(hand), draws_to_come)
        if "?" in text and len(hand) != len(text) // 2:
            return None
        hand = draw(hand)
        for draws_to_come in range(draw_count - 1, 0, -1):
            hand = draw(discard(seat, hand, draws_to_come))
        hands.append(hand)
    return float(compute_shares(game, hands, [])[0])


@pytest.mark.parametrize(
    ("seats", "game", "draw_count"),
    [
        (["7s4d3c2h", "????????"], "deuce-to-seven", 1),
        (["KsKh", "????", "????"], "five-card-draw", 1),
        (["As2h8c", "??????", "random"], "badugi", 2),
        (["As2h8c", "??????", "random"], "badugi", 3),
    ],
)
@pytest.mark.parametrize("deal_count", [1500, pytest.param(30_000, marks=pytest.mark.slow)])
def test_sampler_matches_a_reference_simulation_of_its_tables(
    seats, game, draw_count, deal_count, rng
):
    result = pe.equity(seats, game=game, draws=draw_count, stderr=0.001, seed=1)
    shares = []
    while len(shares) < deal_count:
        if (share := simulate_deal(result, seats, draw_count, rng)) is not None:
            shares.append(share)
    stderr = np.hypot(np.std(shares) / deal_count**0.5, result.stderr[0])
    assert result.equity[0] == pytest.approx(np.mean(shares), abs=4 * stderr)


def test_weighted_sample_of_two_known_keeps_is_calibrated():
    arguments = ["As2h3c", "??????", "??????"], "", "", "badugi"
    expected = pe.equity(*arguments, draws=1, stderr=0.001, seed=0).equity
    results = [pe.equity(*arguments, draws=1, trials=3000, seed=seed) for seed in range(1, 101)]
    assert_calibrated(results, expected, min_error_ratio=0.75)


def test_listed_hands_are_those_with_the_stated_keep_count():
    stub = parse_cards("3d3cTd6dKs2c4h5s9hQcAd7c")
    dead = [card for card in range(52) if card not in stub + parse_cards("As2h8c")]
    result = pe.equity(["As2h8c", "??????"], dead=dead, game="badugi", draws=3, trials=100)
    drops = get_drops(result, 1)[-1]
    masks = sorted(map(make_mask, combinations(stub, 4)))
    expected = [mask for mask in masks if find_kept_cards(drops, mask).bit_count() == 3]
    assert result._request.policy.listed_hands.tolist() == expected


@pytest.mark.parametrize(
    "seats",
    [["As2h3c", "??????", "??????", "??????", "????"], ["A2,KQ", "????????", "??????"]],
    ids=["known cards", "range"],
)
def test_both_proposals_for_a_known_keep_give_the_same_equity(seats):
    options = {"game": "badugi", "draws": 3, "stderr": 0.002, "seed": 1}
    listed = pe.equity(seats, **options)
    with mock.patch.object(costs, "TABLE_DRAW_SECONDS", 1e-12):
        redealt = pe.equity(seats, **options)
    assert listed._request.policy.seats["listed_count"][1:].all()
    assert not redealt._request.policy.seats["listed_count"].any()
    differences = np.subtract(listed.equity, redealt.equity)
    assert (abs(differences) < 4 * np.hypot(listed.stderr, redealt.stderr)).all()


@pytest.mark.parametrize("seat", ["random", "??????", "642,753"])
def test_seat_with_unseen_cards_plays_the_same_against_any_cards(seat):
    options = {"game": "badugi", "draws": 2, "trials": 100}
    first = pe.equity(["As2h3c4d", seat], **options)
    second = pe.equity(["KsQh", seat], dead="5c5d5h", **options)
    assert get_drops(first, 1).any()
    assert np.array_equal(get_drops(first, 1), get_drops(second, 1))


def test_seat_of_known_ranks_plays_as_known_cards_do():
    options = {"game": TRIPLE_DRAW, "draws": 3, "stderr": 0.002, "seed": 1}
    expected = pe.equity(["7s4d3c2h", "Js9d5c3h2d"], **options).equity
    assert pe.equity(["7432", "Js9d5c3h2d"], **options).equity == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("hand", ["As2h3c??", "??As2h3c"])
def test_unknown_card_of_a_whole_hand_is_drawn(hand):
    options = {"game": "badugi", "draws": 3, "trials": 2000, "seed": 1}
    result = pe.equity([hand, "8s7h5c4d"], **options)
    assert result == pe.equity(["As2h3c", "8s7h5c4d"], **options)
    assert "seat 2 stands pat" in result.assumed


def test_seat_of_suit_variables_is_ambiguous_in_a_draw_game():
    with pytest.raises(pe.PokerError, match=r"write \?{6} for unseen cards, or www"):
        pe.equity(["AsAh", "xxx"], game="five-card-draw")
    with pytest.raises(pe.PokerError, match="ambiguous in a draw game"):
        pe.keeps("AsAh7d3c2c", ["XXXX"])
    with pytest.raises(pe.PokerError, match="ambiguous in a draw game"):
        pe.hand_odds("AsAh", game="five-card-draw", against=["xxx"])


def test_range_object_of_suit_variables_is_one_suit():
    options = {"game": "five-card-draw", "trials": 1000, "seed": 1}
    result = pe.equity(["AsAh", pe.Range("xxx", "five-card-draw")], **options)
    assert result.equity == pe.equity(["AsAh", "www"], **options).equity


def test_chosen_cards_are_better_than_random_ones():
    options = {"game": "deuce-to-seven", "stderr": 0.002, "seed": 1}
    chosen = pe.equity(["7s4d3c2h", "????????"], **options)
    unchosen = pe.equity(["7s4d3c2h", "****"], **options)
    assert chosen.equity[1] > unchosen.equity[1] + 0.15
    assert "seat 2 chose to keep 4 of 5 cards" in chosen.assumed
    assert pe.hand_odds("??????????", game="deuce-to-seven", trials=5000)["pair"].count == 0
    assert pe.hand_odds("random", game="five-card-draw", trials=5000).at_least("pair").count > 3400


def test_suit_isomorphic_seats_get_equal_equity():
    result = pe.equity(["As2h7c", "Ah2s7d"], game="badugi", draws=3, seed=1)
    assert result.equity[0] == pytest.approx(0.5, abs=4 * result.stderr[0])


def test_keeps_agrees_with_equity_of_each_choice():
    options = {"game": "badugi", "draws": 3, "stderr": 0.002, "seed": 1}
    choices = pe.keeps("As2h8cKd", ["??????"], **options)
    for kept, discards in [("As2h8c", "Kd"), ("As2h8cKd", ""), ("As2h", "8cKd")]:
        expected = pe.equity([kept, "??????"], dead=discards, **options).equity[0]
        assert choices[kept].equity[0] == pytest.approx(expected, abs=0.012)


def test_combos_of_a_range_play_as_the_range_does():
    result = pe.equity(["As2h3c", "4s5h6c,9s8h7c"], game="badugi", draws=3, stderr=0.001, seed=1)
    combos = result.by_combo(1)
    mean = statistics.fmean(combo.equity[1] for combo in combos.values())
    assert mean == pytest.approx(result.equity[1], abs=0.005)
    assert all(combo._request.policy is result._request.policy for combo in combos.values())


def test_each_row_of_a_batch_has_its_own_policy():
    rows = [["As2h3c", "8s7h5c4d"], ["KsQhJc", "9s7h5c4d"]]
    equities = pe.equity_batch(rows, game="badugi", draws=3, stderr=0.002, seed=1)
    expected = [pe.equity(row, game="badugi", draws=3, stderr=0.002, seed=1).equity for row in rows]
    assert equities == pytest.approx(np.array(expected), abs=0.012)


def test_full_table_reshuffles_and_shares_the_pot():
    result = pe.equity(["As2h3c"], game="badugi", opponents=12, draws=3, trials=5000, seed=1)
    assert sum(result.equity) == pytest.approx(1)
    assert result.equity[0] > 2 * result.equity[1]


def test_keep_that_good_play_never_makes_is_rejected():
    with pytest.raises(pe.PokerError, match="almost never keeps 1 card"):
        pe.equity(["7s4d3c2h", "??"], game=TRIPLE_DRAW, draws=1)


@pytest.mark.parametrize("draw_count", [2, 3])
def test_keep_that_the_known_cards_rule_out_is_rejected(draw_count):
    dead = [card for card in DECK if card[1] == "d"]
    with pytest.raises(pe.PokerError, match="almost never keeps 4 cards"):
        pe.equity(["As2h3c", "????????"], dead=dead, game="badugi", draws=draw_count, trials=100)


@pytest.mark.parametrize("hand", ["As2h3c", "As2h3cKc"])
def test_keeps_that_need_the_same_card_are_rejected(hand):
    dead = [card for card in DECK if card[1] == "d" and card != "4d"]
    with pytest.raises(pe.PokerError, match="almost never let every seat"):
        pe.equity([hand, "????????", "????????"], dead=dead, game="badugi", draws=3, trials=100)


def test_target_below_the_best_low_is_rejected():
    with pytest.raises(pe.PokerError, match=r"target=5 is below .* the best is 7-5-4-3-2"):
        pe.equity(["4d2c", "3s2h"], game=TRIPLE_DRAW, draws=3, target=5)


def test_target_needs_a_low():
    with pytest.raises(pe.PokerError, match="target needs a low"):
        pe.equity(["KsKh", "QsQh"], game=DOUBLE_DRAW_HIGH, draws=2, target=8)


@pytest.mark.slow
def test_seeded_result_does_not_depend_on_the_executor():
    options = {"game": "badugi", "draws": 3, "seed": 1}
    with ProcessPoolExecutor(2) as executor:
        result = pe.equity(["As2h3c", "??????"], executor=executor, **options)
    assert result == pe.equity(["As2h3c", "??????"], threads=1, **options)


@pytest.mark.slow
def test_seats_at_a_full_table_allow_for_the_reshuffled_discards():
    # A fixed rule that stands on an eight, and on a nine at the last draw, gives 93%.
    winners = pe.estimate_winning_hands("deuce-to-seven-triple-draw", 6, trials=20_000, seed=2)
    assert winners.at_least("nine low").probability > 0.93
    # Opponents who break their eights and nines for a depleted stub would give this hand 37%.
    hands = ["9s7d4c3h2h", *["random"] * 5]
    result = pe.equity(hands, game="deuce-to-seven-triple-draw", draws=3, stderr=0.003, seed=1)
    assert result.equity[0] < 0.3
