import math

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, S_BEND, STRAIGHT, THERE_AND_BACK, driven
from trajopt.core.geometry import Pose
from trajopt.core.path import Path
from trajopt.figures.primitives.cars import wheels
from trajopt.figures.primitives.routes import legs, swept_area


def test_legs_meet_where_the_car_stops():
    trajectory = driven(THERE_AND_BACK)
    forward, back = legs(CAR, trajectory)
    assert (forward.gear, back.gear) == (1, -1)
    assert trajectory.t[forward.rows][-1] == trajectory.t[back.rows][0] == pytest.approx(2)


@pytest.mark.parametrize("x", [0, 9e9])
def test_a_straight_drive_sweeps_a_rectangle(x):
    [ring] = swept_area(CAR, driven(STRAIGHT, start=Pose(x, 0, 0)).poses)
    assert shapely.Polygon(ring - ring[0]).area == pytest.approx((10 + 4.9) * 1.8, rel=1e-5)


def test_a_full_circle_sweeps_the_ring_between_the_inner_side_and_the_outer_corner():
    circle = Path.joined(Pose(0, 0, 0), [(math.tau * 5.5, 1 / 5.5)])
    outer, inner = (np.hypot(*(ring - (0, 5.5)).T) for ring in swept_area(CAR, circle.sample(0.05)))
    assert outer == pytest.approx(math.hypot(5.5 + 0.9, 3.7), abs=0.01)
    assert inner == pytest.approx(5.5 - 0.9, abs=0.01)


def test_the_swept_area_holds_every_outline():
    poses = driven(S_BEND).poses
    area = shapely.Polygon(*swept_area(CAR, poses)).buffer(0.01)
    assert shapely.contains(area, shapely.polygons(CAR.outlines(poses))).all()


def test_every_wheel_rolls_about_the_turning_centre():
    for tyre in wheels(CAR, CAR.max_steering):
        rolling, radial = tyre[1] - tyre[0], tyre.mean(axis=0) - (0, 5.5)
        assert rolling @ radial == pytest.approx(0, abs=1e-9)
