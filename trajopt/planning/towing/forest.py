"""The two trees of the search, and the joins between them.

Tree 0 grows from the start. Tree 1 grows from the goal, backward in time: a step forward in it is
driven in reverse.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.planning.towing.rig import LENGTH, STATE
from trajopt.planning.trees.heap import Heap, empty_heap, push

NO_NODE = -1
MOST_NODES, MOST_JOINS, CELLS = 1_000_000, 20_000, 2**21
NODES, JOINS, OPENED = range(3)  # entries of `counts`; each tree has its own count of opened nodes
PARENT, TREE, CHANGES, CELL = range(4)  # columns of `links`
# Columns of a join. Its curve leads forward from the leader to the follower. GEARS is twice the
# number of gear changes, plus one if the manoeuvre begins in reverse.
TOTAL, JUMP, GEARS, LEADER, FOLLOWER = range(5)


class Forest(NamedTuple):
    """Each node has a row in `steps` and `links`, and its cost from its root.

    `opened` (2, n, 6) lists each tree's expanded nodes: x, y, cos θ, sin θ, a handicap, and the
    node. `cheapest` and `crowds` are hash tables, of fine cells and of coarse ones. `best` holds
    the least cost of a join.
    """

    steps: Array
    links: Indices
    costs: Array
    heaps: tuple[Heap, Heap]
    opened: Array
    cheapest: Array
    crowds: Array
    joins: Array
    counts: Indices
    best: Array


def plant(start: Array, goals: Sequence[Array], gears: tuple[float, float]) -> Forest:
    """Make the roots from states. `gears` are those at the start and the goal, or 0 at rest."""
    forest = Forest(
        steps=np.zeros((MOST_NODES, STATE + len(start))),
        links=np.zeros((MOST_NODES, 4), np.int64),
        costs=np.zeros(MOST_NODES),
        heaps=(empty_heap(MOST_NODES), empty_heap(MOST_NODES)),
        opened=np.zeros((2, MOST_NODES // 4, 6)),
        cheapest=np.zeros(CELLS),
        crowds=np.zeros(CELLS),
        joins=np.zeros((MOST_JOINS, 5)),
        counts=np.array([1 + len(goals), 0, 0, 0]),
        best=np.array([np.inf]),
    )
    for node, state in enumerate([start, *goals]):
        tree = min(node, 1)
        forest.steps[node, STATE:] = state
        forest.steps[node, LENGTH] = -gears[1] if tree else gears[0]  # only its sign is read
        forest.links[node] = NO_NODE, tree, 0, 0
        push(forest.heaps[tree], 0.0, node)
    return forest


def branch(forest: Forest, node: int) -> list[int]:
    """The nodes from `node` to its root."""
    nodes = [node]
    while (parent := int(forest.links[nodes[-1], PARENT])) != NO_NODE:
        nodes.append(parent)
    return nodes
