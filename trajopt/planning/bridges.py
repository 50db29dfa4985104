"""Edges that join the start's tree to the goal's. Each one completes a path."""

from typing import NamedTuple

import numpy as np

from trajopt.compiled import kernel
from trajopt.curves.arcs import copy_word, last_gear
from trajopt.curves.words import WORD_ROWS, word_buffer
from trajopt.geometry import Array, Indices
from trajopt.planning.growth import first_clear, least_length, price_edges
from trajopt.planning.space import Space
from trajopt.planning.tree import NONE, Tree, branch, cost_through, node_pose

CAPACITY = 400


class Bridges(NamedTuple):
    """`ends[i]` holds a node of the start's tree and one of the goal's, joined by `words[i]`."""

    ends: Indices
    words: Array
    size: Indices


def no_bridges() -> Bridges:
    ends, size = np.empty((CAPACITY, 2), np.int64), np.zeros(1, np.int64)
    return Bridges(ends, np.empty((CAPACITY, WORD_ROWS, 2)), size)


def whole_word(trees: tuple[Tree, Tree], bridges: Bridges, index: int) -> Array:
    """From the start to a goal, over one bridge."""
    before, after = bridges.ends[index]
    return np.vstack([branch(trees[0], before), bridges.words[index], branch(trees[1], after)])


@kernel
def _cost_after(space: Space, goal_tree: Tree, node: int, word: Array) -> float:
    entry = goal_tree.nodes[node]
    cusp = last_gear(word) * entry["gear"] < 0
    return float(entry["cost"] + (space.prices.gear_change if cusp else 0.0))


@kernel
def bridge_costs(space: Space, trees: tuple[Tree, Tree], bridges: Bridges) -> Array:
    """The cost of the whole path over each bridge; rewiring keeps lowering them."""
    costs = np.empty(bridges.size[0])
    for index in range(len(costs)):
        before, after, word = bridges.ends[index, 0], bridges.ends[index, 1], bridges.words[index]
        costs[index] = cost_through(space, trees[0], before, word)
        costs[index] += _cost_after(space, trees[1], after, word)
    return costs


@kernel
def try_bridge(
    space: Space, trees: tuple[Tree, Tree], bridges: Bridges, ends: tuple[int, int], below: float
) -> bool:
    """Join two nodes, if a clear edge gives a path that costs less than `below`."""
    before, after = ends
    target = node_pose(trees[1], after)
    known = trees[0].nodes[before]["cost"] + trees[1].nodes[after]["cost"]
    if known + least_length(space, node_pose(trees[0], before), target) >= below:
        return False
    words = word_buffer()
    first, costs = price_edges(space, trees[0], before, target, words)
    for index in range(len(costs)):
        costs[index] += _cost_after(space, trees[1], after, words[index])
    chosen = first_clear(space, first, words, costs, below)
    if chosen == NONE:
        return False
    place = bridges.size[0]
    if place < CAPACITY:
        bridges.size[0] += 1
    else:
        kept, place = bridge_costs(space, trees, bridges), 0
        for index in range(CAPACITY):
            if kept[index] > kept[place]:
                place = index
    bridges.ends[place, 0], bridges.ends[place, 1] = ends
    copy_word(words[chosen], bridges.words[place])
    return True
