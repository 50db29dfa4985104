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
        raise ProblemError(f'{argument}: give functions by name, as {{"name": lambda m, xp: ...}}')
    digest = hashlib.sha256()
    for name, formula in sorted(wrapped(formulas).items()):
        label, advice = f"{argument}: {name}", _advice(formulas[name])
        try:
            symbols, value = traced(formula)
            function = casadi.Function("term", symbols, [value])
            if any(math.isnan(constant) for constant in _constants(function)):
                raise ProblemError(f"{label} gives NaN on symbols. {advice}")
            if not value.is_scalar():
                raise ProblemError(f"{label} gives {value.numel()} values; give each its own name")
            if not _agrees_with_arrays(formula, function):
                raise ProblemError(
                    f"{label} gives one value on symbols, another on arrays. {advice}"
                )
        except ProblemError:
            raise
        except NotOffered as error:
            raise ProblemError(f"{label}: {error}") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            if isinstance(error, AttributeError) and isinstance(error.obj, Motion):
                advice = f"m has {', '.join(FIELDS)}."
            raise ProblemError(
                f"{label} failed on symbols or arrays ({cause}). {advice}"
            ) from error
        if argument == "constraints" and any(map(value.is_op, COMPARISONS)):
            raise ProblemError(
                f"{label} is a comparison. Give a number that must stay at or above 0: "
                "for m.y <= 3, write 3 - m.y"
            )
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
        raise ProblemError(
            f"terms: {name} makes the cost unbounded. Waiting at ({x[knot]:.2f}, {y[knot]:.2f}) "
            f"lowers it by {-per_second[knot]:.3g} each second, without end. Add a constant that "
            "keeps the term above zero, multiply it by m.speed, or raise the weight of time."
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
    hints = [f"Use {INSTEAD[name]}, not {name}." for name in names if name in INSTEAD]
    if "math" in names:
        hints += [f"Use xp.{n}, not math.{n}." for n in names if n in OFFERED and n != "pi"]
    return " ".join(hints) or (
        "Write it as `lambda m, xp: ...`, with xp.sin, not math.sin, "
        f"and with {BRANCHING} in place of `if`, `and` and `or`."
    )


def _constants(formula: Any) -> Iterator[float]:
    for step in range(formula.n_instructions()):
        if formula.instruction_id(step) == casadi.OP_CONST:
            yield formula.instruction_constant(step)
