import numpy as np
import pytest

from trajopt.optimization.program import Block, Program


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
