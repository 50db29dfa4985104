import math

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, S_BEND, STRAIGHT, THERE_AND_BACK, driven
from trajopt.core.geometry import Pose
from trajopt.core.path import Path
from trajopt.motion.swept import legs, swept_area, swept_by_tyres, swept_width
from trajopt.vehicles.wheels import tyres_at


def test_legs_meet_where_the_car_stops():
    trajectory = driven(THERE_AND_BACK)
    forward, back = legs(CAR, trajectory)
    assert (forward.gear, back.gear) == (1, -1)
    assert trajectory.t[forward.rows][-1] == trajectory.t[back.rows][0] == pytest.approx(2)


@pytest.mark.parametrize("x", [0, 9e9])
def test_a_straight_drive_sweeps_a_rectangle(x):
    drive = driven(STRAIGHT, start=Pose(x, 0, 0))
    assert swept_area(CAR, drive.poses).area == pytest.approx((10 + 4.9) * 1.8, rel=1e-5)
    assert swept_width(CAR, drive) == pytest.approx(1.8, abs=2e-3)
    tracks = 2 * 0.12 * 1.8 * (10 + 2.7 + 0.36 * 1.8)
    assert swept_by_tyres(CAR, drive).area == pytest.approx(tracks, rel=1e-4)


def test_a_track_that_crosses_itself_has_the_width_of_its_ring():
    lock = CAR.max_steering
    loop = driven([(0, 2, 0), (6, 2, 0), (6.2, 2, lock), (19, 2, lock), (19.2, 2, 0), (30, 2, 0)])
    assert swept_width(CAR, loop) == pytest.approx(math.hypot(6.4, 3.7) - 4.6, abs=0.02)


def test_a_full_circle_sweeps_the_ring_between_the_inner_side_and_the_outer_corner():
    circle = Path.joined(Pose(0, 0, 0), [(math.tau * 5.5, 1 / 5.5)])
    rings = shapely.get_rings(swept_area(CAR, circle.sample(0.05)))
    outer, inner = (np.hypot(*(shapely.get_coordinates(ring) - (0, 5.5)).T) for ring in rings)
    assert outer == pytest.approx(math.hypot(5.5 + 0.9, 3.7), abs=0.01)
    assert inner == pytest.approx(5.5 - 0.9, abs=0.01)


def test_the_swept_area_holds_every_outline():
    poses = driven(S_BEND).poses
    area = swept_area(CAR, poses).buffer(0.01)
    assert shapely.contains(area, shapely.polygons(CAR.outlines(poses))).all()


def test_every_wheel_rolls_about_the_turning_centre():
    for tyre in tyres_at(CAR, (0, 0, 0), CAR.max_steering):
        rolling, radial = tyre[1] - tyre[0], tyre.mean(axis=0) - (0, 5.5)
        assert rolling @ radial == pytest.approx(0, abs=1e-9)
