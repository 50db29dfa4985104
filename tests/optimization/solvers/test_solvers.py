import ctypes
import signal
import sys

import casadi
import numpy as np
import pytest

from trajopt.core.columns import Columns
from trajopt.core.deadline import Deadline
from trajopt.errors import interruptible
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers import ipopt
from trajopt.optimization.solvers.banded import can_evaluate, solve_banded
from trajopt.optimization.solvers.ipopt import load_ipopt, solve_ipopt
from trajopt.optimization.solvers.solution import Accuracy


def spring(point, neighbour, weight):
    return (neighbour - point.height) ** 2 / 2 + weight * point.height


def hanging_chain():
    """Heights of a chain with springs, pinned at both ends, above a floor at -1."""
    nlp = Nlp()
    low = np.array([0, *[-np.inf] * 5, 0])
    heights = nlp.variables(np.zeros(7), low, -low, unit=0.5)
    points = Columns(("height",), heights[1:, None])
    nlp.minimize(spring, point=points, neighbour=heights[:-1], weight=1.0)
    nlp.require(lambda height: height**3 + height + 2, height=heights[1:-1])
    return nlp


def solve(nlp, iterations=100, solver=solve_ipopt, **more):
    return solver(nlp, Accuracy(3.0, 1e-3, 1e-6, 1e-8, iterations, Deadline.after(20)), **more)


def winding_chain(seed):
    """Points at fixed distances from each other, drawn toward random places, outside a disc."""
    random, nlp = np.random.default_rng(seed), Nlp()
    line = np.column_stack([np.linspace(-3, 3, 13), np.full(13, 1.2)])
    points = Columns(("x", "y"), nlp.variables(line, knot=np.arange(13)[:, None]))
    aims = tuple((line + random.uniform((-0.2, -0.8), (0.2, 0), line.shape)).T)
    nlp.minimize(lambda p, aim: (p.x - aim[0]) ** 2 + (p.y - aim[1]) ** 2, p=points, aim=aims)
    ends = {"p": points[1:], "q": points[:-1]}
    nlp.require(lambda p, q: (p.x - q.x) ** 2 + (p.y - q.y) ** 2, **ends, low=0.25, high=0.25)
    nlp.require(lambda p: casadi.sqrt(p.x**2 + p.y**2), p=points, low=1)
    return nlp


@pytest.mark.parametrize("seed", range(8))
def test_the_small_solver_agrees_with_ipopt_and_hands_over_to_it(seed):
    nlp = winding_chain(seed)
    small, exact = solve(nlp, solver=solve_banded), solve(nlp)
    assert small.converged and small.values == pytest.approx(exact.values, abs=1e-3)
    assert small.row_multipliers == pytest.approx(exact.row_multipliers, abs=1e-2)
    assert solve(nlp, start=small).iterations < exact.iterations


def test_the_small_solver_gives_up_on_an_impossible_nlp():
    nlp = hanging_chain()
    nlp.require(lambda height: -1 - height**2, height=nlp.variables([0.5]))
    assert not solve(nlp, solver=solve_banded).converged


def test_an_unknown_operation_is_left_to_ipopt():
    nlp = hanging_chain()
    assert can_evaluate(nlp)
    nlp.minimize(lambda x: casadi.cosh(x), x=nlp.variables([1.0]))
    assert not can_evaluate(nlp)


@pytest.mark.parametrize("solver", [solve_ipopt, solve_banded])
def test_blocks_that_share_variables_add_up(solver):
    solution = solve(hanging_chain(), solver=solver)
    assert solution.converged
    assert solution.values == pytest.approx([0, -1, -1, -1, -1, -1, 0], abs=1e-3)
    assert solution.cost[-1] == pytest.approx(-4, abs=1e-3)


def test_the_assembled_derivatives_match_finite_differences(tmp_path, monkeypatch):
    log = tmp_path / "ipopt.txt"
    checking = {"derivative_test": "second-order", "output_file": str(log), "file_print_level": 4}
    monkeypatch.setattr(ipopt, "OPTIONS", ipopt.OPTIONS | checking)
    solve(hanging_chain())
    assert "No errors detected by derivative checker" in log.read_text(encoding="utf-8")


def test_a_stray_option_file_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ipopt.opt").write_text("max_iter 1\n", encoding="utf-8")
    assert solve(hanging_chain()).converged


def test_windows_loads_ipopt_by_its_full_path_before_casadi_looks(tmp_path, monkeypatch):
    plugin, calls, nlpsol = tmp_path / "张三" / "libcasadi_nlpsol_ipopt.dll", [], casadi.nlpsol
    plugin.parent.mkdir()
    plugin.touch()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(ctypes, "WinDLL", calls.append, raising=False)
    monkeypatch.setattr(casadi, "__file__", str(plugin.with_name("__init__.py")))
    monkeypatch.setattr(casadi, "nlpsol", lambda *given: calls.append("nlpsol") or nlpsol(*given))
    load_ipopt.cache_clear()
    assert solve(hanging_chain()).converged
    load_ipopt.cache_clear()
    assert calls == [str(plugin), "nlpsol"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_ctrl_c_inside_ipopt_is_a_keyboard_interrupt():
    nlp = Nlp()
    chain = nlp.variables(np.full(2000, -1.2))  # thousands of iterations
    nlp.minimize(lambda x, y: 100 * (y - x**2) ** 2 + (1 - x) ** 2, x=chain[:-1], y=chain[1:])
    nlp.require(lambda x: x + 10, x=chain[:1])
    solve(hanging_chain())  # loads IPOPT
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(nlp, 100_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize(
    ("cause", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (ValueError, SystemError)]
)
def test_only_a_system_error_from_ctrl_c_becomes_an_interrupt(cause, raised):
    with pytest.raises(raised), interruptible():
        raise SystemError("returned a result with an exception set") from cause()
