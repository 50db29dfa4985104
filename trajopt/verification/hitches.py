"""The checks of the hitch angles: their limits, the units' contact, and the model."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.verdict import Check
from trajopt.vehicles.car import Car
from trajopt.verification.bodies import bars, outlines, polygon
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import Pieces
from trajopt.verification.plane import Array, Points
from trajopt.verification.replay import Estimate, peak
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


def folding_checks(evidence: Evidence) -> list[Check]:
    """Check that parts of different units, if they are apart when straight, never touch."""
    car, accuracy = evidence.car, evidence.tolerances.unit_gap
    apart = list(_apart_when_straight(car, evidence.links, 2 * accuracy)) if car.trailers else []
    if not apart:
        return []

    motion = evidence.motion.pieces
    assert motion.hitches is not None
    at_first = min(_gaps(pair, evidence.links, motion.hitches[:1, 0])[0] for pair in apart)

    def closeness(pieces: Pieces) -> Estimate:
        assert pieces.hitches is not None
        cubics = [hitch for _, _, hitch in trailer_motions(car, pieces)]
        swung = abs(np.diff(cubics)).sum(axis=-1)  # a cubic varies less than its control points
        found = []
        for pair in apart:
            arm = abs(evidence.links[pair.joints]).sum() + abs(pair.second).max()
            moved, ends = arm * swung[pair.joints].sum(axis=0), pieces.hitches.swapaxes(0, 1)
            start, end = (_gaps(pair, evidence.links, at, at_first) for at in ends)
            between = np.maximum((start + end - moved) / 2, 0)
            # Only contact matters, so a piece that is proved clear of it is not halved.
            found.append((start, end, np.where(between > accuracy, np.inf, between)))
        return Estimate(*-np.min(found, axis=0))

    nearest, time = peak(car, evidence.motion.pieces, closeness, accuracy)
    gap = 0.0 - nearest
    return [Check("unit clearance", gap > accuracy, gap, 0.0, "m", time, at_least=True)]


class PartPair(NamedTuple):
    """The vertices of a part of one unit and of one further back, and the `joints` between."""

    first: Points
    second: Points
    joints: slice


def _apart_when_straight(car: Car, links: Array, least: float) -> Iterator[PartPair]:
    """Leave out a unit whose body lies over another's, as a semi-trailer's does."""
    units = [[body, *own] for body, own in zip(outlines(car), bars(car), strict=True)]
    straight = np.zeros((1, len(links)))
    for ahead, behind in combinations(range(len(units)), 2):
        for number, two in enumerate(product(units[ahead], units[behind])):
            pair = PartPair(*two, slice(ahead, behind))
            if _gaps(pair, links, straight)[0] <= least:  # it may only touch, as at a hitch
                inner = polygon(pair.second).buffer(-1.5 * least, join_style="mitre")
                pair = pair._replace(second=shapely.get_coordinates(inner) @ np.array([1, 1j]))
            if len(pair.second) and _gaps(pair, links, straight)[0] > least:
                yield pair
            elif number == 0:
                break


def _gaps(pair: PartPair, links: Array, hitches: Array, enough: float = np.inf) -> Array:
    """Give the parts' distance (m) at each row of `hitches` (n, k); or a bound past `enough`."""
    seen = np.tile(pair.second, (len(hitches), 1))
    for (offset, length), hitch in [*zip(links, hitches.T, strict=True)][pair.joints][::-1]:
        seen = (seen - length) * np.exp(-1j * hitch)[:, None] - offset
    gaps = np.max(
        [
            seen.real.min(axis=1) - pair.first.real.max(),
            pair.first.real.min() - seen.real.max(axis=1),
        ],
        axis=0,
    )
    near = gaps <= enough
    gaps[near] = shapely.distance(polygon(pair.first), polygon(seen[near]))
    return np.asarray(gaps)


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
