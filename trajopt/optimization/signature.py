"""What a user's own cost terms compute, as a digest."""

import dataclasses
import hashlib
import math
from collections.abc import Iterator, Mapping
from typing import Any

import casadi

from trajopt.costs import Motion, RunningCost
from trajopt.errors import ProblemError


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


def _constants(formula: Any) -> Iterator[float]:
    for step in range(formula.n_instructions()):
        if formula.instruction_id(step) == casadi.OP_CONST:
            yield formula.instruction_constant(step)
