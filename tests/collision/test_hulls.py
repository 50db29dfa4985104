import numpy as np
import pytest
import shapely

from tests.support.motions import corners
from trajopt.collision.hulls import convex_hull, may_be_active, widest_gap


def test_gaps_between_hulls_agree_with_shapely():
    random = np.random.default_rng(0)
    for _ in range(200):
        one, other = (random.normal(0, 1, (random.integers(1, 9), 2)) for _ in range(2))
        other += random.normal(0, 4, 2)
        gap = widest_gap(convex_hull(one), convex_hull(other))
        distance = shapely.distance(*(shapely.multipoints(p).convex_hull for p in (one, other)))
        assert max(gap.width, 0) == pytest.approx(distance, abs=1e-9)
        assert (one @ gap[1:]).min() - (other @ gap[1:]).max() == pytest.approx(gap.width)


def test_an_overlap_is_a_negative_gap():
    assert widest_gap(corners(0.75, 2, 0, 1), corners(0, 1, 0, 1)) == pytest.approx((-0.25, 1, 0))


def test_repeated_and_collinear_points_leave_the_hull():
    points = np.array([[1.0, 0], [0, 0], [2, 0], [2, 0], [1, 1], [0, 0]])
    assert convex_hull(points).tolist() == [[0, 0], [2, 0], [1, 1]]


def test_only_points_at_the_front_may_be_active():
    points = np.array([[0.0, 0], [0.5, 1], [3, -1], [1, 0.2]])
    assert [may_be_active(points, i, 1.0, 0.0) for i in range(4)] == [True, True, False, False]
