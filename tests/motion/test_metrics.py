import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.motions import CAR, S_BEND, STRAIGHT, THERE_AND_BACK, box, driven, scene_of
from trajopt.core.geometry import Pose
from trajopt.costs import TERMS
from trajopt.motion.metrics import end_offset, measure, signals
from trajopt.scene.goals import Slot, SlotChoice, SlotGoal
from trajopt.verification import verify_trajectory

BEND = driven(S_BEND)


def test_every_term_has_its_exact_value():
    metrics = measure(scene_of(BEND), BEND)
    assert metrics["jerk"] is None
    assert {
        term: metrics[term] for term in TERMS if term not in ("jerk", "offset", "zone_penalty")
    } == pytest.approx(
        {
            "time": 7,
            "shuffles": 0,
            "bending": 0.16 * (3 + 2 / 3 + 2 / 4),
            "length": 6,
            "steering": 0.16 * (3 + 4 / 3),
            "steering_rate": 0.16 * 4,
            "steering_travel": 1.6,
            "acceleration": 2,
            "comfort": 0.16 * (2 + 2 / 3),
            "gear_changes": 0,
            "reverse": 0,
            "proximity": 0,
        },
        rel=1e-12,
    )
    assert metrics["peak_yaw_rate"] == pytest.approx(math.tan(0.4) / 2.7)


def test_a_reversal_between_rows():
    shunt = driven([(0, 1, 0), (0.04, -3, 0)])
    metrics = measure(scene_of(shunt), shunt)
    assert [metrics["length"], signals(CAR, shunt).s[-1]] == pytest.approx([0.05, 0.05])
    assert repr(metrics["gear_changes"]) == "1"


def test_a_stop_with_rounding_noise_is_no_gear_change():
    run = driven([(0, 0, 0), (1, 1, 0), (2, -1e-9, 0), (3, 1, 0), (4, 0, 0)])
    assert measure(scene_of(run), run)["gear_changes"] == 0


def test_jerk_own_terms_and_clearance():
    run = driven(STRAIGHT)
    scenario = scene_of(run, box(0, 9, 1.4, 2))
    own_terms = {"x": lambda motion, xp: motion.x * xp.cos(motion.theta)}
    with_jerk = replace(run, jerk=np.full(len(run.t), 2.0))
    metrics = measure(scenario, with_jerk, verify_trajectory(scenario, run), own_terms)
    assert (metrics["jerk"], metrics["x"], metrics["clearance"]) == pytest.approx((28, 35, 0.5))
    assert measure(scenario, run, verify_trajectory(scene_of(run), run))["clearance"] is None


def test_signals_are_the_derivatives_of_the_heading():
    fine = driven(S_BEND, gap=0.001)
    derived = signals(CAR, fine)
    assert derived.yaw_rate[:-1] == pytest.approx(np.diff(fine.theta) / 0.001, abs=1e-3)
    assert derived.yaw_acceleration[:-1] == pytest.approx(
        np.diff(derived.yaw_rate) / 0.001, abs=1e-3
    )
    assert derived.curvature.max() == pytest.approx(math.tan(0.4) / 2.7)


@pytest.mark.parametrize(
    ("knots", "reversed_"),
    [(STRAIGHT, 0), (THERE_AND_BACK, 1), ([(0, 1, 0), (0.04, -3, 0)], 0.045)],
)
def test_the_distance_reversed(knots, reversed_):
    run = driven(knots)
    assert measure(scene_of(run), run)["reverse"] == pytest.approx(reversed_)


@pytest.mark.parametrize("speed", [1.26, -1.26, 2.52])
@pytest.mark.parametrize(("gap", "nearness"), [(0.1, 0.64), (0.25, 0.25), (0.5, 0), (0.8, 0)])
def test_proximity_along_a_wall(gap, nearness, speed):
    """The walking pace of this car is 1.26 m/s. A wall that is farther away adds nothing."""
    run = driven([(0, speed, 0), (3, speed, 0)])
    walls = box(-20, 20, 0.9 + gap, 3), box(-20, 20, -3, -1.0 - gap)
    proximity = measure(scene_of(run, *walls, comfortable_clearance=0.5), run)["proximity"]
    assert proximity == pytest.approx(3 * nearness * (2 + 2**4 if speed > 2 else 2))


def test_standing_beside_a_wall_has_no_proximity():
    run = driven([(0, 0, 0), (3, 0, 0.4)])
    scenario = scene_of(run, box(-20, 20, 1, 3), comfortable_clearance=0.5)
    assert measure(scenario, run)["proximity"] == 0


@pytest.mark.parametrize("scale", [1, 0.1])
@pytest.mark.parametrize(
    ("along", "across", "askew", "offset"),
    [(0, 0, 0, 0), (-0.4, 0, 0, 0.4), (0, 0.1, 0, 0.3), (0.4, -0.1, -0.01, 0.749)],
)
def test_the_offset_from_the_nearest_slot(along, across, askew, offset, scale):
    """The model is 0.49 m long, and its offset is enlarged to that of a car of 4 m."""
    sizes = ("wheelbase", "front_overhang", "rear_overhang", "width")
    car = replace(CAR, **{size: scale * getattr(CAR, size) for size in sizes})
    slots = [Slot(str(x), "perpendicular", x, 0, math.pi / 2, 6, 3) for x in (-3, 0, 3)]
    goal = SlotChoice(tuple(SlotGoal(slot, 0, 0.1) for slot in slots))
    end = Pose(-across * scale, (along - 1.25) * scale, math.pi / 2 + askew - math.tau)
    found = end_offset(scene_of(BEND, car=car, goal=goal), end)
    assert found == pytest.approx(offset * (1 if scale == 1 else 4 / 4.9), abs=1e-5)


def test_a_pose_goal_has_no_offset():
    assert measure(scene_of(BEND), BEND)["offset"] is None
