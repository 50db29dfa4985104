from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.movers import other_car, person, road
from trajopt import verify
from trajopt.core.geometry import Pose, place
from trajopt.core.path import Path, Segment
from trajopt.motion.time_parameterization import time_path
from trajopt.verification import clearance_over_time, closest_approach

STRAIGHT = time_path(road().scenario, Path(Pose(0, 0, 0), (Segment(20, 0),)))  # x = 2t - 2


def test_a_mover_that_passes_gives_its_distance():
    problem = road(person((0, 30, 2), (12, -6, 2)))
    verdict = verify(problem, STRAIGHT)
    assert verdict.passed
    assert verdict["clearance"].worst == pytest.approx(0.7, abs=1e-4)
    assert clearance_over_time(problem.scenario, STRAIGHT).min() == pytest.approx(0.7)


def test_a_small_fast_mover_is_caught_between_two_rows():
    before, after = STRAIGHT.t[120:122]
    x = STRAIGHT.x[120] + 1
    problem = road(person((before + 0.01, x, -5), (after - 0.01, x, 5), radius=0.01))
    assert clearance_over_time(problem.scenario, STRAIGHT).min() > 3
    check = verify(problem, STRAIGHT)["clearance"]
    assert (check.passed, check.worst) == (False, 0)
    assert before < check.time < after


def test_a_mover_that_darts_in_and_out_within_one_row_is_caught():
    t, x = STRAIGHT.t[120] + 0.01, STRAIGHT.x[120]
    assert not verify(road(person((t, x, 4), (t + 0.01, x, 1), (t + 0.02, x, 4))), STRAIGHT).passed


def test_the_parked_car_must_stay_clear():
    problem = road({**person((100, 21, -5), (110, 21, 5)), "name": "walker"})
    assert not verify(problem, STRAIGHT).passed
    approach = closest_approach(problem.scenario, STRAIGHT)
    assert (approach.name, approach.distance) == ("walker", 0)
    assert approach.time == pytest.approx(103.7, abs=1e-3)


def test_a_turning_mover_sweeps_its_length():
    gate = {"kind": "polyline", "points": [[0, 0], [3, 0]], "motion": []}
    swing = [[20, 21, 4.5, -10], [21, 21, 4.5, -170]]
    verdict = verify(road({**gate, "motion": swing}), STRAIGHT)
    assert verdict["clearance"].worst == pytest.approx(0.5, abs=1e-4)
    assert verdict["clearance"].time == pytest.approx(20.5, abs=0.01)


def test_a_car_wholly_inside_a_mover_touches_it():
    hall = {"kind": "box", "x": 0, "y": 0, "length": 90, "width": 9, "motion": [[0, 0, 50, 0]]}
    inside = replace(STRAIGHT, y=STRAIGHT.y + 50)
    assert verify(road(hall), inside)["clearance"].worst == 0


def test_the_clock_must_start_at_zero():
    late = replace(STRAIGHT, t=STRAIGHT.t + 3)
    assert [c.name for c in verify(road(person((0, 9, 9))), late).failures] == ["start time"]


@pytest.mark.parametrize("seed", range(8))
def test_the_least_distance_agrees_with_dense_samples(seed):
    random = np.random.default_rng(seed)
    drive = time_path(road().scenario, Path(Pose(0, 0, 0), (Segment(8, 0.15), Segment(-3, -0.2))))
    rows = random.uniform((0, -2, 6.5, -180), (20, 16, 14, 180), (6, 4))
    rows[:, 0].sort()
    scenario = road(other_car(*rows.tolist())).scenario
    t, mover = np.linspace(0, 20, 8001), scenario.movers[0]
    poses = np.column_stack([np.interp(t, drive.t, column) for column in drive.poses.T])
    shapes = scenario.car.outlines(poses), place(mover.shape.points, mover.pose_at(t))
    sampled = shapely.distance(*map(shapely.polygons, shapes)).min()
    assert sampled - 0.02 <= closest_approach(scenario, drive).distance <= sampled + 1e-3
