import ctypes
import signal
import sys

import casadi
import numpy as np
import pytest

from trajopt.errors import interruptible
from trajopt.optimization.program import Block, Program, load_ipopt


def hanging_chain():
    """Heights of a chain with springs, pinned at both ends, above a floor at -1."""
    program = Program()
    low = np.array([0, *[-np.inf] * 5, 0])
    heights = program.variables(np.zeros(7), low, -low)
    spring = Block(lambda z, weight: ((z[1] - z[0]) ** 2 / 2 + weight[0] * z[0], []), 2, 1)
    program.add(spring, [heights[1:], heights[:-1]], [np.full(6, 1.0)])
    program.add(Block(lambda z, _: (0, [z[0] ** 3 + z[0] + 2]), 1, 0), [heights[1:-1]], [])
    return program


def test_blocks_that_share_variables_add_up():
    solution = hanging_chain().solve({})
    assert solution.converged
    assert solution.values == pytest.approx([0, -1, -1, -1, -1, -1, 0], abs=1e-3)
    assert len(solution.history) == solution.iterations + 1


def test_the_assembled_derivatives_match_finite_differences(tmp_path):
    log = tmp_path / "ipopt.txt"
    checking = {"derivative_test": "second-order", "output_file": str(log), "file_print_level": 4}
    hanging_chain().solve(checking)
    assert "No errors detected by derivative checker" in log.read_text(encoding="utf-8")


def test_a_stray_option_file_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ipopt.opt").write_text("max_iter 1\n", encoding="utf-8")
    assert hanging_chain().solve({}).converged


def test_windows_loads_ipopt_by_its_full_path_before_casadi_looks(tmp_path, monkeypatch):
    plugin, calls, nlpsol = tmp_path / "张三" / "libcasadi_nlpsol_ipopt.dll", [], casadi.nlpsol
    plugin.parent.mkdir()
    plugin.touch()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(ctypes, "WinDLL", calls.append, raising=False)
    monkeypatch.setattr(casadi, "__file__", str(plugin.with_name("__init__.py")))
    monkeypatch.setattr(casadi, "nlpsol", lambda *given: calls.append("nlpsol") or nlpsol(*given))
    load_ipopt.cache_clear()
    assert hanging_chain().solve({}).converged
    load_ipopt.cache_clear()
    assert calls == [str(plugin), "nlpsol"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_ctrl_c_inside_ipopt_is_a_keyboard_interrupt():
    program = Program()
    chain = program.variables(np.full(2000, -1.2), -np.inf, np.inf)  # thousands of iterations
    valley = Block(lambda z, _: (100 * (z[1] - z[0] ** 2) ** 2 + (1 - z[0]) ** 2, []), 2, 0)
    program.add(valley, [chain[:-1], chain[1:]], [])
    hanging_chain().solve({})  # loads IPOPT
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            program.solve({"max_iter": 100_000, "max_cpu_time": 10.0})
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize(
    ("cause", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (ValueError, SystemError)]
)
def test_only_a_system_error_from_ctrl_c_becomes_an_interrupt(cause, raised):
    with pytest.raises(raised), interruptible():
        raise SystemError("returned a result with an exception set") from cause()
