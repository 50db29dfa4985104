"""Collision constraints for the obstacles that move. `mover_lines.py` chooses their lines.

A mover's vertices are functions of the clock, so the optimizer chooses when to pass, and not only
where. Each NLP takes them as linear about the last iterate's times. The rounds of the trust-region
method thus follow a timetable round its corners.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from trajopt.collision.movers import MOMENT
from trajopt.core.equation import BODY, Equation
from trajopt.optimization.constraints.lines import (
    Drift,
    Line,
    LineFrame,
    Margin,
    add_overlaps,
    ahead_of_line,
)
from trajopt.optimization.constraints.mover_lines import MAX_SLOPE, SHARES, MoverLines, find_lines
from trajopt.optimization.constraints.room import add_mover_room
from trajopt.optimization.control_points import CONTROL_POINTS
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings
from trajopt.wording import Message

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
        name = "vanishing" if any(mover.vanishes for mover in ocp.scenario.movers) else "movers"
        rule = rule if name == "movers" else rule.replace(r"t \ge 0", r"t \in \mathcal{T}_j")
        yield Equation(name, (rf"\mathcal{{M}}_j(t) &= {pose},", rule))


def add(nlp: Nlp, grid: Grid) -> None:
    ocp = grid.ocp
    found = find_lines(ocp, grid.around, grid.settings) if ocp.scenario.movers else []
    found = [_while_present(nlp, grid, n) if n.mover.vanishes else n for n in found]
    if not any(len(lines.gap) for lines in found):
        return
    interval, parked, gap, normal = (
        np.concatenate([getattr(lines, name) for lines in found])
        for name in ("interval", "parked", "gap", "normal")
    )
    radius = np.concatenate([np.full(len(lines.gap), lines.mover.shape.radius) for lines in found])
    firsts = np.cumsum([0, *(len(lines.gap) for lines in found)])
    parts = (_rows(grid, lines, first) for lines, first in zip(found, firsts, strict=False))
    rows = Rows(*map(np.concatenate, zip(*parts, strict=True)))

    least = np.concatenate([np.full(len(lines.gap), lines.clearance) for lines in found])
    room, clock = add_mover_room(nlp, grid, np.where(parked, -1, interval), least, gap), grid.clock
    assert clock is not None
    slope = nlp.variables(np.zeros(len(gap)), -MAX_SLOPE, MAX_SLOPE)
    overlaps = add_overlaps(nlp, grid, least - gap)
    for body in np.unique(rows.body).tolist():
        own = Rows(*(field[rows.body == body] for field in rows))
        knot, line = interval[own.line], own.line
        nlp.require(
            ahead_of_line,
            ocp.model,
            body,
            False,
            at=grid.control_points(knot, own.control),
            point=tuple(own.corner.T),
            line=Line(slope[line], None),
            frame=LineFrame(*own.vertex.T, *normal[line].T),
            margin=Margin(room[line], None, -(radius[line] + MARGINS * ocp.margin)),
            drift=Drift(
                (clock[knot], clock[knot + 1]), tuple(own.first_drift.T), tuple(own.last_drift.T)
            ),
            overlap=None if overlaps is None else overlaps[line],
        )


def _while_present(nlp: Nlp, grid: Grid, lines: MoverLines) -> MoverLines:
    """Give the lines that are needed. In place of the others, keep to a time when it is absent."""
    assert grid.clock is not None
    (first, last), interval = lines.mover.life, lines.interval[lines.absent]
    is_before = grid.around.t[interval] + grid.around.t[interval + 1] < first + last
    nlp.bound(grid.clock[interval[is_before] + 1], -np.inf, first - MOMENT)
    nlp.bound(grid.clock[interval[~is_before]], last + MOMENT, np.inf)
    return lines.where(~lines.absent)


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the clearance, unless the iterate keeps it from the movers, where they truly are."""
    spare = ocp.margin / 2 - settings.overlap * ocp.model.wheelbase
    found = find_lines(ocp, iterate, settings) if ocp.scenario.movers else []
    is_clear = all(((n.gap >= n.clearance + spare) | (n.outside > 0)).all() for n in found)
    return "" if is_clear else Message("solving.clearance_moving_obstacles")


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
