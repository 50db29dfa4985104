import numpy as np
import pytest

import trajopt
from tests.support.movers import CAR, other_car, person, road

CROSSING = person((0, 12, -5), (10, 12, 5))  # in the car's lane from 3.6 s to 6.4 s


def solved(problem):
    result = trajopt.solve(problem)
    assert result.status == "verified", result.message
    assert trajopt.verify(problem, result.trajectory).passed
    return result


def test_a_mover_that_is_not_in_the_way_changes_nothing():
    alone, beside = solved(road()), solved(road(person((0, 9, 9), (5, 9, 20))))
    assert np.array_equal(alone.trajectory.poses, beside.trajectory.poses)


def test_the_car_is_held_up_just_as_long_as_a_gate_is_shut():
    # The gate at x = 12 opens at 10 s. The car can then be at full speed, its nose 0.1 m from it.
    gate = {"kind": "polyline", "points": [[0, -3], [0, 3]]}
    motion = [[10, 12, 0, 0], [10.05, 12, 30, 0]]
    result = solved(road({**gate, "motion": motion}, half_width=1.3))
    assert result.trajectory.duration == pytest.approx(10 + (20 - 8.1) / 2 + 1, rel=0.01)
    assert "wait at the start" in {candidate.origin for candidate in result.candidates}


def test_a_car_that_is_in_no_hurry_speeds_up_to_go_first():
    cost = {"time": 1, "acceleration": 12}
    slow = solved(road(cost=cost, half_width=1.3)).trajectory
    arrives = np.interp(13.5, slow.x, slow.t)  # its tail has just passed x = 12
    blocker = person((arrives - 2, 12, -3), (arrives, 12, 0), (60, 12, 0), (62, 12, 3))
    result = solved(road(blocker, cost=cost, half_width=1.3))
    assert result.trajectory.duration < slow.duration


def test_the_car_swerves_round_someone_who_stands_in_its_way_for_long():
    result = solved(road(person((60, 12, 0), (70, 12, 9)), half_width=4))
    assert result.trajectory.duration < 13


def test_the_car_moves_aside_for_an_oncoming_car():
    result = solved(road(other_car([0, 32, -0.4, 180], [25, -18, -0.4, 180]), half_width=3.1))
    assert result.trajectory.y.max() > 1.5


def test_the_car_parks_only_after_its_goal_was_crossed():
    result = solved(road(person((20, 21, -5), (30, 21, 5)), half_width=1.3))
    assert 26 < result.trajectory.duration < 30


def test_a_parked_car_leaves_and_returns_to_let_a_mover_by():
    result = solved(road(person((8, 1, -5), (18, 1, 5)), length=0))
    assert result.trajectory.duration > 13


def test_a_goal_that_is_taken_for_good_is_named():
    result = trajopt.solve(road({**person((0, 21, -5), (5, 21, 0)), "name": "Li"}))
    assert result.trajectory is None
    assert "Li stops where the car should park" in result.message


def test_without_the_optimizer_the_car_waits_at_the_start():
    result = trajopt.solve(road(CROSSING, optimize=False))
    assert result.status == "unoptimized"
    assert result.trajectory.v[result.trajectory.t < 1].max() == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"vehicle": {**CAR, "max_jerk": 1.0}},
        {"vehicle": {**CAR, "rear_steering_ratio": 0.25}},
        {"start": {"x": 0, "y": 0, "heading_deg": 0, "speed": 2.0}},
    ],
)
def test_other_vehicles_and_starts_give_way(fields):
    solved(road(CROSSING, half_width=1.6, **fields))


@pytest.mark.parametrize("own", [0.02, 0.8])
def test_a_mover_keeps_its_own_clearance(own):
    result = solved(road({**CROSSING, "clearance": own}, half_width=1.3))
    least = trajopt.verify(road(CROSSING), result.trajectory)["clearance"].worst
    assert least == pytest.approx(own, abs=0.03)


def test_proximity_leaves_more_room_for_a_mover():
    careful = solved(road(CROSSING, cost={"time": 1, "proximity": 5}))
    assert careful.metrics["clearance"] > 0.2
