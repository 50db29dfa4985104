"""The equations that trailers add to the report."""

from collections.abc import Iterator

from trajopt.report.equations import Equation
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import POSE


def model(car: Car) -> Iterator[Equation]:
    """Give the rates of the hitch angles, as the model states them, and where each trailer is."""
    if not car.trailers:
        return
    rates = enumerate(car.model.formulas[len(POSE) :], 1)
    *first, last = (rf"\dot{{\varphi}}_{n} &= {rate}" for n, rate in rates)
    yield Equation("hitches", (*(f"{line}," for line in first), last))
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


def constraints(scenario: Scenario) -> Iterator[Equation]:
    """Give the limits on the hitch angles, and what holds for them at the ends."""
    if not scenario.car.trailers:
        return
    rules = [r"|\varphi_n| \le \varphi_{\mathrm{max},n}", r"\varphi_n(0) = \varphi_{0,n}"]
    goal = scenario.goal.options[0]
    if isinstance(goal, PoseGoal):
        rules.append(r"\varphi_n(T) = \varphi_{\mathrm{g},n}")
    elif goal.centred:
        rules.append(r"\varphi_n(T) = 0")
    elif not goal.first_body:
        rules.append(r"|\theta_n(T) - \theta_\mathrm{g}| \le \varepsilon_\theta")
    yield Equation("hitch_limits", (r", \qquad ".join(rules),))
