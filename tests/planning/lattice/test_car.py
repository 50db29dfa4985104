"""Hybrid A* for a car."""

from pathlib import Path

import numpy as np

import trajopt
from tests.support.searches import errand, faults, run

SLOT = [(-12, -1.2), (-9.4, -1.2), (-9.4, -3.6), (-3.9, -3.6), (-3.9, -1.2), (5, -1.2)]


def test_the_seed_has_no_effect():
    problem = errand((24, 0, 0), [[(12, -5), (12, 5)]])
    assert run(problem, "hybrid-astar", seed=1).paths == run(problem, "hybrid-astar", seed=2).paths


def test_a_tight_slot_is_searched_from_inside_on_a_finer_grid():
    problem = errand((-8, -2.3, 0), [SLOT])  # 0.8 m to spare
    found = run(problem, "hybrid-astar")
    assert faults(problem, found) == []
    assert set(found.arcs.tree) == {1}
    assert len(found.arcs) < found.iterations  # only expanded nodes, and no roots
    assert np.abs(found.arcs.length).min() < 0.9 / 8  # the first grid has no such short arc


def test_the_estimate_leads_the_long_way_round_one_way_lanes():
    problem = trajopt.load(Path(__file__).parents[3] / "problems" / "contest" / "slot-82.toml")
    found = run(problem, "hybrid-astar")
    assert faults(problem, found) == []
    assert found.paths[0].length > 120
