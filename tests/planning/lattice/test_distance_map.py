import numpy as np
import pytest

from tests.support.searches import errand
from trajopt.core.geometry import Pose
from trajopt.costs import Cost
from trajopt.planning.lattice.distance_map import distance_at, distance_map
from trajopt.planning.query import build_query


def test_the_map_goes_round_a_wall_of_no_thickness():
    problem = errand((20, 0, 0), [[(10, -10), (10, 10)]])
    query = build_query(problem.scenario, Cost(problem.weights))
    grid = distance_map(query, query.goals[0], 1.0)
    assert distance_at(grid, Pose(14.0, 0.0, 0.0)) == pytest.approx(6, abs=grid.cell)
    assert distance_at(grid, query.start) == pytest.approx(2 * np.hypot(10, 11), rel=0.05)
