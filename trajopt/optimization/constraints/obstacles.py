"""Collision constraints: a separating line for each interval and each nearby chain of edges.

In its own frame, a line is x + slope · y = offset. Slope and offset are variables, so the
optimizer chooses where to pass. `separation.py` chooses the lines and their points.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.equation import BODY, Equation
from trajopt.optimization.constraints.room import add_room
from trajopt.optimization.constraints.separation import FIXED, MAX_SLOPE, Separation, separate
from trajopt.optimization.control_points import KNOT, LEAD, control_frames, in_body, in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import weighted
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


class Margin(NamedTuple):
    """The room at a control point's `own` knot, and for an inner one also at the `other` knot.

    Of that room, the line's distance from the fixed points has `counted` for so much.
    """

    own: Any
    other: Any
    counted: Any


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    scenario = ocp.scenario
    if scenario.solids:
        own = any(solid.clearance is not None for solid in scenario.solids)
        rule = rf"\operatorname{{dist}}({BODY}, \mathcal{{O}}_i) \ge d_{'i' if own else '0'}"
        name = "own_clearances" if own else "obstacles"
        yield Equation(name, (rule + r", \qquad i = 1, \dots, N_\mathrm{o}",))
    if scenario.boundary is not None:
        rule = rf"\operatorname{{dist}}({BODY}, \partial\mathcal{{W}}) \ge d_0"
        yield Equation("boundary", (rf"{BODY} \subseteq \mathcal{{W}}, \qquad {rule}",))


def separation_equation(room: bool) -> Equation:
    """State `_behind_line` and `_ahead_of_line`, with or without a variable for the `room`."""
    behind = r"\boldsymbol{n}^\top \boldsymbol{o} + (r + d_0) \|\boldsymbol{n}\| \le \beta"
    ahead = r"\boldsymbol{n}^\top \boldsymbol{b}_l"
    ahead += r" - (\tilde{d}_l - d_0) \|\boldsymbol{n}\|" * room
    line = rf"&{behind} \le {ahead}, \qquad l = 0, \dots, 3"
    if not room:
        return Equation("separation", (line,))
    even = r"&\tilde{d}_l = d_k + \frac{l}{3} (d_{k+1} - d_k), \qquad d_0 \le d_k \le d_\mathrm{c}"
    return Equation("separation_room", (f"{line},", even))


def add(nlp: Nlp, grid: Grid) -> None:
    separations = _separations(grid.ocp, grid.around, grid.settings.horizon)
    room = add_room(nlp, grid, np.concatenate([found.lines for _, found in separations]))
    for body, separation in separations:
        _add_lines(nlp, grid, body, separation, room)


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the clearance, unless the iterate keeps it, give or take half the margin."""
    margin = ocp.safety_distance - ocp.scenario.least_clearance
    forgiven = max(settings.overlap * ocp.model.wheelbase, margin / 2, 1e-6)
    is_clear = all(
        (found.lines["gap"] - found.lines["radius"] >= ocp.safety_distance - forgiven).all()
        for _, found in _separations(ocp, iterate, settings.horizon)
    )
    return "" if is_clear else "the clearance"


@lru_cache(maxsize=1)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[tuple[int, Separation]]:
    """The lines for each convex part of each body, with the body's number."""
    line, inner, play = (share * ocp.model.wheelbase for share in horizon)
    seen = max(ocp.safety_distance + line, ocp.wanted_distance + line / 2)
    metres = Horizon(seen, max(ocp.safety_distance + inner, ocp.wanted_distance), play)
    return [
        (body, separate(ocp.world, part, frames, metres))
        for body, frames in enumerate(control_frames(ocp.model, iterate))
        for part in ocp.scenario.car.bodies[body].convex_parts
    ]


def _add_lines(nlp: Nlp, grid: Grid, body: int, separation: Separation, room: Any) -> None:
    """Keep the fixed points behind each line by the safety distance, and the moving ones ahead.

    With a variable for the `room` at each knot, those stay ahead by the rest of it.
    """
    (lines, rows), model, penalty = separation, grid.ocp.model, grid.penalty
    unit, safety = length_unit(model), grid.ocp.safety_distance
    distance, counted = lines["radius"] + safety, lines["padding"] + safety
    spare = lines["gap"] - distance
    if room is not None:
        kept = np.minimum(nlp.guess[room], nlp.high[room])
        spare -= np.maximum(np.maximum(kept[:-1], kept[1:])[lines["interval"]] - counted, 0)
    # A line along a wall need not move: it lies just the safety distance away.
    pinned = lines["wall"] & (penalty is None)
    tilt, play = np.where(lines["wall"], 0.0, MAX_SLOPE), np.where(pinned, 0.0, np.inf)
    slope = nlp.variables(np.zeros(len(lines)), -tilt, tilt)
    offset = nlp.variables(distance + spare / 2, distance - play, distance + play, unit)
    line, overlap = Line(slope, offset), None
    fixed = rows[(rows["control"] == FIXED) & ~pinned[rows["line"]]]
    if penalty is not None:
        overlaps = nlp.variables(np.maximum(-spare, 0), low=0.0, unit=unit)
        nlp.minimize(weighted, value=overlaps, weight=penalty / model.wheelbase)
        overlap = overlaps[fixed["line"]]
    behind = {"point": (fixed["x"], fixed["y"]), "distance": distance[fixed["line"]]}
    nlp.require(_behind_line, model, line=line.at(fixed["line"]), overlap=overlap, **behind)

    moving = rows[rows["control"] != FIXED]
    _keep_ahead(nlp, grid, body, Separation(lines, moving), line, room)
    if room is not None:  # the room may be less than an obstacle's own clearance
        padded = moving[lines["padding"][moving["line"]] > 0]
        _keep_ahead(nlp, grid, body, Separation(lines, padded), line, None)


def _keep_ahead(
    nlp: Nlp, grid: Grid, body: int, separation: Separation, line: Line, room: Any
) -> None:
    lines, rows = separation
    kinds = 2 * lines["body_fixed"][rows["line"]] + (LEAD[rows["control"]] != 0)
    for kind in np.unique(kinds).tolist():
        chosen, (body_fixed, inner) = rows[kinds == kind], divmod(kind, 2)
        owners, control = lines[chosen["line"]], chosen["control"]
        at, margin = grid.control_points(owners["interval"], control), None
        if room is not None:
            own, other = (owners["interval"] + knot for knot in (KNOT[control], 1 - KNOT[control]))
            counted = owners["padding"] + grid.ocp.safety_distance
            margin = Margin(room[own], room[other] if inner else None, counted)
        nlp.require(
            _ahead_of_line,
            grid.ocp.model,
            body,
            bool(body_fixed),
            at=at if inner else ControlPoint(at.state, None, None),
            point=(chosen["x"], chosen["y"]),
            line=line.at(chosen["line"]),
            frame=LineFrame(*(owners[name] for name in LineFrame._fields)),
            margin=margin,
        )


def _behind_line(model: VehicleModel, line: Line, point: Any, distance: Any, overlap: Any) -> Any:
    x, y = point
    spare = line.offset - x - line.slope * y - distance * casadi.sqrt(1 + line.slope**2)
    return (spare if overlap is None else spare + overlap) / model.wheelbase


def _ahead_of_line(
    model: VehicleModel,
    body: int,
    body_fixed: bool,
    at: ControlPoint,
    point: Any,
    line: Line,
    frame: LineFrame,
    margin: Margin | None,
) -> Any:
    x, y = (in_body if body_fixed else in_world)(at.frame(model, body), *point)
    x, y = x - frame.x, y - frame.y
    ahead = x * frame.normal_x + y * frame.normal_y
    aside = y * frame.normal_x - x * frame.normal_y
    spare = ahead + line.slope * aside - line.offset
    if margin is not None:
        room = margin.own if margin.other is None else (2 * margin.own + margin.other) / 3
        spare -= (room - margin.counted) * casadi.sqrt(1 + line.slope**2)
    return spare / model.wheelbase
