"""RRT (LaValle, 1998) and RRT-Connect (Kuffner and LaValle, 2000), with exact steering.

Neither rewires, so each stops at its first path within the limit on gear changes.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import word_length
from trajopt.planning.clustering import allowed_paths, smooth
from trajopt.planning.outcome import only_improvement, report
from trajopt.planning.query import UNLIMITED, Query
from trajopt.planning.rrt_star.connections import (
    Connections,
    connection_costs,
    no_connections,
    try_connection,
    whole_word,
)
from trajopt.planning.rrt_star.extend_rewire import extend
from trajopt.planning.rrt_star.sampling import Sampler
from trajopt.planning.rrt_star.tree import (
    ROOT,
    Tree,
    both_trees,
    nearest_nodes,
    node_pose,
    tree_arcs,
)
from trajopt.planning.space import NONE, Space, count_gear_changes
from trajopt.planning.tuning import BATCH, MAX_NODES
from trajopt.problem.settings import Settings

STRIDE = 0.5  # car lengths
STRIDES_APART = 30  # at most, in a straight line from start to goal


class RrtSearch(NamedTuple):
    """The start's tree and the goal's. Unless `both_grow`, the goal's holds only its roots."""

    space: Space
    trees: tuple[Tree, Tree]
    connections: Connections
    stride: float
    most_gear_changes: int
    both_grow: bool


@kernel
def _gear_changes_to_root(tree: Tree, node: int) -> int:
    count = 0
    while tree.nodes[node]["parent"] != NONE:
        parent = tree.nodes[node]["parent"]
        gear = tree.nodes[parent]["gear"]
        before, after = (gear, 0.0) if tree.direction > 0 else (0.0, gear)
        count += count_gear_changes(before, tree.words[node], after)
        node = parent
    return count


@kernel
def _drop_newest(tree: Tree) -> None:
    tree.size[0] -= 1
    entry = tree.nodes[tree.size[0]]
    tree.nodes[entry["parent"]]["first_child"] = entry["next_sibling"]


@kernel
def _extend(rrt: RrtSearch, tree: Tree, target: Pose) -> int:
    node, most = extend(rrt.space, tree, target, rrt.stride), rrt.most_gear_changes
    if node != NONE and most != UNLIMITED and _gear_changes_to_root(tree, node) > most:
        _drop_newest(tree)
        return NONE
    return node


@kernel
def _join(rrt: RrtSearch, side: int, node: int, other: int) -> bool:
    """Join a node of tree `side` to a node of the other tree by a direct curve, if one is clear."""
    trees, connections = rrt.trees, rrt.connections
    if not try_connection(rrt.space, trees, connections, side, (node, other), np.inf):
        return False
    word = whole_word(trees, connections, connections.size[0] - 1)
    if count_gear_changes(trees[0].nodes[ROOT]["gear"], word, 0.0) > rrt.most_gear_changes:
        connections.size[0] -= 1
        return False
    return True


@kernel
def _join_roots(rrt: RrtSearch, side: int, node: int) -> bool:
    other, joined = rrt.trees[1 - side], False
    for root in range(other.size[0]):
        if other.nodes[root]["parent"] != NONE:
            break
        joined |= _join(rrt, side, node, root)
    return joined


@kernel
def _connect(rrt: RrtSearch, side: int, node: int) -> bool:
    """Grow the other tree toward a node, stride by stride, until it arrives or is blocked."""
    target, other = node_pose(rrt.trees[side], node), rrt.trees[1 - side]
    tip = nearest_nodes(rrt.space, other, target, 1)[0]
    for _ in range(2 * STRIDES_APART):
        if _join(rrt, side, node, tip):
            return True
        last, tip = tip, _extend(rrt, other, target)
        if tip == NONE:
            break
        if other.nodes[tip]["parent"] != last:  # the last stride came no nearer
            _drop_newest(other)
            break
        if word_length(other.words[tip]) < 0.999 * rrt.stride:
            return _join(rrt, side, node, tip)
    return False


@kernel
def _grow(rrt: RrtSearch, done: int, targets: Array) -> int:
    """One iteration for each target, until the trees meet; gives their count."""
    for index in range(len(targets)):
        side = (done + index) % 2 if rrt.both_grow else 0
        target = Pose(targets[index, 0], targets[index, 1], targets[index, 2])
        node = _extend(rrt, rrt.trees[side], target) if done + index else ROOT
        if node == NONE:
            continue
        if _join_roots(rrt, side, node) or (rrt.both_grow and _connect(rrt, side, node)):
            return index + 1
    return len(targets)


def _search(query: Query, settings: Settings, name: str, both_grow: bool) -> Search:
    began, limit = time.perf_counter(), settings.search.max_iterations
    random = np.random.default_rng(settings.seed)
    sampler, goals = Sampler(query, random), np.array(query.goals)
    apart = math.dist(query.start[:2], query.goals[0][:2])
    stride = settings.search.step or max(STRIDE * query.scenario.car.length, apart / STRIDES_APART)
    trees, connections, iterations = both_trees(query, MAX_NODES), no_connections(), 0
    search = RrtSearch(query.space, trees, connections, stride, query.gear_changes_left, both_grow)
    while iterations < limit and not connections.size[0]:
        if any(tree.size[0] == len(tree.nodes) for tree in trees) or query.should_give_up():
            break
        targets = sampler.poses(min(BATCH, limit - iterations), iterations)
        biased = random.random(len(targets)) < (0.0 if both_grow else settings.search.goal_bias)
        targets[biased] = random.choice(goals, biased.sum())
        iterations += _grow(search, iterations, targets)
    costs = connection_costs(query.space, trees, connections)
    word = whole_word(trees, connections, int(costs.argmin())) if len(costs) else None
    progress = only_improvement(query, word, iterations, began)
    paths = allowed_paths(query, [] if word is None else [smooth(query, word, random), word], 1)
    arcs = np.vstack([tree_arcs(tree) for tree in trees])
    return report(query, name, paths, iterations, arcs, progress, clear_arcs=True)


def rrt(query: Query, settings: Settings) -> Search:
    """One tree from the start; each new node tries a direct curve to the goal."""
    return _search(query, settings, "rrt", both_grow=False)


def rrt_connect(query: Query, settings: Settings) -> Search:
    """The trees take turns: one extends at random, and the other makes for the new node."""
    return _search(query, settings, "rrt-connect", both_grow=True)
