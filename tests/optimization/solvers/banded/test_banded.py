"""The banded solver against IPOPT, on the NLPs of real manoeuvres."""

import casadi
import numpy as np
import pytest

from tests.support.scenes import shipped, solved
from trajopt.core.deadline import Deadline
from trajopt.costs import Cost
from trajopt.optimization import tuning
from trajopt.optimization.iterate import regrid
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.solvers.banded import solve_banded
from trajopt.optimization.solvers.casadi_form import casadi_form
from trajopt.optimization.solvers.ipopt import solve_ipopt
from trajopt.optimization.solvers.solution import Accuracy
from trajopt.optimization.transcription import build_nlp, trust_region
from trajopt.optimization.warm_start import from_trajectory


def parking_nlp(name, cost):
    """An NLP about the quickest motion, which is clear but is not the optimum of `cost`."""
    result = solved(shipped(name, {"effort": "quick", "cost": "min-time"}))
    problem = result.problem.with_fields({"cost": cost})
    ocp = OptimalControlProblem(problem.scenario.local, Cost(problem.weights), 500)
    guess = regrid(from_trajectory(ocp.scenario, result.trajectory), ocp.scenario.car, 1.0)
    size = ocp.cost.total(result.metrics)
    nlp, grid = build_nlp(ocp, guess, tuning.REFINE, size)
    return nlp, grid, tuning.COST_PER_INEQUALITY * nlp.inequalities / size


def cost_and_violation(nlp, values):
    """As CasADi evaluates them, and not the solver itself."""
    form, _ = casadi_form(nlp, 1.0)
    cost, rows = casadi.Function("nlp", [form["x"]], [form["f"], form["g"]])(values / nlp.unit)
    rows = rows.full().ravel()
    return float(cost), np.maximum(nlp.row_low - rows, rows - nlp.row_high).max()


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("parallel", "careful"),
        ("perpendicular", "min-steering"),
        ("angled", "tpcap"),
        ("shaped-car", "careful"),
        ("moving/pedestrian", "careful"),
        ("lorry-dock", "careful"),
    ],
)
def test_it_finds_ipopts_optimum_and_its_penalty_leaves_no_error_in_the_equations(name, cost):
    nlp, grid, scale = parking_nlp(name, cost)
    accuracy = Accuracy(scale, tuning.REFINE.barrier, 1e-6, 1e-8, 200, Deadline.after(60))
    ours, ipopts = solve_banded(nlp, accuracy), solve_ipopt(nlp, accuracy)
    assert ours.converged and ipopts.converged and ours.iterations > 5
    value, violation = cost_and_violation(nlp, ours.values)
    assert value == pytest.approx(ipopts.cost[-1], rel=1e-6)
    assert violation <= accuracy.infeasibility
    assert np.all((nlp.low <= ours.values) & (ours.values <= nlp.high))
    poses, _ = trust_region(grid)
    assert ours.values[poses] == pytest.approx(ipopts.values[poses], abs=1e-2)
