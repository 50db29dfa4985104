import numpy as np
import pytest

import trajopt
from benchmarks.scenes import scene
from tests.support.scenes import cost_of, solved

ANGLED_BAY, WAY_OUT = 32, 38  # both for the scale model, which must slow down most in a slot


def in_a_narrow_bay(number):
    return solved(trajopt.Problem.from_data(scene(number, 1).data))


def test_a_car_that_must_creep_at_the_end_does_not_wait_at_the_start():
    trajectory = in_a_narrow_bay(ANGLED_BAY).trajectory
    assert np.interp(0.5, trajectory.t, trajectory.v) > 0.1


def test_both_grids_charge_about_what_the_metrics_measure():
    result = in_a_narrow_bay(WAY_OUT)
    chosen = next(candidate for candidate in result.candidates if candidate.outcome == "chosen")
    assert chosen.refined_cost == pytest.approx(cost_of(result), rel=0.005)
    assert chosen.screened_cost == pytest.approx(cost_of(result), rel=0.04)
