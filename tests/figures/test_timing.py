import numpy as np
import pytest

import trajopt
from tests.figures.inspection import faults, words
from trajopt.figures import NothingToDraw, draw
from trajopt.figures.animation import _Stage
from trajopt.figures.primitives.style import styled
from trajopt.figures.results import clip
from trajopt.files.examples import examples


@pytest.fixture(scope="module")
def crossed():
    return trajopt.solve(trajopt.load(examples()["moving/pedestrian"]))


@pytest.mark.parametrize("name", ["snapshots", "distance-time", "path", "scene"])
@pytest.mark.parametrize(("lang", "width"), [("en", "column"), ("zh", "page")])
def test_no_figure_of_movers_needs_retouching(crossed, name, lang, width):
    assert not faults(draw(crossed, name, lang=lang, width=width))


def test_snapshots_are_at_the_chosen_times(crossed):
    titles = [ax.get_title() for ax in draw(crossed, "snapshots", times=[1.5, 4]).axes]
    assert [title.split(",")[0] for title in titles] == ["1.5 s", "4.0 s"]
    with pytest.raises(trajopt.ProblemError, match="times"):
        draw(crossed, "snapshots", times=[-1])


def test_the_diagram_names_what_blocks_the_path(crossed, parked):
    assert "the pedestrian" in words(draw(crossed, "distance-time"))
    with pytest.raises(NothingToDraw):
        draw(parked, "distance-time")


def test_a_mover_moves_in_the_animation(crossed):
    with styled():
        stage = _Stage(clip(crossed, "en"), "en")
        frames = [stage.frame(time).astype(int) for time in (1, 9)]
    pink = [np.argwhere(abs(frame - (219, 161, 193)).max(axis=2) < 4) for frame in frames]
    assert pink[1][:, 0].min() > pink[0][:, 0].min() + 20  # it has walked down the picture
