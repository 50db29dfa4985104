import numpy as np
import pytest

from tests.support.motions import CAR
from trajopt.optimization.iterate import Iterate, Stage, blank_states


def test_between_knots_a_car_that_speeds_up_stays_on_its_circle():
    radius, times = 6.0, np.array([0.3, 1.0, 1.7])

    def at(t):
        states, turned = blank_states(CAR, len(t)), t**2 / 2 / radius
        states.x[:], states.y[:] = radius * np.sin(turned), radius * (1 - np.cos(turned))
        states.theta[:], states.v[:], states.delta[:] = turned, t, CAR.steering_for(1 / radius)
        return states

    knots = np.array([0.0, 2.0])
    iterate = Iterate(knots, at(knots), np.array([0]), (Stage(1, 3.0),))
    assert iterate.at(CAR.model, times).table == pytest.approx(at(times).table, abs=0.025)
