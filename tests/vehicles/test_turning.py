import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.examples import PROBLEMS
from trajopt.files.problems import load
from trajopt.vehicles import turning

CONTEST = load(PROBLEMS / "contest/lot.toml").scenario.car
TEACHING = load(PROBLEMS / "parallel.toml").scenario.car


def test_the_contest_s_first_question():
    radii = turning.turning_radii(CONTEST)
    assert (radii["rear axle"], radii["front axle"]) == pytest.approx((4.974, 5.708), abs=5e-4)
    assert turning.distance_to_top_speed(CONTEST) == pytest.approx(5.1468, abs=5e-5)
    limits = [turning.max_curvature_change(CONTEST, angle) for angle in (0, CONTEST.max_steering)]
    assert limits == pytest.approx([0.0280, 0.0369], abs=5e-5)


def test_the_textbook_manoeuvre():
    assert turning.one_move_gap(TEACHING) == pytest.approx(6.99, abs=5e-3)
    assert turning.tail_swing(TEACHING) == pytest.approx(0.1115, abs=5e-5)
    assert math.degrees(turning.switching_angle(TEACHING, 2.3)) == pytest.approx(37.7, abs=0.05)
    assert turning.switching_angle(TEACHING, 12) is None


@pytest.mark.parametrize("rear_overhang", [1.2, 4.0])
def test_swept_width_reaches_the_outermost_corner(rear_overhang):
    car = replace(TEACHING, rear_overhang=rear_overhang)
    outermost = np.hypot(*(car.corners - (0, 5.5)).T).max()
    assert turning.swept_width(car) == pytest.approx(outermost - (5.5 - 0.9))


@pytest.mark.parametrize(("jerk", "distance"), [(None, 2), (0.01, 0.01 * 20**3 / 6)])
def test_distance_to_top_speed_with_no_ramp_and_with_only_a_ramp(jerk, distance):
    assert turning.distance_to_top_speed(replace(TEACHING, max_jerk=jerk)) == pytest.approx(
        distance
    )
