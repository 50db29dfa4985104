"""The shared search, on a line of whole numbers where every answer is known."""

import numpy as np
import pytest

from trajopt.core.geometry import Pose
from trajopt.core.jit import kernel
from trajopt.planning.lattice.best_first import (
    FROM_GOAL,
    FROM_START,
    add_child,
    arcs_to,
    best_first,
    branch,
    grid_cell,
    is_taken,
    nodes_at,
    open_node,
    plant,
)
from trajopt.planning.space import NONE

ORIGIN = Pose(0.0, 0.0, 0.0)


@kernel
def hop(goal, lattice, index):
    """A hop of 1 costs 1, and a hop of 4 costs 3. The line ends at 20."""
    for length, price in ((1.0, 1.0), (4.0, 3.0)):
        x, cost = lattice.nodes[index]["x"] + length, lattice.nodes[index]["cost"] + price
        if x <= 20 and not is_taken(lattice, int(x), cost):
            new = add_child(lattice, index)
            child = lattice.nodes[new]
            child["x"], child["length"], child["cost"] = x, length, cost
            open_node(lattice, new, int(x), cost)


@kernel
def arrives(goal, lattice, index):
    return lattice.nodes[index]["x"] == goal


search = best_first(arrives, hop)


def line(capacity=100, tree=FROM_START):
    return plant(nodes_at([ORIGIN, ORIGIN]), capacity, (tree, tree))


def test_the_cheapest_way_is_found_and_each_cell_is_expanded_once():
    lattice = line()
    nodes = branch(lattice, search(10.0, lattice, 1000, lambda: False))
    assert (nodes["cost"][-1], sorted(nodes["length"][1:])) == (8, [1, 1, 4, 4])
    assert search(99.0, lattice, 1000, lambda: False) == NONE
    assert lattice.expansions[0] == 21


@pytest.mark.parametrize(
    ("capacity", "limit", "must_stop", "expansions"),
    [(100, 5, False, 5), (100, 1000, True, 0), (1, 1000, False, 1)],
)
def test_it_stops_at_its_limit_when_told_and_when_full(capacity, limit, must_stop, expansions):
    lattice = line(capacity)
    assert search(10.0, lattice, limit, lambda: must_stop) == NONE
    assert lattice.expansions[0] == expansions


def test_the_arcs_of_the_goals_tree_are_driven_toward_its_root():
    lattice = line(tree=FROM_GOAL)
    nodes = branch(lattice, search(4.0, lattice, 1000, lambda: False))
    assert arcs_to(lattice, nodes).tolist() == [[4, 0, 0, -4, 0, FROM_GOAL]]


def test_cells_follow_the_axes_of_their_origin():
    def cell(x, y, turn=0.0, layer=0):
        up = np.pi / 2
        return grid_cell(Pose(5.0, 5.0, up), Pose(5 + x, 5 + y, up + turn), (2.0, 0.5, 0.1), layer)

    assert cell(0.0, 0.0) == cell(0.2, 0.9, 0.04) == cell(0.0, 0.0, 2 * np.pi)
    others = cell(0.3, 0.0), cell(0.0, 1.1), cell(0.0, 0.0, 0.06), cell(0.0, 0.0, layer=1)
    assert len({cell(0.0, 0.0), *others}) == 5
