"""Cutting a motion into stages, wherever its gear, speed zone or lane changes."""

import numpy as np
import shapely

from trajopt.collision.lane_rules import HALVINGS, LaneRules, build_lane_rules, in_disc, lane_allows
from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.optimization import tuning
from trajopt.optimization.iterate import OFF_LANE, Iterate, Stage
from trajopt.scene.scenario import Scenario


def staged(scenario: Scenario, t: Array, states: Columns, gear: Indices) -> Iterate:
    """Make an iterate from closely spaced knots, and the gear of each interval."""
    lane = np.full(len(gear), OFF_LANE)
    if scenario.lanes:
        t, states, gear, allowed = _split_between_lanes(scenario, t, states, gear)
        lane = _choose_lanes(allowed)
    rules = np.column_stack([gear, _top_speeds(scenario, states, gear), lane])
    changes = np.append(True, (rules[1:] != rules[:-1]).any(axis=1))
    stages = tuple(Stage(int(g), speed, int(n)) for g, speed, n in rules[changes].tolist())
    return Iterate(t, states, np.cumsum(changes) - 1, stages)


def _top_speeds(scenario: Scenario, states: Columns, gear: Indices) -> Array:
    """The speed limit of each interval. A zone counts if any part of the interval touches it."""
    car = scenario.car
    top_speed: Array = np.where(gear > 0, car.max_speed, car.max_reverse_speed)
    if scenario.zones:
        positions = states.only("x", "y").table
        chords = shapely.linestrings(np.stack([positions[:-1], positions[1:]], axis=1))
        for zone in scenario.zones:
            area = shapely.Polygon(zone.points)
            touching = shapely.distance(chords, area) <= zone.radius + tuning.MARGIN * car.wheelbase
            top_speed[touching & (top_speed > zone.max_speed)] = zone.max_speed
    return top_speed


def _split_between_lanes(
    scenario: Scenario, t: Array, states: Columns, gear: Indices
) -> tuple[Array, Columns, Indices, np.ndarray]:
    """Halve each interval that no single lane holds, so that even a very short lane gets one.

    Also gives, for each interval, whether the manoeuvring disc and each lane hold it.
    """
    lane_rules = build_lane_rules(scenario)
    for halvings in range(HALVINGS + 1):
        poses = np.column_stack(
            [states.x, states.y, states.theta + scenario.car.slip(states.delta)]
        )
        first, last = _regions(lane_rules, poses[:-1], gear), _regions(lane_rules, poses[1:], gear)
        allowed = first & last
        split = np.flatnonzero(~allowed.any(axis=1) & first.any(axis=1) & last.any(axis=1))
        if halvings == HALVINGS or not len(split):
            break
        t, states = _with_middles(t, split), states.holding(_with_middles(states.table, split))
        gear = np.insert(gear, split, gear[split])
    return t, states, gear, allowed


def _with_middles(knots: Array, intervals: Indices) -> Array:
    return np.insert(knots, intervals + 1, (knots[intervals] + knots[intervals + 1]) / 2, axis=0)


@kernel
def _regions(lane_rules: LaneRules, poses: Array, gear: Indices) -> np.ndarray:
    """Whether the manoeuvring disc (column 0) and each lane allow each pose in its gear."""
    allowed = np.empty((len(poses), 1 + len(lane_rules.lanes)), np.bool_)
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        allowed[row, 0] = in_disc(lane_rules, pose)
        for lane in range(len(lane_rules.lanes)):
            allowed[row, 1 + lane] = lane_allows(lane_rules.lanes[lane], pose, float(gear[row]))
    return allowed


def _choose_lanes(allowed: np.ndarray) -> Indices:
    """From the end backward, keep each lane for as long as it holds, so that stages are few.

    An interval that no lane holds takes the lane of the interval after it.
    """
    count, usable = len(allowed), allowed.any(axis=1, keepdims=True)
    breaks = np.where(allowed | ~usable, 0, np.arange(1, count + 1)[:, None])
    held_from = np.maximum.accumulate(breaks, axis=0)
    chosen, end = np.empty(count, np.int64), count
    while end > 0:
        region = held_from[end - 1].argmin()
        first = held_from[end - 1, region]
        chosen[first:end], end = OFF_LANE + region, first
    return chosen
