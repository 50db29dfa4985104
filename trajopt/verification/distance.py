"""Compiled exact distances between the car's body and one edge. Points are complex numbers."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.compiled import kernel
from trajopt.geometry import Array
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
def gap(body: Body, edge: Edge) -> Gap:
    """Between the filled body and `edge`, in the car's frame. The distance is 0 on overlap."""
    span = edge.end - edge.start
    squared, on_body, on_edge = math.inf, 0j, 0j
    for point in (edge.start, edge.end):
        along = min(max(point.real, body.back), body.front)
        near = complex(along, min(max(point.imag, -body.half_width), body.half_width))
        if _dot(point - near, point - near) < squared:
            squared, on_body, on_edge = _dot(point - near, point - near), near, point
    for along in (body.back, body.front):
        for across in (-body.half_width, body.half_width):
            corner = complex(along, across)
            share = _dot(corner - edge.start, span) / max(_dot(span, span), 1e-300)
            point = edge.start + min(max(share, 0.0), 1.0) * span
            if _dot(point - corner, point - corner) < squared:
                squared, on_body, on_edge = _dot(point - corner, point - corner), corner, point
    # An edge may cross the body with both ends outside: then no axis separates the two.
    for axis in (1 + 0j, -1 + 0j, 1j, -1j, 1j * span, -1j * span):
        if squared > 0 and _shadow_gap(body, edge, axis) > 0:
            distance = math.sqrt(squared)
            normal = (on_edge - on_body) * (1 / distance)
            return Gap(max(distance - edge.radius, 0.0), on_body, normal)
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
