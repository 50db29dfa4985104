"""The rules of zones that decide where a path may go, for compiled code."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.advancement import corner_speed
from trajopt.collision.distance import edge_to_body, seen_from, squared_to_segment
from trajopt.collision.world import World
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance
from trajopt.scene.scenario import Scenario

SHORTEST_STEP, CHARGING_STEP = 0.005, 0.2  # wheelbases
ZONE = np.dtype(
    [
        *((name, np.int64) for name in ("first", "last")),  # of its corners
        *((name, np.float64) for name in ("radius", "max_curvature", "per_metre")),
        *((name, np.bool_) for name in ("on_axle", "forbids_reversing")),
    ],
    align=True,
)


class ZoneRules(NamedTuple):
    """The `zones` that matter to a path, and all their `corners` (n, 2).

    Poses are those of a point that is `pivot` metres ahead of the rear axle.
    """

    zones: np.ndarray
    corners: Array
    wheelbase: float
    pivot: float


def build_zone_rules(scenario: Scenario, per_penalty: float) -> ZoneRules:
    """Give the rules in the coordinates of `scenario.local`. A penalty of 1 costs `per_penalty`."""
    car, rows, corners = scenario.car, [], np.empty((0, 2))
    for zone in scenario.local.zones:
        is_limited, price = zone.max_steering < car.max_steering, per_penalty * zone.penalty
        bend = car.curvature(zone.max_steering) if is_limited else math.inf
        if is_limited or price or not zone.max_reverse_speed:
            span = len(corners), len(corners) + len(zone.points)
            rows.append((*span, zone.radius, bend, price, zone.on_axle, not zone.max_reverse_speed))
            corners = np.vstack([corners, zone.points])
    return ZoneRules(np.array(rows, ZONE), corners, float(car.wheelbase), float(car.pivot))


@kernel
def gap_to_zone(rules: ZoneRules, zone: np.void, world: World, pose: Pose) -> float:
    """Give how far the world's unit, or the rear axle, is from a zone. 0 or less is inside."""
    ahead = -rules.pivot if zone["on_axle"] else (world.body.front + world.body.back) / 2
    cos, sin = math.cos(pose.theta), math.sin(pose.theta)
    centre, corners = (pose.x + ahead * cos, pose.y + ahead * sin), rules.corners
    gap, is_inside = math.inf, True
    b = seen_from((corners[zone["last"] - 1, 0], corners[zone["last"] - 1, 1]), centre, cos, sin)
    for row in range(zone["first"], zone["last"]):
        a, b = b, seen_from((corners[row, 0], corners[row, 1]), centre, cos, sin)
        is_inside = is_inside and a[0] * b[1] >= a[1] * b[0]
        if zone["on_axle"]:
            gap = min(gap, math.sqrt(squared_to_segment((0.0, 0.0), a, b)))
        else:
            gap = min(gap, edge_to_body(world, a, b, gap))
    return float((0.0 if is_inside else gap) - zone["radius"])


@kernel
def forbids(zone: np.void, gear: float, curvature: float) -> bool:
    """Tell whether a zone forbids driving in this gear, or at this curvature."""
    is_too_sharp = abs(curvature) > zone["max_curvature"] * (1 + 1e-9)
    return bool(is_too_sharp or (gear < 0 and zone["forbids_reversing"]))


@kernel
def sharpest_turn(rules: ZoneRules, world: World, pose: Pose) -> float:
    """Give the greatest curvature that zones allow at a pose; zones that allow none do not count.

    With rear steering only arcs at full lock are exact, so there it is always infinite.
    """
    sharpest = math.inf
    for zone in rules.zones:
        is_lower = 0 < zone["max_curvature"] < sharpest and not rules.pivot
        if is_lower and gap_to_zone(rules, zone, world, pose) < CHARGING_STEP * rules.wheelbase:
            sharpest = zone["max_curvature"]
    return sharpest


@kernel
def zone_feasible_length(
    rules: ZoneRules, world: World, pose: Pose, arc: tuple[float, float], gear: float
) -> float:
    """Give how much of an arc (length, curvature) stays out of the zones that forbid it."""
    (length, curvature), free = arc, abs(arc[0])
    speed, shortest = corner_speed(world.body, curvature), SHORTEST_STEP * rules.wheelbase
    for zone in rules.zones:
        safe = tried = 0.0
        while safe < free and forbids(zone, gear, curvature):
            there = advance(pose, math.copysign(tried, length), curvature)
            gap = gap_to_zone(rules, zone, world, there)
            if gap < shortest * speed / 2:
                free = safe
            safe, tried = tried, min(tried + max(gap / speed, shortest), free)
    return free


@kernel
def zone_cost(rules: ZoneRules, world: World, pose: Pose, word: Array) -> float:
    """Give about what the zones charge for a word that begins at this pose."""
    total = 0.0
    for zone in rules.zones:
        first = pose
        for row in range(len(word) if zone["per_metre"] else 0):
            length, curvature, driven = word[row, LENGTH], word[row, CURVATURE], 0.0
            while driven < abs(length):
                step = min(CHARGING_STEP * rules.wheelbase, abs(length) - driven)
                there = advance(first, math.copysign(driven + step / 2, length), curvature)
                gap = gap_to_zone(rules, zone, world, there)
                total += zone["per_metre"] * step * (gap <= 0)
                driven += max(step, gap / corner_speed(world.body, curvature), 1e-12)
            first = advance(first, length, curvature)
    return total
