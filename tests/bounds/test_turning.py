"""The bounds for open ground, against the exact curves and against random drives."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.scenes import open_ground
from trajopt.bounds.least_cost import least_time
from trajopt.bounds.turning import Arrival, least_length, least_seconds
from trajopt.core.geometry import Pose
from trajopt.curves import dubins, reeds_shepp

CAR = open_ground((10, 0, 0), vehicle={"max_reverse_speed": 1}).scenario.car
FORWARD, RADIUS = replace(CAR, max_reverse_speed=0), CAR.turning_radius


def at(x, y, heading, tolerance=0.0):
    return Arrival(np.array([[x, y]]), heading, tolerance)


def test_a_pose_needs_its_reeds_shepp_length_and_no_more_than_its_dubins_length():
    for goal in np.random.default_rng(0).uniform(-1, 1, (60, 3)) * (20, 20, math.pi):
        shortest = reeds_shepp((0, 0, 0), goal, RADIUS).length
        assert least_length(CAR, at(*goal)) == pytest.approx(shortest)
        assert least_length(FORWARD, at(*goal)) <= dubins((0, 0, 0), goal, RADIUS).length + 1e-9
        backward = at(-goal[0], -goal[1], goal[2])  # the same drive, with the car turned round
        only_back = least_length(replace(CAR, max_speed=0), backward)
        assert only_back == pytest.approx(least_length(FORWARD, at(*goal)))


def test_a_free_heading_needs_an_arc_and_its_tangent():
    exact = RADIUS * math.pi / 2 + 20
    assert exact >= least_length(CAR, at(RADIUS, RADIUS + 20, 0, math.pi)) > 0.995 * exact


@pytest.mark.parametrize("rear_steering", [0, 0.5])
def test_no_random_drive_beats_the_bounds_for_an_area_round_its_end(rear_steering):
    random, car = np.random.default_rng(1), replace(CAR, rear_steering_ratio=rear_steering)
    for _ in range(80):
        lengths = random.uniform(-6, 10, random.integers(1, 5))
        locks = random.choice([-1, 0, 1], len(lengths)) / car.turning_radius
        end = car.path(Pose(0, 0, 0), zip(lengths, locks, strict=True)).end
        corners = np.vstack([end[:2], end[:2] + random.normal(0, random.choice([0, 1]), (3, 2))])
        tolerance = random.choice([0, 0.3, math.pi])
        arrival = Arrival(corners, end.theta + tolerance * random.uniform(-1, 1), tolerance)
        length = least_length(car, arrival)
        assert length <= np.abs(lengths).sum() + 1e-9
        ahead, back = lengths.clip(0).sum(), -lengths.clip(max=0).sum()
        quickest = least_time(car, ahead, car.max_speed) + least_time(car, back, 1)
        assert least_seconds(car, arrival, max(length, 1e-9)) <= quickest + 1e-3


def test_a_goal_just_behind_takes_the_time_of_reversing():
    exact = 3 / 1 + 1 / CAR.max_acceleration
    assert exact >= least_seconds(CAR, at(-3, 0, 0), 3) > 0.97 * exact
