"""RRT grows one tree and RRT-Connect two; both stop at their first path."""

import numpy as np
import pytest

from tests.support.searches import errand, run

TRAP = [(-6, 4), (8, 4), (8, -4), (-6, -4)]


@pytest.mark.parametrize(("planner", "trees"), [("rrt", {0}), ("rrt-connect", {0, 1})])
def test_which_ends_grow(planner, trees):
    found = run(errand((20, 0, 0), [TRAP]), planner)
    assert set(found.arcs.tree) == trees
    assert found.progress.iteration.tolist() == [found.iterations]


@pytest.mark.parametrize("planner", ["rrt", "rrt-connect"])
def test_seeds_differ(planner):
    problem = errand((20, 0, 0), [TRAP])
    assert run(problem, planner, seed=1).paths != run(problem, planner, seed=2).paths


def test_two_trees_find_a_way_into_a_narrow_garage_sooner_than_one():
    facing_away = [(26, 1.3), (18, 1.3), (18, -1.3), (26, -1.3)]
    problem = errand((20, 0, 0), [facing_away])
    one, two = (
        np.median([run(problem, planner, seed=seed).iterations for seed in range(15)])
        for planner in ("rrt", "rrt-connect")
    )
    assert two < one
