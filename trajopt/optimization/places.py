"""Where the car must be: on its lanes, out of zones while it is too fast, and in its slot."""

from functools import lru_cache
from typing import Any

import casadi
import numpy as np
import shapely

from trajopt.collision.world import local_points
from trajopt.geometry import Array, Indices, wrap
from trajopt.optimization.avoidance import KNOT, LEAD
from trajopt.optimization.draft import DELTA, OFF_LANE, THETA, V, X, Y
from trajopt.optimization.program import Block, Program
from trajopt.optimization.shooting import Grid
from trajopt.optimization.task import ROUNDING, Task
from trajopt.scene.scenario import SlotGoal, Zone

ARROW_PLAY = 1e-4  # rad; lets a car start or end square to a one-way lane


def keep_in_place(program: Program, task: Task, grid: Grid, reach: Array) -> None:
    """`reach` (n,) is how far the rear axle can get from each interval in this program."""
    scenario, draft = task.scenario, grid.draft
    if isinstance(scenario.goal, SlotGoal) and not scenario.goal.centred:
        _end_in_slot(program, task, grid, scenario.goal)
    middles = (draft.states[:-1, :THETA] + draft.states[1:, :THETA]) / 2
    reach = reach + np.hypot(*(middles - draft.states[1:, :THETA]).T)

    def keep_before(intervals: Indices, normals: Array, levels: Array) -> None:
        """normal · position ≥ level, throughout each interval."""
        near = (middles[intervals] * normals).sum(axis=1) - levels < reach[intervals]
        table = np.column_stack([normals, levels])[near]
        _hold(program, grid, _half_plane_block(), intervals[near], table)

    lanes = np.array([stage.lane for stage in draft.stages])[draft.stage]
    # Lanes may only touch, and an end may lie on a lane's edge, so they grow and keep no margin.
    play = task.margin / 10
    for index, lane in enumerate(scenario.lanes):
        intervals = np.flatnonzero(lanes == index)
        normals, levels = _inward_sides(local_points(scenario, lane.corners))
        count = len(intervals)
        sides = np.tile(normals, (count, 1)), np.tile(levels - play, count)
        keep_before(np.repeat(intervals, 4), *sides)
        if lane.one_way:
            _follow_arrow(program, task, grid, intervals, lane.heading, reach[intervals])
    if scenario.lanes:
        centre = local_points(scenario, np.array(scenario.destination))
        radius = scenario.manoeuvring_distance + play
        near = (lanes == OFF_LANE) & (np.hypot(*(middles - centre).T) + reach > radius)
        table = np.tile([*centre, radius], (near.sum(), 1))
        _hold(program, grid, _disc_block(), np.flatnonzero(near), table)

    top_speed = np.array([stage.top_speed for stage in draft.stages])[draft.stage]
    for zone in scenario.zones:
        intervals = np.flatnonzero(top_speed > zone.max_speed)
        keep_before(intervals, *_tangents(task, zone, middles[intervals]))


def _follow_arrow(
    program: Program, task: Task, grid: Grid, intervals: Indices, arrow: float, reach: Array
) -> None:
    """Keep the direction of travel within a right angle of a one-way lane's arrow."""
    draft, wheelbase = grid.draft, task.scenario.car.wheelbase
    heading = (draft.states[intervals, THETA] + draft.states[intervals + 1, THETA]) / 2
    askew = wrap(heading - arrow - np.pi * (draft.gear[intervals] < 0))
    table = np.column_stack([heading - askew, np.sign(askew), np.full(len(askew), wheelbase)])
    near = np.abs(askew) + reach / wheelbase > np.pi / 2
    _hold(program, grid, _arrow_block(), intervals[near], table[near])


def _inward_sides(corners: Array) -> tuple[Array, Array]:
    """Unit normals and levels of an anticlockwise polygon's sides."""
    run, rise = (np.roll(corners, -1, axis=0) - corners).T
    normals = np.column_stack([-rise, run]) / np.hypot(run, rise)[:, None]
    return normals, (normals * corners).sum(axis=1)


def _tangents(task: Task, zone: Zone, points: Array) -> tuple[Array, Array]:
    """For each point, the half-plane outside the zone that holds it best."""
    corners = local_points(task.scenario, zone.points)
    inward, levels = _inward_sides(corners)
    normals = -inward[(points @ inward.T - levels).argmin(axis=1)]
    links = shapely.shortest_line(shapely.Polygon(corners), shapely.points(points))
    away = np.diff(shapely.get_coordinates(links).reshape(-1, 2, 2), axis=1)[:, 0]
    outside = np.hypot(*away.T) > 1e-9
    normals[outside] = away[outside] / np.hypot(*away[outside].T)[:, None]
    return normals, (normals @ corners.T).max(axis=1) + zone.radius + task.margin


def _hold(program: Program, grid: Grid, block: Block, intervals: Indices, table: Array) -> None:
    """Apply a block of the rear axle's position at the control points of the intervals."""
    interval, control = np.repeat(intervals, len(LEAD)), np.tile(range(len(LEAD)), len(intervals))
    knot = interval + KNOT[control]
    free = knot > 0  # the start is given, and may lie on an edge
    columns = [grid.knots[knot[free], : DELTA + 1], grid.duration[interval[free]]]
    lead = (LEAD[control] * grid.share[interval])[free]
    program.add(block, columns, [np.repeat(table, len(LEAD), axis=0)[free], lead])


def _axle(z: list[Any], lead: Any) -> tuple[Any, Any]:
    ahead = z[V] * lead * z[-1]
    return z[X] + ahead * casadi.cos(z[THETA]), z[Y] + ahead * casadi.sin(z[THETA])


@lru_cache
def _half_plane_block() -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        normal_x, normal_y, level, lead = constants
        x, y = _axle(z, lead)
        return 0, [x * normal_x + y * normal_y - level]

    return Block(formula, DELTA + 2, 4)


@lru_cache
def _arrow_block() -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        arrow, side, wheelbase, lead = constants
        heading = z[THETA] + z[V] * lead * z[-1] * casadi.tan(z[DELTA]) / wheelbase
        return 0, [np.pi / 2 + ARROW_PLAY - side * (heading - arrow)]

    return Block(formula, DELTA + 2, 4)


@lru_cache
def _disc_block() -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        centre_x, centre_y, radius, lead = constants
        x, y = _axle(z, lead)
        return 0, [(radius**2 - (x - centre_x) ** 2 - (y - centre_y) ** 2) / (2 * radius)]

    return Block(formula, DELTA + 2, 4)


def _end_in_slot(program: Program, task: Task, grid: Grid, goal: SlotGoal) -> None:
    """Each side of the slot holds the two corners of the body that face it."""
    car, slot = task.scenario.car, goal.slot
    normals, levels = _inward_sides(local_points(task.scenario, slot.corners))
    room = np.tile([slot.width - car.width, slot.length - car.length], 2) / 2 - goal.margin
    levels = levels + goal.margin + np.minimum(task.margin / 10, room / 2 - ROUNDING)
    side, corner = np.repeat(range(4), 2), np.roll(np.repeat(range(4), 2), -1)
    columns = [np.tile(grid.knots[-1, :V], (len(side), 1))]
    program.add(_corner_block(), columns, [car.corners[corner], normals[side], levels[side]])


@lru_cache
def _corner_block() -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        along, across, normal_x, normal_y, level = constants
        cos, sin = casadi.cos(z[THETA]), casadi.sin(z[THETA])
        x, y = z[X] + along * cos - across * sin, z[Y] + along * sin + across * cos
        return 0, [x * normal_x + y * normal_y - level]

    return Block(formula, V, 5)
