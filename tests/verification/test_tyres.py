import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests.support.motions import CAR, S_BEND, STRAIGHT, box, circle, driven, line, scene_of
from trajopt.vehicles.wheels import tyres_at
from trajopt.verification import verify_trajectory

SIZED = replace(CAR, track=1.5, tyre_width=0.2, tyre_diameter=0.6)


def tyre_check(run, *kerbs, car=SIZED, clearance=0.0):
    verdict = verify_trajectory(scene_of(run, car=car, clearance=clearance, kerbs=kerbs), run)
    return next(check for check in verdict.checks if check.name == "tyre clearance")


@pytest.mark.parametrize(("clearance", "passes"), [(0.03, True), (0.0301, False)])
def test_the_body_may_overhang_a_kerb_that_the_tyres_just_clear(clearance, passes):
    check = tyre_check(driven(STRAIGHT), line((-5, 0.88), (20, 0.88)), clearance=clearance)
    assert (check.passed, check.worst) == (passes, pytest.approx(0.03, abs=1e-6))


def test_a_low_post_may_pass_between_the_wheels_but_not_under_one():
    run = driven([(0, 0, 0), (2, 2, 0), (5, 2, 0), (7, 0, 0)], gap=0.1)
    assert tyre_check(run, circle(6, 0, 0.3)).worst == pytest.approx(0.35, abs=1e-3)
    assert not tyre_check(run, circle(6, 0.75, 0.001)).passed
    assert not tyre_check(run, box(-9, 20, -9, 9)).passed


def test_a_tyre_that_is_steered_at_rest_swings_its_corner_out():
    run = driven([(0, 0, 0), (1, 0, 0.45), (2, 0, 0)])
    inner = math.atan(2.7 / (2.7 / math.tan(0.45) - 0.75))
    reach = 0.75 + 0.3 * math.sin(inner) + 0.1 * math.cos(inner)
    assert tyre_check(run, line((-5, 1.2), (9, 1.2))).worst == pytest.approx(1.2 - reach, abs=3e-4)


@pytest.mark.parametrize("seed", range(8))
def test_the_proof_agrees_with_fine_samples(seed):
    random = np.random.default_rng(seed)
    car = replace(SIZED, rear_steering_ratio=0.3 * (seed % 2))
    fine = driven(S_BEND, car, gap=0.002)
    tyres = shapely.polygons(np.array(tyres_at(car, fine.poses, fine.delta)))
    x, y = random.uniform((1, -2), (8, 5))
    sampled = max(shapely.distance(tyres, shapely.Point(x, y)).min() - 0.1, 0)
    found = tyre_check(driven(S_BEND, car), circle(x, y, 0.1), car=car).worst
    assert found == pytest.approx(sampled, abs=3e-4 + 1e-3 * sampled)
