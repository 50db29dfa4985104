"""Zones and lanes. Their rules hold at every instant."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.verdict import Check
from trajopt.scene.scenario import Lane
from trajopt.scene.zones import Zone
from trajopt.verification.bodies import Sweep, moving_bodies
from trajopt.verification.ends import nearest_goal
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import Pieces, bounds, rear_angle
from trajopt.verification.plane import Array, Points, Pose, local, pairs
from trajopt.verification.replay import Estimate, peak
from trajopt.verification.tolerances import ANGLE, LIMIT_SLACK, at_most

ROUNDING = 1e-6  # m/s or rad, by which a zone's limit of 0 may be passed
STANDING = 1e-6  # m/s; slower than this is rounding, and has no direction


class _ZoneRule(NamedTuple):
    """The field of a zone with the `limit`, and the limited value (2, n) at the ends of pieces."""

    limit: str
    unit: str
    value: Callable[[Pieces], Array]


ZONE_RULES = {
    "zone speed": _ZoneRule("max_speed", "m/s", lambda p: np.abs([p.v0, p.v1])),
    "zone reverse speed": _ZoneRule(
        "max_reverse_speed", "m/s", lambda p: np.maximum([-p.v0, -p.v1], 0)
    ),
    "zone steering": _ZoneRule("max_steering", "rad", lambda p: np.abs([p.delta0, p.delta1])),
}


def zone_checks(evidence: Evidence) -> list[Check]:
    """Check each rule in every zone that has it, and give the check with the least to spare."""
    found = []
    for name, rule in ZONE_RULES.items():
        zones = (zone for zone in evidence.scenario.zones if getattr(zone, rule.limit) < np.inf)
        checks = [_zone_check(evidence, zone, name) for zone in zones]
        found += sorted(checks, key=lambda check: (check.passed, check.limit - check.worst))[:1]
    return found


def lane_checks(evidence: Evidence) -> list[Check]:
    """Check how far the rear axle strays from all lanes, and from those that allow its way."""
    if not evidence.scenario.lanes:
        return []
    scenario, slot = evidence.scenario, evidence.scenario.start_slot
    places = [nearest_goal(evidence).destination, *([(slot.x, slot.y)] if slot else [])]
    centres = local(places, scenario.start)
    limit, checks = evidence.tolerances.position, []
    for name, directed in (("on lanes", False), ("lane direction", True)):
        estimate = partial(_off_lanes, evidence, centres, directed)
        worst, time = peak(evidence.car, evidence.motion.pieces, estimate, accuracy=limit / 10)
        checks.append(at_most(name, worst, time, limit, "m"))
    return checks


def _zone_check(evidence: Evidence, zone: Zone, name: str) -> Check:
    car, rule = evidence.car, ZONE_RULES[name]
    area = shapely.MultiPoint(pairs(local(zone.points, evidence.scenario.start))).convex_hull

    def value_inside(pieces: Pieces) -> Estimate:
        value = rule.value(pieces)
        inside = np.zeros((3, len(pieces.time)), dtype=bool)
        for parts, sweep in moving_bodies(car, pieces)[: 1 if zone.on_axle else None]:
            for corners in (
                [np.zeros(2, complex)] if zone.on_axle else [p.sides["corner"] for p in parts]
            ):
                inside |= _within(area, zone.radius, corners, sweep)
        return Estimate(*inside * (*value, value.max(axis=0)))

    limit = getattr(zone, rule.limit)
    play = max(limit * LIMIT_SLACK, ROUNDING)
    worst, time = peak(car, evidence.motion.pieces, value_inside, play / 10)
    return replace(at_most(name, worst, time, limit, rule.unit), passed=bool(worst <= limit + play))


def _within(area: shapely.Geometry, radius: float, corners: Points, sweep: Sweep) -> np.ndarray:
    """Tell if a convex part is in a zone at each piece's start, at its end, and maybe between."""
    pieces, reach = sweep.pieces, abs(corners).max()
    start = pieces.position0[:, None] + np.exp(1j * pieces.heading0)[:, None] * corners
    end = pieces.position1[:, None] + np.exp(1j * pieces.heading1)[:, None] * corners
    stray, inside = sweep.bounds.sag + reach * sweep.bounds.swing, np.zeros((3, len(start)), bool)
    away = shapely.distance(area, shapely.points(pairs(pieces.position0)))
    near = away <= radius + reach + sweep.bounds.length
    for row, points in enumerate((start[near], end[near], np.hstack([start, end])[near])):
        hulls = shapely.convex_hull(shapely.linestrings(pairs(points)))
        inside[row, near] = shapely.distance(area, hulls) <= radius + stray[near] * (row == 2)
    return inside


def _off_lanes(evidence: Evidence, centres: Points, directed: bool, pieces: Pieces) -> Estimate:
    """Estimate the distance to the nearest place where the car may be.

    The distance to one convex place is greatest at an end of a chord, which gives the bound.
    """
    scenario, most = evidence.scenario, bounds(evidence.model, pieces)
    ends = np.array([pieces.position0, pieces.position1])
    speed = (pieces.v0 + pieces.v1) / 2
    slip = rear_angle(evidence.model, np.array([pieces.delta0, pieces.delta1]))
    course = np.array([pieces.heading0, pieces.heading1]) + slip
    beyond = np.maximum(abs(ends - centres[:, None, None]) - scenario.manoeuvring_distance, 0)
    nearest, bound = beyond.min(axis=0), beyond.max(axis=1).min(axis=0)
    for lane in scenario.lanes:
        distance = _distance_to_lane(lane, ends, scenario.start)
        furthest = distance.max(axis=0)
        if directed and lane.one_way:
            arrow = np.angle(complex(*lane.end) - complex(*lane.start))
            along = np.where(abs(speed) > STANDING, np.sign(speed) * np.cos(course - arrow), 1)
            distance[along < -ANGLE] = np.inf
            furthest[along.min(axis=0) - most.veer < -ANGLE] = np.inf
        nearest, bound = np.minimum(nearest, distance), np.minimum(bound, furthest)
    return Estimate(nearest[0], nearest[1], bound + most.sag)


def _distance_to_lane(lane: Lane, points: Points, origin: Pose) -> Array:
    start, end = local([lane.start, lane.end], origin)
    length = abs(end - start)
    seen = (points - (start + end) / 2) * length / (end - start)  # in the lane's axes
    beyond = np.maximum(abs(seen.real) - length / 2, 0)
    return np.asarray(np.hypot(beyond, np.maximum(abs(seen.imag) - lane.width / 2, 0)))
