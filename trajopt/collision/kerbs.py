"""Keeping the tyres off kerbs, for the searches. Poses are those of the car's pivot."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from trajopt.collision.advancement import SafetyMargin, free_distance
from trajopt.collision.distance import clearance_at
from trajopt.collision.world import Box, World, padded_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.wheels import wheel_poses, wheels_of

WHEEL = np.dtype([("unit", np.int64), *((n, float) for n in ("x", "y", "radius", "half_width"))])


class Kerbs(NamedTuple):
    """The kerbs' `edges` and `boxes`, as in a `World`. Without kerbs there are no `wheels`."""

    edges: Array
    boxes: Array
    wheels: np.ndarray
    safety_margin: SafetyMargin


NO_KERBS = Kerbs(np.empty((0, 8)), np.empty((0, 4)), np.empty(0, WHEEL), SafetyMargin(0.0, 0.0))


@lru_cache(maxsize=2)
def kerb_world(scenario: Scenario) -> World:
    """The `padded_world` of a scenario's kerbs."""
    return padded_world(scenario.for_tyres)


def tyre_rooms(scenario: Scenario, configuration: Sequence[float], steering: float) -> list[float]:
    """Give each tyre's distance from the `kerb_world`, at a configuration of the local scenario."""
    world, car = kerb_world(scenario), scenario.car
    rooms = []
    for wheel, pose in zip(wheels_of(car), wheel_poses(car, configuration, steering), strict=False):
        box = Box(-wheel.diameter / 2, wheel.diameter / 2, wheel.width / 2)
        own = world._replace(body=box, outline=world.outline[:0])
        rooms.append(clearance_at(own, Pose(*pose.tolist())))
    return rooms


def build_kerbs(scenario: Scenario, goals: Sequence[Sequence[float]], spare: float) -> Kerbs:
    """Set up a search that keeps so much `spare` room, or as much as its start and a goal have."""
    if not scenario.kerbs:
        return NO_KERBS
    car, world, local = scenario.car, kerb_world(scenario), scenario.local
    wanted = scenario.for_tyres.least_clearance + spare
    at_goal = max(min(tyre_rooms(scenario, goal, 0.0)) for goal in goals) or wanted
    at_ends = min(at_goal, *tyre_rooms(scenario, local.start_configuration, 0.0))
    distance, wheels = min(wanted, at_ends), []
    for one in wheels_of(car):
        # At full lock, a tyre could not leave so near a kerb. The optimizer will steer it less.
        is_pinched = one.steers and at_ends < wanted + one.diameter / 4
        radius = min(one.width, one.diameter) / 2 if is_pinched else one.diameter / 2
        wheels.append((one.unit, one.x - car.pivot * (one.unit == 0), one.y, radius, one.width / 2))
    margin = SafetyMargin(distance * (1 - 1e-6), min(spare, distance) / 2 or wanted)
    return Kerbs(world.edges, world.boxes, np.array(wheels, WHEEL), margin)


@kernel
def rolling(wheel: np.void, pose: Pose, curvature: float) -> tuple[Pose, float]:
    """Give a wheel's pose while its unit follows an arc, and its metres for each of the unit's."""
    ahead, aside = 1 - curvature * wheel["y"], curvature * wheel["x"]
    cos, sin = math.cos(pose.theta), math.sin(pose.theta)
    x, y = wheel["x"] * cos - wheel["y"] * sin, wheel["x"] * sin + wheel["y"] * cos
    theta = pose.theta + math.atan2(aside, ahead)
    return Pose(pose.x + x, pose.y + y, theta), max(math.hypot(ahead, aside), 1e-6)


@kernel
def tyre_world(kerbs: Kerbs, wheel: np.void, rolled: float) -> World:
    """Give the kerbs about a tyre, which is drawn out over the metres that it has just `rolled`."""
    radius = wheel["radius"]
    box = Box(-radius - max(rolled, 0.0), radius - min(rolled, 0.0), wheel["half_width"])
    return World(box, kerbs.edges[:0], kerbs.edges, kerbs.boxes, False)


@kernel
def kerb_feasible_length(kerbs: Kerbs, pose: Pose, length: float, curvature: float) -> float:
    """How much of |length| the car's own four tyres keep off the kerbs."""
    free = abs(length)
    for wheel in kerbs.wheels[:4]:
        own, pace = rolling(wheel, pose, curvature)
        way, world = math.copysign(free * pace, length), tyre_world(kerbs, wheel, 0.0)
        rolled = free_distance(world, kerbs.safety_margin, own, way, curvature / pace)
        free = free if rolled == abs(way) else rolled / pace
    return free


@kernel
def tyres_are_clear(kerbs: Kerbs, pose: Pose) -> bool:
    """Tell whether the car may stand at a pose, with its wheels straight."""
    for wheel in kerbs.wheels[:4]:
        world = tyre_world(kerbs, wheel, 0.0)
        if clearance_at(world, rolling(wheel, pose, 0.0)[0]) < kerbs.safety_margin.distance:
            return False
    return True
