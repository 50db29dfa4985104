"""The shooting constraints: integrating the model from each knot must lead to the next."""

from typing import Any

import casadi

from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import unit_of
from trajopt.vehicles.model import VehicleModel, states_of


def add(nlp: Nlp, grid: Grid) -> None:
    nlp.require(_defects, grid.ocp.model, grid.ocp.continuous, interval=grid.intervals(), high=0)


def _defects(model: VehicleModel, continuous: bool, interval: Interval) -> list[Any]:
    a, v, delta = interval.samples()
    configuration = model.step(interval.first, v, delta, interval.seconds, casadi)
    reached = [*configuration, v[-1], delta[-1], *[a[-1]] * continuous]
    return [
        (getattr(interval.last, channel.name) - value) / unit_of(model, channel)
        for channel, value in zip(states_of(model, continuous), reached, strict=True)
    ]
