"""The checks of the hitch angles: their limits, and their agreement with the model."""

import numpy as np

from trajopt.core.verdict import Check
from trajopt.verification.evidence import Evidence
from trajopt.verification.tolerances import ANGLE, ANGLE_DRIFT, LIMIT_SLACK, at_most
from trajopt.verification.trailers import trailer_motions


def limit_checks(evidence: Evidence) -> list[Check]:
    """Check each hitch angle at every instant, and give only the check with the least to spare.

    A cubic stays between its control points, which are very close to it in so short a piece.
    """
    car, pieces, checks = evidence.car, evidence.motion.pieces, []
    if not car.trailers:
        return []
    for trailer, (_, _, hitch) in zip(car.trailers, trailer_motions(car, pieces), strict=True):
        widest, limit = abs(hitch).max(axis=1), trailer.max_hitch
        checks.append(at_most("hitch angle", widest, pieces.time, limit, "rad", LIMIT_SLACK))
    return sorted(checks, key=lambda check: (check.passed, check.limit - check.worst))[:1]


def model_checks(evidence: Evidence) -> list[Check]:
    """Compare the listed angles with the model from each row to the next, and add up the errors."""
    (pieces, first, _), t = evidence.motion, evidence.rows.t
    if pieces.hitches is None:
        return []
    errors = abs(pieces.hitches[first[1:] - 1, 1] - pieces.hitches[first[1:], 0])
    return [
        at_most("hitch step", errors.max(axis=1), t[1:], ANGLE, "rad"),
        at_most("hitch drift", np.cumsum(errors, axis=0).max(axis=1), t[1:], ANGLE_DRIFT, "rad"),
    ]
