"""Collision constraints: a separating line for each interval and each nearby chain of edges.

In its own frame, a line is x + slope · y = offset. Slope and offset are variables, so the
optimizer chooses where to pass. `separation.py` chooses the lines and their points.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.optimization.constraints.separation import FIXED, MAX_SLOPE, Separation, separate
from trajopt.optimization.control_points import LEAD, control_frames, in_body, in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem, length_unit
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.vehicles.model import VehicleModel


class Line(NamedTuple):
    """The variables of separating lines."""

    slope: Any
    offset: Any

    def at(self, rows: Any) -> "Line":
        return Line(self.slope[rows], self.offset[rows])


class LineFrame(NamedTuple):
    """A line's own frame: its origin, and its x axis, which points toward the moving points."""

    x: Any
    y: Any
    normal_x: Any
    normal_y: Any


def add(nlp: Nlp, grid: Grid) -> None:
    for body, separation in _separations(grid.ocp, grid.around, grid.settings.horizon):
        _add_lines(nlp, grid, body, separation)


def is_met(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> bool:
    """Whether the iterate keeps its distance from everything, give or take half the margin."""
    margin = ocp.safety_distance - ocp.scenario.clearance
    forgiven = max(settings.overlap * ocp.model.wheelbase, margin / 2, 1e-6)
    return all(
        (found.lines["gap"] - found.lines["radius"] >= ocp.safety_distance - forgiven).all()
        for _, found in _separations(ocp, iterate, settings.horizon)
    )


@lru_cache(maxsize=1)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[tuple[int, Separation]]:
    """The lines for each convex part of each body, with the body's number."""
    line, inner, play = (share * ocp.model.wheelbase for share in horizon)
    metres = Horizon(ocp.safety_distance + line, ocp.safety_distance + inner, play)
    return [
        (body, separate(ocp.world, part, frames, metres))
        for body, frames in enumerate(control_frames(ocp.model, iterate))
        for part in ocp.scenario.car.bodies[body].convex_parts
    ]


def _add_lines(nlp: Nlp, grid: Grid, body: int, separation: Separation) -> None:
    """Keep the fixed points behind each line by the safety distance, and the moving ones ahead."""
    (lines, rows), model, penalty = separation, grid.ocp.model, grid.penalty
    distance, unit = lines["radius"] + grid.ocp.safety_distance, length_unit(model)
    pinned = lines["wall"] & (penalty is None)
    tilt = np.where(lines["wall"], 0.0, MAX_SLOPE)
    line = Line(
        nlp.variables(np.zeros(len(lines)), -tilt, tilt),
        nlp.variables((distance + lines["gap"]) / 2, unit=unit),
    )
    nlp.bound(line.offset[pinned], distance[pinned], distance[pinned])

    fixed = rows[(rows["control"] == FIXED) & ~pinned[rows["line"]]]
    overlap: Any = None
    if penalty is not None:
        overlap = nlp.variables(np.maximum(distance - lines["gap"], 0), low=0.0, unit=unit)
        nlp.minimize(_penalty, overlap=overlap, weight=penalty / model.wheelbase)
        overlap = overlap[fixed["line"]]
    nlp.require(
        _behind_line,
        model,
        line=line.at(fixed["line"]),
        point=(fixed["x"], fixed["y"]),
        distance=distance[fixed["line"]],
        overlap=overlap,
    )

    moving = rows[rows["control"] != FIXED]
    on_body, at_knot = lines["body_fixed"][moving["line"]], LEAD[moving["control"]] == 0
    for body_fixed, knot in ((False, True), (False, False), (True, True), (True, False)):
        chosen = moving[(on_body == body_fixed) & (at_knot == knot)]
        owners = lines[chosen["line"]]
        at = grid.control_points(owners["interval"], chosen["control"])
        nlp.require(
            _ahead_of_line,
            model,
            body,
            body_fixed,
            at=ControlPoint(at.state, None, None) if knot else at,
            point=(chosen["x"], chosen["y"]),
            line=line.at(chosen["line"]),
            frame=LineFrame(*(owners[name] for name in LineFrame._fields)),
        )


def _penalty(overlap: Any, weight: Any) -> Any:
    return weight * overlap


def _behind_line(model: VehicleModel, line: Line, point: Any, distance: Any, overlap: Any) -> Any:
    x, y = point
    room = line.offset - x - line.slope * y - distance * casadi.sqrt(1 + line.slope**2)
    return (room if overlap is None else room + overlap) / model.wheelbase


def _ahead_of_line(
    model: VehicleModel,
    body: int,
    body_fixed: bool,
    at: ControlPoint,
    point: Any,
    line: Line,
    frame: LineFrame,
) -> Any:
    x, y = (in_body if body_fixed else in_world)(at.frame(model, body), *point)
    x, y = x - frame.x, y - frame.y
    ahead = x * frame.normal_x + y * frame.normal_y
    aside = y * frame.normal_x - x * frame.normal_y
    return (ahead + line.slope * aside - line.offset) / model.wheelbase
