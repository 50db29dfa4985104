import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import shortest_path

from trajopt.scene import visibility
from trajopt.scene.visibility import VisibilityGraph, windings

YARD, START = shapely.box(-5, -20, 30, 20), np.zeros(2)


def length(route):
    return np.hypot(*np.diff(route, axis=0).T).sum()


def test_the_way_round_a_wall(monkeypatch):
    space, targets = YARD - shapely.box(3, -20, 5, 4), np.array([[8, 0], [2, 0], [0, 0]])
    assert VisibilityGraph(space).distances(START, targets) == pytest.approx([5 + 2 + 5, 2, 0])
    monkeypatch.setattr(visibility, "MAX_CORNERS", 1)
    assert VisibilityGraph(space).distances(START, targets) == pytest.approx([8, 2, 0])


@pytest.mark.parametrize("seed", range(5))
def test_distances_equal_those_through_every_vertex(seed):
    draw = np.random.default_rng(seed)
    walls = shapely.linestrings(draw.uniform((2, -12), (24, 12), (4, 2, 2)))
    space = max(
        shapely.get_parts(YARD - shapely.MultiLineString([*walls]).buffer(0.5, 1)), key=shapely.area
    )
    nodes = np.vstack([[0, 0], [28, 3], shapely.get_coordinates(space)])
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(nodes[:, None], nodes), axis=2))
    clear = shapely.covers(space.buffer(1e-7, join_style="mitre"), lines)
    expected, graph = (
        shortest_path(clear * shapely.length(lines), indices=0)[1],
        VisibilityGraph(space),
    )
    assert graph.distances(START, nodes[1:2]) == pytest.approx([expected])
    assert length(next(graph.routes(START, nodes[1]))) == pytest.approx(expected)


def test_two_boxes_give_four_routes_in_order_and_then_only_loops():
    space = YARD - shapely.box(4, -3, 8, 2) - shapely.box(16, -3, 20, 3)
    routes = list(VisibilityGraph(space).routes(START, np.array([24.0, 0.0])))
    over, under = math.hypot(4, 2), math.hypot(4, 3)
    expected = [
        over + math.hypot(12, 1) + 4 + under,
        2 * under + 16,
        over + 4 + math.hypot(8, 5) + 4 + under,
        2 * under + 8 + math.hypot(8, 6),
    ]
    assert [length(route) for route in routes[:4]] == pytest.approx(expected)
    assert sorted(map(length, routes)) == [*map(length, routes)]
    posts = np.array([[6, 0], [18, 0]])
    assert len({tuple(windings(route, posts).round(3)) for route in routes}) == len(routes)
