"""Plots and progress bars in a fresh Jupyter kernel."""

import base64
import pickle
import sys

import pytest

import pokereval as pe
from tests.helpers import ROOT

pytest.importorskip("ipykernel")
jupyter_client = pytest.importorskip("jupyter_client")
pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs Unix domain sockets"),
    pytest.mark.xdist_group("notebook"),
]

TIMEOUT_SECONDS = 300


@pytest.fixture(scope="module")
def execute_cell(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kernel")
    manager = jupyter_client.KernelManager(
        transport="ipc",
        ip=str(directory / "ipc"),
        connection_file=str(directory / "connection.json"),
        # Without search directories, the kernel runs on this interpreter.
        kernel_spec_manager=jupyter_client.kernelspec.KernelSpecManager(kernel_dirs=[]),
    )
    manager.start_kernel(cwd=ROOT, extra_arguments=[f"--ipython-dir={directory}"])
    client = manager.client()

    def collect_mime_bundles(code):
        messages = []
        reply = client.execute_interactive(
            f"import pokereval as pe\n{code}", output_hook=messages.append, timeout=TIMEOUT_SECONDS
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        assert [message for message in messages if message["msg_type"] == "stream"] == []
        return [message["content"]["data"] for message in messages if "data" in message["content"]]

    try:
        client.start_channels()
        client.wait_for_ready(timeout=TIMEOUT_SECONDS)
        yield collect_mime_bundles
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def disable_default_bar(execute_cell):
    """Prevent the progress bar that a slow cell, such as one that compiles kernels, displays."""
    execute_cell("""
from unittest.mock import patch
from pokereval.execution import progress
delay_patch = patch.object(progress._NotebookBar, "_delay_seconds", float("inf"))
_ = delay_patch.start()
""")
    yield
    execute_cell("_ = delay_patch.stop()")


PLOT_EXPRESSIONS = {
    "Range": 'pe.Range("15%").plot()',
    "plot_ranges": 'pe.plot_ranges({"raise": "TT+", "call": "99-22"})',
    "Chart": 'pe.chart("holdem-outs").plot()',
    "Equity": 'pe.equity(["QQ+", "AK"], "2h7h9c").plot()',
    "Breakdown": 'pe.equity(["QQ+", "AhKh"], "2h7h9c").by_next_card().plot()',
    "Hits": 'pe.hits("15%", "2h7h9c").plot()',
    "HandOdds": 'pe.hand_odds("AhKh").plot()',
    "Outs": 'pe.outs("AhKh", "2h7h9c").plot()',
    "Keeps": 'pe.keeps("AhKhQd", ["8c8d"], "pineapple").plot()',
    "WinningHands": 'pe.estimate_winning_hands("stud", 3, trials=999).plot()',
    "AllIns": 'pe.read_all_ins("examples/histories").plot("Hero")',
}


def test_every_class_with_a_plot_is_tested():
    names = {name for name in pe.__all__ if hasattr(getattr(pe, name), "plot")}
    assert names == set(PLOT_EXPRESSIONS) - {"plot_ranges"}


@pytest.mark.parametrize(
    "name",
    [
        name if name == "Range" else pytest.param(name, marks=pytest.mark.slow)
        for name in PLOT_EXPRESSIONS
    ],
)
@pytest.mark.usefixtures("disable_default_bar")
def test_plot_displays_one_image_without_pyplot(execute_cell, name):
    (bundle,) = execute_cell(PLOT_EXPRESSIONS[name])
    # Importing pyplot would make IPython display any later figure, unlike in a fresh kernel.
    execute_cell("import sys; assert 'matplotlib.pyplot' not in sys.modules")
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "arguments", ['["AhKh"], opponents=5, trials=2_000_000', '["AhKh", "QsQd"], "2h7h9c"']
)
def test_short_job_displays_a_bar_only_on_request(execute_cell, arguments):
    bundles = execute_cell(f"result = pe.equity({arguments}, progress=True)")
    assert '<progress value="0.000">' in bundles[0]["text/html"]
    assert '<progress value="1.000">' in bundles[-1]["text/html"]
    assert execute_cell(f"result = pe.equity({arguments})") == []


def test_long_job_displays_the_time_left_and_then_clears_it(execute_cell):
    *bars, last_bundle = execute_cell("""
from unittest.mock import patch
from pokereval.execution import progress
with patch.object(progress._NotebookBar, "_delay_seconds", 0):
    with patch.object(progress, "_REDRAW_SECONDS", 0):
        result = pe.equity(["AhKh"], opponents=5, trials=2_000_000)
""")
    assert any("s left" in bar["text/html"] for bar in bars)
    assert last_bundle == {"text/plain": ""}


def test_figure_can_be_pickled():
    figure = pickle.loads(pickle.dumps(pe.Range("AA").plot()))
    assert figure._repr_png_().startswith(b"\x89PNG")
