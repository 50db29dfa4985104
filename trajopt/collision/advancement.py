"""Driving an arc without missing a contact, by conservative advancement."""

import math
from typing import NamedTuple

from trajopt.collision.distance import (
    NO_EDGE,
    Point,
    body_extent,
    edge_seen_from,
    edge_to_body,
    next_edge,
    seen_from,
    squared_to_segment,
)
from trajopt.collision.world import RADIUS, Box, World
from trajopt.core.geometry import Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance

PIECE = 1.0001  # car lengths; one search of the boxes finds the edges near this much of an arc
ROUNDED_RADIUS = 1e6  # m; distances from a centre that is further away have too few digits


class SafetyMargin(NamedTuple):
    """Tested poses keep `distance`; between them the body keeps at least `distance - slack`."""

    distance: float
    slack: float


@kernel
def corner_speed(body: Box, curvature: float) -> float:
    """How far the fastest point of the body moves for each metre of an arc, at most."""
    bend = abs(curvature)
    return math.sqrt((1 + bend * body.half_width) ** 2 + (bend * max(body.front, -body.back)) ** 2)


@kernel
def free_distance(
    world: World, safety_margin: SafetyMargin, pose: Pose, length: float, curvature: float
) -> float:
    """How much of |length| the car can drive from `pose`, which must not be inside a solid."""
    body, speed = world.body, corner_speed(world.body, curvature)
    pieces = math.ceil(abs(length) / (body.front - body.back) / PIECE) or 1
    piece = length / pieces
    reach = safety_margin.distance + speed * abs(piece) / 2
    for number in range(pieces):
        start, free = advance(pose, number * piece, curvature), abs(piece)
        extent = body_extent(body, advance(start, piece / 2, curvature))
        cos, sin = math.cos(start.theta), math.sin(start.theta)
        row = next_edge(world.boxes, NO_EDGE, extent, reach)
        while row != NO_EDGE:
            a, b = edge_seen_from(world.edges, row, (start.x, start.y), cos, sin)
            wanted = SafetyMargin(
                safety_margin.distance + world.edges[row, RADIUS], safety_margin.slack
            )
            if not _passes_by(body, a, b, curvature, wanted.distance):
                free = min(free, _free_of_edge(world, wanted, (a, b), (piece, curvature), free))
            row = next_edge(world.boxes, row, extent, reach)
        if free < abs(piece):
            return number * abs(piece) + free
    return abs(length)


@kernel
def _passes_by(body: Box, a: Point, b: Point, curvature: float, distance: float) -> bool:
    """Whether the edge ab, as the car sees it, stays clear of the band that an arc sweeps."""
    if curvature == 0:
        return max(min(a[1], b[1]), -max(a[1], b[1])) > body.half_width + distance
    radius = abs(1 / curvature)
    if radius > ROUNDED_RADIUS:
        return False
    centre = (0.0, 1 / curvature)
    outer = math.sqrt((radius + body.half_width) ** 2 + max(body.front, -body.back) ** 2)
    inner = max(radius - body.half_width - distance, 0.0)
    farthest = max(a[0] ** 2 + (a[1] - centre[1]) ** 2, b[0] ** 2 + (b[1] - centre[1]) ** 2)
    return farthest < inner**2 or squared_to_segment(centre, a, b) > (outer + distance) ** 2


@kernel
def _free_of_edge(
    world: World,
    wanted: SafetyMargin,
    edge: tuple[Point, Point],
    arc: tuple[float, float],
    enough: float,
) -> float:
    """How much of an arc keeps clear of one edge, as seen from its start; it stops at `enough`.

    From a pose with clearance d, no point of the body can close in by more than it moves, so
    the next test may wait until the fastest point has moved d - wanted.distance.
    """
    body, (length, curvature), total = world.body, arc, abs(arc[0])
    speed, middle = corner_speed(body, curvature), (body.front + body.back) / 2
    safe = tried = 0.0
    while safe < enough:
        driven = math.copysign(tried, length)
        sin, cos = math.sin(driven * curvature / 2), math.cos(driven * curvature / 2)
        chord = 2 * sin / curvature if curvature else driven
        x, y, cos, sin = chord * cos, chord * sin, cos * cos - sin * sin, 2 * sin * cos
        centre = (x + middle * cos, y + middle * sin)
        a, b = seen_from(edge[0], centre, cos, sin), seen_from(edge[1], centre, cos, sin)
        spare = edge_to_body(world, a, b, math.inf) - wanted.distance
        if spare < -1e-6 * wanted.slack:
            break
        if tried == total or tried + spare / speed >= total:
            return total
        safe, tried = tried, min(tried + max(spare, wanted.slack) / speed, total)
    return safe
