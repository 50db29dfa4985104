"""Compiled exact distances between the car's body and one edge. Points are complex numbers."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.verification.replay import Points


class Body(NamedTuple):
    """[back, front] by ±half_width about the rear axle; `reach` is the furthest corner."""

    back: float
    front: float
    half_width: float
    reach: float
    wheelbase: float


class Edges(NamedTuple):
    """Segments (n,), each thickened by its radius. A circle's has no length."""

    start: Points
    end: Points
    radius: Array


class Edge(NamedTuple):
    start: complex
    end: complex
    radius: float
    number: int


class Gap(NamedTuple):
    """The distance, the body's nearest point, and the unit vector from it to the edge."""

    distance: float
    on_body: complex
    normal: complex


@kernel
def edge_at(edges: Edges, number: int) -> Edge:
    return Edge(edges.start[number], edges.end[number], edges.radius[number], number)


@kernel
def seen_from(edge: Edge, position: complex, facing: complex) -> Edge:
    """`edge` in the frame of a car at `position`, whose heading is the unit vector `facing`."""
    back = facing.conjugate()
    return Edge(
        (edge.start - position) * back, (edge.end - position) * back, edge.radius, edge.number
    )


@kernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel
def _shadow_gap(body: Body, edge: Edge, direction: complex) -> float:
    """How far the edge's centre line begins beyond the body's end, along `direction`."""
    along, across = direction.real, direction.imag
    body_end = max(body.back * along, body.front * along) + body.half_width * abs(across)
    return min(_dot(edge.start, direction), _dot(edge.end, direction)) - body_end


@kernel
def separation(body: Body, edge: Edge, normal: complex) -> float:
    """A lower bound on the distance for any unit `normal`, and exact for the right one."""
    return _shadow_gap(body, edge, normal) - edge.radius


@kernel
def _to_segment(start: complex, span: complex) -> complex:
    """The shortest vector from the origin to the segment from `start` to `start + span`."""
    squared = _dot(span, span)
    if _dot(start, span) >= 0:
        return start
    if -_dot(start, span) >= squared:
        return start + span
    # Built from the perpendicular, so that its direction is exact even a hair from a long wall.
    return 1j * span * (_dot(start, 1j * span) / squared)


@kernel
def gap(body: Body, edge: Edge) -> Gap:
    """Between the filled body and `edge`, in the car's frame. The distance is 0 on overlap."""
    span = edge.end - edge.start
    on_body, offset = 0j, complex(math.inf, 0)
    for point in (edge.start, edge.end):
        along = min(max(point.real, body.back), body.front)
        near = complex(along, min(max(point.imag, -body.half_width), body.half_width))
        if _dot(point - near, point - near) < _dot(offset, offset):
            on_body, offset = near, point - near
    for along in (body.back, body.front):
        for across in (-body.half_width, body.half_width):
            corner = complex(along, across)
            to_edge = _to_segment(edge.start - corner, span)
            if _dot(to_edge, to_edge) < _dot(offset, offset):
                on_body, offset = corner, to_edge
    distance = math.sqrt(_dot(offset, offset))
    # An edge may cross the body with both ends outside: then no axis separates the two.
    for axis in (1 + 0j, -1 + 0j, 1j, -1j, 1j * span, -1j * span):
        if distance > 0 and _shadow_gap(body, edge, axis) > 0:
            return Gap(max(distance - edge.radius, 0.0), on_body, offset * (1 / distance))
    return Gap(0.0, on_body, 1 + 0j)


@kernel
def distances_at(
    body: Body, edges: Edges, position: Points, facing: Points, travel: Array
) -> Array:
    """The least distance (n,) at each pose. `travel` bounds the body's movement up to each."""
    least = np.full(len(position), np.inf)
    for number in range(len(edges.start)):
        edge, arrival = edge_at(edges, number), 0.0  # no travel short of `arrival` reaches it
        for row in range(len(position)):
            if arrival - travel[row] < least[row]:
                distance = gap(body, seen_from(edge, position[row], facing[row])).distance
                least[row] = min(least[row], distance)
                arrival = travel[row] + distance
    return least
