"""A user's own formulas: the checks that they must pass, and a digest of what they compute."""

import dataclasses
import hashlib
import math
from collections.abc import Iterator, Mapping
from typing import Any

import casadi
import numpy as np

from trajopt.core.formulas import BRANCHING, INSTEAD, OFFERED, Formula, Motion, NotOffered, wrapped
from trajopt.costs import RUNNING_COSTS, Cost
from trajopt.errors import ProblemError
from trajopt.optimization.iterate import Iterate
from trajopt.wording import Message, bad_input, join, message_of

FIELDS = tuple(field.name for field in dataclasses.fields(Motion))
COMPARISONS = (casadi.OP_LT, casadi.OP_LE, casadi.OP_EQ, casadi.OP_NE)
LONG_WAIT = 100  # durations of the motion


def signature(formulas: Mapping[str, Formula] | None, argument: str = "terms") -> str:
    """Hash the traced formulas, so it follows every variable and function that they use.

    It is empty if there are none. Raises `ProblemError`, which names the `argument`, for a formula
    that does not work on both symbols and arrays.
    """
    if not formulas:
        return ""
    if not isinstance(formulas, Mapping) or not all(map(callable, formulas.values())):
        raise bad_input("solving.formulas_form", argument)
    digest = hashlib.sha256()
    for name, formula in sorted(wrapped(formulas).items()):
        label, advice = join([argument, name], "colon"), _advice(formulas[name])
        try:
            symbols, value = traced(formula)
            function = casadi.Function("term", symbols, [value])
            if any(math.isnan(constant) for constant in _constants(function)):
                raise bad_input("solving.formula_nan", label=label, advice=advice)
            if not value.is_scalar():
                raise bad_input("solving.formula_not_scalar", label=label, count=value.numel())
            if not _agrees_with_arrays(formula, function):
                raise bad_input("solving.formula_differs", label=label, advice=advice)
        except ProblemError:
            raise
        except NotOffered as error:
            raise ProblemError(message_of(error), label) from None
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            if isinstance(error, AttributeError) and isinstance(error.obj, Motion):
                advice = Message("solving.m_has", fields=", ".join(FIELDS))
            raise bad_input(
                "solving.formula_failed", label=label, cause=cause, advice=advice
            ) from error
        if argument == "constraints" and any(map(value.is_op, COMPARISONS)):
            raise bad_input("solving.formula_compares", label=label)
        digest.update(f"{name}\0{function.serialize()}\0".encode())
    return digest.hexdigest()


def reads_time(formula: Formula) -> bool:
    """Tell whether a formula's value depends on `m.t`."""
    symbols, value = traced(formula)
    return bool(casadi.depends_on(value, symbols[FIELDS.index("t")]))


def refuse_unbounded_cost(cost: Cost, origin: tuple[float, float], iterate: Iterate) -> None:
    """Raise `ProblemError` if the cost falls while the car stands still somewhere on `iterate`.

    The car could then lower its cost without end by waiting there, so no optimum exists.
    """
    states = iterate.states
    if not cost.own_terms:
        return
    x, y, zero = states.x + origin[0], states.y + origin[1], np.zeros(len(states))
    late = zero + LONG_WAIT * iterate.t[-1]  # a reward that ends with time does no harm
    resting = Motion(x, y, states.theta, zero, states.delta, zero, zero, zero, zero, zero, late)
    own = {name: zero + term(resting, np) for name, term in cost.own_terms.items()}
    built_in = (cost.weight(name) * term(resting, np) for name, term in RUNNING_COSTS.items())
    per_second = np.nan_to_num(sum(built_in, zero) + sum(own.values()))
    knot = int(per_second.argmin())
    if per_second[knot] < 0:
        name = min(own, key=lambda name: own[name][knot])
        raise bad_input(
            "solving.unbounded",
            "terms",
            name=name,
            x=x[knot],
            y=y[knot],
            per_second=-per_second[knot],
        )


def traced(formula: Formula) -> tuple[list[Any], Any]:
    """Give a symbol for each field of `Motion`, and the formula of those symbols."""
    symbols = [casadi.SX.sym(name) for name in FIELDS]
    return symbols, casadi.SX(formula(Motion(*symbols), casadi))


def _agrees_with_arrays(formula: Formula, function: Any) -> bool:
    """Whether the optimizer's formula is the one that the verifier and the metrics evaluate."""
    trials = np.random.default_rng(0).uniform(-2, 2, (len(FIELDS), 8))
    with np.errstate(all="ignore"):
        values = np.zeros(8) + formula(Motion(*trials), np)
    return np.allclose(values, [float(function(*trial)) for trial in trials.T], equal_nan=True)


def _advice(function: Formula) -> str:
    """Say what to write instead, from the names that a failing function uses."""
    code = getattr(function, "__code__", None)
    names = code.co_names if code else ()
    hints = [
        Message("solving.use_instead", instead=INSTEAD[name], name=name)
        for name in names
        if name in INSTEAD
    ]
    if "math" in names:
        hints += [Message("solving.use_xp", n=n) for n in names if n in OFFERED and n != "pi"]
    return join(hints, "space") or (Message("solving.formula_advice", branching=BRANCHING))


def _constants(formula: Any) -> Iterator[float]:
    for step in range(formula.n_instructions()):
        if formula.instruction_id(step) == casadi.OP_CONST:
            yield formula.instruction_constant(step)
