"""Collision constraints: a separating line for each interval and each nearby chain of edges.

In its own frame, a line is x + slope · y = offset. Slope and offset are variables, so the
optimizer chooses where to pass.
"""

from functools import lru_cache
from typing import Any

import casadi
import numpy as np

from trajopt.collision.separation import MAX_SLOPE, STILL, Separation
from trajopt.optimization.draft import DELTA, THETA, V, X, Y
from trajopt.optimization.program import Block, Program
from trajopt.optimization.shooting import Grid
from trajopt.optimization.task import Task

# For each control point: its knot, counted from the interval's first, and its lead in intervals.
KNOT, LEAD = np.array([0, 0, 1, 1]), np.array([0, 1 / 3, -1 / 3, 0])


def avoid(
    program: Program, task: Task, grid: Grid, separation: Separation, penalty: float | None
) -> None:
    """Keep `task.berth`; with a `penalty` for each wheelbase of overlap, only try to."""
    lines, rows = separation.lines, separation.rows
    wheelbase = task.scenario.car.wheelbase
    berth = lines["radius"] + task.berth
    fixed = lines["wall"].astype(bool) & (penalty is None)
    tilt = np.where(lines["wall"], 0.0, MAX_SLOPE)
    slope = program.variables(np.zeros(len(lines)), -tilt, tilt)
    level = np.where(fixed, berth, (berth + lines["gap"]) / 2)
    offset = program.variables(
        level, np.where(fixed, berth, -np.inf), np.where(fixed, berth, np.inf), task.metre
    )
    allowed = np.full(len(lines), 0.0 if penalty is None else np.inf)
    overlap = program.variables(np.maximum(berth - lines["gap"], 0), 0.0, allowed, task.metre)
    if penalty is not None:
        program.add(_penalty_block(), [overlap], [np.full(len(lines), penalty / wheelbase)])

    still = rows[(rows["control"] == STILL) & ~fixed[rows["line"]]]
    line = still["line"]
    columns = [slope[line], offset[line], overlap[line]]
    program.add(_still_block(wheelbase), columns, [still["x"], still["y"], berth[line]])

    moving = rows[rows["control"] != STILL]
    line, frame = moving["line"], lines[moving["line"]]
    knots = grid.knots[frame["interval"] + KNOT[moving["control"]]]
    lead = LEAD[moving["control"]] * grid.share[frame["interval"]]
    constants = [moving["x"], moving["y"], *(frame[k] for k in ("x", "y", "normal_x", "normal_y"))]
    table = np.column_stack([*constants, lead])
    unknowns = np.column_stack(
        [knots[:, : DELTA + 1], grid.duration[frame["interval"]], slope[line], offset[line]]
    )
    for rides in (False, True):
        for inner in (False, True):
            chosen = (frame["rides"] == rides) & ((lead != 0) == inner)
            program.add(_moving_block(wheelbase, rides, inner), [unknowns[chosen]], [table[chosen]])


@lru_cache
def _penalty_block() -> Block:
    return Block(lambda z, price: (price[0] * z[0], []), 1, 1)


@lru_cache(maxsize=8)
def _still_block(wheelbase: float) -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        (slope, offset, overlap), (x, y, berth) = z, constants
        room = offset - x - slope * y - berth * casadi.sqrt(1 + slope**2) + overlap
        return 0, [room / wheelbase]

    return Block(formula, 3, 3)


@lru_cache(maxsize=32)
def _moving_block(wheelbase: float, rides: bool, inner: bool) -> Block:
    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        point_x, point_y, line_x, line_y, normal_x, normal_y, lead = constants
        duration, slope, offset = z[-3:]
        cos, sin = casadi.cos(z[THETA]), casadi.sin(z[THETA])
        ahead = z[V] * lead * duration if inner else 0
        turn = ahead * casadi.tan(z[DELTA]) / wheelbase
        if rides:
            along = (point_x - z[X]) * cos + (point_y - z[Y]) * sin
            across = (point_y - z[Y]) * cos - (point_x - z[X]) * sin
            x, y = along - ahead + turn * across, across - turn * along
        else:
            along, across = point_x + ahead - turn * point_y, point_y + turn * point_x
            x, y = z[X] + along * cos - across * sin, z[Y] + along * sin + across * cos
        x, y = x - line_x, y - line_y
        room = x * normal_x + y * normal_y + slope * (y * normal_x - x * normal_y) - offset
        return 0, [room / wheelbase]

    return Block(formula, DELTA + 4, 7)
