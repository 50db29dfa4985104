"""The least cost of a motion that must cover a distance and make a turn."""

import math

import numpy as np
import shapely

from trajopt.core.geometry import Array
from trajopt.costs import Cost
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car

SAFETY = 0.998
"""A verified trajectory may pass a limit by a hair, and so beat an exact bound."""


def top_speed_in(scenario: Scenario, space: shapely.Polygon) -> float:
    """Give the car's own top speed, or that of a zone that covers all of `space`."""
    corners = shapely.points(shapely.get_coordinates(space.convex_hull))
    everywhere = [
        zone.max_speed
        for zone in scenario.zones
        if shapely.dwithin(shapely.Polygon(zone.points), corners, zone.radius).all()
    ]
    return min([max(scenario.car.speed_limits), *everywhere])


def least_cost(
    scenario: Scenario, cost: Cost, length: float, turn: float, top_speed: float, seconds: float = 0
) -> float:
    """Bound the cost of covering `length` and turning by `turn`, in a time T of `seconds` or more.

    From rest to rest, ∫a² ≥ 12 length² / T³ and ∫j² ≥ 720 length² / T⁵. By Cauchy and Schwarz,
    ∫δ² ∫v² ≥ (turn · radius · full lock)². Here ∫v² ≤ top speed² · T and, from rest to rest,
    ∫v² ≤ (T / π)² ∫a² by Wirtinger's inequality. Likewise, `bending` times the distance driven is
    at least that square. `reverse`, `proximity` and `offset` may all be 0.
    """
    car, goal = scenario.car, scenario.goal.options[0]
    speeds = abs(scenario.start_speed), top_speed if goal.any_speed else abs(goal.speed)
    quickest = float(least_time(car, np.array(length), top_speed, *speeds))
    quickest = max(quickest, seconds, scenario.earliest)
    if quickest == 0:
        return 0.0
    durations = quickest * np.geomspace(1, 1e3, 4000)
    turned = (turn * car.turning_radius * car.max_steering) ** 2
    steered = cost.weight("steering") * turned
    effort = steered / top_speed**2 / durations
    if not (any(speeds) or scenario.start_acceleration):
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
    return SAFETY * float(
        (per_metre * best + bent / best if per_metre and best else 0.0) + totals.min()
    )


def least_time(car: Car, length: Array, top: float, first: float = 0.0, last: float = 0.0) -> Array:
    """Give the time to cover each `length` or more, from the speed `first` to at most `last`."""
    up, down, top = car.max_acceleration, car.max_deceleration, max(top, first)
    length = np.maximum(length, (first**2 - last**2) / (2 * down))
    end = np.minimum(min(last, top), np.sqrt(first**2 + 2 * up * length))
    peak = np.sqrt((2 * length + first**2 / up + end**2 / down) / (1 / up + 1 / down)).clip(
        1e-12, top
    )
    cruise = length - (peak**2 - first**2) / (2 * up) - (peak**2 - end**2) / (2 * down)
    seconds = (peak - first) / up + cruise / peak + (peak - end) / down
    return np.where(length > 0, seconds, 0.0)
