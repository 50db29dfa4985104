"""The lane rule, for compiled code."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance
from trajopt.scene.scenario import Scenario

X, Y, HEADING, LANE_LENGTH, HALF_WIDTH, ONE_WAY = range(6)
ROUNDING = 1e-9
HALVINGS = 10  # of a step, to find where one lane ends and the next begins


class LaneRules(NamedTuple):
    """A row for each lane, from its start; and the discs in which the car moves freely.

    `centres` (n, 2) has the goal's disc first.
    Arcs are those of a point that is `pivot` metres ahead of the rear axle.
    """

    lanes: Array
    centres: Array
    radius: float
    step: float
    pivot: float


def build_lane_rules(scenario: Scenario) -> LaneRules:
    """The rules of a scenario, in the coordinates of `scenario.local`."""
    scenario = scenario.local
    rows = [
        (*lane.start, lane.heading, lane.length, lane.width / 2, lane.one_way)
        for lane in scenario.lanes
    ]
    lanes = np.array(rows, dtype=float).reshape(-1, ONE_WAY + 1)
    centres = np.array([scenario.destination, *scenario.start_centres], dtype=float)
    car = scenario.car
    return LaneRules(
        lanes, centres, float(scenario.manoeuvring_distance), car.wheelbase / 30, car.pivot
    )


@kernel
def lane_allows(lane: Array, pose: Pose, gear: float) -> bool:
    """Whether the rear axle may be at `pose`, whose heading is that of its forward velocity."""
    cos, sin = math.cos(lane[HEADING]), math.sin(lane[HEADING])
    x, y = pose.x - lane[X], pose.y - lane[Y]
    return bool(
        -ROUNDING <= x * cos + y * sin <= lane[LANE_LENGTH] + ROUNDING
        and abs(y * cos - x * sin) <= lane[HALF_WIDTH] + ROUNDING
        and (not lane[ONE_WAY] or gear * math.cos(pose.theta - lane[HEADING]) >= -ROUNDING)
    )


@kernel
def in_disc(lane_rules: LaneRules, disc: int, pose: Pose) -> bool:
    x, y = lane_rules.centres[disc, X], lane_rules.centres[disc, Y]
    return math.hypot(pose.x - x, pose.y - y) <= lane_rules.radius


@kernel
def may_drive(lane_rules: LaneRules, pose: Pose, gear: float) -> bool:
    for disc in range(len(lane_rules.centres)):
        if in_disc(lane_rules, disc, pose):
            return True
    for row in range(len(lane_rules.lanes)):
        if lane_allows(lane_rules.lanes[row], pose, gear):
            return True
    return len(lane_rules.lanes) == 0


@kernel
def _one_region_allows(lane_rules: LaneRules, first: Pose, last: Pose, gear: float) -> bool:
    """Whether a single disc or lane holds both poses, and so the short step between them."""
    for disc in range(len(lane_rules.centres)):
        if in_disc(lane_rules, disc, first) and in_disc(lane_rules, disc, last):
            return True
    for lane in lane_rules.lanes:
        if lane_allows(lane, first, gear) and lane_allows(lane, last, gear):
            return True
    return False


@kernel
def _rear_axle(pose: Pose, pivot: float, curvature: float) -> Pose:
    """The rear axle's position and the direction of its forward velocity, on an arc."""
    if pivot == 0:
        return pose
    x, y, theta = advance(pose, -pivot, 0.0)
    return Pose(x, y, theta - math.atan(pivot * curvature))


@kernel
def lane_feasible_length(
    lane_rules: LaneRules, pose: Pose, length: float, curvature: float, gear: float
) -> float:
    """How much of |length| obeys the lanes in `gear`, tested every `lane_rules.step`.

    Where the car passes from one lane to another the steps shrink, so that it cuts no corner.
    """
    if len(lane_rules.lanes) == 0:
        return abs(length)
    here, driven, step = _rear_axle(pose, lane_rules.pivot, curvature), 0.0, lane_rules.step
    if not may_drive(lane_rules, here, gear):
        return 0.0
    while driven < abs(length):
        ahead = min(driven + step, abs(length))
        there = advance(pose, math.copysign(ahead, length), curvature)
        there = _rear_axle(there, lane_rules.pivot, curvature)
        if not _one_region_allows(lane_rules, here, there, gear):
            if not may_drive(lane_rules, there, gear):
                break
            if step > lane_rules.step / 2**HALVINGS:
                step /= 2
                continue
        here, driven, step = there, ahead, min(2 * step, lane_rules.step)
    return driven
