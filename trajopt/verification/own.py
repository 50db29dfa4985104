"""A user's own constraints. Nothing bounds their slope, so they are sampled and not proved."""

import numpy as np

from trajopt.core.formulas import Motion
from trajopt.core.verdict import OWN, Check
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import pose_within
from trajopt.verification.tolerances import LIMIT_SLACK

SAMPLES = 9  # in each piece, with both its ends
ROUNDING = 1e-9


def own_checks(evidence: Evidence) -> list[Check]:
    """Check that each formula stays at or above 0. A value that is not a number fails.

    It may fall short by 0.001, or by that share of its greatest size if this is less.
    """
    if not evidence.scenario.own_constraints:
        return []
    motions, checks = [_motion(evidence, share) for share in np.linspace(0, 1, SAMPLES)], []
    times = np.concatenate([motion.t for motion in motions]) + evidence.rows.t[0]
    for name, formula in evidence.scenario.own_constraints.items():
        with np.errstate(all="ignore"):
            values = np.concatenate([formula(m, np) + np.zeros(len(m.t)) for m in motions])
        worst, slack = int(values.argmin()), LIMIT_SLACK * min(1.0, float(abs(values).max()))
        kept = bool(values[worst] >= -slack - ROUNDING)
        least, time = float(values[worst]), float(times[worst])
        checks.append(Check(OWN + name, kept, least, 0.0, "", time, at_least=True))
    return checks


def _motion(evidence: Evidence, share: float) -> Motion:
    """Give the car after this share of each piece. Controls come from differencing the rows."""
    rows, start, (pieces, first, _) = evidence.rows, evidence.scenario.start, evidence.motion
    row = np.repeat(np.arange(len(first) - 1), np.diff(first))
    pieces = pieces.where(np.arange(len(pieces.time)) < len(row))
    position, heading = pose_within(evidence.model, pieces, slice(None), share)
    t = pieces.time + share * pieces.duration
    v, delta = (np.interp(t, rows.t, column) for column in (rows.v, rows.delta))
    a, omega = ((np.diff(column) / np.diff(rows.t))[row] for column in (rows.v, rows.delta))
    jerk = np.zeros(len(row)) if rows.jerk is None else rows.jerk[row]
    x, y = np.real(position) + start.x, np.imag(position) + start.y
    turns = round((start.theta - rows.theta[0]) / (2 * np.pi))
    theta = heading + 2 * np.pi * turns
    return Motion(x, y, theta, v, delta, a, omega, jerk, abs(v), abs(omega), t - rows.t[0])
