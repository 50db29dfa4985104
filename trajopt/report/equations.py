"""The equations that a problem is really solved with, in LaTeX, and the symbols that they use."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trajopt.costs import Cost
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.tables.results import DEFINITIONS
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import ACCELERATION, JERK, STEERING_RATE, states_of

TERMS_PER_LINE = 4
LONGEST_LINE = 170  # characters of LaTeX


class Equation(NamedTuple):
    """The `lines` are aligned at their `&`. The catalogue introduces it by its `name`."""

    name: str
    lines: tuple[str, ...]


SHOOTING = Equation(
    "shooting",
    (
        r"\theta_{k+1/2} &= \theta_k + \frac{h_k}{24} (5 \dot{\theta}_k"
        r" + 8 \dot{\theta}_{k+1/2} - \dot{\theta}_{k+1}),",
        r"\boldsymbol{q}_{k+1} &= \boldsymbol{q}_k + \frac{h_k}{6} (\dot{\boldsymbol{q}}_k"
        r" + 4 \dot{\boldsymbol{q}}_{k+1/2} + \dot{\boldsymbol{q}}_{k+1})",
    ),
)
STAGES = Equation(
    "stages",
    (
        r"T = \sum_m T_m, \qquad h_k = \lambda_k T_m, \qquad \sigma_m v_k \ge 0,"
        r" \quad \sigma_m \in \{1, -1\}",
    ),
)
CONTROL_POINTS = Equation(
    "control_points",
    (
        r"\boldsymbol{b}_0 = \boldsymbol{r}_k, \quad"
        r" \boldsymbol{b}_1 = \boldsymbol{r}_k + \frac{h_k}{3} \dot{\boldsymbol{r}}_k, \quad"
        r" \boldsymbol{b}_2 = \boldsymbol{r}_{k+1} - \frac{h_k}{3} \dot{\boldsymbol{r}}_{k+1},"
        r" \quad \boldsymbol{b}_3 = \boldsymbol{r}_{k+1}",
    ),
)
SEPARATION = Equation(
    "separation",
    (
        r"\boldsymbol{n}^\top \boldsymbol{b}_l \ge \beta, \quad l = 0, \dots, 3, \qquad"
        r" \boldsymbol{n}^\top \boldsymbol{o} + d_0 \|\boldsymbol{n}\| \le \beta",
    ),
)
PATH_PRICE = Equation(
    "path_price",
    (
        r"C = S_\mathrm{f} + \rho_\mathrm{r} S_\mathrm{r} + \rho_\mathrm{g} N_\mathrm{g}"
        r" + \rho_\kappa R_\mathrm{min} \sum_i |\kappa_{i+1} - \kappa_i|",
    ),
)
ACTUATOR = Equation(
    "actuator",
    (
        r"\tau_\delta \dot{\delta}_\mathrm{s}(t) = \delta_\mathrm{c}(t - t_\mathrm{d})"
        r" - \delta_\mathrm{s}(t), \qquad \delta = \delta_\mathrm{s} + b",
    ),
)


def has_jerk(result: Result) -> bool:
    """Whether acceleration is a state of the optimizer."""
    problem = result.problem
    return Cost(problem.weights).needs_continuous_acceleration(problem.scenario.car)


def weights_in_force(result: Result) -> dict[str, float]:
    """Give the weights of the cost, without that of `offset` if the goal is not a slot."""
    slots, weights = result.problem.scenario.goal.slots, result.problem.weights
    return {term: weight for term, weight in weights.items() if slots or term != "offset"}


def no_slip(car: Car) -> Equation:
    """Give the two conditions from which the kinematics follow."""
    rear = r"(\theta + \delta_\mathrm{r})" if car.rear_steering_ratio else r"\theta"
    front = r"\dot{x} \sin(\theta + \delta) - \dot{y} \cos(\theta + \delta)"
    lines = (
        rf"\dot{{x}} \sin{rear} - \dot{{y}} \cos{rear} &= 0,",
        front + r" - L \dot{\theta} \cos\delta &= 0",
    )
    return Equation("no_slip", lines)


def kinematics(result: Result) -> Equation:
    """Give the derivative of each state, as the vehicle's model states it."""
    model, smooth = result.problem.scenario.car.bicycle, has_jerk(result)
    rates = (*model.formulas, ACCELERATION.symbol, STEERING_RATE.symbol, JERK.symbol)
    pairs = zip(states_of(model, smooth), rates, strict=False)
    parts = [rf"\dot{{{state.symbol}}} = {rate}" for state, rate in pairs]
    rows = [parts] if len("".join(parts)) < LONGEST_LINE else [parts[:2], parts[2:]]
    *first, last = ("&" + r", \quad ".join(row) for row in rows)
    name = "kinematics_jerk" if smooth else "kinematics"
    return Equation(name, (*(f"{line}," for line in first), last))


def body(car: Car) -> Equation:
    """Give the ground that the body covers at a pose."""
    corner = r"(x + \xi \cos\theta - \eta \sin\theta,\; y + \xi \sin\theta + \eta \cos\theta)"
    name, extent = "body", r"-L_\mathrm{r} \le \xi \le L + L_\mathrm{f},\; |\eta| \le W/2"
    if car.outline is not None:
        name, extent = "outline", r"(\xi, \eta) \in \mathcal{B}_0"
    return Equation(name, (rf"\mathcal{{B}}(\boldsymbol{{q}}) = \{{{corner} : {extent}\}}",))


def proof(car: Car) -> Equation:
    """Give the verifier's bound on the clearance between two samples."""
    axle = r"\|\ddot{\boldsymbol{p}}\|" if car.rear_steering_ratio else r"|a| + |v \dot{\theta}|"
    bound = rf"A = {axle} + R_\mathrm{{c}} (|\ddot{{\theta}}| + \dot{{\theta}}^2)"
    return Equation("proof", (r"d(t) \ge g - \frac{A h^2}{8}, \qquad " + bound,))


def objective(result: Result) -> Equation:
    """Give the cost, with the problem's own weights."""
    lines: list[list[str]] = [[]]
    for term, weight in weights_in_force(result).items():
        formula = f"({DEFINITIONS[term]})" if term == "offset" else DEFINITIONS[term]
        if len(lines[-1]) == TERMS_PER_LINE or len("".join(lines[-1]) + formula) > LONGEST_LINE:
            lines.append([])
        lines[-1].append(_factor(weight) + formula)
    first, *rest = (" + ".join(line) for line in lines)
    return Equation("objective", (rf"\min\; J &= {first}", *(rf"&\quad + {line}" for line in rest)))


def constraints(result: Result) -> Iterator[Equation]:
    """Give an equation for each rule that the problem has."""
    scenario = result.problem.scenario
    yield _limits(scenario)
    yield from _ends(scenario, has_jerk(result))
    if scenario.waypoints:
        yield _waypoints(scenario)
    placed = r"\mathcal{B}(\boldsymbol{q}(t))"
    if scenario.solids:
        own = any(solid.clearance is not None for solid in scenario.solids)
        rule = rf"\operatorname{{dist}}({placed}, \mathcal{{O}}_i) \ge d_{'i' if own else '0'}"
        name = "own_clearances" if own else "obstacles"
        yield Equation(name, (rule + r", \qquad i = 1, \dots, N_\mathrm{o}",))
    if scenario.movers:
        pose = r"\boldsymbol{R}(\psi_j(t)) \mathcal{S}_j + \boldsymbol{c}_j(t)"
        rule = rf"\operatorname{{dist}}({placed}, \mathcal{{M}}_j(t)) &\ge d_j, \qquad t \ge 0"
        yield Equation("movers", (rf"\mathcal{{M}}_j(t) &= {pose},", rule))
    if scenario.boundary is not None:
        rule = rf"\operatorname{{dist}}({placed}, \partial\mathcal{{W}}) \ge d_0"
        yield Equation("boundary", (rf"{placed} \subseteq \mathcal{{W}}, \qquad {rule}",))
    if scenario.zones:
        rule = r"\boldsymbol{p}(t) \in \mathcal{Z}_i \;\Rightarrow\; |v(t)| \le \bar{v}_i"
        yield Equation("zones", (rule,))
    if scenario.lanes:
        far = r"\|\boldsymbol{p} - \boldsymbol{p}_\mathrm{g}\| > R_\mathrm{m}"
        if scenario.start_slot:
            far += r", \; \|\boldsymbol{p} - \boldsymbol{p}_\mathrm{s}\| > R_\mathrm{m}"
        on = (
            r"\boldsymbol{p} \in \mathcal{L}_i, \; \boldsymbol{e}_i^\top \dot{\boldsymbol{p}} \ge 0"
        )
        name = "lanes_from_slot" if scenario.start_slot else "lanes"
        yield Equation(name, (rf"{far} \;\Rightarrow\; \exists\, i : \; {on}",))
    if scenario.car.gear_change_time and scenario.car.can_reverse:
        rule = (
            r"v(t) = 0, \qquad t_i \le t \le t_i + T_\mathrm{g}, \quad i = 1, \dots, N_\mathrm{g}"
        )
        yield Equation("gear_pause", (rule,))
    if scenario.max_gear_changes is not None:
        yield Equation("gear_limit", (r"N_\mathrm{g} \le N_\mathrm{max}",))


def equations_document(equations: Sequence[Equation]) -> str:
    """Give a whole LaTeX document, with the numbers that the equations have in the report."""
    lines = [r"\documentclass[a4paper]{article}", r"\usepackage[margin=25mm]{geometry}"]
    lines += [r"\usepackage{amsmath}", r"\begin{document}"]
    for name, rows in equations:
        lines += [rf"\begin{{equation}}\label{{eq:{name}}}", r"\begin{aligned}"]
        lines += [" \\\\\n".join(rows), r"\end{aligned}", r"\end{equation}"]
    return "\n".join([*lines, r"\end{document}", ""])


def _factor(weight: float) -> str:
    mantissa, _, exponent = f"{weight:.6g}".partition("e")
    if exponent:
        return rf"{mantissa} \times 10^{{{int(exponent)}}} \, "
    return "" if weight == 1 else rf"{mantissa} \, "


def _limits(scenario: Scenario) -> Equation:
    car = scenario.car
    slowest = r"-v_\mathrm{rev}" if car.can_reverse else "0"
    usual = (
        r"|\delta| \le \delta_\mathrm{max}",
        r"|\omega| \le \omega_\mathrm{max}",
        rf"{slowest} \le v \le v_\mathrm{{max}}",
        r"-b_\mathrm{max} \le \frac{\mathrm{d}|v|}{\mathrm{d}t} \le a_\mathrm{max}",
    )
    optional = {
        r"|j| \le j_\mathrm{max}": car.max_jerk,
        r"|\dot{\theta}| \le \dot{\theta}_\mathrm{max}": car.max_yaw_rate,
        r"|v \dot{\theta}| \le a_\mathrm{n,max}": car.max_lateral_acceleration,
        r"|\omega| \le \omega_\mathrm{max} |v| / v_\mathrm{c}": not car.steer_at_standstill,
    }
    first, second = (r", \qquad ".join(row) for row in (usual, filter(optional.get, optional)))
    return Equation("limits", (f"&{first},", f"&{second}") if second else (first,))


def _waypoints(scenario: Scenario) -> Equation:
    points = scenario.waypoints
    passing = r"&\|\boldsymbol{p}(t_i) - \boldsymbol{w}_i\| \le r_i, \qquad"
    passing += r" 0 \le t_i \le t_{i+1} \le T"
    optional = {
        r"\theta(t_i) = \theta_i": [not point.area.heading_tolerance for point in points],
        "v(t_i) = 0": [point.stop for point in points],
    }
    lines = [passing]
    for rule, applies in optional.items():
        if numbers := [str(number) for number, does in enumerate(applies, 1) if does]:
            listed = ", ".join(numbers if len(numbers) <= 12 else [*numbers[:11], r"\dots"])
            lines.append(rf"&{rule}, \qquad i = {listed}")
    return Equation("waypoints", (*(f"{line}," for line in lines[:-1]), lines[-1]))


def _ends(scenario: Scenario, smooth: bool) -> Iterator[Equation]:
    speed = "v_0" if scenario.start_speed else "0"
    steering = r"\delta_0" if scenario.start_steering else "0"
    start = rf"\boldsymbol{{q}}(0) = (x_0, y_0, \theta_0), \quad v(0) = {speed}"
    acceleration = "a_0" if scenario.start_acceleration else "0"
    start += rf", \quad \delta(0) = {steering}" + rf", \quad a(0) = {acceleration}" * smooth
    yield Equation("start", (start,))
    choice = isinstance(scenario.goal, SlotChoice)
    goal = scenario.goal.options[0]
    last = r"v_\mathrm{g}" if goal.speed else "0"
    rest = rf"v(T) = {last}, \quad \delta(T) = 0" + r", \quad a(T) = 0" * smooth
    if isinstance(goal, PoseGoal) and goal != PoseGoal(goal.pose, hitches=goal.hitches):
        near = r"\boldsymbol{p}(T) = \boldsymbol{p}_\mathrm{g}"
        if goal.position_tolerance:
            near = r"\|\boldsymbol{p}(T) - \boldsymbol{p}_\mathrm{g}\| \le \varepsilon_\mathrm{p}"
        if not goal.heading_tolerance:
            near += r", \quad \theta(T) = \theta_\mathrm{g}"
        elif goal.heading_tolerance < math.pi:
            near += r", \quad |\theta(T) - \theta_\mathrm{g}| \le \varepsilon_\theta"
        yield Equation("goal_region", (f"&{near},", f"&{rest}"))
    elif isinstance(goal, PoseGoal) or goal.centred:
        pose = r"\boldsymbol{q}(T) = (x_\mathrm{g}, y_\mathrm{g}, \theta_\mathrm{g})"
        name = "goal_pose" if isinstance(goal, PoseGoal) else "goal_centred"
        yield Equation(name, (rf"{pose}, \quad {rest}",))
    else:
        placed, heading = r"\mathcal{B}(\boldsymbol{q}(T))", r"\theta"
        if number := goal.first_body:
            placed, heading = rf"\mathcal{{B}}_{number}(T)", rf"\theta_{number}"
        inside = rf"{placed} \subseteq \mathcal{{P}}, \quad"
        inside += rf" \operatorname{{dist}}({placed}, \partial\mathcal{{P}}) \ge d_\mathrm{{s}},"
        facing = rf"|{heading}(T) - \theta_\mathrm{{g}}| \le \varepsilon_\theta"
        yield Equation("goal_slot", (f"&{inside}", rf"&{facing}, \quad {rest}"))
    if choice:
        yield Equation("choice", (r"J^{*} = \min_{i \in \mathcal{F}} J_i",))
