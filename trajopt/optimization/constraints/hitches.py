"""The limits on the hitch angles. They hold between the knots as well as at them."""

from collections.abc import Iterator
from typing import Any

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.trajectory import HITCHES
from trajopt.optimization.grid import Grid, Interval
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.vehicles.model import POSE, VehicleModel

NEAR = 1.5  # times the trust region; an angle further from its limit cannot reach it in this round


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if ocp.scenario.car.trailers:
        yield Equation("hitch_limits", (r"|\varphi_n| \le \varphi_{\mathrm{max},n}",))


def add(nlp: Nlp, grid: Grid) -> None:
    for number, limit in enumerate(grid.ocp.scenario.car.hitch_limits):
        name = HITCHES[number]
        nlp.bound(getattr(grid.states, name), -limit, limit)
        room = limit - np.abs(getattr(grid.around.middles, name))
        near = grid.intervals(room < NEAR * grid.settings.trust)
        nlp.require(_inner_points, grid.ocp.model, number, interval=near, low=-limit, high=limit)


def _inner_points(model: VehicleModel, number: int, interval: Interval) -> list[Any]:
    """The two inner control points of the cubic that a hitch angle follows."""
    return [
        getattr(state, HITCHES[number])
        + lead * interval.seconds * model.rates(state, casadi)[len(POSE) + number]
        for state, lead in ((interval.first, 1 / 3), (interval.last, -1 / 3))
    ]
