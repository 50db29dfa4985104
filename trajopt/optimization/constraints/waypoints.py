"""Waypoints: each has a knot between two stages, so the time of passing it is free."""

from collections.abc import Iterator

import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import wrap
from trajopt.optimization.constraints.ends import keep_in_disc
from trajopt.optimization.grid import Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if not (points := ocp.scenario.waypoints):
        return
    passing = r"&\|\boldsymbol{p}(t_i) - \boldsymbol{w}_i\| \le r_i, \qquad"
    lines = [passing + r" 0 \le t_i \le t_{i+1} \le T"]
    optional = {
        r"\theta(t_i) = \theta_i": [not point.area.heading_tolerance for point in points],
        "v(t_i) = 0": [point.stop for point in points],
    }
    for rule, applies in optional.items():
        if numbers := [str(number) for number, does in enumerate(applies, 1) if does]:
            listed = ", ".join(numbers if len(numbers) <= 12 else [*numbers[:11], r"\dots"])
            lines.append(rf"&{rule}, \qquad i = {listed}")
    yield Equation("waypoints", (*(f"{line}," for line in lines[:-1]), lines[-1]))


def add(nlp: Nlp, grid: Grid) -> None:
    around = grid.around
    for index, waypoint in enumerate(grid.ocp.scenario.waypoints):
        knot, area = around.waypoint_knot(index), waypoint.area
        if knot == 0:  # the start is in it
            continue
        state = grid.states[knot]
        keep_in_disc(nlp, grid, knot, area)
        if area.heading_tolerance < np.pi:
            heading = around.states.theta[knot] + wrap(area.pose.theta - around.states.theta[knot])
            nlp.rebound(state.theta, heading, heading)
        if waypoint.stop:
            nlp.rebound([state.v, state.a] if grid.ocp.continuous else state.v, 0, 0)
