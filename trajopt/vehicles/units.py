"""The rigid units of a vehicle, and the parts of different units that must not touch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import shapely

from trajopt.core.geometry import Array, Indices, place
from trajopt.core.shapes import Shape
from trajopt.vehicles.train import Trailer

TOW_BAR = 0.05  # of the width of the trailer that it pulls
SHAVED = 2e-4  # of the car's length, off a part that just touches another when straight
SCAN = np.radians(np.arange(0, 180.5, 0.5))  # hitch angles, in the search for a contact


@dataclass(frozen=True, eq=False)
class Unit:
    """The car or one trailer, about the midpoint of its rear axle.

    Each of its `bars` is a convex polygon that reaches from the axle to a hitch outside the `body`.
    """

    body: Shape
    bars: tuple[Array, ...] = ()

    @cached_property
    def solid(self) -> Shape:
        """All of the unit that must keep clear of obstacles."""
        return self.body.joined(self.bars)


class Pair(NamedTuple):
    """Convex parts (m, 2) of the units `ahead` and `behind`, `gap` apart when straight."""

    ahead: int
    behind: int
    first: Array
    second: Array
    gap: float


def chain(outline: Array, trailers: Sequence[Trailer]) -> tuple[Unit, ...]:
    """Give the unit of a car with this `outline` (n, 2), and then that of each trailer."""
    bodies = [outline, *(trailer.corners for trailer in trailers)]
    bars: list[list[Array]] = [[] for _ in bodies]
    for n, trailer in enumerate(trailers):
        bars[n] += _bar(bodies[n], -trailer.hitch_offset, TOW_BAR * trailer.width)
        bars[n + 1] += _bar(bodies[n + 1], trailer.wheelbase, trailer.drawbar_share * trailer.width)
    return tuple(Unit(Shape(body), tuple(own)) for body, own in zip(bodies, bars, strict=True))


def _bar(body: Array, hitch: float, width: float) -> list[Array]:
    """Give the bar to a hitch on the centre line, if one is needed. It tapers from the body on."""
    inside = shapely.Polygon(body) & shapely.LineString([(0, 0), (hitch, 0)])
    end, way = np.abs(shapely.get_coordinates(inside)).max(initial=0.0), math.copysign(1, hitch)
    if abs(hitch) - end < 1e-9:
        return []
    root = -min(np.abs(body[way * body[:, 0] <= 0, 0]).max(initial=0.0), width) / 2
    outline = [(abs(hitch), 0), *((x, y * width / 2) for x in (end, root) for y in (1, -1))]
    return [Shape(way * np.array(outline)[[0, 1, 3, 4, 2]]).hull]


def apart_pairs(units: Sequence[Unit], straight: Sequence[Array]) -> Iterator[Pair]:
    """List the parts that must not touch. `straight` has each unit's pose in a straight line.

    A unit whose body lies over another's, as a semi-trailer does, is built to swing there.
    """
    shaved = SHAVED * float(np.ptp(units[0].body.outline[:, 0]))
    for ahead, behind in combinations(range(len(units)), 2):
        one, other, shift = units[ahead], units[behind], (straight[behind] - straight[ahead])[:2]
        pieces = product(*((unit.body, *map(Shape, unit.bars)) for unit in (one, other)))
        for number, (first, second) in enumerate(pieces):
            if (gap := _gap(first, second, shift)) <= shaved:  # as at a hitch on the bumper
                inner = shapely.Polygon(second.outline).buffer(-shaved, join_style="mitre")
                second = Shape(shapely.get_coordinates(shapely.orient_polygons(inner))[:-1])
                gap = _gap(first, second, shift)
            if gap > shaved / 2:
                for parts in product(first.convex_parts, second.convex_parts):
                    yield Pair(ahead, behind, *parts, gap)
            elif number == 0:
                break


def _gap(first: Shape, second: Shape, shift: Array) -> float:
    return float(shapely.Polygon(first.outline).distance(shapely.Polygon(second.outline + shift)))


def contact_angle(trailer: Trailer, pairs: Sequence[Pair]) -> float:
    """Give the least hitch angle (rad), to either side, at which one of the `pairs` touches.

    They are those of the trailer and the unit ahead of it. The angle is infinite if none does.
    """

    def touch(angles: Array) -> Indices:
        heading = np.outer((1, -1), angles)
        x, y = -trailer.wheelbase * np.cos(heading), -trailer.wheelbase * np.sin(heading)
        poses = np.stack([x - trailer.hitch_offset, y, heading], axis=-1)
        meet = [
            shapely.intersects(
                shapely.Polygon(one.first), shapely.polygons(place(one.second, poses))
            )
            for one in pairs
        ]
        return np.flatnonzero(np.any(meet, axis=(0, 1))) if pairs else np.empty(0, np.int64)

    angles = SCAN
    for _ in range(4):  # each scan is between two angles of the last one
        if not len(touching := touch(angles)):
            return math.inf
        angles = np.linspace(angles[touching[0] - 1], angles[touching[0]], 30)
    return float(angles[0])
