"""Collision constraints for the obstacles that move. `mover_lines.py` chooses their lines.

A mover's vertices are functions of the clock, so the optimizer chooses when to pass, and not only
where. Each NLP takes them as linear about the last iterate's times. The rounds of the trust-region
method thus follow a timetable round its corners.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.equation import BODY, Equation
from trajopt.core.geometry import Array, Indices
from trajopt.costs import Comfort
from trajopt.optimization.constraints.mover_lines import MAX_SLOPE, SHARES, MoverLines, find_lines
from trajopt.optimization.constraints.room import proximity
from trajopt.optimization.control_points import CONTROL_POINTS, in_world
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import weighted
from trajopt.optimization.ocp import OptimalControlProblem, length_unit
from trajopt.optimization.tuning import RoundSettings
from trajopt.vehicles.model import VehicleModel

MARGINS = 2  # one is for the error of integration, and one for that in the movers' positions
LAST = CONTROL_POINTS - 1


class Rows(NamedTuple):
    """One constraint each: a corner and a vertex at one control point, on either side of a line.

    The vertex is at (x, y) plus each knot's time multiplied by that knot's `drift`.
    """

    line: Any
    body: Any
    control: Any
    corner: Any
    vertex: Any
    first_drift: Any
    last_drift: Any


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if ocp.scenario.movers:
        pose = r"\boldsymbol{R}(\psi_j(t)) \mathcal{S}_j + \boldsymbol{c}_j(t)"
        rule = rf"\operatorname{{dist}}({BODY}, \mathcal{{M}}_j(t)) &\ge d_j, \qquad t \ge 0"
        yield Equation("movers", (rf"\mathcal{{M}}_j(t) &= {pose},", rule))


def add(nlp: Nlp, grid: Grid) -> None:
    ocp = grid.ocp
    found = find_lines(ocp, grid.around, grid.settings) if ocp.scenario.movers else []
    if not found:
        return
    interval, parked, gap, normal = (
        np.concatenate([getattr(lines, name) for lines in found])
        for name in ("interval", "parked", "gap", "normal")
    )
    radius = np.concatenate([np.full(len(lines.gap), lines.radius) for lines in found])
    firsts = np.cumsum([0, *(len(lines.gap) for lines in found)])
    parts = (_rows(grid, lines, first) for lines, first in zip(found, firsts, strict=False))
    rows = Rows(*map(np.concatenate, zip(*parts, strict=True)))

    least = np.concatenate([np.full(len(lines.gap), lines.clearance) for lines in found])
    room, clock = _add_room(nlp, grid, np.where(parked, -1, interval), least, gap), grid.clock
    assert clock is not None
    slope = nlp.variables(np.zeros(len(gap)), -MAX_SLOPE, MAX_SLOPE)
    overlap: Any = None
    if grid.penalty is not None:
        overlap = nlp.variables(np.maximum(least - gap, 0), low=0.0, unit=length_unit(ocp.model))
        nlp.minimize(weighted, value=overlap, weight=grid.penalty / ocp.model.wheelbase)
    for body in np.unique(rows.body).tolist():
        own = Rows(*(field[rows.body == body] for field in rows))
        knot = interval[own.line]
        nlp.require(
            _apart,
            ocp.model,
            body,
            at=grid.control_points(knot, own.control),
            corner=tuple(own.corner.T),
            vertex=tuple(own.vertex.T),
            times=(clock[knot], clock[knot + 1]),
            drifts=(tuple(own.first_drift.T), tuple(own.last_drift.T)),
            normal=tuple(normal[own.line].T),
            slope=slope[own.line],
            distance=(radius[own.line] + MARGINS * ocp.margin, room[own.line]),
            overlap=None if overlap is None else overlap[own.line],
        )


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the clearance, unless the iterate keeps it from the movers, where they truly are."""
    spare = ocp.margin / 2 - settings.overlap * ocp.model.wheelbase
    found = find_lines(ocp, iterate, settings) if ocp.scenario.movers else []
    is_clear = all((lines.gap >= lines.clearance + spare).all() for lines in found)
    return "" if is_clear else "the clearance from moving obstacles"


def _add_room(nlp: Nlp, grid: Grid, interval: Indices, least: Array, gap: Array) -> Any:
    """Give each line its distance. As for solids, more than the `least` may lower `proximity`.

    Lines share a variable if they have the same clearance and `interval`, which is -1 once parked.
    """
    ocp, weight = grid.ocp, grid.ocp.cost.weight("proximity")
    keys, group = np.unique(np.column_stack([interval, least]), axis=0, return_inverse=True)
    intervals, low, guess = keys[:, 0].astype(int), keys[:, 1], np.full(len(keys), np.inf)
    np.minimum.at(guess, group, gap)
    wanted = ocp.scenario.comfortable_clearance if weight else 0.0
    priced = (intervals >= 0) & (low < wanted)
    room = nlp.variables(guess, low, np.where(priced, wanted, low), length_unit(ocp.model))
    nlp.minimize(
        proximity,
        comfort=Comfort.of(ocp.scenario),
        weight=weight,
        first=room[priced],
        last=None,
        gear=grid.around.gear[intervals[priced]],
        interval=grid.intervals(intervals[priced]),
    )
    return room[group]


def _rows(grid: Grid, lines: MoverLines, first: int) -> Rows:
    """List the corners and vertices that could touch their line. Lines count from `first`."""
    x, y = lines.normal.T
    slopes = np.linspace(-MAX_SLOPE, MAX_SLOPE, 5)[:, None]
    depths = np.einsum("ncmkx,xsn->sncmk", lines.offsets, [x - slopes * y, y + slopes * x])
    play = grid.settings.horizon.play * grid.ocp.model.wheelbase
    active = (depths <= depths.min(axis=(3, 4), keepdims=True) + play).any(axis=0)
    active[lines.parked, :LAST] &= (np.arange(LAST) != 1)[:, None, None]  # the same as number 2
    active[(lines.interval == 0) & ~lines.parked, 0] = False  # the start is given
    line, control, corner, vertex = np.nonzero(active)
    share, knot = SHARES[control, None], lines.interval[line, None]
    early = (1 - share) * lines.velocities[line, 0, vertex]
    late = share * lines.velocities[line, 1, vertex]
    times = grid.around.t
    at_zero = lines.vertices[line, control, vertex] - early * times[knot] - late * times[knot + 1]
    control = np.where(lines.parked[line], LAST, control)
    body = np.full(len(line), lines.body)
    return Rows(first + line, body, control, lines.corners[corner], at_zero, early, late)


def _apart(
    model: VehicleModel,
    body: int,
    at: ControlPoint,
    corner: Any,
    vertex: Any,
    times: Any,
    drifts: Any,
    normal: Any,
    slope: Any,
    distance: Any,
    overlap: Any,
) -> Any:
    x, y = (
        own - other - drifts[0][axis] * times[0] - drifts[1][axis] * times[1]
        for axis, (own, other) in enumerate(
            zip(in_world(at.frame(model, body), *corner), vertex, strict=True)
        )
    )
    ahead, aside = x * normal[0] + y * normal[1], y * normal[0] - x * normal[1]
    spare = ahead + slope * aside - sum(distance) * casadi.sqrt(1 + slope**2)
    return (spare if overlap is None else spare + overlap) / model.wheelbase
