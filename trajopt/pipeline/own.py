"""A user's own terms and constraints, checked and made ready for the stages."""

from collections.abc import Mapping
from dataclasses import replace

from trajopt.core.formulas import Formula, wrapped
from trajopt.costs import Cost
from trajopt.optimization.user_terms import signature
from trajopt.problem.problem import Problem
from trajopt.scene.scenario import Scenario
from trajopt.wording import bad_input, catalogue

Formulas = Mapping[str, Formula] | None


def cost_with(problem: Problem, terms: Formulas) -> Cost:
    """Give the problem's cost with `terms`. Raises `ProblemError` if one cannot be used."""
    signature(terms)
    for name in terms or {}:
        if name != "cost" and f"metric.{name}.name" in catalogue("en"):
            raise bad_input("solving.built_in_metric", "terms", name=repr(name))
    return Cost(problem.weights, wrapped(terms))


def constrained(scenario: Scenario, constraints: Formulas) -> Scenario:
    """Give the scenario with `constraints`. Raises `ProblemError` if one cannot be used."""
    signature(constraints, "constraints")
    return replace(scenario, own_constraints=wrapped(constraints)) if constraints else scenario
