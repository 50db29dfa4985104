"""The shooting constraints: integrating the model from each knot must lead to the next."""

from collections.abc import Iterator
from typing import Any

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem, unit_of
from trajopt.vehicles.model import ACCELERATION, JERK, POSE, STEERING_RATE, VehicleModel, states_of

SHOOTING = Equation(
    "shooting",
    (
        r"\theta_{k+1/2} &= \theta_k + \frac{h_k}{24} (5 \dot{\theta}_k"
        r" + 8 \dot{\theta}_{k+1/2} - \dot{\theta}_{k+1}),",
        r"\boldsymbol{q}_{k+1} &= \boldsymbol{q}_k + \frac{h_k}{6} (\dot{\boldsymbol{q}}_k"
        r" + 4 \dot{\boldsymbol{q}}_{k+1/2} + \dot{\boldsymbol{q}}_{k+1})",
    ),
)


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    """Give the rate of each state, as the vehicle's model states it."""
    car = ocp.scenario.car
    rates = (*car.bicycle.formulas, ACCELERATION.symbol, STEERING_RATE.symbol, JERK.symbol)
    pairs = zip(states_of(car.bicycle, ocp.continuous), rates, strict=False)
    parts = [rf"\dot{{{state.symbol}}} = {rate}" for state, rate in pairs]
    rows = [parts[:2], parts[2:]] if car.rear_steering_ratio else [parts]
    *first, last = ("&" + r", \quad ".join(row) for row in rows)
    name = "kinematics_jerk" if ocp.continuous else "kinematics"
    yield Equation(name, (*(f"{line}," for line in first), last))
    if car.trailers:
        joints = enumerate(car.model.formulas[len(POSE) :], 1)
        *first, last = (rf"\dot{{\varphi}}_{n} &= {rate}" for n, rate in joints)
        yield Equation("hitches", (*(f"{line}," for line in first), last))


def add(nlp: Nlp, grid: Grid) -> None:
    # In a pause, bounds fix the speed and acceleration, and the same equations twice are singular.
    fixed = np.outer(grid.around.paused, np.isin(grid.states.names, ("v", "a")))
    ocp, play = grid.ocp, np.where(fixed, np.inf, 0.0)
    nlp.require(
        _defects, ocp.model, ocp.continuous, interval=grid.intervals(), low=-play, high=play
    )


def _defects(model: VehicleModel, continuous: bool, interval: Interval) -> list[Any]:
    a, v, delta = interval.samples()
    configuration = model.step(interval.first, v, delta, interval.seconds, casadi)
    reached = [*configuration, v[-1], delta[-1], *[a[-1]] * continuous]
    return [
        (getattr(interval.last, channel.name) - value) / unit_of(model, channel)
        for channel, value in zip(states_of(model, continuous), reached, strict=True)
    ]
