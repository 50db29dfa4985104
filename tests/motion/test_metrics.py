import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.motions import CAR, S_BEND, STRAIGHT, box, driven, scene_of
from trajopt.costs import TERMS
from trajopt.motion.metrics import measure, signals
from trajopt.verification import verify_trajectory

BEND = driven(S_BEND)


def test_every_term_has_its_exact_value():
    metrics = measure(scene_of(BEND), BEND)
    assert metrics["jerk"] is None
    assert {
        term: metrics[term] for term in TERMS if term not in ("jerk", "offset")
    } == pytest.approx(
        {
            "time": 7,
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
