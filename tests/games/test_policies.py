"""Draws, bonus cards and other play that depends on the deal, against reference simulations."""

import statistics

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pokereval as pe
from pokereval.kernels.deal_spec import DealSpec
from pokereval.kernels.dependent_deals import _discard_cards
from pokereval.kernels.rules import build_rules
from pokereval.kernels.scorer import GeneralScratch
from tests.games.deals import parametrize_count
from tests.reference import DECK, count_pips, evaluate_best, split_cards
from tests.reference_scorer import compute_shares


def assert_matches_simulation(result, play_deal, known_cards, rng, deal_count):
    """Assert that the first seat's equity is within four standard errors of a simulation.

    `play_deal` takes a shuffled stub, and returns that seat's share.
    """
    stub = [card for card in DECK if card not in known_cards]
    shares = [float(play_deal(rng.sample(stub, len(stub)))) for _ in range(deal_count)]
    stderr = statistics.stdev(shares) / deal_count**0.5
    assert result.equity[0] == pytest.approx(statistics.mean(shares), abs=4 * stderr)


def keep_fitting_cards(target, kept_cards, drawn_cards, game, wild_rank=None):
    is_badugi = game.name.startswith("badugi")
    ace_low = not game.name.startswith("deuce-to-seven")
    natural_cards = [card for card in kept_cards if card[0] != wild_rank]
    max_pips = max(count_pips(card, ace_low) for card in [*natural_cards, target])
    kept_cards = list(kept_cards)
    for card in sorted(drawn_cards, key=lambda card: (count_pips(card, ace_low), card[1])):
        conflicts = any(
            card[0] == kept[0] or (is_badugi and card[1] == kept[1])
            for kept in kept_cards
            if kept[0] != wild_rank
        )
        spoils_low = (
            not ace_low
            and len(kept_cards) == 4
            and evaluate_best([*kept_cards, card], (), game.parts[0].ranking)[0] < 0
        )
        fits = count_pips(card, ace_low) <= max_pips and not conflicts and not spoils_low
        if fits or card[0] == wild_rank:
            kept_cards.append(card)
    return kept_cards


@pytest.mark.parametrize(
    ("name", "wild_rank"),
    [("deuce-to-seven-triple-draw", None), ("ace-to-five-triple-draw", "9"), ("badugi", "3")],
)
@given(data=st.data(), target=st.sampled_from("579K"), kept_count=st.integers(0, 3))
def test_discards_match_reference(name, wild_rank, data, target, kept_count):
    game = pe.get_game(name, wild=wild_rank)
    cards = st.lists(st.sampled_from(DECK), min_size=game.hand, max_size=game.hand, unique=True)
    hand = data.draw(cards)
    # The reference does not model a stated keep that has a pair, or a repeated suit in badugi.
    assume(len(keep_fitting_cards("K", [], hand[:kept_count], game, wild_rank)) == kept_count)
    target_pips = count_pips(target, False)
    records = [
        build_rules(game),
        DealSpec.create(play={"kept_counts": [kept_count], "target_pips": [target_pips]}),
        GeneralScratch.create(
            deal={"cards": list(map(DECK.index, hand)), "card_counts": [game.hand]},
            kept_counts=[kept_count],
        ),
    ]
    rules, spec, scratch = (record.view(np.recarray) for record in records)
    discard_mask = _discard_cards(rules, spec, scratch, 0)
    expected = keep_fitting_cards(target, hand[:kept_count], hand[kept_count:], game, wild_rank)
    assert [DECK[card] for card in scratch.deal.cards[: scratch.kept_counts[0]]] == expected
    assert discard_mask == sum(1 << DECK.index(card) for card in hand if card not in expected)


def draw_to_target(target, kept_cards, draw_count, stub, game):
    for _ in range(draw_count - 1):
        drawn_cards = [stub.pop() for _ in range(game.hand - len(kept_cards))]
        kept_cards = keep_fitting_cards(target, kept_cards, drawn_cards, game)
    return kept_cards + [stub.pop() for _ in range(game.hand - len(kept_cards))]


@pytest.mark.parametrize(
    ("name", "seats", "targets"),
    [
        ("badugi", ["As2h", "Ad4c6s"], "7K"),
        ("deuce-to-seven-triple-draw", ["3c4c5c6c", "2d8h"], "97"),
    ],
)
@parametrize_count("deal_count", 2000, 20_000)
def test_drawing_to_target_matches_simulation(name, seats, targets, deal_count, rng):
    game = pe.get_game(name)
    result = pe.equity(seats, game=name, draws=3, target=list(targets), seed=1)

    def play_deal(stub):
        hands = [
            draw_to_target(target, split_cards(seat), 3, stub, game)
            for target, seat in zip(targets, seats)
        ]
        return compute_shares(game, hands, [])[0]

    assert "/".join(targets) in result.assumed
    assert_matches_simulation(result, play_deal, split_cards("".join(seats)), rng, deal_count)


def test_three_badugi_draws_equal_three_chances_at_the_outs():
    """Any spade from a four up wins, and the opponent holds one of the ten."""
    result = pe.equity(["Ac2d3h", "KcQdJhTs"], game="badugi", draws=3, target="K", seed=1)
    expected = pe.hit_chance(9, 3, 45).probability
    assert result.equity[0] == pytest.approx(expected, abs=4 * result.stderr[0])


@parametrize_count("deal_count", 10, 500)
def test_bonus_cards_match_simulation(deal_count, rng):
    game = pe.get_game("follow-the-queen-fours")
    seats = [("7c7d", "Qc9d"), ("AcAd", "7hAh")]
    result = pe.equity(list(map("|".join, seats)), "Kh", game=game, assume="everyone pays", seed=1)

    def play_deal(stub):
        hands = [([*split_cards(down), stub.pop()], split_cards(up)) for down, up in seats]
        upcard_order = split_cards("Qc7h9dAh")
        for down_cards, upcards in hands * 2:
            while True:
                upcards.append(stub.pop())
                upcard_order.append(upcards[-1])
                if upcards[-1][0] != "4":
                    break
                down_cards.append(stub.pop())
        return compute_shares(game, hands, ["Kh"], upcard_order)[0]

    assert_matches_simulation(result, play_deal, split_cards("7c7dQc9dAcAd7hAhKh"), rng, deal_count)


@parametrize_count("deal_count", 30, 800)
def test_exposing_highest_card_matches_simulation(deal_count, rng):
    game = pe.get_game("holy-roller")
    seats = [("9c9d", "KcQdJs"), ("3c6d", "7h8hTs")]
    result = pe.equity(list(map("|".join, seats)), game=game, assume="expose the highest")

    def play_deal(stub):
        hands = []
        for down, up in seats:
            *down_cards, highest_card = sorted([*split_cards(down), stub.pop()], key=count_pips)
            hands.append(([*down_cards, stub.pop()], [*split_cards(up), highest_card]))
        return compute_shares(game, hands, [])[0]

    known_cards = split_cards("9c9dKcQdJs3c6d7h8hTs")
    assert_matches_simulation(result, play_deal, known_cards, rng, deal_count)


@pytest.mark.parametrize(("draw_count", "unseen_count"), [(3, 20), (2, 14), (1, 6)])
@parametrize_count("deal_count", 600, 6000)
def test_exhausted_stub_is_rebuilt_from_discards(draw_count, unseen_count, deal_count, rng):
    game = pe.get_game("deuce-to-seven-triple-draw")
    seats = ["2c7d", "3d4h", "4c5d", "2s"]
    hole_cards = split_cards("".join(seats))
    # The low cards are dead, so that reshuffling them changes the equity.
    dead_cards = [card for card in DECK if card not in hole_cards][:-unseen_count]
    target = 9 if draw_count > 1 else None
    result = pe.equity(seats, dead=dead_cards, game=game, draws=draw_count, target=target, seed=1)

    def play_deal(stub):
        kept = list(map(split_cards, seats))
        hands = [[] for _ in seats]
        earlier_discards = list(dead_cards)
        for draw_index in range(draw_count):
            current_discards = []
            for seat in range(len(seats)):
                if draw_index:
                    drawn_cards = hands[seat][len(kept[seat]) :]
                    kept[seat] = keep_fitting_cards("9", kept[seat], drawn_cards, game)
                    current_discards += [card for card in hands[seat] if card not in kept[seat]]
                hands[seat] = list(kept[seat])
                while len(hands[seat]) < 5:
                    if not stub:
                        stub = rng.sample(earlier_discards, len(earlier_discards))
                        earlier_discards = []
                    hands[seat].append(stub.pop())
            earlier_discards += current_discards
        return compute_shares(game, hands, [])[0]

    assert "reshuffled" in result.assumed
    assert_matches_simulation(result, play_deal, hole_cards + dead_cards, rng, deal_count)


@pytest.mark.slow
def test_triple_draw_supports_a_full_table():
    result = pe.equity(["????"] * 10, game="ace-to-five-triple-draw", draws=3, trials=20_000)
    assert sum(result.equity) == pytest.approx(1)


@pytest.mark.parametrize(
    "upcards", [("2cQd5hQs", "8d7h3sJc"), ("2c5hQh9s", "Qd9d3sQc"), ("2c5h8d4c", "Qd9d3sQs")]
)
def test_only_rank_after_last_queen_is_wild(upcards):
    """If the last up-card is a queen, only queens are wild."""
    game = pe.get_game("follow-the-queen").replace(follow={"triggers": "Q"}, pot=["high"])
    hands = [split_cards("AcAdKh" + upcards[0]), split_cards("7c7dJh" + upcards[1])]
    seats = ["AcAdKh|" + upcards[0], "7c7dJh|" + upcards[1]]
    shares = pe.showdown(seats, "8s", game).shares
    assert list(shares) == compute_shares(game, hands, ["8s"])
    assert shares[1] == 1
    if upcards[1].endswith(("Qc", "Qs")):
        assert pe.showdown(seats, "8s", game, wild_rank="none").shares == shares
