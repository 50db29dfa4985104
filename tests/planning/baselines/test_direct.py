"""The direct planners give the cheapest clear curve, and search no further."""

import math

import pytest

from tests.support.searches import errand, faults, run


@pytest.mark.parametrize(("planner", "length"), [("reeds-shepp", 5), ("dubins", 5 + 10 * math.pi)])
def test_a_goal_behind_the_car(planner, length):
    found = run(errand((-5, 0, 0)), planner)
    assert (found.paths[0].length, found.iterations) == (pytest.approx(length), 1)


@pytest.mark.parametrize("side", [1, -1])
def test_a_blocked_curve_gives_way_to_its_mirror_image(side):
    problem = errand((-5, 0, 0), [[(-20, 4 * side), (20, 4 * side)]])
    found = run(problem, "dubins")
    assert faults(problem, found) == []
    assert found.paths[0].length == pytest.approx(5 + 10 * math.pi)
    assert found.paths[0].segments[0].curvature == pytest.approx(-0.2 * side)


def test_a_curve_with_too_many_gear_changes_is_passed_over():
    street = [[(-20, 8), (20, 8)], [(-20, -8), (20, -8)]]
    assert run(errand((0, 0, 180), street), "reeds-shepp").paths[0].gear_changes == 2
    found = run(errand((0, 0, 180), street, max_gear_changes=1), "reeds-shepp")
    assert not found.paths and "rrt-star" in found.failure
