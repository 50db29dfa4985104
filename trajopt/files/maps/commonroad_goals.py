"""A CommonRoad planning problem as `[start]` and `[goal]`.

CommonRoad places a vehicle by its centre, and we by its rear axle.
"""

import math
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place
from trajopt.core.shapes import Shape
from trajopt.errors import ProblemError
from trajopt.files.maps.base import Table
from trajopt.files.maps.commonroad_shapes import interval, lanelet_area, number, pose_of, shapes_of
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input

PARKING_SPEED = 3.0  # m/s; a vehicle that starts faster is on its way, and need not stop
SMALLEST_PART = 0.25  # of the largest convex part of a goal's area; smaller ones are passed over
NO_POSITION = Message("maps.goal_no_position")


def start_table(state: Element, car: Car | None) -> Table:
    """Give `[start]` for an initial state."""
    centre, speed = pose_of(state), number(state, "velocity/exact", 0.0)
    x, y = place([(-car.centre if car else 0.0, 0.0)], centre)[0].tolist()
    table = {"x": x, "y": y, "heading_deg": math.degrees(centre.theta), "speed": speed}
    if car and speed and (yaw_rate := number(state, "yawRate/exact", 0.0)):
        steering = np.clip(car.steering_for(yaw_rate / speed), -car.max_steering, car.max_steering)
        table["steering_deg"] = math.degrees(steering)
    return table


def goal_table(state: Element, root: Element, start: Table) -> Table:
    """Give the place, the heading and the speed of `[goal]` for a goal state."""
    region = _convex_part(goal_areas(state, root), shapely.Point(start["x"], start["y"]))
    table: Table = {"region": region.tolist(), "holds": "centre"}
    if (headings := interval(state, "orientation")) and abs(np.ptp(headings)) < math.tau:
        low, high = map(math.degrees, headings)
        table |= {"heading_deg": (low + high) / 2, "heading_tolerance_deg": abs(high - low) / 2}
    wanted = start["speed"] if abs(start["speed"]) > PARKING_SPEED else 0.0
    if speeds := interval(state, "velocity"):
        return table | {"speed": min(max(wanted, speeds[0]), speeds[1])}
    return table | {"speed": "any" if wanted else 0.0}


def window(state: Element, step: float) -> Table:
    """Give `earliest` and `latest` for a goal state. A time step lasts `step` seconds."""
    steps = interval(state, "time")
    return {"earliest": steps[0] * step, "latest": steps[1] * step} if steps else {}


def goal_areas(state: Element, root: Element) -> list[BaseGeometry]:
    """Give the shapes or the lanelets that a goal state names. Raises `ProblemError` if none."""
    if (position := state.find("position")) is None:
        raise ProblemError(NO_POSITION)
    if wanted := {item.get("ref") for item in position.findall("lanelet")}:
        areas = [lanelet_area(one) for one in root.findall("lanelet") if one.get("id") in wanted]
    else:
        areas = [shape.core.buffer(shape.radius) for shape in shapes_of(position)]
    if not (areas := [area for area in areas if area.area]):
        raise bad_input("maps.goal_no_area")
    return areas


def _convex_part(areas: list[BaseGeometry], start: shapely.Point) -> Array:
    """Give the corners of the areas' union or, if that is not convex, of a large and near part."""
    whole = shapely.get_parts(shapely.union_all(areas))
    if shapely.get_num_interior_rings(whole).any():
        whole = shapely.get_parts(np.array(areas))
    parts = [shapely.Polygon(part) for area in whole for part in _convex_parts(area)]
    least = SMALLEST_PART * max(part.area for part in parts)
    best = min((part for part in parts if part.area >= least), key=start.distance)
    return shapely.get_coordinates(best)[:-1]


def _convex_parts(area: shapely.Polygon) -> tuple[Array, ...]:
    if area.convex_hull.area <= area.area * (1 + 1e-9):
        return (shapely.get_coordinates(area.convex_hull)[:-1],)
    # Fewer corners are quicker to cut up. What is taken off first keeps them all inside.
    detail = shapely.maximum_inscribed_circle(area).length / 20
    inner = shapely.get_parts(area.buffer(-detail, join_style="mitre").simplify(detail))
    rings = (shapely.get_coordinates(shapely.orient_polygons(one).exterior)[:-1] for one in inner)
    return tuple(part for ring in rings for part in Shape(ring).convex_parts)
