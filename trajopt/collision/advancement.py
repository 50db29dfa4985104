"""Driving an arc without missing a contact, by conservative advancement."""

import math
from typing import NamedTuple

from trajopt.collision.distance import nearest_edge
from trajopt.collision.world import Body, World
from trajopt.core.geometry import Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance


class SafetyMargin(NamedTuple):
    """Tested poses keep `distance`; between them the body keeps at least `distance - slack`."""

    distance: float
    slack: float


@kernel
def corner_speed(body: Body, curvature: float) -> float:
    """How far the fastest point of the body moves for each metre of an arc, at most."""
    bend = abs(curvature)
    return math.hypot(1 + bend * body.half_width, bend * max(body.front, -body.back))


@kernel
def free_distance(
    world: World, safety_margin: SafetyMargin, pose: Pose, length: float, curvature: float
) -> float:
    """How much of |length| the car can drive from `pose`, which must not be inside a solid.

    From a pose with clearance d, no point of the body can close in by more than it moves, so
    the next test may wait until the fastest point has moved d - safety_margin.distance.
    """
    speed, total = corner_speed(world.body, curvature), abs(length)
    stride = world.body.front - world.body.back
    safe = tried = 0.0
    while True:
        reach = safety_margin.distance + min((total - tried) * speed + safety_margin.slack, stride)
        there = advance(pose, math.copysign(tried, length), curvature)
        spare = nearest_edge(world, there, reach)[0] - safety_margin.distance
        if spare < -1e-6 * safety_margin.slack:
            return safe
        if tried == total or tried + spare / speed >= total:
            return total
        safe = tried
        tried = min(tried + max(spare, safety_margin.slack) / speed, total)
