"""Choosing the lines that keep one convex part of the car from nearby edges, in each interval.

A line has fixed points behind it, and the control points of moving points ahead of it:

    fixed to the ground                 fixed to the body
    ==========  obstacle: fixed            o  obstacle's vertex: moving, as the car sees it
    - - - - - - line                    - - - - - - line
     o-------o  car's corners: moving    o-------o  car's corners: fixed

The first suits the outside of a turn and the second the inside. Whichever leaves more room is
taken. For each interval the steps are: find the edges nearby, put a line before the nearest, let
it stand for the other edges that it covers, and list the points that could touch it.
"""

from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import edges_near
from trajopt.collision.hulls import Gap, convex_hull, may_be_active, span, widest_gap
from trajopt.collision.world import AX, AY, BX, BY, PADDING, RADIUS, World
from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.optimization.control_points import CONTROL_POINTS, ControlFrame, in_body, in_world
from trajopt.optimization.tuning import Horizon

MAX_SLOPE = 1.0  # a line may tilt by 45° in one round
LINES_PER_INTERVAL = 12  # nearest first; an edge that is left out gets its line once it is nearer
ROWS_PER_LINE = 24  # a first guess at the room needed

# A line's frame has its origin at (x, y), and its normal toward the moving points. A `wall` lies
# on an edge that reaches well past the car both ways, so the line need not move.
LINE = np.dtype(
    [
        ("interval", np.int64),
        *((name, np.float64) for name in ("x", "y", "normal_x", "normal_y", "radius", "gap")),
        ("padding", np.float64),  # the part of the radius that is only a larger clearance
        ("body_fixed", np.bool_),
        ("wall", np.bool_),
    ],
    align=True,
)
# A fixed point is in its line's frame. A moving one is a corner on the car or a vertex in the
# world, at one of the interval's control points.
FIXED = -1
ROW = np.dtype([("line", np.int64), ("control", np.int64), ("x", np.float64), ("y", np.float64)])


class Separation(NamedTuple):
    """Arrays of `LINE` and of `ROW`. Each row becomes one constraint."""

    lines: np.ndarray
    rows: np.ndarray


def separate(world: World, corners: Array, frames: Array, horizon: Horizon) -> Separation:
    """The lines for a convex part's `corners` (m, 2), which move by `frames` (n, 4, 7).

    `horizon` is in metres.
    """
    lines = np.empty(LINES_PER_INTERVAL * len(frames), LINE)
    capacity = ROWS_PER_LINE * len(lines)
    while True:
        rows = np.empty(capacity, ROW)
        line_count, row_count = _separate(world, corners, frames, horizon, Separation(lines, rows))
        if row_count <= capacity:
            return Separation(lines[:line_count], rows[:row_count])
        capacity = row_count


@kernel
def _separate(
    world: World, corners: Array, frames: Array, horizon: Horizon, found: Separation
) -> tuple[int, int]:
    """Fill `found`; gives the numbers of lines and rows, even if there is no room for the rows."""
    lines = rows = 0
    ends = np.empty((2, 2))
    for interval in range(len(frames)):
        motion = frames[interval]
        corner_paths = _paths_in_world(corners, motion)
        swept = convex_hull(corner_paths)
        near = edges_near(world, swept, horizon.line)
        waiting = np.empty(len(near))  # each edge's distance, or infinity once it needs no line
        for index in range(len(near)):
            gap = widest_gap(swept, _ends(world, near[index], ends))
            distance = gap.width - world.edges[near[index], RADIUS]
            waiting[index] = distance if distance < horizon.line else np.inf
        for _ in range(min(LINES_PER_INTERVAL, len(near))):
            nearest = 0  # numba's `argmin` would import scipy at every start
            for index in range(len(near)):
                nearest = index if waiting[index] < waiting[nearest] else nearest
            if waiting[nearest] == np.inf:
                break
            line = found.lines[lines]
            line["interval"], line["radius"] = interval, world.edges[near[nearest], RADIUS]
            line["padding"] = world.edges[near[nearest], PADDING]
            _place_line(line, corners, swept, _ends(world, near[nearest], ends), motion, horizon)
            vertices = convex_hull(_edges_behind_line(world, near, nearest, waiting, line, motion))
            fixed, sources, paths = vertices, corners, corner_paths
            if line["body_fixed"]:
                fixed, sources, paths = corners, vertices, _paths_in_body(vertices, motion)
            rows = _add_fixed_rows(found, lines, rows, fixed, horizon)
            rows = _add_moving_rows(found, lines, rows, sources, paths, horizon)
            lines += 1
    return lines, rows


@kernel
def _frame(motion: Array, control: int) -> ControlFrame:
    row = motion[control]
    return ControlFrame(row[0], row[1], row[2], row[3], row[4], row[5], row[6])


@kernel
def _paths_in_world(corners: Array, motion: Array) -> Array:
    """The four control points of each corner of the car."""
    paths = np.empty((len(corners) * CONTROL_POINTS, 2))
    for index in range(len(paths)):
        corner, frame = corners[index // CONTROL_POINTS], _frame(motion, index % CONTROL_POINTS)
        paths[index, 0], paths[index, 1] = in_world(frame, corner[0], corner[1])
    return paths


@kernel
def _paths_in_body(vertices: Array, motion: Array) -> Array:
    """The four control points of each vertex of an obstacle, as the car sees them."""
    paths = np.empty((len(vertices) * CONTROL_POINTS, 2))
    for index in range(len(paths)):
        vertex, frame = vertices[index // CONTROL_POINTS], _frame(motion, index % CONTROL_POINTS)
        paths[index, 0], paths[index, 1] = in_body(frame, vertex[0], vertex[1])
    return paths


@kernel
def _ends(world: World, row: int, ends: Array) -> Array:
    """Write an edge's two ends into the first two rows of `ends`, and give those rows."""
    edge = world.edges[row]
    ends[0, 0], ends[0, 1], ends[1, 0], ends[1, 1] = edge[AX], edge[AY], edge[BX], edge[BY]
    return ends[:2]


@kernel
def _best_gap(corners: Array, swept: Array, ends: Array, motion: Array) -> tuple[Gap, bool]:
    """The wider of the two gaps to an edge, and whether it is that of a body-fixed line."""
    on_ground = widest_gap(swept, ends)
    on_body = widest_gap(convex_hull(_paths_in_body(ends, motion)), corners)
    body_fixed = on_body.width > on_ground.width + 1e-6
    return on_body if body_fixed else on_ground, body_fixed


@kernel
def _place_line(
    line: np.void, corners: Array, swept: Array, ends: Array, motion: Array, horizon: Horizon
) -> None:
    """Lay a line against the fixed points. Its origin faces the moving ones, to tilt about."""
    gap, body_fixed = _best_gap(corners, swept, ends, motion)
    fixed, moving = (corners, _paths_in_body(ends, motion)) if body_fixed else (ends, swept)
    back, level = span(fixed, gap.x, gap.y)
    (first, last), (low, high) = span(fixed, -gap.y, gap.x), span(moving, -gap.y, gap.x)
    middle = (max(first, low) + min(last, high)) / 2
    line["x"], line["y"] = level * gap.x - middle * gap.y, level * gap.y + middle * gap.x
    line["normal_x"], line["normal_y"], line["gap"] = gap.x, gap.y, gap.width
    reaches_past = first + horizon.line < low and high < last - horizon.line
    line["body_fixed"] = body_fixed
    line["wall"] = not body_fixed and level - back < 1e-9 and reaches_past


@kernel
def _edges_behind_line(
    world: World, near: Indices, nearest: int, waiting: Array, line: np.void, motion: Array
) -> Array:
    """The vertices of the chain of edges that runs on from the nearest, behind the same line.

    Those edges are `waiting` no longer.
    """
    group, size, grew = np.empty((2 * len(near) + 2, 2)), 2, True
    _ends(world, near[nearest], group)
    waiting[nearest] = np.inf
    normal_x, normal_y = line["normal_x"], line["normal_y"]
    level = line["x"] * normal_x + line["y"] * normal_y
    while grew:
        grew = False
        for index in range(len(near)):
            edge = world.edges[near[index]]
            alike = edge[RADIUS] == line["radius"] and edge[PADDING] == line["padding"]
            if waiting[index] == np.inf or not alike:
                continue
            ends = _ends(world, near[index], group[size:])
            if line["body_fixed"]:
                seen = _paths_in_body(ends, motion)
                behind = span(seen, normal_x, normal_y)[0] > level + line["gap"] - 1e-7
            else:
                behind = span(ends, normal_x, normal_y)[1] < level + 1e-7
            if behind and (line["wall"] or _touches(group[:size], ends, world.body.half_width / 2)):
                waiting[index], size, grew = np.inf, size + 2, True
    return group[:size]


@kernel
def _touches(group: Array, ends: Array, distance: float) -> bool:
    for index in range(len(group)):
        for end in range(2):
            x, y = group[index, 0] - ends[end, 0], group[index, 1] - ends[end, 1]
            if x * x + y * y < distance * distance:
                return True
    return False


@kernel
def _in_line_frame(line: np.void, points: Array, side: float) -> Array:
    """The points in the line's frame, turned half round if `side` is -1."""
    seen = np.empty((len(points), 2))
    for index in range(len(points)):
        x, y = points[index, 0] - line["x"], points[index, 1] - line["y"]
        seen[index, 0] = side * (x * line["normal_x"] + y * line["normal_y"])
        seen[index, 1] = side * (y * line["normal_x"] - x * line["normal_y"])
    return seen


@kernel
def _add_fixed_rows(
    found: Separation, line: int, count: int, points: Array, horizon: Horizon
) -> int:
    """Add a row for each fixed point that the line could touch; gives the new count of rows."""
    seen, wall = _in_line_frame(found.lines[line], points, -1.0), found.lines[line]["wall"]
    slope, play = (0.0, horizon.line + horizon.play) if wall else (MAX_SLOPE, -1e-10)
    for index in range(len(seen)):
        if may_be_active(seen, index, slope, play):
            if count < len(found.rows):
                row = found.rows[count]
                row["line"], row["control"] = line, FIXED
                row["x"], row["y"] = -seen[index, 0], -seen[index, 1]
            count += 1
    return count


@kernel
def _add_moving_rows(
    found: Separation, line: int, count: int, sources: Array, paths: Array, horizon: Horizon
) -> int:
    """Add a row for each control point that the line could touch; gives the new count of rows."""
    own = found.lines[line]
    seen = _in_line_frame(own, paths, 1.0)
    slope, play = (0.0, horizon.line + horizon.play) if own["wall"] else (MAX_SLOPE, horizon.play)
    for index in range(len(seen)):
        source, control = index // CONTROL_POINTS, index % CONTROL_POINTS
        if 0 < control < CONTROL_POINTS - 1 and seen[index, 0] - own["radius"] > horizon.inner:
            continue
        # The ends of a point at rest coincide now, but each needs its own row.
        if may_be_active(seen[control::CONTROL_POINTS].copy(), source, slope, play):
            if count < len(found.rows):
                row = found.rows[count]
                row["line"], row["control"] = line, control
                row["x"], row["y"] = sources[source, 0], sources[source, 1]
            count += 1
    return count
