"""For each slot of a choice, a cost that no valid trajectory into it can beat."""

import math

import numpy as np
import shapely

from trajopt.bounds.least_cost import least_cost, top_speed_in
from trajopt.core.geometry import wrap
from trajopt.costs import Cost
from trajopt.scene.free_space import arrival_area, axle_space
from trajopt.scene.goals import SlotChoice
from trajopt.scene.lane_graph import Routes
from trajopt.scene.scenario import Scenario
from trajopt.scene.visibility import VisibilityGraph


def lower_bounds(scenario: Scenario, cost: Cost) -> dict[str, float | None]:
    """By slot name; `None` if the lanes, or what is solid, put the slot out of reach.

    The bounds cover the built-in terms. They hold with a user's own terms if those are never
    negative.
    """
    scenario = scenario.local
    if not isinstance(scenario.goal, SlotChoice):
        raise ValueError("the goal is not a choice of slots")
    car, options = scenario.car, scenario.goal.options
    arrivals = [arrival_area(scenario, option) for option in options]
    space = axle_space(scenario, arrivals)
    routes = Routes(scenario, space) if scenario.lanes else None
    top_speed = top_speed_in(scenario, space)
    middles = shapely.get_coordinates(shapely.centroid(arrivals))
    to_middles = VisibilityGraph(space).distances(np.zeros(2), middles)
    bounds: dict[str, float | None] = {}
    for option, arrival, to_middle in zip(options, arrivals, to_middles, strict=True):
        slot = option.slot
        turn = max(0.0, abs(wrap(slot.heading - scenario.start.theta)) - option.heading_tolerance)
        turn *= not (option.first_body or scenario.any_heading)  # the car itself need not turn
        length = to_middle - shapely.minimum_bounding_radius(arrival)
        if not space.intersects(arrival):
            length = math.inf
        elif routes:
            destination = np.array(option.destination)
            length = max(length, routes.distance(destination, arrival))
        length = max(length, _through_waypoints(scenario, arrival))
        # With rear steering the rear axle also moves sideways, which adds nothing to the length.
        length = max(length * math.cos(car.slip(car.max_steering)), turn * car.turning_radius)
        bounds[slot.name] = (
            least_cost(scenario, cost, length, turn, top_speed) if math.isfinite(length) else None
        )
    return bounds


def _through_waypoints(scenario: Scenario, arrival: shapely.Polygon) -> float:
    """The sum of the straight gaps from the start to each waypoint in turn, and on to `arrival`."""
    total, place, radius = 0.0, (0.0, 0.0), 0.0
    for area in (waypoint.area for waypoint in scenario.waypoints):
        total += max(0.0, math.dist(place, area.destination) - radius - area.position_tolerance)
        place, radius = area.destination, area.position_tolerance
    return total + max(0.0, float(arrival.distance(shapely.Point(place))) - radius)
