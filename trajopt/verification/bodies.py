"""The vehicle's rigid bodies: the shape of each, in convex parts, and how it moves."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from trajopt.vehicles.car import Car
from trajopt.verification.model import Bounds, Cubics, Model, Pieces, bounds
from trajopt.verification.plane import Array, Points, pairs
from trajopt.verification.trailers import cubic_bounds, trailer_motions

TOW_BAR = 0.05  # of the width of the trailer that it pulls
SIDE = np.dtype([("corner", complex), ("direction", complex), ("length", float)])


class Part(NamedTuple):
    """A convex polygon in its body's axes, anticlockwise.

    Each of its `sides` leaves a `corner` along a unit `direction`. All of the part is within
    `radius` of its inner point `centre`, and within `reach` of the axle.
    """

    sides: NDArray[np.void]
    centre: complex
    radius: float
    reach: float


class Sweep(NamedTuple):
    """The motion of one body. `travel` (n,) bounds how far any point has come at each piece.

    A trailer moves along its `cubics`; the car, which has none, by the `model`. All of the
    body stays in the `box` (2, 2), whose rows are its least x and y and its greatest.
    """

    model: Model
    pieces: Pieces
    bounds: Bounds
    travel: Array
    cubics: Cubics | None
    box: Array


class MovingBody(NamedTuple):
    """A rigid body, which is the union of its `parts`, and its motion."""

    parts: tuple[Part, ...]
    sweep: Sweep


def outline(car: Car) -> Points:
    """Give the vertices of the car's body (m), about the midpoint of its rear axle."""
    if car.outline is not None:
        return np.array([complex(x, y) for x, y in car.outline])
    return _rectangle(-car.rear_overhang, car.wheelbase + car.front_overhang, car.width)


def outlines(car: Car) -> list[Points]:
    """Give the vertices of the car's body and of each trailer's, each about its own axle."""
    towed = [
        _rectangle(-one.rear_overhang, one.wheelbase + one.front_overhang, one.width)
        for one in car.trailers
    ]
    return [outline(car), *towed]


def bars(car: Car) -> list[list[Points]]:
    """Give each unit's drawbar and tow bar, where a hitch lies outside its body."""
    bodies = outlines(car)
    found: list[list[Points]] = [[] for _ in bodies]
    for n, one in enumerate(car.trailers):
        for unit, hitch, share in (
            (n, -one.hitch_offset, TOW_BAR),
            (n + 1, one.wheelbase, one.drawbar_share),
        ):
            covered = shapely.LineString([(0, 0), (hitch, 0)]) & polygon(bodies[unit])
            end = max(shapely.get_coordinates(covered)[:, 0], key=abs, default=0.0)
            if abs(hitch - end) > 1e-9:
                left = 0.5j * share * one.width
                found[unit].append(np.array([hitch, end + left, left, -left, end - left]))
    return found


def polygon(vertices: Points) -> Any:
    """Give the area within `vertices` (m,), or one area for each row of them (n, m)."""
    return shapely.polygons(pairs(vertices))


@lru_cache(maxsize=32)
def unit_parts(car: Car) -> list[tuple[Part, ...]]:
    """Give the convex parts of each unit: those of its body, and then its bars."""
    return [
        (*_convex_parts(body), *(_part(polygon(bar).convex_hull) for bar in own))
        for body, own in zip(outlines(car), bars(car), strict=True)
    ]


def _rectangle(back: float, front: float, width: float) -> Points:
    left = 0.5j * width
    return np.array([back - left, front - left, front + left, back + left])


def moving_bodies(car: Car, pieces: Pieces) -> list[MovingBody]:
    """List the bodies that must keep clear while the car drives `pieces`."""
    model = Model.of(car)
    motions: list[tuple[Pieces, Cubics | None]] = [(pieces, None)]
    if car.trailers:
        motions += [(own, cubics) for own, cubics, _ in trailer_motions(car, pieces)]
    return [
        _moving(parts, model, own._replace(hitches=None), cubics)
        for parts, (own, cubics) in zip(unit_parts(car), motions, strict=True)
    ]


def _moving(
    parts: tuple[Part, ...], model: Model, pieces: Pieces, cubics: Cubics | None
) -> MovingBody:
    most = bounds(model, pieces) if cubics is None else cubic_bounds(cubics)
    reach = max(part.reach for part in parts)
    # A listed pose may lie a little off the end of the motion before it; that counts as travel.
    shift = abs(pieces.position0[1:] - pieces.position1[:-1])
    twist = abs(np.exp(1j * pieces.heading0[1:]) - np.exp(1j * pieces.heading1[:-1]))
    steps = most.length[:-1] + shift + reach * (most.turn[:-1] + twist)
    travel, axle, around = (
        np.cumsum(np.append(0, steps)),
        pairs(pieces.position0),
        reach + most.length.max(),
    )
    box = np.array([axle.min(axis=0) - around, axle.max(axis=0) + around])
    return MovingBody(parts, Sweep(model, pieces, most, travel, cubics, box))


def _convex_parts(vertices: Points) -> tuple[Part, ...]:
    """Cover a simple polygon exactly with a few convex ones, which may overlap.

    Each of its triangles joins the first part whose convex hull then stays inside the polygon.
    """
    body = polygon(vertices)
    hulls: list[shapely.Geometry] = []
    for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(body)):
        for index, hull in enumerate(hulls):
            if body.covers(grown := shapely.GeometryCollection([hull, triangle]).convex_hull):
                hulls[index] = grown
                break
        else:
            hulls.append(triangle)
    return tuple(map(_part, hulls))


def _part(hull: shapely.Geometry) -> Part:
    ring = shapely.get_coordinates(shapely.orient_polygons(hull)) @ np.array([1, 1j])
    corners, spans = ring[:-1], np.diff(ring)
    sides = np.array(list(zip(corners, spans / abs(spans), abs(spans), strict=True)), dtype=SIDE)
    centre = complex(corners.mean())
    radius, reach = float(abs(corners - centre).max()), float(abs(corners).max())
    return Part(sides, centre, radius, reach)
