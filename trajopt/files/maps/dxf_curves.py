"""DXF entities as points, in the coordinates of the block or the drawing that holds them."""

import cmath
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from ezdxf.math import Vec3
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array
from trajopt.files.maps.base import filled
from trajopt.wording import bad_input, bad_value

MAX_CURVE_POINTS = 20_000
_FRAME_VERTEX = 16  # the flag of a polyline's vertex that only steers a spline


class Flat(NamedTuple):
    """An entity seen from above. If it is `curved`, `shape` has chords in place of its curves.

    A line is `wide` if it has a width, and that is then the ground that it covers.
    """

    shape: BaseGeometry
    curved: bool = False
    wide: BaseGeometry | None = None


def _chords(radius: float, angle: float, error: float) -> int:
    """Give how many chords keep within `error` of an arc, whose sagitta is at most r θ² / 8."""
    count = max(2, math.ceil(abs(angle) * max(math.sqrt(abs(radius) / (8 * error)), 1.0)))
    if count > MAX_CURVE_POINTS:
        raise bad_input("maps.curve_kilometres_long")
    return count


def plan(points: Iterable[Any], entity: Any = None, height: float = 0.0) -> Array:
    """Give x and y (n, 2). With an `entity`, the points are in its own plane, maybe mirrored."""
    if entity is not None:
        points = entity.ocs().points_to_wcs(Vec3(point[0], point[1], height) for point in points)
    found = np.array([(point[0], point[1]) for point in points], float).reshape(-1, 2)
    if not np.isfinite(found).all():
        raise bad_value("maps.coordinate_not_finite")
    return found


def _line(points: Array, closed: bool = False) -> BaseGeometry:
    if len(points) < 2:
        return shapely.LineString()
    return shapely.LineString([*points, points[0]] if closed else points)


def bulged(vertices: Sequence[Any], closed: bool, error: float) -> list[tuple[float, float]]:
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


def arc_points(centre: Any, radius: float, first: float, span: float, error: float) -> Array:
    """Give points (n, 2) along an arc. `first` and `span` are in degrees."""
    angles = np.radians(
        first + np.linspace(0, span, _chords(radius, math.radians(span), error) + 1)
    )
    return np.column_stack(
        [centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)]
    )


def ellipse_points(ellipse: Any, error: float) -> Array:
    """Give points (n, 2) whose chords keep within `error` of an ellipse or a part of one."""
    span, radius = ellipse.param_span, ellipse.major_axis.magnitude * max(1, ellipse.ratio)
    steps = np.linspace(0, span, _chords(radius, span, error) + 1)
    return plan(ellipse.vertices(ellipse.start_param + steps))


def spline_points(spline: Any, error: float) -> Array:
    """Give points (n, 2) whose chords keep within `error` of a spline."""
    # ezdxf tests only the middle of each chord, so it is asked for far more than is needed.
    _chords(np.ptp(plan(spline.control_points), axis=0).max(), 1.0, error / 8)
    dense = _line(plan(spline.flattening(error / 8, segments=8)))
    return shapely.get_coordinates(shapely.simplify(dense, error / 2, preserve_topology=False))


def _closing(points: Array, error: float) -> Flat:
    """Give a curve, whose ends are made one point if they nearly meet."""
    closed = len(points) > 3 and math.dist(points[0], points[-1]) < error / 1000
    return Flat(_line(points[:-1] if closed else points, closed), curved=True)


def flat_line(entity: Any, error: float) -> Flat:
    """Give a straight line."""
    return Flat(_line(plan([entity.dxf.start, entity.dxf.end])))


def flat_ellipse(entity: Any, error: float) -> Flat:
    """Give an ellipse or a part of one."""
    return _closing(ellipse_points(entity.construction_tool(), error), error)


def flat_spline(entity: Any, error: float) -> Flat:
    """Give a spline."""
    return _closing(spline_points(entity.construction_tool(), error), error)


def flat_arc(entity: Any, error: float) -> Flat:
    """Give an arc or a circle."""
    dxf, first, span = entity.dxf, 0.0, 360.0
    if entity.dxftype() == "ARC":
        first, span = dxf.start_angle, entity.construction_tool().angle_span
    points = arc_points(dxf.center, dxf.radius, first, span, error)
    return _closing(plan(points, entity, dxf.center.z), error)


def flat_polyline(entity: Any, error: float) -> Flat:
    """Give a polyline. A wide one is as wide everywhere as at its widest."""
    dxf = entity.dxf
    if entity.dxftype() == "LWPOLYLINE":
        rows, height, width = entity.get_points("xybse"), dxf.elevation, dxf.const_width
    elif entity.is_3d_polyline:
        points = (v.dxf.location for v in entity.vertices if not v.dxf.flags & _FRAME_VERTEX)
        return Flat(_line(plan(points), entity.is_closed))
    else:
        rows = [v.format("xybse") for v in entity.vertices if not v.dxf.flags & _FRAME_VERTEX]
        height, width = Vec3(dxf.elevation).z, max(dxf.default_start_width, dxf.default_end_width)
    width = max([width, *(max(row[3:]) for row in rows)])
    vertices = [row[:3] for row in rows]
    line = _line(plan(bulged(vertices, entity.is_closed, error), entity, height))
    curved = any(bulge for *_, bulge in vertices)
    if width > 0:  # the end of a chord is not square to its arc
        cap: Any = "square" if curved else "flat"
        wide = shapely.buffer(line, width / 2, cap_style=cap, join_style="mitre")
        return Flat(line, curved, wide)
    return Flat(line, curved)


def flat_face(entity: Any, error: float) -> Flat:
    """Give a filled triangle or quadrilateral."""
    return Flat(filled(plan(entity.wcs_vertices())))
