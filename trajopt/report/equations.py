"""Gathers a result's equations for the report. Each constraint and cost term states its own."""

from collections.abc import Iterator, Sequence

from trajopt.core.equation import Equation
from trajopt.costs import TERMS, Cost
from trajopt.optimization.constraints import CONSTRAINTS
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.result import Result
from trajopt.vehicles.car import Car

TERMS_PER_LINE = 4
LONGEST_LINE = 170  # characters of LaTeX


def ocp_of(result: Result) -> OptimalControlProblem:
    """Give the optimal control problem that a result answers, without the user's own formulas."""
    problem = result.problem
    iterations = problem.optimizer.max_iterations
    return OptimalControlProblem(problem.scenario, Cost(problem.weights), iterations)


def has_jerk(result: Result) -> bool:
    """Whether acceleration is a state of the optimizer."""
    return ocp_of(result).continuous


def weights_in_force(result: Result) -> dict[str, float]:
    """Give the weights of the cost, without that of `offset` if the goal is not a slot."""
    slots, weights = result.scenario.goal.slots, result.problem.weights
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


def kinematics(result: Result) -> list[Equation]:
    """Give the derivative of each state."""
    return list(CONSTRAINTS["dynamics"].equations(ocp_of(result)))


def bodies(car: Car) -> Iterator[Equation]:
    """Give the ground that the body covers at a pose, and where any trailers are."""
    corner = r"(x + \xi \cos\theta - \eta \sin\theta,\; y + \xi \sin\theta + \eta \cos\theta)"
    name, extent = "body", r"-L_\mathrm{r} \le \xi \le L + L_\mathrm{f},\; |\eta| \le W/2"
    if car.outline is not None:
        name, extent = "outline", r"(\xi, \eta) \in \mathcal{B}_0"
    yield Equation(name, (rf"\mathcal{{B}}(\boldsymbol{{q}}) = \{{{corner} : {extent}\}}",))
    if not car.trailers:
        return
    aside = r"M_n \dot{\theta}_{n-1}"
    if car.rear_steering_ratio:  # only the car's own axle moves sideways
        aside = rf"({aside} - w_{{n-1}})"
    speed = rf"v_n &= v_{{n-1}} \cos\varphi_n + {aside} \sin\varphi_n,"
    if car.rear_steering_ratio:
        speed += r" \quad w_0 = v \tan\delta_\mathrm{r}, \quad w_n = 0,"
    axle = (
        r"\boldsymbol{p}_n &= \boldsymbol{p}_{n-1} - M_n (\cos\theta_{n-1}, \sin\theta_{n-1})"
        r" - L_n (\cos\theta_n, \sin\theta_n)"
    )
    yield Equation("trailer_bodies", (r"\theta_n &= \theta_{n-1} - \varphi_n,", speed, axle))


def own_symbol(number: int) -> str:
    """Give the symbol of one of the user's own cost terms."""
    return rf"J_{{\mathrm{{u}},{number}}}"


def objective(result: Result) -> Equation:
    """Give the cost, with the problem's own weights and the user's own terms."""
    parts = [
        _factor(weight) + ("({})" if term == "offset" else "{}").format(TERMS[term].definition)
        for term, weight in weights_in_force(result).items()
    ]
    lines: list[list[str]] = [[]]
    for part in (*parts, *map(own_symbol, range(1, len(result.own_terms) + 1))):
        if len(lines[-1]) == TERMS_PER_LINE or len("".join(lines[-1]) + part) > LONGEST_LINE:
            lines.append([])
        lines[-1].append(part)
    first, *rest = (" + ".join(line) for line in lines)
    name, aim = ("measure", "") if result.scenario.moves else ("objective", r"\min\; ")
    return Equation(name, (rf"{aim}J &= {first}", *(rf"&\quad + {line}" for line in rest)))


def constraints(result: Result) -> Iterator[Equation]:
    """Give an equation for each built-in rule that the problem has, beside the kinematics."""
    ocp = ocp_of(result)
    for name, constraint in CONSTRAINTS.items():
        if name != "dynamics":
            yield from constraint.equations(ocp)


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
