"""Cutting a motion into stages, wherever its gear, zone or lane changes.

A stage also ends at each waypoint.
"""

import numpy as np

from trajopt.collision.lane_rules import HALVINGS, LaneRules, build_lane_rules, in_disc, lane_allows
from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices, Pose, wrap
from trajopt.core.jit import kernel
from trajopt.optimization import tuning
from trajopt.optimization.iterate import OFF_LANE, Iterate, Stage
from trajopt.scene.scenario import Scenario

SOON = 0.5  # s; a speed limit that the start's acceleration reaches so soon is near


def staged(scenario: Scenario, t: Array, states: Columns, gear: Indices) -> Iterate:
    """Make an iterate from closely spaced knots, and the gear of each interval."""
    if (speed := scenario.single_goal.speed) and not scenario.single_goal.any_speed:
        gear = np.append(gear[:-1], 1 if speed > 0 else -1)
    settled = _settling_time(scenario)
    if 0 < settled < t[-1] and np.abs(t - settled).min() > 1e-9:
        before = int(np.searchsorted(t, settled)) - 1
        row = [np.interp(settled, t, column) for column in states.table.T]
        states = states.holding(np.insert(states.table, before + 1, row, axis=0))
        t, gear = np.insert(t, before + 1, settled), np.insert(gear, before, gear[before])
    lane = np.full(len(gear), OFF_LANE)
    if scenario.lanes:
        t, states, gear, allowed = _split_between_lanes(scenario, t, states, gear)
        discs = 1 + len(scenario.start_centres)
        lane = _choose_lanes(allowed) - discs
    top_speed, lock, charged = _zone_rules(scenario, states, gear)
    rules = np.column_stack(
        [
            gear,
            top_speed,
            lane,
            _passed(scenario, states),
            t[1:] < settled + 1e-9,
            lock,
            charged,
        ]
    )
    if scenario.car.gear_change_time:
        t, states, rules = _with_pauses(scenario.car.gear_change_time, t, states, rules)
    changes = np.append(True, (rules[1:] != rules[:-1]).any(axis=1))
    stages = tuple(
        Stage(int(g), top, int(n), int(passed), bool(settling), most, _numbers(pays))
        for g, top, n, passed, settling, most, *pays in rules[changes].tolist()
    )
    return Iterate(t, states, np.cumsum(changes) - 1, stages)


def _numbers(flags: list[float]) -> tuple[int, ...]:
    return tuple(number for number, flag in enumerate(flags) if flag)


def _settling_time(scenario: Scenario) -> float:
    """How long the start's acceleration takes to fall to zero, if the speed then nears a limit.

    The speed can only touch its limit at a knot, so that instant must end a stage. Otherwise 0.
    """
    car, a = scenario.car, scenario.start_acceleration
    if not (a and car.max_jerk):
        return 0.0
    change = a * abs(a) / (2 * car.max_jerk)
    zones = [way * zone.top_speed(way) for zone in scenario.zones for way in (1, -1)]
    spare = np.array([0, car.max_speed, -car.max_reverse_speed, *zones]) - scenario.start_speed
    is_near = (spare / change > 0.99) & ((spare / change < 2) | (spare / a < SOON))
    return abs(a) / car.max_jerk if is_near.any() else 0.0


def _passed(scenario: Scenario, states: Columns) -> Indices:
    """For each interval, how many waypoints lie behind it.

    The waypoints get the knots, in order, that miss them least in all. So a loop that comes by one
    place twice passes it at the right visit.
    """
    car, count = scenario.car, len(states) - 1
    totals = [np.zeros(count)]
    for waypoint in scenario.waypoints:
        area, knots = waypoint.area, states[:-1]
        away = np.hypot(knots.x - area.pose.x, knots.y - area.pose.y)
        askew = np.abs(wrap(knots.theta - area.pose.theta)) - area.heading_tolerance
        miss = np.maximum(away - area.position_tolerance, 0) + car.wheelbase * np.maximum(askew, 0)
        miss += (
            1e-3 * away
            + waypoint.stop * car.wheelbase * np.abs(knots.v) / max(car.speed_limits) / 10
        )
        at_start = area.holds(*scenario.start) and not (waypoint.stop and scenario.start_speed)
        miss[0] = 0 if at_start else np.inf
        totals.append(np.minimum.accumulate(totals[-1]) + miss)
    passed, knot = np.zeros(count, np.int64), count
    for total in reversed(totals[1:]):
        knot = int(total[: knot + 1].argmin())
        passed[knot:] += 1
    return passed


def _with_pauses(
    seconds: float, t: Array, states: Columns, rules: Array
) -> tuple[Array, Columns, Array]:
    """Put an interval at rest at each change of gear. `rules` begin with gear and top speed."""
    cusps = 1 + np.flatnonzero(np.diff(rules[:, 0]))
    pauses = rules[cusps]
    pauses[:, 1] = 0
    states = states.holding(states.table.copy())
    states.v[cusps] = 0
    return (
        np.append(0.0, np.cumsum(np.insert(np.diff(t), cusps, seconds))),
        states.holding(np.insert(states.table, cusps, states.table[cusps], axis=0)),
        np.insert(rules, cusps, pauses, axis=0),
    )


def _zone_rules(
    scenario: Scenario, states: Columns, gear: Indices
) -> tuple[Array, Array, np.ndarray]:
    """Give each interval's limits on speed and steering, and whether it pays each zone's penalty.

    A speed limit counts if it binds at any time in the interval. The other rules do not count
    where the vehicle only grazes the zone, or may not reverse: the NLP then keeps it out.
    """
    car = scenario.car
    top_speed: Array = np.where(gear > 0, car.max_speed, car.max_reverse_speed)
    lock, charged = np.full(len(gear), np.inf), np.zeros((len(gear), len(scenario.zones)), bool)
    placed = states.only(*(channel.name for channel in car.model.configuration)).table
    steps = np.stack([placed[:-1], placed[1:]], axis=1)
    for number, zone in enumerate(scenario.zones):
        limit = np.where(gear > 0, zone.max_speed, zone.top_speed(-1) or zone.max_speed)
        if (is_lower := limit < top_speed).any():
            touching = zone.binds(car, steps, tuning.MARGIN * car.wheelbase)
            top_speed = np.where(touching & is_lower, limit, top_speed)
        if zone.penalty or zone.max_steering < car.max_steering:
            at_knots = zone.binds(car, placed[:, None])
            inside = zone.binds(car, steps) if zone.on_axle else at_knots[:-1] | at_knots[1:]
            lock[inside] = np.minimum(lock[inside], zone.max_steering)
            charged[:, number] = inside & bool(zone.penalty)
    return top_speed, lock, charged


def _split_between_lanes(
    scenario: Scenario, t: Array, states: Columns, gear: Indices
) -> tuple[Array, Columns, Indices, np.ndarray]:
    """Halve each interval that no single lane holds, so that even a very short lane gets one.

    Also gives, for each interval, whether each manoeuvring disc and each lane hold it.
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
    """Whether each manoeuvring disc, the goal's last, and each lane allow each pose in its gear."""
    discs = len(lane_rules.centres)
    allowed = np.empty((len(poses), discs + len(lane_rules.lanes)), np.bool_)
    for row in range(len(poses)):
        pose = Pose(poses[row, 0], poses[row, 1], poses[row, 2])
        for disc in range(discs):
            allowed[row, discs - 1 - disc] = in_disc(lane_rules, disc, pose)
        for lane in range(len(lane_rules.lanes)):
            allowed[row, discs + lane] = lane_allows(lane_rules.lanes[lane], pose, float(gear[row]))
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
        chosen[first:end], end = region, first
    return chosen
