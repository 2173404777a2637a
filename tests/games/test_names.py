"""The spellings of the names of games and rankings, and the suggestions for an unknown one."""

import pytest

import pokereval as pe
from pokereval.games.catalogue import load_aliases


@pytest.mark.parametrize(
    ("name", "game"),
    [
        ("6+ Holdem", "short-deck"),
        ("Six Plus Hold'em", "short-deck"),
        ("Double Board Omaha", "oma-high-high"),
        ("bomb-pot", "oma-high-high"),
        ("Omaha 6 Hi/Lo", "omaha6-hi-lo"),
        ("2-7 razz", "deuce-to-seven-razz"),
        ("A-5 Triple Draw", "ace-to-five-triple-draw"),
        ("2-7 TD", "deuce-to-seven-triple-draw"),
        ("NL 2-7 SD", "deuce-to-seven"),
        ("Baduci", "badeucey"),
        ("Circle Jerk", "wagon-wheel"),
        ("Swamp Nuts", "serpentine"),
        ("SpongeBob Squarepants", "three-rows"),
        ("Stud H/L 8", "stud-hi-lo"),
        ("Flop", "flop"),
        ("BigO", "omaha5-hi-lo"),
        ("Short Deck PLO", "short-deck-omaha"),
        ("6+ NLH", "short-deck"),
        ("Double Board PLO", "oma-high-high"),
        ("7 Card Stud", "stud"),
        ("6 To 5", "six-to-five"),
        ("7-27", "seven-twenty-seven"),
        ("Omaha High", "omaha"),
        ("Omaha High-Low", "omaha-hi-lo"),
        ("Stud Hi-Low", "stud-hi-lo"),
        ("Seven Card Stud High", "stud"),
        ("Seven Card Stud Low", "razz"),
        ("Omaha Hi-Lo 8 or Better", "omaha-hi-lo"),
        ("7 Card Stud Hi/Lo Eight or Better", "stud-hi-lo"),
        ("Texas Hold 'Em", "holdem"),
        ("No Limit Hold'em", "holdem"),
        ("Pot-Limit Omaha", "omaha"),
        ("Bonus Hold 'Em", "bonus-holdem"),
        ("Pass Gas", "anaconda"),
        ("The Good, The Bad, & The Ugly", "good-bad-ugly"),
        ("New York, NY", "new-york-ny"),
        ("Red vs. Black", "red-vs-black"),
        ("3 Card Monte", "three-card-monte"),
        ("2-7 Triple Draw", "deuce-to-seven-triple-draw"),
        ("2 for the Road", "two-for-the-road"),
    ],
)
def test_aliases_resolve(name, game):
    assert pe.get_game(name).name == game


@pytest.mark.parametrize(
    ("name", "suggestion"),
    [
        ("shrot deck", "short-deck"),
        ("7 card stdu", "seven-card-stud"),
        ("sevn card stud", "seven-card-stud"),
        ("cincinatti", "cincinnati"),
        ("raz", "razz"),
    ],
)
def test_misspelt_name_gets_suggestion(name, suggestion):
    with pytest.raises(pe.PokerError, match=f"did you mean '{suggestion}'"):
        pe.get_game(name)


@pytest.mark.parametrize(
    "name",
    ["Omaha 7 Hi/Lo", "2-6 razz", "plo7", "nine card stud", "big"],
)
def test_name_of_another_game_gets_no_suggestion(name):
    with pytest.raises(pe.PokerError, match="; `pokereval games` lists"):
        pe.get_game(name)


@pytest.mark.parametrize(
    ("expected_name", "spellings"),
    [
        ("holdem", "NLH, NLHE, LHE, FLH, PLHE, NLHoldem, NL Hold'em"),
        ("omaha", "NLO, FLO, P.L.O., PLO High, 4-card PLO, Omaha 4"),
        ("omaha-hi-lo", "O8, O/8, LO8, FLO8, NLO8, PL O8, PLO hi-lo, PLO4 Hi/Lo, Omaha H/L"),
        ("omaha5", "5-card PLO, PLO 5 card, five card PLO, PLO5 high"),
        ("omaha5-hi-lo", "PLO5 hi-lo, PLO5/8, 5 Card PLO8, 5-card O8, PLO5 Hi/Lo 8 or better"),
        ("omaha6-hi-lo", "PLO6 hi-lo, PLO6 H/L, six card Omaha eight or better"),
        ("holdem-hi-lo", "NLH hi-lo, LHE8"),
        # Other word orders.
        ("holdem", "Hold'em No Limit, Holdem NL, Hold'em (Fixed-Limit), Texas Holdem Limit, NL HE"),
        ("short-deck", "6+ Hold'em No Limit, Holdem 6+, Holdem Short Deck, 6+ NL HE"),
        ("omaha", "Omaha Pot Limit, Omaha PL"),
        ("omaha-hi-lo", "Omaha Hi/Lo Pot Limit, Omaha Pot Limit Hi/Lo, Omaha PL H/L"),
        ("omaha5", "5 Card Omaha Pot Limit, 5 Card Pot Limit Omaha, Omaha 5 Card"),
        ("deuce-to-seven-triple-draw", "Triple Draw 2-7, Triple Draw 2-7 Lowball Limit"),
        ("ace-to-five-triple-draw", "Triple Draw A-5, Triple Draw Ace to Five"),
        ("deuce-to-seven", "Single Draw 2-7, Single Draw 2-7 Lowball No Limit"),
        ("deuce-to-seven-razz", "Razz 2-7"),
        ("five-card-draw-lowball", "Draw 5 Card Lowball"),
    ],
)
def test_abbreviations_and_other_word_orders_resolve(expected_name, spellings):
    for spelling in spellings.split(", "):
        assert pe.get_game(spelling).name == expected_name, spelling


@pytest.mark.parametrize(
    "name",
    [
        "low",
        "lo",
        "low 8",
        "o",
        "h",
        "PLO3",
        "PLO low",
        "PLO5 9",
        "Triple Draw",
        "Triple Draw Lowball",
        "Triple Draw 2-6",
        "No Limit",
        "Stud 2-7",
    ],
)
def test_incomplete_or_unknown_variants_are_rejected(name):
    with pytest.raises(pe.PokerError, match="unknown game"):
        pe.get_game(name)


def test_spelling_keys_do_not_collide():
    for alias, name in load_aliases().items():
        assert pe.get_game(alias.upper()).name == name


def test_betting_structure_does_not_change_the_game():
    for alias, name in load_aliases().items():
        assert pe.get_game(f"{alias} Pot Limit").name == name


def test_ambiguous_name_stays_ambiguous_in_another_word_order():
    with pytest.raises(pe.PokerError, match="could be two games"):
        pe.get_game("Stud 7 Card Hi/Lo Limit")


def test_no_two_games_share_a_spelling():
    for game in pe.list_games():
        for spelling in (
            game.name.title(),
            game.name.replace("-", ""),
            game.name.replace("-", "_"),
        ):
            assert pe.get_game(spelling) is game


def test_ambiguous_name_suggests_both_games():
    with pytest.raises(pe.PokerError, match=r"stud-hi-lo if .* stud-hi-lo-open if"):
        pe.get_game("Seven Card Stud Hi/Lo")


def test_ranking_aliases_resolve():
    for alias, name in {"wheel": "ace-to-five", "Traditional": "ace-to-six"}.items():
        assert pe.best_hand("As2d3c4h6s", ranking=alias).ranking == name
    assert pe.Part("Kansas City").ranking == "deuce-to-seven"
