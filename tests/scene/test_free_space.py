import math

import numpy as np
import shapely

from tests.support.examples import PROBLEMS
from trajopt.files.problems import load
from trajopt.scene.free_space import axle_space
from trajopt.scene.surroundings import Surroundings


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
