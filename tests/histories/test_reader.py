"""`read_all_ins`, against real histories, simulated hands and edited samples."""

import csv
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokereval as pe
from tests.helpers import ROOT
from tests.histories.mutation import (
    SAMPLE_DIRECTORY,
    SAMPLE_HANDS,
    assert_sums_are_consistent,
    mutate_sample,
)
from tests.histories.simulator import TITLES, SimulatedHand

REAL_DIRECTORY = ROOT.parent / "shared/cases/histories"
SAMPLES = {text.split("#")[1].split(":")[0]: text.strip() + "\n" for text in SAMPLE_HANDS}
AMBIGUOUS_NAMES = (
    "Al: folds",
    "Seat 1",
    "(x) (button)",
    'Bo said, "hi"',
    "*** FLOP ***",
    "x collected $5 from pot",
    "x ($5 in chips)",
    "Poker Hand #1",
    "río 雪",
)

needs_real_histories = pytest.mark.skipif(not REAL_DIRECTORY.is_dir(), reason="no real histories")


@pytest.fixture
def read(tmp_path):
    """Return a function that reads `text`, after replacing each key of `edits` with its value."""

    def read_text(text, edits=None, encoding="utf-8"):
        for old, new in (edits or {}).items():
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "hands.txt"
        path.write_text(text, encoding=encoding, newline="")
        return pe.read_all_ins(path)

    return read_text


def list_amounts(report):
    return [amount for row in report.results for amount in (row.stake, row.won, row.expected)]


def assert_matches_simulation(report, hands):
    expected_rows = []
    for hand in (hand for hand in hands if hand.is_all_in):
        board = hand.board[: hand.decision_board_size]
        payouts = pe.equity(hand.hands, board, game=hand.game, stakes=hand.stakes).payouts
        unit = 1 if hand.is_tournament else 100
        for seat in hand.live_seats:
            expected = payouts[seat] * sum(hand.winnings) / sum(hand.stakes)
            amounts = [hand.stakes[seat] / unit, hand.winnings[seat] / unit, expected / unit]
            expected_rows.append((str(hand.number), hand.names[seat], pytest.approx(amounts)))
    assert expected_rows
    assert report.skipped_hands == []
    rows = [(row.hand, row.player, [row.stake, row.won, row.expected]) for row in report.results]
    assert rows == expected_rows


@needs_real_histories
def test_real_all_ins_agree_to_the_cent():
    with (REAL_DIRECTORY / "expected.csv").open(encoding="utf-8") as file:
        expected = {
            (row["hand"], row["player"]): [
                float(row[name]) for name in ("stake", "won", "expected")
            ]
            for row in csv.DictReader(file)
        }
    report = pe.read_all_ins(list(REAL_DIRECTORY.glob("*.txt")))
    actual = {(row.hand, row.player): [row.stake, row.won, row.expected] for row in report.results}
    assert actual == {key: pytest.approx(amounts, abs=1e-4) for key, amounts in expected.items()}
    assert report.skipped_hands == []


@needs_real_histories
def test_real_unsupported_hands_are_skipped_with_their_reasons():
    report = pe.read_all_ins(REAL_DIRECTORY / "awkward")
    reasons = {hand.hand: hand.reason for hand in report.skipped_hands}
    assert len(reasons) == 12
    assert "cashed out" in reasons["1071"]
    assert "do not add up" in reasons["RC1006"]
    assert "not supported" in reasons["1078"]
    assert "wrong number of cards" in reasons["1366"]
    # This old history has no line for the uncalled bet.
    assert [row.stake for row in report.results if row.hand == "1649"] == [1375, 1375]


@pytest.mark.parametrize("game", TITLES)
@pytest.mark.parametrize("is_tournament", [False, True])
def test_simulated_hands_match_equity(read, rng, game, is_tournament):
    options = {"game": game, "is_tournament": is_tournament, "ante": 5 * is_tournament}
    hands = [
        SimulatedHand(number, site=rng.choice(["Poker", "PokerStars"]), all_in_rate=0.1, **options)
        for number in range(60)
    ]
    assert_matches_simulation(read("".join(hand.play(rng).text for hand in hands)), hands)


def test_names_that_look_like_actions_are_read_as_names(read, rng):
    hands = [
        SimulatedHand(number, AMBIGUOUS_NAMES, all_in_rate=0.1).play(rng) for number in range(40)
    ]
    assert_matches_simulation(read("".join(hand.text for hand in hands)), hands)


@pytest.mark.parametrize("name", ["car insurance", "No Cashout", "a: b: raises", "a: checks"])
def test_name_is_not_a_side_deal_or_an_action(read, name):
    report = read(SAMPLES["9001"], {"Hero": name})
    assert list_amounts(report) == list_amounts(read(SAMPLES["9001"])) != []


def test_hand_with_more_players_than_the_game_takes_is_skipped(read):
    names = [f"player{index}" for index in range(22)]
    seats = "".join(f"Seat 9: {name} ($5 in chips)\n" for name in names)
    actions = "".join(f"{name}: checks\n{name}: folds\n" for name in names)
    edits = {"Hero: posts": seats + "Hero: posts", "Birch: folds\n": actions}
    (skipped,) = read(SAMPLES["9001"], edits).skipped_hands
    assert skipped.reason == "it has 24 players, but holdem takes at most 23"


NAME_CHARACTERS = st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff\ufffd")


@given(
    st.lists(st.text(NAME_CHARACTERS, min_size=1, max_size=20), min_size=3, max_size=3, unique=True)
)
def test_any_names_give_the_same_amounts(tmp_path_factory, names):
    hand = SimulatedHand(1, tuple(names), all_in_rate=0.9).play(random.Random(4))
    path = tmp_path_factory.getbasetemp() / "names.txt"
    path.write_text(hand.text, encoding="utf-8")
    assert_matches_simulation(pe.read_all_ins(path), [hand])


@given(st.text(st.sampled_from("0123456789.,$ \n\n\n:[]()*AKsd9€abcdef"), min_size=4, max_size=30))
def test_damaged_hands_are_skipped_or_consistent(tmp_path_factory, commands):
    assert_sums_are_consistent(mutate_sample(commands), tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("number", ["9001", "9003", "9004", "OM9006", "9007"])
def test_deleting_any_line_never_changes_an_amount(read, number):
    header, *lines = SAMPLES[number].splitlines(keepends=True)
    expected = list_amounts(read(SAMPLES[number]))
    assert expected
    for index, line in enumerate(lines):
        report = read("".join([header, *lines[:index], *lines[index + 1 :]]))
        assert list_amounts(report) == expected or len(report.skipped_hands) == 1, line


@pytest.mark.parametrize(
    "edits",
    [
        {"\n": "\r\n"},
        {"\n": " \n"},
        {"\n": "\r\r\n"},
        {"PokerStars Hand": "\ufeffPokerStars Zoom Hand"},
        {"PokerStars Hand": "My best hands\n\n*********** # 1 **************\nPokerStars Game"},
        {"Alder: checks\n": 'Alder: checks\nCedar said, "I cashed out the hand for 5"\n'},
        {
            "Alder: shows [Qs Qd] (a pair of Queens)": "Alder: mucks hand",
            "showed [Qs": "mucked [Qs",
        },
        {"Alder: posts small": "Seat 5: Oak ($9 in chips) is sitting out\nAlder: posts small"},
    ],
)
def test_formatting_differences_do_not_change_the_result(read, edits):
    assert read(SAMPLES["9003"], edits).results == read(SAMPLES["9003"]).results != []


@pytest.mark.parametrize(
    "edits",
    [
        {"Uncalled bet ($7.50) returned to Hero\n": ""},
        {
            "Uncalled bet ($7.50) returned to Hero": "Hero collected $7.50 from side pot",
            "Total pot $85": "Total pot $92.50",
        },
    ],
)
def test_uncalled_bet_without_its_line_is_not_a_stake(read, edits):
    assert read(SAMPLES["9001"], edits).results == read(SAMPLES["9001"]).results != []


def test_big_blind_ante_goes_entirely_into_the_main_pot(read):
    edits = {
        "Fir: posts the ante 25\nHazel: posts the ante 25\n": "",
        "ante 25": "ante 75",
        "1500 in": "1475 in",
        "4000 in": "3975 in",
        "3500 in": "3550 in",
    }
    result = pe.equity(["As8s", "ThTs", "QcQd"], stakes=[1475, 3475, 3475], dead_money=75)
    rows = read(SAMPLES["9007"], edits).results
    assert [row.stake for row in rows] == [1475, 3475, 3550]
    assert [row.expected for row in rows] == pytest.approx(result.payouts)


@pytest.mark.parametrize(
    "post",
    ["posts small & big blinds $0.75", "posts missed blind $0.25\nBirch: posts big blind $0.50"],
)
def test_dead_blind_is_not_part_of_a_raise(read, post):
    edits = {
        "*** HOLE": f"Birch: {post}\n*** HOLE",
        "Birch: folds\n": "Birch: raises $0.50 to $1\n",
        "Hero: raises $44.50": "Birch: folds\nHero: raises $44.50",
        "Total pot $85 | Rake $2": "Total pot $86.25 | Rake $3.25",
    }
    assert list_amounts(read(SAMPLES["9001"], edits)) == pytest.approx(
        list_amounts(read(SAMPLES["9001"]))
    )


@pytest.mark.parametrize(
    ("number", "edits", "reason"),
    [
        ("9005", {}, "cashed out"),
        ("OM9006", {"*** TURN": "Hero: Chooses to EV Cashout\n*** TURN"}, "cashed out"),
        ("OM9006", {"*** TURN": "Hero: get an all-in insurance (1)\n*** TURN"}, "insurance"),
        ("9002", {"Total pot $1.25": "Total pot $1.26"}, "do not add up"),
        ("9001", {"Rake $2": "Rake $1"}, "do not add up"),
        ("9001", {"$42.50 in": "$40 in"}, "more than its stack"),
        ("9001", {"$42.50 in": "$45 in", "$50 in": "$60 in"}, "has still to act"),
        ("9001", {"*** TURN": "Hero: posts small blind $1\n*** TURN"}, "posts after"),
        ("9001", {"Hold'em": "6+ Hold'em"}, "not supported"),
        ("9001", {"Hold'em": "Badugi"}, "not supported"),
        ("9001", {"Hold'em": "Omaha"}, "wrong number of cards"),
        ("9001", {"[As Ad]": "[As Kd]"}, "dealt twice"),
        ("9001", {"Alder collected": "Hero collected"}, "not paid as the cards decide"),
        ("9001", {"Alder collected": "Birch collected"}, "not a live player"),
        ("9001", {"[Kc Kh]": "his hand"}, "not shown"),
        ("9001", {"2026/03/01": "2026/13/01"}, "time is invalid"),
        ("9001", {"*** SUMMARY ***": ""}, "truncated"),
        ("9001", {"Birch: folds": "x" * 400_000}, "limit of 100,000"),
        (
            "9004",
            {"Birch: bets $4": "*** SECOND FLOP *** [2s 3s 4s]\nBirch: bets $4"},
            "two boards",
        ),
    ],
)
def test_hand_is_skipped_with_its_reason(read, number, edits, reason):
    text = SAMPLES[number]
    for old, new in edits.items():
        text = text.replace(old, new)
    report = read(f"{text}\n\n{SAMPLES['9007']}")
    assert {row.hand for row in report.results} == {"9007"}
    assert report.skipped_hands[0].hand == number
    assert reason in report.skipped_hands[0].reason


def test_hand_with_unknown_header_is_reported(read):
    report = read(SAMPLES["9001"] + SAMPLES["9003"].replace("PokerStars Hand", "Mano"))
    assert {row.hand for row in report.results} == {"9001"}
    assert ["first line" in hand.reason for hand in report.skipped_hands] == [True]


def test_other_encodings_are_named_as_the_cause(read):
    (skipped,) = read(SAMPLES["9001"], {"$": "€"}, "cp1252").skipped_hands
    assert "not in UTF-8" in skipped.reason
    with pytest.raises(pe.PokerError, match="UTF-8"):
        read(SAMPLES["9001"], encoding="utf-16")


def test_each_hand_counts_once(tmp_path):
    (tmp_path / "a.txt").write_text(SAMPLES["9001"][:600])
    (tmp_path / "b.TXT").write_text(SAMPLES["9001"].replace("Alder", "f3a9") + SAMPLES["9005"])
    (tmp_path / "notes.txt").write_text("call less")
    (tmp_path / "hands.zip").write_text("")
    report = pe.read_all_ins([SAMPLE_DIRECTORY, tmp_path, str(SAMPLE_DIRECTORY / "cash")])
    assert report.results == pe.read_all_ins(SAMPLE_DIRECTORY).results
    assert [hand.hand for hand in report.skipped_hands] == ["9005"]
    assert "1 repeated all-in ignored" in str(report)
    assert [path.name for path in report.skipped_files] == ["hands.zip", "notes.txt"]


def test_different_deals_with_one_number_both_count(read):
    assert len(read(SAMPLES["9001"] + SAMPLES["9004"].replace("#9004", "#9001")).results) == 4


def test_currencies_are_never_added():
    report = pe.read_all_ins(SAMPLE_DIRECTORY)
    assert "Hero" in report.ev_difference
    assert report.ev_difference["Elm"] == pytest.approx(-28.0366, abs=1e-4)
    with pytest.raises(pe.PokerError, match=r"\$ and chips"):
        report.ev_difference["Hero"]
    assert report.by_currency["$"].ev_difference["Hero"] == pytest.approx(-8.6038, abs=1e-4)
    assert [axes.get_ylabel() for axes in report.plot("Hero").axes] == ["$", "chips"]


def test_plot_ends_at_the_totals_and_shows_the_name_as_text(read):
    name = r"$\frac$ <b>"
    report = read(SAMPLES["9001"] + SAMPLES["9003"], {"Hero": name})
    figure = report.plot(name)
    assert figure._repr_png_().startswith(b"\x89PNG")
    won, expected = (line.get_ydata()[-1] for line in figure.axes[0].lines[:2])
    assert (won, won - expected) == pytest.approx((19.5, report.ev_difference[name]))
    assert "<b>" not in report._repr_html_()


def test_history_without_all_ins_gives_an_empty_report(read):
    report = read(SAMPLES["9002"])
    assert str(report).endswith("0 all-ins in 1 hand; 0 hands skipped")
    assert report.to_frame().shape == (0, 13)


@pytest.mark.parametrize("path", [None, 5, b"hands.txt", "", "no-such-directory", [], [[]]])
def test_invalid_path_raises(path):
    with pytest.raises(pe.PokerError):
        pe.read_all_ins(path)


def test_memory_does_not_grow_with_other_hands(tmp_path):
    path = tmp_path / "hands.txt"
    peaks = []
    for hand_count in 1, 1500, 6000:
        path.write_text(
            "".join(SAMPLES["9002"].replace("9002", str(number)) for number in range(hand_count))
        )
        fractions = []
        tracemalloc.start()
        assert pe.read_all_ins(path, progress=fractions.append).read_count == hand_count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 50_000
    assert len(set(fractions)) > 10
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_cash_drop_is_dead_money_and_no_stake(read):
    edits = {
        "*** HOLE": "Cash Drop to Pot : total $5\n*** HOLE",
        "pot $50": "pot $55",
        "$47.5": "$52.5",
    }
    rows = read(SAMPLES["OM9006"], edits).results
    equities = pe.equity([row.cards for row in rows], rows[0].board, game="omaha").equity
    assert [(row.stake, row.big_blind) for row in rows] == [(25, 0.5)] * 2
    assert [row.expected for row in rows] == pytest.approx([52.5 * equity for equity in equities])
