"""Exact distances from the car's body to the world."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from trajopt.collision.world import (
    AX,
    AY,
    BX,
    BY,
    FILL,
    HIGH_X,
    HIGH_Y,
    LOW_X,
    LOW_Y,
    RADIUS,
    Box,
    World,
)
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel

TOP_BOX, NO_EDGE = 1, -1
Point: TypeAlias = tuple[float, float]


class Extent(NamedTuple):
    """An upright box, by its centre and half sizes."""

    x: float
    y: float
    half_x: float
    half_y: float


@kernel
def _box_within(boxes: Array, box: int, extent: Extent, reach: float) -> bool:
    gap_x = max(boxes[box, LOW_X] - extent.x, extent.x - boxes[box, HIGH_X]) - extent.half_x
    gap_y = max(boxes[box, LOW_Y] - extent.y, extent.y - boxes[box, HIGH_Y]) - extent.half_y
    return max(gap_x, 0.0) ** 2 + max(gap_y, 0.0) ** 2 < reach * reach


@kernel
def _box_after(box: int) -> int:
    """The next box of a depth-first walk that skips the inside of `box`; 0 at the end."""
    while box & 1:
        box >>= 1
    return box + 1 if box else 0


@kernel
def next_edge(boxes: Array, row: int, extent: Extent, reach: float) -> int:
    """The next edge after `row` whose box is within `reach`. A walk begins and ends at NO_EDGE."""
    leaves = len(boxes) // 2
    box = TOP_BOX if row == NO_EDGE else _box_after(leaves + row)
    while box:
        if not _box_within(boxes, box, extent, reach):
            box = _box_after(box)
        elif box < leaves:
            box *= 2
        else:
            return box - leaves
    return NO_EDGE


@kernel
def edges_near(world: World, points: Array, reach: float) -> Indices:
    """The rows of the edges whose boxes are within `reach` of the box about `points` (n, 2)."""
    left = bottom = np.inf
    right = top = -np.inf
    for point in points:
        left, right = min(left, point[0]), max(right, point[0])
        bottom, top = min(bottom, point[1]), max(top, point[1])
    extent = Extent((left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2)
    near, count = np.empty(len(world.edges), np.int64), 0
    row = next_edge(world.boxes, NO_EDGE, extent, reach)
    while row != NO_EDGE:
        near[count], count, row = row, count + 1, next_edge(world.boxes, row, extent, reach)
    return near[:count]


@kernel
def _edge_to_rectangle(a: Point, b: Point, half_x: float, half_y: float) -> float:
    """Distance from the segment ab to the filled rectangle ±half_x by ±half_y."""
    (ax, ay), (bx, by) = a, b
    run, rise = bx - ax, by - ay
    offset = ay * run - ax * rise
    if (
        min(ax, bx) <= half_x
        and max(ax, bx) >= -half_x
        and min(ay, by) <= half_y
        and max(ay, by) >= -half_y
        and abs(offset) <= half_x * abs(rise) + half_y * abs(run)
    ):
        return 0.0
    squared = min(
        max(abs(ax) - half_x, 0.0) ** 2 + max(abs(ay) - half_y, 0.0) ** 2,
        max(abs(bx) - half_x, 0.0) ** 2 + max(abs(by) - half_y, 0.0) ** 2,
    )
    # Of the corners, only the one nearest to the segment's line can beat both of its ends.
    to_x = math.copysign(half_x, -rise * offset) - ax
    to_y = math.copysign(half_y, run * offset) - ay
    length_squared = run * run + rise * rise
    if 0 < to_x * run + to_y * rise < length_squared:
        squared = min(squared, (to_y * run - to_x * rise) ** 2 / length_squared)
    return math.sqrt(squared)


@kernel
def squared_to_segment(point: Point, a: Point, b: Point) -> float:
    run, rise, x, y = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    along, length_squared = x * run + y * rise, run * run + rise * rise
    share = min(along / length_squared, 1.0) if along > 0 else 0.0
    return (x - share * run) ** 2 + (y - share * rise) ** 2


@kernel
def _is_left(point: Point, a: Point, b: Point) -> bool:
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])


@kernel
def _edge_to_polygon(a: Point, b: Point, polygon: Array) -> float:
    """Distance from the segment ab to a filled simple `polygon` (n, 2)."""
    squared, inside = math.inf, False
    for index in range(len(polygon)):
        p, q = (
            (polygon[index - 1, 0], polygon[index - 1, 1]),
            (polygon[index, 0], polygon[index, 1]),
        )
        a_is_left = _is_left(a, p, q)
        if a_is_left != _is_left(b, p, q) and _is_left(p, a, b) != _is_left(q, a, b):
            return 0.0
        if (p[1] > a[1]) != (q[1] > a[1]) and a_is_left == (q[1] > p[1]):
            inside = not inside  # a ray from a crosses this side
        to_side = min(squared_to_segment(a, p, q), squared_to_segment(b, p, q))
        squared = min(squared, to_side, squared_to_segment(q, a, b))
    return 0.0 if inside else math.sqrt(squared)


@kernel
def body_extent(body: Box, pose: Pose) -> Extent:
    cos, sin = math.cos(pose.theta), math.sin(pose.theta)
    middle, half_length = (body.front + body.back) / 2, (body.front - body.back) / 2
    return Extent(
        pose.x + middle * cos,
        pose.y + middle * sin,
        half_length * abs(cos) + body.half_width * abs(sin),
        half_length * abs(sin) + body.half_width * abs(cos),
    )


@kernel
def seen_from(point: Point, origin: Point, cos: float, sin: float) -> Point:
    x, y = point[0] - origin[0], point[1] - origin[1]
    return x * cos + y * sin, y * cos - x * sin


@kernel
def edge_seen_from(
    edges: Array, row: int, origin: Point, cos: float, sin: float
) -> tuple[Point, Point]:
    a, b = (edges[row, AX], edges[row, AY]), (edges[row, BX], edges[row, BY])
    return seen_from(a, origin, cos, sin), seen_from(b, origin, cos, sin)


@kernel
def edge_to_body(world: World, a: Point, b: Point, reach: float) -> float:
    """Distance from the segment ab, seen from the body's centre; past `reach`, a lower bound."""
    body = world.body
    distance = _edge_to_rectangle(a, b, (body.front - body.back) / 2, body.half_width)
    if distance < reach and len(world.outline):
        return _edge_to_polygon(a, b, world.outline)
    return distance


@kernel
def nearest_edge(world: World, pose: Pose, reach: float) -> tuple[float, int]:
    """Distance from the body to the nearest edge, and its row; (reach, NO_EDGE) if none is nearer.

    The distance is 0 on contact. A body wholly inside a solid touches no edge, so that is left to
    `is_inside_solid`.
    """
    extent, nearest = body_extent(world.body, pose), NO_EDGE
    cos, sin = math.cos(pose.theta), math.sin(pose.theta)
    row = next_edge(world.boxes, NO_EDGE, extent, reach)
    while row != NO_EDGE:
        a, b = edge_seen_from(world.edges, row, (extent.x, extent.y), cos, sin)
        radius = world.edges[row, RADIUS]
        distance = edge_to_body(world, a, b, reach + radius) - radius
        if distance <= 0:
            return 0.0, row
        if distance < reach:
            reach, nearest = distance, row
        row = next_edge(world.boxes, row, extent, reach)
    return reach, nearest


@kernel
def is_inside_solid(world: World, pose: Pose) -> bool:
    """Whether the position is inside a solid or outside the boundary, by winding number."""
    edges = world.edges
    winding = 1 if world.bounded else 0
    for row in range(len(edges)):
        ay, by = edges[row, AY] - pose.y, edges[row, BY] - pose.y
        if edges[row, FILL] and (ay <= 0) != (by <= 0):
            side = (edges[row, AX] - pose.x) * by - (edges[row, BX] - pose.x) * ay
            if (side > 0) == (by > 0):
                winding += 1 if by > 0 else -1
    return winding > 0


@kernel
def clearance_at(world: World, pose: Pose) -> float:
    """The body's distance to everything solid; 0 if it touches or is buried."""
    return 0.0 if is_inside_solid(world, pose) else nearest_edge(world, pose, math.inf)[0]
