"""The cost of a motion: each running cost, integrated over each interval by Simpson's rule."""

from typing import Any

import casadi
import numpy as np

from trajopt.costs import RUNNING_COSTS, Motion, RunningCost
from trajopt.optimization.blocks import Variables
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.vehicles.model import simpson


def add_objective(nlp: Nlp, grid: Grid) -> None:
    """Add every cost term but `gear_changes`, which is the same throughout one NLP."""
    cost = grid.ocp.cost
    weighted = [(term, cost.weight(name)) for name, term in RUNNING_COSTS.items()]
    weighted += [(term, 1.0) for term in cost.own_terms.values()]
    terms, weights = zip(*(pair for pair in weighted if pair[1]), strict=True)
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
        )
        for i in range(3)
    ]
    return sum(
        weight * simpson([term(motion, casadi) for motion in motions], interval.seconds)
        for term, weight in zip(terms, weights, strict=True)
    )
