"""The ground that a map covers, which is the boundary of a problem that gives none."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place
from trajopt.errors import Issue
from trajopt.files.maps.base import Context, span_text
from trajopt.wording import Message
from trajopt.wording.message import mentions

SWING = 0.25  # of the vehicle's width; room for an end that overhangs the drawing to steer
_HAIR = 1e-6  # m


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


def boundary_on(
    extent: Array, ends: Sequence[Sequence[float]], areas: Sequence[Array], context: Context
) -> Array | None:
    """Give the boundary (n, 2) of a problem on ground of this extent; `None` if it has no area.

    Each of the `ends` is a pose and any hitch angles. The vehicle may overhang the ground there, as
    at the open end of a road. If one is off the ground, or one of the `areas` (m, 2) that it must
    reach is, the ground grows to the convex hull with it.
    """
    ground: BaseGeometry = shapely.Polygon(extent).buffer(0)
    if (car := context.car) is not None:
        room = context.clearance + SWING * car.width
        bodies = [shapely.MultiPoint(np.vstack(car.solids_at(end))).convex_hull for end in ends]
        bays = [
            body.buffer(room, join_style="mitre")
            for body in bodies
            if not ground.covers(body.buffer(context.clearance + _HAIR, join_style="mitre"))
        ]
        reached = [shapely.MultiPoint(area).convex_hull for area in areas]
        off = [one.buffer(car.overall_length) for one in reached if not ground.intersects(one)]
        is_joined = not off and all(map(ground.intersects, bodies))
        ground = shapely.union_all([ground, *bays, *off])
        if not is_joined:
            ground = shapely.union(ground, shapely.MultiPoint(extent)).convex_hull
    return shapely.get_coordinates(shapely.get_exterior_ring(ground))[:-1] if ground.area else None


def _is_on(extent: Array, point: Sequence[float]) -> bool:
    return bool(shapely.dwithin(shapely.Polygon(extent), shapely.Point(point[:2]), _HAIR))


def boundary_advice(extent: Array, context: Context) -> str:
    """Advise a `boundary`, with one that holds the drawing and both ends as an example."""
    points = np.vstack([extent, *context.ends])
    margin = context.car.overall_length + context.clearance if context.car else 1.0
    left, bottom = (math.floor(value) for value in points.min(axis=0) - margin)
    right, top = (math.ceil(value) for value in points.max(axis=0) + margin)
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return Message("maps.boundary_advice", corners=corners)


def _is_at_the_boundary(issue: Issue) -> bool:
    keys = ("problem.outside_boundary", "word.the boundary")
    return any(mentions(issue.message, key) for key in keys)


def explained_on_image(issue: Issue, edge: Array) -> Issue:
    """Reword an issue that comes of an image's edge, as the user wrote no boundary."""
    if not _is_at_the_boundary(issue):
        return issue
    return issue._replace(message=Message("maps.off_image", span=span_text(edge)))


def explained_on_drawing(issue: Issue, extent: Array, context: Context) -> Issue:
    """Reword an issue that comes of the drawing's extent, as the user wrote no boundary."""
    field, fault = issue.field, issue.message
    if mentions(fault, "problem.too_far"):
        ends = {"start": context.start, "goal": context.goal}
        field = next((name for name, end in ends.items() if end and not _is_on(extent, end)), "")
        if not field:
            return issue._replace(message=Message("maps.check_map_units", fault=fault))
    elif not _is_at_the_boundary(issue):
        return issue
    span, advice = span_text(extent), boundary_advice(extent, context)
    message = Message("maps.off_drawing", span=span, advice=advice)
    return issue._replace(field=field, message=message)
