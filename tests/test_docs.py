"""Checks that the manual's examples run, and that its links and generated parts are current."""

import doctest
import inspect
import re
import shutil
from collections import Counter
from operator import attrgetter

import pytest

import pokereval as pe
from tests.helpers import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE_DIRECTORY = ROOT / "docs/reference"
REFERENCE_PAGES = sorted(REFERENCE_DIRECTORY.glob("*.md"))
FUNCTION_NAMES = [name for name in pe.__all__ if name.islower()]
CLASSES_WITH_SIGNATURES = ["Range", "Indexer", "Game", "Part", "Follow"]

SLOW_PAGE_NAMES = {
    "bots.md",
    "command-line.md",
    "home-game.md",
    "range-on-a-board.md",
    "solvers.md",
}


def format_page_id(page):
    return str(page.relative_to(ROOT))


for_every_page = pytest.mark.parametrize("page", PAGES, ids=format_page_id)


def find_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def split_sections(page):
    """Return a (heading, body) pair for each section of `page`."""
    segments = re.split(r"^#+ (.*)\n", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return list(zip(segments[1::2], segments[2::2]))


def list_anchors(page):
    """Return the anchors that GitHub gives the headings, with a numeric suffix for each repeat."""
    slug_counts = Counter(
        re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
        for heading, _ in split_sections(page)
    )
    repeats = [
        f"{slug}-{index}" for slug, count in slug_counts.items() for index in range(1, count)
    ]
    return [*slug_counts, *repeats]


def format_signature(name):
    """Return the signature of the public `name` as the manual writes it, without annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(attrgetter(name)(pe)).parameters.values()
        if parameter.name != "self"
    ]
    return name + str(inspect.Signature(parameters)).replace("'", '"')


def run_doctest(text, name, namespace):
    return doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, namespace, name, None, 0)
    )


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.name in SLOW_PAGE_NAMES))
        for page in PAGES
    ],
    ids=format_page_id,
)
def test_page_examples_give_their_printed_output(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for game_definition in find_code_blocks(page, "toml"):
        (tmp_path / "house.toml").write_text(game_definition)
        assert pe.get_game("house.toml").name == "house"
    for csv_text in find_code_blocks(page, "text"):
        assert csv_text == (tmp_path / "examples/deals.csv").read_text()
    console_text = "".join(find_code_blocks(page, "console"))
    for transcript in re.split(r"^\$ pokereval ", console_text, flags=re.MULTILINE)[1:]:
        command_line, _, expected_output = transcript.partition("\n")
        assert expected_output in run(command_line)
    assert not run_doctest("\n".join(find_code_blocks(page, "pycon")), page.name, {}).failed


@for_every_page
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in list_anchors(target), path


@pytest.mark.parametrize(
    ("script_name", "expected_output"),
    [
        ("all_in_luck", "luck -"),
        ("agent_features", "features of 10,000 states"),
        ("environment_step", "4,096 tables add up to 0"),
        pytest.param("card_abstraction", "bucket 7", marks=pytest.mark.slow),
        ("button_range", "once it is called"),
        ("calling_range", "call with "),
        ("push_fold", "push 58%\ncall 37%"),
        ("final_table_call", "worth 345\ncall JcJd: 4,61"),
        pytest.param(
            "video_poker",
            "hold Jh7c: 0.3468\nwith the best holds, the machine returns 99.5439%",
            marks=pytest.mark.slow,
        ),
        ("house_game", "house: the kings take"),
    ],
)
def test_example_script_prints_expected_output(script_name, expected_output):
    output = run_python(f"import runpy; runpy.run_path('examples/{script_name}.py')")
    assert expected_output in output


def test_game_list_is_current(run):
    game_list = (REFERENCE_DIRECTORY / "game-list.md").read_text(encoding="utf-8")
    assert game_list == run("games --markdown"), "run make tables"


@pytest.mark.parametrize("name", [*pe.__all__, "jit.evaluate"])
def test_public_name_has_reference_section_with_example(name):
    index_text = (REFERENCE_DIRECTORY / "README.md").read_text(encoding="utf-8")
    assert re.search(f"[`# ]{name}[`\n]", index_text)
    [section_body] = [
        body
        for page in REFERENCE_PAGES
        for heading, body in split_sections(page)[1:]
        if heading == name
    ]
    assert "```pycon" in section_body
    if name.islower() or name in CLASSES_WITH_SIGNATURES:
        assert f"```python\n{name}(" in section_body


@pytest.mark.parametrize("page", REFERENCE_PAGES, ids=lambda page: page.name)
def test_documented_signatures_are_current(page):
    for block in find_code_blocks(page, "python"):
        for signature in re.sub(r"\n +", " ", block).splitlines():
            name = signature.partition("(")[0]
            assert signature == format_signature(name)


@pytest.mark.parametrize("name", [*FUNCTION_NAMES, "Range", "Indexer", "jit"])
def test_public_docstring_has_passing_example(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    results = run_doctest(getattr(pe, name).__doc__, name, {"pe": pe})
    assert results.attempted
    assert not results.failed
