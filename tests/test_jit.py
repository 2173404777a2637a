"""The evaluator inside users' own compiled code."""

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError

import pokereval as pe
from pokereval import jit
from pokereval.games.rankings import RANKINGS
from tests.helpers import make_random_hands, run_python


def compile_evaluator(ranking):
    @numba.njit
    def evaluate_hands(hands):
        return [jit.evaluate(hand, ranking=ranking) for hand in hands]

    return evaluate_hands


@numba.njit
def evaluate_high(cards):
    return jit.evaluate(cards)


@pytest.mark.parametrize("name", RANKINGS)
def test_every_ranking_matches_evaluate_batch(name):
    evaluate_hands = compile_evaluator(name)
    lowest_card = 52 - RANKINGS[name].deck_mask.bit_count()
    for width in (RANKINGS[name].size, 7, 9):
        hands = make_random_hands(300, width, lowest_card)
        expected = pe.evaluate_batch(hands, ranking=name).tolist()
        assert evaluate_hands(hands) == [jit.evaluate(hand, name) for hand in hands] == expected
    assert evaluate_hands(hands[:1, : RANKINGS[name].size - 1].copy()) == [jit.BAD_HAND]


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u8"])
def test_any_integer_dtype_and_stride_is_accepted(dtype):
    for hand in np.asfortranarray(make_random_hands(100, 7), dtype):
        assert evaluate_high(hand[::-1]) == pe.evaluate(hand)


@pytest.mark.parametrize("invalid_card", [0, 52, 54, 68, 256 + 30, 2**32 + 30, -2, -(2**63)])
@pytest.mark.parametrize("valid_count", [4, 6])
def test_invalid_card_gives_bad_hand(invalid_card, valid_count):
    assert evaluate_high(np.array([*range(valid_count), invalid_card])) == jit.BAD_HAND


@pytest.mark.parametrize("position", [0, 3, 6])
def test_every_byte_in_seven_cards_is_validated(position):
    other_cards = [0, 5, 10, 27, 44, 51]
    for byte in range(256):
        cards = np.insert(np.array(other_cards, np.uint8), position, byte)
        if byte == 255:
            expected = pe.evaluate(other_cards)
        elif byte < 52 and byte not in other_cards:
            expected = pe.evaluate(cards)
        else:
            expected = jit.BAD_HAND
        assert evaluate_high(cards) == expected


def test_padding_is_ignored_and_limits_give_bad_hand():
    assert evaluate_high(np.array([51, 47, -1, 43, 39, 35, -1])) == 7462
    assert evaluate_high(np.arange(21)) == evaluate_high(np.arange(0)) == jit.BAD_HAND
    assert jit.evaluate(np.arange(7), "short-deck") == jit.BAD_HAND


def test_ranking_can_be_an_argument_and_invalid_types_raise():
    evaluate_hand = numba.njit(lambda cards, name: jit.evaluate(cards, name))
    hand = np.arange(0, 20, 4)
    assert evaluate_hand(hand, "2-7") == pe.evaluate(hand, ranking="deuce-to-seven")
    with pytest.raises(TypingError, match="array of integers"):
        evaluate_high(np.ones(5))
    with pytest.raises((TypingError, pe.PokerError), match="unknown ranking"):
        compile_evaluator("hihg")(hand[None])


@pytest.mark.slow
def test_cached_parallel_code_runs_in_a_new_process(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import numba, numpy as np\n"
        "from pokereval import jit\n"
        "@numba.njit(cache=True, parallel=True)\n"
        "def evaluate_badugis(hands):\n"
        "    out = np.empty(len(hands), np.int64)\n"
        "    for row in numba.prange(len(hands)):\n"
        "        out[row] = jit.evaluate(hands[row], 'badugi')\n"
        "    return out\n"
    )
    code = """
        import bot, numpy as np
        print(bot.evaluate_badugis(np.array([[48, 1, 6, 11], [0, 0, 1, 2]] * 500))[-2:].tolist())
        print(sum(bot.evaluate_badugis.stats.cache_hits.values()))
    """
    strength = pe.evaluate([48, 1, 6, 11], ranking="badugi")
    assert [run_python(code, tmp_path) for _ in range(2)] == [
        f"[{strength}, -1]\n{hit_count}" for hit_count in (0, 1)
    ]
