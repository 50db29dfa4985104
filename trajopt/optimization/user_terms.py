"""A user's own cost terms: the checks that they must pass, and a digest of what they compute."""

import dataclasses
import hashlib
import math
from collections.abc import Iterator, Mapping
from typing import Any

import casadi
import numpy as np

from trajopt.costs import RUNNING_COSTS, Motion, RunningCost
from trajopt.errors import ProblemError
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.ocp import OptimalControlProblem


def signature(terms: Mapping[str, RunningCost]) -> str:
    """Of the traced formulas, so it follows every variable and function that a term uses.

    Raises `ProblemError` for a term that cannot be traced.
    """
    symbols = [casadi.SX.sym(field.name) for field in dataclasses.fields(Motion)]
    digest = hashlib.sha256()
    for name, term in sorted(terms.items()):
        try:
            formula = casadi.Function("term", symbols, [casadi.SX(term(Motion(*symbols), casadi))])
        except Exception as error:
            raise ProblemError(
                f"terms: {name} failed on symbols ({type(error).__name__}: {error}). "
                "Write it as `lambda m, xp: ...`, with functions such as xp.sin and no `if`."
            ) from error
        if any(math.isnan(value) for value in _constants(formula)):
            raise ProblemError(f"terms: {name} gives NaN on symbols. Use xp.sin, not math.sin.")
        digest.update(f"{name}\0{formula.serialize()}\0".encode())
    return digest.hexdigest()


def refuse_unbounded_cost(ocp: OptimalControlProblem, iterate: Iterate) -> None:
    """Raise `ProblemError` if the cost falls while the car stands still somewhere on `iterate`.

    The car could then lower its cost without end by waiting there, so no optimum exists.
    """
    cost, states, origin = ocp.cost, iterate.states, ocp.scenario.origin
    if not cost.own_terms:
        return
    x, y, zero = states.x + origin[0], states.y + origin[1], np.zeros(len(states))
    resting = Motion(x, y, states.theta, zero, states.delta, zero, zero, zero, zero, zero)
    own = {name: zero + term(resting, np) for name, term in cost.own_terms.items()}
    built_in = (cost.weight(name) * term(resting, np) for name, term in RUNNING_COSTS.items())
    per_second = np.nan_to_num(sum(built_in, zero) + sum(own.values()))
    knot = int(per_second.argmin())
    if per_second[knot] < 0:
        name = min(own, key=lambda name: own[name][knot])
        raise ProblemError(
            f"terms: {name} makes the cost unbounded. Waiting at ({x[knot]:.2f}, {y[knot]:.2f}) "
            f"lowers it by {-per_second[knot]:.3g} each second, without end. Add a constant that "
            "keeps the term above zero, multiply it by m.speed, or raise the weight of time."
        )


def _constants(formula: Any) -> Iterator[float]:
    for step in range(formula.n_instructions()):
        if formula.instruction_id(step) == casadi.OP_CONST:
            yield formula.instruction_constant(step)
