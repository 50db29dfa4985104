"""Leaving a route to let a mover by, and joining it again: the set-up of `lattice/timed.py`."""

import math
from dataclasses import replace

import numpy as np

from trajopt.collision.movers import (
    gap_table,
    padded_movers,
    padded_parts,
    traffic_at,
    vehicle_shapes,
)
from trajopt.core.geometry import Array, Pose
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.planning.lattice.timed import (
    SUBSTEPS,
    Moves,
    Route,
    joining_curve,
    joining_speed,
    way_to_route,
)
from trajopt.planning.query import Query
from trajopt.planning.timed.retiming import columns_of, free_from, sampled

MOST_ROWS = 3000  # of the movers' poses
SPARE = 0.03  # wheelbases beyond the clearance, as only samples are tested
STEP = 0.1  # wheelbases between the rows of a guess


def find_detour(
    query: Query, motion: Trajectory, horizon: float, expansions: int, levels: int = 2
) -> Trajectory | None:
    """Search forward in position, heading and time for a way to join `motion` past the movers.

    Args:
        motion: A way to the goal that ignores the movers.
        horizon: The latest arrival (s) that is of use.
        expansions: The limit on the work.
        levels: Of speed in each gear. More make the moves shorter.

    Returns:
        A guess, which ends as `motion` does but may still need waits there; or `None`.
    """
    scenario, car = query.scenario, query.scenario.car
    if car.trailers:  # the search has no hitch angles
        return None
    acceleration = min(car.max_acceleration, car.max_deceleration)
    notch = min(max(car.speed_limits), math.sqrt(acceleration * car.length)) / levels
    seconds = notch / acceleration
    times = np.arange(min(math.ceil(horizon / seconds * SUBSTEPS), MOST_ROWS)) * seconds / SUBSTEPS
    rows = sampled(
        motion, np.append(np.arange(0, motion.duration, seconds / SUBSTEPS), motion.t[-1])
    )
    route = _route(query, rows, times, seconds / SUBSTEPS, levels * SUBSTEPS)
    if not np.isfinite(route.rows_left).any():
        return None
    start = vehicle_shapes(scenario, sampled(motion, motion.t[:1]))
    room = gap_table(padded_movers(scenario), start, times[:1], car.length).item()
    may_turn_back = scenario.max_gear_changes is None or not motion.v.any()
    gears = {1, -1} if may_turn_back else set(np.sign(motion.v).tolist())
    moves = Moves(
        traffic_at(padded_movers(scenario), times),
        padded_parts(car)[0] - (car.pivot, 0.0),
        min(scenario.clearance + SPARE * car.wheelbase, room),
        seconds,
        notch,
        -min(levels, math.ceil(car.max_reverse_speed / notch - 0.1)) * (-1 in gears),
        levels * (1 in gears),
    )
    nodes = way_to_route(query, moves, route, expansions)
    return None if nodes is None else _guess(query, moves, route, nodes, rows)


def _route(query: Query, rows: Trajectory, times: Array, seconds: float, braking: int) -> Route:
    """Work out, from the last time backward, how soon the goal is reached from each row."""
    scenario, count = query.scenario, len(rows.t)
    shapes, distance = vehicle_shapes(scenario, rows), max(scenario.clearance, 1e-9)
    blocked = gap_table(padded_movers(scenario), shapes, times, distance) < distance
    left = np.full((len(times) + 1, count), np.inf)
    left[:-1, -1] = np.where(times >= free_from(scenario, rows), 0.0, np.inf)
    for k in reversed(range(len(times))):
        left[k, :-1] = 1 + np.minimum(left[k + 1, :-1], left[k + 1, 1:])
        left[k, blocked[k]] = np.inf
    # A car that has just joined the route cannot wait at once: it first needs room to brake.
    for _ in range(braking):
        left[:-1, :-1] = np.where(blocked[:, :-1], np.inf, 1 + left[1:, 1:])
    poses = rows.poses - (*scenario.local.origin, 0.0)
    poses[:, :2] += scenario.car.pivot * np.column_stack([np.cos(rows.theta), np.sin(rows.theta)])
    return Route(poses, rows.v, left, seconds)


def _guess(
    query: Query, moves: Moves, route: Route, nodes: np.ndarray, rows: Trajectory
) -> Trajectory:
    """Join the nodes, the curve from their end to the route, and the route's rest."""
    car, driven, cell = query.scenario.car, nodes[:-1], int(nodes[-1]["joins"])
    end = Pose(*(float(driven[-1][name]) for name in Pose._fields))
    curve = Path.joined(end, joining_curve(query.space, end, float(driven[-1]["v"]), route, cell))
    poses = curve.sample(STEP * car.wheelbase)
    along = np.append(0.0, np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0).T)))
    first, final = abs(float(driven[-1]["v"])), abs(float(route.speeds[cell]))
    speeds = np.array([joining_speed(moves, first, final, s, along[-1] - s) for s in along])
    seconds = np.diff(along) / np.maximum((speeds[1:] + speeds[:-1]) / 2, moves.notch / 10)
    gear = math.copysign(1, curve.segments[0].length)

    t = np.arange(len(driven)) * moves.seconds
    t = np.append(t, t[-1] + np.cumsum(seconds))
    x, y, theta = (np.append(driven[name], poses[1:, k]) for k, name in enumerate(Pose._fields))
    bends = np.append(
        driven["lock"] / 2 / car.turning_radius, np.diff(poses[:, 2]) / np.diff(along) * gear
    )
    delta = np.clip(car.steering_for(bends), -car.max_steering, car.max_steering)
    origin = query.scenario.local.origin
    detour = {
        "t": t,
        "x": x - car.pivot * np.cos(theta) + origin[0],
        "y": y - car.pivot * np.sin(theta) + origin[1],
        "theta": theta,
        "v": np.append(driven["v"], gear * speeds[1:]),
        "delta": delta,
        "a": 0 * t,
        "omega": 0 * t,
    }
    turns = math.tau * round((theta[-1] - rows.theta[cell]) / math.tau)
    rest = columns_of(replace(rows, t=rows.t + t[-1] - rows.t[cell], theta=rows.theta + turns))
    return Trajectory(**{name: np.append(c, rest[name][cell + 1 :]) for name, c in detour.items()})
