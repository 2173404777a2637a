"""Imports follow the order of the layers, and common calls import no slow module."""

import ast
import sys
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

import pokereval as pe
from pokereval.games import Shape, get_shape
from tests.helpers import ROOT, run_python

# From lowest to highest. A module may import from its own layer and from lower ones.
LAYERS = [
    "_native errors regex containers pickling display files costs",
    "cards",
    "package_data plots",
    "games",
    "execution",
    "kernels",
    "hands",
    "ranges",
    "deals",
    "pots",
    "equities",
    "odds histories",
    "charts precompute preload jit",
    "__init__",
    "cli",
    "__main__",
]
LAYER_INDEX_BY_NAME = {name: index for index, names in enumerate(LAYERS) for name in names.split()}
NUMBA_IMPORTERS = {
    "kernels.sampled.cuda",
    "kernels.toolchain.build",
    "kernels.toolchain.compiler",
    "kernels.toolchain.intrinsics",
    "equities.sampled.gpu",
    "jit",
}


def get_module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


PATH_BY_MODULE = {
    get_module_name(path): path for path in sorted((ROOT / "pokereval").rglob("*.py"))
}
MODULES = {*PATH_BY_MODULE, "pokereval._native"}


def find_imports(path):
    """Yield each module that the file `path` imports, including inside functions."""
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in MODULES else source


IMPORTS_BY_MODULE = {name: set(find_imports(path)) for name, path in PATH_BY_MODULE.items()}


def get_layer_index(module):
    name = "__init__" if module == "pokereval" else module.split(".")[1]
    return LAYER_INDEX_BY_NAME[name]


@pytest.mark.parametrize("module", PATH_BY_MODULE)
def test_module_imports_no_higher_layer(module):
    for name in IMPORTS_BY_MODULE[module]:
        if name.split(".")[0] == "pokereval":
            assert get_layer_index(name) <= get_layer_index(module), name
        if name.split(".")[0] in ("numba", "llvmlite"):
            assert module.removeprefix("pokereval.") in NUMBA_IMPORTERS


def test_import_graph_is_acyclic():
    assert set(TopologicalSorter(IMPORTS_BY_MODULE).static_order()) >= set(PATH_BY_MODULE)


def test_no_submodule_shadows_a_public_name():
    assert not set(pe.__all__) & set(LAYER_INDEX_BY_NAME)


def test_showdown_outs_and_ranges_do_not_import_numba():
    code = """
        import random, sys
        import pokereval as pe
        from tests.games.deals import deal_hands, format_seats
        for name in pe.__all__:
            getattr(pe, name)
        for game in pe.list_games()[:20]:
            hands, board, _ = deal_hands(game, 2, random.Random(1))
            print(pe.showdown(format_seats(game, hands), board, game, stakes=[5, 9]))
        print(pe.outs("JsTs", "8s9sAh"), pe.outs("JsTs", "8s9sAh", against="AdKc"))
        print(pe.outs("JsTs2c3d", "8s9sAh", game="omaha"), pe.Range("15%"))
        print(pe.best_hand("KhQh", "Ks9h4h").hits, pe.Range("AxAyxy", "omaha5"))
        print("numba" in sys.modules)
    """
    assert run_python(code, POKEREVAL_KERNEL_TARGET="").endswith("False")


def test_first_equity_imports_no_slow_module():
    code = """
        import sys
        import pokereval as pe
        print(pe.equity(["AhKh", "15%"], "2h7h9c"), pe.equity(["AA"], opponents=2, trials=999))
        slow_modules = {"concurrent.futures", "numba", "numpy.ma", "numpy.random", "tabulate"}
        print(sorted(slow_modules & set(sys.modules)))
    """
    assert run_python(code, POKEREVAL_KERNEL_TARGET="").endswith("[]")


@pytest.mark.skipif(sys.version_info < (3, 15), reason="needs lazy imports")
def test_first_plain_evaluation_imports_no_parser_or_game():
    code = """
        import sys
        import pokereval as pe
        print(pe.evaluate("As Ks Qs Js Ts 2d 2c"), "pokereval.games" in sys.modules, end=" ")
        print(pe.evaluate("7c5d4h3s2c", ranking="deuce-to-seven"), "pokereval.games" in sys.modules)
    """
    assert run_python(code) == "7462 False 7462 True"


def test_game_with_an_unknown_field_has_the_general_shape():
    @dataclass(frozen=True)
    class BountyGame(pe.Game):
        bounty: int = 0

    holdem = {"hand": 2, "board": 5}
    assert get_shape(BountyGame("default", **holdem)) is Shape.TWO_HOLE_CARDS
    assert get_shape(BountyGame("bounty", **holdem, bounty=1)) is Shape.GENERAL
