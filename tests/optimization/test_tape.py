import casadi
import numpy as np
import pytest

from trajopt.optimization.tape import play, record


def test_every_operation_gives_what_casadi_gives():
    symbols = casadi.SX.sym("x", 2)
    x, y = casadi.vertsplit(symbols)
    simple = [x + y, x - y, x * y, x / y, -x, 2 * x, x**2, 1 / y, 3.5 * x, casadi.SX(0), x, x * y]
    functions = (casadi.sqrt, casadi.sin, casadi.cos, casadi.tan, casadi.atan, casadi.exp)
    early = [casadi.sin(x * y) * (x + y) + casadi.cos(x - y), y]
    outputs = casadi.vertcat(*early, *simple, *(function(x * y) for function in functions))
    tape, inputs = record(symbols, outputs, 2), np.random.default_rng(0).uniform(0.1, 1, (2, 9))
    expected = casadi.Function("f", [symbols], [outputs])(inputs).full()
    table = np.repeat(tape.blank[:, None], 9, axis=1)
    table[:2], found = inputs, table[2 : 2 + len(expected)]
    play(tape.instructions[: tape.pause], table.ravel(), 9)
    assert found[:2] == pytest.approx(expected[:2])
    assert not found[-1].any()
    play(tape.instructions[tape.pause :], table.ravel(), 9)
    assert found == pytest.approx(expected)
