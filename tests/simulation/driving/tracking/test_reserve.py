import math
from dataclasses import astuple

import numpy as np
import pytest

from tests.support.examples import LAYOUTS, example
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.reserve import fitted_reserve, wanted_reserve, with_reserve


def reserves(problem, **options):
    wanted = wanted_reserve(problem.scenario, DriveOptions.for_car(problem.scenario.car, **options))
    return wanted, fitted_reserve(problem.scenario, wanted)


def test_no_errors_need_no_reserve():
    problem = example("parallel")
    wanted, _ = reserves(problem, lag=0, steering_error_deg=0, position_noise=0)
    assert not any(astuple(wanted))
    assert with_reserve(problem, wanted).to_data() == problem.to_data()


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_reserve_tightens_the_limits_and_leaves_the_scene_as_it_is(name):
    problem = example(name)
    _, reserve = reserves(problem, steering_error_deg=2)
    real, planned = problem.scenario, with_reserve(problem, reserve).scenario
    assert real.car.max_steering - planned.car.max_steering > math.radians(2)
    assert planned.car.max_steering_rate < real.car.max_steering_rate
    assert planned.clearance > real.clearance and planned.goal.margin > real.goal.margin
    assert np.array_equal(planned.boundary, real.boundary)
    for before, after in zip(real.solids, planned.solids, strict=True):
        assert np.array_equal(before.points, after.points)


@pytest.mark.parametrize(
    ("fields", "reduced"),
    [
        ({"start.y": 1.9}, "clearance"),
        ({"layout.slot_width": 2.05}, "margin"),
        ({"start.steering_deg": 26}, "steering"),
        ({"vehicle.max_steering_rate_deg": 2}, "steering_rate"),
        ({"goal.x": -2.69, "goal.y": 0, "goal.heading_deg": 0}, "clearance"),
    ],
)
def test_a_tight_scene_gets_less_and_stays_a_valid_problem(fields, reduced):
    problem = example("parallel", fields)
    wanted, fitted = reserves(problem, steering_error_deg=2)
    assert getattr(fitted, reduced) < getattr(wanted, reduced) / 2
    assert with_reserve(problem, fitted).clearance == problem.clearance + fitted.clearance
