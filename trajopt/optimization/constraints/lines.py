"""Separating lines in the NLP. They keep units from solids, movers and zones, and tyres from kerbs.

In its own frame, a line is x + slope · y = offset. Slope and offset are variables, so the
optimizer chooses where to pass. `separation.py` and `mover_lines.py` choose the lines.
"""

from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import Array
from trajopt.optimization.constraints.separation import FIXED, MAX_SLOPE, Separation
from trajopt.optimization.control_points import KNOT, LEAD, in_body, in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import weighted
from trajopt.optimization.ocp import length_unit
from trajopt.vehicles.model import Bodies, VehicleModel


class Line(NamedTuple):
    """The variables of separating lines. One that runs through a mover's vertex has no offset."""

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


class Drift(NamedTuple):
    """A line that travels: its origin moves on by each knot's velocity (x, y) times its time."""

    times: Any
    first: Any
    last: Any


def separation_equation(room: bool) -> Equation:
    """State `_behind_line` and `ahead_of_line`, with or without a variable for the `room`."""
    behind = r"\boldsymbol{n}^\top \boldsymbol{o} + (r + d_0) \|\boldsymbol{n}\| \le \beta"
    ahead = r"\boldsymbol{n}^\top \boldsymbol{b}_l"
    ahead += r" - (\tilde{d}_l - d_0) \|\boldsymbol{n}\|" * room
    line = rf"&{behind} \le {ahead}, \qquad l = 0, \dots, 3"
    if not room:
        return Equation("separation", (line,))
    even = r"&\tilde{d}_l = d_k + \frac{l}{3} (d_{k+1} - d_k), \qquad d_0 \le d_k \le d_\mathrm{c}"
    return Equation("separation_room", (f"{line},", even))


def add_overlaps(nlp: Nlp, grid: Grid, lacking: Array) -> Any:
    """Give each line a priced variable for its overlap, or give `None` if none is allowed."""
    if grid.penalty is None:
        return None
    overlaps = nlp.variables(np.maximum(lacking, 0), low=0.0, unit=length_unit(grid.ocp.model))
    nlp.minimize(weighted, value=overlaps, weight=grid.penalty / grid.ocp.model.wheelbase)
    return overlaps


def add_lines(
    nlp: Nlp,
    grid: Grid,
    body: int,
    separation: Separation,
    safety: float,
    room: Any = None,
    bodies: Bodies | None = None,
) -> None:
    """Keep the fixed points behind each line by the `safety` distance, and the moving ones ahead.

    With a variable for the `room` at each knot, those stay ahead by the rest of it.
    The `body` is one of the vehicle's units, or else one of these `bodies`.
    """
    (lines, rows), model, penalty = separation, grid.ocp.model, grid.penalty
    distance, counted = lines["radius"] + safety, lines["padding"] + safety
    spare = lines["gap"] - distance
    if room is not None:
        kept = np.minimum(nlp.guess[room], nlp.high[room])
        spare -= np.maximum(np.maximum(kept[:-1], kept[1:])[lines["interval"]] - counted, 0)
    # A line along a wall need not move: it lies just the safety distance away.
    pinned = lines["wall"] & (penalty is None)
    tilt, play = np.where(lines["wall"], 0.0, MAX_SLOPE), np.where(pinned, 0.0, np.inf)
    slope = nlp.variables(np.zeros(len(lines)), -tilt, tilt)
    offset = nlp.variables(
        distance + spare / 2, distance - play, distance + play, length_unit(model)
    )
    line, overlaps = Line(slope, offset), add_overlaps(nlp, grid, -spare)
    fixed = rows[(rows["control"] == FIXED) & ~pinned[rows["line"]]]
    overlap = None if overlaps is None else overlaps[fixed["line"]]
    behind = {"point": (fixed["x"], fixed["y"]), "distance": distance[fixed["line"]]}
    nlp.require(_behind_line, model, line=line.at(fixed["line"]), overlap=overlap, **behind)

    moving = rows[rows["control"] != FIXED]
    _keep_ahead(nlp, grid, bodies or model, body, Separation(lines, moving), line, room)
    if room is not None:  # the room may be less than an obstacle's own clearance
        padded = moving[lines["padding"][moving["line"]] > 0]
        _keep_ahead(nlp, grid, bodies or model, body, Separation(lines, padded), line, None)


def _keep_ahead(
    nlp: Nlp, grid: Grid, bodies: Bodies, body: int, separation: Separation, line: Line, room: Any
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
            ahead_of_line,
            bodies,
            body,
            bool(body_fixed),
            at=at if inner else ControlPoint(at.state, None, None),
            point=(chosen["x"], chosen["y"]),
            line=line.at(chosen["line"]),
            frame=LineFrame(*(owners[name] for name in LineFrame._fields)),
            margin=margin,
            drift=None,
            overlap=None,
        )


def _behind_line(model: VehicleModel, line: Line, point: Any, distance: Any, overlap: Any) -> Any:
    x, y = point
    spare = line.offset - x - line.slope * y - distance * casadi.sqrt(1 + line.slope**2)
    return (spare if overlap is None else spare + overlap) / model.wheelbase


def ahead_of_line(
    model: Bodies,
    body: int,
    body_fixed: bool,
    at: ControlPoint,
    point: Any,
    line: Line,
    frame: LineFrame,
    margin: Margin | None,
    drift: Drift | None,
    overlap: Any,
) -> Any:
    """The formula for how far a control point is ahead of its line, in wheelbases."""
    x, y = (in_body if body_fixed else in_world)(at.frame(model, body), *point)
    x, y = x - frame.x, y - frame.y
    if drift is not None:
        (began, ended), first, last = drift
        x, y = x - first[0] * began - last[0] * ended, y - first[1] * began - last[1] * ended
    ahead = x * frame.normal_x + y * frame.normal_y
    aside = y * frame.normal_x - x * frame.normal_y
    spare = ahead + line.slope * aside - (0 if line.offset is None else line.offset)
    if margin is not None:
        room = margin.own if margin.other is None else (2 * margin.own + margin.other) / 3
        spare -= (room - margin.counted) * casadi.sqrt(1 + line.slope**2)
    return (spare if overlap is None else spare + overlap) / model.wheelbase
