"""Working out of a tight place, where random extensions almost never move the car.

A node that is hemmed in is driven straight and on both locks, in both gears, each time until
contact. Nodes that are new on a coarse grid go first, so the search spreads; it falls back on
finer grids only where there is no room to do better. That fills a long lane before a small yard
at its end, so a search that takes long also tries the nodes that are nearest to the other tree.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance, wrap_angle
from trajopt.curves.reeds_shepp_words import WORD_ROWS
from trajopt.planning.cells import cell_hash
from trajopt.planning.heap import Heap, empty_heap, pop, push
from trajopt.planning.rrt_star.extend_rewire import least_length
from trajopt.planning.rrt_star.tree import (
    ROOT,
    Tree,
    add_node,
    cost_through,
    nearest_nodes,
    node_pose,
    resized,
)
from trajopt.planning.space import NONE, Space, cheapest, free_length, has_gear, whole_ticks
from trajopt.planning.tuning import (
    AIMED_SEEDS,
    CELLS_PER_MOVE,
    COARSEST,
    FINER,
    GAP_PER_GRID,
    GRIDS,
    MUCH_CHEAPER,
    NEARLY,
    SHORTEST_MOVE,
)

MOVES = 6
CELLS_PER_NODE = 6
OLDEST_FIRST = 1e-11  # for each node, to break ties in the queue


class Frontier(NamedTuple):
    """The nodes that wait to be driven from, freshest first.

    `cells` holds the least cost at which each cell was reached, by its hash. Two cells may share
    an entry, which only makes the search skip a pose. If it `is_aimed`, nodes near the other tree
    go first.
    """

    waiting: Heap
    cells: Array
    is_aimed: bool = False


def open_frontier(tree: Tree) -> Frontier:
    """With the roots of a new tree waiting."""
    waiting, roots = empty_heap(len(tree.nodes)), int(tree.size[0])
    waiting.keys[:roots], waiting.items[:roots], waiting.size[0] = 0, range(roots), roots
    return Frontier(waiting, np.full(CELLS_PER_NODE * len(tree.nodes) + 1, np.inf))


def aimed_frontier(space: Space, tree: Tree, other: Tree) -> Frontier:
    """With an even sample of a tree's nodes waiting, and no cell yet visited."""
    cells = np.full(CELLS_PER_NODE * len(tree.nodes) + 1, np.inf)
    frontier, size = Frontier(empty_heap(len(tree.nodes)), cells, True), int(tree.size[0])
    for node in range(0, size, size // AIMED_SEEDS + 1):
        push(frontier.waiting, _gap(space, tree, node, other) + OLDEST_FIRST * node, node)
    return frontier


def enlarged(space: Space, tree: Tree, frontier: Frontier, spare: int) -> tuple[Tree, Frontier]:
    """Copies of a tree and its frontier, with room for `spare` more nodes."""
    tree = resized(tree, spare)
    old, new = frontier.waiting, empty_heap(len(tree.nodes))
    size = new.size[0] = old.size[0]
    new.keys[:size], new.items[:size] = old.keys[:size], old.items[:size]
    frontier = Frontier(new, np.full(CELLS_PER_NODE * len(tree.nodes) + 1, np.inf))
    _revisit(space, tree, frontier)
    return tree, frontier


@kernel
def _cell(space: Space, pose: Pose, gear: float, grid: int) -> int:
    """The hash of a pose's cell. Cells are narrow across the car, as it moves sideways slowly."""
    turn = COARSEST / FINER**grid
    along = turn * space.radius
    across = along * max(turn, 0.1)
    heading = math.floor(
        wrap_angle(space.mirror_sign * (pose.theta - space.frame.theta)) / turn + 0.5
    )
    facing = space.frame.theta + space.mirror_sign * heading * turn
    cos, sin = math.cos(facing), math.sin(facing)
    x, y = pose.x - space.frame.x, pose.y - space.frame.y
    row = math.floor((x * cos + y * sin) / along + 0.5)
    column = math.floor(space.mirror_sign * (y * cos - x * sin) / across + 0.5)
    return cell_hash(3 * grid + int(gear) + 1, (heading, row, column))


@kernel
def _visit(space: Space, frontier: Frontier, pose: Pose, gear: float, cost: float) -> int:
    """Record a pose; gives the coarsest grid on which it is new or much cheaper, or GRIDS."""
    newest = GRIDS
    for grid in range(GRIDS - 1, -1, -1):
        cell = _cell(space, pose, gear, grid) % len(frontier.cells)
        if cost < MUCH_CHEAPER * frontier.cells[cell]:
            frontier.cells[cell], newest = cost, grid
    return newest


@kernel
def _revisit(space: Space, tree: Tree, frontier: Frontier) -> None:
    """Fill a frontier's empty table from its tree."""
    for node in range(tree.size[0]):
        entry = tree.nodes[node]
        if entry["cost"] > 0:
            _visit(space, frontier, node_pose(tree, node), entry["gear"], entry["cost"])


@kernel
def _staleness(space: Space, tree: Tree, node: int, grid: int) -> float:
    """A node's place in the queue: coarse grids first, then low cost; on the finest, far out."""
    if grid < GRIDS - 1:
        return grid + 1 - 1 / (1 + float(tree.nodes[node]["cost"]) / space.radius)
    gained = least_length(space, node_pose(tree, ROOT), node_pose(tree, node))
    return grid + 1 / (1 + gained / space.radius)


@kernel
def _gap(space: Space, tree: Tree, node: int, other: Tree) -> float:
    """How far a node is from the other tree, in turning radii."""
    pose = node_pose(tree, node)
    near = node_pose(other, nearest_nodes(space, other, pose, 1)[0])
    apart = math.hypot(pose.x - near.x, pose.y - near.y) / space.radius
    return math.hypot(apart, wrap_angle(pose.theta - near.theta))


@kernel
def _move(space: Space, move: int, length: float, word: Array) -> None:
    word[0, LENGTH] = length if move < 3 else -length
    word[0, CURVATURE] = space.mirror_sign * (move % 3 - 1) / space.radius


@kernel
def escape_step(space: Space, tree: Tree, frontier: Frontier, share: float, other: Tree) -> int:
    """Drive from the first waiting node and give it, or NONE if none waits.

    Each move leaves a node at its end, and one at `share` of its length.
    """
    if frontier.waiting.size[0] == 0:
        return NONE
    node = pop(frontier.waiting)
    origin, longest = node_pose(tree, node), space.world.body.front - space.world.body.back
    word, free, room = np.zeros((WORD_ROWS, 2)), np.zeros(MOVES), 0.0
    for move in range(MOVES):
        _move(space, move, longest, word)
        if has_gear(space, word[0, LENGTH] * tree.direction):
            free[move] = free_length(space, origin, word, tree.direction)
        if word[0, CURVATURE] != 0:
            room = max(room, free[move])
    tightest, finest = free[cheapest(free)], room / CELLS_PER_MOVE
    for move in range(MOVES):
        for part in (NEARLY, share):
            length = whole_ticks(space, part * free[move])
            if length <= SHORTEST_MOVE * room + space.safety_margin.slack:
                continue
            _move(space, move, length, word)
            pose = advance(origin, word[0, LENGTH], word[0, CURVATURE])
            word[0, LENGTH] *= tree.direction
            cost = cost_through(space, tree, node, word)
            gear = math.copysign(1.0, word[0, LENGTH])
            grid = _visit(space, frontier, pose, gear, cost)
            if grid == GRIDS or (grid > 1 and COARSEST * space.radius / FINER**grid < finest):
                continue
            child = add_node(space, tree, pose, node, word)
            if child != NONE and tightest < longest:
                if frontier.is_aimed:
                    place = _gap(space, tree, child, other) + GAP_PER_GRID * grid
                else:
                    place = _staleness(space, tree, child, grid)
                push(frontier.waiting, place + OLDEST_FIRST * child, child)
    return node
