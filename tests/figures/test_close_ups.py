import numpy as np
import pytest

from tests.figures.inspection import words
from trajopt import ProblemError, draw
from trajopt.figures.primitives.scenery import scene_panels
from trajopt.figures.sheet import Sheet


def holds(ax, point):
    return ax.viewLim.contains(*point[:2])


@pytest.mark.parametrize("width", ["page", "column"])
@pytest.mark.parametrize("tightest", [(30, 21), (2, 6), (70, 12)])
def test_the_close_ups_hold_the_end_and_the_tightest_place(car_park, tightest, width):
    end = np.array(car_park.scenario.goal_pose)
    # Forward, and then a long way back: the gear change is far from the end.
    along = np.concatenate([np.arange(10, 30, 0.5), np.arange(30, -0.1, -0.5)])
    poses = end + along[:, None] * (np.cos(end[2]), np.sin(end[2]), 0)
    across = np.array([(2, 6, 0), (70, 12, 0)])  # so that the whole lot is in view
    with Sheet(width=width) as sheet:
        _, *closes = scene_panels(
            sheet, car_park.scenario, poses, explored=across, tightest=np.array(tightest)
        )
    assert holds(closes[0], end)
    assert holds(closes[-1], tightest)


def test_a_user_sets_the_window(parked):
    close = draw(parked, "path", window=(-2, -3, 4, 0)).axes[1]
    assert holds(close, (-1.99, -2.99)) and holds(close, (3.99, -0.01))
    assert close.viewLim.width == pytest.approx(6) or close.viewLim.height == pytest.approx(3)
    for bad in ((4, 0, -2, 3), (1, 2, 3), (0, 0, float("nan"), 1)):
        with pytest.raises(ProblemError, match="window"):
            draw(parked, "path", window=bad)


def test_only_the_names_that_a_user_gave_are_drawn(open_ground):
    post = {"kind": "circle", "y": 4, "radius": 0.5}
    obstacles = [{**post, "x": 3, "name": "$a_b_c$ 柱子"}, {**post, "x": 8}]
    text = words(draw(open_ground(12, obstacles=obstacles), "scene"))
    assert "$a_b_c$ 柱子" in text
    assert not any("obstacles." in entry for entry in text)
