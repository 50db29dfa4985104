"""Hybrid A* for a car (Dolgov, Thrun, Montemerlo and Diebel, 2008).

A* over short arcs keeps one exact pose in each cell of (x, y, θ, gear). Its estimate is the
larger of two: the cheapest curve that ignores the obstacles, and the way round them that ignores
the steering. Every expanded node tries a direct curve to the far end. The search begins at the
end with less room, and begins again on a finer grid if it runs out of cells.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from trajopt.collision.zone_rules import sharpest_turn
from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance, copy_word, first_gear, last_gear
from trajopt.curves.reeds_shepp_words import WORD_ROWS
from trajopt.planning.lattice.best_first import (
    FROM_GOAL,
    FROM_START,
    Lattice,
    Node,
    add_child,
    arcs_to,
    best_first,
    branch,
    grid_cell,
    is_taken,
    nodes_at,
    open_node,
    plant,
    pose_of,
    time_direction,
    word_of,
)
from trajopt.planning.lattice.distance_map import DistanceMap, distance_at, distance_map
from trajopt.planning.outcome import only_improvement, report
from trajopt.planning.query import UNLIMITED, Query
from trajopt.planning.space import (
    NONE,
    Space,
    cheapest,
    costed_curves,
    count_gear_changes,
    first_clear,
    free_length,
    has_gear,
    penalty,
    word_cost,
)
from trajopt.planning.tuning import BACK_OFF
from trajopt.problem.settings import Settings

CELL = 0.25  # car widths, on the first grid
HEADINGS = 72  # on the first grid
GRIDS = 6  # each halves the cells and the arcs of the last
STEP = 2.0  # cells
MOVES = tuple((way, lock) for way in (1.0, -1.0) for lock in (0.0, -1.0, 1.0, -0.5, 0.5))
ESTIMATE_WEIGHT = 2.0
MAX_NODES = 400_000


class CarSearch(NamedTuple):
    """A search from `origin` to `far_end`, with cells of this `size` (m) and `turn` (rad).

    `last_word` receives the direct curve that completes the path.
    """

    space: Space
    guide: DistanceMap
    origin: Pose
    far_end: Pose
    size: float
    turn: float
    most_gear_changes: int
    last_word: Array


@kernel
def _estimate(car: CarSearch, node: Node) -> float:
    pose = pose_of(node)
    first, last = (pose, car.far_end) if node["tree"] == FROM_START else (car.far_end, pose)
    costs = costed_curves(car.space, first, last)[1]
    return max(float(costs[cheapest(costs)]), distance_at(car.guide, pose))


@kernel
def _free_arc(space: Space, node: Node, length: float, lock: float) -> float:
    """Give how much of an arc from the node is free, at this share of full lock."""
    direction, word = time_direction(node["tree"]), np.empty((1, 2))
    if space.lane_rules.pivot and 0 < abs(lock) < 1:  # with rear steering it has another pivot
        return 0.0
    if not has_gear(space, length * direction):
        return 0.0
    word[0, LENGTH], word[0, CURVATURE] = length, lock / space.radius
    return free_length(space, pose_of(node), word, direction)


@kernel
def _room(space: Space, node: Node) -> float:
    """Give how far the car can drive from a node, summed over the moves."""
    total = 0.0
    for way, lock in MOVES:
        total += _free_arc(space, node, way * space.radius, lock)
    return total


@kernel
def _arc_cost(space: Space, node: Node, length: float, curvature: float) -> float:
    word = np.empty((1, 2))
    word[0, LENGTH], word[0, CURVATURE] = length, curvature
    cost = penalty(space, pose_of(node), word)
    word[0, LENGTH] *= time_direction(node["tree"])
    cost += word_cost(space, word) + space.path_weights.gear_change * (length * node["length"] < 0)
    if node["parent"] != NONE:
        # A word is priced as if the wheels were straight at its ends, but here they stay put.
        turned = abs(curvature - node["curvature"]) - (abs(curvature) + abs(node["curvature"])) / 2
        cost += space.path_weights.full_lock * space.radius * turned
    return float(cost)


@kernel
def _add_arc(car: CarSearch, lattice: Lattice, index: int, length: float, curvature: float) -> None:
    """Open the end of an arc, unless it breaks the limit on gear changes or its cell is taken."""
    node = lattice.nodes[index]
    pose = advance(pose_of(node), length, curvature)
    changes = node["gear_changes"] + (length * node["length"] < 0)
    cost = node["cost"] + _arc_cost(car.space, node, length, curvature)
    # Under a limit, a dearer node with fewer gear changes may be the one that arrives.
    layer = 2 * (0 if car.most_gear_changes == UNLIMITED else changes) + (length < 0)
    cell = grid_cell(car.origin, pose, (car.size, car.size, car.turn), layer)
    if changes > car.most_gear_changes or is_taken(lattice, cell, cost):
        return
    new = add_child(lattice, index)
    child = lattice.nodes[new]
    child["x"], child["y"], child["theta"] = pose
    child["length"], child["curvature"] = length, curvature
    child["cost"], child["gear_changes"] = cost, changes
    open_node(lattice, new, cell, cost + ESTIMATE_WEIGHT * _estimate(car, child))


@kernel
def _expand(car: CarSearch, lattice: Lattice, index: int) -> None:
    """Drive each move from a node. A move that meets an obstacle is cut short."""
    space, step = car.space, STEP * car.size
    sharpest = sharpest_turn(space.zone_rules, space.world, pose_of(lattice.nodes[index]))
    for way, share in MOVES:
        lock = share * min(1.0, sharpest * space.radius)
        free = _free_arc(car.space, lattice.nodes[index], way * step, lock)
        if free >= step / 8:
            length = step if free == step else BACK_OFF * free
            _add_arc(car, lattice, index, way * length, lock / car.space.radius)


@kernel
def _direct_curve(space: Space, first: Node, last: Node) -> tuple[Array, float]:
    """Give a cheap, clear word from the start's tree to the goal's, and its cost; or infinity."""
    words, costs = costed_curves(space, pose_of(first), pose_of(last))
    for k in range(len(costs)):
        changes = int(first["length"] * first_gear(words[k]) < 0)
        changes += int(last["length"] * last_gear(words[k]) > 0)
        costs[k] += space.path_weights.gear_change * changes
    chosen = first_clear(space, pose_of(first), words, costs, math.inf)
    return words[chosen], math.inf if chosen == NONE else costs[chosen]


@kernel
def _join(car: CarSearch, lattice: Lattice, index: int) -> bool:
    """Find the cheapest direct curve between a node and the roots of the other tree."""
    node, least = lattice.nodes[index], math.inf
    for root in lattice.nodes[: lattice.roots]:
        if root["tree"] != node["tree"]:
            first, last = (node, root) if node["tree"] == FROM_START else (root, node)
            word, cost = _direct_curve(car.space, first, last)
            changes = count_gear_changes(first["length"], word, -last["length"])
            if cost < least and node["gear_changes"] + changes <= car.most_gear_changes:
                least = cost
                copy_word(word, car.last_word)
    return least < math.inf


_search = best_first(_join, _expand)


def search_for_car(query: Query, settings: Settings) -> Search:
    """Search until the first path."""
    began = time.perf_counter()
    word, iterations, arcs = first_word(query, settings.search.max_iterations)
    paths = [] if word is None else [query.path(word)]
    progress = only_improvement(query, word, iterations, began)
    return report(query, "hybrid-astar", paths, iterations, arcs, progress, clear_arcs=True)


def first_word(query: Query, limit: int) -> tuple[Array | None, int, Array]:
    """Search for up to `limit` iterations; gives any word found, the iterations and the arcs."""
    space, start, goal = query.space, query.start, query.goals[0]
    roots = nodes_at([start, *query.goals])
    roots["length"][0], roots["tree"][1:] = query.lead_in.length, FROM_GOAL
    tree = FROM_GOAL if _room(space, roots[1]) < _room(space, roots[0]) else FROM_START
    origin, far_end = (start, goal) if tree == FROM_START else (goal, start)
    guide = distance_map(query, far_end, 1.0 if tree == FROM_START else -1.0)
    iterations, arcs, last = 0, [], np.zeros((WORD_ROWS, 2))
    for grid in range(GRIDS):
        size, turn = CELL * query.scenario.car.width / 2**grid, math.tau / HEADINGS / 2**grid
        car = CarSearch(space, guide, origin, far_end, size, turn, query.gear_changes_left, last)
        lattice = plant(roots, min(MAX_NODES, len(MOVES) * limit), (tree, tree))
        found = _search(car, lattice, limit - iterations, query.should_give_up)
        iterations += int(lattice.expansions[0])
        nodes = lattice.nodes[: lattice.size[0]]
        arcs.append(arcs_to(lattice, nodes[nodes["expanded"]]))
        if found != NONE:
            word = word_of(branch(lattice, found))
            parts = (word, last) if tree == FROM_START else (last, word[::-1] * (-1, 1))
            return np.vstack(parts), iterations, np.vstack(arcs)
    return None, iterations, np.vstack(arcs)
