import numpy as np
import pytest

import trajopt
from tests.support.maps import CART, pose
from trajopt.collision.distance import is_inside_solid
from trajopt.collision.world import build_world
from trajopt.core.geometry import Pose
from trajopt.errors import ProblemError
from trajopt.figures import draw
from trajopt.scene.surroundings import Surroundings
from trajopt.verification.collisions import approach_of_poses

OUTER = [(0, 0), (30, 0), (30, 20), (0, 20)]
YARD, SHED = [(2, 2), (12, 2), (12, 8), (2, 8)], [(20, 2), (20, 8), (26, 8), (26, 2)]
BLOCK = {"kind": "polygon", "name": "the block", "points": OUTER, "holes": [YARD, SHED]}
POST = {"kind": "circle", "x": 20, "y": 1, "radius": 0.3}


def problem(obstacle, **more):
    data = {"vehicle": CART, "start": pose(4, 4, 0), "goal": pose(9, 5, 0), **more}
    return trajopt.Problem.from_data({**data, "obstacles": [obstacle]})


@pytest.mark.parametrize(
    ("x", "y", "gap"), [(7, 3, 0.625), (23, 7, 0.625), (16, 5, 0), (15, -2, 1.625)]
)
def test_the_search_and_the_verifier_agree_on_holes(x, y, gap):
    scenario = problem(BLOCK).scenario
    assert is_inside_solid(build_world(scenario), scenario.to_local(Pose(x, y, 0))) == (gap == 0)
    found = approach_of_poses(scenario, np.zeros(1), np.array([(x, y, 0.0)]))
    assert (found.distance, found.name) == (pytest.approx(gap), "the block")


def test_a_car_drives_in_a_hole_but_not_out_of_it():
    assert len(Surroundings(problem(BLOCK).scenario).edges[0]) == 12
    assert trajopt.solve(problem(BLOCK)).status == "verified"
    assert trajopt.solve(problem(BLOCK, goal=pose(23, 5, 0))).status == "no_path"
    with pytest.raises(ProblemError, match=r"goal: the car overlaps the block by 0\.375 m"):
        problem(BLOCK, goal=pose(7, 2, 0))


def test_a_polygon_is_drawn_filled_and_its_holes_are_not():
    figure = draw(problem(BLOCK), "scene")
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1]
    (x, y), (hole_x, hole_y) = figure.axes[0].transData.transform([(16, 5), (23, 5)]).astype(int)
    assert pixels[y, x, 0] < 230 < pixels[hole_y, hole_x, 0]


def test_a_hole_must_lie_inside():
    with pytest.raises(ProblemError, match=r"obstacles\.0\.holes: each must lie inside"):
        problem({**BLOCK, "points": YARD, "holes": [SHED]})


def test_a_repeat_makes_a_row_or_a_grid():
    row, column = {"count": 3, "step": [8, 0]}, {"count": 2, "step": [1, 6]}
    assert len(problem({**POST, "repeat": row}).scenario.solids) == 3
    grid = problem({**POST, "repeat": [row, column]})
    centres = [tuple(solid.points[0]) for solid in grid.scenario.solids]
    assert centres == [(20, 1), (28, 1), (36, 1), (21, 7), (29, 7), (37, 7)]
    assert trajopt.Problem.from_data(grid.to_data()) == grid


def test_too_many_copies_are_refused_before_they_are_made():
    with pytest.raises(ProblemError, match=r"obstacles\.0\.repeat: 8,000,000,000,000 copies"):
        problem({**POST, "repeat": [{"count": 20_000, "step": [1, 0]}] * 3})
