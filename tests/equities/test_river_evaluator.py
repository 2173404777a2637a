"""`RiverEvaluator` against a matrix of combos, from Python and in compiled code."""

import pickle

import numba
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numba.core.errors import TypingError

import pokereval as pe
from tests.helpers import run_python

BOARD = "2h7h9hTs3d"
COMBO_MASKS = (1 << pe.COMBOS.astype(np.int64)).sum(axis=1)
IS_DISJOINT = COMBO_MASKS[:, None] & COMBO_MASKS == 0
REACH = np.random.default_rng(0).random(1326)

for_each_method = pytest.mark.parametrize("method_name", ["evaluate_showdown", "evaluate_fold"])


@pytest.fixture(scope="module")
def evaluator():
    return pe.RiverEvaluator(BOARD)


def replace_last_weight(weight):
    return np.append(REACH[:-1], weight)


@settings(max_examples=25)
@given(
    game=st.sampled_from(["holdem", "short-deck"]),
    offsets=st.lists(st.integers(0, 51), min_size=5, max_size=5, unique_by=lambda card: card % 36),
    density=st.sampled_from([0.003, 0.3, 1]),
)
@example(game="holdem", offsets=[32, 36, 40, 44, 48], density=1)
@example(game="holdem", offsets=[0, 12, 20, 28, 45], density=1)
@example(game="holdem", offsets=[0, 1, 2, 3, 4], density=1)
@example(game="short-deck", offsets=[0, 4, 8, 13, 14], density=1)
def test_values_match_matrix(game, offsets, density):
    deck_size = pe.get_game(game).deck
    board = [52 - deck_size + offset % deck_size for offset in offsets]
    is_live = (pe.COMBOS.min(axis=1) >= 52 - deck_size) & ~np.isin(pe.COMBOS, board).any(axis=1)
    strengths = np.zeros(1326, np.int16)
    strengths[is_live] = pe.evaluate_batch(pe.COMBOS[is_live], board, game=game)
    rng = np.random.default_rng(offsets)
    reach = rng.uniform(-0.2, 1, 1326) * (rng.random(1326) < density)
    is_legal = IS_DISJOINT & is_live & is_live[:, None]
    showdown_values = (np.sign(strengths[:, None] - strengths) * is_legal) @ reach
    fold_values = is_legal @ reach
    reach[~is_live] = np.nan
    evaluator = pe.RiverEvaluator(board, game)
    for values, expected in [
        (evaluator.evaluate_showdown(reach), showdown_values),
        (evaluator.evaluate_fold(reach), fold_values),
    ]:
        np.testing.assert_allclose(values, expected, rtol=0, atol=1e-10)
        assert not values[~is_live].any()


@for_each_method
def test_any_dtype_and_layout_is_accepted(evaluator, method_name):
    evaluate = getattr(evaluator, method_name)
    reach = np.arange(1326.0) % 7
    expected = evaluate(reach)
    strided = np.repeat(reach, 2)[::2]
    read_only = np.broadcast_to(reach, 1326)
    for argument in [reach.astype("f4"), reach.astype(">i2"), strided, read_only, reach.tolist()]:
        assert np.array_equal(evaluate(argument), expected)
    for out in [np.empty(1326), np.empty(1326, "f4"), strided]:
        assert evaluate(reach, out=out) is out
        assert np.array_equal(out, expected)
    rows = np.asfortranarray([reach, 2 * reach])
    assert np.array_equal(evaluate(rows), [expected, 2 * expected])
    assert evaluate(rows[:0]).shape == (0, 1326)


@for_each_method
def test_out_may_overlap_reach(evaluator, method_name):
    evaluate = getattr(evaluator, method_name)
    for memory in [np.append(REACH, 0), np.array([REACH, 2 * REACH, REACH])]:
        expected = evaluate(memory[:-1])
        assert np.array_equal(evaluate(memory[:-1], memory[1:]), expected)


def test_evaluator_can_be_pickled(evaluator):
    restored = pickle.loads(pickle.dumps(evaluator))
    assert repr(restored) == f"RiverEvaluator('{BOARD}', game='holdem')"
    assert np.array_equal(restored.evaluate_showdown(REACH), evaluator.evaluate_showdown(REACH))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2h7h9c"], "the board has 3 cards, but RiverEvaluator needs 5"),
        (["2h7h9cTs??"], "the board has 4 cards"),
        (["2h7h9cTs2h"], "2h appears twice"),
        ([BOARD, "short-deck"], "2h"),
        ([BOARD, "omaha"], "is for hold'em and short deck"),
    ],
)
def test_invalid_board_or_game_is_rejected(arguments, message):
    with pytest.raises(pe.PokerError, match=message):
        pe.RiverEvaluator(*arguments)


@for_each_method
@pytest.mark.parametrize(
    ("reach", "out", "message"),
    [
        (REACH[1:], None, r"not the shape \(1325,\)"),
        (REACH[None, None], None, "not the shape"),
        ("AA", None, "reach must be 1,326 weights"),
        (np.ma.array(["x"] * 1326), None, "reach"),
        ([[1], [1, 2]], None, "reach must be 1,326 weights"),
        (replace_last_weight(np.nan), None, "reach has the weight nan for combo 1325"),
        ([REACH, replace_last_weight(np.inf)], None, "row 1 of reach has the weight inf"),
        (REACH, np.empty(1325), "out must have the shape"),
        (REACH, np.empty(1326, int), "out must hold floats"),
        (REACH, np.broadcast_to(np.empty(1326), 1326), "out must be a writable"),
    ],
)
def test_invalid_reach_or_out_is_rejected(evaluator, method_name, reach, out, message):
    with pytest.raises(pe.PokerError, match=message):
        getattr(evaluator, method_name)(reach, out)


@pytest.mark.slow
def test_compiled_functions_match_methods_and_give_nan_for_invalid_arrays(evaluator):
    @numba.njit(fastmath=True)
    def evaluate_nodes(evaluator, reach, out):
        return pe.jit.evaluate_showdown(evaluator, reach), evaluator.evaluate_fold(reach, out=out)

    reach = np.repeat(REACH.astype("f4"), 2)[::2]
    out = np.empty(1326)
    expected = evaluate_nodes.py_func(evaluator, reach, None)
    np.testing.assert_allclose(evaluate_nodes(evaluator, reach, out), expected, atol=1e-10)
    np.testing.assert_allclose(out, expected[1])
    assert np.isnan(evaluate_nodes(evaluator, reach[1:], out)).all()
    assert np.isnan(evaluate_nodes(evaluator, reach, out[1:])[1]).all()
    reach[-1] = np.inf
    assert np.isnan(evaluate_nodes(evaluator, reach, out)).all()


def test_jit_functions_reject_arguments_of_wrong_type(evaluator):
    evaluate = numba.njit(lambda evaluator, reach, out: pe.jit.evaluate_fold(evaluator, reach, out))
    for arguments, message in [
        ((1, REACH, None), "evaluator must be a RiverEvaluator"),
        ((evaluator, REACH[None], None), "reach must be a one-dimensional array"),
        ((evaluator, REACH, np.empty(1326, int)), "out must be a writable"),
    ]:
        with pytest.raises(TypingError, match=message):
            evaluate(*arguments)
    with pytest.raises(pe.PokerError, match="evaluator must be a RiverEvaluator"):
        pe.jit.evaluate_fold(BOARD, REACH)


@pytest.mark.slow
def test_parallel_function_is_loaded_from_cache(tmp_path):
    (tmp_path / "solver.py").write_text(f"""
import numba, pokereval as pe
GLOBAL_EVALUATOR = pe.RiverEvaluator("{BOARD}")
@numba.njit(cache=True, parallel=True)
def evaluate_rows(evaluator, reaches, out):
    for row in numba.prange(len(reaches)):
        pe.jit.evaluate_showdown(evaluator, reaches[row], out[row])
        GLOBAL_EVALUATOR.evaluate_showdown(out[row], out[row])
""")
    code = f"""
        import sys
        import numpy as np, pokereval as pe
        sys.path.insert(0, {str(tmp_path)!r})
        from solver import GLOBAL_EVALUATOR, evaluate_rows
        evaluator = pe.RiverEvaluator("AsKdQh5c5d")
        reaches = np.random.default_rng(0).integers(9, size=(64, 1326)).astype(float)
        out = np.empty_like(reaches)
        evaluate_rows(evaluator, reaches, out)
        expected = GLOBAL_EVALUATOR.evaluate_showdown(evaluator.evaluate_showdown(reaches))
        print(np.array_equal(out, expected), evaluate_rows.stats.cache_hits.total())
    """
    assert [run_python(code), run_python(code)] == ["True 0", "True 1"]


def test_overloads_are_found_when_jit_is_imported_during_compilation():
    code = f"""
        import numba, pokereval as pe
        evaluator = pe.RiverEvaluator("{BOARD}")
        try:
            numba.njit(lambda: pe.jit.evaluate_fold(evaluator, 1))()
        except numba.TypingError as error:
            print(error)
    """
    assert "reach must be a one-dimensional array" in run_python(code)
