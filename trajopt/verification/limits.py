"""The vehicle's limits. Controls come from differencing speed and steering angle."""

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check
from trajopt.motion.metrics import gear_change_rows, rest_speed
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.verification.replay import Pieces, Replay, peak
from trajopt.verification.tolerances import ANGLE, LIMIT_SLACK, at_most

COLUMN_SHARE = 0.01  # of a control's limit, by which its column may differ from the differences


def limit_checks(scenario: Scenario, trajectory: Trajectory) -> list[Check]:
    """Those that need no integration. With v and δ linear between rows, their peaks are at rows."""
    car, t, v, delta = scenario.car, trajectory.t, trajectory.v, trajectory.delta
    a, omega = np.diff(v) / np.diff(t), np.diff(delta) / np.diff(t)
    moving = np.where(abs(v) > rest_speed(car), v, 0.0)
    # Through a change of gear the car both slows and speeds up, so both limits apply.
    speeding_up, slowing = abs(a) * (a * moving[1:] > 0), abs(a) * (a * moving[:-1] < 0)
    limited = [
        ("forward speed", np.maximum(v, 0), car.max_speed, "m/s"),
        ("reverse speed", np.maximum(-v, 0), car.max_reverse_speed, "m/s"),
        ("acceleration", speeding_up, car.max_acceleration, "m/s^2"),
        ("deceleration", slowing, car.max_deceleration, "m/s^2"),
        ("steering angle", abs(delta), car.max_steering, "rad"),
        ("steering rate", abs(omega), car.max_steering_rate, "rad/s"),
    ]
    if car.max_jerk is not None:
        limited.append(("jerk", abs(_jerk(t, a, moving[0] == 0)), car.max_jerk, "m/s^3"))
    checks = [at_most(name, x, t, limit, unit, LIMIT_SLACK) for name, x, limit, unit in limited]
    if scenario.max_gear_changes is not None:
        times = np.append(t[0], t[gear_change_rows(car, v)])
        counts = np.arange(len(times))
        checks.append(at_most("gear changes", counts, times, scenario.max_gear_changes, ""))
    return checks


def column_checks(car: Car, trajectory: Trajectory) -> list[Check]:
    """Each listed control against the differences of what it is the rate of."""
    t = trajectory.t
    a, omega, jerk = (
        np.diff(column) / np.diff(t) for column in (trajectory.v, trajectory.delta, trajectory.a)
    )
    strongest = max(car.max_acceleration, car.max_deceleration)
    checks = [
        _column_check("a column", trajectory.a, a, t, strongest, "m/s^2"),
        _column_check("omega column", trajectory.omega, omega, t, car.max_steering_rate, "rad/s"),
    ]
    if trajectory.jerk is not None:
        limit = car.max_jerk or max(float(abs(jerk).max()), strongest)  # strongest, per second
        checks.append(_column_check("jerk column", trajectory.jerk, jerk, t, limit, "m/s^3"))
    return checks


def turning_checks(car: Car, trajectory: Trajectory, motion: Replay) -> list[Check]:
    """The comfort limits that tie speed to steering, and so may peak between rows."""
    checks = [
        _cornering_check(name, power, limit, unit, car, motion.pieces)
        for name, power, limit, unit in [
            ("yaw rate", 1, car.max_yaw_rate, "rad/s"),
            ("lateral acceleration", 2, car.max_lateral_acceleration, "m/s^2"),
        ]
        if limit is not None
    ]
    if not car.steer_at_standstill:
        checks.append(_standstill_check(car, trajectory, motion))
    return checks


def _jerk(t: Array, mean_acceleration: Array, starts_at_rest: bool) -> Array:
    """At each row, from the mean accelerations on either side. At rest, an end's is zero."""
    before = 0.0 if starts_at_rest else mean_acceleration[0]
    gaps = np.pad(np.diff(t), 1)
    return np.diff(mean_acceleration, prepend=before, append=0.0) / ((gaps[:-1] + gaps[1:]) / 2)


def _column_check(
    name: str, column: Array, rate: Array, t: Array, limit: float, unit: str
) -> Check:
    """A control may be listed as held after its row, held before it, or linear between rows."""
    readings = (column[:-1], column[1:], (column[:-1] + column[1:]) / 2)
    errors = min((abs(reading - rate) for reading in readings), key=np.max)
    return at_most(name, errors, t, COLUMN_SHARE * limit, unit)


def _cornering_check(
    name: str, power: int, limit: float, unit: str, car: Car, whole: Pieces
) -> Check:
    """|v|^power · |tan δ| / L."""

    def estimate(pieces: Pieces) -> tuple[Array, Array, Array]:
        speed = np.abs([pieces.v0, pieces.v1]) ** power
        curvature = np.abs(np.tan([pieces.delta0, pieces.delta1])) / car.wheelbase
        start, end = speed * curvature
        return start, end, speed.max(axis=0) * curvature.max(axis=0)

    worst, time = peak(whole, car.wheelbase, estimate, accuracy=limit * LIMIT_SLACK / 10)
    return at_most(name, worst, time, limit, unit, LIMIT_SLACK)


def _standstill_check(car: Car, trajectory: Trajectory, motion: Replay) -> Check:
    """The total steering beyond what the distance rolled in each row allows."""
    pieces = motion.pieces
    rolled = np.add.reduceat(pieces.duration * abs(pieces.v0 + pieces.v1) / 2, motion.first)[:-1]
    allowed = (1 + LIMIT_SLACK) * car.max_steering_rate * rolled / car.creep_speed
    excess = np.maximum(abs(np.diff(trajectory.delta)) - allowed, 0)
    time = trajectory.t[np.argmax(excess)]
    return at_most("steering at standstill", excess.sum(), time, ANGLE, "rad")
