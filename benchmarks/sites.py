"""The kinds of place in which generated scenes are set.

A car that can reverse can follow any collision-free sliding and spinning motion as closely as
it likes: it is small-time locally controllable. So each site is built around such a motion,
its `route`, with room to spare, and is solvable whatever any planner makes of it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from numpy.random import Generator

from trajopt.core.geometry import Array, Pose, place, rectangle
from trajopt.core.path import Path


@dataclass(frozen=True)
class Size:
    """A body. Gaps are given in metres for a family car, and multiplied by `unit`."""

    length: float
    width: float
    radius: float
    unit: float

    def outlines(self, centres: object) -> Array:
        return place(rectangle(-self.length / 2, self.length / 2, self.width), centres)

    def breadth(self, angle: float = math.pi / 2) -> float:
        """The width of road that the body needs to spin through `angle`."""
        angle = min(angle, math.atan2(self.length, self.width))
        return self.length * math.sin(angle) + self.width * math.cos(angle)


@dataclass(frozen=True)
class Site:
    """`route` (n, 3) holds poses of the body's centre, start to goal, to be joined linearly."""

    route: Array
    polygons: list[Array] = field(default_factory=list)
    polylines: list[Array] = field(default_factory=list)
    boundary: Array | None = None


def _box(left: float, low: float, right: float, high: float) -> Array:
    return np.array([[left, low], [right, low], [right, high], [left, high]])


def parallel(car: Size, random: Generator) -> Site:
    """Between parked cars, with 0.6 to 1.2 m to spare."""
    spare, kerb, beside, beyond = car.unit * random.uniform((0.6, 0.2, 0.5, 1), (1.2, 0.4, 1.1, 3))
    pitch, lane = car.length + spare / 2, car.width + beside
    parked = [car.outlines((slot * pitch, 0, 0)) for slot in (-2, -1, 1, 2)]
    start = (random.uniform(-1.5, 1.5) * car.length, lane, random.uniform(-0.06, 0.06))
    street = _box(-3 * pitch, -car.width / 2 - kerb, 3 * pitch, lane + car.width / 2 + beyond)
    return Site(np.array([start, (0, lane, 0), (0, 0, 0)]), parked, boundary=street)


def _row(car: Size, random: Generator, angle: float, nose_in: bool, roomiest: float) -> Site:
    """A bay 0.4 to 0.9 m wider than the car, in a full row at `angle` to its aisle."""
    spare, behind, room = car.unit * random.uniform((0.4, 0.2, 0.4), (0.9, 0.5, roomiest))
    pitch = (car.width + spare / 2) / math.sin(angle)
    depth = (car.length * math.sin(angle) + car.width * math.cos(angle)) / 2
    aisle = car.breadth(angle) + room
    heading, middle = -angle if nose_in else angle, depth + aisle / 2
    parked = [car.outlines((slot * pitch, 0, heading)) for slot in (-3, -2, -1, 1, 2, 3)]
    mouth = middle / math.tan(heading)
    aside = random.uniform(-0.3, 0.3) * (aisle - car.width)
    start = (-random.uniform(1, 2.2) * car.length, middle + aside, random.uniform(-0.06, 0.06))
    route = [start, (mouth, middle, 0), (mouth, middle, heading), (0, 0, heading)]
    ground = _box(-3.2 * car.length, -depth - behind, 3 * car.length, depth + aisle)
    return Site(np.array(route), parked, boundary=ground)


def bay(car: Size, random: Generator) -> Site:
    return _row(car, random, math.pi / 2, random.random() < 0.3, 1.8)


def angled(car: Size, random: Generator) -> Site:
    return _row(car, random, math.radians(random.uniform(30, 60)), random.random() < 0.7, 1.0)


def dead_end(car: Size, random: Generator) -> Site:
    """The last bay before a wall; or a lane too narrow to turn in, with a yard at its end."""
    if random.random() < 0.5:
        site = bay(car, random)
        wall = car.breadth() / 2 + car.unit * random.uniform(0.25, 1.2)
        parked = [outline for outline in site.polygons if outline[:, 0].max() < wall]
        return replace(site, polygons=parked, boundary=np.minimum(site.boundary, (wall, np.inf)))
    half = (car.width + car.unit * random.uniform(0.7, 1.5)) / 2
    yard = car.breadth() + car.unit * random.uniform(1.0, 2.5)
    back = -random.uniform(1, 3) * car.length
    low = -half - random.random() * (yard - 2 * half)
    ground = shapely.box(back - car.length, -half, 0, half) | shapely.box(0, low, yard, low + yard)
    x, y = yard / 2, low + yard / 2
    entering = [(back, 0, 0), (x, 0, 0), (x, y, 0)]
    leaving = [(x, y, math.pi), (x, 0, math.pi), (back, 0, math.pi)]
    return Site(np.array(entering + leaving), boundary=np.array(ground.exterior.coords[:-1]))


def turn_round(car: Size, random: Generator) -> Site:
    """A street 0.7 to 2.5 m wider than the body's diagonal."""
    half = (car.breadth() + car.unit * random.uniform(0.7, 2.5)) / 2
    lane, end = half - car.width / 2 - car.unit * random.uniform(0.3, 0.8), 3 * car.length
    goal = (random.uniform(-1, 1) * car.length, lane, math.pi)
    route = np.array([(0, -lane, 0), (0, 0, 0), (0, 0, math.pi), goal])
    return Site(route, boundary=_box(-end, -half, end, half))


def _winding(car: Size, random: Generator, lock: float) -> Array:
    """Poses along three random arcs, of up to `lock` times the car's tightest curvature."""
    lengths = car.length * random.uniform(1, 2, 3)
    curvatures = random.uniform(-lock, lock, 3) / car.radius
    path = Path.joined(Pose(0, 0, 0), zip(lengths, curvatures, strict=True))
    return path.sample(car.length / 12)


def _concave_shape(random: Generator) -> Array:
    """An L, a U or a star, about one unit across."""
    thick, kind = random.uniform(0.15, 0.35), random.integers(3)
    if kind == 0:
        return np.array([(0, 0), (1, 0), (1, thick), (thick, thick), (thick, 1), (0, 1)]) - 0.5
    if kind == 1:
        inside = [(1 - thick, 1), (1 - thick, thick), (thick, thick), (thick, 1)]
        return np.array([(0, 0), (1, 0), (1, 1), *inside, (0, 1)]) - 0.5
    angles = np.arange(10) * math.tau / 10
    radii = np.tile([0.55, 0.2], 5) * random.uniform(0.8, 1.2, 10)
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def clutter(car: Size, random: Generator) -> Site:
    """Up to 25 concave shapes, strewn as near as 0.25 m to a winding route."""
    route = _winding(car, random, 1.0)[:: random.choice([1, -1], p=[0.7, 0.3])]
    taken = shapely.union_all(shapely.polygons(car.outlines(route)))
    low, high = route[:, :2].min(axis=0) - 1.3 * car.length, route[:, :2].max(axis=0)
    high += 1.3 * car.length
    shapes: list[Array] = []
    for _ in range(150):
        pose = (*random.uniform(low, high), random.uniform(0, math.tau))
        shape = place(_concave_shape(random) * car.length * random.uniform(0.4, 1.1), pose)
        if len(shapes) < 25 and taken.distance(shapely.Polygon(shape)) > 0.25 * car.unit:
            shapes.append(shape)
            taken |= shapely.Polygon(shape)
    return Site(route, shapes, boundary=_box(*low, *high) if random.random() < 0.5 else None)


def kerbs(car: Size, random: Generator) -> Site:
    """A winding road between two polylines, which ends beside a lay-by."""
    route = _winding(car, random, 0.5)
    room, spare, kerb = car.unit * random.uniform((0.8, 1.2, 0.25), (1.5, 2.5, 0.4))
    half, reach = car.width / 2 + room, (car.length + spare) / 2
    ahead = place([(car.length, 0), (3 * car.length, 0)], route[-1])
    beside = np.append(ahead[0], route[-1, 2])
    centre_line = shapely.LineString([(-car.length, 0), *route[:, :2], *ahead])
    lay_by = shapely.Polygon(place(_box(-reach, -half - car.width - kerb, reach, 0), beside))
    ground = (centre_line.buffer(half, cap_style="flat") | lay_by).simplify(0.02 * car.unit)
    edge = np.array(ground.exterior.coords)
    goal = np.append(place([(0, -half - car.width / 2)], beside), beside[2])
    halves = [edge[: len(edge) // 2 + 1], edge[len(edge) // 2 :]]
    return Site(np.vstack([route, beside, goal]), polylines=halves)


def sensor(car: Size, random: Generator) -> Site:
    """A slot as a scanner sees it: segments of 0.2 m, with up to 15 mm of noise."""
    site = (parallel, bay, angled)[random.integers(3)](car, random)
    lines = []
    for outline in [*site.polygons, site.boundary]:
        points = np.array(shapely.LinearRing(outline).segmentize(0.2 * car.unit).coords)
        lines.append(points + car.unit * random.uniform(-0.015, 0.015, points.shape))
    if random.random() < 0.5:  # some sensors report each segment by itself
        lines = [line[index : index + 2] for line in lines for index in range(len(line) - 1)]
    return Site(site.route, polylines=lines)


def way_out(car: Size, random: Generator) -> Site:
    """Out of a slot and away along the aisle, in either direction."""
    site = (parallel, bay, angled)[random.integers(3)](car, random)
    return replace(site, route=site.route[::-1].copy())


def car_park(car: Size, random: Generator) -> Site:
    """Two or three aisles between full rows, joined at both ends: several routes to one bay."""
    spare, room = car.unit * random.uniform((0.5, 0.8), (0.9, 1.8))
    pitch, aisle, bays = car.width + spare, car.breadth() + room, random.integers(6, 12)
    depth, aisles = car.length + 0.5 * car.unit, random.integers(2, 4)
    middles, right = (aisle + depth) * np.arange(aisles), bays * pitch
    rows = (middles[:-1] + middles[1:]) / 2
    places = [
        (pitch * (bay + 0.5), y) for y in (*rows, middles[-1] + rows[0]) for bay in range(bays)
    ]
    x, y = places.pop(-random.integers(1, bays + 1))
    parked = [car.outlines((*spot, math.pi / 2)) for spot in places]
    start = (random.uniform(0.2, 0.8) * right, 0, random.choice([0, math.pi]))
    side, heading = -aisle / 2, random.choice([-1, 1], p=[0.7, 0.3]) * math.pi / 2
    round_the_end = [(side, 0, start[2]), (side, 0, math.pi / 2), (side, middles[-1], math.pi / 2)]
    arriving = [(side, middles[-1], 0), (x, middles[-1], 0), (x, middles[-1], heading)]
    ground = _box(-aisle, -aisle / 2, right + aisle, y + depth / 2)
    route = np.array([start, *round_the_end, *arriving, (x, y, heading)])
    return Site(route, parked, boundary=ground)


SITES: dict[str, Callable[[Size, Generator], Site]] = {
    "parallel": parallel,
    "bay": bay,
    "angled": angled,
    "dead-end": dead_end,
    "turn-round": turn_round,
    "clutter": clutter,
    "kerbs": kerbs,
    "sensor": sensor,
    "way-out": way_out,
    "car-park": car_park,
}
