"""The ground that a map covers, which is the boundary of a problem that gives none."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place
from trajopt.files.maps.base import Context, span_text
from trajopt.vehicles.car import Car

SWING = 0.25  # of the vehicle's width; room for an end that overhangs the drawing to steer
_HAIR = 1e-6  # m
_AT_THE_BOUNDARY = re.compile(r"(outside|from) the boundary, |touches the boundary;")
_TOO_FAR = " m from the start, and the limit is "


def extent_of(shapes: Sequence[BaseGeometry]) -> Array:
    """Give the corners (4, 2) of the rectangle round some shapes.

    It is upright or lies along their longest side, whichever is smaller. An upright rectangle
    round a slanted site would have empty corners, through which a car could get round a wall.
    """
    lines = shapely.get_parts(shapely.get_parts(np.array(shapes)))
    points, owners = shapely.get_coordinates(lines, return_index=True)
    spots = points @ (1, 1j)
    sides = np.diff(spots, append=spots[-1]) * (np.diff(owners, append=-1) == 0)
    longest = sides[np.abs(sides).argmax()]
    upright = shapely.box(*shapely.total_bounds(lines))
    if longest:
        along = longest / abs(longest)
        seen = (spots - spots[0]) / along
        box = shapely.box(seen.real.min(), seen.imag.min(), seen.real.max(), seen.imag.max())
        if box.area < 0.999 * upright.area:
            return place(shapely.get_coordinates(box)[:4], (*points[0], float(np.angle(along))))
    return shapely.get_coordinates(upright)[:4]


def has_room(extent: Array, car: Car | None) -> bool:
    """Tell whether a rectangle (4, 2) can hold the car or, without one, has any area."""
    width, length = sorted(np.hypot(*np.diff(extent[:3], axis=0).T))
    return bool(width > _HAIR if car is None else width > car.width and length > car.length)


def boundary_on(extent: Array, ends: Sequence[Sequence[float]], context: Context) -> Array:
    """Give the boundary (n, 2) of a problem on a drawing of this extent.

    Each of the `ends` is a pose and any hitch angles. The vehicle may overhang the drawing there,
    as at the open end of a road, if its rear axle is on it.
    """
    if (car := context.car) is None:
        return extent
    drawn = shapely.Polygon(extent)
    bays = [
        body.buffer(context.clearance + SWING * car.width, join_style="mitre")
        for body in _bodies(car, [end for end in ends if _is_on(extent, end)])
        if not drawn.covers(body.buffer(context.clearance + _HAIR, join_style="mitre"))
    ]
    rim = shapely.get_exterior_ring(shapely.union_all([drawn, *bays]))
    return shapely.get_coordinates(rim)[:-1]


def _is_on(extent: Array, point: Sequence[float]) -> bool:
    return bool(shapely.dwithin(shapely.Polygon(extent), shapely.Point(point[:2]), _HAIR))


def _bodies(car: Car, ends: Sequence[Sequence[float]]) -> Iterator[BaseGeometry]:
    """Give the convex hull of the whole vehicle at each end, with its rear axle."""
    for end in ends:
        placed = zip(car.bodies, car.body_poses(end), strict=True)
        corners = [place(body.outline, pose) for body, pose in placed]
        yield shapely.MultiPoint(np.vstack([*corners, end[:2]])).convex_hull


def boundary_advice(extent: Array, context: Context) -> str:
    """Advise a `boundary`, with one that holds the drawing and both ends as an example."""
    points = np.vstack([extent, *context.ends])
    margin = context.car.overall_length + context.clearance if context.car else 1.0
    left, bottom = (math.floor(value) for value in points.min(axis=0) - margin)
    right, top = (math.ceil(value) for value in points.max(axis=0) + margin)
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return (
        "say where the vehicle may drive, on the first line of the problem file, such as "
        f"boundary = {corners}"
    )


def explained_on_image(fault: str, edge: Array) -> str:
    """Reword an error that comes of an image's edge, as the user wrote no boundary."""
    if not _AT_THE_BOUNDARY.search(fault):
        return fault
    return (
        f"{fault.partition(': ')[0]}: the vehicle is not wholly on the image, which covers "
        f"{span_text(edge)}; move it, or check the map's scale and origin"
    )


def explained_on_drawing(fault: str, extent: Array, context: Context) -> str:
    """Reword an error that comes of the drawing's extent, as the user wrote no boundary."""
    field = fault.partition(": ")[0]
    if _TOO_FAR in fault:
        ends = {"start": context.start, "goal": context.goal}
        field = next((name for name, end in ends.items() if end and not _is_on(extent, end)), "")
        if not field:
            return f"{fault}. Check map.units, or give the problem a boundary round the route"
    elif not _AT_THE_BOUNDARY.search(fault):
        return fault
    return (
        f"{field}: the vehicle is not wholly on the drawing, which covers {span_text(extent)}; "
        f"move it, or {boundary_advice(extent, context)}"
    )
