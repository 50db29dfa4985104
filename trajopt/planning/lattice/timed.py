"""Hybrid A* in position, heading, speed and time, for when waiting on the route cannot help.

It runs forward, as a tree from the goal could not know its time. Each move lasts equally long, and
changes the speed and the steering by at most one notch. The search ends when one curve joins the
route at a time from which the rest of the route can be driven.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.movers import MovingWorld, gap_at
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import (
    CURVATURE,
    LENGTH,
    advance,
    first_gear,
    pose_along,
    word_length,
    wrap_angle,
)
from trajopt.curves.reeds_shepp_words import WORD_ROWS, word_buffer
from trajopt.planning.lattice.best_first import (
    FROM_START,
    Lattice,
    Node,
    add_child,
    best_first,
    branch,
    grid_cell,
    is_taken,
    nodes_at,
    open_node,
    plant,
    pose_of,
)
from trajopt.planning.query import Query, ahead
from trajopt.planning.space import NONE, Space, curves_between, free_length, is_clear

SUBSTEPS = 3  # tests against the movers in each move
ESTIMATE_WEIGHT = 1.6
OFF_ROUTE = 1.5  # how much longer than a straight line the way back to the route is taken to be
HEADINGS = 64
WIDE_TURN = 1.4  # turning radii; a joining curve leaves the wheels some time to turn
LOOK_AHEAD = 2.0  # turning radii along the route, at which a curve tries to join it
NOTCH_COST = 0.05  # moves; the price of a notch of steering or of speed
MOST_NEW = 10  # nodes for each expansion: nine moves and a join


class Moves(NamedTuple):
    """A move lasts `seconds`, and ends at `slowest` to `fastest` times the `notch` of speed.

    The vehicle's `parts` must keep `distance` from the `traffic`, which has a row for each substep.
    """

    traffic: MovingWorld
    parts: Array
    distance: float
    seconds: float
    notch: float
    slowest: int
    fastest: int


class Route(NamedTuple):
    """The route's `poses` and `speeds` in cells that are one substep, or `seconds`, apart.

    `rows_left[row, cell]` counts the substeps to the goal for a car that joins it there and then.
    """

    poses: Array
    speeds: Array
    rows_left: Array
    seconds: float


class TimedSearch(NamedTuple):
    space: Space
    moves: Moves
    route: Route


@kernel
def _estimate(search: TimedSearch, pose: Pose) -> tuple[float, int]:
    """Estimate the seconds to the goal, and give the cell of the route that is nearest."""
    space, moves, route = search
    least, closest, nearest, count = math.inf, math.inf, 0, len(route.poses)
    for cell in range(count):
        there = _route_pose(route, cell)
        x, y = there.x - pose.x, there.y - pose.y
        turn = space.radius * wrap_angle(there.theta - pose.theta)
        way = math.sqrt(x * x + y * y + turn * turn)
        seconds = OFF_ROUTE * way / (moves.notch * max(moves.fastest, -moves.slowest))
        least = min(least, seconds + (count - 1 - cell) * route.seconds)
        if way < closest:
            closest, nearest = way, cell
    return least, nearest


@kernel
def _route_pose(route: Route, cell: int) -> Pose:
    x, y, theta = route.poses[cell]
    return Pose(x, y, theta)


@kernel
def _is_free(moves: Moves, pose: Pose, row: int) -> bool:
    if row >= len(moves.traffic.poses):
        return False
    parts, cos, sin = moves.parts, math.cos(pose.theta), math.sin(pose.theta)
    shape = np.empty_like(parts)
    for part in range(parts.shape[0]):
        for k in range(parts.shape[1]):
            shape[part, k, 0] = pose.x + parts[part, k, 0] * cos - parts[part, k, 1] * sin
            shape[part, k, 1] = pose.y + parts[part, k, 0] * sin + parts[part, k, 1] * cos
    return gap_at(moves.traffic, row, shape, moves.distance) >= moves.distance - 1e-9


@kernel
def _may_move(search: TimedSearch, node: Node, speed: float, word: Array) -> bool:
    """Tell whether the move that ends at this speed is clear of the movers and of all else."""
    moves, pose, v = search.moves, pose_of(node), node["v"]
    for substep in range(SUBSTEPS, 0, -1):
        share = substep / SUBSTEPS
        driven = (v + (speed - v) * share / 2) * share * moves.seconds
        there = advance(pose, driven, word[0, CURVATURE])
        if not _is_free(moves, there, node["step"] * SUBSTEPS + substep):
            return False
    return bool(free_length(search.space, pose, word, 1.0) >= abs(word[0, LENGTH]))


@kernel
def _add_move(
    search: TimedSearch, lattice: Lattice, index: int, level: int, lock: int, cost: float
) -> None:
    """Open the end of the move to this level of speed and this lock, if it is new and clear."""
    moves, node, word = search.moves, lattice.nodes[index], np.empty((1, 2))
    speed, curvature = level * moves.notch, (lock + node["lock"]) / 4 / search.space.radius
    word[0, LENGTH], word[0, CURVATURE] = (node["v"] + speed) / 2 * moves.seconds, curvature
    pose, step = advance(pose_of(node), word[0, LENGTH], curvature), node["step"] + 1
    size = moves.notch * moves.seconds / 2  # the shortest move; a cell is half as wide
    layer = step * (moves.fastest - moves.slowest + 1) + level - moves.slowest
    cell = grid_cell(pose_of(lattice.nodes[0]), pose, (size, size / 2, math.tau / HEADINGS), layer)
    if is_taken(lattice, cell, cost) or not _may_move(search, node, speed, word):
        return
    new = add_child(lattice, index)
    child = lattice.nodes[new]
    child["x"], child["y"], child["theta"] = pose
    child["length"], child["curvature"] = word[0, LENGTH], curvature
    child["v"], child["lock"], child["step"], child["cost"] = speed, lock, step, cost
    open_node(lattice, new, cell, cost + ESTIMATE_WEIGHT * _estimate(search, pose)[0])


@kernel
def _expand(search: TimedSearch, lattice: Lattice, index: int) -> None:
    moves, node = search.moves, lattice.nodes[index]
    now = min(max(round(node["v"] / moves.notch), moves.slowest), moves.fastest)
    for level in range(max(now - 1, moves.slowest), min(now + 1, moves.fastest) + 1):
        for lock in range(max(node["lock"] - 1, -2), min(node["lock"] + 1, 2) + 1):
            notches = abs(lock - node["lock"]) + abs(level - now)
            cost = node["cost"] + moves.seconds * (1 + NOTCH_COST * notches)
            _add_move(search, lattice, index, level, lock, cost)


@kernel
def joining_curve(space: Space, pose: Pose, v: float, route: Route, cell: int) -> Array:
    """Give the shortest word to a cell that stays in the gear of both ends; empty if none."""
    there = _route_pose(route, cell)
    words, best = word_buffer(), np.zeros((WORD_ROWS, 2))
    radius = WIDE_TURN * space.radius
    for k in range(curves_between(space, pose, there, radius, np.inf, words)):
        gear, length = first_gear(words[k]), word_length(words[k])
        fits = gear * v >= 0 and gear * route.speeds[cell] >= 0
        for row in range(WORD_ROWS):
            fits = fits and gear * words[k, row, LENGTH] > -1e-9
        if fits and length > 1e-6 and not 0 < word_length(best) <= length:
            best = words[k]
    return best


@kernel
def joining_speed(moves: Moves, first: float, last: float, driven: float, left: float) -> float:
    """Give the speed along a joining curve, between those at its two ends."""
    acceleration = moves.notch / moves.seconds
    top = max(first, last, moves.notch * min(moves.fastest, 2))
    rising, falling = first**2 + 2 * acceleration * driven, last**2 + 2 * acceleration * left
    return min(top, math.sqrt(max(min(rising, falling), 0.0)))


@kernel
def _seconds_by_joining(search: TimedSearch, node: Node, cell: int) -> float:
    """Give the time to the goal along a curve to this cell of the route; infinite if blocked."""
    (space, moves, route), pose = search, pose_of(node)
    word = joining_curve(space, pose, node["v"], route, cell)
    length, first, last = word_length(word), abs(node["v"]), abs(route.speeds[cell])
    if length == 0 or abs(first**2 - last**2) > 2.5 * moves.notch / moves.seconds * length:
        return math.inf
    row, driven = node["step"] * SUBSTEPS, 0.0
    while driven < length:
        speed = joining_speed(moves, first, last, driven, length - driven)
        row, driven = row + 1, driven + max(speed, moves.notch / SUBSTEPS) * route.seconds
        if not _is_free(moves, pose_along(pose, word, driven), row):
            return math.inf
    rows = row - node["step"] * SUBSTEPS + route.rows_left[row, cell]
    return rows * route.seconds if rows < math.inf and is_clear(space, pose, word) else math.inf


@kernel
def _join(search: TimedSearch, lattice: Lattice, index: int) -> bool:
    """Open a node for each way to join the route. The first to be taken in turn ends the search."""
    node, route = lattice.nodes[index], search.route
    if node["joins"] != NONE:
        return True
    cell, last, way = _estimate(search, pose_of(node))[1], len(route.poses) - 1, 0.0
    while cell < last and way < LOOK_AHEAD * search.space.radius:
        cell, way = cell + 1, way + abs(route.speeds[cell]) * route.seconds
        if route.speeds[cell] * route.speeds[cell - 1] < 0:
            cell, way = cell - 1, math.inf  # a curve in one gear cannot pass a cusp
    seconds = _seconds_by_joining(search, node, cell)
    if seconds < math.inf:
        child = add_child(lattice, index)
        lattice.nodes[child]["joins"] = cell
        open_node(lattice, child, NONE, node["cost"] + seconds)
    return False


_search = best_first(_join, _expand)


def way_to_route(query: Query, moves: Moves, route: Route, expansions: int) -> np.ndarray | None:
    """Give the nodes from the start to one that `joins` the route, or `None`."""
    scenario, car = query.scenario, query.scenario.car
    start = nodes_at([ahead(scenario.local.start, car.pivot)])
    start["v"], start["joins"] = scenario.start_speed, NONE
    start["lock"] = round(2 * scenario.start_steering / car.max_steering)
    lattice = plant(start, MOST_NEW * expansions, (FROM_START, FROM_START))
    search = TimedSearch(query.space, moves, route)
    found = _search(search, lattice, expansions, query.deadline.is_over)
    return None if found == NONE else branch(lattice, found)
