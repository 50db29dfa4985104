"""The cost of a motion: running costs are integrated over each interval by Simpson's rule."""

from typing import Any

import casadi
import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.formulas import Motion
from trajopt.costs import RUNNING_COSTS, RunningCost, offset_parts
from trajopt.motion.metrics import size_ratio
from trajopt.optimization.blocks import Variables
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import length_unit
from trajopt.scene.goals import SlotGoal
from trajopt.vehicles.model import VehicleModel, simpson


def add_objective(nlp: Nlp, grid: Grid, cost_scale: float) -> None:
    """Add the running costs and the offset. `cost_scale` is about the whole cost.

    `proximity` comes with the obstacles, and `gear_changes` is the same throughout one NLP.
    """
    cost = grid.ocp.cost
    pairs = [(term, cost.weight(name)) for name, term in RUNNING_COSTS.items()]
    pairs += [(term, 1.0) for term in cost.own_terms.values()]
    terms, weights = zip(*(pair for pair in pairs if pair[1]), strict=True)
    needs_magnitude = cost.weight("steering_travel") or cost.own_terms
    nlp.minimize(
        _interval_cost,
        terms,
        weights=weights,
        interval=grid.intervals(),
        gear=grid.around.gear,
        origin=grid.ocp.scenario.origin,
        steering_speed=_steering_speed(nlp, grid) if needs_magnitude else None,
    )
    if cost.weight("offset"):
        _add_offset(nlp, grid)
    if grid.settings.stretch > 1:
        weight = _stiffness(grid, cost_scale)
        nlp.minimize(_spring, seconds=grid.duration, old=grid.around.seconds, weight=weight)


def holding_cost(grid: Grid, cost_scale: float, iterate: Iterate) -> float:
    """What the NLP charged an answer for changing the intervals' durations. It is no true cost.

    Knots can slide along a motion almost for free. Unless held, they do so for many iterations.
    """
    return float(_spring(iterate.seconds, grid.around.seconds, _stiffness(grid, cost_scale)).sum())


def _stiffness(grid: Grid, cost_scale: float) -> float:
    if grid.settings.stretch == 1:
        return 0.0
    phases = min(len(grid.around.gears), grid.settings.stiffest)
    return grid.settings.stiffness * phases * cost_scale / len(grid.share)


def _spring(seconds: Any, old: Any, weight: Any) -> Any:
    return weight * (seconds / old - 1) ** 2


def _add_offset(nlp: Nlp, grid: Grid) -> None:
    """Each part of the offset has a variable for its size, which the weight presses down."""
    scenario = grid.ocp.scenario
    if not isinstance(scenario.goal, SlotGoal):
        return
    model, middles = grid.ocp.model, scenario.goal.middles(scenario.car)
    weight = grid.ocp.cost.weight("offset") / size_ratio(scenario.car) / len(middles)
    for body, middle, length in middles:
        ended = model.body_motions(grid.around.states[-1], np)[body]
        guess = np.abs(offset_parts(middle, length, ended, np))
        sizes = nlp.variables(guess, unit=length_unit(model))
        named = Columns(("along", "across", "askew"), sizes[None])
        inputs: dict[str, Any] = {"end": grid.states[-1:], "middle": middle, "length": length}
        nlp.require(_above_offset, model, body, sizes=named, **inputs)
        nlp.minimize(weighted, value=sizes, weight=weight)


def _above_offset(
    model: VehicleModel, body: int, sizes: Any, end: Any, middle: Any, length: Any
) -> list[Any]:
    ended = model.body_motions(end, casadi)[body]
    parts = zip(sizes.table, offset_parts(middle, length, ended, casadi), strict=True)
    return [row for size, part in parts for row in _above_both_signs(size, part)]


def weighted(value: Any, weight: Any) -> Any:
    """The formula for a cost that is proportional to a variable."""
    return weight * value


def by_metre(interval: Interval, price: Any) -> Any:
    """The formula for a cost on the distance driven. The `price` has the sign of the gear."""
    return price * simpson(interval.samples()[1], interval.seconds)


def _steering_speed(nlp: Nlp, grid: Grid) -> Variables:
    """|ω| without its corner: a variable above ω and −ω, which its weight presses down."""
    omega, fastest = grid.controls.omega, grid.ocp.scenario.car.max_steering_rate
    magnitude = nlp.variables(np.abs(nlp.guess[omega]), high=2 * fastest)
    nlp.require(_above_both_signs, magnitude=magnitude, value=omega)
    return magnitude


def _above_both_signs(magnitude: Any, value: Any) -> list[Any]:
    return [magnitude - value, magnitude + value]


def _interval_cost(
    terms: tuple[RunningCost, ...],
    weights: tuple[Any, ...],
    interval: Interval,
    gear: Any,
    origin: tuple[Any, Any],
    steering_speed: Any,
) -> Any:
    first, last, controls = interval.first, interval.last, interval.controls
    a, v, delta = interval.samples()
    motions = [
        Motion(
            x=origin[0] + first.x + (last.x - first.x) * i / 2,
            y=origin[1] + first.y + (last.y - first.y) * i / 2,
            theta=first.theta + (last.theta - first.theta) * i / 2,
            v=v[i],
            delta=delta[i],
            a=a[i],
            omega=controls.omega,
            jerk=getattr(controls, "jerk", 0),
            speed=gear * v[i],
            steering_speed=steering_speed,
            t=interval.time_after(i / 2),
        )
        for i in range(3)
    ]
    return sum(
        weight * simpson([term(motion, casadi) for motion in motions], interval.seconds)
        for term, weight in zip(terms, weights, strict=True)
    )
