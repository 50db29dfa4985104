import math

import numpy as np
import pytest

from tests.support.trailers import RADIUS, STEERING, circle, towing, trailer
from trajopt.vehicles.off_tracking import circling, tightest_circling


@pytest.mark.parametrize("offset", [0.0, 1.2, -0.6])
def test_a_long_turn_settles_to_the_closed_forms(offset):
    problem = towing([trailer(hitch_offset=offset), trailer(wheelbase=3.0)])
    car, driven = problem.scenario.car, circle(problem, 50)
    first = math.sqrt(RADIUS**2 + offset**2 - 4**2)
    last = math.sqrt(first**2 - 3**2)
    hitches = (
        math.atan(offset / RADIUS) + math.asin(4 / math.hypot(RADIUS, offset)),
        math.asin(3 / first),
    )
    end = driven.configurations(2)[-1]
    assert end[3:] == pytest.approx(hitches, abs=1e-7)
    assert math.dist(car.body_poses(end)[-1][:2], (0, RADIUS)) == pytest.approx(last, abs=1e-6)
    turn = circling(car, STEERING)
    assert turn.hitches == pytest.approx(hitches)
    assert turn.off_tracking == pytest.approx(math.hypot(RADIUS, 2.5) - last)
    assert turn.swept_width == pytest.approx(math.hypot(RADIUS + 0.9, 3.5) - (last - 1))


def test_the_tightest_steady_turn_is_at_the_hitch_limit_or_at_full_lock():
    turn = tightest_circling(towing([trailer(max_hitch_deg=30)]).scenario.car)
    assert turn.steering == pytest.approx(math.atan(2.5 / 8))  # sin 30° = 4 m / 8 m
    assert tightest_circling(towing([trailer(wheelbase=2)]).scenario.car).steering == math.radians(
        35
    )


def test_no_axle_slides_sideways():
    trailers = [trailer(hitch_offset=offset) for offset in (1.0, -0.5, 0.3)]
    problem = towing(trailers, [0.4, -0.3, 0.2], **{"vehicle.rear_steering_ratio": 0.3})
    driven = circle(problem, 5)
    for x, y, theta in (p.T for p in problem.scenario.car.body_poses(driven.configurations(3))[1:]):
        steps = np.diff(x + 1j * y) * np.exp(-0.5j * (theta[1:] + theta[:-1]))
        assert abs(steps.imag).max() < 1e-4 * abs(steps.real).max()
