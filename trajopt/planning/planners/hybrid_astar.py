"""Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2008).

A* over short arcs keeps one exact pose in each cell of (x, y, θ, gear). Its estimate is the
larger of two: the cheapest curve that ignores the obstacles, and the way round them that ignores
the steering. Every expanded node tries a direct curve to the far end. The search begins at the
end with less room, and begins again on a finer grid if it runs out of cells.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance, wrap_angle
from trajopt.curves.reeds_shepp_words import WORD_ROWS
from trajopt.planning.outcome import report
from trajopt.planning.planners.distance_map import DistanceMap, distance_at, distance_map
from trajopt.planning.query import Query
from trajopt.planning.space import Space, costed_curves, free_length
from trajopt.planning.trees.cells import cell_hash
from trajopt.planning.trees.extend_rewire import cheapest
from trajopt.planning.trees.heap import Heap, empty_heap, pop, push
from trajopt.planning.trees.meeting import (
    Meeting,
    arrange,
    best_word,
    cusps_to_root,
    drop_newest,
    meet_roots,
    only_improvement,
)
from trajopt.planning.trees.tree import NONE, ROOT, Tree, add_node, node_pose, tree_arcs
from trajopt.planning.tuning import BACK_OFF
from trajopt.problem.settings import Settings

CELL = 0.25  # car widths, on the first grid
HEADINGS = 72  # on the first grid
GRIDS = 6  # each halves the cells and the arcs of the last
STEP = 2.0  # cells
LOCKS = (0.0, -1.0, 1.0, -0.5, 0.5)
GREED = 2.0  # the estimate's weight
MAX_NODES = 400_000
BATCH = 256  # expansions between returns to Python, where Ctrl-C is noticed


class Lattice(NamedTuple):
    """One search, of tree `side`. `cells` and `holders` are a hash table of each cell's node."""

    side: int
    cell: float
    turn: float
    cells: Indices
    holders: Indices
    expanded: Indices
    waiting: Heap
    guide: DistanceMap


@kernel
def _slot(lattice: Lattice, meeting: Meeting, node: int) -> int:
    """Where the table holds this node's cell. The grid is square to the first root."""
    tree = meeting.trees[lattice.side]
    entry, root = tree.nodes[node], tree.nodes[0]
    x, y = (entry["x"] - root["x"]) / lattice.cell, (entry["y"] - root["y"]) / lattice.cell
    indices = (
        round(x * root["cos"] + y * root["sin"]),
        round(y * root["cos"] - x * root["sin"]),
        round(wrap_angle(entry["theta"] - root["theta"] + lattice.turn / 2) / lattice.turn - 0.5),
    )
    key = cell_hash(3 * cusps_to_root(meeting, tree, node) + int(entry["gear"]) + 1, indices)
    slot = key % len(lattice.cells)
    while lattice.cells[slot] != NONE and lattice.cells[slot] != key:
        slot = (slot + 1) % len(lattice.cells)
    lattice.cells[slot] = key
    return slot


@kernel
def _estimate(space: Space, lattice: Lattice, meeting: Meeting, pose: Pose) -> float:
    far_end = node_pose(meeting.trees[1 - lattice.side], ROOT)
    first, last = (far_end, pose) if lattice.side else (pose, far_end)
    costs = costed_curves(space, first, last)[1]
    return max(float(costs[cheapest(costs)]), distance_at(lattice.guide, pose))


@kernel
def _offer(space: Space, lattice: Lattice, meeting: Meeting, node: int) -> bool:
    """Queue a node, unless it breaks the gear limit or its cell is closed or has a cheaper one."""
    tree = meeting.trees[lattice.side]
    if cusps_to_root(meeting, tree, node) > meeting.most_cusps:
        return False
    slot, cost = _slot(lattice, meeting, node), tree.nodes[node]["cost"]
    holder = lattice.holders[slot]
    if holder != NONE and (lattice.expanded[holder] or tree.nodes[holder]["cost"] <= cost):
        return False
    lattice.holders[slot] = node
    estimate = _estimate(space, lattice, meeting, node_pose(tree, node))
    push(lattice.waiting, cost + GREED * estimate, node)
    return True


@kernel
def _free_arc(space: Space, tree: Tree, node: int, move: int, step: float, word: Array) -> float:
    """Put one of the moves into `word`, as seen from the node; gives how much of it is free."""
    word[0, LENGTH] = step if move < len(LOCKS) else -step
    lock = LOCKS[move % len(LOCKS)]
    word[0, CURVATURE] = lock / space.radius
    if space.lane_rules.pivot and 0 < abs(lock) < 1:  # with rear steering it has another pivot
        return 0.0
    if not space.can_reverse and word[0, LENGTH] * tree.direction < 0:
        return 0.0
    return free_length(space, node_pose(tree, node), word, tree.direction)


@kernel
def _room(space: Space, tree: Tree) -> float:
    """How far the car can drive from the first root, summed over the moves."""
    word, total = np.zeros((WORD_ROWS, 2)), 0.0
    for move in range(2 * len(LOCKS)):
        total += _free_arc(space, tree, ROOT, move, space.radius, word)
    return total


@kernel
def _expand(space: Space, lattice: Lattice, meeting: Meeting, node: int) -> None:
    tree, word, step = meeting.trees[lattice.side], np.zeros((WORD_ROWS, 2)), STEP * lattice.cell
    for move in range(2 * len(LOCKS)):
        free = _free_arc(space, tree, node, move, step, word)
        if free < step / 8:
            continue
        length = math.copysign(step if free == step else BACK_OFF * free, word[0, LENGTH])
        pose = advance(node_pose(tree, node), length, word[0, CURVATURE])
        word[0, LENGTH] = length * tree.direction
        child = add_node(space, tree, pose, node, word)
        if child == NONE:
            return
        # An edge is priced as if the wheels were straight at its ends, but here they stay put.
        old, new = tree.words[node, 0, CURVATURE], word[0, CURVATURE]
        if tree.nodes[node]["parent"] != NONE:
            turned = abs(new - old) - (abs(new) + abs(old)) / 2
            tree.nodes[child]["cost"] += space.path_weights.full_lock * space.radius * turned
        if not _offer(space, lattice, meeting, child):
            drop_newest(tree)


@kernel
def _advance(space: Space, lattice: Lattice, meeting: Meeting, most: int) -> int:
    """Expand up to `most` nodes, until one reaches the far end or none waits; gives their count."""
    if not lattice.expanded[0]:
        for root in range(meeting.trees[lattice.side].size[0]):
            push(lattice.waiting, -1.0 / (1 + root), root)
    count = 0
    while count < most and lattice.waiting.size[0]:
        node = pop(lattice.waiting)
        slot = _slot(lattice, meeting, node)
        if lattice.holders[slot] != node and lattice.holders[slot] != NONE:
            continue
        lattice.expanded[node], count = 1, count + 1
        if meet_roots(space, meeting, lattice.side, node):
            break
        _expand(space, lattice, meeting, node)
    return count


def _lattice(query: Query, tree: Tree, guide: DistanceMap, grid: int) -> Lattice:
    side, nodes = int(tree.direction < 0), len(tree.nodes)
    cell, turn = CELL * query.scenario.car.width / 2**grid, math.tau / HEADINGS / 2**grid
    cells, holders = np.full((2, 2 * nodes + 1), NONE, np.int64)
    expanded = np.zeros(nodes, np.int64)
    return Lattice(side, cell, turn, cells, holders, expanded, empty_heap(nodes), guide)


def _expansions(tree: Tree, lattice: Lattice) -> Array:
    """The arcs that lead to expanded nodes. Every node but a root has one arc."""
    size = tree.size[0]
    expanded = lattice.expanded[:size][tree.nodes["parent"][:size] != NONE]
    return tree_arcs(tree).compress(expanded, axis=0)


def hybrid_astar(query: Query, settings: Settings) -> Search:
    """Run Hybrid A*. An iteration expands one node. The seed has no effect."""
    began = time.perf_counter()
    word, iterations, arcs = lattice_search(query, settings.search.max_iterations)
    paths = [] if word is None else [query.path(word)]
    progress = only_improvement(query, word, iterations, began)
    return report(query, "hybrid-astar", paths, iterations, arcs, progress)


def lattice_search(query: Query, limit: int) -> tuple[Array | None, int, Array]:
    """Search for up to `limit` iterations; gives any word found, the iterations and the arcs."""
    space = query.space
    start, goal = arrange(query, (0, 0)).trees
    from_goal = bool(_room(space, goal) < _room(space, start))
    guide = distance_map(query, *((query.start, -1.0) if from_goal else (query.goals[0], 1.0)))
    capacity = min(MAX_NODES, 2 * len(LOCKS) * limit)
    iterations, word, arcs = 0, None, []
    for grid in range(GRIDS):
        meeting = arrange(query, (0, capacity) if from_goal else (capacity, 0))
        tree = meeting.trees[from_goal]
        lattice = _lattice(query, tree, guide, grid)
        while word is None and iterations < limit and not query.should_give_up():
            iterations += _advance(space, lattice, meeting, min(BATCH, limit - iterations))
            word = best_word(space, meeting)
            if not lattice.waiting.size[0]:
                break
        arcs.append(_expansions(tree, lattice))
        if word is not None or iterations == limit or query.should_give_up():
            break
    return word, iterations, np.vstack(arcs)
