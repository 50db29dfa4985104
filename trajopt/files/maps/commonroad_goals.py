"""A CommonRoad planning problem as `[start]` and `[goal]`.

CommonRoad places a vehicle by its centre, and we by its rear axle. Its goal is a region, and ours
is a pose with tolerances, so we choose one whose every allowed end lies in that region.
"""

import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose, place
from trajopt.errors import ProblemError
from trajopt.files.maps.base import Context, Table, filled
from trajopt.files.maps.commonroad_shapes import (
    Shape,
    child,
    interval,
    number,
    points_of,
    pose_of,
    shapes_of,
)
from trajopt.vehicles.car import Car

PLACES = 400  # that are tried for the vehicle in a goal region


def start_table(state: Element, car: Car | None) -> Table:
    """Give `[start]` for an initial state."""
    centre, speed = pose_of(state), number(state, "velocity/exact", 0.0)
    table = _axle_table(centre, _ahead(car)) | {"speed": speed}
    if car and speed and (yaw_rate := number(state, "yawRate/exact", 0.0)):
        table["steering_deg"] = math.degrees(car.steering_for(yaw_rate / speed))
    return table


def goal_table(state: Element, root: Element, solids: Sequence[Shape], context: Context) -> Table:
    """Give `[goal]` for a goal state: the middle of its region, or nearby where the car fits."""
    if (position := state.find("position")) is None:
        raise ProblemError("its goal has no position; write a [goal] in the problem file")
    region, along = _region(position, root)
    low, high = interval(state, "orientation") or (along - math.pi, along + math.pi)
    heading, swing = (low + high) / 2, min(abs(high - low) / 2, math.pi)
    centre = _place_in(region, heading, solids, context)
    room, ahead = region.boundary.distance(shapely.Point(centre)), _ahead(context.car)
    if swing == math.pi and room > abs(ahead):  # the centre is inside, however the car is turned
        room, ahead = room - abs(ahead), 0.0
    elif ahead:  # turning about the axle moves the centre, and may use half of the room
        swing = min(swing, room / 2 / abs(ahead))
        room -= swing * abs(ahead)
    slowest, fastest = interval(state, "velocity") or (0.0, 0.0)
    return _axle_table(Pose(centre[0], centre[1], heading), ahead) | {
        "position_tolerance": room,
        "heading_tolerance_deg": math.degrees(swing),
        "speed": min(max(0.0, slowest), fastest),
    }


def _ahead(car: Car | None) -> float:
    """How far the vehicle's centre is ahead of its rear axle."""
    return car.length / 2 - car.rear_overhang if car else 0.0


def _axle_table(centre: Pose, ahead: float) -> Table:
    x, y = place([(-ahead, 0.0)], centre)[0].tolist()
    return {"x": x, "y": y, "heading_deg": math.degrees(centre.theta)}


def _region(
    position: Element, root: Element
) -> tuple[shapely.Polygon | shapely.MultiPolygon, float]:
    """Give the goal's area, and the heading (rad) along it."""
    wanted = {item.get("ref") for item in position.findall("lanelet")}
    areas, along = [], number(position, "rectangle/orientation", 0.0)
    for lanelet in root.findall("lanelet"):
        if lanelet.get("id") in wanted:
            left, right = (points_of(child(lanelet, side)) for side in ("leftBound", "rightBound"))
            areas.append(filled(np.vstack([left, right[::-1]])))
            middle = len(left) // 2
            along = math.atan2(*(left[middle] - left[middle - 1])[::-1])
    if not wanted:
        areas = [shape.core.buffer(shape.radius) for shape in shapes_of(position)]
    region = shapely.union_all(areas).buffer(0)
    if not region.area:
        raise ProblemError("its goal has no area; write a [goal] in the problem file")
    return region, along


def _place_in(
    region: shapely.Polygon | shapely.MultiPolygon,
    heading: float,
    solids: Sequence[Shape],
    context: Context,
) -> Array:
    """Give the place for the vehicle's centre that is free, deep in the region, and central."""
    widest = shapely.maximum_inscribed_circle(region)
    middle = region.centroid
    rings = [region.buffer(-share * widest.length).boundary for share in (0.9, 0.5, 0.1)]
    places = [middle] if region.buffer(-0.9 * widest.length).contains(middle) else []
    for ring in rings:
        if not ring.is_empty:
            points = shapely.line_interpolate_point(ring, np.linspace(0, ring.length, PLACES))
            places += sorted(points, key=middle.distance)
    centres = shapely.get_coordinates([*places, shapely.get_point(widest, 0)])
    if (car := context.car) and solids:
        poses = np.column_stack([centres, np.full(len(centres), heading)])
        bodies = shapely.polygons(place(car.body.outline - (_ahead(car), 0), poses))
        reach = np.array([solid.radius for solid in solids]) + 2 * context.clearance
        cores = [solid.core for solid in solids]
        _, blocked = shapely.STRtree(np.asarray(bodies)).query(cores, "dwithin", reach)
        if len(free := np.delete(centres, blocked, axis=0)):
            return np.asarray(free[0])
    return np.asarray(centres[0])
