"""Where the rear axle might be, on its way and at its end. Both err on the hopeful side.

These functions take a local scenario, whose start is at the origin.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trajopt.core.geometry import Array, place, rectangle
from trajopt.scene.goals import PoseGoal, SingleGoal
from trajopt.scene.lane_graph import SLACK
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.scene.surroundings import Surroundings

# A buffer may stray by a hundredth of its distance, and must never close a gap that is open.
_BUFFER_SHARE = 0.98
_SIDES = 32  # of the polygon round a disc or an ellipse


def arrival_area(scenario: Scenario, goal: SingleGoal) -> shapely.Polygon:
    """Give a convex area that holds every position of the rear axle at a goal or a waypoint."""
    car = scenario.car
    if isinstance(goal, RegionGoal):
        return _grown(shapely.Polygon(goal.points), abs(car.centre) * goal.by_centre)
    if isinstance(goal, PoseGoal):
        return _grown(shapely.Point(goal.destination), goal.position_tolerance)
    slot, tilt = goal.slot, goal.heading_tolerance
    if goal.first_body:  # then the last trailer's hitch is known, and the car is within reach of it
        last, links = car.trailers[-1], sum(abs(t.hitch_offset) + t.wheelbase for t in car.trailers)
        back, front = last.wheelbase + last.rear_overhang - slot.length / 2, slot.length / 2
        hitches = place(
            rectangle(back, front - last.front_overhang, slot.width - last.width),
            (slot.x, slot.y, slot.heading),
        )
        swing = tilt * (
            last.wheelbase + last.width + abs(last.rear_overhang) + abs(last.front_overhang)
        )
        return _grown(shapely.Polygon(hitches), links - last.wheelbase + swing)
    body = np.array([car.length, car.width])
    extent = np.minimum(body, body * math.cos(tilt) + body[::-1] * math.sin(tilt))
    if car.outline:  # it may lack corners or be lopsided; a tilt moves no point further than this
        aside = car.body.outline[:, 1]
        extent = np.array([car.length, 2 * min(aside.max(), -aside.min())]) - np.hypot(*body) * tilt
    play = np.maximum(np.array([slot.length, slot.width]) - 2 * goal.margin - extent, 0) / 2
    swing = abs(car.length / 2 - car.rear_overhang) * tilt
    is_fixed = goal.centred and not car.trailers  # trailers move the car off the slot's middle
    along, across = play * (not is_fixed) + swing + SLACK
    return shapely.Polygon(place(rectangle(-along, along, 2 * across), slot.centred(car)))


def _grown(shape: shapely.Point | shapely.Polygon, distance: float) -> shapely.Polygon:
    # A buffer cuts its arcs short.
    return shape.buffer((distance + SLACK) / math.cos(math.tau / _SIDES), quad_segs=_SIDES // 4)


def axle_space(
    scenario: Scenario,
    arrivals: Sequence[shapely.Polygon],
    within: shapely.Polygon | None = None,
    radius: float | None = None,
    start: Sequence[float] = (0, 0),
) -> shapely.Polygon:
    """Give a connected area that holds every position that the rear axle can reach `within` one.

    The body covers a disc about the axle, so the axle keeps that radius and the clearance from
    everything. Each of `arrivals` counts as free. Another disc has its own `radius` and `start`.
    """
    car, around = scenario.car, Surroundings(scenario)
    if radius is None:
        radius = shapely.LinearRing(car.body.outline).distance(shapely.Point(0, 0))
    reach, shapes = (
        _BUFFER_SHARE * (radius + around.clearances + around.radii),
        around.tree.geometries,
    )
    ground: BaseGeometry | None = around.ground
    if within is not None:
        near = np.sort(around.tree.query(within, "dwithin", reach.max(initial=0)))
        reach, shapes = reach[near], shapes[near]
        ground = within if ground is None else within & ground
    blocked = shapely.buffer(shapes, reach, quad_segs=2)
    if ground is None:
        lanes = [shapely.Polygon(lane.corners) for lane in scenario.lanes]
        everything = shapely.GeometryCollection([shapely.Point(0, 0), *blocked, *arrivals, *lanes])
        ground = everything.envelope.buffer(scenario.manoeuvring_distance + car.length, quad_segs=1)
    free = ground.difference(shapely.union_all(blocked))
    shapely.prepare(free)
    parts = shapely.get_parts(
        shapely.union_all([free, *(area for area in arrivals if not free.covers(area))])
    )
    space: shapely.Polygon = parts[shapely.distance(parts, shapely.points(start)).argmin()]
    shapely.prepare(space)
    return space


def ellipse(first: Array, last: Array, longest: float) -> shapely.Polygon:
    """Give a polygon that holds every way between two points that is at most `longest` (m)."""
    middle, (x, y) = (first + last) / 2, last - first
    axes = np.array([longest, math.sqrt(max(longest**2 - x * x - y * y, 0))]) / 2 + SLACK
    angles = np.linspace(0, math.tau, _SIDES, endpoint=False)
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * axes / math.cos(math.pi / _SIDES)
    return shapely.Polygon(place(points, (*middle, math.atan2(y, x))))
