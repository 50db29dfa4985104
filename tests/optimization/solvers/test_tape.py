import casadi
import numpy as np
import pytest

from trajopt.optimization.solvers.tape import play, record


def test_every_operation_gives_what_casadi_gives():
    symbols = casadi.SX.sym("x", 2)
    x, y = casadi.vertsplit(symbols)
    simple = [x + y, x - y, x * y, x / y, -x, 2 * x, x**2, 1 / y, 3.5 * x, casadi.SX(0)]
    functions = (casadi.sqrt, casadi.sin, casadi.cos, casadi.tan, casadi.atan, casadi.exp)
    outputs = casadi.vertcat(*simple, *(function(x * y) for function in functions))
    tape, inputs = record(symbols, outputs), np.random.default_rng(0).uniform(0.1, 1, (2, 9))
    found = np.empty((tape.outputs, 9))
    play(tape.instructions, tape.registers, inputs, found)
    assert found == pytest.approx(casadi.Function("f", [symbols], [outputs])(inputs).full())
