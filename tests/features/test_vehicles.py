"""A shaped body and rear-wheel steering, from the problem file to the verifier."""

import math

import numpy as np
import pytest

import trajopt
from tests.support.examples import example
from tests.support.problem_data import LOT, build
from tests.support.searches import errand, faults, run
from trajopt.collision.lane_rules import build_lane_rules, lane_feasible_length
from trajopt.core.geometry import Pose
from trajopt.motion.metrics import signals
from trajopt.motion.time_parameterization import time_path
from trajopt.planning import PLANNERS

CHAMFERED = [(-1.2, -0.6), (-0.9, -0.9), (3.2, -0.9), (3.7, -0.4)]
CHAMFERED += [(x, -y) for x, y in reversed(CHAMFERED)]
NEW = {"outline": CHAMFERED, "rear_steering_ratio": 0.4}


@pytest.mark.parametrize("start", [{}, {"speed": 1.5, "steering_deg": 9}], ids=["rest", "moving"])
@pytest.mark.parametrize("planner", [name for name in PLANNERS if name != "geometric"])
def test_every_planners_path_passes_the_verifier(planner, start):
    problem = errand((12, 12, 90), [[(8, -5), (20, 5)]], vehicle=NEW, start=start)
    assert faults(problem, run(problem, planner)) == []


def test_the_textbook_refuses_rear_steering_by_name():
    assert "vehicle.rear_steering_ratio" in run(example("shaped-car"), "geometric").failure


def test_with_equal_angles_a_half_turn_ends_one_wheelbase_ahead():
    car = errand((9, 0, 0), vehicle={"rear_steering_ratio": 1}).scenario.car
    radius = car.turning_radius
    path = car.path(Pose(0, 0, 0), [(math.pi * radius, 1 / radius)])
    assert path.end == pytest.approx((2.7, 2 * radius, math.pi))


def test_the_yaw_rate_is_that_of_the_heading():
    scenario = errand((9, 0, 0), vehicle=NEW).scenario
    driven = time_path(scenario, scenario.car.path(scenario.start, [(6, 0.15)]))
    assert np.trapezoid(signals(scenario.car, driven).yaw_rate, driven.t) == pytest.approx(0.9)


def test_a_one_way_lane_judges_the_rear_axles_velocity():
    """Square to the lane, the rear axle slides along the arrow in a left turn only."""
    fields = {"vehicle.rear_steering_ratio": 0.5, "car_park.lanes.0.one_way": True, "goal.slot": 9}
    rules, pose = build_lane_rules(build(LOT, fields).scenario), Pose(0.0, 0.0, math.pi / 2)
    assert lane_feasible_length(rules, pose, 0.2, 0.1, 1.0) == 0.2
    assert lane_feasible_length(rules, pose, 0.2, -0.1, 1.0) == 0


@pytest.mark.parametrize("fields", [{}, {"optimize": False}], ids=["optimized", "path"])
def test_the_example_is_verified_and_saved_whole(fields, tmp_path):
    result = trajopt.solve(example("shaped-car", fields))
    assert result.verdict.passed
    trajopt.save(result, tmp_path)
    assert trajopt.load_result(tmp_path).path == result.path


@pytest.mark.parametrize("slot_length", [6.2, 6.6])
def test_chamfers_are_quicker_in_a_tight_parallel_slot(slot_length):
    fields = {"layout.slot_length": slot_length, "cost": "min-time"}
    square = trajopt.solve(example("parallel", fields))
    cut = trajopt.solve(example("parallel", fields | {"vehicle.outline": CHAMFERED}))
    assert square.status == cut.status == "verified"
    assert cut.trajectory.duration < 0.95 * square.trajectory.duration
