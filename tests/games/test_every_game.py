"""Every game in the catalogue, and some with wild cards, against the reference scorer."""

from collections import Counter
from fractions import Fraction
from itertools import chain, permutations
from math import factorial, prod

import pytest

import pokereval as pe
from pokereval.equities.exact.enumeration import DealEnumeration
from pokereval.games import PartKind, Shape, get_shape
from pokereval.games.shapes import list_simple_rankings
from tests.games.deals import (
    choose_rows,
    deal_hands,
    format_seats,
    list_deck,
    list_upcards,
    parametrize_count,
)
from tests.helpers import assert_matches, assert_near, enumerate_equity, spy_on
from tests.reference_scorer import compute_shares

WILD_VARIANTS = [
    ("holdem", "2"),
    ("omaha-hi-lo", "Js Jh"),
    ("stud-hi-lo", "bug"),
    ("deuce-to-seven", "joker"),
    ("badugi", "K"),
    ("short-deck", "6"),
]
GAMES = pe.list_games() + [pe.get_game(name, wild) for name, wild in WILD_VARIANTS]


def parametrize_games(games):
    return pytest.mark.parametrize(
        "game", games, ids=lambda game: f"{game.name} {game.wild}".strip()
    )


@parametrize_games(GAMES)
@parametrize_count("deal_count", 3, 40)
def test_showdown_matches_reference(game, deal_count, rng):
    max_seats = game.max_seats
    if game.common_card:
        max_seats -= 1
    if game.bonus:
        max_seats -= 1
    for _ in range(deal_count):
        seat_count = rng.randint(2, min(max_seats, 5))
        hands, board, _ = deal_hands(game, seat_count, rng)
        rows = choose_rows(game, seat_count)
        result = pe.showdown(format_seats(game, hands), board, game, rows=rows)
        expected_shares = compute_shares(game, hands, board, rows=rows)
        assert result.shares == pytest.approx(expected_shares), (hands, board)
        assert sum(result.shares) + result.carried == pytest.approx(1)
        assert str(result)


def compute_redeal_probability(game, board, board_count, stub):
    """Return the probability of the cards after the first `board_count`, if pairs are redealt."""
    if not game.distinct_board:
        return 1
    probability = Fraction(1)
    for position in range(board_count, game.board):
        used_ranks = {card[0] for card in board[:position]}
        candidates = [card for card in stub if card[0] not in used_ranks]
        probability *= Fraction(candidates.count(board[position]), len(candidates))
    return probability


def count_equivalent_orders(game, board_count):
    """Return how many orders of the remaining board cards are the same deal."""
    if game.distinct_board:
        return 1

    def get_role(position):
        groups = [position in group for part in game.parts for _, group in game.get_uses(part)]
        split_cards = [part.card == position + 1 for part in game.parts]
        steps = [position // part.step for part in game.parts if part.kind is PartKind.EMPTIED]
        return position in game.kill_positions, *groups, *split_cards, *steps

    role_counts = Counter(map(get_role, range(board_count, game.board)))
    return prod(map(factorial, role_counts.values()))


def summarize_outcomes(outcomes, seat_count):
    """Return each seat's equity, win and tie, from pairs of a weight and the seats' shares."""
    total_weight = sum(weight for weight, _ in outcomes)

    def compute_means(measure):
        return [
            float(sum(weight * measure(shares[seat]) for weight, shares in outcomes) / total_weight)
            for seat in range(seat_count)
        ]

    return (
        compute_means(lambda share: share),
        compute_means(lambda share: int(share == 1)),
        compute_means(lambda share: int(0 < share < 1)),
    )


def make_equity_case(game, rng):
    """Return the arguments of `equity` for a random deal, its options, and the expected result.

    A few cards are hidden, and so many are dead that brute force can list every completion.
    """
    seat_count = rng.choice([2, 3])
    rows = choose_rows(game, seat_count)
    hands, board, stub = deal_hands(game, seat_count, rng)
    hidden_cards = []
    if not game.board or rng.random() < 0.5:
        hidden_cards = [(0, len(hands[0]) - 1), (1, 0)]
    board_count = max(game.board - (1 if hidden_cards else 3), 0)
    unseen = stub[:3] + [hands[player][index] for player, index in hidden_cards]
    unseen += board[board_count:]
    if game.distinct_board:
        hidden_cards = []
        board_count = game.board - 2
        unseen = stub[:13]
    pending_count = game.board - board_count
    live_cards = {*unseen, *board[:board_count], *chain(*hands)}
    dead_cards = [card for card in list_deck(game) if card not in live_cards]

    for player, index in hidden_cards:
        hands[player][index] = "??"
    options = {"rows": rows, "assume": game.assume or None}
    if game.follow:
        options["upcards"] = list_upcards(game, hands)

    outcomes = []
    for cards in permutations(unseen, len(hidden_cards) + pending_count):
        full_hands = [list(hand) for hand in hands]
        for (player, index), card in zip(hidden_cards, cards):
            full_hands[player][index] = card
        full_board = [*board[:board_count], *cards[len(hidden_cards) :]]
        upcards = None
        if game.follow and hidden_cards:  # The hidden up-card is dealt after the stated ones.
            upcards = [*options["upcards"], cards[0]]
        if weight := compute_redeal_probability(game, full_board, board_count, unseen):
            outcomes.append((weight, compute_shares(game, full_hands, full_board, upcards, rows)))

    partial_board = board[:board_count] + ["??"] * pending_count
    arguments = format_seats(game, hands), partial_board, dead_cards, game
    deal_count = len(outcomes) // count_equivalent_orders(game, board_count)
    return arguments, options, (*summarize_outcomes(outcomes, seat_count), deal_count)


@parametrize_games(GAMES)
@parametrize_count("case_count", 1, 3)
def test_equity_matches_brute_force(game, case_count, rng):
    for _ in range(case_count):
        arguments, options, expected = make_equity_case(game, rng)
        expected_equity = expected[0]
        exact = pe.equity(*arguments, **options)
        assert_matches(exact, expected)
        assert sum(exact.equity) + exact.carried == pytest.approx(1)
        part_sums = [sum(parts) for parts in zip(*exact.parts.values())]
        assert part_sums == pytest.approx(expected_equity)
        sampled = pe.equity(*arguments, **options, method="monte-carlo", trials=20_000, seed=1)
        assert_near(sampled, expected_equity)


@parametrize_games([game for game in GAMES if get_shape(game) is not Shape.GENERAL])
def test_fast_paths_match_general_kernel(game, rng):
    for suits in ("cdhs", "hs", "chs"):
        # The "k" keeps the joker, "Jk".
        deck = [card for card in list_deck(game) if card[1] in suits + "k"][: 3 * game.hand + 16]
        seat_count = 3 if len(deck) > 3 * game.hand + 12 else 2
        hands, board, stub = deal_hands(game, seat_count, rng, deck)
        dead_cards = [card for card in list_deck(game) if card not in deck]
        if get_shape(game) is Shape.SINGLE_LOOKUP:
            dead_cards += stub[8:]
            hands = [hand[:-count] + ["??"] * count for hand, count in zip(hands, (2, 1, 2))]
        else:
            board = ""
        arguments = format_seats(game, hands), board, dead_cards, game
        options = {"assume": game.assume or None}
        with spy_on(DealEnumeration, "accumulate_steps") as enumeration_spy:
            fast = pe.equity(*arguments, **options, method="exact")
            assert not enumeration_spy.called
            general = enumerate_equity(*arguments, **options)
            assert enumeration_spy.called
        sampled = pe.equity(*arguments, **options, method="monte-carlo", trials=50_000, seed=2)
        assert_matches(fast, (general.equity, general.win, general.tie, general.deals))
        assert_near(sampled, general.equity)
        for actual, expected in [
            (fast.low, general.low),
            (fast.quartered, general.quartered),
            *zip(fast.parts.values(), general.parts.values()),
        ]:
            assert actual == pytest.approx(expected, abs=1e-12)


PEER_NAMES = {
    "omaha5": "omaha_five",
    "omaha6": "omaha_six",
    "omaha5-hi-lo": "omaha_five_hi_lo",
    "deuce-to-seven": "deuce_seven",
    "pineapple": "holdem",
    "crazy-pineapple": "holdem",
}
PEER_GAMES = [
    *PEER_NAMES,
    "holdem",
    "short-deck",
    "omaha",
    "omaha-hi-lo",
    "courchevel",
    "courchevel-hi-lo",
    "stud",
    "stud-hi-lo",
    "razz",
    "five-card-draw",
    "badugi",
]


def get_poker_equity_variant(game_name):
    return PEER_NAMES.get(game_name, game_name.replace("-", "_"))


@pytest.mark.parametrize("name", PEER_GAMES)
def test_equity_matches_poker_equity_package(name, rng):
    peer = pytest.importorskip("poker_equity")
    game = pe.get_game(name)
    peer_name = get_poker_equity_variant(name)
    for dead_count in (2, 3, 4):
        hands, board, stub = deal_hands(game, 2, rng)
        if not game.board:  # Each hand has one or two cards to come.
            hands = [
                hand[: -1 - (seat * game.draws + dead_count) % 2] for seat, hand in enumerate(hands)
            ]
        seats = list(map("".join, hands))
        board = "".join(board[: max(dead_count, 3)])
        dead_cards = "".join(stub[:dead_count])
        peer_result = peer.exact_from_text(peer_name, seats, board, dead_cards)
        expected = [player["equity"] for player in peer_result["players"]]
        result = pe.equity(seats, board, dead_cards, game, draws=1 if game.draws else None)
        assert result.equity == pytest.approx(expected, abs=1e-9)


@parametrize_games([game for game in GAMES if list_simple_rankings(game)])
@parametrize_count("deal_count", 100, 1000)
def test_batches_match_single_calls(game, deal_count, rng):
    deals = [deal_hands(game, 2, rng) for _ in range(deal_count)]
    hands = ["".join(deal[0][0]) for deal in deals]
    boards = ["".join(deal[1]) for deal in deals]
    for ranking in list_simple_rankings(game):
        options = {"game": game, "ranking": ranking.name}
        expected = [pe.evaluate(*cards, **options) for cards in zip(hands, boards)]
        assert pe.evaluate_batch(hands, boards, **options).tolist() == expected
        assert pe.evaluate_batch(hands[:50], boards[:50], **options).tolist() == expected[:50]
        # Given a game's name, C answers every call after the first.
        options |= {"game": game.name, "wild": game.wild}
        assert [pe.evaluate(*cards, **options) for cards in zip(hands, boards)] == expected
    if (game.board or game.draws or game.down) and not game.assume:
        seats = [
            ["".join(hand if game.board else hand[:-1]) for hand in deal[0]] for deal in deals[:10]
        ]
        boards = [board[:-2] for board in boards[:10]]
        draws = 1 if game.draws else None
        expected = [pe.equity(*row, game=game, draws=draws).equity for row in zip(seats, boards)]
        actual = pe.equity_batch(seats, boards, game, draws=draws).tolist()
        assert actual == [pytest.approx(row) for row in expected]
