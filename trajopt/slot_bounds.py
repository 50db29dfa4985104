"""For each slot of a choice, a cost that no valid trajectory into it can beat."""

import math

import numpy as np
import shapely

from trajopt.core.geometry import wrap
from trajopt.costs import Cost
from trajopt.scene.free_space import arrival_area, axle_space, geodesics
from trajopt.scene.goals import SlotChoice
from trajopt.scene.lane_graph import Routes
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

SAFETY = 0.995
"""A verified trajectory may pass a limit by a hair, and so beat an exact bound."""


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
    top_speed = _top_speed(scenario, space)
    to_middles = geodesics(space, shapely.get_coordinates(shapely.centroid(arrivals)))
    bounds: dict[str, float | None] = {}
    for option, arrival, to_middle in zip(options, arrivals, to_middles, strict=True):
        slot = option.slot
        turn = max(0.0, abs(wrap(slot.heading - scenario.start.theta)) - option.heading_tolerance)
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
            SAFETY * _least_cost(scenario, cost, length, turn, top_speed)
            if math.isfinite(length)
            else None
        )
    return bounds


def _through_waypoints(scenario: Scenario, arrival: shapely.Polygon) -> float:
    """The sum of the straight gaps from the start to each waypoint in turn, and on to `arrival`."""
    total, place, radius = 0.0, (0.0, 0.0), 0.0
    for area in (waypoint.area for waypoint in scenario.waypoints):
        total += max(0.0, math.dist(place, area.destination) - radius - area.position_tolerance)
        place, radius = area.destination, area.position_tolerance
    return total + max(0.0, float(arrival.distance(shapely.Point(place))) - radius)


def _top_speed(scenario: Scenario, space: shapely.Polygon) -> float:
    """The car's own, or that of a zone that covers all of `space`."""
    corners = shapely.points(shapely.get_coordinates(space.convex_hull))
    everywhere = [
        zone.max_speed
        for zone in scenario.zones
        if shapely.dwithin(shapely.Polygon(zone.points), corners, zone.radius).all()
    ]
    return min([max(scenario.car.max_speed, scenario.car.max_reverse_speed), *everywhere])


def _least_cost(
    scenario: Scenario, cost: Cost, length: float, turn: float, top_speed: float
) -> float:
    """Of covering `length` or more, and turning by `turn` or more, in any duration T.

    From rest to rest, ∫a² ≥ 12 length² / T³ and ∫j² ≥ 720 length² / T⁵. By Cauchy and Schwarz,
    ∫δ² ∫v² ≥ (turn · radius · full lock)². Here ∫v² ≤ top speed² · T and, from rest to rest,
    ∫v² ≤ (T / π)² ∫a² by Wirtinger's inequality. Likewise, `bending` times the distance driven is
    at least that square. `reverse`, `proximity` and `offset` may all be 0.
    """
    car = scenario.car
    quickest = _least_time(car, length, abs(scenario.start_speed), top_speed)
    if quickest == 0:
        return 0.0
    durations = quickest * np.geomspace(1, 1e3, 4000)
    turned = (turn * car.turning_radius * car.max_steering) ** 2
    steered = cost.weight("steering") * turned
    effort = steered / top_speed**2 / durations
    if not (scenario.start_speed or scenario.start_acceleration):
        if weight := cost.weight("acceleration"):
            least = weight * 12 * length**2 / durations**3
            product = steered * weight * (math.pi / durations) ** 2  # of the two weighted efforts
            balanced = np.maximum(least, np.sqrt(product))
            shared = balanced + product / np.maximum(balanced, 1e-300)
            effort = np.maximum(effort + least, shared)
        effort += cost.weight("jerk") * 720 * length**2 / durations**5
    # Effort falls as T grows, so pair each duration with the effort of the next.
    totals = cost.weight("time") * durations + np.append(effort[1:], 0)
    per_metre, bent = cost.weight("length"), cost.weight("bending") * turned
    best = max(length, math.sqrt(bent / per_metre)) if per_metre else math.inf
    return float((per_metre * best + bent / best if per_metre else 0.0) + totals.min())


def _least_time(car: Car, length: float, start_speed: float, top_speed: float) -> float:
    """To cover `length` or more and stop: speed up, cruise, brake."""
    up, down = car.max_acceleration, car.max_deceleration
    length = max(length, start_speed**2 / (2 * down))
    peak = min(top_speed, math.sqrt((2 * length + start_speed**2 / up) / (1 / up + 1 / down)))
    if peak == 0:
        return 0.0
    cruise = length - (peak**2 - start_speed**2) / (2 * up) - peak**2 / (2 * down)
    return (peak - start_speed) / up + cruise / peak + peak / down
