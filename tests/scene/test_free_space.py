import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import shortest_path

from tests.support.examples import PROBLEMS
from trajopt.files.problems import load
from trajopt.scene import free_space
from trajopt.scene.free_space import axle_space, geodesics
from trajopt.scene.surroundings import Surroundings

YARD = shapely.box(-5, -20, 30, 20)


def test_the_way_round_a_wall(monkeypatch):
    space, targets = YARD - shapely.box(3, -20, 5, 4), np.array([[8, 0], [2, 0], [0, 0]])
    assert geodesics(space, targets) == pytest.approx([5 + 2 + 5, 2, 0])
    monkeypatch.setattr(free_space, "MAX_CORNERS", 1)
    assert geodesics(space, targets) == pytest.approx([8, 2, 0])


@pytest.mark.parametrize("seed", range(5))
def test_geodesics_equal_those_through_every_vertex(seed):
    draw = np.random.default_rng(seed)
    walls = shapely.linestrings(draw.uniform((2, -12), (24, 12), (4, 2, 2)))
    space = max(
        shapely.get_parts(YARD - shapely.MultiLineString([*walls]).buffer(0.5, 1)), key=shapely.area
    )
    nodes = np.vstack([[0, 0], [28, 3], shapely.get_coordinates(space)])
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(nodes[:, None], nodes), axis=2))
    clear = shapely.covers(space.buffer(1e-7, join_style="mitre"), lines)
    expected = shortest_path(clear * shapely.length(lines), indices=0)[1]
    assert geodesics(space, nodes[1:2]) == pytest.approx([expected])


def test_the_axle_of_every_clear_pose_is_in_the_space():
    scenario = load(PROBLEMS / "obstacle-course.toml").scenario
    space, around = axle_space(scenario, []), Surroundings(scenario)
    poses = np.random.default_rng(0).uniform((-2.5, -3, 0), (33.5, 13, math.tau), (5000, 3))
    bodies = shapely.polygons(scenario.car.outlines(poses))
    gaps = shapely.distance(bodies[:, None], around.tree.geometries) - around.radii
    clear = gaps.min(axis=1) >= scenario.clearance
    inside = shapely.covers(space, shapely.points(poses[:, :2]))
    assert clear.sum() > 1000
    assert inside[clear].all()
    assert inside.mean() < 0.8
