"""The pause at each change of gear, in every stage."""

import numpy as np
import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for, estimate_cost

BAY = PROBLEMS / "perpendicular.toml"
PAUSE = 6.0


def load(**fields):
    vehicle = {f"vehicle.{name}": value for name, value in fields.items()}
    return trajopt.load(BAY, {"cost": "min-time", "effort": "quick", **vehicle})


def rests(trajectory):
    """The seconds between the last row in one gear and the first in the other."""
    moving = abs(trajectory.v) > 1e-3
    return np.diff(trajectory.t[moving])[np.diff(trajectory.v[moving] > 0)]


@pytest.mark.parametrize("more", [{}, {"max_jerk": 2}, {"steer_at_standstill": False}])
def test_the_optimizer_pauses_for_just_that_long(more):
    result = trajopt.solve(load(gear_change_time=PAUSE, **more))
    assert result.status == "verified"
    assert result.verdict["gear change time"].worst == pytest.approx(PAUSE, abs=0.15)
    assert (rests(result.trajectory) >= PAUSE).all()


def test_the_verifier_rejects_a_pause_that_is_too_short():
    hasty = trajopt.solve(load(gear_change_time=1.0)).trajectory
    [failure] = trajopt.verify(load(gear_change_time=1.05), hasty).failures
    assert (failure.name, failure.worst) == ("gear change time", pytest.approx(1, abs=0.02))


def test_a_path_that_is_not_optimized_pauses_too():
    result = trajopt.solve(load(gear_change_time=PAUSE).with_fields({"optimize": False}))
    assert result.status == "unoptimized"
    assert rests(result.trajectory).min() >= PAUSE


def test_the_simulated_driver_and_learner_pause():
    problem = load(gear_change_time=PAUSE)
    assert rests(trajopt.drive(problem, runs=2).worst.trajectory).min() >= PAUSE - 0.05
    taught = trajopt.lesson(problem.with_fields({"optimize": False}))
    assert rests(taught.on_time.trajectory).min() >= PAUSE


def test_milliseconds_are_refused():
    with pytest.raises(trajopt.ProblemError, match=r"gear_change_time: .* 60 seconds, not 500"):
        load(gear_change_time=500)


def test_the_estimate_of_a_path_counts_each_pause():
    word = np.array([(3.0, 0.0), (-2.0, 0.0), (1.0, 0.0)])
    cars = (load(gear_change_time=seconds).scenario.car for seconds in (0, PAUSE))
    hasty, pausing = (estimate_cost(cost_model_for(car, Cost({"time": 1})), word) for car in cars)
    assert pausing - hasty == pytest.approx(2 * PAUSE)
