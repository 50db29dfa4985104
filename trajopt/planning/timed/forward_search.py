"""Hybrid A* in position, heading, speed and time, for when waiting on the route cannot help.

It runs forward, as a tree from the goal could not know its time. Each move lasts equally long, and
changes the speed and the steering by at most one notch. The search ends when one curve joins the
route at a time from which the rest of the route can be driven.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.movers import Traffic, gap_at
from trajopt.core.geometry import Array, Indices, Pose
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
from trajopt.curves.reeds_shepp_words import WORD_ROWS, find_words, word_buffer
from trajopt.planning.space import Space, free_length, is_clear
from trajopt.planning.trees.heap import Heap, empty_heap, pop, push

NO_NODE = -1
SUBSTEPS = 3  # tests against the movers in each move
GREED = 1.6  # the estimate's weight
OFF_ROUTE = 1.5  # how much longer than a straight line the way back to the route is taken to be
HEADINGS = 64
WIDE_TURN = 1.4  # turning radii; a joining curve leaves the wheels some time to turn
LOOK_AHEAD = (1.0, 2.0, 3.0)  # turning radii along the route, at which a curve tries to join it
FUSS = 0.05  # moves; the price of a notch of steering or of speed

# `lock` is the curvature in halves of full lock. A node that `joins` the route has that cell of it.
NODE = np.dtype(
    [(name, np.float64) for name in ("x", "y", "theta", "v", "cost")]
    + [(name, np.int64) for name in ("lock", "step", "parent", "joins")]
)


class Moves(NamedTuple):
    """A move lasts `seconds`, and ends at `slowest` to `fastest` times the `notch` of speed.

    The vehicle's `parts` must keep `distance` from the `traffic`, which has a row for each substep.
    """

    traffic: Traffic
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
    """`seen` is a hash table of the cells that have been expanded."""

    nodes: np.ndarray
    size: Indices
    seen: np.ndarray
    waiting: Heap


def begin_search(start: Pose, speed: float, lock: int, expansions: int) -> TimedSearch:
    """Make a search that holds only its start, and has room for so many expansions."""
    nodes = np.empty(12 * expansions + 1, NODE)
    nodes[0] = (*start, speed, 0.0, lock, 0, NO_NODE, NO_NODE)
    seen, waiting = np.zeros(64 * expansions + 1, bool), empty_heap(len(nodes))
    push(waiting, 0.0, 0)
    return TimedSearch(nodes, np.ones(1, np.int64), seen, waiting)


@kernel
def advance_search(space: Space, moves: Moves, route: Route, search: TimedSearch, most: int) -> int:
    """Expand up to `most` nodes. Gives a node that joins the route, or `NO_NODE`."""
    while most and search.waiting.size[0] and search.size[0] + 12 < len(search.nodes):
        index = pop(search.waiting)
        node = search.nodes[index]
        if node["joins"] != NO_NODE:
            return index
        pose = Pose(node["x"], node["y"], node["theta"])
        slot = _slot(moves, search, pose, node["v"], node["step"])
        if not search.seen[slot]:
            search.seen[slot], most = True, most - 1
            _try_joining(space, moves, route, search, index)
            _expand(space, moves, route, search, index)
    return NO_NODE


@kernel
def _slot(moves: Moves, search: TimedSearch, pose: Pose, v: float, step: int) -> int:
    """Hash a state's cell. A cell is as wide as half the shortest move, and twice as long."""
    start, cell = search.nodes[0], moves.notch * moves.seconds / 2
    x, y, cos, sin = (
        pose.x - start["x"],
        pose.y - start["y"],
        math.cos(start["theta"]),
        math.sin(start["theta"]),
    )
    heading = round(wrap_angle(pose.theta - start["theta"]) * HEADINGS / math.tau)
    key = (
        round((x * cos + y * sin) / cell) * 73_856_093
        + round((y * cos - x * sin) / cell * 2) * 19_349_663
    )
    key += heading * 83_492_791 + round(v / moves.notch) * 49_979_687 + step * 15_485_863
    return int(key % len(search.seen))


@kernel
def _nearest(space: Space, moves: Moves, route: Route, pose: Pose) -> tuple[float, int]:
    """Estimate the seconds to the goal, and give the cell of the route that is nearest."""
    least, closest, nearest, count = math.inf, math.inf, 0, len(route.poses)
    for cell in range(count):
        x, y = route.poses[cell, 0] - pose.x, route.poses[cell, 1] - pose.y
        turn = space.radius * wrap_angle(route.poses[cell, 2] - pose.theta)
        way = math.sqrt(x * x + y * y + turn * turn)
        seconds = OFF_ROUTE * way / (moves.notch * max(moves.fastest, -moves.slowest))
        least = min(least, seconds + (count - 1 - cell) * route.seconds)
        if way < closest:
            closest, nearest = way, cell
    return least, nearest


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
def _add_child(search: TimedSearch, parent: int, priority: float) -> int:
    child = search.size[0]
    search.size[0] += 1
    search.nodes[child]["parent"], search.nodes[child]["joins"] = parent, NO_NODE
    push(search.waiting, priority, child)
    return int(child)


@kernel
def _expand(space: Space, moves: Moves, route: Route, search: TimedSearch, index: int) -> None:
    node, word = search.nodes[index], np.zeros((1, 2))
    pose, v, step = Pose(node["x"], node["y"], node["theta"]), node["v"], node["step"]
    level = min(max(round(v / moves.notch), moves.slowest), moves.fastest)
    for notches in range(max(level - 1, moves.slowest), min(level + 1, moves.fastest) + 1):
        for lock in range(max(node["lock"] - 1, -2), min(node["lock"] + 1, 2) + 1):
            speed, bend = notches * moves.notch, (lock + node["lock"]) / 4 / space.radius
            word[0, LENGTH], word[0, CURVATURE] = (v + speed) / 2 * moves.seconds, bend
            end = advance(pose, word[0, LENGTH], bend)
            free = not search.seen[_slot(moves, search, end, speed, step + 1)]
            for sub in range(SUBSTEPS, 0, -1):
                share = sub / SUBSTEPS
                driven = (v + (speed - v) * share / 2) * share * moves.seconds
                free = free and _is_free(moves, advance(pose, driven, bend), step * SUBSTEPS + sub)
            if not free or free_length(space, pose, word, 1.0) < abs(word[0, LENGTH]):
                continue
            fuss = FUSS * (abs(lock - node["lock"]) + abs(notches - level))
            cost = node["cost"] + moves.seconds * (1 + fuss)
            estimate = _nearest(space, moves, route, end)[0]
            child = search.nodes[_add_child(search, index, cost + GREED * estimate)]
            child["x"], child["y"], child["theta"] = end
            child["v"], child["lock"], child["step"], child["cost"] = speed, lock, step + 1, cost


@kernel
def joining_curve(space: Space, pose: Pose, v: float, route: Route, cell: int) -> Array:
    """Give the shortest word to a cell that stays in the gear of both ends; empty if none."""
    there = Pose(route.poses[cell, 0], route.poses[cell, 1], route.poses[cell, 2])
    words, best = word_buffer(), np.zeros((WORD_ROWS, 2))
    radius = WIDE_TURN * space.radius
    for k in range(find_words(pose, there, radius, space.can_reverse, np.inf, words)):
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
def _try_joining(space: Space, moves: Moves, route: Route, search: TimedSearch, index: int) -> None:
    node, poses = search.nodes[index], route.poses
    pose, first = Pose(node["x"], node["y"], node["theta"]), abs(node["v"])
    cell, way = _nearest(space, moves, route, pose)[1], 0.0
    for reach in LOOK_AHEAD:
        while cell < len(poses) - 1 and way < reach * space.radius:
            cell, way = cell + 1, way + abs(route.speeds[cell]) * route.seconds
            if route.speeds[cell] * route.speeds[cell - 1] < 0:
                cell, way = cell - 1, math.inf  # a curve in one gear cannot pass a cusp
        word = joining_curve(space, pose, node["v"], route, cell)
        length, last = word_length(word), abs(route.speeds[cell])
        if length == 0 or abs(first**2 - last**2) > 2.5 * moves.notch / moves.seconds * length:
            continue
        row, driven, free = node["step"] * SUBSTEPS, 0.0, True
        while free and driven < length:
            speed = joining_speed(moves, first, last, driven, length - driven)
            row, driven = row + 1, driven + max(speed, moves.notch / SUBSTEPS) * route.seconds
            free = _is_free(moves, pose_along(pose, word, driven), row)
        if free and route.rows_left[row, cell] < math.inf and is_clear(space, pose, word):
            rows = row - node["step"] * SUBSTEPS + route.rows_left[row, cell]
            search.nodes[_add_child(search, index, node["cost"] + rows * route.seconds)][
                "joins"
            ] = cell
        if way == math.inf or cell == len(poses) - 1:
            return
