"""RRT (LaValle, 1998) and RRT-Connect (Kuffner and LaValle, 2000), with exact steering.

Neither rewires, so each stops at its first path.
"""

import math
import time
from collections.abc import Callable

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import word_length
from trajopt.planning.clustering import allowed_paths, smooth
from trajopt.planning.outcome import report
from trajopt.planning.query import Query
from trajopt.planning.sampling import Sampler
from trajopt.planning.space import Space
from trajopt.planning.trees.extend_rewire import extend
from trajopt.planning.trees.meeting import (
    Meeting,
    arrange,
    best_word,
    cusps_to_root,
    drop_newest,
    meet,
    meet_roots,
    only_improvement,
)
from trajopt.planning.trees.tree import NONE, START_TREE, nearest_nodes, node_pose, tree_arcs
from trajopt.planning.tuning import BATCH, MAX_NODES
from trajopt.problem.settings import Settings

STRIDE = 0.5  # car lengths
STRIDES_APART = 30  # at most, in a straight line from start to goal

Growth = Callable[[Space, Meeting, int, Array, float], int]
"""One iteration for each target, after so many done, until the trees meet; gives their count."""


@kernel
def _extend(space: Space, meeting: Meeting, side: int, target: Pose, stride: float) -> int:
    tree = meeting.trees[side]
    node = extend(space, tree, target, stride)
    if node != NONE and cusps_to_root(meeting, tree, node) > meeting.most_cusps:
        drop_newest(tree)
        return NONE
    return node


@kernel
def _connect(space: Space, meeting: Meeting, side: int, node: int, stride: float) -> bool:
    """Grow the other tree toward a node, stride by stride, until it arrives or is blocked."""
    target, other = node_pose(meeting.trees[side], node), meeting.trees[1 - side]
    tip = nearest_nodes(space, other, target, 1)[0]
    for _ in range(2 * STRIDES_APART):
        if meet(space, meeting, side, node, tip):
            return True
        last, tip = tip, _extend(space, meeting, 1 - side, target, stride)
        if tip == NONE:
            break
        if other.nodes[tip]["parent"] != last:  # the last stride came no nearer
            drop_newest(other)
            break
        if word_length(other.words[tip]) < 0.999 * stride:
            return meet(space, meeting, side, node, tip)
    return False


@kernel
def _grow_one(space: Space, meeting: Meeting, done: int, targets: Array, stride: float) -> int:
    for index in range(len(targets)):
        target = Pose(targets[index, 0], targets[index, 1], targets[index, 2])
        node = _extend(space, meeting, START_TREE, target, stride) if done + index else 0
        if node != NONE and meet_roots(space, meeting, START_TREE, node):
            return index + 1
    return len(targets)


@kernel
def _grow_both(space: Space, meeting: Meeting, done: int, targets: Array, stride: float) -> int:
    for index in range(len(targets)):
        side = (done + index) % 2
        target = Pose(targets[index, 0], targets[index, 1], targets[index, 2])
        node = _extend(space, meeting, side, target, stride) if done + index else 0
        if node == NONE:
            continue
        if meet_roots(space, meeting, side, node) or _connect(space, meeting, side, node, stride):
            return index + 1
    return len(targets)


def _search(query: Query, settings: Settings, name: str, grow: Growth, bias: float) -> Search:
    began, limit = time.perf_counter(), settings.search.max_iterations
    meeting = arrange(query, (MAX_NODES, MAX_NODES))
    random = np.random.default_rng(settings.seed)
    sampler, goals = Sampler(query, random), np.array(query.goals)
    apart = math.dist(query.start[:2], query.goals[0][:2])
    stride = settings.search.step or max(STRIDE * query.scenario.car.length, apart / STRIDES_APART)
    iterations = 0
    while iterations < limit and not meeting.connections.size[0]:
        if any(tree.size[0] == len(tree.nodes) for tree in meeting.trees):
            break
        if query.should_give_up():
            break
        targets = sampler.poses(min(BATCH, limit - iterations), iterations)
        biased = random.random(len(targets)) < bias
        targets[biased] = random.choice(goals, biased.sum())
        iterations += grow(query.space, meeting, iterations, targets, stride)
    word = best_word(query.space, meeting)
    progress = only_improvement(query, word, iterations, began)
    paths = allowed_paths(query, [] if word is None else [smooth(query, word, random), word], 1)
    arcs = np.vstack([tree_arcs(tree) for tree in meeting.trees])
    return report(query, name, paths, iterations, arcs, progress)


def rrt(query: Query, settings: Settings) -> Search:
    """One tree from the start; each new node tries a direct curve to the goal."""
    return _search(query, settings, "rrt", _grow_one, settings.search.goal_bias)


def rrt_connect(query: Query, settings: Settings) -> Search:
    """The trees take turns: one extends at random, and the other makes for the new node."""
    return _search(query, settings, "rrt-connect", _grow_both, 0.0)
