"""Evaluating a CasADi function for many inputs at once, in compiled code.

CasADi gives a function as a list of elementary instructions, a *tape*. Here each instruction runs
over all the inputs before the next begins, which is many times quicker than one input at a time.
It works on a table with a column for each input. The table's rows are the function's inputs, its
outputs, the numbers in its formulas, and then intermediate results.
"""

import math
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel

ADD, SUBTRACT, MULTIPLY, DIVIDE = casadi.OP_ADD, casadi.OP_SUB, casadi.OP_MUL, casadi.OP_DIV
SQRT, SIN, COS, TAN = casadi.OP_SQRT, casadi.OP_SIN, casadi.OP_COS, casadi.OP_TAN
ATAN, EXP = casadi.OP_ATAN, casadi.OP_EXP
_PLAYED = {ADD, SUBTRACT, MULTIPLY, DIVIDE, SQRT, SIN, COS, TAN, ATAN, EXP, casadi.OP_SQ}
_WITH_NUMBER = {  # these are an operation between a number and their operand
    casadi.OP_NEG: (MULTIPLY, -1.0),
    casadi.OP_TWICE: (MULTIPLY, 2.0),
    casadi.OP_INV: (DIVIDE, 1.0),
}

Value = tuple[str, float]  # ("row", its number), ("number", itself) or ("step", its place)
NewtonStep = tuple[int, Value, Value]


class Tape(NamedTuple):
    """Each instruction is an operation, the row to write, and two rows to read.

    The `early` outputs need only the instructions before `pause`. The rest go on from there.
    `blank` is one column of a table before its inputs are set.
    """

    instructions: Indices
    pause: int
    blank: Array


def record(inputs: Any, outputs: Any, early: int) -> Tape | None:
    """The tape from one vector of symbols to another; `None` if it needs an unknown operation.

    The first `early` outputs can be computed alone.
    """
    function = casadi.Function("block", [inputs], [casadi.densify(outputs)], {"cse": True})
    if (read := _read(function)) is None:
        return None
    steps, results = read
    first = function.nnz_in()
    rows: dict[Value, int] = {("row", row): row for row in range(first)}
    for row, result in enumerate(results, first):
        if result[0] != "step" or result in rows:  # it must be copied to its own row
            steps.append((MULTIPLY, ("number", 1.0), result))
            result = results[row - first] = "step", len(steps) - 1
        rows[result] = row
    numbers = list(dict.fromkeys(v for _, *read in steps for v in read if v[0] == "number"))
    rows |= {number: len(rows) + place for place, number in enumerate(numbers)}
    needed = set(results[:early])
    for place in reversed(range(len(steps))):
        if ("step", place) in needed:
            needed.update(steps[place][1:])
    order = sorted(range(len(steps)), key=lambda place: ("step", place) not in needed)
    instructions = _with_rows(steps, order, rows)
    blank = np.zeros(max(rows.values()) + 1)
    blank[[rows[number] for number in numbers]] = [number for _, number in numbers]
    return Tape(instructions, sum(kind == "step" for kind, _ in needed), blank)


def _read(function: Any) -> tuple[list[NewtonStep], list[Value]] | None:
    """A function's arithmetic steps, and the value of each output."""
    steps: list[NewtonStep] = []
    held: dict[int, Value] = {}  # by CasADi's registers
    results: dict[int, Value] = {}
    for place in range(function.n_instructions()):
        operation = function.instruction_id(place)
        sources, to = function.instruction_input(place), function.instruction_output(place)[-1]
        if operation == casadi.OP_INPUT:
            held[to] = "row", sources[1]
        elif operation == casadi.OP_CONST:
            held[to] = "number", function.instruction_constant(place)
        elif operation == casadi.OP_OUTPUT:
            results[to] = held[sources[0]]
        else:
            a, b = held[sources[0]], held[sources[-1]]
            if operation in _WITH_NUMBER:
                operation, number = _WITH_NUMBER[operation]
                a = "number", number
            if operation not in _PLAYED:
                return None
            steps.append((MULTIPLY if operation == casadi.OP_SQ else operation, a, b))
            held[to] = "step", len(steps) - 1
    return steps, [results[row] for row in range(len(results))]


def _with_rows(steps: list[NewtonStep], order: list[int], rows: dict[Value, int]) -> Indices:
    """The instructions. A result without a row takes one that is not read again, to stay cached."""
    last_reader = {value: place for place in order for value in steps[place][1:]}
    kept, height = set(rows), len(rows)
    spare: list[int] = []
    instructions = []
    for place in order:
        operation, a, b = steps[place]
        if ("step", place) not in kept:
            rows["step", place], height = (spare.pop(), height) if spare else (height, height + 1)
        instructions.append((operation, rows["step", place], rows[a], rows[b]))
        spare += [
            rows[v] for v in dict.fromkeys((a, b)) if last_reader[v] == place and v not in kept
        ]
    return np.array(instructions, np.int64).reshape(-1, 4)


@kernel
def play(instructions: Indices, table: Array, columns: int) -> None:
    """Run the instructions on a table, which is given flat, row after row."""
    count = np.uint64(columns)  # unsigned places need no test for counting from the end
    for step in range(len(instructions)):
        operation, to = instructions[step, 0], np.uint64(instructions[step, 1]) * count
        a, b = np.uint64(instructions[step, 2]) * count, np.uint64(instructions[step, 3]) * count
        if operation == MULTIPLY:
            for i in range(count):
                table[to + i] = table[a + i] * table[b + i]
        elif operation == ADD:
            for i in range(count):
                table[to + i] = table[a + i] + table[b + i]
        elif operation == SUBTRACT:
            for i in range(count):
                table[to + i] = table[a + i] - table[b + i]
        elif operation == DIVIDE:
            for i in range(count):
                table[to + i] = table[a + i] / table[b + i]
        else:
            for i in range(count):
                table[to + i] = _function(operation, table[a + i])


@kernel
def _function(operation: int, x: float) -> float:
    if operation == SQRT:
        return math.sqrt(x)
    if operation == SIN:
        return math.sin(x)
    if operation == COS:
        return math.cos(x)
    if operation == TAN:
        return math.tan(x)
    return math.atan(x) if operation == ATAN else math.exp(x)
