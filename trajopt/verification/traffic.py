"""Speed zones and lanes. Both rules are about the rear axle, and hold at every instant."""

from functools import partial

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose
from trajopt.core.verdict import Check
from trajopt.scene.goals import SingleGoal
from trajopt.scene.scenario import Lane, Scenario, Zone
from trajopt.verification.replay import Pieces, Points, bounds, local, peak
from trajopt.verification.tolerances import ANGLE, LIMIT_SLACK, Tolerances, at_most

STANDING = 1e-6  # m/s; slower than this is rounding, and has no direction


def zone_checks(scenario: Scenario, pieces: Pieces) -> list[Check]:
    """One check, of the zone whose limit is passed the most, or is nearest to it."""
    checks = [_zone_check(scenario, zone, pieces) for zone in scenario.zones]
    return sorted(checks, key=lambda check: (check.passed, check.limit - check.worst))[:1]


def lane_checks(scenario: Scenario, goal: SingleGoal, pieces: Pieces) -> list[Check]:
    """How far the car strays from all lanes, and from those that allow its direction of travel."""
    if not scenario.lanes:
        return []
    destination = complex(local(goal.destination, scenario.start))
    limit = Tolerances.of(scenario.car).position
    checks = []
    for name, directed in (("on lanes", False), ("lane direction", True)):
        estimate = partial(_off_lanes, scenario, destination, directed)
        worst, time = peak(pieces, scenario.car.wheelbase, estimate, accuracy=limit / 10)
        checks.append(at_most(name, worst, time, limit, "m"))
    return checks


def _zone_check(scenario: Scenario, zone: Zone, whole: Pieces) -> Check:
    wheelbase = scenario.car.wheelbase
    area = shapely.MultiPoint(_pairs(local(zone.points, scenario.start))).convex_hull

    def estimate(pieces: Pieces) -> tuple[Array, Array, Array]:
        ends = _pairs(np.column_stack([pieces.position0, pieces.position1]))
        speed = abs(np.column_stack([pieces.v0, pieces.v1]))
        start, end = (speed * (shapely.distance(area, shapely.points(ends)) <= zone.radius)).T
        nearest = shapely.distance(area, shapely.linestrings(ends)) - bounds(pieces, wheelbase).sag
        return start, end, speed.max(axis=1) * (nearest <= zone.radius)

    worst, time = peak(whole, wheelbase, estimate, accuracy=zone.max_speed * LIMIT_SLACK / 10)
    return at_most("zone speed", worst, time, zone.max_speed, "m/s", LIMIT_SLACK)


def _off_lanes(
    scenario: Scenario, destination: complex, directed: bool, pieces: Pieces
) -> tuple[Array, Array, Array]:
    """The distance to the nearest place where the car may be.

    The distance to one convex place is greatest at an end of a chord, which gives the bound.
    """
    most = bounds(pieces, scenario.car.wheelbase)
    ends = np.array([pieces.position0, pieces.position1])
    speed = (pieces.v0 + pieces.v1) / 2
    course = np.sign(speed) * np.exp(1j * np.array([pieces.heading0, pieces.heading1]))
    nearest = np.maximum(abs(ends - destination) - scenario.manoeuvring_distance, 0)
    bound = nearest.max(axis=0)
    for lane in scenario.lanes:
        distance = _distance_to_lane(lane, ends, scenario.start)
        furthest = distance.max(axis=0)
        if directed and lane.one_way:
            along = np.where(abs(speed) > STANDING, (course * np.exp(-1j * lane.heading)).real, 1)
            distance[along < -ANGLE] = np.inf
            # The cosine lies within (its second derivative) h² / 8 of its chord: the swing.
            furthest[along.min(axis=0) - most.swing < -ANGLE] = np.inf
        nearest, bound = np.minimum(nearest, distance), np.minimum(bound, furthest)
    return nearest[0], nearest[1], bound + most.sag


def _distance_to_lane(lane: Lane, points: Points, origin: Pose) -> Array:
    seen = (points - local(lane.start, origin)) * np.exp(-1j * lane.heading)
    beyond = np.maximum(abs(seen.real - lane.length / 2) - lane.length / 2, 0)
    return np.asarray(np.hypot(beyond, np.maximum(abs(seen.imag) - lane.width / 2, 0)))


def _pairs(points: Points) -> Array:
    return np.stack([points.real, points.imag], axis=-1)
