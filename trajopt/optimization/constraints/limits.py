"""The vehicle's limits on speed, acceleration, jerk and steering, and each stage's gear."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import Array
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem

JERK_PLAY = 4e-4  # of the limit; leaves an interior to a start that needs all of the jerk


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    car = ocp.scenario.car
    slowest = r"-v_\mathrm{rev}" if car.can_reverse else "0"
    rules = [
        r"|\delta| \le \delta_\mathrm{max}",
        r"|\omega| \le \omega_\mathrm{max}",
        rf"{slowest} \le v \le v_\mathrm{{max}}",
        r"-b_\mathrm{max} \le \frac{\mathrm{d}|v|}{\mathrm{d}t} \le a_\mathrm{max}",
    ]
    rules += [r"|j| \le j_\mathrm{max}"] * (car.max_jerk is not None)
    yield Equation("limits", (r", \quad ".join(rules),))
    if ocp.scenario.max_gear_changes is not None:  # one NLP cannot change their number
        yield Equation("gear_limit", (r"N_\mathrm{g} \le N_\mathrm{max}",))


def add(nlp: Nlp, grid: Grid) -> None:
    car, around = grid.ocp.scenario.car, grid.around
    states, controls = grid.states, grid.controls
    nlp.bound(states.delta, -car.max_steering, car.max_steering)
    nlp.bound(controls.omega, -car.max_steering_rate, car.max_steering_rate)

    top = around.gear * around.top_speed
    slowest, fastest = np.minimum(top, 0), np.maximum(top, 0)
    bound_both_knots(nlp, states.v, slowest, fastest)

    forward = around.gear > 0
    lowest = -np.where(forward, car.max_deceleration, car.max_acceleration)
    highest = np.where(forward, car.max_acceleration, car.max_deceleration)
    if not grid.ocp.continuous:
        nlp.bound(controls.a, lowest, highest)
        return
    bound_both_knots(nlp, states.a, lowest, highest)
    settling = np.array([stage.settling for stage in around.stages])[around.stage]
    jerk = (car.max_jerk or np.inf) * (1 + JERK_PLAY * settling)
    nlp.bound(controls.jerk, -jerk, jerk)
    # Where acceleration is fixed at zero, the middle control point coincides with a knot.
    scenario = grid.ocp.scenario
    stops = [around.waypoint_knot(n) for n, point in enumerate(scenario.waypoints) if point.stop]
    steady = np.isin(np.arange(len(top) + 1), [len(top), *stops])
    steady[:-1] |= around.paused
    steady[1:] |= around.paused
    steady[0] = not scenario.start_acceleration
    if scenario.start_acceleration:  # it can only carry the speed past one of its bounds
        (slowest if scenario.start_acceleration > 0 else fastest)[0] = (
            -np.inf * scenario.start_acceleration
        )
    inner = ~(steady[:-1] | steady[1:])
    low, high = slowest[inner, None], fastest[inner, None]
    nlp.require(middle_speed, interval=grid.intervals(inner), low=low, high=high)


def middle_speed(interval: Interval) -> Any:
    """The middle control point of the speed, which is a parabola if acceleration is a state."""
    return interval.first.v + interval.first.a * interval.seconds / 2


def bound_both_knots(nlp: Nlp, knots: Any, low: Array, high: Array) -> None:
    """Each knot obeys the intervals on both sides of it, so a gear change has zero speed."""
    nlp.bound(knots[:-1], low, high)
    nlp.bound(knots[1:], low, high)
