from dataclasses import replace

import numpy as np
import pytest

from tests.support.motions import CAR, ORIGIN, corners
from trajopt.core.geometry import Pose
from trajopt.core.path import Path, Segment
from trajopt.curves import reeds_shepp
from trajopt.motion.speed_profile import braking_distance, departure
from trajopt.motion.time_parameterization import time_path
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.zones import Zone
from trajopt.verification import verify_trajectory

GENTLE = replace(
    CAR, max_jerk=2.0, max_yaw_rate=0.2, max_lateral_acceleration=0.15, max_deceleration=2.0
)


def test_a_straight_line_takes_the_trapezoids_time():
    path = Path(ORIGIN, (Segment(10, 0),))
    assert time_path(Scenario(CAR, ORIGIN, PoseGoal(path.end), 0), path).duration == pytest.approx(
        7
    )


@pytest.mark.parametrize("car", [CAR, GENTLE])
def test_any_curve_is_timed_within_every_limit(car):
    random = np.random.default_rng(0)
    zones = (Zone("bump", corners(2, 3, -9, 9), 0.5, 1.0),)
    for goal in (random.normal(0, 1, (25, 3)) * 10 ** random.uniform(-4, 1, (25, 1))).tolist():
        scenario = Scenario(car, ORIGIN, PoseGoal(Pose(*goal)), 0, zones=zones)
        trajectory = time_path(scenario, reeds_shepp(ORIGIN, goal, car.turning_radius))
        assert verify_trajectory(scenario, trajectory).failures == ()


@pytest.mark.parametrize("car", [CAR, replace(CAR, max_jerk=2.0)])
@pytest.mark.parametrize("speed", [2.0, 0.01, -1.5])
def test_a_moving_car_stops_within_its_braking_distance(car, speed):
    scenario = Scenario(car, ORIGIN, PoseGoal(ORIGIN), 0, start_speed=speed)
    path = Path(ORIGIN, (Segment(braking_distance(scenario, departure(scenario, True)), 0),))
    scenario = replace(scenario, goal=PoseGoal(path.end))
    assert verify_trajectory(scenario, time_path(scenario, path)).failures == ()
