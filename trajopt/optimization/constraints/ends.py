"""The boundary conditions: the start, and each kind of goal."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import wrap
from trajopt.core.trajectory import HITCHES
from trajopt.optimization.constraints.half_planes import HalfPlanes, inside_of, point_inside
from trajopt.optimization.constraints.lanes import inside_disc
from trajopt.optimization.grid import ControlPoint, Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import ROUNDING, OptimalControlProblem
from trajopt.scene.goals import PoseGoal, SlotChoice, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.vehicles.model import VehicleModel

TOLERANCE_SHARE = 0.99  # of a tolerance, so that rounding cannot break it
ON_TIME = 1e-5  # s inside the window of arrival, for the same reason
_AT_GOAL = r"\boldsymbol{q}(T) = (x_\mathrm{g}, y_\mathrm{g}, \theta_\mathrm{g})"


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    scenario, goal = ocp.scenario, ocp.scenario.goal.options[0]
    given = {
        "v": scenario.start_speed,
        r"\delta": scenario.start_steering,
        **({"a": scenario.start_acceleration} if ocp.continuous else {}),
    }
    start = [r"\boldsymbol{q}(0) = (x_0, y_0, \theta_0)"]
    start = [r"\boldsymbol{p}(0) = (x_0, y_0)"] if scenario.any_heading else start
    start += [f"{name}(0) = {f'{name}_0' if value else 0}" for name, value in given.items()]
    start += [r"\varphi_n(0) = \varphi_{0,n}"] * bool(scenario.car.trailers)
    yield Equation("start", (r", \quad ".join(start),))
    rest = [r"v(T) = v_\mathrm{g}" if goal.speed else "v(T) = 0", r"\delta(T) = 0"]
    rest += ["a(T) = 0"] * ocp.continuous
    tows = bool(scenario.car.trailers)
    name, *lines = GOALS[type(goal)].rules(goal, tows)
    lines += [] if goal.any_speed else [r", \quad ".join(rest)]
    name += "_passing" * goal.any_speed
    yield Equation(name, (*(f"&{line}," for line in lines[:-1]), f"&{lines[-1]}"))
    if scenario.has_window:
        window = [r"T_\mathrm{e}"] * (scenario.earliest > 0) + ["T"]
        window += [r"T_\mathrm{l}"] * (scenario.latest < np.inf)
        yield Equation("window", (r" \le ".join(window),))
    if isinstance(scenario.goal, SlotChoice):
        yield Equation("choice", (r"J^{*} = \min_{i \in \mathcal{F}} J_i",))


def _pose_rules(goal: PoseGoal, tows: bool) -> list[str]:
    """The equation's name, and then its lines."""
    rules = [r"\boldsymbol{p}(T) = \boldsymbol{p}_\mathrm{g}"]
    if goal.position_tolerance:
        rules = [r"\|\boldsymbol{p}(T) - \boldsymbol{p}_\mathrm{g}\| \le \varepsilon_\mathrm{p}"]
    rules += _heading_rule(goal)
    name = "goal_near"
    if goal == PoseGoal(goal.pose, hitches=goal.hitches):
        name, rules = "goal_pose", [_AT_GOAL]
    rules += [r"\varphi_n(T) = \varphi_{\mathrm{g},n}"] * tows
    return [name, r", \quad ".join(rules)]


def _region_rules(goal: RegionGoal, tows: bool) -> list[str]:
    """The equation's name, and then its lines."""
    name, inside = "goal_region", r"\mathcal{B}(\boldsymbol{q}(T)) \subseteq \mathcal{G}"
    if goal.by_centre:
        name, inside = "goal_centre", r"\boldsymbol{p}_\mathrm{c}(T) \in \mathcal{G}"
    hitches = [r"\varphi_n(T) = \varphi_{\mathrm{g},n}"] * (tows and not goal.any_hitches)
    return [name, r", \quad ".join([inside, *_heading_rule(goal), *hitches])]


def _heading_rule(goal: PoseGoal) -> list[str]:
    if not goal.heading_tolerance:
        return [r"\theta(T) = \theta_\mathrm{g}"]
    within = r"|\theta(T) - \theta_\mathrm{g}| \le \varepsilon_\theta"
    return [within] * (goal.heading_tolerance < np.pi)


def _slot_rules(goal: SlotGoal, tows: bool) -> list[str]:
    """The equation's name, and then its lines."""
    if goal.centred:
        return ["goal_centred", _AT_GOAL + r", \quad \varphi_n(T) = 0" * tows]
    placed, headings = r"\mathcal{B}(\boldsymbol{q}(T))", [r"\theta", *[r"\theta_n"] * tows]
    if number := goal.first_body:
        placed, headings = rf"\mathcal{{B}}_{number}(T)", [rf"\theta_{number}"]
    inside = rf"{placed} \subseteq \mathcal{{P}}, \quad"
    inside += rf" \operatorname{{dist}}({placed}, \partial\mathcal{{P}}) \ge d_\mathrm{{s}}"
    facing = (rf"|{one}(T) - \theta_\mathrm{{g}}| \le \varepsilon_\theta" for one in headings)
    return ["goal_trailer" if number else "goal_slot", inside, r", \quad ".join(facing)]


def add(nlp: Nlp, grid: Grid) -> None:
    scenario = grid.ocp.scenario
    moving = {"v": scenario.start_speed, "delta": scenario.start_steering}
    moving["a"] = scenario.start_acceleration or 0.0
    moving |= dict(zip(HITCHES, scenario.start_hitches, strict=False))
    _fix(nlp, grid, 0, scenario.start._asdict() | moving, ("theta",) * scenario.any_heading)
    goal = scenario.goal.pose if isinstance(scenario.goal, PoseGoal) else scenario.goal_pose
    heading = grid.around.states.theta[-1]
    nearest_turn = heading + wrap(goal.theta - heading)
    ending = dict(zip(HITCHES, scenario.single_goal.end_hitches(scenario.car), strict=False))
    ending["v"] = scenario.single_goal.speed
    free = ("v", "delta", "a") * scenario.single_goal.any_speed
    _fix(nlp, grid, -1, goal._replace(theta=nearest_turn)._asdict() | ending, free)
    GOALS[type(scenario.goal)].add(nlp, grid, scenario.goal)
    if scenario.has_window:
        assert grid.clock is not None
        inside = min(ON_TIME, (scenario.latest - scenario.earliest) / 2)
        nlp.rebound(grid.clock[-1:], scenario.earliest + inside, scenario.latest - inside)


def _fix(
    nlp: Nlp, grid: Grid, knot: int, values: dict[str, float], free: tuple[str, ...] = ()
) -> None:
    """Fix every state of a knot that is not `free`; those that `values` leaves out are zero."""
    names = [name for name in grid.states.names if name not in free]
    state = [values.get(name, 0.0) for name in names]
    nlp.rebound(grid.states.only(*names).table[knot], state, state)


def _widen(nlp: Nlp, variable: Any, tolerance: float) -> None:
    play = TOLERANCE_SHARE * tolerance
    nlp.rebound(variable, nlp.low[variable] - play, nlp.high[variable] + play)


def _at_pose(nlp: Nlp, grid: Grid, goal: PoseGoal) -> None:
    """The last knot stays fixed, but for the tolerances."""
    last = grid.states[-1]
    _widen(nlp, last.theta, goal.heading_tolerance if goal.heading_tolerance < np.pi else np.inf)
    if goal.any_hitches:
        _free_hitches(nlp, grid)
    if goal.position_tolerance > ROUNDING:
        _widen(nlp, [last.x, last.y], np.inf)
        keep_in_disc(nlp, grid, -1, goal)


def _in_region(nlp: Nlp, grid: Grid, goal: RegionGoal) -> None:
    """The points that the region holds are inside each of its sides."""
    car, last, sides = grid.ocp.scenario.car, grid.states[-1], inside_of(goal.points)
    _at_pose(nlp, grid, replace(goal, position_tolerance=0.0))
    _widen(nlp, [last.x, last.y], np.inf)
    for body, held in enumerate(goal.held(car)):
        side, point = np.divmod(np.arange(len(goal.corners) * len(held)), len(held))
        nlp.require(
            point_inside,
            grid.ocp.model,
            body,
            at=ControlPoint(grid.states[np.full(len(side), -1)], None, None),
            point=tuple(held[point].T),
            plane=sides._replace(level=sides.level + grid.ocp.margin / 10).at(side),
        )


def _free_hitches(nlp: Nlp, grid: Grid) -> None:
    for name, limit in zip(HITCHES, grid.ocp.scenario.car.hitch_limits, strict=False):
        _widen(nlp, getattr(grid.states[-1], name), limit)


def keep_in_disc(nlp: Nlp, grid: Grid, knot: int, area: PoseGoal) -> None:
    """Keep a knot within the position tolerance of `area`."""
    radius = max(
        TOLERANCE_SHARE * area.position_tolerance, area.position_tolerance - grid.ocp.margin
    )
    at = ControlPoint(grid.states[np.array([knot])], None, None)
    nlp.require(inside_disc, grid.ocp.model, at=at, centre=area.destination, radius=radius)


def _in_slot(nlp: Nlp, grid: Grid, goal: SlotGoal) -> None:
    """Each body that must be in the slot faces along it, and is within its sides."""
    if goal.centred:
        return
    car, last = grid.ocp.scenario.car, grid.states[-1]
    heading, play = nlp.low[last.theta], TOLERANCE_SHARE * goal.heading_tolerance
    _widen(nlp, [last.x, last.y], np.inf)
    _widen(nlp, last.theta, np.inf if goal.first_body else goal.heading_tolerance)
    _free_hitches(nlp, grid)
    for body in range(goal.first_body, len(car.units)):
        _within_sides(nlp, grid, goal, body)
        if body:
            ends: dict[str, Any] = {"low": heading - play, "high": heading + play}
            nlp.require(_heading, grid.ocp.model, body, state=grid.states[-1:], **ends)


def _heading(model: VehicleModel, body: int, state: Any) -> Any:
    return model.body_motions(state, casadi)[body].theta


def _within_sides(nlp: Nlp, grid: Grid, goal: SlotGoal, body: int) -> None:
    """Each side of the slot holds the corners of the body that can come nearest to it."""
    car, slot = grid.ocp.scenario.car, goal.slot
    sides, (length, width) = inside_of(slot.corners), goal.size(car)
    room = np.tile([slot.width - width, slot.length - length], 2) / 2 - goal.margin
    levels = sides.level + goal.margin + np.minimum(grid.ocp.margin / 10, room / 2 - ROUNDING)
    corners = car.units[body].body.hull
    tilts = np.linspace(-1, 1, 9) * max(goal.heading_tolerance, 1e-6)
    normals = (sides.normal_x + 1j * sides.normal_y)[:, None] * np.exp(-1j * (slot.heading + tilts))
    depths = (normals[..., None].conj() * (corners @ [1, 1j])).real
    side, corner = np.nonzero((depths <= depths.min(axis=-1, keepdims=True) + ROUNDING).any(axis=1))
    nlp.require(
        point_inside,
        grid.ocp.model,
        body,
        at=ControlPoint(grid.states[np.full(len(side), -1)], None, None),
        point=tuple(corners[corner].T),
        plane=HalfPlanes(sides.normal_x, sides.normal_y, levels).at(side),
    )


class GoalKind(NamedTuple):
    """`add` lets the last knot differ from the goal's own pose, and `rules` state how."""

    add: Callable[[Nlp, Grid, Any], None]
    rules: Callable[[Any, bool], list[str]]


GOALS: dict[type, GoalKind] = {
    PoseGoal: GoalKind(_at_pose, _pose_rules),
    RegionGoal: GoalKind(_in_region, _region_rules),
    SlotGoal: GoalKind(_in_slot, _slot_rules),
}
