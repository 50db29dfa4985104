"""DXF entities as points, in the coordinates of the block or the drawing that holds them."""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from ezdxf.entities.boundary_paths import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.math import Vec3
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.errors import ProblemError
from trajopt.files.maps.base import filled

MAX_CURVE_POINTS = 20_000
_FRAME_VERTEX = 16  # the flag of a polyline's vertex that only steers a spline


class Flat(NamedTuple):
    """An entity seen from above. If it is `curved`, `shape` has chords in place of its curves."""

    shape: BaseGeometry
    curved: bool = False


def _chords(radius: float, angle: float, error: float) -> int:
    """Give how many chords keep within `error` of an arc, whose sagitta is at most r θ² / 8."""
    count = max(2, math.ceil(abs(angle) * max(math.sqrt(abs(radius) / (8 * error)), 1.0)))
    if count > MAX_CURVE_POINTS:
        raise ProblemError("a curve is kilometres long; check map.units, or raise map.tolerance")
    return count


def _plan(points: Iterable[Any], entity: Any = None, height: float = 0.0) -> Array:
    """Give x and y (n, 2). With an `entity`, the points are in its own plane, maybe mirrored."""
    if entity is not None:
        points = entity.ocs().points_to_wcs(Vec3(point[0], point[1], height) for point in points)
    return np.array([(point[0], point[1]) for point in points], float).reshape(-1, 2)


def _line(points: Array, closed: bool = False) -> BaseGeometry:
    if len(points) < 2:
        return shapely.LineString()
    return shapely.LineString([*points, points[0]] if closed else points)


def _bulged(vertices: Sequence[Any], closed: bool, error: float) -> list[tuple[float, float]]:
    """Follow vertices of x, y and bulge, which is the tangent of a quarter of the next arc."""
    ends = [complex(x, y) for x, y, _ in (*vertices, *vertices[:closed])]
    points = ends[:1]
    for start, end, (*_, bulge) in zip(ends, ends[1:], vertices, strict=False):
        if abs(bulge * (end - start)) > error / 1000:
            angle = 4 * math.atan(bulge)
            spoke = (end - start) / (cmath.rect(1, angle) - 1)  # from the centre to `start`
            turns = np.linspace(0, angle, _chords(abs(spoke), angle, error) + 1)[1:-1]
            points += list(start + spoke * (np.exp(1j * turns) - 1))
        points.append(end)
    return [(point.real, point.imag) for point in points]


def _arc_points(centre: Any, radius: float, first: float, span: float, error: float) -> Array:
    """`first` and `span` are in degrees."""
    angles = np.radians(
        first + np.linspace(0, span, _chords(radius, math.radians(span), error) + 1)
    )
    return np.column_stack(
        [centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)]
    )


def _ellipse_points(ellipse: Any, error: float) -> Array:
    span, radius = ellipse.param_span, ellipse.major_axis.magnitude * max(1, ellipse.ratio)
    steps = np.linspace(0, span, _chords(radius, span, error) + 1)
    return _plan(ellipse.vertices(ellipse.start_param + steps))


def _spline_points(spline: Any, error: float) -> Array:
    # ezdxf tests only the middle of each chord, so it is asked for far more than is needed.
    _chords(np.ptp(_plan(spline.control_points), axis=0).max(), 1.0, error / 8)
    dense = _line(_plan(spline.flattening(error / 8, segments=8)))
    return shapely.get_coordinates(shapely.simplify(dense, error / 2, preserve_topology=False))


def _closing(points: Array, error: float) -> Flat:
    """Give a curve, whose ends are made one point if they nearly meet."""
    closed = len(points) > 3 and math.dist(points[0], points[-1]) < error / 1000
    return Flat(_line(points[:-1] if closed else points, closed), curved=True)


def _arc(entity: Any, error: float) -> Flat:
    dxf, first, span = entity.dxf, 0.0, 360.0
    if entity.dxftype() == "ARC":
        first, span = dxf.start_angle, entity.construction_tool().angle_span
    points = _arc_points(dxf.center, dxf.radius, first, span, error)
    return _closing(_plan(points, entity, dxf.center.z), error)


def _polyline(entity: Any, error: float) -> Flat:
    """A wide polyline is as wide everywhere as at its widest."""
    dxf = entity.dxf
    if entity.dxftype() == "LWPOLYLINE":
        rows, height, width = entity.get_points("xybse"), dxf.elevation, dxf.const_width
    elif entity.is_3d_polyline:
        points = (v.dxf.location for v in entity.vertices if not v.dxf.flags & _FRAME_VERTEX)
        return Flat(_line(_plan(points), entity.is_closed))
    else:
        rows = [v.format("xybse") for v in entity.vertices if not v.dxf.flags & _FRAME_VERTEX]
        height, width = Vec3(dxf.elevation).z, max(dxf.default_start_width, dxf.default_end_width)
    width = max([width, *(max(row[3:]) for row in rows)])
    vertices = [row[:3] for row in rows]
    line = _line(_plan(_bulged(vertices, entity.is_closed, error), entity, height))
    curved = any(bulge for *_, bulge in vertices)
    if width > 0:  # the end of a chord is not square to its arc
        cap: Any = "square" if curved else "flat"
        line = shapely.buffer(line, width / 2, cap_style=cap, join_style="mitre")
    return Flat(line, curved)


def _edge_points(edge: Any, error: float) -> Array:
    if isinstance(edge, LineEdge):
        return _plan([edge.start, edge.end])
    if isinstance(edge, ArcEdge):
        span = edge.construction_tool().angle_span
        points = _arc_points(edge.center, edge.radius, edge.start_angle, span, error)
    elif isinstance(edge, EllipseEdge):
        points = _ellipse_points(edge.construction_tool(), error)
    else:
        return _spline_points(edge.construction_tool(), error)
    return points if edge.ccw else points[::-1]


def _hatch(entity: Any, error: float) -> Flat:
    """An outline within another is a hole, and one within that is solid again."""
    area: BaseGeometry = shapely.Polygon()
    curved = False
    for path in entity.paths.rendering_paths(entity.dxf.hatch_style):
        points: list[Any] = []
        if isinstance(path, PolylinePath):
            points, curved = _bulged(path.vertices, True, error), curved or path.has_bulge()
        else:
            for edge in path.edges:
                piece = _edge_points(edge, error)
                if points and math.dist(points[-1], piece[-1]) < math.dist(points[-1], piece[0]):
                    piece = piece[::-1]
                joined = bool(points) and math.dist(points[-1], piece[0]) < error / 1000
                points += list(piece[int(joined) :])
                curved |= not isinstance(edge, LineEdge)
        if points and math.dist(points[0], points[-1]) < error / 1000:
            points.pop()
        if len(points) > 2:
            area ^= filled(_plan(points, entity, entity.dxf.elevation.z)).buffer(0)
    return Flat(area, curved)


def _face(entity: Any, error: float) -> Flat:
    return Flat(filled(_plan(entity.wcs_vertices())))


FLATTENERS: dict[str, Callable[[Any, float], Flat]] = {
    "LINE": lambda entity, _: Flat(_line(_plan([entity.dxf.start, entity.dxf.end]))),
    "LWPOLYLINE": _polyline,
    "POLYLINE": _polyline,
    "ARC": _arc,
    "CIRCLE": _arc,
    "ELLIPSE": lambda e, error: _closing(_ellipse_points(e.construction_tool(), error), error),
    "SPLINE": lambda e, error: _closing(_spline_points(e.construction_tool(), error), error),
    "HATCH": _hatch,
    "SOLID": _face,
    "TRACE": _face,
    "3DFACE": _face,
}
"""By the type of entity. Each takes the entity, and how far a chord may be from its curve."""
