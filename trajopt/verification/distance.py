"""Compiled distances between a convex part of a body and one edge of the scene."""

import math
from typing import NamedTuple

from trajopt.core.jit import kernel
from trajopt.verification.bodies import Part
from trajopt.verification.plane import Array, Points


class Edges(NamedTuple):
    """Segments (n,), each thickened by its radius. A circle's has no length."""

    start: Points
    end: Points
    radius: Array


class Edge(NamedTuple):
    """The segment at index `number` of the `Edges`."""

    start: complex
    end: complex
    radius: float
    number: int


class Nearest(NamedTuple):
    """The distance, the part's nearest point, and the unit vector from it to the edge."""

    distance: float
    on_body: complex
    normal: complex


@kernel
def edge_at(edges: Edges, number: int) -> Edge:
    return Edge(edges.start[number], edges.end[number], edges.radius[number], number)


@kernel
def seen_from(edge: Edge, position: complex, facing: complex) -> Edge:
    """Give `edge` in the axes of a body at `position`, which faces along a unit vector."""
    back = facing.conjugate()
    return Edge(
        (edge.start - position) * back, (edge.end - position) * back, edge.radius, edge.number
    )


@kernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel
def separation(part: Part, edge: Edge, normal: complex) -> float:
    """Give how far the edge lies beyond the part along a unit `normal`.

    This is a lower bound on their distance, and equals it for the normal of their `gap`.
    """
    part_end = -math.inf
    for i in range(len(part.sides)):
        part_end = max(part_end, _dot(part.sides[i]["corner"], normal))
    return min(_dot(edge.start, normal), _dot(edge.end, normal)) - part_end - edge.radius


@kernel
def _to_segment(start: complex, span: complex) -> complex:
    """Give the shortest vector from the origin to the segment from `start` to `start + span`."""
    squared = _dot(span, span)
    if _dot(start, span) >= 0:
        return start
    if -_dot(start, span) >= squared:
        return start + span
    # Built from the perpendicular, so that its direction is exact even a hair from a long wall.
    return 1j * span * (_dot(start, 1j * span) / squared)


@kernel
def rough_distance(part: Part, edge: Edge) -> float:
    """Give a quick lower bound on the distance: that of the circle round the part."""
    offset = _to_segment(edge.start - part.centre, edge.end - edge.start)
    return math.sqrt(_dot(offset, offset)) - part.radius - edge.radius


@kernel
def gap(part: Part, edge: Edge) -> Nearest:
    """Measure between the filled part and `edge`, in the body's axes. An overlap gives 0.

    They are apart if the edge is outside one side of the part, or the part is on one side of the
    edge. Then one of their nearest points is a corner of the part or an end of the edge.
    """
    span, count = edge.end - edge.start, len(part.sides)
    on_body, offset = 0j, complex(math.inf, 0)
    apart, start_outside, end_outside, on_left, on_right = False, False, False, 0, 0
    for i in range(count):
        side = part.sides[i]
        corner, direction = side["corner"], side["direction"]
        to_edge = _to_segment(edge.start - corner, span)
        if _dot(to_edge, to_edge) < _dot(offset, offset):
            on_body, offset = corner, to_edge
        leftward = _dot(corner - edge.start, 1j * span)
        on_left, on_right = on_left + (leftward > 0), on_right + (leftward < 0)

        # In the side's own axes, the part lies above the real axis.
        ends = seen_from(edge, corner, direction)
        for end in (ends.start, ends.end):
            if 0 < end.real < side["length"] and end.imag**2 < _dot(offset, offset):
                on_body, offset = corner + end.real * direction, 1j * end.imag * direction
        start_outside |= ends.start.imag < 0
        end_outside |= ends.end.imag < 0
        apart |= max(ends.start.imag, ends.end.imag) < 0
    distance = math.sqrt(_dot(offset, offset))
    if distance > 0 and (apart or max(on_left, on_right) == count):
        return Nearest(max(distance - edge.radius, 0.0), on_body, offset * (1 / distance))
    if not (start_outside and end_outside):
        on_body = edge.end if start_outside else edge.start
    return Nearest(0.0, on_body, 1 + 0j)
