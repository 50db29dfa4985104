"""The boundary conditions: the start, and each kind of goal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from trajopt.core.geometry import wrap
from trajopt.optimization.constraints.half_planes import HalfPlanes, inside_of, point_inside
from trajopt.optimization.constraints.lanes import inside_disc
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import ROUNDING
from trajopt.scene.goals import PoseGoal, SlotGoal

TOLERANCE_SHARE = 0.99  # of a tolerance, so that rounding cannot break it


def add(nlp: Nlp, grid: Grid) -> None:
    scenario = grid.ocp.scenario
    moving = {"v": scenario.start_speed, "delta": scenario.start_steering}
    moving["a"] = scenario.start_acceleration or 0.0
    _fix(nlp, grid, 0, scenario.start._asdict() | moving)
    goal = scenario.goal.pose if isinstance(scenario.goal, PoseGoal) else scenario.goal_pose
    heading = grid.around.states.theta[-1]
    nearest_turn = heading + wrap(goal.theta - heading)
    _fix(
        nlp,
        grid,
        -1,
        goal._replace(theta=nearest_turn)._asdict() | {"v": scenario.single_goal.speed},
    )
    GOALS[type(scenario.goal)](nlp, grid, scenario.goal)


def _fix(nlp: Nlp, grid: Grid, knot: int, values: dict[str, float]) -> None:
    """Fix every state of a knot; those that `values` leaves out are zero."""
    state = [values.get(name, 0.0) for name in grid.states.names]
    nlp.rebound(grid.states.table[knot], state, state)


def _widen(nlp: Nlp, variable: Any, tolerance: float) -> None:
    play = TOLERANCE_SHARE * tolerance
    nlp.rebound(variable, nlp.low[variable] - play, nlp.high[variable] + play)


def _at_pose(nlp: Nlp, grid: Grid, goal: PoseGoal) -> None:
    """The last knot stays fixed, but for the tolerances."""
    last = grid.states[-1]
    _widen(nlp, last.theta, goal.heading_tolerance if goal.heading_tolerance < np.pi else np.inf)
    if goal.position_tolerance > ROUNDING:
        _widen(nlp, [last.x, last.y], np.inf)
        keep_in_disc(nlp, grid, -1, goal)


def keep_in_disc(nlp: Nlp, grid: Grid, knot: int, area: PoseGoal) -> None:
    """Keep a knot within the position tolerance of `area`."""
    radius = max(
        TOLERANCE_SHARE * area.position_tolerance, area.position_tolerance - grid.ocp.margin
    )
    at = ControlPoint(grid.states[np.array([knot])], None, None)
    nlp.require(inside_disc, grid.ocp.model, at=at, centre=area.destination, radius=radius)


def _in_slot(nlp: Nlp, grid: Grid, goal: SlotGoal) -> None:
    """Each side of the slot holds the corners of the body that can come nearest to it."""
    if goal.centred:
        return
    car, slot, last = grid.ocp.scenario.car, goal.slot, grid.states[-1]
    _widen(nlp, [last.x, last.y], np.inf)
    _widen(nlp, last.theta, goal.heading_tolerance)
    sides = inside_of(slot.corners)
    room = np.tile([slot.width - car.width, slot.length - car.length], 2) / 2 - goal.margin
    levels = sides.level + goal.margin + np.minimum(grid.ocp.margin / 10, room / 2 - ROUNDING)
    corners = car.bodies[0].hull
    tilts = np.linspace(-1, 1, 9) * max(goal.heading_tolerance, 1e-6)
    normals = (sides.normal_x + 1j * sides.normal_y)[:, None] * np.exp(-1j * (slot.heading + tilts))
    depths = (normals[..., None].conj() * (corners @ [1, 1j])).real
    side, corner = np.nonzero((depths <= depths.min(axis=-1, keepdims=True) + ROUNDING).any(axis=1))
    nlp.require(
        point_inside,
        grid.ocp.model,
        at=ControlPoint(grid.states[np.full(len(side), -1)], None, None),
        point=tuple(corners[corner].T),
        plane=HalfPlanes(sides.normal_x, sides.normal_y, levels).at(side),
    )


GOALS: dict[type, Callable[[Nlp, Grid, Any], None]] = {PoseGoal: _at_pose, SlotGoal: _in_slot}
"""For each kind of goal, how the last knot may differ from the goal's own pose."""
