"""Curve repair keeps a clear prototype, and bends a blocked one."""

import pytest

from tests.support.searches import errand, faults, run


def test_a_clear_prototype_is_left_alone():
    problem = errand((15, 0, 0))
    found = run(problem, "curve-repair")
    assert (found.paths, found.iterations) == (run(problem, "reeds-shepp").paths, 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_blocked_prototype_is_bent_round_the_obstacle(seed):
    problem = errand((30, 0, 0), [[(15, -2), (15, 2)]])
    found = run(problem, "curve-repair", seed=seed)
    assert faults(problem, found) == []
    assert found.paths[0].length < 36
    assert any(row == pytest.approx([0, 0, 0, 30, 0, 0]) for row in found.arcs.table.tolist())
