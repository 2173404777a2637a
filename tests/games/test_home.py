"""A worked showdown for every game, and the arguments that home games need."""

from fractions import Fraction

import pytest

import pokereval as pe
from tests.reference import DECK

HIGH_LOW = "KcKdKh2s2c 7c5d4h3sAc"
STUD = "KcKdKh|9s9cTdJh 7c5d4h|3sAc8dQh"
LOW_MISSES = "KcKdKh|9s9cTdJh 9d5d4h|3sAcTcQh"
OMAHA = "AhQsQd3c 4h3h8c8d / 2h6h9hJhKc"
OMAHA5 = "AsAdQcJc3s 8c8d5sTh6h / Kh9h4h2c7d"
BIG_O = "Ah2dKdKh9c As2cJh9sTd / 3c6d8hKsQc"
TWO_KEPT = "Ah2d KhKd / 3c4d8hKsQc"

# Each case has the games, the seats and the board, the expected shares, and the reason for them.
WORKED_SHOWDOWNS = [
    ("holdem pineapple crazy-pineapple", "AhQc KhKs / 2c3d4h5sKd", "1 0", "the wheel beats a set"),
    ("short-deck", "AhJh KcKd / 6h7h9hKs6c", "1 0", "a flush beats a full house"),
    ("omaha", OMAHA, "0 1", "one heart is no flush"),
    ("omaha5 courchevel", OMAHA5, "0 1", "two hearts make the flush"),
    (
        "omaha6",
        "AsAdQcJc3sAh 8c8d5sTh6h2d / Kh9h4h2c7d",
        "0 1",
        "the lone ace of hearts is no flush",
    ),
    ("omaha-hi-lo", "Ah2dKdKh As2cJh9s / 3c6d8hKsQc", "3/4 1/4", "the lows tie"),
    ("omaha5-hi-lo courchevel-hi-lo", BIG_O, "3/4 1/4", "the lows tie"),
    (
        "omaha6-hi-lo",
        "Ah2dKdKh9c9d As2cJh9sTdTc / 3c6d8hKsQc",
        "3/4 1/4",
        "the lows tie",
    ),
    ("short-deck-omaha", "AhJhQc8d KcKdQs8s / 6h7h9hKs6c", "1 0", "a flush beats a full house"),
    ("holdem-hi-lo", TWO_KEPT, "1/2 1/2", "a low against a set"),
    ("double-board-holdem", "AhKh QsQd / 2h7h9c3h4d2c2d8s5s6c", "1/2 1/2", "one board each"),
    ("ace-to-five-triple-draw", "5c4c3c2cAc 6d4d3h2sAd", "1 0", "a flush does not hurt"),
    ("badacey", "5c4c3c2cAc 6d4h3s2hAd", "1/2 1/2", "three suits beat one"),
    ("badeucey", "2s3d4h6c8s As3h4d5c7s", "1 0", "the ace is high in both halves"),
    ("badeucey", "2s3s4s5s7h 2c3d4h6s9c", "1/2 1/2", "a seven low against a badugi"),
    ("london-lowball", "5c4d3h|2sAcKdKh 7c5d4h|3sAd9dQh", "0 1", "the wheel is a straight"),
    ("deuce-to-seven-razz", "6c4d3h|2sAcKdKh 8c5d4h|3s2d9dQh", "0 1", "the ace is high"),
    ("stud", STUD, "1 0", "a full house"),
    ("razz", STUD, "0 1", "a seven low"),
    ("stud-hi-lo deal-or-no-deal", LOW_MISSES, "1 0", "a nine is no low"),
    ("stud-hi-lo-open shopping roll-em-replace", LOW_MISSES, "1/2 1/2", "any low counts"),
    (
        "five-card-stud five-card-stud-down five-card-draw shotgun trade-draw six-to-five",
        HIGH_LOW,
        "1 0",
        "high only",
    ),
    (
        "five-card-draw-lowball",
        "5c4c3c2cAc 6d4d3h2sAd",
        "1 0",
        "the straight flush is the best low",
    ),
    (
        "deuce-to-seven deuce-to-seven-triple-draw",
        "5c4d3c2cAc KdQdJh9s8d",
        "0 1",
        "the ace is high",
    ),
    ("badugi", "KcQdJhTs Ac2d3h4h", "1 0", "four cards beat three"),
    ("common-law-draw", "KcKdKh9s9c Ac2d3hQsJs / 7c8d", "1/2 1/2", "the board completes a low"),
    (
        "anaconda peyton-place peyton-place-3",
        "KcKdKh2s2c 9c9d4h3sAc",
        "1/2 1/2",
        "even a pair can be low",
    ),
    ("sinatra", "KcKd|Kh2s2c3d 9c9d|4h3sAcQd", "1/2 1/2", "the best five of six, each way"),
    (
        "red-vs-black",
        "AhKh2c3c4c AdAcQd9s5s 2d2h3s4s6c",
        "1/2 1/2 0",
        "red 12, 6, -9; black -2, 14, 9",
    ),
    ("seven-twenty-seven", "AcAd5h TcTd6hKs 6cKd", "1 0 0", "A-A-5 is both 7 and 27"),
    (
        "seven-twenty-seven",
        "TcTd7hKs ThTs6hKh 6cKd 7cKc",
        "1/2 0 1/2 0",
        "ties go over 27 and under 7",
    ),
    ("chicago", "KcKdKh|As9cTdJh 2s5d4h|9hJc8dQh", "1/2 1/2", "the ace of spades is face up"),
    ("chicago-low", "KcKdAs|Kh9cTdJh 3s5d4h|2sJc8dQh", "1/2 1/2", "the ace is high"),
    ("diamond-mine", "KcKdKh|9s9cTcJh 7d5d2d|3sAc8hQh", "1/2 1/2", "14 points to 13"),
    ("reverse", "KcKd2h|9s9cTdJh 7c5d4h|3sAc8dQh", "0 1", "two pair is no high"),
    (
        "left-in",
        "7c5d4h|3sAc8dQh - 2c2d6h|6sJc8hQs KcKdKh|9s9cTdJh",
        "1/2 0 0 1/2",
        "the left goes round the table",
    ),
    (
        "two-for-the-road",
        "KcKdKh|9s9cTdJh 7c5d4h|3sAc8dQh 2s2dTh|6hJc8hQs",
        "0 0 1",
        "a lone spade wins twice",
    ),
    ("two-for-the-road", STUD, "0 0", "one contest each, so the pot is carried"),
    (
        "countdown",
        "3c3d9h|9dKcQdJh - 2c2dTh|TsKdQcJc AcAdAh|KhKsQhJd",
        "1 0 0 0",
        "three show down, so threes make four nines",
    ),
    (
        "paint-by-numbers",
        "9c9dAh|JcKd2cAd ThTsTd|Qc9h6c6d",
        "1 0",
        "the nine follows the third picture",
    ),
    (
        "follow-the-queen",
        "7c7d2h|Qc9d9hKs AcAd3h|7hAh5c6d / 4h",
        "1 0",
        "sevens and the queen make five nines; a four asks for the low heart",
    ),
    ("follow-the-queen", "7c7d2h|Jc9d9hKs AcAdQh|7hAh5c6d / 4h", "0 0", "no queen is up"),
    (
        "follow-the-queen-fours",
        "2c3d9hKh|4cQdJc8s6s AcAdTh|7h5cTd2s / Jh",
        "1/2 1/2",
        "the bonus queen makes sevens wild, for aces full; the bonus down card is the high heart",
    ),
    (
        "holy-roller",
        "3c3dKh|KsKc9dTh 2cQdQh|2h9cJs9s",
        "1 0",
        "threes make five kings; deuces make four queens",
    ),
    ("straighty-eighty", "KcKdKh2s|9sJcTd3h 9c5d4h3s|AcTcQhJd", "0 0", "no straight and no low"),
    ("five-card-gump", "KcKd|Kh2s2c 3c3d|4h5sAc", "1 0", "a pair is no low"),
    (
        "three-card-monte",
        "Ac|2d3h Kc|9c4c",
        "1 0",
        "the lowest straight beats a flush, and is the best low",
    ),
    ("bonus-holdem spoilers", TWO_KEPT, "1/2 1/2", "hold'em with a low"),
    ("cincinnati", "Ac2d3h4s6c KhKdKs9c9d / QcQdJhJs9h", "1/2 1/2", "the low uses no board card"),
    (
        "double-trouble",
        "KhKd9c|Ah2d9d As2cTh|QhJhJc / 3c6d8hKsQc",
        "3/4 1/4",
        "each hand competes on its own",
    ),
    ("doogie", "Ac2d3hKsKcQc 9c9d9h9sJcJd / 4sThTd8c", "1 0", "the board's four completes a scoop"),
    ("doogie", "Ac2d3hKsKcQc 9c9d9h9sJcJd / 7sThTd8c", "1/2 1/2", "a seven badugi is only the low"),
    (
        "criss-cross",
        "KcKd2c3d 9c9d9hQs / Kh7s8d4hJc",
        "1 0",
        "one arm for three kings, the other for the low",
    ),
    (
        "double-cross",
        "KcKd9s9h AcAd2c3d / Qh7s8d4hJcKhTs6d5hKs",
        "1/2 1/2",
        "four kings on the second cross",
    ),
    (
        "pick-your-poison",
        "KcKd9s9h AcAdQcJd / KhKs2cAhAs9d",
        "0 1",
        "each is held to its row, and four aces win",
    ),
    (
        "carousel",
        "AhKhQh9c9d 2c3d7s7c8d / JhTh4c5cKsQs6d6c4d",
        "1/2 1/2",
        "three hole cards on a spoke make a royal",
    ),
    (
        "wagon-wheel",
        "AhKh9c9d QcQdTsTc / Qh3c9sKd9h4dKsJhTh",
        "1 0",
        "the ring closes, through the hub, for a royal",
    ),
    (
        "elevator",
        "KcKd9s9hQd Ac2d3hJsJc / Kh4c8d9cKs6dTcTd7h",
        "1/2 1/2",
        "different floors for high and low",
    ),
    ("eye-beam", "KcKd9s QcQd9h / KhQh2cKsJdQs3d", "0 1", "1-4-7 is no group, but the stem is"),
    (
        "infinite-justice",
        "AhKhQh9c9dTs JcJdJs9sTcKd / Jh2c3d4s5c6d7s8c2dTh",
        "1 0",
        "ten touches one",
    ),
    ("new-york-ny", "AhKhQh9c9d JcJdJs9sKd / 2c3dJh4sTh5c6d7s8c", "1 0", "a diagonal touches"),
    (
        "three-rows",
        "KcKd9s QcQd9h / Kh2c7dKsJh3dQsQh4c",
        "0 1",
        "the kings lie in a column, the queens in a row",
    ),
    (
        "tic-tac-toe",
        "AhKh2c3d 9c9d9sKs / Qh9h8c4cJhTd7s5dTh",
        "1 0",
        "a royal on the diagonal, a low on a column",
    ),
    (
        "serpentine",
        "KcKdQsQh Tc9dJsJh / Kh2c3d4s6hKs9cQdJcJd8c",
        "0 1",
        "four jacks at the tail, a ten low at the head",
    ),
    (
        "omaha-ha",
        "KcKd9s9h Ac2dJsTh / KhKsQd9cJc3d4s8hQcQh",
        "1/2 1/2",
        "high on one board, low on the other",
    ),
    (
        "oma-high-high",
        "KcKd9s9h AcAdJsTh / KhKsQd9c2cAhAs8h7c3h",
        "1/2 1/2",
        "one half for each board",
    ),
    (
        "good-bad-ugly",
        "AcAdAh2c9d KcKd3c4s9h / Js7d6h5cTsAsQdQhQsQc",
        "1/3 2/3",
        "the aces die; the deuce is the low club",
    ),
    (
        "good-bad-ugly-kill-board",
        "AcAdAh9c9d KcKdTh8h8d / Js7d7h7cQsAsJd7sQdKh",
        "1 0",
        "nines alone beat eights with a kicker; the dead seven still asks for clubs",
    ),
    (
        "flop",
        "2c2dKh 3c3d3h AcQd9h / 2h3sKs7c",
        "0 1 0",
        "emptied by the second card, before the third card",
    ),
    ("flop", "AcAdKh TcQd4h 5c9d8h / 2h3sKs7c", "1/2 1/2 0", "aces are 22 or 2, against 24 and 22"),
    (
        "big-flop",
        "2c2d2h3c3d 4c4d4h3h5c AcQd9h9s9c / 2s5d4s3sKsKdKhJcJdJh",
        "1/2 1/2 0",
        "both are emptied by the second pair of cards",
    ),
]


@pytest.mark.parametrize(
    ("name", "deal", "shares", "reason"),
    [(name, *case) for names, *case in WORKED_SHOWDOWNS for name in names.split()],
)
def test_worked_showdown_has_expected_shares(name, deal, shares, reason):
    seats, _, board = deal.partition(" / ")
    hands = [None if seat == "-" else seat for seat in seats.split()]
    result = pe.showdown(hands, board, name, rows=[1, 2] if name == "pick-your-poison" else None)
    assert result.shares == pytest.approx([Fraction(share) for share in shares.split()]), (
        f"{reason}\n{result}"
    )


def test_every_game_has_a_worked_showdown():
    assert {name for names, *_ in WORKED_SHOWDOWNS for name in names.split()} == {
        game.name for game in pe.list_games()
    }


def test_max_seats_of_each_game():
    limits = {
        "holdem": 23,
        "omaha": 11,
        "stud": 8,
        "straighty-eighty": 7,
        "follow-the-queen": 8,
        "anaconda": 7,
        "six-to-five": 8,
        "badugi": 13,
        "seven-twenty-seven": 26,
        "three-card-monte": 17,
        "crazy-pineapple": 15,
        "double-trouble": 7,
        "flop": 16,
        "peyton-place-3": 8,
        "shopping": 7,
        "eye-beam": 15,
    }
    assert {name: pe.get_game(name).max_seats for name in limits} == limits


def test_folded_upcards_count_in_the_follow_games():
    hands = ["7c7d2h|Jc9d9hKs", None, "AcAd3h|7hAh5c6d"]
    options = {"board": "8h", "game": "follow-the-queen"}
    with pytest.raises(pe.PokerError, match="upcards="):
        pe.showdown(hands, **options)
    assert pe.showdown(hands, upcards="JcQs7h 9dAh 9h5c Ks6d", **options).shares == (0, 0, 1)
    assert pe.showdown(hands, wild_rank=9, **options).shares == (1, 0, 0)
    assert pe.showdown(hands, wild_rank="none", **options, stakes=[5, 1, 5]).carried_chips == 11


HIGH_HAND = "KcKdKh|9s9cTdJh"
LOW_HAND = "Ac2d3h|4s6cQdQh"


@pytest.mark.parametrize(
    ("third_hand", "calls", "both", "payouts"),
    [
        ("5d6d7d|8d9d2s3s", "high low both", "remove", (150, 150, 0)),
        ("5d6d7d|8d9d2s3s", "high low both", "block", (0, 300, 0)),
        ("As2s3s|4c5s7s8h", "low low both", "remove", (0, 0, 300)),
        ("Ad2c3c|4c6dJcJd", "low low both", "remove", (0, 300, 0)),
        ("Ad2c3c|4c6dJcJd", "both both both", "remove", (150, 75, 75)),
        ("Ad2c3c|4c6dJcJd", "low high high", "remove", (0, 300, 0)),
    ],
)
def test_declarations_decide_payouts(third_hand, calls, both, payouts):
    hands = [HIGH_HAND, LOW_HAND, third_hand]
    result = pe.showdown(
        hands, game="stud-hi-lo", stakes=[100] * 3, declare=calls.split(), both=both
    )
    assert result.payouts == payouts


@pytest.mark.parametrize(
    ("game", "hands", "options", "message"),
    [
        ("chicago", ["AsKsQs", "2c3c4c"], {}, "which cards are down"),
        ("chicago", ["AsKsQsJs|Ts", "2c3c|4c"], {}, "4 cards down"),
        ("anaconda", ["AsKsQsJsTs9s8s7s", "2c3c4c5c6c"], {}, "has 5, kept from 7"),
        ("double-trouble", ["AsKsQsJsTs9s", "2c3c4c|5c6c7c"], {}, "how it divides"),
        ("pick-your-poison", ["AsKsQsJs", "2c3c4c5c"], {}, "rows="),
        ("holy-roller", ["AsKs|Qs", "2c3c|4c"], {}, "assume='expose the highest'"),
        ("seven-twenty-seven", ["AsKs??", "2c3c"], {}, "assume='all pat'"),
        ("sinatra", ["AsKs|Qs", "2c3c|4c"], {"assume": "whatever"}, "no more replacements"),
        ("six-to-five", ["As", "2c3c"], {}, "allows 3"),
        ("follow-the-queen", ["AsKs|Qs", "2c3c|4c"], {"dead": "9d"}, "upcards="),
        ("follow-the-queen", ["AsKs|Qs", "2c3c|4c"], {"wild_rank": "4"}, "may change"),
        ("follow-the-queen", ["AsKs|QsJs", "2c3c|4c"], {"upcards": "JsQs4c"}, "in that order"),
        ("badugi", ["As2h", "Ad4c"], {"draws": 2, "method": "exact"}, "only be sampled"),
        ("flop", ["AsKsQs", "2c3c4c"], {"board": "9c9d"}, "cannot repeat a rank"),
    ],
)
def test_equity_raises_when_required_information_is_missing(game, hands, options, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.equity(hands, game=game, **options)


def test_only_the_rolling_policy_keeps_later_cards_down():
    hands = ["KsKd|KhKc9d", "AsAd|AhQc8d"]
    buying = pe.equity(
        hands, game="deal-or-no-deal", wild="low-hole", assume="always buy blind", method="exact"
    )
    assert (
        buying.equity == pe.equity(hands, game="stud-hi-lo", wild="low-hole", method="exact").equity
    )


def test_wild_rank_is_none_when_last_upcard_is_queen():
    hands = ["KsKd7h|5c6d8hJs", "AsAdAh|2c3c9dQh"]
    assert pe.showdown(hands, "7c", "follow-the-queen", wild_rank="none").shares == (0, 1)
    with pytest.raises(pe.PokerError, match="round by round"):
        pe.showdown(hands, "7c", "follow-the-queen", upcards="5c6d8hJs 2c3c9dQh")


def test_folded_upcards_can_bring_the_common_card():
    hands = [f"????|{card}" for card in DECK[:7]]
    result = pe.equity(hands, game="paint-by-numbers", upcards=DECK[:11], trials=1000)
    assert sum(result.equity) == pytest.approx(1)


def test_batch_with_down_cards_matches_single_call():
    hands = ["KcKd|As9cTdJh", "2s5d|9hJc8dQh"]
    assert pe.equity_batch([hands], game="chicago").tolist() == [
        list(pe.equity(hands, game="chicago").equity)
    ]
