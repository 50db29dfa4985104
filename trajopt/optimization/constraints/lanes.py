"""Lanes: in each stage the rear axle keeps to one lane and its arrow, or to a manoeuvring disc.

Lanes may only touch, and an end may lie on a lane's edge. So lanes get a little play, where
obstacles get a margin.
"""

from collections.abc import Iterator
from typing import Any

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import Indices, wrap
from trajopt.optimization.constraints.half_planes import inside_of, keep_axle_inside
from trajopt.optimization.control_points import in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.iterate import OFF_LANE
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.vehicles.model import VehicleModel

ARROW_PLAY = 1e-4  # rad; lets a car start or end square to a one-way lane


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if not ocp.scenario.lanes:
        return
    name, far = "lanes", r"\|\boldsymbol{p} - \boldsymbol{p}_\mathrm{g}\| > R_\mathrm{m}"
    if ocp.scenario.start_slot:
        name = "lanes_from_slot"
        far += r", \; \|\boldsymbol{p} - \boldsymbol{p}_\mathrm{s}\| > R_\mathrm{m}"
    on = r"\boldsymbol{p} \in \mathcal{L}_i, \; \boldsymbol{e}_i^\top \dot{\boldsymbol{p}} \ge 0"
    yield Equation(name, (rf"{far} \;\Rightarrow\; \exists\, i : \; {on}",))


def add(nlp: Nlp, grid: Grid) -> None:
    scenario, around, play = grid.ocp.scenario, grid.around, grid.ocp.margin / 10
    if not scenario.lanes:
        return
    lane_of = np.array([stage.lane for stage in around.stages])[around.stage]
    for index in np.unique(lane_of[lane_of > OFF_LANE]):
        lane, intervals = scenario.lanes[index], np.flatnonzero(lane_of == index)
        sides = inside_of(lane.corners)
        sides = sides._replace(level=sides.level - play).at(np.tile(range(4), len(intervals)))
        keep_axle_inside(nlp, grid, np.repeat(intervals, 4), sides)
        if lane.one_way:
            _follow_arrow(nlp, grid, intervals, lane.heading)

    radius = scenario.manoeuvring_distance + play
    for disc, (x, y) in enumerate([scenario.destination, *scenario.start_centres]):
        near = np.hypot(around.middles.x - x, around.middles.y - y) + grid.reach > radius
        points, _ = grid.throughout(np.flatnonzero(near & (lane_of == OFF_LANE - disc)))
        nlp.require(inside_disc, grid.ocp.model, at=points, centre=(x, y), radius=radius)


def _follow_arrow(nlp: Nlp, grid: Grid, intervals: Indices, arrow: float) -> None:
    """Keep the direction of travel within a right angle of a one-way lane's arrow."""
    model, heading = grid.ocp.model, grid.around.middles.theta[intervals]
    askew = wrap(heading - arrow - np.pi * (grid.around.gear[intervals] < 0))
    car = grid.ocp.scenario.car
    most = np.abs(askew) + abs(car.slip(car.max_steering))
    near = most + grid.reach[intervals] / model.wheelbase > np.pi / 2
    points, place = grid.throughout(intervals[near])
    arrows, sides = (heading - askew)[near][place], np.sign(askew)[near][place]
    nlp.require(_along_arrow, model, at=points, arrow=arrows, side=sides)


def _along_arrow(model: VehicleModel, at: ControlPoint, arrow: Any, side: Any) -> Any:
    slip = casadi.atan(model.twist(1, at.state.delta, casadi).sideways)
    course = at.state.theta + at.frame(model).turn + slip
    return np.pi / 2 + ARROW_PLAY - side * (course - arrow)


def inside_disc(model: VehicleModel, at: ControlPoint, centre: Any, radius: Any) -> Any:
    """The formula for about how far the rear axle is inside a disc."""
    x, y = in_world(at.frame(model), 0, 0)
    return (radius**2 - (x - centre[0]) ** 2 - (y - centre[1]) ** 2) / (2 * radius)
