import numpy as np
import pytest

from tests.support.scenes import open_ground, shipped, solved

LIMITS = {
    "max_jerk": 0.5,
    "max_yaw_rate_deg": 8,
    "max_lateral_acceleration": 0.15,
    "steer_at_standstill": False,
}


def peaks(trajectory, wheelbase):
    """From the speed and steering columns alone."""
    t, v = trajectory.t, trajectory.v
    yaw_rate = v * np.tan(trajectory.delta) / wheelbase
    jerk = np.diff(np.diff(v) / np.diff(t)) / ((t[2:] - t[:-2]) / 2)
    return {
        "max_jerk": np.abs(jerk).max(),
        "max_yaw_rate_deg": np.degrees(np.abs(yaw_rate).max()),
        "max_lateral_acceleration": np.abs(v * yaw_rate).max(),
    }


@pytest.mark.parametrize("limit", ["max_jerk", "max_yaw_rate_deg", "max_lateral_acceleration"])
def test_a_limit_is_reached_and_kept(limit):
    result = solved(
        shipped("perpendicular", {"cost": "min-time", f"vehicle.{limit}": LIMITS[limit]})
    )
    peak = peaks(result.trajectory, result.problem.scenario.car.wheelbase)[limit]
    assert 0.98 * LIMITS[limit] < peak < 1.001 * LIMITS[limit]


@pytest.mark.parametrize("cost", ["min-time", "min-steering", "smooth"])
def test_the_wheels_rest_while_the_car_does(cost):
    fields = {"cost": cost, "layout.slot_length": 6.6, "vehicle.steer_at_standstill": False}
    trajectory = solved(shipped("parallel", fields)).trajectory
    resting = np.abs(trajectory.v) < 1e-6
    assert np.abs(trajectory.omega[:-1][resting[:-1] | resting[1:]]).max() < 1e-3


@pytest.mark.parametrize("name", ["parallel", "perpendicular", "obstacle-course"])
def test_all_limits_at_once(name):
    solved(shipped(name, {f"vehicle.{field}": value for field, value in LIMITS.items()}))


def test_least_time_under_a_jerk_limit():
    """Each ramp to top speed takes a / j longer, and the trip is longer by one such."""
    result = solved(open_ground((20, 0, 0), vehicle={"max_jerk": 1}, cost="min-time"))
    assert result.metrics["duration"] == pytest.approx(10.5 + 1, rel=0.005)
    assert result.trajectory.a[[0, -1]].tolist() == [0, 0]
