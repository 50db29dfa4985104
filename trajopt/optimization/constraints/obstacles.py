"""Collision constraints: a separating line for each interval and each nearby chain of edges."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from trajopt.core.equation import BODY, Equation
from trajopt.core.threads import USUAL_THREADS
from trajopt.optimization.constraints.lines import add_lines
from trajopt.optimization.constraints.room import add_room
from trajopt.optimization.constraints.separation import Separation, separate
from trajopt.optimization.control_points import control_frames
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.wording import Message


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


def add(nlp: Nlp, grid: Grid) -> None:
    separations = _separations(grid.ocp, grid.around, grid.settings.horizon)
    room = add_room(nlp, grid, np.concatenate([found.lines for _, found in separations]))
    for body, separation in separations:
        add_lines(nlp, grid, body, separation, grid.ocp.safety_distance, room)


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the clearance, unless the iterate keeps it, give or take half the margin."""
    margin = ocp.safety_distance - ocp.scenario.least_clearance
    forgiven = max(settings.overlap * ocp.model.wheelbase, margin / 2, 1e-6)
    is_clear = all(
        (found.lines["gap"] - found.lines["radius"] >= ocp.safety_distance - forgiven).all()
        for _, found in _separations(ocp, iterate, settings.horizon)
    )
    return "" if is_clear else Message("solving.clearance")


@lru_cache(USUAL_THREADS)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[tuple[int, Separation]]:
    """The lines for each convex part of each unit, with the unit's number."""
    line, inner, play = (share * ocp.model.wheelbase for share in horizon)
    seen = max(ocp.safety_distance + line, ocp.wanted_distance + line / 2)
    metres = Horizon(seen, max(ocp.safety_distance + inner, ocp.wanted_distance), play)
    return [
        (body, separate(ocp.world, part, frames, metres))
        for body, frames in enumerate(control_frames(ocp.model, iterate))
        for part in ocp.scenario.car.units[body].solid.convex_parts
    ]
