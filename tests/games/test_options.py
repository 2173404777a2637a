"""An option that does not apply, or that is given twice, is rejected."""

import dataclasses
import pickle
import re

import pytest

import pokereval as pe
from pokereval.games import format_game_name
from tests.helpers import ROOT

OPTION_VALUES = {
    "qualifier": [8],
    "use": ["hand"],
    "values": ["red"],
    "goal": ["max", "min"],
    "under": [False, True],
    "suit": ["spades"],
    "ace_low": [False, True],
    "card": [1],
    "step": [1, 2],
}
PARTS = [
    ({"ranking": "badugi"}, "qualifier use"),
    ({"ranking": "ace-to-five"}, "qualifier use"),
    ({"ranking": "points", "values": "red"}, "qualifier values goal"),
    ({"ranking": "suit", "suit": "spades"}, "suit goal ace_low"),
    ({"ranking": "split", "card": 1}, "card ace_low"),
    ({"ranking": "emptied"}, "step"),
]
CATALOGUE_TEXT = (ROOT / "pokereval/games/catalogue.toml").read_text(encoding="utf-8")


@pytest.fixture
def load_game(tmp_path):
    def load_text(text, name="house"):
        path = tmp_path / f"{name}.toml"
        path.write_text(text)
        return pe.get_game(path)

    return load_text


@pytest.mark.parametrize(("required_fields", "valid_options"), PARTS)
def test_part_accepts_only_the_options_of_its_ranking(required_fields, valid_options):
    for name, values in OPTION_VALUES.items():
        for value in values:
            arguments = required_fields | {name: value}
            if name in valid_options.split():
                part = pe.Part(**arguments)
                assert getattr(part, name) == value
                assert dataclasses.replace(part) == pickle.loads(pickle.dumps(part)) == part
            else:
                with pytest.raises(pe.PokerError, match=re.escape(f"{name}={value!r}")):
                    pe.Part(**arguments)


def test_omitted_options_equal_their_defaults():
    assert pe.Part("suit", suit="spades") == pe.Part(
        "suit", suit="spades", goal="max", ace_low=False
    )
    assert pe.Part("points", values="red", goal=7).under is False
    assert pe.Part("emptied").step == 1


def test_integral_floats_are_stored_as_integers():
    assert str(pe.Part("points", values="red", goal=21.0)) == "nearest 21 in red points"
    assert str(pe.Part("points", values="red", qualifier=8.0)).endswith("(8 or better)")
    assert str(pe.Follow("Q", nth=2.0)) == "the card after Q number 2"


def test_game_that_deals_only_its_hand_has_no_discards():
    game = pe.get_game("crazy-pineapple").replace(dealt=2)
    assert game.summary == pe.get_game("holdem").summary
    hands = ["AsKs", "random"]
    assert pe.equity(hands, "2c3c4d", game=game).equity == pe.equity(hands, "2c3c4d").equity


def test_errors_name_the_alternative():
    with pytest.raises(pe.PokerError, match="badugi-ace-high"):
        pe.Part("badugi", ace_low=False)
    with pytest.raises(pe.PokerError, match="ace-to-five"):
        pe.Part("eight-or-better", qualifier=9)
    with pytest.raises(pe.PokerError, match="names 4 cards"):
        pe.Follow("Q", nth=5)
    assert pe.Part("eight-or-better", qualifier=7).qualifier == 7


@pytest.mark.parametrize(
    ("base_name", "changes", "option_name"),
    [
        ("holdem", {"choose_at": "3"}, "choose_at"),
        ("pineapple", {"choose_at": "6"}, "choose_at"),
        ("holdem", {"common_card": True}, "common_card"),
        ("holdem", {"max_draw": 1}, "max_draw"),
        ("holdem", {"kill_board": True}, "kill_board"),
        ("flop", {"kill_board": True}, "kill_board"),
        ("flop", {"use": "2"}, "use"),
        ("stud", {"distinct_board": True}, "distinct_board"),
        ("short-deck", {"wild": "2"}, "wild"),
        ("stud", {"deck": 36, "bonus": "4"}, "bonus"),
        ("stud", {"deck": 36, "follow": "4"}, "follow"),
        ("criss-cross", {"distinct_board": True, "streets": "5, 1-2-3-4"}, "streets"),
    ],
)
def test_inapplicable_game_option_is_rejected(base_name, changes, option_name):
    with pytest.raises(pe.PokerError, match=f"^{option_name}=.* needs") as error:
        pe.get_game(base_name).replace(**changes)
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)


@pytest.mark.parametrize(
    ("text", "option_name"),
    [
        ('like = "crazy-pineapple"\ndealt = 2', "choose_at"),
        ('like = "five-card-draw"\ndraws = 0', "max_draw"),
        ('like = "flop"\nboard = 1\nkill = "1"', "distinct_board"),
        ('like = "double-cross"\ndistinct_board = true', "streets"),
    ],
)
def test_inherited_option_is_dropped_when_it_no_longer_applies(load_game, text, option_name):
    assert not getattr(load_game(text), option_name)


@pytest.mark.parametrize(
    "text",
    [
        'wild = "2"\nWild = "3"',
        'like = "stud"\nLIKE = "razz"',
        'name = "a"\nName = "b"',
        "draws = 1\nmax_draw = 3\nmax-draw = 4",
        'pot = [{ ranking = "high", Ranking = "badugi" }]',
        "down = 2\nfollow = { nth = 1, Nth = 2 }",
    ],
)
def test_duplicate_key_is_rejected(load_game, text):
    with pytest.raises(pe.PokerError, match="is given twice"):
        load_game(text)


def test_catalogue_entries_load_as_house_games(load_game):
    sections = re.split(r"^\[([\w-]+)\]$", CATALOGUE_TEXT, flags=re.MULTILINE)
    games = [load_game(text, name) for name, text in zip(sections[1::2], sections[2::2])]
    assert games == pe.list_games()


def test_names_and_summaries_describe_modified_games():
    holdem = pe.get_game("holdem")
    assert format_game_name(holdem) == "holdem"
    assert format_game_name(dataclasses.replace(holdem, hand=3)) == "holdem with hand=3"
    assert format_game_name(holdem.replace(pot="a-5")) == "holdem with pot=['ace-to-five']"
    assert format_game_name(holdem.replace(name="house", hand=3)) == "house"
    assert holdem.replace(hand=1).summary == "1 card, board of 5; high"


@pytest.mark.parametrize(
    ("base_name", "board", "unseen_count"),
    [("omaha", "3c4c5c6c", 45), ("wagon-wheel", "3c4c5c6c7c8c9cTc??", 41)],
)
def test_odds_of_a_points_part_ignore_the_use_of_other_parts(base_name, board, unseen_count):
    game = pe.get_game(base_name).replace(pot=["high", pe.Part("points", values="diamonds")])
    odds = pe.hand_odds("AdKd2c", board, game=game, part=1, method="exact")
    assert odds.at_least(28).probability == pytest.approx(11 / unseen_count)
