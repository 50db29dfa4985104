"""The vehicle's limits on speed, acceleration, jerk and steering, and each stage's gear."""

from typing import Any

import numpy as np

from trajopt.core.geometry import Array
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp


def add(nlp: Nlp, grid: Grid) -> None:
    car, around = grid.ocp.scenario.car, grid.around
    states, controls = grid.states, grid.controls
    nlp.bound(states.delta, -car.max_steering, car.max_steering)
    nlp.bound(controls.omega, -car.max_steering_rate, car.max_steering_rate)

    top = around.gear * around.top_speed
    slowest, fastest = np.minimum(top, 0), np.maximum(top, 0)
    _bound_both_knots(nlp, states.v, slowest, fastest)

    forward = around.gear > 0
    lowest = -np.where(forward, car.max_deceleration, car.max_acceleration)
    highest = np.where(forward, car.max_acceleration, car.max_deceleration)
    if not grid.ocp.continuous:
        nlp.bound(controls.a, lowest, highest)
        return
    _bound_both_knots(nlp, states.a, lowest, highest)
    nlp.bound(controls.jerk, -(car.max_jerk or np.inf), car.max_jerk or np.inf)
    # At the two ends acceleration is zero, so the middle control point coincides with a knot.
    inner = slice(1, -1)
    low, high = slowest[inner, None], fastest[inner, None]
    nlp.require(middle_speed, interval=grid.intervals(inner), low=low, high=high)


def middle_speed(interval: Interval) -> Any:
    """The middle control point of the speed, which is a parabola if acceleration is a state."""
    return interval.first.v + interval.first.a * interval.seconds / 2


def _bound_both_knots(nlp: Nlp, knots: Any, low: Array, high: Array) -> None:
    """Each knot obeys the intervals on both sides of it, so a gear change has zero speed."""
    nlp.bound(knots[:-1], low, high)
    nlp.bound(knots[1:], low, high)
