"""The methods that count boards by class, against the enumeration of every deal."""

from itertools import chain, combinations, product
from math import comb
from random import Random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokereval as pe
from pokereval.deals.decisions import read_request
from pokereval.equities.exact.enumeration import DealEnumeration
from pokereval.equities.exact.equivalent_boards import BoardClassEnumeration
from pokereval.equities.exact.runs import RunEnumeration
from tests import reference_scorer
from tests.games.deals import deal_hands, format_seats, list_deck
from tests.helpers import spy_on

HOLDEM = pe.get_game("holdem")
DOUBLE_BOARD = pe.get_game("double-board-omaha")
FLOPS = ["2h7h9c", "3s8dKc"]
OMAHA_HANDS = ["AsAhKd2c", "QsJsTd9d"]
SINGLE_BOARD_GAMES = [
    *[
        HOLDEM.replace(wild=wild)
        for wild in ["2", "A, 9", "one-eyed jacks", "jokers", "bug", "bug, 3"]
    ],
    HOLDEM.replace(wild="2", pot=["high", "deuce-to-seven"]),
    HOLDEM.replace(wild="K", pot=["ace-to-five"]),
    HOLDEM.replace(wild="5", pot=["three-card"]),
    HOLDEM.replace(hand=4, use="1; 3", pot=[{"ranking": "high", "qualifier": "flush"}]),
    HOLDEM.replace(hand=5, board=4, wild="joker"),
    pe.get_game("short-deck").replace(wild="6"),
    pe.get_game("omaha").replace(wild="2"),
    pe.get_game("omaha-hi-lo").replace(wild="joker, K"),
]
MULTIPLE_BOARD_GAMES = [
    DOUBLE_BOARD,
    DOUBLE_BOARD.replace(wild="2, joker"),
    DOUBLE_BOARD.replace(
        pot=[
            {"ranking": ranking, "use": use}
            for ranking in ["high", "eight-or-better"]
            for use in ["2: 6..10", "2: 1..5"]
        ]
    ),
    pe.get_game("double-board-holdem"),
    pe.get_game("double-board-holdem").replace(
        deck=36,
        pot=[{"ranking": "short-deck", "use": use} for use in ["any: 1..5", "any: 6..10"]],
    ),
    HOLDEM.replace(
        board=15, pot=[{"use": f"any: {start}..{start + 4}"} for start in [1, 6, 11]], need=2
    ),
]


def deal_spot(game, seat_count, positions, unseen_count, rng):
    """Return hands, a board with `positions` face down, and the unseen and the dead cards."""
    deck = list_deck(game)
    # A stub of two suits makes flushes frequent, even with few unseen cards.
    preferred_suits = rng.choice(["hsk", "cdhsk"])
    hands, board, stub = deal_hands(game, seat_count, rng, deck)
    stub += [board[position] for position in positions]
    board = ["??" if position in positions else card for position, card in enumerate(board)]
    stub.sort(key=lambda card: card[1] not in preferred_suits)
    return hands, board, stub[:unseen_count], stub[unseen_count:]


def compute_with_job(job_type, *arguments, **options):
    """Return the exact equity and its outcomes, from `job_type` whatever its estimated time."""
    with (
        mock.patch.object(job_type, "seconds", 1e-9),
        mock.patch("pokereval.costs.METHOD_SEARCH_SECONDS", 0),
        spy_on(job_type, "accumulate_steps") as steps,
    ):
        result = pe.equity(*arguments, method="exact", **options)
        outcomes = result.outcomes if options.get("stakes") else {}
    assert job_type in {type(call.args[0]) for call in steps.call_args_list}
    return result, outcomes


def assert_matches_enumeration(job_type, *arguments, **options):
    result, outcomes = compute_with_job(job_type, *arguments, **options)
    with mock.patch.object(job_type, "supports_request", return_value=False):
        expected, expected_outcomes = compute_with_job(DealEnumeration, *arguments, **options)
    assert result.deals == expected.deals
    assert outcomes == pytest.approx(expected_outcomes)
    for name in "equity", "win", "tie", "low", "quartered", "payouts", "carried":
        assert getattr(result, name) == pytest.approx(getattr(expected, name)), name
    for name, equities in expected.parts.items():
        assert result.parts[name] == pytest.approx(equities), name


@pytest.mark.parametrize("game", SINGLE_BOARD_GAMES, ids=lambda game: game.summary)
@settings(max_examples=6)
@given(
    seat_count=st.integers(2, 4),
    pending_count=st.sampled_from([5, 4, 3]),
    unseen_count=st.sampled_from([18, 12, 6, 5]),
    has_stakes=st.booleans(),
    rng=st.integers(0, 2**32).map(Random),
)
def test_board_classes_match_enumeration(
    game, seat_count, pending_count, unseen_count, has_stakes, rng
):
    positions = range(game.board)[-pending_count:]
    hands, board, _, dead = deal_spot(game, seat_count, positions, unseen_count, rng)
    stakes = range(1, seat_count + 1) if has_stakes else None
    seats = format_seats(game, hands)
    assert_matches_enumeration(BoardClassEnumeration, seats, board, dead, game, stakes=stakes)


@pytest.mark.parametrize("game", MULTIPLE_BOARD_GAMES, ids=lambda game: game.summary)
@settings(max_examples=8)
@given(
    seat_count=st.integers(2, 4),
    positions=st.sampled_from([(3, 4, 8, 9), (4, 9), (2, 4, 9), (4, 7, 8, 9)]),
    variant=st.sampled_from(["known hands", "stakes", "unknown card", "two runs"]),
    rng=st.integers(0, 2**32).map(Random),
)
def test_multiple_boards_match_enumeration(game, seat_count, positions, variant, rng):
    if variant == "two runs":
        positions = 4, 9
    if game.board > 10:
        positions += (14,)
    hands, board, _, dead = deal_spot(game, seat_count, positions, 7, rng)
    if variant == "unknown card":
        hands[0][0] = "??"
    options = {
        "stakes": {"stakes": range(1, seat_count + 1)},
        "two runs": {"runs": 2},
    }.get(variant, {})
    seats = format_seats(game, hands)
    assert_matches_enumeration(RunEnumeration, seats, board, dead, game, **options)


def test_two_boards_with_a_weighted_range_match_enumeration():
    boards = [FLOPS[0] + "Ts", FLOPS[1] + "4d"]
    hands = ["AKs:0.3,JJ", "QsQd"]
    assert_matches_enumeration(RunEnumeration, hands, boards, game="double-board-holdem")


@pytest.mark.parametrize(
    ("job_type", "game", "position_groups"),
    [
        (BoardClassEnumeration, HOLDEM.replace(wild="2"), [(2, 3, 4)]),
        (BoardClassEnumeration, pe.get_game("omaha").replace(wild="2"), [(2, 3, 4)]),
        (RunEnumeration, DOUBLE_BOARD, [(4,), (9,)]),
    ],
)
def test_counts_match_the_reference_scorer(job_type, game, position_groups, rng):
    positions = sum(position_groups, ())
    hands, board, unseen_cards, dead = deal_spot(game, 2, positions, 5, rng)
    result, _ = compute_with_job(job_type, format_seats(game, hands), board, dead, game)
    shares = []
    for cards in product(*[combinations(unseen_cards, len(group)) for group in position_groups]):
        cards_by_position = dict(zip(positions, chain(*cards)))
        if len(set(cards_by_position.values())) == len(positions):
            full_board = [cards_by_position.get(*item) for item in enumerate(board)]
            shares.append(reference_scorer.compute_shares(game, hands, full_board))
    assert result.deals == len(shares)
    assert result.equity == pytest.approx(np.array(shares, float).mean(axis=0))


def test_deuces_wild_before_the_flop_counts_by_class():
    with spy_on(BoardClassEnumeration, "accumulate_steps") as steps:
        result = pe.equity(["AhKh", "QsQd"], wild="2")
    assert steps.called
    assert result.deals == comb(48, 5)
    assert result.equity[0] == pytest.approx(0.4672666185443706, abs=1e-12)


def test_two_flops_count_by_class_and_equal_two_runs():
    with spy_on(RunEnumeration, "accumulate_steps") as steps:
        result = pe.equity(OMAHA_HANDS, FLOPS, game=DOUBLE_BOARD)
    assert steps.called
    expected = pe.equity(OMAHA_HANDS, game="omaha", runs=FLOPS)
    assert result.deals == expected.deals
    assert result.equity + result.win == pytest.approx(expected.equity + expected.win)


@pytest.mark.parametrize(
    ("job_type", "game", "hands", "board"),
    [
        (RunEnumeration, "omaha-ha", OMAHA_HANDS, [FLOPS[0] + "Ts", FLOPS[1] + "4d"]),
        (BoardClassEnumeration, HOLDEM.replace(pot=["badugi"]), ["AhKh", "QsQd"], "2h7h"),
        (BoardClassEnumeration, HOLDEM.replace(wild="players"), ["AhKh", "QsQd"], "2h7h"),
        (BoardClassEnumeration, HOLDEM.replace(wild="2"), ["AhKh", "QQ"], "2h7h"),
    ],
)
def test_unsupported_request_is_declined(job_type, game, hands, board):
    assert not job_type.supports_request(read_request(pe.get_game(game), hands, board, ""))
