"""Waypoints: each has a knot between two stages, so the time of passing it is free."""

import numpy as np

from trajopt.core.geometry import wrap
from trajopt.optimization.constraints.ends import keep_in_disc
from trajopt.optimization.grid import Grid
from trajopt.optimization.nlp import Nlp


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
