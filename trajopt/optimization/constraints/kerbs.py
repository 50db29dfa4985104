"""Kerbs: separating lines as for obstacles, with each tyre as a body of its own."""

from collections.abc import Iterator
from functools import lru_cache

from trajopt.collision.kerbs import kerb_world, tyre_rooms
from trajopt.core.equation import Equation
from trajopt.core.threads import USUAL_THREADS
from trajopt.optimization.constraints.lines import add_lines
from trajopt.optimization.constraints.separation import Separation, separate
from trajopt.optimization.control_points import control_frames
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import ROUNDING, OptimalControlProblem
from trajopt.optimization.tuning import Horizon, RoundSettings
from trajopt.scene.goals import SlotGoal
from trajopt.vehicles.wheels import RollingWheels, wheels_of
from trajopt.wording import Message

# Control points leave out the steering rate. A tyre that is steered by 0.3 rad in one interval
# strays from their hull by up to this share of its diameter.
STEERING_MARGIN = 0.015


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if ocp.scenario.kerbs:
        rule = r"\operatorname{dist}(\mathcal{T}_j(t), \mathcal{K}_i) \ge d^\mathrm{k}_i"
        yield Equation("kerbs", (rule,))


def add(nlp: Nlp, grid: Grid) -> None:
    for number, found in enumerate(_separations(grid.ocp, grid.around, grid.settings.horizon)):
        if len(found.lines):
            safety = _safety_distances(grid.ocp)[number]
            add_lines(nlp, grid, number, found, safety, bodies=_wheels(grid.ocp))


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the kerbs, unless the iterate keeps off them, give or take half the margin."""
    for number, (lines, _) in enumerate(_separations(ocp, iterate, settings.horizon)):
        safety = _safety_distances(ocp)[number]
        margin = min(safety - ocp.scenario.for_tyres.least_clearance, ocp.margin)
        forgiven = max(settings.overlap * ocp.model.wheelbase, margin / 2, 1e-6)
        if (lines["gap"] - lines["radius"] < safety - forgiven).any():
            return Message("solving.kerb_clearance")
    return ""


def _wheels(ocp: OptimalControlProblem) -> RollingWheels:
    return RollingWheels(ocp.model, wheels_of(ocp.scenario.car))


@lru_cache(USUAL_THREADS)
def _safety_distances(ocp: OptimalControlProblem) -> list[float]:
    """Each tyre's clearance with its margin, or with as much of that as the two ends leave."""
    scenario, wanted = ocp.scenario, ocp.scenario.for_tyres.least_clearance
    ends = [tyre_rooms(scenario, scenario.start_configuration, scenario.start_steering)]
    at_goal = tyre_rooms(scenario, scenario.goal_configuration, 0.0)
    if not isinstance(scenario.goal, SlotGoal) or min(at_goal) >= wanted - ROUNDING:
        ends.append(at_goal)
    return [
        min(
            wanted + ocp.margin + STEERING_MARGIN * wheel.diameter * wheel.steers,
            min(rooms) - min(ROUNDING / 2, min(rooms) / 4),
        )
        for wheel, *rooms in zip(wheels_of(scenario.car), *ends, strict=True)
    ]


@lru_cache(USUAL_THREADS)  # one round's check and the next round's NLP need the same lines
def _separations(
    ocp: OptimalControlProblem, iterate: Iterate, horizon: Horizon
) -> list[Separation]:
    """The lines for each tyre."""
    if not ocp.scenario.kerbs:
        return []
    line, inner, play = (share * ocp.model.wheelbase for share in horizon)
    world, safety, bodies = kerb_world(ocp.scenario), max(_safety_distances(ocp)), _wheels(ocp)
    return [
        separate(world, wheel.corners, frames, Horizon(safety + line, safety + inner, play))
        for wheel, frames in zip(bodies.wheels, control_frames(bodies, iterate), strict=True)
    ]
