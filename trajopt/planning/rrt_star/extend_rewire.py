"""The steps of RRT* (Karaman and Frazzoli, 2011): extend, choose a parent, rewire."""

import math

import numpy as np

from trajopt.collision.distance import clearance_at
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import LENGTH, pose_along, retrace, word_length, wrap_angle
from trajopt.curves.reeds_shepp_words import word_buffer
from trajopt.planning.rrt_star.tree import (
    Tree,
    add_node,
    change_parent,
    cost_through,
    edge_ends,
    nearest_nodes,
    node_pose,
    outer_gear,
)
from trajopt.planning.space import (
    CHEAPER,
    NONE,
    Space,
    cheapest,
    curves_between,
    first_clear,
    free_length,
    whole_ticks,
)
from trajopt.planning.tuning import BACK_OFF, ROUTE_POSES

NEIGHBOUR_FACTOR = math.e * (1 + 1 / 3)  # k = this · ln n keeps RRT* optimal in three dimensions


@kernel
def least_length(space: Space, a: Pose, b: Pose) -> float:
    turning = space.radius * abs(wrap_angle(a.theta - b.theta))
    return max(math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2), turning)


@kernel
def least_turning_cost(space: Space, a: Pose, b: Pose) -> float:
    """What every word between two poses costs beyond its length, at least."""
    turn, weights = abs(wrap_angle(a.theta - b.theta)), space.path_weights
    return weights.turning_metre * space.radius * turn + (weights.full_lock if turn > 1e-6 else 0.0)


@kernel
def cost_edges(
    space: Space, tree: Tree, parent: int, pose: Pose, below: float, words: Array
) -> tuple[Pose, Array]:
    """Fill `words` with the edges from `parent` to `pose`; gives their first pose and costs.

    Edges that cannot bring the cost from the root `below` this may be left out.
    """
    (first, last), count = edge_ends(tree, parent, pose), 0
    longest = below - tree.nodes[parent]["cost"] - least_turning_cost(space, first, last)
    if least_length(space, first, last) < longest:
        count = curves_between(space, first, last, space.radius, longest, words)
    costs = np.empty(count)
    for index in range(len(costs)):
        costs[index] = cost_through(space, tree, parent, words[index])
    return first, costs


@kernel
def _cut(word: Array, distance: float) -> None:
    for row in range(len(word)):
        kept = min(abs(word[row, LENGTH]), distance)
        word[row, LENGTH] = math.copysign(kept, word[row, LENGTH])
        distance -= kept


@kernel
def _drawn_in(space: Space, tree: Tree, target: Pose, stride: float) -> Pose:
    """Move a target to within one stride of the tree.

    Otherwise every far target would extend the same outermost node, even if that faces a wall.
    """
    near = node_pose(tree, nearest_nodes(space, tree, target, 1)[0])
    x, y = target.x - near.x, target.y - near.y
    share = stride / max(math.hypot(x, y), stride)
    return Pose(near.x + share * x, near.y + share * y, target.theta)


@kernel
def extend(space: Space, tree: Tree, target: Pose, stride: float) -> int:
    """Steer from the nearest node toward `target`, for `stride` or until blocked.

    Gives the new node, or NONE if the car could hardly move.
    """
    target = _drawn_in(space, tree, target, stride)
    parent, words = nearest_nodes(space, tree, target, 1)[0], word_buffer()
    word = words[cheapest(cost_edges(space, tree, parent, target, np.inf, words)[1])]
    if tree.direction < 0:
        retrace(word)
    _cut(word, stride)
    origin = node_pose(tree, parent)
    free = free_length(space, origin, word, tree.direction)
    if free < space.world.body.half_width / 4:
        return NONE
    if free < word_length(word):
        _cut(word, whole_ticks(space, BACK_OFF * free))
    pose = pose_along(origin, word, np.inf)
    if tree.direction < 0:
        retrace(word)
    return add_node(space, tree, pose, parent, word)


@kernel
def reach(space: Space, tree: Tree, target: Pose) -> int:
    """Add `target` itself, from the neighbour that makes it cheapest; NONE if none can reach it."""
    words, node = word_buffer(), NONE
    if clearance_at(space.world, target) < space.safety_margin.distance:
        return NONE
    for parent in nearest_nodes(space, tree, target, ROUTE_POSES):
        if node != NONE:
            offer_parent(space, tree, node, parent, words)
            continue
        first, costs = cost_edges(space, tree, parent, target, np.inf, words)
        chosen = first_clear(space, first, words, costs, np.inf)
        if chosen != NONE:
            node = add_node(space, tree, target, parent, words[chosen])
    return node


@kernel
def neighbours(space: Space, tree: Tree, node: int) -> Indices:
    count = math.ceil(NEIGHBOUR_FACTOR * math.log(tree.size[0])) + 1
    return nearest_nodes(space, tree, node_pose(tree, node), count)


@kernel
def offer_parent(space: Space, tree: Tree, node: int, parent: int, words: Array) -> None:
    """Make `parent` the node's parent, if a clear edge makes the node cheaper."""
    entry, pose = tree.nodes[node], node_pose(tree, node)
    below = entry["cost"] * CHEAPER
    if tree.nodes[parent]["cost"] >= below:
        return
    first, costs = cost_edges(space, tree, parent, pose, below, words)
    if entry["first_child"] != NONE:
        # The children's costs rest on the gear in which the car passes this node.
        for index in range(len(costs)):
            if outer_gear(tree, words[index]) != entry["gear"]:
                costs[index] = np.inf
    chosen = first_clear(space, first, words, costs, below)
    if chosen != NONE:
        change_parent(space, tree, node, parent, words[chosen])


@kernel
def rewire_around(space: Space, tree: Tree, node: int) -> None:
    """Give a new node its cheapest parent, then offer it as a parent to its neighbours."""
    near, words = neighbours(space, tree, node), word_buffer()
    for other in near:
        offer_parent(space, tree, node, other, words)
    for other in near:
        offer_parent(space, tree, other, node, words)
