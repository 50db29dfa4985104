"""Cutting a motion into stages, wherever its gear, speed zone or lane changes."""

import numpy as np
import shapely

from trajopt.collision.lanes import Roads, build_roads, lane_allows
from trajopt.collision.world import local_points
from trajopt.compiled import kernel
from trajopt.geometry import Array, Indices, Pose
from trajopt.optimization.draft import OFF_LANE, THETA, Draft, Stage, X, Y
from trajopt.scene.scenario import Scenario


def staged(scenario: Scenario, t: Array, states: Array, gear: Indices) -> Draft:
    """From closely spaced knots, with the gear of each interval."""
    car = scenario.car
    top_speed = np.where(gear > 0, car.max_speed, car.max_reverse_speed)
    for zone in scenario.zones:
        area = shapely.Polygon(local_points(scenario, zone.points))
        inside = np.asarray(shapely.dwithin(shapely.points(states[:, :THETA]), area, zone.radius))
        top_speed[(inside[1:] | inside[:-1]) & (top_speed > zone.max_speed)] = zone.max_speed
    lane = np.full(len(gear), OFF_LANE)
    _choose_lanes(build_roads(scenario), states, gear.astype(float), lane)
    rules = np.column_stack([gear, top_speed, lane])
    changes = np.append(True, (rules[1:] != rules[:-1]).any(axis=1))
    stages = tuple(Stage(int(g), speed, int(n)) for g, speed, n in rules[changes].tolist())
    return Draft(t, states, np.cumsum(changes) - 1, stages)


@kernel
def _choose_lanes(roads: Roads, states: Array, gear: Array, chosen: Indices) -> None:
    """From the end backward, keep each rule for as long as it holds, so that stages are few."""
    end = len(gear)
    while end > 0:
        first, best = end, chosen[min(end, len(gear) - 1)]
        for lane in range(OFF_LANE, len(roads.lanes)):
            knot = end
            while knot > 0 and _holds(roads, lane, states[knot - 1], gear[knot - 1]):
                knot -= 1
            if knot < first:
                first, best = knot, lane
        first = min(first, end - 1)
        for interval in range(first, end):
            chosen[interval] = best
        end = first


@kernel
def _holds(roads: Roads, lane: int, state: Array, gear: float) -> bool:
    if lane == OFF_LANE:
        return bool(np.hypot(state[X] - roads.centre_x, state[Y] - roads.centre_y) <= roads.radius)
    return lane_allows(roads.lanes[lane], Pose(state[X], state[Y], state[THETA]), gear)
