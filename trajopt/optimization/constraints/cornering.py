"""Limits that tie speed to steering. They hold between the knots as well as at them."""

from collections.abc import Iterator
from typing import Any

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.optimization import tuning
from trajopt.optimization.constraints.limits import middle_speed
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.vehicles.model import VehicleModel


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    car = ocp.scenario.car
    rules = {
        r"|\dot{\theta}| \le \dot{\theta}_\mathrm{max}": car.max_yaw_rate,
        r"|v \dot{\theta}| \le a_\mathrm{n,max}": car.max_lateral_acceleration,
        r"|\omega| \le \omega_\mathrm{max} |v| / v_\mathrm{c}": not car.steer_at_standstill,
    }
    if line := r", \qquad ".join(filter(rules.get, rules)):
        yield Equation("cornering", (line,))


def add(nlp: Nlp, grid: Grid) -> None:
    car, usable = grid.ocp.scenario.car, 1 - tuning.CUBIC_ERROR
    for power, limit in ((1, car.max_yaw_rate), (2, car.max_lateral_acceleration)):
        if limit is not None:
            top = np.full((len(grid.share), 3), usable)
            top[0, 0] = np.inf  # a start may be at the limit
            inputs: dict[str, Any] = {"interval": grid.intervals(), "limit": limit}
            nlp.require(_turning, grid.ocp.model, power, **inputs, low=-top, high=top)
    if not car.steer_at_standstill:
        at_rest = (nlp.low[grid.states.v] == 0) & (nlp.high[grid.states.v] == 0)
        rolling = ~(at_rest[:-1] | at_rest[1:])
        nlp.bound(grid.controls.omega[~rolling], 0, 0)
        allowance = grid.around.gear[rolling] * car.max_steering_rate / car.creep_speed * usable
        nlp.require(_creeping, interval=grid.intervals(rolling), allowance=allowance)


def _turning(model: VehicleModel, power: int, interval: Interval, limit: Any) -> list[Any]:
    """The later three control points of v^(power − 1) · θ': yaw rate, or lateral acceleration."""
    values, slopes = [], []
    for state in (interval.first, interval.last):
        value = state.v ** (power - 1) * model.twist(state.v, state.delta, casadi).yaw
        a = state.a if "a" in state.names else interval.controls.a
        rate = casadi.jacobian(value, state.v) * a
        rate += casadi.jacobian(value, state.delta) * interval.controls.omega
        values.append(value)
        slopes.append(rate * interval.seconds)
    points = [values[0] + slopes[0] / 3, values[1] - slopes[1] / 3, values[1]]
    return [point / limit for point in points]


def _creeping(interval: Interval, allowance: Any) -> list[Any]:
    """|ω| ≤ allowance · v, at the control points of the speed."""
    speeds = [interval.first.v, interval.last.v]
    if "a" in interval.first.names:
        speeds.append(middle_speed(interval))
    omega = interval.controls.omega
    return [allowance * speed + sign * omega for speed in speeds for sign in (1, -1)]
