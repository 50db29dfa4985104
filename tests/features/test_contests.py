"""The shipped contests against their known answers, and the free start that the robot needs."""

import math

import pytest

import trajopt
from tests.support.problem_data import box
from tests.support.scenes import open_ground, pose, shipped, solved

CART = {"hitch_offset": 1.5, "wheelbase": 3, "front_overhang": -1, "rear_overhang": 1}
CART |= {"width": 1.8, "max_hitch_deg": 70}


@pytest.mark.parametrize(("trip", "length"), [("a", 471.0372), ("b", 853.7001), ("c", 1088.1952)])
def test_the_robot_takes_the_published_ways(trip, length):
    result = solved(shipped(f"robot/to-{trip}"))
    assert result.metrics["length"] == pytest.approx(length, rel=1e-3)
    assert result.bound < length * 1.003


@pytest.mark.parametrize(("name", "seconds"), [("1", 8.30), ("3fg", 10.68)])
def test_a_finish_line_is_no_slower_than_a_pose(name, seconds):
    problem = shipped(f"u-turn/turn-{name}", {"cost": "min-time", "zones": None})
    assert solved(problem).metrics["time"] <= seconds


@pytest.mark.parametrize("name", ["4fg", "5"])
def test_the_harder_u_turns_are_solved(name):
    assert solved(shipped(f"u-turn/turn-{name}")).trajectory.x[-1] < -1.49


def test_a_u_turn_in_one_move_needs_the_road_that_full_lock_sweeps():
    outer = 2.8 / math.tan(math.radians(470 / 16)) + 1
    least = math.hypot(outer, 1.1) + math.hypot(outer, 3.9) + 2 * 0.3
    problem = shipped("u-turn/turn-2", {"zones": None, "cost": "min-length", "effort": "quick"})
    changes = [
        solved(problem.with_fields({"road": least + more, "cost.gear_changes": 50})).metrics
        for more in (0.15, -0.02)
    ]
    assert [metrics["gear_changes"] > 0 for metrics in changes] == [False, True]


@pytest.mark.parametrize("more", [{}, {"vehicle": {"trailers": [CART]}}, {"optimize": False}])
def test_a_free_start_faces_its_goal(more):
    problem = open_ground((-15, 15, 135), pose(0, 0, "any"), cost="min-length", **more)
    result = trajopt.solve(problem)
    assert result.metrics["length"] == pytest.approx(15 * math.sqrt(2), rel=1e-3)
    assert math.degrees(result.scenario.start.theta) == pytest.approx(135, abs=1)
    assert trajopt.Problem.from_data(problem.to_data()) == problem


def test_a_free_start_fits_a_narrow_road_that_does_not_point_at_the_goal():
    walls = [box(-6, 6, 1.2, 2), box(-6, 6, -2, -1.2)]
    result = solved(open_ground((0, 16, 180), pose(0, 0, "any"), obstacles=walls))
    assert abs(math.sin(result.trajectory.theta[0])) < 0.1
