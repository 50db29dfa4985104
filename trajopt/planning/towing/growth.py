"""Growing the trees: each move steers toward a steady turn, so it is stable in reverse too."""

import math

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.planning.planners.distance_map import DistanceMap, distance_at
from trajopt.planning.towing.forest import (
    CELL,
    CELLS,
    CHANGES,
    NO_NODE,
    NODES,
    OPENED,
    PARENT,
    TREE,
    Forest,
)
from trajopt.planning.towing.joining import NEARLY_BEST, Scratch, partner, try_join
from trajopt.planning.towing.rig import (
    CURVATURE,
    HITCH,
    LENGTH,
    STATE,
    Rig,
    copy_into,
    fits,
    move,
    pose_of,
    step_cost,
)
from trajopt.planning.trees.cells import cell_hash
from trajopt.planning.trees.heap import pop, push

STEPS_PER_MOVE = 4
SHORTEST_STEP = 0.2  # of a whole one; before an obstacle, a step is halved down to this
CELL_SIZE, CELL_ANGLE, CELL_HITCH = 1.5, 0.17, 0.25  # in steps and radians, after a whole move
GREED = 1.2  # the weight of the distance to go
CROWDING = 1.0  # steps added to a node's priority, for each one opened in its neighbourhood
CLOSED = math.inf  # in `cheapest`, which holds 1 / cost, so that an empty cell is 0


@kernel
def _cell(rig: Rig, state: Array, layer: int, size: float, angle: float, hitch: float) -> int:
    """The place of a state in a hash table, on a grid that follows the goal's axes."""
    x, y, theta = pose_of(state)
    cos, sin = math.cos(rig.frame.theta), math.sin(rig.frame.theta)
    x, y, theta = x - rig.frame.x, y - rig.frame.y, (theta - rig.frame.theta + math.pi) % math.tau
    for column in range(HITCH, len(state)):
        layer = 512 * layer + round(state[column] / hitch) % 512
    along, across = round((x * cos + y * sin) / size), round((y * cos - x * sin) / size)
    return cell_hash(layer, (along, across, round((theta - math.pi) / angle))) % CELLS


@kernel
def _neighbourhood(rig: Rig, state: Array, tree: int) -> int:
    return _cell(rig, state, tree, 4 * rig.step, 0.5, math.inf)


@kernel
def _add_move(
    rig: Rig, forest: Forest, guide: DistanceMap, node: int, way: float, turn: int
) -> None:
    """Drive toward a steady turn for as long as there is room, and keep the end if it is new."""
    steps, links, tree = forest.steps, forest.links, forest.links[node, TREE]
    gear, changes = -way if tree else way, int(steps[node, LENGTH] * way < 0)
    cost, last = forest.costs[node] + changes * rig.weights.gear_change, node
    changes += links[node, CHANGES]
    if changes > rig.most_gear_changes or not (gear > 0 or rig.can_reverse):
        return
    new, length, driven = forest.counts[NODES], rig.step, 0.0
    while (
        driven + length <= STEPS_PER_MOVE * rig.step * 1.001 and length > SHORTEST_STEP * rig.step
    ):
        step, bend = steps[new], rig.turns[turn, 0]
        copy_into(step, steps[last])
        for n in range(len(rig.joints)):
            bend -= rig.gains[int(way < 0), n] * (step[STATE + HITCH + n] - rig.turns[turn, 1 + n])
        bend = min(max(bend, -rig.full_lock), rig.full_lock)
        move(rig, step[STATE:], way * length, bend)
        fitted = fits(rig, step[STATE:], gear)
        if fitted:
            cost += step_cost(rig, gear, length, bend - step[CURVATURE])
            step[LENGTH], step[CURVATURE], forest.costs[new] = way * length, bend, cost
            links[new, PARENT], links[new, TREE], links[new, CHANGES] = last, tree, changes
            last, new, driven = new, new + 1, driven + length
        if not fitted or length < rig.step:
            length /= 2
    if last == node:
        return
    # A move that was cut short is in a tight place, where the cells must be finer.
    level = 0 if driven > 2.9 * rig.step else 1 if driven > 1.1 * rig.step else 2
    state, fine, layer = steps[last, STATE:], 0.5**level, 4 * level + 2 * tree + int(way < 0)
    cell = _cell(
        rig, state, layer, fine * CELL_SIZE * rig.step, fine * CELL_ANGLE, fine * CELL_HITCH
    )
    to_go = distance_at(guide, pose_of(state))
    if 1 / cost > forest.cheapest[cell] and cost < NEARLY_BEST * forest.best[0]:
        forest.cheapest[cell], links[last, CELL], forest.counts[NODES] = 1 / cost, cell, new
        crowd = forest.crowds[_neighbourhood(rig, state, tree)]
        push(forest.heaps[tree], cost + GREED * to_go + CROWDING * rig.step * crowd, last)


@kernel
def _open_next(rig: Rig, forest: Forest, tree: int) -> int:
    """Take the tree's most promising node that is still the cheapest in its cell, or `NO_NODE`."""
    while forest.heaps[tree].size[0]:
        node = pop(forest.heaps[tree])
        if forest.links[node, PARENT] != NO_NODE:
            if forest.cheapest[forest.links[node, CELL]] > 1 / forest.costs[node]:
                continue
            forest.cheapest[forest.links[node, CELL]] = CLOSED
        state, row = forest.steps[node, STATE:], forest.opened[tree, forest.counts[OPENED + tree]]
        x, y, theta = pose_of(state)
        row[0], row[1], row[2], row[3] = x, y, math.cos(theta), math.sin(theta)
        row[4], row[5] = forest.costs[node] / 2, node
        forest.counts[OPENED + tree] += 1
        forest.crowds[_neighbourhood(rig, state, tree)] += 1
        return node
    return NO_NODE


@kernel
def grow(
    rig: Rig, forest: Forest, guides: tuple[DistanceMap, DistanceMap], scratch: Scratch, most: int
) -> int:
    """Expand nodes of each tree in turn. Gives their number, which is `most` unless a tree ends."""
    for count in range(most):
        tree, needed = count % 2, 4 * STEPS_PER_MOVE * len(rig.turns)
        if forest.counts[NODES] + needed > len(forest.steps):
            return count
        if forest.counts[OPENED + tree] == forest.opened.shape[1]:
            return count
        node = _open_next(rig, forest, tree)
        if node == NO_NODE:
            return count
        root = 1 - tree  # the start is node 0, and the middle of the goal is node 1
        for side in (1.0, -1.0):
            for other in (root, partner(rig, forest, node, side)):
                if other != NO_NODE:
                    leader, follower = (node, other) if side > 0 else (other, node)
                    try_join(rig, forest, leader, follower, scratch)
            for turn in range(len(rig.turns)):
                _add_move(rig, forest, guides[tree], node, side, turn)
    return most
