"""A tree of poses, grown from the start or from the goal."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import (
    CURVATURE,
    LENGTH,
    advance,
    copy_word,
    first_gear,
    last_gear,
    wrap_angle,
)
from trajopt.curves.reeds_shepp_words import WORD_ROWS
from trajopt.planning.query import Query
from trajopt.planning.space import NONE, Space, has_gear, penalty, word_cost
from trajopt.planning.tuning import SCANNED

ROOT = 0
OLDEST_NEAREST = 1e-9  # for each node, to break ties in distance
NODE = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "theta", "cos", "sin")),
        ("cost", np.float64),
        ("gear", np.float64),  # of the node's edge, where it meets the node; 0 at a root
        *((name, np.int64) for name in ("parent", "first_child", "next_sibling")),
    ],
    align=True,
)


class Tree(NamedTuple):
    """`words[i]` joins node i and its parent, in the order in which the car drives it.

    `direction` is 1 if the car drives away from the roots, and -1 if it drives toward them.
    `size` has one element, so that kernels can change it.
    """

    nodes: np.ndarray
    words: Array
    size: Indices
    direction: float


def new_tree(roots: Sequence[Pose], direction: float, capacity: int, gear: float = 0.0) -> Tree:
    capacity += len(roots)
    nodes, words = np.empty(capacity, NODE), np.empty((capacity, WORD_ROWS, 2))
    for index, (x, y, theta) in enumerate(roots):
        nodes[index] = (x, y, theta, math.cos(theta), math.sin(theta), 0, gear, NONE, NONE, NONE)
    words[: len(roots)] = 0
    return Tree(nodes, words, np.array([len(roots)], dtype=np.int64), float(direction))


def both_trees(query: Query, capacity: int) -> tuple[Tree, Tree]:
    """Make the start's tree and the goal's."""
    gear = float(np.sign(query.lead_in.length))
    return new_tree([query.start], 1, capacity, gear), new_tree(query.goals, -1, capacity)


@kernel
def node_pose(tree: Tree, node: int) -> Pose:
    entry = tree.nodes[node]
    return Pose(entry["x"], entry["y"], entry["theta"])


@kernel
def edge_ends(tree: Tree, parent: int, pose: Pose) -> tuple[Pose, Pose]:
    """Where the car begins and ends an edge between `parent` and `pose`."""
    fixed = node_pose(tree, parent)
    return (fixed, pose) if tree.direction > 0 else (pose, fixed)


@kernel
def outer_gear(tree: Tree, word: Array) -> float:
    """The gear at the end of an edge that is farther from the root."""
    return last_gear(word) if tree.direction > 0 else first_gear(word)


@kernel
def cost_through(space: Space, tree: Tree, parent: int, word: Array) -> float:
    """The parent's cost, the edge's, and a gear change where they meet; but no `penalty`."""
    inner_gear = first_gear(word) if tree.direction > 0 else last_gear(word)
    cost: float = tree.nodes[parent]["cost"] + word_cost(space, word)
    return cost + (
        space.path_weights.gear_change if inner_gear * tree.nodes[parent]["gear"] < 0 else 0.0
    )


@kernel
def _attach(space: Space, tree: Tree, node: int, parent: int, word: Array) -> None:
    entry = tree.nodes[node]
    entry["cost"], entry["gear"] = cost_through(space, tree, parent, word), outer_gear(tree, word)
    entry["cost"] += penalty(space, node_pose(tree, parent if tree.direction > 0 else node), word)
    entry["parent"], entry["next_sibling"] = parent, tree.nodes[parent]["first_child"]
    tree.nodes[parent]["first_child"] = node
    copy_word(word, tree.words[node])


@kernel
def add_node(space: Space, tree: Tree, pose: Pose, parent: int, word: Array) -> int:
    """Gives the new node, or NONE if the tree is full."""
    node = int(tree.size[0])
    if node == len(tree.nodes):
        return NONE
    tree.size[0] += 1
    entry = tree.nodes[node]
    entry["x"], entry["y"], entry["theta"] = pose
    entry["cos"], entry["sin"] = math.cos(pose.theta), math.sin(pose.theta)
    entry["first_child"] = NONE
    _attach(space, tree, node, parent, word)
    return node


@kernel
def change_parent(space: Space, tree: Tree, node: int, parent: int, word: Array) -> None:
    """Rewire a node, and pass the change of cost on to all its descendants."""
    nodes = tree.nodes
    old_parent = nodes[nodes[node]["parent"]]
    if old_parent["first_child"] == node:
        old_parent["first_child"] = nodes[node]["next_sibling"]
    else:
        sibling = old_parent["first_child"]
        while nodes[sibling]["next_sibling"] != node:
            sibling = nodes[sibling]["next_sibling"]
        nodes[sibling]["next_sibling"] = nodes[node]["next_sibling"]
    old_cost = nodes[node]["cost"]
    _attach(space, tree, node, parent, word)
    saving = old_cost - nodes[node]["cost"]
    below = nodes[node]["first_child"]
    while below != NONE:
        nodes[below]["cost"] -= saving
        if nodes[below]["first_child"] != NONE:
            below = nodes[below]["first_child"]
            continue
        while below != node and nodes[below]["next_sibling"] == NONE:
            below = nodes[below]["parent"]
        below = NONE if below == node else nodes[below]["next_sibling"]


@kernel
def nearest_nodes(space: Space, tree: Tree, pose: Pose, count: int) -> Indices:
    """Up to `count` nodes, nearest first, by a quick estimate of the steering distance.

    Turning by φ takes at least Rφ of road, and moving sideways by y about √(8Ry).
    """
    count = min(count, tree.size[0])
    found, distances = np.empty(count, np.int64), np.empty(count)
    for place in range(count):
        distances[place] = np.inf
    cos, sin, radius = math.cos(pose.theta), math.sin(pose.theta), space.radius
    older = max(tree.size[0] - SCANNED, 0)
    stride = older // SCANNED + 1
    first = tree.size[0] % stride  # another share as the tree grows
    sampled = (older - first + stride - 1) // stride
    for turn in range(sampled + tree.size[0] - older):
        node = first + turn * stride if turn < sampled else older + turn - sampled
        entry = tree.nodes[node]
        x, y = pose.x - entry["x"], pose.y - entry["y"]
        distance = x * x + y * y
        if distance >= distances[count - 1]:
            continue
        mean_cos, mean_sin = (cos + entry["cos"]) / 2, (sin + entry["sin"]) / 2
        distance += 4 * radius * abs(y * mean_cos - x * mean_sin)
        distance += (radius * wrap_angle(pose.theta - entry["theta"])) ** 2
        if not has_gear(space, (x * mean_cos + y * mean_sin) * tree.direction or 1.0):
            distance += (math.tau * radius) ** 2
        distance += OLDEST_NEAREST * node * (distance + radius * radius)
        place = count
        while place > 0 and distances[place - 1] > distance:
            place -= 1
            if place + 1 < count:
                found[place + 1], distances[place + 1] = found[place], distances[place]
        if place < count:
            found[place], distances[place] = node, distance
    return found


@kernel
def tree_arcs(tree: Tree) -> Array:
    """Every arc as a row of `Search.arcs`, about the world's origin."""
    arcs, count = np.empty((tree.size[0] * WORD_ROWS, 6)), 0
    for node in range(tree.size[0]):
        parent = tree.nodes[node]["parent"]
        if parent == NONE:
            continue
        pose = edge_ends(tree, parent, node_pose(tree, node))[0]
        for row in range(WORD_ROWS):
            length, curvature = tree.words[node, row, LENGTH], tree.words[node, row, CURVATURE]
            if length != 0:
                values = (pose.x, pose.y, pose.theta, length, curvature, (1 - tree.direction) / 2)
                for column in range(6):
                    arcs[count, column] = values[column]
                pose, count = advance(pose, length, curvature), count + 1
    return arcs[:count]


def resized(tree: Tree, spare: int) -> Tree:
    """A copy with room for `spare` more nodes."""
    size = int(tree.size[0])
    nodes, words = np.empty(size + spare, NODE), np.empty((size + spare, WORD_ROWS, 2))
    nodes[:size], words[:size] = tree.nodes[:size], tree.words[:size]
    return Tree(nodes, words, tree.size.copy(), tree.direction)
