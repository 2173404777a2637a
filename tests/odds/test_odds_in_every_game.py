"""Tests of `hand_odds` for each part of each game, against the reference scorer."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import pokereval as pe
from tests import reference_scorer
from tests.games.deals import deal_hands, format_seats, list_deck
from tests.games.test_every_game import compute_redeal_probability
from tests.games.test_policies import draw_to_target
from tests.reference import DECK, RANKS, count_pips, evaluate_best

every_game = pytest.mark.parametrize("game", pe.list_games(), ids=lambda game: game.name)


def compute_reference_score(game, part, hands, board):
    """Return the score of the first seat in `part`, by the reference scorer."""
    ranks = [RANKS[0]] if game.wilds.rule == "players" else []
    if game.follow:
        order = [card for street in zip(*(hand[game.down :] for hand in hands)) for card in street]
        ranks += reference_scorer.find_followed_ranks(game.follow, order) or []
        if game.follow.triggers_wild:
            ranks += game.follow.triggers.split()
    row = 2 if game.choose_group else 0
    scores = []
    for hand in hands[: game.entries]:
        down = hand[: game.down or None]
        low_hole_ranks = [min(down, key=count_pips)[0]] if game.wilds.rule == "low-hole" else []
        wild = [card for card in DECK if card[0] in ranks + low_hole_ranks]
        scores.append(reference_scorer.score_part(game, part, hand, down, board, wild, row))
    return max(scores)


def build_options(game, hands):
    options = {
        "game": game,
        "assume": game.assume or None,
        "rows": 2 if game.choose_group else None,
    }
    if game.follow or game.wilds.rule == "players":
        options["against"] = format_seats(game, hands)[1:]
    if game.follow:
        streets = zip(*(hand[game.down :] for hand in hands))
        options["upcards"] = [card for street in streets for card in street if card != "??"]
    return options


def normalize_nonzero_counts(counts):
    return np.array([count for count in counts if count]) / sum(counts)


@every_game
def test_hand_odds_matches_the_reference_scorer(game, rng):
    hands, board, stub = deal_hands(game, 2, rng)
    second_location = (hands[1], -1) if game.follow and not game.bonus else (hands[0], 1)
    unknown_locations = (
        [(board, -2), (board, -1)] if game.board > 1 else [(hands[0], 0), second_location]
    )
    unseen_cards = stub[: 13 if game.distinct_board else 5] + [
        cards[index] for cards, index in unknown_locations
    ]
    options = build_options(game, hands)
    known_hands = hands if "against" in options else hands[: game.entries]
    seen = board + [card for hand in known_hands for card in hand]
    dead = [card for card in list_deck(game) if card not in unseen_cards + seen]
    expected = [Counter() for _ in game.parts]
    for drawn in permutations(unseen_cards, 2):
        for (cards, index), card in zip(unknown_locations, drawn):
            cards[index] = card
        if probability := compute_redeal_probability(game, board, game.board - 2, unseen_cards):
            for counts, part in zip(expected, game.parts):
                counts[compute_reference_score(game, part, hands, board)] += float(probability)
    for cards, index in unknown_locations:
        cards[index] = "??"
    arguments = (format_seats(game, hands)[0], board, dead)
    options = build_options(game, hands)
    for part_index, counts in enumerate(expected):
        probabilities = normalize_nonzero_counts([counts[score] for score in sorted(counts)])
        odds = pe.hand_odds(*arguments, part=part_index, **options)
        assert odds.exact
        assert normalize_nonzero_counts(odds.counts) == pytest.approx(probabilities)
        assert bool(odds.counts[0]) == (() in counts)
        sampled = pe.hand_odds(
            *arguments, part=part_index, method="monte-carlo", trials=4000, seed=1, **options
        )
        for name, chance in odds.categories.items():
            assert odds[name] == chance
            assert abs(float(sampled[name]) - float(chance)) < 4.5 * sampled[name].stderr
        assert str(odds) != str(sampled)


@every_game
def test_probabilities_sum_to_one_on_every_street(game, rng):
    hands, board, _ = deal_hands(game, 2, rng)
    options = {"game": game, "trials": 200, "method": "monte-carlo", "seed": 1}
    options |= {"assume": game.assume or None, "rows": 2 if game.choose_group else None}
    options |= {
        "opponents": 2 if game.follow or game.wilds.rule else None,
        "draws": game.draws or None,
    }
    seat = format_seats(game, hands)[0]
    states = [(seat, ["??"] * game.board)]
    face_up = set()
    for positions in game.street_positions:
        face_up.update(positions)
        states.append((seat, [card if i in face_up else "??" for i, card in enumerate(board)]))
    if game.is_stud:
        down_cards = hands[0][: min(game.down, 2)]
        for up_count in range(game.hand - game.down + 1):
            upcards = hands[0][game.down :][:up_count]
            states.append(("".join([*down_cards, "|", *upcards]), ""))
    for cards, board_cards in states:
        for part in range(len(game.parts)):
            odds = pe.hand_odds(cards, board_cards, part=part, **options)
            assert sum(map(float, odds.categories.values())) == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "cards", "options"),
    [
        ("holdem", "AhKh", {"street": "flop"}),
        ("omaha-ha", "AhKh2c3c", {"street": "flop", "part": 1, "board": "Qh4h??????5c9d??????"}),
        ("stud", "AhKh2h", {"street": "fifth"}),
        ("countdown", "AhKh2h", {"street": "sixth", "opponents": 3}),
    ],
)
def test_sample_matches_the_exact_count_on_an_early_street(game, cards, options):
    exact = pe.hand_odds(cards, game=game, **options)
    sampled = pe.hand_odds(cards, game=game, method="monte-carlo", trials=50_000, seed=1, **options)
    assert (exact.exact, sampled.exact) == (True, False)
    for name, chance in exact.categories.items():
        assert abs(float(sampled[name]) - float(chance)) < 4.5 * sampled[name].stderr


def test_hand_odds_supports_parts_without_a_hand_ranking():
    spade = pe.hand_odds("KsQd|7h", game="chicago", part=1)
    assert (float(spade["As"]), float(spade["ks"])) == pytest.approx((1 / 49, 48 / 49))
    assert float(pe.hand_odds("KsQd|7h", game="chicago", part=1, street="sixth")["Ks"]) == 1
    seven = pe.hand_odds("As5d??", game="seven-twenty-seven", part=1)
    assert seven[7] == seven["7 points"] == pe.Chance(3, 50)
    assert seven.at_least(6.5) == pe.Chance(15, 50)
    emptied = pe.hand_odds("AsAdAh", game="flop", part=2, street=1)
    assert float(emptied["emptied by killing card 1"]) == pytest.approx(1 / 49)


@pytest.mark.parametrize(
    ("game", "text", "board"),
    [
        ("holdem", "QQ+:0.5,AKs", ""),
        ("holdem", "AK,76s", "Ks9h4h"),
        ("omaha-hi-lo", "AAK2", "Ks8h4h"),
        ("razz", "A2346", ""),
    ],
)
def test_range_counts_are_the_weighted_sum_over_its_hands(game, text, board):
    odds = pe.hand_odds(text, board, game=game)
    hands = pe.Range(text, game).without(board)
    total = sum(
        weight * pe.hand_odds(hand, board, game=game).counts for hand, weight in hands.items()
    )
    assert odds.exact
    assert odds.counts == pytest.approx(total)


def test_several_draws_match_the_reference_policy(rng):
    game = pe.get_game("badugi")
    unseen_cards = [card for card in DECK if card not in ("As", "2d")]
    odds = pe.hand_odds("As2d", game=game, draws=3, target="8", seed=1)
    hands = [
        draw_to_target("8", ["As", "2d"], 3, rng.sample(unseen_cards, 12), game)
        for _ in range(5000)
    ]
    expected = np.mean([evaluate_best(hand, (), "badugi")[0] == 4 for hand in hands])
    assert float(odds["badugi"]) == pytest.approx(expected, abs=0.025)
    assert "3 draws" in odds.assumed


def test_standard_error_is_calibrated():
    arguments = {"cards": "As2sKdQh", "board": "Qs7d9c", "game": "criss-cross"}
    expected_probability = float(pe.hand_odds(**arguments).at_least("straight"))
    runs = [
        pe.hand_odds(**arguments, method="monte-carlo", trials=2000, seed=seed)
        for seed in range(200)
    ]
    chances = [run.at_least("straight") for run in runs]
    assert (
        0.8
        < np.std([(float(chance) - expected_probability) / chance.stderr for chance in chances])
        < 1.2
    )


@pytest.mark.parametrize(
    ("cards", "options", "message"),
    [
        ("AsKs7h", {"game": "countdown"}, "opponents="),
        ("AsKs|7h", {"game": "follow-the-queen"}, "opponents="),
        ("AsKs|7h2c3c4c", {"game": "follow-the-queen"}, "upcards="),
        ("AsKs|7h", {"game": "follow-the-queen", "upcards": "7hQd"}, "against="),
        ("AsKs|7h", {"game": "holy-roller"}, "assume="),
        ("AsKs7h2c", {"game": "pick-your-poison"}, "state the row"),
        ("AsKs", {"part": 1}, "part in holdem must be"),
        ("AsKs", {"part": 0, "ranking": "high"}, "not both"),
        ("AsKs7h2c", {"game": "wagon-wheel", "method": "exact"}, "over an hour"),
        ("As2d", {"game": "badugi", "draws": 2, "method": "exact"}, "not possible"),
    ],
)
def test_hand_odds_raises_on_missing_or_conflicting_options(cards, options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.hand_odds(cards, **options)


@pytest.mark.parametrize("cards", ["As", "AsKs", "As Ks Qd"])
def test_short_hand_is_not_read_as_a_range(cards):
    card_numbers = pe.card_numbers(cards)
    options = {"board": "2s7d9cTh", "dead": DECK[8:16], "game": "omaha"}
    assert pe.hand_odds(cards, **options) == pe.hand_odds(card_numbers, **options)


def test_jk_is_jack_king_in_a_game_without_jokers():
    assert pe.hand_odds("JK", "2s7d9c").as_dict() == pe.hand_odds("KJ", "2s7d9c").as_dict()


def test_sample_of_one_of_two_hands_is_independent_of_earlier_calls():
    options = {"game": "double-trouble", "method": "monte-carlo", "trials": 5000, "seed": 1}
    pe.equity(["2c3c5c|KsKdKh", "2d3d5d|QsQdQh"], "AcJh7d4h", threads=1, **options)
    sampled = pe.hand_odds("", "AcJh7d4hAd", part=1, threads=1, **options)["no low"]
    exact = pe.hand_odds("", "AcJh7d4hAd", part=1, game="double-trouble")["no low"]
    assert sampled.total == 5000
    assert abs(float(sampled) - float(exact)) < 4.5 * sampled.stderr


def test_face_down_killing_card_does_not_kill_joker():
    game = pe.Game(hand=5, board=2, use="hand", kill="2", wild="joker")
    odds = pe.hand_odds("AsAhAdAcJk", "2c", game=game, street=1)
    assert odds["five of a kind"].probability == 1
