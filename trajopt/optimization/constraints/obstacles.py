"""Collision constraints: a separating line for each interval and each nearby chain of edges.

In its own frame, a line is x + slope · y = offset. Slope and offset are variables, so the
optimizer chooses where to pass. `separation.py` chooses the lines and their points.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.geometry import Array
from trajopt.costs import Comfort
from trajopt.motion.proximity import rooms
from trajopt.optimization.constraints.separation import FIXED, MAX_SLOPE, Separation, separate
from trajopt.optimization.control_points import LEAD, control_frames, in_body, in_world
from trajopt.optimization.grid import ControlPoint, Grid, Interval, intervals_of
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import weighted
from trajopt.optimization.ocp import OptimalControlProblem, length_unit
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.vehicles.model import VehicleModel, simpson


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
    separations = _separations(grid.ocp, grid.around, grid.settings.horizon)
    room = _add_room(nlp, grid, np.concatenate([found.lines for _, found in separations]))
    for body, separation in separations:
        _add_lines(nlp, grid, body, separation, room)


def is_met(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> bool:
    """Whether the iterate keeps its distance from everything, give or take half the margin."""
    margin = ocp.safety_distance - ocp.scenario.least_clearance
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
    seen = max(ocp.safety_distance + line, ocp.wanted_distance + line / 2)
    metres = Horizon(seen, max(ocp.safety_distance + inner, ocp.wanted_distance), play)
    return [
        (body, separate(ocp.world, part, frames, metres))
        for body, frames in enumerate(control_frames(ocp.model, iterate))
        for part in ocp.scenario.car.bodies[body].convex_parts
    ]


def _add_room(nlp: Nlp, grid: Grid, lines: np.ndarray) -> Any:
    """A variable for each interval: the true distance that it keeps from everything.

    That is the safety distance. If `proximity` has a weight, it may grow to the comfortable
    clearance, and the cost falls as it does.
    """
    ocp, gaps = grid.ocp, np.full(len(grid.share), np.inf)
    np.minimum.at(gaps, lines["interval"], lines["gap"] - lines["radius"] + lines["padding"])
    near = np.isfinite(gaps)
    most = np.where(near, ocp.wanted_distance, ocp.safety_distance)
    room = nlp.variables(gaps, ocp.safety_distance, most, length_unit(ocp.model))
    if ocp.wanted_distance > ocp.safety_distance:
        nlp.minimize(
            _proximity,
            comfort=Comfort.of(ocp.scenario),
            weight=ocp.cost.weight("proximity"),
            room=room[near],
            gear=grid.around.gear[near],
            interval=grid.intervals(near),
        )
        grid.corrections.append(partial(_proximity_error, grid, room, near))
    return room


def _proximity_error(grid: Grid, room: Any, near: Any, values: Array, iterate: Iterate) -> float:
    """An iterate's true proximity cost, less the NLP's. That knows only the obstacles nearby."""
    ocp, interval = grid.ocp, intervals_of(grid.ocp, iterate)
    comfort, weight = Comfort.of(ocp.scenario), ocp.cost.weight("proximity")
    assumed = np.where(near, values[room], comfort.clearance)
    middles = iterate.at(iterate.t[:-1] + iterate.seconds / 2)
    placing = [channel.name for channel in ocp.model.configuration]
    knots, inner = (
        rooms(ocp.scenario, states.only(*placing).table) for states in (iterate.states, middles)
    )
    pairs = zip((knots[:-1], inner, knots[1:]), interval.samples()[1], strict=True)
    true = simpson([comfort.proximity_rate(r, abs(v)) for r, v in pairs], interval.seconds)
    return float(
        weight * true.sum() - _proximity(comfort, weight, assumed, iterate.gear, interval).sum()
    )


def _add_lines(nlp: Nlp, grid: Grid, body: int, separation: Separation, room: Any) -> None:
    """Keep the fixed points behind each line by the interval's room, and the moving ones ahead."""
    (lines, rows), model, penalty = separation, grid.ocp.model, grid.penalty
    room, unit = room[lines["interval"]], length_unit(model)
    solid, safety = lines["radius"] - lines["padding"], grid.ocp.safety_distance
    kept = np.clip(nlp.guess[room], nlp.low[room], nlp.high[room])
    distance = np.maximum(solid + kept, lines["radius"] + safety)
    # A line along a wall needs no variables of its own: it lies just the room away.
    pinned = lines["wall"] & (lines["radius"] == 0) & (penalty is None)
    tilt = np.where(lines["wall"], 0.0, MAX_SLOPE)
    line = Line(nlp.variables(np.zeros(len(lines)), -tilt, tilt), room.copy())
    line.offset[~pinned] = nlp.variables((distance + lines["gap"])[~pinned] / 2, unit=unit)

    fixed = rows[(rows["control"] == FIXED) & ~pinned[rows["line"]]]
    overlap: Any = None
    if penalty is not None:
        overlap = nlp.variables(np.maximum(distance - lines["gap"], 0), low=0.0, unit=unit)
        nlp.minimize(weighted, value=overlap, weight=penalty / model.wheelbase)

    def keep_behind(points: np.ndarray, radius: np.ndarray, room: Any) -> None:
        owner = points["line"]
        nlp.require(
            _behind_line,
            model,
            line=line.at(owner),
            point=(points["x"], points["y"]),
            radius=radius[owner],
            room=room[owner],
            overlap=None if overlap is None else overlap[owner],
        )

    keep_behind(fixed, solid, room)
    padded = fixed[lines["padding"][fixed["line"]] > 0]
    keep_behind(padded, lines["radius"], np.full(len(lines), safety))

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


def _proximity(comfort: Comfort, weight: Any, room: Any, gear: Any, interval: Interval) -> Any:
    rates = [comfort.proximity_rate(room, gear * v) for v in interval.samples()[1]]
    return weight * simpson(rates, interval.seconds)


def _behind_line(
    model: VehicleModel, line: Line, point: Any, radius: Any, room: Any, overlap: Any
) -> Any:
    x, y = point
    spare = line.offset - x - line.slope * y - (radius + room) * casadi.sqrt(1 + line.slope**2)
    return (spare if overlap is None else spare + overlap) / model.wheelbase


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
