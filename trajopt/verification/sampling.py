"""Whether the rows are well formed, close enough together, and agree with the vehicle model."""

import numpy as np

from trajopt.core.trajectory import MAX_ROW_GAP
from trajopt.core.verdict import Check
from trajopt.verification.evidence import Evidence
from trajopt.verification.plane import Array, angle_between
from trajopt.verification.replay import MAX_PIECES
from trajopt.verification.tolerances import ANGLE, ANGLE_DRIFT, LIMIT_SLACK, at_most

COLUMN_SHARE = 0.01  # of a control's limit, by which its column may differ from the differences


def faulty_row_checks(evidence: Evidence) -> list[Check]:
    """Count the rows that are missing or not sound. The check appears only if it fails."""
    t, sound = evidence.listed.t, evidence.sound
    if len(t) < 2 or not evidence.is_table:
        return [Check("faulty rows", False, max(2.0 - len(t), 1.0), 0.0, "", 0.0)]
    check = at_most("faulty rows", (~sound).sum(), np.nan_to_num(t[np.argmin(sound)]), 0, "")
    return [] if check.passed else [check]


def spacing_checks(evidence: Evidence) -> list[Check]:
    """Check the time between rows. The work to integrate them is a check only if it fails."""
    t, counts = evidence.rows.t, evidence.steps
    spacing = at_most("row gap", np.diff(t), t, MAX_ROW_GAP, "s", LIMIT_SLACK)
    steps = at_most("integration steps", counts.sum(), t[np.argmax(counts)], MAX_PIECES, "")
    return [spacing] if steps.passed else [spacing, steps]


def column_checks(evidence: Evidence) -> list[Check]:
    """Compare each listed control with the differences of the column that it is the rate of."""
    car, rows = evidence.car, evidence.rows
    a, omega, jerk = (np.diff(column) / np.diff(rows.t) for column in (rows.v, rows.delta, rows.a))

    def check(name: str, column: Array, rate: Array, limit: float, unit: str) -> Check:
        # A control may be listed as held after its row, held before it, or linear between rows.
        readings = (column[:-1], column[1:], (column[:-1] + column[1:]) / 2)
        errors = min((abs(reading - rate) for reading in readings), key=np.max)
        return at_most(name, errors, rows.t, COLUMN_SHARE * limit, unit)

    strongest = max(car.max_acceleration, car.max_deceleration)
    checks = [
        check("a column", rows.a, a, strongest, "m/s^2"),
        check("omega column", rows.omega, omega, car.max_steering_rate, "rad/s"),
    ]
    if rows.jerk is not None:
        limit = car.max_jerk or max(float(abs(jerk).max()), strongest)  # strongest, per second
        checks.append(check("jerk column", rows.jerk, jerk, limit, "m/s^3"))
    return checks


def model_checks(evidence: Evidence) -> list[Check]:
    """Compare the listed poses with the model: from each row to the next, and in open loop."""
    (pieces, first, run), tolerances = evidence.motion, evidence.tolerances
    t, theta = evidence.rows.t, evidence.rows.theta
    listed, arriving = pieces.position0[first], first[1:] - 1
    off = abs(pieces.position1[arriving] - listed[1:])
    turned = abs(angle_between(theta[1:], pieces.heading1[arriving]))
    twist = abs(angle_between(theta, run.heading0[first]))
    return [
        at_most("position step", off, t[1:], tolerances.position, "m"),
        at_most("heading step", turned, t[1:], ANGLE, "rad"),
        at_most("position drift", abs(run.position0[first] - listed), t, tolerances.drift, "m"),
        at_most("heading drift", twist, t, ANGLE_DRIFT, "rad"),
    ]
