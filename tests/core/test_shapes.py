import numpy as np
import pytest
import shapely

from trajopt.core.shapes import Shape


def test_a_car_with_two_mirrors_is_a_body_and_a_bar():
    right = [[-1, -0.9], [2, -0.9], [2, -1.1], [2.2, -1.1], [2.2, -0.9], [3.4, -0.9], [3.7, -0.6]]
    parts = Shape(np.array(right + [[x, -y] for x, y in right[::-1]])).convex_parts
    assert [len(part) for part in parts] == [6, 4]


@pytest.mark.parametrize("seed", range(20))
def test_the_parts_are_convex_and_make_up_the_body(seed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 5 + seed, endpoint=False)
    outline = (random.uniform(0.5, 2, len(angles)) * [np.cos(angles), np.sin(angles)]).T
    parts = [shapely.Polygon(part) for part in Shape(outline).convex_parts]
    assert all(part.exterior.is_ccw and part.equals(part.convex_hull) for part in parts)
    assert shapely.union_all(parts).symmetric_difference(shapely.Polygon(outline)).area < 1e-9
