"""Limits that tie speed to steering, held between the knots as well as at them."""

from functools import lru_cache
from typing import Any

import casadi
import numpy as np

from trajopt.optimization.draft import DELTA, A, V
from trajopt.optimization.program import Block, Program
from trajopt.optimization.shooting import Grid, speed_limits
from trajopt.optimization.task import Task

CUBIC_ERROR = 2e-3  # share of a limit kept back, as these quantities are only nearly cubic


def keep_comfortable(program: Program, task: Task, grid: Grid) -> None:
    car, draft = task.scenario.car, grid.draft
    ends = [grid.knots[:-1, V:], grid.knots[1:, V:], grid.duration]
    width = ends[0].shape[1]
    if task.continuous:
        # Speed is a parabola, inside its control points. At the two ends, where acceleration is
        # zero, the middle one coincides with a knot.
        low, high = (limit[1:-1, None] for limit in speed_limits(draft))
        columns = [grid.knots[1:-2, V], grid.knots[1:-2, A], grid.duration[1:-1]]
        program.add(_mid_speed_block(), columns, [grid.share[1:-1]], low, high)
    for power, limit in ((1, car.max_yaw_rate), (2, car.max_lateral_acceleration)):
        if limit is not None:
            unit = np.full(len(grid.share), 1 / (limit * car.wheelbase))
            top = np.full((len(unit), 3), 1 - CUBIC_ERROR)
            top[0, 0] = np.inf  # a start may be at the limit
            program.add(_turning_block(power, width), ends, [grid.share, unit], -top, top)
    if not car.steer_at_standstill:
        stops = np.concatenate([[task.scenario.start_speed == 0], np.diff(draft.gear), [True]]) != 0
        rolling = ~(stops[:-1] | stops[1:])
        columns = [column[rolling] for column in (*ends, grid.steering_rate)]
        allowance = draft.gear * car.max_steering_rate / car.creep_speed * (1 - CUBIC_ERROR)
        program.add(_creep_block(width), columns, [grid.share[rolling], allowance[rolling]])


@lru_cache
def _mid_speed_block() -> Block:
    return Block(lambda z, share: (0, [z[0] + z[1] * share[0] * z[2] / 2]), 3, 1)


def _speed_slopes(z: list[Any], width: int, seconds: Any) -> list[Any]:
    """Acceleration times the interval, at both of its ends."""
    if width > A - V:
        return [z[A - V] * seconds, z[width + A - V] * seconds]
    return [z[width] - z[0]] * 2


@lru_cache
def _turning_block(power: int, width: int) -> Block:
    """The later three control points of v^power · tan δ: yaw rate, or lateral acceleration."""

    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        share, unit = constants
        steered = z[width + DELTA - V] - z[DELTA - V]
        values, slopes = [], []
        for end, speeding in zip((0, width), _speed_slopes(z, width, share * z[-1]), strict=True):
            v, tan = z[end], casadi.tan(z[end + DELTA - V])
            values.append(v**power * tan)
            slopes.append(v ** (power - 1) * (power * speeding * tan + v * (1 + tan**2) * steered))
        points = [values[0] + slopes[0] / 3, values[1] - slopes[1] / 3, values[1]]
        return 0, [unit * point for point in points]

    return Block(formula, 2 * width + 1, 2)


@lru_cache
def _creep_block(width: int) -> Block:
    """|ω| ≤ allowance · v at the control points of the speed."""

    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        (share, allowance), (duration, omega) = constants, z[-2:]
        speeds = [z[0], z[width]]
        if width > A - V:
            speeds.append(z[0] + _speed_slopes(z, width, share * duration)[0] / 2)
        return 0, [allowance * speed + sign * omega for speed in speeds for sign in (1, -1)]

    return Block(formula, 2 * width + 2, 2)
