"""The shooting constraints: integrating the model from each knot must lead to the next."""

from typing import Any

import casadi
import numpy as np

from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import unit_of
from trajopt.vehicles.model import VehicleModel, states_of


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
