"""Whether every tyre keeps off the kerbs, at every instant.

A tyre is a rectangle that faces the way in which its centre rolls. Over a stretch of a piece, it
stays within the convex hull of four rectangles: at both of the body's end poses, with both extreme
angles of the wheel. That hull is grown by how far an arc and the body stray from their chords.
A stretch whose hull does not settle the matter is halved.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from trajopt.core.verdict import Check
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.verification.approach import Approach
from trajopt.verification.bodies import Sweep, moving_bodies, outline, polygon
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import Model, Pieces
from trajopt.verification.plane import Array, Indices, Points, Pose, local, pairs
from trajopt.verification.spans import pose_in
from trajopt.verification.tolerances import Tolerances

DIAMETER, WIDTH = 0.36, 0.12  # of the body's width, for a tyre whose size is not given
ACCURACY = 20  # times the tolerance on clearance: that of a distance well above the clearance
MOST_STRETCHES = 200_000  # beyond the pieces themselves


class Tyre(NamedTuple):
    """It has its centre at `hub` in the axes of its `unit`, and its `corners` (4,) about that."""

    unit: int
    hub: complex
    corners: Points


def tyres(car: Car) -> list[Tyre]:
    """List the tyres. Without a track, their outer faces are level with the body's sides."""
    cut = polygon(outline(car)) & shapely.LineString([(0, -car.width), (0, car.width)])
    axles: list[tuple[int, float, Any, float]]
    axles = [(0, x, car, cut.length or car.width) for x in (0.0, car.wheelbase)]
    axles += [(n, 0.0, one, one.width) for n, one in enumerate(car.trailers, 1)]
    found = []
    for unit, x, sizes, body in axles:
        length, width = sizes.tyre_diameter or DIAMETER * body, sizes.tyre_width or WIDTH * body
        corners = (np.array([-1, 1, 1, -1]) * length + np.array([-1j, -1j, 1j, 1j]) * width) / 2
        half = (sizes.track or body - width) / 2
        found += [Tyre(unit, complex(x, y), corners) for y in (-half, half)]
    return found


def kerb_checks(evidence: Evidence) -> list[Check]:
    """Check the tyres against the kerbs of each clearance, and give the nearest to its limit."""
    scenario, groups = evidence.scenario, dict[float, list[Solid]]()
    for kerb in scenario.kerbs:
        own = scenario.clearance if kerb.clearance is None else kerb.clearance
        groups.setdefault(float(own), []).append(kerb)
    checks = []
    for limit, kerbs in groups.items():
        least = tyre_approach(scenario, evidence.motion.pieces, kerbs, limit)
        kept = least.distance > 0 and least.distance >= limit - evidence.tolerances.clearance
        values = least.proved and kept, least.distance, limit, "m", least.time
        checks.append(Check("tyre clearance", *values, at_least=True))
    return sorted(checks, key=lambda check: (check.passed, check.worst - check.limit))[:1]


def tyre_approach(
    scenario: Scenario, pieces: Pieces, kerbs: Sequence[Solid], clearance: float
) -> Approach:
    """Find where a tyre is nearest to one of the `kerbs`, exactly enough to prove the clearance."""
    shapes, tolerances = _Kerbs(scenario, kerbs), Tolerances.of(scenario.car)
    sweeps = [sweep for _, sweep in moving_bodies(scenario.car, pieces)]
    least, nearest, work = np.inf, None, 0
    for tyre in tyres(scenario.car):
        sweep = sweeps[tyre.unit]
        piece, first, size = (
            np.arange(len(sweep.pieces.time)),
            np.zeros(len(sweep.pieces.time)),
            1.0,
        )
        while len(piece) and work <= MOST_STRETCHES:
            rectangles, hulls, stray, poses = _covers(tyre, sweep, piece, first, size)
            at_ends = shapes.distances(polygon(rectangles.reshape(-1, 4)), tolerances.contact)
            if at_ends.min() < least:
                k, end = divmod(int(at_ends.argmin()), 2)
                time = sweep.pieces.time[piece[k]]
                time += (first[k] + end * size) * sweep.pieces.duration[piece[k]]
                least, nearest = at_ends.min(), (rectangles[k, end], poses[k, end], float(time))
            enough = least - ACCURACY * tolerances.clearance - 1e-3 * max(least - clearance, 0)
            if least >= (floor := clearance - tolerances.clearance):
                enough = max(enough, floor, tolerances.contact / 2)
            is_open = (shapes.distances(hulls, 0.0) - stray < enough) & (least > 0)
            size, piece = size / 2, np.repeat(piece[is_open], 2)
            first = (first[is_open, None] + (0, size)).ravel()
            work += len(piece)
    assert nearest is not None
    return shapes.approach(*nearest, float(least), proved=work <= MOST_STRETCHES)


def _covers(
    tyre: Tyre, sweep: Sweep, piece: Indices, first: Array, size: float
) -> tuple[Points, np.ndarray, Array, Array]:
    """Describe the stretches of these pieces that begin at the shares `first`, and have one size.

    Returns:
        The tyre's corners (n, 2, 4) at both ends; the hulls; how far the tyre may stray from each;
        and the unit's poses (n, 2, 3).
    """
    own, shares = sweep.pieces, first[:, None] + (0, size)
    if size == 1:
        position = np.column_stack([own.position0, own.position1])
        heading = np.column_stack([own.heading0, own.heading1])
    else:
        ends = zip(np.repeat(piece, 2).tolist(), shares.ravel().tolist(), strict=True)
        both = np.array([pose_in(sweep, None, j, share) for j, share in ends]).reshape(-1, 2, 2)
        position, heading = both[..., 0], both[..., 1].real
    steering = own.delta0[piece, None] + shares * (own.delta1 - own.delta0)[piece, None]
    angles = _angles(sweep.model, tyre.hub, steering if tyre.unit == 0 else 0 * steering)
    extremes = np.column_stack([angles.min(axis=(1, 2)), angles.max(axis=(1, 2))])
    facing, radius = np.exp(1j * heading), abs(tyre.corners[0])

    def turned(angle: Array) -> Points:
        return np.asarray(tyre.hub + np.exp(1j * angle)[..., None] * tyre.corners)

    at_ends = position[..., None] + facing[..., None] * turned(angles[:, [0, 1], [0, 1]])
    points = position[..., None] + facing[..., None] * turned(extremes).reshape(-1, 1, 8)
    hulls = shapely.convex_hull(shapely.linestrings(pairs(points.reshape(-1, 16))))
    stray = size**2 * (sweep.bounds.sag + (abs(tyre.hub) + radius) * sweep.bounds.swing)[piece]
    stray += radius * (1 - np.cos(np.ptp(extremes, axis=1) / 2))
    return at_ends, np.asarray(hulls), stray, np.dstack([pairs(position), heading])


def _angles(model: Model, hub: complex, steering: Array) -> Array:
    """Give angles (n, 2, 2) that bound a wheel's between two steering angles (n, 2).

    Its velocity ahead and that aside are each monotonic in the steering, so the velocity stays in
    a box. These are the angles of its corners; those on the diagonal are the wheel's at the ends.
    """
    rear = -np.tan(model.ratio * steering)
    curvature = (np.tan(steering) - rear) / model.wheelbase
    ahead, aside = 1 - curvature * hub.imag, rear + curvature * hub.real
    return np.asarray(np.arctan2(aside[:, :, None], ahead[:, None, :]))


class _Kerbs:
    """Kerbs as exact shapes about the start, in one tree for each radius."""

    def __init__(self, scenario: Scenario, kerbs: Sequence[Solid]) -> None:
        self.start, self.kerbs = scenario.start, kerbs
        self.shapes = np.array([self._shape(kerb) for kerb in kerbs])
        self.radii = np.array([kerb.radius for kerb in kerbs], dtype=float)
        self.trees = {r: shapely.STRtree(self.shapes[self.radii == r]) for r in set(self.radii)}

    def _shape(self, kerb: Solid) -> shapely.Geometry:
        points, *holes = (pairs(local(ring, self.start)) for ring in (kerb.points, *kerb.holes))
        if len(points) == 1:
            return shapely.Point(points[0])
        return shapely.Polygon(points, holes) if kerb.closed else shapely.LineString(points)

    def distances(self, areas: np.ndarray, contact: float) -> Array:
        """Give each area's distance from the nearest kerb; 0 if that is `contact` or less."""
        least = np.full(len(areas), np.inf)
        for radius, tree in self.trees.items():
            found = tree.query_nearest(areas, return_distance=True, all_matches=False)[1]
            least = np.minimum(least, found - radius)
        return np.where(least > contact, least, 0.0)

    def approach(
        self, corners: Points, pose: Array, time: float, distance: float, proved: bool
    ) -> Approach:
        """Describe a tyre with these corners, whose unit is at this pose."""
        tyre, (x, y) = polygon(corners), self.start[:2]
        index = int((shapely.distance(tyre, self.shapes) - self.radii).argmin())
        line = shapely.shortest_line(tyre, self.shapes[index])
        own, other = shapely.get_coordinates(line) + np.array([x, y])
        other = own + (other - own) * distance / (distance + self.radii[index] or 1)
        at = Pose(float(pose[0] + x), float(pose[1] + y), float(pose[2]))
        ends = ((float(point[0]), float(point[1])) for point in (own, other))
        return Approach(distance, time, at, next(ends), next(ends), self.kerbs[index].name, proved)
