"""Hybrid A*, with its queue and its map of distances."""

from pathlib import Path

import numpy as np
import pytest

import trajopt
from tests.support.searches import errand, faults, run
from trajopt.core.geometry import Pose
from trajopt.costs import Cost
from trajopt.planning.planners.distance_map import distance_at, distance_map
from trajopt.planning.query import build_query
from trajopt.planning.trees.heap import empty_heap, pop, push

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


def test_the_map_goes_round_a_wall_of_no_thickness():
    problem = errand((20, 0, 0), [[(10, -10), (10, 10)]])
    query = build_query(problem.scenario, Cost(problem.weights))
    grid = distance_map(query, query.goals[0], 1.0)
    assert distance_at(grid, Pose(14.0, 0.0, 0.0)) == pytest.approx(6, abs=grid.cell)
    assert distance_at(grid, query.start) == pytest.approx(2 * np.hypot(10, 11), rel=0.05)


def test_the_heap_sorts():
    keys, heap = np.random.default_rng(0).random(200), empty_heap(200)
    for item, key in enumerate(keys):
        push(heap, key, item)
    assert [pop(heap) for _ in keys] == np.argsort(keys).tolist()
