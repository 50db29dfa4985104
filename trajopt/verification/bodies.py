"""The vehicle's rigid bodies: the shape of each, in convex parts, and how it moves."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from trajopt.vehicles.car import Car
from trajopt.verification.model import Bounds, Model, Pieces, bounds
from trajopt.verification.plane import Array, Points, pairs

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
    """The motion of one body. `travel` (n,) bounds how far any point has come at each piece."""

    model: Model
    pieces: Pieces
    bounds: Bounds
    travel: Array


class MovingBody(NamedTuple):
    """A rigid body, which is the union of its `parts`, and its motion."""

    parts: tuple[Part, ...]
    sweep: Sweep


def outline(car: Car) -> Points:
    """Give the vertices of the car's body (m), about the midpoint of its rear axle."""
    if car.outline is not None:
        return np.array([complex(x, y) for x, y in car.outline])
    back, front, left = -car.rear_overhang, car.wheelbase + car.front_overhang, 0.5j * car.width
    return np.array([back - left, front - left, front + left, back + left])


def moving_bodies(car: Car, pieces: Pieces) -> list[MovingBody]:
    """List the bodies that must keep clear while the car drives `pieces`."""
    model, parts = Model.of(car), _convex_parts(tuple(outline(car).tolist()))
    most, reach = bounds(model, pieces), max(part.reach for part in parts)
    # A listed pose may lie a little off the end of the motion before it; that counts as travel.
    shift = abs(pieces.position0[1:] - pieces.position1[:-1])
    twist = abs(np.exp(1j * pieces.heading0[1:]) - np.exp(1j * pieces.heading1[:-1]))
    steps = most.length[:-1] + shift + reach * (most.turn[:-1] + twist)
    return [MovingBody(parts, Sweep(model, pieces, most, np.cumsum(np.append(0, steps))))]


@lru_cache(maxsize=32)
def _convex_parts(vertices: tuple[complex, ...]) -> tuple[Part, ...]:
    """Cover a simple polygon exactly with a few convex ones, which may overlap.

    Each of its triangles joins the first part whose convex hull then stays inside the polygon.
    """
    polygon = shapely.Polygon(pairs(np.array(vertices)))
    hulls: list[shapely.Geometry] = []
    for triangle in shapely.get_parts(shapely.constrained_delaunay_triangles(polygon)):
        for index, hull in enumerate(hulls):
            if polygon.covers(grown := shapely.GeometryCollection([hull, triangle]).convex_hull):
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
