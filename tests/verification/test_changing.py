from dataclasses import replace

import pytest

import trajopt
from tests.support.movers import road
from trajopt.verification.changing import verify_changing

EMPTY = road(effort="quick")
BLOCKED = road({"kind": "circle", "x": 10, "y": 0, "radius": 0.1})


@pytest.fixture(scope="module")
def motion():
    """The rear axle is at x = 2 t - 2, so the body is within 0.1 m of the post from 4 to 6.6 s."""
    return trajopt.solve(EMPTY).trajectory


@pytest.mark.parametrize(
    ("appears", "vanishes", "passes"),
    [(0, 3.9, True), (0, 4.1, False), (6.5, 99, False), (6.7, 99, True), (5.001, 5.002, False)],
)
def test_a_solid_counts_only_while_it_is_there(motion, appears, vanishes, passes):
    scenes = [(0, EMPTY.scenario), (appears, BLOCKED.scenario), (vanishes, EMPTY.scenario)]
    verdict = verify_changing(scenes, motion)
    assert verdict.passed == verdict["clearance"].passed == passes


def test_a_jump_at_a_change_of_the_scene_is_found(motion):
    jumping = replace(motion, y=motion.y + 0.01 * (motion.t >= 5) * (motion.t < 8))
    scenes = [(time, EMPTY.scenario) for time in (0, 5, 8)]
    assert not verify_changing(scenes, jumping)["position step"].passed
