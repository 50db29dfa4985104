"""Evaluating a CasADi function for many inputs at once, in compiled code.

CasADi gives a function as a list of elementary instructions, a *tape*. Here each instruction runs
over all the inputs before the next begins, which is many times quicker than one input at a time.
"""

import math
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel

INPUT, OUTPUT, CONSTANT = casadi.OP_INPUT, casadi.OP_OUTPUT, casadi.OP_CONST
ADD, SUBTRACT, MULTIPLY, DIVIDE = casadi.OP_ADD, casadi.OP_SUB, casadi.OP_MUL, casadi.OP_DIV
NEGATE, TWICE, SQUARE, INVERT = casadi.OP_NEG, casadi.OP_TWICE, casadi.OP_SQ, casadi.OP_INV
SQRT, SIN, COS, TAN = casadi.OP_SQRT, casadi.OP_SIN, casadi.OP_COS, casadi.OP_TAN
ATAN, EXP = casadi.OP_ATAN, casadi.OP_EXP
_KNOWN = {INPUT, OUTPUT, CONSTANT, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, TWICE, SQUARE}
_KNOWN |= {INVERT, SQRT, SIN, COS, TAN, ATAN, EXP}


# `to`, `a` and `b` are registers. But an input reads row `a`, and an output writes row `to`.
INSTRUCTION = np.dtype(
    [*((name, np.int64) for name in ("operation", "to", "a", "b")), ("number", np.float64)]
)


class Tape(NamedTuple):
    """A function's instructions, and how many registers and outputs it has."""

    instructions: np.ndarray
    registers: int
    outputs: int


def record(inputs: Any, outputs: Any) -> Tape | None:
    """The tape from one vector of symbols to another; `None` if it needs an unknown operation."""
    function = casadi.Function("block", [inputs], [casadi.densify(outputs)], {"cse": True})
    instructions = []
    for step in range(function.n_instructions()):
        operation = function.instruction_id(step)
        if operation not in _KNOWN:
            return None
        sources, to = function.instruction_input(step), function.instruction_output(step)[-1]
        sources = sources[1:] if operation == INPUT else sources or [0]
        number = function.instruction_constant(step) if operation == CONSTANT else 0.0
        instructions.append((operation, to, sources[0], sources[-1], number))
    return Tape(np.array(instructions, INSTRUCTION), int(function.sz_w()), int(outputs.numel()))


@kernel
def play(instructions: np.ndarray, registers: int, inputs: Array, outputs: Array) -> None:
    """Run a tape for each column of `inputs`, and fill the same column of `outputs`."""
    count = inputs.shape[1]
    work = np.empty((registers, count))
    for step in instructions:
        operation = step["operation"]
        to, a, b = np.uint64(step["to"]), np.uint64(step["a"]), np.uint64(step["b"])
        if operation == MULTIPLY:
            for i in range(count):
                work[to, i] = work[a, i] * work[b, i]
        elif operation in (ADD, SUBTRACT):
            sign = 1.0 if operation == ADD else -1.0
            for i in range(count):
                work[to, i] = work[a, i] + sign * work[b, i]
        elif operation == INPUT:
            for i in range(count):
                work[to, i] = inputs[a, i]
        elif operation == OUTPUT:
            for i in range(count):
                outputs[to, i] = work[a, i]
        elif operation in (NEGATE, TWICE):
            factor = -1.0 if operation == NEGATE else 2.0
            for i in range(count):
                work[to, i] = factor * work[a, i]
        else:
            for i in range(count):
                work[to, i] = _rare(operation, work[a, i], work[b, i], step["number"])


@kernel
def _rare(operation: int, a: float, b: float, number: float) -> float:
    if operation == CONSTANT:
        return number
    if operation == SQUARE:
        return a * a
    if operation == DIVIDE:
        return a / b
    if operation == INVERT:
        return 1 / a
    if operation == SQRT:
        return math.sqrt(a)
    if operation == SIN:
        return math.sin(a)
    if operation == COS:
        return math.cos(a)
    if operation == TAN:
        return math.tan(a)
    return math.atan(a) if operation == ATAN else math.exp(a)
