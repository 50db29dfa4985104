"""Edges that join the start's tree to the goal's. Each one completes a path."""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.curves.arcs import copy_word, last_gear
from trajopt.curves.reeds_shepp_words import WORD_ROWS, word_buffer
from trajopt.planning.rrt_star.extend_rewire import cost_edges
from trajopt.planning.rrt_star.tree import Tree, cost_through, node_pose
from trajopt.planning.space import NONE, Space, first_clear, penalty

CAPACITY = 400


class Connections(NamedTuple):
    """`ends[i]` holds a node of the start's tree and one of the goal's, joined by `words[i]`.

    Zones charge `penalties[i]` for that word.
    """

    ends: Indices
    words: Array
    penalties: Array
    size: Indices


def no_connections() -> Connections:
    ends, size = np.empty((CAPACITY, 2), np.int64), np.zeros(1, np.int64)
    return Connections(ends, np.empty((CAPACITY, WORD_ROWS, 2)), np.empty(CAPACITY), size)


@kernel
def whole_word(trees: tuple[Tree, Tree], connections: Connections, index: int) -> Array:
    """From the start to a goal, over one bridge."""
    before, after = connections.ends[index, 0], connections.ends[index, 1]
    bridge = _depth(trees[0], before)
    words = np.empty((bridge + 1 + _depth(trees[1], after), WORD_ROWS, 2))
    copy_word(connections.words[index], words[bridge])
    for place in range(bridge - 1, -1, -1):
        copy_word(trees[0].words[before], words[place])
        before = trees[0].nodes[before]["parent"]
    for place in range(bridge + 1, len(words)):
        copy_word(trees[1].words[after], words[place])
        after = trees[1].nodes[after]["parent"]
    return words.reshape(-1, 2)


@kernel
def _depth(tree: Tree, node: int) -> int:
    """The number of edges between a node and its root."""
    edges = 0
    while tree.nodes[node]["parent"] != NONE:
        edges, node = edges + 1, tree.nodes[node]["parent"]
    return edges


@kernel
def _cost_after(space: Space, goal_tree: Tree, node: int, word: Array) -> float:
    entry = goal_tree.nodes[node]
    cusp = last_gear(word) * entry["gear"] < 0
    return float(entry["cost"] + (space.path_weights.gear_change if cusp else 0.0))


@kernel
def connection_costs(space: Space, trees: tuple[Tree, Tree], connections: Connections) -> Array:
    """The cost of the whole path over each bridge; rewiring keeps lowering them."""
    costs = np.empty(connections.size[0])
    for index in range(len(costs)):
        before, after, word = (
            connections.ends[index, 0],
            connections.ends[index, 1],
            connections.words[index],
        )
        costs[index] = cost_through(space, trees[0], before, word) + connections.penalties[index]
        costs[index] += _cost_after(space, trees[1], after, word)
    return costs


@kernel
def try_connection(
    space: Space,
    trees: tuple[Tree, Tree],
    connections: Connections,
    side: int,
    ends: tuple[int, int],
    below: float,
) -> bool:
    """Join a node of tree `side` to one of the other, if that makes a path cheaper than `below`."""
    before, after = (ends[1], ends[0]) if side else ends
    target, rest, words = node_pose(trees[1], after), trees[1].nodes[after]["cost"], word_buffer()
    first, costs = cost_edges(space, trees[0], before, target, below - rest, words)
    for index in range(len(costs)):
        costs[index] += _cost_after(space, trees[1], after, words[index])
    chosen = first_clear(space, first, words, costs, below)
    if chosen == NONE:
        return False
    place = connections.size[0]
    if place < CAPACITY:
        connections.size[0] += 1
    else:
        kept, place = connection_costs(space, trees, connections), 0
        for index in range(CAPACITY):
            if kept[index] > kept[place]:
                place = index
    connections.ends[place, 0], connections.ends[place, 1] = before, after
    copy_word(words[chosen], connections.words[place])
    connections.penalties[place] = penalty(space, first, words[chosen])
    return True
