"""The ground that a DXF hatch covers.

Programs store a hatch's edges in any order and direction, and flag its loops as they please. So
only the geometry is trusted, and whatever it leaves in doubt is solid.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from ezdxf.entities.boundary_paths import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.lldxf.const import HATCH_STYLE_IGNORE
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.files.maps.base import filled
from trajopt.files.maps.dxf_curves import (
    Flat,
    arc_points,
    bulged,
    ellipse_points,
    plan,
    spline_points,
)

WIDE_GAP = 0.01  # of a loop's size; with two such gaps, it could be closed in several ways


def flat_hatch(entity: Any, error: float) -> Flat:
    """Give all that a hatch's loops enclose, without its holes."""
    loops, doubtful = [], []
    for path in entity.paths:
        for chain in _chains(_pieces(path, error), error):
            points = plan(_joined(chain, error / 1000), entity, entity.dxf.elevation.z)
            if _wide_gaps(chain) > 1:
                doubtful.append(shapely.MultiPoint(points).convex_hull)
            else:
                loops.append(filled(points))
    if entity.dxf.hatch_style != HATCH_STYLE_IGNORE:
        loops = _without_holes(loops, error)
    return Flat(shapely.union_all([*loops, *doubtful]), any(map(_is_curved, entity.paths)))


def _is_curved(path: Any) -> bool:
    if isinstance(path, PolylinePath):
        return path.has_bulge()
    return not all(isinstance(edge, LineEdge) for edge in path.edges)


def _pieces(path: Any, error: float) -> list[Array]:
    """Give the lines (n, 2) that a boundary path is made of."""
    if not isinstance(path, PolylinePath):
        lines = [shapely.LineString(_edge_points(edge, error)) for edge in path.edges]
        merged = shapely.line_merge(shapely.MultiLineString(lines))
        return [shapely.get_coordinates(line) for line in shapely.get_parts(merged)]
    if len(path.vertices) < 2:
        return []
    points = bulged(path.vertices, True, error)
    if not path.is_closed and path.vertices[-1][2]:  # its last arc may be drawn, or only the chord
        points.append(path.vertices[-1][:2])
    return [np.array(points)]


def _edge_points(edge: Any, error: float) -> Array:
    if isinstance(edge, LineEdge):
        return plan([edge.start, edge.end])
    if isinstance(edge, ArcEdge):
        span = edge.construction_tool().angle_span
        return arc_points(edge.center, edge.radius, edge.start_angle, span, error)
    if isinstance(edge, EllipseEdge):
        return ellipse_points(edge.construction_tool(), error)
    return spline_points(edge.construction_tool(), error)


def _chains(pieces: Sequence[Array], near: float) -> Iterator[list[Array]]:
    """Put lines end to end, the nearest first, and give the lines of each loop in order.

    A loop is whole when its ends are `near` each other and no other line is, or none is left.
    """
    free = np.array([piece[[0, -1]] @ (1, 1j) for piece in pieces])  # the ends of unused lines
    chain: deque[Array] = deque()
    for _ in pieces:
        if chain:
            ends = np.array([chain[0][0], chain[-1][-1]]) @ (1, 1j)
            gaps = np.abs(free - ends[:, None, None])
            at_tail, index, by_its_tail = np.unravel_index(gaps.argmin(), gaps.shape)
            if abs(ends[1] - ends[0]) <= near < gaps.min():
                yield list(chain)
                chain.clear()
        else:
            at_tail = index = by_its_tail = np.intp(0)
        piece = pieces[index][::-1] if at_tail == by_its_tail else pieces[index]
        (chain.append if at_tail else chain.appendleft)(piece)
        free[index] = np.inf
    if chain:
        yield list(chain)


def _joined(chain: Sequence[Array], rounding: float) -> Array:
    """Give a loop's corners (n, 2). Ends that differ only by `rounding` become one corner."""
    pairs = zip(chain, [*chain[1:], chain[0]], strict=True)
    return np.vstack(
        [
            line[:-1] if np.hypot(*(after[0] - line[-1])) < rounding else line
            for line, after in pairs
        ]
    )


def _wide_gaps(chain: Sequence[Array]) -> int:
    heads, tails = (np.array([line[end] for line in chain]) for end in (0, -1))
    gaps = np.hypot(*(np.roll(heads, -1, axis=0) - tails).T)
    return int((gaps > WIDE_GAP * np.ptp(np.vstack(chain), axis=0).max()).sum())


def _without_holes(loops: Sequence[BaseGeometry], error: float) -> list[BaseGeometry]:
    """Give the solid loops, each without its holes.

    A loop is a hole if the smallest loop round it is solid, and it neither crosses nor repeats one.
    """
    if len(loops) < 2:
        return list(loops)
    loops = sorted(loops, key=lambda loop: -loop.area)
    cores = shapely.buffer(np.array(loops), -2 * error)  # the chords of curves that touch may cross
    tree = shapely.STRtree(loops)
    shapely.prepare(np.array(loops))
    solids: dict[int, list[BaseGeometry]] = {}  # the holes of each solid loop
    for index, (loop, core) in enumerate(zip(loops, cores, strict=True)):
        met = set(tree.query(core, "intersects").tolist()) - {index}
        around = {other for other in met if loops[other].covers(core)}
        within = {other for other in met if cores[other].is_empty or loop.covers(cores[other])}
        parent = max((other for other in around if other < index), default=None)
        if parent in solids and parent not in within and met == around | within:
            solids[parent].append(loop)
        else:
            solids[index] = []
    return [loops[index] - shapely.union_all(holes) for index, holes in solids.items()]
