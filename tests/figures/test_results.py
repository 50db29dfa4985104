"""The contract of every entry in the table of figures, and their files."""

import dataclasses
import subprocess
import sys

import pytest
from matplotlib.figure import Figure

import trajopt
from tests.figures.inspection import faults, words
from trajopt.errors import ProblemError
from trajopt.figures import FIGURES, NothingToDraw, draw, save_scene, solve_figures

STATIC_FIGURES = [name for name in FIGURES if name not in ("snapshots", "distance-time")]


@pytest.mark.parametrize("name", STATIC_FIGURES)
@pytest.mark.parametrize(
    ("lang", "width", "millimetres"), [("en", "column", 85), ("zh", "page", 160)]
)
def test_no_figure_needs_retouching(parked, name, lang, width, millimetres):
    figure = draw(parked, name, lang=lang, width=width)
    assert not faults(figure)
    wide, tall = figure.get_size_inches() * 25.4
    assert wide == pytest.approx(297 if name == "drawing" else millimetres)
    assert tall < 240


@pytest.mark.parametrize("name", [name for name in STATIC_FIGURES if name != "drawing"])
def test_every_figure_keeps_to_the_place_of_a_given_axes(parked, name):
    figure = Figure(figsize=(9, 6))
    other, ours = figure.subplots(1, 2, width_ratios=[1, 4])
    other.set_title("mine")
    before = other.get_position().bounds
    assert draw(parked, name, ours, lang="zh") is figure
    assert ours.has_data() or ours.texts
    assert all(ax.bbox.x0 > other.bbox.x1 for ax in figure.axes if ax is not other)
    assert (other.get_position().bounds, other.title.get_fontname()) == (before, "DejaVu Sans")
    assert not faults(figure)


def test_a_name_appears_exactly_as_typed(parked):
    name = parked.problem.name
    assert name in words(draw(parked, "path"))
    html = parked._repr_html_()
    assert "$a_b_c$ #1 50% &amp; &lt;b&gt; 车位" in html
    assert "<b>" not in html


def test_a_long_name_wraps(parked):
    problem = parked.problem.with_fields({"name": "很长的名字" * 12})
    assert not faults(draw(problem, "scene", width="column"))


def test_a_failure_shows_its_status_and_trees(walled_in):
    figure = draw(walled_in)
    assert {"problem (No path found)", "Tree from the start"} <= set(words(figure))
    assert not faults(figure)
    with pytest.raises(NothingToDraw, match="no_path"):
        draw(walled_in, "signals")
    assert not faults(draw(dataclasses.replace(walled_in, search=None)))


@pytest.mark.parametrize("name", ["path", "search", "all-signals"])
def test_a_car_that_is_already_parked_can_be_drawn(open_ground, name):
    assert not faults(draw(trajopt.solve(open_ground(0)), name))


def test_wrong_requests_say_what_is_allowed(parked):
    with pytest.raises(ProblemError, match="Choose from path, vehicle, scene"):
        draw(parked, "pth")
    with pytest.raises(ProblemError, match="solve the problem first"):
        draw(parked.problem, "signals")
    with pytest.raises(ProblemError, match="column or page"):
        draw(parked, width="wide")


def test_a_solve_draws_the_signals_only_of_a_trajectory(parked, walled_in):
    assert [*solve_figures(parked)] == ["figures/path.png", "figures/signals.png"]
    assert [*solve_figures(walled_in)] == ["figures/path.png"]


def test_drawing_changes_no_setting_and_needs_no_pyplot(parked, tmp_path):
    trajopt.save(parked, tmp_path)
    script = """
import sys, matplotlib
before = matplotlib.rcParams.copy()
import trajopt, trajopt.figures
result = trajopt.load_result(sys.argv[1])
trajopt.figures.save(trajopt.draw(result, "scene", lang="zh"), sys.argv[1] + "/scene.pdf")
assert dict.items(matplotlib.rcParams) == dict.items(before)
assert "matplotlib.pyplot" not in sys.modules and "casadi" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, str(tmp_path)], check=True)


def test_the_scene_of_an_unsolved_problem_is_saved(parked, tmp_path):
    assert save_scene(parked.problem, tmp_path).read_bytes().startswith(b"\x89PNG")
