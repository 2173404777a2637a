"""Home games.

No peer supports them, so the baseline is the tests' reference scorer.
"""

import random
from collections import Counter
from functools import cache, partial
from heapq import nlargest, nsmallest
from itertools import combinations
from operator import add

import pytest

import pokereval as pe
from benchmarks.peers import measure_min_seconds
from pokereval.equities.sampled import policies
from tests import reference, reference_scorer
from tests.games.deals import choose_rows, deal_hands, format_seats

TRIALS = 100_000
REFERENCE_DEAL_COUNT = 20
LOOP_DEAL_COUNT = 2000
SLOWEST_GAME_COUNT = 5
LOWEST_RATIO_GAME_COUNT = 2


def make_sampler_callable(game):
    """Return a callable that samples heads-up from the first cards, with all draws to come."""
    hands, _, _ = deal_hands(game, 2, random.Random())
    if game.draws or game.down:
        hands = [hand[:2] for hand in hands]
    elif not game.board:
        hands = [[*hand[:2], "??", "??", "??"] for hand in hands]
    if game.choose_group:
        hands = [[*hand, "??", "??"] for hand in hands]
    options = {
        "rows": choose_rows(game, 2),
        "assume": game.assume or None,
        "draws": game.draws or None,
        # `test_best_play` times the policies, whose cost does not grow with the deals.
        "target": "K" if game.draws > 1 else None,
    }
    return lambda: pe.equity(
        format_seats(game, hands),
        game=game,
        method="monte-carlo",
        trials=TRIALS,
        threads=1,
        **options,
    )


def make_reference_callable(game):
    rng = random.Random()

    def score_deals():
        for _ in range(REFERENCE_DEAL_COUNT):
            reference.evaluate_natural.cache_clear()
            reference.evaluate_wild.cache_clear()
            hands, board, _ = deal_hands(game, 2, rng)
            reference_scorer.compute_shares(game, hands, board, rows=choose_rows(game, 2))

    return score_deals


@cache
def select_worst_games():
    """Return the slowest games, and then those with the lowest ratio to the reference scorer."""
    our_seconds = {
        game: measure_min_seconds(make_sampler_callable(game)) for game in pe.list_games()
    }

    def measure_ratio(game):
        return measure_min_seconds(make_reference_callable(game)) / our_seconds[game]

    slowest_games = nlargest(SLOWEST_GAME_COUNT, our_seconds, key=our_seconds.get)
    other_games = our_seconds.keys() - slowest_games
    return slowest_games + nsmallest(LOWEST_RATIO_GAME_COUNT, other_games, key=measure_ratio)


@pytest.mark.parametrize("game_index", range(SLOWEST_GAME_COUNT + LOWEST_RATIO_GAME_COUNT))
def test_worst_games(make_benchmark, game_index):
    game = select_worst_games()[game_index]
    label = f"A sampled deal of {game.name}"
    make_benchmark(label, "the tests' reference scorer", target_ratio=300).time_rounds(
        lambda: (make_sampler_callable(game), make_reference_callable(game)),
        item_count=TRIALS,
        peer_item_count=REFERENCE_DEAL_COUNT,
    )


@pytest.mark.parametrize("opponent", ["three known cards", "a random seat", "four unseen cards"])
def test_best_play(make_benchmark, opponent):
    options = {"game": "deuce-to-seven-triple-draw", "draws": 3, "threads": 1}
    rng = random.Random()

    def make_callables():
        # A random seat's policy is cached, and every round would reuse that of the warm-up.
        policies._solve_random_seat.cache_clear()
        ranks = rng.sample("2345678", 4)
        hand = "".join(map(add, ranks, "sdhs"))
        known_cards = "".join(rank + "c" for rank in rng.sample("2345678", 3))
        seat = {"a random seat": "random", "four unseen cards": "??" * 4}.get(opponent, known_cards)
        return (
            partial(pe.equity, [hand, seat], **options),
            partial(pe.equity, [hand, known_cards], target=9, **options),
        )

    label = f"Three draws at deuce-to-seven, played well against {opponent}"
    # `target` does not support a seat with unseen cards, so the baseline always has known cards.
    baseline_name = "our own, with a `target` against three known cards"
    make_benchmark(label, baseline_name).time_rounds(make_callables, round_count=5)


def test_crazy_pineapple_discard(make_benchmark):
    def make_callables():
        cards = random.sample(reference.DECK, 5)
        hands = [cards[:3], cards[3:]]

        def compute_each_keep():
            for kept in combinations(hands[0], 2):
                dead = [card for card in hands[0] if card not in kept]
                pe.equity([kept, hands[1]], dead=dead, threads=1).by_flop(threads=1)

        return partial(pe.equity, hands, game="crazy-pineapple", threads=1), compute_each_keep

    label = "Crazy Pineapple before the flop, with the best discard"
    make_benchmark(label, "our `by_flop` of each keep").time_rounds(make_callables, round_count=5)


def test_winning_hands(make_benchmark):
    game = pe.get_game("stud")
    rng = random.Random()

    def count_winning_hands():
        win_counts = Counter()
        share_sums = Counter()
        for _ in range(LOOP_DEAL_COUNT):
            hands, _, _ = deal_hands(game, 7, rng)
            strengths = [pe.evaluate("".join(hand)) for hand in hands]
            best_strength = max(strengths)
            win_counts[pe.category(best_strength)] += 1
            for strength in strengths:
                share = 1 / strengths.count(strength) if strength == best_strength else 0
                share_sums[pe.category(strength)] += share

    def estimate_winning_hands():
        pe.estimate_winning_hands(game, 7, trials=TRIALS, threads=1)

    label = "A deal of the winning hands in seven-handed stud"
    make_benchmark(label, "a loop over `evaluate`").time_rounds(
        lambda: (estimate_winning_hands, count_winning_hands),
        item_count=TRIALS,
        peer_item_count=LOOP_DEAL_COUNT,
    )
