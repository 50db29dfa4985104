"""Lines that keep the car apart from nearby edges, over each whole interval of a motion.

Over an interval, a moving point follows a cubic, which stays inside the hull of its four Bézier
control points: its two ends, and each end moved a third of the interval along its velocity. A
line stands still in the world, with the car's corners moving before it, or rides with the car,
with the obstacle's vertices moving before it: whichever leaves more room. The first suits the
outside of a turn and the second the inside.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import ROOT, Extent, box_after, box_within
from trajopt.collision.hulls import Gap, can_lead, convex_hull, span, widest_gap
from trajopt.collision.world import AX, AY, BX, BY, RADIUS, World
from trajopt.compiled import kernel
from trajopt.geometry import Array, Indices

CONTROLS = 4  # control points of a cubic
MAX_SLOPE = 1.0  # a line may tilt by 45° in one program
LINES_PER_INTERVAL, ROWS_PER_LINE = 12, 24

# A line's frame has its origin at (x, y), and its normal toward the moving points. A `wall` lies
# on an edge that reaches well past the car both ways, so the line need not move.
LINE = np.dtype(
    [
        ("interval", np.int64),
        ("rides", np.int64),
        ("wall", np.int64),
        *((name, np.float64) for name in ("x", "y", "normal_x", "normal_y", "radius", "gap")),
    ]
)
# A still point is in its line's frame. A moving one is a corner on the car or a vertex in the
# world, at one of the interval's control points.
STILL = -1
ROW = np.dtype([("line", np.int64), ("control", np.int64), ("x", np.float64), ("y", np.float64)])


class Reach(NamedTuple):
    """Edges within `line` get a line, and inner control points within `inner` of it get a row."""

    line: float
    inner: float
    play: float  # how much the points may shift among themselves


class Separation(NamedTuple):
    """`counts` holds how many lines and rows are filled."""

    lines: np.ndarray
    rows: np.ndarray
    counts: Indices


def separate(world: World, controls: Array, reach: Reach) -> Separation:
    """`controls` (n, 4, 6) has x, y, cos θ, sin θ, then the advance and turn to the point."""
    capacity = LINES_PER_INTERVAL * len(controls)
    lines, rows = np.empty(capacity, LINE), np.empty(capacity * ROWS_PER_LINE, ROW)
    found = Separation(lines, rows, np.zeros(2, np.int64))
    _separate_intervals(world, controls, reach, found)
    return Separation(lines[: found.counts[0]], rows[: found.counts[1]], found.counts)


@kernel
def _moved(points: Array, controls: Array, rides: bool) -> Array:
    """Each point's control points: corners in the world, or vertices in the car's frame."""
    moved = np.empty((len(points) * CONTROLS, 2))
    for index in range(len(moved)):
        at = controls[index % CONTROLS]
        x, y, cos, sin, ahead, turn = at[0], at[1], at[2], at[3], at[4], at[5]
        point_x, point_y = points[index // CONTROLS, 0], points[index // CONTROLS, 1]
        if rides:
            along = (point_x - x) * cos + (point_y - y) * sin
            across = (point_y - y) * cos - (point_x - x) * sin
            moved[index, 0], moved[index, 1] = along - ahead + turn * across, across - turn * along
        else:
            along, across = point_x + ahead - turn * point_y, point_y + turn * point_x
            moved[index, 0] = x + along * cos - across * sin
            moved[index, 1] = y + along * sin + across * cos
    return moved


@kernel
def _edges_near(world: World, swept: Array, reach: float) -> Indices:
    (left, right), (bottom, top) = span(swept, 1.0, 0.0), span(swept, 0.0, 1.0)
    extent = Extent((left + right) / 2, (bottom + top) / 2, (right - left) / 2, (top - bottom) / 2)
    near, count = np.empty(len(world.edges), np.int64), 0
    leaves, box = len(world.boxes) // 2, ROOT
    while box:
        if box_within(world.boxes, box, extent, reach):
            if box < leaves:
                box *= 2
                continue
            near[count], count = box - leaves, count + 1
        box = box_after(box)
    return near[:count]


@kernel
def _ends(world: World, row: int, ends: Array) -> Array:
    edge = world.edges[row]
    ends[0, 0], ends[0, 1], ends[1, 0], ends[1, 1] = edge[AX], edge[AY], edge[BX], edge[BY]
    return ends[:2]


@kernel
def _is_wall(ends: Array, swept: Array, gap: Gap, overhang: float) -> bool:
    low, high = span(ends, gap.x, gap.y)
    (first, last), (car_first, car_last) = span(ends, -gap.y, gap.x), span(swept, -gap.y, gap.x)
    return high - low < 1e-9 and first + overhang < car_first and car_last < last - overhang


@kernel
def _touches(group: Array, ends: Array, distance: float) -> bool:
    for index in range(len(group)):
        for end in range(2):
            x, y = group[index, 0] - ends[end, 0], group[index, 1] - ends[end, 1]
            if x * x + y * y < distance * distance:
                return True
    return False


@kernel
def _shelter(world: World, near: Indices, gaps: Array, line: np.void, controls: Array) -> Array:
    """Vertices of the edges that the line also keeps off; their `gaps` become infinite.

    These are the chain of edges behind it that runs on from the nearest, whose gap is -inf.
    """
    group, size, grew = np.empty((2 * len(near) + 2, 2)), 0, True
    normal_x, normal_y = line["normal_x"], line["normal_y"]
    level = line["x"] * normal_x + line["y"] * normal_y
    while grew:
        grew = False
        for index in range(len(near)):
            if gaps[index] == np.inf or world.edges[near[index], RADIUS] != line["radius"]:
                continue
            ends = _ends(world, near[index], group[size:])
            if line["rides"]:
                seen = _moved(ends, controls, line["rides"] != 0)
                behind = span(seen, normal_x, normal_y)[0] > level + line["gap"] - 1e-7
            else:
                behind = span(ends, normal_x, normal_y)[1] < level + 1e-7
            if gaps[index] == -np.inf or (
                behind and (line["wall"] or _touches(group[:size], ends, world.body.half_width / 2))
            ):
                gaps[index], size, grew = np.inf, size + 2, True
    return group[:size]


@kernel
def _add_rows(found: Separation, points: Array, sources: Array, reach: Reach) -> None:
    """Rows for the points that could touch the newest line. Still points have no `sources`."""
    number = found.counts[0] - 1
    line, side = found.lines[number], 1.0 if len(sources) else -1.0
    seen = np.empty((len(points), 2))
    for index in range(len(points)):
        x, y = points[index, 0] - line["x"], points[index, 1] - line["y"]
        seen[index, 0] = side * (x * line["normal_x"] + y * line["normal_y"])
        seen[index, 1] = side * (y * line["normal_x"] - x * line["normal_y"])
    slope, play = MAX_SLOPE, reach.play if len(sources) else -1e-10
    if line["wall"]:
        slope, play = 0.0, reach.line + reach.play
    for index in range(len(points)):
        control = index % CONTROLS if len(sources) else STILL
        if control in (1, 2) and seen[index, 0] - line["radius"] > reach.inner:
            continue
        # The ends of a point at rest coincide now, but each needs its own row.
        rivals = seen if control == STILL else _at_control(seen, control)
        place = index if control == STILL else index // CONTROLS
        if found.counts[1] < len(found.rows) and can_lead(rivals, place, slope, play):
            row = found.rows[found.counts[1]]
            found.counts[1] += 1
            row["line"], row["control"] = number, control
            if control == STILL:
                row["x"], row["y"] = -seen[index, 0], -seen[index, 1]
            else:
                row["x"], row["y"] = sources[place, 0], sources[place, 1]


@kernel
def _at_control(points: Array, control: int) -> Array:
    chosen = np.empty((len(points) // CONTROLS, 2))
    for index in range(len(chosen)):
        for axis in range(2):
            chosen[index, axis] = points[index * CONTROLS + control, axis]
    return chosen


@kernel
def _best_gap(corners: Array, swept: Array, ends: Array, controls: Array) -> tuple[Gap, bool]:
    """The wider of the gaps for a line that stands and for one that rides, and whether it rides."""
    standing = widest_gap(swept, ends)
    riding = widest_gap(convex_hull(_moved(ends, controls, len(ends) > 0)), corners)
    rides = riding.width > standing.width + 1e-6
    return riding if rides else standing, rides


@kernel
def _place_line(line: np.void, gap: Gap, still: Array, moving: Array) -> None:
    """On the still points' front, near the moving ones, so that a tilt shifts them little."""
    level = span(still, gap.x, gap.y)[1]
    (first, last), (low, high) = span(still, -gap.y, gap.x), span(moving, -gap.y, gap.x)
    middle = (max(first, low) + min(last, high)) / 2
    line["x"], line["y"] = level * gap.x - middle * gap.y, level * gap.y + middle * gap.x
    line["normal_x"], line["normal_y"], line["gap"] = gap.x, gap.y, gap.width


@kernel
def _separate_intervals(world: World, controls: Array, reach: Reach, found: Separation) -> None:
    body, corners, ends = world.body, np.empty((4, 2)), np.empty((2, 2))
    for corner in range(4):
        corners[corner, 0] = body.front if corner in (1, 2) else body.back
        corners[corner, 1] = math.copysign(body.half_width, corner - 1.5)
    for interval in range(len(controls)):
        motion = controls[interval]
        moved_corners = _moved(corners, motion, interval < 0)
        swept = convex_hull(moved_corners)
        near = _edges_near(world, swept, reach.line)
        gaps = np.empty(len(near))
        for index in range(len(near)):
            gap = _best_gap(corners, swept, _ends(world, near[index], ends), motion)[0]
            distance = gap.width - world.edges[near[index], RADIUS]
            gaps[index] = distance if distance < reach.line else np.inf
        for _ in range(min(LINES_PER_INTERVAL, len(near))):
            nearest = gaps.argmin()
            if gaps[nearest] == np.inf:
                break
            gap, rides = _best_gap(corners, swept, _ends(world, near[nearest], ends), motion)
            line = found.lines[found.counts[0]]
            found.counts[0] += 1
            line["interval"], line["radius"] = interval, world.edges[near[nearest], RADIUS]
            line["rides"] = rides
            line["wall"] = not rides and _is_wall(ends, swept, gap, reach.line)
            if rides:
                _place_line(line, gap, corners, _moved(ends, motion, rides))
            else:
                _place_line(line, gap, ends, swept)
            gaps[nearest] = -np.inf
            vertices = convex_hull(_shelter(world, near, gaps, line, motion))
            _add_rows(found, corners if rides else vertices, corners[:0], reach)
            if rides:
                _add_rows(found, _moved(vertices, motion, rides), vertices, reach)
            else:
                _add_rows(found, moved_corners, corners, reach)
