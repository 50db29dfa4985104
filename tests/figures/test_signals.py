import dataclasses

import numpy as np
import pytest

from tests.figures.inspection import words
from tests.support.motions import CAR, STRAIGHT, THERE_AND_BACK, corners, driven, scene_of
from trajopt.figures import draw
from trajopt.figures.signals import limits
from trajopt.scene.zones import Zone


def test_angles_and_their_limits_are_in_degrees(parked):
    curve, low, high = draw(parked, "signals").axes[1].lines
    lock = np.degrees(parked.problem.scenario.car.max_steering)
    assert curve.get_ydata() == pytest.approx(np.degrees(parked.trajectory.delta))
    assert (low.get_ydata()[0], high.get_ydata()[0]) == pytest.approx((-lock, lock))


def test_jerk_is_drawn_only_where_it_is_defined(parked):
    smooth = dataclasses.replace(parked.trajectory, jerk=0 * parked.trajectory.t)
    for trajectory, expected in ((parked.trajectory, False), (smooth, True)):
        figure = draw(dataclasses.replace(parked, trajectory=trajectory), "all-signals")
        assert any(text.startswith("Jerk") for text in words(figure)) == expected


def test_the_speed_limit_drops_near_a_zone():
    trajectory = driven(STRAIGHT)
    scenario = scene_of(trajectory, zones=(Zone("bump", corners(5, 5.5, -3, 3), 0.5, 1.03),))
    _, top = limits(scenario, trajectory)["v"]
    car = scenario.car
    inside = abs(trajectory.x + car.centre - 5.25) < 1.28 + car.length / 2
    assert top == pytest.approx(np.where(inside, 0.5, 2.0))


def test_braking_in_reverse_is_the_upper_limit_of_acceleration():
    trajectory = driven(THERE_AND_BACK)
    scenario = scene_of(trajectory, car=dataclasses.replace(CAR, max_deceleration=3.0))
    low, high = limits(scenario, trajectory)["a"]
    assert (low[0], high[0], low[-1], high[-1]) == (-3, 1, -1, 3)


def test_the_clearance_curve_reaches_the_verifiers_least(parked):
    curve = draw(parked, "clearance").axes[0].lines[0]
    assert curve.get_ydata().min() == pytest.approx(parked.verdict["clearance"].worst, abs=1e-4)
