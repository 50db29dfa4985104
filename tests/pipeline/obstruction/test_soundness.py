"""No scene that has a path gets an obstruction."""

import pytest

import trajopt
from benchmarks.scenes import VARIANTS, scene
from tests.pipeline.obstruction.witnesses import witnessed
from trajopt.motion.time_parameterization import time_path
from trajopt.pipeline.obstruction import find_obstruction


@pytest.mark.parametrize("seed", range(30))
def test_a_scene_built_round_a_verified_motion(seed):
    problem, path = witnessed(seed, VARIANTS if seed >= 20 else ())
    assert trajopt.verify(problem, time_path(problem.scenario, path, continuous=False)).passed
    assert find_obstruction(problem.scenario) is None


@pytest.mark.parametrize("number", range(0, 40, 3))
def test_a_generated_site(number):
    assert find_obstruction(trajopt.Problem.from_data(scene(number).data).scenario) is None
