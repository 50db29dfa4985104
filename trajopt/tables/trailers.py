"""The table of a vehicle's trailers."""

import math

from trajopt.markup.table import Column, Table
from trajopt.markup.text import Math, given
from trajopt.problem.problem import Problem
from trajopt.scene.goals import PoseGoal
from trajopt.tables.columns import aligned, assemble, words
from trajopt.vehicles.off_tracking import tightest_circling

SIZES = ("M_n", "L_n", r"L_\mathrm{f}", r"L_\mathrm{r}", "W_n")  # the fields of a `Trailer`


def trailer_table(problem: Problem, lang: str) -> Table:
    """List each trailer's sizes and hitch angles: the limit, the ends, and a steady turn."""
    scenario, trailers = problem.scenario, problem.scenario.car.trailers
    filled = [words("trailer", lang, map(given, range(1, len(trailers) + 1)))]
    for symbol, values in zip(SIZES, zip(*trailers, strict=True), strict=False):
        filled.append((Column(Math(symbol), "m", "right"), aligned(values)))
    angles = {
        r"\mathrm{max}": scenario.car.hitch_limits,
        "0": scenario.start_hitches,
    }
    if isinstance(scenario.goal, PoseGoal) and not scenario.goal.any_hitches:
        angles[r"\mathrm{g}"] = scenario.goal.end_hitches(scenario.car)
    angles[r"\mathrm{s}"] = tightest_circling(scenario.car).hitches
    for index, values in angles.items():
        column = Column(Math(rf"\varphi_{{{index},n}}"), "°", "right")
        filled.append((column, aligned(map(math.degrees, values), 1)))
    return assemble("trailers", lang, filled)
