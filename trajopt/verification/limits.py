"""The vehicle's limits. Controls come from differencing speed and steering angle."""

from functools import partial

import numpy as np

from trajopt.core.verdict import Check
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import Pieces, per_metre
from trajopt.verification.plane import Array, Indices
from trajopt.verification.replay import Estimate, peak
from trajopt.verification.tolerances import ANGLE, LIMIT_SLACK, at_most


def limit_checks(evidence: Evidence) -> list[Check]:
    """Check the limits that peak at a row, since v and δ are linear between rows."""
    car, t, v, delta = evidence.car, evidence.rows.t, evidence.rows.v, evidence.rows.delta
    a, omega = np.diff(v) / np.diff(t), np.diff(delta) / np.diff(t)
    moving = np.where(abs(v) > evidence.tolerances.speed, v, 0.0)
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
        before = evidence.scenario.start_acceleration
        if before is None:
            before = 0.0 if moving[0] == 0 else a[0]
        limited.append(("jerk", abs(_jerk(t, a, before)), car.max_jerk, "m/s^3"))
    return [at_most(name, x, t, limit, unit, LIMIT_SLACK) for name, x, limit, unit in limited]


def gear_checks(evidence: Evidence) -> list[Check]:
    """Count the changes of gear, if they are limited. A car at rest is in no gear."""
    rows, limit = evidence.rows, evidence.scenario.max_gear_changes
    if limit is None:
        return []
    moving = abs(rows.v) > evidence.tolerances.speed
    times = np.append(rows.t[0], rows.t[moving][1:][np.diff(rows.v[moving] > 0)])
    return [at_most("gear changes", np.arange(len(times)), times, limit, "")]


def pause_checks(evidence: Evidence) -> list[Check]:
    """Check that the car rests at each change of gear for `gear_change_time`."""
    t, v, needed = evidence.rows.t, evidence.rows.v, evidence.car.gear_change_time
    rest = evidence.tolerances.speed
    moving = np.flatnonzero(abs(v) > rest)
    changes = np.flatnonzero(np.diff(v[moving] > 0))
    if not needed or not len(changes):
        return []

    def crossing(fast: Indices, slow: Indices) -> Array:
        """Give the time between two neighbouring rows at which the speed is that of rest."""
        share = (v[fast] - np.sign(v[fast]) * rest) / (v[fast] - v[slow])
        return np.asarray(t[fast] + share * (t[slow] - t[fast]))

    before, after = moving[changes], moving[changes + 1]
    stopped = crossing(before, before + 1)
    pauses = crossing(after, after - 1) - stopped
    least, time = float(pauses.min()), float(stopped[pauses.argmin()])
    kept = least >= needed * (1 - LIMIT_SLACK)
    return [Check("gear change time", kept, least, needed, "s", time, at_least=True)]


def cornering_checks(evidence: Evidence) -> list[Check]:
    """Check the yaw rate |v κ| and the lateral acceleration v² |κ|, which may peak between rows."""
    car, model, checks = evidence.car, evidence.model, []

    def estimate(power: int, pieces: Pieces) -> Estimate:
        speed = np.abs([pieces.v0, pieces.v1]) ** power
        _, curvature = np.abs(per_metre(model, np.array([pieces.delta0, pieces.delta1])))
        start, end = speed * curvature
        return Estimate(start, end, speed.max(axis=0) * curvature.max(axis=0))

    for name, power, limit, unit in [
        ("yaw rate", 1, car.max_yaw_rate, "rad/s"),
        ("lateral acceleration", 2, car.max_lateral_acceleration, "m/s^2"),
    ]:
        if limit is not None:
            accuracy = limit * LIMIT_SLACK / 10
            worst, time = peak(
                evidence.car, evidence.motion.pieces, partial(estimate, power), accuracy
            )
            checks.append(at_most(name, worst, time, limit, unit, LIMIT_SLACK))
    return checks


def standstill_checks(evidence: Evidence) -> list[Check]:
    """If the car must roll to steer, add up the steering beyond what each row's distance allows."""
    car, rows, (pieces, first, _) = evidence.car, evidence.rows, evidence.motion
    if car.steer_at_standstill:
        return []
    rolled = np.add.reduceat(pieces.duration * abs(pieces.v0 + pieces.v1) / 2, first)[:-1]
    allowed = (1 + LIMIT_SLACK) * car.max_steering_rate * rolled / car.creep_speed
    excess = np.maximum(abs(np.diff(rows.delta)) - allowed, 0)
    time = rows.t[np.argmax(excess)]
    return [at_most("steering at standstill", excess.sum(), time, ANGLE, "rad")]


def _jerk(t: Array, mean_acceleration: Array, before: float) -> Array:
    """Give the jerk at each row, from the mean accelerations on either side of it.

    The acceleration is `before` until the start, and zero after the end.
    """
    gaps = np.pad(np.diff(t), 1)
    return np.diff(mean_acceleration, prepend=before, append=0.0) / ((gaps[:-1] + gaps[1:]) / 2)
