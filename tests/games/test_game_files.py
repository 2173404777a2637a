"""House games, defined in Python or in a TOML file."""

import pickle

import pytest

import pokereval as pe

HANDS = ["Ah2dKdKh", "9c7cJh9s"]
BOARD = "3c6dThKsQc"
TEN_LOW = (
    'like = "omaha"\n[[pot]]\nranking = "high"\n[[pot]]\nranking = "ace-to-five"\nqualifier = 10\n'
)


@pytest.mark.parametrize(
    "text",
    [
        TEN_LOW,
        TEN_LOW.replace(" = ", "\u00a0= "),
        "\ufeff" + TEN_LOW.replace("\n", "\r\n"),
        TEN_LOW.replace("like", "Like").replace("ace-to-five", "Ace to Five"),
    ],
)
def test_constructor_replace_and_file_define_equal_games(tmp_path, text):
    path = tmp_path / "ten-low.toml"
    path.write_bytes(text.encode())
    pot = ["high", pe.Part("ace-to-five", qualifier=10)]
    game = pe.Game("ten-low", hand=4, board=5, use=2, pot=pot)
    assert (
        game
        == pe.get_game("omaha").replace(name="ten-low", pot=pot)
        == pe.get_game(path)
        == pickle.loads(pickle.dumps(game))
    )
    assert pe.showdown(HANDS, BOARD, str(path)).hands[0][1].category == "ten low"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hands = 5", "unknown key 'hands'; did you mean 'hand'"),
        ('hand = "five"', "hand must be"),
        ('like = "omahaa"', "like.*omaha"),
        ('wild = "everything"', "wild: "),
        ("use = [1]", "use must be text"),
        ('[[pot]]\nranking = "hihg"', "pot part 1: unknown ranking"),
        ("[[pot]]\nscop = true", "pot part 1: unknown key 'scop'"),
        ('down = 2\nfollow = { nth = "x" }', "follow: nth"),
        ("hand = ", "line 1|end of document"),
        ("", "no keys"),
        pytest.param("pot = " + "[" * 5000, "house.toml", id="deep"),
    ],
)
def test_file_error_names_its_key(tmp_path, text, message):
    (tmp_path / "house.toml").write_text(text)
    with pytest.raises(pe.PokerError, match=message):
        pe.get_game(tmp_path / "house.toml")


def test_nicknames_of_starting_hands():
    assert [pe.nicknames(hand) for hand in ("KsKh", "AKs", "72o", "KK+")] == [
        ("Cowboys", "King Kong"),
        ("Big Slick",),
        (),
        (),
    ]
