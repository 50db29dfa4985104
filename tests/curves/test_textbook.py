import math

import numpy as np
import pytest

from tests.support.motions import CAR
from trajopt.core.geometry import Pose, wrap
from trajopt.curves import textbook
from trajopt.vehicles.turning import one_move_gap


def assert_ends_at_the_goal(manoeuvre, start):
    x, y, theta = manoeuvre.path(start).end
    assert (x, y, wrap(theta)) == pytest.approx((0, 0, 0), abs=1e-9)
    assert {round(abs(phase.curvature) * 5.5, 9) for phase in manoeuvre.phases} <= {0, 1}


def test_the_teaching_car_switches_at_37_7_degrees_and_needs_6_99_metres():
    manoeuvre = textbook.parallel(CAR, Pose(9, 2.3, 0), 1.0)
    assert math.degrees(manoeuvre.angle) == pytest.approx(37.7, abs=0.05)
    assert [p.name for p in manoeuvre.phases] == ["approach", "lock", "counter", "centre"]
    assert textbook.needed_gap(CAR, 0.9, 0) == pytest.approx(6.99, abs=0.005)
    assert textbook.needed_gap(CAR, 0.9, 0) == pytest.approx(one_move_gap(CAR))


def test_best_clearance_inverts_needed_gap():
    gap = textbook.needed_gap(CAR, 1.3, 0.25)
    assert textbook.best_clearance(CAR, 1.3, gap) == pytest.approx(0.25)


def test_two_arcs_reach_the_goal_from_either_side_and_askew():
    for x, y, theta, overshoot in np.random.default_rng(1).uniform(
        (-15, -6, -0.7, 0), (15, 6, 0.7, 2), (200, 4)
    ):
        start = Pose(x, y, theta)
        assert_ends_at_the_goal(textbook.parallel(CAR, start, overshoot), start)


def test_two_arcs_cannot_shift_further_than_two_radii():
    assert textbook.parallel(CAR, Pose(9, 11.1, 0), 0) is None


def test_a_bay_is_reached_from_any_direction():
    random = np.random.default_rng(2)
    for x, y, theta, swing in random.uniform((-15, -15, 0.3, 0), (15, 15, 2.8, 0.25), (200, 4)):
        start = Pose(x, y, theta * random.choice([-1, 1]))
        assert_ends_at_the_goal(textbook.bay(CAR, start, swing), start)


@pytest.mark.parametrize(("x", "gear"), [(8, -1), (-8, 1)])
def test_a_car_that_parks_facing_the_aisle_reverses_in(x, gear):
    *_, turn, enter = textbook.bay(CAR, Pose(x, 6, -math.pi / 2), 0).phases
    assert turn.length == pytest.approx(gear * 5.5 * math.pi / 2)
    assert enter.length == pytest.approx(gear * 2.5)
