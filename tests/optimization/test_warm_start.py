import numpy as np
import pytest

from tests.support.scenes import open_ground
from trajopt.core.path import Path, Segment
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for
from trajopt.optimization.warm_start import from_path


def test_a_guess_brakes_for_a_zone_within_the_cars_limits():
    zone = {"points": [[14, -5], [16, -5], [16, 5], [14, 5]], "max_speed": 0.4}
    problem = open_ground((30, 0, 0), cost="min-time", zones=[zone])
    scenario, path = problem.scenario, Path(problem.scenario.start, (Segment(30, 0),))
    guess = from_path(scenario, cost_model_for(scenario.car, Cost(problem.weights)), path)
    v, x = guess.states.v, guess.states.x
    assert v[(x >= 14) & (x <= 16)] == pytest.approx(0.4)
    assert np.abs(np.diff(v) / guess.seconds).max() <= 1.001 * scenario.car.max_acceleration
    assert (v[1:] + v[:-1]) / 2 * guess.seconds == pytest.approx(np.diff(x))
